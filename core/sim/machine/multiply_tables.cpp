#include "core/sim/machine/multiply_tables.h"

#include <map>
#include <mutex>

#include "core/support/diagnostic.h"
#include "core/types/arithmetic.h"

namespace warpglass::machine {
namespace {

constexpr int widest_tabled_bits = 16;

const float* values_of(DType dtype) {
    static std::mutex mutex;
    static std::map<DType, std::vector<float>> tables;
    const std::scoped_lock lock(mutex);
    std::vector<float>& table = tables[dtype];
    for (uint64_t code = table.size(); code < uint64_t{1} << info(dtype).bits; ++code) {
        table.push_back(static_cast<float>(to_double(from_storage(code, dtype), dtype)));
    }
    return table.data();
}

// Each warp of a warpgroup has the first one's layout, on its own 16 rows.
std::vector<uint16_t> positions_of(const Fragment& fragment, int rows, int columns) {
    std::vector<uint16_t> positions;
    const int slots = fragment.threads.empty() ? 0 : count_of(fragment.slots);
    for (int slot = 0; slot < slots; ++slot) {
        for (int lane = 0; lane < warp_size; ++lane) {
            const Cell cell = cell_of(fragment, lane, slot);
            ensure(cell.row < rows && cell.column < columns, "a fragment reaches outside its warp's matrix");
            positions.push_back(static_cast<uint16_t>((cell.row * columns) + cell.column));
        }
    }
    return positions;
}

OperandTable table_of(const Operand& operand, int rows, int columns) {
    const int bits = info(operand.dtype).bits;
    OperandTable table{.dtype = operand.dtype,
                       .slot_bits = operand.slot_bits != 0 ? operand.slot_bits : storage_bits(operand.dtype),
                       .bit_shift = operand.bit_shift,
                       .positions = positions_of(operand.fragment, rows, columns)};
    table.words = static_cast<int>(table.positions.size()) / warp_size * table.slot_bits / 32;
    if (bits <= widest_tabled_bits) {
        table.values = values_of(operand.dtype);
        table.value_mask = (1U << bits) - 1;
    }
    return table;
}

// Of several lanes that hold an entry, selector 0 reads the lowest.
Holders holders_of(const Fragment& fragment, int rows, int columns) {
    const std::vector<uint16_t> positions = positions_of(fragment, rows, columns);
    Holders holders(static_cast<size_t>(rows) * columns);
    for (size_t holder = positions.size(); holder-- > 0;) {
        holders[positions[holder]] = static_cast<uint16_t>(holder);
    }
    return holders;
}

}  // namespace

MultiplyTables tables_of(const Instruction& row) {
    ensure(row.k > 0, "a Multiply's row is no multiply");
    if (row.family == Family::tcgen05_mma) {
        return {.row = &row,
                .rows = row.m,
                .kept = row.k,
                .a = table_of({row.a.dtype, {}, row.a.slot_bits, row.a.bit_shift}, 0, 0),
                .b = table_of({row.b.dtype, {}, row.b.slot_bits, row.b.bit_shift}, 0, 0)};
    }
    const int rows = row.m * warp_size / row.threads;
    const int kept = row.metadata ? row.k / 2 : row.k;
    MultiplyTables tables{.row = &row,
                          .rows = rows,
                          .kept = kept,
                          .a = table_of(row.a, rows, kept),
                          .b = table_of(row.b, row.k, row.n),
                          .c = table_of(row.c, rows, row.n)};
    if (row.metadata) {
        tables.metadata = holders_of(*row.metadata, rows, row.k / row.group_size);
    }
    if (row.scale) {
        tables.scale_a = holders_of(row.scale->a, rows, row.k / row.scale->block);
        tables.scale_b = holders_of(row.scale->b, row.k / row.scale->block, row.n);
    }
    return tables;
}

}  // namespace warpglass::machine
