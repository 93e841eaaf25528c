#include "core/layout/access_trace.h"

#include <algorithm>
#include <bit>
#include <set>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "core/ir/enum_facts.h"
#include "core/ir/thread_walk.h"
#include "core/layout/field_tracker.h"
#include "core/layout/warp_values.h"

namespace warpglass {
namespace {

constexpr int64_t iterations_in_step = 1 << 15;  // shared among the block's warps
constexpr int matrix_rows = 8;
constexpr int matrix_row_bits = 128;
constexpr int matrix_element_bits = 16;

// One statement's use of an address.
struct Use {
    AccessKind kind = AccessKind::read;
    std::string instruction;
    Request shape;  // without its lanes
};

struct Collected {
    AccessTrace trace;
    const void* first_site = nullptr;
    bool guessed = false;
    std::set<std::tuple<int, int, uint64_t>> seen;  // the first thread, width and a hash of each request
};

uint64_t hash_of(const Request& request) {
    uint64_t hash = 0;
    for (const LaneAddress& lane : request.lanes) {
        hash =
            (hash ^ static_cast<uint64_t>(lane.bit_offset * max_block_threads + lane.thread)) * 0x100000001b3;
        hash ^= hash >> 29;
    }
    return hash;
}

bool works_on_tiles(const thread::Statement& statement) {
    return is_one_of<thread::MbarrierWait, thread::Multiply, thread::Wait, thread::While>(statement);
}

bool meets_others(const thread::Statement& statement) {
    return is_one_of<thread::Barrier, thread::NamedBarrier, SyncWarp, thread::MbarrierWait, thread::Multiply,
                     thread::Wait, thread::ClusterBarrier, thread::While>(statement);
}

class Tracer {
public:
    Tracer(const thread::Kernel& kernel, const BufferRef& buffer, const TraceOptions& options)
        : kernel_(kernel), storage_(storage_of(buffer)), options_(options) {
        for (const Var& scalar : kernel.scalars) {
            values_.bind(scalar, uniform_values(scalar_value(*scalar, options.scalars)));
        }
        for (size_t axis = 0; axis < options.block.size(); ++axis) {
            values_.bind(kernel.block_indices[axis], uniform_values(static_cast<Bits>(options.block[axis])));
        }
    }

    std::vector<AccessTrace> trace() {
        walk_warps();
        // A Step that only later blocks or iterations reach is still worth showing.
        if (skipped_branch_) {
            guessing_ = true;
            walk_warps();
        }
        std::vector<AccessTrace> traces;
        traces.reserve(collected_.size());
        for (Collected& collected : collected_) {
            traces.push_back(std::move(collected.trace));
        }
        std::stable_sort(traces.begin(), traces.end(), [](const AccessTrace& left, const AccessTrace& right) {
            return left.span.line < right.span.line;
        });
        return traces;
    }

    // A walk of its own, since it goes into more statements and through more iterations.
    std::vector<FieldUse> trace_fields() {
        fields_.emplace(kernel_, [this](const BufferRef& buffer) { return is_traced(buffer); }, values_);
        walk_warps();
        return fields_->uses();
    }

private:
    void walk_warps() {
        for (first_thread_ = 0; first_thread_ < kernel_.threads; first_thread_ += warp_size) {
            LaneValues thread{.varies = true};
            for (int lane = 0; lane < std::min(warp_size, kernel_.threads - first_thread_); ++lane) {
                thread.values[lane] = first_thread_ + lane;
                thread.known |= LaneMask{1} << lane;
            }
            values_.bind(kernel_.thread_index, thread);
            if (fields_) {
                fields_->begin_warp(first_thread_);
                last_meeting_ = &kernel_;
                iterations_left_ = iterations_in_step / ceil_div(kernel_.threads, warp_size);
            }
            walk(kernel_.body, thread.known);
        }
    }

    bool is_traced(const BufferRef& buffer) const {
        return storage_of(buffer) == storage_ ||
               std::any_of(kernel_.shared.begin(), kernel_.shared.end(), [&](const auto& allocation) {
                   return allocation.buffer == buffer && allocation.view_of == storage_;
               });
    }

