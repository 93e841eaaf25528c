#include <QDockWidget>
#include <QEvent>
#include <QJsonArray>
#include <QMenuBar>
#include <QTimer>

#include "views/debugger/debug_actions.h"
#include "views/debugger/debug_link.h"
#include "views/debugger/debug_session.h"
#include "views/debugger/debugger_panel.h"
#include "views/document/document.h"
#include "views/document/editor_link.h"
#include "views/document/editor_tabs.h"
#include "views/editor/annotated_edit.h"
#include "views/layout/layout_panel.h"
#include "views/theme/icons.h"
#include "views/welcome/examples.h"
#include "views/window/features.h"
#include "views/window/main_window.h"
#include "views/window/workbench.h"

namespace warpglass::views {
namespace {

class DebuggerFeature : public QObject {
    Q_DECLARE_TR_FUNCTIONS(DebuggerFeature)

public:
    explicit DebuggerFeature(MainWindow& window);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void addMenu();
    QAction* addCommand(const char* name, const QString& title, std::function<void()> act);
    void prepareToStart();
    void followDocument();
    void followSession();
    void keepBreakpointsOf(Document* document);
    void storeBreakpoints(const Document& document);
    void restoreBreakpoints(const Document& document);
    void huntRace();

    MainWindow& window_;
    DebugSession* debug_;
    DebugActions actions_;
    DebugLink* link_;
    QMenu* menu_;
    QDockWidget* dock_;
    QList<QAction*> needDocument_;
};

// The workbench owns the session and the link, so that they go with the panels, before the window's session.
DebuggerFeature::DebuggerFeature(MainWindow& window)
    : QObject(&window.workbench()),
      window_(window),
      debug_(new DebugSession(window.session(), this)),
      actions_(*debug_),
      link_(new DebugLink(*debug_, window.selection(), *window.workbench().findChild<LayoutPanel*>(), this)),
      menu_(new QMenu(tr("&Debug"), window.menuBar())),
      dock_(window.workbench().addHiddenPanel(
          "debugger", tr("Debugger"), "debug",
          new DebuggerPanel(window.session(), window.selection(), *debug_, actions_),
          Qt::BottomDockWidgetArea)) {
    addMenu();
    window.addTool(actions_.start);
    connect(debug_, &DebugSession::aboutToStart, this, &DebuggerFeature::prepareToStart);
    connect(debug_, &DebugSession::changed, this, &DebuggerFeature::followSession);
    connect(&window.session(), &Session::debugRequested, debug_, &DebugSession::findMoment);
    connect(&window.session(), &Session::answerRequested, debug_, &DebugSession::ask);
    connect(&window, &MainWindow::documentChanged, this, &DebuggerFeature::followDocument);
    connect(&window.tabs(), &EditorTabs::documentAdded, this, &DebuggerFeature::keepBreakpointsOf);
    connect(&window, &MainWindow::restored, this, [this] {
        for (const Document* document : window_.tabs().documents()) {
            restoreBreakpoints(*document);
        }
    });
    // A run's results are in the panels that the session put aside.
    connect(&window.session(), &Session::runStarted, this, [this] {
        if (window_.workbench().tourGuide() == dock_) {
            debug_->stop();
        }
    });
    dock_->installEventFilter(this);
}

// Closing the panel ends the session, once the closing is done.
bool DebuggerFeature::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::Close) {
        QTimer::singleShot(0, debug_, &DebugSession::stop);
    }
    return QObject::eventFilter(watched, event);
}

QAction* DebuggerFeature::addCommand(const char* name, const QString& title, std::function<void()> act) {
    QAction* action = menu_->addAction(title);
    action->setObjectName(name);
    connect(action, &QAction::triggered, this, std::move(act));
    return action;
}

