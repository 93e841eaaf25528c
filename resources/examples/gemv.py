"""GEMV, a warp to a row

A matrix times a vector, written thread by thread. Each lane sums its
share of a row, and shuffles add up the 32 shares.

There are no tiles here for the compiler to lay out: the kernel itself
gives neighbouring values to neighbouring lanes. In the CUDA, look for
the five shuffles that `T.warp_reduce_sum` becomes.
"""
# warpglass: M=64 K=1024
import tilelang.language as T


def gemv(M, K, warps=4):
    @T.prim_func
    def main(
        A: T.Tensor((M, K), "float16"),
        X: T.Tensor((K,), "float16"),
        Y: T.Tensor((M,), "float32"),
    ):
        with T.Kernel(T.ceildiv(M, warps), threads=32 * warps) as block:
            thread = T.get_thread_binding()
            row, lane = block * warps + thread // 32, thread % 32
            share = T.alloc_var("float32", init=0)
            for step in T.serial(T.ceildiv(K, 32)):
                # Past the edge a read gives 0, and a store is skipped.
                k = step * 32 + lane
                share += T.float32(A[row, k]) * T.float32(X[k])
            total = T.warp_reduce_sum(share)
            if lane == 0:
                Y[row] = total

    return main
