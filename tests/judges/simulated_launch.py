"""Runs one launch of PTX on the simulator, over torch tensors in the host's memory, and updates them."""

import json
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy
import torch

TENSOR_SHIFT = 40  # a launch's tensor number n has the address (n + 1) << 40


class Fault(Exception):
    """The simulator found a fault, or lacks something."""


@dataclass
class Region:
    """Memory that one or more overlapping arguments span."""

    name: str
    tensor: Any
    start: int
    end: int
    is_whole: bool  # it is one dense tensor

    def view(self) -> Any:
        storage, dtype = self.tensor.untyped_storage(), self.tensor.dtype
        whole = torch.empty(0, dtype=torch.uint8).set_(storage)
        raw = whole[self.start - storage.data_ptr() : self.end - storage.data_ptr()]
        if dtype.itemsize == 1 or dtype.is_complex or len(raw) % dtype.itemsize:
            dtype = torch.uint8
        return raw.view(dtype).view(self.tensor.shape if self.is_whole else -1)


def extent_of(tensor: Any) -> int:
    reach = sum((size - 1) * stride for size, stride in zip(tensor.shape, tensor.stride(), strict=True))
    return int((reach + 1) * tensor.element_size()) if tensor.numel() else 0


@dataclass
class Memory:
    regions: list[Region] = field(default_factory=list)

    def add(self, name: str, tensor: Any, is_table_entry: bool = False) -> None:
        start = tensor.data_ptr()
        end = start + extent_of(tensor)
        for other in self.regions:
            if other.start < end and start < other.end:
                other.is_whole &= (start, end) == (other.start, other.end)
                other.start, other.end = min(start, other.start), max(end, other.end)
                return
        name = re.sub(r"\W", "_", name) + (str(len(self.regions)) if is_table_entry else "")
        while any(other.name == name for other in self.regions):
            name += "_"
        self.regions.append(Region(name, tensor, start, end, tensor.is_contiguous() and tensor.dim() > 0))

    def find(self, start: int) -> tuple[Region, int]:
        """With its address in the launch."""
        number, region = next(
            (number, region)
            for number, region in enumerate(self.regions)
            if region.start <= start < max(region.end, region.start + 1)
        )
        return region, ((number + 1) << TENSOR_SHIFT) + start - region.start

    def pointer(self, tensor: Any) -> dict[str, Any]:
        region, address = self.find(tensor.data_ptr())
        return {"tensor": region.name} if region.start == tensor.data_ptr() else {"uint64": address}


def is_table(tensor: Any, exposed: dict[int, Any]) -> bool:
    """Whether it holds the addresses of other tensors."""
    is_wide = tensor.dtype in (torch.int64, torch.uint64)
    return is_wide and 0 < tensor.numel() < 1024 and all(n in exposed for n in tensor.flatten().tolist())


def run(cli: str, folder: Path, ptx: str, launch: dict[str, Any], memory: Memory, tables: list[Any]) -> None:
    """Leaves kernel.ptx, kernel.json and the tensors in the folder."""
    (folder / "kernel.ptx").write_text(ptx)
    command = [cli, "run", "kernel.ptx", "--launch", "kernel.json", "--out", "out", "--json"]
    launch["tensors"] = {}
    changing = []
    for region in memory.regions:
        view = region.view()
        dtype = str(view.dtype).removeprefix("torch.")
        launch["tensors"][region.name] = {"dtype": dtype, "shape": list(view.shape)}
        values = (view.float() if view.dtype == torch.bfloat16 else view).numpy()
        if any(table.data_ptr() == region.start for table in tables):
            values = numpy.array([memory.find(int(n))[1] for n in values.flat], values.dtype).reshape(
                view.shape
            )
        else:
            changing.append(region)
        numpy.save(folder / f"{region.name}.npy", values)
        command += ["--in", f"{region.name}={region.name}.npy"]
    (folder / "kernel.json").write_text(json.dumps(launch))
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        found = json.loads(done.stdout)["diagnostics"] if done.stdout else []
        lines = [f"{each['code']} at line {each.get('line')}: {each['message']}" for each in found]
        raise Fault("\n".join([*lines, f"exit code {done.returncode} in {folder}", done.stderr]))
    for region in changing:
        view, values = region.view(), torch.from_numpy(numpy.load(folder / "out" / f"{region.name}.npy"))
        if view.dtype == torch.bfloat16:
            values = (values.float().view(torch.int32) >> 16).to(torch.int16).view(torch.bfloat16)
        view.copy_(values)
