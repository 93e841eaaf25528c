"""A pytest plugin for TileLang's own tests: it keeps the first kernel that each test runs, as a case.

The test ends there. $WARPGLASS_CLI is the compiler that is judged, and $WARPGLASS_CASES the folder to fill.
"""

import os
import re
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

import launches
import pytest
import standalone
import torch
from comparison import Case, Outcome
from tilelang.language.eager import builder

MOST_VARIANTS = 3  # of one test function

compiled: Counter[str] = Counter()  # kernels, by test
jit = sys.modules["tilelang.jit"]
original_mutate, original_get_tir = builder.mutate, jit.JITImpl.get_tir


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    seen: Counter[str] = Counter()
    kept = []
    for item in items:
        seen.update([function := item.nodeid.partition("[")[0]])
        kept += [item] * (seen[function] <= MOST_VARIANTS)
    items[:] = kept


def mutate(function: Any) -> Any:
    standalone.remember_scope(function)
    return original_mutate(function)


def get_tir(self: Any, *arguments: Any, **keywords: Any) -> Any:
    function = original_get_tir(self, *arguments, **keywords)
    if self.mode == "eager":
        function.orig_func, function.call = self.func.orig_func, (arguments, keywords)
    return function


def end_with(case: Case, outcome: Outcome | None = None) -> NoReturn:
    if outcome:
        case.settle(outcome)
    raise pytest.skip.Exception("recorded")


class Tapped:
    """Stands for the compiled kernel. It is launched only where the test would launch it."""

    def __init__(self, case: Case, function: Any, options: dict[str, Any]) -> None:
        self.case, self.launch = case, launches.Launch(function, options)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.launch.kernel, name)

    def __call__(self, *given: Any) -> NoReturn:
        self.finish(lambda: self.launch.with_outputs(given))

    def get_profiler(self, *_: Any, **__: Any) -> NoReturn:
        self.finish(lambda: self.launch.seeded({}))

    def finish(self, arguments: Callable[[], list[Any]]) -> NoReturn:
        try:
            self.launch.record(self.case, arguments())
        except launches.NotComparable as reason:
            end_with(self.case, Outcome("not comparable", str(reason)))
        end_with(self.case)


def cached(func: Any, **options: Any) -> Tapped:
    test = os.environ["PYTEST_CURRENT_TEST"].rpartition(" ")[0].rpartition("/test_")[2]
    compiled.update([test])
    name = re.sub(r"[^\w.-]+", "-", test)[:200] + (f"-{compiled[test]}" if compiled[test] > 1 else "")
    case = Case(Path(os.environ["WARPGLASS_CASES"]) / name)
    case.options = ["--kernel", "judged"]
    try:
        if not hasattr(func, "orig_func"):
            raise standalone.Unwritable("a function that no decorator made")
        case.save(standalone.file_for(func.orig_func, getattr(func, "call", None)))
    except standalone.Unwritable as reason:
        end_with(case, Outcome("not comparable", f"its text needs {reason}"))
    if refusal := case.ask(Path(os.environ["WARPGLASS_CLI"]), "check")[1]:
        end_with(case, refusal)
    return Tapped(case, func, options)


def pytest_configure() -> None:
    builder.mutate, jit.JITImpl.get_tir, vars(jit)["cached"] = mutate, get_tir, cached


def pytest_runtest_teardown() -> None:
    try:
        torch.cuda.synchronize()
    except RuntimeError:
        # A fault of the GPU spoils the process, and pytest-xdist starts another.
        os._exit(1)
