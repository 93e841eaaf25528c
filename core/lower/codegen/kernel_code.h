// Scheduled tile IR to thread IR, once. Barriers and fences between statements come afterwards.
#pragma once

#include <map>

#include "core/ir/thread.h"
#include "core/lower/context.h"
#include "core/lower/normalize/variants.h"

namespace warpglass {

struct GeneratedKernel {
    thread::Kernel kernel;
    std::map<BufferRef, BufferRef> buffers;  // what each on-chip buffer of tile IR became
};

GeneratedKernel generate_code(const LaunchVariant& variant, const Context& context);

}  // namespace warpglass
