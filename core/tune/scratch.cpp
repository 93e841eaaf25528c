#include "core/tune/scratch.h"

#include <algorithm>

#include "core/support/message.h"

namespace warpglass::tune {

std::vector<std::string> signature_of(const tile::Program& program, bool with_scratch) {
    std::vector<std::string> signature;
    for (const BufferRef& tensor : program.tensors) {
        std::vector<std::string> extents;
        for (const Expr& extent : tensor->shape) {
            extents.push_back(to_text(extent));
        }
        if (with_scratch || !is_scratch(program, tensor)) {
            signature.push_back(tensor->name + ": " + std::string(name_of(tensor->dtype)) + "[" +
                                join(extents) + "]");
        }
    }
    return signature;
}

}  // namespace warpglass::tune