void DebuggerFeature::addMenu() {
    menu_->setObjectName("debug");
    window_.menuBar()->insertMenu(window_.menu("examples")->menuAction(), menu_);
    menu_->addActions({actions_.start, actions_.restart, actions_.stop});
    menu_->addSeparator();
    menu_->addActions({actions_.step, actions_.stepBack, actions_.instruction, actions_.instructionBack,
                       actions_.continueOn, actions_.continueBack});
    menu_->addSeparator();
    menu_->addActions({actions_.firstFault, actions_.firstDifference});
    menu_->addMenu(tr("&Run Until"))->addActions(actions_.questions);
    menu_->addSeparator();
    addCommand("debug.toggleBreakpoint", tr("Toggle the Break&point"), [this] {
        window_.document()->editor()->toggleBreakpoint(window_.document()->editor()->currentLine());
    })->setShortcut(Qt::Key_F9);
    addCommand("debug.clearBreakpoints", tr("Clear All Breakpoints"),
               [this] { window_.document()->editor()->setBreakpoints({}); });
    needDocument_ = menu_->actions();
    menu_->addSeparator();
    QAction* hunt = addCommand("debug.huntRace", tr("Hunt a Race"), [this] { huntRace(); });
    hunt->setIcon(icon("debug", Token::Accent));
    hunt->setProperty("welcome",
                      tr("Run a kernel with a planted race, go to the moment, and step backwards from it."));
}

void DebuggerFeature::prepareToStart() {
    window_.link().refresh();
    Workbench& workbench = window_.workbench();
    window_.showWorkbench();
    if (workbench.tourGuide() == nullptr) {
        workbench.showTour(dock_, {workbench.dock("layout")}, Qt::BottomDockWidgetArea);
    } else {
        workbench.reveal(dock_);
    }
}

void DebuggerFeature::followDocument() {
    const Document* document = window_.document();
    link_->setEditor(document != nullptr ? document->editor() : nullptr);
    for (QAction* action : needDocument_) {
        action->setEnabled(document != nullptr);
    }
    followSession();
}

void DebuggerFeature::followSession() {
    actions_.stop->setEnabled(debug_->isOpen());
    if (!debug_->isOpen() && window_.workbench().tourGuide() == dock_) {
        window_.workbench().endTour();
    }
}

void DebuggerFeature::keepBreakpointsOf(Document* document) {
    restoreBreakpoints(*document);
    const auto store = [this, document] { storeBreakpoints(*document); };
    connect(document->editor(), &AnnotatedEdit::breakpointsChanged, this, store);
    connect(document, &Document::saved, this, store);
}

// They are stored by the lines of the file, so not while the text differs from it.
void DebuggerFeature::storeBreakpoints(const Document& document) {
    QJsonArray lines;
    for (const int line : document.editor()->breakpoints()) {
        lines.append(line);
    }
    QJsonObject section = window_.section("breakpoints");
    if (document.path().isEmpty() || document.isModified() ||
        section.value(document.path()).toArray() == lines) {
        return;
    }
    section[document.path()] = lines;
    if (lines.isEmpty()) {
        section.remove(document.path());
    }
    window_.setSection("breakpoints", section);
}

void DebuggerFeature::restoreBreakpoints(const Document& document) {
    std::set<int> lines;
    for (const auto& line : window_.section("breakpoints").value(document.path()).toArray()) {
        lines.insert(line.toInt());
    }
    if (!lines.empty()) {
        document.editor()->setBreakpoints(lines);
    }
}

// It runs on the simulator, which sees races that a GPU would hide.
void DebuggerFeature::huntRace() {
    for (const Example& example : allExamples()) {
        if (example.fileName == "race_hunt.py") {
            window_.openExample(example);
            window_.document()->resetChoices({.kernel = "hasty", .arch = example.arch});
            window_.link().compile();
            RunOptions options = window_.session().runOptions();
            options.on = Place::sim;
            window_.session().setRunOptions(options);
            window_.link().run();
        }
    }
}

}  // namespace

void addDebugger(MainWindow& window) {
    new DebuggerFeature(window);
}

}  // namespace warpglass::views
