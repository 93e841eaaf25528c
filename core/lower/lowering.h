// One kernel on its way from tile IR to thread IR. Each pass fills in its part.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/analysis/uniformity.h"
#include "core/ir/launch_plan.h"
#include "core/lower/decisions.h"
#include "core/lower/feed.h"
#include "core/lower/gemm_plan.h"

namespace warpglass {

// Where a buffer of tile IR is kept.
struct Storage {
    BufferRef lowered;
    std::optional<RegisterLayout> registers;  // a fragment in registers
    std::optional<MemoryLayout> memory;       // anything in shared memory
    int stages = 1;
    Expr stage;  // the one that the code being generated uses; null for the first
    std::optional<RegisterLayout> tensor_memory;  // its threads are lanes, and its slots fill the columns
};

// The copies that a loop issues ahead, and the bindings that their addresses need.
struct Pipeline {
    int stages = 1;
    std::vector<const tile::Statement*> copies;
    std::vector<const tile::Let*> bindings;
};

// One of the switches in Rules.
using Rule = bool Rules::*;

// Adds a sentence to the step, with the rule that can be switched off to undo what it tells of.
void explain(PathStep& step, Message detail, Rule rule = nullptr);

// A change that a pass made to a statement of the source, to be told in its path step.
struct Rewrite {
    Span span;
    Message detail;
    Rule rule = nullptr;
};

struct Lowering {
    const Target* target = nullptr;
    Rules rules;
    std::string text;  // of the file, for fixes
    size_t launch = 0;
    std::string variant;
    Expr guard;
    std::vector<std::pair<Var, Var>> assumptions;  // scalars, and what this variant knows of them
    tile::Kernel source;
    Uniformity uniformity;
    std::set<BufferRef> written_tensors;

    std::map<BufferRef, ThreadRange> fragment_homes;  // of the fragments that stay in registers
    std::vector<BufferRef> replicated_fragments;      // among them, those that every thread holds whole
    std::map<const tile::Statement*, GemmPlan> gemms;
    std::optional<Message> why_no_tensor_memory;  // for the gemms that would suit it
    std::map<BufferRef, Storage> storage;
    std::map<const tile::Statement*, Pipeline> pipelines;
    std::map<const tile::Statement*, Message> unpipelined;  // copies that cannot be issued ahead, and why

    std::vector<Feed> feeds;  // empty without a producer

    thread::Kernel kernel;
    thread::Block producer_code;  // of one turn, until it joins the kernel
    Var warpgroup;                // with a producer: the thread's, in a form that is uniform to ptxas
    std::set<BufferRef>
        self_ordered;  // shared buffers that live throughout, and whose code has its own barriers
    std::vector<BufferRef> scratch;  // shared buffers of ours, dead outside the statement that made them
    std::set<int> authors_barriers;  // the numbers of the author's named barriers
    std::vector<ThreadRange> barrier_ranges;  // ours, which take the other numbers in turn

    std::vector<Rewrite> rewrites;
    PathStep kernel_step;  // what was decided for the kernel as a whole
    std::vector<PathStep> path;
    std::vector<Diagnostic> diagnostics;

    ThreadRange whole_block() const { return {0, source.threads}; }
    bool in_registers(const BufferRef& buffer) const { return fragment_homes.contains(buffer); }
    void explain(Message detail, Rule rule = nullptr) {
        warpglass::explain(kernel_step, std::move(detail), rule);
    }

    bool is_persistent() const { return kernel.schedule && kernel.schedule->persistent; }

    const Feed* feed_of(const tile::Statement& copy) const;   // null unless the producer issues it
    bool holds_feed(const tile::Statement& statement) const;  // it is such a copy, or has one within it
};

// The passes, in the order in which they run. Each may throw UserError.
std::vector<Lowering> make_variants(const tile::Program& program, Arch arch, Rules rules,
                                    const std::string& text);
void check_overruns(Lowering& lowering);
void sink_guards(Lowering& lowering);
void separate_reads_from_writes(Lowering& lowering);
void quicken_exponents(Lowering& lowering);
void drop_masks(Lowering& lowering);
void choose_tensor_memory(Lowering& lowering);
void find_fragment_homes(Lowering& lowering);
void select_instructions(Lowering& lowering);
void assign_layouts(Lowering& lowering);
void plan_pipelines(Lowering& lowering);
void plan_producer(Lowering& lowering);
void generate_thread_code(Lowering& lowering);
void plan_shared_memory(Lowering& lowering);
void place_barriers(Lowering& lowering);
void place_proxy_fences(Lowering& lowering);
void verify_byte_ownership(Lowering& lowering);
void add_producer(Lowering& lowering);
void allocate_tensor_memory(Lowering& lowering);

// What plan_shared_memory would take for the code generated so far.
int64_t shared_bytes_needed(const Lowering& lowering);

// What the passes have made so far, also after one has failed.
LaunchPlan launch_plan_of(const tile::Program& program, const std::vector<Lowering>& variants, Arch arch);
std::vector<PathStep> path_of(const std::vector<Lowering>& variants);
std::vector<Placement> placements_of(const std::vector<Lowering>& variants);
std::vector<Diagnostic> diagnostics_of(const std::vector<Lowering>& variants);

// Each statement with the threads that reach it, not looking into Parallel loops.
void for_each_block_statement(const tile::Block& block, ThreadRange threads,
                              const std::function<void(const tile::Statement&, ThreadRange)>& visit);

}  // namespace warpglass
