// What a kernel's text does with one of its parameters.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/ir/expr.h"
#include "core/syntax/tree.h"

namespace warpglass::eval {

// From the weakest evidence to the strongest.
enum class Use : uint8_t {
    none,
    condition,
    number,
    tile_size,
    stages,
    threads,
    sequence,
    dtype,
    object,
    function
};

struct ParameterUses {
    Use use = Use::none;
    const syntax::Node* annotation = nullptr;
    size_t arity = 1;                   // the arguments of a function, or the items of a sequence
    bool may_be_none = false;           // it is compared with None
    std::vector<std::string> required;  // the literals that an assert allows
    std::vector<std::string> compared;  // those that any other test has
    int64_t multiple_of = 1;
    Interval bounds{0, INT64_MAX};
    std::set<int> lines;  // that its value reaches, also through other names
};

ParameterUses uses_of(const std::string& name, const syntax::Node& kernel);

// A literal as it is spelt, or each of a list of them.
std::vector<std::string> literals_in(const syntax::Node& node);

}  // namespace warpglass::eval
