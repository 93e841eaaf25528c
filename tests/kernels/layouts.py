"""Small kernels whose layouts the tests of the layout command and the panels look at."""
import tilelang.language as T


def multiply(M=64, N=64, K=64, depth=128, dtype="float16", accum="float32", threads=128):
    @T.prim_func
    def main(A: T.Tensor((4 * M, depth), dtype), B: T.Tensor((4 * N, depth), dtype),
             C: T.Tensor((4 * M, 4 * N), accum)):
        with T.Kernel(4, 4, threads=threads) as (p, q):
            a = T.alloc_shared((M, K), dtype)
            b = T.alloc_shared((N, K), dtype)
            acc = T.alloc_fragment((M, N), accum)
            T.clear(acc)
            for step in T.Pipelined(T.ceildiv(depth, K), num_stages=2):
                T.copy(A[p * M, step * K], a)
                T.copy(B[q * N, step * K], b)
                T.gemm(a, b, acc, transpose_B=True)
            T.copy(acc, C[p * M, q * N])

    return main


def nibbles(length=128, dtype="int4"):
    @T.prim_func
    def main(A: T.Tensor((length,), dtype), B: T.Tensor((length,), dtype)):
        with T.Kernel(1, threads=128):
            staged = T.alloc_shared((length,), dtype)
            T.copy(A, staged)
            T.copy(staged, B)

    return main


def transpose():
    @T.prim_func
    def main(A: T.Tensor((2, 32, 32), "float32"), B: T.Tensor((2, 32, 32), "float32")):
        with T.Kernel(1, threads=128):
            staged = T.alloc_shared((2, 32, 32), "float32")
            T.copy(A, staged)
            for h, j, i in T.Parallel(2, 32, 32):
                B[h, j, i] = staged[h, i, j]

    return main


def row_sums():
    @T.prim_func
    def main(X: T.Tensor((8, 64), "float32"), Y: T.Tensor((8,), "float32")):
        with T.Kernel(1, threads=128):
            x = T.alloc_fragment((8, 64), "float32")
            total = T.alloc_fragment((8,), "float32")
            T.copy(X, x)
            T.reduce_sum(x, total, dim=1)
            T.copy(total, Y)

    return main


def sparse():
    @T.prim_func
    def main(Kept: T.Tensor((16, 16), "float16"), E: T.Tensor((16, 4), "uint8"),
             B: T.Tensor((32, 8), "float16"), C: T.Tensor((16, 8), "float32")):
        with T.Kernel(1, threads=32):
            kept = T.alloc_shared((16, 16), "float16")
            positions = T.alloc_shared((16, 4), "uint8")
            b = T.alloc_shared((32, 8), "float16")
            acc = T.alloc_fragment((16, 8), "float32")
            T.copy(Kept, kept)
            T.copy(E, positions)
            T.copy(B, b)
            T.clear(acc)
            T.gemm_sp(kept, positions, b, acc)
            T.copy(acc, C)

    return main


def any_depth():
    K = T.dynamic("K")

    @T.prim_func
    def main(A: T.Tensor((64, K), "float16"), B: T.Tensor((64, K), "float16"), C: T.Tensor((64, 64), "float32")):
        with T.Kernel(1, threads=128):
            a = T.alloc_shared((64, 64), "float16")
            b = T.alloc_shared((64, 64), "float16")
            acc = T.alloc_fragment((64, 64), "float32")
            T.clear(acc)
            for step in T.Pipelined(T.ceildiv(K, 64), num_stages=2):
                T.copy(A[0, step * 64], a)
                T.copy(B[0, step * 64], b)
                T.gemm(a, b, acc, transpose_B=True)
            T.copy(acc, C)

    return main
