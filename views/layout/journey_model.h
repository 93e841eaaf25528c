// The stops of the selected element on its way through the kernel, and who holds it at each.
#pragma once

#include <QAbstractListModel>

#include "core/inspect/element_flow.h"
#include "views/layout/scene.h"

namespace warpglass::views {

struct JourneyStop {
    FlowStop flow;
    size_t access = 0;  // of a buffer in memory: the one on the stop's line
    Message place;      // of a single element
    Message holders;
    std::vector<Rgb> colours;  // of the threads that hold it, along the box; empty if none does
};

JourneyStop describeStop(const FlowStop& flow, const BufferView& view);

class JourneyModel : public QAbstractListModel {
    Q_OBJECT

public:
    enum Role : uint16_t { FactsRole = Qt::UserRole };

    using QAbstractListModel::QAbstractListModel;

    void setStops(std::vector<JourneyStop> stops);
    const std::vector<JourneyStop>& stops() const { return stops_; }
    QModelIndex indexOfBuffer(const std::string& name) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    std::vector<JourneyStop> stops_;
};

}  // namespace warpglass::views
