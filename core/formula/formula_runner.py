"""Calls a user's formula for warpglass, once for each request on standard input. See python.cpp.

The Python package has this file too, and calls `evaluate` in its caller's process.
"""

from __future__ import annotations

import sys

# `-c` puts the working folder first, where a `json.py` of the user's would hide the library's.
if __name__ == "__main__":
    sys.path[:] = [folder for folder in sys.path if folder]

import ast
import contextlib
import importlib.util
import inspect
import io
import json
import linecache
import os
import pickle
import sysconfig
import traceback
import types
from collections.abc import Iterator
from typing import Any, Callable

KERNEL_PACKAGES = {"tilelang", "triton", "tvm"}


class MisuseError(Exception):
    """Told without a traceback."""


class DtypeNames(types.ModuleType):
    """Stands in for a missing TileLang, of which a formula takes only `T.float16` and the like."""

    def __getattr__(self, name: str) -> Any:
        if name == "language" or name.startswith(("float", "bfloat", "int", "uint", "bool")):
            return self if name == "language" else name
        raise AttributeError(f"TileLang is not installed in this Python, so it has no `{name}`")


def imported_packages(tree: ast.AST) -> set[str]:
    names = [alias.name for node in ast.walk(tree) if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module or "" for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    return {name.partition(".")[0] for name in names}


def used_names(statement: ast.AST) -> set[str]:
    """Those that it takes from the module."""
    names = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
    if isinstance(statement, ast.FunctionDef):
        names -= {node.arg for node in ast.walk(statement) if isinstance(node, ast.arg)}
        names -= {name for inner in statement.body for name in bound_names(inner, changes=False)}
        for default in (*statement.args.defaults, *filter(None, statement.args.kw_defaults)):
            names |= used_names(default)
    return names


def root_of(node: ast.AST) -> set[str]:
    while isinstance(node, (ast.Attribute, ast.Subscript)):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()


def bound_names(node: ast.AST, changes: bool = True) -> set[str]:
    """With `changes`, also those of the objects that it alters."""
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return {node.name}
    if isinstance(node, ast.alias):
        return {node.asname or node.name.partition(".")[0]}
    if isinstance(node, (ast.Name, ast.Attribute, ast.Subscript)) and isinstance(node.ctx, ast.Store):
        return root_of(node) if changes or isinstance(node, ast.Name) else set()
    if changes and isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        method = getattr(node.value.func, "attr", "")
        alters = method.startswith("set_") or method in ("append", "extend", "insert", "update", "add")
        return root_of(node.value.func) if alters else set()
    if isinstance(node, ast.If) and "__name__" in used_names(node.test):
        return set()
    return {name for child in ast.iter_child_nodes(node) for name in bound_names(child, changes)}


def needed_statements(tree: ast.Module, function: ast.AST) -> list[ast.stmt]:
    """A kernel's file imports TileLang and may launch at the top level, and the formula needs neither."""
    wanted = used_names(function) | {"sys", "annotations"}
    kept: set[ast.stmt] = set()
    while True:
        more = {one for one in tree.body if one not in kept and bound_names(one) & wanted}
        if not more:
            stars = [one for one in tree.body if "*" in bound_names(one)]
            kept.update(one for one in stars if not imported_packages(one) & KERNEL_PACKAGES)
            return [one for one in tree.body if one in kept and one is not function]
        kept |= more
        wanted = wanted.union(*map(used_names, more))


def load(path: str, text: bytes, name: str, scalars: dict[str, Any]) -> tuple[Callable[..., Any], bool]:
    """The function, and whether its file imports torch."""
    tree = ast.parse(text, path)
    linecache.cache[path] = (len(text), None, text.decode(errors="replace").splitlines(True), path)
    packages = imported_packages(tree)
    found = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef) and node.name == name]
    module = types.ModuleType("warpglass_formula")
    module.__file__ = path
    sys.modules[module.__name__] = module
    outer = [node for node in found if node in tree.body]
    if found and not outer:
        # What it took from the function around it is likeliest a parameter of the kernel.
        vars(module).update(scalars)
    if packages & KERNEL_PACKAGES or (found and not outer):
        own = outer[-1:] or found[:1]
        tree.body = [*needed_statements(tree, own[0] if own else ast.Name(name, ast.Load())), *own]
    if (
        "tilelang" in imported_packages(tree)
        and "tilelang" not in sys.modules
        and not importlib.util.find_spec("tilelang")
    ):
        sys.modules["tilelang"] = sys.modules["tilelang.language"] = DtypeNames("tilelang")
    exec(compile(tree, path, "exec", dont_inherit=True), vars(module))
    if not callable(vars(module).get(name)):
        defined = [node.name for node in ast.walk(ast.parse(text)) if isinstance(node, ast.FunctionDef)]
        raise MisuseError(
            f"The file has no such function. It has {', '.join(dict.fromkeys(defined)) or 'none'}."
        )
    return vars(module)[name], "torch" in packages


