#include "core/sim/machine/program.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/isa/tensor_memory.h"
#include "core/sim/flat/layout.h"
#include "core/sim/machine/multiply_tables.h"
#include "core/sim/machine/program_builder.h"
#include "core/sim/machine/releases.h"
#include "core/support/diagnostic.h"

namespace warpglass::machine {
namespace {

constexpr int memory_cost = 32;
constexpr int tensor_copy_cost = 2048;
constexpr int products_per_cost = 32;

class Translator {
public:
    explicit Translator(ProgramBuilder& out) : out_(out) {}

    // Leaves the block's Joins and Breaks skipping to whatever is emitted next.
    void block(const thread::Block& body) {
        const ProgramBuilder::Mark mark = out_.mark();
        const size_t scope = out_.open_scope();
        std::vector<int> outer = std::exchange(skipping_, {});
        statements(body);
        out_.close_scope(scope);
        for (const int position : std::exchange(skipping_, std::move(outer))) {
            out_.skip_to_here(position);
        }
        out_.release(mark);
    }

private:
    void statements(const thread::Block& body) {
        const Provenance outer = out_.provenance();
        for (const thread::Statement& statement : body) {
            out_.provenance() = {&statement, outer.step, outer.role};
            span_ = statement.span.line != 0 ? statement.span : span_;
            out_.locate(span_);
            kept_ = out_.mark();
            std::visit([this](const auto& node) { add(node); }, statement.node);
            out_.release(kept_);
        }
        out_.provenance() = outer;
    }

    // A slot that outlives the statement, unlike its temporaries. Take it before any of those.
    Slot lasting_slot() {
        const Slot slot = out_.new_slot();
        kept_ = out_.mark();
        return slot;
    }

    void nested(const thread::Block& body) {
        const Span span = span_;
        const ProgramBuilder::Mark kept = kept_;
        out_.release(out_.mark());  // the body may change what the header loaded
        block(body);
        kept_ = kept;
        span_ = span;
        out_.locate(span);
    }

    void join(int frame) {
        skipping_.push_back(out_.emit(op::Join{.depth = frame}));
        out_.close_frame();
    }

    // With its `place` in the block of rank `peer`, or in this one if that is null.
    template <typename Access>
    void emit_for(const Expr& peer, Access access, Place Access::* place) {
        if (!peer) {
            out_.emit(access, memory_cost);
            return;
        }
        const int ranks = out_.kernel().cluster_size;
        const Expr wanted = cast(peer, DType::uint32);
        out_.emit(op::Assert{out_.value_of(operation(Op::less, {wanted, integer(ranks, DType::uint32)})),
                             "the other block is in the cluster"});
        for (int rank = 0; rank < ranks; ++rank) {
            const Slot chosen = out_.value_of(operation(Op::equal, {wanted, integer(rank, DType::uint32)}));
            const int frame = out_.open_frame();
            const int branch = out_.emit(op::Branch{.condition = chosen, .depth = frame});
            access.*place = out_.place_in(rank, access.*place);
            out_.emit(access, memory_cost);
            out_.skip_to_here(branch);
            join(frame);
        }
    }

    void add(const thread::Let& let) {
        const Slot slot = lasting_slot();
        out_.emit(op::Assign{.target = slot, .source = out_.value_of(let.value)});
        out_.bind(let.variable, slot);
    }

    void add(const thread::Declare& declare) {
        if (!declare.registers->alias_of) {
            out_.emit(op::Declare{out_.declare(declare.registers)});
            kept_ = out_.mark();
        }
    }

    void add(const thread::Step& step) {
        out_.provenance().step = out_.provenance().statement;
        out_.atomic_loads().within(step, [&] { statements(step.body); });
    }

    void add(const thread::If& choice) {
        const Slot condition = out_.value_of(choice.condition);
        const int frame = out_.open_frame();
        int last = out_.emit(op::Branch{.condition = condition, .depth = frame});
        const Provenance own = out_.provenance();
        if (choice.role && choice.role->count >= warp_size) {
            out_.provenance().role = choice.role;
        }
        nested(choice.then_body);
        out_.provenance() = own;
        if (!choice.else_body.empty()) {
            out_.skip_to_here(last);
            last = out_.emit(op::Otherwise{.depth = frame});
            nested(choice.else_body);
        }
        out_.skip_to_here(last);
        join(frame);
    }

