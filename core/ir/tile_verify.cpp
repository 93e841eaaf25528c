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
    Verifier(ScopeCheck& scope, const Kernel& kernel)
        : scope_(scope), kernel_(kernel), threads_(kernel.threads) {}

    void statements(const Block& block) {
        const size_t mark = scope_.mark();
        in_turn(block);
        scope_.release_to(mark);
    }

    void in_turn(const Block& block) {
        for (const Statement& statement : block) {
            scope_.move_to(statement.span);
            scope_.require(!in_parallel_ || !is_collective(statement),
                           "a parallel loop holds nothing collective");
            std::visit(*this, statement.node);
        }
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
        check_move(copy.source, copy.target);
        if (copy.barrier) {
            check(*copy.barrier);
        }
    }
    void operator()(const PeerCopy& copy) {
        (*this)(Copy{copy.source, copy.target, copy.barrier});
        scope_.check_integer(copy.peer);
        scope_.require(
            copy.source.buffer->scope == Scope::shared && copy.target.buffer->scope == Scope::shared,
            "a copy to a peer is between shared buffers");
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
    void operator()(const WarpMultiply& multiply) {
        for (const Region* region : {&multiply.a, &multiply.b, &multiply.c}) {
            check(*region);
            scope_.require(region->buffer->scope == Scope::local && region->extents.size() == 1,
                           "a warp multiplies rows of its own registers", region->buffer->name);
        }
    }
    void operator()(const Reduce& reduce) { check_along(reduce.source, reduce.target, reduce.axis); }
    void operator()(const Scan& scan) { check_along(scan.source, scan.target, scan.axis); }
    void operator()(const SyncThreads&) {}
    void operator()(const SyncCluster&) {}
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
    void operator()(const BarrierArrive& arrive) {
        check(arrive.barrier);
        if (arrive.peer) {
            scope_.check_integer(arrive.peer);
        }
    }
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

    void operator()(const Sequence& sequence) { in_turn(sequence.body); }
    void operator()(const Declare& made) {
        scope_.require(kernel_.storage.contains(made.buffer), "a temporary has its storage",
                       made.buffer->name);
        scope_.bind(made.buffer);
    }
    void operator()(const ConvertLayout& conversion) { check_move(conversion.source, conversion.target); }
    void operator()(const Transpose& turn) {
        const auto [rows, columns] = matrix_extents(turn.source, false);
        scope_.require(matrix_extents(turn.target, true) == std::pair(rows, columns),
                       "a transposition exchanges the axes", turn.target.buffer->name);
    }
    void operator()(const AsyncCopy& copy) {
        check_move(copy.source, copy.target);
        scope_.require(copy.plan.method != CopyMethod::threads &&
                           std::ranges::count(ring(copy.ring).buffers, copy.target.buffer) > 0,
                       "an asynchronous load fills a buffer of its ring", copy.target.buffer->name);
        scope_.require(ring(copy.ring).has_producer() == in_producer_,
                       "the producer fills its rings, and no others", copy.target.buffer->name);
        if (copy.stage) {
            scope_.check_integer(copy.stage);
        }
    }
    void operator()(const CommitLoads& commit) { check_ring(commit.ring, false); }
    void operator()(const WaitForLoads& wait) {
        check_ring(wait.ring, false);
        scope_.check_integer(wait.stage);
        scope_.check_integer(wait.round);
    }
    void operator()(const Acquire& acquire) { check_ring(acquire.ring, true); }
    void operator()(const Reacquire& again) { check_ring(again.ring, true); }
    void operator()(const Release& release) {
        check_ring(release.ring, true);
        scope_.require(release.earlier < ring(release.ring).stages,
                       "a released stage is one that the ring can still hold");
    }
    void operator()(const AsyncGemm& gemm) {
        (*this)(static_cast<const Gemm&>(gemm));
        scope_.require(gemm.plan && gemm.plan->uses_wgmma(), "only a wgmma stays in flight",
                       gemm.c.buffer->name);
    }
    void operator()(const WaitForMultiplies& wait) {
        std::ranges::for_each(wait.fragments,
                              [&](const BufferRef& fragment) { scope_.check_buffer(fragment); });
    }
    void operator()(const AsyncStore& store) {
        check_move(store.source, store.target);
        scope_.check_buffer(store.staging);
    }
    void operator()(const WaitForStores& /*wait*/) {}
    void operator()(const WarpRoles& roles) {
        scope_.require(&roles == roles_of(kernel_), "warp roles are the kernel's last statement");
        in_producer_ = true;
        statements(roles.producer);
        in_producer_ = false;
        statements(roles.transposer);
        statements(roles.consumer);
    }
    void operator()(const ForEachTile& loop) {
        scope_.require(kernel_.tile_order && loops_ == 0,
                       "tiles are taken from a tile order, outside any loop");
        statements(loop.body);
    }
    void operator()(const WaitForPreviousKernel& /*wait*/) {}

private:
    const Ring& ring(int number) const {
        scope_.require(number >= 0 && number < std::ssize(kernel_.rings), "a ring is one of the kernel's");
        return kernel_.rings[number];
    }

    void check_ring(int number, bool has_producer) const {
        scope_.require(ring(number).has_producer() == has_producer,
                       "stages are acquired and released exactly where there is a producer");
    }

    void check_move(const Region& source, const Region& target) const {
        check(source);
        check(target);
        scope_.require(without_unit_axes(source.extents) == without_unit_axes(target.extents),
                       "both sides of a copy have the same extents", target.buffer->name);
    }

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
    const Kernel& kernel_;
    int threads_;
    bool in_producer_ = false;
    int loops_ = 0;
    bool in_parallel_ = false;
};

