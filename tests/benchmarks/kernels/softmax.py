"""Softmax over rows that fit in a block's registers."""
import tilelang.language as T


def softmax(rows, width, dtype="float16", block_rows=1, threads=128):
    @T.prim_func
    def main(X: T.Tensor((rows, width), dtype), Y: T.Tensor((rows, width), dtype)):
        with T.Kernel(T.ceildiv(rows, block_rows), threads=threads) as block:
            x = T.alloc_fragment((block_rows, width), "float32")
            top = T.alloc_fragment((block_rows,), "float32")
            total = T.alloc_fragment((block_rows,), "float32")
            T.copy(X[block * block_rows, 0], x)
            T.reduce_max(x, top, dim=1)
            for i, j in T.Parallel(block_rows, width):
                x[i, j] = T.exp(x[i, j] - top[i])
            T.reduce_sum(x, total, dim=1)
            for i, j in T.Parallel(block_rows, width):
                x[i, j] *= 1 / total[i]
            T.copy(x, Y[block * block_rows, 0])

    return main
