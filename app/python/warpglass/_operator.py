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


def _define(name: str, kinds: dict[str, Kind], exported: Exported, eager: Callable[..., Any]) -> Any:
    """The operator that takes these of the function's parameters."""

    def calling(function: Callable[..., Any]) -> Callable[..., Any]:
        def implementation(*values: Any) -> Any:
            given = dict(zip(kinds, values))
            results = function(**given)
            results = (results,) if len(exported.returned) == 1 else results or ()
            # An operator may not return its argument, so an empty tensor stands for a supplied result.
            made = [
                one if given.get(name) is None else one.new_empty(0)
                for name, one in zip(exported.returned, results)
            ]
            return made[0] if len(made) == 1 else tuple(made) or None

        return implementation

    numbered = list(enumerate(kinds.values()))
    parameters = ", ".join(f"{_SCHEMA_TYPES[kind].format(at)} p{at}" for at, kind in numbered)
    torch.library.custom_op(
        f"warpglass::{name}",
        calling(eager),
        mutates_args=[f"p{at}" for at, kind in numbered if kind in (Kind.WRITTEN, Kind.RESULT)],
        schema=f"({parameters}) -> ({', '.join(['Tensor'] * len(exported.returned))})",
    ).register_fake(calling(_without_launches(exported)))
    return getattr(torch.ops.warpglass, name).default


def _arguments(kinds: dict[str, Kind]) -> str:
    # As in an eager call, nothing is differentiated.
    return ", ".join(name + ".detach()" if kind is Kind.READ else name for name, kind in kinds.items())


def traceable(exported: Exported, eager: Callable[..., Any]) -> Callable[..., Any]:
    """Calls `eager`, or under torch.compile, an operator that does."""
    # PyTorch caches compiled graphs on disk, by the names of their operators.
    name = f"{exported.name if exported.name.isascii() else 'kernel'}_{exported.digest}"
    # Inductor fails on an operator that could write a tensor and is given none, so there are two.
    usual: dict[str, Kind] = {name: kind for name, kind in exported.kinds.items() if kind is not Kind.RESULT}
    returned = exported.returned
    made = ["$made"] if len(returned) == 1 else [f"$made[{at}]" for at in range(len(returned))]
    body = f"""
    if not $is_compiling():
        return $eager({exported.arguments})
    if {" and ".join(f"{one} is None" for one in returned) or True}:
        return $making({_arguments(usual)})
    $made = $filling({_arguments(exported.kinds)})
    return {", ".join(f"{one} if {name} is None else {name}" for name, one in zip(returned, made))}
"""
    return exported.wrapper(
        body,
        is_compiling=torch.compiler.is_compiling,
        eager=eager,
        making=_define(name, usual, exported, eager),
        filling=_define(name + "_out", exported.kinds, exported, eager) if returned else None,
    )
