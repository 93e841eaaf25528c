// Checks a program against the rules of tile.h.
#include <algorithm>
#include <utility>

#include "core/ir/scope_check.h"
#include "core/ir/tile_walk.h"
#include "core/isa/target.h"

namespace warpglass::tile {
namespace {

Shape without_unit_axes(Shape extents) {
    std::erase(extents, 1);
    return extents;
}

class Verifier {
public:
    Verifier(ScopeCheck& scope, int threads) : scope_(scope), threads_(threads) {}

    void statements(const Block& block) {
        const size_t mark = scope_.mark();
        for (const Statement& statement : block) {
            scope_.move_to(statement.span);
            scope_.require(!in_parallel_ || !is_collective(statement),
                           "a parallel loop holds nothing collective");
            std::visit(*this, statement.node);
        }
        scope_.release_to(mark);
    }

    void operator()(const Let& let) {
        scope_.check(let.value);
        scope_.bind(let.variable, let.value->dtype);
    }
    void operator()(const Store& store) {
        scope_.check_access(store.buffer, store.indices);
        scope_.check(store.value, store.buffer->dtype);
    }
    void operator()(const Atomic& atomic) {
        scope_.check_access(atomic.buffer, atomic.indices);
        scope_.check(atomic.value, atomic.buffer->dtype);
        if (atomic.previous) {
            scope_.bind(atomic.previous, atomic.buffer->dtype);
        }
    }
    void operator()(const Shuffle& shuffle) {
        scope_.check(shuffle.value);
        scope_.check_integer(shuffle.lane);
        (*this)(SyncWarp{shuffle.mask});
        scope_.bind(shuffle.result, shuffle.value->dtype);
    }
    void operator()(const For& loop) {
        scope_.check_integer(loop.start);
        scope_.check_integer(loop.stop);
        scope_.require(loop.variable && loop.step != 0, "a loop has a variable and a step");
        loop_body({loop.variable}, loop.body);
    }
    void operator()(const Parallel& loop) {
        scope_.require(loop.variables.size() == loop.extents.size(),
                       "a parallel loop has an extent for each variable");
        const int outer_loops = std::exchange(loops_, -1);  // a Break cannot leave it
        in_parallel_ = true;
        loop_body(loop.variables, loop.body);
        in_parallel_ = false;
        loops_ = outer_loops;
    }
    void operator()(const If& branch) {
        scope_.check(branch.condition, DType::boolean);
        statements(branch.then_body);
        statements(branch.else_body);
    }
    void operator()(const While& loop) {
        scope_.check(loop.condition, DType::boolean);
        loop_body({}, loop.body);
    }
    void operator()(const Break&) { scope_.require(loops_ > 0, "a break is inside a serial loop"); }
    void operator()(const Role& role) {
        const auto [first, count] = role.threads;
        scope_.require(first >= 0 && count > 0 && first + count <= threads_,
                       "a role's threads are the block's");
        scope_.require(
            count == 1 || (first % warp_size == 0 && (count % warp_size == 0 || first + count == threads_)),
            "a role is whole warps, or one thread");
        statements(role.body);
    }
    void operator()(const Copy& copy) {
        check(copy.source);
        check(copy.target);
        scope_.require(without_unit_axes(copy.source.extents) == without_unit_axes(copy.target.extents),
                       "both sides of a copy have the same extents", copy.target.buffer->name);
        if (copy.barrier) {
            check(*copy.barrier);
        }
    }
    void operator()(const Fill& fill) {
        check(fill.target);
        scope_.check(fill.value, fill.target.buffer->dtype);
    }
    void operator()(const Gemm& gemm) {
        const auto [m, kept] = matrix_extents(gemm.a, gemm.transpose_a);
        const auto [k, n] = matrix_extents(gemm.b, gemm.transpose_b);
        scope_.require(
            matrix_extents(gemm.c, false) == std::pair(m, n) && kept * (gemm.metadata ? 2 : 1) == k,
            "the shapes of a gemm agree", gemm.c.buffer->name);
        scope_.check(gemm.clear, DType::boolean);
        if (gemm.barrier) {
            check(*gemm.barrier);
        }
        if (gemm.metadata) {
            check(*gemm.metadata);
        }
        if (gemm.scales) {
            check(gemm.scales->a);
            check(gemm.scales->b);
            scope_.check_integer(gemm.scales->first_block);
        }
    }
    void operator()(const Reduce& reduce) { check_along(reduce.source, reduce.target, reduce.axis); }
    void operator()(const Scan& scan) { check_along(scan.source, scan.target, scan.axis); }
    void operator()(const SyncThreads&) {}
    void operator()(const SyncWarp& sync) {
        if (sync.mask) {
            scope_.check(sync.mask, DType::uint32);
        }
    }
    void operator()(const NamedBarrier& barrier) {
        scope_.check_integer(barrier.number);
        scope_.require(barrier.threads > 0 && barrier.threads % warp_size == 0,
                       "a named barrier counts whole warps");
    }
    void operator()(const BarrierArrive& arrive) { check(arrive.barrier); }
    void operator()(const BarrierWait& wait) {
        check(wait.barrier);
        scope_.check_integer(wait.parity);
    }
    void operator()(const Print& print) {
        scope_.require(print.texts.size() == print.values.size() + 1,
                       "each printed value is between two texts");
        for (const Expr& value : print.values) {
            scope_.check(value);
        }
    }
    void operator()(const Assert& assertion) { scope_.check(assertion.condition, DType::boolean); }
    void operator()(const ForeignCall& call) {
        for (const ForeignArgument& argument : call.arguments) {
            scope_.check(argument.value);
            scope_.require(argument.by_address ? argument.value->kind == ExprKind::load : !argument.writes,
                           "only an element has an address", call.callee);
        }
        scope_.bind(call.result);
    }
    void operator()(const RegisterBudget& budget) {
        scope_.require(budget.registers > 0, "a register budget is positive");
    }
    void operator()(const Directive& directive) {
        scope_.require(directive.pending >= 0, "a wait leaves no negative count pending");
    }

private:
    void loop_body(const std::vector<Var>& variables, const Block& body) {
        const size_t mark = scope_.mark();
        for (const Var& variable : variables) {
            scope_.bind(variable);
        }
        ++loops_;
        statements(body);
        --loops_;
        scope_.release_to(mark);
    }

