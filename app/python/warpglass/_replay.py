"""Keeps a call cheap. One that repeats an earlier call's shapes and scalars makes the same launches, so it
only allocates, puts its own addresses into them, and launches.
"""

from __future__ import annotations

import ast
import ctypes
import functools
import itertools
import math
import operator
import threading
import types
from collections.abc import Callable
from typing import Any

import torch

from ._exported import Exported, Kind

_MOST_REMEMBERED = 1024

_TENSOR_KEY = "{0}.device, {0}.shape, {0}.stride(), {0}.dtype"
_KEYS = {
    Kind.READ: _TENSOR_KEY,
    Kind.WRITTEN: _TENSOR_KEY,
    Kind.RESULT: f"None if {{0}} is None else ({_TENSOR_KEY})",
    Kind.INTEGER: "None if {0} is None else $index({0})",
    Kind.FLOAT: "$float({0}), $sign(1, {0})",  # -0.0 equals 0.0
}
_ADDRESSES = {
    Kind.READ: "{0}.data_ptr()",
    Kind.WRITTEN: "{0}.data_ptr()",
    Kind.RESULT: "0 if {0} is None else {0}.data_ptr()",
}


class _Address(int):
    """Tells a tensor's address from a scalar that equals it."""


class _Plan:
    """The launches of one call. Their parameters are its own, and the driver copies them as it launches."""

    def __init__(self, call: Any, given: tuple[int, ...], module: dict[str, Any]) -> None:
        self.gpu, self.launches, self.lock = call.gpu(), call.launches, threading.Lock()
        self.stream_of, self.stream = module["_current_stream"], None
        self.makers = [one and _maker(*one) for one in call.made]
        self.addresses = given + tuple(one[0].data_ptr() for one in call.made if one)
        self.words = [(self.addresses.index(word.value), word) for word in call.words]
        self.maps = [
            (self.addresses.index(start), encoded, ctypes.c_void_p(start)) for start, encoded in call.maps
        ]
        # It is too quick to be worth giving up the interpreter's lock.
        self.replace: Any = self.maps and ctypes.PyDLL("libcuda.so.1").cuTensorMapReplaceAddress
        spans = [(given.index(start), end - start, written) for _, start, end, written in call.spans]
        self.apart = [(*a[:2], *b[:2]) for a, b in itertools.combinations(spans, 2) if a[2] or b[2]]

    def move_to(self, addresses: tuple[int, ...]) -> bool:
        """False if the exported function would refuse them."""
        for address in addresses:
            if address % 16:
                return False
        for one, one_bytes, other, other_bytes in self.apart:
            if -other_bytes < addresses[other] - addresses[one] < one_bytes:
                return False
        self.addresses = ()
        for index, word in self.words:
            word.value = addresses[index]
        for index, encoded, pointer in self.maps:
            if pointer.value != addresses[index]:
                pointer.value = addresses[index]
                if self.replace(encoded, pointer):
                    pointer.value = None
                    return False
        self.addresses = addresses
        return True

    def replay(self, addresses: tuple[int, ...]) -> list[Any] | None:
        made = []
        for make in self.makers:
            made.append(make and make())
            if make:
                addresses += (made[-1].data_ptr(),)
        stream = self.stream_of(self.gpu.index)
        with self.lock:
            if addresses != self.addresses and not self.move_to(addresses):
                return None
            if stream != self.stream:
                self.stream = stream
                for bound in self.launches:
                    bound[0]._obj.stream = stream
            for bound in self.launches:
                self.gpu.start(bound)
        return made


def _maker(tensor: torch.Tensor, zeroed: bool) -> Callable[[], Any]:
    # Naming the dtype and the device would cost as much as the allocation.
    make = functools.partial(tensor.new_empty(0).new_empty_strided, tuple(tensor.shape), tensor.stride())

    def make_zeroed() -> Any:
        made = make()
        (made.view(torch.uint8) if made.element_size() == 1 else made).zero_()
        return made

    return make_zeroed if zeroed else make


