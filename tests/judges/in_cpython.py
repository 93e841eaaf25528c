"""Runs a thread-level kernel in CPython, over a small stand-in for `tilelang.language`.

Python supplies names, branches, loops, scopes and negative indices. Only the dtypes are written out here.
"""

import ast
import operator
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy
from numpy.typing import NDArray

Array = NDArray[Any]
WARP = 32


class Wraps(Exception):
    """Signed arithmetic of 32 bits or more leaves its range, where TileLang's C is undefined."""


def bits_of(dtype: str) -> int:
    return numpy.dtype(dtype).itemsize * 8


def wrapped(value: float, dtype: str) -> Any:
    if dtype == "float32":
        return float(numpy.float32(value))
    lowest = -(1 << bits_of(dtype) - 1) if dtype.startswith("int") else 0
    return (int(value) - lowest) % (1 << bits_of(dtype)) + lowest


def promoted(left: str, right: str) -> str:
    return max(left, right, key=lambda dtype: (dtype == "float32", bits_of(dtype), dtype.startswith("uint")))


@dataclass
class Scalar:
    """A narrow integer holds more than its dtype does, as in C, until it is stored or cast.

    A name cuts it too, if it reads memory: TileLang inlines the others.
    """

    value: Any
    dtype: str
    reads_memory: bool

    def to(self, dtype: str) -> "Scalar":
        return Scalar(wrapped(self.value, dtype), dtype, self.reads_memory)

    def __bool__(self) -> bool:
        return bool(self.value)

    def __index__(self) -> int:
        return int(self.value)

    def __neg__(self) -> "Scalar":
        return result(-self.value, self.dtype, self)

    def __invert__(self) -> "Scalar":
        return result(~self.value, self.dtype, self)


@dataclass
class Allocation:
    initial: Scalar


class Variable(Scalar):
    """Of `T.alloc_var`: an assignment to its name stores to it."""


def scalar(value: Any, literal_dtype: str = "int32") -> Scalar:
    if isinstance(value, Scalar):
        return value
    return Scalar(value, "float32" if isinstance(value, float) else literal_dtype, False)


def result(value: Any, dtype: str, *sources: Any) -> Scalar:
    held = wrapped(value, dtype if bits_of(dtype) >= 32 else "int32")
    if held != value and (dtype.startswith("int") or bits_of(dtype) < 32):
        raise Wraps
    return Scalar(held, dtype, any(scalar(source).reads_memory for source in sources))


def operands(left: Any, right: Any, is_bitwise: bool = False) -> tuple[Any, Any, str]:
    literal_dtype = scalar(left if isinstance(left, Scalar) else right).dtype if is_bitwise else "int32"
    pair = scalar(left, literal_dtype), scalar(right, literal_dtype)
    dtype = promoted(pair[0].dtype, pair[1].dtype)
    first, second = (each.value if each.dtype == dtype else converted(each, dtype).value for each in pair)
    return first, second, dtype


def converted(value: Any, dtype: str) -> Scalar:
    return scalar(value).to(dtype)


def arithmetic(function: Callable[[Any, Any], Any], is_bitwise: bool = False) -> Callable[[Any, Any], Scalar]:
    def apply(left: Any, right: Any) -> Scalar:
        first, second, dtype = operands(left, right, is_bitwise)
        return result(function(first, second), dtype, left, right)

    return apply


for name in ("add", "sub", "mul", "floordiv", "mod", "and", "or", "xor", "lshift", "rshift"):
    forward = arithmetic(getattr(operator, f"__{name}__"), name in ("and", "or", "xor", "lshift", "rshift"))
    setattr(Scalar, f"__{name}__", forward)
    setattr(Scalar, f"__r{name}__", lambda right, left, forward=forward: forward(left, right))
for name in ("eq", "ne", "lt", "le", "gt", "ge"):
    setattr(Scalar, f"__{name}__", arithmetic(getattr(operator, name)))


@dataclass
class Buffer:
    array: Array

    def __getitem__(self, index: Any) -> "Element":
        return Element(self.array[index].item(), self.array.dtype.name, True, self, index)

    def __setitem__(self, index: Any, value: Any) -> None:
        self.array[index] = converted(value, self.array.dtype.name).value


