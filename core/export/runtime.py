"""What is the same in every exported PyTorch module.

The driver's structures and constants are those of cuda.h; see core/device/service/driver.h.
"""

# @part imports
from __future__ import annotations

import contextlib
import ctypes
import functools
import glob
import hashlib
import math
import operator
import os
import struct
import sys
import tempfile
import typing

import torch

# @part declarations
# Not exported: python_module.cpp writes these for each kernel.
_ARCH: str = ""
_CUDA: str = ""
_KERNELS: dict[str, _Kernel] = {}
_NEEDS: tuple[tuple[int, int], str] | None = None
_TARGETS: dict[str, int] = {}


# @part runtime
def prepare(device: torch.device | str | int | None = None) -> None:
    """Compiles and loads the kernel now, so that the first call does not wait for it."""
    index = None if device is None else torch.device(device).index
    _gpu(torch.cuda.current_device() if index is None else index)


_Sizes = typing.Tuple[int, ...]
_Maps = typing.Callable[[], typing.List[typing.Any]]
_Answer = typing.TypeVar("_Answer", ctypes.c_int, ctypes.c_void_p)

# Tensors

# Bits of each dtype that PyTorch may lack. Such a tensor is given as its bytes, lowest bits first.
_RAW_BITS = {"uint1": 1, "int2": 2, "uint2": 2, "int4": 4, "uint4": 4, "float4_e2m1fn": 4}
_RAW_BITS.update(float6_e2m3fn=8, float6_e3m2fn=8, float8_e8m0fnu=8)


@functools.lru_cache(maxsize=None)
def _storage(dtype: str) -> tuple[tuple[torch.dtype, ...], int]:
    """The PyTorch dtypes that may hold `dtype`, the usual one first, and the values in one element."""
    if dtype not in _RAW_BITS:
        return (getattr(torch, dtype),), 1
    names = [dtype + "_x2", dtype if _RAW_BITS[dtype] == 8 else "", "uint8", "int8"]
    return tuple(getattr(torch, name) for name in names if hasattr(torch, name)), 8 // _RAW_BITS[dtype]


