"""Compiles, simulates and checks TileLang kernels from Python. See docs/python.md."""

from ._api import assert_matches, compile, layout, run
from ._diagnostics import (
    Diagnostic,
    Error,
    KernelError,
    KernelWarning,
    MismatchError,
    MissingToolError,
    UsageError,
)
from ._kernel import Kernel
from ._reports import Layout, Report

__all__ = [
    "Diagnostic",
    "Error",
    "Kernel",
    "KernelError",
    "KernelWarning",
    "Layout",
    "MismatchError",
    "MissingToolError",
    "Report",
    "UsageError",
    "assert_matches",
    "compile",
    "layout",
    "run",
]
