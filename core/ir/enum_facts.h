// What the IR's small enumerations stand for, for the printer, the emitter, the simulator and the reference.
#pragma once

#include <array>
#include <string_view>

#include "core/ir/thread.h"

namespace warpglass {

inline Op operation_of(AtomicOp op) {
    constexpr std::array operations{Op::add, Op::minimum, Op::maximum, Op::bit_and, Op::bit_or};
    return operations.at(static_cast<size_t>(op));
}

inline std::string_view queue_name(thread::Queue queue) {
    constexpr std::array names{"cp_async", "wgmma", "tensor_store"};
    return names.at(static_cast<size_t>(queue));
}

}  // namespace warpglass
