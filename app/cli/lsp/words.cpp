// Hover and completion: what the word at the cursor means, and what it could become.
#include <algorithm>
#include <array>
#include <cctype>
#include <nlohmann/json.hpp>

#include "app/cli/lsp/analysis.h"
#include "app/cli/report_text.h"
#include "core/driver/caveats.h"
#include "core/eval/builtin_table.h"

namespace warpglass::cli::lsp {
namespace {

constexpr int function_kind = 3;
constexpr int constant_kind = 21;

// `name`, or `owner.name`, in bytes of its line.
struct Word {
    int line = 0;  // from 0
    size_t start = 0;
    size_t end = 0;
    std::string name;
    std::optional<std::string> owner;
};

bool is_letter(char byte) {
    const auto letter = static_cast<unsigned char>(byte);
    return letter >= 0x80 || letter == '_' || std::isalnum(letter) != 0;
}

size_t start_of_word(std::string_view line, size_t at) {
    while (at > 0 && is_letter(line[at - 1])) {
        --at;
    }
    return at;
}

Word word_at(const Document& document, const Json& position) {
    Word word{.line = position.at("line"), .end = document.byte_in_line(position)};
    const std::string_view line = document.line(word.line);
    word.start = start_of_word(line, word.end);
    while (word.end < line.size() && is_letter(line[word.end])) {
        ++word.end;
    }
    word.name = line.substr(word.start, word.end - word.start);
    if (word.start > 0 && line[word.start - 1] == '.') {
        const size_t owner = start_of_word(line, word.start - 1);
        word.owner = line.substr(owner, word.start - 1 - owner);
    }
    return word;
}

// Whether the file imports `tilelang.language` under this name.
bool names_the_language(const std::string& text, const std::optional<std::string>& name) {
    if (!name || name->empty() || text.find("tilelang") == std::string::npos) {
        return false;
    }
    const std::string import = "language as " + *name;
    const size_t at = text.find(import);
    return name == "language" || (at != std::string::npos && !is_letter(text[at + import.size()]));
}

std::string signature_of(const BuiltinEntry& entry, const std::string& owner) {
    return owner + "." + std::string(entry.name) +
           (entry.is_called ? "(" + std::string(entry.signature) + ")" : "");
}

std::string type_text(const Buffer& buffer) {
    std::vector<std::string> extents;
    for (const Expr& extent : buffer.shape) {
        extents.push_back(to_text(extent));
    }
    return render(say("`{0}`: {1} {2}, {3}.", buffer.name, name_of(buffer.scope), name_of(buffer.dtype),
                      join(extents, " x ")));
}

std::string placement_text(const Placement& placement) {
    if (placement.registers) {
        return render(say("In registers: {0} threads hold {1} values each.",
                          placement.registers->thread_count(), placement.registers->slot_count()));
    }
    if (!placement.memory) {
        return "";
    }
    const int swizzle = placement.memory->swizzle_bytes();
    const int64_t bytes = size_bytes(*placement.memory) * placement.stages;
    return render(swizzle > 0
                      ? say("It takes {0} bytes of shared memory, with a {1}-byte swizzle.", bytes, swizzle)
                      : say("It takes {0} bytes of shared memory, not swizzled.", bytes));
}

std::string name_text(const Report& report, const std::string& name) {
    for (const Placement& placement : report.placements) {
        if (placement.buffer->name == name) {
            return type_text(*placement.buffer) + " " + placement_text(placement);
        }
    }
    for (const BufferRef& tensor : report.program ? report.program->tensors : std::vector<BufferRef>()) {
        if (tensor->name == name) {
            return type_text(*tensor);
        }
    }
    const auto parameter = std::ranges::find(report.parameters, name, &Parameter::name);
    if (parameter == report.parameters.end() || parameter->source == ParameterSource::missing) {
        return "";
    }
    const std::array sources{
        say("a setting"), say("the `# warpglass:` comment"), say("the file's call"), say("its default"),
        Message{},        say("a call in the project"),      say("a recorded run"),  say("an assumption")};
    return render(say("`{0} = {1}`, from {2}.", name, parameter->value,
                      sources.at(static_cast<size_t>(parameter->source))));
}

// That of the last kernel that begins at or above the line, else the usual one.
const Report& report_at(const Analysis& analysis, int line) {
    std::string name;
    for (const KernelListing& kernel : analysis.front().kernels) {
        name = kernel.span.line <= line ? kernel.name : name;
    }
    const auto found = std::ranges::find(analysis, name, &Report::kernel);
    return found != analysis.end() ? *found : analysis.front();
}

void add_steps(std::vector<std::string>& parts, const Analysis& analysis, int line) {
    for (const Report& report : analysis) {
        for (const PathStep& step : report.path) {
            if (step.span.line == line && std::ranges::find(parts, step_markdown(step)) == parts.end()) {
                parts.push_back(step_markdown(step));
            }
        }
    }
}

}  // namespace

std::string step_markdown(const PathStep& step) {
    std::string text =
        "**" + step.operation + "**" + (step.operands.empty() ? "" : " `" + step.operands + "`");
    text += step.guard.empty() ? "\n" : render(say(", where `{0}`", step.guard)) + '\n';
    text += step.instructions.empty() ? "" : "\n```text\n" + join(step.instructions, "\n") + "\n```\n";
    text += step.tiling ? "\n- " + tiling_text(*step.tiling) : "";
    for (const Message& detail : step.details) {
        text += "\n- " + render(detail);
    }
    if (const std::optional<Message> caveat = hardware_caveat(step)) {
        text += "\n- " + render(*caveat);
    }
    for (const PassedOver& passed : step.passed_over) {
        text += "\n- " + render(say("Not `{0}`: {1}", passed.instruction, passed.reason));
    }
    return text;
}

Json hover(const Document& document, const Analysis& analysis, const Json& request) {
    const Word word = word_at(document, request.at("position"));
    if (analysis.empty() || word.name.empty()) {
        return nullptr;
    }
    std::vector<std::string> parts;
    const BuiltinEntry* builtin =
        names_the_language(document.text(), word.owner) ? find_builtin(word.name) : nullptr;
    if (builtin != nullptr) {
        parts.push_back("```python\n" + signature_of(*builtin, word.owner.value_or("T")) + "\n```\n" +
                        std::string(builtin->summary));
    } else if (const std::string text = name_text(report_at(analysis, word.line + 1), word.name);
               !word.owner && !text.empty()) {
        parts.push_back(text);
    }
    if (builtin != nullptr || parts.empty()) {
        add_steps(parts, analysis, word.line + 1);
    }
    if (parts.empty()) {
        return nullptr;
    }
    return {{"contents", {{"kind", "markdown"}, {"value", join(parts, "\n\n---\n\n")}}},
            {"range",
             {{"start", document.position_of_byte(word.line, word.start)},
              {"end", document.position_of_byte(word.line, word.end)}}}};
}

Json completions(const Document& document, const Json& request) {
    const Word word = word_at(document, request.at("position"));
    Json items = Json::array();
    for (const BuiltinEntry& entry :
         names_the_language(document.text(), word.owner) ? all_builtins() : std::span<const BuiltinEntry>()) {
        items.push_back({{"label", entry.name},
                         {"kind", entry.is_called ? function_kind : constant_kind},
                         {"detail", signature_of(entry, word.owner.value_or("T"))},
                         {"documentation", {{"kind", "markdown"}, {"value", entry.summary}}}});
    }
    return items;
}

}  // namespace warpglass::cli::lsp
