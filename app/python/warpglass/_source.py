"""What the compiler is to read, given a path or a function. It reads text, and never runs the function."""

from __future__ import annotations

import dataclasses
import dis
import enum
import inspect
import linecache
import numbers
import os
import sys
import textwrap
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

from ._diagnostics import refusal

# The compiler knows the functions of these, and reads the text of any other.
_LIBRARIES = {"tilelang", "tvm", "tvm_ffi", "torch", "numpy", "math", "functools", "itertools", "operator"}
_LIBRARIES |= {"builtins", "dataclasses", "enum", "typing", "collections", "_operator", "_functools"}

# Where autotune, jit, and macro or prim_func keep what they decorate.
_WRAPPED = ("jit_impl", "orig_func", "__wrapped__", "func")


@dataclasses.dataclass(frozen=True)
class Source:
    path: str
    kernel: str | None = None
    text: str | None = None  # given on standard input, in place of the file
    origins: tuple[tuple[str, int], ...] = ()  # the file and line of each line of that text

    def origin(self, line: int) -> tuple[str, int]:
        return self.origins[line - 1] if 0 < line <= len(self.origins) else (self.path, line)


def literal(value: Any) -> str | None:
    """The value as Python that the compiler reads, if it can be written."""
    kind = type(value)
    if isinstance(value, enum.Enum):
        return f"{kind.__name__}.{value.name}"
    if value is None or isinstance(value, (bool, str)):
        return repr(value) if kind.__name__ != "dtype" else repr(str(value))
    if isinstance(value, numbers.Integral):
        return repr(int(value))
    if isinstance(value, numbers.Real):
        text = repr(float(value))
        return {"inf": "1e999", "-inf": "-1e999", "nan": "(1e999 - 1e999)"}.get(text, text)
    if any(each.__name__.lower().endswith(("dtype", "datatype")) for each in kind.__mro__):
        return repr(str(value).rpartition(".")[2])
    if kind.__module__ == "numpy" and hasattr(value, "item") and value.shape == ():
        return literal(value.item())
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        fields = [(f"{one.name}=", getattr(value, one.name)) for one in dataclasses.fields(value) if one.init]
        return _joined(kind.__name__ + "({})", fields)
    if kind is dict:
        return _joined("{{{}}}", [(f"{key!r}: ", item) for key, item in value.items()])
    if isinstance(value, (tuple, list)):
        return _joined("[{}]" if isinstance(value, list) else "({})", [("", item) for item in value])
    return repr(value) if kind is range else None


def _joined(form: str, items: list[tuple[str, Any]]) -> str | None:
    texts = [literal(item) for _, item in items]
    if None in texts:
        return None
    return form.format(" ".join(f"{label}{text}," for (label, _), text in zip(items, texts)))


def _undecorated(value: Any) -> Any:
    while getattr(type(value), "__module__", "").startswith(("tilelang", "tvm")) or hasattr(
        value, "__wrapped__"
    ):
        inner = next((getattr(value, name) for name in _WRAPPED if hasattr(value, name)), None)
        if inner is None:
            break
        value = inner
    return value


def _global_names(code: CodeType) -> Iterator[str]:
    yield from (
        one.argval for one in dis.get_instructions(code) if one.opname in ("LOAD_GLOBAL", "LOAD_NAME")
    )
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _global_names(constant)


def _scope_of(definition: Any) -> dict[str, Any]:
    if not isinstance(definition, FunctionType):
        return dict(vars(sys.modules[definition.__module__]))
    scope = dict(definition.__globals__)
    # Decorators, defaults and annotations use the locals of the function around it, and no closure has those.
    frame = inspect.currentframe()
    while frame is not None and not any(one is definition.__code__ for one in frame.f_code.co_consts):
        frame = frame.f_back
    scope.update(frame.f_locals if frame is not None else {})
    for name, cell in zip(definition.__code__.co_freevars, definition.__closure__ or ()):
        scope[name] = cell.cell_contents
    return scope


