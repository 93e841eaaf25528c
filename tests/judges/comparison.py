"""A kernel, its inputs and the results of an outside judge, kept in a folder; and what we make of it."""

import json
import subprocess
import tempfile
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy
from in_cpython import Array


@dataclass
class Outcome:
    kind: str  # agrees, differs, refused or faulted; or why the judge has no result
    detail: str = ""
    warns: bool = False  # of portability


@dataclass
class Case:
    folder: Path
    file: str = "kernel.py"  # relative to the folder
    options: list[str] = field(default_factory=list)
    tolerance: float = 0  # of floats, as a share of the tensor's largest value

    @staticmethod
    def load(folder: Path) -> "Case":
        return Case(folder, **json.loads((folder / "case.json").read_text()))

    def save(self, text: str | None = None, **groups: dict[str, Array]) -> None:
        """The groups are `inputs` and `results`."""
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / "case.json").write_text(
            json.dumps({k: v for k, v in asdict(self).items() if k != "folder"})
        )
        if text is not None:
            (self.folder / self.file).write_text(text)
        for group, tensors in groups.items():
            (self.folder / group).mkdir(exist_ok=True)
            for name, values in tensors.items():
                numpy.save(self.folder / group / f"{name}.npy", values)

    def settle(self, outcome: Outcome) -> None:
        """For a case that gets no results."""
        self.save()
        (self.folder / "outcome.json").write_text(json.dumps(asdict(outcome)))

    def ask(self, cli: Path, command: str, *options: str | Path) -> tuple[dict[str, Any], Outcome | None]:
        """Gives the reply, and the outcome if it has an error."""
        words = [cli, command, self.folder / self.file, "--json", *self.options, *options]
        reply = json.loads(subprocess.run(words, capture_output=True, check=False).stdout)
        for each in reply["diagnostics"]:
            if each["severity"] == "error":
                kind = "refused" if command == "check" and each["code"] != "internal" else "faulted"
                return reply, Outcome(kind, f"{each['code']} on line {each['line']}: {each['message']}")
        return reply, None

    def run(self, cli: Path, place: str) -> tuple[dict[str, Array], Outcome]:
        reply, failure = self.ask(cli, "check")
        inputs = [f"--in={file.stem}={file}" for file in (self.folder / "inputs").glob("*.npy")]
        with tempfile.TemporaryDirectory() as out:
            failure = failure or self.ask(cli, "run", "--on", place, "--out", out, *inputs)[1]
            results = {file.stem: numpy.load(file) for file in Path(out).glob("*.npy")}
        warns = any(each["code"] == "portability" for each in reply["diagnostics"])
        return results, failure or Outcome("agrees", warns=warns)

    def judge(self, cli: Path, place: str) -> Outcome:
        if (settled := self.folder / "outcome.json").exists():
            return Outcome(**json.loads(settled.read_text()))
        if not (self.folder / "results").exists():
            return Outcome("not run by the judge")
        ours, outcome = self.run(cli, place)
        for file in sorted((self.folder / "results").glob("*.npy")) if outcome.kind == "agrees" else []:
            # We write only the tensors that the kernel does.
            got = ours[file.stem] if file.stem in ours else numpy.load(self.folder / "inputs" / file.name)
            if wrong := difference(got, numpy.load(file), self.tolerance):
                return Outcome("differs", f"{file.stem}: {wrong}", outcome.warns)
        return outcome


def difference(ours: Array, theirs: Array, tolerance: float) -> str:
    ours = ours.reshape(theirs.shape)
    if theirs.dtype.kind == "f":
        slack = tolerance * numpy.abs(theirs[numpy.isfinite(theirs)]).max(initial=0)
        same = numpy.isclose(ours, theirs, rtol=0, atol=slack, equal_nan=True)
    else:
        same = ours == theirs
    if same.all():
        return ""
    first = tuple(int(at) for at in numpy.argwhere(~same)[0])
    return f"{(~same).sum()} of {same.size} values, such as {list(first)}: {ours[first]}, not {theirs[first]}"
