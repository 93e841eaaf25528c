#include "views/debugger/watch_list.h"

#include <QAction>
#include <QBoxLayout>
#include <QHeaderView>
#include <QLineEdit>
#include <QTreeWidget>

#include "views/debugger/debug_session.h"
#include "views/session/text.h"
#include "views/theme/theme.h"

namespace warpglass::views {

WatchList::WatchList(DebugSession& debug, QWidget* parent)
    : QWidget(parent), debug_(debug), list_(new QTreeWidget), entry_(new QLineEdit) {
    list_->setObjectName("watches");
    list_->setAccessibleName(tr("Watches"));
    list_->setColumnCount(2);
    list_->setHeaderHidden(true);
    list_->setRootIsDecorated(false);
    list_->setFrameShape(QFrame::NoFrame);
    list_->setFont(Theme::codeFont(11));
    list_->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    list_->setContextMenuPolicy(Qt::ActionsContextMenu);
    QAction* remove = list_->addAction(tr("Remove the Watch"), QKeySequence::Delete, this, [this] {
        delete list_->currentItem();
        refresh();
    });
    remove->setShortcutContext(Qt::WidgetShortcut);
    entry_->setObjectName("newWatch");
    entry_->setAccessibleName(tr("New watch"));
    entry_->setPlaceholderText(tr("Watch, as acc[3, 5] * 2"));
    entry_->setFont(Theme::codeFont(11));
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 4);
    column->setSpacing(2);
    column->addWidget(list_);
    column->addWidget(entry_);
    connect(entry_, &QLineEdit::returnPressed, this, &WatchList::add);
    connect(&debug, &DebugSession::moved, this, &WatchList::refresh);
    refresh();
}

void WatchList::add() {
    if (const QString text = entry_->text().trimmed(); !text.isEmpty()) {
        list_->addTopLevelItem(new QTreeWidgetItem({text}));
        entry_->clear();
        refresh();
    }
}

void WatchList::refresh() {
    constexpr int mostRows = 5;
    const debug::SettingPtr setting = debug_.replay() ? debug_.replay()->setting() : nullptr;
    if (std::exchange(setting_, setting) != setting) {
        watches_.clear();
    }
    const std::optional<debug::Snapshot>& snapshot = debug_.snapshot();
    for (int row = 0; snapshot && row < list_->topLevelItemCount(); ++row) {
        QTreeWidgetItem* item = list_->topLevelItem(row);
        try {
            const debug::Watch& watch =
                watches_.try_emplace(item->text(0), item->text(0).toStdString()).first->second;
            item->setText(1, toText(watch.text(*snapshot, debug_.lane())));
            item->setForeground(1, color(Token::Text));
        } catch (const UserError& error) {
            item->setText(1, toText(error.diagnostic().message).remove('`'));
            item->setForeground(1, color(Token::Muted));
        }
        item->setToolTip(1, "<p>" + toHtml(item->text(1)) + "</p>");
    }
    list_->setVisible(list_->topLevelItemCount() > 0);
    list_->setFixedHeight(
        (std::min(list_->topLevelItemCount(), mostRows) * std::max(0, list_->sizeHintForRow(0))) + 4);
}

}  // namespace warpglass::views
