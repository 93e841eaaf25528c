// The experts of a mixture differ in length, so a block for each leaves most multiprocessors waiting for the
// longest. Instead, W blocks walk all the groups, and take every W-th tile:
//
//     dealt = 0
//     for each group:
//         count = its trips * the blocks that have the same trips
//         for unit in range((block - dealt) % W, count, W):  one iteration of one of those blocks
//         dealt = (dealt + count) % W
#include <algorithm>

#include "core/analysis/iterations.h"
#include "core/analysis/occupancy.h"
#include "core/ir/index.h"
#include "core/lower/schedule/grids.h"
#include "core/lower/storage.h"

namespace warpglass {
namespace {

class Dealing {
public:
    Dealing(const tile::Kernel& source, const Context& context)
        : source_(source),
          context_(context),
          loop_(std::get<tile::For>(source.body.back().node)),
          written_(tile::written_tensors(source)) {
        tile::for_each_statement(source.body,
                                 [&](const tile::Statement& statement) { names_.add(statement); });
        trips_ = names_.written_out(loop_.stop - loop_.start);
        for (size_t axis = 0; axis < source.grid.size(); ++axis) {
            (depends_on(trips_, source.block_indices[axis]) ? group_axes_ : free_axes_).push_back(axis);
        }
    }

    bool is_possible() const {
        const auto names_an_input = [&](const tile::Statement& statement) {
            const auto* let = std::get_if<tile::Let>(&statement.node);
            return let != nullptr && reads_only_inputs(let->value, written_);
        };
        constexpr int64_t most_groups = 1024;  // every block walks through them all
        return loop_.step == 1 && loop_.stages <= 1 && count_of(group_axes_) <= most_groups &&
               trips_->dtype == DType::int32 && trips_->reads_memory && reads_only_inputs(trips_, written_) &&
               !depends_on_any(trips_, variables_bound_in(source_.body)) && count_of(group_axes_) > 1 &&
               std::all_of(source_.body.begin(), source_.body.end() - 1, names_an_input) &&
               tile::any_statement(loop_.body, is_one_of<tile::Gemm>) &&
               std::ranges::none_of(
                   source_.buffers,
                   [&](const BufferRef& buffer) { return needs_old_values(loop_.body, buffer); }) &&
               std::ranges::all_of(written_, [&](const BufferRef& tensor) {
                   return most_trips(tensor) >= 2 * count_of(group_axes_);
               });
    }

    tile::Kernel dealt_out() const {
        const int64_t free = count_of(free_axes_);
        const int64_t pair =
            context_.target.has_clusters() && free % 2 == 0 && extent(free_axes_.front()) % 2 == 0 ? 2 : 1;
        const int64_t takers = int64_t{context_.target.multiprocessors} * resident_blocks() / pair;
        tile::Kernel kernel = source_;
        kernel.grid = {integer(pair), integer(takers), integer(1)};
        kernel.block_indices = {make_index("in_pair", pair), make_index("taker", takers), make_index("_", 1)};
        kernel.panel_size = 0;
        const BufferRef counter =
            kernel.buffers.emplace_back(make_buffer("dealt", DType::int32, Scope::local, {1}, true));
        const Expr dealt = load(counter, {integer(0)});

        const Var group = make_index("group_number", count_of(group_axes_));
        const Var unit = make_index("unit", max_dynamic_size);
        tile::Block outer = indices_from(use(group), group_axes_);
        tile::Block inner =
            indices_from(use(unit) % (free / pair) * pair + use(kernel.block_indices[0]), free_axes_);
        for (auto named = source_.body.begin(); named + 1 != source_.body.end(); ++named) {
            (depends_on_any(std::get<tile::Let>(named->node).value, variables_bound_in(inner)) ? inner
                                                                                               : outer)
                .push_back(*named);
        }
        inner.push_back(at(
            tile::Let{loop_.variable, cast(loop_.start + use(unit) / (free / pair), loop_.variable->dtype)}));
        append(inner, loop_.body);
        const Var count = make_index("units", max_dynamic_size);
        const Expr capped = binary(Op::minimum, binary(Op::maximum, trips_, integer(0)),
                                   integer((max_dynamic_size - takers) / free));
        outer.push_back(at(tile::Let{count, capped * (free / pair)}));
        outer.push_back(at(tile::For{.variable = unit,
                                     .start = (use(kernel.block_indices[1]) - dealt) % takers,
                                     .stop = use(count),
                                     .step = takers,
                                     .body = std::move(inner),
                                     .is_independent = true}));
        outer.push_back(at(tile::Store{counter, {integer(0)}, (dealt + use(count)) % takers}));
        kernel.body = {at(tile::Store{counter, {integer(0)}, integer(0)}),
                       at(tile::For{.variable = group,
                                    .start = integer(0),
                                    .stop = integer(count_of(group_axes_)),
                                    .body = std::move(outer),
                                    .is_independent = true})};
        context_.remarks.explain_kernel(
            say("The loop of line {0} takes its length from data, and its iterations are independent. So "
                "those of all blocks are dealt out in turn to {1} blocks, which then have the same work.",
                source_.body.back().span.line, takers * pair),
            &Rules::even_tiles);
        return kernel;
    }

private:
    tile::Statement at(tile::Node node) const { return {std::move(node), source_.body.back().span}; }
    int64_t extent(size_t axis) const { return as_integer(source_.grid[axis]).value(); }

