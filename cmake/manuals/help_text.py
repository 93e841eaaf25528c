"""A program's commands and options, read from its own --help, and from `describe` where it has commands."""

import json
import re
import subprocess
from dataclasses import dataclass, field


@dataclass
class Option:
    names: list[str]
    value: str  # the placeholder, or empty for a flag
    summary: str
    takes_path: bool = False
    choices: list[str] = field(default_factory=list)


@dataclass
class Command:
    name: str
    summary: str = ""
    usage: str = ""  # what follows the name
    arguments: list[tuple[str, str]] = field(default_factory=list)
    options: list[Option] = field(default_factory=list)
    commands: list["Command"] = field(default_factory=list)
    notes: str = ""


def ask_for_help(words: list[str]) -> "subprocess.CompletedProcess[str]":
    return subprocess.run([*words, "--help"], stdin=subprocess.DEVNULL, capture_output=True, text=True)


def rows_of(section: str) -> list[tuple[str, str]]:
    """A row is a term, two or more blanks, and a text that may go on in lines that are indented further."""
    rows = (re.split(r"\s{2,}", row.strip()) for row in re.split(r"^  (?=\S)", section, flags=re.M)[1:])
    return [(term, " ".join(text)) for term, *text in rows]


def choices_of(words: list[str], option: str) -> list[str]:
    """The IDE answers a wrong value with the right ones, before it looks at --help."""
    listed = re.search(r"one of (.*), not ", ask_for_help([*words, option, "?"]).stderr)
    return listed[1].split(", ") if listed else []


def read_option(words: list[str], term: str, summary: str) -> Option:
    spelling, _, value = term.replace(", -", ",-").partition(" ")
    option = Option(spelling.split(","), value.strip("<>"), summary)
    option.takes_path = option.value.startswith("OUT")
    if option.value and not option.takes_path:
        option.choices = choices_of(words, option.names[-1])
    return option


def described_commands(program: list[str]) -> list[Command]:
    commands = []
    for row in json.loads(subprocess.check_output([*program, "describe"]))["commands"]:
        command = Command(row["name"], row["summary"], usage="[OPTIONS]")
        for option in row["options"]:
            if option["positional"]:
                command.arguments.append((option["name"], option["help"]))
                name = option["name"] + ("..." if option["repeatable"] else "")
                command.usage += f" {name}" if option["required"] else f" [{name}]"
            else:
                names = [name for name in (option["short"], option["name"]) if name]
                takes_path = bool(option["completes"])
                command.options.append(
                    Option(names, option["value"], option["help"], takes_path, option["choices"])
                )
        commands.append(command)
    return commands


def read_command(words: list[str]) -> Command:
    answer = ask_for_help(words)
    answer.check_returncode()
    command = Command(words[-1].rpartition("/")[2])
    heading, *paragraphs = re.split(r"\n{2,}", answer.stdout.strip())
    for line in heading.splitlines():
        if line.startswith("Usage: "):
            command.usage = line.rpartition(command.name + " ")[2] if command.name + " " in line else ""
        else:
            command.summary = f"{command.summary} {line}".strip()
    for paragraph in paragraphs:
        if not re.match(r".*:\n  \S", paragraph):
            command.notes += paragraph + "\n\n"
            continue
        if paragraph.startswith("Commands:"):
            command.commands = described_commands(words)
        for term, text in rows_of(paragraph):
            if term.startswith("-"):
                command.options.append(read_option(words, term, text))
            elif paragraph.startswith("Arguments:"):
                command.arguments.append((term.split()[0], text))
    if not command.summary or not command.options:
        raise ValueError(f"The help of {' '.join(words)} is in a layout that is not known here.")
    return command
