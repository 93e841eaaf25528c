"""A pytest plugin that gives Triton the simulator as its GPU, so that its tests judge us (docs/judges.md)."""

import contextlib
import hashlib
import math
import random
import shutil
import tempfile
import weakref
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import pytest
import torch
import triton
from simulated_launch import Memory, is_table, run
from triton.backends.compiler import GPUTarget
from triton.backends.driver import decompose_descriptor, expand_signature
from triton.backends.nvidia.compiler import CUDABackend

MULTIPROCESSORS = 2  # few, so that a persistent block has several tiles
SHARED_BYTES = {75: 65536, 80: 166912, 90: 232448, 100: 232448}
SCALARS = {"i1": "bool", "u1": "bool", "bf16": "bfloat16"}
options: Any = None
exposed: Any = weakref.WeakValueDictionary()  # the tensors whose addresses the program has taken
launches = 0


def map_of(memory: Memory, descriptor: Any, chosen: dict[str, Any]) -> dict[str, Any]:
    region, _ = memory.find(descriptor.base.data_ptr())
    described: dict[str, Any] = {
        "tensor": region.name,
        "box": list(chosen["block_size"]),
        "swizzle_bytes": (0, 32, 64, 128)[chosen["swizzle"]],
    }
    if not region.is_whole or list(descriptor.shape) != list(region.tensor.shape):
        described |= {"shape": list(descriptor.shape), "strides": list(descriptor.strides)}
    if chosen["fp4_padded"]:
        described["box"][-1] //= 2
        described["format"] = "padded_fp4"
    if descriptor.round_f32_to_tf32:
        described["format"] = "tfloat32"
    if descriptor.padding == "nan":
        described["fill"] = "nan"
    if chosen.get("is_im2col"):
        described["im2col"] = {
            "lower": list(descriptor.pixel_box_lower_corner),
            "upper": list(descriptor.pixel_box_upper_corner),
        }
        described["steps"] = list(descriptor.element_strides or [1] * len(descriptor.shape))
    return {"tensor_map": described}


def flattened(name: str, kind: Any, value: Any, maps: Iterator[Any] | None) -> Iterator[tuple[str, Any, Any]]:
    """The kernel's parameters. A tensor map has the compiler's choices in place of a type."""
    if isinstance(kind, tuple):
        for index, (inner, item) in enumerate(zip(kind, value, strict=True)):
            yield from flattened(f"{name}_{index}", inner, item, maps)
    elif kind.startswith("tensordesc"):
        kinds = expand_signature([kind], maps, "map")
        parts = [value, *value.shape, *value.strides] if maps else decompose_descriptor(value)
        for inner, part in zip(kinds, parts, strict=True):
            yield name, next(maps) if maps and inner == "map" else inner, part
    elif kind != "constexpr":
        yield name, kind, value


def tensor_of(value: Any) -> Any:
    while not isinstance(value, torch.Tensor):
        value = value.base
    return value


def argument_of(memory: Memory, kind: Any, value: Any) -> dict[str, Any]:
    if isinstance(kind, dict):
        return map_of(memory, value, kind)
    if kind.startswith("*"):
        return {"tensor": None} if value is None else memory.pointer(tensor_of(value))
    dtype = SCALARS.get(kind) or kind.replace("i", "int").replace("u", "uint").replace("fp", "float")
    return {dtype: value if math.isfinite(value) else str(value)}


class Launcher:
    def __init__(self, source: Any, metadata: Any) -> None:
        self.signature, self.metadata = source.signature, metadata

    def __call__(self, x: int, y: int, z: int, _stream: Any, ptx: str, *rest: Any) -> None:
        global launches
        metadata, maps = self.metadata, getattr(self.metadata, "tensordesc_meta", None)
        grid = [x * metadata.num_ctas, y, z]
        if 0 in grid:
            return
        values = (*self.signature.values(),), rest[4:]
        parameters = [
            parameter
            for choices in [iter(maps) if maps else None]
            for name, kind, value in zip(self.signature, *values, strict=True)
            for parameter in flattened(str(name), kind, value, choices)
        ]
        for scratch in ("global_scratch", "profile_scratch"):
            size = getattr(metadata, scratch + "_size") * math.prod(grid)
            parameters.append((scratch, "*i8", torch.zeros(size, dtype=torch.uint8) if size else None))
        memory, tables = Memory(), []
        for name, kind, value in parameters:
            if value is not None and (isinstance(kind, dict) or kind.startswith("*")):
                memory.add(name, tensor_of(value))
                if is_table(tensor_of(value), exposed):
                    tables.append(value)
                    for address in value.flatten().tolist():
                        memory.add(name, exposed[address], is_table_entry=True)
        launch = {
            "kernel": metadata.name,
            "grid": grid,
            "block": [32 * metadata.num_warps],
            "cluster": [metadata.num_ctas],
            "shared_bytes": metadata.shared,
            "arguments": [argument_of(memory, kind, value) for _, kind, value in parameters],
        }
        digest = hashlib.sha256(ptx.encode()).hexdigest()[:8]
        folder = (
            Path(options.keep or tempfile.gettempdir()) / f"{metadata.name}_{options.capability}_{digest}"
        )
        folder.mkdir(parents=True, exist_ok=True)
        launches += 1
        with torch.no_grad():
            run(options.cli, folder, ptx, launch, memory, tables)
        if not options.keep:
            shutil.rmtree(folder)


