// `atlas`: the instruction catalogue, and what can be asked of one row.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/cli/commands.h"
#include "app/cli/files.h"
#include "app/cli/terminal.h"
#include "core/atlas/questions.h"
#include "core/atlas/row_kernel.h"
#include "core/atlas/search.h"
#include "core/atlas/shared_tile.h"
#include "core/atlas/verification.h"
#include "core/driver/caveats.h"

namespace warpglass::cli {
namespace {

constexpr int shown_rows = 16;
constexpr int shown_columns = 16;
constexpr int shown_chunks = 8;
constexpr size_t shown_candidates = 4;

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
    const bool multiplies = atlas::multiplies(row);
    const std::string targets = targets_text(row);
    std::string text = paint(row.opcode, Ink::bold) + '\n';
    for (const Message& sentence : atlas::describe(row)) {
        text += render(sentence) + '\n';
    }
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

std::string fields_text(const std::string& heading, const std::vector<atlas::DescriptorField>& fields,
                        const Painter& paint) {
    std::vector<Row> rows;
    for (const auto& [name, bits, value, meaning] : fields) {
        const std::string place =
            bits ? fmt::format("bits {}-{}", bits->first_bit, bits->first_bit + bits->bits - 1) : "";
        rows.push_back({name, paint(place, Ink::faint), paint(value, Ink::cyan), render(meaning)});
    }
    return '\n' + paint(heading, Ink::bold) + '\n' + table(rows);
}

std::string tile_text(const atlas::SharedTile& tile, int swizzle_bytes, const Painter& paint) {
    const int chunks = std::min(tile.chunks, shown_chunks);
    std::vector<Row> grid{{paint(fmt::format("{} \\ {}", tile.row_axis, tile.column_axis), Ink::faint)}};
    for (int chunk = 0; chunk < chunks; ++chunk) {
        grid[0].push_back(paint(std::to_string(chunk * tile.chunk_elements), Ink::faint));
    }
    for (int row = 0; row < std::min(tile.rows, shown_rows); ++row) {
        Row& cells = grid.emplace_back(Row{paint(std::to_string(row), Ink::faint)});
        for (int chunk = 0; chunk < chunks; ++chunk) {
            cells.push_back(paint(std::to_string(tile.address(row, chunk)),
                                  chunk < tile.chunks_read ? Ink::cyan : Ink::faint));
        }
    }
    const std::string heading =
        tile.descriptor ? fmt::format("descriptor {:#018x}", *tile.descriptor) : "tensor map";
    std::string text = fmt::format("{}\n\n{}\n{}{}", render(atlas::describe(tile, swizzle_bytes)),
                                   paint("the byte at which each 16-byte chunk starts", Ink::bold),
                                   table(grid, ~0U), fields_text(heading, tile.fields, paint));
    if (tile.instruction_descriptor) {
        text += fields_text(fmt::format("instruction descriptor {:#010x}", *tile.instruction_descriptor),
                            tile.instruction_fields, paint);
    }
    return text;
}

Json fields_to_json(const std::vector<atlas::DescriptorField>& fields) {
    Json list = Json::array();
    for (const atlas::DescriptorField& field : fields) {
        list.push_back({{"name", field.name}, {"value", field.value}, {"meaning", render(field.meaning)}});
        if (field.bits) {
            list.back().update({{"first_bit", field.bits->first_bit}, {"bits", field.bits->bits}});
        }
    }
    return list;
}

Json tile_to_json(const atlas::SharedTile& tile, int swizzle_bytes) {
    Json object{{"swizzle_bytes", swizzle_bytes},
                {"rows", tile.rows},
                {"chunks", tile.chunks},
                {"addresses", tile.addresses},
                {"fields", fields_to_json(tile.fields)}};
    if (tile.descriptor) {
        object["descriptor"] = fmt::format("{:#018x}", *tile.descriptor);
    }
    if (tile.instruction_descriptor) {
        object["instruction_descriptor"] = fmt::format("{:#010x}", *tile.instruction_descriptor);
        object["instruction_fields"] = fields_to_json(tile.instruction_fields);
    }
    return object;
}

// What the options ask of one row. Each part adds to both forms of the reply.
struct Reply {
    Json json = outcome_to_json({});
    std::string text;
    Painter paint = output_painter();

    void add_text(const std::string& part) { text += (text.empty() ? "" : "\n") + part; }

    void add_tile(const atlas::SharedTile& tile, int swizzle_bytes) {
        json["shared_tile"] = tile_to_json(tile, swizzle_bytes);
        add_text(tile_text(tile, swizzle_bytes, paint));
    }

