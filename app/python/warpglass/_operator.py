"""Makes an exported function a custom operator, which `torch.compile` keeps whole in its graph."""

from __future__ import annotations

import ast
import types
from collections.abc import Callable
from typing import Any

import torch

from ._exported import Exported, Kind

_SCHEMA_TYPES = {
    Kind.READ: "Tensor",
    Kind.WRITTEN: "Tensor(a{}!)",
    Kind.RESULT: "Tensor(a{}!)?",
    Kind.INTEGER: "SymInt?",
    Kind.FLOAT: "float",
}


def _schema(exported: Exported) -> str:
    kinds = enumerate(exported.kinds.values())
    parameters = ", ".join(f"{_SCHEMA_TYPES[kind].format(at)} p{at}" for at, kind in kinds)
    return f"({parameters}) -> ({', '.join(['Tensor'] * len(exported.returned))})"


def _without_launches(exported: Exported) -> Callable[..., Any]:
    """It only makes the results, and keeps sizes symbolic. The real call does the checking."""

    class Call:
        device: torch.device | None = None
        make = exported.module["_Call"].make

        def take(self, tensor: torch.Tensor, *_: object, **__: object) -> None:
            self.device = tensor.device

        def gpu(self) -> types.SimpleNamespace:
            return types.SimpleNamespace(
                device=self.device or torch.device("cuda", torch.cuda.current_device())
            )

    def launches(statement: ast.stmt) -> bool:
        return any(isinstance(one, ast.Name) and one.id == "_KERNELS" for one in ast.walk(statement))

    body = [one for one in exported.definition.body if not launches(one)]
    return exported.variant(body, _Call=Call, _integer=lambda value, *_: value)


def _as_operator(function: Callable[..., Any], exported: Exported) -> Callable[..., Any]:
    def implementation(*values: Any) -> Any:
        given = dict(zip(exported.kinds, values))
        results = function(**given)
        results = (results,) if len(exported.returned) == 1 else results or ()
        # An operator may not return its argument, so an empty tensor stands for a result that was supplied.
        made = [
            one if given[name] is None else one.new_empty(0) for name, one in zip(exported.returned, results)
        ]
        return made[0] if len(made) == 1 else tuple(made) or None

    return implementation


def traceable(exported: Exported, eager: Callable[..., Any]) -> Callable[..., Any]:
    """Calls `eager`, or under torch.compile, an operator that does."""
    # PyTorch caches compiled graphs on disk, by the names of their operators.
    name = f"{exported.name if exported.name.isascii() else 'kernel'}_{exported.digest}"
    written = [
        f"p{at}" for at, kind in enumerate(exported.kinds.values()) if kind in (Kind.WRITTEN, Kind.RESULT)
    ]
    operator = torch.library.custom_op(
        f"warpglass::{name}", _as_operator(eager, exported), mutates_args=written, schema=_schema(exported)
    )
    operator.register_fake(_as_operator(_without_launches(exported), exported))

    forms = {Kind.READ: "{}.detach()"}  # as in an eager call, nothing is differentiated
    traced = [forms.get(kind, "{}").format(name) for name, kind in exported.kinds.items()]
    made = (
        ["$made"] if len(exported.returned) == 1 else [f"$made[{at}]" for at in range(len(exported.returned))]
    )
    results = [f"{one} if {name} is None else {name}" for name, one in zip(exported.returned, made)]
    body = f"""
    if not $is_compiling():
        return $eager({exported.arguments})
    $made = $operator({", ".join(traced)})
    return {", ".join(results) or None}
"""
    overload = getattr(torch.ops.warpglass, name).default
    return exported.wrapper(body, is_compiling=torch.compiler.is_compiling, eager=eager, operator=overload)
