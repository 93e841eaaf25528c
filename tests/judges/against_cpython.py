#!/usr/bin/env python3
"""Compares generated kernels with what CPython makes of the same text."""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path

from comparison import Case
from generator import generate


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cli", type=Path)
    parser.add_argument("--on", default="sim", choices=["sim", "gpu", "reference"])
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--keep", type=Path, help="a folder for the kernels and their tensors")
    options = parser.parse_args()
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(options.first, options.first + options.count):
            kernel = generate(seed)
            case = Case((options.keep or Path(scratch)) / str(seed))
            case.save(kernel.text, inputs=kernel.inputs, results=kernel.results)
            outcome = case.judge(options.cli, options.on)
            rightly_refused = outcome.kind == "refused" and f"`{kernel.rebound}`" in outcome.detail
            tally[outcome.kind if outcome.kind == "agrees" or rightly_refused else "wrong"] += 1
            if outcome.kind != "agrees" and not rightly_refused:
                print(f"seed {seed} {outcome.kind}: {outcome.detail}")
    print(", ".join(f"{kind}: {count}" for kind, count in tally.items()))
    return 1 if tally["wrong"] or not tally["agrees"] else 0


if __name__ == "__main__":
    sys.exit(main())
