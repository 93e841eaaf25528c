"""RMS norm

Each row is divided by its root mean square and scaled by a weight. It
is read once, and waits in registers while its squares are summed.

Select the `T.reduce_sum` line. The row spans four warps, so shuffles
leave four partial sums, which meet in shared memory. Set `threads` to
32: one warp holds the row, and the shuffles are enough.
"""
# warpglass: rows=64 width=1024
import tilelang.language as T


def rms_norm(rows, width, tile=1, threads=128, epsilon=1e-6):
    @T.prim_func
    def main(
        X: T.Tensor((rows, width), "float16"),
        Weight: T.Tensor((width,), "float16"),
        Y: T.Tensor((rows, width), "float16"),
    ):
        with T.Kernel(T.ceildiv(rows, tile), threads=threads) as block:
            x = T.alloc_fragment((tile, width), "float32")
            squares = T.alloc_fragment((tile, width), "float32")
            total = T.alloc_fragment((tile,), "float32")
            T.copy(X[block * tile, 0], x)
            for i, j in T.Parallel(tile, width):
                squares[i, j] = x[i, j] * x[i, j]
            T.reduce_sum(squares, total, dim=1)
            for i, j in T.Parallel(tile, width):
                gain = T.rsqrt(total[i] / width + epsilon)
                x[i, j] *= gain * Weight[j]
            T.copy(x, Y[block * tile, 0])

    return main
