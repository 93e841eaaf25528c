import tilelang.language as T


def slow_gemm(M=512, N=1024, K=8192, block_M=128, block_N=256, stages=1):
    @T.prim_func
    def main(
        A: T.Tensor((M, K), "float16"),
        B: T.Tensor((N, K), "float16"),
        C: T.Tensor((M, N), "float16"),
    ):
        with T.Kernel(T.ceildiv(N, block_N), T.ceildiv(M, block_M), threads=128) as (x, y):
            a = T.alloc_shared((block_M, 64), "float16")
            b = T.alloc_shared((block_N, 64), "float16")
            acc = T.alloc_fragment((block_M, block_N), "float32")
            T.clear(acc)
            for k in T.Pipelined(K // 64, num_stages=stages):
                T.copy(A[y * block_M, k * 64], a)
                T.copy(B[x * block_N, k * 64], b)
                T.gemm(a, b, acc, transpose_B=True)
            T.copy(acc, C[y * block_M, x * block_N])

    return main
