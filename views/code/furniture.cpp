#include "views/code/furniture.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QStyledItemDelegate>
#include <QToolButton>
#include <QTreeView>

#include "views/theme/icons.h"

namespace warpglass::views {
namespace {

class RoomyColumns : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        return QStyledItemDelegate::sizeHint(option, index) + QSize(12, 0);
    }
};

}  // namespace

QVBoxLayout* makeColumn(QWidget* page) {
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    return column;
}

QHBoxLayout* addControlRow(QWidget* page) {
    auto* row = new QHBoxLayout;
    row->setContentsMargins(8, 2, 8, 6);
    row->setSpacing(8);
    qobject_cast<QBoxLayout*>(page->layout())->addLayout(row);
    return row;
}

QLabel* makeMutedLabel() {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setFont(Theme::uiFont(12));
    label->setContentsMargins(4, 0, 4, 0);
    setTextColor(label, Token::Muted);
    return label;
}

QLabel* makeSentenceLabel() {
    auto* label = new QLabel;
    label->setTextFormat(Qt::RichText);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setAlignment(Qt::AlignCenter);
    label->setWordWrap(true);
    label->setContentsMargins(24, 4, 24, 4);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    setTextColor(label, Token::Muted);
    return label;
}

QToolButton* makeIconButton(const QString& iconName, const QString& title, std::function<void()> act) {
    auto* button = new QToolButton;
    button->setIcon(icon(iconName));
    button->setIconSize({14, 14});
    button->setFixedSize(22, 22);
    button->setAutoRaise(true);
    button->setToolTip(title);
    button->setAccessibleName(title);
    QObject::connect(button, &QToolButton::clicked, button, std::move(act));
    return button;
}

QTreeView* makeTable(QAbstractItemModel* model, int stretchedColumn, const QString& accessibleName) {
    auto* table = new QTreeView;
    table->setModel(model);
    table->setAccessibleName(accessibleName);
    table->setFont(Theme::uiFont(12));
    table->setFrameShape(QFrame::NoFrame);
    table->setItemDelegate(new RoomyColumns(table));
    table->setRootIsDecorated(false);
    table->setUniformRowHeights(true);
    table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table->setMinimumHeight(40);
    table->header()->setStretchLastSection(false);
    table->header()->setSectionsMovable(false);
    table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    table->header()->setSectionResizeMode(stretchedColumn, QHeaderView::Stretch);
    return table;
}

void addTable(QWidget* page, QTreeView* table) {
    auto* inset = new QHBoxLayout;
    inset->setContentsMargins(6, 0, 6, 0);
    inset->addWidget(table);
    qobject_cast<QBoxLayout*>(page->layout())->addLayout(inset, 1);
}

}  // namespace warpglass::views
