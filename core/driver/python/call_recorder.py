"""Records the first call of each TileLang and Triton kernel that this process makes.

`warpglass-cli capture` puts this on PYTHONPATH as `sitecustomize`. A record is a file of `name=value` lines,
at $WARPGLASS_RECORDS/<the kernel's file>/<the kernel>. Its PTX and launch go in a folder under
$WARPGLASS_LAUNCHES. Nothing that fails here may fail the user's program.
"""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import importlib.abc
import importlib.machinery
import importlib.util
import inspect
import os
import sys
import threading
from collections.abc import Sequence
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, Callable

_thread = threading.local()
_records: dict[Path, Record] = {}


def literal(value: object) -> str | None:
    """As `--set` takes it."""
    if type(value).__name__ in ("dtype", "DataType"):
        return "T." + str(value).rpartition(".")[2]
    if value is None or type(value) in (bool, int, float, str):
        return repr(value)
    if isinstance(value, (tuple, list)):
        items = [literal(item) for item in value]
        return None if None in items else "(" + "".join(f"{item}, " for item in items).rstrip() + ")"
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        fields = {f.name: literal(getattr(value, f.name)) for f in dataclasses.fields(value) if f.init}
        text = ", ".join(f"{name}={item}" for name, item in fields.items())
        return None if None in fields.values() else f"{type(value).__name__}({text})"
    return None


class Record:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.values: dict[str, str] = {}
        self.is_launched = False

    def add(self, values: dict[str, object]) -> None:
        for name, value in values.items():
            if hasattr(value, "data_ptr") and hasattr(value, "shape"):
                self.values.setdefault(name + ".shape", repr(tuple(value.shape)))
            elif (text := literal(value)) is not None:
                self.values.setdefault(name, text)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.path.with_name(f".{self.path.name}.{os.getpid()}")
        draft.write_text("".join(f"{name}={text}\n" for name, text in self.values.items()), encoding="utf-8")
        draft.replace(self.path)


def start_record(function: Any, values: dict[str, object]) -> Record | None:
    """A kernel is named after the top-level function that holds it. Only its first call is kept."""
    file = os.path.realpath(function.__code__.co_filename)
    path = Path(os.environ["WARPGLASS_RECORDS"] + file, function.__qualname__.partition(".")[0])
    record = Record(path)
    if _records.setdefault(path, record) is not record:
        return None
    record.add(values)
    return record


def factory_arguments(function: Any) -> dict[str, object]:
    """Those of the running functions that define this one. An outer one's come first."""
    values: dict[str, object] = {}
    definers = function.__qualname__.split(".")
    frame: FrameType | None = inspect.currentframe()
    while frame is not None:
        code = frame.f_code
        if code.co_filename == function.__code__.co_filename and code.co_name in definers:
            names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
            values.update({name: frame.f_locals[name] for name in names if name in frame.f_locals})
        frame = frame.f_back
    return values


def launch_values(kernel: Any, arguments: Sequence[Any]) -> dict[str, object]:
    """The scalars, and the sizes that the tensors give to `T.dynamic` names."""
    parameters = list(kernel.prim_func.params)
    results = {index % len(parameters) for index in kernel.adapter.result_idx or ()}
    values: dict[str, object] = {}
    for parameter, argument in zip((p for at, p in enumerate(parameters) if at not in results), arguments):
        tensor = kernel.prim_func.buffer_map.get(parameter)
        if tensor is None:
            values[parameter.name] = argument
        elif argument is not None:
            values.update(
                {size.name: n for size, n in zip(tensor.shape, argument.shape) if hasattr(size, "name")}
            )
    return values


def wrap(owner: Any, name: str) -> Callable[[Callable[..., Any]], None]:
    """The decorated function takes the place of `owner.name`, and gets the original as its first argument."""

    def replace(wrapper: Callable[..., Any]) -> None:
        original = getattr(owner, name)
        setattr(
            owner,
            name,
            functools.wraps(original)(lambda *args, **options: wrapper(original, *args, **options)),
        )

    return replace


