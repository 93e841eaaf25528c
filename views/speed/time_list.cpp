#include "views/speed/time_list.h"

#include <QHeaderView>
#include <QPainter>
#include <QSignalBlocker>
#include <QStyledItemDelegate>
#include <QToolButton>

#include <QHBoxLayout>
#include "views/session/text.h"
#include "views/theme/icons.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

enum Column : uint8_t { LineColumn, ShareColumn, ReasonColumn };

constexpr int numberWidth = 44;
constexpr int shareWidth = 92;
constexpr int padding = 4;

class TimeDelegate : public QStyledItemDelegate {
public:
    explicit TimeDelegate(QTreeWidget* list) : QStyledItemDelegate(list), list_(list) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        QStyledItemDelegate::paint(painter, option, index);
        if (const QVariant share = index.data(Qt::UserRole); share.isValid()) {
            constexpr int textWidth = 42;
            const QRectF track(option.rect.left() + textWidth, option.rect.center().y() - 2,
                               option.rect.width() - textWidth - padding, 6);
            painter->fillRect(track, color(Token::Border));
            painter->fillRect(
                QRectF(track.topLeft(), QSizeF(track.width() * share.toDouble(), track.height())),
                color(Token::Accent));
        }
    }

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const QRect room(0, 0, list_->columnWidth(ReasonColumn) - (4 * padding), 0);
        const QString text = index.column() == ReasonColumn ? index.data().toString() : QString();
        return {0, std::max(option.fontMetrics.boundingRect(room, Qt::TextWordWrap, text).height(),
                            option.fontMetrics.height()) +
                       (2 * padding)};
    }

private:
    const QTreeWidget* list_;
};

}  // namespace

TimeList::TimeList(QWidget* parent) : QTreeWidget(parent) {
    setAccessibleName(tr("Time by line"));
    setColumnCount(3);
    setHeaderHidden(true);
    setRootIsDecorated(false);
    setWordWrap(true);
    setFrameShape(QFrame::NoFrame);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setItemDelegate(new TimeDelegate(this));
    setColumnWidth(LineColumn, numberWidth);
    setColumnWidth(ShareColumn, shareWidth);
    connect(header(), &QHeaderView::sectionResized, this, [this] { scheduleDelayedItemsLayout(); });
    connect(this, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        if (const int line = item != nullptr ? item->text(LineColumn).toInt() : 0) {
            Q_EMIT lineChosen(line);
        }
    });
}

void TimeList::addHeading(const QString& title) {
    auto* item = new QTreeWidgetItem(this, {title});
    item->setFirstColumnSpanned(true);
    item->setFont(LineColumn, Theme::uiFont(11, true));
    item->setForeground(LineColumn, color(Token::Muted));
    item->setFlags(Qt::ItemIsEnabled);
}

void TimeList::addRow(int line, double share, const Message& reason) {
    auto* item = new QTreeWidgetItem(
        this, {QString::number(line), QString("%1%").arg(qRound(100 * share)), toText(reason).remove('`')});
    item->setData(ShareColumn, Qt::UserRole, share);
    item->setForeground(LineColumn, color(Token::Muted));
}

void TimeList::addFix(const Fix& fix) {
    auto* button = new QToolButton;
    button->setAutoRaise(true);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setIcon(icon("fix", Token::Accent));
    button->setText(toText(fix.title).remove('`').replace('&', "&&"));
    button->setToolTip(toHtml(toText(fix.title)));
    button->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Preferred);
    connect(
        button, &QToolButton::clicked, this, [this, fix] { Q_EMIT fixChosen(fix); }, Qt::QueuedConnection);
    auto* holder = new QWidget;
    auto* row = new QHBoxLayout(holder);
    row->setContentsMargins({});
    row->addWidget(button, 0, Qt::AlignLeft);
    auto* item = new QTreeWidgetItem(this);
    item->setFlags(Qt::ItemIsEnabled);
    setItemWidget(item, ReasonColumn, holder);
}

void TimeList::present(const estimate::Estimate& found, const profile::Profile* measured, bool offersFixes) {
    const QSignalBlocker quiet(this);
    clear();
    if (!found.findings.empty()) {
        addHeading(tr("What could be gained"));
    }
    for (const estimate::Finding& finding : found.findings) {
        addRow(finding.span.line, finding.seconds / found.seconds, finding.message);
        for (size_t cure = 0; offersFixes && cure < finding.cures.size(); ++cure) {
            addFix(finding.cures[cure].fix);
        }
    }
    if (measured != nullptr) {
        addHeading(tr("Where the time goes, as measured"));
        for (const auto& [span, share, reason] : measured->lines) {
            addRow(span.line, share, reason);
        }
    }
    addHeading(tr("Where the time goes, as estimated"));
    for (const auto& [span, share, reason] : found.lines) {
        addRow(span.line, share, reason);
    }
}

void TimeList::markLine(int line) {
    const QSignalBlocker quiet(this);
    if (currentItem() == nullptr || currentItem()->text(LineColumn).toInt() != line) {
        const auto found = findItems(QString::number(line), Qt::MatchExactly, LineColumn);
        setAutoScroll(false);
        setCurrentItem(found.empty() ? nullptr : found.front());
        setAutoScroll(true);
    }
}

}  // namespace warpglass::views
