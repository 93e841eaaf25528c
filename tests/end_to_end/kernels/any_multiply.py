"""One tile of each kind of multiply, in any dtypes."""
import tilelang.language as T


def dense(a_dtype, b_dtype, accum, M=64, N=16, K=256):
    @T.prim_func
    def main(A: T.Tensor((M, K), a_dtype), B: T.Tensor((N, K), b_dtype), C: T.Tensor((M, N), accum)):
        with T.Kernel(1, threads=128):
            a = T.alloc_shared((M, K), a_dtype)
            b = T.alloc_shared((N, K), b_dtype)
            acc = T.alloc_fragment((M, N), accum)
            T.copy(A, a)
            T.copy(B, b)
            T.gemm(a, b, acc, transpose_B=True, clear_accum=True)
            T.copy(acc, C)

    return main


def sparse(a_dtype, b_dtype, accum, M=64, N=16, K=128, e_dtype="uint8", e_columns=16, trans_B=True):
    b_shape = (N, K) if trans_B else (K, N)

    @T.prim_func
    def main(A: T.Tensor((M, K // 2), a_dtype), E: T.Tensor((M, e_columns), e_dtype),
             B: T.Tensor(b_shape, b_dtype), C: T.Tensor((M, N), accum)):
        with T.Kernel(1, threads=128):
            a = T.alloc_shared((M, K // 2), a_dtype)
            e = T.alloc_shared((M, e_columns), e_dtype)
            b = T.alloc_shared(b_shape, b_dtype)
            acc = T.alloc_fragment((M, N), accum)
            T.copy(A, a)
            T.copy(E, e)
            T.copy(B, b)
            T.gemm_sp(a, e, b, acc, transpose_B=trans_B, clear_accum=True)
            T.copy(acc, C)

    return main


def block_scaled(a_dtype, b_dtype, accum="float32", block=32, M=32, N=16):
    """D = A @ B.T + 2 * C, with scales for each block of K, and K known only at launch."""
    K = T.dynamic("K")
    scale = "float8_e4m3" if block == 16 else "float8_e8m0"
    count = 64 // block

    @T.prim_func
    def main(A: T.Tensor((M, K), a_dtype), B: T.Tensor((N, K), b_dtype),
             ScaleA: T.Tensor((M, K // block), scale), ScaleB: T.Tensor((N, K // block), scale),
             C: T.Tensor((M, N), accum), D: T.Tensor((M, N), accum)):
        with T.Kernel(1, threads=64):
            a = T.alloc_shared((M, 64), a_dtype)
            b = T.alloc_shared((N, 64), b_dtype)
            scale_a = T.alloc_shared((M, count), scale)
            scale_b = T.alloc_shared((N, count), scale)
            acc = T.alloc_fragment((M, N), accum)
            T.clear(acc)
            for step in T.Pipelined(T.ceildiv(K, 64), num_stages=2):
                T.copy(A[0, step * 64], a)
                T.copy(B[0, step * 64], b)
                T.copy(ScaleA[0, step * count], scale_a)
                T.copy(ScaleB[0, step * count], scale_b)
                T.mma_gemm_blockscaled(a, b, acc, scale_a, scale_b, transpose_B=True, k_start=0,
                                       sf_a_granularity_k=block, sf_b_granularity_k=block)
            for i, j in T.Parallel(M, N):
                D[i, j] = acc[i, j] + C[i, j] + C[i, j]

    return main
