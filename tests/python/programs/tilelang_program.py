"""Calls TileLang kernels, and saves PyTorch's result of each as KERNEL.npy. With no GPU each call fails."""

import numpy
import tilelang
import tilelang.language as T
import torch

TARGET = "auto" if torch.cuda.is_available() else {"kind": "cuda", "arch": "sm_90a"}


@tilelang.jit(out_idx=[-1], target=TARGET)
def product(M=128, N=128, K=192):
    @T.prim_func
    def main(
        A: T.Tensor((M, K), "float16"), B: T.Tensor((K, N), "float16"), out: T.Tensor((M, N), "float32")
    ):
        with T.Kernel(N // 64, M // 64, threads=128) as (x, y):
            a = T.alloc_shared((64, 64), "float16")
            b = T.alloc_shared((64, 64), "float16")
            total = T.alloc_fragment((64, 64), "float32")
            T.clear(total)
            for k in T.Pipelined(K // 64, num_stages=2):
                T.copy(A[y * 64, k * 64], a)
                T.copy(B[k * 64, x * 64], b)
                T.gemm(a, b, total)
            T.copy(total, out[y * 64, x * 64])

    return main


@tilelang.jit(target=TARGET)
def reversed_sum(X, out, step: T.float32):
    count = T.dynamic("count")
    X: T.Tensor((count,), "float32")
    out: T.Tensor((count,), "float32")
    with T.Kernel(T.ceildiv(count, 128), threads=128) as block:
        for i in T.Parallel(128):
            X[block * 128 + i] += step
    with T.Kernel(T.ceildiv(count, 64), threads=64) as block:
        for i in T.Parallel(64):
            if block * 64 + i < count:
                out[block * 64 + i] = X[count - 1 - block * 64 - i]


def through_scratch(count=128):
    @T.prim_func
    def main(X: T.Tensor((count,), "float32"), out: T.Tensor((count,), "float32")):
        doubled = T.alloc_global((count,), "float32")
        with T.Kernel(1, threads=128):
            for i in T.Parallel(count):
                doubled[i] = X[i] * 2
        with T.Kernel(1, threads=128):
            for i in T.Parallel(count):
                out[i] = doubled[count - 1 - i]

    return main


def convolved(side=16, stride=2):
    pixels = (side // stride) ** 2

    @T.prim_func
    def main(
        X: T.Tensor((1, side, side, 32), "float16"),
        W: T.Tensor((9 * 32, 64), "float16"),
        out: T.Tensor((pixels, 64), "float32"),
    ):
        with T.Kernel(pixels // 64, threads=128) as row:
            patches = T.alloc_shared((64, 32), "float16")
            weights = T.alloc_shared((32, 64), "float16")
            total = T.alloc_fragment((64, 64), "float32")
            T.clear(total)
            for k in T.Pipelined(9, num_stages=2):
                T.im2col(X, patches, row, k, 3, stride, 1, 1)
                T.copy(W[k * 32, 0], weights)
                T.gemm(patches, weights, total)
            T.copy(total, out[row * 64, 0])

    return main


def main():
    device = "cuda" if torch.cuda.is_available() else "cpu"

    def values(*shape, dtype=torch.float32):
        return torch.randint(-4, 5, shape, device=device).to(dtype)

    def check(name, call, expected):
        numpy.save(name, expected.cpu().numpy())
        try:
            result = call()
        except Exception:
            if device == "cpu":
                return
            raise
        assert torch.equal(result, expected), name

    a, b = values(128, 192, dtype=torch.half), values(192, 128, dtype=torch.half)
    check("product", lambda: product()(a, b), a.float() @ b.float())

    x, out = values(300), values(300)
    check("reversed_sum", lambda: (reversed_sum(x, out, 0.5), out)[1], (x + 0.5).flip(0))


if __name__ == "__main__":
    main()
