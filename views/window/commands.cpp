#include "views/window/commands.h"

#include <QDockWidget>
#include <QFileInfo>
#include <QMenuBar>
#include <QMessageBox>

#include "core/lower/rule_names.h"
#include "views/document/document.h"
#include "views/document/editor_link.h"
#include "views/document/editor_tabs.h"
#include "views/editor/annotated_edit.h"
#include "views/editor/find_bar.h"
#include "views/panel/panel.h"
#include "views/panel/tool_button.h"
#include "views/parameters/compile_pickers.h"
#include "views/session/text.h"
#include "views/theme/icons.h"
#include "views/welcome/examples.h"
#include "views/window/arrangements.h"
#include "views/window/command_palette.h"
#include "views/window/language.h"
#include "views/window/main_window.h"
#include "views/window/tool_bar.h"
#include "views/window/workbench.h"

namespace warpglass::views {
namespace {

using Act = std::function<void()>;
using Test = std::function<bool()>;

class Commands : public QObject {
    Q_DECLARE_TR_FUNCTIONS(Commands)

public:
    explicit Commands(MainWindow& window);

private:
    void addFileMenu();
    void addEditMenu();
    void addViewMenu();
    void addPanelsMenu();
    void addArrangements(QMenu* panels);
    void addKernelMenu();
    void addExamplesMenu();
    void addHelpMenu();
    void addToolBar();
    void addLookMenus(QMenu* view);
    void addPresentation(QMenu* view);
    void addRulesMenu(QMenu* kernel);
    QMenu* makePanelMenu(QDockWidget* dock, int number);
    void showNextProblem();
    void run();

    // `keys` are shortcuts, separated by "; ".
    QAction* add(QMenu* menu, const QString& title, const char* keys, Act act, Test enabled = {});
    QAction* addForDocument(QMenu* menu, const QString& title, const char* keys, Act act);
    void addForEditor(QMenu* menu, const QString& title, const char* keys,
                      std::function<void(AnnotatedEdit&)> act);
    void addChecked(QMenu* menu, const QString& title, Test checked, Act act);
    template <typename Value>
    void addChoice(QMenu* menu, const QString& title, Value Preferences::* field, Value value);
    void addSwitch(QMenu* menu, const QString& title, bool Preferences::* field);
    void update();

