#include "views/tuning/tuning_panel.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QProgressBar>
#include <QSplitter>
#include <QTableView>
#include <QToolButton>

#include <utility>
#include "views/panel/notice_bar.h"
#include "views/session/text.h"
#include "views/theme/icons.h"
#include "views/tuning/knobs_model.h"
#include "views/tuning/ranking_model.h"
#include "views/tuning/search_chart.h"
#include "views/tuning/search_menu.h"

namespace warpglass::views {
namespace {

using tune::Standing;

constexpr int progressSteps = 1000;
constexpr int rowHeight = 20;

QTableView* makeTable(QAbstractItemModel* model, const QString& name) {
    auto* table = new QTableView;
    table->setAccessibleName(name);
    table->setModel(model);
    table->setFrameShape(QFrame::NoFrame);
    table->setShowGrid(false);
    table->setWordWrap(false);
    table->setTabKeyNavigation(false);
    table->setSelectionMode(QAbstractItemView::SingleSelection);
    table->verticalHeader()->hide();
    table->verticalHeader()->setMinimumSectionSize(rowHeight);
    table->verticalHeader()->setDefaultSectionSize(rowHeight);
    QHeaderView* header = table->horizontalHeader();
    header->setFont(Theme::uiFont(11));
    header->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    header->setHighlightSections(false);
    header->setResizeContentsPrecision(32);
    header->setStretchLastSection(true);
    return table;
}

// The last column takes what is left, however long its texts.
void fitColumns(QTableView& table) {
    for (int column = 0; column + 1 < table.model()->columnCount(); ++column) {
        table.resizeColumnToContents(column);
        table.setColumnWidth(column, table.columnWidth(column) + 4);
    }
}

}  // namespace

TuningPanel::TuningPanel(Session& session, Selection& selection, QWidget* parent)
    : Panel(session, selection, parent),
      tuner_(new Tuner(session, this)),
      menu_(new SearchMenu(session, *tuner_, this)),
      ranking_(new RankingModel(this)),
      button_(new QToolButton),
      menuButton_(new QToolButton),
      status_(new QLabel),
      progress_(new QProgressBar),
      notice_(new NoticeBar),
      chart_(new SearchChart) {
    setAccessibleName(tr("Tune"));
    buildControls();
    buildContent();
    connect(tuner_, &Tuner::planned, this, [this] {
        fitColumns(*knobsTable_);
        showState();
    });
    connect(tuner_, &Tuner::changed, this, &TuningPanel::showSearch);
    connect(tuner_, &Tuner::finished, this, &TuningPanel::conclude);
    connect(tuner_, &Tuner::advanced, this, [this](const QString& activity, double fraction) {
        activity_ = activity;
        progress_->setValue(static_cast<int>(fraction * progressSteps));
        showState();
    });
    connect(menu_, &SearchMenu::chosen, this, &TuningPanel::showState);
}

void TuningPanel::buildControls() {
    button_->setObjectName("tuneButton");
    button_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button_->setAutoRaise(true);
    connect(button_, &QToolButton::clicked, this, [this] {
        if (tuner_->isSearching()) {
            tuner_->stop();
        } else {
            Q_EMIT startWanted();
        }
    });
    status_->setTextFormat(Qt::PlainText);
    status_->setFont(Theme::uiFont(12));
    status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setTextColor(status_, Token::Muted);
    progress_->setAccessibleName(tr("Progress of the search"));
    progress_->setRange(0, progressSteps);
    progress_->setTextVisible(false);
    progress_->setFixedSize(140, 4);
    menuButton_->setAccessibleName(tr("Budget and GPUs"));
    menuButton_->setToolTip(tr("How many candidates are timed, and on which GPUs"));
    menuButton_->setFont(Theme::uiFont(12));
    menuButton_->setAutoRaise(true);
    menuButton_->setMenu(menu_);
    menuButton_->setPopupMode(QToolButton::InstantPopup);
    controls()->addWidget(button_);
    controls()->addWidget(status_, 1);
    controls()->addWidget(progress_);
    controls()->addWidget(menuButton_);
}

void TuningPanel::buildContent() {
    knobsTable_ = makeTable(new KnobsModel(*tuner_, this), tr("Parameters to search"));
    knobsTable_->setEditTriggers(QAbstractItemView::EditKeyPressed | QAbstractItemView::AnyKeyPressed);
    connect(knobsTable_, &QTableView::clicked, this, [this](const QModelIndex& index) {
        if (index.column() == KnobsModel::ValuesColumn && knobsTable_->indexWidget(index) == nullptr) {
            knobsTable_->edit(index);
        }
    });
    rankingTable_ = makeTable(ranking_, tr("Candidates"));
    rankingTable_->setSelectionBehavior(QAbstractItemView::SelectRows);
    connect(rankingTable_, &QTableView::activated, this,
            [this](const QModelIndex& index) { use(ranking_->candidateAt(index.row()), {}); });
    connect(rankingTable_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& index) {
                chart_->setMarked(index.isValid() ? std::optional(ranking_->candidateAt(index.row()))
                                                  : std::nullopt);
            });
    connect(chart_, &SearchChart::candidateChosen, this,
            [this](size_t candidate) { rankingTable_->selectRow(ranking_->rowOf(candidate)); });

