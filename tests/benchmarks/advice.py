#!/usr/bin/env python3
"""Shows on a GPU that each kind of fix gains, and what a profile's clock reads cost. Prints Markdown.

It ends with status 1 if a cause gets no fix, or its fix gains under 5%.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from typing import Any

from cases import HERE, Case, Cli, read_cases

SLOW = HERE / "kernels/slow.py"
CAUSES = {
    "idle-multiprocessors": "--kernel=idle_multiprocessors",
    "partial-wave": "--kernel=product M=1920 N=2304 K=4096 bm=128 bn=256 bk=64 threads=256 stages=4",
    "sectors": "--kernel=sectors",
    "bank-conflicts": "--kernel=bank_conflicts",
    "narrow-accesses": "--kernel=narrow_accesses",
    "spills": "--kernel=product M=4096 N=4096 K=1024 bm=128 bn=256 bk=32 threads=128 stages=3",
    "latency": "--kernel=product M=1024 N=2048 K=8192 bm=128 bn=128 bk=64 threads=256 stages=2",
    "conversion": "--kernel=conversion",
    "saturated-unit": "--kernel=product M=4096 N=4096 K=1024 bm=64 bn=16 bk=64 threads=128 stages=3",
}
LEAST_GAIN = 1.05


def with_edits(text: str, edits: list[Any]) -> str:
    lines = text.splitlines(keepends=True)

    def offset(line: int, column: int) -> int:
        return sum(map(len, lines[: line - 1])) + column - 1

    for edit in sorted(edits, key=lambda edit: (edit["line"], edit["column"]), reverse=True):
        start, end = offset(edit["line"], edit["column"]), offset(edit["end_line"], edit["end_column"])
        text = text[:start] + edit["text"] + text[end:]
    return text


def seconds(cli: Cli, case: Case) -> float:
    """Of a run whose result matches the source."""
    return float(cli.ask("bench", *case.arguments(), "--blocks=2")["run"]["timing"]["seconds"])


def gain_of_fix(cli: Cli, cause: str, gpu: str) -> float:
    slow = Case(cause, SLOW, tuple(CAUSES[cause].split()))
    estimate = cli.ask("estimate", *slow.arguments(), "--fixes", f"--gpu={gpu}")["estimate"]
    fixes = [fix for finding in estimate["findings"] if finding["cause"] == cause for fix in finding["fixes"]]
    if not fixes:
        print(f"| {cause} | none | | |")
        return 0
    fix = fixes[0]
    with tempfile.TemporaryDirectory() as folder:
        cured = Case(
            cause, Path(folder, SLOW.name), (*slow.words, *(f"{k}={v}" for k, v in fix["set"].items()))
        )
        cured.file.write_text(with_edits(SLOW.read_text(), fix["edits"]))
        gain = seconds(cli, slow) / seconds(cli, cured)
    expected = estimate["seconds"] / fix["seconds"]
    print(f"| {cause} | {fix['title'].rpartition(':')[0]} | {expected:.2f} | {gain:.2f} |", flush=True)
    return gain


def is_profiled(case: Case) -> bool:
    return case.row == "attention" or (case.row in ("fp16-gemm", "e4m3-gemm") and case["K"] <= 4096)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", type=Path, default=HERE.parents[1] / "build/bin/warpglass-cli")
    parser.add_argument("--gpu", default="h200", help="whose estimates are tried")
    options = parser.parse_args()
    cli = Cli(options.cli.resolve())
    print("| cause | fix | expected gain | measured |\n|---|---|---|---|")
    gains = [gain_of_fix(cli, cause, options.gpu) for cause in CAUSES]
    print("\n| kernel | with clock reads, over without |\n|---|---|")
    for case in (case for case in read_cases(HERE / "parameters.tsv") if is_profiled(case)):
        found = cli.ask("profile", *case.arguments())["profile"]
        print(
            f"| {case.row} {' '.join(case.words[:5])} | {found['stamped_seconds'] / found['seconds']:.3f} |",
            flush=True,
        )
    return int(min(gains) < LEAST_GAIN)


if __name__ == "__main__":
    sys.exit(main())
