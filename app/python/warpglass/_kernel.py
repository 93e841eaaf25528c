"""A compiled kernel: the module that `export --to python` writes, loaded once for each text."""

from __future__ import annotations

import functools
import os
from dataclasses import dataclass
from typing import Any, Protocol, cast

from ._command import Request, call
from ._diagnostics import announce, refusal
from ._exported import Exported


class Kernel(Protocol):
    """A function of torch tensors, with the kernel's name and arguments. See docs/export.md."""

    arch: str
    cuda: str

    def __call__(self, *arguments: Any, **named: Any) -> Any: ...


def _stamp(path: str) -> tuple[int, ...] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@dataclass(frozen=True)
class _Compiled:
    kernel: Kernel
    stamps: dict[str, tuple[int, ...] | None]


_compiled: dict[tuple[Request, str], _Compiled] = {}


@functools.cache
def _arch_for(capability: int) -> str:
    export = next(one for one in call(["describe"])["commands"] if one["name"] == "export")
    archs: list[str] = next(one["choices"] for one in export["options"] if one["name"] == "--arch")
    for arch in reversed(archs):
        own = int(arch[len("sm_") :].rstrip("a"))
        if own == capability or (own < capability and not arch.endswith("a")):
            return arch
    raise refusal("missing-tool", f"The GPU is older than {archs[0]}, the oldest target.")


def arch_of_gpu() -> str | None:
    """The newest target that torch's current GPU runs."""
    try:
        import torch
    except ImportError:
        raise refusal(
            "missing-tool", "`compile` needs PyTorch. Install it, or simulate with `run`."
        ) from None
    if not torch.cuda.is_available():
        return None
    major, minor = torch.cuda.get_device_capability()
    return _arch_for(major * 10 + minor)


@functools.cache
def _load(code: str, function: str) -> Kernel:
    from ._operator import traceable  # these two import torch
    from ._replay import replaying

    exported = Exported(code, function)
    kernel = cast(Kernel, traceable(exported, replaying(exported)))
    kernel.arch, kernel.cuda = exported.module["_ARCH"], exported.module["_CUDA"]
    if kernel.arch == arch_of_gpu():
        exported.module["prepare"]()  # so that the first call may be one that a CUDA graph captures
    return kernel


def kernel_for(request: Request) -> Kernel:
    # Text on standard input finds its modules in the working folder.
    key = request, os.getcwd() if request.source.text is not None else ""
    known = _compiled.get(key)
    if known is not None and all(_stamp(path) == stamp for path, stamp in known.stamps.items()):
        return known.kernel
    stamps = {request.source.path: _stamp(request.source.path)}
    reply = request.ask("export", "--to", "python")
    announce(request.diagnostics(reply))
    kernel = _load(reply["export"]["code"], reply["export"]["function"])
    if "files" in reply["export"]:
        _compiled[key] = _Compiled(
            kernel, {**{path: _stamp(path) for path in reply["export"]["files"]}, **stamps}
        )
    return kernel
