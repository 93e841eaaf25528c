"""Linear attention

Without a softmax, all earlier tokens fit in one small state. A chunk
attends to itself under a mask, reads the state, and then adds to it.

Select the gemm that takes `weights`. It is a fragment, and feeds the
multiply straight from the registers in which the last one left it.
"""
# warpglass: heads=2 length=256
import tilelang.language as T


def linear_attention(heads, length, dim=64, chunk=64):
    Sequence = T.Tensor((heads, length, dim), "float16")

    @T.prim_func
    def main(Q: Sequence, K: Sequence, V: Sequence, Out: Sequence):
        with T.Kernel(heads, threads=128) as head:
            q = T.alloc_shared((chunk, dim), "float16")
            k = T.alloc_shared((chunk, dim), "float16")
            v = T.alloc_shared((chunk, dim), "float16")
            past = T.alloc_shared((dim, dim), "float16")
            state = T.alloc_fragment((dim, dim), "float32")
            scores = T.alloc_fragment((chunk, chunk), "float32")
            weights = T.alloc_fragment((chunk, chunk), "float16")
            out = T.alloc_fragment((chunk, dim), "float32")
            T.clear(state)
            for step in T.Pipelined(T.ceildiv(length, chunk), num_stages=2):
                T.copy(Q[head, step * chunk, 0], q)
                T.copy(K[head, step * chunk, 0], k)
                T.copy(V[head, step * chunk, 0], v)
                T.gemm(q, k, scores, transpose_B=True, clear_accum=True)
                for i, j in T.Parallel(chunk, chunk):
                    weights[i, j] = scores[i, j] if j <= i else 0
                T.gemm(weights, v, out, clear_accum=True)
                T.copy(state, past)
                T.gemm(q, past, out)
                T.gemm(k, v, state, transpose_A=True)
                T.copy(out, Out[head, step * chunk, 0])

    return main
