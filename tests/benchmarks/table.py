#!/usr/bin/env python3
"""Measures the speed table on this machine's GPU, and prints it as Markdown.

Exits with 1 if a case fails, or a row is short of what it must reach.
"""

import argparse
import importlib
import statistics
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import rivals
from cases import HERE, Case, CaseError, Cli, Figure, read_cases


@dataclass(frozen=True)
class Row:
    work: str
    baseline: str
    must_reach: float
    aim: float
    summary: Callable[[Iterable[float]], float] = min


MEAN = statistics.geometric_mean
ROWS = {
    "fp16-gemm": Row("fp16 GEMM", "cuBLASLt", 0.95, 1.05, MEAN),
    "bf16-gemm": Row("bf16 GEMM", "cuBLASLt", 0.95, 1.05, MEAN),
    "e4m3-gemm": Row("e4m3 GEMM", "cuBLASLt", 0.95, 1.05),
    "int8-gemm": Row("int8 GEMM", "cuBLASLt", 0.95, 1.05),
    "sparse-gemm": Row("2:4 sparse fp16 GEMM", "dense cuBLASLt", 1.15, 1.4),
    "attention": Row("attention forward", "cuDNN", 0.85, 1.05),
    "int4-copy": Row("int4 copy", "device copy", 0.90, 0.97),
    "softmax": Row("softmax", "device copy", 0.90, 0.97),
    "rms-norm": Row("RMS norm", "device copy", 0.90, 0.97),
    "corpus": Row("TileLang's examples", "TileLang", 1.0, 1.15, MEAN),
}


def is_gemm(case: Case) -> bool:
    return case.row.endswith("-gemm")


def bench(cli: Cli, case: Case) -> Figure:
    run = cli.ask("bench", *case.arguments())["run"]
    timing = run["timing"]
    if run["verdict"] not in ("exact", "within-tolerance"):
        raise CaseError(f"the verdict is {run['verdict']}")
    if "baseline" not in timing or ("baseline_note" in timing and case.row != "sparse-gemm"):
        raise CaseError(timing["baseline_note"])
    label = f"{case['M']} x {case['N']} x {case['K']}"
    return Figure(label, timing["seconds"], timing["baseline_seconds"], timing["flops"], "TFLOP/s")


def figure_or_failure(case: Case, find: Callable[[], Figure]) -> Figure | str:
    outcome: Figure | str
    try:
        outcome = find()
        text = (
            f"{outcome.ratio:.3f} ({outcome.rate(outcome.seconds)}, {outcome.rate(outcome.baseline_seconds)})"
        )
    except Exception as error:  # one case must not cost the others their figures
        outcome = text = f"failed: {error}"
    sys.stderr.write(f"{case.row} {' '.join(case.words)}: {text}\n")
    return outcome


def measure(cli: Cli, cases: list[Case], described: dict[Case, Path]) -> dict[Case, Figure | str]:
    """Compiles run side by side, but the GPU has one case at a time: two would slice its time."""

    def figure_of(case: Case) -> Figure:
        if is_gemm(case):
            return bench(cli, case)
        kernel = kernels[case].result()
        importlib.import_module("torch").manual_seed(0)
        if case in described:
            return rivals.measure(described[case], kernel)
        figure: Figure = importlib.import_module("on_pytorch").MEASURES[case.row](case, kernel)
        return figure

    with ThreadPoolExecutor() as compiles:
        kernels = {case: compiles.submit(cli.export, case) for case in cases if not is_gemm(case)}
    return {case: figure_or_failure(case, partial(figure_of, case)) for case in cases}


def print_table(cases: list[Case], results: dict[Case, Figure | str]) -> bool:
    print("| work | case | warpglass | baseline | ratio | must reach | aim |\n|---|---|---|---|---|---|---|")
    holds = True
    for name, row in ROWS.items():
        outcomes = [results[case] for case in cases if case.row == name]
        figures = [outcome for outcome in outcomes if isinstance(outcome, Figure)]
        if not outcomes:
            continue
        ratio = row.summary(figure.ratio for figure in figures) if len(figures) == len(outcomes) else None
        reached = ratio is not None and ratio >= row.must_reach
        holds = holds and reached
        verdict = "failed" if ratio is None else f"**{ratio:.2f}**" + ("" if reached else " (short)")
        summary = "geometric mean" if row.summary is MEAN else "lowest"
        goals = f"{row.must_reach:.2f} | {row.aim:.2f}"
        print(f"| **{row.work}** | {summary} | | {row.baseline} | {verdict} | {goals} |")
        for each in outcomes:
            if isinstance(each, Figure):
                rates = f"{each.rate(each.seconds)} | {each.rate(each.baseline_seconds)}"
                print(f"| | {each.label} | {rates} | {each.ratio:.2f} | | |")
            else:
                print(f"| | {each.splitlines()[0]} | | | | | |")
    return holds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", type=Path, default=HERE.parents[1] / "build/bin/warpglass-cli")
    parser.add_argument("--parameters", type=Path, default=HERE / "parameters.tsv", help="the cases")
    parser.add_argument("--rows", default="", help=f"parts of names, with commas between: {', '.join(ROWS)}")
    parser.add_argument("--rivals", type=Path, help="a folder of prebuilt rivals, for the row `corpus`")
    options = parser.parse_args()
    cli = Cli(options.cli.resolve())
    try:
        described = rivals.read_rivals(options.rivals.resolve()) if options.rivals else {}
        cases = [*read_cases(options.parameters), *described]
        if unknown := {case.row for case in cases} - set(ROWS):
            raise CaseError(f"no such row: {', '.join(unknown)}")
        cases = [case for case in cases if any(part in case.row for part in options.rows.split(","))]
        if not cases:
            raise CaseError(f"no case is in the rows `{options.rows}`")
        gpu = cli.ask("doctor")["gpu"]
        if gpu is None:
            raise CaseError("no GPU answers; `warpglass-cli doctor` says why")
    except (CaseError, OSError) as error:
        parser.error(str(error))
    results = measure(cli, cases, described)
    print(f"On one {gpu['name']}.\n")
    return 0 if print_table(cases, results) else 1


if __name__ == "__main__":
    sys.exit(main())
