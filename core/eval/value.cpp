#include "core/eval/value.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/syntax/lexer.h"
#include "core/syntax/utf8.h"

namespace warpglass::eval {
namespace {

constexpr size_t max_repr_bytes = 4096;
constexpr int max_repr_depth = 16;
constexpr int max_compared_values = 1 << 22;

class Comparison {
public:
    explicit Comparison(Span span) : span_(span) {}

    bool equal(const Value& left, const Value& right, int depth) {
        if (depth > syntax::max_nesting || ++compared_ > max_compared_values) {
            refuse(Code::limit, span_, say("These values are too large, or too deeply nested, to compare."));
        }
        if (left.is_number() && right.is_number()) {
            return left.is_whole() && right.is_whole() ? left.integer == right.integer
                                                       : left.number() == right.number();
        }
        if (const auto first = text_of(left), second = text_of(right); first && second) {
            return left.kind == right.kind ? first == second : find_dtype(*first) == find_dtype(*second);
        }
        if (left.kind != right.kind || left.object == right.object) {
            return left.kind == right.kind;
        }
        return equal_objects(left, right, depth + 1);
    }

private:
    bool equal_objects(const Value& left, const Value& right, int depth) {
        const auto alike = [&](const Value& first, const Value& second) {
            return equal(first, second, depth);
        };
        if (const auto* first = left.as<Sequence>()) {
            const Sequence& second = *right.as<Sequence>();
            if (first->flavour != second.flavour || first->items.size() != second.items.size()) {
                return false;
            }
            return first->flavour == Flavour::set
                       ? std::is_permutation(first->items.begin(), first->items.end(), second.items.begin(),
                                             alike)
                       : std::equal(first->items.begin(), first->items.end(), second.items.begin(), alike);
        }
        if (const auto* first = left.as<Dict>()) {
            const Dict& second = *right.as<Dict>();
            size_t shared = 0;
            for (size_t mine = 0; mine < first->keys.size(); ++mine) {
                for (size_t theirs = 0; theirs < second.keys.size(); ++theirs) {
                    shared += alike(first->keys[mine], second.keys[theirs]) &&
                              alike(first->values[mine], second.values[theirs]);
                }
            }
            return shared == first->keys.size() && shared == second.keys.size();
        }
        if (const auto* first = left.as<Record>(); first != nullptr && first->fields.contains(compared_key)) {
            const Record& second = *right.as<Record>();
            return first->type == second.type && second.fields.contains(compared_key) &&
                   std::ranges::all_of(
                       first->fields.at(compared_key).value.as<Sequence>()->items, [&](const Value& field) {
                           const std::string& name = field.as<Text>()->text;
                           return second.fields.contains(name) &&
                                  alike(first->fields.at(name).value, second.fields.at(name).value);
                       });
        }
        if (const auto* first = left.as<Native>()) {
            return first->row == right.as<Native>()->row;
        }
        if (const auto* first = left.as<Symbolic>()) {
            return same(first->expr, right.as<Symbolic>()->expr);
        }
        return false;
    }

