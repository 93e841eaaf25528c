// Values as bytes on a stream: numbers little-endian at their own width, a count before each string,
// list and map, a flag before each optional, and a struct as the list that its `fields` overload gives.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

namespace warpglass::wire {

static_assert(std::endian::native == std::endian::little);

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
            throw std::length_error("a message of the worker's protocol ends early");
        }
        position += count;
    }
};

// Specialised for each struct, with `static auto of(auto& value)` giving a tuple of references.
template <typename Struct>
struct Fields;

template <typename Value>
concept Plain = std::is_arithmetic_v<Value> || std::is_enum_v<Value>;

template <typename Value>
concept Growing = requires(Value list) { list.resize(0); };

template <typename Value>
concept Optional = requires(Value maybe) { maybe.has_value(); };

template <typename Value>
concept Map = requires { typename Value::mapped_type; };

template <typename Item, size_t Count>
struct Fields<std::array<Item, Count>> {
    static auto of(auto& items) {
        return std::apply([](auto&... item) { return std::tie(item...); }, items);
    }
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
Value take(Stream& stream) {
    Value value{};
    if constexpr (std::is_same_v<Value, bool>) {
        value = take<uint8_t>(stream) != 0;
    } else if constexpr (Plain<Value>) {
        stream.read(reinterpret_cast<char*>(&value), sizeof value);
    } else if constexpr (Optional<Value>) {
        if (take<bool>(stream)) {
            value = take<typename Value::value_type>(stream);
        }
    } else if constexpr (Map<Value>) {
        for (auto left = take<uint64_t>(stream); left > 0; --left) {
            auto key = take<typename Value::key_type>(stream);
            value.emplace(std::move(key), take<typename Value::mapped_type>(stream));
        }
    } else if constexpr (Growing<Value>) {
        const auto count = take<uint64_t>(stream);
        if constexpr (Plain<typename Value::value_type>) {
            value.resize(count);
            stream.read(reinterpret_cast<char*>(value.data()), count * sizeof value[0]);
        } else {
            for (uint64_t item = 0; item < count; ++item) {
                value.push_back(take<typename Value::value_type>(stream));
            }
        }
    } else {
        std::apply([&]<typename... Field>(Field&... field) { ((field = take<Field>(stream)), ...); },
                   Fields<Value>::of(value));
    }
    return value;
}

}  // namespace warpglass::wire
