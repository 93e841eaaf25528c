"""A pipelined GEMM

The multiply at the heart of most kernels. Change the target or a tile
size, and watch the instructions, the layouts and the code follow.
"""
# warpglass: M=1024 N=1024 K=1024
import tilelang
import tilelang.language as T


@tilelang.jit(out_idx=[-1])
def gemm(M, N, K, block_M=128, block_N=128, block_K=64,
         threads=128, stages=3, dtype="float16"):
    @T.prim_func
    def main(
        A: T.Tensor((M, K), dtype),
        B: T.Tensor((N, K), dtype),
        C: T.Tensor((M, N), dtype),
    ):
        grid = T.ceildiv(N, block_N), T.ceildiv(M, block_M)
        with T.Kernel(*grid, threads=threads) as (column, row):
            a = T.alloc_shared((block_M, block_K), dtype)
            b = T.alloc_shared((block_N, block_K), dtype)
            acc = T.alloc_fragment((block_M, block_N), "float32")
            m, n = row * block_M, column * block_N
            steps = T.ceildiv(K, block_K)
            T.clear(acc)
            for step in T.Pipelined(steps, num_stages=stages):
                T.copy(A[m, step * block_K], a)
                T.copy(B[n, step * block_K], b)
                T.gemm(a, b, acc, transpose_B=True)
            T.copy(acc, C[m, n])

    return main
