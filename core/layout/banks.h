// What one warp-wide request costs: bank conflicts in shared memory, and sectors in global memory.
#pragma once

#include <cstdint>
#include <vector>

#include "core/isa/catalogue.h"

namespace warpglass {

inline constexpr int sector_bytes = 32;
inline constexpr int bank_line_bytes = bank_count * bank_bytes;

struct LaneAddress {
    int thread = 0;
    int64_t bit_offset = 0;  // from the start of the buffer

    bool operator==(const LaneAddress&) const = default;
};

// One instruction, as run by the active lanes of one warp.
struct Request {
    std::vector<LaneAddress> lanes;
    int bits = 0;  // at each address
    bool atomic = false;
    const Instruction* matrix = nullptr;  // ldmatrix or stmatrix: each lane supplies a row

    bool operator==(const Request&) const = default;
};

constexpr int bank_of(int64_t byte_address) {
    return static_cast<int>(byte_address / bank_bytes % bank_count);
}

// The hardware serves at most 128 bytes at a time, so a wide request is split: 16-byte accesses and matrix
// rows into phases of 8 lanes, 8-byte ones into phases of 16. Only lanes of one phase can conflict.
int phase_of(const Request& request, const LaneAddress& lane);

struct BankPhase {
    int phase = 0;
    std::vector<int> words;  // for each bank, the words that it must serve one after another
    int ways = 1;            // the largest of them
};

// The phases in which a lane is active. Lanes that name one word share it, unless the request is atomic.
// `base_byte` is where the buffer starts in shared memory.
std::vector<BankPhase> bank_phases(const Request& request, int64_t base_byte);
int bank_ways(const Request& request, int64_t base_byte);

struct SectorUse {
    int64_t sectors = 0;
    int64_t used_bytes = 0;

    double efficiency() const;
};

// For a tensor that starts on a sector.
SectorUse sector_use(const Request& request);

}  // namespace warpglass
