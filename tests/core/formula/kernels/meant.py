"""Kernels beside the formulas that they are meant to compute."""
import numpy as np
import tilelang.language as T

SHIFT = 1


def attend(keys=4096, dropped=-1):
    @T.prim_func
    def main(Q: T.Tensor((16, 32), "float16"), K: T.Tensor((keys, 32), "float16"),
             V: T.Tensor((keys, 32), "float16"), O: T.Tensor((16, 32), "float16")):
        with T.Kernel(1, threads=32):
            q = T.alloc_shared((16, 32), "float16")
            k = T.alloc_shared((64, 32), "float16")
            v = T.alloc_shared((64, 32), "float16")
            scores = T.alloc_fragment((16, 64), "float32")
            weights = T.alloc_fragment((16, 64), "float16")
            total = T.alloc_fragment((16,), "float32")
            acc = T.alloc_fragment((16, 32), "float32")
            T.copy(Q, q)
            T.clear(acc)
            T.clear(total)
            for step in T.serial(keys // 64):
                T.copy(K[step * 64, 0], k)
                T.copy(V[step * 64, 0], v)
                T.gemm(q, k, scores, transpose_B=True, clear_accum=True)
                for i, j in T.Parallel(16, 64):
                    scores[i, j] = T.if_then_else(step * 64 + j == dropped, 0, T.exp(scores[i, j] / 6))
                T.reduce_sum(scores, total, dim=1, clear=False)
                T.copy(scores, weights)
                T.gemm(weights, v, acc)
            for i, j in T.Parallel(16, 32):
                O[i, j] = acc[i, j] / total[i]

    return main


def shifted(N=1000, tile=64):
    @T.prim_func
    def main(A: T.Tensor((N,), "int32"), B: T.Tensor((N,), "int32")):
        with T.Kernel(max(N // tile, 1), threads=32) as block:
            for i in T.Parallel(tile):
                B[block * tile + i] = A[block * tile + i] + SHIFT

    return main


def quantised(raised=0):
    @T.prim_func
    def main(A: T.Tensor((4096,), "float16"), Q: T.Tensor((4096,), "int8")):
        with T.Kernel(1, threads=128):
            for i in T.Parallel(4096):
                Q[i] = T.round(T.cast(A[i], "float32") * 21) + (i < raised)

    return main


def quantise_in_halves(A):
    return np.round(A.astype(T.float16) * 21)


def ref_program(q, k, v):
    weights = np.exp(q.astype("f4") @ k.astype("f4").T / 6)
    return weights @ v.astype("f4") / weights.sum(1, keepdims=True)


def in_halves(Q, K, V):
    weights = np.exp(Q @ K.T / 6)
    return np.cumsum(weights[:, :, None] * V, 1)[:, -1] / np.cumsum(weights, 1)[:, -1:]


def shift(x, N):
    print("noise")
    return {"B": x[:N] + SHIFT}


def raises(A):
    return A.nothing


attend()  # a formula is called without this, and without TileLang
