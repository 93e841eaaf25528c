#include "core/lower/lowering.h"

#include <algorithm>

#include "core/ir/tile_walk.h"
#include "core/lower/path_record.h"
#include "core/lower/rule_names.h"

namespace warpglass {
namespace {

bool is_first_of_its_launch(const std::vector<Lowering>& variants, const Lowering& variant) {
    return &variant == variants.data() || (&variant - 1)->launch != variant.launch;
}

// Before any code exists, the path holds what selection has decided.
std::vector<PathStep> steps_of(const Lowering& lowering) {
    std::vector<PathStep> steps = lowering.path;
    if (!lowering.kernel_step.details.empty()) {
        PathStep& step = *steps.insert(steps.begin(), lowering.kernel_step);
        step.span = lowering.source.span;
        step.operation = "Kernel";
    }
    for (const auto& [statement, plan] : lowering.gemms) {
        if (lowering.kernel.body.empty() &&
            std::none_of(steps.begin(), steps.end(), [&, &statement = statement](const PathStep& step) {
                return step.span == statement->span;
            })) {
            steps.push_back(gemm_step(*statement, plan));
        }
    }
    if (lowering.kernel.body.empty()) {
        std::stable_sort(steps.begin(), steps.end(), [](const PathStep& left, const PathStep& right) {
            return left.span.line < right.span.line;
        });
    }
    return steps;
}

bool decides_the_same(const PathStep& left, const PathStep& right) {
    return left.span == right.span && left.operands == right.operands &&
           left.instructions == right.instructions && left.details == right.details;
}

// Lists a general step only where it differs, after the guarded step of the same statement.
void merge_general_steps(std::vector<PathStep>& path, size_t first, const Lowering& guarded,
                         const Lowering& general) {
    for (PathStep& step : steps_of(general)) {
        const auto start = path.begin() + static_cast<ptrdiff_t>(first);
        const auto twin = std::find_if(start, path.end(), [&](const PathStep& other) {
            return other.span == step.span && other.operands == step.operands && other.variant.empty();
        });
        if (twin == path.end() || decides_the_same(*twin, step)) {
            continue;
        }
        twin->variant = guarded.variant;
        twin->guard = to_text(guarded.guard);
        step.variant = general.variant;
        step.guard = "not (" + twin->guard + ")";
        path.insert(twin + 1, std::move(step));
    }
}

}  // namespace

void explain(PathStep& step, Message detail, Rule rule) {
    if (std::ranges::find(step.details, detail) == step.details.end()) {
        step.details.push_back(std::move(detail));
    }
    for (const RuleName& named : rule_names) {
        if (named.is_on == rule && std::ranges::find(step.rules, named.name) == step.rules.end()) {
            step.rules.emplace_back(named.name);
        }
    }
}

const Feed* Lowering::feed_of(const tile::Statement& copy) const {
    const auto found = std::ranges::find_if(
        feeds, [&](const Feed& feed) { return std::ranges::count(feed.copies, &copy) > 0; });
    return found == feeds.end() ? nullptr : &*found;
}

bool Lowering::holds_feed(const tile::Statement& statement) const {
    return !feeds.empty() &&
           (feed_of(statement) != nullptr ||
            std::ranges::any_of(tile::child_blocks(statement), [&](const tile::Block* child) {
                return std::ranges::any_of(*child,
                                           [&](const tile::Statement& inner) { return holds_feed(inner); });
            }));
}

void for_each_block_statement(const tile::Block& block, ThreadRange threads,
                              const std::function<void(const tile::Statement&, ThreadRange)>& visit) {
    for (const tile::Statement& statement : block) {
        visit(statement, threads);
        const auto* role = std::get_if<tile::Role>(&statement.node);
        for (const tile::Block* child : tile::is_collective(statement) ? std::vector<const tile::Block*>{}
                                                                       : tile::child_blocks(statement)) {
            for_each_block_statement(*child, role != nullptr ? role->threads : threads, visit);
        }
    }
}

LaunchPlan launch_plan_of(const tile::Program& program, const std::vector<Lowering>& variants, Arch arch) {
    LaunchPlan plan{arch, program.tensors, program.scalars, {}, program.foreign_sources};
    for (const Lowering& variant : variants) {
        if (is_first_of_its_launch(variants, variant)) {
            plan.launches.push_back({program.kernels[variant.launch].grid});
        }
        plan.launches.back().variants.push_back({variant.variant, variant.guard, variant.kernel});
    }
    return plan;
}

std::vector<PathStep> path_of(const std::vector<Lowering>& variants) {
    std::vector<PathStep> path;
    size_t first = 0;
    for (const Lowering& variant : variants) {
        if (is_first_of_its_launch(variants, variant)) {
            first = path.size();
            for (PathStep& step : steps_of(variant)) {
                path.push_back(std::move(step));
            }
        } else if (!variant.kernel.body.empty()) {
            merge_general_steps(path, first, *(&variant - 1), variant);
        }
    }
    return path;
}

std::vector<Placement> placements_of(const std::vector<Lowering>& variants) {
    std::vector<Placement> placements;
    for (const Lowering& variant : variants) {
        for (const BufferRef& buffer : variant.source.buffers) {
            const auto found = variant.storage.find(buffer);
            if (found == variant.storage.end() ||
                !(found->second.registers || found->second.memory || found->second.tensor_memory)) {
                continue;
            }
            const Storage& storage = found->second;
            const Placement placement{
                buffer,         storage.lowered, variant.launch,       storage.registers,
                storage.memory, storage.stages,  storage.tensor_memory};
            const auto first = std::ranges::find_if(placements, [&](const Placement& known) {
                return known.buffer == buffer && known.launch == variant.launch;
            });
            if (is_first_of_its_launch(variants, variant)) {
                placements.push_back(placement);
            } else if (first != placements.end()) {
                first->later_variants.push_back(placement);
            }
        }
    }
    return placements;
}

// What a general variant does more slowly is in the path, beside its guard; it needs no notes of its own.
std::vector<Diagnostic> diagnostics_of(const std::vector<Lowering>& variants) {
    std::vector<Diagnostic> all;
    for (const Lowering& variant : variants) {
        for (const Diagnostic& found : variant.diagnostics) {
            const bool is_known = std::any_of(all.begin(), all.end(), [&](const Diagnostic& other) {
                return other.span == found.span && other.message == found.message;
            });
            if (!is_known &&
                (found.severity != Severity::note || is_first_of_its_launch(variants, variant))) {
                all.push_back(found);
            }
        }
    }
    std::stable_sort(all.begin(), all.end(), [](const Diagnostic& left, const Diagnostic& right) {
        return std::pair(left.severity, left.span.line) < std::pair(right.severity, right.span.line);
    });
    return all;
}

}  // namespace warpglass
