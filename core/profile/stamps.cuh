// Clock reads. In one block, the first thread of each group of warps notes the time at each site in a frame of
// the record. Each iteration takes a new frame. In every other thread no frame is left.

__device__ __forceinline__ bool warpglass_is_stamped() {
    return blockIdx.x == gridDim.x / 2 && blockIdx.y == gridDim.y / 2 && blockIdx.z == gridDim.z / 2;
}

// In assembly, so that no address is computed again between two multiplies.
__device__ __forceinline__ void warpglass_begin_stamps(unsigned long long* frame, int* left, unsigned* first, int frames) {
    asm volatile("mov.u64 %0, %2; mov.s32 %1, %3;" : "=l"(*frame), "=r"(*left) : "l"(first), "r"(warpglass_is_stamped() ? frames : 0));
}

__device__ __forceinline__ void warpglass_next_frame(unsigned long long* frame, int* left, int bytes) {
    asm("add.u64 %0, %0, %2; add.s32 %1, %1, -1;" : "+l"(*frame), "+r"(*left) : "l"((unsigned long long)bytes));
}

// A branch or a predicate on the clock read itself costs more than the read.
template <int site>
__device__ __forceinline__ void warpglass_stamp(unsigned long long frame, int left) {
    asm volatile(
        "{ .reg .pred p; .reg .b32 now; setp.gt.s32 p, %1, 0; mov.u32 now, %%clock; @p st.global.u32 [%0 + %2], now; }"
        :
        : "l"(frame), "r"(left), "n"(4 * site));
}

// Cycles and nanoseconds at one moment. Two of these give the clock's rate.
__device__ __forceinline__ void warpglass_stamp_rate(unsigned* record) {
    if (warpglass_is_stamped() && threadIdx.x == 0) {
        asm volatile("mov.u32 %0, %%clock; mov.u32 %1, %%globaltimer_lo;" : "=r"(record[0]), "=r"(record[1]));
    }
}
