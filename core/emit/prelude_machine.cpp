// The device functions for memory and for synchronisation.
#include <fmt/core.h>

#include "core/emit/embedded.h"
#include "core/emit/prelude.h"
#include "core/isa/descriptors.h"
#include "core/support/text_parts.h"

namespace warpglass::emit {
namespace {

std::string descriptor_function() {
    using namespace descriptor_field;
    constexpr int high_word = 32;
    static_assert(start.first_bit == 0 && stride.first_bit == high_word);
    std::string modes;
    for (const SwizzleMode& mode : swizzle_modes) {
        modes.insert(0, mode.bytes == 0
                            ? "0"
                            : fmt::format("swizzle_bytes == {} ? {} : ", mode.bytes, mode.descriptor_code));
    }
    return part_of(embedded::machine_cuh_in, "descriptor",
                   {{"mode", modes},
                    {"start_mask", fmt::format("{:#x}", start.mask())},
                    {"leading_bit", std::to_string(leading.first_bit)},
                    {"version_bit", std::to_string(version.first_bit - high_word)},
                    {"swizzle_bit", std::to_string(swizzle.first_bit - high_word)}});
}

void add_queue(Definitions& definitions, const std::string& name, std::string_view commit,
               std::string_view wait) {
    definitions.push_back({name + "_commit", part_of(embedded::machine_cuh_in, "commit",
                                                     {{"queue", name}, {"opcode", commit}})});
    definitions.push_back(
        {name + "_wait", part_of(embedded::machine_cuh_in, "wait", {{"queue", name}, {"opcode", wait}})});
}

}  // namespace

void add_memory_definitions(Definitions& definitions) {
    add_parts(definitions, embedded::memory_cuh);
    definitions.push_back({"descriptor", descriptor_function()});
    constexpr std::pair<int, std::string_view> chunks[] = {
        {1, "u8"}, {2, "u16"}, {4, "unsigned"}, {8, "uint2"}, {16, "uint4"}};
    for (const auto& [bytes, type] : chunks) {
        definitions.push_back(
            {fmt::format("move_{}", bytes),
             part_of(embedded::machine_cuh_in, "move", {{"bytes", std::to_string(bytes)}, {"type", type}})});
    }
}

void add_synchronisation_definitions(Definitions& definitions, const Target& target) {
    add_parts(definitions, embedded::synchronisation_cuh);
    add_queue(definitions, "cp_async", "cp.async.commit_group", "cp.async.wait_group");
    add_queue(definitions, "wgmma", "wgmma.commit_group.sync.aligned", "wgmma.wait_group.sync.aligned");
    add_queue(definitions, "tensor_store", "cp.async.bulk.commit_group", "cp.async.bulk.wait_group.read");
    const char* const test = target.compute_capability >= 90 ? "try_wait" : "test_wait";
    for (const char* name : {"mbarrier_wait", "mbarrier_test"}) {
        definitions.push_back({name, part_of(embedded::machine_cuh_in, name, {{"test", test}})});
    }
    add_parts(definitions, embedded::deadlines_cuh);
}

}  // namespace warpglass::emit
