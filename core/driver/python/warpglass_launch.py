"""Writes one call of another compiler's kernel as a folder whose files `warpglass-cli run` takes.

Each launch is NAME.ptx with NAME.json. The tensors are before/TENSOR.npy, and those that the call changed are
after/TENSOR.npy. core/driver/recorded_call.cpp reads .record.json, which lists them.
"""

from __future__ import annotations

import contextlib
import ctypes
import hashlib
import json
import math
import os
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Callable

SWIZZLE_BYTES = (0, 32, 64, 128, 128)  # by CUtensorMapSwizzle; the last has atoms of 32 bytes
MOST_TENSOR_BYTES = 1 << 32  # that a run takes
MOST_VARIANTS = 8  # of one kernel, in one process

# Those that NumPy lacks are as ml_dtypes saves them.
NUMPY_TYPES = {
    "bool": "b1",
    "bfloat16": "V2",
    "float8_e4m3fn": "V1",
    "float8_e5m2": "f1",
    "float8_e8m0fnu": "V1",
    **{f"float{8 * size}": f"f{size}" for size in (2, 4, 8)},
    **{f"{kind}{8 * size}": f"{kind[0]}{size}" for kind in ("int", "uint") for size in (1, 2, 4, 8)},
}

_variants: dict[tuple[str, str], int] = {}


class NotDescribable(Exception):
    """Its arguments are a kind and some words, of which core/driver/recorded_call.cpp makes a sentence."""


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


def scalar(dtype: str, value: Any) -> dict[str, Any]:
    """JSON has no infinity."""
    if "float" in dtype:
        return {dtype: float(value) if math.isfinite(value) else str(float(value))}
    return {dtype: int(value)}


