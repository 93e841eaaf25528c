"""Writes the man pages and shell completions of some programs, laid out as under /usr/share."""

import argparse
import gzip
import re
import shutil
from pathlib import Path

import completion
from help_text import Command, read_command


def roff(text: str) -> str:
    text = text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq").replace("~", "\\(ti")
    return re.sub(r"^\.", r"\\&.", re.sub(r"`([^`]*)`", r"\\fB\1\\fR", text), flags=re.M)


def entries(command: Command) -> list[str]:
    lines = [f".TP\n.I {roff(name)}\n{roff(text)}" for name, text in command.arguments]
    for option in command.options:
        names = ", ".join(f"\\fB{roff(name)}\\fR" for name in option.names)
        lines.append(f".TP\n{names} \\fI{roff(option.value)}\\fR\n{roff(option.summary)}")
        if any(choice not in option.summary for choice in option.choices):
            lines.append(f".br\nOne of: {roff(', '.join(option.choices))}.")
    return lines


def man_page(program: Command, others: list[str], version: str, package: str) -> str:
    purpose = program.summary.split(". ")[0].rstrip(".")
    lines = [f'.TH {program.name.upper()} 1 "" "warpglass {version}"', ".nh", ".ad l"]
    lines += [".SH NAME", f"{roff(program.name)} \\- {roff(purpose[0].lower() + purpose[1:])}"]
    lines += [".SH SYNOPSIS", f"\\fB{roff(program.name)}\\fR {roff(program.usage)}"]
    lines += [".SH DESCRIPTION", roff(program.summary)]
    lines += [f".PP\n{roff(paragraph)}" for paragraph in program.notes.split("\n\n") if paragraph]
    lines += [".SH OPTIONS", *entries(program)]
    if program.commands:
        lines.append(".SH COMMANDS")
    for command in program.commands:
        lines += [f'.SS "{roff(command.name)} {roff(command.usage)}"', roff(command.summary)]
        lines += entries(command)
    lines += [".SH FILES", "Under the prefix of the installation, such as /usr:"]
    lines += [f".TP\n.I share/doc/{roff(package)}/docs\nThe manual."]
    lines += [".TP\n.I share/warpglass/examples\nKernels to start from."]
    lines += [
        ".SH SEE ALSO",
        ", ".join(f"\\fB{roff(name)}\\fR(1)" for name in others if name != program.name),
    ]
    return "\n".join([*lines, ""])


def write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--into", type=Path, required=True)
    parser.add_argument("--version", required=True)
    parser.add_argument("--package", required=True)
    parser.add_argument("programs", nargs="+")
    arguments = parser.parse_args()
    programs = [read_command([path]) for path in arguments.programs]
    into: Path = arguments.into
    shutil.rmtree(into, ignore_errors=True)
    for program in programs:
        page = man_page(program, [each.name for each in programs], arguments.version, arguments.package)
        write(into / f"man/man1/{program.name}.1.gz", gzip.compress(page.encode(), mtime=0))
        if program.commands or program.arguments:
            write(into / f"bash-completion/completions/{program.name}", completion.bash(program).encode())
            write(into / f"zsh/vendor-completions/_{program.name}", completion.zsh(program).encode())
            write(into / f"fish/vendor_completions.d/{program.name}.fish", completion.fish(program).encode())


if __name__ == "__main__":
    main()
