// The fields of a plain struct as a tuple of references, so that the worker's protocol keeps no list of
// them, and a new field cannot be left behind.
#pragma once

#include <cstddef>
#include <tuple>
#include <type_traits>

namespace warpglass::wire {

struct AnyField {
    template <typename Field>
    operator Field() const;
};

// The most values that the struct's braces take.
template <typename Struct, typename... Fields>
constexpr size_t field_count() {
    if constexpr (requires { Struct{Fields{}..., AnyField{}}; }) {
        return field_count<Struct, Fields..., AnyField>();
    } else {
        return sizeof...(Fields);
    }
}

// Specialise it for a struct of which only some fields travel.
template <typename Struct>
struct Fields {
    static auto of(auto& value) {
        static_assert(std::is_aggregate_v<Struct>, "only plain structs travel to a worker");
        constexpr size_t count = field_count<Struct>();
        static_assert(count <= 24, "add a line for a struct with this many fields");
#define WARPGLASS_TIE(wanted, ...)     \
    if constexpr (count == (wanted)) { \
        auto& [__VA_ARGS__] = value;   \
        return std::tie(__VA_ARGS__);  \
    }
        WARPGLASS_TIE(1, a)
        WARPGLASS_TIE(2, a, b)
        WARPGLASS_TIE(3, a, b, c)
        WARPGLASS_TIE(4, a, b, c, d)
        WARPGLASS_TIE(5, a, b, c, d, e)
        WARPGLASS_TIE(6, a, b, c, d, e, f)
        WARPGLASS_TIE(7, a, b, c, d, e, f, g)
        WARPGLASS_TIE(8, a, b, c, d, e, f, g, h)
        WARPGLASS_TIE(9, a, b, c, d, e, f, g, h, i)
        WARPGLASS_TIE(10, a, b, c, d, e, f, g, h, i, j)
        WARPGLASS_TIE(11, a, b, c, d, e, f, g, h, i, j, k)
        WARPGLASS_TIE(12, a, b, c, d, e, f, g, h, i, j, k, l)
        WARPGLASS_TIE(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
        WARPGLASS_TIE(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
        WARPGLASS_TIE(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
        WARPGLASS_TIE(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
        WARPGLASS_TIE(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
        WARPGLASS_TIE(18, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
        WARPGLASS_TIE(19, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s)
        WARPGLASS_TIE(20, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t)
        WARPGLASS_TIE(21, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u)
        WARPGLASS_TIE(22, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v)
        WARPGLASS_TIE(23, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w)
        WARPGLASS_TIE(24, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x)
#undef WARPGLASS_TIE
    }
};

}  // namespace warpglass::wire
