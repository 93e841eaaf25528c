#include "core/atlas/search.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <sstream>

#include "core/support/diagnostic.h"

namespace warpglass::atlas {
namespace {

std::string lowered(std::string_view text) {
    std::string result(text);
    for (char& each : result) {
        each = static_cast<char>(std::tolower(static_cast<unsigned char>(each)));
    }
    return result;
}

std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> words;
    std::istringstream stream(text);
    for (std::string word; std::getline(stream, word, separator);) {
        if (!word.empty()) {
            words.push_back(std::move(word));
        }
    }
    return words;
}

bool has_words(const Instruction& row, const std::string& text) {
    if (text.empty()) {
        return true;
    }
    const std::string known = lowered(row.opcode) + (row.metadata ? " sparse" : "");
    return std::ranges::all_of(split(lowered(text), ' '), [&](const std::string& word) {
        return known.find(word) != std::string::npos;
    });
}

Message describe_multiply(const Instruction& row) {
    const Message who = row.family == Family::tcgen05_mma ? say("One thread asks the tensor core to multiply")
                        : row.threads == warp_size        ? say("One warp multiplies")
                                                          : say("One warpgroup of four warps multiplies");
    return say("{0} A ({1} × {3}, {4}) by B ({3} × {2}, {5}), and adds the product to C ({1} × {2}, {6}).",
               who, row.m, row.n, row.k, name_of(row.a.dtype), name_of(row.b.dtype), name_of(row.c.dtype));
}

Message describe_move(const Instruction& row) {
    const Message matrices =
        row.matrices == 1 ? say("one 8 × 8 matrix") : say("{0} matrices of 8 × 8", row.matrices);
    switch (row.family) {
    case Family::ldmatrix:
        return say("One warp loads {0} 16-bit values from shared memory into registers.", matrices);
    case Family::stmatrix:
        return say("One warp stores {0} 16-bit values from registers to shared memory.", matrices);
    case Family::tcgen05_load:
        return say("One warp loads {0} lanes by {1} columns of tensor memory into registers.", row.m, row.n);
    default:
        return say("One warp stores registers to {0} lanes by {1} columns of tensor memory.", row.m, row.n);
    }
}

}  // namespace

Extents parse_extents(std::string_view text) {
    constexpr std::string_view letters = "mnk";
    constexpr std::array fields{&Extents::m, &Extents::n, &Extents::k};
    const std::string spelt = lowered(text);
    const bool is_named = !spelt.empty() && letters.find(spelt.front()) != std::string_view::npos;
    const char* const end = spelt.data() + spelt.size();
    Extents extents;
    size_t count = 0;
    for (const char* at = spelt.data(); at != end || count == 0; ++count) {
        const size_t axis = is_named                     ? letters.find(*at++)
                            : count == 0 || *at++ == 'x' ? count
                                                         : letters.size();
        int value = 0;
        at = std::from_chars(at, end, value).ptr;
        if (axis >= letters.size() || value <= 0 || extents.*fields.at(axis) != 0) {
            refuse(Code::usage, {},
                   say("`{0}` is not a shape. Write `m16n8k16`, or a part such as `k32`.", text));
        }
        extents.*fields.at(axis) = value;
    }
    return extents;
}

std::vector<DType> dtypes_of(const Instruction& row) {
    if (!multiplies(row)) {
        return {};
    }
    std::vector dtypes{row.a.dtype, row.b.dtype, row.c.dtype};
    if (row.scale) {
        dtypes.push_back(row.scale->dtype);
    }
    return dtypes;
}

bool matches(const Instruction& row, const Filter& filter) {
    const auto fits = [](int wanted, int extent) { return wanted == 0 || wanted == extent; };
    const std::vector<DType> dtypes = dtypes_of(row);
    const auto has = [&](DType dtype) { return std::ranges::find(dtypes, dtype) != dtypes.end(); };
    return (!filter.arch || row.runs_on(*filter.arch)) && filter.family.value_or(row.family) == row.family &&
           fits(filter.extents.m, row.m) && fits(filter.extents.n, row.n) && fits(filter.extents.k, row.k) &&
           std::ranges::all_of(filter.dtypes, has) && has_words(row, filter.text);
}

