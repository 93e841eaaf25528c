#include "core/debug/element_map.h"

namespace warpglass::debug {
namespace {

std::vector<int> positions_in(const MemoryLayout& layout) {
    std::vector<int> positions(size_bytes(layout) * 8 / layout.element_bits, -1);
    int position = 0;
    for (const int64_t bit : bit_offsets(layout)) {
        positions[bit / layout.element_bits] = position++;
    }
    return positions;
}

std::vector<int> positions_in(const RegisterLayout& layout, int64_t slots) {
    std::vector<int> positions((layout.first_thread + layout.thread_count()) * slots, -1);
    int position = 0;
    for (const std::vector<Owner>& owners : owners_of(layout)) {
        for (const Owner& owner : owners) {
            positions[(owner.thread * slots) + owner.slot] = position;
        }
        ++position;
    }
    return positions;
}

}  // namespace

bool holds(const machine::Array& array, const Placement& placement) {
    return array.buffer == placement.lowered;
}

const ElementMap::Table& ElementMap::table_of(int number) {
    const auto [found, is_new] = tables_.try_emplace(number);
    Table& table = found->second;
    if (!is_new) {
        return table;
    }
    const machine::Array& array = execution_.program().arrays[number];
    if (array.tensor >= 0 || (execution_.program().flat != nullptr && array.buffer->scope == Scope::shared)) {
        table.buffer = array.buffer->strides.empty() ? array.buffer : nullptr;
        return table;
    }
    for (const BufferRef& buffer : execution_.setting().source().buffers) {
        const Placement* placement = execution_.setting().placement_of(buffer);
        if (placement != nullptr && holds(array, *placement) && buffer->scope != Scope::barrier &&
            (!placement->tensor_memory || storage_bits(buffer->dtype) == array.element_bits)) {
            table = {.buffer = buffer, .placement = placement};
            if (placement->memory) {
                table.positions = positions_in(*placement->memory);
            } else if (placement->tensor_memory) {
                table.positions = positions_in(*placement->tensor_memory, array.shape.back());
            } else if (placement->registers) {
                table.positions = positions_in(*placement->registers, array.elements);
            }
        }
    }
    return table;
}

std::optional<Element> ElementMap::element_at(int number, int thread, int64_t bit) {
    const Table& table = table_of(number);
    const machine::Array& array = execution_.program().arrays[number];
    const ChosenBlock& chosen = execution_.chosen_block();
    const bool is_shared =
        array.buffer->scope == Scope::shared || array.buffer->scope == Scope::tensor_memory;
    const int64_t place = floor_div(bit - (array.base_byte * 8), array.element_bits);
    if (!table.buffer || place < 0 || place >= array.elements ||
        (is_shared ? array.rank != chosen.rank : !chosen.has_warp(thread / warp_size))) {
        return std::nullopt;
    }
    if (table.positions.empty()) {
        return Element{table.buffer, place};
    }
    const int64_t index = is_shared ? place % (array.elements / table.placement->stages)
                                    : ((thread - chosen.first_thread()) * array.elements) + place;
    if (index >= std::ssize(table.positions) || table.positions[index] < 0) {
        return std::nullopt;
    }
    return Element{table.buffer, table.positions[index], is_shared ? stage_at(array, bit / 8) : -1};
}

}  // namespace warpglass::debug