def _recording(exported: Exported) -> Callable[..., Any]:
    """The exported function, which also returns its `_Call` with all that it did."""
    module, now = exported.module, threading.local()

    class Call(exported.module["_Call"]):  # type: ignore[misc, name-defined]
        def __init__(self) -> None:
            super().__init__()
            now.call = self
            self.made: list[tuple[Any, bool] | None] = []
            self.launches: list[Any] = []
            self.words: list[ctypes.c_uint64] = []  # the parameters that hold an address
            self.maps: list[tuple[int, Any]] = []
            self.seen: list[int] = []
            self.is_repeatable = True

        def take(self, tensor: Any, *facts: Any, written: bool = False) -> None:
            super().take(tensor, *facts, written=written)
            self.seen.append(tensor.data_ptr())

        def make(self, given: Any, *facts: Any, zeroed: bool = False) -> Any:
            self.is_repeatable &= self.device is not None and not (zeroed and given is not None)
            tensor = super().make(given, *facts, zeroed=zeroed)
            self.made.append((tensor, zeroed) if given is None else None)
            self.seen += [tensor.data_ptr()] if given is None else []
            return tensor

    def tensor_map(tensor: Any, *facts: Any) -> Any:
        now.call.maps.append((tensor.data_ptr(), module["_tensor_map"](tensor, *facts)))
        return now.call.maps[-1][1]

    def launch(kernel: Any, call: Any, grid: Any, words: Any, tiles: Any = None, maps: Any = None) -> None:
        gpu = call.gpu()
        if bound := kernel.bind(gpu, module["_current_stream"](gpu.index), grid, words, tiles, maps):
            call.start(bound)
            call.launches.append(bound)
            call.words += [value for word, value in zip(words, bound[3]) if isinstance(word, _Address)]

    class Marking(ast.NodeTransformer):
        def visit_Call(self, node: ast.Call) -> ast.AST:
            if getattr(node.func, "attr", "") != "data_ptr":
                return self.generic_visit(node)
            return ast.parse(f"_Call.address({ast.unparse(node)})", mode="eval").body

    Call.address = _Address
    kernels = {
        name: types.SimpleNamespace(launch=functools.partial(launch, kernel))
        for name, kernel in module["_KERNELS"].items()
    }
    body = [Marking().visit(one) for one in ast.parse(ast.unparse(exported.definition)).body][0].body
    ending = ast.parse(f"return _call, ({', '.join(exported.returned) or None})").body
    return exported.variant(body[:-1] + ending, _Call=Call, _KERNELS=kernels, _tensor_map=tensor_map)


def replaying(exported: Exported) -> Callable[..., Any]:
    """A function that does what the exported one does."""
    plans: dict[object, _Plan | None] = {}
    exported_function, recording = exported.module[exported.name], _recording(exported)

    def record(key: object, given: tuple[int, ...], /, *arguments: Any, **named: Any) -> Any:
        if key is None or key not in plans:  # recording waits for a repeat, so that other calls do not pay
            if len(plans) >= _MOST_REMEMBERED:
                plans.clear()
            plans[key] = None
            return exported_function(*arguments, **named)
        call, results = recording(*arguments, **named)
        # An address must say which tensor it is of.
        if call.is_repeatable and call.launches and len({0, *call.seen}) > len(call.seen):
            plans[key] = _Plan(call, given, exported.module)
        return results

    results = [
        f"$made[{exported.made.index(name)}] if {name} is None else {name}" for name in exported.returned
    ]

    def listed(forms: dict[Kind, str]) -> str:
        return "".join(
            forms[kind].format(name) + ", " for name, kind in exported.kinds.items() if kind in forms
        )

    body = f"""
    try:
        $key, $given = ({listed(_KEYS)}), ({listed(_ADDRESSES)})
    except $Exception:  # the exported function says what is wrong
        $key = $given = None
    $plan = $find($key)
    $made = None if $plan is None else $plan.replay($given)
    if $made is None:
        return $record($key, $given, {exported.arguments})
    return {", ".join(results) or None}
"""
    return exported.wrapper(
        body,
        find=plans.get,
        record=record,
        index=operator.index,
        float=float,
        sign=math.copysign,
        Exception=Exception,
    )
