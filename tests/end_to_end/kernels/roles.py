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


def numbered(count=256):
    """One warpgroup hands rows to the other, which reverses them."""

    @T.prim_func
    def main(A: T.Tensor((5, 128), "int32"), B: T.Tensor((5, 128), "int32")):
        with T.Kernel(1, threads=256):
            row = T.alloc_shared((128,), "int32")
            tx = T.get_thread_binding()
            if tx < 128:
                for k in T.serial(5):
                    T.sync_threads(2, 256)
                    row[tx] = A[k, tx]
                    T.named_barrier_arrive(1, count)
            else:
                for k in T.serial(5):
                    T.named_barrier_arrive(2, 256)
                    T.sync_threads(1, 256)
                    B[k, tx - 128] = row[255 - tx]

    return main


def in_order():
    """The second role reads what the first writes last, with no barrier of the author's."""

    @T.prim_func
    def main(A: T.Tensor((128,), "int32"), B: T.Tensor((128,), "int32")):
        with T.Kernel(1, threads=256):
            held = T.alloc_fragment((128,), "int32")
            passed = T.alloc_shared((128,), "int32")
            with T.ws(0):
                T.copy(A, held)
                for i in T.Parallel(128):
                    held[i] += 1
                T.copy(held, passed)
            with T.ws(1):
                T.copy(passed, B)

    return main