def parameters_of(function: Any) -> list[inspect.Parameter]:
    try:
        return list(inspect.signature(function).parameters.values())
    except ValueError:  # a function in C, such as torch.matmul
        return [inspect.Parameter("inputs", inspect.Parameter.VAR_POSITIONAL)]


def choose_arguments(function: Any, tensors: list[dict[str, Any]], scalars: dict[str, Any]) -> dict[str, str]:
    """For each parameter, a tensor or scalar: by its name, by that in another case, or else in order."""
    parameters = [
        parameter
        for parameter in parameters_of(function)
        if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    ]
    inputs = [tensor["name"] for tensor in tensors if tensor["is_input"]]
    chosen: dict[str, str] = {}

    def match(names: list[str], fold: Callable[[str], str]) -> None:
        for parameter in parameters:
            for name in names:
                if fold(name) == fold(parameter.name) and name not in chosen.values():
                    chosen.setdefault(parameter.name, name)

    def still_open() -> list[str]:
        return [one.name for one in parameters if one.name not in chosen and one.default is one.empty]

    match([tensor["name"] for tensor in tensors], str)
    match(inputs, str.lower)
    match(list(scalars), str)
    spare = [name for name in inputs if name not in chosen.values()]
    if len(still_open()) > len(spare):
        match(list(scalars), lambda name: name.lower().replace("is_", "").replace("_", ""))
    if len(still_open()) > len(spare):
        known = ", ".join([tensor["name"] for tensor in tensors] + list(scalars))
        raise MisuseError(f"Nothing is known for {', '.join(still_open())}. It can name {known}.")
    chosen.update(zip(still_open(), spare))
    return chosen


def torch_dtype(name: str, widens: bool) -> Any:
    """None where torch lacks it, or packs it as it does 4-bit floats."""
    import torch

    names = {"float8_e4m3": "float8_e4m3fn", "float8_e8m0": "float8_e8m0fnu"}
    return torch.float64 if widens and "float" in name else getattr(torch, names.get(name, name), None)


def as_argument(data: bytes, dtype: str, for_torch: bool, widens: bool) -> Any:
    import numpy

    array = numpy.load(io.BytesIO(data))
    widens = widens and array.dtype.kind == "f"
    if not for_torch:
        return array.astype("float64") if widens else array
    import torch

    tensor = torch.from_numpy(array).to("cuda" if torch.cuda.is_available() else "cpu")
    return tensor.to(torch_dtype(dtype, widens) or tensor.dtype) if tensor.is_floating_point() else tensor


def as_npy(value: Any) -> bytes:
    import numpy

    if hasattr(value, "detach"):
        value = value.detach().cpu()
        if str(value.dtype) == "torch.bfloat16":  # as ml_dtypes saves it
            value = value.contiguous().view(sys.modules["torch"].int16).numpy().view("V2")
        elif value.is_floating_point() and str(value.dtype) not in ("torch.float16", "torch.float64"):
            value = value.float()
    array = numpy.asarray(value)
    if array.dtype.kind not in "biuf" and array.dtype != "V2":
        raise MisuseError(
            f"It returned {type(value).__name__} of {array.dtype}, which holds no real numbers."
        )
    stream = io.BytesIO()
    numpy.save(stream, array)
    return stream.getvalue()


