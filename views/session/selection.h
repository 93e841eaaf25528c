// The one selection that the editor and all panels share. They never call each other: each changes this, and
// follows it.
#pragma once

#include <QObject>

#include <cstdint>
#include <optional>
#include <string>

namespace warpglass::views {

// Names and numbers refer to the session's report, and may outlive it: check them before use.
struct Selected {
    int line = 0;                    // of the source, from 1; 0 for none
    std::optional<size_t> step;      // index into Report::path
    std::string buffer;              // its name in tile IR
    std::optional<int64_t> element;  // row-major position in `buffer`
    std::optional<int> thread;       // within the block

    bool operator==(const Selected&) const = default;
};

class Selection : public QObject {
    Q_OBJECT

public:
    enum Part : uint8_t { Line = 1, Step = 2, Buffer = 4, Element = 8, Thread = 16, Everything = 31 };
    Q_DECLARE_FLAGS(Parts, Part)

    using QObject::QObject;

    const Selected& current() const { return current_; }

    // `origin` is who asks, so that it can ignore its own echo.
    void select(const Selected& selected, const QObject* origin);
    void selectLine(int line, const QObject* origin);  // a new line forgets the step
    void selectStep(size_t step, int line, const QObject* origin);
    void selectBuffer(const std::string& buffer, const QObject* origin);  // a new buffer forgets the element
    void selectElement(const std::string& buffer, int64_t element, std::optional<int> thread,
                       const QObject* origin);
    void selectThread(std::optional<int> thread, const QObject* origin);

Q_SIGNALS:
    void changed(warpglass::views::Selection::Parts parts, const QObject* origin);

private:
    Selected current_;
};

Q_DECLARE_OPERATORS_FOR_FLAGS(Selection::Parts)

}  // namespace warpglass::views
