"""Has TileLang compile a function to PTX, and reads its launches from the host code. It needs no GPU."""

from __future__ import annotations

import contextlib
import importlib
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Callable

from warpglass_launch import Call, NotDescribable, bits_of, file_name, keep, scalar, stored_shape
from warpglass_lines import pass_context, with_python_columns

# By CUtensorMapDataType.
MAP_ELEMENT_BITS = (8, 16, 32, 32, 64, 64, 16, 32, 64, 16, 32, 32, 32, 4, 4, 6)
MAP_FORMATS = {11: "tfloat32", 12: "tfloat32", 13: "fp4", 14: "padded_fp4", 15: "padded_fp6"}


def new_call(name: str, file: str) -> Call:
    return Call(f"TileLang {sys.modules['tilelang'].__version__}", name, file)


class Host:
    """Runs the host function as far as its launches need. Variables are known by their names."""

    def __init__(self, call: Call, values: dict[str, Any], pointers: dict[str, str | None]) -> None:
        self.tvm = sys.modules["tilelang"].tvm
        self.ir = getattr(self.tvm, "tirx", None) or self.tvm.tir
        self.call, self.values, self.pointers = call, values, pointers
        self.bindings: dict[str, Any] = {}
        self.maps: dict[str, dict[str, Any]] = {}
        self.kernels: dict[str, Any] = {}

    def number(self, expression: Any) -> Any:
        if isinstance(expression, (int, float)):
            return expression
        known = {}
        for variable in self.ir.analysis.undefined_vars(expression):
            if variable.name not in self.values and variable.name not in self.bindings:
                raise NotDescribable("host", variable.name)
            value = self.values.get(variable.name)
            value = self.number(self.bindings[variable.name]) if value is None else value
            if variable.same_as(expression):
                return value
            known[variable] = self.ir.const(value, variable.dtype)
        result = self.tvm.arith.Analyzer().simplify(self.ir.stmt_functor.substitute(expression, known))
        if not isinstance(result, (self.ir.IntImm, self.ir.FloatImm)):
            raise NotDescribable("host", expression)
        return result.value

    def declare(self, buffer: Any) -> str:
        shape = [self.number(size) for size in buffer.shape]
        strides = [self.number(size) for size in buffer.strides]
        name = self.call.declare(buffer.name, str(buffer.dtype), stored_shape(shape, strides))
        self.pointers[buffer.data.name] = name
        return name

    def callee(self, node: Any) -> str:
        is_packed = isinstance(node, self.ir.Call) and getattr(node.op, "name", "").endswith("call_packed")
        return str(node.args[0].value) if is_packed else ""

    def launches_within(self, statement: Any) -> bool:
        callees: list[str] = []
        self.ir.stmt_functor.post_order_visit(statement, lambda node: callees.append(self.callee(node)))
        return any(name in self.kernels for name in callees)

    def run(self, statement: Any) -> None:
        kind = type(statement).__name__
        if kind == "SeqStmt":
            for inner in statement.seq:
                self.run(inner)
        elif kind == "IfThenElse":
            if self.launches_within(statement):
                self.run(statement.then_case if self.number(statement.condition) else statement.else_case)
        elif kind == "For":
            for step in range(self.number(statement.extent) if self.launches_within(statement) else 0):
                self.values[statement.loop_var.name] = self.number(statement.min) + step
                self.run(statement.body)
        elif kind == "Evaluate":
            self.make_call(self.callee(statement.value), list(getattr(statement.value, "args", ()))[1:])
        else:
            if kind in ("Bind", "LetStmt"):
                self.bindings[statement.var.name] = statement.value
            elif kind == "AllocBuffer":
                self.declare(statement.buffer)
            if hasattr(statement, "body"):
                self.run(statement.body)

    def make_call(self, callee: str, arguments: list[Any]) -> None:
        if callee in self.kernels:
            self.launch(callee, arguments)
        elif callee.startswith("__tvm_tensormap_create_"):
            self.maps[arguments[0].name] = self.tensor_map(callee.endswith("im2col"), arguments[1:])

    def tensor_at(self, pointer: Any) -> str | None:
        if getattr(pointer, "name", None) not in self.pointers:
            raise NotDescribable("host", pointer)
        return self.pointers[pointer.name]

    def tensor_map(self, is_im2col: bool, arguments: list[Any]) -> dict[str, Any]:
        """The arguments are those of cuTensorMapEncodeTiled or cuTensorMapEncodeIm2col."""
        name = self.tensor_at(arguments[2])
        dtype, rank, *rest = (self.number(each) for each in arguments[:2] + arguments[3:])
        interleave, swizzle, _, fill = rest[-4:]
        numbers = iter(rest)

        def take(count: int) -> list[int]:
            return [next(numbers) for _ in range(count)][::-1]

        shape, strides = take(rank), take(rank)
        box = [] if is_im2col else take(rank)
        steps = take(rank)
        options: dict[str, Any] = {} if set(steps) == {1} else {"steps": steps}
        if is_im2col:
            options["im2col"] = {"lower": take(rank - 2), "upper": take(rank - 2)}
            box = take(2)[::-1]
        if dtype in MAP_FORMATS:
            options["format"] = MAP_FORMATS[dtype]
        if fill:
            options["fill"] = "nan"
        if name is None or interleave or dtype >= len(MAP_ELEMENT_BITS):
            raise NotDescribable("map", arguments[2])
        bits = bits_of(self.call.tensors[name]["dtype"])
        for extents in (shape, box):
            extents[-1] = extents[-1] * MAP_ELEMENT_BITS[dtype] // bits
        strides = [stride * 8 // bits for stride in strides[:-1]] + [1]
        return {**self.call.tensor_map(name, shape, strides, box, swizzle), **options}

    def argument(self, parameter: Any, given: Any) -> dict[str, Any]:
        if getattr(given, "name", None) in self.maps:
            return {"tensor_map": self.maps[given.name]}
        if str(parameter.dtype) == "handle":
            return {"tensor": self.tensor_at(given)}
        return scalar(str(parameter.dtype), self.number(given))

    def launch(self, name: str, given: list[Any]) -> None:
        kernel = self.kernels[name]
        extents = {str(axis): self.number(size) for axis, size in kernel.attrs["thread_extent"].items()}
        launch = {
            "kernel": name,
            "grid": [extents.get("blockIdx." + axis, 1) for axis in "xyz"],
            "block": [extents.get("threadIdx." + axis, 1) for axis in "xyz"],
            "cluster": [self.number(size) for size in kernel.attrs.get("cluster_dims") or (1, 1, 1)],
            "shared_bytes": self.number(kernel.attrs.get("dyn_shared_memory_buf", 0)),
            "arguments": [self.argument(*pair) for pair in zip(kernel.params, given)],
        }
        if 0 not in extents.values():
            self.call.launches.append(launch)


def compile_to_ptx(source: Path, arch: str, configs: dict[str, Any], flags: Sequence[str]) -> str:
    """As TileLang calls nvcc, but on a file that stays, since the lines of the PTX may be its lines."""
    nvcc = importlib.import_module("tilelang.contrib.nvcc")
    own = configs.get("tl.device_compile_flags") or []
    words = [nvcc.get_nvcc_compiler(), "--ptx", "-O3", "-lineinfo", "-w", f"-arch={arch}"]
    words += nvcc.default_compile_options()
    words += shlex.split(" ".join([*([own] if isinstance(own, str) else own), *flags]))
    words += ["--use_fast_math"] if configs.get("tl.enable_fast_math") else []
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "kernel.ptx")
        words += ["-o", str(output), str(source)]
        done = subprocess.run(words, capture_output=True, text=True, errors="replace", check=False)
        if done.returncode != 0:
            errors = [line for line in done.stderr.splitlines() if "error" in line]
            raise NotDescribable("text", "nvcc: " + (errors[0] if errors else done.stderr))
        return with_python_columns(output.read_text(encoding="utf-8"))


