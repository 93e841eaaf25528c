#include "core/run/line_instructions.h"

#include <algorithm>
#include <array>
#include <map>

namespace warpglass {
namespace {

// The starts of the opcodes that multiply or move tiles, and the words of those that only wait for them.
constexpr auto tile_opcodes = std::to_array<std::string_view>(
    {"mma.", "wmma.", "wgmma.mma_async", "tcgen05.mma", "tcgen05.ld", "tcgen05.st", "tcgen05.cp", "ldmatrix",
     "stmatrix", "cp.", "ld.global", "ld.shared", "st.global", "st.shared", "st.bulk", "atom.", "red."});
constexpr auto waiting_words = std::to_array<std::string_view>({".commit", ".wait", ".arrive", ".prefetch"});

bool is_tile_opcode(std::string_view opcode) {
    return std::ranges::any_of(tile_opcodes,
                               [&](std::string_view start) { return opcode.starts_with(start); }) &&
           std::ranges::none_of(waiting_words, [&](std::string_view word) {
               return opcode.find(word) != std::string_view::npos;
           });
}

void add_once(std::vector<std::string>& words, const std::string& word) {
    if (std::ranges::count(words, word) == 0) {
        words.push_back(word);
    }
}

// Code of another file counts as the line that calls it.
int line_in_file(const ptx::Module& module, int location, const std::string& path) {
    int line = 0;
    for (int at = location; at >= 0; at = module.locations[at].caller) {
        const auto file = module.files.find(module.locations[at].file);
        line = file != module.files.end() && file->second == path ? module.locations[at].line : line;
    }
    return line;
}

}  // namespace

std::vector<LineInstructions> instructions_by_line(const Report& report, const ptx::Module& module,
                                                   const std::string& file) {
    std::map<int, LineInstructions> lines;
    std::map<int, std::vector<std::string>> operations;
    for (const PathStep& step : report.path) {
        add_once(operations[step.span.line], step.operation);
        for (const std::string& instruction : step.instructions) {
            if (is_tile_opcode(instruction)) {
                add_once(lines[step.span.line].ours, instruction);
            }
        }
    }
    for (const ptx::Function& function : module.functions) {
        for (const ptx::Statement& statement : function.body) {
            if (is_tile_opcode(statement.opcode)) {
                add_once(lines[line_in_file(module, statement.location, file)].theirs, statement.opcode);
            }
        }
    }
    std::vector<LineInstructions> rows;
    for (auto& [line, row] : lines) {
        rows.push_back({line, join(operations[line]), std::move(row.ours), std::move(row.theirs)});
    }
    std::ranges::stable_partition(rows, [](const LineInstructions& row) { return row.line > 0; });
    return rows;
}

}  // namespace warpglass
