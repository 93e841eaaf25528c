#!/usr/bin/env python3
"""Plants the usual mistakes in right kernels, one at a time, and counts how often the first fix cures them.

A cure runs clean on the simulator, and gives the right kernel's values. Harmless mistakes are not counted.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

OWN = Path(__file__).parents[1] / "core/debug/kernels/mendable.py"
OWN_KERNELS = ["ring", "ring --set stages=3", "handed_over", "numbered", "copied_ahead"]
FLOOR = 0.9

SYNC = re.compile(r"T\.(m?barrier_\w+|named_barrier_arrive|sync_threads)\(")
WAIT = re.compile(r"T\.(wait_wgmma|ptx_wait_group)\(")
CLEAR = re.compile(r"T\.clear\(")
CHANGES = [
    ("wrong parity", r"(T\.m?barrier_wait\w*\(.*, )(.*)\)$", r"\1(\2) ^ 1)"),
    ("wrong parity", r"(T\.m?barrier_wait\w*\(.*, )(.*)\)$", r"\g<1>0)"),
    ("wrong count", r"(alloc_barrier\(\D*)128", r"\g<1>256"),
    ("wrong count", r"(alloc_barrier\(\D*)(128|256)", r"\g<1>32"),
    ("wrong count", r"(T\.(named_barrier_arrive|sync_threads)\(\d+, )256", r"\g<1>128"),
    ("wrong stage", r"\[(\w+) % (\w+)", r"[(\1 + 1) % \2"),
    ("wrong stage", r"\[(\w+) % (\w+)", r"[0"),
]


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def end_of(lines: list[str], first: int) -> int:
    """The line after the statement."""
    end = first + 1
    while end < len(lines) and lines[end].strip() and indent_of(lines[end]) > indent_of(lines[first]):
        end += 1
    return end


def mistakes(lines: list[str], span: range) -> Iterator[tuple[str, int, list[str]]]:
    for at in span:
        line = lines[at]
        for kind, pattern in (("barrier dropped", SYNC), ("missing wait", WAIT), ("missing clear", CLEAR)):
            if pattern.match(line.strip()):
                yield kind, at, lines[:at] + lines[at + 1 :]
        for other in span:
            are_neighbours = other == at + 1 or end_of(lines, other) == at
            if SYNC.match(line.strip()) and are_neighbours and indent_of(lines[other]) == indent_of(line):
                rest = lines[:at] + lines[at + 1 :]
                place = other if other < at else end_of(lines, other) - 1
                yield "barrier moved", at, [*rest[:place], line, *rest[place:]]
        for kind, found, wrong in CHANGES:
            if (changed := re.sub(found, wrong, line, count=1)) != line:
                yield kind, at, [*lines[:at], changed, *lines[at + 1 :]]


def with_edits(lines: list[str], edits: list[dict[str, Any]]) -> str:
    text = "\n".join(lines) + "\n"

    def offset(line: int, column: int) -> int:
        return sum(len(one) + 1 for one in lines[: line - 1]) + column - 1

    for edit in sorted(edits, key=lambda one: (one["line"], one["column"]), reverse=True):
        first, last = offset(edit["line"], edit["column"]), offset(edit["end_line"], edit["end_column"])
        text = text[:first] + edit["text"] + text[last:]
    return text


def try_kernel(cli: str, words: list[str], folder: Path) -> Iterator[tuple[str, bool]]:
    def run(text: str, *more: str) -> Any:
        (folder / "kernel.py").write_text(text, encoding="utf-8")
        command = [cli, "run", str(folder / "kernel.py"), *words[1:], "--on", "sim", "--json", *more]
        return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)

    source = Path(words[0]).read_text(encoding="utf-8")
    right = run(source, "--out", str(folder))
    if not right["ok"]:
        sys.exit(f"{shlex.join(words)} is not right as it stands: {right['diagnostics']}")
    expected = [f"--expect={file.stem}={file}" for file in folder.glob("*.npy")]
    lines = source.splitlines()
    first = next(at for at, line in enumerate(lines) if line.startswith(f"def {right['kernel']}("))
    last = next((at for at in range(first + 1, len(lines)) if re.match(r"[a-z@]", lines[at])), len(lines))
    for kind, at, wrong in mistakes(lines, range(first, last)):
        errors = [one for one in run("\n".join(wrong) + "\n")["diagnostics"] if one["severity"] == "error"]
        if errors and errors[0]["code"] != "syntax":
            fixes = errors[0]["fixes"]
            is_cured = bool(fixes) and run(with_edits(wrong, fixes[0]["edits"]), *expected)["ok"]
            if not is_cured:
                said = fixes[0]["title"] if fixes else errors[0]["message"]
                print(f"{right['kernel']}, {kind} on line {at + 1}: {said}", file=sys.stderr)
            yield kind, is_cured


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", default="warpglass-cli")
    parser.add_argument(
        "kernels", nargs="*", help="each a file and its options, in quotes. Default: the tests' own"
    )
    options = parser.parse_args()
    kernels = [shlex.split(one) for one in options.kernels]
    planted: Counter[str] = Counter()
    cured: Counter[str] = Counter()
    for words in kernels or [[str(OWN), "--kernel", *one.split()] for one in OWN_KERNELS]:
        with tempfile.TemporaryDirectory() as folder:
            for kind, is_cured in try_kernel(options.cli, words, Path(folder)):
                planted[kind] += 1
                cured[kind] += is_cured
    print("| mistake | planted | cured |\n|---|---|---|")
    for kind, count in sorted(planted.items()):
        print(f"| {kind} | {count} | {cured[kind]} |")
    print(f"| all | {planted.total()} | {cured.total()} |")
    return 0 if cured.total() >= FLOOR * planted.total() else 1


if __name__ == "__main__":
    sys.exit(main())
