#include "core/sim/flat/execution.h"

#include <algorithm>

#include "core/sim/flat/operations.h"
#include "core/sim/machine/naming.h"

namespace warpglass::flat {
namespace {

bool is_uniform(const PerLane<Bits>& values) {
    const Bits first = values.front();
    return first == values.back() && std::ranges::all_of(values, [&](Bits bits) { return bits == first; });
}

void run(Block& block, Warp& warp, const Calculate& calculate) {
    Columns columns;
    bool uniform = true;
    for (size_t index = 0; index < columns.size(); ++index) {
        const machine::Value& input = block.value(warp, calculate.inputs[index]);
        columns[index] = input.lanes.data();
        uniform = uniform && input.uniform;
    }
    if (uniform || std::has_single_bit(warp.active)) {
        for (const Bits*& column : columns) {
            column += first_lane(warp.active);
        }
        Bits result = 0;
        calculate.function(columns, &result, 1);
        deliver(warp, calculate.target, result);
    } else if (warp.active == warp.living()) {
        machine::Value& target = warp.values[calculate.target];
        calculate.function(columns, target.lanes.data(), warp_size);
        target.uniform = is_uniform(target.lanes);
    } else {
        PerLane<Bits> results;
        calculate.function(columns, results.data(), warp_size);
        deliver(warp, calculate.target, results);
    }
}

void run(Block& block, Warp& warp, const Exchange& exchange) {
    Columns columns;
    for (size_t index = 0; index < columns.size(); ++index) {
        columns[index] = block.value(warp, exchange.inputs[index]).lanes.data();
    }
    const machine::Value& masks = block.value(warp, exchange.mask);
    PerLane<Bits> results{};
    for_each_lane(warp.active, [&](int lane) {
        results[lane] =
            exchange.function(columns, lane, static_cast<LaneMask>(masks.lanes[lane]) & warp.active);
    });
    deliver(warp, exchange.target, results);
}

// Time is not modelled, but a loop that waits for the clock must end.
void run(Block& block, Warp& warp, const ReadClock& read) {
    deliver(warp, read.target, static_cast<Bits>(block.while_work));
}

}  // namespace

void deliver(Warp& warp, Slot target, const PerLane<Bits>& values) {
    machine::Value& value = warp.values[target];
    if (warp.active == warp.living()) {
        value.lanes = values;
        value.uniform = is_uniform(values);
    } else {
        for_each_lane(warp.active, [&](int lane) { value.lanes[lane] = values[lane]; });
        value.uniform = false;
    }
}

void deliver(Warp& warp, Slot target, Bits value) {
    machine::Value& held = warp.values[target];
    if (warp.active == warp.living()) {
        held.fill(value);
    } else {
        for_each_lane(warp.active, [&](int lane) { held.lanes[lane] = value; });
        held.uniform = false;
    }
}

Message name_active(const Block& block, const Warp& warp) {
    return block.in_block_of(warp, machine::name_threads(warp.threads(warp.active)));
}

void execute(Block& block, Warp& warp, const Instruction& instruction) {
    if (const auto* calculate = std::get_if<Calculate>(&instruction.action)) {
        run(block, warp, *calculate);
    } else {
        std::visit([&](const auto& action) { run(block, warp, action); }, instruction.action);
    }
}

}  // namespace warpglass::flat
