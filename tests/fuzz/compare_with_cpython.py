#!/usr/bin/env python3
"""Checks that warpglass accepts the same files as this Python's `ast` does.

    tests/fuzz/compare_with_cpython.py build/bin/parse_files [FOLDER...]

The default folder is this Python's standard library, with its tests and their broken files.
"""

import argparse
import ast
import subprocess
import sys
import sysconfig
import warnings
from pathlib import Path


def cpython_error(path: Path) -> str | None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            ast.parse(path.read_bytes())
        except (SyntaxError, ValueError) as error:
            return str(error)
    return None


def our_errors(program: str, files: list[Path]) -> list[str | None]:
    output = subprocess.check_output([program], input=b"".join(bytes(path) + b"\n" for path in files))
    return [line.decode() or None for line in output.split(b"\n")[:-1]]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program")
    parser.add_argument("folders", nargs="*", type=Path, default=[Path(sysconfig.get_path("stdlib"))])
    arguments = parser.parse_args()
    files = sorted(
        path
        for folder in arguments.folders
        for path in folder.rglob("*.py")
        if "site-packages" not in path.relative_to(folder).parts and path.is_file()
    )
    refused = differing = 0
    for path, ours in zip(files, our_errors(arguments.program, files), strict=True):
        theirs = cpython_error(path)
        if (theirs is None) != (ours is None):
            differing += 1
            print(f"{path}\n  CPython: {theirs or 'accepted'}\n  warpglass: {ours or 'accepted'}")
        elif theirs is not None:
            refused += 1
    agreed = len(files) - differing
    print(f"Python {sys.version.split()[0]}: {agreed} of {len(files)} files agree; both refuse {refused}.")
    return 1 if differing or not files else 0


if __name__ == "__main__":
    sys.exit(main())
