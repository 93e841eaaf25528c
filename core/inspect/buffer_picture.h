// A buffer laid out on a grid of coloured cells. The layout panel and every export draw this, so they agree.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/inspect/buffer_view.h"

namespace warpglass {

enum class Arrangement : uint8_t {
    tile,       // by coordinates; the slices of leading axes are stacked, and a single axis is wrapped
    registers,  // a row for each thread, its slots from left to right
    bytes,      // in the order of memory, a few bytes to a row
    banks,      // in the order of memory, 128 bytes to a row: all the banks, or four sectors
};

enum class Colouring : uint8_t {
    thread,
    warp,
    lane,
    register_index,
    bank,
    order
};  // that of a word's fields

std::vector<Arrangement> arrangements_of(const BufferView& view);
std::vector<Colouring> colourings_of(const BufferView& view);

struct PictureOptions {
    Arrangement arrangement = Arrangement::tile;
    Colouring colouring = Colouring::thread;
    size_t access = 0;  // whose threads colour a buffer in memory

    bool operator==(const PictureOptions&) const = default;
};

// What shows the most: the bytes of a sub-byte buffer and their writers, the banks of one that no thread
// touches, else the tile and its threads.
PictureOptions default_picture(const BufferView& view);

using Rgb = uint32_t;  // 0xRRGGBB

struct PictureCell {
    static constexpr int none = -1;

    int element = none;  // none for padding
    int thread = none;   // the first of those that hold or touch it
    int key = none;      // the thread, warp, lane, register or bank that gives the colour
    int copies = 0;      // threads that hold or touch it
    bool contested = false;
    bool by_async_unit = false;  // TMA or a tensor core touches it, and no thread
    int8_t bit = none;           // the lowest, where an element is split into its fields
};

struct Picture {
    PictureOptions options;
    int rows = 0;
    int columns = 0;
    std::vector<PictureCell> cells;  // row by row
    std::vector<std::string> row_labels;
    std::vector<std::string> column_labels;  // empty for a column that continues its neighbour
    int group_columns = 1;                   // cells that make one byte, register, bank or sector
    std::vector<int> keys;                   // those in use, ascending
    bool shades_warps = false;               // a thread has its warp's hue, in its lane's shade
    bool of_tensor_memory = false;           // then a thread stands for a lane, and a register for a column

    const PictureCell& at(int row, int column) const {
        return cells[static_cast<size_t>(row) * columns + column];
    }
};

Picture picture_of(const BufferView& view, const PictureOptions& options);

// Shows a cell as one particular thread's, where several touch it.
void assign_thread(const Picture& picture, PictureCell& cell, int thread);

Rgb colour_of(const Picture& picture, int key);

// Black or white, whichever reads better on the colour.
Rgb ink_on(Rgb colour);

// "t5" for a thread, "w1" for a warp, and so on.
std::string key_label(Colouring colouring, int key);

// The same, but "l5" for a lane and "c3" for a column of tensor memory.
std::string key_label(const Picture& picture, Colouring colouring, int key);

struct LegendEntry {
    std::string label;
    Rgb colour = 0;
    int first_key = 0;
    int key_count = 1;
};

// A warp stands for its threads where they share its hue, and colours that repeat are listed once.
std::vector<LegendEntry> legend_of(const Picture& picture);

// The colours of an exported picture, which has no theme.
namespace paper {
inline constexpr Rgb background = 0xFFFFFF;
inline constexpr Rgb ink = 0x14171C;
inline constexpr Rgb faint_ink = 0x6A7280;
inline constexpr Rgb untouched = 0xE8EAEE;
inline constexpr Rgb async_unit = 0x8FA3BF;
inline constexpr Rgb contested = 0xC4001D;
}  // namespace paper

Rgb paper_colour(const Picture& picture, const PictureCell& cell);

}  // namespace warpglass
