// Sets the window up for a step of a lesson, in a tab of the lesson's own. While any other tab is on view,
// the window is the user's again.
#pragma once

#include <QObject>
#include <QPointer>

#include "core/lessons/lesson.h"

class QDockWidget;

namespace warpglass::views {

class Document;
class MainWindow;

class LessonStage : public QObject {
    Q_OBJECT

public:
    // It selects in the name of `player`, which so tells that from the learner's clicks.
    LessonStage(MainWindow& window, QDockWidget* guide, QObject* player);

    void show(const lessons::Setup& setup);

    // Takes over a tab that came back with the saved state, and leaves its text alone. False if there is
    // none.
    bool resume(const lessons::Setup& setup);

    // The text in the tab is an answer that has been judged, so it need not be kept.
    void acceptText();

    // Closes the tab, unless it holds work of the learner's.
    void clear();

    bool isBusy() const { return awaitsCompile_; }

Q_SIGNALS:
    void viewChanged(bool isOnView);
    void closed();  // by the user

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void adopt(Document* document);
    void release(Document* document);
    bool isOnView() const;
    void compile();
    void followTab();
    void pointAtSubject();
    void runOnSimulator();

    MainWindow& window_;
    QDockWidget* guide_;
    const QObject* player_;
    QPointer<Document> document_;
    lessons::Setup setup_;
    bool awaitsCompile_ = false;
    bool keepsText_ = false;
};

}  // namespace warpglass::views
