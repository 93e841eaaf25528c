"""Softmax over rows of any width

The width is known only at launch. One pass keeps a running maximum and
sum, a chunk at a time, and a second writes the result.

The path shows two variants of each copy of a tensor: 16-byte pieces
where the width is a multiple of 4, and 4-byte pieces elsewhere. Set
`width` to 601: the CUDA stays the same, and the run takes the other
variant.
"""
# warpglass: rows=64 width=600
import tilelang.language as T


def softmax(rows, tile=8, chunk=256):
    width = T.dynamic("width")

    @T.prim_func
    def main(
        X: T.Tensor((rows, width), "float32"),
        Y: T.Tensor((rows, width), "float32"),
    ):
        with T.Kernel(T.ceildiv(rows, tile), threads=128) as block:
            x = T.alloc_fragment((tile, chunk), "float32")
            top = T.alloc_fragment((tile,), "float32")
            old = T.alloc_fragment((tile,), "float32")
            total = T.alloc_fragment((tile,), "float32")
            hidden = -T.infinity("float32")
            steps = T.ceildiv(width, chunk)
            T.fill(top, hidden)
            T.clear(total)
            for step in T.serial(steps):
                T.copy(X[block * tile, step * chunk], x)
                # Past the edge a copy reads 0, which would count.
                for i, j in T.Parallel(tile, chunk):
                    if step * chunk + j >= width:
                        x[i, j] = hidden
                T.copy(top, old)
                T.reduce_max(x, top, dim=1, clear=False)
                for i in T.Parallel(tile):
                    total[i] *= T.exp(old[i] - top[i])
                for i, j in T.Parallel(tile, chunk):
                    x[i, j] = T.exp(x[i, j] - top[i])
                T.reduce_sum(x, total, dim=1, clear=False)
            for step in T.serial(steps):
                T.copy(X[block * tile, step * chunk], x)
                for i, j in T.Parallel(tile, chunk):
                    x[i, j] = T.exp(x[i, j] - top[i]) / total[i]
                T.copy(x, Y[block * tile, step * chunk])

    return main
