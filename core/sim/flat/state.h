// What a running warp and a running block hold only for a flat program.
#pragma once

#include <map>
#include <vector>

#include "core/sim/machine/ordering.h"

namespace warpglass::flat {

// Why lanes that are not the active ones do not run, in the order in which they get their turn.
enum class Hold : uint8_t {
    none,
    yielded,    // they were spinning
    waiting,    // for an mbarrier
    gathering,  // for other lanes of the warp
    riding,     // they take part in the active lanes' barrier
};

// Lanes of a warp that are at one operation.
struct Path {
    machine::LaneMask lanes = 0;
    int next = 0;
    Hold hold = Hold::none;
    int awaited = 0;
};

// Of a bar.red.
struct Votes {
    int given = 0;
    int yes = 0;
};

// The wgmma whose result a register is waiting for.
struct InFlight {
    machine::Time group = 0;
    int line = 0;
};

inline constexpr int polls_per_turn = 32;

struct WarpState {
    std::vector<Path> paths;
    int polls = 0;  // atomic reads since its lanes last took turns
    machine::Action held_by;
    Votes votes;
    bool owes_cluster_wait = false;
    std::vector<InFlight> in_flight;  // for each slot, once it has issued a wgmma
};

struct BlockState {
    machine::WarpSet ended_warps;
    std::vector<int64_t> mbarrier_bytes;     // of each number
    int time_outs = 0;                       // since the last arrival at an mbarrier
    std::map<int, uint32_t> tensor_columns;  // for each rank, a bit for each 32 that are allocated
    // For a warpgroup and a group of wgmmas: what its warps knew when they committed it.
    std::map<std::pair<int, machine::Time>, machine::Clock> commits;
};

}  // namespace warpglass::flat
