"""C = A @ B.T for a 2:4 sparse A: its kept values, and a nibble of E for each four columns."""

# warpglass: M=8192 N=8192 K=8192
import tilelang.language as T


def sparse_gemm(M, N, K, dtype="float16", block_M=256, block_N=128, block_K=128, threads=256, stages=3):
    @T.prim_func
    def main(Kept: T.Tensor((M, K // 2), dtype), E: T.Tensor((M, K // 16), "uint16"),
             B: T.Tensor((N, K), dtype), C: T.Tensor((M, N), dtype)):
        with T.Kernel(T.ceildiv(N, block_N), T.ceildiv(M, block_M), threads=threads) as (column, row):
            kept = T.alloc_shared((block_M, block_K // 2), dtype)
            positions = T.alloc_shared((block_M, block_K // 16), "uint16")
            b = T.alloc_shared((block_N, block_K), dtype)
            acc = T.alloc_fragment((block_M, block_N), "float32")
            T.clear(acc)
            for step in T.Pipelined(T.ceildiv(K, block_K), num_stages=stages):
                k = step * block_K
                T.copy(Kept[row * block_M, k // 2], kept)
                T.copy(E[row * block_M, k // 16], positions)
                T.copy(B[column * block_N, k], b)
                T.gemm_sp(kept, positions, b, acc, transpose_B=True)
            T.copy(acc, C[row * block_M, column * block_N])

    return main