def describe(host: Host, function: Any, target: Any, owner: Any, folder: Path) -> None:
    """`owner` has the function's `pass_configs` and `compile_flags`, if any."""
    tilelang = sys.modules["tilelang"]
    given = getattr(owner, "pass_configs", None) or {}
    configs = {**dict(function.attrs.get("tilelang_pass_configs") or {}), **given}
    configs = {str(getattr(key, "value", key)): value for key, value in configs.items()}
    flags = getattr(owner, "compile_flags", None) or function.attrs.get("tilelang_compile_flags") or []
    with pass_context(function, configs), target:
        lowered = tilelang.lower(function.without_attr("tilelang_out_idx"), target=target)
    host.kernels = {str(each.attrs["global_symbol"]): each for each in lowered.device_mod.functions.values()}
    for each in lowered.host_mod.functions.values():
        host.run(each.body)
    source = folder.resolve() / f"{file_name(host.call.record['name'])}.tilelang.cu"
    source.write_text(lowered.kernel_source, encoding="utf-8")
    flags = [flags] if isinstance(flags, str) else [str(flag) for flag in flags]
    host.call.ptx = compile_to_ptx(source, str(target.attrs["arch"]), configs, flags)


def describe_call(call: Call, kernel: Any, arguments: Sequence[Any], folder: Path) -> None:
    function = kernel.prim_func
    parameters = list(function.params)
    results = [parameters[index] for index in kernel.adapter.result_idx or ()]
    host = Host(call, {}, {})
    passed = (each for each in parameters if not any(each.same_as(result) for result in results))
    for parameter, argument in zip(passed, arguments):
        buffer = function.buffer_map.get(parameter)
        if buffer is None and hasattr(argument, "stride"):
            host.pointers[parameter.name] = call.adopt(parameter.name, argument)
        elif buffer is None:
            host.values[parameter.name] = argument
        elif argument is None:
            host.pointers[buffer.data.name] = None
        else:
            host.pointers[buffer.data.name] = call.adopt(buffer.name, argument)
            shape = list(argument.shape)
            if shape and buffer.dtype.bits < 8:
                shape[-1] = shape[-1] * 8 * argument.element_size() // buffer.dtype.bits
            sizes = [*zip(buffer.shape, shape), *zip(buffer.strides, argument.stride())]
            host.values.update({size.name: n for size, n in sizes if isinstance(size, host.ir.Var)})
    call.results = [host.declare(function.buffer_map[result]) for result in results]
    describe(host, function, kernel.target, kernel, folder)


def keep_call(
    kernel: Any, origin: tuple[str, str] | None, arguments: Sequence[Any], launch: Callable[[], Any]
) -> Any:
    """`origin` is the name and the file of the function that defines the kernel."""
    code = None
    with contextlib.suppress(Exception):
        call = new_call(*(origin or (str(kernel.prim_func.attrs["global_symbol"]), "")))
        code = kernel.get_kernel_source()
    if code is None:
        return launch()
    return keep(call, code, lambda folder: describe_call(call, kernel, arguments, folder), launch)
