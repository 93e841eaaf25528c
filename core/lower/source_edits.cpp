#include "core/lower/source_edits.h"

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

std::optional<TextEdit> insert_before(const std::string& text, Span statement,
                                      const std::vector<std::string>& lines) {
    const std::string indent = text_at(text, {statement.line, 1, statement.line, statement.column});
    if (statement.line == 0 || indent.find_first_not_of(" \t") != std::string::npos) {
        return std::nullopt;
    }
    TextEdit edit{.span = {statement.line, statement.column, statement.line, statement.column}};
    for (const std::string& line : lines) {
        edit.text.append(line).append("\n").append(indent);
    }
    return edit;
}

std::optional<TextEdit> append_argument(const std::string& text, Span statement,
                                        const std::string& argument) {
    const std::string call = text_at(text, statement);
    if (call.size() < 2 || call.back() != ')') {
        return std::nullopt;
    }
    const size_t last = call.find_last_not_of(" \t\n", call.size() - 2);
    const Span before_bracket{statement.end_line, statement.end_column - 1, statement.end_line,
                              statement.end_column - 1};
    return TextEdit{before_bracket, (call[last] == ',' ? " " : ", ") + argument};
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

Message name_or(const Origin& origin, Message description) {
    return origin.parameter.empty() ? std::move(description) : verbatim("`" + origin.parameter + "`");
}

Origin origin_at(const std::vector<Origin>& origins, size_t axis) {
    return axis < origins.size() ? origins[axis] : Origin{};
}

}  // namespace warpglass
