#!/usr/bin/env python3
"""Measures this machine's GPU for the table in core/estimate/gpus.cpp, and prints Markdown.

A figure is the difference between a long and a short run of one kernel, so that the launch cancels.
"""

import argparse
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from cases import HERE, Case, Cli
from timing import time_in_turns

SUM_CYCLES = 4  # from one float32 addition to the next that needs it
SMS = 132
FAR_BYTES = 96 << 20  # more than L2 holds


def micro_case(kernel: str, words: str) -> Case:
    return Case(kernel, HERE / "kernels/micro.py", (f"--kernel={kernel}", *words.split()))


class Bench:
    def __init__(self, cli: Cli) -> None:
        self.cli = cli

    def seconds(self, kernel: str, words: str, *tensors: Any) -> float:
        function = self.cli.export(micro_case(kernel, words))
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


def normal(*shape: int) -> Any:
    return torch.randn(shape, dtype=torch.float16, device="cuda")


def multiply(bench: Bench, rows: int, columns: int, depth: int, blocks: int, waits: bool = False) -> float:
    words = f"rows={rows} columns={columns} depth={depth} blocks={blocks} waits={waits}"
    results = zeros(blocks, rows, columns, dtype=torch.float16)
    return bench.step("multiply", words, 128, normal(rows, depth), normal(columns, depth), results)


def box(
    bench: Bench, blocks: int, rows: int, stages: int, far: bool, inside: int = 0, sharers: int = 1
) -> float:
    """The seconds for each box of 128-byte rows, from memory if `far`, else from L2."""
    inside = inside or rows
    steps = max(FAR_BYTES // (blocks * inside * 128), 192) // 48 * 48 if far else 480
    period = 2 * steps if far else 8
    words = f"blocks={blocks} rows={rows} stages={stages} period={period} inside={inside} sharers={sharers}"
    return bench.step("boxes", words, steps, normal(blocks, inside, period * 64 + 512))


def cold_start(bench: Bench, rate: float) -> float:
    """What a short read from memory takes beyond its bytes. Each launch has its own tensor."""
    steps, rows = 16, 128
    case = micro_case("boxes", f"steps={steps} blocks={SMS} rows={rows} stages=8 period={steps}")
    function, tensors = bench.cli.export(case), [normal(SMS, rows, steps * 64 + 512) for _ in range(8)]
    return (
        time_in_turns([lambda copy: function(tensors[copy])], len(tensors))[0]
        - SMS * rows * 128 * steps / rate
    )


def memory_figures(bench: Bench, cycle: float) -> Iterator[tuple[str, float]]:
    for level, length in (("L2", 1 << 20), ("memory", 1 << 28)):
        hop = bench.step("chase", f"N={length}", 2048, random_cycle(length), zeros(1))
        yield f"{level} latency, cycles", hop / cycle
    port = 128 * 128 / box(bench, SMS, 128, 8, False, sharers=SMS)
    yield "from L2 to one multiprocessor, bytes a cycle", port * cycle
    latency = box(bench, 1, 64, 1, True) - 64 * 128 / port
    yield "memory latency of 64 lines, cycles", latency / cycle
    read = SMS * 128 * 128 / box(bench, SMS, 128, 8, True)
    yield "memory read, TB/s", read / 1e12
    values = torch.randn(1 << 27, device="cuda")
    copy = bench.seconds("stream", f"N={len(values)}", values, torch.empty_like(values))
    yield "memory copied, TB/s", 2 * values.nbytes / copy / 1e12
    yield "a short read's start and end, µs", cold_start(bench, read) * 1e6
    for stages in (2, 4):
        expected = math.hypot(latency, stages * SMS * 64 * 128 / read)
        yield (
            f"latency of {stages} boxes over the hypotenuse",
            stages * box(bench, SMS, 64, stages, True) / expected,
        )
    cache = SMS * 128 * 128 / box(bench, SMS, 128, 8, False)
    yield "L2, TB/s", cache / 1e12
    yield "L2 where pairs share, TB/s", SMS * 128 * 128 / box(bench, SMS, 128, 8, False, sharers=2) / 1e12
    yield (
        "a byte past the tensor, in bytes of L2",
        (box(bench, SMS, 64, 8, False, 16) * cache / SMS / 128 - 16) / 48,
    )
    yield "a TMA box with its mbarrier wait, cycles", box(bench, 1, 8, 6, False) / cycle


def tensor_figures(bench: Bench) -> Iterator[tuple[str, float]]:
    cycle = multiply(bench, 64, 256, 64, 1) / 512
    yield "clock with tensor cores, GHz", 1e-9 / cycle
    yield "wgmma latency, cycles", multiply(bench, 64, 8, 16, 1, True) / cycle
    yield "mma.sync latency, cycles", multiply(bench, 16, 32, 128, 1) / 8 / cycle
    for name, rows, columns in (("wgmma", 128, 256), ("mma.sync", 96, 128)):
        step = multiply(bench, rows, columns, 64, 8 * SMS)
        yield f"{name} on random float16, TFLOP/s", 2 * 8 * SMS * rows * columns * 64 / step / 1e12
    tensors = (zeros(64, 128, dtype=torch.float32), zeros(256, 32, dtype=torch.float32))

    def beside(wgmmas: int, words: str) -> float:
        operands = (normal(64, 16 * wgmmas), normal(128, 16 * wgmmas))
        return bench.step("beside", f"wgmmas={wgmmas} {words}", 128, *operands, *tensors) / cycle

    for work in ("product", "maximum"):
        few, more = beside(1, f"work={work}"), beside(4, f"work={work}")
        yield f"256 of {work} beside one wgmma of other warps, cycles", few
        yield f"share of its rate that {work} loses beside wgmmas", (more - few) / (3 * 64)
    chain = 256 * SUM_CYCLES
    yield "wgmmas in a warp's queue", 16 - (beside(16, "work=chain same_warps=True") - chain) / 64


def figures(bench: Bench) -> Iterator[tuple[str, float]]:
    yield "launch, µs", bench.seconds("nothing", "", zeros(32)) * 1e6
    cycle = bench.step("chain", "work=sum", 512, zeros(128)) / 64 / SUM_CYCLES
    yield "clock, GHz", 1e-9 / cycle
    for work in ("shared", "shuffle", "barrier", "mbarrier", "fence"):
        yield f"{work} latency, cycles", bench.step("chain", f"work={work}", 4096, zeros(128)) / cycle
    yield "cluster barrier latency, cycles", bench.step("meeting", "", 1024, zeros(2)) / cycle
    for name, words, each in (
        ("block", "threads=128", 1),
        ("warp", "threads=1024", 32),
        ("lone block", "threads=128 shared=32768", 1),
    ):
        yield (
            f"start of a {name}, cycles",
            bench.seconds("nothing", f"blocks={SMS * 500} {words}", zeros(32)) / 500 / each / cycle,
        )
    yield from memory_figures(bench, cycle)
    yield from tensor_figures(bench)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", type=Path, default=HERE.parents[1] / "build/bin/warpglass-cli")
    print(f"| {torch.cuda.get_device_name()} | |\n|---|---|")
    for name, value in figures(Bench(Cli(parser.parse_args().cli.resolve()))):
        print(f"| {name} | {value:.4g} |", flush=True)


if __name__ == "__main__":
    main()
