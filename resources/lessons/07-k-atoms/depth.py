import tilelang.language as T


def depth(K=32, dtype="int8", M=16, N=8):
    @T.prim_func
    def main(
        A: T.Tensor((M, K), dtype),
        B: T.Tensor((N, K), dtype),
        C: T.Tensor((M, N), "int32"),
    ):
        with T.Kernel(1, threads=32):
            a = T.alloc_shared((M, K), dtype)
            b = T.alloc_shared((N, K), dtype)
            acc = T.alloc_fragment((M, N), "int32")
            T.copy(A, a)
            T.copy(B, b)
            T.clear(acc)
            T.gemm(a, b, acc, transpose_B=True)
            T.copy(acc, C)

    return main
