import tilelang.language as T

f16, f32 = "float16", "float32"


def pipeline(stages=1, K=512):
    @T.prim_func
    def main(
        A: T.Tensor((64, K), f16),
        B: T.Tensor((64, K), f16),
        C: T.Tensor((64, 64), f32),
    ):
        with T.Kernel(1, threads=128):
            a = T.alloc_shared((64, 64), f16)
            b = T.alloc_shared((64, 64), f16)
            acc = T.alloc_fragment((64, 64), f32)
            steps = T.ceildiv(K, 64)
            T.clear(acc)
            for k in T.Pipelined(steps, num_stages=stages):
                T.copy(A[0, k * 64], a)
                T.copy(B[0, k * 64], b)
                T.gemm(a, b, acc, transpose_B=True)
            T.copy(acc, C)

    return main
