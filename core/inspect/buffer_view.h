// Everything that a report knows about one buffer: who holds each element, where it lies, who touches it.
// The layout command and the layout panel both show this value.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/driver/compile.h"
#include "core/driver/foreign.h"
#include "core/layout/access_trace.h"

namespace warpglass {

// A gemm's operands and sparse metadata, as they lie in registers while it multiplies, are listed as buffers
// too: `a@28` is `a` in the gemm of line 28.
enum class BufferRole : uint8_t { declared, operand_a, operand_b, metadata };

struct BufferEntry {
    std::string name;  // unique in the report: a second buffer `a` is `a#2`
    Scope scope = Scope::global;
    DType dtype = DType::float32;
    Shape shape;
    Span span;
    BufferRole role = BufferRole::declared;
    BufferRef buffer;  // in tile IR; null unless declared
    size_t step = 0;   // unless declared: the gemm, as an index into Report::path, or the traced operand
};

// On-chip buffers, then gemm operands, then tensors.
std::vector<BufferEntry> list_buffers(const Report& report);

// Some bits of an integer that the kernel packs or unpacks by hand.
struct Field {
    int lowest_bit = 0;
    int bits = 0;
    int thread = 0;

    bool holds(int bit) const { return bit >= lowest_bit && bit < lowest_bit + bits; }
};

struct AccessView {
    AccessTrace trace;
    std::vector<std::vector<int>> threads;  // for each element, ascending
    int widest_bits = 0;                    // of one thread's access
    int bank_ways = 1;                      // shared memory: the worst request's
    SectorUse sectors;                      // global memory: over all requests
    std::vector<int64_t> contested_bytes;   // two threads each store a part of these, not atomically
    std::vector<std::vector<Field>>
        fields;  // for each element, by thread and then as they are used; empty if none has any
};

// Lists run over the elements of `window` in row-major order.
struct BufferView {
    BufferEntry entry;
    Box window;  // the whole buffer, except for a large tensor: then the part that the block touches
    int element_bits = 0;  // that one element takes in memory, or in a register
    int block_threads = 0;

    // In registers.
    std::vector<std::vector<Owner>> owners;  // the canonical one first
    int slot_count = 0;
    int group_size = 0;  // metadata: the dense columns that one element describes

    // In memory.
    std::vector<int64_t> bit_offsets;  // from the start of the tensor, or of one stage
    int64_t base_byte = 0;             // where the first stage starts in shared memory
    int stages = 1;
    int swizzle_bytes = 0;
    std::vector<AccessView> accesses;

    // Of another compiler's kernel. The lists are an operand's.
    bool is_traced = false;
    std::vector<ValueSource> sources;  // empty where they are not known
    std::vector<std::string> register_names;

    bool in_registers() const { return !owners.empty(); }
    // It is seen as registers are, with a lane for a thread and a column for a register.
    bool in_tensor_memory() const { return entry.scope == Scope::tensor_memory; }
    bool in_shared_memory() const { return !in_registers() && entry.scope != Scope::global; }
    int64_t size() const { return element_count(window.extents); }
};

// A tensor is seen from `block`. Throws a `usage` UserError, which lists the buffers, for an unknown name.
BufferView view_buffer(const Report& report, const std::string& name, std::array<int64_t, 3> block = {});

// Throws a `usage` UserError for an element outside the window.
BufferView only_element(const BufferView& view, const Shape& coordinates);

// Between an element's place in the view's lists and its coordinates in the buffer.
Shape coordinates_of(const BufferView& view, int64_t element);
std::optional<int64_t> element_of(const BufferView& view, const Shape& coordinates);

// The elements of a box that are in the window.
std::vector<int64_t> elements_in(const BufferView& view, const Box& box);

// The threads that hold an element, or that touch it in one access.
std::vector<int> threads_of(const BufferView& view, int64_t element, size_t access);

// Where a slot lies among a thread's 32-bit registers.
struct RegisterBits {
    int index = 0;
    int first_bit = 0;
};

RegisterBits register_of(const BufferView& view, int slot);

}  // namespace warpglass
