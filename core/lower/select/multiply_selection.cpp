// Where the multiply instruction is chosen: tcgen05 or wgmma if its conditions hold, else the mma.sync rows
// that cover K.
#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <tuple>

#include "core/lower/layouts/tensor_memory_layouts.h"
#include "core/lower/select/gemm_fixes.h"
#include "core/lower/select/operand_transposes.h"
#include "core/lower/select/passes.h"
#include "core/lower/select/tcgen05_selection.h"
#include "core/lower/select/wgmma_selection.h"
#include "core/support/source_edits.h"

namespace warpglass {
namespace {

GemmTiling tiling_of(const tile::Gemm& gemm) {
    const GemmOperand b = operand_b(gemm);
    GemmTiling tiling;
    tiling.m = gemm.a.extents[operand_a(gemm).outer_axis()];
    tiling.n = gemm.b.extents[b.outer_axis()];
    tiling.k = gemm.b.extents[b.k_axis()];
    tiling.a = gemm.a.buffer->name;
    tiling.b = gemm.b.buffer->name;
    tiling.c = gemm.c.buffer->name;
    tiling.transpose_a = gemm.transpose_a;
    tiling.transpose_b = gemm.transpose_b;
    tiling.interleaved = gemm.interleaved;
    tiling.metadata = gemm.metadata ? gemm.metadata->buffer->name : "";
    return tiling;
}

// The rows that share the largest one's accumulator layout, deepest first, one for each depth.
Rows rows_that_mix(Rows rows) {
    std::ranges::stable_sort(rows, [](const Instruction* left, const Instruction* right) {
        return std::tuple(left->m * left->n, left->k) > std::tuple(right->m * right->n, right->k);
    });
    const Instruction* largest = rows.front();
    std::erase_if(rows, [&](const Instruction* row) { return row->c.fragment != largest->c.fragment; });
    rows.erase(std::unique(rows.begin(), rows.end(),
                           [](const auto* left, const auto* right) { return left->k == right->k; }),
               rows.end());
    return rows;
}

// Each depth divides the one before, so taking the deepest first leaves the least over.
void cover_depth(const Rows& rows, GemmTiling& tiling) {
    tiling.full_atom_k = rows.front()->k;
    tiling.left_over_k = tiling.k;
    for (const Instruction* row : rows) {
        if (tiling.left_over_k >= row->k) {
            tiling.depth.push_back({row, static_cast<int>(tiling.left_over_k / row->k)});
            tiling.left_over_k %= row->k;
        }
    }
}

// The least work for the busiest warp wins; the policy breaks ties.
void split_among_warps(const Instruction& row, int warps, tile::WarpPolicy policy, GemmTiling& tiling) {
    const int64_t down = ceil_div(tiling.m, row.m);
    const int64_t across = ceil_div(tiling.n, row.n);
    std::optional<std::pair<int64_t, int64_t>> best;
    for (int units_m = 1; units_m <= warps; ++units_m) {
        const int64_t repeats_m = ceil_div(down, units_m);
        const int64_t repeats_n = ceil_div(across, warps / units_m);
        const int64_t preference = policy == tile::WarpPolicy::full_row ? repeats_m
                                   : policy == tile::WarpPolicy::full_column
                                       ? repeats_n
                                       : repeats_m * row.m + repeats_n * row.n;
        const std::pair cost{repeats_m * repeats_n, preference};
        if (!best || cost <= *best) {
            best = cost;
            tiling.repeats_m = static_cast<int>(repeats_m);
            tiling.repeats_n = static_cast<int>(repeats_n);
        }
    }
    tiling.units_m = static_cast<int>(ceil_div(down, tiling.repeats_m));
    tiling.units_n = static_cast<int>(ceil_div(across, tiling.repeats_n));
}

void report_depth(const tile::Kernel& kernel, const Context& context, const tile::Statement& statement,
                  const Rows& rows, GemmChoice& choice) {
    const auto& gemm = std::get<tile::Gemm>(statement.node);
    const GemmTiling& tiling = choice.tiling;
    const int atom = tiling.full_atom_k;
    if (tiling.k % atom == 0) {
        return;
    }
    const Message depth = name_or(depth_origin(gemm), say("The tile's K"));
    const std::string_view dtype = name_of(gemm.a.buffer->dtype);
    const int least = rows.back()->k;
    const int64_t nearest = nearest_multiple(tiling.k, atom);
    Diagnostic found{Severity::warning,
                     Code::sub_atom,
                     statement.span,
                     {},
                     depth_fixes(kernel, context.text, gemm, tiling.k, atom)};
    if (tiling.left_over_k == 0) {
        found.message =
            say("{0} is {1}, but a full {2} multiply takes {3} values along K, so {4} of them go through a "
                "shallower, slower instruction. Use {5}.",
                depth, tiling.k, dtype, atom, tiling.k % atom, nearest);
    } else {
        found.severity = Severity::error;
        found.code = Code::gemm_k;
        found.message =
            std::abs(nearest_multiple(tiling.k, least) - tiling.k) == std::abs(nearest - tiling.k)
                ? say("{0} is {1}, but one {2} multiply takes {3} values along K, so {4} would be left over. "
                      "Use {5}.",
                      depth, tiling.k, dtype, atom, tiling.left_over_k, nearest)
                : say("{0} is {1}, but one {2} multiply takes {3} values along K ({4} at the least), so {5} "
                      "would be left over. The nearest legal K is {6}; use {7} for full speed.",
                      depth, tiling.k, dtype, atom, least, tiling.left_over_k,
                      nearest_multiple(tiling.k, least), nearest);
    }
    choice.diagnostics.push_back(std::move(found));
    choice.passed_over.push_back(
        {rows.front()->opcode,
         say("it takes {0} values along K, and only {1} are left for it", atom, tiling.k % atom)});
}

int64_t columns_with(const tile::Kernel& kernel, const tile::Gemm& gemm) {
    const tile::Gemm moved = moved_to_tensor_memory(gemm);
    return used_columns(kernel) + columns_of(*moved.c.buffer) +
           (moved.a.buffer == gemm.a.buffer ? 0 : columns_of(*moved.a.buffer));
}

void report_absent_family(const tile::Kernel& kernel, const Context& context,
                          const tile::Statement& statement, ThreadRange threads, GemmChoice& choice) {
    const auto& gemm = std::get<tile::Gemm>(statement.node);
    PassedOver better;
    std::vector<Fix> fixes;
    if (context.target.has_tcgen05) {
        const std::optional<Message> reason = why_not_moved(kernel, gemm, threads);
        better = {"tcgen05.mma", reason ? *reason : too_many_columns(columns_with(kernel, gemm))};
    } else if (context.target.has_wgmma) {
        better = {"wgmma.mma_async", say("it has no form for {0} by {1}", name_of(gemm.a.buffer->dtype),
                                         name_of(gemm.b.buffer->dtype))};
        constexpr int wgmma_rows = 64;
        if (is_integer(gemm.a.buffer->dtype) && choice.tiling.m % wgmma_rows == 0 &&
            kernel.threads >= warpgroup_size) {
            fixes = dtype_fix({gemm.a.buffer.get(), gemm.b.buffer.get()}, DType::int8);
        }
    } else {
        return;
    }
    choice.diagnostics.push_back(
        {Severity::note, Code::slow_path, statement.span,
         say("This gemm uses mma.sync, not the faster {0}: {1}.", better.instruction, better.reason),
         std::move(fixes)});
    choice.passed_over.push_back(std::move(better));
}

void report_uneven_split(const tile::Statement& statement, ThreadRange threads, GemmChoice& choice) {
    const GemmTiling& tiling = choice.tiling;
    const int64_t rows = int64_t{tiling.units_m} * tiling.repeats_m * choice.tiling.leading_row().m;
    const int64_t columns = int64_t{tiling.units_n} * tiling.repeats_n * choice.tiling.leading_row().n;
    const auto note = [&](Message message) {
        choice.diagnostics.push_back({Severity::note, Code::slow_path, statement.span, std::move(message)});
    };
    if (choice.tiling.threads.count < threads.count) {
        note(say("The {0} x {1} tile does not split evenly among {2} threads, so only {3} of them multiply.",
                 tiling.m, tiling.n, threads.count, choice.tiling.threads.count));
    }
    if (rows != tiling.m || columns != tiling.n) {
        note(say("The instructions span {2} x {3}, so some of their work on the {0} x {1} tile is wasted.",
                 tiling.m, tiling.n, rows, columns));
    }
}

// `FullRow` asks that no two units share a row, and `FullCol` no two a column.
void report_overridden_policy(const tile::Kernel& kernel, const tile::Statement& statement, const Rows& rows,
                              ThreadRange threads, GemmChoice& choice) {
    const auto& gemm = std::get<tile::Gemm>(statement.node);
    const GemmTiling& tiling = choice.tiling;
    const bool by_rows = gemm.policy == tile::WarpPolicy::full_row;
    const int sharers = by_rows ? tiling.units_n : tiling.units_m;
    if (gemm.policy == tile::WarpPolicy::square || sharers == 1) {
        return;
    }
    const Instruction& row = tiling.leading_row();
    const int units = threads.count / row.threads;
    const int step = by_rows ? row.m : std::ranges::min(of_family(rows, row.family), {}, &Instruction::n)->n;
    const int64_t extent = by_rows ? tiling.m : tiling.n;
    const Message unit = row.threads == warp_size ? say("warps") : say("warpgroups");
    std::vector<Fix> fixes =
        setting_fix(by_rows ? rows_origin(gemm) : columns_origin(gemm),
                    say("the tile's {0}", by_rows ? "M" : "N"), round_up(extent, int64_t{units} * step));
    if (threads == kernel.whole_block() && extent / step < units) {
        std::ranges::move(
            setting_fix(kernel.threads_origin, verbatim("`threads`"), ceil_div(extent, step) * row.threads),
            std::back_inserter(fixes));
    }
    choice.diagnostics.push_back(
        {Severity::note, Code::unsupported, statement.span,
         by_rows ? say("`FullRow` is not followed: {0} rows do not divide among {1} {2} that take {3} at a "
                       "time, so {4} of them share each row.",
                       extent, units, unit, step, sharers)
                 : say("`FullCol` is not followed: {0} columns do not divide among {1} {2} that take {3} at "
                       "a time, so {4} of them share each column.",
                       extent, units, unit, step, sharers),
         std::move(fixes)});
}

void record_operand_layouts(const tile::Kernel& kernel, const tile::Gemm& gemm, GemmTiling& tiling) {
    const Instruction& row = tiling.leading_row();
    tiling.a_layout = operand_layout(kernel, tiling, operand_a(gemm));
    tiling.b_layout = operand_layout(kernel, tiling, operand_b(gemm));
    if (row.metadata) {
        tiling.metadata_layout =
            a_side_layout(tiling, *row.metadata, storage_bits(DType::uint4), tiling.depth.front().count);
        tiling.group_size = row.group_size;
    }
}

void check_operands(const tile::Kernel& kernel, const tile::Statement& statement, ThreadRange threads) {
    const auto& gemm = std::get<tile::Gemm>(statement.node);
    for (const tile::Region* region : {&gemm.a, &gemm.b, &gemm.c}) {
        const Scope scope = region->buffer->scope;
        if (scope != Scope::shared && scope != Scope::fragment && scope != Scope::tensor_memory) {
            refuse(Code::unsupported, statement.span,
                   say("`{0}` is a {1} buffer, but a gemm works on shared buffers and fragments. Copy it "
                       "into one first.",
                       region->buffer->name, name_of(scope)));
        }
    }
    if (threads.count < warp_size) {
        Fix fix{.title = say("Use {0} threads", warp_size)};
        const bool can_fix = add_change(fix, kernel.threads_origin, std::to_string(warp_size));
        refuse(Code::resources, statement.span,
               say("A tensor-core multiply takes a whole warp of {0} threads, and this block has {1}. Use at "
                   "least {0}.",
                   warp_size, threads.count),
               can_fix ? std::vector{fix} : std::vector<Fix>{});
    }
}

GemmChoice select(const tile::Kernel& kernel, const Context& context, const tile::Statement& statement,
                  ThreadRange threads) {
    const auto& gemm = std::get<tile::Gemm>(statement.node);
    check_operands(kernel, statement, threads);
    GemmChoice choice{.tiling = tiling_of(gemm)};
    const Rows rows = rows_for(gemm, context.target.arch, statement.span);
    if (choice.tiling.m == 0 || choice.tiling.n == 0 || choice.tiling.k == 0) {
        refuse(Code::shape, statement.span,
               say("This gemm's tile is {0} x {1} x {2}, but an on-chip tile cannot be empty.",
                   choice.tiling.m, choice.tiling.n, choice.tiling.k));
    }
    if (gemm.c.buffer->scope == Scope::tensor_memory) {
        tile_by_tcgen05(gemm, choice.tiling);
        choice.tiling.threads = threads;
        return choice;
    }
    const Rows wide = of_family(rows, Family::wgmma);
    if (wide.empty()) {
        report_absent_family(kernel, context, statement, threads, choice);
    }
    if (wide.empty() || !try_wgmma(kernel, context, statement, wide, threads, choice)) {
        const Rows narrow = of_family(rows, Family::mma);
        if (narrow.empty()) {
            refuse(Code::dtype, statement.span,
                   say("Only wgmma multiplies these dtypes on {0}, and it cannot be used: {1}.",
                       context.target.name, choice.passed_over.back().reason),
                   choice.diagnostics.back().fixes);
        }
        const Rows mixable = rows_that_mix(narrow);
        cover_depth(mixable, choice.tiling);
        split_among_warps(*mixable.front(), threads.count / warp_size, gemm.policy, choice.tiling);
        report_depth(kernel, context, statement, mixable, choice);
        // A gemm that is refused uses no instruction, slow or not.
        std::erase_if(choice.diagnostics, [&](const Diagnostic& found) {
            return choice.tiling.left_over_k != 0 && found.code == Code::slow_path;
        });
    }
    if (choice.tiling.left_over_k == 0) {
        choice.tiling.threads = {threads.first, choice.tiling.units_m * choice.tiling.units_n *
                                                    choice.tiling.leading_row().threads};
        report_uneven_split(statement, threads, choice);
        report_overridden_policy(kernel, statement, rows, threads, choice);
        record_operand_layouts(kernel, gemm, choice.tiling);
    }
    return choice;
}

void record(Remarks& remarks, const tile::Statement& statement, GemmChoice choice) {
    PathStep& step = remarks.step(statement.step);
    for (const DepthSegment& segment : choice.tiling.depth) {
        if (choice.tiling.left_over_k == 0) {
            step.instructions.push_back(segment.instruction->opcode);
        }
    }
    step.passed_over = std::move(choice.passed_over);
    step.tiling = std::move(choice.tiling);
    for (Diagnostic& found : choice.diagnostics) {
        remarks.report(std::move(found));
    }
}

}  // namespace

tile::Kernel select_multiplies(tile::Kernel kernel, const Context& context) {
    context.remarks.open_steps(kernel.body);
    transpose_operands(kernel, context);
    tile::change_each_block_statement(kernel.body, kernel.whole_block(),
                                      [&](tile::Statement& statement, ThreadRange threads) {
                                          if (auto* gemm = std::get_if<tile::Gemm>(&statement.node)) {
                                              GemmChoice choice = select(kernel, context, statement, threads);
                                              gemm->plan = std::make_shared<const GemmPlan>(choice.tiling);
                                              record(context.remarks, statement, std::move(choice));
                                          }
                                      });
    return kernel;
}

}  // namespace warpglass