    // The counter runs in 64 bits, so that its last step cannot wrap.
    void add(const thread::For& loop) {
        constexpr DType wide = DType::int64;
        const Slot counter = out_.new_slot();
        out_.emit(op::Assign{.target = counter, .source = out_.value_of(loop.start)});
        const Slot stop = out_.value_of(loop.stop);
        const size_t scope = out_.open_scope();
        out_.bind(loop.variable, counter);
        const Slot step = out_.constant_slot(static_cast<Bits>(loop.step));
        const auto test = [&] {
            const auto [low, high] = loop.step > 0 ? std::pair(counter, stop) : std::pair(stop, counter);
            return out_.compute(Op::less, DType::boolean, wide, {low, high}, out_.new_slot());
        };
        repeat(loop.body, false, test, [&] { out_.compute(Op::add, wide, wide, {counter, step}, counter); });
        out_.close_scope(scope);
    }

    void add(const thread::ForEachTile& loop) {
        const op::TakeWorkItem take{.work_item = out_.new_slot(), .found = out_.new_slot()};
        out_.emit(op::EnterWorkItems{});
        const size_t scope = out_.open_scope();
        const auto test = [&] {
            out_.emit(take);
            out_.bind(out_.kernel().tile_order.value().tile, take.work_item);
            return take.found;
        };
        repeat(loop.body, false, test, [] {});
        out_.close_scope(scope);
    }

    void add(const thread::While& loop) {
        out_.count_open_whiles(1);
        repeat(loop.body, true, [&] { return out_.value_of(loop.condition); }, [] {});
        out_.count_open_whiles(-1);
    }

    template <typename Test, typename Advance>
    void repeat(const thread::Block& body, bool open_ended, Test test, Advance advance) {
        const int frame = out_.open_frame();
        const int outer_loop = std::exchange(loop_frame_, frame);
        const int start = out_.emit(op::EnterLoop{.depth = frame}) + 1;
        const int tested = out_.emit(op::TestLoop{.condition = test()});
        nested(body);
        advance();
        out_.emit(op::Repeat{.start = start, .open_ended = open_ended});
        out_.skip_to_here(tested);
        loop_frame_ = outer_loop;
        join(frame);
    }

    void add(const thread::Break& /*leave*/) {
        ensure(loop_frame_ >= 0, "a Break is outside any loop");
        skipping_.push_back(out_.emit(op::Break{.loop_depth = loop_frame_, .depth = out_.depth()}));
    }

    void add(const thread::Store& store) {
        AccessKind kind = AccessKind::store;
        if (is_sub_byte(store.target.buffer->dtype)) {
            kind = store.atomic ? AccessKind::atomic : AccessKind::partial_store;
        }
        const Slot value = out_.value_of(store.value);
        emit_for(store.peer, op::Store{.target = out_.place_of(store.target, kind), .value = value},
                 &op::Store::target);
    }

    void add(const thread::Move& move) {
        ensure(is_power_of_two(move.bytes) && move.bytes <= 16, "a Move has 1, 2, 4, 8 or 16 bytes");
        emit_for(move.peer,
                 op::Move{.target = out_.place_of(move.target, AccessKind::store),
                          .source = out_.place_of(move.source, AccessKind::load),
                          .bytes = move.bytes},
                 &op::Move::target);
    }

    void add(const thread::Atomic& atomic) {
        ensure(atomic.target.buffer->scope != Scope::local, "an Atomic is on registers");
        const Slot previous = atomic.previous ? lasting_slot() : out_.new_slot();
        out_.emit(op::Atomic{.op = atomic.op,
                             .order = order_that_counts(out_.kernel(), atomic),
                             .target = out_.place_of(atomic.target, atomic.op == AtomicOp::load
                                                                        ? AccessKind::atomic_load
                                                                        : AccessKind::atomic),
                             .value = out_.value_of(atomic.value),
                             .previous = previous},
                  memory_cost);
        out_.bind(atomic.previous, previous);
    }

