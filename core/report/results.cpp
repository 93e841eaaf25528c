#include "core/report/results.h"

#include <algorithm>

#include "core/ir/tile_walk.h"

namespace warpglass {

bool is_only_read(const Report& report, const std::string& tensor_name) {
    return report.program && std::ranges::any_of(report.program->tensors, [&](const BufferRef& tensor) {
               const auto writes_it = [&](const tile::Kernel& kernel) {
                   return tile::writes(kernel.body, tensor);
               };
               return tensor->name == tensor_name && std::ranges::none_of(report.program->kernels, writes_it);
           });
}

}  // namespace warpglass
