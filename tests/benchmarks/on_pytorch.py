"""The rows whose baselines come through PyTorch. Each checks the exported kernel's result, then times it."""

from collections.abc import Callable
from typing import Any

import torch  # type: ignore[import-not-found, unused-ignore]
from cases import Case, CaseError, Figure
from timing import require_close, time_in_turns

Kernel = Callable[..., Any]

TOLERANCES = {"float32": 1e-5, "float16": 1e-3, "bfloat16": 8e-3}


def normal(*shape: int, dtype: str) -> Any:
    return torch.randn(shape, dtype=getattr(torch, dtype), device="cuda")


def attention(case: Case, kernel: Kernel) -> Figure:
    shape = [case[name] for name in ("batch", "heads", "length", "width")]
    causal = bool(case["causal"])
    q, k, v = (normal(*shape, dtype="float16") for _ in range(3))
    out = torch.full_like(q, torch.nan)

    def cudnn(_: int) -> Any:
        with torch.nn.attention.sdpa_kernel(torch.nn.attention.SDPBackend.CUDNN_ATTENTION):
            return torch.nn.functional.scaled_dot_product_attention(q, k, v, is_causal=causal)

    def ours(_: int) -> None:
        kernel(q, k, v, Out=out)

    ours(0)
    require_close("Out, beside cuDNN's,", out, cudnn(0), 2e-3)
    scores = q[-1, -1].double() @ k[-1, -1].double().T / shape[3] ** 0.5
    if causal:
        scores += torch.full_like(scores, -torch.inf).triu(1)
    require_close("Out's last head", out[-1, -1], scores.softmax(-1) @ v[-1, -1].double(), 2e-3)
    flops = 4 * shape[0] * shape[1] * shape[2] ** 2 * shape[3] / (2 if causal else 1)
    seconds, baseline = time_in_turns([ours, cudnn])
    return Figure("causal" if causal else "not causal", seconds, baseline, flops, "TFLOP/s")


def beside_copy(case: Case, x: Any, y: Any, ours: Callable[[int], object]) -> Figure:
    # In a graph the copy runs at two thirds of its speed, which would flatter the kernel.
    seconds, baseline = time_in_turns([ours, lambda _: y.copy_(x)], as_graphs=False)
    return Figure(
        f"{case['dtype']}, {case['rows']} x {case['width']}", seconds, baseline, 2 * x.nbytes, "TB/s"
    )


def int4_copy(case: Case, kernel: Kernel) -> Figure:
    x = torch.randint(256, (case["rows"], case["width"] // 2), dtype=torch.uint8, device="cuda")
    y = ~x
    kernel(x, y)
    if not torch.equal(x, y):
        raise CaseError("Y is not X")
    return beside_copy(case, x, y, lambda _: kernel(x, y))


def softmax(case: Case, kernel: Kernel) -> Figure:
    x = normal(case["rows"], case["width"], dtype=case["dtype"])
    y = torch.full_like(x, torch.nan)
    kernel(x, y)
    require_close("Y", y, x.float().softmax(-1), TOLERANCES[case["dtype"]])
    return beside_copy(case, x, y, lambda _: kernel(x, y))


def rms_norm(case: Case, kernel: Kernel) -> Figure:
    x = normal(case["rows"], case["width"], dtype=case["dtype"])
    weight = normal(case["width"], dtype=case["dtype"])
    y = torch.full_like(x, torch.nan)
    kernel(x, weight, y)
    expected = torch.nn.functional.rms_norm(x.float(), weight.shape, weight.float(), 1e-6)
    require_close("Y", y, expected, TOLERANCES[case["dtype"]])
    return beside_copy(case, x, y, lambda _: kernel(x, weight, y))


MEASURES = {"attention": attention, "int4-copy": int4_copy, "softmax": softmax, "rms-norm": rms_norm}