    Slot mask_slot(const Expr& mask) { return mask ? out_.value_of(mask) : out_.constant_slot(all_lanes); }

    void add(const SyncWarp& sync) { out_.emit(op::SyncWarp{mask_slot(sync.mask)}, memory_cost); }

    void add(const thread::Shuffle& shuffle) {
        const Slot result = lasting_slot();
        out_.emit(op::Shuffle{.mode = shuffle.mode,
                              .target = result,
                              .value = out_.value_of(shuffle.value),
                              .lane = out_.value_of(shuffle.lane),
                              .mask = mask_slot(shuffle.mask),
                              .undefined = from_storage(~uint64_t{0}, shuffle.value->dtype)});
        out_.bind(shuffle.result, result);
    }

    void add(const thread::MatrixMove& move) {
        const Instruction& row = *move.instruction;
        const bool loads = row.family == Family::ldmatrix || row.family == Family::tcgen05_load;
        const auto kind = [](bool written) { return written ? AccessKind::store : AccessKind::load; };
        out_.emit(op::MatrixMove{.instruction = move.instruction,
                                 .registers = out_.place_of(move.registers, kind(loads)),
                                 .row = out_.place_of(move.row, kind(!loads),
                                                      is_tcgen05(row) ? Engine::tcgen05 : Engine::thread)},
                  memory_cost);
    }

    op::MultiplyOperand operand(const Instruction& row,
                                const std::variant<thread::Address, thread::Descriptor>& source) {
        if (const auto* descriptor = std::get_if<thread::Descriptor>(&source)) {
            return {.place = out_.place_of(descriptor->start, AccessKind::load,
                                           is_tcgen05(row) ? Engine::tcgen05 : Engine::wgmma),
                    .descriptor = descriptor};
        }
        return {.place = out_.place_of(std::get<thread::Address>(source), AccessKind::load,
                                       is_tcgen05(row) ? Engine::tcgen05 : Engine::thread)};
    }

    Place side_operand(const std::optional<thread::Address>& address, bool needed) {
        ensure(address.has_value() == needed, "a Multiply's metadata and scales do not match its row");
        return address ? out_.place_of(*address, AccessKind::load) : Place{};
    }

    void add(const thread::Multiply& multiply) {
        const Instruction& row = *multiply.instruction;
        std::shared_ptr<const MultiplyTables>& tables = tables_[&row];
        if (!tables) {
            tables = std::make_shared<const MultiplyTables>(tables_of(row));
        }
        out_.emit(
            op::Multiply{
                .tables = tables,
                .a = operand(row, multiply.a),
                .b = operand(row, multiply.b),
                .c = is_tcgen05(row) ? out_.place_of(multiply.c, AccessKind::delayed_store, Engine::tcgen05)
                                     : out_.place_of(multiply.c, AccessKind::store),
                .accumulate = out_.value_of(multiply.accumulate ? multiply.accumulate : boolean(true)),
                .metadata = side_operand(multiply.metadata, row.metadata.has_value()),
                .scale_a = side_operand(multiply.scale_a, row.scale.has_value()),
                .scale_b = side_operand(multiply.scale_b, row.scale.has_value())},
            tables->rows * row.n * row.k / products_per_cost);
    }

    void add(const thread::AsyncCopy& copy) {
        ensure(copy.bytes == 4 || copy.bytes == 8 || copy.bytes == 16, "cp.async copies 4, 8 or 16 bytes");
        out_.emit(
            op::AsyncCopy{.target = out_.place_of(copy.target, AccessKind::delayed_store, Engine::cp_async),
                          .source = out_.place_of(copy.source, AccessKind::load, Engine::cp_async),
                          .bytes = copy.bytes,
                          .valid = out_.value_of(copy.valid ? copy.valid : boolean(true))},
            memory_cost);
    }

