// The device functions for memory and for synchronisation.
#include <fmt/core.h>

#include "core/emit/prelude.h"
#include "core/isa/descriptors.h"

namespace warpglass::emit {
namespace {

using Listed = std::pair<std::string_view, std::string_view>;

constexpr Listed memory_definitions[] = {
    {"TensorMap", "struct alignas(64) TensorMap { u64 opaque[16]; };  // CUtensorMap"},
    {"shared_address", R"(
DEVICE unsigned shared_address(const void* pointer) {
    return (unsigned)__cvta_generic_to_shared(pointer);
})"},
    {"as_words", R"(
DEVICE unsigned* as_words(void* registers) {
    return (unsigned*)registers;
})"},
    {"get_packed", R"(
// Values narrower than a byte are packed lowest bits first.
template <int bits, typename Index>
DEVICE unsigned get_packed(const u8* bytes, Index index) {
    return bytes[index / (8 / bits)] >> (index & (8 / bits - 1)) * bits & ((1u << bits) - 1);
})"},
    {"get_packed_atomically", R"(
// A relaxed load: other threads may be storing the other values of the byte.
template <int bits, typename Index>
DEVICE unsigned get_packed_atomically(const volatile u8* bytes, Index index) {
    return bytes[index / (8 / bits)] >> (index & (8 / bits - 1)) * bits & ((1u << bits) - 1);
})"},
    {"set_packed", R"(
// Rewrites the whole byte, so no other thread may write to it meanwhile.
template <int bits, typename Index>
DEVICE void set_packed(u8* bytes, Index index, unsigned value) {
    const int shift = (index & (8 / bits - 1)) * bits;
    const unsigned mask = ((1u << bits) - 1) << shift;
    u8& byte = bytes[index / (8 / bits)];
    byte = (byte & ~mask) | (value << shift & mask);
})"},
    {"set_packed_atomically", R"(
// Leaves the other values of the word to other threads.
template <int bits, typename Index>
DEVICE void set_packed_atomically(u8* bytes, Index index, unsigned value) {
    const int shift = (index & (32 / bits - 1)) * bits;
    const unsigned mask = ((1u << bits) - 1) << shift;
    unsigned* word = (unsigned*)bytes + index / (32 / bits);
    asm volatile("red.and.b32 [%0], %1;" ::"l"(word), "r"(~mask | value << shift) : "memory");
    asm volatile("red.or.b32 [%0], %1;" ::"l"(word), "r"(mask & value << shift) : "memory");
})"},
};

constexpr Listed synchronisation_definitions[] = {
    {"sync_group", R"(
template <int number, int threads>
DEVICE void sync_group() {
    asm volatile("bar.sync %0, %1;" ::"n"(number), "n"(threads) : "memory");
})"},
    {"arrive_group", R"(
template <int number, int threads>
DEVICE void arrive_group() {
    asm volatile("bar.arrive %0, %1;" ::"n"(number), "n"(threads) : "memory");
})"},
    {"sync_warp", R"(
DEVICE void sync_warp(unsigned lanes = ~0u) {
    asm volatile("bar.warp.sync %0;" ::"r"(lanes) : "memory");
})"},
    {"ballot", R"(
DEVICE unsigned ballot(unsigned value, unsigned lanes = ~0u) {
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; vote.sync.ballot.b32 %0, p, %1; }" : "+r"(value) : "r"(lanes));
    return value;
})"},
    {"proxy_fence", R"(
// Orders this thread's reads and writes of shared memory before what TMA and wgmma do next.
DEVICE void proxy_fence() {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
})"},
    {"wgmma_fence", R"(
DEVICE void wgmma_fence() {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
})"},
    {"pin_floats", R"(
// Keeps the compiler from moving accesses to these registers across this point.
template <int count>
DEVICE void pin_floats(float* registers) {
#pragma unroll
    for (int i = 0; i < count; ++i) {
        asm volatile("" : "+f"(registers[i])::"memory");
    }
})"},
    {"pin_words", R"(
// Keeps the compiler from moving accesses to these registers across this point.
template <int count>
DEVICE void pin_words(void* registers) {
#pragma unroll
    for (int i = 0; i < count; ++i) {
        asm volatile("" : "+r"(as_words(registers)[i])::"memory");
    }
})"},
    {"mbarrier_init", R"(
DEVICE void mbarrier_init(u64* barrier, int count) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared_address(barrier)), "r"(count) : "memory");
})"},
    {"mbarrier_expect", R"(
DEVICE void mbarrier_expect(u64* barrier, int bytes) {
    asm volatile("mbarrier.expect_tx.shared.b64 [%0], %1;" ::"r"(shared_address(barrier)), "r"(bytes) : "memory");
})"},
    {"mbarrier_arrive", R"(
DEVICE void mbarrier_arrive(u64* barrier) {
    asm volatile("{ .reg .b64 state; mbarrier.arrive.shared.b64 state, [%0]; }"
                 ::"r"(shared_address(barrier)) : "memory");
})"},
    {"mbarrier_arrive_expect", R"(
DEVICE void mbarrier_arrive_expect(u64* barrier, int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;"
                 ::"r"(shared_address(barrier)), "r"(bytes) : "memory");
})"},
};