    bool touches(const thread::Statement& statement) {
        if (const auto known = touches_.find(&statement); known != touches_.end()) {
            return known->second;
        }
        bool found = fields_ && fields_->concerns(statement);
        for (const thread::Access& access : thread::own_accesses(statement)) {
            found = found || is_traced(access.address.buffer);
        }
        thread::for_each_expr(statement, [&](const Expr& expr) {
            for_each_node(expr, [&](const Expr& node) {
                found = found || (node->kind == ExprKind::load && is_traced(node->buffer));
            });
        });
        if (const auto* copy = std::get_if<thread::TensorCopy>(&statement.node)) {
            found = found || is_traced(kernel_.tensor_maps[copy->map].tensor);
        }
        for (const thread::Block* block : thread::child_blocks(statement)) {
            found =
                found || std::any_of(block->begin(), block->end(), [&](const auto& s) { return touches(s); });
        }
        return touches_[&statement] = found;
    }

    void walk(const thread::Block& block, LaneMask lanes) {
        for (auto statement = block.begin(); lanes != 0 && statement != block.end(); ++statement) {
            if (touches(*statement)) {
                statement_ = &*statement;
                if (fields_ && fields_->concerns(*statement)) {
                    fields_->execute(*statement, (step_ != nullptr ? step_ : statement_)->span, lanes,
                                     open_conditions_ == 0 ? last_meeting_ : nullptr);
                }
                std::visit([&](const auto& node) { visit(node, lanes); }, statement->node);
            } else {
                bind_names(*statement, lanes, step_ == nullptr);
                last_meeting_ =
                    fields_ && thread::holds(*statement, meets_others) ? &*statement : last_meeting_;
            }
        }
    }

    Expr with_first_counts(const Expr& value) const {
        const auto found = first_counts_.find(value->buffer);
        return found == first_counts_.end() ? value : found->second;
    }

    // A Let in a Step outlives the Step. Outside Steps, a Store sets the count of a ring of stages, and a
    // Shuffle passes on a value that its warp agrees on.
    void bind_names(const thread::Statement& statement, LaneMask lanes, bool is_top_level) {
        if (const auto* let = std::get_if<thread::Let>(&statement.node)) {
            const std::array<Var, 3>& indices = options_.block_indices;
            const size_t axis = std::find(indices.begin(), indices.end(), let->variable) - indices.begin();
            values_.bind(let->variable, axis < indices.size()
                                            ? uniform_values(options_.block[axis])
                                            : values_.evaluate(with_first_counts(let->value), lanes));
        } else if (const auto* store = std::get_if<thread::Store>(&statement.node);
                   store != nullptr && is_top_level) {
            first_counts_.try_emplace(store->target.buffer, store->value);
        } else if (const auto* shuffle = std::get_if<thread::Shuffle>(&statement.node);
                   shuffle != nullptr && is_top_level) {
            values_.bind(shuffle->result, values_.evaluate(shuffle->value, lanes));
        } else if (const auto* step = std::get_if<thread::Step>(&statement.node)) {
            for (const thread::Statement& inner : step->body) {
                bind_names(inner, lanes, false);
            }
        }
    }

    template <typename Node>
    void visit(const Node& /*node*/, LaneMask lanes) {
        visit_loads(lanes);
    }

    void visit(const thread::Let& let, LaneMask lanes) {
        visit_loads(lanes);
        values_.bind(let.variable, values_.evaluate(let.value, lanes));
    }

    void visit(const thread::Step& step, LaneMask lanes) {
        const thread::Statement* const outer = std::exchange(step_, statement_);
        if (outer == nullptr && !fields_) {
            iterations_left_ = iterations_in_step / ceil_div(kernel_.threads, warp_size);
        }
        walk(step.body, lanes);
        step_ = outer;
    }

    void visit(const thread::If& branch, LaneMask lanes) {
        visit_loads(lanes);
        const LaneValues condition = values_.evaluate(branch.condition, lanes);
        const bool is_open = step_ == nullptr && !condition.varies && !branch.role;
        skipped_branch_ = skipped_branch_ || is_open;
        const LaneMask forced = is_open && guessing_ ? lanes : 0;
        const int open = (lanes & ~condition.known) != 0 ? 1 : 0;
        open_conditions_ += open;
        walk(branch.then_body, (lanes & condition.lanes_that_may_be(true)) | forced);
        walk(branch.else_body, (lanes & condition.lanes_that_may_be(false)) | forced);
        open_conditions_ -= open;
    }

