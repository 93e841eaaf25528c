#include "views/run/run_panel.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>

#include <algorithm>
#include <array>

#include "core/debug/fault.h"
#include "views/panel/notice_bar.h"
#include "views/run/charts.h"
#include "views/run/inputs_menu.h"
#include "views/run/sizes_page.h"
#include "views/run/summary_card.h"
#include "views/run/tensor_view.h"
#include "views/session/text.h"
#include "views/theme/icons.h"

namespace warpglass::views {
namespace {

enum Page : uint8_t { TensorsPage, HistoryPage, RooflinePage, SizesTab, PrintedPage };

constexpr std::array<std::optional<Place>, 4> places{std::nullopt, Place::gpu, Place::sim, Place::reference};
constexpr int progressSteps = 1000;

// The one that the card names, if the debugger can go to it.
const Diagnostic* faultToDebug(const Outcome& outcome) {
    if (!outcome.run) {
        return nullptr;
    }
    const std::vector<Diagnostic>& found = outcome.run->diagnostics;
    const auto fault = std::ranges::find(found, Severity::error, &Diagnostic::severity);
    return fault != found.end() && debug::has_moment(fault->code) ? &*fault : nullptr;
}

}  // namespace

RunPanel::RunPanel(Session& session, Selection& selection, QWidget* parent)
    : Panel(session, selection, parent),
      place_(new QComboBox),
      inputsButton_(new QToolButton),
      inputs_(new InputsMenu(session, this)),
      tabs_(new QTabBar),
      notice_(new NoticeBar),
      offer_(new NoticeBar),
      sizes_(new SizesPage(session)),
      activity_(new QLabel),
      progressBar_(new QProgressBar),
      card_(new SummaryCard),
      debugButton_(new QToolButton),
      everyBlockButton_(new QToolButton),
      pages_(new QStackedWidget),
      tensors_(new TensorView),
      printed_(new QPlainTextEdit) {
    setAccessibleName(tr("Run"));
    RunOptions options = session.runOptions();
    options.record_writers = true;
    session.setRunOptions(std::move(options));
    buildControls();
    buildContent();

    connect(addAction(tr("Run with the Next Seed")), &QAction::triggered, this,
            [this] { inputs_->setSeed(this->session().runOptions().seed + 1); });
    connect(addAction(tr("Go to the Next Wrong Value")), &QAction::triggered, tensors_,
            &TensorView::chooseNextWrong);
    connect(&session, &Session::runStarted, this, [this] {
        firstResult_ = {};
        notice_->hide();
        showProgress(tr("Starting"), 0);
        invalidate();
    });
    connect(addAction(tr("Try the Awkward Sizes")), &QAction::triggered, this, [this] {
        showView("sizes");
        sizes_->tryValues({});
    });
    connect(addAction(tr("Shrink the Failure")), &QAction::triggered, this, [this] {
        showView("sizes");
        sizes_->shrink();
    });
    connect(&session, &Session::expectationChanged, this, [this] { invalidate(); });
    connect(&session, &Session::runAdvanced, this, &RunPanel::showProgress);
    connect(&session, &Session::firstResultReady, this, &RunPanel::showFirstResult);
    connect(&session, &Session::runEnded, this, [this] {
        firstResult_ = {};
        history_.record(this->session().path(), this->session().lastRun());
        invalidate();
    });
}

void RunPanel::buildControls() {
    tabs_->setAccessibleName(tr("View of the run"));
    tabs_->setDrawBase(false);
    tabs_->setExpanding(false);
    tabs_->setElideMode(Qt::ElideNone);
    tabs_->setFont(Theme::uiFont(12));
    for (const QString& name : {tr("Tensors"), tr("History"), tr("Roofline"), tr("Sizes"), tr("Printed")}) {
        tabs_->addTab(name);
    }
    tabs_->setTabVisible(PrintedPage, false);
    controls()->addWidget(tabs_);
    connect(tabs_, &QTabBar::currentChanged, this, [this](int page) {
        pages_->setCurrentIndex(page);
        invalidate();
    });
    controls()->addStretch();

    inputsButton_->setAccessibleName(tr("Inputs"));
    inputsButton_->setToolTip(tr("The inputs: seeded random values, or files"));
    inputsButton_->setFont(Theme::uiFont(12));
    inputsButton_->setAutoRaise(true);
    inputsButton_->setMenu(inputs_);
    inputsButton_->setPopupMode(QToolButton::InstantPopup);
    controls()->addWidget(inputsButton_);
    connect(inputs_, &InputsMenu::failed, this,
            [this](const QString& reason) { notice_->post(NoticeBar::Tone::Error, reason); });

    place_->setAccessibleName(tr("Where to run"));
    place_->setToolTip(tr("Where to run. Auto takes the GPU if one answers, and else the simulator."));
    place_->addItems({tr("Auto"), tr("GPU"), tr("Simulator"), tr("Reference")});
    place_->setFont(Theme::uiFont(12));
    place_->setMinimumWidth(48);
    controls()->addWidget(place_);
    connect(place_, &QComboBox::activated, this, &RunPanel::choosePlace);
}

QWidget* RunPanel::buildProgress() {
    activity_->setTextFormat(Qt::PlainText);
    activity_->setFont(Theme::uiFont(12));
    activity_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    progressBar_->setAccessibleName(tr("Progress of the run"));
    progressBar_->setTextVisible(false);
    progressBar_->setFixedHeight(4);
    auto* cancel = new QToolButton;
    cancel->setText(tr("Cancel"));
    cancel->setAccessibleName(tr("Cancel the run"));
    cancel->setIcon(icon("stop", Token::Error));
    cancel->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    cancel->setAutoRaise(true);
    connect(cancel, &QToolButton::clicked, &session(), &Session::cancelRun);

    auto* progress = new QWidget;
    auto* row = new QHBoxLayout(progress);
    row->setContentsMargins(10, 0, 6, 4);
    row->addWidget(activity_, 3);
    row->addWidget(progressBar_, 2);
    row->addWidget(cancel);
    return progress;
}

QLayout* RunPanel::buildLinks() {
    auto* row = new QHBoxLayout;
    row->setContentsMargins(8, 0, 8, 0);
    for (QToolButton* link : {debugButton_, everyBlockButton_}) {
        link->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        link->setIcon(icon("chevron-right", Token::Accent));
        link->setFont(Theme::uiFont(12));
        link->setAutoRaise(true);
        row->addWidget(link);
    }
    debugButton_->setObjectName("debugFinding");
    connect(debugButton_, &QToolButton::clicked, this, [this] {
        if (const Diagnostic* fault = faultToDebug(shownRun())) {
            session().requestDebug(Diagnostic(*fault));
        }
    });
    everyBlockButton_->setObjectName("judgeEveryBlock");
    everyBlockButton_->setText(tr("Judge every block"));
    everyBlockButton_->setAccessibleName(everyBlockButton_->text());
    connect(everyBlockButton_, &QToolButton::clicked, this, &RunPanel::judgeEveryBlock);
    row->addStretch();
    return row;
}

void RunPanel::buildContent() {
    progress_ = buildProgress();
    progress_->hide();
    notice_->hide();
    // Above the content, so that they also show while the panel is empty.
    auto* frame = qobject_cast<QBoxLayout*>(layout());
    frame->insertWidget(frame->count() - 1, notice_);
    frame->insertWidget(frame->count() - 1, offer_);
    frame->insertWidget(frame->count() - 1, progress_);

    pages_->addWidget(tensors_);
    pages_->addWidget(new HistoryChart(history_));
    pages_->addWidget(new RooflineChart(history_));
    pages_->addWidget(sizes_);
    printed_->setAccessibleName(tr("What the kernel printed"));
    printed_->setReadOnly(true);
    printed_->setFrameShape(QFrame::NoFrame);
    printed_->setLineWrapMode(QPlainTextEdit::NoWrap);
    printed_->setFont(Theme::codeFont(11));
    printed_->document()->setDocumentMargin(8);
    pages_->addWidget(printed_);
    pages_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(0, 3, 0, 0);
    column->setSpacing(0);
    column->addWidget(card_);
    column->addLayout(buildLinks());
    column->addWidget(pages_, 1);
    column->addStretch();
    content->setFocusProxy(tensors_);
    setContent(content);

    connect(tensors_, &TensorView::historyWanted, this, [this](const std::string& element) {
        session().requestAnswer({debug::Question::Kind::history, element});
    });
    connect(card_, &SummaryCard::lineChosen, this, [this](int line) { selection().selectLine(line, this); });
    connect(tensors_, &TensorView::elementChosen, this,
            [this](const std::string& tensor, int64_t element, std::optional<Writer> writer) {
                selection().select({.line = writer ? writer->line : selection().current().line,
                                    .buffer = tensor,
                                    .element = element,
                                    .thread = writer ? std::optional<int>(writer->thread) : std::nullopt},
                                   this);
            });
}

void RunPanel::followSelection(Selection::Parts parts) {
    const Selected& selected = selection().current();
    const auto& run = shownRun().run;
    // After a refresh, a run's wrong values matter more than an old selection.
    const bool showsFault = parts == Selection::Everything && run && !run->ok();
    if (selected.element && parts.testAnyFlags(Selection::Buffer | Selection::Element) && !showsFault) {
        tensors_->mark(selected.buffer, *selected.element);
    }
}

void RunPanel::showFirstResult(const Outcome& outcome) {
    if (session().isRunning()) {
        firstResult_ = outcome;
        invalidate();
    }
}

// For this run alone, since it takes long.
void RunPanel::judgeEveryBlock() {
    RunOptions options = session().runOptions();
    options.all_blocks = true;
    session().setRunOptions(options);
    session().run();
    options.all_blocks = false;
    session().setRunOptions(std::move(options));
}

void RunPanel::choosePlace(int index) {
    RunOptions options = session().runOptions();
    options.on = places.at(index);
    session().setRunOptions(std::move(options));
    session().run();
}

void RunPanel::showProgress(const QString& activity, double fraction) {
    activity_->setText(activity);
    progressBar_->setRange(0, progressSteps);
    progressBar_->setValue(static_cast<int>(fraction * progressSteps));
}

bool RunPanel::showView(const QString& name) {
    if (name == "tensors" || name == "error") {
        tabs_->setCurrentIndex(TensorsPage);
        tensors_->setShows(name == "error" ? HeatMap::Shows::Error : HeatMap::Shows::Values);
    } else if (name == "history" || name == "roofline") {
        tabs_->setCurrentIndex(name == "history" ? HistoryPage : RooflinePage);
    } else if (name == "sizes") {
        tabs_->setCurrentIndex(SizesTab);
    } else if (name == "printed") {
        tabs_->setCurrentIndex(PrintedPage);
    } else {
        return false;
    }
    return true;
}

bool RunPanel::isBusy() const {
    return inputs_->isBusy() || sizes_->isBusy();
}

// A kernel that begins to print wants to be read.
void RunPanel::showPrinted(const RunReport* run) {
    const QString text = run != nullptr ? toText(join(run->printed, "\n")) : QString();
    const bool prints = run != nullptr && !run->printed.empty();
    if (printed_->toPlainText() != text) {
        printed_->setPlainText(text);
    }
    if (prints != tabs_->isTabVisible(PrintedPage)) {
        const QSignalBlocker quiet(tabs_);
        const int before = tabs_->currentIndex();
        tabs_->setTabVisible(PrintedPage, prints);
        tabs_->setCurrentIndex(prints ? PrintedPage : (before == PrintedPage ? TensorsPage : before));
        pages_->setCurrentIndex(tabs_->currentIndex());
    }
}

void RunPanel::showOffer() {
    const QString function = session().offeredFormula();
    if (function.isEmpty()) {
        offer_->hide();
        return;
    }
    offer_->post(NoticeBar::Tone::Information, tr("Check with `%1` too?").arg(function));
    offer_->addChoice(tr("Run It in Python"),
                      [this, function] { session().checkWith(session().path(), function); });
    offer_->addChoice(tr("No"), [this] { session().declineFormula(); });
}

void RunPanel::showDebugLink(const Diagnostic* fault) {
    debugButton_->setVisible(fault != nullptr);
    debugButton_->setText(fault != nullptr && fault->code == Code::mismatch
                              ? tr("Find the first difference")
                              : tr("Show the moment in the debugger"));
    debugButton_->setAccessibleName(debugButton_->text());
}

void RunPanel::refresh() {
    progress_->setVisible(session().isRunning());
    inputsButton_->setText(inputs_->summary());
    place_->setCurrentIndex(
        static_cast<int>(std::ranges::find(places, session().runOptions().on) - places.begin()));
    const Outcome& outcome = shownRun();
    showPrinted(outcome.run.get());
    tabs_->setTabEnabled(SizesTab, !session().isForeign());
    showOffer();
    const bool showsSizes = pages_->currentIndex() == SizesTab && session().canRun();
    card_->setVisible(!showsSizes);
    if (showsSizes) {
        showDebugLink(nullptr);
        everyBlockButton_->hide();
        sizes_->refresh();
        pages_->show();
        showContent();
        return;
    }
    if (!outcome.run) {
        if (session().isForeign() && session().canRun()) {
            showEmpty(tr("Run the kernel on the simulator to find its races, deadlocks and overruns."));
        } else if (session().isRunning()) {
            showEmpty(tr("The result will be checked against the source."));
        } else if (session().canRun()) {
            showEmpty(tr("Run the kernel to see whether it matches the source, and how fast it is."));
        } else {
            showEmpty(tr("Once a kernel compiles, it can be run and judged here."));
        }
        return;
    }
    const ReportPtr& ran = outcome.report;
    const ReportPtr& latest = session().latest();
    const bool sameKernel = ran && latest && latest->ok() && latest->cuda.text == ran->cuda.text &&
                            latest->foreign == ran->foreign && latest->scalar_values == ran->scalar_values;
    const bool hasVariants =
        ran && ran->plan && std::ranges::any_of(ran->plan->launches, [](const Launch& launch) {
            return launch.variants.size() > 1;
        });
    card_->setSummary(RunSummary(*outcome.run, hasVariants, ran && ran->foreign), !sameKernel);
    showDebugLink(sameKernel ? faultToDebug(outcome) : nullptr);
    const int64_t judged = outcome.run->judgement.blocks_judged;
    everyBlockButton_->setVisible(sameKernel && !session().isRunning() && outcome.run->ok() && judged > 0 &&
                                  judged < outcome.run->blocks);
    const bool hasTensors = card_->summary().hasTensors;
    if (hasTensors) {
        tensors_->setRun(outcome.run);
    }
    pages_->setVisible(hasTensors || pages_->currentIndex() != TensorsPage);
    pages_->currentWidget()->update();
    showContent();
}

}  // namespace warpglass::views
