"""Completion scripts for bash, zsh and fish."""

import re
from shlex import quote

from help_text import Command, Option


def function_name(program: Command) -> str:
    return "_" + program.name.replace("-", "_")


def bash_case(pattern: str, command: Command) -> list[str]:
    options = " ".join(name for option in command.options for name in option.names)
    lines = [f"    {pattern})", f"        options={quote(options)}"]
    lines.append(f"        words={quote(' '.join(each.name for each in command.commands))}")
    lines.append("        case $previous in")
    for option in command.options:
        if option.takes_path:
            lines.append(f"        {'|'.join(option.names)}) return ;;")
        elif option.value:
            lines.append(
                f"        {'|'.join(option.names)}) values={quote(' '.join(option.choices) or ' ')} ;;"
            )
    return [*lines, "        esac", "        ;;"]


def bash(program: Command) -> str:
    cases = [line for command in program.commands for line in bash_case(command.name, command)]
    return "\n".join(
        [
            f"{function_name(program)}() {{",
            "    local current=$2 previous=$3 command= options= words= values=",
            "    ((COMP_CWORD > 1)) && command=${COMP_WORDS[1]}",
            "    COMPREPLY=()",
            "    case $command in",
            *cases,
            *bash_case("*", program),
            "    esac",
            "    if [[ $values ]]; then",
            "        words=$values",
            "        compopt +o default 2>/dev/null",
            "    elif [[ $current == -* ]]; then",
            "        words=$options",
            "    fi",
            '    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")',
            "}",
            f"complete -o default -F {function_name(program)} {program.name}\n",
        ]
    )


def zsh_escaped(text: str) -> str:
    return re.sub(r"([\[\]:\\])", r"\\\1", text)


def zsh_arguments(command: Command) -> str:
    specifications = []
    for option in command.options:
        action = "_files" if option.takes_path else f"({' '.join(option.choices)})" if option.choices else " "
        value = f":{zsh_escaped(option.value)}:{action}" if option.value else ""
        specifications += [f"*{name}[{zsh_escaped(option.summary)}]{value}" for name in option.names]
    if command.arguments:
        specifications.append("*:file:_files")
    return " \\\n    ".join(["_arguments", *map(quote, specifications)])


def zsh(program: Command) -> str:
    lines = [f"#compdef {program.name}"]
    if not program.commands:
        return "\n".join([*lines, zsh_arguments(program), ""])
    described = " ".join(quote(f"{each.name}:{each.summary}") for each in program.commands)
    lines += ["if ((CURRENT == 2)); then", f"    local -a names=({described})", "    _describe command names"]
    lines += ["    return", "fi", "shift words", "((CURRENT--))", "case $words[1] in"]
    lines += [f"{each.name}) {zsh_arguments(each)} ;;" for each in program.commands]
    return "\n".join([*lines, "esac", ""])


def fish_option(option: Option) -> str:
    names = (f"-l {name[2:]}" if name.startswith("--") else f"-s {name[1:]}" for name in option.names)
    value = (
        " -r" if option.takes_path else f" -x -a {quote(' '.join(option.choices))}" if option.value else ""
    )
    return f"{' '.join(names)}{value} -d {quote(option.summary)}"


def fish(program: Command) -> str:
    start = f"complete -c {program.name}"
    top = f"{start} -n __fish_use_subcommand" if program.commands else start
    lines = [f"{top} {fish_option(option)}" for option in program.options]
    for command in program.commands:
        lines.append(f"{top} -f -a {command.name} -d {quote(command.summary)}")
        within = f"{start} -n '__fish_seen_subcommand_from {command.name}'"
        lines += [f"{within} {fish_option(option)}" for option in command.options]
    return "\n".join([*lines, ""])
