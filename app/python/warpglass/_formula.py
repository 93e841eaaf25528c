"""Lets `run --against` call a function of this process. The other end is `relay` in formula_runner.py.

The compiler thus chooses the inputs and judges the results just as it does for a function in a file.
"""

from __future__ import annotations

import os
import pickle
import select
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from . import _formula_runner
from ._command import Request
from ._diagnostics import refusal

_POLL_SECONDS = 0.02


def _library_of(value: object) -> str:
    name = value.__name__ if isinstance(value, type(sys)) else getattr(value, "__module__", None)
    return str(name).partition(".")[0]


def wants_torch(formula: Any, were_given: bool | None) -> bool:
    """As the caller's tensors are; else by the library that it names, or else that its module imports."""
    if were_given is not None:
        return were_given
    formula = getattr(formula, "func", formula)  # a partial
    if not hasattr(formula, "__code__"):
        return any(_library_of(one) == "torch" for one in (formula, *type(formula).__mro__))
    scope = dict(formula.__globals__)
    closure = dict(
        zip(formula.__code__.co_freevars, (one.cell_contents for one in formula.__closure__ or ()))
    )
    named = {_library_of(scope[name]) for name in formula.__code__.co_names if name in scope}
    named |= {_library_of(value) for value in closure.values()} | set(formula.__code__.co_names)
    if named & {"torch", "numpy"}:
        return "torch" in named
    return any(_library_of(value) == "torch" for value in scope.values())


class Relay:
    """Messages pass through a file, and a byte in a pipe says that one is whole."""

    def __init__(self, formula: Callable[..., Any], for_torch: bool, folder: Path) -> None:
        self.formula, self.for_torch, self.folder = formula, for_torch, folder
        name = getattr(formula, "__name__", "")
        self.name = name if name.isidentifier() else "formula"

    def run(self, request: Request, *words: str) -> dict[str, Any]:
        empty = self.folder / "formula.py"
        empty.touch()
        for end in ("asked", "answered"):
            os.mkfifo(self.folder / f"message.{end}")
        # Opened both ways, a pipe waits for nobody.
        with (
            open(self.folder / "message.asked", "r+b", 0) as asked,
            open(self.folder / "message.answered", "r+b", 0) as answered,
        ):

            def attend(process: subprocess.Popen[bytes]) -> None:
                while process.poll() is None:
                    if select.select([asked], [], [], _POLL_SECONDS)[0]:
                        asked.read(1)
                        answered.write(b"y" if self._answer(self.folder / "message") else b"n")

            against = ("--against", f"{empty}:{self.name}", "--python", sys.executable)
            environment = {"WARPGLASS_FORMULA_RELAY": str(self.folder)}
            return request.ask("run", *words, *against, environment=environment, attend=attend)

    def _answer(self, message: Path) -> bool:
        request, data = pickle.loads(message.read_bytes())
        try:
            results = _formula_runner.evaluate(self.formula, self.for_torch, request, data)
        except Exception as error:
            if request["widens"]:  # a second opinion, which a formula need not be able to give
                return False
            if isinstance(error, _formula_runner.MisuseError):
                raise refusal("usage", f"`{self.name}` gave no result. {error}") from None
            raise
        message.write_bytes(pickle.dumps(results))
        return True
