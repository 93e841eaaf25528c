// A layout as CuTe, Triton and TileLang write it. The accumulator of mma.sync m16n8k16 is, in turn:
//
//     ((_4,_8),(_2,_2)):((_32,_1),(_16,_8))  // (thread, value) -> 16 x 8, column-major
//     #ttg.linear<{register = [[0, 1], [8, 0]], lane = [[0, 2], [0, 4], [1, 0], [2, 0], [4, 0]], ...}>
//     T.Fragment((16, 8), forward_fn=lambda i, j: (i % 8 * 4 + j // 2, i // 8 * 2 + j % 2))
#pragma once

#include <string>
#include <string_view>

#include "core/inspect/buffer_view.h"

namespace warpglass::layouts {

enum class Notation : uint8_t { cute, triton, tilelang };

// Threads count from the first that holds anything. Throws a `usage` UserError that says why a notation
// cannot express the layout.
std::string print_layout(const BufferView& view, Notation notation);

// What a text may leave unsaid.
struct Reading {
    DType dtype = DType::float16;
    Shape tile;  // with one, a CuTe layout maps (thread, value) to its elements, and without, elements to
                 // offsets
};

// In any of the notations. Nothing in the text is run. Throws a `usage` UserError.
BufferView parse_layout(std::string_view text, const Reading& reading = {});

// "16 x 8", "(16, 8)" or nothing. Throws a `usage` UserError.
Shape parse_tile(std::string_view text);

}  // namespace warpglass::layouts
