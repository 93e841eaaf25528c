#include "views/code/code_panel.h"

#include <QAction>
#include <QBoxLayout>
#include <QStackedWidget>
#include <QTabBar>

#include <QFileInfo>
#include <algorithm>
#include <utility>

#include "core/driver/foreign.h"
#include "views/code/compare_page.h"
#include "views/code/listing_edit.h"
#include "views/code/listing_pane.h"
#include "views/code/passes_page.h"
#include "views/code/resources_page.h"
#include "views/session/session.h"
#include "views/session/text.h"

namespace warpglass::views {

CodePanel::CodePanel(Session& session, Selection& selection, QWidget* parent, const HelperPrograms& programs)
    : Panel(session, selection, parent),
      tabs_(new QTabBar),
      pages_(new QStackedWidget),
      resources_(new ResourcesPage),
      passes_(new PassesPage(programs)),
      compare_(new ComparePage(session, programs)) {
    for (const Tab tab : {Cuda, Ptx, Sass}) {
        panes_[tab] = new ListingPane(programs);
        pages_->addWidget(panes_[tab]);
    }
    panes_[Passes] = &passes_->pane();
    panes_[Compare] = &compare_->pane();
    pages_->addWidget(resources_);
    pages_->addWidget(passes_);
    pages_->addWidget(compare_);
    // Otherwise the tallest page would set the least height of all.
    pages_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    setContent(pages_);
    setFocusProxy(tabs_);

    for (const QString& title :
         QStringList{"CUDA", "PTX", "SASS", tr("Resources"), tr("Passes"), tr("Compare")}) {
        tabs_->addTab(title);
    }
    tabs_->setAccessibleName(tr("Views of the code"));
    tabs_->setFont(Theme::uiFont(12));
    tabs_->setDrawBase(false);
    tabs_->setExpanding(false);
    controls()->setContentsMargins(2, 0, 0, 4);
    controls()->addWidget(tabs_, 1);
    addActions();

    connect(tabs_, &QTabBar::currentChanged, this, &CodePanel::turnTo);
    connect(&session, &Session::machineCodeReady, this, &CodePanel::invalidate);
    connect(&session, &Session::pinChanged, this, &CodePanel::invalidate);
    connect(&session, &Session::runEnded, this, &CodePanel::invalidate);
    connect(resources_, &ResourcesPage::bufferChosen, this, [this](const QString& name, int line) {
        this->selection().selectBuffer(name.toStdString(), this);
        if (line > 0) {
            this->selection().selectLine(line, this);
        }
    });
    for (const Tab tab : {Cuda, Ptx, Sass, Passes, Compare}) {
        connect(panes_[tab], &ListingPane::instructionChosen, &session, &Session::requestAtlas);
    }
    for (const Tab tab : {Cuda, Ptx, Sass, Compare}) {
        connect(panes_[tab], &ListingPane::lineChosen, this, [this, tab](int line) {
            chosenCudaLine_ = panes_[tab]->cudaLineAtCursor();
            chosenOn_ = tab;
            this->selection().selectLine(line, this);
        });
    }
}

void CodePanel::addActions() {
    const auto add = [this](const QString& title, const std::function<void()>& act) {
        auto* action = new QAction(title, this);
        connect(action, &QAction::triggered, this, act);
        addAction(action);
    };
    for (int tab = 0; tab < TabCount; ++tab) {
        add(tr("Show %1").arg(tabs_->tabText(tab)), [this, tab] { tabs_->setCurrentIndex(tab); });
    }
    add(tr("Find in Generated Code"), [this] {
        if (currentPane() == nullptr) {
            tabs_->setCurrentIndex(Cuda);
        }
        currentPane()->startSearch();
    });
    add(tr("Show the Row's Instruction in the Atlas"),
        [this] { currentPane() != nullptr ? currentPane()->showInAtlas() : session().requestAtlas({}); });
    add(tr("CUDA Outline"), [this] {
        tabs_->setCurrentIndex(Cuda);
        panes_[Cuda]->showOutline();
    });
    add(tr("Go to Definition in CUDA"), [this] {
        tabs_->setCurrentIndex(Cuda);
        panes_[Cuda]->goToDefinition();
    });
}

bool CodePanel::showView(const QString& name) {
    const qsizetype tab = QStringList{"cuda", "ptx", "sass", "resources", "passes", "compare"}.indexOf(name);
    if (tab >= 0) {
        tabs_->setCurrentIndex(static_cast<int>(tab));
    }
    return tab >= 0;
}

bool CodePanel::isBusy() const {
    return std::any_of(panes_.begin(), panes_.end(),
                       [](const ListingPane* pane) { return pane != nullptr && pane->isBusy(); });
}

bool CodePanel::isStale() const {
    return pages_->currentIndex() != Passes && Panel::isStale();
}

ListingPane* CodePanel::currentPane() const {
    return panes_.at(pages_->currentIndex());
}

void CodePanel::turnTo(int tab) {
    pages_->setCurrentIndex(tab);
    session().setKeepPasses(tab == Passes);
    invalidate();
}

void CodePanel::refresh() {
    const ReportPtr& report = session().report();
    const bool isForeign = report && report->foreign;
    if (isForeign) {
        tabs_->setCurrentIndex(Ptx);
    }
    for (int each = 0; each < TabCount; ++each) {
        tabs_->setTabVisible(each, each == Ptx || !isForeign);
    }
    const int tab = pages_->currentIndex();
    if (!report) {
        panes_[Ptx]->setListing({});
        panes_[Sass]->setListing({});
        showEmpty(tr("Open a kernel to see its CUDA, PTX and SASS."));
        return;
    }
    if (isForeign && !report->foreign->ptx.empty()) {
        showContent();
        panes_[Ptx]->setEnabled(true);
        panes_[Ptx]->setListing(ptxListing(*report->foreign));
        panes_[Ptx]->setCaption(QFileInfo(session().path()).fileName());
        return;
    }
    if (!report->plan && tab != Passes) {
        showEmpty(tr("The code appears here once the kernel compiles."));
        return;
    }
    showContent();
    switch (static_cast<Tab>(tab)) {
    case Cuda:
        return panes_[Cuda]->setListing(cudaListing(*report));
    case Ptx:
        return showMachineCode(*panes_[Ptx], CodeForm::ptx, Language::Ptx);
    case Sass:
        return showMachineCode(*panes_[Sass], CodeForm::sass, Language::Sass);
    case Resources:
        return resources_->setReport(*report, session().machineCode(report, CodeForm::cubin).get());
    case Passes:
        // The passes of a compile that failed show how far it came.
        return passes_->setReport(session().latest());
    default:
        return compare_->refresh();
    }
}

void CodePanel::showMachineCode(ListingPane& pane, CodeForm form, Language language) {
    const ReportPtr& report = session().report();
    const MachineCodePtr code = session().machineCode(report, form);
    pane.setEnabled(code != nullptr);
    if (!code) {
        // The last code stays, out of reach, so that a save does not blank the page.
        const QString waiting = tr("Compiling to %1…").arg(tabs_->tabText(tabs_->currentIndex()));
        pane.setCaption(waiting);
        if (pane.edit().listing().rows.empty()) {
            pane.showSentence(waiting);
        }
    } else if (code->failure) {
        pane.setListing({});
        pane.showSentence(toText(code->failure->message));
    } else {
        pane.setListing(machineListing(*report, *code, language));
        pane.setCaption(toText(code->compiler) + "  ·  " + toText(name_of(report->arch)));
    }
}

// A call that is written over several lines has its code under the first.
int CodePanel::selectedLine() const {
    const int line = selection().current().line;
    const Report& report = *session().report();
    const std::vector<int>& lines = report.cuda.source_lines;
    if (std::find(lines.begin(), lines.end(), line) == lines.end()) {
        for (const PathStep& step : report.path) {
            if (step.span.line < line && line <= step.span.end_line) {
                return step.span.line;
            }
        }
    }
    return line;
}

void CodePanel::followSelection(Selection::Parts parts) {
    if (!session().report()) {
        return;
    }
    resources_->followBuffer(toText(selection().current().buffer));
    ListingPane* pane = currentPane();
    if (pane == nullptr || pane == panes_[Passes] || !parts.testFlag(Selection::Line)) {
        return;
    }
    const int line = selectedLine();
    if (pane->isEnabled() && pane != panes_[chosenOn_] && pane->sentence().isEmpty()) {
        const int cudaLine = std::exchange(chosenCudaLine_, 0);
        const std::vector<int>& lines = session().report()->cuda.source_lines;
        if (cudaLine > 0 && cudaLine <= std::ssize(lines) && line > 0 && lines[cudaLine - 1] == line) {
            pane->followCudaLine(cudaLine);
        }
    }
    pane->followLine(line);
}

}  // namespace warpglass::views
