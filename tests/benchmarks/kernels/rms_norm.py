"""RMS norm with a weight, over rows that fit in a block's registers."""
import tilelang.language as T


def rms_norm(rows, width, dtype="float16", block_rows=1, threads=128, epsilon=1e-6):
    @T.prim_func
    def main(X: T.Tensor((rows, width), dtype), Weight: T.Tensor((width,), dtype), Y: T.Tensor((rows, width), dtype)):
        with T.Kernel(T.ceildiv(rows, block_rows), threads=threads) as block:
            x = T.alloc_fragment((block_rows, width), "float32")
            squares = T.alloc_fragment((block_rows, width), "float32")
            total = T.alloc_fragment((block_rows,), "float32")
            T.copy(X[block * block_rows, 0], x)
            for i, j in T.Parallel(block_rows, width):
                squares[i, j] = x[i, j] * x[i, j]
            T.reduce_sum(squares, total, dim=1)
            for i, j in T.Parallel(block_rows, width):
                x[i, j] *= T.rsqrt(total[i] / width + epsilon) * Weight[j]
            T.copy(x, Y[block * block_rows, 0])

    return main
