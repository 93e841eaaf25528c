import tilelang.language as T


def row_reduce(rows, width, op, threads=64):
    @T.prim_func
    def main(X: T.Tensor((rows, width), "float32"), Y: T.Tensor((rows,), "float32")):
        with T.Kernel(1, threads=threads):
            x = T.alloc_fragment((rows, width), "float32")
            y = T.alloc_fragment((rows,), "float32")
            T.copy(X, x)
            (T.reduce_sum if op == "sum" else T.reduce_max)(x, y, dim=1)
            T.copy(y, Y)

    return main


def add_in_place(length, tile=1024):
    @T.prim_func
    def main(X: T.Tensor((length,), "float16"), Y: T.Tensor((length,), "float32")):
        with T.Kernel(T.ceildiv(length, tile), threads=32) as block:
            for i in T.Parallel(tile):
                Y[block * tile + i] += X[block * tile + i]

    return main


def window_sums(step, rows=40, width=64):
    """Each tile starts a row above the tensor's, so the first and the last hang over its ends."""

    @T.prim_func
    def main(X: T.Tensor((rows * step, width), "float32"), Y: T.Tensor((16, width), "float32")):
        with T.Kernel(1, threads=128):
            x = T.alloc_shared((16, width), "float32")
            y = T.alloc_fragment((16, width), "float32")
            T.clear(y)
            for k in T.Pipelined(3, num_stages=2):
                for i, j in T.Parallel(16, width):
                    x[i, j] = X[(k * 16 + i - 1) * step, j]
                for i, j in T.Parallel(16, width):
                    y[i, j] += x[i, j]
            T.copy(y, Y)

    return main


def mapped(rows=16, threads=32, in_fragment=False, function=lambda x: -x):
    """Each thread takes rows * 256 / threads elements."""

    @T.prim_func
    def main(X: T.Tensor((rows, 256), "float32"), Y: T.Tensor((rows, 256), "float32")):
        with T.Kernel(1, threads=threads):
            result = T.alloc_fragment((rows, 256), "float32") if in_fragment else Y
            for i, j in T.Parallel(rows, 256):
                result[i, j] = function(X[i, j])
            if in_fragment:
                T.copy(result, Y)

    return main
