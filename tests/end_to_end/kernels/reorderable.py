"""Loops whose statements the tests put in other orders.

Each statement of a pipelined loop ends its first line with what it reads and what it writes.
"""
import tilelang.language as T

ROWS = T.GemmWarpPolicy.FullRow
Half = T.Tensor((192, 128), "float16")


def gemm():
    @T.prim_func
    def main(A: Half, B: Half, Up: Half, Out: T.Tensor((128, 128), "float32")):
        with T.Kernel(1, threads=256):
            a = T.alloc_shared((128, 64), "float16")
            b = T.alloc_shared((128, 64), "float16")
            up = T.alloc_shared((128, 64), "float16")
            gate = T.alloc_fragment((128, 128), "float32")
            value = T.alloc_fragment((128, 128), "float32")
            T.clear(gate)
            T.clear(value)
            for step in T.Pipelined(2, num_stages=3):
                T.copy(A[0, step * 64], a)  # -> a
                T.copy(B[0, step * 64], b)  # -> b
                T.copy(Up[0, step * 64], up)  # -> up
                T.gemm(a, b, gate, transpose_B=True)  # a b -> gate
                T.gemm(a, up, value, transpose_B=True)  # a up -> value
            for i, j in T.Parallel(128, 128):
                Out[i, j] = gate[i, j] - value[i, j]

    return main


def attention(p_scope="fragment", split=False):
    @T.prim_func
    def main(Q: Half, K: Half, V: Half, Out: T.Tensor((128, 128), "float32")):
        with T.Kernel(1, threads=256):
            q = T.alloc_shared((128, 128), "float16")
            k = T.alloc_shared((64, 128), "float16")
            v = T.alloc_shared((64, 128), "float16")
            s = T.alloc_fragment((128, 64), "float32")
            p = (T.alloc_shared if p_scope == "shared" else T.alloc_fragment)((128, 64), "float16")
            out = T.alloc_fragment((128, 128), "float32")
            top = T.alloc_fragment((128,), "float32")
            decay = T.alloc_fragment((128,), "float32")
            total = T.alloc_fragment((128,), "float32")
            half = 64 if split else 128
            T.copy(Q[0, 0], q)
            T.clear(out)
            T.clear(total)
            T.fill(top, -T.infinity("float32"))
            for step in T.Pipelined(3, num_stages=2):
                T.copy(K[step * 64, 0], k)  # -> k
                T.copy(V[step * 64, 0], v)  # -> v
                T.gemm(q[:, :half], k[:, :half], s, transpose_B=True, clear_accum=True, policy=ROWS)  # k -> s
                if split:  # k -> s
                    T.gemm(q[:, 64:], k[:, 64:], s, transpose_B=True, policy=ROWS)
                T.copy(top, decay)  # top -> decay
                T.reduce_max(s, top, dim=1, clear=False)  # s -> top
                for i in T.Parallel(128):  # top -> decay
                    decay[i] = T.exp2((decay[i] - top[i]) * 0.125)
                for i in T.Parallel(128):  # decay -> total
                    total[i] *= decay[i]
                for i, j in T.Parallel(128, 64):  # top -> s
                    s[i, j] = T.exp2((s[i, j] - top[i]) * 0.125)
                T.reduce_sum(s, total, dim=1, clear=False)  # s -> total
                for i, j in T.Parallel(128, 128):  # decay -> out
                    out[i, j] *= decay[i]
                T.copy(s, p)  # s -> p
                T.gemm(p, v, out, policy=ROWS)  # p v -> out
            for i, j in T.Parallel(128, 128):
                Out[i, j] = out[i, j] / total[i]

    return main


def attention_backward():
    Sums = T.Tensor((64, 64), "float32")

    @T.prim_func
    def main(Q: Half, K: Half, V: Half, dOut: Half, dQ: T.Tensor((192, 64), "float32"), dK: Sums, dV: Sums):
        with T.Kernel(1, threads=128):
            k = T.alloc_shared((64, 64), "float16")
            v = T.alloc_shared((64, 64), "float16")
            q = T.alloc_shared((64, 64), "float16")
            do = T.alloc_shared((64, 64), "float16")
            ds_shared = T.alloc_shared((64, 64), "float16")
            s = T.alloc_fragment((64, 64), "float32")
            dp = T.alloc_fragment((64, 64), "float32")
            p = T.alloc_fragment((64, 64), "float16")
            ds = T.alloc_fragment((64, 64), "float16")
            dk = T.alloc_fragment((64, 64), "float32")
            dv = T.alloc_fragment((64, 64), "float32")
            dq = T.alloc_fragment((64, 64), "float32")
            T.copy(K[0, 0], k)
            T.copy(V[0, 0], v)
            T.clear(dk)
            T.clear(dv)
            for step in T.Pipelined(3, num_stages=2):
                T.copy(Q[step * 64, 0], q)  # -> q
                T.copy(dOut[step * 64, 0], do)  # -> do
                T.gemm(k, q, s, transpose_B=True, clear_accum=True)  # q -> s
                T.gemm(v, do, dp, transpose_B=True, clear_accum=True)  # do -> dp
                for j, i in T.Parallel(64, 64):  # -> s
                    s[j, i] = T.exp2(s[j, i] * 0.03125 - 4)
                T.copy(s, p)  # s -> p
                T.gemm(p, do, dv)  # p do -> dv
                for j, i in T.Parallel(64, 64):  # s dp -> ds
                    ds[j, i] = s[j, i] * dp[j, i]
                T.gemm(ds, q, dk)  # ds q -> dk
                T.copy(ds, ds_shared)  # ds -> ds_shared
                T.gemm(ds_shared, k, dq, transpose_A=True, clear_accum=True)  # ds_shared -> dq
                T.copy(dq, dQ[step * 64, 0])  # dq -> dQ
            T.copy(dk, dK)
            T.copy(dv, dV)

    return main


def linear_attention():
    @T.prim_func
    def main(Q: Half, K: Half, V: Half, Out: T.Tensor((192, 64), "float32")):
        with T.Kernel(1, threads=128):
            q = T.alloc_shared((64, 64), "float16")
            k = T.alloc_shared((64, 64), "float16")
            v = T.alloc_shared((64, 64), "float16")
            past = T.alloc_shared((64, 64), "float16")
            state = T.alloc_fragment((64, 64), "float32")
            scores = T.alloc_fragment((64, 64), "float32")
            weights = T.alloc_fragment((64, 64), "float16")
            out = T.alloc_fragment((64, 64), "float32")
            T.clear(state)
            for step in T.Pipelined(3, num_stages=2):
                T.copy(Q[step * 64, 0], q)  # -> q
                T.copy(K[step * 64, 0], k)  # -> k
                T.copy(V[step * 64, 0], v)  # -> v
                T.gemm(q, k, scores, transpose_B=True, clear_accum=True)  # q k -> scores
                for i, j in T.Parallel(64, 64):  # scores -> weights
                    weights[i, j] = scores[i, j] if j <= i else 0
                T.gemm(weights, v, out, clear_accum=True)  # weights v -> out
                T.copy(state, past)  # state -> past
                T.gemm(q, past, out)  # q past -> out
                T.gemm(k, v, state, transpose_A=True)  # k v -> state
                T.copy(out, Out[step * 64, 0])  # out -> Out

    return main
