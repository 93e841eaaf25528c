// The second warp hands four values to each thread of the first, through one buffer.
#define ON(barrier, text, ...) asm volatile(text ::"r"(unsigned(__cvta_generic_to_shared(&barrier))), __VA_ARGS__ : "memory")
#define WAIT(barrier, parity) \
    ON(barrier, "{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @!p bra again; }", "r"(parity))
#define ARRIVE(barrier) ON(barrier, "mbarrier.arrive.shared.b64 _, [%0];", "n"(0))

extern "C" __global__ void relay(int* Out, int count) {
    __shared__ int box[32];
    __shared__ unsigned long long full, empty;
    const int lane = threadIdx.x % 32;
    if (threadIdx.x == 0) {
        ON(full, "mbarrier.init.shared.b64 [%0], %1;", "n"(32));
        ON(empty, "mbarrier.init.shared.b64 [%0], %1;", "n"(32));
    }
    __syncthreads();
    for (int turn = 0; turn < count; ++turn) {
        if (threadIdx.x >= 32) {
            if (turn > 0) WAIT(empty, (turn - 1) % 2);  // waits for room
            box[lane] = 100 * turn + lane;  // fills
            ARRIVE(full);
        } else {
            WAIT(full, turn % 2);  // waits for values
            Out[turn * 32 + lane] = box[lane];  // takes
            ARRIVE(empty);
        }
    }
}
