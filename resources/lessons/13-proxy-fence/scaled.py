import tilelang.language as T

f16, f32 = "float16", "float32"


def scaled_gemm():
    @T.prim_func
    def main(
        A: T.Tensor((64, 64), f16),
        C: T.Tensor((64, 64), f32),
    ):
        with T.Kernel(1, threads=128):
            a = T.alloc_shared((64, 64), f16)
            acc = T.alloc_fragment((64, 64), f32)
            T.clear(acc)
            for i, j in T.Parallel(64, 64):
                a[i, j] = A[i, j] * 2
            # The stores end here.
            T.sync_threads()
            # The multiply starts here.
            T.gemm(a, a, acc, transpose_B=True)
            T.copy(acc, C)

    return main
