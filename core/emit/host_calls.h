// The statements that leave the language: printf and embedded C.
#pragma once

#include "core/emit/expressions.h"

namespace warpglass::emit {

// Starts the comment above each piece of embedded C.
inline constexpr std::string_view embedded_c_heading = "// Embedded C, from line ";

Code print_call(Expressions& printer, const Print& print);

// Its value has the dtype of the call's result.
Code foreign_call(Expressions& printer, const ForeignCall& foreign);

}  // namespace warpglass::emit
