// A parallel loop beside a gemm often reads a few scales straight from a tensor, and waits for them in every
// iteration. A row of them becomes a copy, which the pipeline issues ahead, and the
// columns of all iterations one copy before the loop. A single one, or one for each of
// the tile's rows, is read by a statement of its own, which can run while the gemm does.
#include <algorithm>

#include "core/analysis/iterations.h"
#include "core/analysis/occupancy.h"
#include "core/analysis/ranges.h"
#include "core/ir/index.h"
#include "core/lower/normalize/passes.h"
#include "core/lower/select/copy_selection.h"
#include "core/lower/storage.h"
#include "core/types/tensor.h"

namespace warpglass {
namespace {

// A larger one could cost a resident block.
constexpr int64_t most_staged_bytes = 2048;
constexpr int64_t most_bytes_at_once = 32 << 10;

class EarlyLoads {
public:
    EarlyLoads(tile::Kernel& kernel, const Context& context, const Uniformity& uniformity,
               const tile::For& pipelined)
        : kernel_(kernel),
          context_(context),
          uniformity_(uniformity),
          counter_(pipelined.variable),
          stages_(pipelined.stages),
          written_(changing_tensors(kernel)),
          unknown_(variables_bound_in(pipelined.body)) {}

    // What is to come before the loop.
    tile::Block before;

    tile::Block rewritten(tile::Block body) {
        for (tile::Statement& statement : body) {
            names_.add(statement);
            if (auto* loop = std::get_if<tile::Parallel>(&statement.node)) {
                take_loads(statement.span, *loop);
            }
            follows_a_gemm_ = follows_a_gemm_ || is_one_of<tile::Gemm>(statement);
            result_.push_back(std::move(statement));
        }
        append(first_, std::move(result_));
        return std::move(first_);
    }

private:
    void take_loads(Span span, tile::Parallel& loop) {
        std::vector<std::pair<Expr, Expr>> taken;
        const auto take = [&](const Expr& node) {
            if (!node->buffer || !reads_only_inputs(node, written_)) {
                return node;
            }
            const auto known =
                std::ranges::find_if(taken, [&](const auto& pair) { return same(pair.first, node); });
            return known != taken.end() ? known->second
                                        : taken.emplace_back(node, early(span, loop, node)).second;
        };
        tile::change_each_statement(loop.body, [&](tile::Statement& statement) {
            if (is_one_of<tile::Let, tile::Store>(statement)) {
                tile::for_each_expr(statement, [&](Expr& expr) { expr = rewrite(expr, take); });
            }
            names_.add(statement);
        });
    }

    // What stands for the load in the loop.
    Expr early(Span span, const tile::Parallel& loop, const Expr& original) {
        const Expr value = simplify(names_.written_out(original));
        std::vector<Var> unknown = unknown_;
        std::erase_if(unknown, [&](const Var& each) { return std::ranges::count(loop.variables, each) > 0; });
        if (!depends_on(value, counter_) || depends_on_any(value, unknown) ||
            !reads_only_inputs(value, written_) ||
            !uniformity_.is_uniform(at_origin(value, loop.variables))) {
            return original;
        }
        Expr staged = in_shared_memory(span, loop.variables, value, result_);
        if (std::vector<Var> all = loop.variables;
            !staged && depends_on_any(value, all) && counter_->bounds.low == 0) {
            all.push_back(counter_);
            staged = in_shared_memory(span, all, value, before);
        }
        const bool is_by_row = loop.variables.size() == 2 && !depends_on(value, loop.variables[1]);
        if (follows_a_gemm_ && is_by_row && !staged) {
            return in_registers(span, loop, value->buffer->name, value);
        }
        return staged ? staged : original;
    }

    static Expr at_origin(Expr expr, const std::vector<Var>& variables) {
        for (const Var& variable : variables) {
            expr = substitute(expr, variable, integer(0));
        }
        return simplify(expr);
    }

    bool can_be_copied(const tile::Region& box, int stages) const {
        const auto has_elements = [&](const Expr& extent) {
            return as_assumed(kernel_, extent)->bounds.low > 0;
        };
        const Expr safe = safe_value(kernel_, box.buffer);
        const int64_t bytes = padded_bytes(box.buffer->dtype, element_count(box.extents));
        return context_.target.has_cp_async && box.extents.back() > 1 &&
               bytes <= (stages > 1 ? most_staged_bytes : most_bytes_at_once) &&
               box.buffer->strides.empty() && std::ranges::all_of(box.buffer->shape, has_elements) &&
               safe->kind == ExprKind::constant && safe->bits == 0 &&
               !misalignment(kernel_, box, box, chunk_bytes) &&
               declared_shared_bytes(kernel_) + staged_bytes_ + bytes * stages <=
                   context_.target.block_shared_bytes;
    }

