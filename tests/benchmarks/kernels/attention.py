"""Attention forward with a running softmax, in the order in which one would explain it."""

# warpglass: batch=4 heads=32 length=4096 width=128
import math

import tilelang
import tilelang.language as T


@tilelang.jit(pass_configs={tilelang.PassConfigKey.TL_ENABLE_FAST_MATH: True})
def attention(batch, heads, length, width, causal=False, block_M=128, block_N=128, threads=256, stages=2):
    shape = (batch, heads, length, width)
    dtype = "float16"
    scale = math.log2(math.e) / math.sqrt(width)
    by_rows = T.GemmWarpPolicy.FullRow

    @T.prim_func
    def main(Q: T.Tensor(shape, dtype), K: T.Tensor(shape, dtype), V: T.Tensor(shape, dtype),
             Out: T.Tensor(shape, dtype)):
        with T.Kernel(T.ceildiv(length, block_M), heads, batch, threads=threads) as (block, head, item):
            q = T.alloc_shared((block_M, width), dtype)
            k = T.alloc_shared((block_N, width), dtype)
            v = T.alloc_shared((block_N, width), dtype)
            score = T.alloc_fragment((block_M, block_N), "float32")
            weight = T.alloc_fragment((block_M, block_N), dtype)
            out = T.alloc_fragment((block_M, width), "float32")
            top = T.alloc_fragment((block_M,), "float32")
            decay = T.alloc_fragment((block_M,), "float32")
            total = T.alloc_fragment((block_M,), "float32")
            hidden = -T.infinity("float32")
            first = block * block_M
            T.copy(Q[item, head, first, 0], q)
            T.clear(out)
            T.clear(total)
            T.fill(top, hidden)
            seen = T.min(first + block_M, length) if causal else length
            for step in T.Pipelined(T.ceildiv(seen, block_N), num_stages=stages):
                T.copy(K[item, head, step * block_N, 0], k)
                T.copy(V[item, head, step * block_N, 0], v)
                T.gemm(q, k, score, transpose_B=True, clear_accum=True, policy=by_rows)
                for i, j in T.Parallel(block_M, block_N):
                    last = first + i if causal else length - 1
                    score[i, j] = T.if_then_else(step * block_N + j <= last, score[i, j], hidden)
                T.copy(top, decay)
                T.reduce_max(score, top, dim=1, clear=False)
                for i in T.Parallel(block_M):
                    decay[i] = T.exp2((decay[i] - top[i]) * scale)
                    total[i] *= decay[i]
                for i, j in T.Parallel(block_M, block_N):
                    score[i, j] = T.exp2(score[i, j] * scale - top[i] * scale)
                T.reduce_sum(score, total, dim=1, clear=False)
                for i, j in T.Parallel(block_M, width):
                    out[i, j] *= decay[i]
                T.copy(score, weight)
                T.gemm(weight, v, out, policy=by_rows)
            for i in T.Parallel(block_M):
                total[i] = 1 / total[i]
            for i, j in T.Parallel(block_M, width):
                out[i, j] *= total[i]
            T.copy(out, Out[item, head, first, 0])

    return main
