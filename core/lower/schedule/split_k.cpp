#include <algorithm>

#include "core/analysis/iterations.h"
#include "core/analysis/latency.h"
#include "core/analysis/ranges.h"
#include "core/ir/index.h"
#include "core/layout/partition.h"

#include "core/lower/schedule/grids.h"
#include "core/lower/storage.h"
#include "core/types/tensor.h"

namespace warpglass {
namespace {

// A thread of the second kernel loads all the parts of its values at once.
constexpr int64_t most_parts = 32;
constexpr int64_t fewest_trips = 4;
constexpr int joining_threads = 128;

bool clears(const tile::Statement& statement, const BufferRef& buffer) {
    const auto* fill = std::get_if<tile::Fill>(&statement.node);
    return fill != nullptr && overwrites(statement, buffer) && fill->value->kind == ExprKind::constant &&
           fill->value->bits == 0;
}

// Whether all that the statement itself does with the buffer is to add to it.
bool only_adds_to(const tile::Statement& statement, const BufferRef& buffer) {
    const auto uses = std::ranges::count(tile::own_accesses(statement), buffer, &tile::Access::buffer);
    if (const auto* gemm = std::get_if<tile::Gemm>(&statement.node);
        gemm != nullptr && gemm->c.buffer == buffer) {
        return uses == 1 && is_constant(gemm->clear, 0);
    }
    if (const auto* store = std::get_if<tile::Store>(&statement.node);
        store != nullptr && store->buffer == buffer) {
        return uses == 2 && is_operation(store->value, Op::add) &&
               std::ranges::any_of(store->value->arguments, [&](const Expr& term) {
                   return same(term, load(buffer, store->indices));
               });
    }
    return uses == 0;
}

// A kernel as names and fills, a pipelined loop that only sums, and an epilogue that takes each element
// alone.
class SumSplit {
public:
    SumSplit(const tile::Program& program, const Context& context)
        : program_(program),
          source_(program.kernels.front()),
          context_(context),
          tiles_(movable_blocks(program)),
          written_(tile::written_tensors(source_)) {}

    bool is_possible() {
        const auto place = std::ranges::find_if_not(source_.body, is_one_of<tile::Let, tile::Fill>);
        if (place == source_.body.end() || !is_one_of<tile::For>(*place)) {
            return false;
        }
        opening_.assign(source_.body.begin(), place);
        summing_ = *place;
        epilogue_.assign(place + 1, source_.body.end());
        trips_ = as_integer(simplify(loop().stop - loop().start)).value_or(0);
        if (loop().stages == 0 || loop().step != 1 || trips_ < 2 * fewest_trips ||
            !tile::any_statement(loop().body, is_one_of<tile::Gemm>)) {
            return false;
        }
        clear_beforehand();
        return find_sums() && has_elementwise_epilogue();
    }

    // 1 where a second launch would cost more than it gains.
    int64_t best_parts() const {
        int64_t best = 1;
        for (int64_t parts = 2; parts <= std::min(most_parts, trips_ / fewest_trips); ++parts) {
            best = cycles_with(parts) < cycles_with(best) ? parts : best;
        }
        const int64_t gain = cycles_with(1) - cycles_with(best);
        return gain >= 2 * launch_cycles && gain * 6 >= cycles_with(1)
                   ? ceil_div(trips_, ceil_div(trips_, best))
                   : 1;
    }

    tile::Program split(int64_t parts) && {
        tile::Program result = program_;
        for (const BufferRef& sum : sums_) {
            parts_of_[sum] = result.tensors.emplace_back(
                make_buffer(unused_name(sum->name + "_parts"), sum->dtype, Scope::global,
                            {parts, tiles_, shape_[0], shape_[1]}, true, sum->span));
        }
        context_.remarks.explain_kernel(
            say("The grid's {0} blocks would leave multiprocessors idle, so the sum of line {1} is split "
                "into {2} parts, each with a block of its own. A second launch adds them in a fixed order, "
                "and does what follows the loop.",
                tiles_, summing_.span.line, parts),
            &Rules::split_k);
        result.kernels = {summing_kernel(parts), joining_kernel(parts)};
        return result;
    }

private:
    const tile::For& loop() const { return std::get<tile::For>(summing_.node); }
    int64_t grid_extent(size_t axis) const { return as_integer(source_.grid[axis]).value(); }

