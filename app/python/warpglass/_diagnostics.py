"""The compiler's diagnostics, as exceptions and warnings."""

from __future__ import annotations

import linecache
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._reports import Report


@dataclass(frozen=True)
class Diagnostic:
    severity: str  # "error", "warning" or "note"
    code: str
    message: str
    file: str = ""
    line: int = 0  # from 1; 0 is nowhere
    column: int = 0
    fixes: tuple[str, ...] = ()
    related: tuple[Diagnostic, ...] = ()

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}: " if self.line else ""
        lines = [f"{place}{self.severity}: {self.message} [{self.code}]"]
        linecache.checkcache(self.file)
        if source := linecache.getline(self.file, self.line).strip():
            lines.append("    " + source)
        lines += [f"  {other.file}:{other.line}: {other.message}" for other in self.related]
        lines += [f"  fix: {fix}" for fix in self.fixes]
        return "\n".join(lines)


class Error(Exception):
    """`code`, `file` and `line` are those of the first error. Raised as it is, it is a fault of ours."""

    def __init__(self, diagnostics: Sequence[Diagnostic], report: Report | None = None) -> None:
        super().__init__(diagnostics)
        self.diagnostics = tuple(diagnostics)
        self.report = report  # of the run, if there was one
        first = next(one for one in diagnostics if one.severity == "error")
        self.code, self.file, self.line = first.code, first.file, first.line

    def __str__(self) -> str:
        return "\n".join(str(one) for one in self.diagnostics if one.severity == "error")


class KernelError(Error):
    """The kernel was refused, or its run met a fault."""


class MismatchError(KernelError, AssertionError):
    """A result differs from the formula's, or from the source's."""


class UsageError(Error, ValueError):
    """An argument is wrong, or a file cannot be read."""


class MissingToolError(Error):
    """The machine lacks a program, a library or a GPU."""


class KernelWarning(UserWarning):
    """A warning of the compiler or of a run, at the kernel's own line."""


_ERRORS_BY_CODE: dict[str, type[Error]] = {
    "internal": Error,
    "mismatch": MismatchError,
    "missing-tool": MissingToolError,
    "unexpected": MismatchError,
    "usage": UsageError,
}


def refusal(code: str, message: str) -> Error:
    return _ERRORS_BY_CODE[code]([Diagnostic("error", code, message)])


def announce(diagnostics: Sequence[Diagnostic], report: Report | None = None) -> None:
    """Raises if any is an error, and else gives the warnings."""
    __tracebackhide__ = True  # pytest shows the test's line
    for one in diagnostics:
        if one.severity == "error":
            raise _ERRORS_BY_CODE.get(one.code, KernelError)(diagnostics, report)
    for one in diagnostics:
        if one.severity == "warning":
            warnings.warn_explicit(f"{one.message} [{one.code}]", KernelWarning, one.file, one.line)
