// Any two layouts, with one pointer for both. It needs no kernel.
#pragma once

#include <QWidget>

#include <array>
#include <optional>

#include "views/atlas/picture_file.h"
#include "views/session/session.h"

class QLabel;

namespace warpglass::views {

class LayoutSide;

class SideBySidePage : public QWidget {
    Q_OBJECT

public:
    explicit SideBySidePage(const Session& session, QWidget* parent = nullptr);

    // These choose a telling neighbour too: the operand that a fragment becomes, a tile with no swizzle, or a
    // row of the other family. False if the kernel has no such buffer.
    bool showBuffer(const std::string& name);
    void showRow(const Instruction& row);

    LayoutSide& side(size_t index) const { return *sides_.at(index); }
    QString verdict() const;
    Drawing drawing() const;
    bool isBusy() const;

Q_SIGNALS:
    void closeRequested();

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Pointer {
        size_t side = 0;
        std::optional<int64_t> element;
    };

    QWidget* makeBar();
    void followReport();
    void compare();
    void point(Pointer pointer);

    const Session& session_;
    std::array<LayoutSide*, 2> sides_;
    QLabel* verdict_;
    Pointer pinned_;  // where it rests while the mouse is on no element
};

}  // namespace warpglass::views
