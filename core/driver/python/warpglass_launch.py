"""Writes one call of another compiler's kernel as a folder that `warpglass-cli run` takes (docs/capture.md)."""

from __future__ import annotations

import ctypes
import json
import math
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

SWIZZLE_BYTES = (0, 32, 64, 128)  # by CUtensorMapSwizzle
MOST_TENSOR_BYTES = 1 << 32  # that a run takes
SAFETENSORS_TYPES = {
    "bool": "BOOL",
    "bfloat16": "BF16",
    "float8_e4m3fn": "F8_E4M3",
    "float8_e5m2": "F8_E5M2",
    "float8_e8m0fnu": "F8_E8M0",
    **{f"float{bits}": f"F{bits}" for bits in (16, 32, 64)},
    **{f"{sign}int{bits}": f"{sign.upper() or 'I'}{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)},
}


class NotDescribable(Exception):
    """A launch cannot say this."""


def bits_of(dtype: str) -> int:
    width = re.search(r"\d+", dtype)
    return int(width.group()) if width else 8


def dense_strides(shape: Sequence[int]) -> list[int]:
    return [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]


def stored_shape(shape: Sequence[int], strides: Sequence[int]) -> list[int]:
    """A strided tensor is kept as the flat memory that it spans."""
    axes = list(zip(shape, strides, dense_strides(shape)))
    if 0 in shape or all(size == 1 or stride == dense for size, stride, dense in axes):
        return list(shape)
    return [1 + sum((size - 1) * stride for size, stride, _ in axes)]


def replace_file(path: Path, *parts: bytes) -> None:
    """The ranks of one program write the same files."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    with draft.open("wb") as file:
        file.writelines(parts)
    draft.replace(path)


class Call:
    def __init__(self, compiler: str, name: str, file: str) -> None:
        self.record: dict[str, Any] = {"compiler": compiler, "name": name, "file": file, "notes": []}
        self.ptx = ""
        self.launches: list[dict[str, Any]] = []
        self.tensors: dict[str, dict[str, Any]] = {}
        self.live: dict[str, Any] = {}  # the program's own tensors
        self.before: dict[str, bytes] = {}

    def size_of(self, name: str) -> int:
        return -(-math.prod(self.tensors[name]["shape"]) * bits_of(self.tensors[name]["dtype"]) // 8)

    def declare(self, name: str, dtype: str, shape: Sequence[int]) -> str:
        name = re.sub(r"\W", "_", name)
        while name in self.tensors:
            name += "_"
        self.tensors[name] = {"dtype": dtype, "shape": list(shape)}
        return name

    def adopt(self, name: str, tensor: Any) -> str:
        """Gives its name in the launch, which is an earlier one's if they are the same memory."""
        dtype = str(tensor.dtype).rpartition(".")[2]
        dtype = dtype if dtype in SAFETENSORS_TYPES else f"uint{8 * tensor.element_size()}"
        name = self.declare(name, dtype, stored_shape(tensor.shape, tensor.stride()))
        start, size = tensor.data_ptr(), self.size_of(name)
        for other, held in self.live.items():
            if (start, size, dtype) == (held.data_ptr(), self.size_of(other), self.tensors[other]["dtype"]):
                del self.tensors[name]
                return other
            if held.data_ptr() - size < start < held.data_ptr() + self.size_of(other):
                self.record["notes"].append({"kind": "overlap", "text": f"`{other}` and `{name}`"})
        self.live[name] = tensor
        return name

    def tensor_map(
        self, name: str, shape: list[int], strides: list[int], box: list[int], swizzle: int
    ) -> dict[str, Any]:
        """The axes are outermost first, and all counts are in the tensor's elements."""
        if swizzle >= len(SWIZZLE_BYTES):
            raise NotDescribable(f"the tensor map of `{name}` has the swizzle mode {swizzle}")
        described = {"tensor": name, "box": box, "swizzle_bytes": SWIZZLE_BYTES[swizzle]}
        if shape != self.tensors[name]["shape"] or stored_shape(shape, strides) != shape:
            described.update(shape=shape, strides=strides)
        return described

    def contents(self) -> dict[str, bytes]:
        """It waits for the GPU."""
        found = {}
        for name, tensor in self.live.items():
            span = self.size_of(name) // tensor.element_size()
            flat = tensor.detach().as_strided((span,), (1,)).cpu()
            found[name] = bytes((ctypes.c_char * self.size_of(name)).from_address(flat.data_ptr()))
        return found

    def write_tensors(self, path: Path, contents: dict[str, bytes]) -> None:
        header, end = {}, 0
        for name, values in contents.items():
            dtype, shape = self.tensors[name]["dtype"], self.tensors[name]["shape"]
            offsets = [end, end := end + len(values)]
            header[name] = {"dtype": SAFETENSORS_TYPES[dtype], "shape": shape, "data_offsets": offsets}
        text = json.dumps(header).encode()
        replace_file(path, len(text).to_bytes(8, "little"), text, *contents.values())
        self.record[path.stem] = list(contents)

    def keep_inputs(self, folder: Path) -> None:
        torch = sys.modules.get("torch")
        # A copy would end the capture of a CUDA graph with an error.
        if torch and torch.cuda.is_initialized() and torch.cuda.is_current_stream_capturing():
            self.record["notes"].append({"kind": "graph", "text": ""})
        elif sum(map(self.size_of, self.tensors)) > MOST_TENSOR_BYTES:
            self.record["notes"].append({"kind": "size", "text": ""})
        else:
            self.before = self.contents()
            self.write_tensors(folder / "before.safetensors", self.before)

    def keep_results(self, folder: Path) -> None:
        if "before" in self.record:
            changed = {name: now for name, now in self.contents().items() if now != self.before.get(name)}
            self.write_tensors(folder / "after.safetensors", changed)
            self.write_record(folder)

    def write_record(self, folder: Path) -> None:
        replace_file(folder / "record.json", json.dumps(self.record).encode())

    def write(self, folder: Path, with_tensors: bool = False) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for stale in ("before.safetensors", "after.safetensors"):
            (folder / stale).unlink(missing_ok=True)
        if self.launches:
            replace_file(folder / "kernel.ptx", self.ptx.encode())
        self.record["launches"] = []
        self.record["tensors"] = list(self.tensors)
        for number, launch in enumerate(self.launches, 1):
            name = "launch.json" if number == 1 else f"launch{number}.json"
            whole = {**launch, "tensors": self.tensors}
            fields = ",\n ".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in whole.items())
            replace_file(folder / name, f"{{{fields}}}\n".encode())
            self.record["launches"].append(name)
        if with_tensors and self.launches:
            self.keep_inputs(folder)
        self.write_record(folder)

    def fail(self, error: BaseException) -> None:
        self.launches = []
        text = str(error) if isinstance(error, NotDescribable) else f"{type(error).__name__}: {error}"
        self.record["failure"] = text.strip()[-2000:]
