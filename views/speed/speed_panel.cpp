#include "views/speed/speed_panel.h"

#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QPainter>
#include <QSignalBlocker>
#include <QStyledItemDelegate>
#include <QTreeWidget>
#include <QVBoxLayout>

#include "views/panel/card.h"
#include "views/session/session.h"
#include "views/session/text.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

enum Column : uint8_t { LineColumn, ShareColumn, ReasonColumn };

constexpr int margin = 10;
constexpr int shareWidth = 110;

class ShareBar : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        QStyledItemDelegate::paint(painter, option, index);
        constexpr int textWidth = 44;
        constexpr int thickness = 6;
        const QRectF track(option.rect.left() + textWidth, option.rect.center().y() - (thickness / 2.0) + 1,
                           option.rect.width() - textWidth - margin, thickness);
        painter->fillRect(track, color(Token::Border));
        painter->fillRect(
            QRectF(track.topLeft(), QSizeF(track.width() * index.data(Qt::UserRole).toDouble(), thickness)),
            color(Token::Accent));
    }
};

// Nothing where the GPU cannot run it, or a size has no value.
std::optional<double> secondsOn(const estimate::Gpu& gpu, const Report& report) {
    try {
        return report.ok() && can_run(gpu, report.arch)
                   ? std::optional(estimate::estimate(report, gpu).seconds)
                   : std::nullopt;
    } catch (const UserError&) {
        return std::nullopt;
    }
}

QString percent(double share) {
    return QString("%1%").arg(qRound(100 * share));
}

}  // namespace

SpeedPanel::SpeedPanel(Session& session, Selection& selection, QWidget* parent)
    : Panel(session, selection, parent),
      gpus_(new QComboBox),
      time_(makeLabel({}, Theme::uiFont(18, true), Token::Text)),
      summary_(makeLabel({}, Theme::uiFont(12), Token::Text)),
      caveats_(makeLabel({}, Theme::uiFont(12), Token::Muted)),
      lines_(new QTreeWidget) {
    gpus_->setAccessibleName(tr("GPU"));
    lines_->setAccessibleName(tr("Time by line"));
    lines_->setHeaderLabels({tr("Line"), tr("Share"), tr("Why")});
    lines_->setRootIsDecorated(false);
    lines_->setFrameShape(QFrame::NoFrame);
    lines_->setItemDelegateForColumn(ShareColumn, new ShareBar(lines_));
    lines_->header()->setSectionResizeMode(LineColumn, QHeaderView::ResizeToContents);
    lines_->setColumnWidth(ShareColumn, shareWidth);

    auto* top = new QHBoxLayout;
    top->addWidget(time_, 1);
    top->addWidget(gpus_);
    auto* head = new QVBoxLayout;
    head->setContentsMargins(2, margin, 0, margin);  // in line with the table's text
    head->setSpacing(4);
    head->addLayout(top);
    head->addWidget(summary_);
    head->addWidget(caveats_);
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(margin, 0, margin, 0);
    column->setSpacing(0);
    column->addLayout(head);
    column->addWidget(lines_, 1);
    setContent(content);

    connect(gpus_, &QComboBox::activated, this, &SpeedPanel::invalidate);
    connect(&session, &Session::pinChanged, this, &SpeedPanel::invalidate);
    connect(&job_, &BackgroundJob::failed, this, &SpeedPanel::showEmpty);
    connect(lines_, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        if (item != nullptr) {
            this->selection().selectLine(item->text(LineColumn).toInt(), this);
        }
    });
}

void SpeedPanel::offerGpus(Arch arch) {
    const QString chosen = gpus_->currentText();
    gpus_->clear();
    for (int index = 0; const estimate::Gpu& gpu : estimate::all_gpus()) {
        if (can_run(gpu, arch)) {
            gpus_->addItem(toText(gpu.name), index);
        }
        ++index;
    }
    const int kept = gpus_->findText(chosen);
    gpus_->setCurrentIndex(kept >= 0 ? kept : gpus_->findText(toText(estimate::usual_gpu(arch).name)));
}

void SpeedPanel::refresh() {
    const ReportPtr report = session().report();
    if (!report || !report->ok()) {
        job_.cancel();
        showEmpty(tr("The estimated time is shown here once a kernel is compiled."));
        return;
    }
    offerGpus(report->arch);
    const estimate::Gpu* gpu = &estimate::all_gpus()[gpus_->currentData().toInt()];
    job_.start(
        [this, report, gpu, pinned = session().pinned().report](const Progress&) -> BackgroundJob::Delivery {
            try {
                return [this, found = estimate::estimate(*report, *gpu),
                        before = pinned && pinned != report ? secondsOn(*gpu, *pinned) : std::nullopt] {
                    present(found, before);
                };
            } catch (const UserError& error) {
                return [this, why = error.diagnostic().message] { showEmpty(toText(why)); };
            }
        });
}

void SpeedPanel::present(const estimate::Estimate& found, std::optional<double> pinnedSeconds) {
    time_->setText(tr("About %1").arg(secondsText(found.seconds)));
    QString summary = tr("Limited by %1. The floor is %2.")
                          .arg(toText(title_of(found.limit)), secondsText(found.floor_seconds));
    if (pinnedSeconds) {
        summary += ' ' + tr("The pinned version takes about %1.").arg(secondsText(*pinnedSeconds));
    }
    summary_->setText(toHtml(summary));
    QStringList busy;
    for (const auto& [unit, share] : found.busy) {
        busy << toText(title_of(unit)) + ' ' + percent(share);
    }
    QStringList notes{tr("Busy: %1.").arg(busy.join(", "))};
    for (const Message& caveat : caveats_of(found)) {
        notes << toText(caveat);
    }
    caveats_->setText(toHtml(notes.join(' ')));
    {
        const QSignalBlocker quiet(lines_);
        lines_->clear();
    }
    for (const auto& [span, share, reason] : found.lines) {
        auto* item = new QTreeWidgetItem(
            lines_, {QString::number(span.line), percent(share), toText(reason).remove('`')});
        item->setData(ShareColumn, Qt::UserRole, share);
        item->setToolTip(ReasonColumn, toHtml(toText(reason)));
    }
    showContent();
    followSelection(Selection::Line);
}

void SpeedPanel::followSelection(Selection::Parts /*parts*/) {
    const QSignalBlocker quiet(lines_);
    const auto found =
        lines_->findItems(QString::number(selection().current().line), Qt::MatchExactly, LineColumn);
    lines_->setCurrentItem(found.empty() ? nullptr : found.front());
}

}  // namespace warpglass::views
