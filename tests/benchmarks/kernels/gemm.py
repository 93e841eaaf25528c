"""C = A @ B.T, with no barrier, role or schedule written by hand."""

# warpglass: M=4096 N=4096 K=4096
import tilelang.language as T


def gemm(M, N, K, dtype="float16", accum_dtype="float32", out_dtype="float16",
         block_M=128, block_N=256, block_K=64, threads=256, stages=4):
    @T.prim_func
    def main(A: T.Tensor((M, K), dtype), B: T.Tensor((N, K), dtype), C: T.Tensor((M, N), out_dtype)):
        with T.Kernel(T.ceildiv(N, block_N), T.ceildiv(M, block_M), threads=threads) as (column, row):
            a = T.alloc_shared((block_M, block_K), dtype)
            b = T.alloc_shared((block_N, block_K), dtype)
            acc = T.alloc_fragment((block_M, block_N), accum_dtype)
            T.clear(acc)
            for step in T.Pipelined(T.ceildiv(K, block_K), num_stages=stages):
                T.copy(A[row * block_M, step * block_K], a)
                T.copy(B[column * block_N, step * block_K], b)
                T.gemm(a, b, acc, transpose_B=True)
            T.copy(acc, C[row * block_M, column * block_N])

    return main
