"""Roles written by hand."""
import tilelang.language as T


def elected(producer=128):
    K = T.dynamic("K")

    @T.prim_func
    def main(A: T.Tensor((64, K), "float16"), B: T.Tensor((64, K), "float16"), C: T.Tensor((64, 64), "float32")):
        with T.Kernel(1, threads=256):
            a = T.alloc_shared((2, 64, 32), "float16")
            b = T.alloc_shared((2, 64, 32), "float16")
            acc = T.alloc_fragment((64, 64), "float32")
            full = T.alloc_barrier([1, 1])
            free = T.alloc_barrier([128, 128])
            if T.get_thread_binding() == producer:
                for k in T.serial(T.ceildiv(K, 32)):
                    T.barrier_wait(free[k % 2], (k // 2 + 1) % 2)
                    T.tma_copy(A[0, k * 32], a[k % 2, :, :], barrier=full[k % 2])
                    T.tma_copy(B[0, k * 32], b[k % 2, :, :], barrier=full[k % 2])
                    T.barrier_arrive(full[k % 2])
            with T.ws(0):
                T.clear(acc)
                for k in T.serial(T.ceildiv(K, 32)):
                    T.barrier_wait(full[k % 2], k // 2 % 2)
                    T.gemm(a[k % 2, :, :], b[k % 2, :, :], acc, transpose_B=True)
                    T.barrier_arrive(free[k % 2])
                T.copy(acc, C)

    return main


def leaving():
    @T.prim_func
    def main(C: T.Tensor((4, 128), "int32")):
        with T.Kernel(1, threads=256):
            for row in T.serial(4):
                with T.ws(1):
                    if row == 2:
                        T.loop_break()
                T.fill(C[row, :], row)

    return main
