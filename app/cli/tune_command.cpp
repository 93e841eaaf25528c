// `tune`.
#include <nlohmann/json.hpp>

#include <utility>
#include "app/cli/commands.h"
#include "app/cli/files.h"
#include "app/cli/parameter_comment.h"
#include "app/cli/running.h"
#include "app/cli/tuning_text.h"
#include "core/syntax/source.h"

namespace warpglass::cli {
namespace {

using tune::Tuning;

tune::TuneOptions tune_options_from(const Options& options) {
    tune::TuneOptions wanted{
        .compile = in_folder_of(options.files[0], options.compile),
        .arch_from_gpu = !options.arch,
        .space = {.settings_are_fixed = true, .use_configurations = !options.ignore_configurations},
        .budget = options.budget,
        .only_ranks = options.dry_run,
        .launchers = options.launchers,
        .inputs = read_inputs(options),
        .seed = options.run.seed,
        .progress = progress_line()};
    for (const auto& [name, list] : options.tried_values) {
        if (options.compile.settings.contains(name)) {
            refuse(Code::usage, {},
                   say("`{0}` is both fixed by `--set` and searched by `--try`. Leave one out.", name));
        }
        wanted.space.given[name] = tune::split_values(list);
    }
    return wanted;
}

std::string plan_text(const Tuning& tuning, const Painter& paint) {
    return paint(tuning.space.kernel, Ink::bold) + " for " + paint(name_of(tuning.arch), Ink::bold) + '\n' +
           space_text(tuning.space, tuning.budget, paint);
}

// The plan, and then each new best, on standard error.
std::function<void(const Tuning&)> commentary() {
    return [planned = false, best = std::optional<size_t>()](const Tuning& tuning) mutable {
        if (tuning.budget > 0 && !std::exchange(planned, true)) {
            print_error(plan_text(tuning, error_painter()) + '\n');
        }
        if (std::exchange(best, tuning.winner) != tuning.winner && tuning.winner) {
            print_error(advance_text(tuning, error_painter()));
        }
    };
}

// The file is read again: it may have been edited during the search.
bool write_winner(const std::string& file, Tuning& tuning) {
    try {
        write_file(file, with_commented(read_source(file), tuning.candidates[tuning.winner.value()].values));
        return true;
    } catch (const UserError& error) {
        tuning.diagnostics.push_back(error.diagnostic());
        return false;
    }
}

Settings winning_settings(const Options& options, const Tuning& tuning) {
    Settings settings = tuning.candidates[tuning.winner.value()].values;
    settings.insert(options.compile.settings.begin(), options.compile.settings.end());
    return settings;
}

void print_as_json(const Options& options, const Tuning& tuning, bool written) {
    Json reply = outcome_to_json(tuning.diagnostics);
    reply["kernel"] = tuning.space.kernel;
    reply["arch"] = name_of(tuning.arch);
    Settings parameters = tuning.winner ? winning_settings(options, tuning) : Settings();
    for (const tune::Knob& knob : tuning.space.knobs) {
        if (!knob.start.empty()) {
            parameters.emplace(knob.name, knob.start);
        }
    }
    reply["parameters"] = settings_to_json(parameters);
    reply["tune"] = tuning_to_json(tuning);
    reply["tune"]["written"] = written;
    if (tuning.winner) {
        reply["tune"]["arguments"] = set_words(tuning.space, winning_settings(options, tuning));
    }
    print_json(reply);
}

// Where the file cannot be decoded, the diagnostics say so.
std::string text_or_nothing(const std::string& source) {
    try {
        return decode_source(source).text;
    } catch (const UserError&) {
        return "";
    }
}

void print_as_text(const Options& options, const std::string& source, const Tuning& tuning, bool written) {
    const Painter paint = output_painter();
    print_error(tuning.winner ? "\n" : "");
    print_diagnostics(options.files[0], {.text = text_or_nothing(source), .diagnostics = tuning.diagnostics},
                      options);
    if (options.dry_run && !tuning.space.rows.empty()) {
        print_output(plan_text(tuning, paint) + (tuning.diagnostics.empty() ? "\n" : ""));
    }
    if (!tuning.candidates.empty()) {
        print_output((tuning.diagnostics.empty() ? "" : "\n") + tuning_text(tuning, paint));
    }
    if (written) {
        print_output(paint("The `# warpglass:` comment of " + options.files[0] + " now has the winner.") +
                     '\n');
    }
    if (tuning.winner) {
        print_output('\n' + paint(set_words(tuning.space, winning_settings(options, tuning)), Ink::bold) +
                     '\n');
    }
}

}  // namespace

Status tune_command(const Options& options) {
    const std::string& file = options.files[0];
    const std::string source = read_source(file);
    if (options.write_winner) {
        check_rewritable(file);
    }
    tune::TuneOptions wanted = tune_options_from(options);
    if (!options.json && !options.dry_run) {
        wanted.changed = commentary();
    }
    if (!options.dry_run) {
        wanted.progress.cancelled = defer_interrupt();
    }
    Tuning tuning = tune_kernel(source, wanted);
    if (tuning.stopped && !tuning.winner) {
        tuning.diagnostics.push_back({.code = Code::usage, .message = say("Interrupted.")});
    }
    const bool written = options.write_winner && tuning.winner && write_winner(file, tuning);
    if (options.json) {
        print_as_json(options, tuning, written);
    } else {
        print_as_text(options, source, tuning, written);
    }
    return tuning.stopped ? Status::interrupted : status_of(tuning.diagnostics);
}

}  // namespace warpglass::cli
