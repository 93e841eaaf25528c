"""`warpglass-cli compare` runs this in the user's Python, with a request in JSON on standard input.

Of the kernel's file it runs only what the kernel needs, since the rest may want a GPU.
"""

from __future__ import annotations

import ast
import importlib
import inspect
import itertools
import json
import os
import re
import sys
import types
from pathlib import Path
from typing import Any

from warpglass_launch import NotDescribable
from warpglass_tilelang import Host, describe, new_call

NO_TILELANG = 3  # the exit status
DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


def names_bound(statement: ast.AST) -> set[str]:
    if isinstance(statement, DEFINITIONS):
        return {statement.name}
    if isinstance(statement, ast.alias):
        return {(statement.asname or statement.name).partition(".")[0]}
    if isinstance(statement, (ast.Subscript, ast.Attribute)) and isinstance(statement.ctx, ast.Store):
        return names_used(statement.value)
    if isinstance(statement, ast.Name) and isinstance(statement.ctx, ast.Store):
        return {statement.id}
    return {name for child in ast.iter_child_nodes(statement) for name in names_bound(child)}


def names_used(statement: ast.AST) -> set[str]:
    """A function's own variables are not the file's, but its defaults and decorators are."""
    used = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
    if not isinstance(statement, ast.FunctionDef):
        return used
    own = {node.arg for node in ast.walk(statement.args) if isinstance(node, ast.arg)}
    own |= {name for inner in statement.body for name in names_bound(inner)}
    inner_arguments = {node.arg for node in ast.walk(statement) if isinstance(node, ast.arg)}
    heading = [statement.args, *statement.decorator_list]
    outer = {name for part in heading for name in names_used(part)}
    # An inner function's parameter hides a name only there.
    for inner in statement.body:
        outer |= names_used(inner) - own
    return outer | (used - own - inner_arguments)


def sets_the_scene(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.ImportFrom):
        return statement.module == "__future__" or statement.names[0].name == "*"
    return not isinstance(statement, DEFINITIONS) and any(
        isinstance(node, ast.Attribute) and (getattr(node.value, "id", ""), node.attr) == ("sys", "path")
        for node in ast.walk(statement)
    )


def load(file: Path, home: Path, wanted: set[str]) -> dict[str, Any]:
    """`home` is the folder of the user's file, of which `file` may be a copy."""
    tree = ast.parse(file.read_bytes(), str(file))
    kept: list[ast.stmt] = []
    while more := [
        each
        for each in tree.body
        if each not in kept and (names_bound(each) & wanted or sets_the_scene(each))
    ]:
        kept += more
        wanted = wanted.union(*map(names_used, more))
    tree.body = [each for each in tree.body if each in kept]
    root = home
    while (root / "__init__.py").exists() and root != root.parent:
        root = root.parent
    sys.path[1:1] = [str(home), str(root)]
    module = types.ModuleType("warpglass_kernel")
    module.__file__, module.__package__ = str(file), ".".join(home.relative_to(root).parts)
    sys.modules[module.__name__] = module
    exec(compile(tree, str(file), "exec", dont_inherit=True), vars(module))
    return vars(module)


def value_of(text: str, scope: dict[str, Any]) -> Any:
    language = sys.modules["tilelang.language"]
    value = eval(text, {"T": language, "inf": float("inf"), "nan": float("nan"), **scope})
    if isinstance(value, str) and re.fullmatch(r"bool|(u?int|[bt]?float)\d+(_e\dm\d\w*)?", value):
        return getattr(language, value, value)
    return value


def specialise(kernel: Any, values: dict[str, Any]) -> tuple[Any, Any]:
    """Goes through factories and decorators. Gives the PrimFunc, and what has its options."""
    owner = None
    while not hasattr(kernel, "buffer_map"):
        kernel = getattr(kernel, "jit_impl", kernel)
        if hasattr(kernel, "prim_func"):
            return kernel.prim_func, kernel
        if not callable(kernel):
            raise NotDescribable("no-kernel")
        is_jit = hasattr(kernel, "get_tir")
        plain = getattr(kernel.func, "orig_func", kernel.func) if is_jit else kernel
        names = set(inspect.signature(plain).parameters)
        # An eager kernel also takes the sizes that it declares.
        takes_all = is_jit and re.search(r"\.const\(", inspect.getsource(plain))
        passed = {name: value for name, value in values.items() if takes_all or name in names}
        owner = kernel if is_jit else owner
        kernel = (kernel.get_tir if is_jit else kernel)(**passed)
    return kernel, owner


def main() -> int:
    request = json.load(sys.stdin.buffer)
    folder = Path(request["folder"])
    described = {"kind": "cuda", "arch": request["arch"]}
    os.environ["TILELANG_DEFAULT_TARGET"] = json.dumps(described)
    try:
        tilelang = importlib.import_module("tilelang")
    except Exception as error:
        print(f"{type(error).__name__}: {error}", file=sys.stderr)
        return NO_TILELANG
    call = new_call(request["kernel"], request["file"])
    call.tensors = request["tensors"]
    try:
        target = tilelang.tvm.target.Target(described)
        wanted = {name for text in request["values"].values() for name in names_used(ast.parse(text))}
        with target:
            scope = load(Path(request["file"]), Path(request["home"]), wanted | {request["kernel"]})
            values = {name: value_of(text, scope) for name, text in request["values"].items()}
            function, owner = specialise(scope[request["kernel"]], values)
        buffers = [function.buffer_map[each] for each in function.params if each in function.buffer_map]
        if len(buffers) != len(call.tensors):
            raise NotDescribable("tensors", len(buffers), len(call.tensors))
        named = list(zip(call.tensors, buffers))
        for (first, one), (second, other) in itertools.combinations(named, 2):
            if one.data.same_as(other.data):
                raise NotDescribable("one-buffer", first, second)
        names = [buffer.name for buffer in buffers]
        names = names if set(names) == set(call.tensors) else list(call.tensors)
        pointers: dict[str, str | None] = {buffer.data.name: name for buffer, name in zip(buffers, names)}
        scalars = {name: value_of(text, {}) for name, text in request["scalars"].items()}
        describe(Host(call, scalars, pointers), function, target, owner, folder)
    except Exception as error:  # TileLang raises errors of every class
        call.fail(error)
    call.write(folder, has_stages=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
