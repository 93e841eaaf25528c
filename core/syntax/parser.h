// Python 3.12's grammar, for whole files.
#pragma once

#include <memory>
#include <string_view>

#include "core/syntax/tree.h"

namespace warpglass::syntax {

// No tree is taller, so that every walk over one may recurse.
inline constexpr int max_tree_height = 1000;

// `text` is what decode_source gives. The first error is reported; a top-level statement with an error is
// left out, and the others are kept.
std::unique_ptr<Tree> parse_file(std::string_view text);

// The same, kept for the texts that were parsed last: a file is compiled many times over, with its modules.
std::shared_ptr<const Tree> shared_tree(std::string_view text);

}  // namespace warpglass::syntax