    MainWindow& window_;
    Session& session_;
    EditorTabs& tabs_;
    CommandPalette* palette_;
    std::vector<Act> updates_;
    QList<QAction*> fileTools_;
    QMenu* arrangements_ = nullptr;
    QAction* run_ = nullptr;
    QAction* stop_ = nullptr;
    QAction* pin_ = nullptr;
    QAction* present_ = nullptr;
    QAction* openPalette_ = nullptr;
};

QAction* withIcon(QAction* action, const QIcon& picture) {
    action->setIcon(picture);
    action->setIconText(plainTitle(action).remove(u'…'));
    action->setToolTip(action->iconText() + " (" + action->shortcut().toString(QKeySequence::NativeText) +
                       ')');
    return action;
}

Commands::Commands(MainWindow& window)
    : QObject(&window),
      window_(window),
      session_(window.session()),
      tabs_(window.tabs()),
      palette_(new CommandPalette(window.menuBar(), &window)) {
    addFileMenu();
    addEditMenu();
    addViewMenu();
    addPanelsMenu();
    addKernelMenu();
    addExamplesMenu();
    addHelpMenu();
    addToolBar();
    for (const auto changed : {&Session::optionsChanged, &Session::compiled, &Session::runStarted,
                               &Session::runEnded, &Session::pinChanged}) {
        connect(&session_, changed, this, &Commands::update);
    }
    connect(&window, &MainWindow::documentChanged, this, &Commands::update);
    for (const QMenu* menu : window.menuBar()->findChildren<QMenu*>()) {
        connect(menu, &QMenu::aboutToShow, this, &Commands::update);
    }
    connect(palette_, &CommandPalette::lineChosen, this, [this](int line) {
        if (const Document* document = window_.document()) {
            document->editor()->goTo(line);
            document->editor()->setFocus();
        }
    });
}

void Commands::update() {
    for (const Act& each : updates_) {
        each();
    }
}

QAction* Commands::add(QMenu* menu, const QString& title, const char* keys, Act act, Test enabled) {
    QAction* action = menu->addAction(title);
    if (*keys != '\0') {
        action->setShortcuts(QKeySequence::listFromString(keys));
    }
    connect(action, &QAction::triggered, this, std::move(act));
    if (enabled) {
        updates_.emplace_back([action, enabled] { action->setEnabled(enabled()); });
    }
    return action;
}

QAction* Commands::addForDocument(QMenu* menu, const QString& title, const char* keys, Act act) {
    return add(menu, title, keys, std::move(act), [this] { return window_.document() != nullptr; });
}

// Its keys work only in the editor, because the panels have their own copy, find and zoom.
void Commands::addForEditor(QMenu* menu, const QString& title, const char* keys,
                            std::function<void(AnnotatedEdit&)> act) {
    QAction* action = addForDocument(menu, title, keys, [this, act] { act(*window_.document()->editor()); });
    action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    tabs_.addAction(action);
}

void Commands::addChecked(QMenu* menu, const QString& title, Test checked, Act act) {
    QAction* action = add(menu, title, "", std::move(act));
    action->setCheckable(true);
    updates_.emplace_back([action, checked] { action->setChecked(checked()); });
}

template <typename Value>
void Commands::addChoice(QMenu* menu, const QString& title, Value Preferences::* field, Value value) {
    const auto choose = [this, field, value] {
        Preferences preferences = window_.preferences();
        preferences.*field = value;
        window_.setPreferences(preferences);
    };
    addChecked(menu, title, [this, field, value] { return window_.preferences().*field == value; }, choose);
}

void Commands::addSwitch(QMenu* menu, const QString& title, bool Preferences::* field) {
    const auto flip = [this, field] {
        Preferences preferences = window_.preferences();
        preferences.*field = !(preferences.*field);
        window_.setPreferences(preferences);
    };
    addChecked(menu, title, [this, field] { return window_.preferences().*field; }, flip);
}

void Commands::addFileMenu() {
    QMenu* menu = window_.menuBar()->addMenu(tr("&File"));
    menu->setObjectName("file");
    fileTools_ << withIcon(add(menu, tr("&New Kernel"), "Ctrl+N", [this] { window_.newFile(); }),
                           icon("new"));
    fileTools_ << withIcon(add(menu, tr("&Open…"), "Ctrl+O", [this] { window_.chooseFiles(); }),
                           icon("open"));
    QMenu* recent = menu->addMenu(tr("Open &Recent"));
    connect(menu, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& path : window_.recentFiles()) {
            add(recent, QString(path).replace('&', "&&"), "", [this, path] { window_.openFile(path); });
        }
        recent->setEnabled(!recent->isEmpty());
    });
    menu->addSeparator();
    fileTools_ << withIcon(
        addForDocument(menu, tr("&Save"), "Ctrl+S", [this] { tabs_.save(window_.document()); }),
        icon("save"));
    addForDocument(menu, tr("Save &As…"), "Ctrl+Shift+S", [this] { tabs_.saveAs(window_.document()); });
    menu->addSeparator();
    const Test hasTabs = [this] { return tabs_.count() > 0; };
    add(
        menu, tr("Next Tab"), "Ctrl+Tab; Ctrl+PgDown",
        [this] { tabs_.setCurrentIndex(tabs_.currentIndex() + 1); }, hasTabs);
    add(
        menu, tr("Previous Tab"), "Ctrl+Shift+Tab; Ctrl+PgUp",
        [this] { tabs_.setCurrentIndex(tabs_.currentIndex() - 1); }, hasTabs);
    add(menu, tr("&Close Tab"), "Ctrl+W", [this] { tabs_.closeTab(tabs_.currentIndex()); }, hasTabs);
    menu->addSeparator();
    add(menu, tr("&Quit"), "Ctrl+Q", [this] { window_.close(); });
}

