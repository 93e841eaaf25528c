// The register layouts of the matrix instructions (PTX manual, "Matrix Fragments for ...").
//
// One pattern underlies them all. A warp is eight quads of four lanes. A quad holds a row of A or C, or a
// column of B; its lanes hold consecutive registers' worth of that line; further registers move eight rows
// down, then along. Each warp of a warpgroup holds sixteen rows.
#pragma once

#include "core/isa/catalogue.h"

namespace warpglass {

Fragment a_fragment(int m, int k, int slot_bits);
Fragment b_fragment(int k, int slot_bits);
Fragment c_fragment(int m, int n);

// `groups` is the number of nibbles that describe one row.
Fragment metadata_fragment(int m, int groups, int slot_bits);

Fragment a_scale_fragment(int blocks);
Fragment b_scale_fragment(int blocks);

Fragment matrix_move_fragment(int matrices, bool transposed);

}  // namespace warpglass
