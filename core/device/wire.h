// Values as bytes on a stream: numbers little-endian at their own width, a count before each string,
// list and map, a flag before each optional, and a struct as its fields in order.
// What is read may be anything: it gives a sound value, or Malformed.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <boost/pfr/core.hpp>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace warpglass::wire {

static_assert(std::endian::native == std::endian::little);

class Malformed : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// Of lists within lists. Only a Message nests at all, and never this far.
inline constexpr int deepest_nesting = 64;

// Each call moves all the bytes, or throws.
class Stream {
public:
    virtual ~Stream() = default;
    virtual void write(const char* bytes, size_t count) = 0;
    virtual void read(char* bytes, size_t count) = 0;
};

// A stream in memory.
struct Bytes : Stream {
    std::string text;
    size_t position = 0;

    explicit Bytes(std::string content = {}) : text(std::move(content)) {}
    void write(const char* bytes, size_t count) override { text.append(bytes, count); }
    void read(char* bytes, size_t count) override {
        if (text.copy(bytes, count, position) != count) {
            throw Malformed("a message of the worker's protocol ends early");
        }
        position += count;
    }
};

// Specialised for each type with values that its users could not survive, such as an enum that indexes a
// table.
template <typename Value>
struct Sound {
    static bool is(const Value& /*value*/) { return true; }
};

template <typename Value>
concept Plain = std::is_arithmetic_v<Value> || std::is_enum_v<Value>;

template <typename Value>
concept Growing = requires(Value list) { list.resize(0); };

template <typename Value>
concept Optional = requires(Value maybe) { maybe.has_value(); };

template <typename Value>
concept Map = requires { typename Value::mapped_type; };

// The fields of a plain struct as a tuple of references, so that a new field cannot be left behind.
// Specialise it for a struct of which only some fields travel.
template <typename Struct>
struct Fields {
    static auto of(auto& value) { return boost::pfr::structure_tie(value); }
};

template <typename Item, size_t Count>
struct Fields<std::array<Item, Count>> {
    static auto of(auto& items) {
        return std::apply([](auto&... item) { return std::tie(item...); }, items);
    }
};

template <typename First, typename Second>
struct Fields<std::pair<First, Second>> {
    static auto of(auto& pair) { return std::tie(pair.first, pair.second); }
};

template <typename Value>
void put(Stream& stream, const Value& value) {
    if constexpr (Plain<Value>) {
        stream.write(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (Optional<Value>) {
        put(stream, value.has_value());
        if (value) {
            put(stream, *value);
        }
    } else if constexpr (Map<Value>) {
        put(stream, uint64_t{value.size()});
        for (const auto& [key, item] : value) {
            put(stream, key);
            put(stream, item);
        }
    } else if constexpr (Growing<Value>) {
        put(stream, uint64_t{value.size()});
        if constexpr (Plain<typename Value::value_type>) {
            stream.write(reinterpret_cast<const char*>(value.data()), value.size() * sizeof value[0]);
        } else {
            for (const auto& item : value) {
                put(stream, item);
            }
        }
    } else {
        std::apply([&](const auto&... field) { (put(stream, field), ...); }, Fields<Value>::of(value));
    }
}

template <typename Value>
void require_sound(const Value& value) {
    if (!Sound<Value>::is(value)) {
        throw Malformed("a message of the worker's protocol holds an impossible value");
    }
}

// Memory is taken as the bytes arrive, so that a wrong count costs none.
template <typename List>
void take_plain_items(Stream& stream, List& list, uint64_t count) {
    constexpr size_t first_items = size_t{1} << 16;
    while (list.size() < count) {
        const size_t before = list.size();
        const size_t after = std::min<uint64_t>(count, std::max(first_items, before * 8));
        list.reserve(after);
        list.resize(after);
        stream.read(reinterpret_cast<char*>(&list[before]), (after - before) * sizeof list[0]);
    }
    if constexpr (std::is_enum_v<typename List::value_type>) {
        std::for_each(list.begin(), list.end(), require_sound<typename List::value_type>);
    }
}

template <typename Value>
Value take(Stream& stream, int depth = 0) {
    if (depth > deepest_nesting) {
        throw Malformed("a message of the worker's protocol is nested too deeply");
    }
    Value value{};
    if constexpr (std::is_same_v<Value, bool>) {
        value = take<uint8_t>(stream) != 0;
    } else if constexpr (Plain<Value>) {
        stream.read(reinterpret_cast<char*>(&value), sizeof value);
    } else if constexpr (Optional<Value>) {
        if (take<bool>(stream)) {
            value = take<typename Value::value_type>(stream, depth);
        }
    } else if constexpr (Map<Value>) {
        for (auto left = take<uint64_t>(stream); left > 0; --left) {
            auto key = take<typename Value::key_type>(stream, depth + 1);
            value.emplace(std::move(key), take<typename Value::mapped_type>(stream, depth + 1));
        }
    } else if constexpr (Growing<Value>) {
        const auto count = take<uint64_t>(stream);
        if constexpr (Plain<typename Value::value_type>) {
            take_plain_items(stream, value, count);
        } else {
            for (uint64_t item = 0; item < count; ++item) {
                value.push_back(take<typename Value::value_type>(stream, depth + 1));
            }
        }
    } else {
        std::apply([&]<typename... Field>(Field&... field) { ((field = take<Field>(stream, depth)), ...); },
                   Fields<Value>::of(value));
    }
    require_sound(value);
    return value;
}

// A digest of how these types are laid out on a stream. It changes when a field is added to any of them.
template <typename... Values>
uint32_t layout_digest(int depth = 0) {
    constexpr int deepest_list = 6;  // a Message holds Messages
    uint32_t digest = 2166136261U;
    const auto mix = [&digest](uint32_t part) { digest = (digest ^ part) * 16777619U; };
    const auto add = [&]<typename Value>(const Value& value) {
        if constexpr (Plain<Value>) {
            mix((sizeof value * 2) + (std::is_floating_point_v<Value> ? 1 : 0));
        } else if constexpr (Optional<Value>) {
            mix(~layout_digest<typename Value::value_type>(depth));
        } else if constexpr (Map<Value> || Growing<Value>) {
            mix(depth < deepest_list ? layout_digest<typename Value::value_type>(depth + 1) + 1 : 0);
        } else {
            std::apply([&]<typename... Field>(const Field&...) { mix(layout_digest<Field...>(depth)); },
                       Fields<Value>::of(value));
        }
    };
    (add(Values{}), ...);
    return digest;
}

}  // namespace warpglass::wire
