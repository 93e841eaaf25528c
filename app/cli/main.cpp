// warpglass-cli: the compiler for scripts and CI.
#include <algorithm>
#include <array>
#include <new>
#include <span>

#include "app/cli/commands.h"
#include "app/cli/foreign_command.h"
#include "app/cli/launcher_file.h"
#include "app/cli/sweep.h"
#include "app/cli/terminal.h"

namespace warpglass::cli {
namespace {

Status dispatch(const Options& options) {
    switch (options.command) {
    case Command::check:
        return check_command(options);
    case Command::list:
        return list_command(options);
    case Command::layout:
        return layout_command(options);
    case Command::emit:
        return emit_command(options);
    case Command::estimate:
        return estimate_command(options);
    case Command::profile:
        return profile_command(options);
    case Command::run:
    case Command::bench:
        return run_command(options);
    case Command::debug:
        return debug_command(options);
    case Command::tune:
        return tune_command(options);
    case Command::export_kernel:
        return export_command(options);
    case Command::share:
        return share_command(options);
    case Command::capture:
        return capture_command(options);
    case Command::compare:
        return compare_command(options);
    case Command::lsp:
        return lsp_command(options);
    case Command::describe:
        return describe_command();
    case Command::atlas:
        return atlas_command(options);
    case Command::doctor:
        return doctor_command(options);
    case Command::help:
        print_output(options.help);
    }
    return Status::fine;
}

Status run_program(const std::vector<std::string>& words) {
    // Known before parsing, so that a usage error is JSON too.
    const std::array<std::string_view, 2> format{"--format", "json"};
    const std::span own(words.begin(), std::ranges::find(words, "--"));
    const bool json =
        std::ranges::any_of(own,
                            [](const auto& word) { return word == "--json" || word == "--format=json"; }) ||
        !std::ranges::search(own, format).empty();
    catch_signals(json);
    try {
        const Options options = parse_options(words);
        if (names_foreign_kernel(options)) {
            check_foreign_options(options);
            return options.command == Command::run ? run_foreign_command(options) : dispatch(options);
        }
        return for_each_setting(following_launcher(options), dispatch);
    } catch (const UserError& error) {
        return fail(error.diagnostic(), json);
    } catch (const std::bad_alloc&) {
        return fail({.code = Code::limit, .message = say("Memory ran out. Use smaller sizes.")}, json);
    } catch (const std::exception& error) {
        return fail(
            {.message = say("This is a fault of ours; please report it with the file and the command: {0}.",
                            std::string_view(error.what()))},
            json);
    }
}

}  // namespace
}  // namespace warpglass::cli

int main(int count, char** arguments) {
    return static_cast<int>(warpglass::cli::run_program({arguments + std::min(count, 1), arguments + count}));
}