constexpr Listed launch_definitions[] = {
    {"memory_fence", R"(
DEVICE void memory_fence() {
    asm volatile("fence.sc.gpu;" ::: "memory");
})"},
    {"raise_registers", R"(
// Waits until other warpgroups have given up enough registers.
template <int count>
DEVICE void raise_registers() {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(count));
})"},
    {"lower_registers", R"(
template <int count>
DEVICE void lower_registers() {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(count));
})"},
    {"prefetch_map", R"(
DEVICE void prefetch_map(const TensorMap& map) {
    asm volatile("prefetch.tensormap [%0];" ::"l"(&map) : "memory");
})"},
    {"await_earlier_kernel", R"(
// Waits for the results of the kernel before, and lets the next one start as far as its own wait.
DEVICE void await_earlier_kernel() {
    asm volatile("griddepcontrol.wait;" ::: "memory");
    asm volatile("griddepcontrol.launch_dependents;");
})"},
    {"sync_cluster", R"(
DEVICE void sync_cluster() {
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
})"},
    {"mbarrier_arrive_at", R"(
// Arrives on the barrier at the same address in a block of the cluster.
DEVICE void mbarrier_arrive_at(u64* barrier, int rank) {
    asm volatile("{ .reg .b32 peer; mapa.shared::cluster.u32 peer, %0, %1; "
                 "mbarrier.arrive.shared::cluster.b64 _, [peer]; }"
                 ::"r"(shared_address(barrier)), "r"(rank) : "memory");
})"},
    {"printf", "#ifndef __CUDACC_RTC__\n#include <stdio.h>\n#endif"},
    {"trap_kernel", R"(
DEVICE void trap_kernel() {
    asm volatile("trap;");
})"},
};

// These follow mbarrier_test, which depends on the target.
constexpr Listed waiting_definitions[] = {
    {"nanoseconds_now", R"(
DEVICE u64 nanoseconds_now() {
    u64 time;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time)::"memory");
    return time;
})"},
    {"watch_claimed", "__device__ unsigned watch_claimed;  // by the first thread that stops the kernel"},
    {"stop_kernel", R"(
// The first thread here tells the host where it is, and the kernel ends.
DEVICE void stop_kernel(int* record, int site, int barrier = 0, int parity = 0) {
    unsigned claimed;
    asm volatile("atom.exch.b32 %0, [%1], 1;" : "=r"(claimed) : "l"(&watch_claimed) : "memory");
    if (!claimed) {
        volatile int* fields = record;
        fields[1] = barrier;
        fields[2] = parity;
        fields[3] = threadIdx.x;
        asm volatile("fence.sc.sys;" ::: "memory");
        fields[0] = site + 1;
        asm volatile("fence.sc.sys;" ::: "memory");
    }
    // The others leave it time to finish.
    for (const u64 expired = nanoseconds_now(); claimed && nanoseconds_now() - expired < 100000000;) {
        asm volatile("nanosleep.u32 100000;");
    }
    trap_kernel();
})"},
    {"check_deadline", R"(
// Gives a wait two seconds.
DEVICE void check_deadline(u64 since, int* record, int site, int barrier, int parity) {
    if (nanoseconds_now() - since >= 2000000000) {
        stop_kernel(record, site, barrier, parity);
    }
})"},
    {"mbarrier_wait_checked", R"(
DEVICE void mbarrier_wait_checked(u64* barriers, int index, int parity, int* record, int site) {
    if (!mbarrier_test(&barriers[index], parity)) {
        for (const u64 since = nanoseconds_now(); !mbarrier_test(&barriers[index], parity);) {
            check_deadline(since, record, site, index, parity & 1);
        }
    }
})"},
};

