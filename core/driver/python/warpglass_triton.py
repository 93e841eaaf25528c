"""Keeps the first launch of each kernel that Triton has compiled."""

from __future__ import annotations

import functools
import math
import os
import sys
import threading
from collections.abc import Sequence
from types import ModuleType
from typing import Any

from warpglass_launch import Call, NotDescribable, bits_of, keep, scalar

SCALAR_TYPES = {
    "i1": "bool",
    "u1": "bool",
    "bf16": "bfloat16",
    **{f"fp{bits}": f"float{bits}" for bits in (16, 32, 64)},
    **{f"i{bits}": f"int{bits}" for bits in (8, 16, 32, 64)},
    **{f"u{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)},
}
# A descriptor's flags in the order of their parameters, and what a launch says for each.
MAP_OPTIONS = {"padding": ("fill", "nan"), "round_f32_to_tf32": ("format", "tfloat32")}

_thread = threading.local()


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
            self.all.append(scalar(SCALAR_TYPES[kind], value))
        elif kind != "constexpr":
            raise NotDescribable("type", name, kind)

    def adopt(self, name: str, value: Any) -> str:
        if not hasattr(value, "stride"):
            raise NotDescribable("address", name)
        # `triton.reinterpret` wraps a tensor.
        return self.call.adopt(name, value if hasattr(value, "detach") else value.base)

    def add_descriptor(self, name: str, value: Any) -> None:
        name = self.adopt(name, value.base)
        shape, strides = list(value.shape), list(value.strides)
        sizes = [{"int32": n} for n in shape] + [{"int64": n} for n in strides]
        # Older releases lack these.
        flags = {key: getattr(value, key) in ("nan", True) for key in MAP_OPTIONS if hasattr(value, key)}
        chosen = next(self.maps, None)
        if chosen is None:  # the GPU has no TMA
            plain = [{"int64": n} for n in shape + strides] + [
                scalar("bool", flag) for flag in flags.values()
            ]
            self.all += [{"tensor": name}, *plain, *sizes]
            return
        element_bits = bits_of(self.call.tensors[name]["dtype"])
        if chosen["fp4_padded"] or chosen["elem_size"] * 8 != element_bits or chosen.get("is_im2col"):
            raise NotDescribable("map", name)
        described = self.call.tensor_map(name, shape, strides, list(chosen["block_size"]), chosen["swizzle"])
        described.update(MAP_OPTIONS[key] for key, is_set in flags.items() if is_set)
        self.all += [{"tensor_map": described}, *sizes]


def describe(call: Call, kernel: Any, grid: Sequence[int], values: Sequence[Any]) -> None:
    metadata = kernel.metadata
    if "ptx" not in kernel.asm:
        raise NotDescribable("no-ptx")
    arguments = Arguments(call, metadata)
    if len(values) != len(kernel.src.signature):
        raise NotDescribable("launcher")
    for (name, kind), value in zip(kernel.src.signature.items(), values):
        arguments.add(str(name), kind, value)
    cluster = list(getattr(metadata, "cluster_dims", None) or (metadata.num_ctas, 1, 1))
    blocks = [count * size for count, size in zip(grid, cluster)]
    for scratch in ("global_scratch", "profile_scratch"):
        if hasattr(metadata, scratch + "_size"):
            size = getattr(metadata, scratch + "_size") * math.prod(blocks)
            arguments.all.append({"tensor": call.declare(scratch, "uint8", [size]) if size else None})
    call.ptx = kernel.asm["ptx"]
    call.launches.append(
        {
            "kernel": kernel.name,
            "grid": blocks,
            "block": [32 * metadata.num_warps, 1, 1],
            "cluster": cluster,
            "shared_bytes": metadata.shared,
            "arguments": arguments.all,
        }
    )


class FirstLauncher:
    """Stands for a kernel's launcher until its first launch."""

    def __init__(self, kernel: Any, launcher: Any) -> None:
        self.kernel, self.launcher = kernel, launcher

    def __getattr__(self, name: str) -> Any:
        return getattr(self.launcher, name)

    def __call__(self, *args: Any, **options: Any) -> Any:
        """The grid comes first, and the kernel's own arguments after six of the launcher's."""
        kernel, grid, launch = self.kernel, args[:3], functools.partial(self.launcher, *args, **options)
        if 0 in grid or hasattr(kernel, "warpglass_is_kept") or getattr(_thread, "is_tuning", False):
            return launch()
        kernel.warpglass_is_kept = True
        try:
            function = getattr(getattr(kernel.src, "fn", None), "fn", None)
            file = os.path.realpath(function.__code__.co_filename) if function else ""
            call, code = Call(f"Triton {sys.modules['triton'].__version__}", kernel.name, file), kernel.hash
        except AttributeError as error:
            print(f"warpglass cannot record this version of triton: {error!r}", file=sys.stderr)
            return launch()
        return keep(call, code, lambda _: describe(call, kernel, grid, args[9:]), launch)


def watch(triton: ModuleType) -> None:
    compiled, tuner = triton.compiler.CompiledKernel, triton.runtime.Autotuner
    # Before Triton 3.5, `run` is an attribute of each kernel.
    launcher_of = compiled.run.fget if hasattr(compiled, "run") else lambda self: vars(self)["run"]
    bench = tuner._bench

    def run(self: Any) -> Any:
        launcher = launcher_of(self)
        return launcher if hasattr(self, "warpglass_is_kept") else FirstLauncher(self, launcher)

    # Only the configuration that wins is kept.
    @functools.wraps(bench)
    def bench_unseen(*args: Any, **options: Any) -> Any:
        was_tuning, _thread.is_tuning = getattr(_thread, "is_tuning", False), True
        try:
            return bench(*args, **options)
        finally:
            _thread.is_tuning = was_tuning

    compiled.run = property(run, lambda self, launcher: vars(self).update(run=launcher))
    tuner._bench = bench_unseen
