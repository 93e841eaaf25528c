#include "core/lower/select/wgmma_selection.h"

#include <algorithm>
#include <tuple>

#include "core/analysis/occupancy.h"
#include "core/ir/index.h"
#include "core/lower/select/gemm_fixes.h"
#include "core/lower/storage.h"
#include "core/support/source_edits.h"

namespace warpglass {
namespace {

struct Obstacles {
    std::vector<Message> reasons;
    std::vector<GemmOperand> misplaced;  // operands whose layout is the obstacle
    std::vector<Message> changes;
    Fix resize;
    bool needs_resize = false;
    bool can_resize = true;

    void add_size(Message reason, const Message& name, const Origin& origin, int64_t wanted) {
        changes.push_back(say("Set {0} to {1}", name_or(origin, name), wanted));
        reasons.push_back(std::move(reason));
        needs_resize = true;
        can_resize = add_change(resize, origin, std::to_string(wanted)) && can_resize;
    }
};

// Rows along N that can be side by side with no overhang, since wgmma reads shared memory unguarded.
const Instruction* widest_row(const Rows& rows, int64_t columns, int block_threads) {
    const int budget = register_budget(block_threads);
    const Instruction* best = nullptr;
    for (const Instruction* row : rows) {
        const int registers = count_of(row->c.fragment.slots) * storage_bits(row->c.dtype) / 32;
        if (columns % row->n == 0 && registers + wgmma_spare_registers <= budget &&
            (best == nullptr || row->n > best->n)) {
            best = row;
        }
    }
    return best;
}

void split_among_warpgroups(const Rows& rows, int warpgroups, int block_threads, tile::WarpPolicy policy,
                            GemmTiling& tiling) {
    const int64_t row_blocks = tiling.m / rows.front()->m;
    std::pair<int, int> best{0, 0};
    for (int down = 1; down <= warpgroups; ++down) {
        for (int across = 1; down * across <= warpgroups; ++across) {
            const bool divides = row_blocks % down == 0 && tiling.n % across == 0;
            const Instruction* row = divides ? widest_row(rows, tiling.n / across, block_threads) : nullptr;
            // Stacking warpgroups along M keeps each instruction wide, so B is read least often.
            const std::pair score{down * across, policy == tile::WarpPolicy::full_column ? across : down};
            if (row != nullptr && score > best) {
                best = score;
                tiling.units_m = down;
                tiling.units_n = across;
                tiling.repeats_m = static_cast<int>(row_blocks / down);
                tiling.repeats_n = static_cast<int>(tiling.n / across / row->n);
                tiling.depth = {{row, static_cast<int>(tiling.k / row->k)}};
            }
        }
    }
}

void check_sizes(const tile::Kernel& kernel, const tile::Gemm& gemm, const Instruction& row,
                 ThreadRange threads, const GemmTiling& tiling, Obstacles& obstacles) {
    if (threads.count < warpgroup_size || threads.first % warpgroup_size != 0) {
        const Origin origin = threads == kernel.whole_block() ? kernel.threads_origin : Origin{};
        obstacles.add_size(say("it is issued by a whole warpgroup of {0} threads, and {1} threads from "
                               "number {2} run this gemm",
                               warpgroup_size, threads.count, threads.first),
                           verbatim("`threads`"), origin, warpgroup_size);
    }
    const auto check = [&](std::string_view axis, int64_t extent, int unit, const Origin& origin) {
        if (std::optional<Message> reason = why_not_a_multiple(axis, extent, unit, origin)) {
            obstacles.add_size(std::move(*reason), say("the tile's {0}", axis), origin,
                               round_up(extent, unit));
        }
    };
    check("M", tiling.m, row.m, rows_origin(gemm));
    check("N", tiling.n, row.n, columns_origin(gemm));
    check("K", tiling.k, row.k, depth_origin(gemm));
}

std::optional<Message> misplacement(const tile::Kernel& kernel, const GemmOperand& operand,
                                    const Instruction& row, bool sizes_fit) {
    const tile::Region& region = *operand.region;
    const std::string& name = region.buffer->name;
    if (kernel.in_registers(region.buffer)) {
        return operand.is_a
                   ? std::nullopt
                   : std::optional(say("it reads B from shared memory, and `{0}` is a fragment", name));
    }
    if (row.needs_k_major && !operand.k_major) {
        return say("{0} operands must be K-major, and `{1}` ({2} x {3}) has {4} along its rows, not K",
                   name_of(region.buffer->dtype), name, region.extents[operand.k_axis()],
                   region.extents[operand.outer_axis()], operand.is_a ? "M" : "N");
    }
    return why_no_descriptor(kernel, region, sizes_fit);
}

// Each instruction reads all of A again, so narrow ones side by side are bound by shared memory.
void report_narrow_rows(const tile::Kernel& kernel, const tile::Statement& statement, const Rows& rows,
                        GemmChoice& choice) {
    constexpr int wide_enough = 64;
    const GemmTiling& tiling = choice.tiling;
    const int64_t wanted = round_up(tiling.n, int64_t{wide_enough} * tiling.units_n);
    const Instruction* better = widest_row(rows, wanted / tiling.units_n, kernel.threads);
    if (tiling.repeats_n == 1 || tiling.leading_row().n >= wide_enough ||
        better->n <= tiling.leading_row().n) {
        return;
    }
    const Origin origin = columns_origin(std::get<tile::Gemm>(statement.node));
    Message reason = say("its width must divide the {0} columns of a warpgroup", tiling.n / tiling.units_n);
    Fix fix{.title = say("Set {0} to {1}", name_or(origin, say("the tile's {0}", "N")), wanted)};
    const bool can_fix = add_change(fix, origin, std::to_string(wanted));
    choice.diagnostics.push_back({Severity::note, Code::slow_path, statement.span,
                                  say("This gemm uses wgmmas only {0} wide, not a wider one: {1}. {2}.",
                                      tiling.leading_row().n, reason, fix.title),
                                  can_fix ? std::vector{fix} : std::vector<Fix>{}});
    choice.passed_over.push_back({better->opcode, std::move(reason)});
}

void report(const tile::Kernel& kernel, const Context& context, const tile::Statement& statement,
            const Instruction& row, const Obstacles& obstacles, GemmChoice& choice) {
    const auto& gemm = std::get<tile::Gemm>(statement.node);
    Message reason = obstacles.reasons.front();
    for (size_t at = 1; at < obstacles.reasons.size(); ++at) {
        reason = say("{0}; also, {1}", reason, obstacles.reasons[at]);
    }
    std::vector<Fix> fixes;
    std::optional<Fix> fix = obstacles.misplaced.empty()
                                 ? std::optional<Fix>(Fix{})
                                 : restage_fix(kernel, context.text, gemm, obstacles.misplaced);
    if (fix && obstacles.can_resize) {
        for (const Message& change : obstacles.changes) {
            fix->title = fix->title.id.empty() ? change : say("{0}. {1}", fix->title, change);
        }
        fix->set = obstacles.resize.set;
        fix->edits.insert(fix->edits.end(), obstacles.resize.edits.begin(), obstacles.resize.edits.end());
        fixes.push_back(std::move(*fix));
    }
    const Message advice =
        obstacles.misplaced.empty()
            ? obstacles.changes.front()
            : say("Copy the operand into a K-major shared buffer, or store it K-major to begin with");
    choice.diagnostics.push_back(
        {obstacles.needs_resize ? Severity::note : Severity::warning, Code::slow_path, statement.span,
         say("This gemm uses mma.sync, not the faster wgmma: {0}. {1}.", reason, advice), std::move(fixes)});
    choice.passed_over.push_back({row.opcode, std::move(reason)});
}

}  // namespace

bool try_wgmma(const tile::Kernel& kernel, const Context& context, const tile::Statement& statement,
               const Rows& rows, ThreadRange threads, GemmChoice& choice) {
    const auto& gemm = std::get<tile::Gemm>(statement.node);
    const Instruction& narrowest = **std::min_element(
        rows.begin(), rows.end(), [](const auto* left, const auto* right) { return left->n < right->n; });
    Obstacles obstacles;
    check_sizes(kernel, gemm, narrowest, threads, choice.tiling, obstacles);
    for (const GemmOperand& operand : {operand_a(gemm), operand_b(gemm)}) {
        if (std::optional<Message> reason =
                misplacement(kernel, operand, narrowest, !obstacles.needs_resize)) {
            obstacles.reasons.push_back(std::move(*reason));
            obstacles.misplaced.push_back(operand);
        }
    }
    if (!obstacles.reasons.empty()) {
        const Instruction* wanted = widest_row(rows, round_up(choice.tiling.n, narrowest.n), kernel.threads);
        report(kernel, context, statement, wanted != nullptr ? *wanted : narrowest, obstacles, choice);
        return false;
    }
    split_among_warpgroups(rows, threads.count / warpgroup_size, kernel.threads, gemm.policy, choice.tiling);
    choice.tiling.full_atom_k = narrowest.k;
    report_narrow_rows(kernel, statement, rows, choice);
    return true;
}

bool suits_wgmma(const GemmPlan& plan, const GemmOperand& operand, int atom_bytes) {
    if (atom_bytes == chunk_bytes) {
        return true;
    }
    const Instruction& row = plan.leading_row();
    const int64_t atom = atom_bytes * 8 / storage_bits(operand.region->buffer->dtype);
    const Expr& first_column = operand.region->offsets.back();
    if (operand.k_major) {  // one step along K must stay within a swizzle atom
        const int64_t step = operand.is_a && row.metadata ? row.k / 2 : row.k;
        return atom % step == 0 && provably_multiple(first_column, step);
    }
    return (operand.is_a ? row.m : row.n) % atom == 0 && provably_multiple(first_column, atom);
}

}  // namespace warpglass
