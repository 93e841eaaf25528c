#include "core/lessons/setup_fields.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "core/lessons/observation.h"
#include "core/lower/rule_names.h"
#include "core/syntax/source.h"

namespace warpglass::lessons {
namespace {

struct Change {
    Setup& setup;
    const Field& field;
    const ReadFile& read;
};

[[noreturn]] void refuse_choice(const Field& field, const std::string& given,
                                const std::vector<std::string>& names) {
    refuse_line(field.line, say("`{0}` takes one of {1}, not `{2}`.", field.key, join(names), given));
}

void set_kernel(const Change& change) {
    const std::string& name = change.field.value;
    const std::optional<std::string> bytes =
        name.find('/') == std::string::npos ? change.read(name) : std::nullopt;
    if (!bytes) {
        refuse_line(change.field.line,
                    say("The lesson's own folder has no file `{0}` that can be read.", name));
    }
    try {
        change.setup.source = decode_source(*bytes).text;
    } catch (const UserError& error) {
        refuse_line(change.field.line, say("`{0}` cannot be read. {1}", name, error.diagnostic().message));
    }
    change.setup.file = name;
    change.setup.settings.clear();
    change.setup.line = 0;
}

void replace_text(const Change& change) {
    const std::string& value = change.field.value;
    const size_t arrow = value.find("=>");
    const std::string old_text = trimmed(value.substr(0, arrow));
    if (arrow == std::string::npos || old_text.empty()) {
        refuse_line(change.field.line, say("Write this as `{0}: old text => new text`.", change.field.key));
    }
    const size_t place = change.setup.source.find(old_text);
    if (place == std::string::npos) {
        refuse_line(change.field.line, say("No line of the kernel holds `{0}`.", old_text));
    }
    change.setup.source.replace(place, old_text.size(), trimmed(value.substr(arrow + 2)));
}

void set_parameters(const Change& change) {
    for (const std::string& word : words_of(change.field.value)) {
        const size_t equals = word.find('=');
        if (equals == std::string::npos || equals == 0) {
            refuse_line(change.field.line, say("Write this as `{0}: NAME=VALUE`.", change.field.key));
        }
        change.setup.settings[word.substr(0, equals)] = word.substr(equals + 1);
    }
}

void set_arch(const Change& change) {
    const std::optional<Arch> arch = find_arch(change.field.value);
    if (!arch) {
        std::vector<std::string> names;
        for (const Target& target : all_targets()) {
            names.emplace_back(target.name);
        }
        refuse_choice(change.field, change.field.value, names);
    }
    change.setup.arch = *arch;
}

void set_rules(const Change& change) {
    std::vector<std::string> names;
    names.reserve(rule_names.size());
    for (const RuleName& rule : rule_names) {
        names.emplace_back(rule.name);
    }
    change.setup.rules = {};
    for (const std::string& word : words_of(change.field.value)) {
        const auto found = std::find(names.begin(), names.end(), word);
        if (found == names.end()) {
            refuse_choice(change.field, word, names);
        }
        change.setup.rules.*rule_names.at(static_cast<size_t>(found - names.begin())).is_on = false;
    }
}

void set_run(const Change& change) {
    if (change.field.value != "yes" && change.field.value != "no") {
        refuse_choice(change.field, change.field.value, {"yes", "no"});
    }
    change.setup.runs = change.field.value == "yes";
}

void set_panels(const Change& change) {
    const std::vector<std::string> names{
        "path",      "layout",    "layout=tile",    "layout=registers", "layout=bytes", "layout=banks",
        "code",      "code=cuda", "code=ptx",       "code=resources",   "run",          "run=tensors",
        "run=error", "speed",     "speed=roofline", "problems",         "parameters"};
    change.setup.panels.clear();
    for (const std::string& word : words_of(change.field.value)) {
        if (std::count(names.begin(), names.end(), word) == 0) {
            refuse_choice(change.field, word, names);
        }
        const size_t equals = std::min(word.find('='), word.size());
        change.setup.panels.push_back(
            {word.substr(0, equals), word.substr(std::min(equals + 1, word.size()))});
    }
}

void set_line(const Change& change) {
    change.setup.line = line_holding(change.setup.source, change.field.value);
    if (change.setup.line == 0) {
        refuse_line(change.field.line, say("No line of the kernel holds `{0}`.", change.field.value));
    }
}

void set_buffer(const Change& change) {
    change.setup.buffer = change.field.value;
    change.setup.element.clear();
}

void set_element(const Change& change) {
    change.setup.element.clear();
    for (const std::string& word : words_of(change.field.value)) {
        const char* const end = word.data() + word.size();
        if (std::from_chars(word.data(), end, change.setup.element.emplace_back()).ptr != end) {
            refuse_line(change.field.line, say("Write this as `{0}: row, column`.", change.field.key));
        }
    }
}

struct SetupKey {
    const char* key;
    void (*apply)(const Change&);
};

// In the order in which they apply, whatever their order in the file.
constexpr auto keys = std::to_array<SetupKey>({{"kernel", set_kernel},
                                               {"replace", replace_text},
                                               {"set", set_parameters},
                                               {"arch", set_arch},
                                               {"without", set_rules},
                                               {"run", set_run},
                                               {"panels", set_panels},
                                               {"line", set_line},
                                               {"buffer", set_buffer},
                                               {"element", set_element}});

}  // namespace

std::vector<std::string> setup_keys() {
    std::vector<std::string> names;
    names.reserve(keys.size());
    for (const SetupKey& each : keys) {
        names.emplace_back(each.key);
    }
    return names;
}

Setup changed_setup(Setup setup, const Section& section, const std::string& prefix, const ReadFile& read) {
    for (const SetupKey& each : keys) {
        for (const Field& field : section.fields) {
            if (field.key == prefix + each.key) {
                each.apply({setup, field, read});
            }
        }
    }
    return setup;
}

}  // namespace warpglass::lessons
