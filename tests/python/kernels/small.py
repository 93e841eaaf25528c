"""The kernels of the Python package's tests."""
import tilelang
import tilelang.language as T
from small_constants import STEP


@tilelang.jit(out_idx=[-1])
def scale(dtype="float32"):
    n = T.dynamic("n")

    @T.prim_func
    def main(X: T.Tensor((n,), dtype), factor: T.float32, Y: T.Tensor((n,), dtype)):
        with T.Kernel(T.ceildiv(n, 32), threads=32) as block:
            for i in T.Parallel(32):
                Y[block * 32 + i] = X[block * 32 + i] * factor

    return main


def bump(n=32):
    @T.prim_func
    def main(X: T.Tensor((n,), "int32")):
        with T.Kernel(1, threads=32):
            for i in T.Parallel(n):
                X[i] += STEP

    return main


@tilelang.jit(out_idx=[1, 2])
def total(n=32):
    @T.prim_func
    def main(X: T.Tensor((n,), "float32"), Sum: T.Tensor((1,), "float32"), Twice: T.Tensor((n,), "float32")):
        with T.Kernel(1, threads=32):
            for i in T.Parallel(n):
                T.atomic_add(Sum[0], X[i])
                Twice[i] = 2 * X[i]

    return main


def convert(source, target, rows=2, columns=32):
    @T.prim_func
    def main(X: T.Tensor((rows, columns), source), Y: T.Tensor((rows, columns), target)):
        with T.Kernel(1, threads=32):
            for i, j in T.Parallel(rows, columns):
                Y[i, j] = X[i, j]

    return main


def lazy(n=32):
    @T.prim_func
    def main(Y: T.Tensor((n,), "int32")):
        with T.Kernel(1, threads=32):
            for i in T.Parallel(n // 2):
                Y[i] = i  # half

    return main


def refused(why="no"):
    assert False, why  # always
    @T.prim_func
    def main(Y: T.Tensor((1,), "int32")):
        with T.Kernel(1, threads=32):
            Y[0] = 1

    return main
