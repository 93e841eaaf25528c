#include "core/debug/reference_block.h"

#include <algorithm>

#include "core/ir/tile_walk.h"
#include "core/sim/reference/reference.h"

namespace warpglass::debug {

bool may_be_same(const Counters& counters, const Observation& observation) {
    return std::ranges::all_of(observation.loops, [&](const auto& loop) {
        const auto found = counters.find(loop.first.get());
        return found == counters.end() || found->second == loop.second;
    });
}

bool may_be_same(const Counters& counters, const Counters& other) {
    return std::ranges::all_of(other, [&](const auto& loop) {
        const auto found = counters.find(loop.first);
        return found == counters.end() || found->second == loop.second;
    });
}

CounterReader::CounterReader(const Execution& execution) : execution_(execution) {
    std::set<Var> counters;
    tile::for_each_statement(execution.setting().source().body, [&](const tile::Statement& statement) {
        if (const auto* loop = std::get_if<tile::For>(&statement.node);
            loop != nullptr && as_integer(loop->start)) {
            counters.insert(loop->variable);
        }
    });
    const auto& variables = execution.program().variables;
    for (size_t index = 0; index < variables.size(); ++index) {
        if (counters.contains(variables[index].variable)) {
            variables_.push_back(index);
        }
    }
}

Counters CounterReader::of_warp(int number) const {
    const machine::Block& block = execution_.state().block;
    const machine::Warp& warp = block.warps[number];
    Counters counters;
    for (const size_t index : variables_) {
        const auto& named = block.program.variables[index];
        if (warp.active != 0 && warp.next >= named.first && warp.next < named.end) {
            counters[named.variable.get()] =
                block.value(warp, named.slot).integer(machine::first_lane(warp.active));
        }
    }
    return counters;
}

ReferenceOutcome run_reference(const Execution& execution, Observer observer, const Progress& progress,
                               bool keep_tensors) {
    const Setting& setting = execution.setting();
    tile::Program program = setting.report->program.value();
    program.kernels = {setting.source()};
    ReferenceOutcome outcome;
    const bool needs_copy = keep_tensors || execution.blocks().count > 1;
    for (int tensor = 0; needs_copy && tensor < std::ssize(setting.tensors); ++tensor) {
        outcome.tensors.push_back(execution.tensor_at_start(tensor));
    }
    observer.block = setting.indices_of(execution.course().block);
    const Reference reference(
        program, setting.bound.scalars, needs_copy ? outcome.tensors : setting.tensors,
        {.arch = setting.report->arch, .progress = progress, .observer = std::move(observer)});
    outcome.fault = reference.fault();
    if (keep_tensors) {
        reference.copy_results(outcome.tensors);
    }
    return outcome;
}

}  // namespace warpglass::debug
