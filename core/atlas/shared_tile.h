// A tile in shared memory under one swizzle mode, with the descriptor or tensor map that describes it. The
// addresses are the simulator's, and the fields the emitter's and the worker's.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/isa/catalogue.h"
#include "core/isa/descriptors.h"
#include "core/support/message.h"

namespace warpglass::atlas {

struct DescriptorField {
    std::string name;
    std::optional<BitField> bits;  // absent in a tensor map, whose encoding is the driver's secret
    std::string value;
    Message meaning;
};

// Cut into chunks of 16 bytes. The tile starts at address 0.
struct SharedTile {
    int rows = 0;
    int chunks = 0;       // in a row
    int chunks_read = 0;  // the first ones, by one instruction; the rest of a swizzle atom is for the next
    int chunk_elements = 0;
    std::string_view row_axis;
    std::string_view column_axis;
    std::vector<int64_t> addresses;  // of each chunk, row by row
    std::vector<DescriptorField> fields;
    std::optional<uint64_t> descriptor;

    // tcgen05.mma has a second descriptor, for its shape and types.
    std::vector<DescriptorField> instruction_fields;
    std::optional<uint32_t> instruction_descriptor;

    int64_t address(int row, int chunk) const { return addresses.at((row * chunks) + chunk); }
};

struct TileChoice {
    bool is_a = false;
    bool mn_major = false;
    int swizzle_bytes = 128;
};

bool reads_shared_memory(const Instruction& row);

// Why the row cannot read its operand so; nothing if it can.
std::optional<Message> why_not(const Instruction& row, const TileChoice& choice);

// Throws that reason as a `usage` UserError.
SharedTile operand_tile(const Instruction& row, const TileChoice& choice);

// One box of a matrix, as TMA writes it. Throws a `usage` UserError if there is no such mode.
SharedTile tensor_copy_tile(DType dtype, int swizzle_bytes);

// What the mode does to an address, and what it costs to read one chunk from each of eight rows.
Message describe(const SharedTile& tile, int swizzle_bytes);

// "Row n = 3, k 8–15: byte 416, banks 8–11."
Message describe_chunk(const SharedTile& tile, int row, int chunk);

}  // namespace warpglass::atlas