def origin_of(function: Any) -> tuple[str, str]:
    return function.__qualname__.partition(".")[0], os.path.realpath(function.__code__.co_filename)


def watch_triton(triton: ModuleType) -> None:
    importlib.import_module("warpglass_triton").watch(triton)


def watch_tilelang(tilelang: ModuleType) -> None:
    jit = sys.modules["tilelang.jit"]
    keep_call = importlib.import_module("warpglass_tilelang").keep_call

    @wrap(tilelang.language, "prim_func")
    def define(original: Any, function: Any = None, /, **options: Any) -> Any:
        with contextlib.suppress(Exception):
            function.warpglass_values = factory_arguments(function)
        return original(function, **options)

    @wrap(jit.JITImpl, "__post_init__")
    def define_jit(original: Any, self: Any, /) -> None:
        original(self)
        with contextlib.suppress(Exception):
            self.warpglass_values = factory_arguments(self.func.orig_func)

    @wrap(jit.JITImpl, "__call__")
    def specialise(original: Any, self: Any, /, *args: Any, **options: Any) -> Any:
        _thread.record = _thread.origin = None
        with contextlib.suppress(Exception):
            _thread.origin = origin_of(self.func.orig_func)
            named = {name: value for name, value in options.items() if not name.startswith("__")}
            named.update(options.get("__tune_params", {}))
            passed = self.signature.bind_partial(*args, **named).arguments
            _thread.record = start_record(self.func.orig_func, {**self.warpglass_values, **passed})
        record, origin = _thread.record, _thread.origin
        try:
            result = original(self, *args, **options)
        finally:
            _thread.record = _thread.origin = None
        if isinstance(result, jit.JITKernel):
            result.warpglass_origin = origin
            if record is not None:
                result.warpglass_record = record
        return result

    @wrap(jit.JITKernel, "__call__")
    def launch(original: Any, self: Any, /, *args: Any, **options: Any) -> Any:
        with contextlib.suppress(Exception):
            if not hasattr(self, "warpglass_record"):
                self.warpglass_record = getattr(_thread, "record", None)
                if self.warpglass_record is None:
                    function = self.prim_func.orig_func
                    self.warpglass_record = start_record(function, function.warpglass_values)
            if self.warpglass_record is not None and not self.warpglass_record.is_launched:
                self.warpglass_record.is_launched = True
                self.warpglass_record.add(launch_values(self, args))
        if getattr(self, "warpglass_is_kept", False):
            return original(self, *args, **options)
        self.warpglass_is_kept = True
        origin = getattr(self, "warpglass_origin", None) or getattr(_thread, "origin", None)
        with contextlib.suppress(Exception):
            origin = origin or origin_of(self.prim_func.orig_func)
        return keep_call(self, origin, args, lambda: original(self, *args, **options))


WATCHERS = {"tilelang": watch_tilelang, "triton": watch_triton}


class Finder(importlib.abc.MetaPathFinder):
    """Waits for the program itself to import TileLang or Triton."""

    def find_spec(
        self, name: str, path: object = None, target: object = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name not in WATCHERS or getattr(_thread, "is_finding", False):
            return None
        _thread.is_finding = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            _thread.is_finding = False
        if spec is not None and spec.loader is not None:

            @wrap(spec.loader, "exec_module")
            def load(original: Any, module: ModuleType, /) -> None:
                original(module)
                try:
                    if module.__name__ == name:
                        WATCHERS[name](module)
                except (AttributeError, KeyError) as error:
                    print(f"warpglass cannot record this version of {name}: {error!r}", file=sys.stderr)

        return spec


def run_hidden_customisation() -> None:
    """The user's own `sitecustomize`, which this one comes before."""
    others = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if spec is not None and spec.loader is not None:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


if "WARPGLASS_RECORDS" in os.environ:
    sys.meta_path.insert(0, Finder())
run_hidden_customisation()