std::vector<const Instruction*> rows_matching(const Filter& filter) {
    std::vector<const Instruction*> rows;
    for (const Instruction& row : catalogue()) {
        if (matches(row, filter)) {
            rows.push_back(&row);
        }
    }
    return rows;
}

std::string_view name_of(Family family) {
    constexpr auto names = std::to_array<std::string_view>(
        {"mma.sync", "wgmma", "ldmatrix", "stmatrix", "tcgen05.mma", "tcgen05.ld", "tcgen05.st"});
    return names.at(static_cast<size_t>(family));
}

std::string short_name(const Instruction& row) {
    if (row.matrices > 0) {
        return fmt::format("{} x{}", name_of(row.family), row.matrices);
    }
    if (multiplies(row)) {
        return fmt::format("{} m{}n{}k{}", name_of(row.family), row.m, row.n, row.k);
    }
    const std::vector<std::string> words =
        split(row.opcode, '.');  // they end in the shape, the repeats and the type
    return fmt::format("{} {}.{}", name_of(row.family), words.at(words.size() - 3),
                       words.at(words.size() - 2));
}

std::string typing_text(const Instruction& row) {
    return multiplies(row) ? fmt::format("{} × {} → {}", info(row.a.dtype).ptx_name,
                                         info(row.b.dtype).ptx_name, info(row.c.dtype).ptx_name)
                           : fmt::format("b{}", row.c.slot_bits);
}

std::vector<std::string> tags_of(const Instruction& row) {
    std::vector<std::string> tags;
    if (row.metadata) {
        tags.emplace_back("sparse");
    }
    for (const std::string& word : split(row.opcode, '.')) {
        if (word.starts_with("kind::") || word.starts_with("scale_vec::")) {
            tags.push_back(word.substr(word.rfind(':') + 1));
        } else if (word == "satfinite" || word == "xor" || word == "trans") {
            tags.push_back(word);
        }
    }
    return tags;
}

std::vector<Message> describe(const Instruction& row) {
    std::vector sentences{multiplies(row) ? describe_multiply(row) : describe_move(row)};
    const auto add_if = [&](bool holds, Message sentence) {
        if (holds) {
            sentences.push_back(std::move(sentence));
        }
    };
    add_if(row.metadata.has_value(),
           say("A keeps {0} of each {1} values along K, and the metadata says which.", row.group_size / 2,
               row.group_size));
    if (row.scale) {
        sentences.push_back(
            say("Each {0} values along K share one {1} scale.", row.scale->block, name_of(row.scale->dtype)));
    }
    add_if(row.family == Family::wgmma,
           say("B is read from shared memory, and A from there or from registers."));
    add_if(row.family == Family::tcgen05_mma,
           say("B is read from shared memory, and A from there or from tensor memory, where C lies."));
    add_if(row.needs_k_major, say("Operands in shared memory are read only K-major."));
    add_if(row.saturates, say("The result is clamped to the range of int32."));
    add_if(row.exclusive_or, say("It counts the bits of a ^ b, not of a & b."));
    add_if(row.matrices > 0, say("Lane 8i + r supplies the address of row r of matrix i."));
    add_if(row.transposed, say("Each matrix is transposed on the way."));
    return sentences;
}

bool has_entry(std::string_view opcode) {
    return find_instruction(opcode) != nullptr || opcode.starts_with(tensor_copy_name) ||
           (!opcode.empty() && std::ranges::any_of(catalogue(), [&](const Instruction& row) {
               return row.opcode.starts_with(opcode);
           }));
}

}  // namespace warpglass::atlas
