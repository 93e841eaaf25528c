// Allocating tensor memory (TMEM), and ordering the accesses to it.

// @part tcgen05_allocate
DEVICE void tcgen05_allocate(unsigned* base, int columns) {
    asm volatile("tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [%0], %1;"
                 ::"r"(shared_address(base)), "r"(columns) : "memory");
    asm volatile("tcgen05.relinquish_alloc_permit.cta_group::1.sync.aligned;");
}

// @part tcgen05_release
DEVICE void tcgen05_release(const unsigned* base, int columns) {
    asm volatile("tcgen05.dealloc.cta_group::1.sync.aligned.b32 %0, %1;" ::"r"(*base), "r"(columns) : "memory");
}

// @part tcgen05_commit
DEVICE void tcgen05_commit(u64* barrier) {
    asm volatile("tcgen05.commit.cta_group::1.mbarrier::arrive::one.shared::cluster.b64 [%0];"
                 ::"r"(shared_address(barrier)) : "memory");
}

// @part tcgen05_fence_before_sync
DEVICE void tcgen05_fence_before_sync() {
    asm volatile("tcgen05.fence::before_thread_sync;" ::: "memory");
}

// @part tcgen05_fence_after_sync
DEVICE void tcgen05_fence_after_sync() {
    asm volatile("tcgen05.fence::after_thread_sync;" ::: "memory");
}

// @part tcgen05_wait_for_loads
DEVICE void tcgen05_wait_for_loads() {
    asm volatile("tcgen05.wait::ld.sync.aligned;" ::: "memory");
}

// @part tcgen05_wait_for_stores
DEVICE void tcgen05_wait_for_stores() {
    asm volatile("tcgen05.wait::st.sync.aligned;" ::: "memory");
}
