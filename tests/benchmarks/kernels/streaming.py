"""Kernels whose tensors are large for their work, to measure what a run takes of the host's memory."""
import tilelang.language as T


def scale(dtype, N, tile=4096):
    """Wide stores."""
    @T.prim_func
    def main(A: T.Tensor((N,), dtype), B: T.Tensor((N,), dtype)):
        with T.Kernel(N // tile, threads=128) as bx:
            for i in T.Parallel(tile):
                B[bx * tile + i] = T.cast(A[bx * tile + i], "float32") * 0.3

    return main


def in_place(dtype, N, blocks=4096):
    """Each thread loads and stores one element at a time, and every value has a bound."""
    @T.prim_func
    def main(A: T.Tensor((N,), dtype)):
        with T.Kernel(blocks, threads=128) as bx:
            for step in T.serial(N // blocks // 128):
                i = (bx * (N // blocks // 128) + step) * 128 + T.get_thread_binding()
                A[i] = T.tanh(T.cast(A[i], "float32"))

    return main


def columns(dtype, N, width=8192):
    """Each block walks down its own columns, so it touches every row."""
    @T.prim_func
    def main(A: T.Tensor((N // width, width), dtype)):
        with T.Kernel(width // 128, threads=128) as bx:
            for row in T.serial(N // width):
                j = bx * 128 + T.get_thread_binding()
                A[row, j] = T.cast(A[row, j], "float32") * 0.3

    return main
