// The methods of Python's strings, containers and integers.
#include <algorithm>
#include <array>
#include <bit>
#include <cctype>

#include "core/eval/device/rebinding.h"
#include "core/eval/python/evaluate.h"

namespace warpglass::eval {
namespace {

Values& own_items(const Call& call) {
    return call.self.as<Sequence>()->items;
}

Dict& own_dict(const Call& call) {
    return *call.self.as<Dict>();
}

std::string own_text(Call& call) {
    std::string text = to_display(call.self);
    call.in.step(static_cast<int64_t>(text.size() / 16));
    return text;
}

Value extend_with(Call& call, const Values& more) {
    require_changeable(call.in, call.self);
    call.in.reserve_values(2 * static_cast<int64_t>(more.size()));
    own_items(call).insert(own_items(call).end(), more.begin(), more.end());
    return {};
}

Value list_insert(Call& call) {
    require_changeable(call.in, call.self);
    const auto size = static_cast<int64_t>(own_items(call).size());
    const int64_t index = call.integer("index");
    call.in.reserve_values(2);
    call.in.step(size / 16);
    own_items(call).insert(
        own_items(call).begin() + std::clamp<int64_t>(index < 0 ? index + size : index, 0, size),
        call["item"]);
    return {};
}

Value list_pop(Call& call) {
    require_changeable(call.in, call.self);
    const int64_t index = call.integer("index");
    const Value item = item_of(call.in, call.self, whole(index));
    call.in.step(static_cast<int64_t>(index == -1 ? 0 : own_items(call).size() / 16));
    own_items(call).erase((index < 0 ? own_items(call).end() : own_items(call).begin()) + index);
    return item;
}

Value tuple_index(Call& call) {
    const size_t position = position_of(call.in, own_items(call), call["item"]);
    if (position == own_items(call).size()) {
        call.in.fail(say("{0} is not in {1}.", describe(call["item"]), describe(call.self)));
    }
    return whole(static_cast<int64_t>(position));
}

Value tuple_count(Call& call) {
    const Value wanted = call["item"];
    const Values items = items_of(call.in, call.self);
    return whole(std::count_if(items.begin(), items.end(),
                               [&](const Value& item) { return equals(item, wanted, call.span); }));
}

Value list_remove(Call& call) {
    require_changeable(call.in, call.self);
    const int64_t position = tuple_index(call).integer;
    own_items(call).erase(own_items(call).begin() + position);
    return {};
}

template <bool Sorted>
Value list_reorder(Call& call) {
    require_changeable(call.in, call.self);
    const Native reorder{
        find_row(python_functions(), Sorted ? "sorted" : "reversed"), {}, {{"", call.self, call.span}}};
    own_items(call) = items_of(call.in, call_native(call.in, reorder, call.options));
    return {};
}

Value set_add(Call& call) {
    const bool absent = position_of(call.in, own_items(call), call["item"]) == own_items(call).size();
    return absent ? extend_with(call, {call["item"]}) : Value{};
}

Value dict_items(Call& call) {
    Values pairs;
    for (size_t index = 0; index < own_dict(call).keys.size(); ++index) {
        pairs.push_back(call.in.tuple({own_dict(call).keys[index], own_dict(call).values[index]}));
    }
    return call.in.list(std::move(pairs));
}

Value dict_get(Call& call) {
    const Value fallback = call["default"];
    const size_t position = position_of(call.in, own_dict(call).keys, call["key"]);
    return position < own_dict(call).keys.size() ? own_dict(call).values[position] : fallback;
}

Value dict_pop(Call& call) {
    require_changeable(call.in, call.self);
    Dict& dict = own_dict(call);
    const size_t position = position_of(call.in, dict.keys, call["key"]);
    if (position == dict.keys.size() && !call.rest.empty()) {
        return call.rest[0];
    }
    const Value value = item_of(call.in, call.self, call["key"]);
    dict.keys.erase(dict.keys.begin() + static_cast<ptrdiff_t>(position));
    dict.values.erase(dict.values.begin() + static_cast<ptrdiff_t>(position));
    return value;
}

Value dict_setdefault(Call& call) {
    require_changeable(call.in, call.self);
    const Value value = dict_get(call);
    put(call.in, own_dict(call), call["key"], value);
    return value;
}

Value dict_update(Call& call) {
    require_changeable(call.in, call.self);
    for (const Value& source : call.rest) {
        const Value pairs = source.kind == Kind::dict
                                ? call_with(call.in, attribute_of(call.in, source, "items"), {})
                                : source;
        for (const Value& pair : items_of(call.in, pairs)) {
            put(call.in, own_dict(call), item_of(call.in, pair, whole(0)), item_of(call.in, pair, whole(1)));
        }
    }
    for (const Argument& option : call.options) {
        put(call.in, own_dict(call), call.in.text(option.name), option.value);
    }
    return {};
}

Value dict_copy(Call& call) {
    call.in.reserve_values(2 * static_cast<int64_t>(own_dict(call).keys.size()));
    return call.in.make(own_dict(call));
}

template <bool AtStart>
Value text_has_end(Call& call) {
    const std::string text = own_text(call);
    const Values ends = one_or_many(call["part"]);
    return truth_value(std::any_of(ends.begin(), ends.end(), [&](const Value& end) {
        return AtStart ? text.starts_with(to_string(call.in, end)) : text.ends_with(to_string(call.in, end));
    }));
}

template <bool AtStart>
Value text_without_end(Call& call) {
    const std::string text = own_text(call);
    const size_t size = text_has_end<AtStart>(call).integer != 0 ? call.text("part").size() : 0;
    return call.in.text(text.substr(AtStart ? size : 0, text.size() - size));
}

template <bool Upper>
Value text_in_case(Call& call) {
    std::string text = own_text(call);
    std::transform(text.begin(), text.end(), text.begin(),
                   [](unsigned char letter) { return Upper ? std::toupper(letter) : std::tolower(letter); });
    return call.in.text(std::move(text));
}

template <bool Left, bool Right>
Value text_strip(Call& call) {
    const std::string removed = call.has("chars") ? call.text("chars") : " \t\n\r";
    std::string text = own_text(call);
    text.erase(Right ? text.find_last_not_of(removed) + 1 : text.size());
    text.erase(0, Left ? text.find_first_not_of(removed) : 0);
    return call.in.text(std::move(text));
}

// With no separator, at runs of white space.
Values split_text(Call& call, const std::string& separator) {
    const std::string text = own_text(call);
    Values parts;
    for (size_t start = 0; start <= text.size();) {
        const size_t end =
            std::min(separator.empty() ? text.find_first_of(" \t\n\r", start) : text.find(separator, start),
                     text.size());
        if (end > start || !separator.empty()) {
            parts.push_back(call.in.text(text.substr(start, end - start)));
        }
        start = end + std::max<size_t>(separator.size(), 1);
    }
    return parts;
}

Value join_texts(Interpreter& in, const Values& parts, const std::string& separator) {
    std::vector<std::string> texts;
    for (const Value& part : parts) {
        texts.push_back(to_string(in, part));
        in.reserve(texts.back().size() + separator.size());
    }
    return in.text(join(texts, separator));
}

Value text_replace(Call& call) {
    if (call.text("old").empty()) {
        refuse_value(call.in, call["old"], say("some text to replace"));
    }
    return join_texts(call.in, split_text(call, call.text("old")), call.text("new"));
}

template <bool Digits>
Value text_is_all(Call& call) {
    const std::string text = own_text(call);
    const auto belongs = [](unsigned char letter) {
        return (Digits ? std::isdigit(letter) : std::isalpha(letter)) != 0;
    };
    return truth_value(!text.empty() && std::all_of(text.begin(), text.end(), belongs));
}

uint64_t own_magnitude(Call& call) {
    return static_cast<uint64_t>(std::abs(to_integer(call.in, call.self)));
}

constexpr auto method_rows = std::to_array<Builtin>({
    {"list.append", "item", [](Call& call) { return extend_with(call, {call["item"]}); }},
    {"list.extend", "items", [](Call& call) { return extend_with(call, items_of(call.in, call["items"])); }},
    {"list.insert", "index, item", list_insert},
    {"list.pop", "index=-1", list_pop},
    {"list.remove", "item", list_remove},
    {"list.sort", "**options", list_reorder<true>},
    {"list.reverse", "", list_reorder<false>},
    {"list.copy", "", [](Call& call) { return call.in.list(own_items(call)); }},
    {"tuple.index", "item", tuple_index},
    {"tuple.count", "item", tuple_count},
    {"set.add", "item", set_add},
    {"dict.keys", "", [](Call& call) { return call.in.list(own_dict(call).keys); }},
    {"dict.values", "", [](Call& call) { return call.in.list(own_dict(call).values); }},
    {"dict.items", "", dict_items},
    {"dict.get", "key, default=None", dict_get},
    {"dict.pop", "key, *default", dict_pop},
    {"dict.setdefault", "key, default=None", dict_setdefault},
    {"dict.update", "*sources, **entries", dict_update},
    {"dict.copy", "", dict_copy},
    {"str.startswith", "part", text_has_end<true>},
    {"str.endswith", "part", text_has_end<false>},
    {"str.removeprefix", "part", text_without_end<true>},
    {"str.removesuffix", "part", text_without_end<false>},
    {"str.upper", "", text_in_case<true>},
    {"str.lower", "", text_in_case<false>},
    {"str.strip", "chars=None", text_strip<true, true>},
    {"str.lstrip", "chars=None", text_strip<true, false>},
    {"str.rstrip", "chars=None", text_strip<false, true>},
    {"str.split", "sep=None",
     [](Call& call) { return call.in.list(split_text(call, call.has("sep") ? call.text("sep") : "")); }},
    {"str.join", "parts",
     [](Call& call) { return join_texts(call.in, items_of(call.in, call["parts"]), own_text(call)); }},
    {"str.replace", "old, new", text_replace},
    {"str.find", "part",
     [](Call& call) { return whole(static_cast<int64_t>(own_text(call).find(call.text("part")))); }},
    {"str.isdigit", "", text_is_all<true>},
    {"str.isalpha", "", text_is_all<false>},
    {"str.format", "*values, **named",
     [](Call& call) {
         return call.in.text(format_braces(call.in, own_text(call), call.rest, call.options));
     }},
    {"scalar.bit_length", "",
     [](Call& call) { return whole(static_cast<int64_t>(std::bit_width(own_magnitude(call)))); }},
    {"scalar.bit_count", "", [](Call& call) { return whole(std::popcount(own_magnitude(call))); }},
});

}  // namespace

Builtins python_methods() {
    return method_rows;
}

}  // namespace warpglass::eval
