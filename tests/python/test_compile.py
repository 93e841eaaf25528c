"""`compile`. Each call is tested on the GPU, and on the CPU with launches that ctypes carries out."""

import contextlib
import ctypes
import struct
import threading
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import pytest

import warpglass
from warpglass import _exported, _kernel

torch = pytest.importorskip("torch")
pytestmark = pytest.mark.filterwarnings("ignore:`Sum` is updated but never set")
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")


def at(address: int, count: int, kind: Any = ctypes.c_float) -> Any:
    return (kind * count).from_address(address)


def launch_on_cpu(_: object, name: str, pointers: Any, __: None) -> int:
    words = [ctypes.c_uint64.from_address(pointer).value for pointer in pointers]
    if name.startswith("scale"):
        x, y, n, bits = words
        factor = struct.unpack("f", struct.pack("I", bits))[0]
        at(y, n)[:] = [value * factor for value in at(x, n)]
    elif name.startswith("bump"):
        at(words[0], 32, ctypes.c_int)[:] = [value + 1 for value in at(words[0], 32, ctypes.c_int)]
    else:
        at(words[1], 1)[0] += sum(at(words[0], 32))
        at(words[2], 32)[:] = [2 * value for value in at(words[0], 32)]
    return 0


class OnCpu(_exported.Exported):
    def __init__(self, code: str, name: str) -> None:
        super().__init__(code.replace("tensor.is_cuda", "tensor.is_cpu"), name)
        functions = {name: (name, None) for name in self.module["_KERNELS"]}
        gpu = SimpleNamespace(
            index=-1, device="cpu", functions=functions, launch=launch_on_cpu, current=contextlib.nullcontext
        )
        gpu.start = self.module["_Gpu"].start.__get__(gpu)
        self.module.update(
            _gpu=lambda _: gpu, _current_stream=abs, _current_device=lambda: -1, prepare=lambda: None
        )