    void visit(const thread::ForEachTile& tiles, LaneMask lanes) { walk(tiles.body, lanes); }

    void visit(const thread::While& loop, LaneMask lanes) {
        visit_loads(lanes);
        ++open_conditions_;
        walk(loop.body, lanes);
        --open_conditions_;
    }

    void visit(const thread::For& loop, LaneMask lanes) {
        visit_loads(lanes);
        LaneValues counter = values_.evaluate(loop.start, lanes);
        const LaneValues stop = values_.evaluate(loop.stop, lanes);
        const bool is_known = (counter.known & stop.known & lanes) == lanes;
        // A thread unpacks a word in a loop of its own, which is no Step.
        const bool is_own = fields_ && !thread::holds(*statement_, works_on_tiles);
        if ((step_ == nullptr && !is_own) || !is_known) {
            values_.bind(loop.variable, counter);
            const int open =
                is_known && stop.values[std::countr_zero(lanes)] != counter.values[std::countr_zero(lanes)] &&
                        !stop.varies && !counter.varies
                    ? 0
                    : 1;
            open_conditions_ += open;
            walk(loop.body, lanes);
            open_conditions_ -= open;
            return;
        }
        const int ordered = fields_ && thread::holds(*statement_, meets_others) ? 1 : 0;
        for (; iterations_left_ > 0; --iterations_left_) {
            for (int lane = 0; lane < warp_size; ++lane) {
                const int64_t left = stop.values[lane] - counter.values[lane];
                lanes &= ~(static_cast<LaneMask>(loop.step > 0 ? left <= 0 : left >= 0) << lane);
            }
            if (lanes == 0) {
                return;
            }
            values_.bind(loop.variable, counter);
            open_conditions_ += ordered;
            walk(loop.body, lanes);
            open_conditions_ -= ordered;
            for (int64_t& value : counter.values) {
                value += loop.step;
            }
        }
        for (Collected& collected : collected_) {
            collected.trace.truncated =
                collected.trace.truncated || (step_ != nullptr && collected.trace.span == step_->span);
        }
    }

    void visit(const thread::Store& store, LaneMask lanes) {
        visit_loads(lanes);
        const Request shape{.bits = storage_bits(store.target.buffer->dtype), .atomic = store.atomic};
        record(store.target, {AccessKind::write, opcode(store.atomic ? "atom" : "st"), shape}, lanes);
    }

    void visit(const thread::Atomic& atomic, LaneMask lanes) {
        visit_loads(lanes);
        const Request shape{.bits = storage_bits(atomic.target.buffer->dtype), .atomic = true};
        record(atomic.target,
               {atomic.op == AtomicOp::load ? AccessKind::read : AccessKind::atomic,
                opcode(opcode_of(atomic.op)), shape},
               lanes);
    }

    void visit(const thread::Move& move, LaneMask lanes) {
        visit_loads(lanes);
        record(move.source, {AccessKind::read, opcode("ld"), {.bits = move.bytes * 8}}, lanes);
        record(move.target, {AccessKind::write, opcode("st"), {.bits = move.bytes * 8}}, lanes);
    }

    void visit(const thread::AsyncCopy& copy, LaneMask lanes) {
        visit_loads(lanes);
        const LaneMask reading =
            copy.valid ? lanes & values_.evaluate(copy.valid, lanes).lanes_that_may_be(true) : lanes;
        record(copy.source, {AccessKind::read, "cp.async", {.bits = copy.bytes * 8}}, reading);
        record(copy.target, {AccessKind::write, "cp.async", {.bits = copy.bytes * 8}}, lanes);
    }

    void visit(const thread::MatrixMove& move, LaneMask lanes) {
        visit_loads(lanes);
        const Instruction& row = *move.instruction;
        const auto suppliers = static_cast<LaneMask>((uint64_t{1} << (row.matrices * matrix_rows)) - 1);
        const AccessKind kind = row.family == Family::stmatrix ? AccessKind::write : AccessKind::read;
        record(move.row, {kind, row.opcode, {.bits = matrix_row_bits, .matrix = &row}}, lanes & suppliers);
    }

    void visit(const thread::Multiply& multiply, LaneMask /*lanes*/) {
        for (const auto* operand : {&multiply.a, &multiply.b}) {
            const auto* descriptor = std::get_if<thread::Descriptor>(operand);
            if (descriptor != nullptr && is_traced(descriptor->start.buffer)) {
                collect({AccessKind::read, multiply.instruction->opcode}, Agent::tensor_core);
            }
        }
    }

