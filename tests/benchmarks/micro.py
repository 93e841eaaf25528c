#!/usr/bin/env python3
"""Measures this machine's GPU for the table in core/estimate/gpus.cpp, and prints Markdown.

A figure is the difference between a long and a short run of one kernel, so that the launch cancels.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from cases import HERE, Case, Cli
from timing import time_in_turns

SUM_CYCLES = 4  # from one float32 addition to the next that needs it
BLOCKS = 1056  # of the kernel `multiply`


class Bench:
    def __init__(self, cli: Cli) -> None:
        self.cli = cli

    def seconds(self, kernel: str, words: str, *tensors: Any) -> float:
        case = Case(kernel, HERE / "kernels/micro.py", (f"--kernel={kernel}", *words.split()))
        function = self.cli.export(case)
        return time_in_turns([lambda _: function(*tensors)])[0]

    def step(self, kernel: str, words: str, steps: int, *tensors: Any) -> float:
        short, long = (self.seconds(kernel, f"{words} steps={n}", *tensors) for n in (steps, 2 * steps))
        return (long - short) / steps


def zeros(*shape: int, dtype: Any = torch.int32) -> Any:
    return torch.zeros(shape, dtype=dtype, device="cuda")


def random_cycle(length: int) -> Any:
    """Each link is in a line of its own."""
    order = torch.randperm(length // 32, device="cuda") * 32
    links = zeros(length)
    links[order] = order.roll(1).int()
    return links


def figures(bench: Bench) -> Iterator[tuple[str, float]]:
    launch = bench.seconds("nothing", "", zeros(32))
    yield "launch, µs", launch * 1e6
    cycle = bench.step("chain", "work=sum", 512, zeros(128)) / 64 / SUM_CYCLES
    yield "clock, GHz", 1e-9 / cycle
    for work in ("shared", "barrier"):
        yield f"{work} latency, cycles", bench.step("chain", f"work={work}", 4096, zeros(128)) / cycle
    for level, length in (("L2", 1 << 20), ("memory", 1 << 28)):
        hop = bench.step("chase", f"N={length}", 2048, random_cycle(length), zeros(1))
        yield f"{level} latency, cycles", hop / cycle
    values = torch.randn(1 << 27, device="cuda")
    copy = bench.seconds("stream", f"N={len(values)}", values, torch.empty_like(values))
    yield "memory, TB/s", 2 * values.nbytes / (copy - launch) / 1e12
    step = bench.step("reread", "", 128, values[: 1 << 22], zeros(528, 4096, dtype=torch.float32))
    yield "L2, TB/s", 528 * 4096 * 4 / step / 1e12
    for name, rows, columns in (("wgmma", 128, 256), ("mma.sync", 96, 128)):
        a, b = (torch.randn(extent, 64, dtype=torch.float16, device="cuda") for extent in (rows, columns))
        results = zeros(BLOCKS, rows, columns, dtype=torch.float16)
        step = bench.step("multiply", f"rows={rows} columns={columns}", 64, a, b, results)
        yield f"{name} on random float16, TFLOP/s", 2 * BLOCKS * rows * columns * 64 / step / 1e12


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", type=Path, default=HERE.parents[1] / "build/bin/warpglass-cli")
    print(f"| {torch.cuda.get_device_name()} | |\n|---|---|")
    for name, value in figures(Bench(Cli(parser.parse_args().cli.resolve()))):
        print(f"| {name} | {value:.4g} |", flush=True)


if __name__ == "__main__":
    main()
