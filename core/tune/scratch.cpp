#include "core/tune/scratch.h"

#include <algorithm>

#include "core/ir/tile_walk.h"
#include "core/support/message.h"

namespace warpglass::tune {
namespace {

// The number of kernels, where none does.
size_t first_kernel_that(bool (*uses)(const tile::Block&, const BufferRef&), const tile::Program& program,
                         const BufferRef& tensor) {
    const auto found = std::ranges::find_if(
        program.kernels, [&](const tile::Kernel& kernel) { return uses(kernel.body, tensor); });
    return static_cast<size_t>(found - program.kernels.begin());
}

}  // namespace

bool is_scratch(const tile::Program& program, const BufferRef& tensor) {
    const size_t reader = first_kernel_that(tile::reads, program, tensor);
    return first_kernel_that(tile::writes, program, tensor) < reader && reader < program.kernels.size();
}

std::vector<size_t> written_tensors(const tile::Program& program) {
    std::vector<size_t> written;
    for (size_t index = 0; index < program.tensors.size(); ++index) {
        if (first_kernel_that(tile::writes, program, program.tensors[index]) < program.kernels.size()) {
            written.push_back(index);
        }
    }
    return written;
}

bool is_repeatable(const tile::Program& program) {
    return std::ranges::all_of(written_tensors(program), [&](size_t index) {
        const BufferRef& tensor = program.tensors[index];
        return first_kernel_that(tile::writes, program, tensor) <
               first_kernel_that(tile::reads, program, tensor);
    });
}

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
