// What a function's text tells without evaluating it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/syntax/tree.h"

namespace warpglass::eval {

// Whether it holds a T.Kernel or a T.prim_func, however deep.
bool builds_a_kernel(const syntax::Node& definition);

// Whether it is the kernel itself, in the eager style, rather than a factory of one.
bool is_eager(const syntax::Node& definition);

bool returns_a_value(const syntax::Node& definition);

// Whether its body has a line `name: ...`.
bool annotates(const syntax::Node& definition, const std::string& name);

// For each annotated argument, the T.const symbol on each axis of its shape, or "" for an axis with none.
std::map<std::string, std::vector<std::string>> symbols_on_axes(const syntax::Node& definition);

// "M, N K" holds three.
std::vector<std::string> split_names(std::string_view names);

// Of `def name`.
Span header_of(const syntax::Node& definition);

}  // namespace warpglass::eval
