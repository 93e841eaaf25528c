#!/usr/bin/env python3
"""Measures warpglass's own speed on the CPU, and prints it as Markdown.

Run it with a Python that has TileLang: the two compilers take turns on the same files and parameters. Without
TileLang only the simulator is measured. Exits with 1 if a figure is short of what it must reach.
"""

import argparse
import importlib
import importlib.util
import json
import os
import runpy
import statistics
import subprocess
import sys
import time
from pathlib import Path

from cases import HERE, Case, read_cases

ROUNDS = 5
LEAST_SPEED_UP = 20
MOST_SIMULATION_SECONDS = 5
MOST_SIMULATION_BYTES = 2**30
SIMULATION_CORES = 2


def timed(command: list[str | Path]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def tilelang_seconds(case: Case) -> float:
    """From the file's text to CUDA, with no import, cache or nvcc."""
    tilelang = importlib.import_module("tilelang")
    target = tilelang.tvm.target.Target({"kind": "cuda", "arch": "sm_90a"})
    names = [word.partition("=")[0] for word in case.words if not word.startswith("--")]
    start = time.perf_counter()
    factory = runpy.run_path(str(case.file))[case.file.stem]
    with target:
        function = getattr(factory, "get_tir", factory)(**{name: case[name] for name in names})
        cuda = tilelang.lower(function, target=target).kernel_source
    assert "__global__" in cuda
    return time.perf_counter() - start


def compile_seconds(cli: Path, case: Case) -> float:
    """Of `compile()` in a process that has already started, as the IDE calls it and as TileLang is timed."""
    command = [str(cli.with_name("check_benchmark")), "--benchmark_format=json", *case.arguments()]
    output = subprocess.run(command, check=True, capture_output=True).stdout
    milliseconds: float = json.loads(output)["benchmarks"][0]["compile_ms"]
    return milliseconds / 1e3


def compare_compilers(cli: Path, cases: list[Case]) -> bool:
    print("| source to CUDA | TileLang | `compile()` | times faster | a whole process | times faster |")
    print("|---|---|---|---|---|---|")
    holds = True
    for case in cases:
        rounds = [
            (timed([cli, "emit", *case.arguments()]), tilelang_seconds(case)) for _ in range(ROUNDS + 1)
        ]
        process, theirs = (statistics.median(side) for side in zip(*rounds[1:], strict=True))
        ours = compile_seconds(cli, case)
        cells = " | ".join(f"{each * 1e3:.1f} ms | {theirs / each:.0f}" for each in (ours, process))
        print(f"| `{case.file.name}` | {theirs * 1e3:.0f} ms | {cells} |", flush=True)
        holds = holds and theirs / ours >= LEAST_SPEED_UP
    return holds


def simulate(cli: Path) -> bool:
    """Runs before TileLang is imported: a child's peak memory starts from its parent's."""
    cores = sorted(os.sched_getaffinity(0))[:SIMULATION_CORES]
    sizes = [f"--set={axis}=1024" for axis in "MNK"]
    command = [
        str(cli),
        "run",
        str(HERE.parents[1] / "resources/examples/gemm.py"),
        *sizes,
        "--on=sim",
        "--blocks=all",
    ]
    start = time.perf_counter()
    child = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, preexec_fn=lambda: os.sched_setaffinity(0, cores)
    )
    _, status, usage = os.wait4(child.pid, 0)
    seconds, peak_bytes = time.perf_counter() - start, usage.ru_maxrss * 1024
    if status != 0:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    print("| simulation, every check on | time | CPU time | peak memory |\n|---|---|---|---|")
    figures = f"{seconds:.1f} s | {usage.ru_utime + usage.ru_stime:.1f} s | {peak_bytes >> 20} MiB"
    print(f"| fp16 GEMM, 1024 cubed, on {len(cores)} cores | {figures} |\n", flush=True)
    return seconds <= MOST_SIMULATION_SECONDS and peak_bytes < MOST_SIMULATION_BYTES


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", type=Path, default=HERE.parents[1] / "build/bin/warpglass-cli")
    cli = parser.parse_args().cli.resolve()
    if not cli.is_file():
        parser.error(f"{cli} is not built")
    holds = simulate(cli)
    if importlib.util.find_spec("tilelang") is None:
        print("This Python has no TileLang, so the compilers are not compared.", file=sys.stderr)
    else:
        cases = read_cases(HERE / "parameters.tsv")
        firsts = [next(case for case in cases if case.row == row) for row in ("fp16-gemm", "attention")]
        holds = compare_compilers(cli, firsts) and holds
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