@pytest.fixture(autouse=True)
def nothing_loaded() -> None:
    """A kernel that was loaded for the CPU refuses a GPU's tensors."""
    _kernel._load.cache_clear()


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=needs_gpu)])
def device(request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> str:
    if request.param == "cpu":
        monkeypatch.setattr(_kernel, "Exported", OnCpu)
    torch.compiler.reset()
    return str(request.param)


@pytest.fixture
def small(kernels: Path) -> Callable[[str], warpglass.Kernel]:
    return lambda name: warpglass.compile(kernels / "small.py", kernel=name)


def test_it_is_compiled_again_only_after_a_change(kernels: Path, small: Any) -> None:
    first = small("bump")
    assert small("bump") is first
    assert warpglass.compile(kernels / "small.py", kernel="bump", n=64) is not first
    (kernels / "small_constants.py").write_text("STEP = 77\n")
    assert "77" in small("bump").cuda and "77" not in first.cuda
    (kernels / "small.py").write_text((kernels / "small.py").read_text().replace("+= STEP", "+= 99"))
    assert "99" in small("bump").cuda


def test_an_unchanged_kernel_starts_no_program(small: Any, monkeypatch: pytest.MonkeyPatch) -> None:
    first = small("bump")
    monkeypatch.delattr("subprocess.Popen")
    assert small("bump") is first


def test_it_assumes_no_value(kernels: Path) -> None:
    with pytest.raises(warpglass.KernelError) as raised:
        warpglass.compile(kernels / "small.py", kernel="convert")
    assert raised.value.code == "missing-parameter"


@pytest.mark.parametrize(
    ("capability", "arch"), [(75, "sm_75"), (87, "sm_86"), (90, "sm_90a"), (103, "sm_89")]
)
def test_the_target_is_the_newest_that_runs(capability: int, arch: str) -> None:
    assert _kernel._arch_for(capability) == arch


def test_a_repeated_call_sees_what_has_changed(small: Any, device: str) -> None:
    scale, x = small("scale"), torch.ones(40, device=device)
    kept = [scale(x, 2.0) for _ in range(3)]
    for factor in (2.0, 2.0, 3, 0.0, -0.0, 2.0):
        for _ in range(3):
            x += 1
            assert torch.equal(scale(x, factor).view(torch.int32), (x * factor).view(torch.int32))
    assert [one.tolist() for one in kept] == [[2.0] * 40] * 3
    assert scale(x[:8], 2.0).shape == (8,)
    y = torch.empty_like(x)
    assert all(scale(x, 5.0, Y=y) is y for _ in range(3)) and torch.equal(y, x * 5)


def test_a_repeated_call_is_still_checked(small: Any, device: str) -> None:
    bump, x = small("bump"), torch.zeros(64, dtype=torch.int32, device=device)
    for _ in range(3):
        bump(x[:32])
    for wrong, message in (
        (x, "shape"),
        (x[::2], "contiguous"),
        (x[:32].view(torch.float32), "int32"),
        (3, "Tensor"),
    ):
        with pytest.raises((TypeError, ValueError), match=f"`X` must .*{message}"):
            bump(wrong)
    assert x.tolist() == [3] * 32 + [0] * 32


def test_a_repeated_call_takes_new_addresses_and_checks_them(small: Any, device: str) -> None:
    scale, rows = small("scale"), torch.arange(400.0, device=device).view(10, 40)
    for row in range(5):
        assert torch.equal(scale(rows[row], 2.0, Y=rows[row + 5]), rows[row] * 2)
    flat = rows.view(-1)
    for x, y, message in ((flat[:40], flat[36:76], "share memory"), (flat[1:41], rows[9], "16 bytes")):
        with pytest.raises(ValueError, match=message):
            scale(x, 2.0, Y=y)


@needs_gpu
def test_tensor_maps_follow_new_addresses() -> None:
    gemm = warpglass.compile(Path(__file__).parents[2] / "resources/examples/gemm.py", M=128, N=128, K=64)
    operands = torch.randint(-3, 4, (6, 2, 128, 64), device="cuda").half()
    results = [gemm(a, b) for a, b in operands]
    assert all(torch.equal(c, a @ b.T) for c, (a, b) in zip(results, operands, strict=True))


def test_a_result_that_is_added_to_starts_from_zero(small: Any, device: str) -> None:
    total, x, given = small("total"), torch.ones(32, device=device), torch.ones(1, device=device)
    assert [total(x)[0].item() for _ in range(4)] == [32] * 4
    assert [total(x, Sum=given)[0].item() for _ in range(4)] == [32] * 4


def test_a_repeated_call_skips_the_checks(small: Any, device: str, monkeypatch: pytest.MonkeyPatch) -> None:
    bump, x = small("bump"), torch.zeros(32, dtype=torch.int32, device=device)
    bump(x)
    bump(x)
    monkeypatch.setattr(torch.Tensor, "is_contiguous", None, raising=False)
    bump(x)
    monkeypatch.undo()
    assert x.tolist() == [3] * 32


def test_another_thread_can_call(small: Any, device: str) -> None:
    bump, x = small("bump"), torch.zeros(32, dtype=torch.int32, device=device)
    bump(x)
    bump(x)
    thread = threading.Thread(target=bump, args=(x,))
    thread.start()
    thread.join()
    assert x.tolist() == [3] * 32


def compiled(function: Any, device: str, **options: Any) -> Any:
    # Inductor would build C++ for the CPU, which takes long.
    return torch.compile(
        function, fullgraph=True, backend="aot_eager" if device == "cpu" else "inductor", **options
    )


def test_torch_compile_keeps_sizes_open(small: Any, device: str) -> None:
    scale = small("scale")
    model = compiled(lambda x: scale(x + 1, 2) + 1, device, dynamic=True)
    with torch._dynamo.config.patch(error_on_recompile=True):
        for n in (40, 64, 71):
            x = torch.ones(n, device=device, requires_grad=True)
            assert model(x).tolist() == [5] * n


def test_torch_compile_orders_what_is_written(small: Any, device: str) -> None:
    bump, total, scale = small("bump"), small("total"), small("scale")

    def model(x: Any, twice: Any) -> Any:
        before = x * 10
        bump(x)
        summed, same = total(x.float(), Twice=twice)
        return before + x, summed, same + 1, scale(total(same)[1], 0.5, Y=torch.empty_like(same)) + 3

    x, twice = torch.ones(32, dtype=torch.int32, device=device), torch.zeros(32, device=device)
    results = compiled(model, device)(x, twice)
    assert [one[0].item() for one in (*results, x, twice)] == [12, 64, 5, 7, 2, 4]


def operands() -> Any:
    return torch.randint(-3, 4, (2, 256, 256), device="cuda").half()


@needs_gpu
def test_a_cuda_graph_replays_even_the_first_call(examples: Path) -> None:
    gemm, inputs, graph = (
        warpglass.compile(examples / "gemm.py", M=256, N=256, K=256),
        operands(),
        torch.cuda.CUDAGraph(),
    )
    a, b = inputs
    with torch.cuda.graph(graph):
        c = gemm(a, b)
    for _ in range(3):
        inputs.copy_(operands())
        graph.replay()
        assert torch.equal(c, a @ b.T) and torch.equal(gemm(a, b), c)


@needs_gpu
def test_a_repeated_call_takes_the_current_stream(small: Any) -> None:
    bump, x, graph = small("bump"), torch.zeros(32, dtype=torch.int32, device="cuda"), torch.cuda.CUDAGraph()
    bump(x)
    bump(x)
    with torch.cuda.graph(graph):
        bump(x)
        bump(x)
    graph.replay()
    graph.replay()
    assert x.tolist() == [6] * 32


@needs_gpu
def test_torch_compile_with_its_own_graphs(examples: Path) -> None:
    gemm = warpglass.compile(examples / "gemm.py", M=256, N=256, K=256)
    model = torch.compile(lambda a, b: gemm(a + 1, b).relu(), fullgraph=True, mode="reduce-overhead")
    for _ in range(4):
        a, b = operands()
        assert torch.equal(model(a, b), ((a + 1) @ b.T).relu())
