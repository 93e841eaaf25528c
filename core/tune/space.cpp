#include "core/tune/space.h"

#include <algorithm>
#include <set>

#include "core/eval/configurations.h"
#include "core/eval/kernels/comment_entries.h"
#include "core/tune/scratch.h"

namespace warpglass::tune {
namespace {

using Values = std::vector<std::string>;

bool holds(const Values& values, const std::string& value) {
    return std::ranges::find(values, value) != values.end();
}

size_t place_of(const Knob& knob, const std::string& value) {
    return static_cast<size_t>(std::ranges::find(knob.values, value) - knob.values.begin());
}

bool is_free(const Knob& knob) {
    return knob.source != ValueSource::configurations;
}

void set_values(Knob& knob, const Values& values, ValueSource source) {
    knob.source = source;
    knob.values.clear();
    for (const std::string& value : values) {
        if (!holds(knob.values, value)) {
            knob.values.push_back(value);
        }
    }
    if (std::ranges::all_of(knob.values,
                            [](const std::string& value) { return whole_number(value).has_value(); })) {
        std::ranges::sort(knob.values, {}, whole_number);
    }
}

// The file's own value of a parameter is the start, unless the user's values leave it out.
FrontEndOptions starting_options(const std::string& source, const CompileOptions& compile,
                                 const SpaceOptions& options) {
    FrontEndOptions start{.folder = compile.folder,
                          .kernel = compile.kernel,
                          .settings = compile.settings,
                          .arch = compile.arch,
                          .progress = compile.progress,
                          .unsaved_modules = compile.unsaved_modules};
    const std::vector<Parameter> own =
        options.given.empty() ? std::vector<Parameter>() : run_front_end(source, start).parameters;
    for (const auto& [name, values] : options.given) {
        if (values.empty()) {
            refuse(Code::usage, {}, say("`{0}` needs at least one value to try.", name));
        }
        const auto found = std::ranges::find(own, name, &Parameter::name);
        start.settings[name] = found != own.end() && holds(values, found->value) ? found->value : values[0];
    }
    return start;
}

// That the first values are refused, as by an assert, is no reason not to try the others.
void refuse_unreadable(const FrontEndResult& front, bool has_other_values) {
    for (const Diagnostic& found : front.diagnostics) {
        const bool may_pass = !front.parameters.empty() && found.code != Code::syntax &&
                              found.code != Code::usage && found.code != Code::missing_parameter;
        if (found.severity == Severity::error && !(may_pass && has_other_values)) {
            throw UserError(found);
        }
    }
}

void take_configurations(std::vector<Knob>& knobs, const std::vector<Settings>& configurations) {
    for (Knob& knob : knobs) {
        Values values{knob.start};
        for (const Settings& configuration : configurations) {
            if (const auto found = configuration.find(knob.name); found != configuration.end()) {
                values.push_back(found->second);
            }
        }
        const bool configured = values.size() > 1 && knob.role != Role::size;
        set_values(knob, configured ? values : Values{knob.start},
                   configured ? ValueSource::configurations : ValueSource::none);
    }
}

void take_given(Knob& knob, const Settings& start, const SpaceOptions& options) {
    const auto given = options.given.find(knob.name);
    if (given == options.given.end()) {
        if (options.settings_are_fixed && start.contains(knob.name) && knob.source != ValueSource::none) {
            set_values(knob, {knob.start}, ValueSource::user);
        }
        return;
    }
    if (knob.role == Role::size && given->second.size() > 1) {
        refuse(
            Code::usage, {},
            say("`{0}` is a size of the problem, so the times of its values cannot be compared. Tune for one "
                "value at a time.",
                knob.name));
    }
    knob.start = start.at(knob.name);
    set_values(knob, given->second, ValueSource::user);
}

std::vector<Point> rows_of(const std::vector<Knob>& knobs, const std::vector<Settings>& configurations) {
    std::vector<Point> rows;
    std::set<Point> seen;
    const auto add = [&](const Settings& configuration) {
        Point row;
        for (const Knob& knob : knobs) {
            const auto found = configuration.find(knob.name);
            row.push_back(
                place_of(knob, is_free(knob) || found == configuration.end() ? knob.start : found->second));
        }
        if (seen.insert(row).second) {
            rows.push_back(row);
        }
    };
    add({});
    std::ranges::for_each(configurations, add);
    return rows;
}

}  // namespace

size_t Space::size() const {
    auto count = std::ssize(rows);
    for (const Knob& knob : knobs) {
        count = saturating_multiply(count, is_free(knob) ? std::ssize(knob.values) : 1);
    }
    return static_cast<size_t>(count);
}

Point Space::at(size_t index) const {
    Point point = rows[index % rows.size()];
    index /= rows.size();
    for (size_t knob = 0; knob < knobs.size(); ++knob) {
        if (is_free(knobs[knob])) {
            point[knob] = index % knobs[knob].values.size();
            index /= knobs[knob].values.size();
        }
    }
    return point;
}

Settings Space::settings_at(const Point& point) const {
    Settings settings;
    for (size_t knob = 0; knob < knobs.size(); ++knob) {
        if (knobs[knob].source != ValueSource::none) {
            settings[knobs[knob].name] = knobs[knob].values.at(point.at(knob));
        }
    }
    return settings;
}

Space plan_space(const std::string& source, const CompileOptions& compile, const SpaceOptions& options) {
    const FrontEndOptions start = starting_options(source, compile, options);
    const FrontEndResult front = run_front_end(source, start);
    const std::vector<Settings> configurations = list_configurations(source, start);
    const bool configured = options.use_configurations && configurations.size() > 1;
    refuse_unreadable(front, configured || !options.given.empty());

    Space space{.kernel = front.kernel,
                .knobs = find_knobs(source, start, front),
                .configurations = configurations.size()};
    if (front.program) {
        space.problem = signature_of(*front.program, false);
    }
    if (configured) {
        take_configurations(space.knobs, configurations);
    }
    for (Knob& knob : space.knobs) {
        take_given(knob, start.settings, options);
    }
    space.rows = rows_of(space.knobs, configurations);
    return space;
}

Message why_nothing_to_tune(const Space& space) {
    if (std::ranges::find(space.knobs, ValueSource::user, &Knob::source) != space.knobs.end()) {
        return say(
            "Every parameter of `{0}` that could be tuned is fixed. Free one, or give it several values.",
            space.kernel);
    }
    return say(
        "No parameter of `{0}` gives a tile size, the threads or the stages. Make those numbers parameters "
        "of the function, or give one parameter several values.",
        space.kernel);
}

std::vector<std::string> split_values(const std::string& list) {
    const std::vector<std::string_view> entries = eval::split_entries(list);
    return {entries.begin(), entries.end()};
}

std::string settings_text(const Space& space, const Settings& settings) {
    std::vector<std::string> words;
    for (const Knob& knob : space.knobs) {
        if (const auto found = settings.find(knob.name); found != settings.end()) {
            words.push_back(knob.name + "=" + found->second);
        }
    }
    return join(words, " ");
}

}  // namespace warpglass::tune
