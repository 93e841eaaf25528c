// What a group of warps asks of the GPU between two points at which it may have to wait for others.
#pragma once

#include <array>
#include <vector>

#include "core/ir/expr.h"
#include "core/support/message.h"

namespace warpglass::estimate {

// `cache` and `memory` are in bytes, and the others in cycles of a multiprocessor.
enum class Unit : uint8_t { issue, integer, special, shared, tensor, tma, cache, memory };
inline constexpr size_t unit_count = 8;

struct Amounts {
    std::array<double, unit_count> of{};

    double& operator[](Unit unit) { return of.at(static_cast<size_t>(unit)); }
    double operator[](Unit unit) const { return of.at(static_cast<size_t>(unit)); }
};

struct Demand {
    Amounts amounts;
    double busy = 0;        // the cycles in which one warp issues it, if it has the multiprocessor to itself
    double stalled = 0;     // and those that it then waits for results from within the multiprocessor
    double waits = 0;       // for global memory, one after another
    double read_bytes = 0;  // through L2
    double missing_bytes = 0;  // of those, with a wait for memory

    void add(const Demand& other, double times = 1) {
        for (size_t unit = 0; unit < unit_count; ++unit) {
            amounts.of.at(unit) += times * other.amounts.of.at(unit);
        }
        busy += times * other.busy;
        stalled += times * other.stalled;
        waits += times * other.waits;
        read_bytes += times * other.read_bytes;
        missing_bytes += times * other.missing_bytes;
    }
};

// Why a kernel takes longer than it might. The first five are found in its statements.
enum class Cause : uint8_t {
    bank_conflicts,
    sectors,
    narrow_accesses,
    spills,
    conversion,
    latency,
    saturated_unit,
    idle_multiprocessors,
    partial_wave
};

struct Waste {
    Cause cause = Cause::sectors;
    BufferRef buffer;
    Message message;
    Demand demand;  // the part of its work that is wasted
};

struct Traffic {
    BufferRef tensor;
    bool writes = false;
    double used_bytes = 0;
    double cache_bytes = 0;
    double moved_bytes = 0;  // to or from memory, if L2 kept nothing
};

struct Work {
    Span span;
    Demand demand;             // its memory is known once all the traffic is
    Demand in_flight;          // of the asynchronous instructions that it starts
    double instructions = 0;   // of one thread
    double multiplies = 0;     // the asynchronous ones
    double float16_flops = 0;  // as long as its multiplies take, at the best instruction's rate
    std::vector<Traffic> traffic;
    std::vector<Waste> wastes;
    double runs = 0;  // in a block's turn at one tile
};

}  // namespace warpglass::estimate
