// One thread's registers of a fragment, each with the elements that are packed in it.
#pragma once

#include <QAbstractListModel>

#include "views/layout/scene.h"

namespace warpglass::views {

class RegisterModel : public QAbstractListModel {
    Q_OBJECT

public:
    using QAbstractListModel::QAbstractListModel;

    // It has no rows without a thread, or for a buffer that the thread holds nothing of.
    void setThread(BufferViewPtr view, std::optional<int> thread);

    // From the lowest bits up; `PictureCell::none` for a slot that holds nothing.
    const std::vector<int>& elementsAt(int row) const { return registers_.at(row); }
    QModelIndex indexOfElement(int64_t element) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    BufferViewPtr view_;
    std::optional<int> thread_;
    std::vector<std::vector<int>> registers_;
};

}  // namespace warpglass::views
