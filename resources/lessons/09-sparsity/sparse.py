import tilelang.language as T


def sparse(K=32, dtype="float16", accum="float32"):
    @T.prim_func
    def main(
        Kept: T.Tensor((16, K // 2), dtype),
        E: T.Tensor((16, K // 8), "uint8"),
        B: T.Tensor((8, K), dtype),
        C: T.Tensor((16, 8), accum),
    ):
        with T.Kernel(1, threads=32):
            a = T.alloc_shared((16, K // 2), dtype)
            e = T.alloc_shared((16, K // 8), "uint8")
            b = T.alloc_shared((8, K), dtype)
            acc = T.alloc_fragment((16, 8), accum)
            T.copy(Kept, a)
            T.copy(E, e)
            T.copy(B, b)
            T.clear(acc)
            T.gemm_sp(a, e, b, acc, transpose_B=True)
            T.copy(acc, C)

    return main
