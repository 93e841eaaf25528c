#include "core/tune/cures.h"
namespace warpglass::tune {
void add_cures(estimate::Estimate&, const Report&, const CompileOptions&, const RunOptions&, size_t) {}
}  // namespace warpglass::tune
