"""Right kernels with synchronisation written by hand, for planting mistakes in."""
import tilelang.language as T


def ring(stages=2, steps=7):
    @T.prim_func
    def main(A: T.Tensor((64, 32 * steps), "float16"), B: T.Tensor((64, 32 * steps), "float16"),
             C: T.Tensor((64, 64), "float32")):
        with T.Kernel(1, threads=256):
            a = T.alloc_shared((stages, 64, 32), "float16")
            b = T.alloc_shared((stages, 64, 32), "float16")
            acc = T.alloc_fragment((64, 64), "float32")
            full = T.alloc_barrier([128] * stages)
            free = T.alloc_barrier([128] * stages)
            with T.ws(1):
                for k in T.serial(steps):
                    T.barrier_wait(free[k % stages], (k // stages + 1) % 2)
                    T.tma_copy(A[0, k * 32], a[k % stages, :, :], barrier=full[k % stages])
                    T.tma_copy(B[0, k * 32], b[k % stages, :, :], barrier=full[k % stages])
                    T.barrier_arrive(full[k % stages])
            with T.ws(0):
                T.clear(acc)
                for k in T.serial(steps):
                    T.barrier_wait(full[k % stages], k // stages % 2)
                    T.wgmma_gemm(a[k % stages, :, :], b[k % stages, :, :], acc, transpose_B=True)
                    T.wait_wgmma(0)
                    T.barrier_arrive(free[k % stages])
                T.copy(acc, C)

    return main


def handed_over(tiles=5):
    @T.prim_func
    def main(A: T.Tensor((2, tiles, 16, 8), "int32"), Sum: T.Tensor((2, 16, 8), "int32")):
        with T.Kernel(2, threads=256) as block:
            tile = T.alloc_shared((16, 8), "int32")
            total = T.alloc_fragment((16, 8), "int32")
            filled = T.alloc_barrier(arrive_count=128)
            emptied = T.alloc_barrier(arrive_count=128)
            with T.ws(0):
                for k in T.serial(tiles):
                    T.barrier_wait(emptied, (k + 1) % 2)
                    for i, j in T.Parallel(16, 8):
                        tile[i, j] = A[block, k, i, j]
                    T.barrier_arrive(filled)
            with T.ws(1):
                T.clear(total)
                for k in T.serial(tiles):
                    T.barrier_wait(filled, k % 2)
                    for i, j in T.Parallel(16, 8):
                        total[i, j] += tile[i, j]
                    T.barrier_arrive(emptied)
                T.copy(total, Sum[block, :, :])

    return main


def numbered():
    @T.prim_func
    def main(A: T.Tensor((5, 128), "int32"), B: T.Tensor((5, 128), "int32")):
        with T.Kernel(1, threads=256):
            row = T.alloc_shared((128,), "int32")
            tx = T.get_thread_binding()
            if tx < 128:
                for k in T.serial(5):
                    T.sync_threads(2, 256)
                    row[tx] = A[k, tx]
                    T.named_barrier_arrive(1, 256)
            else:
                for k in T.serial(5):
                    T.named_barrier_arrive(2, 256)
                    T.sync_threads(1, 256)
                    B[k, tx - 128] = row[255 - tx]

    return main


def copied_ahead(steps=4):
    @T.prim_func
    def main(A: T.Tensor((steps, 32, 32), "float32"), Sum: T.Tensor((32, 32), "float32")):
        with T.Kernel(1, threads=128):
            tile = T.alloc_shared((32, 32), "float32")
            total = T.alloc_fragment((32, 32), "float32")
            T.clear(total)
            for k in T.serial(steps):
                T.async_copy(A[k, :, :], tile)
                T.ptx_wait_group(0)
                T.sync_threads()
                for i, j in T.Parallel(32, 32):
                    total[i, j] += tile[j, i]
            T.copy(total, Sum)

    return main


def summed():
    @T.prim_func
    def main(A: T.Tensor((16, 64), "int32"), Sum: T.Tensor((16,), "int32")):
        with T.Kernel(1, threads=128):
            total = T.alloc_shared((16,), "int32")
            T.clear(total)
            for i, j in T.Parallel(16, 64):
                T.atomic_add(total[i], A[i, j])
            T.copy(total, Sum)

    return main