void Commands::addEditMenu() {
    QMenu* menu = window_.menuBar()->addMenu(tr("&Edit"));
    menu->setObjectName("edit");
    connect(&tabs_, &EditorTabs::documentAdded, menu, [menu](const Document* document) {
        AnnotatedEdit* editor = document->editor();
        editor->setContextMenuPolicy(Qt::CustomContextMenu);
        connect(editor, &QWidget::customContextMenuRequested, menu,
                [menu, editor](const QPoint& point) { menu->popup(editor->mapToGlobal(point)); });
    });
    addForDocument(menu, tr("&Undo"), "Ctrl+Z", [this] { window_.document()->editor()->undo(); });
    addForDocument(menu, tr("&Redo"), "Ctrl+Shift+Z; Ctrl+Y",
                   [this] { window_.document()->editor()->redo(); });
    menu->addSeparator();
    addForEditor(menu, tr("Cu&t"), "Ctrl+X", &AnnotatedEdit::cut);
    addForEditor(menu, tr("&Copy"), "Ctrl+C", &AnnotatedEdit::copy);
    addForEditor(menu, tr("&Paste"), "Ctrl+V", &AnnotatedEdit::paste);
    addForEditor(menu, tr("Select &All"), "Ctrl+A", [](AnnotatedEdit& editor) { editor.selectAll(); });
    menu->addSeparator();
    FindBar* finder = tabs_.findBar();
    addForEditor(menu, tr("&Find"), "Ctrl+F", [finder](AnnotatedEdit&) { finder->open(false); });
    addForEditor(menu, tr("Find and Replace"), "Ctrl+H", [finder](AnnotatedEdit&) { finder->open(true); });
    addForEditor(menu, tr("Find Next"), "F3", [finder](AnnotatedEdit&) { finder->findNext(); });
    addForEditor(menu, tr("Find Previous"), "Shift+F3", [finder](AnnotatedEdit&) { finder->findPrevious(); });
    addForDocument(menu, tr("&Go to Line…"), "Ctrl+G; Ctrl+L", [this] { palette_->open(":"); });
    menu->addSeparator();
    addForEditor(menu, tr("Toggle Co&mment"), "Ctrl+/", &AnnotatedEdit::toggleComment);
    addForEditor(menu, tr("Complete the Name"), "Ctrl+Space", &AnnotatedEdit::autoCompleteFromAPIs);
    addForEditor(menu, tr("Show the Signature"), "Ctrl+Shift+Space", &AnnotatedEdit::callTip);
    addForEditor(menu, tr("&Quick Fix"), "Alt+Return; Ctrl+.",
                 [this](AnnotatedEdit& editor) { window_.link().offerFixes(editor.currentLine()); });
    addForDocument(menu, tr("&Next Problem"), "F8", [this] { showNextProblem(); });
}

// While there are errors, it goes round those alone.
void Commands::showNextProblem() {
    AnnotatedEdit* editor = window_.document()->editor();
    for (const Severity least : {Severity::error, Severity::note}) {
        for (int step = 0; step < editor->lines(); ++step) {
            const int line = ((editor->currentLine() + step) % editor->lines()) + 1;
            if (const std::vector<Diagnostic> found = editor->diagnosticsOn(line);
                !found.empty() && found.front().severity <= least) {
                editor->goTo(line, found.front().span.column);
                editor->setFocus();
                return;
            }
        }
    }
}

void Commands::addViewMenu() {
    QMenu* menu = window_.menuBar()->addMenu(tr("&View"));
    menu->setObjectName("view");
    openPalette_ = withIcon(
        add(menu, tr("&Command Palette"), "Ctrl+Shift+P; F1", [this] { palette_->open(); }), icon("command"));
    addPresentation(menu);
    menu->addSeparator();
    addForEditor(menu, tr("Zoom &In"), "Ctrl++; Ctrl+=", [](AnnotatedEdit& editor) { editor.zoomIn(); });
    addForEditor(menu, tr("Zoom &Out"), "Ctrl+-", [](AnnotatedEdit& editor) { editor.zoomOut(); });
    addForEditor(menu, tr("Reset Zoom"), "Ctrl+0", [](AnnotatedEdit& editor) { editor.zoomTo(0); });
    addSwitch(menu, tr("&Wrap Long Lines"), &Preferences::wrapLines);
    addForEditor(menu, tr("Fold or Unfold"), "Ctrl+Shift+[; Ctrl+{", &AnnotatedEdit::toggleFold);
    addForEditor(menu, tr("Fold or Unfold All"), "", [](AnnotatedEdit& editor) { editor.foldAll(true); });
    menu->addSeparator();
    addLookMenus(menu);
}

