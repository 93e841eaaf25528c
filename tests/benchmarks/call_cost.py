#!/usr/bin/env python3
"""The CPU time of one call of a compiled kernel, beside TileLang's of the same file. It needs a GPU.

The kernels are tiny, and each batch fits the driver's queue, so no call waits for the GPU.
"""

import itertools
import runpy
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import tilelang
import torch

import warpglass

ROOT = Path(__file__).resolve().parents[2]
ROUNDS, CALLS = 41, 200
GEMM: dict[str, Any] = {"M": 128, "N": 128, "K": 64}


def microseconds(kernels: list[Callable[..., Any]], arguments: list[tuple[Any, ...]]) -> list[float]:
    """The median of each. They take turns, and each goes round `arguments`."""
    times: list[list[float]] = [[] for _ in kernels]
    supplies = [itertools.cycle(arguments) for _ in kernels]
    for _ in range(ROUNDS):
        for kernel, supply, own in zip(kernels, supplies, times, strict=True):
            batch = list(itertools.islice(supply, CALLS))
            torch.cuda.synchronize()
            start = time.perf_counter()
            for one in batch:
                kernel(*one)
            own.append((time.perf_counter() - start) / CALLS * 1e6)
    return [statistics.median(own) for own in times]


def both(file: str, name: str, **values: Any) -> list[Callable[..., Any]]:
    function = runpy.run_path(str(ROOT / file))[name]
    theirs = function(**values)
    is_compiled = isinstance(theirs, tilelang.JITKernel)
    return [warpglass.compile(function, **values), theirs if is_compiled else tilelang.compile(theirs)]


def normal(*shape: int, dtype: Any = torch.float16) -> Any:
    return torch.randn(shape, dtype=dtype, device="cuda")


def require_same(kernels: list[Callable[..., Any]], arguments: tuple[Any, ...]) -> None:
    results = []
    for kernel in kernels:
        copies = [one.clone() for one in arguments]
        returned = kernel(*copies)
        results.append(returned if isinstance(returned, torch.Tensor) else copies[-1])
    torch.testing.assert_close(*results, rtol=1e-2, atol=1e-2)


def main() -> int:
    if not torch.cuda.is_available():
        sys.exit("This needs a GPU.")
    gemm = "resources/examples/gemm.py", "gemm", GEMM
    norm = "resources/examples/rms_norm.py", "rms_norm", {"rows": 8, "width": 256}
    softmax = "resources/examples/softmax.py", "softmax", {"rows": 8}
    operands = [(normal(128, 64), normal(128, 64)) for _ in range(4096)]
    cases = [
        ("rms_norm", norm, [(normal(8, 256), normal(256), normal(8, 256))]),
        ("softmax, a dynamic size", softmax, [tuple(normal(2, 8, 256, dtype=torch.float32))]),
        ("gemm, allocating its result", gemm, operands[:1]),
        ("gemm, 64 pairs of operands", gemm, operands[:64]),
        ("gemm, addresses that never repeat", gemm, operands),
    ]
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}, TileLang {tilelang.__version__}")
    rows = ["| call | warpglass, µs | TileLang, µs |", "|---|---|---|"]
    for title, (file, name, values), arguments in cases:
        try:
            kernels = both(file, name, **values)
            require_same(kernels, arguments[0])
            rows.append("| {} | {:.1f} | {:.1f} |".format(title, *microseconds(kernels, arguments)))
        except Exception as error:  # the other rows still count
            rows.append(f"| {title} | failed: {error!r:.300} | |")
    print("\n".join(rows))
    print(f"torch.add takes {microseconds([torch.add], operands[:1])[0]:.1f} µs.")
    return int(any("failed" in row for row in rows))


if __name__ == "__main__":
    sys.exit(main())
