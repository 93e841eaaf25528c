#include "views/speed/speed_panel.h"

#include <QComboBox>
#include <QLabel>
#include <QScrollArea>
#include <QSplitter>
#include <QTabWidget>
#include <QVBoxLayout>

#include "core/estimate/trace_events.h"
#include "views/panel/card.h"
#include "views/panel/notice_bar.h"
#include "views/panel/result_files.h"
#include "views/panel/tool_button.h"
#include "views/run/charts.h"
#include "views/session/text.h"
#include "views/session/user_files.h"
#include "views/speed/time_list.h"
#include "views/speed/timeline_chart.h"

namespace warpglass::views {

SpeedPanel::SpeedPanel(Session& session, Selection& selection, QWidget* parent)
    : Panel(session, selection, parent),
      gpus_(new QComboBox),
      time_(makeLabel({}, Theme::uiFont(18, true), Token::Text)),
      summary_(makeLabel({}, Theme::uiFont(12), Token::Text)),
      details_(makeLabel({}, Theme::uiFont(11), Token::Muted)),
      notice_(new NoticeBar),
      parts_(new QSplitter),
      list_(new TimeList),
      charts_(new QTabWidget),
      timeline_(new TimelineChart),
      roofline_(new RooflineChart(noRuns_)) {
    auto* words = new QWidget;
    auto* column = new QVBoxLayout(words);
    column->setContentsMargins(6, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(notice_);
    column->addWidget(makeHead());
    column->addWidget(list_, 1);
    parts_->addWidget(words);
    parts_->addWidget(makeCharts());
    parts_->setSizes({1000, 1000});
    notice_->hide();
    setContent(parts_);

    const auto choose = [this](int line) {
        this->selection().selectLine(line, this);
        followSelection(Selection::Line);
    };
    connect(list_, &TimeList::lineChosen, this, choose);
    connect(timeline_, &TimelineChart::lineChosen, this, choose);
    connect(list_, &TimeList::fixChosen, &session, &Session::requestFix);
    connect(gpus_, &QComboBox::activated, this,
            [this] { this->session().setEstimatedGpu(estimate::all_gpus()[gpus_->currentData().toInt()]); });
    connect(&session, &Session::estimated, this, &SpeedPanel::invalidate);
    connect(&session, &Session::pinChanged, this, &SpeedPanel::invalidate);
    connect(&profileJob_, &BackgroundJob::failed, this, [this](const QString& why) {
        notice_->post(NoticeBar::Tone::Error, why);
        notice_->addChoice(tr("Dismiss"), {});
        invalidate();
    });
}

QWidget* SpeedPanel::makeHead() {
    gpus_->setAccessibleName(tr("GPU"));
    measure_ = makeToolButton("run", tr("Measure the timeline on the GPU"), [this] { measure(); });
    measure_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    auto* top = new QHBoxLayout;
    top->addWidget(time_, 1);
    top->addWidget(gpus_);
    top->addWidget(measure_);
    auto* head = new QWidget;
    auto* column = new QVBoxLayout(head);
    column->setContentsMargins(3, 6, 6, 6);
    column->setSpacing(3);
    column->addLayout(top);
    column->addWidget(summary_);
    column->addWidget(details_);
    return head;
}

QWidget* SpeedPanel::makeCharts() {
    auto* scrolled = new QScrollArea;
    scrolled->setWidget(timeline_);
    scrolled->setWidgetResizable(true);
    scrolled->setFrameShape(QFrame::NoFrame);
    setFillColor(timeline_, Token::Surface);
    charts_->setDocumentMode(true);
    charts_->addTab(scrolled, tr("Timeline"));
    charts_->addTab(roofline_, tr("Roofline"));
    auto* tools = new QWidget;
    auto* row = new QHBoxLayout(tools);
    row->setContentsMargins(0, 0, 4, 0);
    row->setSpacing(0);
    row->addWidget(makeToolButton("zoom-out", tr("Zoom out"), [this] { timeline_->zoom(0.5); }));
    row->addWidget(makeToolButton("zoom-in", tr("Zoom in"), [this] { timeline_->zoom(2); }));
    row->addWidget(makeToolButton("fit", tr("Show the whole block"), [this] { timeline_->fit(); }));
    row->addWidget(makeToolButton("export", tr("Save for Perfetto"), [this] { saveTrace(); }));
    charts_->setCornerWidget(tools);
    connect(charts_, &QTabWidget::currentChanged, tools, [tools](int tab) { tools->setEnabled(tab == 0); });
    return charts_;
}

void SpeedPanel::resizeEvent(QResizeEvent* event) {
    parts_->setOrientation(2 * width() > 3 * height() && width() > 900 ? Qt::Horizontal : Qt::Vertical);
    Panel::resizeEvent(event);
}

bool SpeedPanel::showView(const QString& name) {
    const auto tab = QStringList{"timeline", "roofline"}.indexOf(name);
    charts_->setCurrentIndex(static_cast<int>(tab));
    return tab >= 0;
}

const profile::Profile* SpeedPanel::measured() const {
    return profiled_ && profiled_ == session().report() ? &profile_ : nullptr;
}

void SpeedPanel::offerGpus() {
    gpus_->clear();
    for (int index = 0; const estimate::Gpu& gpu : estimate::all_gpus()) {
        if (can_run(gpu, session().report()->arch)) {
            gpus_->addItem(toText(gpu.name), index);
        }
        ++index;
    }
    gpus_->setCurrentText(toText(session().estimatedGpu().name));
}

// While an estimate is on its way, the last one stays.
void SpeedPanel::refresh() {
    const std::optional<estimate::Estimate>& found = session().estimate();
    measure_->setVisible(!session().isForeign());
    measure_->setText(profileJob_.isActive() ? tr("Stop") : tr("Measure"));
    measure_->setIcon(profileJob_.isActive() ? icon("stop", Token::Error) : icon("run", Token::Accent));
    if (found) {
        offerGpus();
        startDrawing();
        showSummary();
        list_->present(*found, measured(), !session().isStale());
        roofline_->setEstimate(&*found);
        showContent();
    } else if (!session().isEstimating() || !std::get<0>(drawn_)) {
        showEmpty(
            tr("The estimated time is shown here once a kernel is compiled and its sizes have values."));
    }
}

void SpeedPanel::startDrawing() {
    const ReportPtr report = session().report();
    const ReportPtr pinned = session().pinned().report != report ? session().pinned().report : nullptr;
    const std::tuple wanted(report, pinned, session().estimate().value().seconds);
    if (std::exchange(drawn_, wanted) == wanted) {
        return;
    }
    pinnedSeconds_.reset();
    drawingJob_.start([this, report, pinned, gpu = &session().estimatedGpu(),
                       run = session().steeringOptions()](const Progress&) {
        return [this, now = try_estimate(*report, *gpu, estimate::Detail::timeline, run),
                before = pinned ? try_estimate(*pinned, *gpu, estimate::Detail::time, run) : std::nullopt] {
            predicted_ = now ? now->timeline : estimate::Timeline();
            pinnedSeconds_ = before ? std::optional(before->seconds) : std::nullopt;
            showSummary();
            showTimelines();
        };
    });
}

void SpeedPanel::showSummary() {
    const std::optional<estimate::Estimate>& found = session().estimate();
    if (!found) {
        return;
    }
    time_->setText(tr("About %1").arg(secondsText(found->seconds)));
    QStringList summary{tr("Limited by %1. The floor is %2.")
                            .arg(toText(title_of(found->limit)), secondsText(found->floor_seconds))};
    if (const double ratio = pinnedSeconds_.value_or(0) / found->seconds; ratio > 0) {
        summary << (ratio >= 1 ? tr("That is %1 times as fast as the pinned version's %2.")
                               : tr("That is %1 times as slow as the pinned version's %2."))
                       .arg(std::max(ratio, 1 / ratio), 0, 'f', 2)
                       .arg(secondsText(ratio * found->seconds));
    }
    if (const profile::Profile* profile = measured()) {
        summary << tr("It took %1 on %2, and %3 with the clock reads.")
                       .arg(secondsText(profile->seconds), toText(profile->device),
                            secondsText(profile->stamped_seconds));
    }
    summary_->setText(toHtml(summary.join(' ')));
    QStringList busy;
    for (const auto& [unit, share] : found->busy) {
        busy << QString("%1 %2%").arg(toText(title_of(unit))).arg(qRound(100 * share));
    }
    QStringList details{tr("Busy: %1.").arg(busy.join(", ")), toText(found->occupancy)};
    for (const Message& caveat : caveats_of(*found)) {
        details << toText(caveat);
    }
    details_->setText(toHtml(details.join(' ')));
}

void SpeedPanel::showTimelines() {
    std::vector<TimelineChart::Part> parts{{tr("Predicted"), predicted_}};
    if (const profile::Profile* profile = measured()) {
        parts.push_back({tr("Measured"), profile->timeline});
    }
    timeline_->setParts(std::move(parts));
}

void SpeedPanel::measure() {
    notice_->hide();
    if (profileJob_.isActive()) {
        profileJob_.cancel();
    } else if (session().report() && session().report()->ok()) {
        profileJob_.start([this, report = session().report(), profile = session().toolchain().profile,
                           options = session().runOptions()](
                              const Progress& progress) mutable -> BackgroundJob::Delivery {
            options.progress = progress;
            try {
                return [this, report, found = profile(*report, std::move(options))] {
                    profile_ = found;
                    profiled_ = report;
                    showTimelines();
                    invalidate();
                };
            } catch (const UserError& error) {
                return [this, why = error.diagnostic().message] { Q_EMIT profileJob_.failed(toText(why)); };
            }
        });
    }
    invalidate();
}

void SpeedPanel::saveTrace() {
    const ReportPtr report = std::get<0>(drawn_);
    if (!report) {
        return;
    }
    std::vector<estimate::NamedTimeline> timelines;
    for (const TimelineChart::Part& part : timeline_->parts()) {
        timelines.push_back({verbatim(part.title.toStdString()), &part.timeline});
    }
    const QByteArray trace = QByteArray::fromStdString(estimate::trace_events(timelines, report->text));
    try {
        const QString path = chooseResultFile(this, session(), tr("Save for Perfetto"),
                                              toText(report->kernel) + "-timeline.json");
        if (!path.isEmpty()) {
            writeFile(path, trace);
        }
    } catch (const UserError& error) {
        notice_->post(NoticeBar::Tone::Error, toText(error.diagnostic().message));
        notice_->addChoice(tr("Dismiss"), {});
    }
}

void SpeedPanel::followSelection(Selection::Parts /*parts*/) {
    list_->markLine(selection().current().line);
    timeline_->markLine(selection().current().line);
}

}  // namespace warpglass::views
