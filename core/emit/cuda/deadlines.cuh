// The bounded waits of a checked build. They follow mbarrier_test, which depends on the target.

// @part nanoseconds_now
DEVICE u64 nanoseconds_now() {
    u64 time;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time)::"memory");
    return time;
}

// @part watch_claimed
__device__ unsigned watch_claimed;  // by the first thread that stops the kernel

// @part stop_kernel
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
}

// @part check_deadline
// Gives a wait two seconds.
DEVICE void check_deadline(u64 since, int* record, int site, int barrier, int parity) {
    if (nanoseconds_now() - since >= 2000000000) {
        stop_kernel(record, site, barrier, parity);
    }
}

// @part mbarrier_wait_checked
DEVICE void mbarrier_wait_checked(u64* barriers, int index, int parity, int* record, int site) {
    if (!mbarrier_test(&barriers[index], parity)) {
        for (const u64 since = nanoseconds_now(); !mbarrier_test(&barriers[index], parity);) {
            check_deadline(since, record, site, index, parity & 1);
        }
    }
}
