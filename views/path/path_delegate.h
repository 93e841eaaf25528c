// Draws one step of the path as a card, and takes clicks on its fixes.
#pragma once

#include <QStyledItemDelegate>

#include "views/path/path_model.h"

class QAbstractItemView;

namespace warpglass::views {

class PathDelegate : public QStyledItemDelegate {
    Q_OBJECT

public:
    PathDelegate(const PathModel& model, QAbstractItemView* view);

    // `point` is in the viewport's coordinates.
    const Fix* fixAt(const QPoint& point) const;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

Q_SIGNALS:
    void fixClicked(const warpglass::Fix& fix);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    const PathModel& model_;
    QAbstractItemView* view_;
};

}  // namespace warpglass::views
