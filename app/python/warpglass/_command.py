"""Calls warpglass-cli, and reads its JSON."""

from __future__ import annotations

import functools
import importlib.metadata
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ._diagnostics import Diagnostic, refusal
from ._source import Source, literal

_PROGRAM = "warpglass-cli"


@functools.cache
def program() -> str:
    """The one that was installed with this package, whose environment need not be active."""
    site = Path(__file__).parent.parent
    for distribution in importlib.metadata.distributions(name="warpglass", path=[str(site)]):
        recorded = [str(file.locate()) for file in distribution.files or () if file.name == _PROGRAM]
        # `pip install --target` moves the programs after it has recorded them.
        for path in (str(site / "bin" / _PROGRAM), *recorded):
            if os.access(path, os.X_OK):
                return os.path.normpath(path)
    if found := shutil.which(_PROGRAM):
        return os.path.abspath(found)
    raise refusal("missing-tool", f"{_PROGRAM} is not on the PATH. Install warpglass with pip.")


def call(
    words: Sequence[str],
    text: str | None = None,
    environment: Mapping[str, str] | None = None,
    attend: Callable[[subprocess.Popen[bytes]], None] | None = None,
) -> dict[str, Any]:
    """`text` is its standard input, and `attend` is called while it runs."""
    with (
        tempfile.TemporaryFile() as given,
        tempfile.TemporaryFile() as out,
        tempfile.TemporaryFile() as errors,
    ):
        given.write((text or "").encode())
        given.seek(0)
        command = [program(), *words, "--json"]
        variables = {**os.environ, **(environment or {})}
        with subprocess.Popen(command, stdin=given, stdout=out, stderr=errors, env=variables) as process:
            try:
                if attend is not None:
                    attend(process)
                process.wait()
            except BaseException:
                process.terminate()
                raise
        out.seek(0)
        errors.seek(0)
        try:
            reply: dict[str, Any] = json.load(out)
        except ValueError:
            said = errors.read().decode(errors="replace").strip()
            raise refusal("internal", f"{_PROGRAM} ended with status {process.returncode}. {said}") from None
    return reply


@dataclass(frozen=True)
class Request:
    """A kernel, with the options that every compiling command takes."""

    source: Source
    options: tuple[str, ...]

    def ask(self, command: str, *words: str, **how: Any) -> dict[str, Any]:
        file = self.source.path if self.source.text is None else "-"
        return call([command, file, *self.options, *words], self.source.text, **how)

    def tensors(self) -> dict[str, dict[str, Any]]:
        """The dtype, shape and role of each, by name. There are none if the kernel is refused."""
        kernels = self.ask("list").get("kernels", [])
        name = self.source.kernel or (
            kernels[0]["name"] if len(kernels) == 1 else self.ask("check").get("kernel")
        )
        return {
            one["name"]: one
            for kernel in kernels
            if kernel["name"] == name
            for one in kernel.get("tensors", [])
        }

    def diagnostics(self, reply: dict[str, Any]) -> tuple[Diagnostic, ...]:
        return tuple(self._diagnostic(found) for found in reply["diagnostics"])

    def _diagnostic(self, found: dict[str, Any]) -> Diagnostic:
        file, line, message = found.get("file", "-"), found["line"], found["message"]
        if file == "-":
            file, line = self.source.origin(line)
            message = re.sub(
                r"(?<=\b[Ll]ine )\d+", lambda at: str(self.source.origin(int(at[0]))[1]), message
            )
        return Diagnostic(
            found.get("severity", "note"),
            found.get("code", ""),
            message,
            file,
            line,
            found.get("column", 0),
            tuple(fix["title"] for fix in found.get("fixes", ())),
            tuple(self._diagnostic(other) for other in found.get("related", ())),
        )


def options_from(**options: object) -> list[str]:
    return [
        word for name, value in options.items() if value is not None for word in (f"--{name}", str(value))
    ]


def request_for(source: Source, values: Mapping[str, Any], arch: str | None, strict: bool) -> Request:
    options = options_from(kernel=source.kernel, arch=arch) + (["--strict"] if strict else [])
    for name, value in sorted(values.items()):
        text = literal(value)
        if text is None:
            kinds = "a number, string, dtype, enum, dataclass, or a tuple, list or dict of those"
            raise TypeError(f"`{name}` must be {kinds}, but is of type {type(value).__name__}.")
        options += ["--set", f"{name}={text}"]
    return Request(source, tuple(options))
