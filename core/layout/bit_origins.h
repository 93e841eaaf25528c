// A value as the origin of each of its bits, and the operations that only move bits.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "core/types/arithmetic.h"

namespace warpglass {

// A constant, or one bit of a source: a loaded element or a computed value, by its number from 1.
struct BitOrigin {
    uint32_t source : 26 = 0;
    uint32_t bit : 6 = 0;  // of a constant, its value

    bool operator==(const BitOrigin&) const = default;
};

struct BitOrigins {
    std::array<BitOrigin, 64> bits{};  // those past the width are 0
    bool is_picked = false;            // a mask or a shift made it
};

BitOrigins constant_bits(Bits value, int width);
BitOrigins source_bits(uint32_t source, int width);
std::optional<Bits> constant_of(const BitOrigins& value, DType dtype);

// Nothing where the operation computes. Of two sources that meet in a bit, `yielding` gives way, or else the
// one that is further from its own lowest bit, which its author takes to be 0 there.
std::optional<BitOrigins> move_bits(Op op, DType result, DType operand, std::span<const BitOrigins> operands,
                                    uint32_t yielding = 0);

// Bits that lie side by side both in the value and in their source. An extended sign is left out.
struct BitRun {
    uint32_t source = 0;
    int from = 0;  // in the source
    int at = 0;
    int bits = 0;
};

template <typename Visit>
void for_each_run(const BitOrigins& value, int width, Visit visit) {
    for (int at = 0; at < width;) {
        const BitOrigin first = value.bits.at(at);
        BitRun run{first.source, static_cast<int>(first.bit), at, 1};
        for (++at; at < width && value.bits.at(at).source == run.source &&
                   value.bits.at(at).bit == run.from + run.bits;
             ++at) {
            ++run.bits;
        }
        while (at < width && value.bits.at(at) == value.bits.at(at - 1)) {
            ++at;
        }
        if (run.source != 0) {
            visit(run);
        }
    }
}

}  // namespace warpglass
