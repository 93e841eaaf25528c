"""A GEMM with int4 weights

The weights stay packed, two to a byte, until they are on chip. There
they are scaled to float16 in registers, just before the multiply.

`wgmma` can take only its first operand from registers, so the weights
come first and Y is N by tokens. Open `w` in the layout panel: the loop
that unpacks it has taken the layout that the instruction needs. The
bytes view of `packed` shows two values in each byte.

Target: sm_90a
"""
# warpglass: tokens=64 N=128 K=512
import tilelang.language as T


def int4_gemm(tokens, N, K, tile=64, group=128):
    @T.prim_func
    def main(
        X: T.Tensor((tokens, K), "float16"),
        W: T.Tensor((N, K), "int4"),
        Scale: T.Tensor((N, T.ceildiv(K, group)), "float16"),
        Y: T.Tensor((N, tokens), "float32"),
    ):
        grid = (T.ceildiv(N, tile), T.ceildiv(tokens, tile))
        with T.Kernel(*grid, threads=128) as (row, column):
            x = T.alloc_shared((tile, group), "float16")
            packed = T.alloc_shared((tile, group), "int4")
            w = T.alloc_fragment((tile, group), "float16")
            acc = T.alloc_fragment((tile, tile), "float32")
            n, t = row * tile, column * tile
            T.clear(acc)
            for step in T.Pipelined(T.ceildiv(K, group), num_stages=2):
                T.copy(X[t, step * group], x)
                T.copy(W[n, step * group], packed)
                for i, k in T.Parallel(tile, group):
                    scale = Scale[n + i, step]
                    w[i, k] = T.float16(packed[i, k]) * scale
                T.gemm(w, x, acc, transpose_B=True)
            T.copy(acc, Y[n, t])

    return main