def _packed(shape: _Sizes, strides: _Sizes | None, packing: int) -> tuple[_Sizes, _Sizes | None]:
    """The shape and strides of the bytes. Rows that end within a byte leave only a flat tensor."""
    if not shape or shape[-1] % packing or any(stride % packing for stride in (strides or ())[:-1]):
        steps = sum((extent - 1) * stride for extent, stride in zip(shape, strides or ()))
        count = steps + 1 if strides and math.prod(shape) else math.prod(shape)
        return (-(-count // packing),), None
    if strides and strides[-1] != 1:
        raise ValueError("The last axis of a packed tensor must have a stride of 1.")
    return (*shape[:-1], shape[-1] // packing), strides and (*(step // packing for step in strides[:-1]), 1)


def _require_tensor(tensor: object, name: str, rank: int | None = None) -> None:
    if not isinstance(tensor, torch.Tensor):
        raise TypeError(f"`{name}` must be a torch.Tensor, but is of type {type(tensor).__name__}.")
    if rank is not None and tensor.dim() != rank:
        raise ValueError(f"`{name}` must have {rank} axes, but has the shape {tuple(tensor.shape)}.")


def _extent(tensor: torch.Tensor, name: str, dtype: str, rank: int, axis: int) -> int:
    _require_tensor(tensor, name, rank)
    extent: int = tensor.shape[axis]  # not `int(...)`, which would fix a size that torch.compile leaves open
    return extent * (_storage(dtype)[1] if axis == rank - 1 else 1)


def _stride(tensor: torch.Tensor, name: str, dtype: str, rank: int, axis: int) -> int:
    _require_tensor(tensor, name, rank)
    stride: int = tensor.stride(axis)
    return stride * (1 if axis == rank - 1 else _storage(dtype)[1])


class _Call:
    """The tensors of one call. All are on one GPU, and one that is written shares memory with no other."""

    __slots__ = ("device", "spans")

    def __init__(self) -> None:
        self.device: int | None = None
        self.spans: list[tuple[str, int, int, bool]] = []

    def take(
        self,
        tensor: torch.Tensor,
        name: str,
        dtype: str,
        shape: _Sizes,
        strides: _Sizes | None,
        written: bool = False,
    ) -> None:
        _require_tensor(tensor, name)
        dtypes, packing = _storage(dtype)
        if tensor.dtype not in dtypes:
            wanted = " or ".join(str(each) for each in dtypes)
            raise TypeError(f"`{name}` must be {wanted}, but is {tensor.dtype}.")
        if packing > 1:
            shape, strides = _packed(shape, strides, packing)
        if tensor.shape != shape:
            note = f", with {packing} {dtype} values in each byte" if packing > 1 else ""
            raise ValueError(f"`{name}` must have the shape {shape}{note}, but has {tuple(tensor.shape)}.")
        if not tensor.is_cuda or self.device not in (None, tensor.get_device()):
            wanted = "a CUDA device" if self.device is None else f"cuda:{self.device}"
            raise ValueError(f"`{name}` must be on {wanted}, but is on {tensor.device}.")
        self.device = tensor.get_device()
        start, size = tensor.data_ptr(), tensor.nbytes
        if size == 0:
            return
        if strides is None and not tensor.is_contiguous():
            raise ValueError(f"`{name}` must be contiguous, but has the strides {tensor.stride()}.")
        if strides and any(n > 1 and a != b for n, a, b in zip(shape, strides, tensor.stride())):
            raise ValueError(f"`{name}` must have the strides {strides}, but has {tensor.stride()}.")
        if start % 16:
            raise ValueError(f"`{name}` must start on a multiple of 16 bytes, but is {start % 16} past one.")
        if strides is None:  # strided tensors may interleave
            for other, other_start, other_end, other_written in self.spans:
                if (written or other_written) and start < other_end and other_start < start + size:
                    raise ValueError(
                        f"`{other}` and `{name}` share memory, and the kernel writes one of them."
                    )
            self.spans.append((name, start, start + size, written))

    def make(
        self,
        tensor: torch.Tensor | None,
        name: str,
        dtype: str,
        shape: _Sizes,
        strides: _Sizes | None,
        zeroed: bool = False,
    ) -> torch.Tensor:
        if tensor is not None:
            self.take(tensor, name, dtype, shape, strides, written=True)
        else:
            if shape and min(shape) < 0:
                raise ValueError(f"These sizes give `{name}` the shape {shape}.")
            dtypes, packing = _storage(dtype)
            if packing > 1:
                shape, strides = _packed(shape, strides, packing)
            if strides is None:
                tensor = torch.empty(shape, dtype=dtypes[0], device=self.gpu().device)
            else:
                tensor = torch.empty_strided(shape, strides, dtype=dtypes[0], device=self.gpu().device)
        if zeroed:
            (tensor.view(torch.uint8) if dtype in _RAW_BITS else tensor).zero_()
        return tensor

    def gpu(self) -> _Gpu:
        if self.device is None:
            self.device = torch.cuda.current_device()
        return _gpu(self.device)

    def start(self, bound: tuple[object, ...]) -> None:
        self.gpu().start(bound)


# Scalars


def _integer(value: int, name: str, low: int, high: int) -> int:
    try:
        value = operator.index(value)
    except TypeError:
        raise TypeError(f"`{name}` must be an integer, but is of type {type(value).__name__}.") from None
    if not low <= value <= high:
        raise ValueError(f"`{name}` is {value}, but must be from {low} to {high}.")
    return value


def _float32(value: float) -> float:
    return ctypes.c_float(value).value


def _bits(value: float, dtype: str) -> int:
    if dtype == "float64":
        return int.from_bytes(struct.pack("d", value), sys.byteorder)
    if dtype == "float32":
        return int.from_bytes(struct.pack("f", _float32(value)), sys.byteorder)
    narrow = getattr(torch, dtype)
    number = torch.tensor(float(value), device="cpu")
    if narrow.itemsize == 1:
        number = number.clamp(torch.finfo(narrow).min, torch.finfo(narrow).max)
    return int(number.to(narrow).view(torch.int8 if narrow.itemsize == 1 else torch.int16).item())


def _floor_divide(a: int, b: int) -> int:
    return a // b if b else 0


def _floor_modulo(a: int, b: int) -> int:
    return a % b if b else 0


def _trunc_divide(a: int, b: int) -> int:
    return _floor_divide(abs(a), abs(b)) * (1 if (a < 0) == (b < 0) else -1)


def _trunc_modulo(a: int, b: int) -> int:
    return a - _trunc_divide(a, b) * b if b else 0


def _wrap(value: int, low: int, high: int) -> int:
    return (value - low) % (high - low + 1) + low


# NVRTC


def _toolkit_files(name: str) -> list[str]:
    """In NVIDIA's wheels, which PyTorch installs, and then in a toolkit."""
    folders = [os.path.join(glob.escape(folder), "nvidia", "*") for folder in sys.path]
    folders.append(glob.escape(os.environ.get("CUDA_HOME", "/usr/local/cuda")))
    return [found for folder in folders for found in sorted(glob.glob(os.path.join(folder, name)))]


@functools.lru_cache(maxsize=None)
def _nvrtc() -> ctypes.CDLL:
    name = "libnvrtc.so." + torch.version.cuda.split(".")[0]
    for path in [*_toolkit_files("lib*/" + name), name]:
        with contextlib.suppress(OSError):
            # NVRTC asks the loader for its builtins by name, and it does not look in a wheel's folder.
            for builtins in glob.glob(
                os.path.join(glob.escape(os.path.dirname(path)), "libnvrtc-builtins.so.*")
            ):
                ctypes.CDLL(builtins)
            return ctypes.CDLL(path)
    raise RuntimeError(f"{name} was not found. Install NVRTC with pip, or set CUDA_HOME.")


def _compile(options: list[str], product: str) -> bytes:
    nvrtc, program = _nvrtc(), ctypes.c_void_p()

    def fetch(what: str) -> bytes:
        size = ctypes.c_size_t()
        getattr(nvrtc, f"nvrtcGet{what}Size")(program, ctypes.byref(size))
        data = ctypes.create_string_buffer(size.value)
        getattr(nvrtc, f"nvrtcGet{what}")(program, data)
        return data.raw

    nvrtc.nvrtcCreateProgram(ctypes.byref(program), _CUDA.encode(), b"kernel.cu", 0, None, None)
    try:
        words = (ctypes.c_char_p * len(options))(*(option.encode() for option in options))
        if nvrtc.nvrtcCompileProgram(program, len(options), words):
            raise RuntimeError(
                "NVRTC cannot compile the kernel:\n" + fetch("ProgramLog").decode(errors="replace")
            )
        return fetch(product)
    finally:
        nvrtc.nvrtcDestroyProgram(ctypes.byref(program))


def _runs(arch: str, capability: int) -> bool:
    """Code for an `a` target runs on its own generation alone; any other runs on all later ones."""
    return capability == _TARGETS[arch] if arch.endswith("a") else capability >= _TARGETS[arch]


def _require_target(capability: int) -> None:
    if not _runs(_ARCH, capability):
        suited = [arch for arch in _TARGETS if _runs(arch, capability)]
        advice = (
            f"Export it again with --arch {suited[-1]}." if suited else "No target of warpglass is that old."
        )
        gpu = f"a GPU of compute capability {capability // 10}.{capability % 10}"
        raise RuntimeError(f"This kernel is for {_ARCH}, which {gpu} cannot run. {advice}")


def _binary(capability: int) -> bytes:
    """Machine code for the target itself, or PTX for a later GPU. It is kept in the user's cache folder."""
    _require_target(capability)
    own = capability == _TARGETS[_ARCH]
    options = ["-arch=" + (_ARCH if own else _ARCH.replace("sm", "compute")), "-std=c++17"]
    if "#include" in _CUDA:  # embedded C
        options += ["-I" + os.path.dirname(header) for header in _toolkit_files("include/cuda_fp16.h")[:1]]
    major, minor = ctypes.c_int(), ctypes.c_int()
    _nvrtc().nvrtcVersion(ctypes.byref(major), ctypes.byref(minor))
    if _NEEDS and (major.value, minor.value) < _NEEDS[0]:
        raise RuntimeError(
            f"`{_NEEDS[1]}` needs NVRTC {_NEEDS[0][0]}.{_NEEDS[0][1]} or later, "
            f"but this is {major.value}.{minor.value}. "
            "Install a newer PyTorch, or `pip install --upgrade nvidia-cuda-nvrtc-cu12`."
        )
    key = hashlib.sha256(repr((major.value, minor.value, options, _CUDA)).encode()).hexdigest()
    folder = os.path.join(
        os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "warpglass-export"
    )
    with contextlib.suppress(OSError), open(os.path.join(folder, key), "rb") as file:
        digest, binary = file.read(32), file.read()
        if hashlib.sha256(binary).digest() == digest:
            return binary
    binary = _compile(options, "CUBIN" if own else "PTX")
    with contextlib.suppress(OSError):
        os.makedirs(folder, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=folder, delete=False) as draft:
            draft.write(hashlib.sha256(binary).digest() + binary)
        os.replace(draft.name, os.path.join(folder, key))
    return binary


# The driver


class _Attribute(ctypes.Structure):  # CUlaunchAttribute
    _fields_ = [("id", ctypes.c_int), ("padding", ctypes.c_int), ("value", ctypes.c_uint * 16)]


class _Config(ctypes.Structure):  # CUlaunchConfig
    _fields_ = [
        ("grid", ctypes.c_uint * 3),
        ("block", ctypes.c_uint * 3),
        ("shared_bytes", ctypes.c_uint),
        ("stream", ctypes.c_void_p),
        ("attributes", ctypes.POINTER(_Attribute)),
        ("attribute_count", ctypes.c_uint),
    ]


@functools.lru_cache(maxsize=None)
def _driver() -> ctypes.CDLL:
    return ctypes.CDLL("libcuda.so.1")


def _check(result: int, call: str) -> None:
    if result:
        text = ctypes.c_char_p()
        _driver().cuGetErrorString(result, ctypes.byref(text))
        raise RuntimeError(f"{call} failed with error {result}: {(text.value or b'unknown').decode()}.")


def _ask(call: str, kind: type[_Answer], *arguments: object) -> _Answer:
    answer = kind()
    _check(getattr(_driver(), call)(ctypes.byref(answer), *arguments), call)
    return answer


# The first is what PyTorch's own compiler calls: it makes no Stream object.
_current_stream = getattr(torch._C, "_cuda_getCurrentRawStream", None) or (
    lambda index: torch.cuda.current_stream(index).cuda_stream
)
_current_device = getattr(torch._C, "_cuda_getDevice", lambda: None)


class _Gpu:
    """The kernels, loaded into the context that PyTorch uses on one device."""

    def __init__(self, index: int) -> None:
        facts = torch.cuda.get_device_properties(index)
        self.index, self.device = index, torch.device("cuda", index)
        self.multiprocessors = facts.multi_processor_count
        binary = _binary(facts.major * 10 + facts.minor)
        self.launch = _driver().cuLaunchKernelEx
        self.context = _ask(
            "cuDevicePrimaryCtxRetain", ctypes.c_void_p, _ask("cuDeviceGet", ctypes.c_int, index)
        )
        with self.current():
            module = _ask("cuModuleLoadData", ctypes.c_void_p, binary)
            self.functions = {name: kernel.load(module, self) for name, kernel in _KERNELS.items()}

    @contextlib.contextmanager
    def current(self) -> typing.Iterator[None]:
        _check(_driver().cuCtxPushCurrent_v2(self.context), "cuCtxPushCurrent")
        try:
            yield
        finally:
            _ask("cuCtxPopCurrent_v2", ctypes.c_void_p)

    def start(self, bound: tuple[object, ...]) -> None:
        # A new thread has a current device but no context yet, and its launch is refused.
        if _current_device() != self.index or self.launch(bound[0], bound[1], bound[2], None):
            with self.current():
                _check(self.launch(bound[0], bound[1], bound[2], None), "cuLaunchKernelEx")


_gpu = functools.lru_cache(maxsize=None)(_Gpu)


def _tensor_map(
    tensor: torch.Tensor,
    element_bytes: int,
    extents: _Sizes,
    stride_bytes: _Sizes,
    box: _Sizes,
    swizzle_bytes: int,
) -> ctypes.Array[ctypes.c_uint64]:
    memory = ctypes.create_string_buffer(256)
    encoded = (ctypes.c_uint64 * 16).from_buffer(memory, -ctypes.addressof(memory) % 128)
    if 0 in extents:  # the kernel never uses an empty tensor's map
        return encoded
    rank = len(extents)
    result = _driver().cuTensorMapEncodeTiled(
        encoded,
        {1: 0, 2: 1, 4: 7, 8: 4}[element_bytes],  # only an addition cares that 7 is float32
        rank,
        ctypes.c_void_p(tensor.data_ptr()),
        (ctypes.c_uint64 * rank)(*extents),
        (ctypes.c_uint64 * rank)(*stride_bytes),
        (ctypes.c_uint32 * rank)(*box),
        (ctypes.c_uint32 * rank)(*[1] * rank),
        0,  # no interleave
        {0: 0, 32: 1, 64: 2, 128: 3}[swizzle_bytes],
        2,  # L2 fetches 128 bytes
        0,  # zeros outside the tensor
    )
    _check(result, "cuTensorMapEncodeTiled")
    # Drivers up to CUDA 13.1 set a bit that makes Blackwell fault on a small tensor.
    small = math.prod(extents) * element_bytes < 128 << 10
    if _TARGETS[_ARCH] >= 100 and small and _ask("cuDriverGetVersion", ctypes.c_int).value <= 13010:
        encoded[1] &= ~(1 << 21)
    return encoded


class _Kernel:
    def __init__(
        self,
        name: str,
        threads: int,
        shared_bytes: int,
        cluster: int = 1,
        persistent: bool = False,
        starts_early: bool = False,
    ) -> None:
        self.name, self.threads, self.shared_bytes = name, threads, shared_bytes
        self.cluster, self.persistent = cluster, persistent
        attributes: list[typing.Any] = [(4, 0, (cluster, 1, 1))] if cluster > 1 else []
        attributes += [(6, 0, (1,))] if starts_early else []  # it may start before the kernel before it ends
        self.attributes = (_Attribute * len(attributes))(*attributes)
        self.recent: dict[object, tuple[object, ...]] = {}

    def configure(self, grid: _Sizes, stream: int | None) -> _Config:
        return _Config(
            grid, (self.threads, 1, 1), self.shared_bytes, stream, self.attributes, len(self.attributes)
        )

    def load(self, module: ctypes.c_void_p, gpu: _Gpu) -> tuple[ctypes.c_void_p, int | None]:
        """The function, and how many of its blocks the GPU holds at once."""
        function = _ask("cuModuleGetFunction", ctypes.c_void_p, module, self.name.encode())
        if _driver().cuFuncSetAttribute(function, 8, self.shared_bytes):
            raise RuntimeError(
                f"The kernel needs {self.shared_bytes} bytes of shared memory, more than this GPU has."
            )
        if not self.persistent:
            return function, None
        if self.cluster > 1:
            config = self.configure((self.cluster, 1, 1), None)
            config.attribute_count = 1
            clusters = _ask("cuOccupancyMaxActiveClusters", ctypes.c_int, function, ctypes.byref(config))
            return function, max(clusters.value, 1) * self.cluster
        call, shared_bytes = "cuOccupancyMaxActiveBlocksPerMultiprocessor", ctypes.c_size_t(self.shared_bytes)
        blocks = _ask(call, ctypes.c_int, function, self.threads, shared_bytes)
        return function, max(blocks.value, 1) * gpu.multiprocessors

    def bind(
        self, gpu: _Gpu, stream: int, grid: _Sizes, words: _Sizes, tiles: int | None, maps: _Maps | None
    ) -> tuple[object, ...]:
        for axis, blocks, most in zip("xyz", grid, (2**31 - 1, 65535, 65535)):
            if not 0 <= blocks <= most:
                raise ValueError(
                    f"The grid has {blocks} blocks along {axis}, but a launch takes 0 to {most} there."
                )
        if 0 in grid:
            return ()
        function, resident = gpu.functions[self.name]
        if tiles is not None:
            grid = (min(tiles, resident or tiles), 1, 1)
        values = [ctypes.c_uint64(word) for word in words]
        if maps:
            with gpu.current():
                values += maps()
        pointers = (ctypes.c_void_p * len(values))(*(ctypes.addressof(value) for value in values))
        return ctypes.byref(self.configure(grid, stream)), function, pointers, values

    def launch(
        self, call: _Call, grid: _Sizes, words: _Sizes, tiles: int | None = None, maps: _Maps | None = None
    ) -> None:
        # The addresses and scalars decide all else, so a call that repeats them reuses its tensor maps.
        gpu = call.gpu()
        key = (gpu.index, _current_stream(gpu.index), words)
        bound = self.recent.get(key)
        if bound is None:
            if len(self.recent) >= 1024:
                self.recent.clear()
            bound = self.recent[key] = self.bind(gpu, key[1], grid, words, tiles, maps)
        if bound:
            call.start(bound)
