#!/usr/bin/env python3
"""Compares our results with those of real TileLang on a GPU. It executes the files that it is given."""

import argparse
import csv
import importlib
import importlib.util
import inspect
import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from comparison import Case, Outcome
from generator import generate

HERE = Path(__file__).resolve().parent
SKIPPED = 77


def function_in(file: Path, name: str, settings: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """Gives the PrimFunc, and the options with which the file compiles it."""
    from tilelang import language

    def as_passed(key: str, value: Any) -> Any:
        if isinstance(value, str) and "dtype" in key:
            return language.dtype(value)
        return tuple(value) if isinstance(value, list) else value

    settings = {key: as_passed(key, value) for key, value in settings.items()}
    sys.path.insert(0, str(file.parent))
    sys.modules.pop(file.stem, None)
    kernel = getattr(importlib.import_module(file.stem), name)
    kernel = getattr(kernel, "jit_impl", kernel)
    if hasattr(kernel, "buffer_map"):
        return kernel, {}
    is_jit = hasattr(kernel, "get_tir")
    plain = kernel.func.orig_func if is_jit else kernel
    if "prim_func" in inspect.getsource(plain) or not is_jit:
        settings = {
            key: value for key, value in settings.items() if key in inspect.signature(plain).parameters
        }
    if not is_jit:
        return kernel(**settings), {}
    function = kernel.get_tir(**settings)
    options = {key: getattr(kernel, key) for key in ("out_idx", "pass_configs", "compile_flags")}
    return function, options | {"out_idx": function.attrs.get("tilelang_out_idx", kernel.out_idx)}


def record_seed(seed: int, cases: Path) -> None:
    import launches
    import torch

    kernel = generate(seed)
    case = Case(cases / f"seed-{seed}", f"seed_{seed}.py")
    case.save(kernel.text)
    arguments = [torch.from_numpy(values).to(launches.DEVICE) for values in kernel.inputs.values()]
    try:
        launches.Launch(*function_in(case.folder / case.file, "main", {})).record(case, arguments)
    except Exception as error:  # TileLang raises errors of every class
        case.settle(Outcome("refused by the judge", str(error)[-300:]))


def record_row(number: int, row: dict[str, str], checkout: Path, cases: Path, cli: Path) -> None:
    import launches

    settings = json.loads(row["params"])
    case = Case(cases / f"{Path(row['file']).stem}-{row['kernel']}-{number}", str(checkout / row["file"]))
    case.options = ["--kernel", row["kernel"], *(f"--set={key}={value!r}" for key, value in settings.items())]
    # We take what the row leaves open from the file's own call, and TileLang must get the same.
    called = case.ask(cli, "check")[0].get("parameters", {})
    settings = {key: value for key, value in called.items() if isinstance(value, int | float)} | settings

    def ends_cleanly() -> bool:
        """Our waits are bounded, and TileLang's are not."""
        outcome = case.run(cli, "gpu")[1]
        if outcome.kind != "agrees":
            case.settle(outcome)
        return outcome.kind == "agrees"

    try:
        launch = launches.Launch(*function_in(Path(case.file), row["kernel"], settings))
        launch.record(case, launch.seeded(settings), ends_cleanly)
    except launches.NotComparable as reason:
        case.settle(Outcome("not comparable", str(reason)))
    except Exception as error:
        case.settle(Outcome("refused by the judge", str(error)[-300:]))


def record(options: argparse.Namespace, cases: Path) -> None:
    # The examples' modules have names in common, so each gets a process.
    with multiprocessing.get_context("spawn").Pool(maxtasksperchild=1) as pool:
        seeds = [(seed, cases) for seed in range(options.count)]
        work = [pool.starmap_async(record_seed, seeds, chunksize=8)]
        if options.corpus:
            rows = csv.DictReader(
                options.corpus.read_text().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE
            )
            jobs = [(at, row, options.checkout, cases, options.cli) for at, row in enumerate(rows)]
            work.append(
                pool.starmap_async(record_row, [job for job in jobs if job[1]["arch"] == "sm_90a"], 1)
            )
        for each in work:
            each.get()
    if options.tests:
        path = os.pathsep.join([str(HERE), *sys.path])
        names = {"WARPGLASS_CLI": str(options.cli), "WARPGLASS_CASES": str(cases), "PYTHONPATH": path}
        pytest = [sys.executable, "-m", "pytest", "-q", "--tb=no", "--noconftest", "--import-mode=importlib"]
        workers = ["-n", "auto", "--max-worker-restart=100", "--continue-on-collection-errors"]
        subprocess.run(
            [*pytest, *workers, "-p", "recorder", *options.tests], env=os.environ | names, check=False
        )


def is_explained(name: str, outcome: Outcome) -> bool:
    rows = csv.DictReader((HERE / "differences.tsv").read_text().splitlines(), delimiter="\t")
    return outcome.warns or any(fnmatch(name, row["case"]) for row in rows)


def judge(cases: Path, cli: Path, place: str) -> int:
    folders = sorted(file.parent for file in cases.glob("*/case.json"))
    tally: Counter[str] = Counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        names = {pool.submit(Case.load(folder).judge, cli, place): folder.name for folder in folders}
        for judged in as_completed(names):
            outcome = judged.result()
            is_wrong = outcome.kind in ("differs", "faulted") and not is_explained(names[judged], outcome)
            tally[kind := "UNEXPLAINED" if is_wrong else outcome.kind] += 1
            print(names[judged], kind, " ".join(outcome.detail.split()), sep="\t", flush=True)
    print(", ".join(f"{kind}: {count}" for kind, count in tally.most_common()))
    return 1 if tally["UNEXPLAINED"] or not tally["agrees"] else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    absolute = lambda word: Path(word).resolve()  # noqa: E731
    parser.add_argument("cli", type=absolute)
    parser.add_argument("--count", type=int, default=32, help="how many generated kernels")
    parser.add_argument("--checkout", type=absolute, help="of TileLang, for --corpus")
    parser.add_argument(
        "--corpus", type=Path, help="a table of examples: file, kernel, arch, and params in JSON"
    )
    parser.add_argument("--tests", nargs="+", help="files or folders of TileLang's testing/python")
    parser.add_argument("--keep", type=absolute, help="a folder for the kernels and their tensors")
    parser.add_argument("--replay", choices=["sim", "gpu"], help="only judge what --keep holds, there")
    options = parser.parse_args()
    if options.replay:
        return judge(options.keep, options.cli, options.replay)
    if not importlib.util.find_spec("tilelang") or not importlib.import_module("torch").cuda.is_available():
        print("Skipped: this needs TileLang and a GPU.")
        return SKIPPED
    with tempfile.TemporaryDirectory() as scratch:
        record(options, options.keep or Path(scratch))
        return judge(options.keep or Path(scratch), options.cli, "gpu")


if __name__ == "__main__":
    sys.exit(main())
