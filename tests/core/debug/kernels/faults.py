"""Kernels with one planted fault each. A comment marks each line that a test expects."""
import tilelang.language as T


def two_writers():
    @T.prim_func
    def main(A: T.Tensor((64,), "int32"), B: T.Tensor((1,), "int32")):
        with T.Kernel(1, threads=64):
            t = T.get_thread_binding()
            s = T.alloc_shared((1,), "int32")
            if t % 32 == 0:
                s[0] = t  # two writers
            B[0] = s[0]

    return main


def overlapping_blocks():
    @T.prim_func
    def main(B: T.Tensor((256,), "int32")):
        with T.Kernel(6, threads=32) as block:
            t = T.get_thread_binding()
            B[T.if_then_else(block == 4, 2, block) * 32 + t] = block  # overlapping blocks

    return main


def reverse():
    @T.prim_func
    def main(A: T.Tensor((3, 128), "float32"), B: T.Tensor((128,), "float32")):
        with T.Kernel(1, threads=128):
            t = T.get_thread_binding()
            s = T.alloc_shared((128,), "float32")
            total = T.alloc_local((1,), "float32")
            total[0] = 0
            for k in T.serial(3):
                s[t] = A[k, t]  # reverse writes
                total[0] += s[127 - t]  # reverse reads
            B[t] = total[0]

    return main


def lost_arrival():
    @T.prim_func
    def main(B: T.Tensor((128,), "int32")):
        with T.Kernel(1, threads=256):
            done = T.alloc_barrier(arrive_count=128)
            with T.ws(0):
                for k in T.serial(1):
                    T.barrier_arrive(done)  # the only arrival
            with T.ws(1):
                T.barrier_wait(done, 0)
                T.barrier_wait(done, 1)  # waits for ever
                B[T.get_thread_binding() - 128] = 1

    return main


def overrun():
    @T.prim_func
    def main(A: T.Tensor((4, 32), "int32"), B: T.Tensor((4, 32), "int32")):
        with T.Kernel(4, threads=32) as block:
            t = T.get_thread_binding()
            s = T.alloc_shared((38,), "int32")  # overrun allocates
            T.clear(s)
            for k in T.serial(6):
                s[t + k + block] = A[block, t]  # overrun writes
            B[block, t] = s[t]

    return main


def never_cleared():
    @T.prim_func
    def main(A: T.Tensor((64, 32), "float16"), C: T.Tensor((64, 64), "float32")):
        with T.Kernel(1, threads=128):
            a = T.alloc_shared((64, 32), "float16")
            acc = T.alloc_fragment((64, 64), "float32")  # never cleared
            T.copy(A, a)
            T.gemm(a, a, acc, transpose_B=True)  # adds to garbage
            T.copy(acc, C)

    return main


def half_filled():
    @T.prim_func
    def main(A: T.Tensor((64,), "int32"), B: T.Tensor((64,), "int32")):
        with T.Kernel(1, threads=64):
            t = T.get_thread_binding()
            s = T.alloc_shared((64,), "int32")
            if t < 41:
                s[t] = A[t]
            B[t] = s[t]  # reads the rest

    return main


def spins(rounds=1):
    @T.prim_func
    def main(B: T.Tensor((64,), "int32")):
        with T.Kernel(1, threads=64):
            t = T.get_thread_binding()
            s = T.alloc_shared((64,), "int32")
            s[t] = 0
            for k in T.serial(rounds):
                s[t] = s[63 - t] + k  # long loop
            B[t] = s[t]

    return main