@dataclass(eq=False)
class Element(Scalar):
    buffer: Buffer
    index: Any


class Names(dict[str, Any]):
    def __setitem__(self, name: str, value: Any) -> None:
        if isinstance(value, Allocation):
            super().__setitem__(name, Variable(value.initial.value, value.initial.dtype, True))
        elif isinstance(held := self.get(name), Variable):
            held.value = converted(value, held.dtype).value
        elif isinstance(value, Scalar) and value.reads_memory:
            super().__setitem__(name, Scalar(wrapped(value.value, value.dtype), value.dtype, False))
        else:
            super().__setitem__(name, value)


@dataclass
class Block:
    index: int
    threads: int

    def __post_init__(self) -> None:
        self.shared: dict[int, Buffer] = {}
        self.lanes: dict[int, Scalar] = {}
        self.barrier = threading.Barrier(self.threads)
        self.warp_barriers = [threading.Barrier(WARP) for _ in range(self.threads // WARP)]
        self.atomics = threading.Lock()


@dataclass
class Language:
    """What one thread knows as `T`."""

    block: Block
    thread: int
    allocations: int = 0
    min = staticmethod(arithmetic(min))
    max = staticmethod(arithmetic(max))
    cast = staticmethod(converted)

    @contextmanager
    def Kernel(self, blocks: int, threads: int) -> Iterator[Scalar]:
        yield scalar(self.block.index)

    def get_thread_binding(self) -> Scalar:
        return scalar(self.thread)

    def alloc_var(self, dtype: str, init: Any) -> Allocation:
        return Allocation(converted(init, dtype))

    def alloc_local(self, shape: tuple[int], dtype: str) -> Buffer:
        return Buffer(numpy.zeros(shape, dtype))

    def alloc_shared(self, shape: tuple[int], dtype: str) -> Buffer:
        self.allocations += 1
        return self.block.shared.setdefault(self.allocations, self.alloc_local(shape, dtype))

    def serial(self, *bounds: Any) -> Iterator[Scalar]:
        return map(scalar, range(*bounds))

    unroll = serial

    def Parallel(self, extent: int) -> Iterator[Scalar]:
        self.sync_threads()
        yield from self.serial(self.thread, extent, self.block.threads)
        self.sync_threads()

    def sync_threads(self) -> None:
        self.block.barrier.wait()

    def if_then_else(self, condition: Any, then: Any, otherwise: Any) -> Scalar:
        first, second, dtype = operands(then, otherwise)
        return result(wrapped(first if condition else second, dtype), dtype, condition, then, otherwise)

    def shfl_xor(self, value: Scalar, mask: int) -> Scalar:
        warp = self.block.warp_barriers[self.thread // WARP]
        self.block.lanes[self.thread] = value.to(value.dtype)
        warp.wait()
        moved = self.block.lanes[self.thread ^ mask]
        warp.wait()
        return moved

    def atomic_add(self, element: Element, value: Any) -> None:
        with self.block.atomics:
            element.buffer[element.index] = (
                element.buffer[element.index].value + converted(value, element.dtype).value
            )


def run(text: str, tensors: dict[str, Array], blocks: int, threads: int) -> None:
    """Runs the body of the text's one function, and changes the tensors."""
    function = next(node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef))
    # As a module's code it keeps its names in a mapping of ours.
    code = compile(ast.Module(function.body, []), "<kernel>", "exec")

    def run_thread(language: Language) -> None:
        try:
            exec(code, {"T": language, "range": language.serial}, Names(buffers))
        except threading.BrokenBarrierError:
            pass
        except Exception:
            for barrier in (language.block.barrier, *language.block.warp_barriers):
                barrier.abort()
            raise

    buffers = {name: Buffer(array) for name, array in tensors.items()}
    with ThreadPoolExecutor(threads) as pool:
        for block in (Block(index, threads) for index in range(blocks)):
            list(pool.map(run_thread, [Language(block, thread) for thread in range(threads)]))