    Status print(const Options& options) const {
        options.json ? print_json(json) : print_output(text);
        return Status::fine;
    }
};

void add_answer(Reply& reply, const Instruction& row, const std::string& question) {
    const atlas::Answer answer = atlas::answer(row, atlas::read_question(row, question));
    const std::vector<atlas::Sheet> sheets = atlas::sheets_of(row);
    std::string text = render(answer.headline) + '\n';
    for (const Message& line : answer.lines) {
        text += "  " + render(line) + '\n';
    }
    reply.add_text(text);
    Json held = Json::array();
    for (const auto& [sheet, holding] : answer.found) {
        const atlas::RegisterPlace place = atlas::place_of(sheets[sheet], holding.slot);
        held.push_back({{"operand", sheets[sheet].name},
                        {"element", {holding.cell.row, holding.cell.column}},
                        {"thread", holding.thread},
                        {"slot", holding.slot},
                        {"register", place.index},
                        {"first_bit", place.first_bit},
                        {"bits", place.bits}});
    }
    reply.json["answers"].push_back(
        {{"question", question}, {"answer", render(answer.headline)}, {"held", held}});
}

void add_kernel(Reply& reply, const Instruction& row, const Options& options) {
    const atlas::RowKernel kernel = atlas::kernel_for(row, options.arch);
    if (kernel.text.empty()) {
        refuse(Code::unsupported, {},
               kernel.instead != nullptr
                   ? say("{0} A gemm takes `{1}`.", kernel.why_not, kernel.instead->opcode)
                   : kernel.why_not);
    }
    reply.json["kernel"] = {{"arch", name_of(kernel.arch)}, {"source", kernel.text}};
    if (options.output_file.empty() || options.output_file == "-") {
        reply.add_text(kernel.text);
    } else {
        write_file(options.output_file, kernel.text);
        reply.add_text(fmt::format("Wrote {}. Compile it with --arch {}.\n", reply.paint(options.output_file),
                                   name_of(kernel.arch)));
    }
}

void add_verification(Reply& reply, const Instruction& row, const Options& options) {
    const atlas::Verification result = atlas::verify_on_gpu(row, options.run.via, progress_line());
    if (result.failure) {
        throw UserError(*result.failure);
    }
    reply.json["verification"] = {{"device", result.device},
                                  {"arch", name_of(*result.arch)},
                                  {"probes", result.probes},
                                  {"values", result.values}};
    reply.add_text(reply.paint(render(result.summary()), Ink::green) + '\n');
}

bool asks_of_a_row(const Options& options) {
    return !options.questions.empty() || options.as_kernel || options.verify || options.swizzle ||
           options.mn_major;
}

Status show_row(const Instruction& row, const Options& options) {
    Reply reply;
    reply.json.update(instruction_to_json(row, !asks_of_a_row(options)));
    if (!asks_of_a_row(options)) {
        reply.text = row_text(row, reply.paint);
    }
    for (const std::string& question : options.questions) {
        add_answer(reply, row, question);
    }
    if (options.swizzle || options.mn_major) {
        atlas::TileChoice choice{.mn_major = options.mn_major};
        choice.swizzle_bytes = options.swizzle.value_or(choice.swizzle_bytes);
        reply.add_tile(atlas::operand_tile(row, choice), choice.swizzle_bytes);
    }
    if (options.verify) {
        add_verification(reply, row, options);
    }
    if (options.as_kernel) {
        add_kernel(reply, row, options);
    }
    return reply.print(options);
}

Status show_tensor_copy(const Options& options) {
    if (!options.questions.empty() || options.as_kernel || options.verify || options.mn_major) {
        refuse(Code::usage, {},
               say("TMA has no fragments and no row. It takes only `--swizzle` and `--dtype`."));
    }
    const int swizzle_bytes = options.swizzle.value_or(swizzle_modes.back().bytes);
    Reply reply;
    reply.add_tile(atlas::tensor_copy_tile(options.dtypes.empty() ? DType::float16 : options.dtypes.back(),
                                           swizzle_bytes),
                   swizzle_bytes);
    return reply.print(options);
}

[[noreturn]] void refuse_several(const std::vector<const Instruction*>& found) {
    std::vector<std::string> opcodes;
    for (size_t index = 0; index < std::min(found.size(), shown_candidates); ++index) {
        opcodes.push_back('`' + found[index]->opcode + '`');
    }
    refuse(Code::usage, {},
           say("{0} instructions match, and this needs one. Give a whole opcode, such as {1}.", found.size(),
               join(opcodes)));
}

}  // namespace

Status atlas_command(const Options& options) {
    if (!options.output_file.empty() && !options.as_kernel) {
        refuse(Code::usage, {}, say("`-o` names the file that `--as-kernel` writes. Add that option."));
    }
    if (const Instruction* row = find_instruction(options.opcode)) {
        return show_row(*row, options);
    }
    if (options.opcode == "tma" || options.opcode == "TMA" ||
        options.opcode.starts_with(atlas::tensor_copy_name)) {
        return show_tensor_copy(options);
    }
    const std::vector<const Instruction*> found = atlas::rows_matching(
        {.text = options.opcode,
         .arch = options.arch,
         .dtypes = options.dtypes,
         .extents = options.shape.empty() ? atlas::Extents{} : atlas::parse_extents(options.shape)});
    if (found.empty()) {
        refuse(
            Code::usage, {},
            options.dtypes.empty() && options.shape.empty()
                ? say("No instruction matches `{0}`. Try a shorter part, such as `m16n8k16`.", options.opcode)
                : say("No instruction matches all of these filters. Leave one out."));
    }
    if (asks_of_a_row(options)) {
        if (found.size() > 1) {
            refuse_several(found);
        }
        return show_row(*found.front(), options);
    }
    Reply reply{.text = options.json ? "" : listing_text(found, output_painter())};
    for (size_t index = 0; options.json && index < found.size(); ++index) {
        reply.json["instructions"].push_back(instruction_to_json(*found[index], false));
    }
    return reply.print(options);
}

}  // namespace warpglass::cli
