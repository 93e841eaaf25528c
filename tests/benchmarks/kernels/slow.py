"""Slow kernels. advice.py applies the fix that the estimate offers for each."""
import tilelang.language as T


def product(M, N, K, bm, bn, bk, threads, stages):
    @T.prim_func
    def main(A: T.Tensor((M, K), "float16"), B: T.Tensor((N, K), "float16"), C: T.Tensor((M, N), "float16")):
        with T.Kernel(T.ceildiv(N, bn), T.ceildiv(M, bm), threads=threads) as (x, y):
            a = T.alloc_shared((bm, bk), "float16")
            b = T.alloc_shared((bn, bk), "float16")
            acc = T.alloc_fragment((bm, bn), "float32")
            T.clear(acc)
            for k in T.Pipelined(K // bk, num_stages=stages):
                T.copy(A[y * bm, k * bk], a)
                T.copy(B[x * bn, k * bk], b)
                T.gemm(a, b, acc, transpose_B=True)
            T.copy(acc, C[y * bm, x * bn])

    return main


def idle_multiprocessors(rows=1024, M=8192, N=4096):
    @T.prim_func
    def main(X: T.Tensor((M, N), "float16"), Y: T.Tensor((M, N), "float16")):
        with T.Kernel(M // rows, threads=256) as block:
            held = T.alloc_fragment((rows, 64), "float16")
            for k in T.serial(N // 64):
                T.copy(X[block * rows, k * 64], held)
                T.copy(held, Y[block * rows, k * 64])

    return main


def sectors(columns=4, M=8192, N=4096):
    @T.prim_func
    def main(X: T.Tensor((M, N), "float16"), Y: T.Tensor((M, N), "float16")):
        with T.Kernel(N // columns, M // 512, threads=256) as (x, y):
            held = T.alloc_fragment((512, columns), "float16")
            T.copy(X[y * 512, x * columns], held)
            T.copy(held, Y[y * 512, x * columns])

    return main


def narrow_accesses(width=256, M=1056, N=1 << 16):
    @T.prim_func
    def main(X: T.Tensor((M, N), "uint8"), Y: T.Tensor((M, N), "uint8")):
        with T.Kernel(M, threads=256) as row:
            held = T.alloc_fragment((width,), "uint8")
            for k in T.serial(N // width):
                T.copy(X[row, k * width], held)
                T.copy(held, Y[row, k * width])

    return main


def bank_conflicts(blocks=2112):
    @T.prim_func
    def main(X: T.Tensor((33, 64), "float32"), Y: T.Tensor((blocks, 256), "float32")):
        with T.Kernel(blocks, threads=256) as block:
            table = T.alloc_shared((33, 64), "float32")
            thread, total = T.get_thread_binding(), T.alloc_var("float32", 0)
            T.copy(X, table)
            for step in T.serial(256):
                total += table[thread % 32, step * 3 % 64]
            Y[block, thread] = total

    return main


def conversion(threads=128, blocks=4224):
    """The first product is split among the warps by columns, and each warp needs all of it for the second."""

    @T.prim_func
    def main(Q: T.Tensor((blocks * 16, 32), "float16"), K: T.Tensor((64, 32), "float16"),
             Y: T.Tensor((blocks * 16, 32), "float32")):
        with T.Kernel(blocks, threads=threads) as block:
            q = T.alloc_shared((16, 32), "float16")
            k = T.alloc_shared((64, 32), "float16")
            s = T.alloc_fragment((16, 64), "float32")
            p = T.alloc_fragment((16, 64), "float16")
            out = T.alloc_fragment((16, 32), "float32")
            T.copy(Q[block * 16, 0], q)
            T.copy(K, k)
            T.clear(s)
            T.clear(out)
            for _ in T.serial(32):
                T.gemm(q, k, s, transpose_B=True)
                T.copy(s, p)
                T.gemm(p, k, out)
            T.copy(out, Y[block * 16, 0])

    return main
