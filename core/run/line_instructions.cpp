#include "core/run/line_instructions.h"

#include <algorithm>
#include <map>

#include "core/ir/walk.h"
#include "core/syntax/parser.h"

namespace warpglass {
namespace {

// Code of another file counts as the line that calls it.
int line_in_file(const ptx::Module& module, int location, const std::string& path) {
    int line = 0;
    for (int at = location; at >= 0; at = module.locations[at].caller) {
        const auto file = module.files.find(module.locations[at].file);
        line = file != module.files.end() && file->second == path ? module.locations[at].line : line;
    }
    return line;
}

// Our path has a `T.Parallel` loop at its first line, and the other compiler at the lines within. What that
// has lost the line of, it puts at the `def` or the `with`.
std::map<int, int> rows_of_lines(const Report& report) {
    std::map<int, int> rows;
    const auto is_parallel = [&](const syntax::Node& node) {
        return node.kind == syntax::NodeKind::for_loop &&
               std::ranges::any_of(report.path, [&](const PathStep& step) {
                   return step.span.line == node.span.line && step.operation == "Parallel";
               });
    };
    const auto tree = syntax::shared_tree(report.text);
    for (const syntax::Node& node : tree->nodes) {
        if (is_parallel(node)) {
            syntax::walk(node, [&](const syntax::Node& inner) {
                rows.emplace(inner.span.line, node.span.line);
                return true;
            });
        } else if (node.kind == syntax::NodeKind::function || node.kind == syntax::NodeKind::with) {
            rows.emplace(node.span.line, 0);
        }
    }
    return rows;
}

}  // namespace

std::string_view family_of_opcode(std::string_view opcode) {
    const auto has = [&](std::string_view part) { return opcode.find(part) != std::string_view::npos; };
    if (has(".param") || has(".local") || has(".const") || has("commit_group") || has("wait_group") ||
        has("wait_all") || has("mbarrier.arrive") || has("prefetch")) {
        return {};
    }
    for (const std::string_view start : {"wgmma.mma_async", "tcgen05.mma", "tcgen05.ld", "tcgen05.st",
                                         "tcgen05.cp", "mma", "wmma", "ldmatrix", "stmatrix", "cp.async.bulk",
                                         "cp.reduce.async.bulk", "cp.async", "ld", "st", "atom", "red"}) {
        if (opcode.starts_with(start) && opcode.substr(start.size()).starts_with('.')) {
            return start.substr(0, start.find(".mma_async"));
        }
    }
    return {};
}

std::vector<LineInstructions> instructions_by_line(const Report& report, const ptx::Module& module,
                                                   const std::string& file) {
    std::map<int, LineInstructions> lines;
    std::map<int, std::vector<std::string>> operations;
    for (const PathStep& step : report.path) {
        add_once(operations[step.span.line], step.operation);
        for (const std::string& instruction : step.instructions) {
            if (!family_of_opcode(instruction).empty()) {
                add_once(lines[step.span.line].ours, instruction);
            }
        }
    }
    const std::map<int, int> moved = rows_of_lines(report);
    for (const ptx::Function& function : module.functions) {
        for (const ptx::Statement& statement : function.body) {
            if (!family_of_opcode(statement.opcode).empty()) {
                const int line = line_in_file(module, statement.location, file);
                add_once(lines[moved.contains(line) ? moved.at(line) : line].theirs, statement.opcode);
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
