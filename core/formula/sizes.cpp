#include "core/formula/sizes.h"

#include <algorithm>
#include <set>

#include "core/ir/tile_walk.h"
#include "core/run/strided.h"
#include "core/tune/knobs.h"

namespace warpglass::formula {
namespace {

constexpr size_t most_combinations = 1000;
constexpr int shrinking_rounds = 2;

using Sizes = std::vector<std::pair<std::string, int64_t>>;

Sizes sizes_of(const Report& report, const CompileOptions& options) {
    FrontEndOptions front{.folder = options.folder,
                          .kernel = report.kernel,
                          .arch = report.arch,
                          .progress = options.progress,
                          .unsaved_modules = options.unsaved_modules,
                          .file = options.file};
    for (const Parameter& parameter : report.parameters) {
        if (parameter.source != ParameterSource::default_value && !parameter.value.empty()) {
            front.settings[parameter.name] = parameter.value;
        }
    }
    Sizes sizes;
    for (const tune::Knob& knob : tune::find_knobs(report.text, front, run_front_end(report.text, front))) {
        if (const auto value = tune::whole_number(knob.start); value && knob.role == tune::Role::size) {
            sizes.emplace_back(knob.name, *value);
        }
    }
    if (sizes.empty()) {
        refuse(Code::usage, {},
               say("No parameter of `{0}` gives a tensor its shape, so there are no other sizes to try.",
                   report.kernel));
    }
    return sizes;
}

Settings as_settings(const Sizes& sizes) {
    Settings settings;
    for (const auto& [name, value] : sizes) {
        settings[name] = std::to_string(value);
    }
    return settings;
}

// The extents of the regions that are copied along an axis of that size, or else of the parallel loops.
std::set<int64_t> tiles_of(const Report& report, const std::string& name, int64_t size) {
    std::set<int64_t> copied;
    std::set<int64_t> others;
    for (const tile::Kernel& kernel : report.program.value().kernels) {
        tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
            tile::for_each_region(statement, [&](const tile::Region& region) {
                for (size_t axis = 0; region.buffer->scope == Scope::global && axis < region.extents.size();
                     ++axis) {
                    const Expr& extent = region.buffer->shape[axis];
                    if (region.extents[axis] > 1 &&
                        (as_integer(extent) == size ||
                         (extent->kind == ExprKind::variable && extent->variable->name == name))) {
                        copied.insert(region.extents[axis]);
                    }
                }
            });
            if (const auto* loop = std::get_if<tile::Parallel>(&statement.node)) {
                others.insert(loop->extents.begin(), loop->extents.end());
            }
        });
        if (others.empty()) {
            others.insert(kernel.threads);
        }
    }
    return copied.empty() ? others : copied;
}

// Powers of two with their neighbours, and with the remainders that this size leaves.
std::set<int64_t> smaller_than(int64_t size) {
    std::set<int64_t> values;
    for (int64_t power = 1; power < size; power *= 2) {
        values.insert({power - 1, power, power + 1, size % power, power + (size % power)});
    }
    std::erase_if(values, [&](int64_t value) { return value < 1 || value >= size; });
    return values;
}

}  // namespace

std::vector<Settings> combinations(
    const std::vector<std::pair<std::string, std::vector<std::string>>>& values) {
    std::vector<Settings> all{{}};
    for (const auto& [name, choices] : values) {
        if (all.size() * choices.size() > most_combinations) {
            refuse(Code::usage, {},
                   say("That is over {0} combinations. Give fewer values.", most_combinations));
        }
        for (const Settings& earlier : std::exchange(all, {})) {
            for (const std::string& choice : choices) {
                all.emplace_back(earlier)[name] = choice;
            }
        }
    }
    return all;
}

std::vector<Settings> awkward_sizes(const Report& report, const CompileOptions& options) {
    const Sizes sizes = sizes_of(report, options);
    Sizes small = sizes;
    for (auto& [name, value] : small) {
        const std::set<int64_t> tiles = tiles_of(report, name, value);
        value = tiles.empty() ? value : std::min(value, 2 * *tiles.rbegin());
    }
    std::vector<Settings> all;
    for (const auto& [name, value] : sizes) {
        std::set<int64_t> values{0, 1};
        for (const int64_t tile : tiles_of(report, name, value)) {
            values.insert({tile - 1, tile + 1});
        }
        for (const int64_t awkward : values) {
            all.emplace_back(as_settings(small))[name] = std::to_string(awkward);
        }
    }
    return all;
}

Settings shrink(const Report& report, const CompileOptions& options, const Diagnostic& failure,
                const Trial& trial) {
    Sizes sizes = sizes_of(report, options);
    std::set<Settings> tried;
    const auto fails_alike = [&] {
        if (!tried.insert(as_settings(sizes)).second) {
            return false;
        }
        const std::vector<Diagnostic> said = trial(as_settings(sizes));
        const auto error = std::ranges::find(said, Severity::error, &Diagnostic::severity);
        return error != said.end() && error->code == failure.code && error->span.line == failure.span.line;
    };
    for (int round = 0; round < shrinking_rounds; ++round) {
        for (auto& [name, value] : sizes) {
            const int64_t before = value;
            const std::set<int64_t> smaller = smaller_than(before);
            if (std::ranges::none_of(smaller, [&, size = &value](int64_t candidate) {
                    *size = candidate;
                    return fails_alike();
                })) {
                value = before;
            }
        }
    }
    return as_settings(sizes);
}

}  // namespace warpglass::formula