void Commands::addPresentation(QMenu* view) {
    present_ =
        withIcon(add(view, tr("&Presentation Mode"), "Ctrl+F11", [this] { window_.togglePresenting(); }),
                 icon("present"));
    present_->setObjectName("present");
    present_->setCheckable(true);
    connect(&window_, &MainWindow::presentingChanged, this,
            [this] { present_->setChecked(window_.isPresenting()); });
}

void Commands::addLookMenus(QMenu* view) {
    QMenu* themes = view->addMenu(tr("&Theme"));
    addChoice(themes, tr("Follow the System"), &Preferences::theme, ThemeMode::System);
    addChoice(themes, tr("Light"), &Preferences::theme, ThemeMode::Light);
    addChoice(themes, tr("Dark"), &Preferences::theme, ThemeMode::Dark);
    QMenu* languages = view->addMenu(tr("&Language"));
    addChoice(languages, tr("Follow the System"), &Preferences::language, QString());
    for (const SpokenLanguage& language : allLanguages()) {
        addChoice(languages, language.name, &Preferences::language, language.code);
    }
}

void Commands::addPanelsMenu() {
    QMenu* menu = window_.menuBar()->addMenu(tr("&Panels"));
    menu->setObjectName("panels");
    Workbench* workbench = &window_.workbench();
    addForDocument(menu, tr("Go to the Editor"), "Alt+0", [this, workbench] {
        window_.showWorkbench();
        workbench->showEverything();
        tabs_.setFocus();
    });
    QAction* end = menu->addSeparator();
    addArrangements(menu);
    int number = 0;
    for (QDockWidget* dock : workbench->docks()) {
        menu->insertMenu(end, makePanelMenu(dock, ++number));
    }
    connect(workbench, &Workbench::panelAdded, this, [this, menu, end, workbench](QDockWidget* dock) {
        menu->insertMenu(end, makePanelMenu(dock, static_cast<int>(workbench->docks().size())));
    });
}

void Commands::addArrangements(QMenu* panels) {
    Workbench* workbench = &window_.workbench();
    arrangements_ = panels->addMenu(tr("&Arrangement"));
    int number = 0;
    for (const PanelArrangement& each : allArrangements()) {
        const auto choose = [this, workbench, &each] {
            window_.showWorkbench();
            workbench->choose(each);
        };
        const QByteArray keys = "Ctrl+" + QByteArray::number(++number);
        QAction* action =
            add(arrangements_, QCoreApplication::translate("Workbench", each.title), keys.constData(), choose,
                [this, workbench] { return window_.document() != nullptr && !workbench->isTouring(); });
        action->setObjectName("arrangement." + each.name);
        action->setCheckable(true);
        updates_.emplace_back(
            [action, workbench, &each] { action->setChecked(&workbench->chosen() == &each); });
    }
    arrangements_->addSeparator();
    addForDocument(arrangements_, tr("Reset the Arrangement"), "", [workbench] { workbench->arrange({}); });
    connect(workbench, &Workbench::rearranged, this, &Commands::update);
}

QMenu* Commands::makePanelMenu(QDockWidget* dock, int number) {
    Workbench* workbench = &window_.workbench();
    auto* menu = new QMenu(dock->windowTitle(), window_.menu("panels"));
    const QByteArray keys = number <= 9 ? "Alt+" + QByteArray::number(number) : QByteArray();
    addForDocument(menu, tr("Go to the Panel"), keys.constData(), [this, workbench, dock] {
        window_.showWorkbench();
        workbench->reveal(dock);
        dock->widget()->setFocus(Qt::ShortcutFocusReason);
    })->setObjectName("panel-" + dock->objectName());
    addForDocument(menu, tr("Maximize or Restore"), "", [workbench, dock] { workbench->toggleOnly(dock); });
    dock->toggleViewAction()->setText(tr("Show"));
    menu->addAction(dock->toggleViewAction());
    menu->addSeparator();
    menu->addActions(dock->widget()->actions());
    return menu;
}

void Commands::run() {
    if (QDockWidget* results = window_.workbench().dock("run"); !results->isHidden()) {
        window_.workbench().reveal(results);
    }
    window_.link().run();
}

