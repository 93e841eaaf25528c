// The operands of a row as sheets of cells: who holds each cell, and in which bits of which register.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/isa/catalogue.h"
#include "core/support/message.h"

namespace warpglass::atlas {

enum class Storage : uint8_t {
    registers,
    shared_memory,  // the tensor core reads it, so no thread holds it
    tensor_memory,  // its threads are lanes of that memory, and its registers the columns
    address,        // a cell is a row of ldmatrix or stmatrix, and its holder supplies the address
};

struct Sheet {
    std::string name;  // "A", "B", "C", "metadata", "scale_A", "scale_B" or "address"
    Storage storage = Storage::registers;
    int rows = 0;
    int columns = 0;
    std::string_view row_axis;  // "m"
    std::string_view column_axis;
    DType dtype = DType::float32;
    int slot_bits = 0;
    int bit_shift = 0;
    Fragment fragment;  // empty where no thread holds it

    bool is_held() const { return !fragment.threads.empty(); }
    bool has_words() const { return storage == Storage::registers || storage == Storage::tensor_memory; }
    int slots() const { return is_held() ? count_of(fragment.slots) : 0; }
    int threads() const { return is_held() ? count_of(fragment.threads) : 0; }
};

// In the order in which they are read: A and what goes with it, B, then C.
std::vector<Sheet> sheets_of(const Instruction& row);

// "16 × 16 float16, over (m, k)"
Message caption_of(const Sheet& sheet);

struct Holding {
    int thread = 0;
    int slot = 0;
    Cell cell;
};

// By ascending thread. Of several, the instruction reads the first.
std::vector<Holding> holders_of(const Sheet& sheet, Cell cell);

// By ascending slot.
std::vector<Holding> held_by(const Sheet& sheet, int thread);

// For each cell in row-major order, the thread that the instruction reads, or -1.
std::vector<int> first_holders(const Sheet& sheet);

// With selector 0, the hardware ignores some threads' metadata and scales.
bool is_read(const Sheet& sheet, int thread);

// The neighbouring cells that one thread holds: their rows and columns.
Cell run_of(const Sheet& sheet);

// Registers have 32 bits, so a float64 runs on into the next.
struct RegisterPlace {
    int index = 0;
    int first_bit = 0;
    int bits = 0;  // of the value, which may be fewer than the slot's
};

RegisterPlace place_of(const Sheet& sheet, int slot);
Message place_text(const Sheet& sheet, int slot);      // "register 2, bits 16–31"
std::string cell_text(const Sheet& sheet, Cell cell);  // "A[5, 9]"

// "lane 20", "thread 52 (warp 1, lane 20)" in a warpgroup, or "lane 52 of tensor memory".
Message thread_text(const Instruction& row, int thread);

}  // namespace warpglass::atlas