    void add(const thread::TensorCopy& copy) {
        const thread::TensorMap& map = out_.kernel().tensor_maps.at(copy.map);
        const bool loads = copy.barrier.has_value();
        op::TensorCopy action{
            .map = &map,
            .tensor = out_.place_of(map.tensor, 0,
                                    loads       ? AccessKind::load
                                    : copy.adds ? AccessKind::atomic
                                                : AccessKind::store,
                                    Engine::tma),
            .shared = out_.place_of(copy.shared, loads ? AccessKind::delayed_store : AccessKind::load,
                                    Engine::tma)};
        for (const Expr& coordinate : copy.coordinates) {
            action.coordinates.push_back(out_.value_of(coordinate));
        }
        if (copy.barrier) {
            action.barrier = mbarrier(*copy.barrier, AccessKind::load);
        }
        if (!copy.multicast) {
            out_.emit(std::move(action), tensor_copy_cost);
            return;
        }
        for (int rank = 0; rank < out_.kernel().cluster_size; ++rank) {
            action.shared = out_.place_in(rank, action.shared);
            action.barrier = out_.place_in(rank, action.barrier.value());
            out_.emit(action, tensor_copy_cost);
        }
    }

    void add(const thread::Wait& wait) {
        op::Wait action{.queue = wait.queue, .pending = wait.pending};
        for (const BufferRef& registers : wait.registers) {
            action.arrays.push_back(out_.array_of(registers));
        }
        out_.emit(std::move(action), memory_cost);
    }

    Place mbarrier(const thread::Address& address, AccessKind kind) {
        ensure(address.buffer->scope == Scope::barrier, "an mbarrier is not in a barrier buffer");
        return out_.place_of(address, kind, Engine::mbarrier);
    }

    void add(const thread::MbarrierInit& init) {
        out_.emit(
            op::MbarrierInit{.barrier = mbarrier(init.barrier, AccessKind::store), .count = init.count});
    }

    void add(const thread::MbarrierArrive& arrive) {
        const op::MbarrierArrive action{.barrier = mbarrier(arrive.barrier, AccessKind::load),
                                        .expected_bytes = arrive.expected_bytes,
                                        .arrives = arrive.arrives};
        emit_for(arrive.peer, action, &op::MbarrierArrive::barrier);
    }

    void add(const thread::MbarrierWait& wait) {
        out_.emit(op::MbarrierWait{.barrier = mbarrier(wait.barrier, AccessKind::load),
                                   .parity = out_.value_of(wait.parity)},
                  memory_cost);
    }

    void add(const thread::Barrier& barrier) {
        const auto [first, count] = barrier.threads;
        const int block_threads = out_.kernel().threads;
        ensure(barrier.number >= 0 && barrier.number < named_barrier_count, "a Barrier's number is past 15");
        ensure(count > 0 && first % warp_size == 0 && first + count <= block_threads &&
                   (count % warp_size == 0 || first + count == block_threads),
               "a Barrier's threads are not whole warps of the block");
        out_.emit(op::Barrier{.number = Program::first_barrier(out_.rank()) + barrier.number,
                              .threads = {out_.program().first_thread(out_.rank()) + first, count}},
                  memory_cost);
    }

    void add(const thread::NamedBarrier& barrier) {
        out_.emit(op::Barrier{.number = Program::first_barrier(out_.rank()) + barrier.number,
                              .threads = {0, barrier.threads},
                              .takes_any_warps = true,
                              .waits = barrier.waits},
                  memory_cost);
    }

    void add(const thread::ClusterBarrier& /*barrier*/) {
        const Program& program = out_.program();
        out_.emit(op::Barrier{.number = program.cluster_barrier(),
                              .threads = {0, program.warp_count() * warp_size}},
                  memory_cost);
    }

    void add(const Print& print) {
        op::Print action{.print = &print};
        for (const Expr& value : print.values) {
            action.values.push_back(out_.value_of(value));
        }
        out_.emit(std::move(action), memory_cost);
    }

    void add(const ForeignCall& call) {
        out_.emit(op::ForeignCall{call.callee});
        out_.bind(call.result, out_.constant_slot(0));
    }

