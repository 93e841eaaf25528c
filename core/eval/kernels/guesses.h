// Values for a parameter that nothing gives. Its uses tell what kind of value it is, and what it must
// satisfy. Among such values, those that the file gives the same name elsewhere come first, and then the
// usual ones.
#pragma once

#include "core/eval/front_end.h"
#include "core/syntax/tree.h"

namespace warpglass::eval {

Guess guess_for(const std::string& name, const syntax::Node& kernel, const syntax::Tree& file);

}  // namespace warpglass::eval