    std::string unused_name(std::string name) const {
        while (std::ranges::count(program_.tensors, name, &Buffer::name) +
                   std::ranges::count(program_.scalars, name, &Variable::name) >
               0) {
            name += "_";
        }
        return name;
    }

    // `clear_accum=(k == 0)` is a fill before the loop.
    void clear_beforehand() {
        tile::Block& body = std::get<tile::For>(summing_.node).body;
        const Expr is_first = simplify(binary(Op::equal, use(loop().variable), loop().start));
        for (tile::Statement& statement : body) {
            auto* gemm = std::get_if<tile::Gemm>(&statement.node);
            if (gemm != nullptr && same(simplify(gemm->clear), is_first) &&
                tile::count_accesses(body, gemm->c.buffer) == 1) {
                gemm->clear = boolean(false);
                opening_.push_back({tile::Fill{gemm->c, constant(0, gemm->c.buffer->dtype)}, statement.span});
            }
        }
    }

    static bool ends_cleared(const tile::Block& block, const BufferRef& buffer) {
        const auto last = std::find_if(block.rbegin(), block.rend(), [&](const tile::Statement& statement) {
            return tile::count_accesses({statement}, buffer) > 0;
        });
        return last != block.rend() && clears(*last, buffer);
    }

    // Every other buffer must be the same at the start of each iteration, or not matter then.
    bool find_sums() {
        const tile::Block& body = loop().body;
        const auto touches_a_result = [&](const BufferRef& tensor) {
            return tile::count_accesses(opening_, tensor) + tile::count_accesses(body, tensor) > 0;
        };
        for (const BufferRef& buffer : source_.buffers) {
            const bool starts_cleared = ends_cleared(opening_, buffer);
            const bool is_sum =
                starts_cleared && buffer->scope == Scope::fragment && buffer->shape.size() == 2 &&
                (buffer->dtype == DType::float32 || buffer->dtype == DType::int32) &&
                !tile::any_statement(
                    body, [&](const tile::Statement& statement) { return !only_adds_to(statement, buffer); });
            const bool is_left = needs_old_values(epilogue_, buffer);
            if (is_sum && is_left) {
                sums_.push_back(buffer);
                shape_ = static_shape(*buffer);
            } else if (is_left || buffer->alias_of ||
                       (tile::writes(body, buffer) && needs_old_values(body, buffer) &&
                        !(starts_cleared && ends_cleared(body, buffer)))) {
                return false;
            }
        }
        return !sums_.empty() && std::ranges::none_of(written_, touches_a_result);
    }

    static std::optional<tile::Parallel> as_loop(const tile::Statement& statement) {
        const auto* copy = std::get_if<tile::Copy>(&statement.node);
        const auto* loop = std::get_if<tile::Parallel>(&statement.node);
        return copy != nullptr   ? std::optional(loop_of(*copy))
               : loop != nullptr ? std::optional(*loop)
                                 : std::nullopt;
    }

    // The variable that picks the row, if each iteration has one and the same element of every on-chip
    // buffer.
    Var row_of(const tile::Parallel& loop) const {
        Var row;
        for (const tile::Access& access : tile::all_accesses(loop.body)) {
            if (access.buffer->scope == Scope::global) {
                continue;
            }
            const std::optional<WalkedBox> box = box_of({}, loop, access);
            if (!box || box->order.size() != 2 || static_shape(*access.buffer) != shape_ ||
                !is_whole(box->region) || access.buffer->scope == Scope::local ||
                (row && row != loop.variables[box->order[0]])) {
                return nullptr;
            }
            row = loop.variables[box->order[0]];
        }
        return row;
    }

    bool has_elementwise_epilogue() const {
        const auto is_elementwise = [&](const tile::Statement& statement) {
            const std::optional<tile::Parallel> loop = as_loop(statement);
            return loop && row_of(*loop);
        };
        const auto names_an_input = [&](const tile::Statement& statement) {
            const auto* let = std::get_if<tile::Let>(&statement.node);
            return let != nullptr && reads_only_inputs(let->value, written_);
        };
        const auto has_one_user = [&](const BufferRef& tensor) {
            return std::ranges::count_if(epilogue_, [&](const tile::Statement& statement) {
                       return tile::count_accesses({statement}, tensor) > 0;
                   }) == 1;
        };
        return std::ranges::all_of(opening_,
                                   [&](const tile::Statement& statement) {
                                       return is_one_of<tile::Fill>(statement) || names_an_input(statement);
                                   }) &&
               std::ranges::all_of(epilogue_,
                                   [&](const tile::Statement& statement) {
                                       return is_elementwise(statement) || names_an_input(statement);
                                   }) &&
               std::ranges::all_of(written_, has_one_user);
    }

