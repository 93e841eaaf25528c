// `describe`: the table of commands, for those who write man pages and shell completion from it.
#include <array>
#include <nlohmann/json.hpp>

#include "app/cli/command_table.h"
#include "app/cli/commands.h"

namespace warpglass::cli {
namespace {

constexpr std::array<std::string_view, 3> completion_names{"", "file", "folder"};

Json option_to_json(const OptionSpec& option) {
    const size_t comma = option.names.find(',');
    const bool has_short_name = comma != std::string::npos;
    return {{"name", has_short_name ? option.names.substr(comma + 1) : option.names},
            {"short", has_short_name ? option.names.substr(0, comma) : ""},
            {"value", option.value},
            {"help", option.help},
            {"choices", option.choices},
            {"completes", completion_names.at(static_cast<size_t>(option.completion))},
            {"positional", option.positional()},
            {"required", option.required},
            {"repeatable", option.repeatable}};
}

}  // namespace

Status describe_command() {
    Json commands = Json::array();
    for (const CommandSpec& command : command_table()) {
        Json options = Json::array();
        for (const OptionSpec& option : command.options) {
            options.push_back(option_to_json(option));
        }
        if (!command.hidden) {
            commands.push_back({{"name", command.name}, {"summary", command.summary}, {"options", options}});
        }
    }
    Json reply = outcome_to_json({});
    reply["commands"] = commands;
    print_json(reply);
    return Status::fine;
}

}  // namespace warpglass::cli
