"""Causal attention

Each query attends to the keys up to its own. The scores stay in
registers from the first multiply, through the softmax, to the second.

Both gemms get `wgmma`, and the second takes `p` from registers. Open
`s` in the layout panel: a row lies in four lanes of one warp, so the
row maxima and sums need only shuffles.

Target: sm_90a
"""
# warpglass: heads=2 length=256 width=64
import math

import tilelang.language as T


def attention(heads, length, width, tile=64, dtype="float16"):
    shape = (heads, length, width)
    scale = math.log2(math.e) / math.sqrt(width)
    by_rows = T.GemmWarpPolicy.FullRow

    @T.prim_func
    def main(
        Q: T.Tensor(shape, dtype),
        K: T.Tensor(shape, dtype),
        V: T.Tensor(shape, dtype),
        Out: T.Tensor(shape, dtype),
    ):
        tiles = T.ceildiv(length, tile)
        with T.Kernel(tiles, heads, threads=128) as (block, head):
            q = T.alloc_shared((tile, width), dtype)
            k = T.alloc_shared((tile, width), dtype)
            v = T.alloc_shared((tile, width), dtype)
            s = T.alloc_fragment((tile, tile), "float32")
            p = T.alloc_fragment((tile, tile), dtype)
            out = T.alloc_fragment((tile, width), "float32")
            top = T.alloc_fragment((tile,), "float32")
            decay = T.alloc_fragment((tile,), "float32")
            total = T.alloc_fragment((tile,), "float32")
            hidden = -T.infinity("float32")
            T.copy(Q[head, block * tile, 0], q)
            T.clear(out)
            T.clear(total)
            T.fill(top, hidden)
            # Tiles past the diagonal are never loaded.
            for step in T.Pipelined(block + 1, num_stages=2):
                T.copy(K[head, step * tile, 0], k)
                T.copy(V[head, step * tile, 0], v)
                T.clear(s)
                T.gemm(q, k, s, transpose_B=True, policy=by_rows)
                for i, j in T.Parallel(tile, tile):
                    seen = step * tile + j <= block * tile + i
                    s[i, j] = s[i, j] * scale if seen else hidden
                T.copy(top, decay)
                T.reduce_max(s, top, dim=1, clear=False)
                # A larger maximum shrinks what was summed so far.
                for i in T.Parallel(tile):
                    decay[i] = T.exp2(decay[i] - top[i])
                    total[i] *= decay[i]
                for i, j in T.Parallel(tile, width):
                    out[i, j] *= decay[i]
                for i, j in T.Parallel(tile, tile):
                    s[i, j] = T.exp2(s[i, j] - top[i])
                T.reduce_sum(s, total, dim=1, clear=False)
                T.copy(s, p)
                T.gemm(p, v, out, policy=by_rows)
            for i, j in T.Parallel(tile, width):
                out[i, j] /= total[i]
            T.copy(out, Out[head, block * tile, 0])

    return main
