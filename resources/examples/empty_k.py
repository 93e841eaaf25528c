"""A GEMM whose K is 0

K is known only at launch, and here it is 0. The pipeline issues no load
and waits for none, so D is `beta * C`.

`scaled_gemm` is compiled once for every K. The path shows its guard,
and the Run panel the variant that was taken; set `K` to 128 and the
CUDA stays the same. Then pick the kernel `handshake`, whose barriers
are written by hand. With K = 0 its consumer waits for a load that never
comes, and the run ends with a `deadlock` at that line.

Target: sm_90a
"""
# warpglass: M=256 N=256 K=0 alpha=1.25 beta=-0.5
import tilelang
import tilelang.language as T

M, N, K = T.dynamic("M"), T.dynamic("N"), T.dynamic("K")


@tilelang.jit
def scaled_gemm(tile=64, dtype="float16"):
    @T.prim_func
    def main(
        A: T.Tensor((M, K), dtype),
        B: T.Tensor((N, K), dtype),
        C: T.Tensor((M, N), "float32"),
        D: T.Tensor((M, N), "float32"),
        alpha: T.float32,
        beta: T.float32,
    ):
        rows, columns = T.ceildiv(M, tile), T.ceildiv(N, tile)
        with T.Kernel(rows, columns, threads=128) as (p, q):
            a = T.alloc_shared((tile, 64), dtype)
            b = T.alloc_shared((tile, 64), dtype)
            acc = T.alloc_fragment((tile, tile), "float32")
            m, n = p * tile, q * tile
            T.clear(acc)
            for step in T.Pipelined(T.ceildiv(K, 64), num_stages=3):
                T.copy(A[m, step * 64], a)
                T.copy(B[n, step * 64], b)
                T.gemm(a, b, acc, transpose_B=True)
            for i, j in T.Parallel(tile, tile):
                old = C[m + i, n + j]
                D[m + i, n + j] = alpha * acc[i, j] + beta * old

    return main


@tilelang.jit
def handshake():
    @T.prim_func
    def main(
        A: T.Tensor((64, K), "float16"),
        B: T.Tensor((64, K), "float16"),
        C: T.Tensor((64, 64), "float32"),
    ):
        with T.Kernel(1, threads=256):
            a = T.alloc_shared((64, 64), "float16")
            b = T.alloc_shared((64, 64), "float16")
            acc = T.alloc_fragment((64, 64), "float32")
            loaded = T.alloc_barrier(arrive_count=128)
            used = T.alloc_barrier(arrive_count=128)
            steps = T.ceildiv(K, 64)
            with T.ws(0):
                for step in T.serial(steps):
                    T.barrier_wait(used, (step + 1) % 2)
                    T.tma_copy(A[0, step * 64], a, barrier=loaded)
                    T.tma_copy(B[0, step * 64], b, barrier=loaded)
                    T.barrier_arrive(loaded)
            with T.ws(1):
                T.clear(acc)
                T.barrier_wait(loaded, 0)  # assumes one step
                for step in T.serial(steps):
                    T.barrier_wait(loaded, step % 2)
                    T.gemm(a, b, acc, transpose_B=True)
                    T.barrier_arrive(used)
                T.copy(acc, C)

    return main


if __name__ == "__main__":
    scaled_gemm()
