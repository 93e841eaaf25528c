"""The tensors of each kernel in kernels/step.py, and the library call that it is timed beside."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch  # type: ignore[import-not-found, unused-ignore]
from torch.nn.attention import SDPBackend, sdpa_kernel  # type: ignore[import-not-found, unused-ignore]

BF16, FP8 = torch.bfloat16, torch.float8_e4m3fn


@dataclass
class Work:
    """One set of tensors: the kernel's arguments, the baseline on the same data, and the result's error."""

    arguments: tuple[Any, ...]
    baseline: Callable[[], object]
    error: Callable[[], float]
    tolerance: float = 1e-2


def normal(*shape: int) -> Any:
    return torch.randn(shape, device="cuda", dtype=BF16)


def blank(*shape: int, dtype: Any = BF16) -> Any:
    return torch.full(shape, math.nan, device="cuda").to(dtype)


def distance(found: Any, expected: Any) -> float:
    return float((found.float() - expected.float()).norm() / expected.float().norm())


def beside_copy(arguments: tuple[Any, ...], error: Callable[[], float], tolerance: float = 1e-2) -> Work:
    """An elementwise copy that moves as many bytes; unlike memcpy it keeps its speed in a graph."""
    source = torch.empty(sum(tensor.nbytes for tensor in arguments) // 8, device="cuda")
    target = torch.empty_like(source)
    return Work(arguments, lambda: torch.neg(source, out=target), error, tolerance)


def linear(m: int, n: int, k: int, layout: str = "nt", gelu: bool = False) -> Work:
    a = normal(k, m) if layout[0] == "t" else normal(m, k)
    b = (normal(n, k) if layout[1] == "t" else normal(k, n)) / math.sqrt(k)
    x, y = a.T if layout[0] == "t" else a, b.T if layout[1] == "t" else b
    bias, c = normal(n), blank(m, n)

    def baseline() -> Any:
        return torch._addmm_activation(bias, x, y, use_gelu=True) if gelu else x @ y

    return Work((a, b, bias, c), baseline, lambda: distance(c, baseline()))


def grouped(rows: int, groups: int, n: int, k: int) -> Work:
    cuts = torch.randint(rows, (groups - 1,), generator=torch.Generator().manual_seed(0)).sort().values
    offsets = torch.cat([torch.tensor([0]), cuts, torch.tensor([rows])]).int().cuda()
    x, w, y, ends = normal(rows, k), normal(groups, n, k), blank(rows, n), offsets[1:].clone()

    def baseline() -> Any:
        return torch._grouped_mm(x, w.transpose(1, 2), ends)

    return Work((x, w, offsets, y), baseline, lambda: distance(y, baseline()))


def scaled_fp8(m: int, n: int, k: int) -> Work:
    a, b, c = normal(m, k).to(FP8), normal(n, k).to(FP8), blank(m, n)
    sa, sb = torch.rand(k // 128, m, device="cuda") + 0.5, torch.rand(n // 128, k // 128, device="cuda") + 0.5

    def baseline() -> Any:
        return torch._scaled_mm(a, b.T, sa.T, sb.T, out_dtype=BF16)

    return Work((a, b, sa, sb, c), baseline, lambda: distance(c, baseline()))


def w4a16(m: int, n: int, k: int) -> Work:
    """Beside the dense bf16 product of the same weights."""
    x, y, scale = normal(m, k), blank(m, n), normal(k // 128, n)
    packed = torch.randint(256, (n, k // 2), device="cuda", dtype=torch.uint8)
    w = (torch.stack([packed & 15, packed >> 4], -1).view(n, k).to(BF16) - 8) * scale.T.repeat_interleave(
        128, 1
    )
    return Work((x, packed, scale, y), lambda: x @ w.T, lambda: distance(y, x @ w.T))


def attention(
    batch: int, heads: int, queries: int, keys: int, width: int, causal: bool = False, dtype: str = "bfloat16"
) -> Work:
    """fp8 too is beside bf16. Few queries go to flash decoding, which splits the keys."""
    ours = [normal(batch, heads, n, width).to(getattr(torch, dtype)) for n in (queries, keys, keys)]
    q, k, v = (tensor.to(BF16) for tensor in ours)
    out = blank(batch, heads, queries, width)

    def baseline() -> Any:
        with sdpa_kernel(SDPBackend.CUDNN_ATTENTION if queries > 64 else SDPBackend.FLASH_ATTENTION):
            return torch.nn.functional.scaled_dot_product_attention(q, k, v, is_causal=causal)

    return Work(
        (*ours, out), baseline, lambda: distance(out, baseline()), 1e-2 if dtype == "bfloat16" else 6e-2
    )


decoding = attention


def attention_backward(batch: int, heads: int, length: int, width: int) -> Work:
    """cuDNN's time also holds Delta and the clearing and cast of dQ, which are left out of ours."""
    q, k, v, do = (normal(batch, heads, length, width) for _ in range(4))
    out, lse, a, b, c, d, seed, offset, _ = torch.ops.aten._scaled_dot_product_cudnn_attention(
        q, k, v, None, True
    )
    dq, dk, dv = torch.zeros(q.shape, device="cuda"), blank(*q.shape), blank(*q.shape)

    def baseline() -> Any:
        return torch.ops.aten._scaled_dot_product_cudnn_attention_backward(
            do, q, k, v, out, lse, seed, offset, None, a, b, c, d, 0.0, False
        )

    rows = ((lse.view(q.shape[:3]) * math.log2(math.e)).contiguous(), (out.float() * do).sum(-1))
    return Work(
        (q, k, v, do, *rows, dq, dk, dv), baseline, lambda: max(map(distance, (dq, dk, dv), baseline())), 2e-2
    )


def transpose(m: int, n: int) -> Work:
    x, y = normal(m, n), blank(n, m)
    return beside_copy((x, y), lambda: distance(y, x.T), 0)


def quantize(m: int, n: int, dtype: str = "float8_e4m3fn", top: float = 448.0) -> Work:
    x, scale = normal(m, n), blank(m, n // 128, dtype=torch.float32)
    y = (
        torch.zeros(m, n // 2, device="cuda", dtype=torch.uint8)
        if "float4" in dtype
        else blank(m, n, dtype=FP8)
    )

    def error() -> float:
        if "float4" not in dtype:
            return distance(y.float() * scale.repeat_interleave(128, 1), x)
        levels = torch.tensor([0, 0.5, 1, 1.5, 2, 3, 4, 6], device="cuda")
        values = torch.cat([levels, -levels])[torch.stack([y[:64] & 15, y[:64] >> 4], -1).view(64, n).long()]
        return distance(values * scale[:64].repeat_interleave(128, 1), x[:64])

    return beside_copy((x, y, scale), error, 0.13 if "float4" in dtype else 0.03)


def log_sum_exp(m: int, n: int) -> Work:
    x, y = normal(m, n), blank(m, dtype=torch.float32)
    return beside_copy((x, y), lambda: distance(y, x.float().logsumexp(1)), 1e-5)
