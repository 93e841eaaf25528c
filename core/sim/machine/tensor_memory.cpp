#include "core/sim/machine/tensor_memory.h"

#include <algorithm>
#include <cstring>

#include "core/isa/tensor_memory.h"
#include "core/sim/machine/memory.h"

namespace warpglass::machine {
namespace {

constexpr int word_bytes = tensor_memory_cell_bits / 8;

// Some columns of a buffer, from one of its lanes on.
struct TmemPlace {
    int64_t byte = 0;
    int64_t lane_bytes = 0;
    int64_t lane = 0;
};

Message name_warp(const Block& block, const Warp& warp) {
    return block.in_this_block(say("warp {0}", warp.own_number));
}

void require_allocation(const Block& block, const Warp& warp) {
    if ((block.ranks_with_tensor_memory & lane_bit(warp.rank)) == 0) {
        refuse(Code::uninitialized, block.current(warp).span,
               say("Tensor memory is used by {0} before it is allocated, or after it is released.",
                   name_warp(block, warp)));
    }
}

TmemPlace locate_columns(const Block& block, const Warp& warp, const Place& place, int columns) {
    require_allocation(block, warp);
    const Array& array = block.array(place);
    const int64_t byte = locate_uniform(block, warp, place, word_bytes, word_bytes);
    const int64_t word = (byte - array.base_byte) / word_bytes;
    const int64_t width = array.shape.back();
    if ((word % width) + columns > width) {
        refuse(Code::out_of_bounds, block.span(place),
               say("`{0}` has {1} columns of tensor memory, but {2} takes {3} from column {4}.",
                   array.buffer->name, width, name_warp(block, warp), columns, word % width));
    }
    return {.byte = byte, .lane_bytes = width * word_bytes, .lane = word / width};
}

void note_run(Memory& memory, int64_t byte, int64_t columns) {
    for (const int64_t end = byte + (columns * word_bytes); byte < end;) {
        const int size = byte % chunk_bytes == 0 && end - byte >= chunk_bytes ? chunk_bytes : word_bytes;
        memory.note(byte, size);
        byte += size;
    }
}

// The word holds the base address, on which nothing here depends.
void touch_base(Block& block, Warp& warp, const Place& base, bool writes) {
    const int64_t byte = locate_uniform(block, warp, base, word_bytes, word_bytes);
    const Agent agent = block.ordering.agents().warp(warp.number);
    Memory memory(block, base);
    memory.act_as(agent, block.ordering.now(agent), warp.thread(first_lane(warp.active)));
    uint32_t word = 0;
    if (writes) {
        memory.write(byte, word_bytes, &word);
    } else {
        memory.read(byte, word_bytes, &word);
    }
}

// The columns go to another block, which is as if they were overwritten.
void release(Block& block, Warp& warp, const op::TensorMemoryControl& control) {
    require_allocation(block, warp);
    const Agent agent = block.ordering.agents().warp(warp.number);
    for (const Place& buffer : control.buffers) {
        Memory memory(block, buffer);
        memory.act_as(agent, block.ordering.now(agent), warp.thread(0));
        note_run(memory, block.array(buffer).base_byte, block.array(buffer).elements);
    }
    block.ranks_with_tensor_memory &= ~lane_bit(warp.rank);
}

void finish_moves(Block& block, Warp& warp, bool stores) {
    if (block.ordering.agents().has_tensor_moves()) {
        const Agent queue = block.ordering.agents().tensor_move(warp.number, stores);
        block.ordering.commit(queue);
        block.ordering.wait(queue, 0);
    }
    if (!stores) {
        for (const PendingRegisters& loaded : warp.tensor_loads) {
            std::copy(loaded.words.begin(), loaded.words.end(), warp.registers.from(loaded.first_word));
        }
        warp.tensor_loads.clear();
    }
}

void check_lanes(const Block& block, const Warp& warp, const op::MatrixMove& move, int64_t first) {
    const int own = warp.own_thread(0) % tensor_memory_lanes;
    if (first < own || first + move.instruction->m > own + warp_size) {
        refuse(Code::out_of_bounds, block.span(move.row),
               say("Only lanes {0}-{1} of tensor memory are in reach of {2}, but it takes lanes {3}-{4} of "
                   "`{5}`.",
                   own, own + warp_size - 1, name_warp(block, warp), first, first + move.instruction->m - 1,
                   block.array(move.row).buffer->name));
    }
}

}  // namespace

void execute(Block& block, Warp& warp, const op::TensorMemoryControl& control) {
    using Kind = thread::TensorMemoryControl::Kind;
    if (control.base) {
        touch_base(block, warp, *control.base, control.kind == Kind::allocate);
    }
    if (control.kind == Kind::fence_before_sync || control.kind == Kind::fence_after_sync) {
        return;
    }
    require_convergence(block, warp, "tcgen05");
    if (control.kind == Kind::allocate) {
        ensure((block.ranks_with_tensor_memory & lane_bit(warp.rank)) == 0,
               "tensor memory is allocated twice");
        block.ranks_with_tensor_memory |= lane_bit(warp.rank);
    } else if (control.kind == Kind::release) {
        release(block, warp, control);
    } else {
        finish_moves(block, warp, control.kind == Kind::wait_for_stores);
    }
}

void move_tmem_columns(Block& block, Warp& warp, const op::MatrixMove& move) {
    const Instruction& row = *move.instruction;
    const bool stores = row.family == Family::tcgen05_store;
    const int count = count_of(row.c.fragment.slots);
    const int64_t first_word = locate_uniform(block, warp, move.registers,
                                              int64_t{count} * register_word_bytes, register_word_bytes) /
                               register_word_bytes;
    const TmemPlace tmem = locate_columns(block, warp, move.row, row.n);
    check_lanes(block, warp, move, tmem.lane);
    Memory memory(block, move.row);
    const Agent queue = block.ordering.agents().tensor_move(warp.number, stores);
    memory.act_as(queue, block.ordering.open_group(queue), warp.thread(0));
    // Two of Triton's warpgroups may store copies of one tile, so the values count.
    const bool may_repeat = stores && block.program.flat != nullptr;
    for (int lane = 0; !may_repeat && lane < row.m; ++lane) {
        note_run(memory, tmem.byte + (lane * tmem.lane_bytes), row.n);
    }
    PerLane<uint32_t>* words = warp.registers.from(first_word);
    if (!stores) {
        std::memset(words, poison_byte, count * sizeof *words);
        warp.tensor_loads.push_back({first_word, std::vector<PerLane<uint32_t>>(count)});
        words = warp.tensor_loads.back().words.data();
    }
    for (int word = 0; word < count; ++word) {
        for (int lane = 0; lane < warp_size; ++lane) {
            const Cell cell = cell_of(row.c.fragment, lane, word);
            const int64_t byte =
                tmem.byte + (cell.row * tmem.lane_bytes) + (int64_t{cell.column} * word_bytes);
            void* own = &words[word][lane];
            if (may_repeat) {
                memory.write(byte, word_bytes, own);
            } else {
                std::memcpy(stores ? memory.at(byte) : own, stores ? own : memory.at(byte), word_bytes);
            }
        }
    }
}

uint8_t* TmemRows::of(int row) const {
    return first + (lane_of_row(m, row) * lane_bytes);
}

TmemRows claim_rows(Block& block, Warp& warp, const Place& place, int m, int columns, bool is_folded) {
    const TmemPlace tmem = locate_columns(block, warp, place, columns);
    const int spread = is_folded ? tensor_memory_lanes : m;
    ensure(is_folded || tmem.lane == 0 || (tmem.lane == warp_size / 2 && m < tensor_memory_lanes),
           "a tcgen05.mma's operand starts in lane 0, or with 64 rows in lane 16");
    const int thread = warp.thread(first_lane(warp.active));
    const Agent queue = block.ordering.agents().wgmma(warp.number);
    // One thread's multiplies run in order (PTX manual, "Pipelined tcgen05 Instructions").
    Clock known = *block.ordering.known_to(thread);
    known[queue] = block.ordering.open_group(queue);
    Memory memory(block, place);
    memory.act_as(queue, known[queue], thread, known);
    for (int row = 0; row < m; ++row) {
        note_run(memory, tmem.byte + (lane_of_row(spread, row) * tmem.lane_bytes), columns);
    }
    return {.first = memory.at(tmem.byte), .lane_bytes = tmem.lane_bytes, .m = spread};
}

void check_tensor_memory_released(const Block& block) {
    if (block.ranks_with_tensor_memory != 0) {
        refuse(
            Code::deadlock, block.program.kernel->span,
            say("The block ends without releasing its tensor memory, which the next block would wait for."));
    }
}

}  // namespace warpglass::machine