    void visit(const thread::TensorCopy& copy, LaneMask lanes) {
        visit_loads(lanes);
        const thread::TensorMap& map = kernel_.tensor_maps[copy.map];
        const bool is_tensor = is_traced(map.tensor);
        if (!is_tensor && !is_traced(copy.shared.buffer)) {
            return;
        }
        const AccessKind kind = copy.barrier.has_value() == is_tensor ? AccessKind::read : AccessKind::write;
        Collected* const collected = collect({kind, "cp.async.bulk.tensor"}, Agent::copy_engine);
        if (collected == nullptr || !is_tensor) {
            return;
        }
        const int lane = std::countr_zero(lanes);
        Box box{.extents = map.box};
        for (const Expr& coordinate : copy.coordinates) {
            const LaneValues value = values_.evaluate(coordinate, LaneMask{1} << lane);
            if (!has_lane(value.known, lane)) {
                collected->trace.depends_on_data = true;
                return;
            }
            box.first.push_back(value.values[lane]);
        }
        collected->trace.boxes.push_back(std::move(box));
    }

    void visit_loads(LaneMask lanes) {
        thread::for_each_expr(*statement_, [&](const Expr& expr) { visit_loads(expr, lanes); });
    }

    // Only the lanes that evaluate an operand load it.
    void visit_loads(const Expr& expr, LaneMask lanes) {
        if (!expr->reads_memory || lanes == 0) {
            return;
        }
        const bool is_lazy =
            expr->kind == ExprKind::operation &&
            (expr->op == Op::select || expr->op == Op::logical_and || expr->op == Op::logical_or);
        const LaneValues condition = is_lazy ? values_.evaluate(expr->arguments[0], lanes) : LaneValues{};
        for (size_t index = 0; index < expr->arguments.size(); ++index) {
            const bool needs = index == 1 && expr->op != Op::logical_or;
            visit_loads(expr->arguments[index],
                        index == 0 ? lanes : lanes & condition.lanes_that_may_be(needs));
        }
        if (expr->kind == ExprKind::load) {
            const Use use{AccessKind::read, opcode("ld"), {.bits = storage_bits(expr->buffer->dtype)}};
            record({expr->buffer, expr->arguments[0]}, use, lanes);
        }
    }

    std::string opcode(std::string_view verb) const {
        return std::string(verb) + (storage_->scope == Scope::global ? ".global" : ".shared");
    }

    // Null where the access is already complete.
    Collected* collect(const Use& use, Agent agent) {
        const thread::Statement& site = step_ != nullptr ? *step_ : *statement_;
        auto found = std::find_if(collected_.begin(), collected_.end(), [&](const Collected& known) {
            return known.trace.span == site.span && known.trace.kind == use.kind;
        });
        if (found == collected_.end()) {
            const auto* step = std::get_if<thread::Step>(&site.node);
            AccessTrace trace{site.span, step != nullptr ? step->title : "", use.kind, agent};
            found = collected_.insert(found, {std::move(trace), &site, guessing_});
        }
        // The later Steps of a pipeline move later tiles of a tensor, as later iterations do.
        const bool is_later_tile =
            storage_->scope == Scope::global && step_ != nullptr && found->first_site != &site;
        if (is_later_tile || found->guessed != guessing_) {
            return nullptr;
        }
        std::vector<std::string>& instructions = found->trace.instructions;
        if (std::find(instructions.begin(), instructions.end(), use.instruction) == instructions.end()) {
            instructions.push_back(use.instruction);
        }
        found->trace.agent = std::min(found->trace.agent, agent);
        return &*found;
    }

