"""Writes a kernel's function as a file of its own, with the values of the names that it uses."""

import ast
import inspect
import linecache
import math
from enum import Enum
from types import FunctionType, ModuleType
from typing import Any

import torch
from tilelang import language, tvm

# The names that a function could see when TileLang was handed it.
scopes: dict[FunctionType, dict[str, Any]] = {}


class Unwritable(Exception):
    """A value has no spelling."""


def remember_scope(function: FunctionType) -> None:
    frame = inspect.currentframe()
    while frame and function.__code__ not in frame.f_code.co_consts:
        frame = frame.f_back
    # Annotations are evaluated where the function is defined, so their names are not in its closure.
    scopes[function] = dict(frame.f_locals) if frame and frame.f_locals is not frame.f_globals else {}


def is_of_the_language(value: Any) -> bool:
    return getattr(language, getattr(value, "__name__", ""), None) is value is not None


def spelling(value: Any) -> str:
    if isinstance(value, language.dtype):
        return f"tilelang.language.dtype({str(value).removeprefix('custom[').rstrip(']')!r})"
    if isinstance(value, Enum):
        return f"tilelang.language.{type(value).__name__}.{value.name}"
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    if value is None or isinstance(value, int | float | str | range | torch.dtype):
        return repr(value)
    if isinstance(value, tuple | list):
        items = "".join(f"{spelling(item)}, " for item in value)
        return f"({items})" if isinstance(value, tuple) else f"[{items}]"
    if isinstance(value, tvm.tirx.Var):
        return f"tilelang.language.dynamic({value.name!r}, {str(value.dtype)!r})"
    if isinstance(value, torch.Tensor):
        return f"torch.empty({tuple(value.shape)}, dtype={value.dtype})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{spelling(key)}: {spelling(item)}" for key, item in value.items()) + "}"
    if is_of_the_language(value):
        return f"tilelang.language.{value.__name__}"
    raise Unwritable(type(value).__name__)


def binding(name: str, value: Any, lines: dict[str, str]) -> str:
    if isinstance(value, ModuleType):
        return f"import {value.__name__} as {name}"
    if is_of_the_language(value):
        return f"{name} = {spelling(value)}"
    is_macro = type(value).__name__ == "Macro"
    function = value.orig_func if is_macro else value
    if isinstance(function, FunctionType | type) and function.__module__.split(".")[0] in ("tilelang", "tvm"):
        return f"from {function.__module__} import {function.__name__} as {name}"
    if isinstance(function, FunctionType):
        return definition(function, name, "tilelang.language.macro" if is_macro else "", lines)
    return f"{name} = {spelling(value)}"


def node_of(function: FunctionType) -> ast.FunctionDef | ast.Lambda:
    module = ast.parse("".join(linecache.getlines(function.__code__.co_filename)))
    nodes = [
        node
        for node in ast.walk(module)
        if isinstance(node, ast.FunctionDef | ast.Lambda)
        and getattr(node, "name", "<lambda>") == function.__code__.co_name
        and (getattr(node, "decorator_list", None) or [node])[0].lineno == function.__code__.co_firstlineno
    ]
    if len(nodes) != 1:
        raise Unwritable("a function without source")
    return nodes[0]


def definition(function: FunctionType, name: str, decorator: str, lines: dict[str, str]) -> str:
    """Adds what the function needs to `lines`."""
    node = node_of(function)
    scope = function.__globals__ | scopes.get(function, {}) | dict(inspect.getclosurevars(function).nonlocals)
    own = set(function.__code__.co_varnames + function.__code__.co_cellvars)
    outer = {each.id for each in ast.walk(node.args) if isinstance(each, ast.Name)}
    for used in sorted(outer | {each.id for each in ast.walk(node) if isinstance(each, ast.Name)} - own):
        if used in scope and used not in lines and used != name:
            lines[used] = ""
            text = binding(used, scope[used], lines)
            del lines[used]
            lines[used] = text
    if isinstance(node, ast.Lambda):
        return f"{name} = {ast.unparse(node)}"
    node.name, node.decorator_list = name, []
    return (f"@{decorator}\n" if decorator else "") + ast.unparse(node)


def file_for(function: FunctionType, call: tuple[tuple[Any, ...], dict[str, Any]] | None) -> str:
    """An eager kernel comes with the arguments of its call. The kernel is named `judged`."""
    lines = {"tilelang": "import tilelang.language", "torch": "import torch"}
    text = definition(function, "judged", "tilelang.jit" if call else "tilelang.language.prim_func", lines)
    if call:
        arguments = [
            *map(spelling, call[0]),
            *(f"{name}={spelling(value)}" for name, value in call[1].items()),
        ]
        text += f"\njudged.compile({', '.join(arguments)})"
    return "\n".join([*lines.values(), text, ""])
