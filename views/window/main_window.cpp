#include "views/window/main_window.h"

#include <QCloseEvent>
#include <QFileDialog>
#include <QMenuBar>
#include <QMimeData>
#include <QStackedWidget>
#include <QVBoxLayout>

#include <algorithm>
#include <utility>
#include "core/xray/examine.h"
#include "views/code/foreign_cuda_view.h"
#include "views/document/document.h"
#include "views/document/editor_link.h"
#include "views/document/editor_tabs.h"
#include "views/editor/annotated_edit.h"
#include "views/panel/notice_bar.h"
#include "views/problems/problems_panel.h"
#include "views/session/text.h"
#include "views/session/user_files.h"
#include "views/theme/icons.h"
#include "views/welcome/welcome_page.h"
#include "views/window/commands.h"
#include "views/window/features.h"
#include "views/window/status_line.h"
#include "views/window/workbench.h"

namespace warpglass::views {
namespace {

constexpr int stateDelayMilliseconds = 1000;

void applyTo(SourceEdit* editor, const Preferences& preferences) {
    editor->setWrapMode(preferences.wrapLines ? QsciScintilla::WrapWhitespace : QsciScintilla::WrapNone);
    editor->zoomTo(preferences.zoom);
}

void collectNamed(const QList<QAction*>& actions, QList<QAction*>& named) {
    for (QAction* action : actions) {
        if (const QMenu* menu = action->menu()) {
            collectNamed(menu->actions(), named);
        } else if (!action->objectName().isEmpty() && !named.contains(action)) {
            named << action;
        }
    }
}

}  // namespace

MainWindow::MainWindow(QString stateFolder, Toolchain toolchain)
    : stateFolder_(std::move(stateFolder)),
      session_(std::move(toolchain)),
      tabs_(new EditorTabs(stateFolder_.isEmpty() ? QString() : stateFolder_ + "/recovery")),
      link_(new EditorLink(session_, selection_, *tabs_, this)),
      workbench_(new Workbench(session_, selection_, tabs_)),
      welcome_(new WelcomePage),
      pages_(new QStackedWidget),
      notice_(new NoticeBar),
      bars_(new QVBoxLayout),
      status_(new StatusLine(session_)) {
    preferences_.theme = theme().mode();
    pages_->addWidget(welcome_);
    pages_->addWidget(workbench_);
    auto* centre = new QWidget;
    auto* column = new QVBoxLayout(centre);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    bars_->setSpacing(1);
    bars_->addWidget(notice_);
    column->addLayout(bars_);
    column->addWidget(pages_, 1);
    setCentralWidget(centre);
    setStatusBar(status_);
    setWindowIcon(icon("warpglass"));
    setContextMenuPolicy(Qt::NoContextMenu);
    setAcceptDrops(true);
    resize(usualSize);

    connectParts();
    installCommands(*this);
    for (const auto addFeature : features) {
        addFeature(*this);
    }
    welcome_->offer(namedActions());
    showCurrentTab();
}

// The widgets refer to the session, so they go before it does.
MainWindow::~MainWindow() {
    hide();
    Q_EMIT ending();
    tabs_->disconnect(this);
    link_->setDocument(nullptr);
    delete takeCentralWidget();
}

void MainWindow::connectParts() {
    connect(tabs_, &EditorTabs::documentAdded, this, &MainWindow::prepare);
    connect(tabs_, &EditorTabs::currentChanged, this, &MainWindow::showCurrentTab);
    connect(tabs_, &EditorTabs::tabsChanged, this, &MainWindow::updateTitle);
    connect(tabs_, &EditorTabs::tabsChanged, this, [this] {
        QStringList paths;
        for (int index = 0; index < tabs_->count(); ++index) {
            paths << tabs_->pathAt(index);
        }
        session_.setOpenFiles(paths);
    });
    connect(welcome_, &WelcomePage::newRequested, this, &MainWindow::newFile);
    connect(welcome_, &WelcomePage::openRequested, this, &MainWindow::chooseFiles);
    connect(welcome_, &WelcomePage::fileChosen, this, &MainWindow::openFile);
    connect(welcome_, &WelcomePage::exampleChosen, this, &MainWindow::openExample);
    const auto* problems = qobject_cast<ProblemsPanel*>(workbench_->panel("problems"));
    connect(problems, &ProblemsPanel::placeChosen, link_, &EditorLink::showPlace);
    connect(problems, &ProblemsPanel::otherFileChosen, this, &MainWindow::showPlace);

    connect(&session_, &Session::compiled, this, &MainWindow::showEdited);
    connect(workbench_, &Workbench::rearranged, this, &MainWindow::keepCursorInSight, Qt::QueuedConnection);

    // The state is written as it changes, so that it too outlives a kill.
    stateTimer_.setSingleShot(true);
    stateTimer_.setInterval(stateDelayMilliseconds);
    connect(&stateTimer_, &QTimer::timeout, this, &MainWindow::writeState);
    connect(tabs_, &EditorTabs::tabsChanged, &stateTimer_, qOverload<>(&QTimer::start));
    connect(workbench_, &Workbench::rearranged, &stateTimer_, qOverload<>(&QTimer::start));
    connect(&session_, &Session::optionsChanged, &stateTimer_, qOverload<>(&QTimer::start));
}

void MainWindow::prepare(Document* document) {
    AnnotatedEdit* editor = document->editor();
    applyTo(editor, preferences_);
    resumeAbsent(document);
    connect(document, &Document::saved, this, [this, document] { remember(document->path()); });
    connect(editor, &QsciScintilla::cursorPositionChanged, this,
            [this] { status_->showDocument(this->document()); });
    connect(editor, &QsciScintilla::textChanged, this, &MainWindow::showEdited, Qt::QueuedConnection);
    connect(editor, &QsciScintillaBase::SCN_ZOOM, this, [this, editor] {
        Preferences zoomed = preferences_;
        zoomed.zoom = static_cast<int>(editor->SendScintilla(QsciScintillaBase::SCI_GETZOOM));
        if (zoomed.zoom != preferences_.zoom) {
            setPreferences(zoomed);
        }
    });
}

void MainWindow::showCurrentTab() {
    link_->setDocument(document());
    pages_->setCurrentWidget(tabs_->count() > 0 ? static_cast<QWidget*>(workbench_) : welcome_);
    // The panels have nothing to say of a file that is not compiled here.
    const bool showedViewer = std::exchange(showsViewer_, tabs_->count() > 0 && document() == nullptr);
    if (showedViewer) {
        workbench_->showEverything();
    }
    updateTitle();
    Q_EMIT documentChanged();  // which may end a tour, and so bring panels back
    if (showsViewer_) {
        workbench_->showOnly(tabs_);
    }
}

void MainWindow::updateTitle() {
    const Document* shown = document();
    const QString name =
        shown != nullptr ? shown->name() : QFileInfo(tabs_->pathAt(tabs_->currentIndex())).fileName();
    setWindowTitle(name.isEmpty() ? "warpglass[*]" : name + "[*] — warpglass");
    setWindowModified(shown != nullptr && shown->isModified());
    status_->showDocument(shown);
}

// Problems and the panels speak of the compiled text, which may be far behind.
void MainWindow::showEdited() {
    const Document* shown = document();
    status_->showEdited(shown != nullptr && !shown->path().isEmpty() && !preferences_.compileWhileTyping &&
                        shown->isModified() && session_.latest() && !session_.isCompiling() &&
                        toText(session_.latest()->text) != shown->editor()->text());
}

void MainWindow::keepCursorInSight() {
    if (document() != nullptr && !workbench_->isTouring()) {
        QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
        document()->editor()->viewport()->repaint();  // which wraps the lines
        document()->editor()->centreOnCursor();
    }
}

Document* MainWindow::document() const {
    return tabs_->currentDocument();
}

bool MainWindow::isBusy() const {
    const QList<ForeignCudaView*> viewers = tabs_->findChildren<ForeignCudaView*>();
    return std::any_of(viewers.begin(), viewers.end(), std::mem_fn(&ForeignCudaView::isBusy)) ||
           session_.isBusy() || workbench_->isBusy() ||
           std::any_of(busyTests_.begin(), busyTests_.end(), [](const auto& test) { return test(); });
}

bool MainWindow::openFile(const QString& path) {
    if (QFileInfo(path).isDir()) {
        remember(QFileInfo(path).canonicalFilePath());
        Q_EMIT folderWanted(QFileInfo(path).canonicalFilePath());
        return true;
    }
    const bool isShown = showFile(path);
    if (isShown) {
        Q_EMIT fileOpened(QFileInfo(path).absoluteFilePath());
    }
    return isShown;
}

bool MainWindow::showPlace(const FileSpan& place) {
    if (!showFile(toText(place.path)) || document() == nullptr) {
        return false;
    }
    document()->editor()->goTo(place.span.line, place.span.column);
    document()->editor()->centreOnCursor();
    return true;
}

void MainWindow::showKernel(const LaunchedKernel& kernel, const QString& caller) {
    if (!showPlace({kernel.path, {kernel.line, 1}})) {
        return;
    }
    Choices choices = document()->choices();
    // The values that were set belong to the kernel that we leave.
    if (!choices.kernel.empty() && choices.kernel != kernel.name) {
        choices.settings.clear();
    }
    choices.kernel = kernel.name;
    choices.caller = caller.toStdString();
    document()->changeChoices(choices);
    link_->compile();
}

bool MainWindow::showFile(const QString& path) {
    try {
        const QString suffix = QFileInfo(path).suffix();
        if (suffix != "cuh" &&
            (suffix != "cu" || QFileInfo::exists(toText(xray::launch_beside(path.toStdString()))))) {
            if (const int viewer = tabs_->indexOf(path);
                viewer >= 0 && tabs_->documentAt(viewer) == nullptr) {
                tabs_->closeTab(viewer);
            }
            tabs_->open(path);
        } else if (!tabs_->showFile(path)) {
            readFile(path);
            auto* viewer = new ForeignCudaView;
            viewer->open(path);
            connect(viewer, &ForeignCudaView::launchWritten, this, &MainWindow::openFile,
                    Qt::QueuedConnection);
            tabs_->openViewer(path, viewer);
        }
    } catch (const UserError& error) {
        const int line = error.diagnostic().span.line;
        const QString place = line > 0 ? path + ':' + QString::number(line) : path;
        // What has not been dismissed stays, so that each of several files is named.
        QStringList lines = notice_->isHidden() ? QStringList() : notice_->text().split('\n');
        lines << tr("`%1` cannot be opened. %2").arg(place, toText(error.diagnostic().message));
        lines.removeDuplicates();
        notice_->post(NoticeBar::Tone::Error, lines.join('\n'));
        notice_->addChoice(tr("Dismiss"), {});
        return false;
    }
    remember(QFileInfo(path).absoluteFilePath());
    pages_->setCurrentWidget(workbench_);
    return true;
}

void MainWindow::openExample(const Example& example) {
    Document* opened = tabs_->openText(example.fileName, example.text);
    if (example.arch && !opened->choices().arch) {
        opened->resetChoices({.arch = example.arch});
        link_->compile();
    }
    pages_->setCurrentWidget(workbench_);
}

void MainWindow::newFile() {
    tabs_->openText(tr("untitled.py"), QString::fromUtf8(readFile(":/new_kernel.py")));
    pages_->setCurrentWidget(workbench_);
}

void MainWindow::chooseFiles() {
    const QStringList paths =
        QFileDialog::getOpenFileNames(this, tr("Open"), QFileInfo(recentFiles_.value(0)).path(),
                                      tr("Kernels (*.py *.ptx *.cu *.cuh);;All files (*)"));
    for (const QString& path : paths) {
        openFile(path);
    }
}

// Asked for again, it gives way to the open files.
void MainWindow::showWelcome() {
    const bool leaves = pages_->currentWidget() == welcome_ && tabs_->count() > 0;
    pages_->setCurrentWidget(leaves ? static_cast<QWidget*>(workbench_) : welcome_);
}

void MainWindow::showPage(QWidget* page) {
    if (pages_->indexOf(page) < 0) {
        pages_->addWidget(page);
    }
    pages_->setCurrentWidget(page);
}

void MainWindow::showWorkbench() {
    pages_->setCurrentWidget(tabs_->count() > 0 ? static_cast<QWidget*>(workbench_) : welcome_);
}

QMenu* MainWindow::menu(const QString& name) const {
    return menuBar()->findChild<QMenu*>(name);
}

QWidget* MainWindow::page() const {
    return pages_->currentWidget();
}

QList<QAction*> MainWindow::namedActions() const {
    QList<QAction*> named;
    collectNamed(menuBar()->actions(), named);
    return named;
}

QAction* MainWindow::action(const QString& name) const {
    for (QAction* each : namedActions()) {
        if (each->objectName() == name) {
            return each;
        }
    }
    return findChild<QAction*>(name);
}

void MainWindow::addTool(QAction* action) {
    addToToolBar(*this, action);
}

void MainWindow::setSection(const QString& name, const QJsonObject& section) {
    sections_[name] = section;
    stateTimer_.start();
}

void MainWindow::remember(const QString& path) {
    if (recentFiles_.value(0) != path) {
        recentFiles_.removeAll(path);
        recentFiles_ = QStringList{path} + recentFiles_.mid(0, recentFilesKept - 1);
        welcome_->setRecentFiles(recentFiles_);
    }
}

void MainWindow::setPreferences(const Preferences& preferences) {
    const Preferences before = std::exchange(preferences_, preferences);
    if (preferences_.theme != theme().mode()) {
        theme().setMode(preferences_.theme);
    }
    link_->setCompileWhileTyping(preferences_.compileWhileTyping);
    link_->setRunOnSave(preferences_.runOnSave);
    for (const Document* each : tabs_->documents()) {
        applyTo(each->editor(), preferences_);
    }
    stateTimer_.start();
    if (before.language != preferences_.language) {
        Q_EMIT languageChanged();
    }
}

void MainWindow::findMachine() {
    Q_EMIT machineWanted();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(tabs_->settleUnsaved());
    SavedState state = currentState();
    // The edited texts that have no file are now given up.
    std::erase_if(state.files,
                  [&](const OpenFile& file) { return event->isAccepted() && !file.digest.isEmpty(); });
    store(state);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(event->mimeData()->hasUrls());
}

void MainWindow::dropEvent(QDropEvent* event) {
    for (const QUrl& url : event->mimeData()->urls()) {
        if (url.isLocalFile()) {
            openFile(url.toLocalFile());
        }
    }
}

}  // namespace warpglass::views
