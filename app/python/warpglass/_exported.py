"""An exported module, and what its function's text says of its parameters.

core/export/python_module.cpp writes that text, with a `_call.take` or `_call.make` for each tensor.
"""

from __future__ import annotations

import ast
import copy
import enum
import hashlib
import itertools
import sys
import types
from collections.abc import Callable
from typing import Any

_numbers = itertools.count()


class Kind(enum.Enum):
    READ = enum.auto()
    WRITTEN = enum.auto()
    RESULT = enum.auto()  # or None
    INTEGER = enum.auto()  # or None, for a size
    FLOAT = enum.auto()


class Exported:
    def __init__(self, code: str, name: str) -> None:
        self.name, self.digest = name, hashlib.sha256(code.encode()).hexdigest()[:16]
        self.module: dict[str, Any] = {"__name__": f"warpglass_{self.digest}"}
        tree = ast.parse(code)
        exec(compile(tree, f"<warpglass {name}>", "exec", dont_inherit=True), self.module)
        self.definition = next(
            one for one in tree.body if isinstance(one, ast.FunctionDef) and one.name == name
        )
        positional = [one.arg for one in self.definition.args.args]
        named = [one.arg for one in self.definition.args.kwonlyargs]
        self.parameters = ast.unparse(self.definition.args)
        self.arguments = ", ".join(positional + [f"{one}={one}" for one in named])  # to pass them on
        self.returned = [one.id for one in ast.walk(self.definition.body[-1]) if isinstance(one, ast.Name)]
        self.kinds = dict.fromkeys(positional + named, Kind.FLOAT)
        self.made: list[str] = []  # the results and scratch tensors, in the order of their making
        for call in ast.walk(self.definition):
            if isinstance(call, ast.Call):
                self._note(ast.unparse(call.func), call)

    def _note(self, function: str, call: ast.Call) -> None:
        taken = Kind.WRITTEN if call.keywords else Kind.READ
        kind = {"_call.take": taken, "_call.make": Kind.RESULT, "_integer": Kind.INTEGER}.get(function)
        if kind is not None:
            name = ast.literal_eval(call.args[1])
            self.made += [name] if kind is Kind.RESULT else []
            if name in self.kinds:
                self.kinds[name] = kind

    def variant(self, body: list[ast.stmt], **replaced: object) -> Callable[..., Any]:
        """The function with another body, and other meanings for some of the module's names."""
        definition = copy.copy(self.definition)
        definition.body = body
        scope = {**self.module, **replaced}
        exec(compile(ast.Module([definition], []), f"<warpglass {self.name}>", "exec"), scope)
        function: Callable[..., Any] = scope[self.name]
        return function

    def wrapper(self, body: str, **names: object) -> Callable[..., Any]:
        """A function with the same parameters, so that a call pays for no `*args`. `$x` is `names["x"]`."""
        prefix = f"_{self.digest}_"  # which no parameter has
        # torch.compile imports a function's module to find its globals.
        home = types.ModuleType(f"_warpglass_kernel_{next(_numbers)}")
        scope = vars(sys.modules.setdefault(home.__name__, home))
        scope.update({prefix + name: value for name, value in names.items()})
        text = f"def {self.name}({self.parameters}):{body.replace('$', prefix)}"
        exec(compile(text, f"<warpglass {self.name}>", "exec"), scope)
        function: Callable[..., Any] = scope[self.name]
        function.__doc__ = self.module[self.name].__doc__
        return function
