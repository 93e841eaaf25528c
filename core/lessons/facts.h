// What a formula can ask of a compile. docs/lessons.md says what each fact means.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/lessons/formula.h"

namespace warpglass::lessons {

struct Fact {
    std::string_view usage;  // "owner(buffer, i, ...)"
    Value (*find)(Observation& observation, const std::vector<Value>& arguments) = nullptr;

    std::string_view name() const { return usage.substr(0, usage.find('(')); }
    size_t least_arguments() const;
    size_t most_arguments() const;
};

std::span<const Fact> kernel_facts();
std::span<const Fact> buffer_facts();

const Fact* find_fact(std::string_view name);
std::vector<std::string> fact_names();

}  // namespace warpglass::lessons
