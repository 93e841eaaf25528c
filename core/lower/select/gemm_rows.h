// The catalogue's rows for a gemm's dtypes.
#pragma once

#include <vector>

#include "core/ir/tile.h"
#include "core/isa/catalogue.h"
#include "core/support/message.h"

namespace warpglass {

using Rows = std::vector<const Instruction*>;

// The target's rows that multiply these dtypes.
Rows rows_of_types(const tile::Gemm& gemm, Arch arch);

// The same. If there are none, throws a `dtype` error that says what
// would work.
Rows rows_for(const tile::Gemm& gemm, Arch arch, Span span);

Rows of_family(Rows rows, Family family);

// Conditions that wgmma and tcgen05 share.
std::optional<Message> why_not_a_multiple(std::string_view axis, int64_t extent, int unit,
                                          const Origin& origin);
std::optional<Message> why_no_descriptor(const tile::Kernel& kernel, const tile::Region& region,
                                         bool checks_start);

}  // namespace warpglass
