#include "core/driver/open_values.h"

#include <algorithm>
#include <charconv>
#include <tuple>
#include <utility>

#include "core/driver/recorded_run.h"
#include "core/eval/callers.h"
#include "core/ir/tile_walk.h"
#include "core/syntax/parser.h"
#include "core/types/arithmetic.h"

namespace warpglass {
namespace {

// Each is a compile, and a file should show within a second.
constexpr int most_attempts = 48;
constexpr size_t steps_for_an_attempt = 100;  // of the path: a long kernel counts as several

const Diagnostic* error_in(const Report& report) {
    const auto found = std::ranges::find(report.diagnostics, Severity::error, &Diagnostic::severity);
    return found == report.diagnostics.end() ? nullptr : &*found;
}

bool lacks_values(const Report& report) {
    return std::ranges::any_of(report.parameters, [](const Parameter& parameter) {
        return parameter.source == ParameterSource::missing && !parameter.binds_at_launch;
    });
}

int64_t number_in(const std::string& value) {
    int64_t number = 0;
    return std::from_chars(value.data(), value.data() + value.size(), number).ptr ==
                   value.data() + value.size()
               ? number
               : 0;
}

// As a `# warpglass:` comment has them.
std::string entries_text(const Settings& values) {
    std::vector<std::string> entries;
    for (const auto& [name, value] : values) {
        entries.push_back(name + "=" + (value.starts_with("lambda") ? "(" + value + ")" : value));
    }
    return join(entries, " ");
}

// Whether the place is in the kernel itself, and in no `assert` or `raise`.
bool is_unforced(const Report& report, Span place) {
    const auto tree = syntax::shared_tree(report.text);
    bool in_kernel = false;
    bool is_raised = false;
    for (const syntax::Node& node : tree->nodes) {
        if (node.span.line <= place.line && place.line <= node.span.end_line) {
            in_kernel = in_kernel || (node.kind == syntax::NodeKind::function && node.text == report.kernel);
            is_raised =
                is_raised || node.kind == syntax::NodeKind::raise || node.kind == syntax::NodeKind::assertion;
        }
    }
    return in_kernel && !is_raised;
}

// Starts from each parameter's likeliest value, and changes one at a time while that gets the compiler
// further.
class ValueSearch {
public:
    ValueSearch(Report first, OpenValues& values, const CompileWith& compile)
        : report_(std::move(first)), values_(values), compile_(compile) {}

    Report run() {
        while (
            attempts_ < most_attempts && !report_.lacks_tensor_memory &&
            (assume_missing() || (!report_.ok() && (apply_fix() || shrink_a_tile() || change_a_suspect())))) {
        }
        return report_;
    }

    // Whether the search ended on an error that other values would hardly cure.
    bool is_the_files_fault() const {
        const Diagnostic* error = error_in(report_);
        if (error == nullptr || lacks_values(report_)) {
            return false;
        }
        const auto edits = [](const Fix& fix) { return !fix.edits.empty(); };
        switch (error->code) {
        case Code::evaluation:
            return std::ranges::any_of(error->fixes, edits) ||
                   (reaching_the_error().empty() && is_unforced(report_, error->span));
        case Code::shape:
        case Code::dtype:
        case Code::resources:
        case Code::limit:
        case Code::gemm_k:
        case Code::sub_atom:
        case Code::out_of_bounds:
            return false;
        default:
            return true;
        }
    }

private:
    Report attempt(const Settings& assumed) {
        Report report = compile_({values_.from_project, assumed, values_.calling_file});
        attempts_ += 1 + static_cast<int>(report.path.size() / steps_for_an_attempt);
        return report;
    }

    bool take(Settings assumed) {
        report_ = attempt(assumed);
        values_.assumed = std::move(assumed);
        return true;
    }

    // A parameter is met only once those before it have values. A guess that cannot be computed gives way to
    // the next.
    bool assume_missing() {
        Settings assumed = values_.assumed;
        for (const Parameter& parameter : report_.parameters) {
            if (parameter.source == ParameterSource::missing && !parameter.binds_at_launch) {
                std::vector<std::string>& left =
                    guesses_.try_emplace(parameter.name, parameter.guess).first->second.values;
                std::erase(left, assumed.contains(parameter.name) ? assumed.at(parameter.name) : "");
                if (!left.empty()) {
                    assumed[parameter.name] = left.front();
                }
            }
        }
        return assumed != values_.assumed && take(std::move(assumed));
    }

    // It may change a default too, since that may not suit our sizes.
    bool apply_fix() {
        const auto is_ours = [&](const auto& entry) {
            const auto parameter = std::ranges::find(report_.parameters, entry.first, &Parameter::name);
            return parameter != report_.parameters.end() &&
                   (parameter->source == ParameterSource::assumed ||
                    parameter->source == ParameterSource::default_value);
        };
        for (const Fix& fix : error_in(report_)->fixes) {
            Settings assumed = fix.set;
            assumed.insert(values_.assumed.begin(), values_.assumed.end());
            if (fix.edits.empty() && std::ranges::all_of(fix.set, is_ours) && assumed != values_.assumed) {
                return take(std::move(assumed));
            }
        }
        return false;
    }

