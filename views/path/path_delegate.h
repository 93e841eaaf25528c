// Draws one step of the path as a card, and takes clicks on its fixes, instructions and switches.
#pragma once

#include <QStyledItemDelegate>

#include "views/path/path_model.h"

class QAbstractItemView;
class QHelpEvent;

namespace warpglass::views {

// What a click on a card does. At most one of these is set.
struct PathTarget {
    const Fix* fix = nullptr;
    const RuleName* rule = nullptr;
    QString opcode;

    bool operator==(const PathTarget&) const = default;
};

// The opcodes in a card's notes that the atlas knows, in order.
QStringList linkedOpcodes(const PathRow& row);

class PathDelegate : public QStyledItemDelegate {
    Q_OBJECT

public:
    PathDelegate(const PathModel& model, QAbstractItemView* view);

    // `point` is in the viewport's coordinates.
    PathTarget targetAt(const QPoint& point) const;
    const Fix* fixAt(const QPoint& point) const { return targetAt(point).fix; }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

Q_SIGNALS:
    void fixClicked(const warpglass::Fix& fix);
    void ruleClicked(const warpglass::RuleName& rule, int line);
    void opcodeClicked(const QString& opcode);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void showTip(const QHelpEvent& event) const;

    const PathModel& model_;
    QAbstractItemView* view_;
    PathTarget hovered_;
    PathTarget pressed_;
};

}  // namespace warpglass::views