void Commands::addKernelMenu() {
    QMenu* menu = window_.menuBar()->addMenu(tr("&Kernel"));
    menu->setObjectName("kernel");
    addForDocument(menu, tr("&Compile Without Saving"), "Ctrl+B", [this] { window_.link().compile(); });
    run_ = withIcon(addForDocument(menu, tr("&Run"), "F5; Ctrl+R", [this] { run(); }),
                    icon("run", Token::Success));
    stop_ = withIcon(add(
                         menu, tr("&Stop"), "Shift+F5", [this] { session_.cancelRun(); },
                         [this] { return session_.isRunning(); }),
                     icon("stop", Token::Error));
    const auto togglePin = [this] { session_.pinned().report ? session_.unpin() : session_.pin(); };
    pin_ = withIcon(
        add(menu, tr("&Pin for Comparison"), "Ctrl+Shift+K", togglePin,
            [this] { return session_.pinned().report || (session_.report() && session_.report()->ok()); }),
        icon("pin"));
    pin_->setCheckable(true);
    pin_->setIconText(tr("Pin"));
    updates_.emplace_back([this] { pin_->setChecked(session_.pinned().report != nullptr); });
    menu->addSeparator();
    QMenu* targets = menu->addMenu(tr("&Target"));
    for (const Target& target : all_targets()) {
        addChecked(
            targets, toText(target.name), [this, &target] { return session_.arch() == target.arch; },
            [this, &target] { session_.setArch(target.arch); });
    }
    addRulesMenu(menu);
    menu->addSeparator();
    addSwitch(menu, tr("Compile While Typing"), &Preferences::compileWhileTyping);
    addSwitch(menu, tr("Run on Save"), &Preferences::runOnSave);
}

void Commands::addRulesMenu(QMenu* kernel) {
    QMenu* menu = kernel->addMenu(tr("&Without the Rule"));
    for (const RuleName& rule : rule_names) {
        const auto flip = [this, &rule] {
            Rules rules = session_.options().rules;
            rules.*rule.is_on = !(rules.*rule.is_on);
            session_.setRules(rules);
        };
        addChecked(
            menu, toText(rule.name), [this, &rule] { return !(session_.options().rules.*rule.is_on); }, flip);
    }
}

void Commands::addExamplesMenu() {
    QMenu* menu = window_.menuBar()->addMenu(tr("E&xamples"));
    menu->setObjectName("examples");
    menu->setToolTipsVisible(true);
    for (const Example& example : allExamples()) {
        add(menu, QString(example.title).remove('`'), "", [this, example] {
            window_.openExample(example);
        })->setToolTip(toHtml(example.summary));
    }
}

void Commands::addHelpMenu() {
    QMenu* menu = window_.menuBar()->addMenu(tr("&Help"));
    menu->setObjectName("help");
    add(menu, tr("Show or Hide the &Welcome Page"), "", [this] { window_.showWelcome(); });
    add(menu, tr("&About warpglass"), "", [this] {
        QMessageBox::about(&window_, tr("About warpglass"),
                           tr("warpglass %1\n\nAn IDE and a compiler for TileLang kernels.\n"
                              "The Chinese translation is model-translated.")
                               .arg(QCoreApplication::applicationVersion()));
    });
}

void Commands::addToolBar() {
    auto* bar = new ToolBar(tr("Toolbar"));
    window_.addToolBar(bar);
    for (QAction* action : fileTools_) {
        bar->addButton(action, false);
    }
    bar->addSeparator();
    bar->addWidget(new CompilePickers(session_));
    bar->addSeparator();
    run_->setObjectName("run");
    stop_->setObjectName("stop");
    pin_->setObjectName("pin");
    for (QAction* action : {run_, stop_, pin_}) {
        bar->addButton(action, true);
    }
    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    bar->addWidget(gap);
    QToolButton* picker = makeToolButton({}, tr("Arrangement of the panels"), [] {});
    picker->setMenu(arrangements_);
    picker->setPopupMode(QToolButton::InstantPopup);
    updates_.emplace_back([this, picker] {
        picker->setText(QCoreApplication::translate("Workbench", window_.workbench().chosen().title));
        picker->setEnabled(window_.document() != nullptr);
    });
    bar->addWidget(picker);
    bar->addButton(present_, false);
    bar->addButton(openPalette_, true);
}

}  // namespace

void installCommands(MainWindow& window) {
    new Commands(window);
}

void addToToolBar(MainWindow& window, QAction* action) {
    dynamic_cast<ToolBar&>(*window.findChild<QToolBar*>("toolbar"))
        .addButton(action, true, window.action("pin"));
}

}  // namespace warpglass::views
