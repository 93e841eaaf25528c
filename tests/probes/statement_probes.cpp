#include "tests/probes/statement_probes.h"

#include <fmt/core.h>

namespace warpglass::probes {
namespace {

using namespace thread;

Statement of(Node node) {
    return {std::move(node), {}};
}

// Threads of different warps update each of 24 neighbours. Then each thread updates an element of its
// own, and keeps what was there.
Probe atomic_probe(DType dtype, Scope scope) {
    Probe probe(fmt::format("atomics on {} {}", name_of(scope), name_of(dtype)), 128);
    const int elements = 3 * 128 * 128;
    const int lowest = is_float(dtype) ? -1 : -100;
    const auto small = [&](int64_t) { return from_integer(probe.random(lowest, -lowest), dtype); };
    const Expr value = load(probe.tensor("values", dtype, {128}, small), {probe.thread()});
    const BufferRef result = probe.tensor("result", dtype, {elements / storage_bits(dtype)}, small);
    const bool in_shared = scope == Scope::shared;
    const BufferRef target = in_shared ? probe.shared("tile", dtype, elements / storage_bits(dtype)) : result;
    if (in_shared) {
        probe.copy(result, target);
        probe.sync();
    }
    for (int op = 0; op <= static_cast<int>(is_float(dtype) ? AtomicOp::maximum : AtomicOp::bit_or); ++op) {
        probe.add(Atomic{static_cast<AtomicOp>(op), {target, probe.thread() % 24 + op * 24}, value, nullptr});
    }
    const Var previous = make_variable("previous", dtype);
    probe.add(Atomic{AtomicOp::add, {target, probe.thread() + 128}, value, previous});
    probe.add(Atomic{AtomicOp::maximum, {target, probe.thread() + 128}, use(previous), nullptr});
    const Var loaded = make_variable("loaded", dtype);
    probe.add(Atomic{AtomicOp::load, {target, probe.thread() + 128}, value, loaded, MemoryOrder::acquire});
    probe.add(
        Atomic{AtomicOp::store, {target, probe.thread() + 256}, use(loaded), nullptr, MemoryOrder::release});
    if (in_shared) {
        probe.sync();
        probe.copy(target, result);
    }
    return probe;
}

// The last warp is partial. Values pass through registers, and neighbours share the result's bytes.
Probe shuffle_probe(DType dtype) {
    Probe probe(fmt::format("shuffles and stores of {}", name_of(dtype)), 48);
    const BufferRef values = probe.tensor("values", dtype, {48},
                                          [&](int64_t) { return from_integer(probe.random(-6, 6), dtype); });
    const BufferRef held = probe.registers("held", dtype, 4);
    const Expr lanes[] = {probe.thread() * 3 % 16, integer(3),
                          select(less(probe.thread(), 32), integer(2), integer(0)), integer(5)};
    for (int mode = 0; mode < 4; ++mode) {
        const Var moved = make_variable("moved", dtype);
        probe.add(
            Shuffle{static_cast<ShuffleMode>(mode), moved, load(values, {probe.thread()}), lanes[mode]});
        probe.add(Store{{held, integer(mode)}, use(moved)});
    }
    const BufferRef result =
        probe.tensor("result", dtype, {4, 48}, [&](int64_t) { return highest_of(dtype); });
    for (int mode = 0; mode < 4; ++mode) {
        probe.add(
            Store{{result, probe.thread() + mode * 48}, load(held, {integer(mode)}), is_sub_byte(dtype)});
    }
    return probe;
}

// The hardware's float32 addition to a tensor takes subnormal values for 0, and ours does not.
Probe subnormal_atomic_probe() {
    Probe probe("atomic sums of subnormal values", 128);
    const auto tiny = [&](int64_t) { return from_double(probe.random(-99, 99) * 0x1p-133, DType::float32); };
    const Expr value = load(probe.tensor("values", DType::float32, {128}, tiny), {probe.thread()});
    probe.add(Atomic{AtomicOp::add,
                     {probe.tensor("result", DType::float32, {24}, tiny), probe.thread() % 24},
                     value,
                     nullptr});
    return probe;
}

// The even lanes of each warp vote and exchange without the odd ones.
Probe masked_warp_probe() {
    Probe probe("ballots and shuffles under a mask", 64);
    const BufferRef result = probe.tensor("result", DType::uint32, {2, 64});
    const Expr even = integer(0x55555555, DType::uint32);
    const Expr value = cast(probe.thread() % 3, DType::uint32);
    const Var votes = make_variable("votes", DType::uint32);
    const Var moved = make_variable("moved", DType::uint32);
    probe.add(If{equal(probe.thread() % 2, 0),
                 {of(Shuffle{ShuffleMode::ballot, votes, value, integer(0), even}), of(SyncWarp{even}),
                  of(Shuffle{ShuffleMode::butterfly, moved, value, integer(6), even}),
                  of(Store{{result, probe.thread()}, use(votes)}),
                  of(Store{{result, probe.thread() + 64}, use(moved)})},
                 {}});
    return probe;
}

// Counts iterations: downwards, near the end of int32, and until a break.
Probe loop_probe() {
    Probe probe("loops", 32);
    const Address count{probe.registers("count", DType::int32, 1), integer(0)};
    const Expr so_far = load(count.buffer, {count.index});
    const Statement step = of(Store{count, so_far + 1});
    probe.add(Store{count, integer(0)});
    probe.add(For{make_variable("i", DType::int32), probe.thread(), integer(-4), -3, false, {step}});
    const Expr top = integer(range_of(DType::int32).high);
    const Var high = make_variable("i", DType::int32);
    probe.add(For{high, top - probe.thread(), top, 7, false, {of(Store{count, so_far + use(high) % 5})}});
    probe.add(While{
        boolean(true), {step, of(If{equal(so_far % 8, 0), {of(Break{})}, {step}}), step}, std::nullopt});
    probe.add(Store{{probe.tensor("result", DType::int32, {32}), probe.thread()}, so_far});
    return probe;
}

// Every fifth piece is masked. The second warp has a barrier of its own.
Probe async_copy_probe(int bytes) {
    Probe probe(fmt::format("cp.async of {} bytes", bytes), 64);
    const BufferRef source =
        probe.tensor("source", DType::uint8, {1024}, [](int64_t index) { return index % 251 + 1; });
    const BufferRef tile = probe.shared("tile", DType::uint8, 1024);
    for (int first = 0; first < 1024; first += 64 * bytes) {
        const Expr at = probe.thread() * bytes + first;
        const Expr valid = first > 0 ? boolean(true) : less(probe.thread() % 5, 4);
        probe.add(AsyncCopy{{tile, at}, {source, integer(1024 - bytes) - at}, bytes, valid});
    }
    probe.add(Commit{Queue::cp_async});
    probe.add(Wait{Queue::cp_async, 0, {}});
    probe.add(If{less(integer(31), probe.thread()), {of(Barrier{1, {32, 32}})}, {}});
    probe.sync();
    probe.copy(tile, probe.tensor("result", DType::uint8, {1024}));
    return probe;
}

BufferRef add_barriers(Probe& probe, int count) {
    BufferRef barriers = probe.shared("barriers", DType::uint64, 2, Scope::barrier);
    probe.add(If{equal(probe.thread(), 0), {of(MbarrierInit{{barriers, integer(1)}, count})}, {}});
    probe.sync();
    return barriers;
}

// One warp hands a tile to the other.
Probe mbarrier_probe() {
    Probe probe("mbarrier", 64);
    const BufferRef tile = probe.shared("tile", DType::int32, 32);
    const Address barrier{add_barriers(probe, 32), integer(1)};
    const Expr lane = probe.thread() % 32;
    const Address result{probe.tensor("result", DType::int32, {32}), lane};
    probe.add(If{less(probe.thread(), 32),
                 {of(Store{{tile, lane}, lane * 3 + 1}), of(MbarrierArrive{barrier, 0, true})},
                 {of(MbarrierWait{barrier, integer(0), std::nullopt}),
                  of(Store{result, load(tile, {integer(31) - lane})})}});
    return probe;
}

// A box that overhangs its tensor is loaded with a swizzle, and stored as it lies, overhanging again.
Probe tensor_copy_probe(DType dtype, int swizzle_bytes) {
    Probe probe(fmt::format("TMA of {} with swizzle {}", name_of(dtype), swizzle_bytes), 32);
    const int per_chunk = 128 / storage_bits(dtype);
    const int width = per_chunk * std::max(swizzle_bytes, 32) / 16;
    const auto noise = [&](int64_t) { return from_storage(probe.generator(), dtype); };
    probe.kernel.tensor_maps = {
        {probe.tensor("source", dtype, {2, 20, width}, noise), {1, 16, width}, swizzle_bytes},
        {probe.tensor("result", dtype, {17, 2 * width}, noise), {16, width}, 0}};
    const Address tile{probe.shared("tile", dtype, 16 * width), integer(0)};
    const Address barrier{add_barriers(probe, 1), integer(1)};
    const int bytes = 16 * width / per_chunk * 16;
    probe.add(If{equal(probe.thread(), 0),
                 {of(ProxyFence{}), of(MbarrierArrive{barrier, bytes / 2, false}),
                  of(MbarrierArrive{barrier, bytes / 2, true}),
                  of(TensorCopy{0, {integer(1), integer(7), integer(per_chunk)}, tile, barrier}),
                  of(MbarrierWait{barrier, integer(0), std::nullopt}),
                  of(TensorCopy{1, {integer(2), integer(per_chunk)}, tile, std::nullopt}),
                  of(Commit{Queue::tensor_store}), of(Wait{Queue::tensor_store, 0, {}})},
                 {}});
    return probe;
}

}  // namespace

std::vector<Probe> statement_probes(const Target& target) {
    std::vector probes{loop_probe(), subnormal_atomic_probe(), masked_warp_probe()};
    for (const DTypeInfo& type : all_dtypes()) {
        probes.push_back(shuffle_probe(type.dtype));
        // Sums in these two are not exact, so they depend on the order of the threads.
        if (type.dtype != DType::float8_e8m0 && type.dtype != DType::float4_e2m1) {
            probes.push_back(atomic_probe(type.dtype, Scope::global));
            probes.push_back(atomic_probe(type.dtype, Scope::shared));
        }
    }
    if (target.has_cp_async) {
        for (const int bytes : {4, 8, 16}) {
            probes.push_back(async_copy_probe(bytes));
        }
    }
    if (target.has_mbarrier) {
        probes.push_back(mbarrier_probe());
    }
    if (target.has_tma) {
        for (const int swizzle_bytes : {0, 32, 64, 128}) {
            probes.push_back(tensor_copy_probe(DType::uint16, swizzle_bytes));
        }
        probes.push_back(tensor_copy_probe(DType::uint4, 64));
    }
    return probes;
}

Probe hanging_probe(bool on_barrier) {
    Probe probe(on_barrier ? "a wait that never ends" : "a loop that never ends", 64, 4);
    const BufferRef flag = probe.tensor("flag", DType::int32, {1});
    probe.kernel.watch_sites = {{{3, 1, 3, 2}, "unused"}, {{7, 1, 7, 2}, on_barrier ? "barriers" : ""}};
    if (on_barrier) {
        probe.add(MbarrierWait{{add_barriers(probe, 1), integer(1)}, integer(0), 1});
    } else {
        probe.add(While{equal(load(flag, {integer(0)}), 0), {}, 1});
    }
    return probe;
}

}  // namespace warpglass::probes
