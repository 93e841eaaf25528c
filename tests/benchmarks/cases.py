"""The cases of the speed table, and warpglass-cli as the benchmarks call it."""

import ast
import importlib.util
import json
import shlex
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent


class CaseError(Exception):
    """A case did not compile, run or give the right result, so it has no figure."""


@dataclass(frozen=True)
class Case:
    row: str
    file: Path
    words: tuple[str, ...]  # NAME=VALUE, or an option of the compiler

    def __getitem__(self, name: str) -> Any:
        text = dict(word.partition("=")[::2] for word in self.words)[name]
        try:
            return ast.literal_eval(text)
        except ValueError:
            return text

    def arguments(self) -> list[str]:
        return [str(self.file), *(word if word.startswith("--") else f"--set={word}" for word in self.words)]


@dataclass(frozen=True)
class Figure:
    label: str
    seconds: float
    baseline_seconds: float
    work: float = 0  # in the unit's numerator
    unit: str = ""  # "TFLOP/s" or "TB/s"

    @property
    def ratio(self) -> float:
        return self.baseline_seconds / self.seconds

    def rate(self, seconds: float) -> str:
        if not self.unit:
            return f"{seconds * 1e6:.1f} µs"
        rate = self.work / seconds / 1e12
        return f"{rate:.{0 if rate >= 100 else 2}f} {self.unit}"


def read_cases(path: Path) -> list[Case]:
    cases = []
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if words := shlex.split(line, comments=True):
            if len(words) < 2:
                raise CaseError(f"{path}:{number}: a line is a row, a kernel file and its parameters")
            cases.append(Case(words[0], HERE / "kernels" / words[1], tuple(words[2:])))
    return cases


@dataclass(frozen=True)
class Cli:
    program: Path

    def ask(self, *words: str) -> Any:
        done = subprocess.run([self.program, *words, "--json"], capture_output=True, text=True, check=False)
        reply = json.loads(done.stdout or "{}")
        if done.returncode != 0:
            errors = [
                found["message"] for found in reply.get("diagnostics", []) if found["severity"] == "error"
            ]
            raise CaseError("; ".join(errors) or done.stderr)
        return reply

    def export(self, case: Case) -> Callable[..., Any]:
        """The case's kernel as a function of PyTorch tensors, compiled and loaded."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "exported.py")
            reply = self.ask("export", *case.arguments(), "-o", str(path))
            spec = importlib.util.spec_from_file_location("exported", path)
            assert spec and spec.loader
            module = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(module)
        module.prepare()
        function: Callable[..., Any] = getattr(module, reply["export"]["function"])
        return function
