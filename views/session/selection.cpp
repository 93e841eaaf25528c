#include "views/session/selection.h"

namespace warpglass::views {

void Selection::select(const Selected& selected, const QObject* origin) {
    Parts parts;
    parts.setFlag(Line, selected.line != current_.line);
    parts.setFlag(Step, selected.step != current_.step);
    parts.setFlag(Buffer, selected.buffer != current_.buffer);
    parts.setFlag(Element, selected.element != current_.element);
    parts.setFlag(Thread, selected.thread != current_.thread);
    if (parts != Parts()) {
        current_ = selected;
        Q_EMIT changed(parts, origin);
    }
}

void Selection::selectLine(int line, const QObject* origin) {
    if (line != current_.line) {
        Selected next = current_;
        next.line = line;
        next.step.reset();
        select(next, origin);
    }
}

void Selection::selectStep(size_t step, int line, const QObject* origin) {
    Selected next = current_;
    next.line = line;
    next.step = step;
    select(next, origin);
}

void Selection::selectBuffer(const std::string& buffer, const QObject* origin) {
    if (buffer != current_.buffer) {
        Selected next = current_;
        next.buffer = buffer;
        next.element.reset();
        select(next, origin);
    }
}

void Selection::selectElement(const std::string& buffer, int64_t element, std::optional<int> thread,
                              const QObject* origin) {
    Selected next = current_;
    next.buffer = buffer;
    next.element = element;
    next.thread = thread;
    select(next, origin);
}

void Selection::selectThread(std::optional<int> thread, const QObject* origin) {
    Selected next = current_;
    next.thread = thread;
    select(next, origin);
}

}  // namespace warpglass::views