class Call:
    def __init__(self, compiler: str, name: str, file: str) -> None:
        self.record: dict[str, Any] = {"compiler": compiler, "name": name, "file": file, "notes": []}
        self.ptx = ""
        self.launches: list[dict[str, Any]] = []
        self.tensors: dict[str, dict[str, Any]] = {}
        self.live: dict[str, Any] = {}  # the program's own tensors
        self.results: list[str] = []  # the tensors that the call itself makes and returns
        self.before: dict[str, bytes] = {}  # digests

    def note(self, kind: str, *words: str) -> None:
        self.record["notes"].append({"kind": kind, "words": words})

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
        dtype = dtype if dtype in NUMPY_TYPES else f"uint{8 * tensor.element_size()}"
        name = self.declare(name, dtype, stored_shape(tensor.shape, tensor.stride()))
        start, size = tensor.data_ptr(), self.size_of(name)
        for other, held in self.live.items():
            if (start, size, dtype) == (held.data_ptr(), self.size_of(other), self.tensors[other]["dtype"]):
                del self.tensors[name]
                return other
            if held.data_ptr() - size < start < held.data_ptr() + self.size_of(other):
                self.note("overlap", other, name)
        self.live[name] = tensor
        return name

    def tensor_map(
        self, name: str, shape: list[int], strides: list[int], box: list[int], swizzle: int
    ) -> dict[str, Any]:
        """The axes are outermost first, and all counts are in the tensor's elements."""
        if swizzle >= len(SWIZZLE_BYTES):
            raise NotDescribable("map", name)
        described = {"tensor": name, "box": box, "swizzle_bytes": SWIZZLE_BYTES[swizzle]}
        if swizzle == len(SWIZZLE_BYTES) - 1:
            described.update(swizzle_atom="32B")
        if shape != self.tensors[name]["shape"] or stored_shape(shape, strides) != shape:
            described.update(shape=shape, strides=strides)
        return described

    def contents(self, name: str) -> bytes:
        """It waits for the GPU."""
        tensor, size = self.live[name], self.size_of(name)
        flat = tensor.detach().as_strided((size // tensor.element_size(),), (1,)).cpu()
        return bytes((ctypes.c_char * size).from_address(flat.data_ptr()))

    def save(self, name: str, contents: bytes, folder: Path) -> None:
        dtype, shape = NUMPY_TYPES[self.tensors[name]["dtype"]], tuple(self.tensors[name]["shape"])
        header = repr({"descr": "<" + dtype, "fortran_order": False, "shape": shape}).encode()
        header += b" " * (-(len(header) + 11) % 64) + b"\n"
        folder.mkdir(exist_ok=True)
        with (folder / f"{name}.npy").open("wb") as file:
            file.writelines([b"\x93NUMPY\1\0", len(header).to_bytes(2, "little"), header, contents])

    def keep_inputs(self, folder: Path) -> None:
        torch = sys.modules.get("torch")
        # A copy would end the capture of a CUDA graph with an error.
        if torch and torch.cuda.is_initialized() and torch.cuda.is_current_stream_capturing():
            self.note("graph")
        elif sum(map(self.size_of, self.tensors)) > MOST_TENSOR_BYTES:
            self.note("size")
        else:
            self.record["after"] = []
            for name in self.live:
                contents = self.contents(name)
                self.save(name, contents, folder / "before")
                self.before[name] = hashlib.sha256(contents).digest()
                self.tensors[name]["values"] = f"before/{name}.npy"

    def keep_results(self, returned: Any, folder: Path) -> None:
        self.live.update(zip(self.results, [returned] if len(self.results) == 1 else returned or ()))
        for name in self.live:
            contents = self.contents(name)
            if hashlib.sha256(contents).digest() != self.before.get(name):
                self.save(name, contents, folder / "after")
                self.record["after"].append(name)

    def write(self, folder: Path, has_stages: bool = False) -> None:
        """With `has_stages`, our caller saves the tensors as each launch finds them."""
        stems: list[str] = []
        for launch in self.launches:
            stem = file_name(launch["kernel"])
            stems.append(f"{stem}-{len(stems) + 1}" if stem in stems else stem)
            stage = "before" if len(stems) == 1 else f"before-{len(stems)}"
            staged = {name: {**each, "values": f"{stage}/{name}.npy"} for name, each in self.tensors.items()}
            whole = {**launch, "tensors": staged if has_stages else self.tensors}
            fields = ",\n ".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in whole.items())
            (folder / f"{stems[-1]}.ptx").write_text(self.ptx, encoding="utf-8")
            (folder / f"{stems[-1]}.json").write_text(f"{{{fields}}}\n", encoding="utf-8")
        before = [name for name, tensor in self.tensors.items() if "values" in tensor]
        self.record.update(launches=stems, tensors=list(self.tensors), before=before)
        (folder / ".record.json").write_text(json.dumps(self.record), encoding="utf-8")

    def fail(self, error: BaseException) -> None:
        self.launches = []
        kind, *words = (
            error.args if isinstance(error, NotDescribable) else ("text", f"{type(error).__name__}: {error}")
        )
        words = [str(word).strip()[-2000:].encode(errors="replace").decode() for word in words]
        self.record["failure"] = {"kind": kind, "words": words}


def file_name(name: str) -> str:
    return re.sub(r"\W", "_", name, flags=re.ASCII)[:100]


def claim_folder(call: Call, code: str) -> Path:
    """Raises FileExistsError if this run has the variant already, perhaps from another of its processes."""
    name, file = call.record["name"], call.record["file"]
    count = _variants[file, name] = _variants.get((file, name), 0) + 1
    if count > MOST_VARIANTS:
        raise FileExistsError
    if count == MOST_VARIANTS:
        call.note("variants", str(MOST_VARIANTS))
    digest = hashlib.sha256((file + code).encode(errors="replace")).hexdigest()[:8]
    folder = Path(os.environ["WARPGLASS_LAUNCHES"], f"{file_name(name)}-{digest}")
    folder.mkdir(parents=True, exist_ok=True)
    claim = folder / os.environ["WARPGLASS_RUN"]
    claim.touch(exist_ok=False)
    for stale in {*folder.glob(".run-*"), folder / ".record.json"} - {claim}:
        stale.unlink(missing_ok=True)
    for tensors in ("before", "after"):
        shutil.rmtree(folder / tensors, ignore_errors=True)
    return folder


def keep(call: Call, code: str, describe: Callable[[Path], None], launch: Callable[[], Any]) -> Any:
    """Writes the folder before the kernel starts, since it may hang. Only what `launch` raises gets out."""
    folder = None
    with contextlib.suppress(OSError):
        folder = claim_folder(call, code)
        try:
            describe(folder)
            if os.environ.get("WARPGLASS_TENSORS") == "1":
                call.keep_inputs(folder)
        except Exception as error:
            call.fail(error)
        call.write(folder)
    returned = launch()
    if folder is not None and "after" in call.record:
        with contextlib.suppress(Exception):
            call.keep_results(returned, folder)
            call.write(folder)
    return returned