    // Launches run one after another here, and so do atomics, so these change no result.
    void add(const thread::PrefetchMap& /*prefetch*/) {}
    void add(const thread::Prefetch& /*prefetch*/) {}
    void add(const thread::WaitForPreviousKernel& /*await*/) {}
    void add(const thread::MemoryFence& /*fence*/) {}

    void add(const thread::TensorMemoryControl& control) {
        using Kind = thread::TensorMemoryControl::Kind;
        if (control.kind == Kind::commit) {
            out_.emit(op::MbarrierArrive{.barrier = mbarrier(control.address.value(), AccessKind::load),
                                         .after_multiplies = true},
                      memory_cost);
            return;
        }
        op::TensorMemoryControl action{.kind = control.kind};
        if (control.address) {
            action.base = out_.place_of(
                *control.address, control.kind == Kind::allocate ? AccessKind::store : AccessKind::load);
        }
        for (const thread::TensorMemoryAllocation& allocation : out_.kernel().tensor_memory) {
            if (control.kind == Kind::release) {
                action.buffers.push_back(out_.place_of({allocation.buffer, integer(0)},
                                                       AccessKind::delayed_store, Engine::tcgen05));
            }
        }
        out_.emit(std::move(action));
    }

    void add(const Assert& check) { out_.emit(op::Assert{out_.value_of(check.condition), check.message}); }
    void add(const RegisterBudget& budget) { out_.emit(budget); }
    void add(const thread::Commit& commit) { out_.emit(commit); }
    void add(const thread::ProxyFence& fence) { out_.emit(fence); }
    void add(const thread::WgmmaFence& /*fence*/) { out_.emit(op::WgmmaFence{}); }

    ProgramBuilder& out_;
    Span span_;
    ProgramBuilder::Mark kept_;  // what the current statement leaves taken
    std::vector<int> skipping_;  // operations that skip to the end of the current block
    int loop_frame_ = -1;
    std::map<const Instruction*, std::shared_ptr<const MultiplyTables>> tables_;
};

}  // namespace

bool Program::uses(Engine engine) const {
    return std::any_of(sites.begin(), sites.end(), [&](const Site& site) { return site.engine == engine; });
}

bool Program::writes_tensor(int tensor) const {
    return flat != nullptr || std::any_of(sites.begin(), sites.end(), [&](const Site& site) {
               return arrays[site.array].tensor == tensor && !is_load(site.kind);
           });
}

bool Program::has_global_atomics() const {
    if (flat != nullptr) {
        return flat->has_global_atomics;
    }
    return std::any_of(operations.begin(), operations.end(), [&](const Operation& operation) {
        if (const auto* load = std::get_if<op::Load>(&operation.action)) {
            return sites[load->source.site].kind == AccessKind::atomic_load &&
                   arrays[load->source.array].tensor >= 0;
        }
        if (const auto* copy = std::get_if<op::TensorCopy>(&operation.action)) {
            return sites[copy->tensor.site].kind == AccessKind::atomic;
        }
        const auto* atomic = std::get_if<op::Atomic>(&operation.action);
        return atomic != nullptr && arrays[atomic->target.array].tensor >= 0;
    });
}

bool Program::has_ordered_atomics() const {
    if (flat != nullptr) {
        return flat->has_ordered_atomics;
    }
    return std::ranges::any_of(operations, [](const Operation& operation) {
        const auto* atomic = std::get_if<op::Atomic>(&operation.action);
        return atomic != nullptr && atomic->order != MemoryOrder::relaxed;
    });
}

Program translate(const LaunchPlan& plan, const BoundPlan& bound, const BoundLaunch& launch) {
    ProgramBuilder builder(plan, bound, launch);
    Translator translator(builder);
    for (int rank = 0; rank < builder.kernel().cluster_size; ++rank) {
        if (rank > 0) {
            builder.emit(op::Leave{});
        }
        builder.begin_rank(rank);
        translator.block(builder.kernel().body);
        builder.close_scope(0);
    }
    return builder.finish();
}

}  // namespace warpglass::machine
