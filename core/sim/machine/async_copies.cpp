#include "core/sim/machine/async_copies.h"

#include <algorithm>
#include <cstring>
#include <limits>

#include "core/sim/flat/layout.h"
#include "core/sim/machine/barriers.h"
#include "core/sim/machine/memory.h"
#include "core/sim/machine/tensor_box.h"

namespace warpglass::machine {
namespace {

// A wait for a TMA store covers its read only, so no thread ever learns that its write is done.
constexpr Time never = std::numeric_limits<Time>::max();

template <typename Visit>
void for_each_piece(const BoxChunk& chunk, Visit visit) {
    const int size = chunk.inside & -chunk.inside;
    for (int offset = 0; offset < chunk.inside; offset += size) {
        visit(offset, size);
    }
}

void issue_load(Block& block, Warp& warp, int lane, PendingBox box) {
    const op::TensorCopy& copy = *box.copy;
    const int number = open_mbarrier(block, warp, lane_bit(lane), *copy.barrier);
    Mbarrier& barrier = block.mbarriers[number];
    const Agent agent = block.ordering.agents().tensor_load(number);
    box.time = ++barrier.loads_issued;
    // The phase cannot complete before the load is issued, so it comes after the waits that the warp has
    // passed. In a pair of blocks, CUTLASS's second one tells the first of nothing else.
    if (block.program.flat != nullptr) {
        const Agent issuer = block.ordering.agents().warp(warp.number);
        barrier.gathering[issuer] = block.ordering.now(issuer);
        block.ordering.move_on(issuer);
    }
    Memory shared(block, copy.shared);
    Memory tensor(block, copy.tensor);
    shared.act_as(agent, box.time, box.thread);
    tensor.act_as(agent, box.time, box.thread);
    for (const BoxChunk& chunk : chunks_of(block, box)) {
        shared.note(chunk.shared_byte, chunk_bytes);
        for_each_piece(chunk, [&](int offset, int size) { tensor.note(chunk.global_byte + offset, size); });
    }
    barrier.loads.push_back(std::move(box));
}

void issue_store(Block& block, Warp& warp, PendingBox box) {
    const Agent agent = block.ordering.agents().tensor_store(box.thread);
    box.time = block.ordering.open_group(agent);
    Memory shared(block, box.copy->shared);
    shared.act_as(agent, box.time, box.thread);
    for (const BoxChunk& chunk : chunks_of(block, box)) {
        shared.note(chunk.shared_byte, chunk_bytes);
    }
    warp.tensor_stores.push_back(std::move(box));
}

void reduce_into(Memory& tensor, const op::TensorCopy& copy, const flat::Dither* dither, int64_t byte,
                 int size, const uint8_t* terms) {
    const DType dtype = copy.map->tensor->dtype;
    const int step = storage_bits(dtype) / 8;
    const auto flushed = [&](Bits bits) {
        constexpr Bits exponent = 0x7f800000;
        constexpr Bits sign = 0x80000000;
        return dtype == DType::float32 && (bits & exponent) == 0 ? bits & sign : bits;
    };
    for (int offset = 0; offset < size; offset += step) {
        uint8_t* target = tensor.at(byte + offset);
        const std::array operands{flushed(load_element(target, dtype, 0)),
                                  flushed(load_element(terms + offset, dtype, 0))};
        tensor.note(byte + offset, step);
        const Bits result = dither != nullptr ? dither->applied(copy.reduces, dtype, operands)
                                              : apply(copy.reduces, dtype, dtype, operands);
        store_element(target, dtype, 0, flushed(result));
    }
    tensor.sign(byte * 8, size * 8);
}

// The tensor is checked only now, since two stores of the same values do not race.
void land_store(Block& block, const PendingBox& box) {
    Memory tensor(block, box.copy->tensor);
    tensor.act_for(box.position);
    const bool is_awaited = block.program.flat != nullptr && block.program.flat->awaits_stores;
    tensor.act_as(block.ordering.agents().tensor_store(box.thread), is_awaited ? box.time : never, box.thread,
                  *box.known);
    for (const BoxChunk& chunk : chunks_of(block, box)) {
        if (block.program.sites[box.copy->tensor.site].kind == AccessKind::atomic) {
            reduce_into(tensor, *box.copy, flat::dither_of(block.program), chunk.global_byte, chunk.inside,
                        &block.shared[chunk.shared_byte]);
            continue;
        }
        for_each_piece(chunk, [&](int offset, int size) {
            tensor.write(chunk.global_byte + offset, size, &block.shared[chunk.shared_byte + offset]);
        });
    }
}

void land_stores(Block& block, Warp& warp) {
    const Ordering& ordering = block.ordering;
    std::vector<PendingBox> left;
    for (PendingBox& box : warp.tensor_stores) {
        if (box.time <= ordering.finished_groups(ordering.agents().tensor_store(box.thread))) {
            land_store(block, box);
        } else {
            left.push_back(std::move(box));
        }
    }
    warp.tensor_stores = std::move(left);
}

void release_accumulators(Block& block, Warp& warp, const std::vector<int>& arrays) {
    const Time finished = block.ordering.finished_groups(block.ordering.agents().wgmma(warp.number));
    for (const int number : arrays) {
        const Array& array = block.program.arrays[number];
        const int64_t first = array.base_byte / register_word_bytes;
        for (int64_t word = first; word < first + (array.bits / 8 / register_word_bytes); ++word) {
            Registers::Use& use = warp.registers.use(word);
            use.accumulates = use.accumulates && use.group > finished;
        }
    }
}

// Visits the agent of each active lane's queue. One that the program never fills has none.
template <typename Visit>
void for_each_queue(Block& block, Warp& warp, thread::Queue queue, Visit visit) {
    const Agents& agents = block.ordering.agents();
    if (queue == thread::Queue::wgmma) {
        require_convergence(block, warp, "wgmma");
        visit(agents.wgmma(warp.number));
    } else if (queue == thread::Queue::cp_async && agents.has_cp_async()) {
        for_each_lane(warp.active, [&](int lane) { visit(agents.cp_async(warp.thread(lane))); });
    } else if (queue == thread::Queue::tensor_store && agents.has_tensor_stores()) {
        for_each_lane(warp.active, [&](int lane) { visit(agents.tensor_store(warp.thread(lane))); });
    }
}

void report_left_in_flight(Block& block, const PendingBox& box) {
    const Span span = block.span(box.copy->shared);
    block.report_race(
        span, 0,
        say("The block ends while the TMA copy that {0} issued on line {1} may still be using "
            "`{2}`, whose memory then goes to another block. Wait for the copy first.",
            block.in_block_at(box.position, say("thread {0}", block.program.own_thread(box.thread))),
            span.line, block.array(box.copy->shared).buffer->name));
}

}  // namespace

void land_copies(Block& block, Warp& warp, LaneMask early) {
    const Ordering& ordering = block.ordering;
    for (PendingCopy& pending : warp.copies) {
        const op::AsyncCopy& copy = pending.copy;
        const Memory source(block, copy.source);
        for_each_lane(pending.lanes, [&](int lane) {
            if ((early & lane_bit(lane)) == 0 &&
                pending.groups[lane] >
                    ordering.finished_groups(ordering.agents().cp_async(warp.thread(lane)))) {
                return;
            }
            uint8_t* target = &block.shared[pending.targets[lane] >> 3];
            const int read = pending.read_bytes[lane];
            if (read > 0) {
                std::memcpy(target, source.at(pending.sources[lane] >> 3), read);
            }
            if (read < copy.bytes) {
                std::memset(target + read, 0, copy.bytes - read);
            }
            pending.lanes &= ~lane_bit(lane);
            if (Observer* observer = block.launch.observer) {
                observer->landed(copy.target.site, warp.thread(lane), pending.targets[lane] >> 3, copy.bytes);
            }
        });
    }
    std::erase_if(warp.copies, [](const PendingCopy& pending) { return pending.lanes == 0; });
}

void execute(Block& block, Warp& warp, const op::AsyncCopy& copy) {
    ensure(block.array(copy.source).tensor >= 0 && block.array(copy.target).allocation != nullptr,
           "cp.async copies from a tensor to shared memory");
    PendingCopy& pending = warp.copies.emplace_back();
    pending.copy = copy;
    pending.lanes = warp.active;
    const Value& valid = block.value(warp, copy.valid);
    const int bits = copy.bytes * 8;
    LaneMask whole = 0;
    for_each_lane(warp.active & valid.true_lanes(), [&](int lane) {
        const int read = copy.valid_counts_bytes
                             ? static_cast<int>(std::min<uint32_t>(valid.lanes[lane], copy.bytes))
                             : copy.bytes;
        pending.read_bytes[lane] = static_cast<uint8_t>(read);
        whole |= read == copy.bytes ? lane_bit(lane) : 0;
        if (read > 0 && read < copy.bytes) {
            locate(block, warp, copy.source, lane_bit(lane), int64_t{read} * 8, bits, pending.sources);
        }
    });
    locate(block, warp, copy.target, pending.lanes, bits, bits, pending.targets);
    locate(block, warp, copy.source, whole, bits, bits, pending.sources);
    Memory target(block, copy.target);
    Memory source(block, copy.source);
    for_each_lane(warp.active, [&](int lane) {
        const int thread = warp.thread(lane);
        const Agent agent = block.ordering.agents().cp_async(thread);
        const Clock& known = *block.ordering.known_to(thread);
        pending.groups[lane] = block.ordering.open_group(agent);
        target.act_as(agent, pending.groups[lane], thread, known);
        target.note(pending.targets[lane] >> 3, copy.bytes);
        source.act_as(agent, pending.groups[lane], thread, known);
        const int step = (whole & lane_bit(lane)) != 0 ? copy.bytes : 1;
        for (int offset = 0; offset < pending.read_bytes[lane]; offset += step) {
            source.note((pending.sources[lane] >> 3) + offset, step);
        }
    });
}

void execute(Block& block, Warp& warp, const op::TensorCopy& copy) {
    issue_boxes(block, warp, {std::shared_ptr<void>(), &copy});
}

void issue_boxes(Block& block, Warp& warp, const std::shared_ptr<const op::TensorCopy>& held) {
    const op::TensorCopy& copy = *held;
    // A bulk copy with no tensor map is a box of one axis, whose start is that of its view.
    const bool has_map = !copy.coordinates.empty();
    Addresses addresses;
    locate(block, warp, copy.shared, warp.active, box_bytes(copy) * 8,
           (has_map ? tensor_copy_alignment : chunk_bytes) * 8, addresses);
    for_each_lane(warp.active, [&](int lane) {
        PendingBox box{.copy = held,
                       .shared_byte = addresses[lane] / 8,
                       .thread = warp.thread(lane),
                       .position = warp.position,
                       .known = block.ordering.known_to(warp.thread(lane))};
        for (const Slot coordinate : copy.coordinates) {
            box.corner.push_back(static_cast<int32_t>(block.value(warp, coordinate).lanes[lane]));
        }
        if (has_map) {
            check_box(block, box);
        } else {
            box.corner = {0};
        }
        if (Observer* observer = block.launch.observer) {
            observer->issues(block, warp, box);
        }
        if (copy.barrier) {
            issue_load(block, warp, lane, std::move(box));
        } else {
            issue_store(block, warp, std::move(box));
        }
    });
}

void execute(Block& block, Warp& warp, const op::Commit& commit) {
    for_each_queue(block, warp, commit.queue, [&](Agent queue) { block.ordering.commit(queue); });
}

void execute(Block& block, Warp& warp, const op::Wait& wait) {
    for_each_queue(block, warp, wait.queue, [&](Agent queue) { block.ordering.wait(queue, wait.pending); });
    switch (wait.queue) {
    case thread::Queue::cp_async:
        land_copies(block, warp);
        break;
    case thread::Queue::wgmma:
        release_accumulators(block, warp, wait.arrays);
        break;
    case thread::Queue::tensor_store:
        land_stores(block, warp);
        break;
    }
}

void execute(Block& block, Warp& warp, const op::ProxyFence& /*fence*/) {
    for_each_lane(warp.active, [&](int lane) { block.ordering.fence_proxy(warp.thread(lane)); });
    if (block.program.flat != nullptr) {
        block.ordering.fence_acquired(warp.number, warp.active);
    }
}

int64_t land_load(Block& block, const PendingBox& box) {
    constexpr uint32_t nan_of_every_float = 0x7ff77ff7;
    const BoxForm& form = form_of(*box.copy);
    const uint32_t filling = form.fills_with_nan ? nan_of_every_float : 0;
    const Memory tensor(block, box.copy->tensor);
    for (const BoxChunk& chunk : chunks_of(block, box)) {
        uint8_t* target = &block.shared[chunk.shared_byte];
        if (chunk.inside == chunk_bytes) {
            std::memcpy(target, tensor.at(chunk.global_byte), chunk_bytes);
        } else {
            const std::array<uint32_t, 4> outside{filling, filling, filling, filling};
            std::memcpy(target, outside.data(), chunk_bytes);
            for_each_piece(chunk, [&](int offset, int size) {
                std::memcpy(target + offset, tensor.at(chunk.global_byte + offset), size);
            });
        }
        for (int word = 0; form.rounds_to_tfloat32 && word < chunk.inside / 4; ++word) {
            store_element(
                target, DType::float32, word,
                convert(load_element(target, DType::float32, word), DType::float32, DType::tfloat32));
        }
        if (Observer* observer = block.launch.observer) {
            observer->landed(box.copy->shared.site, box.thread, chunk.shared_byte, chunk_bytes);
        }
    }
    return box_bytes(*box.copy) / chunk_bytes * form.packed_bytes;
}

void settle_copies(Block& block) {
    for (const Warp& warp : block.warps) {
        for (const PendingBox& box : warp.tensor_stores) {
            // The PTX manual asks for a wait, but CUTLASS ends without one and the hardware lets it.
            if (block.program.flat == nullptr) {
                report_left_in_flight(block, box);
            }
            land_store(block, box);
        }
    }
    for (const Mbarrier& barrier : block.mbarriers) {
        for (const PendingBox& box : barrier.loads) {
            report_left_in_flight(block, box);
        }
    }
}

}  // namespace warpglass::machine
