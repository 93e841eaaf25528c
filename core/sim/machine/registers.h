// The registers of one warp, and which of them an unfinished wgmma still uses.
#pragma once

#include <vector>

#include "core/sim/machine/ordering.h"

namespace warpglass::machine {

// Word-major: the 32 lanes of a register are neighbours, as most statements name one register for all lanes.
class Registers {
public:
    // What wgmma's rules need to know of a register (PTX manual, "wgmma.fence" and "wgmma.wait_group").
    struct Use {
        Time group = 0;            // of the last wgmma that used it
        bool accumulates = false;  // until a Wait that covers the group names the register
        uint16_t wgmma_site = 0;
        int touched_after = -1;  // how many wgmma.fences came before its last ordinary access
        uint16_t touch_site = 0;
    };

    explicit Registers(int64_t words) : words_(words), uses_(words) {}

    PerLane<uint32_t>* from(int64_t word) { return &words_[word]; }
    Use& use(int64_t word) { return uses_[word]; }

    void forget_uses() { uses_.assign(uses_.size(), {}); }

    // An element of up to 64 bits, aligned to its size. Reading leaves the bits above it as they come.
    uint64_t read(int lane, int64_t bit, int width) const {
        const uint64_t low = words_[bit >> 5][lane] >> (bit & 31);
        return width == 64 ? low | (uint64_t{words_[(bit >> 5) + 1][lane]} << 32) : low;
    }

    void write(int lane, int64_t bit, int width, uint64_t value) {
        uint32_t& word = words_[bit >> 5][lane];
        const uint32_t mask = width >= 32 ? ~uint32_t{0} : ((uint32_t{1} << width) - 1) << (bit & 31);
        word = (word & ~mask) | (static_cast<uint32_t>(value << (bit & 31)) & mask);
        if (width == 64) {
            words_[(bit >> 5) + 1][lane] = static_cast<uint32_t>(value >> 32);
        }
    }

private:
    std::vector<PerLane<uint32_t>> words_;
    std::vector<Use> uses_;
};

}  // namespace warpglass::machine
