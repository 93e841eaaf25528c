// What all panels share: the stale banner, the sentence of an empty panel, and doing no work while hidden.
//
// Actions added with QWidget::addAction appear in the window's menus and its command palette.
#pragma once

#include <QWidget>

#include "views/session/selection.h"

class QHBoxLayout;
class QLabel;
class QStackedLayout;

namespace warpglass::views {

class NoticeBar;
class Session;

class Panel : public QWidget {
    Q_OBJECT

public:
    Panel(Session& session, Selection& selection, QWidget* parent = nullptr);

    // Turns to one of the panel's views by its name on the command line, such as "ptx". False if it has none.
    virtual bool showView(const QString& /*name*/) { return false; }

    // Whether the panel still waits for work of its own, such as a helper's answer.
    virtual bool isBusy() const { return false; }

    bool showsStaleBanner() const;
    QString emptySentence() const;  // empty while the content is on view

protected:
    Session& session() const { return session_; }
    Selection& selection() const { return selection_; }

    // Rebuilds from the session, whose reports may be null. Called after each compile and change of theme, or
    // once the panel is next shown; `followSelection(Everything)` comes straight after it.
    virtual void refresh() = 0;

    // Not called for changes whose origin is this panel.
    virtual void followSelection(Selection::Parts /*parts*/) {}

    virtual bool isStale() const;

    // Calls `refresh` now, or once the panel is shown. Connect further signals of the session to it.
    void invalidate();

    // A row of controls above the content, which stays while the panel is empty.
    QHBoxLayout* controls();

    void setContent(QWidget* content);
    void showContent();
    void showEmpty(const QString& sentence);  // says what would fill the panel

    void showEvent(QShowEvent* event) override;

private:
    Session& session_;
    Selection& selection_;
    NoticeBar* staleBanner_;
    QLabel* empty_;
    QStackedLayout* pages_;
    QHBoxLayout* controls_ = nullptr;
    QString emptySentence_;
    bool outdated_ = true;
};

}  // namespace warpglass::views
