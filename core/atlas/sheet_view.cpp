#include "core/atlas/sheet_view.h"

#include "core/atlas/shared_tile.h"
#include "core/inspect/layouts/tables.h"

namespace warpglass::atlas {
namespace {

BufferView view_of_held(const Sheet& sheet) {
    const BufferEntry entry{.name = sheet.name,
                            .dtype = sheet.dtype,
                            .shape = {sheet.rows, sheet.columns},
                            .role = sheet.name == "B" ? BufferRole::operand_b : BufferRole::declared};
    std::vector<std::vector<Owner>> owners(element_count(entry.shape));
    for (int thread = 0; thread < sheet.threads(); ++thread) {
        for (const Holding& held : held_by(sheet, thread)) {
            if (held.cell.row < sheet.rows && held.cell.column < sheet.columns) {
                owners[(held.cell.row * sheet.columns) + held.cell.column].push_back({thread, held.slot});
            }
        }
    }
    BufferView view = layouts::register_view(entry, std::move(owners));
    view.element_bits = sheet.slot_bits;
    view.entry.scope = sheet.storage == Storage::tensor_memory ? Scope::tensor_memory : Scope::fragment;
    return view;
}

BufferView view_of_shared(const Instruction& row, const Sheet& sheet) {
    const SharedTile tile = operand_tile(row, {.is_a = sheet.name == "A"});
    const int columns = tile.chunks * tile.chunk_elements;
    std::vector<int64_t> offsets;
    for (int line = 0; line < tile.rows; ++line) {
        for (int column = 0; column < columns; ++column) {
            const int64_t chunk = tile.address(line, column / tile.chunk_elements) / chunk_bytes;
            offsets.push_back((chunk * tile.chunk_elements) + (column % tile.chunk_elements));
        }
    }
    // Some narrow values take a byte each there.
    const bool is_packed = storage_bits(sheet.dtype) * tile.chunk_elements == chunk_bytes * 8;
    return layouts::memory_view(
        {.name = sheet.name, .dtype = is_packed ? sheet.dtype : DType::uint8, .shape = {tile.rows, columns}},
        offsets);
}

}  // namespace

BufferView view_of(const Instruction& row, const std::string& sheet_name) {
    for (const Sheet& sheet : sheets_of(row)) {
        if (sheet.name == sheet_name && sheet.storage != Storage::address) {
            return sheet.is_held() ? view_of_held(sheet) : view_of_shared(row, sheet);
        }
    }
    refuse(Code::usage, {},
           say("`{0}` has no operand `{1}`. Choose one of {2}.", row.opcode, sheet_name,
               join(viewed_sheets(row))));
}

std::vector<std::string> viewed_sheets(const Instruction& row) {
    std::vector<std::string> names;
    for (const Sheet& sheet : sheets_of(row)) {
        if (sheet.storage != Storage::address) {
            names.push_back(sheet.name);
        }
    }
    return names;
}

}  // namespace warpglass::atlas
