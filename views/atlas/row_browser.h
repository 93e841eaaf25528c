// The catalogue as a list, under its filters.
#pragma once

#include <QAbstractListModel>
#include <QWidget>

#include <array>
#include "core/atlas/search.h"

class QComboBox;
class QLabel;
class QLineEdit;
class QListView;
class QToolButton;

namespace warpglass::views {

class RowListModel : public QAbstractListModel {
    Q_OBJECT

public:
    using QAbstractListModel::QAbstractListModel;

    void setFilter(const atlas::Filter& filter);
    const Instruction* rowAt(const QModelIndex& index) const;  // null for an invalid index
    QModelIndex indexOf(const Instruction* row) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    std::vector<const Instruction*> rows_;
};

class RowBrowser : public QWidget {
    Q_OBJECT

public:
    explicit RowBrowser(QWidget* parent = nullptr);

    atlas::Filter filter() const;
    const RowListModel& model() const { return model_; }

    void choose(const Instruction& row);  // clears the filters if they hide it
    void search(const QString& text);     // in place of all filters

Q_SIGNALS:
    void rowChosen(const warpglass::Instruction* row);  // null when none matches

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QLayout* makeFilters();
    QComboBox* makeChoice(const QString& any, const QString& name);
    void applyFilter();

    RowListModel model_;
    QLineEdit* text_;
    QComboBox* target_ = nullptr;
    QComboBox* family_ = nullptr;
    std::array<QComboBox*, 2> dtypes_{};
    std::array<QComboBox*, 3> extents_{};
    QListView* list_;
    QLabel* count_;
    QToolButton* clear_;
};

}  // namespace warpglass::views
