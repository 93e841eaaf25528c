"""Kernels whose launch plans have all that a launcher must follow."""
import tilelang
import tilelang.language as T


@tilelang.jit
def project(A, scale: T.float32, B):
    """Two kernels with scratch between them; the first has a variant with tensor maps, and a general one."""
    M, K = T.dynamic("M"), T.dynamic("K")
    A: T.Tensor((M, K), "float16")
    B: T.Tensor((64, K), "float16")
    C = T.empty((M, 64), "float32")
    Sums = T.alloc_global((M, 64), "float32")
    with T.Kernel(T.ceildiv(M, 64), threads=128) as block:
        a = T.alloc_shared((64, 64), "float16")
        b = T.alloc_shared((64, 64), "float16")
        c = T.alloc_fragment((64, 64), "float32")
        T.clear(c)
        for k in T.Pipelined(T.ceildiv(K, 64), num_stages=2):
            T.copy(A[block * 64, k * 64], a)
            T.copy(B[0, k * 64], b)
            T.gemm(a, b, c, transpose_B=True)
        T.copy(c, Sums[block * 64, 0])
    with T.Kernel(M, threads=64) as row:
        for j in T.Parallel(64):
            C[row, j] = Sums[row, j] * scale
    return C


@tilelang.jit(out_idx=[1])
def nibbles():
    rows = T.dynamic("rows")

    @T.prim_func
    def main(X: T.Tensor((rows * 2 + 1, 512), "int4"), Y: T.Tensor((rows * 2 + 1, 512), "int4")):
        with T.Kernel(T.ceildiv(rows * 2 + 1, 8), threads=128) as block:
            staged = T.alloc_shared((8, 512), "int4")
            T.copy(X[block * 8, 0], staged)
            T.copy(staged, Y[block * 8, 0])

    return main


@tilelang.jit(out_idx=[0])
def tally():
    """A result that is added to, a size that no argument gives, and names that a launcher also uses."""
    bins = T.dynamic("bins")

    @T.prim_func
    def main(call: T.Tensor((bins,), "float32"), torch: T.Tensor((128,), "int32"), stream: T.float16):
        with T.Kernel(1, threads=128):
            for i in T.Parallel(128):
                T.atomic_add(call[torch[i]], stream)

    return main


@tilelang.jit(out_idx=[1])
def strided():
    rows, pitch = T.dynamic("rows"), T.dynamic("pitch")

    @T.prim_func
    def main(X: T.StridedTensor((rows, 32), (pitch, 1), "float32"), Y: T.Tensor((rows, 32), "float32")):
        with T.Kernel(rows, threads=32) as row:
            for j in T.Parallel(32):
                Y[row, j] = X[row, j] + 1

    return main


@tilelang.jit(out_idx=[2])
def product(M=4096, N=2048, K=512):
    """Large enough for persistent blocks and clusters."""

    @T.prim_func
    def main(A: T.Tensor((M, K), "float16"), B: T.Tensor((N, K), "float16"), C: T.Tensor((M, N), "float16")):
        with T.Kernel(N // 256, M // 128, threads=256) as (x, y):
            a = T.alloc_shared((128, 64), "float16")
            b = T.alloc_shared((256, 64), "float16")
            c = T.alloc_fragment((128, 256), "float32")
            T.clear(c)
            for k in T.Pipelined(K // 64, num_stages=4):
                T.copy(A[y * 128, k * 64], a)
                T.copy(B[x * 256, k * 64], b)
                T.gemm(a, b, c, transpose_B=True)
            T.copy(c, C[y * 128, x * 256])

    return main
