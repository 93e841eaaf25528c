// `atlas`: the instruction catalogue.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/report/caveats.h"

namespace warpglass::cli {
namespace {

constexpr int shown_rows = 16;
constexpr int shown_columns = 16;

std::string targets_text(const Instruction& row) {
    std::vector<std::string> names;
    for (const Arch arch : row.archs) {
        names.push_back(std::string(name_of(arch)) + (hardware_caveat(arch) ? "*" : ""));
    }
    return join(names, " ");
}

std::string footnote(const Painter& paint) {
    return paint("* only assembled and simulated, not run on hardware", Ink::faint) + '\n';
}

// Each cell is thread.slot; where several threads hold an element, the first.
std::string fragment_text(const std::string& title, const Fragment& fragment, const Painter& paint) {
    if (fragment.threads.empty()) {
        return "";
    }
    std::vector<Row> rows(shown_rows);
    Cell last;
    for (int thread = count_of(fragment.threads) - 1; thread >= 0; --thread) {
        for (int slot = 0; slot < count_of(fragment.slots); ++slot) {
            const Cell cell = cell_of(fragment, thread, slot);
            last = {std::max(last.row, cell.row), std::max(last.column, cell.column)};
            if (cell.row < shown_rows && cell.column < shown_columns) {
                Row& row = rows[cell.row];
                row.resize(std::max<size_t>(row.size(), cell.column + 1));
                row[cell.column] =
                    paint(std::to_string(thread), Ink::cyan) + paint(fmt::format(".{}", slot), Ink::faint);
            }
        }
    }
    rows.resize(std::min(last.row + 1, shown_rows));
    const bool cut = last.row >= shown_rows || last.column >= shown_columns;
    return fmt::format("\n{}  {} x {}, as thread.slot{}\n{}", paint(title, Ink::bold), last.row + 1,
                       last.column + 1, cut ? "; the top left corner" : "", table(rows, ~0U));
}

std::string row_text(const Instruction& row, const Painter& paint) {
    const bool multiplies = row.k > 0;
    const std::string targets = targets_text(row);
    std::string text = paint(row.opcode, Ink::bold) + '\n';
    text +=
        table({{paint("shape", Ink::faint), multiplies ? fmt::format("m {}, n {}, k {}", row.m, row.n, row.k)
                                                       : fmt::format("{} x {}", row.m, row.n)},
               {paint("threads", Ink::faint), std::to_string(row.threads)},
               {paint("targets", Ink::faint), targets}});
    text += targets.find('*') != std::string::npos ? footnote(paint) : "";
    if (const std::optional<Message> caveat = hardware_caveat(row)) {
        text += paint(render(*caveat), Ink::yellow) + '\n';
    }
    const auto operand = [&](const char* name, const Operand& which) {
        return fragment_text(fmt::format("{} {}", name, name_of(which.dtype)), which.fragment, paint);
    };
    text += multiplies ? operand("A (m, k)", row.a) + operand("B (k, n)", row.b) + operand("C (m, n)", row.c)
                       : fragment_text("registers", row.c.fragment, paint);
    text += fragment_text("metadata (m, group)", row.metadata.value_or(Fragment{}), paint);
    if (row.scale) {
        text += fragment_text("scales of A", row.scale->a, paint) +
                fragment_text("scales of B", row.scale->b, paint);
    }
    return text;
}

std::string listing_text(const std::vector<const Instruction*>& found, const Painter& paint) {
    std::vector<Row> rows{{paint("m", Ink::faint), paint("n", Ink::faint), paint("k", Ink::faint),
                           paint("instruction", Ink::faint), paint("targets", Ink::faint)}};
    for (const Instruction* row : found) {
        rows.push_back(
            {std::to_string(row->m), std::to_string(row->n), row->k > 0 ? std::to_string(row->k) : "-",
             paint(row->opcode, Ink::cyan) + (hardware_caveat(*row) ? "*" : ""), targets_text(*row)});
    }
    return table(rows, 0b111) + '\n' + counted(static_cast<int64_t>(found.size()), "instruction") + '\n' +
           footnote(paint);
}

}  // namespace

Status atlas_command(const Options& options) {
    Json reply = outcome_to_json({});
    if (const Instruction* row = find_instruction(options.opcode)) {
        if (options.json) {
            reply.update(instruction_to_json(*row, true));
            print_json(reply);
        } else {
            print_output(row_text(*row, output_painter()));
        }
        return Status::fine;
    }
    std::vector<const Instruction*> found;
    for (const Instruction& row : catalogue()) {
        if (row.opcode.find(options.opcode) != std::string::npos &&
            (!options.arch || row.runs_on(*options.arch))) {
            found.push_back(&row);
        }
    }
    if (found.empty()) {
        refuse(Code::usage, {},
               say("No instruction matches `{0}`. Try a shorter part, such as `m16n8k16`.", options.opcode));
    }
    if (options.json) {
        Json& rows = reply["instructions"];
        for (const Instruction* row : found) {
            rows.push_back(instruction_to_json(*row, false));
        }
        print_json(reply);
    } else {
        print_output(listing_text(found, output_painter()));
    }
    return Status::fine;
}

}  // namespace warpglass::cli
