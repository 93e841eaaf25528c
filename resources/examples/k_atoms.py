"""K below the instruction's depth

An int8 multiply takes 32 values along K, and this tile has 48.
The path shows how real instructions cover it exactly.

Select the `T.gemm` line. One m16n8k32 and one m16n8k16 tile K, and a
`sub-atom` warning offers the depth that needs only full ones. Then set
`block_K` to 40: no mix covers it, so the kernel is refused, and the
picture shows the 8 values that would be left over.

Target: sm_89
"""
# warpglass: M=128 N=128 K=192
import tilelang.language as T


def int8_gemm(M, N, K, block_K=48):
    @T.prim_func
    def main(
        A: T.Tensor((M, K), "int8"),
        B: T.Tensor((N, K), "int8"),
        C: T.Tensor((M, N), "int32"),
    ):
        rows, columns = T.ceildiv(M, 64), T.ceildiv(N, 64)
        with T.Kernel(rows, columns, threads=128) as (p, q):
            a = T.alloc_shared((64, block_K), "int8")
            b = T.alloc_shared((64, block_K), "int8")
            acc = T.alloc_fragment((64, 64), "int32")
            T.clear(acc)
            for step in T.serial(T.ceildiv(K, block_K)):
                T.copy(A[p * 64, step * block_K], a)
                T.copy(B[q * 64, step * block_K], b)
                T.gemm(a, b, acc, transpose_B=True)
            T.copy(acc, C[p * 64, q * 64])

    return main
