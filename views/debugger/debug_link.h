// Ties the debugging session to the editor on view, to the layout panel and to the selection.
#pragma once

#include <QObject>
#include <QPointer>

#include "views/session/selection.h"

namespace warpglass::views {

class AnnotatedEdit;
class DebugSession;
class LayoutPanel;

class DebugLink : public QObject {
    Q_OBJECT

public:
    DebugLink(DebugSession& debug, Selection& selection, LayoutPanel& layout, QObject* parent = nullptr);

    void setEditor(AnnotatedEdit* editor);  // may be null

private:
    void takeBreakpoints();
    void showMoment();
    void followSelection(Selection::Parts parts, const QObject* origin);

    DebugSession& debug_;
    Selection& selection_;
    QPointer<LayoutPanel> layout_;
    QPointer<AnnotatedEdit> editor_;
    bool selectsThread_ = false;  // the selection is what moves the session, so it stays as it is
};

}  // namespace warpglass::views