    int64_t cycles_with(int64_t parts) const {
        int64_t multiplying = 0;
        int64_t loaded_bytes = 0;
        int64_t distinct_bytes = 0;
        tile::for_each_statement(loop().body, [&](const tile::Statement& statement) {
            const auto* copy = std::get_if<tile::Copy>(&statement.node);
            if (const auto* gemm = std::get_if<tile::Gemm>(&statement.node)) {
                multiplying += element_count(gemm->c.extents) *
                               gemm->b.extents.end()[gemm->transpose_b ? -1 : -2] /
                               context_.target.tensor_products(storage_bits(gemm->a.buffer->dtype));
            } else if (copy != nullptr && copy->source.buffer->scope == Scope::global) {
                const Buffer& tensor = *copy->source.buffer;
                int64_t elements = 1;
                for (const Expr& extent : tensor.shape) {
                    elements = saturating_multiply(elements, extent->bounds.high);
                }
                loaded_bytes += padded_bytes(tensor.dtype, element_count(copy->source.extents));
                distinct_bytes += padded_bytes(
                    tensor.dtype, std::min(elements, element_count(copy->source.extents) * trips_ * tiles_));
            }
        });
        const int64_t places = context_.target.multiprocessors;
        const int64_t busiest = ceil_div(tiles_ * parts, places) * ceil_div(trips_, parts) *
                                std::max(multiplying, loaded_bytes / global_bytes_a_cycle);
        const int64_t floor = distinct_bytes / (places * memory_bytes_a_cycle);
        const int64_t joined_bytes =
            2 * tiles_ * parts * std::ssize(sums_) * padded_bytes(DType::float32, element_count(shape_));
        return std::max(busiest, floor) + std::min(busiest, floor) / 4 +
               (parts == 1 ? 0 : launch_cycles + joined_bytes / (places * memory_bytes_a_cycle));
    }

    // With `times` as many blocks along the first axis. Returns which of them a block is.
    Expr widen(tile::Kernel& kernel, int64_t times, const std::string& name) const {
        const Var block = make_index("block", grid_extent(0) * times);
        const Var share = make_index(name, times);
        kernel.grid[0] = integer(grid_extent(0) * times);
        kernel.block_indices[0] = block;
        kernel.panel_size = 0;
        const Var& own = source_.block_indices[0];
        kernel.body = {
            {tile::Let{own, cast(simplify(use(block) % grid_extent(0)), own->dtype)}, source_.span},
            {tile::Let{share, simplify(use(block) / grid_extent(0))}, source_.span}};
        return use(share);
    }

    Expr tile_number() const {
        const auto& [x, y, z] = source_.block_indices;
        return simplify(cast((use(z) * grid_extent(1) + use(y)) * grid_extent(0) + use(x), DType::int32));
    }

    tile::Kernel summing_kernel(int64_t parts) const {
        tile::Kernel kernel = source_;
        const Expr part = widen(kernel, parts, "part");
        append(kernel.body, opening_);
        auto& own = std::get<tile::For>(kernel.body.emplace_back(summing_).node);
        const int64_t length = ceil_div(trips_, parts);
        own.start = simplify(own.start + part * length);
        own.stop = simplify(binary(Op::minimum, own.start + length, own.stop));
        for (const BufferRef& sum : sums_) {
            const tile::Region place{parts_of_.at(sum),
                                     {part, tile_number(), integer(0), integer(0)},
                                     {1, 1, shape_[0], shape_[1]}};
            kernel.body.push_back({tile::Copy{tile::whole(sum), place}, summing_.span, "copy"});
        }
        return kernel;
    }

