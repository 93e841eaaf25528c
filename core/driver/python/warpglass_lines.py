"""Has TileLang give each line of its CUDA the line of the user's Python that it came from."""

from __future__ import annotations

import contextlib
import linecache
import os
import re
import sys
from collections.abc import Iterator
from typing import Any

SPANS = "TILELANG_ENABLE_IR_SPAN"


def calls_in(function: Any) -> list[tuple[tuple[str, ...], Any]]:
    """Each statement that is a call, with the names of the buffers that it is given."""
    ir = sys.modules["tilelang"].tvm.tirx

    def nodes_in(root: Any, kind: Any) -> list[Any]:
        found: list[Any] = []
        ir.stmt_functor.post_order_visit(root, found.append)
        return [node for node in found if isinstance(node, kind)]

    def buffers_of(call: Any) -> tuple[str, ...]:
        regions = [each for each in getattr(call, "args", ()) if isinstance(each, ir.Call) and each.args]
        return tuple(each.args[0].buffer.name for each in regions if isinstance(each.args[0], ir.BufferLoad))

    return [(buffers_of(each.value), each) for each in nodes_in(function.body, ir.Evaluate)]


def line_keeper(function: Any) -> Any:
    """Warp specialisation makes its copies anew, with no line. They are known again by their buffers."""
    tilelang = sys.modules["tilelang"]
    spans: dict[tuple[str, ...], dict[int, Any]] = {}
    for buffers, statement in calls_in(function):
        if buffers and (span := tilelang.ir.get_stmt_span(statement)) is not None:
            spans.setdefault(buffers, {})[span.line] = span

    class LineKeeper:
        def run_before_pass(self, module: Any, step: Any) -> None:
            if step.name.endswith("LowerTileOp"):
                for buffers, statement in (
                    call for each in module.functions.values() for call in calls_in(each)
                ):
                    if len(spans.get(buffers, ())) == 1:
                        tilelang.ir.stamp_stmt_spans(statement, *spans[buffers].values())

    return tilelang.tvm.ir.instrument.pass_instrument(LineKeeper)()


@contextlib.contextmanager
def pass_context(function: Any, configs: dict[str, Any]) -> Iterator[None]:
    """In a release that writes no lines, those of the PTX are the CUDA's."""
    tilelang = sys.modules["tilelang"]
    instruments = []
    if hasattr(tilelang.PassConfigKey, "TL_EMIT_LINE_DIRECTIVES"):
        configs = {**configs, "tl.emit_line_directives": 2}  # on every line
        instruments = [line_keeper(function)] if hasattr(tilelang.ir, "stamp_stmt_spans") else []
    # The macros that lower a gemm then have no lines of their own, and take its line.
    before, os.environ[SPANS] = os.environ.get(SPANS), "0"
    try:
        with tilelang.tvm.transform.PassContext(opt_level=3, config=configs, instruments=instruments):
            yield
    finally:
        del os.environ[SPANS]
        if before is not None:
            os.environ[SPANS] = before


def with_python_columns(ptx: str) -> str:
    """nvcc keeps the CUDA's column with a line of Python. The statement's own start takes its place."""
    files = dict(re.findall(r'^\s*\.file\s+(\d+) "(.*\.py)"', ptx, re.MULTILINE))

    def moved(place: re.Match[str]) -> str:
        start, file, line = place.groups()
        if file not in files:
            return place.group()
        text = linecache.getline(files[file], int(line))
        return f"{start}{file} {line} {len(text) - len(text.lstrip()) + 1}"

    return re.sub(r"(\.loc\s+|inlined_at )(\d+) (\d+) \d+", moved, ptx)
