# warpglass: K=128
import tilelang.language as T

f16, f32 = "float16", "float32"
K = T.dynamic("K")


def handshake():
    @T.prim_func
    def main(
        A: T.Tensor((64, K), f16),
        C: T.Tensor((64, 64), f32),
    ):
        with T.Kernel(1, threads=256):
            a = T.alloc_shared((64, 64), f16)
            acc = T.alloc_fragment((64, 64), f32)
            full = T.alloc_barrier(128)
            free = T.alloc_barrier(128)
            steps = T.ceildiv(K, 64)
            with T.ws(0):  # the producer
                for k in T.serial(steps):
                    T.barrier_wait(free, (k + 1) % 2)
                    T.copy(A[0, k * 64], a)
                    T.barrier_arrive(full)
            with T.ws(1):  # the consumer
                T.clear(acc)
                T.barrier_wait(full, 0)
                for k in T.serial(steps):
                    T.barrier_wait(full, k % 2)
                    T.gemm(a, a, acc, transpose_B=True)
                    T.barrier_arrive(free)
                T.copy(acc, C)

    return main
