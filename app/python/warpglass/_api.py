"""The package's functions.

Each takes the kernel's parameters and tensors as keywords. One whose name an option has goes in `values`.
"""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal, Union

import numpy

from ._command import Request, options_from, request_for
from ._diagnostics import announce
from ._formula import Relay, wants_torch
from ._kernel import Kernel, arch_of_gpu, kernel_for
from ._reports import Layout, Report
from ._source import source_of
from ._tensors import from_array, is_tensor, is_torch, to_array

PathOrFunction = Union[str, "os.PathLike[str]", Callable[..., Any]]
Place = Literal["gpu", "sim", "reference"]


def compile(
    source: PathOrFunction,
    /,
    *,
    kernel: str | None = None,
    arch: str | None = None,
    strict: bool = False,
    values: Mapping[str, Any] | None = None,
    **named: Any,
) -> Kernel:
    """The kernel as a function of torch tensors, by default for the current GPU.

    It is compiled again only when its file, or a module that it imports, has changed.
    """
    gpu = arch_of_gpu()
    return kernel_for(
        request_for(source_of(source, kernel), {**(values or {}), **named}, arch or gpu, strict)
    )


def run(
    source: PathOrFunction,
    /,
    *,
    kernel: str | None = None,
    arch: str | None = None,
    strict: bool = False,
    on: Place | None = None,
    seed: int | None = None,
    via: str | None = None,
    values: Mapping[str, Any] | None = None,
    **named: Any,
) -> Report:
    """Runs the kernel on the GPU, or else the simulator, and checks that it matches its source.

    Tensors that are not given are filled from the seed. Those that are given are never changed.
    """
    tensors, parameters = _split({**(values or {}), **named})
    request = request_for(source_of(source, kernel), parameters, arch, strict)
    return _run(request, tensors, options_from(on=on, seed=seed, via=via), None)


def assert_matches(
    source: PathOrFunction,
    formula: Callable[..., Any],
    /,
    *,
    kernel: str | None = None,
    arch: str | None = None,
    strict: bool = False,
    on: Place | None = None,
    seed: int | None = None,
    tolerance: float | None = None,
    values: Mapping[str, Any] | None = None,
    **named: Any,
) -> Report:
    """Runs the kernel as `run` does, and raises MismatchError if a result differs from the formula's.

    The formula is called in this process, with the tensors and scalars that its parameters name. What the
    kernel's own roundings explain is allowed, or with `tolerance`, tolerance * (1 + |expected|).
    """
    __tracebackhide__ = True  # pytest shows the test's line
    if not callable(formula):
        raise TypeError(f"The formula must be callable, but is of type {type(formula).__name__}.")
    tensors, parameters = _split({**(values or {}), **named})
    request = request_for(source_of(source, kernel), parameters, arch, strict)
    return _run(request, tensors, options_from(on=on, seed=seed, tolerance=tolerance), formula)


def layout(
    source: PathOrFunction,
    buffer: str,
    /,
    *,
    kernel: str | None = None,
    arch: str | None = None,
    view: Literal["tile", "registers", "bytes", "banks"] | None = None,
    colour: Literal["thread", "warp", "lane", "register", "bank"] | None = None,
    access: int | None = None,
    values: Mapping[str, Any] | None = None,
    **named: Any,
) -> Layout:
    """A buffer's layout, which a notebook draws."""
    request = request_for(source_of(source, kernel), {**(values or {}), **named}, arch, False)
    with tempfile.TemporaryDirectory(prefix="warpglass-") as folder:
        svg = Path(folder, "layout.svg")
        reply = request.ask(
            "layout", *options_from(buffer=buffer, view=view, colour=colour, access=access, svg=svg)
        )
        announce(request.diagnostics(reply))
        return Layout(svg.read_text(encoding="utf-8"), reply["layout"])


def _split(values: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    tensors = {name: value for name, value in values.items() if is_tensor(value)}
    return tensors, {name: value for name, value in values.items() if name not in tensors}


def _run(
    request: Request, tensors: dict[str, Any], words: list[str], formula: Callable[..., Any] | None
) -> Report:
    __tracebackhide__ = True
    declared, inputs = request.tensors(), list(tensors.values())
    with tempfile.TemporaryDirectory(prefix="warpglass-") as name:
        folder = Path(name)
        words = [*words, "--out", str(folder / "out")]
        for at, (name, tensor) in enumerate(tensors.items()):
            numpy.save(folder / f"{at}.npy", to_array(tensor, declared.get(name)))
            words += ["--in", f"{name}={folder / f'{at}.npy'}"]
        if formula is None:
            reply = request.ask("run", *words)
        else:
            for_torch = wants_torch(formula, any(map(is_torch, inputs)) if inputs else None)
            reply = Relay(formula, for_torch, folder).run(request, *words)
        files = {
            name: folder / "out" / f"{name}.npy" for name, one in declared.items() if one["role"] != "scratch"
        }
        outputs = {
            name: from_array(numpy.load(file), declared[name]["dtype"], inputs)
            for name, file in files.items()
            if file.exists()
        }
    report = Report(outputs, request.diagnostics(reply), reply)
    announce(report.diagnostics, report if "run" in reply else None)
    return report
