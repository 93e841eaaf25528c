"""`run`, `assert_matches` and `layout`, which need only NumPy."""

import dataclasses
import enum
import pickle
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy
import pytest

import warpglass

SIZES: dict[str, Any] = {"M": 64, "N": 64, "K": 64}


def line_of(file: Path, text: str) -> int:
    return next(number for number, line in enumerate(file.read_text().splitlines(), 1) if text in line)


def test_run_gives_the_product(examples: Path) -> None:
    a, b = numpy.random.default_rng(0).integers(-3, 4, (2, 64, 64)).astype("float16")
    report = warpglass.run(examples / "gemm.py", A=a, B=b.T, on="sim", **SIZES)
    assert (report.ok, report.on, report.verdict, list(report.outputs)) == (True, "sim", "exact", ["C"])
    assert report.outputs["C"].dtype == "float16"
    assert numpy.array_equal(report.outputs["C"], a @ b)


def test_run_leaves_its_inputs_alone(kernels: Path) -> None:
    x = numpy.arange(32, dtype="int32")
    report = warpglass.run(kernels / "small.py", kernel="bump", values={"X": x})
    assert report.outputs["X"].tolist() == list(range(1, 33))
    assert x.tolist() == list(range(32))


def test_a_narrow_value_has_an_element_to_itself(examples: Path) -> None:
    a = (numpy.arange(128) % 16 - 8).astype("int8")
    assert warpglass.run(examples / "nibbles.py", A=a).outputs["B"].tolist() == a.tolist()


def test_the_right_formula_matches_and_a_lost_term_does_not(examples: Path) -> None:
    report = warpglass.assert_matches(examples / "gemm.py", lambda A, B: A @ B.T, **SIZES)
    assert "matches your formula" in repr(report)
    with pytest.raises(AssertionError, match="`C` differs from `formula`") as raised:
        warpglass.assert_matches(examples / "gemm.py", lambda A, B: A[:, 1:] @ B[:, 1:].T, **SIZES)
    assert isinstance(raised.value, warpglass.MismatchError) and raised.value.report is not None
    assert raised.value.line == line_of(examples / "gemm.py", "T.copy(acc")
    assert raised.value.report.outputs["C"].shape == (64, 64)


def test_the_formula_runs_here_with_the_scalars_that_it_names(kernels: Path) -> None:
    seen = []

    def formula(x: Any, factor: float, n: int) -> Any:
        seen.append((x.shape, factor, n))
        return x * factor

    warpglass.assert_matches(kernels / "small.py", formula, kernel="scale", n=40, factor=0.5)
    assert seen == [((40,), 0.5, 40)]


def test_a_tolerance_replaces_the_measured_one(kernels: Path) -> None:
    values: dict[str, Any] = {"kernel": "scale", "n": 40, "factor": 1.0}
    warpglass.assert_matches(kernels / "small.py", lambda X: X * 1.001, tolerance=0.01, **values)
    with pytest.raises(warpglass.MismatchError):
        warpglass.assert_matches(kernels / "small.py", lambda X: X * 1.001, **values)


def test_what_the_formula_raises_reaches_the_caller(kernels: Path) -> None:
    with pytest.raises(ZeroDivisionError):
        warpglass.assert_matches(kernels / "small.py", lambda X: 1 // 0, kernel="bump")
    with pytest.raises(warpglass.UsageError, match="Nothing is known for p, q"):
        warpglass.assert_matches(kernels / "small.py", lambda X, p, q: X, kernel="bump")


def test_an_error_has_its_line(kernels: Path) -> None:
    with pytest.raises(warpglass.KernelError, match="assert False, why") as raised:
        warpglass.run(kernels / "small.py", kernel="refused")
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.file, error.line) == (str(kernels / "small.py"), line_of(kernels / "small.py", "# always"))


def test_a_race_names_its_other_side(examples: Path) -> None:
    with pytest.raises(warpglass.KernelError) as raised:
        warpglass.run(examples / "race_hunt.py", kernel="hasty", on="sim")
    race = next(one for one in raised.value.diagnostics if one.code == "race")
    sides = {line_of(examples / "race_hunt.py", text) for text in ("tile[i, j] = A", "+= tile[i, j]")}
    assert {race.line, race.related[0].line} == sides


def test_a_warning_is_pythons_at_the_kernels_line(kernels: Path) -> None:
    with pytest.warns(warpglass.KernelWarning, match="unwritten") as caught:
        warpglass.run(kernels / "small.py", kernel="lazy")
    assert caught[0].filename == str(kernels / "small.py")
    assert caught[0].lineno in range(
        line_of(kernels / "small.py", "def lazy"), line_of(kernels / "small.py", "def refused")
    )
    with pytest.raises(warpglass.KernelError, match="unwritten"):
        warpglass.run(kernels / "small.py", kernel="lazy", strict=True)


def test_wrong_arguments_are_named(kernels: Path) -> None:
    with pytest.raises(warpglass.UsageError, match="absent.py"):
        warpglass.run(kernels / "absent.py")
    with pytest.raises(warpglass.UsageError, match="no parameter `m`"):
        warpglass.run(kernels / "small.py", kernel="bump", m=3)
    with pytest.raises(warpglass.UsageError, match="`Z`"):
        warpglass.run(kernels / "small.py", kernel="bump", Z=numpy.zeros(3))
    with pytest.raises(TypeError, match="`n` must be a number"):
        warpglass.run(kernels / "small.py", kernel="bump", n=object())


def test_values_reach_the_kernel_as_python_has_them(tmp_path: Path) -> None:
    act = enum.Enum("Act", "RELU")  # type: ignore[misc]
    config = dataclasses.make_dataclass("Config", ["rows"])
    (tmp_path / "k.py").write_text("""
import dataclasses, enum
import tilelang.language as T
class Act(enum.Enum):
    RELU = 1
@dataclasses.dataclass
class Config:
    rows: int
def k(act, config, v):
    assert act == Act.RELU and v == ([1, "a b"], {"x": None}, -float("inf"), 2, True, "float16"), v
    @T.prim_func
    def main(Y: T.Tensor((1,), "int32")):
        with T.Kernel(1, threads=1):
            Y[0] = config.rows
    return main
""")
    v = (
        [1, "a b"],
        {"x": None},
        -numpy.inf,
        numpy.int64(2),
        numpy.True_,
        numpy.dtype("float16"),
    )
    assert warpglass.run(tmp_path / "k.py", act=act.RELU, config=config(3), v=v).outputs["Y"].tolist() == [3]


def test_a_report_draws_itself_with_users_text_as_text(kernels: Path) -> None:
    report = warpglass.run(kernels / "small.py", kernel="bump")
    note = warpglass.Diagnostic("warning", "suspicious", "<script>&")
    page = ElementTree.fromstring(dataclasses.replace(report, diagnostics=(note,))._repr_html_())
    text = "".join(page.itertext())
    assert "matches the source" in text and "0 of 32" in text and "<script>&" in text


def test_a_layout_draws_itself(examples: Path) -> None:
    layout = warpglass.layout(examples / "gemm.py", "acc", colour="warp", block_M=64, block_N=64, **SIZES)
    assert layout.json["shape"] == [64, 64] and "acc" in repr(layout)
    assert ElementTree.fromstring(layout._repr_svg_()).tag.endswith("svg")
