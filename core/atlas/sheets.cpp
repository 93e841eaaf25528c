#include "core/atlas/sheets.h"

#include <fmt/core.h>

#include "core/atlas/search.h"

namespace warpglass::atlas {
namespace {

constexpr int register_bits = 32;

struct Axis {
    std::string_view name;
    int extent;
};

Sheet sheet_of(std::string name, Axis down, Axis across, const Operand& operand) {
    return {.name = std::move(name),
            .storage = operand.fragment.threads.empty() ? Storage::shared_memory : Storage::registers,
            .rows = down.extent,
            .columns = across.extent,
            .row_axis = down.name,
            .column_axis = across.name,
            .dtype = operand.dtype,
            .slot_bits = operand.slot_bits,
            .bit_shift = operand.bit_shift,
            .fragment = operand.fragment};
}

Operand packed(DType dtype, const Fragment& fragment) {
    return {dtype, fragment, storage_bits(dtype), 0};
}

std::vector<Sheet> sheets_of_move(const Instruction& row) {
    std::vector<Sheet> sheets;
    if (row.matrices > 0) {
        const Fragment lanes{{{row.m, 0, 1}}, {}};
        sheets.push_back(sheet_of("address", {"row", row.m}, {"", 1}, packed(DType::uint32, lanes)));
        sheets.back().storage = Storage::address;
    }
    sheets.push_back(sheet_of("C", {row.matrices > 0 ? "row" : "lane", row.m}, {"column", row.n}, row.c));
    return sheets;
}

}  // namespace

std::vector<Sheet> sheets_of(const Instruction& row) {
    if (!multiplies(row)) {
        return sheets_of_move(row);
    }
    const Axis m{"m", row.m};
    const Axis n{"n", row.n};
    const Axis k{"k", row.k};
    const Axis blocks{"block", row.scale ? row.k / row.scale->block : 0};
    std::vector sheets{sheet_of("A", m, row.metadata ? Axis{"kept k", row.k / 2} : k, row.a)};
    if (row.metadata) {
        sheets.push_back(
            sheet_of("metadata", m, {"group", row.k / row.group_size}, packed(DType::uint4, *row.metadata)));
    }
    if (row.scale) {
        sheets.push_back(sheet_of("scale_A", m, blocks, packed(row.scale->dtype, row.scale->a)));
    }
    sheets.push_back(sheet_of("B", k, n, row.b));
    if (row.scale) {
        sheets.push_back(sheet_of("scale_B", blocks, n, packed(row.scale->dtype, row.scale->b)));
    }
    sheets.push_back(sheet_of("C", m, n, row.c));
    for (Sheet& sheet : sheets) {
        sheet.storage =
            row.family == Family::tcgen05_mma && sheet.is_held() ? Storage::tensor_memory : sheet.storage;
    }
    return sheets;
}

Message caption_of(const Sheet& sheet) {
    if (sheet.storage == Storage::address) {
        return say("of each row");
    }
    const std::string_view type = sheet.name == "metadata" ? "nibbles" : info(sheet.dtype).ptx_name;
    return verbatim(fmt::format("{} × {} {} ({}, {})", sheet.rows, sheet.columns, type, sheet.row_axis,
                                sheet.column_axis));
}

std::vector<Holding> held_by(const Sheet& sheet, int thread) {
    std::vector<Holding> held;
    for (int slot = 0; thread >= 0 && thread < sheet.threads() && slot < sheet.slots(); ++slot) {
        held.push_back({thread, slot, cell_of(sheet.fragment, thread, slot)});
    }
    return held;
}

std::vector<Holding> holders_of(const Sheet& sheet, Cell cell) {
    std::vector<Holding> holders;
    for (int thread = 0; thread < sheet.threads(); ++thread) {
        for (const Holding& held : held_by(sheet, thread)) {
            if (held.cell.row == cell.row && held.cell.column == cell.column) {
                holders.push_back(held);
            }
        }
    }
    return holders;
}

std::vector<int> first_holders(const Sheet& sheet) {
    std::vector<int> threads(static_cast<size_t>(sheet.rows) * sheet.columns, -1);
    for (int thread = sheet.threads() - 1; thread >= 0; --thread) {
        for (const Holding& held : held_by(sheet, thread)) {
            threads.at((held.cell.row * sheet.columns) + held.cell.column) = thread;
        }
    }
    return threads;
}

bool is_read(const Sheet& sheet, int thread) {
    for (const Digit& digit : sheet.fragment.threads) {
        if (digit.axis == Digit::replica && thread % digit.extent != 0) {
            return false;
        }
        thread /= digit.extent;
    }
    return thread == 0 && sheet.is_held();
}

Cell run_of(const Sheet& sheet) {
    Cell run{1, 1};
    if (!sheet.fragment.slots.empty() && sheet.fragment.slots.front().stride == 1) {
        const Digit& first = sheet.fragment.slots.front();
        (first.axis == 0 ? run.row : run.column) = first.extent;
    }
    return run;
}

RegisterPlace place_of(const Sheet& sheet, int slot) {
    const int bit = (slot * sheet.slot_bits) + sheet.bit_shift;
    return {bit / register_bits, bit % register_bits, info(sheet.dtype).bits};
}

Message place_text(const Sheet& sheet, int slot) {
    const auto [index, first_bit, bits] = place_of(sheet, slot);
    if (sheet.storage == Storage::tensor_memory) {
        return say("column {0}, bits {1}–{2}", index, first_bit, first_bit + bits - 1);
    }
    if (bits > register_bits) {
        return say("registers {0}–{1}", index, index + 1);
    }
    return bits == 1 ? say("register {0}, bit {1}", index, first_bit)
                     : say("register {0}, bits {1}–{2}", index, first_bit, first_bit + bits - 1);
}

std::string cell_text(const Sheet& sheet, Cell cell) {
    return fmt::format("{}[{}, {}]", sheet.name, cell.row, cell.column);
}

Message thread_text(const Instruction& row, int thread) {
    if (row.family == Family::tcgen05_mma) {
        return say("lane {0} of tensor memory", thread);
    }
    return row.threads <= warp_size
               ? say("lane {0}", thread)
               : say("thread {0} (warp {1}, lane {2})", thread, thread / warp_size, thread % warp_size);
}

}  // namespace warpglass::atlas
