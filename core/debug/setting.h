// One launch of a compiled kernel, ready to be stepped through: its inputs are made, and the launches before
// it have run.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/debug/ptx_registers.h"
#include "core/run/run.h"

namespace warpglass::machine {
struct Program;
}

namespace warpglass::debug {

// What stepping needs to know of one of the simulator's operations.
struct Landmark {
    int line = 0;   // of its source statement, of which a T.Parallel is one; 0 where it continues any
    int role = -1;  // the first thread of the role that runs it
    bool is_instruction =
        false;  // arithmetic and jumps are not: they go with the instruction that needs them
};

struct Setting {
    std::shared_ptr<const Report> report;
    std::shared_ptr<const LaunchPlan> plan;  // that `program` points into
    BoundPlan bound;
    size_t launch = 0;  // among those of `bound`
    std::vector<Tensor> tensors;
    std::shared_ptr<const machine::Program> program;
    std::vector<Placement> placements;  // of the variant that runs
    std::vector<Landmark> landmarks;    // for each operation
    std::map<int, int> first_lines;  // from each line of a T.Parallel, or of a long statement, to its first
    const ForeignCode* foreign = nullptr;  // the report's, which has no plan
    std::vector<PtxRegister> registers;    // of that

    const BoundLaunch& bound_launch() const { return bound.launches[launch]; }
    const tile::Kernel& source() const { return report->program->kernels[bound_launch().launch]; }
    const std::array<int64_t, 3>& grid() const { return bound_launch().grid; }
    int64_t block_count() const { return grid()[0] * grid()[1] * grid()[2]; }

    // Blocks are the author's, numbered x first.
    std::array<int64_t, 3> indices_of(int64_t block) const;
    int64_t block_at(const std::array<int64_t, 3>& indices) const;
    std::string block_name(int64_t block) const;

    // The line at which stepping stops for this one.
    int statement_line(int line) const;
    bool has_statement(int line) const;

    // Whether a block may read what another writes, so that those before it must run first.
    bool blocks_may_depend() const;

    // Where an on-chip buffer lives. Null for any other.
    const Placement* placement_of(const BufferRef& buffer) const;
};

using SettingPtr = std::shared_ptr<const Setting>;

// Takes the inputs and the seed of `options`. Throws UserError where there is nothing to run, and Cancelled.
SettingPtr prepare(const std::shared_ptr<const Report>& report, const RunOptions& options, size_t launch = 0);

// The same for the launch that follows. Throws UserError if this one does not finish.
SettingPtr next_launch(const Setting& setting, const Progress& progress);

}  // namespace warpglass::debug
