"""A grouped GEMM

Each group of rows has its own weights, as the experts of a mixture do.
`Offsets` says where the groups start, so their sizes are data.

The second `warpglass` comment gives the run its offsets: groups of 100,
0, 28 and 128 rows. A tile may reach into the next group, so its store
has a condition. Remove that, and the simulator names two blocks that
race for an element of Y.

Target: sm_90a
"""
# warpglass: rows=256 groups=4 N=128 K=128
# warpglass: Offsets=[0, 100, 100, 128, 256]
import tilelang.language as T


def grouped_gemm(rows, groups, N, K, tile=64, depth=64):
    @T.prim_func
    def main(
        X: T.Tensor((rows, K), "float16"),
        W: T.Tensor((groups, N, K), "float16"),
        Offsets: T.Tensor((groups + 1,), "int32"),
        Y: T.Tensor((rows, N), "float32"),
    ):
        columns, steps = T.ceildiv(N, tile), T.ceildiv(K, depth)
        with T.Kernel(columns, groups, threads=128) as (column, group):
            x = T.alloc_shared((tile, depth), "float16")
            w = T.alloc_shared((tile, depth), "float16")
            acc = T.alloc_fragment((tile, tile), "float32")
            start, end = Offsets[group], Offsets[group + 1]
            for part in T.serial(T.ceildiv(end - start, tile)):
                m, n = start + part * tile, column * tile
                T.clear(acc)
                for step in T.Pipelined(steps, num_stages=2):
                    T.copy(X[m, step * depth], x)
                    T.copy(W[group, n, step * depth], w)
                    T.gemm(x, w, acc, transpose_B=True)
                # Rows past the end belong to another group's block.
                for i, j in T.Parallel(tile, tile):
                    if m + i < end:
                        Y[m + i, n + j] = acc[i, j]

    return main
