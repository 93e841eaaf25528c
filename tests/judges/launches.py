"""Runs a function of real TileLang on the GPU, with every tensor given, and keeps what it leaves."""

import math
import zlib
from collections.abc import Callable
from functools import cached_property
from typing import Any

import torch
from comparison import Case
from in_cpython import Array
from tilelang import tvm
from tilelang.cache import cached

# What two right results may differ by, as a share of the largest: two steps of the narrowest float.
# A float32 gemm is one of tfloat32.
TOLERANCES = {
    "float4": 0.5,
    "float8": 0.13,
    "bfloat16": 0.016,
    "float16": 0.002,
    "gemm": 0.002,
    "float32": 1e-5,
}
MOST_ELEMENTS = 1 << 23
DEVICE = "cuda"


class NotComparable(Exception):
    """The tensors cannot be given to both compilers."""


def values_of(tensor: torch.Tensor) -> Array:
    is_narrow_float = tensor.is_floating_point() and tensor.dtype != torch.float64
    values: Array = (tensor.float() if is_narrow_float else tensor).detach().cpu().numpy().copy()
    return values


def size_of(size: Any, symbols: dict[str, Any]) -> int:
    values = {}
    for symbol in tvm.tirx.analysis.undefined_vars(size):
        if symbols.get(symbol.name) is None:
            raise NotComparable(f"no value for {symbol.name}")
        values[symbol] = tvm.tirx.const(symbols[symbol.name], symbol.dtype)
    return int(tvm.arith.Analyzer().simplify(tvm.tirx.stmt_functor.substitute(size, values)))


def zeros_for(buffer: Any, symbols: dict[str, Any]) -> torch.Tensor:
    shape = [size_of(size, symbols) for size in buffer.shape]
    if math.prod(shape) > MOST_ELEMENTS:
        raise NotComparable("a large tensor")
    return torch.zeros(shape, dtype=buffer.dtype.as_torch(), device=DEVICE)


def seeded(like: torch.Tensor, name: str) -> torch.Tensor:
    """Wide integers are likely indices or offsets, so they are small and ascend."""
    numbers = torch.Generator().manual_seed(zlib.crc32(name.encode()))
    if like.is_floating_point():
        values = torch.rand(like.shape, generator=numbers) - 0.5
    elif like.element_size() == 1:
        values = torch.randint(0, 2 if like.dtype == torch.bool else 256, like.shape, generator=numbers)
    else:
        values = torch.arange(like.shape[-1]).expand(like.shape).contiguous()
    return values.to(like.dtype).to(DEVICE)


class Launch:
    def __init__(self, function: Any, options: dict[str, Any]) -> None:
        self.function, self.options = function, options
        self.buffers = [function.buffer_map.get(parameter) for parameter in function.params]
        outputs = options.get("out_idx")
        outputs = [] if outputs is None else [outputs] if isinstance(outputs, int) else outputs
        self.outputs = sorted(int(at) % len(self.buffers) for at in outputs)

    @cached_property
    def kernel(self) -> Any:
        """Outputs become arguments, so that what the kernel does not write is known."""
        function = self.function.without_attr("tilelang_out_idx")
        return cached(func=function, **(self.options | {"out_idx": None}))

    def symbols(self, arguments: list[Any]) -> dict[str, Any]:
        found = {}
        for parameter, buffer, argument in zip(self.function.params, self.buffers, arguments, strict=True):
            if buffer is None:
                found[parameter.name] = argument
            elif isinstance(argument, torch.Tensor):
                sizes = zip(
                    [*buffer.shape, *buffer.strides], argument.shape + argument.stride(), strict=False
                )
                found |= {size.name: value for size, value in sizes if isinstance(size, tvm.tirx.Var)}
        return found

    def with_outputs(self, given: tuple[Any, ...]) -> list[Any]:
        arguments = list(given)
        for at in self.outputs:
            arguments.insert(at, None)
        symbols = self.symbols(arguments)
        for at in self.outputs:
            arguments[at] = zeros_for(self.buffers[at], symbols)
        return arguments

    def seeded(self, symbols: dict[str, Any]) -> list[Any]:
        arguments = []
        for at, (parameter, buffer) in enumerate(zip(self.function.params, self.buffers, strict=True)):
            if buffer is None:
                arguments.append(symbols.get(parameter.name))
            else:
                empty = zeros_for(buffer, symbols)
                arguments.append(empty if at in self.outputs else seeded(empty, buffer.name))
        return arguments

    def pose(self, case: Case, arguments: list[Any]) -> dict[str, torch.Tensor]:
        tensors: dict[str, torch.Tensor] = {}
        for parameter, buffer, argument in zip(self.function.params, self.buffers, arguments, strict=True):
            if not (type(argument) in (bool, int, float) if buffer is None else torch.is_tensor(argument)):
                raise NotComparable("a pointer, or an argument left out")
            if buffer is not None:
                if buffer.dtype.bits < 8 or buffer.dtype.as_torch() != argument.dtype:
                    raise NotComparable("a packed tensor")
                if argument.numel() > MOST_ELEMENTS:
                    raise NotComparable("a large tensor")
                tensors[parameter.name.removesuffix("_handle")] = argument
        if len({tensor.data_ptr() for tensor in tensors.values()}) < len(tensors):
            raise NotComparable("tensors that share memory")
        case.options += [f"--set={name}={value}" for name, value in self.symbols(arguments).items()]
        # The script does not name float32, which is its default.
        text = self.function.script() + " ".join(str(tensor.dtype) for tensor in tensors.values())
        case.tolerance = max((size for word, size in TOLERANCES.items() if word in text), default=1e-12)
        case.save(inputs={name: values_of(tensor) for name, tensor in tensors.items()})
        return tensors

    def record(self, case: Case, arguments: list[Any], may_launch: Callable[[], bool] = lambda: True) -> None:
        tensors = self.pose(case, arguments)
        if may_launch():
            self.kernel(*arguments)
            case.save(results={name: values_of(tensor) for name, tensor in tensors.items()})
