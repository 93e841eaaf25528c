// Values that the file itself asks for, in a comment such as `# warpglass: Offsets=range(0, 512, 128)`.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/driver/compile.h"
#include "core/types/tensor.h"

namespace warpglass {

struct Recipe {
    enum class Kind : uint8_t { list, range, permutation, randint, uniform };

    Kind kind = Kind::list;
    std::vector<double> numbers;  // a range has all three
};

// By tensor name. A number in a recipe may be given by a parameter's name. Throws UserError.
std::map<std::string, Recipe> read_recipes(const Report& report, const ScalarValues& scalars);

// A list, a range or a permutation starts again until the tensor is full.
Tensor follow(const Recipe& recipe, const Buffer& tensor, const Shape& shape, uint64_t seed);

}  // namespace warpglass
