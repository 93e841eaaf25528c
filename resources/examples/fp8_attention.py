"""A fall from wgmma in fp8 attention

V is stored row by row, so it is not K-major for `T.gemm(p, v, out)`,
and in fp8 that costs the multiply its `wgmma`.

The first gemm gets `wgmma`. The second shows it passed over, with the
failing condition, and has a `slow-path` warning. Apply the warning's
fix: it transposes V on chip, `wgmma` comes back, and the run still
matches the source.

In a `T.Pipelined` loop the compiler transposes V by itself, beside the
loads. Try that too.

Target: sm_90a
"""
# warpglass: length=256 width=64
import math

import tilelang.language as T


def attention(length, width, tile=64, dtype="float8_e4m3"):
    shape = (length, width)
    scale = math.log2(math.e) / math.sqrt(width)
    assert length % tile == 0

    @T.prim_func
    def main(
        Q: T.Tensor(shape, dtype),
        K: T.Tensor(shape, dtype),
        V: T.Tensor(shape, dtype),
        Out: T.Tensor(shape, "float32"),
    ):
        with T.Kernel(length // tile, threads=128) as block:
            q = T.alloc_shared((tile, width), dtype)
            k = T.alloc_shared((tile, width), dtype)
            v = T.alloc_shared((tile, width), dtype)
            p = T.alloc_shared((tile, tile), dtype)
            s = T.alloc_fragment((tile, tile), "float32")
            out = T.alloc_fragment((tile, width), "float32")
            top = T.alloc_fragment((tile,), "float32")
            old = T.alloc_fragment((tile,), "float32")
            total = T.alloc_fragment((tile,), "float32")
            T.copy(Q[block * tile, 0], q)
            T.clear(out)
            T.clear(total)
            T.fill(top, -T.infinity("float32"))
            for step in T.serial(length // tile):
                T.copy(K[step * tile, 0], k)
                T.copy(V[step * tile, 0], v)
                T.clear(s)
                T.gemm(q, k, s, transpose_B=True)
                T.copy(top, old)
                T.reduce_max(s, top, dim=1, clear=False)
                for i in T.Parallel(tile):
                    old[i] = T.exp2((old[i] - top[i]) * scale)
                    total[i] *= old[i]
                for i, j in T.Parallel(tile, tile):
                    s[i, j] = T.exp2((s[i, j] - top[i]) * scale)
                for i, j in T.Parallel(tile, width):
                    out[i, j] *= old[i]
                T.reduce_sum(s, total, dim=1, clear=False)
                T.copy(s, p)
                T.gemm(p, v, out, policy=T.GemmWarpPolicy.FullRow)
            for i, j in T.Parallel(tile, width):
                out[i, j] /= total[i]
            T.copy(out, Out[block * tile, 0])

    return main
