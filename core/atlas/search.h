// Finding rows of the catalogue, and saying in a few words what each is.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/isa/catalogue.h"
#include "core/support/message.h"

namespace warpglass::atlas {

// An extent of 0 stands for any.
struct Extents {
    int m = 0;
    int n = 0;
    int k = 0;

    bool operator==(const Extents&) const = default;
};

// "m16n8k16", any part of that such as "k32", or "16x8x16". Throws a `usage` UserError.
Extents parse_extents(std::string_view text);

struct Filter {
    std::string text;  // each of its words is a part of the opcode, or a tag
    std::optional<Arch> arch;
    std::optional<Family> family;
    std::vector<DType> dtypes;  // each is that of some operand
    Extents extents;
};

bool matches(const Instruction& row, const Filter& filter);
std::vector<const Instruction*> rows_matching(const Filter& filter);

// Of its operands and scales. The moves have none: they take any values as 16-bit words.
std::vector<DType> dtypes_of(const Instruction& row);

inline bool multiplies(const Instruction& row) {
    return row.k > 0;
}

std::string_view name_of(Family family);          // "mma.sync"
std::string short_name(const Instruction& row);   // "mma.sync m16n8k16"
std::string typing_text(const Instruction& row);  // "f16 × f16 → f32"

// The words of the opcode that tell it from rows of the same shape and types: "sparse", "satfinite".
std::vector<std::string> tags_of(const Instruction& row);

// What the instruction does, a sentence each.
std::vector<Message> describe(const Instruction& row);

// TMA has no row, since it has no fragments. The atlas gives it a page, under this name.
inline constexpr std::string_view tensor_copy_name = "cp.async.bulk.tensor";

// Whether the atlas has a row for the opcode, a page, or rows whose opcodes begin so.
bool has_entry(std::string_view opcode);

}  // namespace warpglass::atlas
