#include "core/lower/layouts/named_elements.h"

#include <algorithm>

#include "core/ir/index.h"
#include "core/layout/partition.h"

namespace warpglass {
namespace {

// Each takes a register in each iteration.
constexpr int64_t most_elements = 16;

bool indexes_with(const tile::Block& block, const BufferRef& buffer, const Var& variable) {
    return std::ranges::any_of(tile::all_accesses(block), [&](const tile::Access& access) {
        return access.buffer == buffer && std::ranges::any_of(access.indices, [&](const Expr& index) {
                   return depends_on(index, variable);
               });
    });
}

void replace_names(tile::Block& block) {
    for (size_t at = block.size(); at-- > 0;) {
        for (tile::Block* child : tile::child_blocks(block[at])) {
            replace_names(*child);
        }
        if (const auto* let = std::get_if<tile::Let>(&block[at].node);
            let != nullptr && is_integer(let->value->dtype) && !let->value->reads_memory) {
            const tile::Let replaced = *let;
            block.erase(block.begin() + static_cast<ptrdiff_t>(at));
            tile::substitute_in(block, replaced.variable, replaced.value);
        }
    }
}

void write_out_loops(tile::Block& block, const BufferRef& buffer) {
    rewrite_statements(block, [&](tile::Statement statement, tile::Block& result) {
        const auto* loop = std::get_if<tile::For>(&statement.node);
        const std::optional<int64_t> first = loop != nullptr ? as_integer(loop->start) : std::nullopt;
        const std::optional<int64_t> stop = loop != nullptr ? as_integer(loop->stop) : std::nullopt;
        if (!first || !stop || loop->step < 0 || *stop - *first > most_elements * loop->step ||
            !indexes_with(loop->body, buffer, loop->variable) ||
            tile::any_statement(loop->body,
                                [](const tile::Statement& inner) { return is_one_of<tile::Break>(inner); })) {
            result.push_back(std::move(statement));
            return;
        }
        for (int64_t value = *first; value < *stop; value += loop->step) {
            tile::If scope{boolean(true), loop->body};
            tile::substitute_in(scope.then_body, loop->variable, integer(value, loop->variable->dtype));
            result.push_back({std::move(scope), statement.span});
        }
    });
}

bool are_apart(const tile::Access& left, const tile::Access& right) {
    for (size_t axis = 0; axis < left.indices.size(); ++axis) {
        if (const Interval gap = simplify(left.indices[axis] - right.indices[axis])->bounds;
            gap.low > 0 || gap.high < 0) {
            return true;
        }
    }
    return false;
}

}  // namespace

std::optional<std::vector<tile::Access>> name_elements(tile::Parallel& loop, const BufferRef& buffer) {
    replace_names(loop.body);
    write_out_loops(loop.body, buffer);
    const auto binds_an_index = [&](const tile::Statement& statement) {
        const Var bound = tile::variable_bound_by(statement);
        return bound && indexes_with(loop.body, buffer, bound);
    };
    if (tile::any_statement(loop.body, binds_an_index)) {
        return std::nullopt;
    }
    std::vector<tile::Access> elements;
    for (const tile::Access& access : tile::all_accesses(loop.body)) {
        const auto known = std::ranges::find_if(
            elements, [&](const tile::Access& other) { return same_element(other, access); });
        if (known != elements.end()) {
            known->writes = known->writes || access.writes;
        } else if (access.buffer == buffer) {
            elements.push_back(access);
        }
    }
    const auto is_open = [&](const tile::Access& element) {
        const auto may_be_it = [&](const tile::Access& other) {
            return &other != &element && !are_apart(element, other);
        };
        return std::ranges::any_of(element.indices, [](const Expr& index) { return index->reads_memory; }) ||
               (element.writes && std::ranges::any_of(elements, may_be_it));
    };
    return std::ssize(elements) > most_elements || std::ranges::any_of(elements, is_open)
               ? std::nullopt
               : std::optional(elements);
}

}  // namespace warpglass
