"""Calls Triton kernels, and saves PyTorch's result of each as KERNEL.npy. With no GPU none runs."""

import sys
from types import SimpleNamespace

import numpy
import torch
import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.tools.tensor_descriptor import TensorDescriptor


@triton.autotune(
    [triton.Config({"BLOCK": n}) for n in (128, 256)], ["count"], do_bench=lambda f, **_: [f() or 1] * 3
)
@triton.jit
def scaled(x, unused, out, count, factor, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + at, tl.load(x + at, at < count).to(tl.float32) * factor, at < count)


@triton.jit
def row_sums(x, out, strides, WIDTH: tl.constexpr):
    row = tl.program_id(0)
    tl.store(out + row, tl.sum(tl.load(x + row * strides[0] + tl.arange(0, WIDTH) * strides[1]), 0))


@triton.jit
def product(a, b, out, K, N: tl.constexpr):
    row, column = tl.program_id(0) * 64, tl.program_id(1) * 64
    total = tl.zeros((64, 64), tl.float32)
    for k in range(0, K, 64):
        total = tl.dot(a.load([row, k]), b.load([k, column]), total)
    tl.store(out + (row + tl.arange(0, 64))[:, None] * N + column + tl.arange(0, 64)[None, :], total)


@triton.jit
def doubled(x, out, rows):
    tiles = tl.make_tensor_descriptor(x, [rows, 32], [32, 1], [32, 32])
    tile = tiles.load([tl.program_id(0) * 32, 0])
    tl.store(out + tl.program_id(0) * 1024 + tl.arange(0, 1024), 2 * tl.reshape(tile, 1024))


def stand_in_for_a_gpu(capability):
    utils = SimpleNamespace(
        load_binary=lambda *_: (1, 1, 0, 0, 1024),
        unload_module=lambda _: None,
        get_device_properties=lambda _: {"max_shared_mem": 232448},
    )
    triton.runtime.driver.set_active(
        SimpleNamespace(
            utils=utils,
            launcher_cls=lambda *_: lambda *_: None,
            get_current_device=lambda: 0,
            get_current_stream=lambda _: 0,
            get_current_target=lambda: GPUTarget("cuda", capability, 32),
        )
    )


def main():
    device = "cuda" if torch.cuda.is_available() else "cpu"
    if device == "cpu":
        stand_in_for_a_gpu(int(sys.argv[1]))
    triton.set_allocator(lambda size, *_: torch.empty(size, dtype=torch.int8, device=device))

    def values(*shape, dtype=torch.float32):
        return torch.randint(-4, 5, shape, device=device).to(dtype)

    def check(name, out, expected):
        assert device == "cpu" or torch.equal(out, expected), name
        numpy.save(name, expected.cpu().numpy())

    x, out = values(1000, dtype=torch.bfloat16), values(1000)
    scaled[lambda chosen: (triton.cdiv(1000, chosen["BLOCK"]),)](x, None, out, 1000, 0.5)
    check("scaled", out, x.float() / 2)

    x, out = values(6, 300)[1:, 10:266], values(5)
    row_sums[(5,)](x, out, x.stride(), 256)
    check("row_sums", out, x.sum(1))

    a, b, out = values(128, 192, dtype=torch.half), values(192, 128, dtype=torch.half), values(128, 128)
    product[(2, 2)](*(TensorDescriptor.from_tensor(each, [64, 64]) for each in (a, b)), out, 192, 128)
    check("product", out, a.float() @ b.float())

    x, out = values(64, 32), values(64, 32)
    doubled[(2,)](x, out, 64)
    check("doubled", out, 2 * x)


if __name__ == "__main__":
    main()
