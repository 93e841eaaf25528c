// Barriers and fences, within a block and between the blocks and kernels of a launch.

// @part sync_group
template <int number, int threads>
DEVICE void sync_group() {
    asm volatile("bar.sync %0, %1;" ::"n"(number), "n"(threads) : "memory");
}

// @part arrive_group
template <int number, int threads>
DEVICE void arrive_group() {
    asm volatile("bar.arrive %0, %1;" ::"n"(number), "n"(threads) : "memory");
}

// @part sync_warp
DEVICE void sync_warp(unsigned lanes = ~0u) {
    asm volatile("bar.warp.sync %0;" ::"r"(lanes) : "memory");
}

// @part ballot
DEVICE unsigned ballot(unsigned value, unsigned lanes = ~0u) {
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; vote.sync.ballot.b32 %0, p, %1; }" : "+r"(value) : "r"(lanes));
    return value;
}

// @part proxy_fence
// Orders this thread's reads and writes of shared memory before what TMA and wgmma do next.
DEVICE void proxy_fence() {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

// @part wgmma_fence
DEVICE void wgmma_fence() {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

// @part pin_floats
// Keeps the compiler from moving accesses to these registers across this point.
template <int count>
DEVICE void pin_floats(float* registers) {
#pragma unroll
    for (int i = 0; i < count; ++i) {
        asm volatile("" : "+f"(registers[i])::"memory");
    }
}

// @part pin_words
// Keeps the compiler from moving accesses to these registers across this point.
template <int count>
DEVICE void pin_words(void* registers) {
#pragma unroll
    for (int i = 0; i < count; ++i) {
        asm volatile("" : "+r"(as_words(registers)[i])::"memory");
    }
}

// @part mbarrier_init
DEVICE void mbarrier_init(u64* barrier, int count) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared_address(barrier)), "r"(count) : "memory");
}

// @part mbarrier_expect
DEVICE void mbarrier_expect(u64* barrier, int bytes) {
    asm volatile("mbarrier.expect_tx.shared.b64 [%0], %1;" ::"r"(shared_address(barrier)), "r"(bytes) : "memory");
}

// @part mbarrier_arrive
DEVICE void mbarrier_arrive(u64* barrier) {
    asm volatile("{ .reg .b64 state; mbarrier.arrive.shared.b64 state, [%0]; }"
                 ::"r"(shared_address(barrier)) : "memory");
}

// @part mbarrier_arrive_expect
DEVICE void mbarrier_arrive_expect(u64* barrier, int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;"
                 ::"r"(shared_address(barrier)), "r"(bytes) : "memory");
}

// @part memory_fence
DEVICE void memory_fence() {
    asm volatile("fence.sc.gpu;" ::: "memory");
}

// @part raise_registers
// Waits until other warpgroups have given up enough registers.
template <int count>
DEVICE void raise_registers() {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(count));
}

// @part lower_registers
template <int count>
DEVICE void lower_registers() {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(count));
}

// @part prefetch_map
DEVICE void prefetch_map(const TensorMap& map) {
    asm volatile("prefetch.tensormap [%0];" ::"l"(&map) : "memory");
}

// @part prefetch_line
DEVICE void prefetch_line(const void* address) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

// @part await_earlier_kernel
// Waits for the results of the kernel before, and lets the next one start as far as its own wait.
DEVICE void await_earlier_kernel() {
    asm volatile("griddepcontrol.wait;" ::: "memory");
    asm volatile("griddepcontrol.launch_dependents;");
}

// @part sync_cluster
DEVICE void sync_cluster() {
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

// @part mbarrier_arrive_at
// Arrives on the barrier at the same address in a block of the cluster.
DEVICE void mbarrier_arrive_at(u64* barrier, int rank) {
    asm volatile("{ .reg .b32 peer; mapa.shared::cluster.u32 peer, %0, %1; "
                 "mbarrier.arrive.shared::cluster.b64 _, [peer]; }"
                 ::"r"(shared_address(barrier)), "r"(rank) : "memory");
}

// @part in_peer
// The same place in the shared memory of a block of the cluster.
template <typename Element>
DEVICE Element* in_peer(Element* own, int rank) {
    asm("mapa.u64 %0, %0, %1;" : "+l"(own) : "r"(rank));
    return own;
}

// @part mbarrier_release_at
// Arrives on a block's barrier, after this block's stores to any block of the cluster.
DEVICE void mbarrier_release_at(u64* barrier, int rank) {
    asm volatile("{ .reg .b32 peer; mapa.shared::cluster.u32 peer, %0, %1; "
                 "mbarrier.arrive.release.cluster.shared::cluster.b64 _, [peer]; }"
                 ::"r"(shared_address(barrier)), "r"(rank) : "memory");
}

// @part mbarrier_acquire
// Waits for the phase, and then sees what other blocks stored before they arrived.
DEVICE void mbarrier_acquire(u64* barrier, int parity) {
    asm volatile("{ .reg .pred p; again: mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 p, [%0], %1; "
                 "@p bra done; bra again; done: }"
                 ::"r"(shared_address(barrier)), "r"(parity & 1) : "memory");
}

// @part cluster_proxy_fence
// Orders this thread's accesses to any block's shared memory before what TMA and wgmma do next.
DEVICE void cluster_proxy_fence() {
    asm volatile("fence.proxy.async.shared::cluster;" ::: "memory");
}

// @part printf
#ifndef __CUDACC_RTC__
#include <stdio.h>
#endif

// @part trap_kernel
DEVICE void trap_kernel() {
    asm volatile("trap;");
}