    // Each block takes a band of a tile's rows, about 16 bytes for each thread.
    tile::Kernel joining_kernel(int64_t parts) const {
        int64_t rows = std::clamp<int64_t>(int64_t{4} * joining_threads / shape_[1], 1, shape_[0]);
        while (shape_[0] % rows != 0) {
            --rows;
        }
        tile::Kernel kernel{.span = source_.span,
                            .grid = source_.grid,
                            .block_indices = source_.block_indices,
                            .threads = joining_threads,
                            .thread_index = make_index(tile::thread_index_name, joining_threads),
                            .safe_values = source_.safe_values,
                            .fast_math = source_.fast_math};
        const Expr first_row = widen(kernel, shape_[0] / rows, "band") * rows;
        if (context_.rules.early_launch && context_.target.has_tma) {
            kernel.body.insert(kernel.body.begin(), {tile::WaitForPreviousKernel{}, source_.span});
        }
        std::ranges::copy_if(opening_, std::back_inserter(kernel.body), is_one_of<tile::Let>);
        std::map<BufferRef, BufferRef> bands;
        for (const BufferRef& buffer : source_.buffers) {
            if (tile::count_accesses(epilogue_, buffer) > 0) {
                bands[buffer] = kernel.buffers.emplace_back(make_buffer(
                    buffer->name, buffer->dtype, Scope::fragment, {rows, shape_[1]}, true, buffer->span));
            }
        }
        for (const BufferRef& sum : sums_) {
            const std::vector variables{make_index("i", rows), make_index("j", shape_[1])};
            Expr total;
            for (int64_t part = 0; part < parts; ++part) {
                const Expr term = load(parts_of_.at(sum), {integer(part), tile_number(),
                                                           first_row + use(variables[0]), use(variables[1])});
                total = total ? operation(Op::add, {total, term}) : term;
            }
            const tile::Store store{bands.at(sum), {use(variables[0]), use(variables[1])}, total};
            kernel.body.push_back({tile::Parallel{variables, {rows, shape_[1]}, {{store, summing_.span}}},
                                   summing_.span, "Parallel"});
        }
        for (tile::Statement statement : epilogue_) {
            if (std::optional<tile::Parallel> loop = as_loop(statement)) {
                statement.node = in_band(std::move(*loop), bands, first_row, rows);
            }
            kernel.body.push_back(std::move(statement));
        }
        return kernel;
    }

    tile::Parallel in_band(tile::Parallel loop, const std::map<BufferRef, BufferRef>& bands,
                           const Expr& first_row, int64_t rows) const {
        const Var whole_row = row_of(loop);
        const Var row = make_index(whole_row->name, rows);
        const auto axis = std::ranges::find(loop.variables, whole_row) - loop.variables.begin();
        loop.variables[axis] = row;
        loop.extents[axis] = rows;
        const std::vector own{use(row), use(loop.variables[1 - axis])};
        tile::substitute_in(loop.body, whole_row, first_row + use(row));
        tile::change_each_statement(loop.body, [&](tile::Statement& statement) {
            tile::for_each_expr(statement, [&](Expr& expr) {
                expr = rewrite(expr, [&](const Expr& node) {
                    return bands.contains(node->buffer) ? load(bands.at(node->buffer), own) : node;
                });
            });
            std::visit(
                [&](auto& node) {
                    if constexpr (requires { node.indices; }) {
                        if (bands.contains(node.buffer)) {
                            node.buffer = bands.at(node.buffer);
                            node.indices = own;
                        }
                    }
                },
                statement.node);
        });
        return loop;
    }

    const tile::Program& program_;
    const tile::Kernel& source_;
    const Context& context_;
    int64_t tiles_;
    std::set<BufferRef> written_;
    tile::Block opening_;
    tile::Statement summing_;
    tile::Block epilogue_;
    int64_t trips_ = 0;
    std::vector<BufferRef> sums_;
    Shape shape_;  // of each of them
    std::map<BufferRef, BufferRef> parts_of_;
};

}  // namespace

std::optional<tile::Program> split_sums(const tile::Program& program, const Context& context) {
    if (const int64_t blocks = movable_blocks(program);
        !context.rules.split_k || blocks == 0 || blocks >= context.target.multiprocessors) {
        return std::nullopt;
    }
    SumSplit split(program, context);
    const int64_t parts = split.is_possible() ? split.best_parts() : 1;
    return parts > 1 ? std::optional(std::move(split).split(parts)) : std::nullopt;
}

}  // namespace warpglass
