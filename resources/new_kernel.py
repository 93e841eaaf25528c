import tilelang
import tilelang.language as T


@tilelang.jit(out_idx=[-1])
def add(M=256, N=256, block_M=32, block_N=64, dtype="float16"):
    @T.prim_func
    def main(
        A: T.Tensor((M, N), dtype),
        B: T.Tensor((M, N), dtype),
        C: T.Tensor((M, N), dtype),
    ):
        columns, rows = T.ceildiv(N, block_N), T.ceildiv(M, block_M)
        with T.Kernel(columns, rows, threads=128) as (column, row):
            for i, j in T.Parallel(block_M, block_N):
                m, n = row * block_M + i, column * block_N + j
                C[m, n] = A[m, n] + B[m, n]

    return main
