// CuTe's printed layouts, its C++ types and calls, and its Python calls, all as one kind of tree.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass::layouts {

// `a:b` is the term `Layout` of a and b, `a o b` the term `composition`, and `(a, b)` has no name.
struct Term {
    std::string name;  // without its namespace
    std::optional<int64_t> number;
    std::vector<Term> parts;  // of all the brackets after the name, whatever their kind
};

// Throws a `usage` UserError.
Term parse_term(std::string_view text);

[[noreturn]] void refuse_cute(const std::string& found);

}  // namespace warpglass::layouts
