#include "app/cli/options.h"

#include <CLI/CLI.hpp>

#include <algorithm>
#include "app/cli/command_table.h"

namespace warpglass::cli {
namespace {

using Words = std::vector<std::string>;

std::string long_name(const OptionSpec& spec) {
    return spec.names.substr(spec.names.find(',') + 1);
}

void refuse_idle_options(const CLI::App& command, const CommandSpec& spec) {
    for (const OptionSpec& option : spec.options) {
        const std::string name = long_name(option);
        if (command.count(name) > 0 && !option.needs.empty() && command.count(option.needs) == 0) {
            refuse(Code::usage, {},
                   say("`{0}` has no effect without `{1}`. Add that, or leave it out.", name, option.needs));
        }
        if (command.count(name) > 0 && !option.idle_with.empty() && command.count(option.idle_with) > 0) {
            refuse(Code::usage, {},
                   say("`{0}` has no effect with `{1}`. Leave one of them out.", name, option.idle_with));
        }
    }
}

void declare_option(CLI::App& command, const OptionSpec& spec, Options& options) {
    if (spec.value.empty() && !spec.positional()) {
        command.add_flag_callback(spec.names, [&] { spec.take(options, ""); }, spec.help);
        return;
    }
    const auto take = [&](const Words& words) {
        for (const std::string& word : words) {
            spec.take(options, word);
            if (!spec.repeatable && word != words.front()) {
                refuse(Code::usage, {},
                       say("`{0}` is given twice, as `{1}` and as `{2}`. It takes one value, so run the "
                           "command once for each.",
                           long_name(spec), words.front(), word));
            }
        }
        return true;
    };
    CLI::Option& option = *command.add_option(spec.names, take, spec.help)->type_name(spec.value);
    if (spec.required) {
        option.required()->expected(1, spec.repeatable ? -1 : 1)->allow_extra_args(spec.repeatable);
    } else {
        option.take_all();
    }
}

void declare_commands(CLI::App& app, Options& options) {
    for (const CommandSpec& spec : command_table()) {
        CLI::App& command = *app.add_subcommand(spec.name, spec.summary);
        command.group(spec.hidden ? "" : "Commands")->callback([&] {
            options.command = spec.command;
            refuse_idle_options(command, spec);
        });
        for (const OptionSpec& option : spec.options) {
            declare_option(command, option, options);
        }
    }
}

// CLI11 says only that a command is required.
void check_command_name(const Words& words) {
    const auto first = std::find_if(words.begin(), words.end(),
                                    [](const std::string& word) { return !word.starts_with('-'); });
    if (first == words.end()) {
        return;
    }
    Words names;
    for (const CommandSpec& command : command_table()) {
        if (command.name == *first) {
            return;
        }
        if (!command.hidden) {
            names.push_back(command.name);
        }
    }
    refuse(Code::usage, {}, say("There is no command `{0}`. Choose one of: {1}.", *first, join(names)));
}

}  // namespace

std::string_view version() {
    return WARPGLASS_VERSION;
}

Options parse_options(const Words& words) {
    Options options;
    CLI::App app("Compiles TileLang kernels, and shows what it decided.", "warpglass-cli");
    app.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app.require_subcommand(1);
    app.set_version_flag("--version", "warpglass " WARPGLASS_VERSION);
    app.add_flag("--json", options.json)->group("");
    declare_commands(app, options);
    app.footer(
        "Exit status: 0 fine, 1 the kernel is at fault, 2 wrong usage, 3 something is missing from the\n"
        "machine, 70 a fault of ours. `warpglass-cli COMMAND --help` lists a command's options.");
    check_command_name(words);
    // CLI11 would split a word in brackets, and read a second `--` itself.
    const auto dashes =
        !words.empty() && std::ranges::count(words, "capture") > 0 &&
                *std::ranges::find_if(
                    words, [](const std::string& word) { return !word.starts_with('-'); }) == "capture"
            ? std::ranges::find(words, "--")
            : words.end();
    const auto parsed = words.end() - dashes > 1 ? dashes + 2 : words.end();
    try {
        app.parse(Words(std::make_reverse_iterator(parsed), words.rend()));
        options.program.insert(options.program.end(), parsed, words.end());
    } catch (const CLI::CallForVersion& version) {
        return {.help = std::string(version.what()) + "\n"};
    } catch (const CLI::CallForHelp&) {
        return {.help = app.help()};
    } catch (const CLI::ParseError& error) {
        if (app.get_subcommands().empty()) {
            refuse(Code::usage, {}, say("A command must come first.\n\n{0}", app.help()));
        }
        refuse(Code::usage, {},
               say("{0}. See `warpglass-cli {1} --help`.", std::string_view(error.what()),
                   app.get_subcommands().front()->get_name()));
    }
    // What leaves the tool, or is timed, rests on the user's own values.
    const bool leaves = options.command == Command::export_kernel || options.command == Command::bench ||
                        options.command == Command::tune ||
                        (options.command == Command::emit && !options.output_file.empty());
    options.compile.assumes_values = !leaves;
    options.compile.arch_follows_file = !options.arch && options.command != Command::tune;
    return options;
}

}  // namespace warpglass::cli
