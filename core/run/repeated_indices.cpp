#include "core/run/repeated_indices.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/driver/embedded_c.h"

namespace warpglass {
namespace {

// Any two blocks meet where all indices are equal, so a corner of a large grid does.
constexpr int64_t most_work_in_full = 200'000'000;
constexpr std::array<int64_t, 3> corner{32, 2, 2};

std::vector<int64_t> corner_of(const std::array<int64_t, 3>& grid) {
    std::vector<int64_t> blocks;
    for (int64_t z = 0; z < std::min(grid[2], corner[2]); ++z) {
        for (int64_t y = 0; y < std::min(grid[1], corner[1]); ++y) {
            for (int64_t x = 0; x < std::min(grid[0], corner[0]); ++x) {
                blocks.push_back(x + (grid[0] * (y + (grid[1] * z))));
            }
        }
    }
    return blocks;
}

// Those that are tried, since a condition may keep some from the store.
enum class Repeated : uint8_t { first, largest, smallest };

Tensor with_all_equal(Tensor indices, Repeated repeated) {
    int64_t chosen = 0;
    for (int64_t element = 1; repeated != Repeated::first && element < element_count(indices.shape);
         ++element) {
        if ((value_of(indices, element) > value_of(indices, chosen)) == (repeated == Repeated::largest)) {
            chosen = element;
        }
    }
    const Bits index = element_of(indices, chosen);
    for (int64_t element = element_count(indices.shape); element-- > 0;) {
        store_element(indices.bytes.data(), indices.dtype, element, index);
    }
    return indices;
}

std::string distinct_recipe(const std::string& name, const InputUse& use) {
    return use.spacing == 1 ? fmt::format("{}=permutation({})", name, use.limit)
                            : fmt::format("{}=range(0, {}, {})", name, use.limit, use.spacing);
}

Diagnostic describe(const Diagnostic& race, const tile::Program& program, const Problem& problem,
                    const std::vector<size_t>& indices) {
    std::vector<std::string> names;
    std::vector<std::string> recipes;
    for (const size_t index : indices) {
        names.push_back(program.tensors[index]->name);
        recipes.push_back(distinct_recipe(names.back(), problem.uses[index]));
    }
    const std::string comment = "# warpglass: " + join(recipes, " ");
    const int line = program.kernels.front().span.line;
    return {Severity::warning,
            Code::race,
            race.span,
            say("This races if an index comes twice in `{0}`. Use an atomic, or if the indices are always "
                "distinct, "
                "say so in a comment: `{1}`.",
                join(names, "`, `"), comment),
            {{.title = say("State that the indices are distinct"),
              .edits = {{{line, 1, line, 1},
                         std::string(std::max(program.kernels.front().span.column - 1, 0), ' ') + comment +
                             "\n"}}}}};
}

std::vector<Diagnostic> try_once(const Report& report, Problem& problem, const std::vector<size_t>& indices,
                                 Repeated repeated, int64_t work, const Progress& progress) {
    const tile::Program& program = report.program.value();
    const Message activity = say("Trying repeated indices");
    std::vector<Tensor> first_values = problem.copy_of_written(program);
    SimulatorOptions options = simulator_options(problem, {.cancelled = progress.cancelled});
    options.first_values = &first_values;
    if (progress.advanced) {
        options.progress.advanced = [&](const Message&, double done) { progress.advanced(activity, done); };
    }
    if (problem.bound.launches.size() == 1 && (work == 0 || work > most_work_in_full)) {
        options.blocks = corner_of(problem.bound.launches.front().grid);
    }
    std::vector<std::pair<size_t, Tensor>> distinct;
    for (const size_t index : indices) {
        distinct.emplace_back(
            index, std::exchange(problem.tensors[index], with_all_equal(problem.tensors[index], repeated)));
        if (!first_values[index].bytes.empty()) {
            first_values[index] = problem.tensors[index];
        }
    }
    const Simulation simulation = simulate(report.plan.value(), problem.bound, problem.tensors, options);
    problem.swap_written(program, first_values);
    for (auto& [index, tensor] : distinct) {
        problem.tensors[index] = std::move(tensor);
    }
    // A kernel that asserts them to be distinct has said so.
    const auto race = std::ranges::find(simulation.diagnostics, Code::race, &Diagnostic::code);
    if (race == simulation.diagnostics.end() ||
        std::ranges::count(simulation.diagnostics, Code::assertion, &Diagnostic::code) > 0) {
        return {};
    }
    return {describe(*race, program, problem, indices)};
}

}  // namespace

std::vector<Diagnostic> try_repeated_indices(const Report& report, Problem& problem, int64_t work,
                                             const Progress& progress) {
    std::vector<size_t> indices;
    for (size_t index = 0; index < problem.uses.size(); ++index) {
        const InputUse& use = problem.uses[index];
        if (use.is_read && use.kind == UseKind::store_index && !use.is_offsets && !problem.given[index] &&
            is_integer(problem.tensors[index].dtype) && element_count(problem.tensors[index].shape) > 1) {
            indices.push_back(index);
        }
    }
    if (indices.empty() || problem.bound.launches.empty() || has_embedded_c(report)) {
        return {};
    }
    for (const Repeated repeated : {Repeated::first, Repeated::largest, Repeated::smallest}) {
        if (std::vector found = try_once(report, problem, indices, repeated, work, progress);
            !found.empty()) {
            return found;
        }
    }
    return {};
}

}  // namespace warpglass