    auto* columns = new QSplitter;
    columns->setChildrenCollapsible(false);
    columns->setContentsMargins(7, 0, 0, 0);
    columns->addWidget(knobsTable_);
    columns->addWidget(chart_);
    columns->addWidget(rankingTable_);
    columns->setSizes({2200, 3800, 4000});
    columns->setFocusProxy(knobsTable_);
    setContent(columns);
    auto* frame = qobject_cast<QBoxLayout*>(layout());
    frame->insertWidget(frame->count() - 1, notice_);
    notice_->setObjectName("tuningNotice");
    notice_->hide();
}

void TuningPanel::start() {
    if (!tuner_->isSearching()) {
        notice_->hide();
        activity_ = tr("Starting");
        progress_->setValue(0);
        tuner_->start(menu_->budget(), menu_->launchers());
        showState();
    }
}

void TuningPanel::refresh() {
    tuner_->plan();
    showSearch();
}

// A search goes on when the user turns to another kernel, and its results wait for their own.
void TuningPanel::showSearch() {
    const TuningPtr tuning = tuner_->isForThisKernel() ? tuner_->tuning() : nullptr;
    if (std::exchange(shown_, tuning) != tuning) {
        const bool grows = tuning && tuner_->isSearching() && !tuning->space.rows.empty();
        chart_->setTuning(tuning, grows ? tuning->budget : 0);
        ranking_->setTuning(tuning);
        fitColumns(*rankingTable_);
    }
    showState();
}

QString TuningPanel::status() const {
    if (tuner_->isSearching()) {
        return activity_;
    }
    if (tuner_->obstacle()) {
        return toText(*tuner_->obstacle()).remove('`');
    }
    if (shown_ && shown_->count(Standing::estimated) > 0) {
        return tr("%1 estimated for the %2, and not timed")
            .arg(shown_->count(Standing::estimated))
            .arg(toText(shown_->estimated_gpu));
    }
    if (!shown_ || !shown_->winner) {
        return tuner_->space().rows.empty() ? QString() : tr("%1 candidates").arg(tuner_->space().size());
    }
    const tune::Candidate& winner = shown_->candidates[*shown_->winner];
    QStringList parts{secondsText(winner.seconds())};
    if (shown_->flops > 0) {
        parts << QString("%1 TFLOP/s").arg(shown_->flops / winner.seconds() * 1e-12, 0, 'f', 1);
    }
    if (!shown_->baseline.empty()) {
        parts << tr("%1 of %2").arg(shown_->baseline_ratio, 0, 'f', 2).arg(toText(shown_->baseline));
    }
    parts << toText(shown_->workers.at(shown_->final_worker.value_or(winner.worker)).device)
          << tr("%1 timed and %2 pruned in %3")
                 .arg(shown_->count(Standing::timed))
                 .arg(shown_->count(Standing::pruned))
                 .arg(secondsText(shown_->wall_seconds));
    return parts.join(" · ");
}