    // The box that the variables walk is copied at the end of `block`.
    Expr in_shared_memory(Span span, const std::vector<Var>& variables, const Expr& value,
                          tile::Block& block) {
        const int stages = &block == &before ? 1 : stages_;
        tile::Region box{.buffer = value->buffer, .span = span};
        Shape shape;
        std::vector<Expr> within;
        for (const Expr& index : value->arguments) {
            const Expr distance = simplify(index - box.offsets.emplace_back(at_origin(index, variables)));
            if (index->dtype != DType::int32 || distance->bounds.low != 0 || distance->reads_memory ||
                distance->bounds.high >= most_staged_bytes) {
                return nullptr;
            }
            if (box.extents.emplace_back(distance->bounds.high + 1) > 1) {
                shape.push_back(box.extents.back());
                within.push_back(distance);
            }
        }
        if (shape.empty() || !can_be_copied(box, stages)) {
            return nullptr;
        }
        const BufferRef staged =
            new_buffer(value->buffer->name + "_staged", value->dtype, Scope::shared, shape, span);
        staged_bytes_ += declared_bytes(*staged) * (stages - 1);
        block.push_back({tile::Copy{box, tile::whole(staged)}, span, "copy"});
        context_.remarks.explain(
            span,
            stages > 1
                ? say("The values that it needs of `{0}` come with the loop's stages.", value->buffer->name)
                : say("The values that it needs of `{0}` are loaded at once, before the loop.",
                      value->buffer->name),
            &Rules::loads_ahead);
        return load(staged, within);
    }

    Expr in_registers(Span span, const tile::Parallel& loop, const std::string& name, const Expr& value) {
        context_.remarks.explain(
            span, say("`{0}` is read beforehand, so that the load can run beside a gemm.", name),
            &Rules::loads_ahead);
        const Var& row = loop.variables[0];
        if (!depends_on(value, row)) {
            const Var early = make_variable(name + "_early", value->dtype);
            first_.push_back({tile::Let{early, value}, span});
            unknown_.push_back(early);
            return use(early);
        }
        const BufferRef held =
            new_buffer(name + "_early", value->dtype, Scope::fragment, {loop.extents[0]}, span);
        const Var own = make_index(row->name, loop.extents[0]);
        const tile::Store store{held, {use(own)}, substitute(value, row, use(own))};
        first_.push_back({tile::Parallel{{own}, {loop.extents[0]}, {{store, span}}}, span, "Parallel"});
        return load(held, {use(row)});
    }

    BufferRef new_buffer(std::string name, DType dtype, Scope scope, const Shape& shape, Span span) {
        return kernel_.buffers.emplace_back(make_buffer(std::move(name), dtype, scope, shape, true, span));
    }

    tile::Kernel& kernel_;
    const Context& context_;
    const Uniformity& uniformity_;
    Var counter_;
    int stages_;
    std::set<BufferRef> written_;
    std::vector<Var> unknown_;  // those that are left once names are written out
    Definitions names_;
    tile::Block first_;  // loads into registers
    tile::Block result_;
    int64_t staged_bytes_ = 0;
    bool follows_a_gemm_ = false;
};

}  // namespace

tile::Kernel load_ahead(tile::Kernel kernel, const Context& context) {
    const auto orders_itself = [](const tile::Statement& statement) {
        return is_one_of<tile::Role, tile::Break, ForeignCall>(statement) || tile::uses_barrier(statement) ||
               tile::orders_memory(statement);
    };
    if (!context.rules.loads_ahead || tile::any_statement(kernel.body, orders_itself)) {
        return kernel;
    }
    const Uniformity uniformity(kernel);
    tile::Block body = kernel.body;
    rewrite_statements(body, [&](tile::Statement statement, tile::Block& result) {
        auto* loop = std::get_if<tile::For>(&statement.node);
        if (loop != nullptr && loop->stages > 1 && loop->step > 0 &&
            std::ranges::any_of(loop->body, is_one_of<tile::Gemm>)) {
            EarlyLoads loads(kernel, context, uniformity, *loop);
            loop->body = loads.rewritten(loop->body);
            append(result, std::move(loads.before));
        }
        result.push_back(std::move(statement));
    });
    kernel.body = std::move(body);
    return kernel;
}

}  // namespace warpglass
