#include "core/run/problem.h"

#include <algorithm>

#include "core/run/given_values.h"
#include "core/run/recipes.h"
#include "core/run/strided.h"
#include "core/run/tensor_roles.h"
#include "core/sim/inputs.h"
#include "core/support/parallel.h"

namespace warpglass {
namespace {

void check_input_names(const tile::Program& program, const RunOptions& options) {
    std::vector<std::string> names;
    for (const BufferRef& tensor : program.tensors) {
        names.push_back(tensor->name);
    }
    for (const auto& [name, input] : options.inputs) {
        if (std::ranges::find(names, name) == names.end()) {
            refuse(Code::usage, {},
                   say("The kernel has no tensor `{0}`. Its tensors are {1}.", name, join(names)));
        }
    }
}

// Binds the one unknown size in an extent that grows with it, if just one value gives `wanted`.
void solve(const Expr& extent, int64_t wanted, ScalarValues& sizes) {
    std::string unknown;
    bool several = false;
    const auto extent_at = [&](int64_t guess) {
        const std::optional<Bits> value =
            evaluate(extent, [&](const Variable& variable) -> std::optional<Bits> {
                if (const auto found = sizes.find(variable.name); found != sizes.end()) {
                    return found->second;
                }
                several = several || (!unknown.empty() && unknown != variable.name);
                unknown = variable.name;
                return guess;
            });
        return static_cast<int64_t>(value.value_or(0));
    };
    int64_t high = 1;
    while (high < max_dynamic_size && extent_at(high) < wanted) {
        high *= 2;
    }
    int64_t low = 0;
    while (low < high) {
        const int64_t middle = (low + high) / 2;
        if (extent_at(middle) < wanted) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (extent_at(low) == wanted && extent_at(low + 1) != wanted && !unknown.empty() && !several) {
        sizes[unknown] = low;
    }
}

// A stride that has no value is the least that keeps the elements apart.
void close_up_strides(const Buffer& tensor, ScalarValues& scalars) {
    const auto value_of = [&](const Expr& size) {
        return static_cast<int64_t>(evaluate(size, [&](const Variable& variable) {
                                        return scalars.contains(variable.name)
                                                   ? std::optional(scalars.at(variable.name))
                                                   : std::nullopt;
                                    }).value_or(0));
    };
    for (size_t axis = tensor.strides.size(); axis-- > 0;) {
        int64_t spanned = 1;
        for (size_t other = 0; other < tensor.strides.size(); ++other) {
            spanned = std::max(
                spanned, saturating_multiply(value_of(tensor.shape[other]), value_of(tensor.strides[other])));
        }
        solve(tensor.strides[axis], spanned, scalars);
    }
}

void check_strides(const Buffer& tensor, const ScalarValues& scalars) {
    const Shape strides = bound_sizes(tensor.strides, scalars);
    if (std::ranges::any_of(strides, [](int64_t stride) { return stride < 0; })) {
        refuse(Code::shape, tensor.span,
               say("The strides of `{0}` are {1}, but a stride cannot be negative.", tensor.name,
                   tuple_text(strides)));
    }
}

ScalarValues bind_scalars(const Report& report, const tile::Program& program, const RunOptions& options) {
    ScalarValues scalars;
    for (const Parameter& parameter : report.parameters) {
        if (parameter.source == ParameterSource::set && report.scalar_values.contains(parameter.name)) {
            scalars[parameter.name] = report.scalar_values.at(parameter.name);
        }
    }
    // An extent with two unknowns may have only one left in the second round.
    for (int round = 0; round < 2; ++round) {
        for (const BufferRef& stored : program.tensors) {
            const BufferRef tensor = declared_form(program, stored);
            const auto input = options.inputs.find(tensor->name);
            if (input == options.inputs.end() || input->second.shape.size() != tensor->shape.size()) {
                continue;
            }
            for (size_t axis = 0; axis < tensor->shape.size(); ++axis) {
                solve(tensor->shape[axis], input->second.shape[axis], scalars);
            }
        }
    }
    scalars.insert(report.scalar_values.begin(), report.scalar_values.end());
    for (const BufferRef& tensor : program.tensors) {
        close_up_strides(*declared_form(program, tensor), scalars);
    }
    return scalars;
}

// A tensor's values are the user's, else its recipe's, else seeded.
struct FirstValues {
    const tile::Program& program;
    const ScalarValues& scalars;
    std::map<std::string, Recipe> recipes;
    uint64_t seed = 0;
    double spread = 1;

    Tensor of(size_t index, const InputUse& use, std::optional<Tensor> given) const {
        const BufferRef declared = declared_form(program, program.tensors[index]);
        const Buffer& tensor = *declared;
        const Shape shape = bound_sizes(tensor.shape, scalars);
        check_strides(tensor, scalars);
        if (given && given->shape != shape) {
            refuse(Code::usage, tensor.span,
                   say("The values given for `{0}` have the shape {1}, and the kernel takes {2}. Give values "
                       "of that shape, or change the sizes.",
                       tensor.name, tuple_text(given->shape), tuple_text(shape)));
        }
        return as_stored(given ? in_dtype_of(tensor, std::move(*given))
                         : recipes.contains(tensor.name)
                             ? follow(recipes.at(tensor.name), tensor, shape, seed)
                             : seeded_tensor(tensor.name, tensor.dtype, shape, use, seed, spread),
                         tensor, scalars);
    }
};

}  // namespace

std::string tuple_text(const Shape& shape) {
    std::vector<std::string> extents;
    for (const int64_t extent : shape) {
        extents.push_back(std::to_string(extent));
    }
    return "(" + join(extents) + ")";
}

std::vector<Tensor> Problem::copy_of_written(const tile::Program& program) const {
    std::vector<Tensor> copies(tensors.size());
    for (const size_t index : written_tensors(program)) {
        copies[index] = tensors[index];
    }
    return copies;
}

void Problem::swap_written(const tile::Program& program, std::vector<Tensor>& others) {
    for (const size_t index : written_tensors(program)) {
        std::swap(tensors[index], others[index]);
    }
}

SimulatorOptions simulator_options(const Problem& problem, const Progress& progress) {
    return {.progress = progress, .workers = problem.threads, .history_bytes = problem.memory.history_bytes};
}

Problem pose_problem(const Report& report, RunOptions options, double spread) {
    const tile::Program& program = report.program.value();
    check_input_names(program, options);
    Problem problem{.bound = bind_plan(report.plan.value(), bind_scalars(report, program, options)),
                    .threads = usable_cores()};
    std::vector<Shape> shapes = problem.bound.tensor_shapes;
    shapes.resize(program.tensors.size());  // a workspace is at most a tile for each multiprocessor
    problem.memory = memory_of_run(program, shapes, options);
    require_room(problem.memory);
    problem.uses = find_input_uses(program, problem.bound.scalars);
    const FirstValues first{program, problem.bound.scalars, read_recipes(report, problem.bound.scalars),
                            options.seed, spread};
    for (size_t index = 0; index < program.tensors.size(); ++index) {
        options.progress.stop_if_cancelled();
        const std::string name = declared_form(program, program.tensors[index])->name;
        const auto input = options.inputs.extract(name);
        problem.given.push_back(input || first.recipes.contains(name));
        // No caller passes a result, and an exported kernel clears one that it reads.
        problem.uses[index].is_read =
            problem.uses[index].is_read && std::ranges::count(program.arguments, name) > 0;
        problem.tensors.push_back(first.of(index, problem.uses[index],
                                           input ? std::optional(std::move(input.mapped())) : std::nullopt));
    }
    return problem;
}

Steering pose_steering(const Report& report, const RunOptions& options) {
    constexpr int64_t most_seeded_elements = 1 << 18;
    const tile::Program& program = report.program.value();
    check_input_names(program, options);
    Steering found{bind_plan(report.plan.value(), bind_scalars(report, program, options))};
    const FirstValues first{program, found.bound.scalars, read_recipes(report, found.bound.scalars),
                            options.seed};
    const std::vector<size_t> written = written_tensors(program);
    std::vector<InputUse> uses;
    for (size_t index = 0; index < program.tensors.size(); ++index) {
        const BufferRef& tensor = program.tensors[index];
        const auto input = options.inputs.find(tensor->name);
        const bool is_given = input != options.inputs.end();
        if (!is_float(tensor->dtype) && std::ranges::count(written, index) == 0 &&
            (is_given || element_count(found.bound.tensor_shapes[index]) <= most_seeded_elements)) {
            uses = uses.empty() ? find_input_uses(program, found.bound.scalars) : std::move(uses);
            found.tensors[tensor] =
                first.of(index, uses[index], is_given ? std::optional(input->second) : std::nullopt);
        }
    }
    return found;
}

}  // namespace warpglass
