#!/usr/bin/env python3
"""Installs warpglass outside the checkout, and checks that it does its job there.

check_installed.py prefix BUILD             from `cmake --install`
check_installed.py deb BUILD                from the Debian package, unpacked
check_installed.py clone REPOSITORY [--no-ide]   from `./run install` in a clone; this builds everything
"""

import gzip
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

SKIPPED = 77
SMALL = ["--set", "M=128", "--set", "N=128", "--set", "K=128"]


def output_of(*command: str | Path, **options: Any) -> str:
    finished = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert finished.returncode == 0, f"{command}: {finished.returncode}\n{finished.stdout}{finished.stderr}"
    return str(finished.stdout)


def from_prefix(build: Path, scratch: Path) -> Path:
    output_of("cmake", "--install", build, "--prefix", scratch / "installed")
    return scratch / "installed"


def from_deb(build: Path, scratch: Path) -> Path:
    if not all(shutil.which(tool) for tool in ("dpkg-deb", "dpkg-shlibdeps", "file")):
        print("Skipped: this needs dpkg-dev and file.")
        sys.exit(SKIPPED)
    output_of("cpack", "--config", build / "CPackConfig.cmake", "-B", scratch / "made")
    (package,) = (scratch / "made").glob("*.deb")
    output_of("dpkg-deb", "--extract", package, scratch / "unpacked")
    has_ide = (scratch / "unpacked/usr/bin/warpglass").exists()
    depends = output_of("dpkg-deb", "--field", package, "Depends")
    assert package.name.startswith("warpglass_" if has_ide else "warpglass-cli_"), package
    assert "libc6" in depends and ("libqt6widgets6" in depends) == ("qt" in depends) == has_ide, depends
    return scratch / "unpacked/usr"


def from_clone(repository: Path, scratch: Path) -> Path:
    output_of("git", "clone", repository.as_uri(), scratch / "clone")
    subprocess.check_call([scratch / "clone/run", *sys.argv[3:], "install", scratch / "installed"])
    shutil.rmtree(scratch / "clone")
    return scratch / "installed"


class Installation:
    def __init__(self, prefix: Path, home: Path) -> None:
        self.prefix = prefix
        self.home = home
        self.example = prefix / "share/warpglass/examples/gemm.py"

    def run(self, *command: str | Path) -> str:
        variables = {"PATH": f"{self.prefix}/bin:/usr/bin:/bin", "HOME": str(self.home), "LANG": "C.UTF-8"}
        return output_of(*command, cwd=self.home, env=variables | {"WARPGLASS_DRIVER": "/no/such/driver"})

    def ask(self, *words: str | Path) -> Any:
        return json.loads(self.run("warpglass-cli", *words, "--json"))

    def check_main_job(self) -> None:
        assert self.ask("check", self.example)["path"]
        for place in ([], ["--via", "env"]):
            run = self.ask("run", self.example, *SMALL, "--on", "sim", *place)["run"]
            assert run["verdict"] in ("exact", "within-tolerance"), run

    def check_helpers(self) -> None:
        report = self.ask("doctor")
        for name, found in report["programs"].items():
            assert found == any(path.is_file() for path in self.prefix.rglob(name)), name
        if report["nvrtc"]["found"] or report["programs"]["warpglass-clang"]:
            assert "wgmma" in self.run("warpglass-cli", "emit", self.example, "--to", "ptx")

    def check_worker_needs_only_the_c_run_time(self) -> None:
        needed = re.findall(
            r"NEEDED.*\[(.*)\]", self.run("readelf", "-d", self.prefix / "bin/warpglass-worker")
        )
        sanitized = any("asan" in name for name in needed)
        assert sanitized or all(re.match(r"lib(c|m|dl|pthread|gcc_s)\.|ld-", name) for name in needed), needed

    def completions(self, *words: str) -> list[str]:
        script = self.prefix / "share/bash-completion/completions" / words[0]
        call = (
            'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); '
            '"_${1//-/_}" "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"'
        )
        return self.run("bash", "-c", call, script, *words).split()

    def check_manuals_against_help(self, program: str, commands: list[str]) -> None:
        page = gzip.decompress((self.prefix / f"share/man/man1/{program}.1.gz").read_bytes()).decode()
        for command in [[], *([name] for name in commands)]:
            options = set(
                re.findall(r"^  (?:-\w, ?)?(--[\w-]+)", self.run(program, *command, "--help"), re.M)
            )
            assert len(options) > 1, command
            options.remove("--help")
            assert options == set(self.completions(program, *command, "--")) - {"--help"}, command
            assert all(option.replace("-", "\\-") in page for option in options), command

    def check_command_line_manuals(self) -> None:
        listed = self.run("warpglass-cli", "--help").partition("Commands:")[2]
        commands = re.findall(r"^  (\w+)", listed, re.M)
        assert "run" in commands and self.completions("warpglass-cli", "") == commands
        assert self.completions("warpglass-cli", "run", "--arch", "sm_8") == ["sm_80", "sm_86", "sm_89"]
        self.check_manuals_against_help("warpglass-cli", commands)
        for program in (self.prefix / "bin").iterdir():
            assert (self.prefix / f"share/man/man1/{program.name}.1.gz").exists(), program

    def check_ide(self) -> None:
        self.run("warpglass", self.example, *SMALL, "--language", "zh_CN", "--screenshot", "ide.png")
        assert (self.home / "ide.png").stat().st_size > 50_000
        self.check_manuals_against_help("warpglass", [])
        assert self.completions("warpglass", "--theme", "d") == ["dark"]
        for pattern in ("icons/*/*/apps/warpglass.svg", "warpglass/translations/*.qm", "warpglass/lessons/*"):
            assert any(self.prefix.glob(f"share/{pattern}")), pattern
        entry = self.prefix / "share/applications/warpglass.desktop"
        assert "Exec=warpglass" in entry.read_text()
        if shutil.which("desktop-file-validate"):
            assert self.run("desktop-file-validate", entry) == ""


def main() -> None:
    ways = {"prefix": from_prefix, "deb": from_deb, "clone": from_clone}
    if len(sys.argv) < 3 or sys.argv[1] not in ways:
        sys.exit(__doc__)
    os.environ.pop("DESTDIR", None)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        # Moved, so that nothing can depend on the prefix that it was installed under.
        prefix = ways[sys.argv[1]](Path(sys.argv[2]).resolve(), scratch).rename(scratch / "moved here")
        (scratch / "home").mkdir()
        installation = Installation(prefix, scratch / "home")
        installation.check_main_job()
        installation.check_helpers()
        installation.check_worker_needs_only_the_c_run_time()
        installation.check_command_line_manuals()
        if (prefix / "bin/warpglass").exists():
            installation.check_ide()
    print("The installed programs do their job.")


if __name__ == "__main__":
    main()
