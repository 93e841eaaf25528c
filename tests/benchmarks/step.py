#!/usr/bin/env python3
"""Times the kernels of a transformer's step beside PyTorch's libraries, and prints Markdown.

Each row of step.tsv lists tile settings. Every one is checked and timed, and the best then takes turns
with the baseline. Exits with 1 if a row fails or is short of its bar.
"""

import argparse
import csv
import itertools
import statistics
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import step_baselines
import torch
from cases import HERE, Case, CaseError, Cli
from timing import copies_for, time_in_turns

Kernel = Callable[..., Any]


def settings_of(search: str) -> list[tuple[str, ...]]:
    """`a=1,2 b=3 | a=4` is three settings."""

    def alternatives(word: str) -> list[str]:
        name, values = word.split("=")
        return [f"{name}={value}" for value in values.split(",")]

    return [
        each for group in search.split("|") for each in itertools.product(*map(alternatives, group.split()))
    ]


def literal(text: str) -> object:
    return {"True": True}.get(text) or (float(text) if "." in text else int(text) if text.isdigit() else text)


def case_of(row: dict[str, str], setting: tuple[str, ...]) -> Case:
    words = (f"--kernel={row['kernel']}", *row["sizes"].split(), *setting)
    return Case(row["work"], HERE / "kernels/step.py", words)


def exported(cli: Cli, row: dict[str, str], setting: tuple[str, ...]) -> Kernel | None:
    try:
        return cli.export(case_of(row, setting))
    except CaseError:  # some settings do not fit in shared memory
        return None


def estimated(cli: Cli, row: dict[str, str], setting: tuple[str, ...]) -> float:
    gpu = "h200" if "H200" in torch.cuda.get_device_name() else "h100"
    return float(
        cli.ask("estimate", *case_of(row, setting).arguments(), f"--gpu={gpu}")["estimate"]["seconds"]
    )


def measure(cli: Cli, row: dict[str, str]) -> tuple[float, float, list[tuple[float, float]]]:
    """Our best seconds, the baseline's, and each setting's estimate with its seconds."""
    settings = settings_of(row["search"])
    with ThreadPoolExecutor() as pool:
        kernels = list(pool.map(partial(exported, cli, row), settings))
    sizes = {
        name.lower(): literal(value) for name, value in (word.split("=") for word in row["sizes"].split())
    }
    make = partial(getattr(step_baselines, row["kernel"]), **sizes)
    works = [make()]
    works += [make() for _ in range(copies_for(sum(tensor.nbytes for tensor in works[0].arguments)) - 1)]

    def side(kernel: Kernel) -> Callable[[int], object]:
        return lambda copy: kernel(*works[copy].arguments)

    seconds = {}
    for kernel, setting in zip(kernels, settings, strict=True):
        if kernel:
            fresh = make()
            kernel(*fresh.arguments)
            if not (error := fresh.error()) <= fresh.tolerance:
                raise CaseError(f"wrong by {error:.3g} of its norm with {' '.join(setting)}")
            seconds[kernel] = time_in_turns([side(kernel)], len(works), briefly=True)[0]
    if not seconds:
        raise CaseError("no setting compiles")
    best = min(seconds, key=lambda kernel: seconds[kernel])
    ours, theirs = time_in_turns([side(best), lambda copy: works[copy].baseline()], len(works))
    pairs = zip(kernels, settings, strict=True)
    return (
        ours,
        theirs,
        [(estimated(cli, row, setting), seconds[kernel]) for kernel, setting in pairs if kernel],
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", type=Path, default=HERE.parents[1] / "build/bin/warpglass-cli")
    parser.add_argument("--rows", default="", help="parts of names, with commas between")
    options = parser.parse_args()
    with (HERE / "step.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    rows = [row for row in rows if any(part in row["work"] for part in options.rows.split(","))]
    if not rows:
        parser.error(f"no row's name holds `{options.rows}`")
    print("| work | µs | baseline, µs | ratio | bar |\n|---|---|---|---|---|")
    ratios = []
    errors = []
    picks = []
    holds = True
    for row in rows:
        try:
            ours, theirs, estimates = measure(Cli(options.cli.resolve()), row)
        except CaseError as error:
            print(f"| {row['work']} | failed: {error} | | | |", flush=True)
            holds = False
            continue
        ratios.append(theirs / ours)
        errors += [abs(estimate / seconds - 1) for estimate, seconds in estimates]
        picks.append(min(estimates)[1] / min(seconds for _, seconds in estimates))
        holds = holds and ratios[-1] >= float(row["bar"])
        times = f"{ours * 1e6:.1f} | {theirs * 1e6:.1f}"
        print(f"| {row['work']} | {times} | {ratios[-1]:.2f} | {row['bar']} |", flush=True)
    if len(ratios) == len(rows):
        print(f"| geometric mean | | | {statistics.geometric_mean(ratios):.2f} | |")
    if len(errors) > 1:
        median, tenth = statistics.median(errors), statistics.quantiles(errors, n=10)[-1]
        print(f"\nOf {len(errors)} estimates, the median error is {median:.1%}; a tenth pass {tenth:.0%}.")
        near = sum(pick <= 1.05 for pick in picks)
        print(f"The least is within 5% of the fastest in {near} of {len(picks)} rows.")
        print(f"At worst it is {max(picks) - 1:.0%} slower.")
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
