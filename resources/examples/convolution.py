"""Convolution

A 3 x 3 convolution is a GEMM whose rows are the image's patches.
`T.im2col` gathers one tile of them at a time, with zeros for padding.

Select the `T.im2col` line. Its loads are masked at the image's edges,
while the filters, a plain matrix, come by TMA.
"""
# warpglass: batch=2 side=16 channels=32 filters=64
import tilelang.language as T


def convolution(batch, side, channels, filters, tile=64, depth=32):
    pixels, taps = batch * side * side, 9 * channels

    @T.prim_func
    def main(
        Image: T.Tensor((batch, side, side, channels), "float16"),
        Filters: T.Tensor((taps, filters), "float16"),
        Out: T.Tensor((pixels, filters), "float16"),
    ):
        grid = T.ceildiv(pixels, tile), T.ceildiv(filters, tile)
        with T.Kernel(*grid, threads=128) as (row, column):
            patches = T.alloc_shared((tile, depth), "float16")
            weights = T.alloc_shared((depth, tile), "float16")
            total = T.alloc_fragment((tile, tile), "float32")
            T.clear(total)
            for k in T.Pipelined(T.ceildiv(taps, depth), num_stages=2):
                T.im2col(Image, patches, row, k, 3, 1, 1, 1)
                T.copy(Filters[k * depth, column * tile], weights)
                T.gemm(patches, weights, total)
            T.copy(total, Out[row * tile, column * tile])

    return main
