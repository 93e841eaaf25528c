#include "views/window/command_palette.h"

#include <QApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMenuBar>
#include <QTreeWidget>
#include <QVBoxLayout>

#include <algorithm>

#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

constexpr int paletteWidth = 600;
constexpr int rowsShown = 12;

}  // namespace

CommandPalette::CommandPalette(QMenuBar* menus, QWidget* parent)
    : QFrame(parent), menus_(menus), query_(new QLineEdit), list_(new QTreeWidget) {
    setFrameStyle(QFrame::Box | QFrame::Plain);
    setTextColor(this, Token::Faint);  // the frame's line
    setFillColor(this, Token::Surface);

    query_->setPlaceholderText(tr("Type a command, or a colon and a line number"));
    query_->setAccessibleName(tr("Command palette"));
    query_->setTextMargins(4, 3, 4, 3);
    query_->installEventFilter(this);
    list_->setAccessibleName(tr("Commands"));
    list_->setColumnCount(2);
    list_->setHeaderHidden(true);
    list_->setRootIsDecorated(false);
    list_->setFrameShape(QFrame::NoFrame);
    list_->setFocusPolicy(Qt::NoFocus);
    list_->header()->setStretchLastSection(false);
    list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    list_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(8, 8, 8, 8);
    column->addWidget(query_);
    column->addWidget(list_);
    connect(query_, &QLineEdit::textChanged, this, &CommandPalette::filter);
    connect(list_, &QTreeWidget::itemClicked, this, &CommandPalette::choose);
    hide();
}

void CommandPalette::open(const QString& query) {
    if (isHidden()) {
        focusBefore_ = window()->focusWidget();
    }
    commands_.clear();
    collect(menus_->actions(), {});
    query_->setText(query);
    filter();
    show();
    raise();
    query_->setFocus();
}

void CommandPalette::collect(const QList<QAction*>& actions, const QString& path) {
    for (QAction* action : actions) {
        if (QMenu* menu = action->menu()) {
            Q_EMIT menu->aboutToShow();
            collect(menu->actions(), path + plainTitle(action) + " › ");
        } else if (!action->isSeparator() && action->isEnabled() && action->isVisible()) {
            commands_.push_back({path + plainTitle(action), action});
        }
    }
}

void CommandPalette::filter() {
    list_->clear();
    const QStringList words = query_->text().split(' ', Qt::SkipEmptyParts);
    for (size_t index = 0; index < commands_.size(); ++index) {
        const Command& command = commands_[index];
        const auto inTitle = [&command](const QString& word) {
            return command.title.contains(word, Qt::CaseInsensitive);
        };
        if (command.action && std::all_of(words.begin(), words.end(), inTitle)) {
            auto* item = new QTreeWidgetItem(
                list_, {command.action->isChecked() ? command.title + "  ✓" : command.title,
                        command.action->shortcut().toString(QKeySequence::NativeText)});
            item->setData(0, Qt::UserRole, static_cast<int>(index));
            item->setForeground(1, color(Token::Muted));
            item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
        }
    }
    if (list_->topLevelItemCount() == 0) {
        const bool asksForLine = query_->text().startsWith(':');
        auto* hint = new QTreeWidgetItem(
            list_, {asksForLine ? tr("Type a line number, then press Enter") : tr("No command matches")});
        hint->setFlags(Qt::NoItemFlags);
    } else {
        list_->setCurrentItem(list_->topLevelItem(0));
    }
    list_->setFixedHeight(std::min(list_->topLevelItemCount(), rowsShown) * list_->sizeHintForRow(0) + 2);
    layout()->activate();
    setGeometry((parentWidget()->width() - paletteWidth) / 2, 72, paletteWidth,
                layout()->sizeHint().height());
}

void CommandPalette::dismiss() {
    hide();
    // Now, or a panel that the command scrolls would carry our pixels along.
    parentWidget()->repaint();
    if (focusBefore_) {
        focusBefore_->setFocus();
    }
}

void CommandPalette::choose() {
    const int line = query_->text().startsWith(':') ? query_->text().mid(1).toInt() : 0;
    const QTreeWidgetItem* item = list_->currentItem();
    if (line > 0) {
        dismiss();
        Q_EMIT lineChosen(line);
    } else if (item != nullptr && item->data(0, Qt::UserRole).isValid()) {
        const QPointer<QAction> action = commands_.at(item->data(0, Qt::UserRole).toInt()).action;
        dismiss();
        if (action) {
            action->trigger();
        }
    }
}

bool CommandPalette::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::FocusOut &&
        static_cast<QFocusEvent*>(event)->reason() != Qt::PopupFocusReason) {
        hide();
    }
    if (event->type() != QEvent::KeyPress) {
        return false;
    }
    switch (static_cast<QKeyEvent*>(event)->key()) {
    case Qt::Key_Escape:
        dismiss();
        return true;
    case Qt::Key_Return:
    case Qt::Key_Enter:
        choose();
        return true;
    case Qt::Key_Up:
    case Qt::Key_Down:
    case Qt::Key_PageUp:
    case Qt::Key_PageDown:
        QApplication::sendEvent(list_, event);
        return true;
    default:
        return false;
    }
}

}  // namespace warpglass::views
