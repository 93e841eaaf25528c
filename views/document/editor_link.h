// Ties the document on view to the session and the selection, in both directions.
#pragma once

#include <QObject>
#include <QPointer>
#include <QTimer>

#include <map>

#include "views/session/selection.h"
#include "views/session/session.h"

namespace warpglass::views {

class Document;
class EditorTabs;

class EditorLink : public QObject {
    Q_OBJECT

public:
    EditorLink(Session& session, Selection& selection, const EditorTabs& tabs, QObject* parent = nullptr);

    void setDocument(Document* document);  // may be null
    void setDefaultArch(Arch arch);
    void setCompileWhileTyping(bool on) { compileWhileTyping_ = on; }
    void setRunOnSave(bool on) { runOnSave_ = on; }

    // These take the text, and that of its modules, as it is in the tabs, saved or not.
    void compile();
    void refresh();  // compiles if any of it has changed
    void run();

    UnsavedModules unsavedModules() const;

    void showPlace(int line, int column);  // of the latest compile's text
    void offerFixes(int line);

    // The first error or warning, else the first multiply, else the first operation, else line 1.
    int mostTellingLine() const;

private:
    void followOptions();
    void followSelection(Selection::Parts parts, const QObject* origin);
    void chooseKernel();
    void annotate();
    void showWhereToStart();
    void selectAtCursor();
    void afterSave();
    void runAfterSave();

    Session& session_;
    Selection& selection_;
    const EditorTabs& tabs_;
    QPointer<Document> document_;
    std::map<const Document*, FileMemory> memories_;  // of the open documents that have been on view
    bool isFirstLook_ = false;
    Arch defaultArch_;
    bool compileWhileTyping_ = false;
    bool runOnSave_ = false;
    bool runsWhenCompiled_ = false;
    bool driving_ = false;          // we are setting the session's options, so their echo means nothing
    std::pair<int, int> placedAt_;  // where we last put the cursor: Scintilla echoes that when it next paints
    QTimer typingTimer_;
};

}  // namespace warpglass::views
