"""Runs clang-tidy quickly: common headers are precompiled and skipped, and clean verdicts are remembered."""

import fcntl
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "warpglass/lint"
PLUGIN_SOURCE = Path(".ci/own_code_only.cpp")
PLUGIN_FLAGS = ["-std=c++20", "-fPIC", "-isystem/usr/lib/llvm-19/include"]

STANDARD_HEADERS = (
    "algorithm array atomic chrono cmath filesystem fstream functional map memory mutex numeric optional "
    "random set span sstream string thread unordered_map variant vector fmt/format.h"
)
# A file whose flags or text hold the marker gets these headers precompiled as well.
LIBRARY_HEADERS = {"gtest/": "gmock/gmock.h gtest/gtest.h", "-DQT_WIDGETS_LIB": "QtWidgets"}
# So is the first of these that it includes. The files of a header's own folder parse it, and so check it.
OWN_HEADERS = (Path("core/driver/compile.h"), Path("core/ir/thread.h"))


def digest(parts: Iterable[str]) -> str:
    """The same in every checkout of the same content."""
    return hashlib.sha256("\0".join(parts).replace(str(ROOT), "").encode()).hexdigest()


@functools.cache
def text_of(file: Path) -> str:
    return (ROOT / file).read_text()


@functools.cache
def toolchain_version() -> str:
    """Also changes when a library's headers do."""
    packages = ["clang-tidy-19", "libstdc++-*-dev", "libfmt-dev", "libgtest-dev", "qt6-base-dev"]
    return subprocess.run(
        ["dpkg-query", "--show", *packages], capture_output=True, text=True, check=False
    ).stdout


def parse_flags(command: str) -> list[str]:
    """The flags that change what a file means, less those that differ between build types."""
    words = shlex.split(command.replace("-isystem ", "-isystem"))
    kept = [word for word in words if word.startswith(("-I", "-isystem", "-D", "-std"))]
    return ["-fPIC", *(flag for flag in kept if flag not in ("-DNDEBUG", "-DQT_NO_DEBUG"))]


def sources_of(unit: Path) -> list[Path]:
    """A release build compiles each folder as one unit, but each source is checked alone."""
    if unit.parent.name != "Unity":
        return [unit]
    return [Path(name).resolve() for name in re.findall(r'^#include "(.+)"', unit.read_text(), re.MULTILINE)]


def flags_by_file() -> dict[Path, list[str]]:
    subprocess.check_call(
        ["cmake", "-S", ROOT, "-B", ROOT / "build", "-G", "Ninja"], stdout=subprocess.DEVNULL
    )
    entries = json.loads((ROOT / "build/compile_commands.json").read_text())
    flags = {
        source: parse_flags(entry["command"])
        for entry in entries
        for source in sources_of(Path(entry["file"]))
    }
    return flags | {ROOT / PLUGIN_SOURCE: PLUGIN_FLAGS}


def inputs_of(file: Path) -> list[Path]:
    """The file, the project's headers that it includes, and the configurations that apply to them."""
    found = [file]
    for current in found:
        for name in re.findall(r'^#include "(.+?)"', text_of(current), re.MULTILINE):
            candidates = (current.parent / name, Path(name))
            found.extend(path for path in candidates if path not in found and (ROOT / path).is_file())
    configurations = {folder / ".clang-tidy" for path in found for folder in path.parents}
    return found + sorted(path for path in configurations if (ROOT / path).is_file())


def compile_once(source_text: str, flags: list[str], suffix: str, folder: Path = CACHE) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    stem = folder / digest([toolchain_version(), source_text, *flags])
    output = stem.with_suffix(suffix)
    with stem.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not output.exists():
            source = stem.with_suffix(".cpp")
            source.write_text(source_text)
            subprocess.check_call(["clang++-19", *flags, source, "-o", output])
    return output


def precompiled_header(flags: list[str], inputs: list[Path]) -> Path:
    searched = "".join([*flags, *map(text_of, inputs)])
    libraries = [headers for marker, headers in LIBRARY_HEADERS.items() if marker in searched]
    text = "".join(f"#include <{name}>\n" for name in " ".join([STANDARD_HEADERS, *libraries]).split())
    shared = [flag for flag in flags if str(ROOT) not in flag and not flag.startswith("-DWARPGLASS")]
    shared += ["-fpch-instantiate-templates", "-xc++-header"]
    for header in OWN_HEADERS:
        if header in inputs and header.parent != inputs[0].parent:
            text += f'#include "{header}"  // {digest(map(text_of, inputs_of(header)))}\n'
            # It holds this checkout's paths, so it is not shared.
            shared += [f"-I{ROOT}", "-Xclang", "-fno-pch-timestamp"]
            return compile_once(text, shared, ".pch", ROOT / "build/lint")
    return compile_once(text, shared, ".pch")


def check_file(file: Path, flags: list[str]) -> bool:
    inputs = inputs_of(file)
    texts = [text_of(path) for path in (*inputs, PLUGIN_SOURCE)]
    verdict = CACHE / "clean" / digest([toolchain_version(), str(file), *flags, *texts])
    if verdict.exists():
        return True
    plugin = compile_once(text_of(PLUGIN_SOURCE), [*PLUGIN_FLAGS, "-shared"], ".so")
    command = ["clang-tidy-19", "--quiet", f"--load={plugin}", str(file), "--", *flags]
    command += ["-include-pch", str(precompiled_header(flags, inputs))]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout or result.stderr, end="", flush=True)
        return False
    verdict.touch()
    return True


def run_clang_tidy(files: list[Path]) -> bool:
    (CACHE / "clean").mkdir(parents=True, exist_ok=True)
    flags = flags_by_file()
    built = [file for file in files if ROOT / file in flags]
    for file in sorted(set(files) - set(built)):
        print(f"{file}: not checked by clang-tidy, because this configuration does not build it")
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return all(list(pool.map(lambda file: check_file(file, flags[ROOT / file]), built)))