    // The largest first, but not one whose half brings another error.
    bool shrink_a_tile() {
        const auto size_of = [&](const auto& entry) {
            const bool may_shrink = guesses_.contains(entry.first) && guesses_.at(entry.first).sizes_a_tile &&
                                    !smallest_.contains(entry.first);
            return may_shrink ? number_in(entry.second) : 0;
        };
        Settings assumed = values_.assumed;
        const auto largest = std::ranges::max_element(assumed, {}, size_of);
        if (error_in(report_)->code != Code::resources || largest == assumed.end() ||
            size_of(*largest) <= 1) {
            return false;
        }
        largest->second = std::to_string(size_of(*largest) / 2);
        if (Report next = attempt(assumed); next.ok() || error_in(next)->code == Code::resources) {
            report_ = std::move(next);
            values_.assumed = std::move(assumed);
        } else {
            smallest_.insert(largest->first);
        }
        return true;
    }

    // The parameters whose values reach its lines, the least used first.
    std::vector<std::string> reaching_the_error() const {
        const Span place = error_in(report_)->span;
        std::vector<std::string> names;
        for (const auto& [name, guess] : guesses_) {
            if (guess.lines.lower_bound(place.line) !=
                guess.lines.upper_bound(std::max(place.end_line, place.line))) {
                names.push_back(name);
            }
        }
        std::ranges::stable_sort(names, {},
                                 [&](const std::string& name) { return guesses_.at(name).lines.size(); });
        return names;
    }

    std::vector<std::string> suspects() const {
        std::vector<std::string> names = reaching_the_error();
        if (names.empty()) {
            std::ranges::transform(guesses_, std::back_inserter(names),
                                   [](const auto& entry) { return entry.first; });
        }
        return names;
    }

    static auto reach_of(const Report& report) {
        const Diagnostic* error = error_in(report);
        return std::tuple(error == nullptr, report.parameters.size(), report.passes.size(),
                          error == nullptr ? 0 : error->span.line);
    }

    bool change_a_suspect() {
        const std::vector<std::string> names =
            lacks_values(report_) ? std::vector<std::string>{} : suspects();
        for (size_t rank = 0; std::ranges::any_of(
                 names, [&](const auto& name) { return rank < guesses_.at(name).values.size(); });
             ++rank) {
            for (const std::string& name : names) {
                const std::vector<std::string>& others = guesses_.at(name).values;
                Settings assumed = values_.assumed;
                if (rank >= others.size() || attempts_ >= most_attempts ||
                    std::exchange(assumed[name], others[rank]) == others[rank]) {
                    continue;
                }
                if (Report next = attempt(assumed); reach_of(next) > reach_of(report_)) {
                    report_ = std::move(next);
                    values_.assumed = std::move(assumed);
                    return true;
                }
            }
        }
        return false;
    }