    Span span_;
    int compared_ = 0;
};

std::string quoted_text(std::string_view text) {
    const char quote =
        text.find('\'') != std::string_view::npos && text.find('"') == std::string_view::npos ? '"' : '\'';
    std::string result(1, quote);
    for (const char letter : text) {
        if (letter == quote || letter == '\\') {
            result += {'\\', letter};
        } else if (letter == '\n') {
            result += "\\n";
        } else if (static_cast<unsigned char>(letter) < ' ') {
            result += fmt::format("\\x{:02x}", static_cast<int>(letter));
        } else {
            result += letter;
        }
    }
    return result + quote;
}

std::string scalar_repr(const Value& value) {
    switch (value.kind) {
    case Kind::none:
        return "None";
    case Kind::boolean:
        return value.integer != 0 ? "True" : "False";
    case Kind::integer:
        return std::to_string(value.integer);
    case Kind::real: {
        const std::string text = fmt::format("{}", value.real);
        return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
    }
    case Kind::dtype:
    case Kind::text:
        return quoted_text(*text_of(value));
    case Kind::symbolic:
        return to_text(value.as<Symbolic>()->expr);
    case Kind::buffer:
        return value.as<BufferValue>()->buffer->name;
    case Kind::opaque:
        return value.as<Opaque>()->name;
    case Kind::function:
        return value.as<Function>()->node->text.empty() ? "lambda" : value.as<Function>()->node->text;
    default:
        return "...";
    }
}

void append_repr(std::string& text, const Value& value, int depth) {
    const auto* sequence = value.as<Sequence>();
    const auto* dict = value.as<Dict>();
    if ((sequence == nullptr && dict == nullptr) || depth > max_repr_depth) {
        text += scalar_repr(value);
        return;
    }
    constexpr std::array brackets{"()", "[]", "{}"};
    const Flavour flavour = dict != nullptr ? Flavour::set : sequence->flavour;
    const Values& items = dict != nullptr ? dict->keys : sequence->items;
    text += brackets.at(static_cast<size_t>(flavour))[0];
    for (size_t index = 0; index < items.size(); ++index) {
        text += index > 0 ? ", " : "";
        if (text.size() > max_repr_bytes) {
            text += "...";
            break;
        }
        append_repr(text, items[index], depth + 1);
        if (dict != nullptr) {
            text += ": ";
            append_repr(text, dict->values[index], depth + 1);
        }
    }
    text += flavour == Flavour::tuple && items.size() == 1 ? "," : "";
    text += brackets.at(static_cast<size_t>(flavour))[1];
}

bool is_literal_within(const Value& value, int& budget) {
    const auto all = [&](const Values& items) {
        return std::all_of(items.begin(), items.end(),
                           [&](const Value& item) { return is_literal_within(item, budget); });
    };
    if (--budget < 0) {
        return false;
    }
    if (const auto* dict = value.as<Dict>()) {
        return all(dict->keys) && all(dict->values);
    }
    return value.kind == Kind::sequence ? all(value.as<Sequence>()->items) : value.kind <= Kind::text;
}

}  // namespace

Origin origin_of(const Value& value) {
    if (value.parameter != nullptr) {
        return {.parameter = *value.parameter};
    }
    return value.literal != nullptr ? Origin{.literal = value.literal->span} : Origin{};
}

std::optional<std::string_view> text_of(const Value& value) {
    if (value.kind == Kind::dtype) {
        return name_of(static_cast<DType>(value.integer));
    }
    return value.kind == Kind::text ? std::optional<std::string_view>(value.as<Text>()->text) : std::nullopt;
}

bool equals(const Value& left, const Value& right, Span span) {
    return Comparison(span).equal(left, right, 0);
}

std::string repr(const Value& value) {
    std::string text;
    append_repr(text, value, 0);
    return text;
}

std::string to_display(const Value& value) {
    const auto text = text_of(value);
    return text ? std::string(*text) : repr(value);
}

bool is_literal(const Value& value) {
    int budget = 256;
    return is_literal_within(value, budget);
}

Message describe(const Value& value) {
    constexpr size_t longest = 60;
    switch (value.kind) {
    case Kind::buffer:
        return say("the buffer `{0}`", repr(value));
    case Kind::region:
        return say("a slice of `{0}`", value.as<RegionValue>()->buffer->name);
    case Kind::function:
    case Kind::native:
        return say("a function");
    case Kind::range:
    case Kind::loop:
        return say("the range of a loop");
    case Kind::tensor_type:
        return say("a tensor's type");
    default:
        break;
    }
    std::string text = repr(value);
    if (const auto* record = value.as<Record>(); record != nullptr && text == "...") {
        return say("this `{0}`", record->type);
    }
    if (text == "...") {
        return say("this object");
    }
    if (text.size() > longest) {
        size_t end = longest;
        while (syntax::continues_character(text[end])) {
            --end;
        }
        text = text.substr(0, end) + "...";
    }
    return verbatim("`" + text + "`");
}

}  // namespace warpglass::eval
