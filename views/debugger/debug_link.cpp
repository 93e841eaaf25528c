#include "views/debugger/debug_link.h"

#include <QScopedValueRollback>

#include "views/debugger/debug_session.h"
#include "views/debugger/debug_text.h"
#include "views/editor/annotated_edit.h"
#include "views/layout/layout_panel.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

using Kind = debug::WarpStatus::Kind;

// At a fault it is the line of the access, though the warp has gone on to the end of that instruction's work.
int presentLine(const DebugSession& debug) {
    const debug::Snapshot& snapshot = debug.snapshot().value();
    if (const debug::Witness* witness = debug.currentWitness();
        witness != nullptr && witness->warp == snapshot.warp) {
        return witness->line;
    }
    const debug::WarpStatus status = snapshot.status(snapshot.warp);
    return status.kind == Kind::ended ? 0 : status.line;
}

std::map<int, LineMark> marksOf(const DebugSession& debug) {
    const debug::Snapshot& snapshot = debug.snapshot().value();
    const int present = presentLine(debug);
    std::map<int, std::vector<int>> warps;
    for (int warp = 0; warp < snapshot.warp_count(); ++warp) {
        const debug::WarpStatus status = snapshot.status(warp);
        if (status.is_of_block && status.kind != Kind::ended) {
            warps[warp == snapshot.warp ? present : status.line].push_back(warp);
        }
    }
    std::map<int, LineMark> marks;
    for (const auto& [line, there] : warps) {
        marks[line].label = warpsText(snapshot, there);
    }
    marks[present].isPresent = true;
    if (const debug::Fault* fault = debug.currentFault(); fault != nullptr && !fault->title) {
        for (size_t side = 0; side < fault->witnesses.size(); ++side) {
            marks[fault->witnesses[side].line].sides.push_back(static_cast<int>(side) + 1);
        }
    }
    marks.erase(0);
    return marks;
}

}  // namespace

DebugLink::DebugLink(DebugSession& debug, Selection& selection, LayoutPanel& layout, QObject* parent)
    : QObject(parent), debug_(debug), selection_(selection), layout_(&layout) {
    connect(&debug, &DebugSession::moved, this, &DebugLink::showMoment);
    connect(&selection, &Selection::changed, this, &DebugLink::followSelection);
}

void DebugLink::setEditor(AnnotatedEdit* editor) {
    if (editor == editor_) {
        return;
    }
    if (editor_) {
        editor_->disconnect(this);
        editor_->showMarks({});
    }
    editor_ = editor;
    takeBreakpoints();
    if (editor != nullptr) {
        connect(editor, &AnnotatedEdit::breakpointsChanged, this, &DebugLink::takeBreakpoints);
        connect(editor, &QsciScintilla::textChanged, this, [this] {
            takeBreakpoints();
            debug_.interrupt(tr("The source was edited, so the session has ended. Its breakpoints stay."));
        });
    }
}

void DebugLink::takeBreakpoints() {
    debug_.setBreakpoints(editor_ ? editor_->breakpoints() : std::set<int>());
}

void DebugLink::showMoment() {
    const std::optional<debug::Snapshot>& snapshot = debug_.snapshot();
    if (editor_ && snapshot) {
        editor_->showMarks(marksOf(debug_), [setting = debug_.replay()->setting()](int line) {
            return setting->has_statement(line);
        });
    } else if (editor_) {
        editor_->showMarks({});
    }
    if (selectsThread_ || !layout_) {
        return;
    }
    if (const int line = snapshot ? presentLine(debug_) : 0; line != 0) {
        selection_.selectLine(line, this);
        if (editor_) {
            editor_->revealLine(line);
        }
    }
    const debug::Fault* fault = debug_.currentFault();
    const bool isOfFault = fault != nullptr && (debug_.isAtFault() || debug_.currentWitness() != nullptr);
    layout_->showMoment(snapshot, fault != nullptr ? fault->spot : std::nullopt, isOfFault);
}

// A click on a cell of the layout follows its thread.
void DebugLink::followSelection(Selection::Parts parts, const QObject* origin) {
    const std::optional<int> thread = selection_.current().thread;
    if (origin != this && parts.testFlag(Selection::Thread) && thread && debug_.snapshot()) {
        const QScopedValueRollback selecting(selectsThread_, true);
        debug_.followThread(debug_.snapshot()->warp_of(*thread), *thread % warp_size);
    }
}

}  // namespace warpglass::views
