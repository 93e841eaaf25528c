"""The launch of a kernel that Triton has compiled."""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from typing import Any

from warpglass_launch import Call, NotDescribable, bits_of

SCALAR_TYPES = {
    "i1": "bool",
    "u1": "bool",
    "bf16": "bfloat16",
    **{f"fp{bits}": f"float{bits}" for bits in (16, 32, 64)},
    **{f"i{bits}": f"int{bits}" for bits in (8, 16, 32, 64)},
    **{f"u{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)},
}


def new_call(kernel: Any) -> Call:
    function = getattr(getattr(kernel.src, "fn", None), "fn", None)
    file = function.__code__.co_filename if function else ""
    return Call(f"Triton {sys.modules['triton'].__version__}", kernel.name, file)


class Arguments:
    """Flattens them as Triton's launcher does."""

    def __init__(self, call: Call, metadata: Any) -> None:
        self.call = call
        self.maps = iter(getattr(metadata, "tensordesc_meta", None) or ())
        self.all: list[dict[str, Any]] = []

    def add(self, name: str, kind: Any, value: Any) -> None:
        if isinstance(kind, tuple):
            for index, (inner, item) in enumerate(zip(kind, value)):
                self.add(f"{name}_{index}", inner, item)
        elif kind.startswith("tensordesc"):
            self.add_descriptor(name, value)
        elif kind.startswith("*"):
            self.all.append({"tensor": None if value is None else self.adopt(name, value)})
        elif kind in SCALAR_TYPES:
            self.all.append({SCALAR_TYPES[kind]: value if math.isfinite(value) else str(value)})
        elif kind != "constexpr":
            raise NotDescribable(f"`{name}` has the type {kind}")

    def adopt(self, name: str, value: Any) -> str:
        if not hasattr(value, "stride"):
            raise NotDescribable(f"`{name}` is a bare address")
        # `triton.reinterpret` wraps a tensor.
        return self.call.adopt(name, value if hasattr(value, "detach") else value.base)

    def add_descriptor(self, name: str, value: Any) -> None:
        name = self.adopt(name, value.base)
        shape, strides = list(value.shape), list(value.strides)
        chosen = next(self.maps, None)
        if chosen is None:
            raise NotDescribable(f"the descriptor of `{name}` is for a GPU without TMA")
        element_bits = bits_of(self.call.tensors[name]["dtype"])
        if chosen["fp4_padded"] or chosen["elem_size"] * 8 != element_bits or value.padding != "zero":
            raise NotDescribable(f"the descriptor of `{name}` pads its elements")
        described = self.call.tensor_map(name, shape, strides, list(chosen["block_size"]), chosen["swizzle"])
        self.all += [{"tensor_map": described}, *({"int32": n} for n in shape), *({"int64": n} for n in strides)]


def describe(call: Call, kernel: Any, grid: Sequence[int], values: Sequence[Any]) -> None:
    metadata = kernel.metadata
    arguments = Arguments(call, metadata)
    if len(values) != len(kernel.src.signature):
        raise NotDescribable("its launcher leaves out some of its arguments")
    for (name, kind), value in zip(kernel.src.signature.items(), values):
        arguments.add(str(name), kind, value)
    blocks = [grid[0] * metadata.num_ctas, grid[1], grid[2]]
    for scratch in ("global_scratch", "profile_scratch"):
        size = getattr(metadata, scratch + "_size") * math.prod(blocks)
        arguments.all.append({"tensor": call.declare(scratch, "uint8", [size]) if size else None})
    call.ptx = kernel.asm["ptx"]
    call.launches.append(
        {
            "kernel": kernel.name,
            "grid": blocks,
            "block": [32 * metadata.num_warps, 1, 1],
            "cluster": [metadata.num_ctas, 1, 1],
            "shared_bytes": metadata.shared,
            "arguments": arguments.all,
        }
    )