    int64_t count_of(const std::vector<size_t>& axes) const {
        int64_t count = 1;
        for (const size_t axis : axes) {
            count *= extent(axis);
        }
        return count;
    }

    tile::Block indices_from(Expr number, const std::vector<size_t>& axes) const {
        tile::Block names;
        for (const size_t axis : axes) {
            const Var& index = source_.block_indices[axis];
            names.push_back(at(tile::Let{index, cast(simplify(number % extent(axis)), index->dtype)}));
            number = number / extent(axis);
        }
        return names;
    }

    int resident_blocks() const {
        const auto registers = static_cast<int>(std::min<int64_t>(
            declared_registers(source_) + 2 * int64_t{address_registers}, max_thread_registers));
        return std::max(
            blocks_that_fit(context_.target, {source_.threads, registers, declared_shared_bytes(source_)}),
            1);
    }

    // How many iterations the tensor has room for. 0 unless one statement writes it, and each iteration has
    // its own stretch along some axis.
    int64_t most_trips(const BufferRef& tensor) const {
        int64_t most = 0;
        const auto along = [&](const BufferRef& buffer, const std::vector<Expr>& indices,
                               const Shape& extents) {
            for (size_t axis = 0; buffer == tensor && axis < indices.size(); ++axis) {
                const int64_t stride = stride_of(names_.written_out(indices[axis]), extents[axis]);
                most = stride > 0 ? std::max(most, tensor->shape[axis]->bounds.high / stride) : most;
            }
        };
        tile::for_each_statement(loop_.body, [&](const tile::Statement& statement) {
            if (const auto* store = std::get_if<tile::Store>(&statement.node)) {
                along(store->buffer, store->indices, Shape(store->indices.size(), 1));
            } else if (const auto* copy = std::get_if<tile::Copy>(&statement.node)) {
                along(copy->target.buffer, copy->target.offsets, copy->target.extents);
            }
        });
        return tile::count_accesses(source_.body, tensor) == 1 ? most : 0;
    }

    // 0 unless the index stays within the stride's length of where its iteration starts.
    int64_t stride_of(const Expr& index, int64_t length) const {
        Expr start = index;
        for (const Var& inner : variables_bound_in(loop_.body)) {
            start = substitute(start, inner, integer(0));
        }
        const Expr next = substitute(start, loop_.variable, use(loop_.variable) + 1);
        const int64_t stride = as_integer(simplify(next - start)).value_or(0);
        const Interval within = simplify(index - start)->bounds;
        return reads_only_inputs(index, written_) && within.low >= 0 && within.high <= stride - length
                   ? stride
                   : 0;
    }

    const tile::Kernel& source_;
    const Context& context_;
    const tile::For& loop_;
    std::set<BufferRef> written_;
    Definitions names_;
    Expr trips_;
    std::vector<size_t> group_axes_;  // of the grid, along which the trips differ
    std::vector<size_t> free_axes_;
};

}  // namespace

int64_t movable_blocks(const tile::Program& program) {
    if (program.kernels.size() != 1) {
        return 0;
    }
    const tile::Kernel& kernel = program.kernels.front();
    const auto is_tied = [&](const tile::Statement& statement) {
        return !is_one_of<tile::Let, tile::Store, tile::For, tile::Parallel, tile::If, tile::Copy, tile::Fill,
                          tile::Gemm, tile::Reduce>(statement) ||
               tile::uses_barrier(statement);
    };
    const auto is_thread_bound = [&](const tile::Statement& statement) {
        return tile::mentions(statement, kernel.thread_index);
    };
    const auto may_alias = [](const BufferRef& tensor) {
        return tensor->may_overlap || tensor->pointee_pitch;
    };
    if (kernel.cluster_size > 1 || tile::any_statement(kernel.body, is_tied) ||
        std::ranges::any_of(kernel.body, is_thread_bound) ||
        std::ranges::any_of(program.tensors, may_alias)) {
        return 0;
    }
    int64_t blocks = 1;
    for (const Expr& extent : kernel.grid) {
        blocks = saturating_multiply(blocks, std::max<int64_t>(as_integer(extent).value_or(0), 0));
    }
    return blocks <= max_grid_yz ? blocks : 0;
}

std::optional<tile::Program> even_out_tiles(const tile::Program& program, const Context& context) {
    if (!context.rules.even_tiles || movable_blocks(program) == 0) {
        return std::nullopt;
    }
    const tile::Kernel& source = program.kernels.front();
    if (source.body.empty() || !is_one_of<tile::For>(source.body.back())) {
        return std::nullopt;
    }
    const Dealing dealing(source, context);
    if (!dealing.is_possible()) {
        return std::nullopt;
    }
    tile::Program result = program;
    result.kernels = {dealing.dealt_out()};
    return result;
}

}  // namespace warpglass
