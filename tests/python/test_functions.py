"""A function in place of a path. Without TileLang, a stand-in wraps functions as its decorators do."""

import importlib.util
import linecache
import runpy
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

import warpglass


def stand_in() -> dict[str, ModuleType]:
    def holding(name: str, value: Any) -> Any:
        return type("Wrapper", (), {"__module__": "tilelang.jit", name: staticmethod(value)})()

    def ceildiv() -> None: ...

    ceildiv.__module__ = "tilelang.language.tir.op"
    package, language = ModuleType("tilelang"), ModuleType("tilelang.language")
    vars(language).update(macro=lambda function: holding("orig_func", function), ceildiv=ceildiv)
    vars(package).update(
        language=language,
        jit=lambda **_: lambda function: holding("func", holding("orig_func", function)),
        autotune=lambda **_: lambda jitted: holding("jit_impl", jitted),
    )
    return {"tilelang": package, "tilelang.language": language}


@pytest.fixture(autouse=True)
def tilelang(monkeypatch: pytest.MonkeyPatch, kernels: Path) -> None:
    monkeypatch.syspath_prepend(kernels)
    if importlib.util.find_spec("tilelang") is None:
        for name, module in stand_in().items():
            monkeypatch.setitem(sys.modules, name, module)


@pytest.fixture
def notebook(kernels: Path) -> Iterator[dict[str, Any]]:
    """As IPython does, it keeps each cell's text only in `linecache`."""
    names: dict[str, Any] = {"__name__": "__main__"}
    for number, cell in enumerate((kernels / "cells.py").read_text().split("# %%\n")):
        file = f"<cell {number}>"
        linecache.cache[file] = (len(cell), None, cell.splitlines(True), file)
        exec(compile(cell, file, "exec"), names)
    yield names
    linecache.clearcache()


def test_functions_of_a_file(kernels: Path) -> None:
    small, cells = (runpy.run_path(str(kernels / name)) for name in ("small.py", "cells.py"))
    warpglass.assert_matches(small["scale"], lambda X: X * 3, n=5, factor=3.0)
    warpglass.assert_matches(small["bump"], lambda X: X + 1)
    assert warpglass.run(cells["ramp"], n=34).outputs["Y"].tolist() == [*range(32), 0, 1]


def test_a_nested_function_takes_its_closure(kernels: Path) -> None:
    count = runpy.run_path(str(kernels / "cells.py"))["around"](7)
    assert warpglass.run(count).outputs["Y"].tolist() == [7, 8, 9, 10]


def test_a_cell_takes_the_present_values_of_other_cells(notebook: dict[str, Any]) -> None:
    assert warpglass.run(notebook["ramp"], n=34).outputs["Y"].tolist() == [*range(32), 0, 1]
    notebook["BLOCK"] = 2
    assert warpglass.run(notebook["ramp"], n=4).outputs["Y"].tolist() == [0, 1, 0, 1]


def test_an_error_has_its_cell_and_line(notebook: dict[str, Any]) -> None:
    with pytest.raises(warpglass.KernelError, match="assert n > 0") as raised:
        warpglass.run(notebook["ramp"], n=0)
    assert (raised.value.file, raised.value.line) == ("<cell 3>", 4)


def test_what_has_no_text_is_refused(notebook: dict[str, Any]) -> None:
    notebook["BLOCK"] = object()
    with pytest.raises(warpglass.UsageError, match="uses `BLOCK`"):
        warpglass.run(notebook["ramp"], n=4)
    with pytest.raises(TypeError, match="a path or a TileLang function"):
        warpglass.run(lambda: None)
