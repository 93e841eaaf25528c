#include "core/support/source_edits.h"

#include <algorithm>

namespace warpglass {
namespace {

size_t offset_of(const std::string& text, int line, int column) {
    size_t at = 0;
    for (int passed = 1; passed < line && at < text.size(); ++passed) {
        at = std::min(text.find('\n', at), text.size() - 1) + 1;
    }
    const auto continues_a_code_point = [&] {
        return at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0) == 0x80;
    };
    for (int passed = 1; passed < column && at < text.size(); ++passed) {
        for (++at; continues_a_code_point();) {
            ++at;
        }
    }
    return at;
}

}  // namespace

std::string text_at(const std::string& text, Span span) {
    const size_t start = offset_of(text, span.line, span.column);
    return text.substr(start, std::max(offset_of(text, span.end_line, span.end_column), start) - start);
}

std::string with_edits(std::string text, std::vector<TextEdit> edits) {
    std::sort(edits.begin(), edits.end(), [](const TextEdit& left, const TextEdit& right) {
        return std::pair(left.span.line, left.span.column) > std::pair(right.span.line, right.span.column);
    });
    for (const auto& [span, replacement] : edits) {
        text.replace(offset_of(text, span.line, span.column), text_at(text, span).size(), replacement);
    }
    return text;
}

std::optional<TextEdit> insert_before(const std::string& text, Span statement,
                                      const std::vector<std::string>& lines) {
    const std::string lead = text_at(text, {statement.line, 1, statement.line, statement.column});
    std::string indent = lead.substr(0, lead.find_first_not_of(" \t"));
    TextEdit edit{.span = {statement.line, statement.column, statement.line, statement.column}};
    if (statement.line == 0 || (indent != lead && lead[lead.find_last_not_of(" \t")] != ':')) {
        return std::nullopt;
    }
    if (indent != lead) {  // the body of a one-line `for` or `if` moves to lines of its own
        indent += "    ";
        edit.text = "\n" + indent;
    }
    for (const std::string& line : lines) {
        edit.text.append(line).append("\n").append(indent);
    }
    return edit;
}

TextEdit add_argument(const std::string& text, Span statement, Span earlier_argument,
                      const std::string& argument) {
    const std::string call = text_at(text, statement);
    if (call.size() < 2 || call.back() != ')' || call.find('#') != std::string::npos) {
        const Span& end = earlier_argument;
        return {{end.end_line, end.end_column, end.end_line, end.end_column}, ", " + argument};
    }
    const bool has_comma = call[call.find_last_not_of(" \t\n", call.size() - 2)] == ',';
    const int column = statement.end_column - 1;
    return {{statement.end_line, column, statement.end_line, column}, (has_comma ? " " : ", ") + argument};
}

std::string unused_name(const std::string& text, const std::string& wanted) {
    std::string name = wanted;
    for (int number = 2; text.find(name) != std::string::npos; ++number) {
        name = wanted + std::to_string(number);
    }
    return name;
}

bool add_change(Fix& fix, const Origin& origin, const std::string& value) {
    if (!origin.parameter.empty()) {
        return fix.set.try_emplace(origin.parameter, value).first->second == value;
    }
    if (!origin.literal) {
        return false;
    }
    const auto known = std::find_if(fix.edits.begin(), fix.edits.end(),
                                    [&](const TextEdit& edit) { return edit.span == *origin.literal; });
    if (known != fix.edits.end()) {
        return known->text == value;
    }
    fix.edits.push_back({*origin.literal, value});
    return true;
}

std::vector<Fix> setting_fix(const Origin& origin, Message description, int64_t value) {
    Fix fix{.title = say("Set {0} to {1}", name_or(origin, std::move(description)), value)};
    return add_change(fix, origin, std::to_string(value)) ? std::vector{fix} : std::vector<Fix>{};
}

Message name_or(const Origin& origin, Message description) {
    return origin.parameter.empty() ? std::move(description) : verbatim("`" + origin.parameter + "`");
}

Origin origin_at(const std::vector<Origin>& origins, size_t axis) {
    return axis < origins.size() ? origins[axis] : Origin{};
}

}  // namespace warpglass
