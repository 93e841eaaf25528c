#!/usr/bin/env python3
"""Simulates real TileLang's code for each kernel of a table, and judges it by the source. It needs no GPU."""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path


def outcome_of(row: dict[str, str], options: argparse.Namespace, folder: Path) -> tuple[str, str]:
    command = [options.cli, "compare", options.checkout / row["file"], "--kernel", row["kernel"], "--json"]
    command += ["--arch", options.arch or row["arch"], "--python", sys.executable, "--out", folder]
    command += [f"--set={name}={value!r}" for name, value in json.loads(row["params"]).items()]
    reply = json.loads(subprocess.run(command, capture_output=True, text=True, check=False).stdout)
    theirs = reply.get("tilelang")
    errors = [found for found in (theirs or reply)["diagnostics"] if found["severity"] == "error"]
    detail = f"line {errors[0]['line']}: {errors[0]['message']}" if errors else ""
    if not theirs:
        return "not compared", detail
    if errors:
        return errors[0]["code"], detail
    verdict = theirs["run"]["verdict"]
    return "agrees" if verdict in ("exact", "within-tolerance") else verdict, detail


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cli", type=Path)
    parser.add_argument("table", type=Path, help="with the columns file, kernel, arch and params")
    parser.add_argument("--checkout", type=Path, default=Path(), help="the folder that its files are in")
    parser.add_argument("--arch", help="in place of the table's")
    parser.add_argument("--keep", type=Path, help="a folder that keeps TileLang's code and launches")
    options = parser.parse_args()
    rows = csv.DictReader(options.table.read_text().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for row in rows:
            name = f"{Path(row['file']).stem}-{row['kernel']}"
            kind, detail = outcome_of(row, options, Path(options.keep or scratch) / name)
            tally[kind] += 1
            print(name, kind, " ".join(detail.split()), sep="\t", flush=True)
    print(", ".join(f"{kind}: {count}" for kind, count in tally.most_common()))
    return 0 if set(tally) == {"agrees"} else 1


if __name__ == "__main__":
    sys.exit(main())
