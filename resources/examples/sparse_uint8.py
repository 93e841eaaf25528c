"""2:4 sparse GEMM on uint8

`Kept` holds two of each four columns of A, and a nibble of `E` says
which two. See which thread holds each nibble.

In the layout panel, pick the metadata of the `T.gemm_sp` line and hover
over a nibble: it names its thread, its bits and the dense columns that
it selects. Then set `dtype` to `uint16`, which no sparse instruction
takes: the error lists the dtypes that work.

Target: sm_89
"""
# warpglass: M=128 N=128 K=256
import tilelang.language as T


def sparse_gemm(M, N, K, dtype="uint8", accum="int32"):
    @T.prim_func
    def main(
        Kept: T.Tensor((M, K // 2), dtype),
        E: T.Tensor((M, K // 8), "uint8"),
        B: T.Tensor((N, K), dtype),
        C: T.Tensor((M, N), accum),
    ):
        rows, columns = T.ceildiv(M, 64), T.ceildiv(N, 64)
        with T.Kernel(rows, columns, threads=128) as (p, q):
            kept = T.alloc_shared((64, 64), dtype)
            e = T.alloc_shared((64, 16), "uint8")
            b = T.alloc_shared((64, 128), dtype)
            acc = T.alloc_fragment((64, 64), accum)
            T.clear(acc)
            for step in T.Pipelined(K // 128, num_stages=2):
                T.copy(Kept[p * 64, step * 64], kept)
                T.copy(E[p * 64, step * 16], e)
                T.copy(B[q * 64, step * 128], b)
                T.gemm_sp(kept, e, b, acc, transpose_B=True)
            T.copy(acc, C[p * 64, q * 64])

    return main
