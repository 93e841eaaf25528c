#!/usr/bin/env python3
"""The estimate of Triton kernels from their captured PTX, beside their times. It needs a GPU and Triton."""

import argparse
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

# Without -P, the kernel in copy.py would hide Python's module.
PROGRAM = [sys.executable, "-P", str(Path(__file__).resolve().parent / "kernels/in_triton.py")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", required=True)
    parser.add_argument("--gpu", required=True, help="this machine's, as `estimate` names it")
    parser.add_argument("folder", type=Path, help="for the PTX and the times; it uses those that are there")
    options = parser.parse_args()
    kept = options.folder / "measured.json"
    if not kept.exists():
        capture = [options.cli, "capture", "--json", "--out", options.folder, "--", *PROGRAM]
        calls = json.loads(subprocess.check_output(capture))["calls"]
        files = [str(Path(call["launches"][0]["ptx"]).relative_to(options.folder)) for call in calls]
        times = json.loads(subprocess.check_output([*PROGRAM, "--time"]))
        kept.write_text(json.dumps(list(zip(times, times.values(), files, strict=True))))
    errors = []
    print(f"{'kernel':20} {'GPU, µs':>9} {'estimate':>9} {'error':>6} {'took, s':>8}")
    for name, seconds, file in json.loads(kept.read_text()):
        start = time.perf_counter()
        command = [options.cli, "estimate", options.folder / file, "--gpu", options.gpu, "--json"]
        estimate = json.loads(subprocess.check_output(command))["estimate"]["seconds"]
        errors.append(estimate / seconds - 1)
        took = time.perf_counter() - start
        print(f"{name:20} {seconds * 1e6:9.1f} {estimate * 1e6:9.1f} {errors[-1]:+6.0%} {took:8.1f}")
    print(f"median error: {statistics.median(map(abs, errors)):.0%}")


if __name__ == "__main__":
    main()