// A loop's body is followed twice, so that it also meets what its last iteration left in flight.
void check_waits(ScopeCheck& scope, const Block& block, std::vector<const Gemm*>& in_flight) {
    for (const Statement& statement : block) {
        scope.move_to(statement.span);
        const auto* started = std::get_if<AsyncGemm>(&statement.node);
        const auto* load = std::get_if<AsyncCopy>(&statement.node);
        const bool fills_another_stage = load != nullptr && (load->stage || statement.lag < 0);
        for (const Gemm* gemm : in_flight) {
            for (const Access& access : own_accesses(statement)) {
                const bool is_operand = access.buffer == gemm->a.buffer || access.buffer == gemm->b.buffer;
                scope.require(
                    access.buffer == gemm->c.buffer ? started != nullptr
                                                    : !is_operand || !access.writes || fills_another_stage,
                    "nothing touches the accumulator, or writes an operand, of a multiply in flight",
                    access.buffer->name);
            }
        }
        if (started != nullptr) {
            in_flight.push_back(started);
        } else if (const auto* wait = std::get_if<WaitForMultiplies>(&statement.node)) {
            in_flight.erase(in_flight.begin(),
                            in_flight.end() - std::min<ptrdiff_t>(wait->pending, std::ssize(in_flight)));
        }
        for (const Block* child : child_blocks(statement)) {
            check_waits(scope, *child, in_flight);
            if (is_one_of<For>(statement) && !in_flight.empty() &&
                any_statement(*child, is_one_of<AsyncGemm>)) {
                check_waits(scope, *child, in_flight);
            }
        }
        if (const auto* loop = std::get_if<For>(&statement.node);
            loop != nullptr && loop->carries_multiplies) {
            in_flight.clear();
        }
    }
}

void verify_kernel(ScopeCheck& scope, const Kernel& kernel) {
    const size_t mark = scope.mark();
    scope.move_to(kernel.span);
    scope.require(kernel.threads > 0 && kernel.threads <= max_block_threads,
                  "a block has a legal thread count");
    for (const Var& index : kernel.block_indices) {
        scope.bind(index);
    }
    scope.bind(kernel.thread_index);
    for (const BufferRef& buffer : kernel.buffers) {
        scope.bind(buffer);
    }
    scope.bind(kernel.cluster_rank);
    for (const auto& [scalar, known] : kernel.assumptions) {
        scope.bind(known);
    }
    for (const Expr& extent : kernel.grid) {
        scope.check_integer(extent);
    }
    Verifier(scope, kernel).statements(kernel.body);
    std::vector<const Gemm*> in_flight;
    check_waits(scope, kernel.body, in_flight);
    scope.require(in_flight.empty(), "every multiply is waited for");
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
