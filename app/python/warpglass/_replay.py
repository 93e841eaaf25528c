"""Keeps a call cheap. One that repeats an earlier call's addresses, shapes and scalars passes the same
checks and makes the same launches, so it only allocates and launches. PyTorch's allocator makes most repeat.
"""

from __future__ import annotations

import ast
import functools
import math
import operator
from collections.abc import Callable
from typing import Any

import torch

from ._exported import Exported, Kind

_MOST_REMEMBERED = 1024
_MOST_PLACEMENTS = 128  # of the results of one call

_TENSOR_KEY = "{0}.data_ptr(), {0}.shape, {0}.stride(), {0}.dtype"
_KEYS = {
    Kind.READ: _TENSOR_KEY,
    Kind.WRITTEN: _TENSOR_KEY,
    Kind.RESULT: f"None if {{0}} is None else ({_TENSOR_KEY})",
    Kind.INTEGER: "None if {0} is None else $index({0})",
    Kind.FLOAT: "$float({0}), $sign(1, {0})",  # -0.0 equals 0.0
}


class _Plan:
    """`launches` are by the stream, and the addresses of what was allocated."""

    def __init__(
        self, gpu: Any, makers: list[Callable[[], Any] | None], stream: Callable[[int], int]
    ) -> None:
        self.gpu, self.makers, self.stream = gpu, makers, stream
        self.launches: dict[tuple[int, ...], list[Any]] = {}

    def replay(self) -> list[Any] | None:
        made: list[Any] = []
        place: tuple[int, ...] = (self.stream(self.gpu.index),)
        for make in self.makers:
            made.append(make and make())
            if make:
                place += (made[-1].data_ptr(),)
        launches = self.launches.get(place)
        if launches is None:
            return None
        for bound in launches:
            self.gpu.start(bound)
        return made


def _maker(tensor: torch.Tensor, zeroed: bool) -> Callable[[], Any]:
    make = functools.partial(
        torch.empty_strided, tuple(tensor.shape), tensor.stride(), dtype=tensor.dtype, device=tensor.device
    )

    def make_zeroed() -> Any:
        made = make()
        (made.view(torch.uint8) if made.element_size() == 1 else made).zero_()
        return made

    return make_zeroed if zeroed else make


def _recording(exported: Exported) -> Callable[..., Any]:
    """The exported function, which also returns its `_Call` with all that it did."""

    class Call(exported.module["_Call"]):  # type: ignore[misc, name-defined]
        def __init__(self) -> None:
            super().__init__()
            self.made: list[tuple[Any, bool] | None] = []
            self.launches: list[Any] = []
            self.is_repeatable = True

        def take(self, tensor: Any, *facts: Any, written: bool = False) -> None:
            super().take(tensor, *facts, written=written)
            self.is_repeatable &= tensor.data_ptr() != 0  # any other address says which GPU it is on

        def make(self, given: Any, *facts: Any, zeroed: bool = False) -> Any:
            self.is_repeatable &= self.device is not None and not (zeroed and given is not None)
            tensor = super().make(given, *facts, zeroed=zeroed)
            self.made.append((tensor, zeroed) if given is None else None)
            return tensor

        def start(self, bound: Any) -> None:
            super().start(bound)
            self.launches.append(bound)

    ending = ast.parse(f"return _call, ({', '.join(exported.returned) or None})").body
    return exported.variant(exported.definition.body[:-1] + ending, _Call=Call)


def replaying(exported: Exported) -> Callable[..., Any]:
    """A function that does what the exported one does."""
    plans: dict[object, _Plan | None] = {}
    exported_function, recording = exported.module[exported.name], _recording(exported)

    def record(key: object, /, *arguments: Any, **named: Any) -> Any:
        if key is None or key not in plans:  # recording waits for a repeat, so that other calls do not pay
            if len(plans) >= _MOST_REMEMBERED:
                plans.clear()
            plans[key] = None
            return exported_function(*arguments, **named)
        call, results = recording(*arguments, **named)
        if call.is_repeatable and call.launches:
            plan = plans.get(key)
            if plan is None or len(plan.launches) >= _MOST_PLACEMENTS:
                makers = [one and _maker(*one) for one in call.made]
                plan = plans[key] = _Plan(call.gpu(), makers, exported.module["_current_stream"])
            addresses = [one[0].data_ptr() for one in call.made if one]
            plan.launches[(plan.stream(plan.gpu.index), *addresses)] = call.launches
        return results

    results = [
        f"$made[{exported.made.index(name)}] if {name} is None else {name}" for name in exported.returned
    ]
    body = f"""
    try:
        $key = ({"".join(_KEYS[kind].format(name) + ", " for name, kind in exported.kinds.items())})
    except $Exception:  # the exported function says what is wrong
        $key = None
    $plan = $find($key)
    $made = None if $plan is None else $plan.replay()
    if $made is None:
        return $record($key, {exported.arguments})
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