class OnHost(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
    """Makes the host's memory stand for the GPU's."""

    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        def moved(value: Any) -> Any:
            return "cpu" if isinstance(value, str | torch.device) and str(value).startswith("cuda") else value

        if function == torch.Tensor.is_cuda.__get__:
            return True
        if function in (torch.Tensor.cuda, torch.Tensor.cpu):
            return args[0].clone()
        if function == torch.Tensor.data_ptr:
            exposed.setdefault(function(args[0]), args[0])
        return function(*map(moved, args), **{key: moved(value) for key, value in (kwargs or {}).items()})


def run_one_candidate(tuner: Any, *args: Any, **kwargs: Any) -> Any:
    """In place of timing them all."""
    tuner.nargs = dict(zip(tuner.arg_names, args, strict=False))
    candidates = list(tuner.prune_configs(kwargs))
    random.Random(options.choice).shuffle(candidates)
    for tuner.best_config in candidates:
        chosen = kwargs | tuner.best_config.all_kwargs()
        if tuner.best_config.pre_hook:
            tuner.best_config.pre_hook(tuner.nargs | chosen)
        with contextlib.suppress(triton.runtime.OutOfResources):
            return tuner.fn.run(*args, **chosen)
    pytest.skip("no candidate fits")


def driver_for(capability: int) -> Any:
    properties = {
        "max_shared_mem": SHARED_BYTES.get(capability, 101376),
        "max_num_regs": 65536,
        "multiprocessor_count": MULTIPROCESSORS,
        "warpSize": 32,
    }
    return SimpleNamespace(
        launcher_cls=Launcher,
        utils=SimpleNamespace(
            get_device_properties=lambda _: properties,
            load_binary=lambda _name, ptx, *_: (1, ptx.decode(), 128, 0, 1024),
            unload_module=lambda _: None,
        ),
        get_current_target=lambda: GPUTarget("cuda", capability, 32),
        get_active_torch_device=lambda: torch.device("cpu"),
        get_current_device=lambda: 0,
        get_current_stream=lambda _: 0,
        get_device_interface=lambda: torch.cuda,
    )


def pytest_addoption(parser: Any) -> None:
    parser.addoption("--cli", default="warpglass-cli")
    parser.addoption("--capability", type=int, default=90)
    parser.addoption("--sample", type=int, help="run at most so many cases of each test")
    parser.addoption("--choice", type=int, default=0, help="seeds the sample, and the autotuner's choice")
    parser.addoption("--tutorials", help="for triton_tutorials.py: the folder of Triton's tutorials")
    parser.addoption("--keep", help="a folder that keeps each kernel's last launch")


def pytest_configure(config: Any) -> None:
    global options
    options = config.option
    major, minor = divmod(options.capability, 10)
    triton.runtime.driver.set_active(driver_for(options.capability))
    # The PTX stands for the binary, so this needs a cache of its own.
    CUDABackend.make_cubin = lambda _self, ptx, *_: ptx.encode()
    CUDABackend.hash = lambda self: f"simulated-{self.target.arch}"
    triton.runtime.Autotuner.run = run_one_candidate
    gpu = SimpleNamespace(major=major, minor=minor, multi_processor_count=MULTIPROCESSORS, name="simulator")
    torch.cuda.get_device_capability = lambda *_: (major, minor)
    torch.cuda.get_device_properties = lambda *_: gpu
    torch.cuda.current_device = lambda: 0
    torch.cuda.synchronize = lambda *_: None
    torch.cuda.is_available = lambda: True
    torch.set_num_threads(1)
    mode = contextlib.ExitStack()
    mode.enter_context(OnHost())
    config.add_cleanup(mode.close)


@pytest.hookimpl(trylast=True)  # type: ignore[untyped-decorator]
def pytest_collection_modifyitems(items: list[Any]) -> None:
    cases = defaultdict(list)
    for item in items:
        cases[item.nodeid.partition("[")[0]].append(item)
    items[:] = [
        item
        for name, all_cases in cases.items()
        for item in random.Random(f"{name}{options.choice}").sample(
            all_cases, min(len(all_cases), options.sample or len(all_cases))
        )
    ]


def pytest_terminal_summary(terminalreporter: Any) -> None:
    terminalreporter.write_line(f"{launches} launches were simulated")
