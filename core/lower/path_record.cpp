#include "core/lower/path_record.h"

#include <algorithm>

#include "core/ir/enum_facts.h"
#include "core/ir/thread_walk.h"
#include "core/isa/copy_opcodes.h"
#include "core/layout/inference.h"
#include "core/lower/addressing.h"
#include "core/lower/loop_partition.h"
#include "core/lower/vector_access.h"
#include "core/support/overloaded.h"

namespace warpglass {
namespace {

void add_once(std::vector<std::string>& names, std::string name) {
    if (std::find(names.begin(), names.end(), name) == names.end()) {
        names.push_back(std::move(name));
    }
}

std::string operands_of(const tile::Statement& statement) {
    tile::Block alone{statement};
    std::vector<std::string> sources;
    std::vector<std::string> targets;
    for (const tile::Access& access : tile::all_accesses(alone)) {
        add_once(access.writes ? targets : sources, access.buffer->name);
    }
    std::erase_if(sources, [&](const std::string& name) {
        return std::find(targets.begin(), targets.end(), name) != targets.end();
    });
    return sources.empty() ? join(targets) : join(sources) + " -> " + join(targets);
}

std::string_view space_of(const thread::Address& address) {
    return address.buffer->scope == Scope::global ? "global" : "shared";
}

std::optional<std::string> named_opcode(const Lowering& lowering, const thread::Statement& statement) {
    using Opcode = std::optional<std::string>;
    return std::visit(
        Overloaded{
            [](const thread::Multiply& multiply) -> Opcode { return multiply.instruction->opcode; },
            [](const thread::MatrixMove& move) -> Opcode { return move.instruction->opcode; },
            [](const thread::AsyncCopy& copy) -> Opcode { return async_copy_opcode(copy.bytes); },
            [&](const thread::TensorCopy& copy) -> Opcode {
                if (copy.multicast) {
                    return multicast_load_opcode(copy.coordinates.size());
                }
                return copy.barrier ? tensor_load_opcode(copy.coordinates.size(), lowering.target->arch)
                                    : tensor_store_opcode(copy.coordinates.size());
            },
            [](const thread::Shuffle& shuffle) -> Opcode {
                return shuffle.mode == ShuffleMode::ballot ? "vote.sync" : "shfl.sync";
            },
            [](const thread::Atomic& atomic) -> Opcode { return std::string(opcode_of(atomic.op)); },
            [](const thread::Store& store) -> Opcode { return store.atomic ? Opcode("atom") : std::nullopt; },
            [](const auto&) -> Opcode { return std::nullopt; },
        },
        statement.node);
}

std::vector<std::string> opcodes_in(const Lowering& lowering, const thread::Block& code) {
    std::vector<std::string> opcodes;
    thread::for_each_statement(code, [&](const thread::Statement& statement) {
        if (std::optional<std::string> opcode = named_opcode(lowering, statement)) {
            add_once(opcodes, std::move(*opcode));
            return;
        }
        for (const thread::Access& access : thread::own_accesses(statement)) {
            const Scope scope = access.address.buffer->scope;
            if (scope == Scope::global || scope == Scope::shared) {
                add_once(opcodes, (access.writes ? "st." : "ld.") + std::string(space_of(access.address)));
            }
        }
    });
    return opcodes;
}

// The widest Move to or from the buffer, or one element where there is none.
int access_bits(const thread::Block& code, const BufferRef& buffer) {
    int bits = storage_bits(buffer->dtype);
    thread::for_each_statement(code, [&](const thread::Statement& statement) {
        const auto* move = std::get_if<thread::Move>(&statement.node);
        if (move != nullptr && (move->source.buffer == buffer || move->target.buffer == buffer)) {
            bits = std::max(bits, move->bytes * 8);
        }
    });
    return bits;
}

void record_split_bytes(const Site& site, const thread::Block& code) {
    std::vector<BufferRef> seen;
    thread::for_each_statement(code, [&](const thread::Statement& statement) {
        const auto* store = std::get_if<thread::Store>(&statement.node);
        if (store == nullptr || !store->atomic ||
            std::find(seen.begin(), seen.end(), store->target.buffer) != seen.end()) {
            return;
        }
        const BufferRef& buffer = seen.emplace_back(store->target.buffer);
        site.note(access_bits(code, buffer) >= 8
                      ? say("At the ragged end, a thread may own only part of a byte of `{0}`, so those {1} "
                            "values are stored by atomic updates.",
                            buffer->name, name_of(buffer->dtype))
                      : say("Threads cannot be proven to own whole bytes of `{0}` here, so each {1} value is "
                            "stored by an atomic update of its word. Runs that start on a byte boundary are "
                            "stored directly.",
                            buffer->name, name_of(buffer->dtype)));
    });
}

}  // namespace

std::string title_of(const tile::Statement& statement) {
    return statement.operation.empty() ? "" : "T." + statement.operation + ": " + operands_of(statement);
}

PathStep gemm_step(const tile::Statement& statement, const GemmPlan& plan) {
    PathStep step{.span = statement.span,
                  .operation = statement.operation,
                  .operands = operands_of(statement),
                  .passed_over = plan.passed_over,
                  .tiling = plan.tiling};
    for (const DepthSegment& segment : plan.tiling.depth) {
        if (plan.tiling.left_over_k == 0) {
            step.instructions.push_back(segment.instruction->opcode);
        }
    }
    return step;
}

thread::Block record_operation(const Site& outer, const tile::Statement& statement,
                               const std::function<thread::Block(const Site&)>& generate) {
    Lowering& lowering = outer.lowering;
    const auto gemm = lowering.gemms.find(&statement);
    PathStep step = gemm != lowering.gemms.end()
                        ? gemm_step(statement, gemm->second)
                        : PathStep{statement.span, statement.operation, operands_of(statement)};
    Site site = outer.at_statement(statement);
    site.step = &step;
    site.title = title_of(statement);
    thread::Block code = generate(site);
    record_split_bytes(site, code);
    for (const Rewrite& rewrite : lowering.rewrites) {
        if (rewrite.span == statement.span) {
            explain(step, rewrite.detail, rewrite.rule);
        }
    }

    std::vector<std::string> opcodes = opcodes_in(lowering, code);
    if (!step.tiling) {
        step.instructions = std::move(opcodes);
    } else {
        std::erase_if(opcodes, [&](const std::string& opcode) {
            return std::find(step.instructions.begin(), step.instructions.end(), opcode) !=
                   step.instructions.end();
        });
        step.details.insert(step.details.begin(),
                            opcodes.empty()
                                ? say("Its operands are read where they are, with no loads of their own.")
                                : say("Its operands are brought in by {0}.", join(opcodes)));
    }
    const PathStep* last = lowering.path.empty() ? nullptr : &lowering.path.back();
    const bool is_repeat = last != nullptr && !tile::is_collective(statement) && last->span == step.span &&
                           last->instructions == step.instructions;
    if (!statement.operation.empty() && !is_repeat &&
        (tile::is_collective(statement) || !step.instructions.empty())) {
        lowering.path.push_back(std::move(step));
    }
    return code;
}

void record_load(const Site& site, const tile::Statement& statement, const LoadPlan& plan, int stages) {
    PathStep& step = *site.step;
    step.passed_over = plan.passed_over;
    if (plan.engine == LoadEngine::tma) {
        step.details.push_back(
            say("One thread asks the copy engine for boxes of {0} x {1}, and an mbarrier counts their bytes.",
                plan.box_rows, plan.box_columns));
    } else if (plan.engine == LoadEngine::cp_async) {
        step.details.push_back(
            say("Each thread copies {0} bytes at a time, without passing through registers.", plan.bytes));
    }
    if (plan.best != LoadEngine::tma && site.lowering.target->has_tma && !copy_of(&statement).deferred) {
        step.details.push_back(
            say("The tile is at most one cache line, too small for TMA to gain anything."));
    }
    if (const auto& layout = site.lowering.storage.at(copy_of(&statement).target.buffer).memory;
        layout->swizzle_bytes() != 0) {
        site.explain(say("It lands swizzled in rows of {0} bytes, so that a column lies in different banks.",
                         layout->swizzle_bytes()),
                     &Rules::swizzle);
    }
    if (stages > 1) {
        step.details.push_back(say("It is issued ahead, into one of {0} stages.", stages));
    }
    if (!plan.passed_over.empty()) {
        const PassedOver& best = plan.passed_over.front();
        site.lowering.diagnostics.push_back(
            {Severity::note, Code::slow_path, site.span,
             say("This copy does not use {0}: {1}.", plan.best == LoadEngine::tma ? "TMA" : "cp.async.cg",
                 best.reason),
             plan.fixes});
    }
    if (const auto reason = site.lowering.unpipelined.find(&statement);
        reason != site.lowering.unpipelined.end()) {
        const Message message = say("This copy is not issued ahead of its iteration: {0}.", reason->second);
        plan.engine == LoadEngine::threads ? step.details.push_back(message) : site.note(message);
    }
}

void record_width(const Site& site, const tile::Copy& copy, const thread::Block& code) {
    const bool loads = copy.source.buffer->scope == Scope::global;
    const tile::Region& global = loads ? copy.source : copy.target;
    const tile::Region& other = loads ? copy.target : copy.source;
    if (global.buffer->scope != Scope::global || element_count(global.extents) <= 1 ||
        is_empty(*global.buffer)) {
        return;
    }
    const int bits = access_bits(code, storage_of(global.buffer));
    site.step->details.push_back(
        bits >= 8 ? say("Each thread moves `{1}` in {0}-byte pieces.", bits / 8, global.buffer->name)
                  : say("Each thread moves `{1}` in {0}-bit pieces.", bits, global.buffer->name));
    if (bits == widest_access_bytes * 8 || !site.step->passed_over.empty()) {
        return;
    }
    const auto storage = site.lowering.storage.find(other.buffer);
    const bool is_fragment = storage != site.lowering.storage.end() && storage->second.registers;
    const int element_bits = storage_bits(global.buffer->dtype);
    const int run = is_fragment ? run_of(*storage->second.registers)
                                : preferred_run({element_count(global.extents)}, site.threads.count,
                                                element_bits, site.lowering.rules.byte_ownership);
    const int possible_bits = std::min(run * element_bits, widest_access_bytes * 8);
    std::optional<Obstacle> obstacle;
    if (bits < possible_bits) {
        obstacle = misalignment(site.lowering, global, other, std::max(possible_bits / 8, 1))
                       .value_or(Obstacle{
                           say("neighbouring values of `{0}` are not proven to be neighbours in `{1}`",
                               other.buffer->name, global.buffer->name)});
    }
    const Message reason = obstacle ? obstacle->reason
                           : is_fragment
                               ? say("a thread holds `{1}` in runs of only {0}", run, other.buffer->name)
                               : say("narrower accesses spread this small tile over more threads");
    site.step->passed_over.push_back({loads ? "ld.global.v4" : "st.global.v4", reason});
    if (obstacle) {
        site.lowering.diagnostics.push_back({Severity::note, Code::slow_path, site.span,
                                             say("This copy does not use the widest access: {0}.", reason),
                                             obstacle->fixes});
    }
}

}  // namespace warpglass