    void check(const Region& region) const {
        scope_.check_access(region.buffer, region.offsets);
        scope_.require(region.extents.size() == region.offsets.size(), "a region has an extent for each axis",
                       region.buffer->name);
    }

    void check(const BarrierSlot& slot) const {
        scope_.check_buffer(slot.barriers);
        scope_.check_integer(slot.index);
        scope_.require(slot.barriers->scope == Scope::barrier, "a barrier is in a buffer of barriers",
                       slot.barriers->name);
    }

    void check_along(const Region& source, const Region& target, int axis) const {
        check(source);
        check(target);
        scope_.require(axis >= 0 && axis < static_cast<int>(source.extents.size()),
                       "the axis is one of the source's", source.buffer->name);
    }

    std::pair<int64_t, int64_t> matrix_extents(const Region& region, bool transposed) const {
        check(region);
        const Shape& extents = region.extents;
        scope_.require(extents.size() >= 2 && std::all_of(extents.begin(), extents.end() - 2,
                                                          [](int64_t extent) { return extent == 1; }),
                       "a gemm operand is a matrix", region.buffer->name);
        const int64_t rows = extents[extents.size() - 2];
        return transposed ? std::pair(extents.back(), rows) : std::pair(rows, extents.back());
    }

    ScopeCheck& scope_;
    int threads_;
    int loops_ = 0;
    bool in_parallel_ = false;
};

void verify_kernel(ScopeCheck& scope, const Kernel& kernel) {
    const size_t mark = scope.mark();
    scope.move_to(kernel.span);
    scope.require(kernel.threads > 0 && kernel.threads <= max_block_threads,
                  "a block has a legal thread count");
    for (const Expr& extent : kernel.grid) {
        scope.check_integer(extent);
    }
    for (const Var& index : kernel.block_indices) {
        scope.bind(index);
    }
    scope.bind(kernel.thread_index);
    for (const BufferRef& buffer : kernel.buffers) {
        scope.bind(buffer);
    }
    Verifier(scope, kernel.threads).statements(kernel.body);
    scope.release_to(mark);
}

}  // namespace

void verify(const Program& program) {
    ScopeCheck scope("tile IR", false);
    for (const Var& scalar : program.scalars) {
        scope.bind(scalar);
    }
    for (const BufferRef& tensor : program.tensors) {
        scope.require(tensor->scope == Scope::global, "a tensor is in global memory", tensor->name);
        for (const Expr& extent : tensor->shape) {
            scope.check_integer(extent);
        }
        scope.bind(tensor);
    }
    for (const Kernel& kernel : program.kernels) {
        verify_kernel(scope, kernel);
    }
}

}  // namespace warpglass::tile
