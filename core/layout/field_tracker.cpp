#include "core/layout/field_tracker.h"

#include <algorithm>
#include <bit>

#include "core/ir/thread_walk.h"

namespace warpglass {
namespace {

constexpr size_t most_sources = (1 << 26) - 1;

template <typename Visit>
void for_each_lane_of(LaneMask lanes, Visit visit) {
    for (; lanes != 0; lanes &= lanes - 1) {
        visit(std::countr_zero(lanes));
    }
}

bool has_node(const Expr& expr, const std::function<bool(const Expr&)>& test) {
    return test(expr) ||
           std::ranges::any_of(expr->arguments, [&](const Expr& part) { return has_node(part, test); });
}

std::optional<Bits> fold(const ExprNode& node, std::span<const BitOrigins> operands) {
    std::array<Bits, 3> values{};
    for (size_t index = 0; index < operands.size(); ++index) {
        const std::optional<Bits> value = constant_of(operands[index], node.arguments[index]->dtype);
        if (!value) {
            return std::nullopt;
        }
        values.at(index) = *value;
    }
    return apply(node.op, node.dtype, node.arguments.back()->dtype, std::span(values).first(operands.size()));
}

bool packs(const Expr& expr) {
    return is_operation(expr, Op::bit_or);
}

}  // namespace

FieldTracker::FieldTracker(const thread::Kernel& kernel, IsTraced is_traced, const WarpValues& values)
    : is_traced_(std::move(is_traced)), values_(values) {
    for (bool grew = true; std::exchange(grew, false);) {
        thread::for_each_statement(
            kernel.body, [&](const thread::Statement& statement) { grew = adopt(statement) || grew; });
    }
}

bool FieldTracker::is_carrier(const BufferRef& buffer) const {
    return is_traced_(buffer) || carriers_.contains(storage_of(buffer).get());
}

bool FieldTracker::carries(const Expr& expr) const {
    return has_node(expr, [&](const Expr& node) {
        return node->kind == ExprKind::load
                   ? is_carrier(node->buffer)
                   : node->kind == ExprKind::variable && carriers_.contains(node->variable.get());
    });
}

// Returns whether the statement's target has become a carrier.
bool FieldTracker::adopt(const thread::Statement& statement) {
    const auto is_followed = [&](const Expr& value) {
        return (is_integer(value->dtype) || is_operation(value, Op::reinterpret)) &&
               (carries(value) || has_node(value, packs));
    };
    // A shift may take its count from a table in registers.
    const size_t before = carriers_.size();
    thread::for_each_expr(statement, [&](const Expr& expr) {
        for_each_node(expr, [&](const Expr& shift) {
            if (is_operation(shift, Op::shift_right) && carries(shift->arguments[0])) {
                for_each_node(shift->arguments[1], [&](const Expr& node) {
                    if (node->kind == ExprKind::load && node->buffer->scope == Scope::local) {
                        carriers_.insert(storage_of(node->buffer).get());
                    }
                });
            }
        });
    });
    if (carriers_.size() > before) {
        return true;
    }
    if (const auto* let = std::get_if<thread::Let>(&statement.node)) {
        return is_followed(let->value) && carriers_.insert(let->variable.get()).second;
    }
    const auto* store = std::get_if<thread::Store>(&statement.node);
    const auto* move = std::get_if<thread::Move>(&statement.node);
    if (store == nullptr && move == nullptr) {
        return false;
    }
    const BufferRef& target = storage_of(store != nullptr ? store->target.buffer : move->target.buffer);
    return target->scope == Scope::local &&
           (store != nullptr ? is_followed(store->value) : is_carrier(move->source.buffer)) &&
           carriers_.insert(target.get()).second;
}

bool FieldTracker::concerns(const thread::Statement& statement) const {
    const auto* let = std::get_if<thread::Let>(&statement.node);
    bool found = let != nullptr && carriers_.contains(let->variable.get());
    thread::for_each_expr(statement, [&](const Expr& expr) { found = found || carries(expr); });
    return found || std::ranges::any_of(thread::own_accesses(statement), [&](const thread::Access& access) {
               return is_carrier(access.address.buffer);
           });
}

void FieldTracker::begin_warp(int first_thread) {
    first_thread_ = first_thread;
    sources_.assign(1, {});
    variables_.clear();
    registers_.clear();
}

BitOrigins FieldTracker::fresh(const Expr& expr) {
    if (sources_.size() < most_sources) {
        sources_.emplace_back();
    }
    const bool is_natural = !is_float(expr->dtype) && expr->bounds.low >= 0 && expr->dtype != DType::uint64;
    return source_bits(sources_.size() - 1,
                       is_natural ? static_cast<int>(std::bit_width(static_cast<uint64_t>(expr->bounds.high)))
                                  : storage_bits(expr->dtype));
}

void FieldTracker::consume(const BitOrigins& value, int lane) {
    for_each_run(value, value.is_picked ? 64 : 0, [&](const BitRun& run) {
        const Source& source = sources_[run.source];
        if (source.bit_offset >= 0 && run.bits < source.bits) {
            uses_.push_back({source.site,
                             AccessKind::read,
                             {first_thread_ + lane, source.bit_offset + run.from, run.bits}});
        }
    });
}

void FieldTracker::consume(const Values& values, LaneMask lanes) {
    for_each_lane_of(lanes, [&](int lane) { consume(values[lane], lane); });
}

// `skip` is in bits from the address.
FieldTracker::Values FieldTracker::read(const BufferRef& buffer, const LaneValues& index, int64_t skip,
                                        int width, LaneMask lanes) {
    Values values(warp_size);
    const Buffer* owner = storage_of(buffer).get();
    const auto held = registers_.find(owner);
    for_each_lane_of(lanes, [&](int lane) {
        const int64_t first =
            has_lane(index.known, lane)
                ? saturating_multiply(index.values[lane], storage_bits(buffer->dtype)) + skip
                : -1;
        if (held != registers_.end() && first >= 0 && first + width <= std::ssize(held->second[lane])) {
            std::copy_n(held->second[lane].begin() + first, width, values[lane].bits.begin());
            values[lane].is_picked = picked_.contains(owner);
        } else if (sources_.size() < most_sources) {
            sources_.push_back({site_, is_traced_(buffer) ? first : -1, width});
            values[lane] = source_bits(sources_.size() - 1, width);
        }
    });
    return values;
}

void FieldTracker::note_write(const BitOrigins& value, int64_t bit_offset, int width, int lane) {
    const auto is_kept = [&](int at) {
        const BitOrigin bit = value.bits.at(at);
        return bit.source != 0 && sources_[bit.source].bit_offset == bit_offset && bit.bit == at;
    };
    const int thread = first_thread_ + lane;
    std::vector<FieldUse> written;
    int kept = 0;
    for (int at = 0; at < width; ++at) {
        if (is_kept(at)) {
            ++kept;
        } else if (at > 0 && !is_kept(at - 1)) {
            ++written.back().piece.bits;
        } else {
            written.push_back({site_, AccessKind::write, {thread, bit_offset + at, 1}, last_barrier_});
        }
    }
    const bool updates = kept > 0 || has_lane(merging_, lane);
    if (!updates) {
        written.clear();
        for_each_run(value, width, [&](const BitRun& run) {
            written.push_back({site_, AccessKind::write, {thread, bit_offset + run.at, run.bits}});
        });
    }
    if (updates || written.size() > 1) {
        uses_.insert(uses_.end(), written.begin(), written.end());
    }
}

void FieldTracker::write(const BufferRef& buffer, const LaneValues& index, int64_t skip, int width,
                         const Values& values, LaneMask lanes) {
    const BufferRef& owner = storage_of(buffer);
    const bool is_held = owner->scope == Scope::local && is_carrier(buffer);
    for_each_lane_of(lanes, [&](int lane) {
        const int64_t first =
            has_lane(index.known, lane)
                ? saturating_multiply(index.values[lane], storage_bits(buffer->dtype)) + skip
                : -1;
        if (is_held && first >= 0 &&
            first + width <= element_count(static_shape(*owner)) * storage_bits(owner->dtype)) {
            std::vector<BitOrigin>& bits = registers_[owner.get()][lane];
            bits.resize(std::max<size_t>(bits.size(), first + width));
            std::copy_n(values[lane].bits.begin(), width, bits.begin() + first);
            if (values[lane].is_picked) {
                picked_.insert(owner.get());
            }
            return;
        }
        consume(values[lane], lane);
        if (is_traced_(buffer) && first >= 0) {
            note_write(values[lane], first, width, lane);
        }
    });
}

FieldTracker::Values FieldTracker::evaluate(const Expr& expr, LaneMask lanes) {
    if (expr->kind == ExprKind::load) {
        if (carries(expr->arguments[0])) {
            consume(evaluate(expr->arguments[0], lanes), lanes);
        }
        return read(expr->buffer, values_.evaluate(expr->arguments[0], lanes), 0, storage_bits(expr->dtype),
                    lanes);
    }
    if (const auto found =
            expr->kind == ExprKind::variable ? variables_.find(expr->variable.get()) : variables_.end();
        found != variables_.end()) {
        return found->second;
    }
    const LaneValues known = expr->reads_memory ? LaneValues{} : values_.evaluate(expr, lanes);
    if (expr->kind == ExprKind::operation && (known.known & lanes) != lanes) {
        return compute(expr, lanes);
    }
    Values values(warp_size);
    for_each_lane_of(lanes, [&](int lane) {
        values[lane] = has_lane(known.known, lane)
                           ? constant_bits(known.values[lane], storage_bits(expr->dtype))
                           : fresh(expr);
    });
    return values;
}

FieldTracker::Values FieldTracker::compute(const Expr& expr, LaneMask lanes) {
    const bool selects = expr->op == Op::select;
    const LaneValues condition = selects ? values_.evaluate(expr->arguments[0], lanes) : LaneValues{};
    std::vector<Values> operands;
    for (size_t index = 0; index < expr->arguments.size(); ++index) {
        operands.push_back(evaluate(expr->arguments[index],
                                    index == 0 ? lanes : lanes & condition.lanes_that_may_be(index == 1)));
    }
    Values values(warp_size);
    std::vector<BitOrigins> own(operands.size());
    for_each_lane_of(lanes, [&](int lane) {
        uint32_t old = 0;  // the element that is being updated
        for (size_t index = 0; index < operands.size(); ++index) {
            own[index] = operands[index][lane];
            for_each_run(own[index], stored_at_.at(lane) >= 0 ? 64 : 0, [&](const BitRun& run) {
                old = sources_[run.source].bit_offset == stored_at_.at(lane) ? run.source : old;
            });
        }
        merging_ |= old != 0 && expr->op == Op::bit_or ? LaneMask{1} << lane : 0;
        if (const std::optional<Bits> folded = selects ? std::nullopt : fold(*expr, own)) {
            values[lane] = constant_bits(*folded, storage_bits(expr->dtype));
            return;
        }
        const std::optional<BitOrigins> moved =
            has_lane(condition.known, lane)
                ? own[condition.values[lane] != 0 ? 1 : 2]
                : move_bits(expr->op, expr->dtype, expr->arguments.back()->dtype, own, old);
        for (size_t index = 0; !moved && index < own.size(); ++index) {
            consume(own[index], lane);
        }
        values[lane] = moved ? *moved : fresh(expr);
    });
    return values;
}

void FieldTracker::move(const thread::Move& move, LaneMask lanes) {
    const LaneValues source = values_.evaluate(move.source.index, lanes);
    const LaneValues target = values_.evaluate(move.target.index, lanes);
    const BufferRef& stored =
        move.source.buffer->scope == Scope::local ? move.target.buffer : move.source.buffer;
    const int width = std::clamp(storage_bits(stored->dtype), 8, move.bytes * 8);
    for (int skip = 0; skip < move.bytes * 8; skip += width) {
        write(move.target.buffer, target, skip, width, read(move.source.buffer, source, skip, width, lanes),
              lanes);
    }
}

// An instruction takes them as they are.
void FieldTracker::consume_registers(const BufferRef& buffer, LaneMask lanes) {
    const BufferRef& owner = storage_of(buffer);
    const int width = storage_bits(owner->dtype);
    for (int64_t slot = 0; picked_.contains(owner.get()) && slot < element_count(static_shape(*owner));
         ++slot) {
        consume(read(owner, uniform_values(slot), 0, width, lanes), lanes);
    }
    registers_.erase(owner.get());
}

void FieldTracker::execute(const thread::Statement& statement, Span site, LaneMask lanes,
                           const void* last_barrier) {
    site_ = site;
    last_barrier_ = last_barrier;
    merging_ = 0;
    stored_at_.fill(-1);
    if (const auto* let = std::get_if<thread::Let>(&statement.node);
        let != nullptr && carriers_.contains(let->variable.get())) {
        variables_[let->variable.get()] = evaluate(let->value, lanes);
    } else if (const auto* store = std::get_if<thread::Store>(&statement.node)) {
        const BufferRef& target = store->target.buffer;
        const LaneValues index = values_.evaluate(store->target.index, lanes);
        for_each_lane_of(is_traced_(target) ? lanes & index.known : 0, [&](int lane) {
            stored_at_.at(lane) = saturating_multiply(index.values[lane], storage_bits(target->dtype));
        });
        write(target, index, 0, storage_bits(target->dtype), evaluate(store->value, lanes), lanes);
    } else if (const auto* moved = std::get_if<thread::Move>(&statement.node)) {
        move(*moved, lanes);
    } else {
        thread::for_each_expr(statement, [&](const Expr& expr) { consume(evaluate(expr, lanes), lanes); });
        for (const thread::Access& access : thread::own_accesses(statement)) {
            consume_registers(access.address.buffer, lanes);
        }
    }
}

}  // namespace warpglass
