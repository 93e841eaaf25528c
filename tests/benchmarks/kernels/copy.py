"""A copy through shared memory, of any dtype."""
import tilelang.language as T


def copy(rows, width, dtype="int4", block_rows=1, threads=256):
    @T.prim_func
    def main(X: T.Tensor((rows, width), dtype), Y: T.Tensor((rows, width), dtype)):
        with T.Kernel(T.ceildiv(rows, block_rows), threads=threads) as block:
            staged = T.alloc_shared((block_rows, width), dtype)
            T.copy(X[block * block_rows, 0], staged)
            T.copy(staged, Y[block * block_rows, 0])

    return main
