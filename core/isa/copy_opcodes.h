// The spellings of the asynchronous copies, shared by the instruction path and the emitter.
#pragma once

#include <cstddef>
#include <string>

#include "core/isa/target.h"

namespace warpglass {

// Only a copy of 16 bytes may bypass L1.
inline std::string async_copy_opcode(int bytes) {
    return bytes == 16 ? "cp.async.cg.shared.global" : "cp.async.ca.shared.global";
}

// sm_120a has no multicast, and is given the form that stays within the block.
inline std::string tensor_load_opcode(size_t rank, Arch arch) {
    return "cp.async.bulk.tensor." + std::to_string(rank) +
           (arch == Arch::sm_120a ? "d.shared::cta" : "d.shared::cluster") +
           ".global.mbarrier::complete_tx::bytes";
}

inline std::string multicast_load_opcode(size_t rank) {
    return tensor_load_opcode(rank, Arch::sm_90a) + ".multicast::cluster";
}

inline std::string tensor_store_opcode(size_t rank, bool adds = false) {
    return (adds ? "cp.reduce.async.bulk.tensor." : "cp.async.bulk.tensor.") + std::to_string(rank) +
           (adds ? "d.global.shared::cta.add.bulk_group" : "d.global.shared::cta.bulk_group");
}

}  // namespace warpglass
