// Checks a launch plan against the rules of thread.h. What depends on run-time values, such as most
// addresses and all ordering, is left to the simulator.
#include <algorithm>
#include <set>

#include "core/ir/index.h"
#include "core/ir/launch_plan.h"
#include "core/ir/scope_check.h"
#include "core/isa/tensor_memory.h"

namespace warpglass {
namespace thread {
namespace {

// The index is some known remainder past a multiple, for every value of its variables.
bool provably_misaligned(const Expr& index, int64_t multiple) {
    const std::optional<Bits> sample = evaluate(index, [](const Variable&) { return Bits{0}; });
    const int64_t remainder = floor_mod(static_cast<int64_t>(sample.value_or(0)), multiple);
    return remainder != 0 && provably_multiple(index - remainder, multiple);
}

bool is_swizzle(int bytes) {
    return bytes == 0 || bytes == 32 || bytes == 64 || bytes == 128;
}

class Verifier {
public:
    Verifier(ScopeCheck& scope, const Kernel& kernel, const Target& target)
        : scope_(scope), kernel_(kernel), target_(target) {}

    void block(const Block& body, const Var& variable = nullptr) {
        const size_t mark = scope_.mark();
        scope_.bind(variable);
        statements(body);
        scope_.release_to(mark);
    }

    void operator()(const Let& let) {
        scope_.check(let.value);
        scope_.bind(let.variable, let.value->dtype);
    }
    void operator()(const Declare& declare) {
        const Buffer& buffer = *declare.registers;
        scope_.require(
            buffer.scope == Scope::local && buffer.shape.size() == 1 && as_integer(buffer.shape[0]),
            "declared registers are local and have one constant extent", buffer.name);
        scope_.bind(declare.registers);
    }
    void operator()(const Store& store) {
        check(store.target);
        check_peer(store.peer, store.target);
        scope_.check(store.value, store.target.buffer->dtype);
    }
    void operator()(const Move& move) {
        scope_.require(is_power_of_two(move.bytes) && move.bytes <= 16,
                       "a move is of 1, 2, 4, 8 or 16 bytes");
        check_aligned(move.target, move.bytes);
        check_aligned(move.source, move.bytes);
        check_peer(move.peer, move.target);
    }
    void operator()(const Atomic& atomic) {
        check(atomic.target);
        scope_.require(atomic.target.buffer->scope != Scope::local, "an atomic is on memory",
                       atomic.target.buffer->name);
        scope_.check(atomic.value, atomic.target.buffer->dtype);
        scope_.require(atomic.order != MemoryOrder::seq_cst, "an instruction has the atomic's order");
        if (atomic.previous) {
            scope_.bind(atomic.previous, atomic.value->dtype);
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
        scope_.require(!loop.stop->reads_memory, "a loop's end reads no memory", loop.variable->name);
        loop_body(loop.body, loop.variable);
    }
    void operator()(const If& branch) {
        scope_.check(branch.condition, DType::boolean);
        block(branch.then_body);
        block(branch.else_body);
    }
    void operator()(const While& loop) {
        scope_.check(loop.condition, DType::boolean);
        check_watch(loop.watch);
        loop_body(loop.body, nullptr);
    }
    void operator()(const Break&) { scope_.require(loops_ > 0, "a break is inside a loop"); }
    void operator()(const Step& step) { statements(step.body); }
    void operator()(const Barrier& barrier) {
        const auto [first, count] = barrier.threads;
        scope_.require(barrier.number >= 0 && barrier.number < named_barrier_count,
                       "a barrier's number exists");
        scope_.require(first >= 0 && first % warp_size == 0 && count > 0 &&
                           first + count <= kernel_.threads &&
                           (count % warp_size == 0 || first + count == kernel_.threads),
                       "a barrier is for whole warps of the block");
        scope_.require(barrier.number != 0 || count == kernel_.threads, "barrier 0 is for the whole block");
    }
    void operator()(const NamedBarrier& barrier) {
        scope_.require(barrier.number > 0 && barrier.number < named_barrier_count,
                       "a barrier's number exists");
        scope_.require(barrier.threads > 0 && barrier.threads % warp_size == 0,
                       "a named barrier counts whole warps");
    }
    void operator()(const SyncWarp& sync) {
        if (sync.mask) {
            scope_.check(sync.mask, DType::uint32);
        }
    }
    void operator()(const AsyncCopy& copy) {
        scope_.require(target_.has_cp_async, "the target has cp.async", target_.name);
        scope_.require(copy.bytes == 4 || copy.bytes == 8 || copy.bytes == 16,
                       "cp.async is of 4, 8 or 16 bytes");
        check_in(Scope::shared, copy.target, copy.bytes);
        check_in(Scope::global, copy.source, copy.bytes);
        if (copy.valid) {
            scope_.check(copy.valid, DType::boolean);
        }
    }
    void operator()(const Commit& commit) { check(commit.queue); }
    void operator()(const Wait& wait) {
        check(wait.queue);
        scope_.require(wait.pending >= 0, "a wait leaves zero or more groups pending");
        check(wait.registers);
    }
    void operator()(const WgmmaFence& fence) {
        check(Queue::wgmma);
        check(fence.registers);
    }
    void operator()(const ProxyFence&) {
        scope_.require(target_.has_tma, "the target has an async proxy", target_.name);
    }
    void operator()(const MatrixMove& move) {
        const Instruction& row = checked(move.instruction);
        scope_.require(row.k == 0, "a matrix move is no multiply", row.opcode);
        check_registers(move.registers, register_bytes(row.c));
        check_in(is_tcgen05(row) ? Scope::tensor_memory : Scope::shared, move.row, is_tcgen05(row) ? 4 : 16);
    }
    void operator()(const Multiply& multiply) {
        const Instruction& row = checked(multiply.instruction);
        const bool is_asynchronous = row.family != Family::mma;
        scope_.require(row.k > 0, "a multiply has a depth", row.opcode);
        check_operand(row, row.a, multiply.a);
        check_operand(row, row.b, multiply.b);
        check_held(row, row.c, multiply.c);
        scope_.require((multiply.accumulate != nullptr) == is_asynchronous, "all but mma.sync have scale-d",
                       row.opcode);
        if (is_asynchronous) {
            scope_.check_integer(multiply.accumulate);
        }
        check_extra(row, multiply.metadata, row.metadata.has_value());
        check_extra(row, multiply.scale_a, row.scale.has_value());
        check_extra(row, multiply.scale_b, row.scale.has_value());
    }
    void operator()(const MbarrierInit& init) {
        check_mbarrier(init.barrier);
        scope_.require(init.count > 0 && init.count < (1 << 20), "an mbarrier's count is in range");
    }
    void operator()(const MbarrierArrive& arrive) {
        check_mbarrier(arrive.barrier);
        scope_.require(arrive.expected_bytes == 0 || target_.has_tma, "the target counts bytes",
                       target_.name);
        if (arrive.peer) {
            scope_.check_integer(arrive.peer);
            scope_.require(kernel_.cluster_size > 1 && arrive.arrives && arrive.expected_bytes == 0,
                           "a peer's barrier is in a cluster, and gets plain arrivals");
        }
    }
    void operator()(const MbarrierWait& wait) {
        check_mbarrier(wait.barrier);
        scope_.check_integer(wait.parity);
        check_watch(wait.watch);
    }
    void operator()(const TensorCopy& copy) {
        check_map(copy.map);
        scope_.require(!copy.multicast || (copy.barrier && kernel_.cluster_size > 1),
                       "a multicast is a load in a cluster");
        scope_.require(copy.coordinates.size() == kernel_.tensor_maps[copy.map].box.size(),
                       "a tensor copy has a coordinate for each axis");
        for (const Expr& coordinate : copy.coordinates) {
            scope_.check(coordinate, DType::int32);
        }
        check_in(Scope::shared, copy.shared, 128);
        if (copy.barrier) {
            check_mbarrier(*copy.barrier);
        }
    }
    void operator()(const PrefetchMap& prefetch) { check_map(prefetch.map); }
    void operator()(const Prefetch& prefetch) { check(Address{prefetch.tensor, prefetch.index}); }
    void operator()(const ClusterBarrier&) {
        scope_.require(kernel_.cluster_size > 1, "a cluster barrier is in a cluster");
    }
    void operator()(const WaitForPreviousKernel&) {
        scope_.require(target_.has_clusters(), "the target overlaps kernels", target_.name);
    }
    void operator()(const ForEachTile& loop) {
        scope_.require(kernel_.tile_order && loops_ == 0 && !in_tile_,
                       "tiles are taken from a tile order, outside any loop");
        const size_t mark = scope_.mark();
        for (const Var& index : kernel_.block_indices) {
            scope_.bind(index);
        }
        in_tile_ = true;
        block(loop.body, kernel_.tile_order ? kernel_.tile_order->tile : nullptr);
        in_tile_ = false;
        scope_.release_to(mark);
    }
    void operator()(const MemoryFence&) {}
    void operator()(const TensorMemoryControl& control) {
        using Kind = TensorMemoryControl::Kind;
        scope_.require(target_.has_tcgen05, "the target has tensor memory", target_.name);
        const bool names_base = control.kind == Kind::allocate || control.kind == Kind::release ||
                                (control.kind == Kind::fence_after_sync && control.address);
        scope_.require(control.address.has_value() == (names_base || control.kind == Kind::commit),
                       "a tcgen05 instruction has an address where it takes one");
        if (control.address && names_base) {
            check_in(Scope::shared, *control.address, 4);
        } else if (control.address) {
            check_mbarrier(*control.address);
        }
        check(control.registers);
    }
    void operator()(const RegisterBudget& budget) {
        scope_.require(target_.has_register_budgets(), "the target has setmaxnreg", target_.name);
        scope_.require(budget.registers >= 24 && budget.registers <= 256 && budget.registers % 8 == 0,
                       "a register budget is a multiple of 8 from 24 to 256");
    }
    void operator()(const Print& print) {
        scope_.require(print.texts.size() == print.values.size() + 1, "a printed value is between two texts");
        for (const Expr& value : print.values) {
            scope_.check(value);
        }
    }
    void operator()(const Assert& check) {
        scope_.check(check.condition, DType::boolean);
        check_watch(check.watch);
    }
    void operator()(const ForeignCall& call) {
        for (const ForeignArgument& argument : call.arguments) {
            scope_.check(argument.value);
            scope_.require(!argument.by_address || argument.value->kind == ExprKind::load,
                           "only an element has an address", call.callee);
        }
        scope_.bind(call.result);
    }

private:
    void statements(const Block& body) {
        for (const Statement& statement : body) {
            scope_.move_to(statement.span);
            std::visit(*this, statement.node);
        }
    }

    void loop_body(const Block& body, const Var& variable) {
        ++loops_;
        block(body, variable);
        --loops_;
    }

    void check(const Address& address) const {
        scope_.check_buffer(address.buffer);
        scope_.check_integer(address.index);
    }

    void check(Queue queue) const {
        const bool exists = queue == Queue::cp_async ? target_.has_cp_async
                            : queue == Queue::wgmma  ? target_.arch == Arch::sm_90a
                                                     : target_.has_tma;
        scope_.require(exists, "the target has this queue", target_.name);
    }

    void check(const std::vector<BufferRef>& registers) const {
        for (const BufferRef& buffer : registers) {
            scope_.check_buffer(buffer);
            scope_.require(buffer->scope == Scope::local, "only registers are fenced", buffer->name);
        }
    }

    void check_aligned(const Address& address, int bytes) const {
        check(address);
        const int elements = bytes * 8 / storage_bits(address.buffer->dtype);
        scope_.require(elements <= 1 || !provably_misaligned(address.index, elements),
                       "an access is aligned to its size", address.buffer->name);
        for (const SharedAllocation& allocation : kernel_.shared) {
            scope_.require(allocation.buffer != address.buffer || allocation.byte_offset % bytes == 0,
                           "an allocation is aligned for its accesses", address.buffer->name);
        }
    }

    void check_in(Scope scope, const Address& address, int alignment) const {
        check_aligned(address, alignment);
        scope_.require(address.buffer->scope == scope,
                       "an operand is in the memory that its instruction takes", address.buffer->name);
    }

    void check_registers(const Address& address, int bytes) const {
        check_in(Scope::local, address, 4);
        const int bits = storage_bits(address.buffer->dtype);
        const int64_t total_bits = round_up(element_count(static_shape(*address.buffer)) * bits, 32);
        const int64_t first = std::max<int64_t>(address.index->bounds.low, 0);
        scope_.require(first * bits + int64_t{bytes} * 8 <= total_bits, "an operand fits in its registers",
                       address.buffer->name);
    }

    void check_peer(const Expr& peer, const Address& target) const {
        scope_.require(!peer || (kernel_.orders_cluster && target.buffer->scope == Scope::shared &&
                                 !is_sub_byte(target.buffer->dtype)),
                       "a store to a peer is of whole bytes, to shared memory in a cluster");
    }

    void check_held(const Instruction& row, const Operand& operand, const Address& address) const {
        if (is_tcgen05(row)) {
            check_in(Scope::tensor_memory, address, 4);
        } else {
            check_registers(address, register_bytes(operand));
        }
    }

    void check_operand(const Instruction& row, const Operand& operand,
                       const std::variant<Address, Descriptor>& source) const {
        const auto* descriptor = std::get_if<Descriptor>(&source);
        if (descriptor == nullptr) {
            scope_.require(!operand.fragment.threads.empty(), "the operand may be in registers", row.opcode);
            check_held(row, operand, std::get<Address>(source));
            return;
        }
        scope_.require(row.family != Family::mma, "mma.sync reads no shared memory", row.opcode);
        scope_.require(!descriptor->mn_major || !row.needs_k_major, "the operand may be transposed",
                       row.opcode);
        const auto encodable = [](int bytes) { return bytes >= 0 && bytes % 16 == 0 && bytes < (1 << 18); };
        scope_.require(is_swizzle(descriptor->swizzle_bytes) && encodable(descriptor->leading_bytes) &&
                           encodable(descriptor->stride_bytes),
                       "a descriptor's fields can be encoded", row.opcode);
        check_in(Scope::shared, descriptor->start, 16);
    }

    void check_extra(const Instruction& row, const std::optional<Address>& address, bool needed) const {
        scope_.require(address.has_value() == needed,
                       "metadata and scales are given where the row takes them", row.opcode);
        if (address) {
            check_registers(*address, 4);
        }
    }

    const Instruction& checked(const Instruction* row) const {
        scope_.require(row != nullptr, "a matrix statement has an instruction");
        scope_.require(row->runs_on(target_.arch), "an instruction exists on the target", row->opcode);
        return *row;
    }

    void check_mbarrier(const Address& address) const {
        scope_.require(target_.has_mbarrier, "the target has mbarriers", target_.name);
        check_in(Scope::barrier, address, 1);
    }

    void check_map(int map) const {
        scope_.require(target_.has_tma, "the target has TMA", target_.name);
        scope_.require(static_cast<size_t>(map) < kernel_.tensor_maps.size(), "a tensor map exists");
    }

    void check_watch(const std::optional<int>& watch) const {
        scope_.require(!watch || static_cast<size_t>(*watch) < kernel_.watch_sites.size(),
                       "a watch site exists");
    }

    ScopeCheck& scope_;
    const Kernel& kernel_;
    const Target& target_;
    int loops_ = 0;
    bool in_tile_ = false;
};

void bind_shared(ScopeCheck& scope, const Kernel& kernel) {
    for (const SharedAllocation& allocation : kernel.shared) {
        const Buffer& buffer = *allocation.buffer;
        const int bits = buffer.scope == Scope::barrier ? 64 : storage_bits(buffer.dtype);
        scope.require(buffer.scope == Scope::shared || buffer.scope == Scope::barrier,
                      "an allocation is in shared memory", buffer.name);
        scope.require(allocation.byte_offset >= 0 && allocation.byte_offset * 8 % bits == 0 &&
                          allocation.byte_offset + allocation.bytes <= kernel.shared_bytes,
                      "an allocation is aligned and within the block's shared memory", buffer.name);
        scope.require(element_count(static_shape(buffer)) * bits <= allocation.bytes * 8,
                      "an allocation holds its buffer", buffer.name);
        scope.bind(allocation.buffer);
    }
}

void bind_tensor_memory(ScopeCheck& scope, const Kernel& kernel) {
    for (const auto& [buffer, first_column, columns] : kernel.tensor_memory) {
        scope.require(buffer->scope == Scope::tensor_memory &&
                          storage_bits(buffer->dtype) == tensor_memory_cell_bits &&
                          static_shape(*buffer) == Shape{int64_t{tensor_memory_lanes} * columns} &&
                          first_column >= 0 && first_column + columns <= tensor_memory_columns,
                      "a buffer of tensor memory is whole columns of its cells", buffer->name);
        scope.bind(buffer);
    }
}

// With a tile order, the author's block indices exist only within a tile.
void bind_block(ScopeCheck& scope, const Kernel& kernel, const Target& target) {
    scope.require(kernel.cluster_size >= 1 &&
                      kernel.cluster_size * round_up(kernel.threads, warp_size) <= max_block_threads &&
                      (kernel.cluster_size == 1 || target.has_clusters()),
                  "a cluster is within the limits", target.name);
    if (const std::optional<TileOrder>& order = kernel.tile_order) {
        scope.check_integer(order->tiles);
        const size_t mark = scope.mark();
        scope.bind(order->tile, DType::int32);
        for (const Expr& index : order->indices) {
            scope.check_integer(index);
            scope.require(!index->reads_memory, "a tile order reads no memory");
        }
        scope.release_to(mark);
    } else {
        for (const Var& index : kernel.block_indices) {
            scope.bind(index);
        }
    }
    scope.bind(kernel.cluster_rank);
}

void verify_kernel(const LaunchPlan& plan, const Kernel& kernel) {
    const Target& target = target_of(plan.arch);
    ScopeCheck scope("thread IR", true);
    scope.move_to(kernel.span);
    scope.require(kernel.threads > 0 && kernel.threads <= max_block_threads,
                  "a block has a legal thread count");
    scope.require(kernel.shared_bytes <= target.block_shared_bytes, "shared memory fits the target",
                  target.name);
    for (const BufferRef& tensor : kernel.tensors) {
        scope.require(std::count(plan.tensors.begin(), plan.tensors.end(), tensor) == 1,
                      "a kernel's tensors are the plan's", tensor->name);
        scope.bind(tensor);
    }
    for (const Var& scalar : kernel.scalars) {
        const auto matches = [&](const Var& known) { return known->name == scalar->name; };
        scope.require(std::any_of(plan.scalars.begin(), plan.scalars.end(), matches),
                      "a kernel's scalars are the plan's", scalar->name);
        scope.bind(scalar);
    }
    for (const TensorMap& map : kernel.tensor_maps) {
        const auto fits_a_box = [](int64_t extent) { return extent >= 1 && extent <= 256; };
        scope.require(!map.box.empty() && map.box.size() <= 5 && is_swizzle(map.swizzle_bytes) &&
                          std::all_of(map.box.begin(), map.box.end() - 1, fits_a_box),
                      "a tensor map is within TMA's limits", map.tensor->name);
    }
    bind_block(scope, kernel, target);
    bind_shared(scope, kernel);
    bind_tensor_memory(scope, kernel);
    Verifier(scope, kernel, target).block(kernel.body, kernel.thread_index);
}

}  // namespace
}  // namespace thread

void verify(const LaunchPlan& plan) {
    ScopeCheck scope("launch plan", false);
    for (const Var& scalar : plan.scalars) {
        scope.bind(scalar);
    }
    std::set<std::string_view> names;
    for (const Launch& launch : plan.launches) {
        for (const Expr& extent : launch.grid) {
            scope.check_integer(extent);
        }
        scope.require(!launch.variants.empty(), "a launch has a kernel");
        for (const Variant& variant : launch.variants) {
            scope.check(variant.guard, DType::boolean);
            scope.require(names.insert(variant.kernel.name).second, "kernel names are unique",
                          variant.kernel.name);
            thread::verify_kernel(plan, variant.kernel);
        }
        scope.require(is_constant(launch.variants.back().guard, 1), "the last variant always runs");
    }
}

}  // namespace warpglass