void add_all(Definitions& definitions, std::span<const Listed> listed) {
    for (const auto& [name, text] : listed) {
        definitions.push_back({std::string(name), std::string(text)});
    }
}

std::string descriptor_function() {
    using namespace descriptor_field;
    constexpr int high_word = 32;
    static_assert(start.first_bit == 0 && stride.first_bit == high_word);
    std::string modes;
    for (const SwizzleMode& mode : swizzle_modes) {
        modes.insert(0, mode.bytes == 0
                            ? "0"
                            : fmt::format("swizzle_bytes == {} ? {} : ", mode.bytes, mode.descriptor_code));
    }
    return fmt::format(R"(
// A multiply's operand that starts `offset` 16-byte units into a tile. Only the low word depends on the offset.
template <int leading_bytes, int stride_bytes, int swizzle_bytes, int version = 0>
DEVICE u64 descriptor(const void* tile, int offset) {{
    const unsigned mode = {};
    const unsigned low = (shared_address(tile) >> 4 & {:#x}) + (leading_bytes / 16 << {}) + offset;
    u64 both;
    asm("mov.b64 %0, {{%1, %2}};" : "=l"(both) : "r"(low), "r"(stride_bytes / 16 | version << {} | mode << {}));
    return both;
}})",
                       modes, start.mask(), leading.first_bit, version.first_bit - high_word,
                       swizzle.first_bit - high_word);
}

void add_queue(Definitions& definitions, const std::string& name, std::string_view commit,
               std::string_view wait) {
    definitions.push_back({name + "_commit", fmt::format(R"(
DEVICE void {}_commit() {{
    asm volatile("{};" ::: "memory");
}})",
                                                         name, commit)});
    definitions.push_back({name + "_wait", fmt::format(R"(
template <int pending>
DEVICE void {}_wait() {{
    asm volatile("{} %0;" ::"n"(pending) : "memory");
}})",
                                                       name, wait)});
}

}  // namespace

void add_memory_definitions(Definitions& definitions) {
    add_all(definitions, memory_definitions);
    definitions.push_back({"descriptor", descriptor_function()});
    constexpr std::pair<int, std::string_view> chunks[] = {
        {1, "u8"}, {2, "u16"}, {4, "unsigned"}, {8, "uint2"}, {16, "uint4"}};
    for (const auto& [bytes, type] : chunks) {
        definitions.push_back({fmt::format("move_{}", bytes), fmt::format(R"(
DEVICE void move_{0}(void* to, const void* from) {{
    *({1}*)to = *(const {1}*)from;
}})",
                                                                          bytes, type)});
    }
}

void add_synchronisation_definitions(Definitions& definitions, const Target& target) {
    add_all(definitions, synchronisation_definitions);
    add_all(definitions, launch_definitions);
    add_queue(definitions, "cp_async", "cp.async.commit_group", "cp.async.wait_group");
    add_queue(definitions, "wgmma", "wgmma.commit_group.sync.aligned", "wgmma.wait_group.sync.aligned");
    add_queue(definitions, "tensor_store", "cp.async.bulk.commit_group", "cp.async.bulk.wait_group.read");
    const char* const test = target.compute_capability >= 90 ? "try_wait" : "test_wait";
    definitions.push_back({"mbarrier_wait", fmt::format(R"(
// Written as a loop in C, it makes ptxas run the wgmmas around it one at a time.
DEVICE void mbarrier_wait(u64* barrier, int parity) {{
    asm volatile("{{ .reg .pred p; again: mbarrier.{}.parity.shared.b64 p, [%0], %1; @p bra done; bra again; done: }}"
                 ::"r"(shared_address(barrier)), "r"(parity & 1) : "memory");
}})",
                                                        test)});
    definitions.push_back({"mbarrier_test", fmt::format(R"(
DEVICE bool mbarrier_test(u64* barrier, int parity) {{
    unsigned done;
    asm volatile("{{ .reg .pred p; mbarrier.{}.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }}"
                 : "=r"(done) : "r"(shared_address(barrier)), "r"(parity & 1) : "memory");
    return done;
}})",
                                                        test)});
    add_all(definitions, waiting_definitions);
}

}  // namespace warpglass::emit
