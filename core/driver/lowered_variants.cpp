#include "core/driver/lowered_variants.h"

#include <algorithm>

namespace warpglass {
namespace {

bool is_first_of_its_launch(const std::vector<LoweredVariant>& variants, const LoweredVariant& variant) {
    return &variant == variants.data() || (&variant - 1)->launch != variant.launch;
}

std::vector<PathStep> steps_of(const LoweredVariant& variant) {
    return variant.remarks.path(variant.kernel.span, variant.has_code());
}

bool decides_the_same(const PathStep& left, const PathStep& right) {
    return left.span == right.span && left.operands == right.operands &&
           left.instructions == right.instructions && left.details == right.details;
}

// Lists a general step only where it differs, after the guarded step of the same statement.
void merge_general_steps(std::vector<PathStep>& path, size_t first, const LoweredVariant& guarded,
                         const LoweredVariant& general) {
    for (PathStep& step : steps_of(general)) {
        const auto start = path.begin() + static_cast<ptrdiff_t>(first);
        const auto guarded_step = std::find_if(start, path.end(), [&](const PathStep& other) {
            return other.span == step.span && other.operands == step.operands && other.variant.empty();
        });
        if (guarded_step == path.end() || decides_the_same(*guarded_step, step)) {
            continue;
        }
        guarded_step->variant = guarded.name;
        guarded_step->guard = to_text(guarded.guard);
        step.variant = general.name;
        step.guard = "not (" + guarded_step->guard + ")";
        path.insert(guarded_step + 1, std::move(step));
    }
}

}  // namespace

LaunchPlan launch_plan_of(const tile::Program& program, const std::vector<LoweredVariant>& variants,
                          Arch arch) {
    LaunchPlan plan{arch, program.tensors, program.scalars, {}, program.foreign_sources};
    for (const LoweredVariant& variant : variants) {
        if (is_first_of_its_launch(variants, variant)) {
            plan.launches.push_back({program.kernels[variant.launch].grid});
        }
        plan.launches.back().variants.push_back({variant.name, variant.guard, variant.code.kernel});
    }
    return plan;
}

std::vector<PathStep> path_of(const std::vector<LoweredVariant>& variants) {
    std::vector<PathStep> path;
    size_t first = 0;
    for (const LoweredVariant& variant : variants) {
        if (is_first_of_its_launch(variants, variant)) {
            first = path.size();
            for (PathStep& step : steps_of(variant)) {
                path.push_back(std::move(step));
            }
        } else if (variant.has_code()) {
            merge_general_steps(path, first, *(&variant - 1), variant);
        }
    }
    return path;
}

std::vector<Placement> placements_of(const std::vector<LoweredVariant>& variants) {
    std::vector<Placement> placements;
    for (const LoweredVariant& variant : variants) {
        for (const BufferRef& buffer : variant.kernel.buffers) {
            const auto found = variant.kernel.storage.find(buffer);
            if (buffer->is_ours || found == variant.kernel.storage.end() ||
                !(found->second.registers || found->second.memory || found->second.tensor_memory)) {
                continue;
            }
            const Storage& storage = found->second;
            const Placement placement{buffer,
                                      variant.has_code() ? variant.code.buffers.at(buffer) : nullptr,
                                      variant.launch,
                                      storage.registers,
                                      storage.memory,
                                      storage.stages,
                                      storage.tensor_memory};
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
std::vector<Diagnostic> diagnostics_of(const std::vector<LoweredVariant>& variants) {
    std::vector<Diagnostic> all;
    for (const LoweredVariant& variant : variants) {
        for (const Diagnostic& found : variant.remarks.diagnostics()) {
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
