"""Checks both exported forms of kernels/plans.py against PyTorch, on a GPU.

    on_gpu.py FOLDER

The folder holds NAME.py and NAME.cu for each kernel. Exits with 77 without PyTorch, nvcc or a Hopper GPU.
"""

import ctypes
import importlib
import shutil
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

try:
    import torch  # type: ignore[import-not-found, unused-ignore]
except ImportError:
    sys.exit(77)

NAMES = ["project", "nibbles", "tally", "strided", "product"]
INVALID_VALUE = 1


class Launchers:
    """The .cu files' functions, called as the modules' are."""

    def __init__(self, folder: Path) -> None:
        flags = [
            "-shared",
            "-Xcompiler=-fPIC",
            "-gencode=arch=compute_90a,code=sm_90a",
        ]
        builds = [
            subprocess.Popen(["nvcc", *flags, f"{name}.cu", "-o", f"lib{name}.so"], cwd=folder)
            for name in NAMES
        ]
        assert all(build.wait() == 0 for build in builds)
        self.libraries = {name: ctypes.CDLL(str(folder / f"lib{name}.so")) for name in NAMES}

    def status(self, name: str, *arguments: Any) -> int:
        def word(value: Any) -> Any:
            if isinstance(value, torch.Tensor):
                return ctypes.c_void_p(value.data_ptr())
            return ctypes.c_float(value) if isinstance(value, float) else ctypes.c_longlong(value)

        stream = ctypes.c_void_p(torch.cuda.current_stream().cuda_stream)
        return int(getattr(self.libraries[name], "launch_" + name)(*map(word, arguments), stream))

    def result(self, name: str, before: list[Any], out: Any, *after: int) -> Any:
        assert self.status(name, *before, out, *after) == 0
        return out

    def project(self, a: Any, scale: float, b: Any) -> Any:
        return self.result("project", [a, scale, b], torch.full((len(a), 64), torch.nan), *a.shape)

    def nibbles(self, x: Any) -> Any:
        return self.result("nibbles", [x], ~x, len(x) // 2)

    def tally(self, where: Any, weight: float, bins: int) -> Any:
        return self.result("tally", [where, weight], torch.ones(bins), bins)

    def strided(self, x: Any) -> Any:
        return self.result("strided", [x], torch.zeros(x.shape), len(x), x.stride(0))

    def product(self, a: Any, b: Any) -> Any:
        return self.result("product", [a, b], torch.zeros(len(a), len(b), dtype=torch.float16))


class Modules:
    def __getattr__(self, name: str) -> Any:
        return getattr(importlib.import_module(name), name)


def whole_numbers(*shape: int) -> Any:
    """Their sums are exact, in any order."""
    return torch.randint(-1, 2, shape, device="cuda").half()


def check_graph(form: Any) -> None:
    a, b = whole_numbers(200, 128), whole_numbers(64, 128)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        c = form.project(a, 2.0, b)
    a.copy_(whole_numbers(200, 128))
    graph.replay()
    assert torch.equal(c, a.float() @ b.float().T * 2)


def check_values(form: Any) -> None:
    for m, k in [(200, 128), (70, 37), (0, 64), (5, 0), (200, 128)]:
        a, b = whole_numbers(m, k), whole_numbers(64, k)
        assert torch.equal(form.project(a, 0.5, b), a.float() @ b.float().T / 2), (m, k)
    packed = torch.randint(256, (21, 256), dtype=torch.uint8)
    assert torch.equal(form.nibbles(packed), packed)
    where = torch.randint(7, (128,), dtype=torch.int32)
    assert torch.equal(form.tally(where, 1.5, bins=7), torch.bincount(where, minlength=7) * 1.5)
    columns = torch.randn(9, 50)[:, 4:36]
    assert torch.equal(form.strided(columns), columns + 1)
    a, b = whole_numbers(4096, 512), whole_numbers(2048, 512)
    assert torch.equal(form.product(a, b), (a.float() @ b.float().T).half())


def check_new_thread(form: Any) -> None:
    a, b = whole_numbers(4096, 512), whole_numbers(2048, 512)
    results = []

    def work() -> None:
        with torch.device("cuda"):
            results.append(form.product(a, b))

    thread = threading.Thread(target=work)
    thread.start()
    thread.join()
    assert torch.equal(results[0], (a.float() @ b.float().T).half())


def main() -> int:
    if (
        not torch.cuda.is_available()
        or torch.cuda.get_device_capability() != (9, 0)
        or not shutil.which("nvcc")
    ):
        return 77
    folder = Path(sys.argv[1]).resolve()
    sys.path.insert(0, str(folder))
    torch.manual_seed(0)
    torch.set_default_device("cuda")
    launchers = Launchers(folder)
    for form in (Modules(), launchers):
        # The capture is the very first call, so the kernels are loaded during it.
        for check in (check_graph, check_values, check_new_thread):
            check(form)
            print(type(form).__name__, check.__name__, "passed", flush=True)
    packed = torch.zeros(2 * 256, dtype=torch.uint8)
    assert launchers.status("nibbles", packed[1:], packed, 0) == INVALID_VALUE
    assert launchers.status("nibbles", packed, packed[256:], -1) == INVALID_VALUE
    return 0


if __name__ == "__main__":
    sys.exit(main())
