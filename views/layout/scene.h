// A buffer's picture with the selection applied: what is lit, what is faded, and where the cursor is.
#pragma once

#include <memory>
#include <optional>

#include "core/debug/snapshot.h"
#include "core/inspect/buffer_picture.h"

namespace warpglass::views {

using BufferViewPtr = std::shared_ptr<const BufferView>;

// What the memory serves at once: one phase of a request to shared memory, or a whole one to a tensor.
struct AccessStep {
    size_t request = 0;
    BankPhase phase;  // has no words for a tensor
};

std::vector<AccessStep> stepsOf(const BufferView& view, size_t access);

enum class Isolation : uint8_t { None, Thread, Warp };

// Of the things to light, the first that is set wins.
struct Emphasis {
    std::optional<AccessStep> step;
    std::optional<LegendEntry> keys;
    Isolation isolation = Isolation::None;  // of `thread`
    std::optional<Box> box;
    std::optional<int> thread;  // alone, it fades the rest only a little

    std::optional<int64_t> element;  // has the cursor
    int bit = PictureCell::none;     // of that, where it is split
};

// What a buffer holds at one moment of a debugging session.
struct LiveCells {
    std::vector<debug::LiveValue> values;  // for each cell
    DType dtype = DType::float32;
    int stages = 1;
    int stage = 0;
    int changed = 0;     // cells
    double largest = 0;  // of the finite magnitudes
    bool coloursByValue = true;
    std::optional<int64_t> culprit;  // the element of the fault in hand
};

struct Scene {
    static constexpr int noCell = -1;

    BufferViewPtr view;
    Picture picture;        // during a step in shared memory, `contested` marks its bank conflicts
    std::vector<bool> lit;  // for each cell; empty if all are
    double fade = 0;        // of the others, from 0 to 1
    int cursor = noCell;
    int focus = noCell;          // the cell to bring into view
    std::vector<int> bankWords;  // during a step in shared memory
    std::optional<LiveCells> live;

    bool isLit(int cell) const { return lit.empty() || lit[cell]; }
};

Scene makeScene(BufferViewPtr view, const PictureOptions& options, const Emphasis& emphasis);

LiveCells liveCellsOf(const Scene& scene, const debug::LiveBuffer& buffer);

}  // namespace warpglass::views