    Report report_;
    OpenValues& values_;
    const CompileWith& compile_;
    std::map<std::string, Guess> guesses_;
    std::set<std::string> smallest_;
    int attempts_ = 0;
};

Span header_in(const Report& report) {
    const auto kernel = std::ranges::find(report.kernels, report.kernel, &KernelListing::name);
    return kernel == report.kernels.end() ? Span{} : kernel->span;
}

Diagnostic remark_on(const Report& report, const Settings& assumed, Severity severity) {
    const Span header = header_in(report);
    const TextEdit comment{{header.line, 1, header.line, 1}, "# warpglass: " + entries_text(assumed) + "\n"};
    return {severity,
            Code::assumed,
            header,
            say("Nothing gives `{0}` all its values, so these are assumed: {1}. Set your own with `--set`, "
                "or in a `# warpglass:` comment.",
                report.kernel, entries_text(assumed)),
            {{report.kernels.size() > 1 ? say("Write these values into the file, for all its kernels")
                                        : say("Write these values into the file"),
              {},
              {comment}}}};
}

// A run gives it the least value that keeps the elements apart.
bool is_only_a_stride(const tile::Program& program, const Var& scalar) {
    const auto is_in = [&](const std::vector<Expr>& sizes) {
        return std::ranges::any_of(sizes, [&](const Expr& size) { return depends_on(size, scalar); });
    };
    bool in_strides = false;
    bool in_shape = false;
    for (const tile::Kernel& kernel : program.kernels) {
        for (const tile::Access& access : tile::all_accesses(kernel.body)) {
            in_strides = in_strides || is_in(access.buffer->strides);
            in_shape = in_shape || is_in(access.buffer->shape);
        }
    }
    return in_strides && !in_shape;
}

// `plain` is given back, with what stopped the search, if that may be the fault of our values.
Report with_assumed_values(Report plain, const CompileWith& compile, OpenValues& values) {
    ValueSearch search(plain, values, compile);
    Report found = search.run();
    if (found.ok() || search.is_the_files_fault()) {
        const std::vector<std::string> used = assumed_names(found);
        std::erase_if(values.assumed,
                      [&](const auto& entry) { return std::ranges::count(used, entry.first) == 0; });
        found.diagnostics.push_back(remark_on(found, values.assumed, Severity::warning));
        return found;
    }
    if (const Diagnostic* error = error_in(found); !values.assumed.empty() && !lacks_values(found)) {
        plain.diagnostics.push_back(
            {Severity::note, error->code, error->span,
             say("With the values that were tried last ({0}), the compiler stops here: {1}",
                 entries_text(values.assumed), error->message)});
    }
    values.assumed.clear();
    return plain;
}

// With no file, it is a recorded run's.
void credit_the_call(Report& report, const std::string& file) {
    std::vector<std::string> names;
    for (Parameter& parameter : report.parameters) {
        if (parameter.source == ParameterSource::project) {
            parameter.source = file.empty() ? ParameterSource::recorded : parameter.source;
            names.push_back(parameter.name);
        }
    }
    if (!names.empty()) {
        report.diagnostics.push_back(
            {Severity::note, Code::assumed, header_in(report),
             file.empty() ? say("The values of {0} are those of a captured run.", join(names))
                          : say("The values of {0} are those of the first call in {1}.", join(names), file)});
    }
}

}  // namespace

Report with_open_values(Report first, const CompileOptions& options, const CompileWith& compile,
                        OpenValues& values) {
    const bool assumes = options.assumes_values && !options.strict;
    const auto complete = [&](Report report) {
        return assumes && lacks_values(report) ? with_assumed_values(std::move(report), compile, values)
                                               : report;
    };
    ModuleFiles callers;
    // The user asked for the record, so it comes before any call that we merely found.
    const Settings recorded =
        options.caller.empty() ? recorded_values(options.file, first, callers) : Settings{};
    values.from_project = recorded;
    if (recorded.empty() && (lacks_values(first) || !options.caller.empty())) {
        ProjectCall call = call_in_project({.folder = options.folder,
                                            .kernel = first.kernel,
                                            .arch = options.arch,
                                            .progress = options.progress,
                                            .unsaved_modules = options.unsaved_modules,
                                            .file = options.file,
                                            .caller = options.caller},
                                           callers);
        values = {.from_project = std::move(call.values), .calling_file = std::move(call.file)};
    }
    if (recorded.empty() && values.calling_file.empty()) {
        return complete(std::move(first));
    }
    Report called = complete(compile(values));
    if (!called.ok() && !called.lacks_tensor_memory && assumes && options.caller.empty() &&
        recorded.empty()) {
        // The call that we found may be for another GPU, or a test of a refusal.
        const OpenValues of_the_call = std::exchange(values, {});
        if (Report assumed = complete(std::move(first)); assumed.ok()) {
            return assumed;
        }
        values = of_the_call;
    }
    credit_the_call(called, values.calling_file);
    called.modules.merge(callers);
    return called;
}

void assume_launch_values(Report& report, Severity severity) {
    Settings assumed;
    for (const Var& scalar : report.program&& report.ok() ? report.program->scalars : std::vector<Var>{}) {
        const auto parameter = std::ranges::find(report.parameters, scalar->name, &Parameter::name);
        if (parameter == report.parameters.end() || parameter->source != ParameterSource::missing ||
            is_only_a_stride(*report.program, scalar)) {
            continue;
        }
        const std::vector<std::string>& guesses = parameter->guess.values;
        const auto counted = std::ranges::find_if(
            guesses, [](const std::string& guess) { return guess == "0" || number_in(guess) != 0; });
        const int64_t number = std::clamp<int64_t>(counted != guesses.end() ? number_in(*counted) : 1,
                                                   scalar->bounds.low, scalar->bounds.high);
        const bool is_real = is_float(scalar->dtype);
        report.scalar_values[scalar->name] =
            is_real ? from_double(1, scalar->dtype) : from_integer(number, scalar->dtype);
        assumed[scalar->name] = parameter->value = is_real ? "1.0" : std::to_string(number);
        parameter->source = ParameterSource::assumed;
    }
    if (!assumed.empty()) {
        report.diagnostics.push_back(remark_on(report, assumed, severity));
    }
}

std::vector<std::string> assumed_names(const Report& report) {
    std::vector<std::string> names;
    for (const Parameter& parameter : report.parameters) {
        if (parameter.source == ParameterSource::assumed) {
            names.push_back(parameter.name);
        }
    }
    return names;
}

void refuse_assumed_values(const Report& report) {
    std::vector<std::string> names = assumed_names(report);
    std::erase_if(names, [&](const std::string& name) {
        return std::ranges::find(report.parameters, name, &Parameter::name)->binds_at_launch;
    });
    if (!names.empty()) {
        refuse(
            Code::missing_parameter, header_in(report),
            say("The values of {0} are only assumed. Set them, or write them into the file.", join(names)));
    }
}

}  // namespace warpglass