class _Gathering:
    """A file for a function that has none: its text, after that of all that it uses."""

    def __init__(self) -> None:
        self.lines: list[tuple[str, tuple[str, int]]] = []
        self.bound: dict[str, Any] = {}

    def bind(self, name: str, value: Any, place: tuple[str, int]) -> None:
        if name in self.bound:
            known, text = self.bound[name], literal(value)
            if _undecorated(known) is not _undecorated(value) and (text is None or text != literal(known)):
                raise refusal("usage", f"`{name}` means two things in the kernel. Rename one.")
            return
        self.bound[name] = value
        inner = _undecorated(value)
        module = getattr(inner, "__module__", None) or ""
        if isinstance(value, ModuleType):
            # tilelang.language is an alias, whose own name the compiler need not know.
            own = "tilelang.language" if value is sys.modules.get("tilelang.language") else value.__name__
            self.lines.append((f"import {own} as {name}", place))
        elif (text := literal(value)) is not None:
            if isinstance(value, enum.Enum) or dataclasses.is_dataclass(value):
                self.bind(type(value).__name__, type(value), place)
            self.lines.append((f"{name} = {text}", place))
        elif module.partition(".")[0] in _LIBRARIES and hasattr(value, "__name__"):
            self.lines.append(
                (f"from {_public_module(value, module)} import {value.__name__} as {name}", place)
            )
        elif isinstance(inner, (FunctionType, type)) and inner.__name__.isidentifier():
            if self.bound.setdefault(inner.__name__, inner) is inner or inner.__name__ == name:
                self.define(inner)
            if inner.__name__ != name:
                self.lines.append((f"{name} = {inner.__name__}", place))
        else:
            raise refusal(
                "usage",
                f"The kernel uses `{name}`, a {type(value).__name__} whose text cannot be found. "
                "Define the kernel at the top level of a file.",
            )

    def define(self, definition: Any) -> None:
        try:
            file = inspect.getfile(definition)
            lines, first = inspect.getsourcelines(definition)
        except (OSError, TypeError):
            message = f"Python has not kept the text of `{definition.__name__}`. Put it in a file."
            raise refusal("usage", message) from None
        text = textwrap.dedent("".join(lines))
        if text[:1].isspace():  # a comment or a string starts further left than the definition
            margin = len(text) - len(text.lstrip())
            text = "".join(one[margin:] if one[:margin].isspace() else one for one in text.splitlines(True))
        scope = _scope_of(definition)
        self.bound.setdefault(definition.__name__, definition)
        for name in _global_names(compile(text, file, "exec", dont_inherit=True)):
            if name in scope and name not in (definition.__name__, "__name__"):
                self.bind(name, scope[name], (file, first))
        self.lines += [(line, (file, first + at)) for at, line in enumerate(text.rstrip("\n").split("\n"))]


def _public_module(value: Any, module: str) -> str:
    for name in ("tilelang", "tilelang.language", module.partition(".")[0].lstrip("_")):
        if getattr(sys.modules.get(name), value.__name__, None) is value:
            return name
    return module


def _gathered(function: FunctionType) -> Source:
    file = function.__code__.co_filename
    gathering = _Gathering()
    gathering.define(function)
    own = {origin for _, origin in gathering.lines}
    for number, line in enumerate(linecache.getlines(file), 1):
        if line.startswith("# warpglass:") and (file, number) not in own:
            gathering.lines.append((line.rstrip(), (file, number)))
    lines, origins = zip(*gathering.lines)
    return Source(file, function.__name__, "\n".join(lines) + "\n", origins)


def _is_in_its_file(function: FunctionType) -> bool:
    file = function.__code__.co_filename
    # A notebook's debugger saves each cell as a file, which lacks the other cells' names.
    return (
        function.__qualname__ == function.__name__
        and "__file__" in function.__globals__
        and os.path.isfile(file)
    )


def source_of(given: Any, kernel: str | None) -> Source:
    if isinstance(given, (str, os.PathLike)):
        return Source(os.path.abspath(given), kernel)
    function = _undecorated(given)
    if not isinstance(function, FunctionType) or not function.__name__.isidentifier():
        raise TypeError(f"A kernel is a path or a TileLang function, not {given!r}.")
    if kernel is not None:
        raise TypeError("`kernel` chooses among the kernels of a file. Leave it out for a function.")
    if _is_in_its_file(function):
        return Source(os.path.abspath(function.__code__.co_filename), function.__name__)
    return _gathered(function)