void TuningPanel::showState() {
    const bool searching = tuner_->isSearching();
    button_->setText(searching ? tr("Stop") : tr("Tune"));
    button_->setAccessibleName(button_->text());
    button_->setIcon(searching ? icon("stop", Token::Error) : icon("tune", Token::Accent));
    button_->setEnabled(searching || session().latest() != nullptr);
    progress_->setVisible(searching);
    status_->setText(status());
    status_->setToolTip(toHtml(status()));
    const size_t gpus = menu_->launchers().size();
    const QString budget = menu_->budget() > 0 ? tr("At most %1").arg(menu_->budget()) : tr("Best quarter");
    menuButton_->setText(gpus > 1 ? tr("%1, on %2 GPUs").arg(budget).arg(gpus) : budget);
    menuButton_->setEnabled(!searching);
    knobsTable_->setEnabled(!searching);
    rankingTable_->setVisible(ranking_->rowCount() > 0);
    if (tuner_->space().knobs.empty() && !shown_) {
        showEmpty(tr("Once a kernel has parameters, their fastest values can be searched for here."));
    } else {
        showContent();
    }
}

void TuningPanel::use(size_t candidate, const QString& gain) {
    const Settings before = session().options().settings;
    if (!tuner_->apply(candidate)) {
        return;
    }
    const tune::Tuning& tuning = *tuner_->tuning();
    const QString values = toText(settings_text(tuning.space, tuning.candidates[candidate].values));
    notice_->post(NoticeBar::Tone::Information,
                  (tr("The parameters are now `%1`.").arg(values) + ' ' + gain).trimmed());
    notice_->addChoice(tr("Undo"), [this, before, after = session().options().settings] {
        CompileOptions options = session().options();
        if (tuner_->isForThisKernel() && options.settings == after) {
            options.settings = before;
            session().setOptions(options);
        }
    });
    notice_->addChoice(tr("Dismiss"), {});
}

void TuningPanel::conclude() {
    const tune::Tuning& tuning = *tuner_->tuning();
    QStringList remarks;
    for (const Diagnostic& found : tuning.diagnostics) {
        remarks << toText(found.message);
    }
    if (tuning.winner && tuning.winner == tuning.start) {
        remarks.prepend(tr("Nothing that was tried beats the values that the search began with."));
    } else if (tuning.winner && tuning.start) {
        remarks.prepend(tr("That is %1 times as fast as the start.").arg(tuning.speedup(), 0, 'f', 2));
    }
    const bool improves = tuning.winner && tuning.winner != tuning.start;
    const size_t winner = tuning.winner.value_or(0);
    if (improves && !tuning.stopped && !has_errors(tuning.diagnostics) && tuner_->isForThisVersion()) {
        use(winner, remarks.join(' '));
        return;
    }
    if (improves) {
        const QString values = toText(settings_text(tuning.space, tuning.candidates[winner].values));
        remarks.prepend(tuning.stopped || has_errors(tuning.diagnostics)
                            ? tr("The best so far is `%1`.").arg(values)
                            : tr("The winner is `%1`, for `%2` as it was when the search began.")
                                  .arg(values, toText(tuning.space.kernel)));
    }
    if (!remarks.isEmpty()) {
        notice_->post(has_errors(tuning.diagnostics) ? NoticeBar::Tone::Error : NoticeBar::Tone::Information,
                      remarks.join(' '));
        if (improves && tuner_->isForThisKernel()) {
            notice_->addChoice(tr("Use It"), [this, winner] { tuner_->apply(winner); });
        }
        notice_->addChoice(tr("Dismiss"), {});
    }
}

}  // namespace warpglass::views
