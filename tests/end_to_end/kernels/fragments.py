"""Fragments that are reshaped, walked row by row, or used as reducers."""
import tilelang.language as T


def grouped(rows=16, columns=128, group=32):
    """Subtracts from each element the largest of its group."""

    @T.prim_func
    def main(A: T.Tensor((rows, columns), "int32"), B: T.Tensor((rows, columns), "int32")):
        with T.Kernel(1, threads=128):
            tile = T.alloc_fragment((rows, columns), "int32")
            peaks = T.alloc_fragment((rows, columns // group), "int32")
            groups = T.reshape(tile, (rows, columns // group, group))
            T.copy(A, tile)
            T.reduce_max(groups, peaks, dim=2)
            for i, g, j in T.Parallel(rows, columns // group, group):
                groups[i, g, j] -= peaks[i, g]
            T.copy(tile, B)

    return main


def walked(rows=8):
    """Each row becomes the sum of those up to it."""

    @T.prim_func
    def main(A: T.Tensor((rows, 256), "int32"), B: T.Tensor((rows, 256), "int32")):
        with T.Kernel(1, threads=128):
            tile = T.alloc_fragment((rows, 256), "int32")
            total = T.alloc_fragment((256,), "int32")
            T.clear(total)
            for i in T.serial(rows):
                for j in T.Parallel(256):
                    total[j] += A[i, j]
                    tile[i, j] = total[j]
            T.copy(tile, B)

    return main


def binned(bin_of):
    @T.prim_func
    def main(A: T.Tensor((4, 64), "int32"), B: T.Tensor((4,), "int32")):
        with T.Kernel(1, threads=128):
            bins = T.alloc_reducer((4,), "int32")
            T.fill(bins, 0)
            for i in T.serial(4):
                for j in T.Parallel(64):
                    bins[bin_of(i, j)] += A[i, j]
            T.finalize_reducer(bins)
            T.copy(bins, B)

    return main