@contextlib.contextmanager
def cpu_for_cuda() -> Iterator[None]:
    """Formulas say `device="cuda"` by habit."""
    import torch

    def on_cpu(value: Any) -> Any:
        return "cpu" if isinstance(value, (str, torch.device)) and str(value).startswith("cuda") else value

    class Mode(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
        def __torch_function__(self, func: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
            if func is torch.Tensor.cuda:
                return args[0]
            return func(*map(on_cpu, args), **{key: on_cpu(item) for key, item in (kwargs or {}).items()})

    with contextlib.nullcontext() if torch.cuda.is_available() else Mode():
        yield


def name_results(returned: Any, results: dict[str, Any], known: list[str]) -> dict[str, Any]:
    """`results` has the shape of each, in the kernel's order."""
    if isinstance(returned, dict):
        if unknown := [str(name) for name in returned if name not in known]:
            raise MisuseError(f"It returned {', '.join(unknown)}, but the tensors are {', '.join(known)}.")
        return returned
    is_list = isinstance(returned, list) and all(hasattr(item, "shape") for item in returned)
    values = list(returned) if isinstance(returned, tuple) or is_list else [returned]
    if len(values) == len(results):
        return dict(zip(results, values))
    # One side has more, so they are paired by their shapes.
    named, left = {}, dict(results)
    for value in values:
        fitting = [name for name, shape in left.items() if shape == tuple(getattr(value, "shape", ()))]
        if fitting:
            named[fitting[0]] = value
            del left[fitting[0]]
    if not named:
        raise MisuseError(f"Nothing that it returned has the shape of a result: {results}.")
    return named


def scalars_of(request: dict[str, Any]) -> dict[str, Any]:
    scalars = {}
    for name, literal in request["scalars"].items():
        with contextlib.suppress(ValueError, SyntaxError):
            scalars[name] = ast.literal_eval(literal)
    return scalars


def evaluate(
    function: Any, for_torch: bool, request: dict[str, Any], data: dict[str, bytes]
) -> dict[str, bytes]:
    """`data` and the result hold .npy files, by tensor."""
    import numpy

    tensors, scalars = request["tensors"], scalars_of(request)
    given = {
        one["name"]: as_argument(data[one["name"]], one["dtype"], for_torch, request["widens"])
        for one in tensors
    }
    for name, value in scalars.items():
        if for_torch and isinstance(value, str) and "dtype" in name:
            scalars[name] = torch_dtype(value, request["widens"]) or value
    chosen = choose_arguments(function, tensors, scalars)
    parameters = parameters_of(function)
    arguments = {parameter: {**scalars, **given}[name] for parameter, name in chosen.items()}
    in_order = [
        arguments.pop(one.name)
        for one in parameters
        if one.kind is one.POSITIONAL_ONLY and one.name in arguments
    ]
    if not chosen and any(one.kind is one.VAR_POSITIONAL for one in parameters):
        in_order = [given[one["name"]] for one in tensors if one["is_input"]]
    with cpu_for_cuda() if for_torch else numpy.errstate(all="ignore"):
        returned = function(*in_order, **arguments)
    results = {one["name"]: tuple(given[one["name"]].shape) for one in tensors if one["is_result"]}
    if returned is None:
        returned = {name: given[name] for name in results if name in chosen.values()}
    named = {
        name: value
        for name, value in name_results(returned, results, list(given)).items()
        if value is not None
    }
    if not named:
        raise MisuseError(f"It returned nothing, and was given none of {', '.join(results)} to write to.")
    return {name: as_npy(value) for name, value in named.items()}


def relay(folder: str, request: dict[str, Any], data: dict[str, bytes]) -> dict[str, bytes]:
    """The formula is in the process that started warpglass. Its end is app/python/warpglass/_formula.py."""
    path = os.path.join(folder, "message")
    with open(path, "wb") as file:
        pickle.dump((request, data), file)
    with open(path + ".answered", "rb", 0) as answered, open(path + ".asked", "wb", 0) as asked:
        asked.write(b"?")
        if answered.read(1) != b"y":
            raise MisuseError("It raised.")
    with open(path, "rb") as reply:
        results: dict[str, bytes] = pickle.load(reply)
    return results


def answer(request: dict[str, Any], text: bytes, data: dict[str, bytes]) -> dict[str, bytes]:
    if folder := os.environ.get("WARPGLASS_FORMULA_RELAY"):
        return relay(folder, request, data)
    function, for_torch = load(request["path"], text, request["function"], scalars_of(request))
    return evaluate(function, for_torch, request, data)


@contextlib.contextmanager
def own_modules(folder: str) -> Iterator[None]:
    """The user's modules are read again for each request, since they may have been edited."""
    paths, before = sys.path[:], set(sys.modules)
    sys.path.insert(0, folder)
    try:
        yield
    finally:
        sys.path[:] = paths
        for name in set(sys.modules) - before:
            file = getattr(sys.modules[name], "__dict__", {}).get("__file__") or ""
            is_installed = "-packages" in file or file.startswith(sysconfig.get_path("stdlib"))
            if file.endswith(".py") and os.path.isabs(file) and not is_installed:
                del sys.modules[name]


def describe(error: BaseException) -> str:
    if isinstance(error, MisuseError):
        return str(error)
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != "<string>"]
    return "".join(
        traceback.format_list(frames) + traceback.format_exception_only(type(error), error)
    ).rstrip()


def serve() -> None:
    # What the formula prints or reads must not meet the protocol.
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    sys.stdin = io.StringIO()
    sys.dont_write_bytecode = True

    def receive() -> bytes:
        return requests.read(int.from_bytes(requests.read(8), "little"))

    replies.write(b"\nwarpglass formula\n")
    replies.flush()
    while head := receive():
        request, text = json.loads(head), receive()
        data = {tensor["name"]: receive() for tensor in request["tensors"]}
        results: dict[str, bytes] = {}
        reply: dict[str, Any] = {}
        try:
            with own_modules(os.path.dirname(request["path"])):
                results = answer(request, text, data)
        except BaseException as error:
            reply["error"] = describe(error)
        for message in (json.dumps({**reply, "results": list(results)}).encode(), *results.values()):
            replies.write(len(message).to_bytes(8, "little"))
            replies.write(message)
        replies.flush()


if __name__ == "__main__":
    serve()
