// What the IR's small enumerations stand for, for the printer, the emitter, the simulator and the reference.
#pragma once

#include <array>
#include <string_view>

#include "core/ir/thread.h"

namespace warpglass {

// Of an update: neither a load nor a store.
inline Op operation_of(AtomicOp op) {
    constexpr std::array operations{Op::add, Op::minimum, Op::maximum, Op::bit_and, Op::bit_or};
    return operations.at(static_cast<size_t>(op));
}

inline constexpr std::array<std::string_view, 7> atomic_names{"add", "min",  "max",  "and",
                                                              "or",  "load", "store"};

inline constexpr std::array<std::string_view, 5> shuffle_names{"shuffle", "shuffle_up", "shuffle_down",
                                                               "shuffle_xor", "ballot"};

inline std::string_view name_of(AtomicOp op) {
    return atomic_names.at(static_cast<size_t>(op));
}

inline constexpr std::array<std::string_view, 5> memory_order_names{"relaxed", "acquire", "release",
                                                                    "acq_rel", "seq_cst"};

inline std::string_view name_of(MemoryOrder order) {
    return memory_order_names.at(static_cast<size_t>(order));
}

inline bool acquires(MemoryOrder order) {
    return order != MemoryOrder::relaxed && order != MemoryOrder::release;
}

inline bool releases(MemoryOrder order) {
    return order >= MemoryOrder::release;
}

// The instruction's name, without its order or its dtype.
inline std::string_view opcode_of(AtomicOp op) {
    return op == AtomicOp::load ? "ld" : op == AtomicOp::store ? "st" : "atom";
}

inline Op operation_of(tile::ReduceOp op, bool keeps_nan = false) {
    const Op maximum = keeps_nan ? Op::maximum_or_nan : Op::maximum;
    const Op minimum = keeps_nan ? Op::minimum_or_nan : Op::minimum;
    const std::array operations{Op::add, maximum,     minimum,    Op::add,
                                maximum, Op::bit_and, Op::bit_or, Op::bit_xor};
    return operations.at(static_cast<size_t>(op));
}

inline bool takes_magnitudes(tile::ReduceOp op) {
    return op == tile::ReduceOp::absolute_sum || op == tile::ReduceOp::absolute_maximum;
}

inline Bits identity_of(tile::ReduceOp op, DType dtype) {
    if (op == tile::ReduceOp::maximum || op == tile::ReduceOp::minimum) {
        return op == tile::ReduceOp::maximum ? lowest_of(dtype) : highest_of(dtype);
    }
    return from_integer(op == tile::ReduceOp::bit_and ? -1 : 0, dtype);
}

inline std::string_view queue_name(thread::Queue queue) {
    constexpr std::array names{"cp_async", "wgmma", "tensor_store"};
    return names.at(static_cast<size_t>(queue));
}

}  // namespace warpglass
