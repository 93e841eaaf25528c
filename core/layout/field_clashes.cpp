#include "core/layout/field_clashes.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/ir/thread_walk.h"

namespace warpglass {
namespace {

bool is_bitwise(const Expr& node) {
    constexpr std::array ops{Op::bit_and,     Op::bit_or,     Op::bit_xor,      Op::shift_left,
                             Op::shift_right, Op::masked_xor, Op::permute_bytes};
    return node->kind == ExprKind::operation && std::ranges::count(ops, node->op) > 0;
}

// The buffers that the kernel both loads from and stores a bit operation to.
std::set<BufferRef> updated_bitwise(const thread::Kernel& kernel) {
    std::set<BufferRef> loaded;
    std::set<BufferRef> stored;
    std::set<const Variable*> bitwise;
    thread::for_each_statement(kernel.body, [&](const thread::Statement& statement) {
        const auto* let = std::get_if<thread::Let>(&statement.node);
        const auto* store = std::get_if<thread::Store>(&statement.node);
        if (let != nullptr ? !is_integer(let->value->dtype)
                           : store == nullptr || !is_integer(store->value->dtype)) {
            return;
        }
        bool has_bit_operation = false;
        for_each_node(let != nullptr ? let->value : store->value, [&](const Expr& node) {
            has_bit_operation =
                has_bit_operation || is_bitwise(node) || bitwise.contains(node->variable.get());
            if (node->kind == ExprKind::load && may_hold_fields(*node->buffer)) {
                loaded.insert(storage_of(node->buffer));
            }
        });
        if (has_bit_operation && let != nullptr) {
            bitwise.insert(let->variable.get());
        } else if (has_bit_operation) {
            stored.insert(storage_of(store->target.buffer));
        }
    });
    std::erase_if(stored, [&](const BufferRef& buffer) { return !loaded.contains(buffer); });
    return stored;
}

}  // namespace

std::vector<FieldClash> find_field_clashes(const thread::Kernel& kernel, const TraceOptions& options) {
    std::vector<FieldClash> clashes;
    const std::set<BufferRef> updated = updated_bitwise(kernel);
    // A lock of the author's own may order them.
    const auto has_while = [](const thread::Statement& outer) {
        return thread::holds(outer,
                             [](const thread::Statement& one) { return is_one_of<thread::While>(one); });
    };
    if (updated.empty() || std::ranges::any_of(kernel.body, has_while)) {
        return clashes;
    }
    for (const BufferRef& buffer : updated) {
        std::map<std::pair<const void*, int64_t>, std::vector<FieldUse>> updates;
        for (const FieldUse& use : trace_fields(kernel, buffer, options)) {
            if (use.updates_after != nullptr) {
                updates[{use.updates_after, use.piece.bit_offset / storage_bits(buffer->dtype)}].push_back(
                    use);
            }
        }
        for (const auto& [place, uses] : updates) {
            const Piece& first = uses.front().piece;
            const auto other = std::ranges::find_if(uses, [&](const FieldUse& use) {
                return use.piece.thread != first.thread && use.piece.bit_offset != first.bit_offset;
            });
            if (other != uses.end() && std::ranges::count(clashes, other->span, &FieldClash::span) == 0) {
                clashes.push_back({other->span, buffer, {first, other->piece}});
            }
        }
    }
    std::ranges::sort(clashes, {}, [](const FieldClash& clash) { return clash.span.line; });
    return clashes;
}

}  // namespace warpglass
