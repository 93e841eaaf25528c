"""Seeded thread-level kernels with names, branches, loops, narrow dtypes and negative indices."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import in_cpython
import numpy

BLOCKS = 2
THREADS = 64
LENGTH = BLOCKS * THREADS
LOCAL = 4
ROWS = 24
DTYPES = ("int8", "uint8", "int16", "uint16", "int32", "uint32", "int64")
INPUTS = {dtype.upper(): dtype for dtype in DTYPES}


@dataclass
class Kernel:
    text: str
    inputs: dict[str, in_cpython.Array]
    results: dict[str, in_cpython.Array]  # as CPython leaves them
    rebound: str  # a Python name that it binds again under a run-time condition, for which it may be refused


@dataclass
class Scope:
    names: list[str] = field(default_factory=list)
    variables: list[str] = field(default_factory=list)
    counters: list[str] = field(default_factory=list)  # from 0 to LOCAL - 1
    is_uniform: bool = True  # all threads run it together


class Writer:
    def __init__(self, seed: str) -> None:
        self.random = random.Random(seed)
        self.lines: list[str] = []
        self.depth = 2
        self.scope = Scope()
        self.names_made = 0
        self.rows_used = 0
        self.rebound = ""
        self.may_rebind = self.random.random() < 0.2

    def pick(self, *choices: object) -> str:
        return str(self.random.choice(choices))

    def write(self, line: str) -> None:
        self.lines.append("    " * self.depth + line)

    def new_name(self, letter: str) -> str:
        self.names_made += 1
        return f"{letter}{self.names_made}"

    @contextmanager
    def under(self, heading: str, is_uniform: bool = False) -> Iterator[None]:
        self.write(heading + ":")
        outer = self.scope
        lists = (list(outer.names), list(outer.variables), list(outer.counters))
        self.scope = Scope(*lists, outer.is_uniform and is_uniform)
        self.depth += 1
        yield
        self.depth -= 1
        self.scope = outer

    def index(self, length: int) -> str:
        counter = self.pick(*self.scope.counters, self.random.randrange(LOCAL))
        own = "tx" if length >= THREADS else f"tx % {length}"
        return self.pick(own, own, counter, f"-1 - {own}", f"-1 - {counter}", f"{counter} - {LOCAL}", -length)

    def leaf(self) -> str:
        load = f"{self.pick(*INPUTS)}[{self.pick('me', 'me', self.index(LENGTH))}]"
        known = self.scope.names + self.scope.variables + self.scope.counters
        return self.pick(
            load, load, f"own[{self.index(LOCAL)}]", self.pick("tx", *known), self.pick("me", *known)
        )

    def value(self, depth: int = 2) -> str:
        if depth == 0 or self.random.random() < 0.2:
            return self.leaf()
        a, b = self.value(depth - 1), self.value(depth - 1)
        number = self.random.randint(1, 100)
        return self.pick(
            f"({a} {self.pick(*'+-*&|^')} {b})",
            f"({a} {self.pick(*'+-*&|^')} {b})",
            f"({a} {self.pick(*'+-*&|^%', '//')} {number})",
            f"({number} {self.pick(*'+-*&|')} {a})",
            f"({a} {self.pick('<<', '>>')} {self.random.randint(1, 6)})",
            f"({a} {self.pick('//', '%')} (({b} & 7) + 1))",
            f"(~{a})",
            f"(-T.cast({a}, '{self.pick('int8', 'int16', 'int32')}'))",
            f"T.{self.pick('min', 'max')}({a}, {b})",
            f"T.cast({a}, '{self.pick(*DTYPES)}')",
            f"T.cast(T.cast({a}, 'int16') * 0.5, 'int32')",
            f"T.if_then_else({self.comparison()}, {a}, {b})",
        )

    def comparison(self) -> str:
        left = self.pick(self.value(1), f"({self.leaf()} & 3)")
        return f"{left} {self.pick('<', '<=', '>', '>=', '==', '!=')} {self.pick(self.leaf(), 1, 2, 50)}"

    def condition(self) -> str:
        first, second = self.comparison(), self.comparison()
        return self.pick(first, first, f"{first} and {second}", f"{first} or {second}", f"not {first}")

    def name_a_value(self) -> None:
        earlier = self.pick(*self.scope.names, "tx")
        value = self.pick(
            self.value(), self.value(), self.leaf(), f"{earlier} << 4", f"{earlier} * {earlier}"
        )
        self.scope.names.append(self.new_name("n"))
        self.write(f"{self.scope.names[-1]} = {value}")

    def allocate(self) -> None:
        name = self.new_name("v")
        self.write(f"{name} = T.alloc_var('{self.pick(*DTYPES)}', {self.random.randrange(100)})")
        self.scope.variables.append(name)

    def update(self) -> None:
        target = self.pick(*self.scope.variables, f"own[{self.index(LOCAL)}]")
        self.write(f"{target} {self.pick('=', '=', '+=', '-=', '^=')} {self.value()}")

    def store(self, value: str = "") -> None:
        self.rows_used += 1
        self.write(
            f"Out[{self.rows_used % ROWS - self.random.choice((0, ROWS))}, me] = {value or self.value(3)}"
        )

    def add_atomically(self) -> None:
        self.write(f"T.atomic_add(Sums[{self.index(LOCAL)}], T.cast({self.value(1)}, 'int16'))")

    def leave(self) -> None:
        with self.under(f"if {self.condition()}"):
            self.write(self.pick("break", "continue"))

    def branch(self) -> None:
        is_uniform = self.random.random() < 0.25
        with self.under(f"if {'block == 1' if is_uniform else self.condition()}", is_uniform):
            self.statements(3)
        for heading in self.random.choice(([], ["else"], [f"elif {self.condition()}", "else"])):
            with self.under(heading):
                self.statements(2)

    def loop(self) -> None:
        counter = self.new_name("i")
        bounds = self.pick(LOCAL, f"1, {LOCAL}", f"0, {LOCAL}, 2", f"{LOCAL - 1}, -1, -1", "tx % 4")
        form = "T.serial" if "tx" in bounds else self.pick("range", "T.serial", "T.unroll")
        is_uniform = "tx" not in bounds and (form == "T.unroll" or self.random.random() < 0.5)
        with self.under(f"for {counter} in {form}({bounds})", is_uniform):
            self.scope.counters.append(counter)
            self.statements(2)
            if not is_uniform:
                self.leave()
                self.statements(1)

    def count_down(self) -> None:
        left = self.new_name("left")
        self.write(f"{left} = T.alloc_var('int32', 0)")
        self.write(f"{left} = {self.leaf()} & 3")
        with self.under(f"while {left} > 0"):
            self.write(f"{left} -= 1")
            self.statements(2)

    def exchange(self) -> None:
        self.write("T.sync_threads()")
        if self.random.random() < 0.5:
            self.write(f"passed[{self.pick('tx', '-1 - tx')}] = {self.value()}")
        else:
            with self.under(f"for p in T.Parallel({THREADS})"):
                loads = [f"{self.pick(*INPUTS)}[{self.pick('p', '-1 - p', -1)}]" for _ in range(2)]
                self.write(f"passed[{self.pick('p', '-1 - p')}] = {loads[0]} {self.pick(*'+-*^')} {loads[1]}")
        self.write("T.sync_threads()")
        self.store(f"passed[{self.pick(self.index(THREADS), f'(tx + 33) % {THREADS}')}]")

    def shuffle(self) -> None:
        value = f"T.cast({self.value(1)}, 'int32')"
        self.scope.names.append(self.new_name("n"))
        self.write(f"{self.scope.names[-1]} = T.shfl_xor({value}, {self.random.randint(1, 31)})")

    def rebind(self) -> None:
        name = self.rebound = self.new_name("r")
        is_buffer = self.random.random() < 0.3
        before, after = (
            self.pick(*INPUTS) if is_buffer else self.pick(self.value(1), self.random.randrange(9))
            for _ in "12"
        )
        self.write(f"{name} = {before}")
        with self.under(self.pick(f"if {self.condition()}", f"for _ in T.serial({self.pick(2, 'tx % 2')})")):
            self.write(f"{name} = {after if is_buffer else self.pick(after, name + ' + 1')}")
        self.store(f"{name}[me]" if is_buffer else name)

    def statements(self, most: int) -> None:
        for _ in range(self.random.randint(most // 2 + 1, most)):
            kinds: list[Callable[[], None]] = [self.name_a_value, self.update, self.store] * 3
            kinds += [self.allocate, self.add_atomically]
            kinds += [self.branch, self.branch, self.loop, self.loop, self.count_down] * (self.depth < 5)
            kinds += [self.exchange, self.shuffle] * self.scope.is_uniform
            kinds += [self.rebind] * (self.may_rebind and not self.rebound)
            self.random.choice(kinds)()

    def kernel(self) -> str:
        self.write("tx = T.get_thread_binding()")
        self.write(f"me = block * {THREADS} + tx")
        self.write(f"passed = T.alloc_shared(({THREADS},), '{self.pick(*DTYPES)}')")
        self.write(f"own = T.alloc_local(({LOCAL},), '{self.pick(*DTYPES)}')")
        with self.under(f"for k in T.serial({LOCAL})"):
            self.write("own[k] = tx + k")
        self.allocate()
        self.statements(10)
        for name in (*self.scope.variables, f"own[tx % {LOCAL}]"):
            self.store(name)
        arguments = [f"{name}: T.Tensor(({LENGTH},), '{dtype}')" for name, dtype in INPUTS.items()]
        arguments += [f"Out: T.Tensor(({ROWS}, {LENGTH}), 'int64')", f"Sums: T.Tensor(({LOCAL},), 'int32')"]
        return (
            "import tilelang.language as T\n\n\n@T.prim_func\ndef main(\n"
            + "".join(f"    {argument},\n" for argument in arguments)
            + f"):\n    with T.Kernel({BLOCKS}, threads={THREADS}) as block:\n"
            + "\n".join(self.lines)
            + "\n"
        )


def generate(seed: int) -> Kernel:
    """The first kernel from this seed in which no signed arithmetic wraps."""
    numbers = numpy.random.default_rng(seed)
    inputs = {name: numbers.integers(-300, 300, LENGTH).astype(dtype) for name, dtype in INPUTS.items()}
    inputs |= {"Out": numpy.zeros((ROWS, LENGTH), "int64"), "Sums": numpy.zeros(LOCAL, "int32")}
    attempt = 0
    while True:
        writer = Writer(f"{seed} {attempt}")
        text = writer.kernel()
        results = {name: values.copy() for name, values in inputs.items()}
        try:
            in_cpython.run(text, results, BLOCKS, THREADS)
            return Kernel(text, inputs, results, writer.rebound)
        except in_cpython.Wraps:
            attempt += 1
