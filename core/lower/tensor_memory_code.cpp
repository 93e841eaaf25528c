#include "core/lower/tensor_memory_code.h"

#include <algorithm>

#include "core/ir/index.h"
#include "core/ir/thread_walk.h"
#include "core/isa/tensor_memory.h"
#include "core/lower/addressing.h"
#include "core/lower/gemm_operands.h"
#include "core/lower/loop_code.h"
#include "core/lower/scalar_code.h"
#include "core/lower/tensor_memory_layouts.h"

namespace warpglass {
namespace {

using Control = thread::TensorMemoryControl;

bool in_cells(const tile::Region& region) {
    return region.buffer->scope == Scope::tensor_memory;
}

// T.tcgen05_mma_arrive is an arrival by the first of its threads.
const tile::BarrierArrive* commit_in(const tile::Statement& statement) {
    const auto* branch = std::get_if<tile::If>(&statement.node);
    return branch != nullptr && statement.operation == "tcgen05_mma_arrive"
               ? &std::get<tile::BarrierArrive>(branch->then_body.at(0).node)
               : nullptr;
}

thread::Address cell_at(const Site& site, const tile::Region& region, const Expr& lane, const Expr& down,
                        const Expr& column) {
    const thread::Address cell = cell_of(site.lowering, region, lane, down, column);
    return {cell.buffer, ScalarCode(site).value(cell.index)};
}

thread::Block issue(const Site& site, const tile::Gemm& gemm, const GemmTiling& tiling) {
    const Instruction& row = *tiling.depth.front().instruction;
    const Var step = make_index("k_step", tiling.depth.front().count);
    const Var down = make_index("m_step", tiling.repeats_m);
    const Var across = make_index("n_step", tiling.repeats_n);
    const Expr depth = use(step) * row.k;
    const Expr keeps = operation(Op::logical_not, {ScalarCode(site).value(gemm.clear)});
    thread::Multiply multiply{
        .instruction = &row,
        .b = descriptor_of(site, row, operand_b(gemm), use(across) * row.n, depth),
        .c = cell_at(site, gemm.c, integer(0), use(down), use(across) * row.n),
        .accumulate = simplify(operation(Op::logical_or, {keeps, less(integer(0), use(step))}))};
    if (in_cells(gemm.a)) {
        multiply.a = cell_at(site, gemm.a, integer(0), use(down), depth);
    } else {
        multiply.a = descriptor_of(site, row, operand_a(gemm), use(down) * row.m, depth);
    }
    return site.repeat(down, site.repeat(across, site.repeat(step, {site.at(multiply)})));
}

thread::Block lower_multiply(const Site& site, const tile::Gemm& gemm, const GemmPlan& plan) {
    thread::Block issued = issue(site, gemm, plan.tiling);
    if (gemm.barrier) {
        issued.push_back(site.at(Control{Control::Kind::commit, ScalarCode(site).barrier(*gemm.barrier)}));
    }
    site.step->details.push_back(say("One thread issues it, and it accumulates in tensor memory."));
    site.step->details.push_back(say("tcgen05 has only been assembled and simulated, never run on a GPU."));
    if (gemm.deferred) {
        site.step->details.push_back(
            say("It stays in flight until your wait for the barrier that it commits to."));
        return {site.as_step(site.on_first_thread(std::move(issued)))};
    }
    site.step->details.push_back(
        say("It commits to an mbarrier of its own, and all the threads wait for that."));
    const thread::Address done{site.new_barriers("multiplied", {1}), integer(0)};
    const thread::Address phase{make_buffer("multiplied_phase", DType::int32, Scope::local, {1}), integer(0)};
    const Expr parity = load(phase.buffer, {phase.index});
    append(site.prologue.declarations,
           {site.at(thread::Declare{phase.buffer}), site.at(thread::Store{phase, integer(0)})});
    issued.push_back(site.at(Control{Control::Kind::commit, done}));
    thread::Block code = site.on_first_thread(std::move(issued));
    code.push_back(site.at(thread::MbarrierWait{done, parity}));
    code.push_back(site.at(thread::Store{phase, operation(Op::bit_xor, {parity, integer(1)})}));
    return {site.as_step(std::move(code))};
}

// Multiplies of other instructions end with their threads, so those meet first.
thread::Block lower_commit(const Site& site, const tile::BarrierArrive& arrive) {
    const thread::Address barrier = ScalarCode(site).barrier(arrive.barrier);
    const auto& gemms = site.lowering.gemms;
    const bool only_tcgen05 = std::all_of(
        gemms.begin(), gemms.end(), [](const auto& gemm) { return is_tcgen05(gemm.second.leading_row()); });
    thread::Block code = only_tcgen05 ? thread::Block{} : barrier_for(site.lowering, site.threads, site.span);
    code.push_back(site.as_step(site.on_first_thread(
        {site.lowering.kernel.tensor_memory.empty() ? site.at(thread::MbarrierArrive{barrier})
                                                    : site.at(Control{Control::Kind::commit, barrier})})));
    return code;
}

thread::Statement move_step(const Site& site, const tile::Region& cells, const CellMove& move,
                            const BufferRef& fragment) {
    const Instruction& row = *move.row;
    const bool loads = row.family == Family::tcgen05_load;
    const BufferRef& registers = site.lowering.storage.at(fragment).lowered;
    const int packed = values_per_cell(*cells.buffer);
    const Var down = make_index("m_step", move.layout.shape[0] / lane_rows(*cells.buffer));
    const Var across = make_index("n_step", move.across);
    return site.as_step(
        site.on_threads({site.threads.first, move.warpgroups * warpgroup_size}, [&](const Expr& thread) {
            const Expr lane = thread % warpgroup_size / warp_size * warp_size;
            const Expr column =
                (thread / warpgroup_size * move.across + use(across)) * (int64_t{row.n} * packed);
            const Expr slot =
                (use(down) * move.across + use(across)) * (int64_t{count_of(row.c.fragment.slots)} * packed);
            const thread::MatrixMove one{
                &row, {registers, simplify(slot)}, cell_at(site, cells, lane, use(down), column)};
            thread::Block code = site.repeat(down, site.repeat(across, {site.at(one)}));
            code.push_back(
                site.at(loads ? Control{.kind = Control::Kind::wait_for_loads, .registers = {registers}}
                              : Control{.kind = Control::Kind::wait_for_stores}));
            return code;
        }));
}

bool is_held_for(const Site& site, const tile::Region& other, const tile::Region& cells,
                 const CellMove& move) {
    return other.buffer->dtype == cells.buffer->dtype && site.lowering.in_registers(other.buffer) &&
           is_whole(other) && site.lowering.storage.at(other.buffer).registers == move.layout;
}

BufferRef stage(const Site& site, const tile::Region& cells, const CellMove& move, thread::Block& code) {
    BufferRef staged =
        new_fragment(site.lowering, cells.buffer->name + "_moved", cells.buffer->dtype, move.layout);
    code.push_back(site.declare(staged));
    return staged;
}

thread::Block lower_store(const Site& site, const tile::Region& source, const tile::Region& cells) {
    const CellMove move = plan_cell_move(Family::tcgen05_store, cells, site.threads);
    if (is_held_for(site, source, cells, move)) {
        return {move_step(site, cells, move, source.buffer)};
    }
    thread::Block code;
    const BufferRef staged = stage(site, cells, move, code);
    append(code, lower_plain_copy(site, source, tile::whole(staged)));
    code.push_back(move_step(site, cells, move, staged));
    return code;
}

thread::Block lower_load(const Site& site, const tile::Region& cells, const tile::Region& target) {
    const CellMove move = plan_cell_move(Family::tcgen05_load, cells, site.threads);
    if (is_held_for(site, target, cells, move)) {
        return {move_step(site, cells, move, target.buffer)};
    }
    thread::Block code;
    const BufferRef staged = stage(site, cells, move, code);
    code.push_back(move_step(site, cells, move, staged));
    append(code, in_cells(target) ? lower_store(site, tile::whole(staged), target)
                                  : lower_plain_copy(site, tile::whole(staged), target));
    return code;
}

thread::Block lower_fill(const Site& site, const tile::Fill& fill) {
    thread::Block code;
    const tile::Region staged = tile::whole(
        stage(site, fill.target, plan_cell_move(Family::tcgen05_store, fill.target, site.threads), code));
    append(code, lower_loop(site, loop_of(tile::Fill{staged, fill.value})));
    append(code, lower_store(site, staged, fill.target));
    return code;
}

// A barrier orders tcgen05 instructions only between these two fences.
void fence_barriers(thread::Block& block) {
    thread::Block result;
    for (thread::Statement& statement : block) {
        for (thread::Block* child : thread::child_blocks(statement)) {
            fence_barriers(*child);
        }
        const Span span = statement.span;
        const bool meets = std::holds_alternative<thread::Barrier>(statement.node);
        const auto* named = std::get_if<thread::NamedBarrier>(&statement.node);
        const bool waits = meets || (named != nullptr && named->waits) ||
                           std::holds_alternative<thread::MbarrierWait>(statement.node);
        if (meets || named != nullptr || std::holds_alternative<thread::MbarrierArrive>(statement.node)) {
            result.push_back({Control{Control::Kind::fence_before_sync}, span});
        }
        result.push_back(std::move(statement));
        if (waits) {
            result.push_back({Control{Control::Kind::fence_after_sync}, span});
        }
    }
    block = std::move(result);
}

// The word of shared memory in which tcgen05.alloc leaves the address.
thread::Address place_base_word(Lowering& lowering) {
    constexpr int64_t word_bytes = 4;
    thread::Kernel& kernel = lowering.kernel;
    const BufferRef word = make_buffer("tensor_memory", DType::uint32, Scope::shared, {1});
    kernel.shared.push_back({.buffer = word,
                             .byte_offset = round_up(kernel.shared_bytes, word_bytes),
                             .bytes = word_bytes,
                             .shape = {1}});
    kernel.shared_bytes = kernel.shared.back().byte_offset + word_bytes;
    if (kernel.shared_bytes > lowering.target->block_shared_bytes) {
        refuse(Code::resources, kernel.span,
               say("This kernel's tiles fill all the shared memory of {0}, and tensor memory needs 4 bytes "
                   "of it. Use "
                   "fewer stages or smaller tiles.",
                   lowering.target->name));
    }
    return {word, integer(0)};
}

}  // namespace

bool uses_tensor_memory(const tile::Statement& statement) {
    const std::vector<tile::Access> accesses = tile::own_accesses(statement);
    return commit_in(statement) != nullptr ||
           std::any_of(accesses.begin(), accesses.end(), [](const tile::Access& access) {
               return access.buffer->scope == Scope::tensor_memory;
           });
}

thread::Block lower_tensor_memory(const Site& site, const tile::Statement& statement) {
    if (const tile::BarrierArrive* arrive = commit_in(statement)) {
        return lower_commit(site, *arrive);
    }
    if (const auto* gemm = std::get_if<tile::Gemm>(&statement.node)) {
        return lower_multiply(site, *gemm, site.lowering.gemms.at(&statement));
    }
    if (const auto* fill = std::get_if<tile::Fill>(&statement.node)) {
        return lower_fill(site, *fill);
    }
    const auto& copy = std::get<tile::Copy>(statement.node);
    return in_cells(copy.source) ? lower_load(site, copy.source, copy.target)
                                 : lower_store(site, copy.source, copy.target);
}

// The first warp allocates before anything else happens, and releases when all the others are done.
void allocate_tensor_memory(Lowering& lowering) {
    thread::Kernel& kernel = lowering.kernel;
    if (kernel.tensor_memory.empty()) {
        return;
    }
    const thread::Address base = place_base_word(lowering);
    const auto at = [&](auto node) { return thread::Statement{std::move(node), kernel.span}; };
    const auto on_first_warp = [&](Control::Kind kind) {
        return at(thread::If{less(use(kernel.thread_index), warp_size), {at(Control{kind, base})}});
    };
    const thread::Statement before = at(Control{Control::Kind::fence_before_sync});
    const thread::Statement meet = at(thread::Barrier{0, {0, kernel.threads}});
    fence_barriers(kernel.body);
    kernel.body.insert(kernel.body.begin(), {on_first_warp(Control::Kind::allocate), before, meet,
                                             at(Control{Control::Kind::fence_after_sync, base})});
    append(kernel.body, {before, meet, at(Control{Control::Kind::fence_after_sync}),
                         on_first_warp(Control::Kind::release)});
}

}  // namespace warpglass
