"""`run` and `assert_matches` on torch tensors."""

from pathlib import Path
from typing import Any

import numpy
import pytest

import warpglass

torch = pytest.importorskip("torch")


def converted(kernels: Path, x: Any, source: Any, target: Any, **sizes: Any) -> Any:
    report = warpglass.run(kernels / "small.py", kernel="convert", X=x, source=source, target=target, **sizes)
    return report.outputs["Y"]


@pytest.mark.parametrize("name", ["bfloat16", "float16", "float8_e4m3fn", "float8_e5m2", "int8", "bool"])
def test_outputs_have_torchs_dtype(kernels: Path, name: str) -> None:
    dtype = getattr(torch, name)
    x = torch.linspace(-9, 9, 64).reshape(2, 32).to(dtype)
    y = converted(kernels, x, dtype, dtype)
    assert y.dtype == dtype and torch.equal(y.float(), x.float())


FP4 = [0, 0.5, 1, 1.5, 2, 3, 4, 6]


@pytest.mark.parametrize(
    ("dtype", "data", "values"),
    [
        ("int4", [0x8F, 0x71], [-1, -8, 1, 7]),
        ("uint4", [0x8F, 0x71], [15, 8, 1, 7]),
        ("int2", [0b11100100], [0, 1, -2, -1]),
        ("float4_e2m1fn", [0x10, 0x32, 0x54, 0x76, 0xF8], [*FP4, -0.0, -6]),
        ("float6_e2m3fn", [1, 31, 40], [0.125, 7.5, -1]),
        ("float6_e3m2fn", [1, 31, 44], [0.0625, 28, -1]),
        ("float8_e8m0fnu", [127, 130], [1, 8]),
    ],
)
def test_narrow_dtypes_are_packed(kernels: Path, dtype: str, data: list[int], values: list[float]) -> None:
    wide = "float32" if "float" in dtype else "int32"
    packed = torch.tensor([data] * 2, dtype=torch.uint8)
    unpacked = converted(kernels, packed, dtype, wide, columns=len(values))
    assert unpacked.tolist() == [values] * 2
    assert torch.equal(
        converted(kernels, unpacked, wide, dtype, columns=len(values)).view(torch.uint8), packed
    )


def test_rows_that_end_within_a_byte_are_flat(kernels: Path) -> None:
    packed = torch.tensor([0x21, 0x43, 0x65], dtype=torch.uint8)
    assert converted(kernels, packed, "int4", "int32", columns=3).tolist() == [[1, 2, 3], [4, 5, 6]]
    assert torch.equal(converted(kernels, packed, "int4", "int4", columns=3), packed)
    with pytest.raises(warpglass.UsageError, match="2 values in each byte"):
        converted(kernels, torch.zeros(2, 32, dtype=torch.int8), "int4", "int32")


def test_a_formula_gets_the_library_that_it_names(kernels: Path) -> None:
    values: dict[str, Any] = {"kernel": "scale", "n": 40, "factor": -1.0}
    for formula in (lambda X: torch.neg(X), lambda X: X.neg(), torch.neg, lambda X: numpy.negative(X.copy())):
        assert warpglass.assert_matches(kernels / "small.py", formula, **values).ok


def test_a_bfloat16_product_matches(examples: Path) -> None:
    sizes: dict[str, Any] = {"M": 64, "N": 64, "K": 256, "dtype": torch.bfloat16}
    warpglass.assert_matches(examples / "gemm.py", torch.nn.functional.linear, **sizes)
    with pytest.raises(warpglass.MismatchError):
        warpglass.assert_matches(examples / "gemm.py", lambda A, B: A[:, 1:] @ B[:, 1:].T, **sizes)
