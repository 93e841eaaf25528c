"""Times a kernel beside another compiler's machine code for the same source; see docs/developing.md."""

import ctypes
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from cases import Case, CaseError, Figure

DESCRIPTION = "rival.json"


def read_rivals(folder: Path) -> dict[Case, Path]:
    rivals = {}
    for path in sorted(folder.glob(f"*/{DESCRIPTION}")):
        facts = json.loads(path.read_text())
        rivals[Case("corpus", path.parent / facts["source"], tuple(facts["parameters"]))] = path
    if not rivals:
        raise CaseError(f"no folder in {folder} has a {DESCRIPTION}")
    return rivals


def load_rival(library: Path) -> Callable[[list[Any], int], None]:
    launch = ctypes.CDLL(str(library)).launch

    def call(tensors: list[Any], stream: int) -> None:
        addresses = (ctypes.c_void_p * len(tensors))(*(tensor.data_ptr() for tensor in tensors))
        if status := launch(addresses, ctypes.c_void_p(stream)):
            raise CaseError(f"the rival's launch failed with status {status}")

    return call


def measure(description: Path, kernel: Callable[..., Any]) -> Figure:
    import torch  # type: ignore[import-not-found, unused-ignore]
    from timing import copies_for, require_close, time_in_turns

    def make(tensor: dict[str, Any]) -> Any:
        shape, dtype = tensor["shape"], getattr(torch, tensor["dtype"])
        if tensor.get("written"):
            return torch.zeros(shape, dtype=dtype, device="cuda")
        if "range" not in tensor:
            return torch.randn(shape, device="cuda").to(dtype)
        return torch.empty(shape, device="cuda").uniform_(*tensor["range"]).to(dtype)

    facts = json.loads(description.read_text())
    tensors = facts["tensors"]
    rival = load_rival(description.parent / facts["library"])
    copies = [[make(tensor) for tensor in tensors]]
    copies += [
        [values.clone() for values in copies[0]]
        for _ in range(copies_for(sum(values.nbytes for values in copies[0])) - 1)
    ]

    def ours(values: list[Any]) -> None:
        kernel(**{tensor["name"]: each for tensor, each in zip(tensors, values, strict=True)})

    def theirs(values: list[Any]) -> None:
        rival(values, torch.cuda.current_stream().cuda_stream)

    found, expected = ([values.clone() for values in copies[0]] for _ in range(2))
    ours(found)
    theirs(expected)
    for tensor, mine, other in zip(tensors, found, expected, strict=True):
        if "tolerance" in tensor:
            require_close(tensor["name"], mine, other, tensor["tolerance"])
    sides = [lambda copy: ours(copies[copy]), lambda copy: theirs(copies[copy])]
    seconds, baseline = time_in_turns(list(sides), len(copies))
    return Figure(facts["label"], seconds, baseline)
