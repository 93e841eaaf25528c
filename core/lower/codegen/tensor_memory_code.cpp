#include "core/ir/index.h"
#include "core/isa/tensor_memory.h"
#include "core/lower/codegen/scalar_code.h"
#include "core/lower/codegen/statement_code.h"
#include "core/lower/layouts/tensor_memory_layouts.h"

namespace warpglass {
namespace {

using Control = thread::TensorMemoryControl;

// T.tcgen05_mma_arrive is an arrival by the first of its threads.
const tile::BarrierArrive* commit_in(const tile::Statement& statement) {
    const auto* branch = std::get_if<tile::If>(&statement.node);
    return branch != nullptr && statement.operation == "tcgen05_mma_arrive"
               ? &std::get<tile::BarrierArrive>(branch->then_body.at(0).node)
               : nullptr;
}

thread::Address cell_at(const Site& site, const tile::Region& region, const Expr& lane, const Expr& down,
                        const Expr& column) {
    const int first_lane = site.storage(region.buffer).tensor_memory.value().first_thread;
    return {site.lowered(region.buffer),
            ScalarCode(site).value(cell_of(region, lane + first_lane, down, column))};
}

thread::Block issue(const Site& site, const tile::Gemm& gemm, const GemmPlan& plan) {
    const Instruction& row = *plan.depth.front().instruction;
    const Var step = make_index("k_step", plan.depth.front().count);
    const Var down = make_index("m_step", plan.repeats_m);
    const Var across = make_index("n_step", plan.repeats_n);
    const Expr depth = use(step) * row.k;
    const Expr keeps = operation(Op::logical_not, {ScalarCode(site).value(gemm.clear)});
    thread::Multiply multiply{
        .instruction = &row,
        .b = descriptor_of(site, row, operand_b(gemm), use(across) * row.n, depth),
        .c = cell_at(site, gemm.c, integer(0), use(down), use(across) * row.n),
        .accumulate = simplify(operation(Op::logical_or, {keeps, less(integer(0), use(step))}))};
    if (in_tensor_memory(gemm.a)) {
        multiply.a = cell_at(site, gemm.a, integer(0), use(down), depth);
    } else {
        multiply.a = descriptor_of(site, row, operand_a(gemm), use(down) * row.m, depth);
    }
    return site.repeat(down, site.repeat(across, site.repeat(step, {site.at(multiply)})));
}

thread::Block lower_multiply(const Site& site, const tile::Gemm& gemm) {
    thread::Block issued = issue(site, gemm, *gemm.plan);
    if (gemm.barrier) {
        issued.push_back(site.at(Control{Control::Kind::commit, ScalarCode(site).barrier(*gemm.barrier)}));
    }
    if (!gemm.completion) {
        return site.as_step(site.on_first_thread(std::move(issued)));
    }
    const thread::Address done{site.lowered(gemm.completion), integer(0)};
    const thread::Address phase = site.counter(gemm.completion, "multiplied_phase");
    const Expr parity = load(phase.buffer, {phase.index});
    issued.push_back(site.at(Control{Control::Kind::commit, done}));
    thread::Block code = site.on_first_thread(std::move(issued));
    code.push_back(site.at(thread::MbarrierWait{done, parity}));
    code.push_back(site.at(thread::Store{phase, operation(Op::bit_xor, {parity, integer(1)})}));
    return site.as_step(std::move(code));
}

// Multiplies of other instructions end with their threads, so those meet first.
thread::Block lower_commit(const Site& site, const tile::BarrierArrive& arrive) {
    const thread::Address barrier = ScalarCode(site).barrier(arrive.barrier);
    const bool has_others = tile::any_statement(site.kernel().body, [](const tile::Statement& statement) {
        const tile::Gemm* gemm = tile::gemm_of(statement);
        return gemm != nullptr && !in_tensor_memory(gemm->c);
    });
    thread::Block code = has_others ? thread::barrier_for(site.threads, site.span) : thread::Block{};
    append(code,
           site.as_step(site.on_first_thread({site.code.kernel.tensor_memory.empty()
                                                  ? site.at(thread::MbarrierArrive{barrier})
                                                  : site.at(Control{Control::Kind::commit, barrier})})));
    return code;
}

thread::Block lower_move(const Site& site, const tile::Copy& copy) {
    const bool loads = in_tensor_memory(copy.source);
    const tile::Region& columns = loads ? copy.source : copy.target;
    const ColumnMove move =
        plan_column_move(loads ? Family::tcgen05_load : Family::tcgen05_store, columns, site.threads);
    const Instruction& row = *move.row;
    const BufferRef& registers = site.lowered((loads ? copy.target : copy.source).buffer);
    const int packed = values_per_cell(*columns.buffer);
    const Var down = make_index("m_step", move.layout.shape[0] / lane_rows(*columns.buffer));
    const Var across = make_index("n_step", move.across);
    return site.as_step(
        site.on_threads({site.threads.first, move.warpgroups * warpgroup_size}, [&](const Expr& thread) {
            const Expr lane = thread % warpgroup_size / warp_size * warp_size;
            const Expr column =
                (thread / warpgroup_size * move.across + use(across)) * (int64_t{row.n} * packed);
            const Expr slot =
                (use(down) * move.across + use(across)) * (int64_t{count_of(row.c.fragment.slots)} * packed);
            const thread::MatrixMove one{
                &row, {registers, simplify(slot)}, cell_at(site, columns, lane, use(down), column)};
            thread::Block code = site.repeat(down, site.repeat(across, {site.at(one)}));
            code.push_back(
                site.at(loads ? Control{.kind = Control::Kind::wait_for_loads, .registers = {registers}}
                              : Control{.kind = Control::Kind::wait_for_stores}));
            return code;
        }));
}

}  // namespace

bool uses_tensor_memory(const tile::Statement& statement) {
    bool uses = commit_in(statement) != nullptr;
    tile::for_each_region(statement,
                          [&](const tile::Region& region) { uses = uses || in_tensor_memory(region); });
    return uses;
}

thread::Block lower_tensor_memory(const Site& site, const tile::Statement& statement) {
    if (const tile::BarrierArrive* arrive = commit_in(statement)) {
        return lower_commit(site, *arrive);
    }
    const tile::Gemm* gemm = tile::gemm_of(statement);
    return gemm != nullptr ? lower_multiply(site, *gemm)
                           : lower_move(site, std::get<tile::Copy>(statement.node));
}

}  // namespace warpglass
