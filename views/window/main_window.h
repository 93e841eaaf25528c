// The IDE's window. It owns the session and the selection, opens files, and remembers its state.
#pragma once

#include <QMainWindow>
#include <QTimer>

#include <functional>
#include <optional>
#include <vector>

#include "core/eval/callers.h"
#include "views/session/selection.h"
#include "views/session/session.h"
#include "views/window/saved_state.h"

class QBoxLayout;
class QStackedWidget;

namespace warpglass::views {

class Document;
class EditorLink;
class EditorTabs;
class NoticeBar;
class StatusLine;
class WelcomePage;
class Workbench;
struct Example;

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    static constexpr QSize usualSize{1440, 900};

    // With no folder, the window reads and writes no state and no recovery copies.
    explicit MainWindow(QString stateFolder = {}, Toolchain toolchain = realToolchain());
    ~MainWindow() override;

    // Brings back the files that were open and the texts that were left unsaved, and says what it cannot.
    // Preferences that are given replace the stored ones.
    void restore(const LoadedState& loaded, const std::optional<Preferences>& preferences = {});
    void writeState();

    // The state and the recovery copies. False if a text cannot be copied to disk.
    bool writeAllForReopening();

    // Finds the GPU in the background. Its target becomes the default.
    void findMachine();

    // Says why in the notice bar, and returns false, if it cannot.
    bool openFile(const QString& path);  // or a folder, as a project
    bool showPlace(const FileSpan& place);

    // Opens the file and compiles that kernel, with the values of `caller` if there is one.
    void showKernel(const LaunchedKernel& kernel, const QString& caller = {});
    void openExample(const Example& example);
    void newFile();
    void chooseFiles();
    void showWelcome();

    // Puts a page in the workbench's place, until a file is opened or `showWorkbench` is called.
    void showPage(QWidget* page);
    void showWorkbench();
    QWidget* page() const;  // the one on view

    // "file", "edit", "view", "panels", "kernel", "examples" or "help".
    QMenu* menu(const QString& name) const;

    // The actions of the menus that have an object name. One with the property "welcome", a one-line
    // description, is also a card on the welcome page.
    QList<QAction*> namedActions() const;
    QAction* action(const QString& name) const;  // may be null

    // Puts an action on the toolbar, after Run and Stop.
    void addTool(QAction* action);

    // A feature's own part of the saved state. Read it on `restored`.
    QJsonObject section(const QString& name) const { return sections_[name].toObject(); }
    void setSection(const QString& name, const QJsonObject& section);
    const QString& stateFolder() const { return stateFolder_; }  // empty if nothing is kept

    // For work outside the session and the panels, which a screenshot must wait for.
    void addBusyTest(std::function<bool()> isBusy) { busyTests_.push_back(std::move(isBusy)); }

    // Whether all of the window is enlarged for a projector.
    bool isPresenting() const { return isPresenting_; }
    void present(const QScreen& screen, double factor);  // Qt already scales by the factor
    void togglePresenting();

    const Preferences& preferences() const { return preferences_; }
    void setPreferences(const Preferences& preferences);
    const QStringList& recentFiles() const { return recentFiles_; }

    Session& session() { return session_; }
    Selection& selection() { return selection_; }
    EditorTabs& tabs() const { return *tabs_; }
    EditorLink& link() const { return *link_; }
    Workbench& workbench() const { return *workbench_; }
    NoticeBar& notice() const { return *notice_; }
    StatusLine& statusLine() const { return *status_; }
    Document* document() const;  // the one on view; may be null
    bool isBusy() const;

Q_SIGNALS:
    void restored();  // the sections, the tabs and the arrangement are back
    void ending();    // the tabs and panels are about to be destroyed
    void presentingChanged();
    void restartWanted(bool presenting);  // all is on disk
    void machineWanted();
    void folderWanted(const QString& folder);
    void fileOpened(const QString& path);  // by the user, and not on the way to a place in it
    void documentChanged();
    void languageChanged();  // this window cannot follow: make another

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    bool showFile(const QString& path);
    void connectParts();
    void prepare(Document* document);
    void showCurrentTab();
    void updateTitle();
    void showEdited();
    void keepCursorInSight();
    void remember(const QString& path);
    SavedState currentState() const;
    void store(const SavedState& state);
    void resumeAbsent(Document* document);
    void warnOfAbsentFiles();
    void warnOfBackup(const QString& backup);
    NoticeBar& addWarning(const QString& text);

    QString stateFolder_;
    SavedState stored_;                  // as this window last loaded or stored it
    std::vector<OpenFile> absentFiles_;  // tabs whose files could not be opened, kept for when they can
    Session session_;
    Selection selection_;
    Preferences preferences_;
    QStringList recentFiles_;
    QJsonObject sections_;
    std::vector<std::function<bool()>> busyTests_;
    bool isPresenting_ = false;
    EditorTabs* tabs_;
    EditorLink* link_;
    Workbench* workbench_;
    WelcomePage* welcome_;
    QStackedWidget* pages_;
    NoticeBar* notice_;
    QBoxLayout* bars_;
    StatusLine* status_;
    bool showsViewer_ = false;
    QTimer stateTimer_;
};

}  // namespace warpglass::views
