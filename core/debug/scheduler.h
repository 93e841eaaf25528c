// Decides which warp runs next, and runs it for one instruction. It is a value, so that it is saved and
// restored with the block.
#pragma once

#include <functional>
#include <vector>

#include "core/debug/schedule.h"
#include "core/debug/setting.h"
#include "core/sim/machine/block.h"
#include "core/sim/random.h"

namespace warpglass::debug {

// Where a warp is in the source.
struct Walk {
    int line = 0;           // of the statement that it is in, or about to begin
    bool at_start = true;   // it has executed nothing of that statement
    int instruction = -1;   // the last one that it executed
    int previous_line = 0;  // of the statement before
    int64_t began = 0;      // the tick before the round in which it began its latest statement
    int64_t moved = 0;      // the tick before the round of its last instruction
    int times_overtaken = 0;
};

// What one call of `advance` did. In step, the end of a round is a tick of no warp.
struct Tick {
    int warp = -1;
    int line = 0;
    int instruction = -1;
    bool begins_statement = false;
    bool ends_statement = false;
    bool ends_wait = false;

    // Set where a round has ended, and so stepping may stop.
    bool settled = false;
    WarpSet moved = 0;     // executed an instruction in that round
    WarpSet entering = 0;  // will begin a statement
};

class Scheduler {
public:
    // Called before each operation.
    using Watch = std::function<void(machine::Warp&, const machine::Operation&)>;

    Scheduler(const Setting& setting, const Course& course, const machine::Block& block);

    // Returns false, having done nothing, once no warp can go on. Throws UserError for a fault.
    bool advance(machine::Block& block, const Watch& watch);

    // The end of the block takes a tick of its own, in which its last copies land.
    void add_last_tick();

    const Moment& now() const { return now_; }
    const Tick& last() const { return last_; }
    const Walk& walk(int warp) const { return walks_[warp]; }

private:
    bool advance_in_step(machine::Block& block, const Watch& watch);
    bool advance_in_turns(machine::Block& block, const Watch& watch);
    bool try_warp(machine::Block& block, machine::Warp& warp, const Watch& watch);
    void run(machine::Block& block, machine::Warp& warp, const Watch& watch);
    WarpSet release(const machine::Block& block);
    void end_round(WarpSet entering);
    void begin_turn(int warp);

    const std::vector<Landmark>* landmarks_;
    Order order_;
    Random random_;
    std::vector<Walk> walks_;
    Moment now_;
    Tick last_;
    int cursor_ = 0;
    int turn_left_ = 0;  // in operations
    int64_t round_began_ = 0;
    bool round_is_empty_ = true;
    WarpSet moved_ = 0;
    WarpSet held_ = 0;  // at the start of a statement, until the others have finished theirs
};

}  // namespace warpglass::debug