    void record(const thread::Address& address, const Use& use, LaneMask lanes) {
        Collected* const collected =
            lanes != 0 && !fields_ && is_traced(address.buffer) ? collect(use, Agent::threads) : nullptr;
        if (collected == nullptr) {
            return;
        }
        const LaneValues index = values_.evaluate(address.index, lanes);
        collected->trace.depends_on_data = collected->trace.depends_on_data || (lanes & ~index.known) != 0;
        Request request = use.shape;
        for (int lane = 0; lane < warp_size; ++lane) {
            if (has_lane(lanes & index.known, lane)) {
                const int64_t bit =
                    saturating_multiply(index.values[lane], storage_bits(address.buffer->dtype));
                request.lanes.push_back({first_thread_ + lane, options_.stage_bits > 0
                                                                   ? floor_mod(bit, options_.stage_bits)
                                                                   : bit});
            }
        }
        if (!request.lanes.empty() &&
            collected->seen.emplace(request.lanes.front().thread, request.bits, hash_of(request)).second) {
            collected->trace.requests.push_back(std::move(request));
        }
    }

    const thread::Kernel& kernel_;
    BufferRef storage_;
    const TraceOptions& options_;
    WarpValues values_;
    std::unordered_map<const thread::Statement*, bool> touches_;
    std::unordered_map<BufferRef, Expr> first_counts_;
    std::vector<Collected> collected_;
    const thread::Statement* statement_ = nullptr;
    const thread::Statement* step_ = nullptr;
    int first_thread_ = 0;
    int64_t iterations_left_ = 0;
    bool skipped_branch_ = false;
    bool guessing_ = false;
    std::optional<FieldTracker> fields_;
    const void* last_meeting_ = nullptr;  // the last barrier, or else the kernel
    int open_conditions_ = 0;             // around the statement: those that data decides
};

}  // namespace

std::string_view name_of(AccessKind kind) {
    constexpr std::array<std::string_view, 3> names = {"read", "write", "atomic"};
    return names[static_cast<size_t>(kind)];
}

std::optional<Bits> scalar_value(const Variable& scalar, const ScalarValues& given) {
    if (const auto found = given.find(scalar.name); found != given.end()) {
        return found->second;
    }
    if (!is_integer(scalar.dtype)) {
        return std::nullopt;
    }
    return static_cast<Bits>(std::max(scalar.bounds.low, std::min(assumed_dynamic_size, scalar.bounds.high)));
}

bool may_hold_fields(const Buffer& buffer) {
    return is_integer(buffer.dtype) && !is_sub_byte(buffer.dtype) && buffer.scope != Scope::local &&
           !buffer.is_ours;
}

std::vector<FieldUse> trace_fields(const thread::Kernel& kernel, const BufferRef& buffer,
                                   const TraceOptions& options) {
    return Tracer(kernel, buffer, options).trace_fields();
}

std::vector<AccessTrace> trace_accesses(const thread::Kernel& kernel, const BufferRef& buffer,
                                        const TraceOptions& options) {
    std::vector<AccessTrace> traces = Tracer(kernel, buffer, options).trace();
    std::set<std::tuple<const AccessTrace*, int, int64_t, int>> seen;
    for (const FieldUse& use :
         may_hold_fields(*buffer) ? trace_fields(kernel, buffer, options) : std::vector<FieldUse>()) {
        Piece piece = use.piece;
        piece.bit_offset =
            options.stage_bits > 0 ? floor_mod(piece.bit_offset, options.stage_bits) : piece.bit_offset;
        for (AccessTrace& trace : traces) {
            if (trace.span == use.span && trace.kind == use.kind &&
                seen.emplace(&trace, piece.thread, piece.bit_offset, piece.bits).second) {
                trace.fields.push_back(piece);
            }
        }
    }
    return traces;
}

std::vector<Piece> pieces_of(const Request& request) {
    std::vector<Piece> pieces;
    if (request.matrix == nullptr) {
        for (const LaneAddress& lane : request.lanes) {
            pieces.push_back({lane.thread, lane.bit_offset, request.bits});
        }
        return pieces;
    }
    std::array<const LaneAddress*, warp_size> rows{};
    for (const LaneAddress& lane : request.lanes) {
        rows[lane.thread % warp_size] = &lane;
    }
    const Fragment& fragment = request.matrix->c.fragment;
    for (int lane = 0; lane < warp_size; ++lane) {
        for (int slot = 0; slot < count_of(fragment.slots); ++slot) {
            const Cell cell = cell_of(fragment, lane, slot);
            if (const LaneAddress* row = rows[cell.row]) {
                pieces.push_back({row->thread / warp_size * warp_size + lane,
                                  row->bit_offset + int64_t{cell.column} * matrix_element_bits,
                                  matrix_element_bits});
            }
        }
    }
    return pieces;
}

}  // namespace warpglass
