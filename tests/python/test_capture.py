"""`capture` and `compare` with the installed Triton and TileLang. They use a GPU if there is one."""

import importlib.util
import json
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest

pytest.importorskip("torch")

PROGRAMS = Path(__file__).parent / "programs"


@pytest.fixture(autouse=True)
def scratch(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def need(package: str) -> None:
    if importlib.util.find_spec(package) is None:
        pytest.skip(f"{package} is not installed")


def ask(command: str, *words: object, status: int = 0) -> Any:
    done = subprocess.run(
        ["warpglass-cli", command, "--json", *map(str, words)], capture_output=True, text=True
    )
    assert done.returncode == status, done.stdout + done.stderr
    return json.loads(done.stdout)


def check_capture(program: str, argument: object, kernels: list[str]) -> None:
    """The commands that `capture` prints must give PyTorch's values."""
    reply = ask("capture", "--tensors", "--", sys.executable, PROGRAMS / program, argument)
    assert (reply["status"], reply["diagnostics"]) == (0, [])
    assert [call["name"] for call in reply["calls"]] == kernels
    for call in reply["calls"]:
        *first, last = (shlex.split(launch["command"])[1:] for launch in call["launches"])
        for command in first:
            ask(*command)
        assert (
            ask(*last, "--expect", f"out={call['name']}.npy", "--tolerance", 0)["run"]["expected"] == "agrees"
        )


@pytest.mark.parametrize("capability", [80, 90, 100])
def test_tritons_calls_run_again(capability: int) -> None:
    need("triton")
    check_capture("triton_program.py", capability, ["scaled", "row_sums", "product", "doubled"])


def test_tilelangs_calls_run_again() -> None:
    need("tilelang")
    check_capture("tilelang_program.py", "", ["product", "reversed_sum"])


def compare(kernel: str, *options: str, status: int = 0) -> Any:
    need("tilelang")
    words = [PROGRAMS / "tilelang_program.py", "--kernel", kernel, "--python", sys.executable, *options]
    return ask("compare", *words, status=status)["tilelang"]


@pytest.mark.parametrize(
    ("kernel", "options", "opcodes"),
    [
        ("product", ["--arch", "sm_90a"], {"T.gemm": "wgmma.mma_async", "T.copy(B": "cp.async.bulk.tensor"}),
        ("product", ["--arch", "sm_80", "--set", "K=64"], {"T.gemm": "mma.sync"}),
        ("reversed_sum", ["--set", "count=200", "--set", "step=2"], {"T.Parallel(64)": "st.global"}),
        ("through_scratch", [], {"T.Parallel(count)": "st.global"}),
        ("convolved", [], {"im2col": "cp.async.bulk.tensor.4d"}),
    ],
)
def test_tilelangs_code_matches_the_source(kernel: str, options: list[str], opcodes: dict[str, str]) -> None:
    theirs = compare(kernel, *options)
    assert theirs["run"]["verdict"] in ("exact", "within-tolerance")
    source = ["", *(PROGRAMS / "tilelang_program.py").read_text().splitlines()]
    found = [(source[row["line"]], each) for row in theirs["lines"] for each in row["theirs"]]
    has_lines = any(text for text, _ in found)  # older releases write none
    for statement, opcode in opcodes.items():
        assert any((statement in text or not has_lines) and each.startswith(opcode) for text, each in found)
