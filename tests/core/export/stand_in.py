"""Runs an exported module with no PyTorch and no GPU, and prints what reaches the driver.

    stand_in.py MODULE.py CALL...

Each CALL is Python, in which `tensor(dtype, *shape)` makes a tensor. The nth of a call is at n << 24.
`build(capability, (major, minor))` prints what such an NVRTC would be asked to compile for.
"""

import ctypes
import itertools
import math
import sys
import types
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BYTES = {"uint8": 1, "int8": 1, "float16": 2, "float32": 4, "int32": 4}
MULTIPROCESSORS = 10
RESIDENT_CLUSTERS = 3
addresses = itertools.count(1)


@dataclass
class Tensor:
    dtype: str
    shape: tuple[int, ...]
    address: int
    strides: tuple[int, ...] | None = None
    device: str = "cuda:0"

    @property
    def is_cuda(self) -> bool:
        return self.device != "cpu"

    @property
    def nbytes(self) -> int:
        return math.prod(self.shape) * BYTES[self.dtype]

    def get_device(self) -> int:
        return int(self.device[-1])

    def dim(self) -> int:
        return len(self.shape)

    def data_ptr(self) -> int:
        return self.address

    def is_contiguous(self) -> bool:
        return self.strides is None

    def stride(self, axis: int | None = None) -> Any:
        strides = self.strides or tuple(math.prod(self.shape[at + 1 :]) for at in range(self.dim()))
        return strides if axis is None else strides[axis]


def tensor(dtype: str, *shape: int, offset: int = 0, **facts: Any) -> Tensor:
    return Tensor(dtype, shape, (next(addresses) << 24) + offset, **facts)


class Driver:
    """The calls that it does not name succeed."""

    def __init__(self) -> None:
        self.names: list[str] = []

    def __getattr__(self, _: str) -> Any:
        return lambda *_: 0

    def cuModuleGetFunction(self, function: Any, _: Any, name: bytes) -> int:
        self.names.append(name.decode())
        function._obj.value = len(self.names)
        return 0

    def cuOccupancyMaxActiveBlocksPerMultiprocessor(self, count: Any, *_: Any) -> int:
        count._obj.value = 1
        return 0

    def cuOccupancyMaxActiveClusters(self, count: Any, *_: Any) -> int:
        count._obj.value = RESIDENT_CLUSTERS
        return 0

    def cuTensorMapEncodeTiled(self, encoded: Any, kind: int, rank: int, address: Any, *rest: Any) -> int:
        extents, strides, box, _, _, swizzle, _, _ = rest
        assert ctypes.addressof(encoded) % 64 == 0
        numbers = [address.value, kind, swizzle, *extents, *strides[: rank - 1], *box]
        print("map", *numbers)
        return 0

    def cuLaunchKernelEx(self, config: Any, function: Any, pointers: Any, _: None) -> int:
        launch = config._obj
        early = any(launch.attributes[at].id == 6 for at in range(launch.attribute_count))
        print(
            "launch",
            self.names[function.value - 1],
            *launch.grid,
            launch.block[0],
            launch.shared_bytes,
            int(early),
        )
        print("words", *(ctypes.c_uint64.from_address(pointer).value for pointer in pointers))
        return 0


def main() -> None:
    facts = types.SimpleNamespace(major=9, minor=0, multi_processor_count=MULTIPROCESSORS)
    torch = sys.modules["torch"] = types.ModuleType("torch")
    vars(torch).update(
        {name: name for name in BYTES},
        Tensor=Tensor,
        device=lambda *_: None,
        empty=lambda shape, dtype, device: tensor(dtype, *shape),
        cuda=types.SimpleNamespace(get_device_properties=lambda _: facts),
        _C=types.SimpleNamespace(_cuda_getCurrentRawStream=lambda _: 0),
    )
    module: dict[str, Any] = {}
    exec(Path(sys.argv[1]).read_text(encoding="utf-8"), module)
    driver = Driver()
    binary = module["_binary"]

    def build(capability: int, nvrtc: tuple[int, int]) -> None:
        def version(major: Any, minor: Any) -> None:
            major._obj.value, minor._obj.value = nvrtc

        def compile_for(options: list[str], _: str) -> bytes:
            print(options[0])
            return b""

        module["_nvrtc"] = lambda: types.SimpleNamespace(nvrtcVersion=version)
        module["_compile"] = compile_for
        binary(capability)

    module.update(_driver=lambda: driver, _binary=lambda _: b"", tensor=tensor, build=build)
    global addresses
    for call in sys.argv[2:]:
        addresses = itertools.count(1)
        try:
            eval(call, module)
        except (TypeError, ValueError, RuntimeError) as error:
            print(f"{type(error).__name__}: {error}")


if __name__ == "__main__":
    main()
