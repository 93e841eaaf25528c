"""Correct kernels that some release of TileLang compiles into a race or a hang (docs/judges.md)."""
import tilelang.language as T


def round_trip(count=128, threads=128, dtype="int4"):
    @T.prim_func
    def main(A: T.Tensor((count,), dtype), B: T.Tensor((count,), dtype)):
        with T.Kernel(1, threads=threads):
            tile = T.alloc_shared((count,), dtype)
            T.copy(A, tile)
            T.copy(tile, B)

    return main


def mirrored(active=48):
    @T.prim_func
    def main(A: T.Tensor((64,), "float32"), B: T.Tensor((64,), "float32")):
        with T.Kernel(1, threads=64):
            tile = T.alloc_shared((64,), "float32")
            total = T.alloc_local((1,), "float32")
            tx = T.get_thread_binding()
            total[0] = 0
            if tx < active:
                for step in T.serial(2):
                    tile[tx] = A[tx] + step
                    total[0] += tile[active - 1 - tx]
            B[tx] = total[0]

    return main


def patched(start=10):
    @T.prim_func
    def main(A: T.Tensor((64,), "float32"), B: T.Tensor((64,), "float32")):
        with T.Kernel(1, threads=64):
            tile = T.alloc_shared((64,), "float32")
            T.copy(A, tile)
            T.fill(tile[start : start + 6], 7)
            for i in T.Parallel(64):
                B[i] = tile[63 - i]

    return main


def summed(steps=1):
    @T.prim_func
    def main(A: T.Tensor((steps, 64, 64), "float32"), B: T.Tensor((64, 64), "float32")):
        with T.Kernel(1, threads=128):
            tile = T.alloc_shared((64, 64), "float32")
            total = T.alloc_fragment((64, 64), "float32")
            T.clear(total)
            for k in T.Pipelined(steps, num_stages=2):
                T.copy(A[k, :, :], tile)
                for i, j in T.Parallel(64, 64):
                    total[i, j] += tile[i, j]
            T.copy(total, B)

    return main


def cleared(rows=32):
    @T.prim_func
    def main(A: T.Tensor((rows, 128), "float32"), B: T.Tensor((64, 128), "float32")):
        with T.Kernel(1, threads=128):
            tile = T.alloc_shared((64, 128), "float32")
            T.clear(tile)
            for i, j in T.Parallel(rows, 128):
                tile[i, j] = A[i, j] + 1
            for i, j in T.Parallel(64, 128):
                B[i, j] = tile[63 - i, j]

    return main
