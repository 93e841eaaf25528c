#include "core/lower/codegen/register_selects.h"

#include <set>

#include "core/ir/index.h"
#include "core/ir/thread_walk.h"
#include "core/lower/storage.h"

namespace warpglass {
namespace {

constexpr int64_t most_rows = 8;

class RunTimeIndices {
public:
    explicit RunTimeIndices(const thread::Kernel& kernel) {
        thread::for_each_statement(kernel.body, [&](const thread::Statement& statement) {
            const auto* loop = std::get_if<thread::For>(&statement.node);
            const auto* let = std::get_if<thread::Let>(&statement.node);
            if ((loop != nullptr && loop->unrolled) || (let != nullptr && is_fixed(let->value))) {
                fixed_.insert(loop != nullptr ? loop->variable : let->variable);
            }
            const thread::Move* row = picked_row(statement);
            for (const thread::Access& access : thread::own_accesses(statement)) {
                if ((row == nullptr || access.writes) && !is_fixed(access.address.index)) {
                    in_memory_.insert(access.address.buffer);
                }
            }
        });
    }

    const thread::Move* picked_row(const thread::Statement& statement) const {
        const auto* move = std::get_if<thread::Move>(&statement.node);
        if (move == nullptr || move->source.buffer->scope != Scope::local ||
            is_sub_byte(move->source.buffer->dtype) || is_fixed(move->source.index) ||
            in_memory_.contains(move->source.buffer)) {
            return nullptr;
        }
        const int64_t elements = element_count(static_shape(*move->source.buffer));
        return elements <= most_rows * row_length(*move) &&
                       provably_multiple(move->source.index, row_length(*move))
                   ? move
                   : nullptr;
    }

    static int64_t row_length(const thread::Move& move) {
        return move.bytes * 8 / storage_bits(move.source.buffer->dtype);
    }

private:
    bool is_fixed(const Expr& expr) const {
        bool holds = !expr->reads_memory;
        for_each_node(expr, [&](const Expr& node) {
            holds = holds && (!node->variable || fixed_.contains(node->variable));
        });
        return holds;
    }

    std::set<Var> fixed_;  // once loops are unrolled
    std::set<BufferRef> in_memory_;
};

// Each row is first read into names, or the compiler turns the choice back into an index.
thread::Block picking(thread::Move move, Span span) {
    const BufferRef array = move.source.buffer;
    const int64_t length = RunTimeIndices::row_length(move);
    const BufferRef picked = make_buffer(array->name + "_row", array->dtype, Scope::local, {length}, true);
    const Var place = make_index("place", length);
    thread::Block choice;
    Expr value;
    for (int64_t first = 0; first + length <= element_count(static_shape(*array)); first += length) {
        const Var held = make_variable(array->name + "_value", array->dtype);
        choice.push_back({thread::Let{held, load(array, {use(place) + first})}, span});
        value = value ? select(equal(move.source.index, first), use(held), value) : use(held);
    }
    choice.push_back({thread::Store{{picked, use(place)}, value}, span});
    move.source = {picked, integer(0)};
    return {{thread::Declare{picked}, span},
            {thread::For{place, integer(0), integer(length), 1, true, std::move(choice)}, span},
            {std::move(move), span}};
}

}  // namespace

thread::Kernel select_registers(thread::Kernel kernel, const Context& context) {
    if (!context.rules.register_selects) {
        return kernel;
    }
    const RunTimeIndices indices(kernel);
    rewrite_statements(kernel.body, [&](thread::Statement statement, thread::Block& result) {
        if (const thread::Move* move = indices.picked_row(statement)) {
            context.remarks.explain(
                statement.span,
                say("Its row of `{0}` is picked by selects, so that the array stays in registers.",
                    move->source.buffer->name),
                &Rules::register_selects);
            append(result, picking(*move, statement.span));
        } else {
            result.push_back(std::move(statement));
        }
    });
    return kernel;
}

}  // namespace warpglass
