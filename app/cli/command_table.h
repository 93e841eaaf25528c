// The one table of commands and their options. The parser, `--help` and `describe` all read it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/cli/options.h"

namespace warpglass::cli {

// What a shell may offer for a value.
enum class Completion : uint8_t { none, file, folder };

struct OptionSpec {
    std::string names;  // "-o,--output"; without a dash it is positional
    std::string value;  // "OUT"; empty for a flag or a positional
    std::string help;
    std::function<void(Options& options, const std::string& word)> take;  // called for each use, in order
    std::vector<std::string> choices;
    Completion completion = Completion::none;
    bool required = false;
    bool repeatable = false;  // else it cannot be given two values
    // It is refused where it would have no effect: without the first of these options, or with the second.
    std::string needs;
    std::string idle_with;

    bool positional() const { return !names.starts_with('-'); }
};

struct CommandSpec {
    Command command = Command::help;
    std::string name;
    std::string summary;
    std::vector<OptionSpec> options;
    bool hidden = false;  // from `--help`
};

const std::vector<CommandSpec>& command_table();

}  // namespace warpglass::cli
