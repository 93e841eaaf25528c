// Clock reads. In one block, the first thread of each group of warps notes the time at each site in a frame of
// the record. Each iteration takes a new frame, from the record's end down. Elsewhere the place is negative.

__device__ __forceinline__ bool warpglass_is_stamped() {
    return blockIdx.x == gridDim.x / 2 && blockIdx.y == gridDim.y / 2 && blockIdx.z == gridDim.z / 2;
}

__device__ __forceinline__ void warpglass_begin_stamps(int* place, int first_place) {
    *place = warpglass_is_stamped()  ? first_place : -1;
}

__device__ __forceinline__ void warpglass_next_frame(int* place, int words) {
    *place = *place < words ? -1 : *place - words;
}

// With a branch in place of the predicate, ptxas would run the wgmmas around it one at a time. The wide clock
// is the quicker to read.
template <int site>
__device__ __forceinline__ void warpglass_stamp(unsigned long long* record, int place) {
    asm volatile(
        "{ .reg .pred p; .reg .b64 now; setp.ge.s32 p, %1, 0;  mov.u64 now, %%clock64; "
        "@p st.global.u64 [%0 + %2], now; }"
        :
        : "l"(record + place), "r"(place), "n"(8 * site));
}

// Cycles and nanoseconds at one moment. Two of these give the clock's rate.
__device__ __forceinline__ void warpglass_stamp_rate(unsigned long long* record) {
    if (warpglass_is_stamped() && threadIdx.x == 0) {
        asm volatile("mov.u64 %0, %%clock64; mov.u64 %1, %%globaltimer;" : "=l"(record[0]), "=l"(record[1]));
    }
}
