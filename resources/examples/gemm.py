"""A pipelined GEMM.

The multiply at the heart of most kernels. Change the target or a tile size, and watch the instructions, the
layouts and the code follow.
"""

# warpglass: M=1024 N=1024 K=1024
import tilelang
import tilelang.language as T


@tilelang.jit(out_idx=[-1])
def gemm(M, N, K, block_M=128, block_N=128, block_K=64, threads=128, stages=3,
         dtype="float16", accum="float32", out="float32", trans_A=False, trans_B=True):
    a_shape, a_tile = ((K, M), (block_K, block_M)) if trans_A else ((M, K), (block_M, block_K))
    b_shape, b_tile = ((N, K), (block_N, block_K)) if trans_B else ((K, N), (block_K, block_N))

    @T.prim_func
    def main(A: T.Tensor(a_shape, dtype), B: T.Tensor(b_shape, dtype), C: T.Tensor((M, N), out)):
        with T.Kernel(T.ceildiv(N, block_N), T.ceildiv(M, block_M), threads=threads) as (column, row):
            a = T.alloc_shared(a_tile, dtype)
            b = T.alloc_shared(b_tile, dtype)
            acc = T.alloc_fragment((block_M, block_N), accum)
            m, n = row * block_M, column * block_N
            T.clear(acc)
            for step in T.Pipelined(T.ceildiv(K, block_K), num_stages=stages):
                if trans_A:
                    T.copy(A[step * block_K, m], a)
                else:
                    T.copy(A[m, step * block_K], a)
                if trans_B:
                    T.copy(B[n, step * block_K], b)
                else:
                    T.copy(B[step * block_K, n], b)
                T.gemm(a, b, acc, transpose_A=trans_A, transpose_B=trans_B)
            T.copy(acc, C[m, n])

    return main
