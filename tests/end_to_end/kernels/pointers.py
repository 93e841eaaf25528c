"""Tensors of pointers."""

import tilelang.language as T


def rows_in_turn(width=6):
    rows = T.dynamic("rows")

    @T.prim_func
    def main(X: T.Tensor((3,), T.ptr), Y: T.Tensor[(3,), T.ptr], Unused: T.Tensor((0,), T.ptr)):
        with T.Kernel(3, threads=32) as block:
            slot = T.alloc_var("int32", (block + 1) % 3)
            x = T.make_tensor(X[slot], (rows, width), "int32")
            slot = 0
            y = T.make_tensor(Y[block], (rows, width), "int32")
            for i, j in T.Parallel(8, y.shape[1]):
                y[i, j] = x[i + 1, j] + 100

    return main


def grouped():
    @T.prim_func
    def main(A: T.Tensor((2,), T.ptr), B: T.Tensor((64, 64), "float16"), C: T.Tensor((2,), T.ptr)):
        with T.Kernel(2, threads=128) as group:
            left = T.make_tensor(A[group], (40, 64), "float16")
            a, b = T.alloc_shared((64, 32), "float16"), T.alloc_shared((64, 32), "float16")
            c = T.alloc_fragment((64, 64), "float32")
            T.clear(c)
            for k in T.Pipelined(2, num_stages=2):
                T.copy(left[0, k * 32], a)
                T.copy(B[0, k * 32], b)
                T.gemm(a, b, c, transpose_B=True)
            T.copy(c, T.make_tensor(C[group], (40, 64), "float32")[0, 0])

    return main
