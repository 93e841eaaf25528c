"""Triton's tutorials at small sizes, judged by PyTorch. It needs the plugin `simulated_triton`."""

import ast
import contextlib
import functools
import inspect
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest
import torch
import triton

CAPABILITY = triton.runtime.driver.active.get_current_target().arch
needs_hopper = pytest.mark.skipif(CAPABILITY < 90, reason="it has TMA")


@functools.cache
def definitions_of(file: Path) -> Any:
    """A tutorial is a script, whose demonstrations and benchmarks are too large to simulate."""
    module = sys.modules[file.stem] = ModuleType(file.stem)
    module.__file__ = str(file)
    for node in ast.parse(file.read_text()).body:
        is_definition = isinstance(node, ast.FunctionDef | ast.ClassDef)
        is_demonstration = any(word in ast.unparse(node) for word in ("torch.rand", "=DEVICE", "CublasLt"))
        if is_definition or not (isinstance(node, ast.Expr) or is_demonstration):
            # What fails needs one of those tensors, or a library that only the benchmarks use.
            with contextlib.suppress(Exception):
                exec(compile(ast.Module([node], []), file, "exec"), module.__dict__)
    return module


@pytest.fixture
def tutorial(request: Any) -> Any:
    """The one whose number is in the test's name."""
    torch.manual_seed(0)
    number = request.node.name.split("_")[1]
    return definitions_of(next(Path(request.config.option.tutorials).glob(f"{number}-*.py")))


def assert_product(actual: Any, a: Any, b: Any) -> None:
    rounding = 0.07 if actual.element_size() == 1 else 0.002
    torch.testing.assert_close(actual.float(), a.float() @ b.float(), atol=0.02, rtol=rounding)


def test_01_add(tutorial: Any) -> None:
    x, y = torch.rand(2, 5000)
    assert torch.equal(tutorial.add(x, y), x + y)


def test_02_softmax(tutorial: Any) -> None:
    x = torch.randn(37, 781)
    torch.testing.assert_close(tutorial.softmax(x), x.softmax(1))


@pytest.mark.parametrize("dtype", [torch.float16, torch.float8_e5m2])
def test_03_matmul(tutorial: Any, dtype: Any) -> None:
    a, b = torch.randn(272, 320).to(dtype), torch.randn(208, 320).to(dtype).T
    assert_product(tutorial.matmul(a, b), a, b)


def test_04_dropout(tutorial: Any) -> None:
    x, keep = torch.rand(4000) + 1, (torch.rand(4000) > 0.5).int()
    assert torch.equal(tutorial.dropout(x, keep, 0.5), x * keep * 2)
    dropped = tutorial.seeded_dropout(x, 0.5, 123)
    assert torch.equal(dropped, x * (dropped != 0) * 2)
    assert 1850 < dropped.count_nonzero() < 2150


def test_05_layer_norm(tutorial: Any) -> None:
    x, weight, bias = (torch.rand(size).half().requires_grad_() for size in ((300, 520), 520, 520))
    slope = torch.randn(300, 520) / 10
    results = []
    for function, dtype in ((tutorial.layer_norm, torch.float16), (torch.layer_norm, torch.float32)):
        y = function(x.to(dtype), (520,), weight.to(dtype), bias.to(dtype), 1e-5)
        results.append([y.half(), *torch.autograd.grad(y, (x, weight, bias), slope.to(dtype))])
    torch.testing.assert_close(*results, atol=0.02, rtol=0.004)


@pytest.mark.parametrize("is_causal", [False, True])
def test_06_attention(tutorial: Any, is_causal: bool) -> None:
    q, k, v = ((torch.randn(1, 2, 256, 64) / 2).half().requires_grad_() for _ in range(3))
    slope = torch.randn(q.shape).half()
    flags = len(inspect.signature(tutorial._attention.forward).parameters) - 6
    actual = tutorial.attention(q, k, v, is_causal, 0.5, *[False] * flags)
    expected = torch.nn.functional.scaled_dot_product_attention(
        q.float(), k.float(), v.float(), is_causal=is_causal, scale=0.5
    ).half()
    results = [[out, *torch.autograd.grad(out, (q, k, v), slope)] for out in (actual, expected)]
    torch.testing.assert_close(*results, atol=0.01, rtol=0)


def test_07_library_function(tutorial: Any) -> None:
    x, y = torch.rand(3000), torch.zeros(3000)
    tutorial.asin_kernel[(3,)](x, y, 3000, BLOCK_SIZE=1024)
    torch.testing.assert_close(y, x.asin())


@pytest.mark.parametrize("has_tma", [False, pytest.param(True, marks=needs_hopper)])
def test_08_grouped_gemm(tutorial: Any, has_tma: bool) -> None:
    a, b = ([torch.randn(size, size).half() for size in (256, 128)] for _ in range(2))
    transposed = [each.T.contiguous() for each in b]
    products = tutorial.group_gemm_tma_fn(a, transposed) if has_tma else tutorial.group_gemm_fn(a, b)
    for product, left, right in zip(products, a, b, strict=True):
        assert_product(product, left, right)


@pytest.mark.parametrize("name", ["matmul", "matmul_persistent"])
def test_09_persistent_matmul(tutorial: Any, name: str) -> None:
    a, b = torch.randn(400, 320).half(), torch.randn(272, 320).half().T
    assert_product(getattr(tutorial, name)(a, b), a, b)


@needs_hopper
@pytest.mark.parametrize("has_roles", [False, True])
@pytest.mark.parametrize("name", ["matmul_tma", "matmul_tma_persistent", "matmul_descriptor_persistent"])
def test_09_matmul_by_tma(tutorial: Any, name: str, has_roles: bool) -> None:
    if has_roles and CAPABILITY < 100 and name != "matmul_descriptor_persistent":
        pytest.skip("the tutorial gives it warp roles on Blackwell alone")
    a, b = torch.randn(400, 320).half(), torch.randn(272, 320).half()
    assert_product(getattr(tutorial, name)(a, b, has_roles), a, b.T)


@pytest.mark.skipif(CAPABILITY < 100, reason="it has block scales")
@pytest.mark.parametrize("scales", ["nvfp4", "mxfp4", "mxfp8", "mixed"])
def test_10_block_scaled_matmul(tutorial: Any, scales: str) -> None:
    tutorial.cublas = None
    tutorial.validate_block_scaled(256, 256, 512, scales)


@needs_hopper
def test_11_dependent_launch(tutorial: Any) -> None:
    x, y = torch.rand(2, 5000)
    assert torch.equal(tutorial.add(x, y), x + y)
