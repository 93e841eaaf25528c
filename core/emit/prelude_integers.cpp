// The integer types and their device functions.
#include <fmt/core.h>

#include "core/emit/embedded.h"
#include "core/emit/prelude.h"
#include "core/support/text_parts.h"

namespace warpglass::emit {
namespace {

Definition bit_count(std::string_view name, std::string_view opcode, int bits) {
    const std::string sized_name = fmt::format("{}_{}", name, bits);
    return {sized_name, part_of(embedded::arithmetic_cuh_in, "bit_count",
                                {{"name", sized_name},
                                 {"type", bits == 64 ? "u64" : "unsigned"},
                                 {"opcode", opcode},
                                 {"bits", std::to_string(bits)},
                                 {"constraint", bits == 64 ? "l" : "r"}})};
}

}  // namespace

void add_integer_definitions(Definitions& definitions) {
    add_parts(definitions, embedded::integers_cuh);
    for (const int bits : {32, 64}) {
        definitions.push_back(bit_count("popcount", "popc", bits));
        definitions.push_back(bit_count("leading_zeros", "clz", bits));
    }
}

}  // namespace warpglass::emit
