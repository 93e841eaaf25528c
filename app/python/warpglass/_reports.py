"""What `run` and `layout` return, and how a notebook draws it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from typing import Any

from ._diagnostics import Diagnostic

_MATCHING = ("exact", "within-tolerance")
_GREEN, _AMBER, _RED = "#2da44e", "#bf8700", "#e5534b"  # legible on light and dark pages


def _table(heads: Iterable[str], rows: list[list[object]]) -> str:
    def row(tag: str, cells: Iterable[object]) -> str:
        return (
            "<tr>"
            + "".join(f'<{tag} style="text-align:left">{escape(str(one))}</{tag}>' for one in cells)
            + "</tr>"
        )

    return f"<table>{row('th', heads)}{''.join(row('td', one) for one in rows)}</table>" if rows else ""


@dataclass(frozen=True, repr=False, eq=False)
class Report:
    """A run. `outputs` has each tensor that the kernel leaves to its caller, by name."""

    outputs: dict[str, Any]
    diagnostics: tuple[Diagnostic, ...]
    json: dict[str, Any]  # the reply of `warpglass-cli run --json`

    @property
    def ok(self) -> bool:
        return bool(self.json["ok"])

    @property
    def on(self) -> str:
        """`gpu`, `sim` or `reference`."""
        return str(self.json["run"]["on"])

    @property
    def verdict(self) -> str:
        """How the results compare with the source's: `exact`, `within-tolerance`, `mismatch` and so on."""
        return str(self.json["run"]["verdict"])

    def _summary(self) -> str:
        run = self.json["run"]
        findings = ["matches the source" if self.verdict in _MATCHING else self.verdict]
        if "expected" in run:
            findings.append(
                "matches your formula" if run["expected"] == "agrees" else "differs from your formula"
            )
        elif not self.ok:
            findings = ["failed"]
        place = run.get("device", self.on)
        return f"{self.json['kernel']} for {self.json['arch']} on {place}: {', '.join(findings)}"

    def __repr__(self) -> str:
        return f"<Report of {self._summary()}>"

    def _repr_html_(self) -> str:
        run = self.json["run"]
        is_clean = self.verdict in _MATCHING and all(one.severity == "note" for one in self.diagnostics)
        colour = _RED if not self.ok else _GREEN if is_clean else _AMBER
        tensors: list[list[object]] = [
            [
                one["name"],
                whose,
                f"{one['wrong']} of {one['judged']}",
                _number(one["largest_error"]),
                _number(one["bound"]),
            ]
            for key, whose in (("tensors", "the source"), ("expected_tensors", "your formula"))
            for one in run.get(key, ())
        ]
        steps: list[list[object]] = [
            [step["operation"], step["operands"], ", ".join(step["instructions"])]
            for step in self.json["path"]
            if step["instructions"]
        ]
        parameters = " ".join(f"{name}={value}" for name, value in self.json["parameters"].items())
        path = _table(("step", "operands", "instructions"), steps)
        parts = [
            f"<b>{escape(self._summary())}</b>",
            f"<div>{escape(parameters)}</div>",
            _table(("tensor", "beside", "wrong", "largest error", "allowed"), tensors),
            *(f'<pre style="white-space:pre-wrap">{escape(str(one))}</pre>' for one in self.diagnostics),
            f"<details><summary>Instructions</summary>{path}</details>",
        ]
        return f'<div style="border-left:4px solid {colour};padding-left:12px">{"".join(parts)}</div>'


def _number(value: object) -> str:
    return f"{value:.3g}" if isinstance(value, float) else str(value)


@dataclass(frozen=True, repr=False)
class Layout:
    """Which thread holds each element of a buffer, or where the element lies."""

    svg: str
    json: dict[str, Any]  # the `layout` of `warpglass-cli layout --json`

    def __repr__(self) -> str:
        return "<Layout of {buffer}: {dtype}{shape} in {scope}>".format(**self.json)

    def _repr_svg_(self) -> str:
        return self.svg
