"""Runs Triton kernels of the usual kinds. With `--time`, prints the seconds of each as JSON, by name."""

import json
import sys

import torch
import triton
import triton.language as tl
from triton.tools.tensor_descriptor import TensorDescriptor


@triton.jit
def add(x, y, out, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + at, tl.load(x + at) + tl.load(y + at))


@triton.jit
def softmax(x, out, WIDTH: tl.constexpr):
    at = tl.program_id(0) * WIDTH + tl.arange(0, WIDTH)
    row = tl.load(x + at).to(tl.float32)
    weights = tl.exp(row - tl.max(row, 0))
    tl.store(out + at, weights / tl.sum(weights, 0))


@triton.jit
def transpose(x, out, N: tl.constexpr, TILE: tl.constexpr):
    rows = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    columns = tl.program_id(1) * TILE + tl.arange(0, TILE)[None, :]
    tl.store(out + columns * N + rows, tl.load(x + rows * N + columns))


@triton.jit
def gemv(a, x, out, K, ROWS: tl.constexpr, STEP: tl.constexpr):
    rows = tl.program_id(0) * ROWS + tl.arange(0, ROWS)
    total = tl.zeros((ROWS, STEP), tl.float32)
    for start in range(0, K, STEP):
        k = start + tl.arange(0, STEP)
        total += tl.load(a + rows[:, None] * K + k[None, :]).to(tl.float32) * tl.load(x + k)[None, :]
    tl.store(out + rows, tl.sum(total, 1))


@triton.jit
def gemm(a, b, out, N, ROWS: tl.constexpr, COLUMNS: tl.constexpr, STEP: tl.constexpr):
    rows = tl.program_id(0) * ROWS + tl.arange(0, ROWS)[:, None]
    columns = tl.program_id(1) * COLUMNS + tl.arange(0, COLUMNS)[None, :]
    total = tl.zeros((ROWS, COLUMNS), tl.float32)
    for start in range(0, N, STEP):
        k = start + tl.arange(0, STEP)
        total = tl.dot(tl.load(a + rows * N + k[None, :]), tl.load(b + k[:, None] * N + columns), total)
    tl.store(out + rows * N + columns, total)


@triton.jit
def gemm_by_tma(a, b, out, N, TILE: tl.constexpr):
    row, column = tl.program_id(0) * TILE, tl.program_id(1) * TILE
    total = tl.zeros((TILE, TILE), tl.float32)
    for k in range(0, N, 64):
        total = tl.dot(a.load([row, k]), b.load([column, k]).T, total)
    tl.store(out + (row + tl.arange(0, TILE))[:, None] * N + column + tl.arange(0, TILE)[None, :], total)


@triton.jit
def attention(q, k, v, out, LENGTH: tl.constexpr, WIDTH: tl.constexpr, CAUSAL: tl.constexpr):
    head, width = tl.program_id(1) * LENGTH * WIDTH, tl.arange(0, WIDTH)[None, :]
    rows = tl.program_id(0) * 128 + tl.arange(0, 128)
    query = tl.load(q + head + rows[:, None] * WIDTH + width)
    most, weight = tl.full((128,), -1e30, tl.float32), tl.zeros((128,), tl.float32)
    total = tl.zeros((128, WIDTH), tl.float32)
    for start in range(0, (tl.program_id(0) + 1) * 128 if CAUSAL else LENGTH, 64):
        keys = start + tl.arange(0, 64)
        scores = tl.dot(query, tl.load(k + head + keys[:, None] * WIDTH + width).T) * 0.125
        if CAUSAL:
            scores = tl.where(keys[None, :] <= rows[:, None], scores, -1e30)
        higher = tl.maximum(most, tl.max(scores, 1))
        weights, decay = tl.exp2(scores - higher[:, None]), tl.exp2(most - higher)
        values = tl.load(v + head + keys[:, None] * WIDTH + width)
        total = tl.dot(weights.to(tl.float16), values, total * decay[:, None])
        most, weight = higher, weight * decay + tl.sum(weights, 1)
    tl.store(out + head + rows[:, None] * WIDTH + width, total / weight[:, None])


def calls():
    a, b, c = (torch.randn(8192 * 4096, dtype=torch.half, device="cuda") for _ in range(3))
    n = 4096
    maps = [TensorDescriptor.from_tensor(each[: n * n].view(n, n), [128, 64]) for each in (a, b)]
    square = [each[: n * n] for each in (a, b, c)]
    small = [each[: 1024 * 1024] for each in (a, b, c)]
    heads = [torch.randn(32 * 2048 * 128, dtype=torch.half, device="cuda") for _ in range(4)]
    narrow = [each[: 32 * 2048 * 64] for each in heads]
    return {
        "add": lambda: add[(a.numel() // 1024,)](a, b, c, 1024),
        "add, small blocks": lambda: add[(a.numel() // 128,)](a, b, c, 128),
        "softmax": lambda: softmax[(8192,)](a, c, 4096, num_warps=8),
        "transpose": lambda: transpose[(64, 64)](square[0], square[2], n, 64),
        "GEMV": lambda: gemv[(1024,)](a, b[:n], c[:8192], n, 8, 256),
        "GEMV, few blocks": lambda: gemv[(64,)](a, b[:n], c[:8192], n, 128, 64),
        "GEMM": lambda: gemm[(32, 16)](*square, n, 128, 256, 64, num_warps=8, num_stages=3),
        "GEMM, small tiles": lambda: gemm[(64, 64)](*square, n, 64, 64, 32, num_stages=3),
        "GEMM, one stage": lambda: gemm[(32, 32)](*square, n, 128, 128, 32, num_stages=1),
        "GEMM, 1024": lambda: gemm[(8, 8)](*small, 1024, 128, 128, 64, num_stages=4),
        "GEMM by TMA": lambda: gemm_by_tma[(32, 32)](*maps, square[2], n, 128, num_stages=3),
        "attention": lambda: attention[(16, 32)](*narrow, 2048, 64, False, num_warps=8),
        "causal attention": lambda: attention[(16, 32)](*heads, 2048, 128, True, num_warps=8),
    }


if __name__ == "__main__":
    if "--time" in sys.argv:
        times = {name: triton.testing.do_bench_cudagraph(call, return_mode="median") for name, call in calls().items()}
        print(json.dumps({name: milliseconds / 1e3 for name, milliseconds in times.items()}))
    else:
        for call in calls().values():
            call()
