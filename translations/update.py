#!/usr/bin/env python3
"""Keeps warpglass_zh_CN.ts in step with the sources.

With no option it rewrites the file, and prints each text that lacks a translation as KEY, a tab and the text.
Replace the texts by their translations, and give those lines to --add.
"""

import argparse
import ast
import hashlib
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parent.parent
CATALOGUE = ROOT / "translations/warpglass_zh_CN.ts"
HEADER = """<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<!-- Model-translated. translations/update.py rewrites this file. -->
"""

LITERAL = r'"(?:[^"\\\n]|\\.)*"'
LITERALS = rf"(?:{LITERAL}\s*)+"
SAY = re.compile(rf"\bsay\(\s*({LITERALS})[,)]")
SAY_WITHOUT_LITERAL = re.compile(rf"(?<!Message )\bsay\((?!\s*{LITERALS}[,)])")
# In the table of builtins, every sentence is for the user.
BUILTIN_SUMMARY = re.compile(rf"({LITERALS})(?<=\.\")[,;}}]")
PLACEHOLDER = re.compile(r"%L?\d+|%n|\{\d\}")

# A context of Qt's, and an English text.
Entry = tuple[str, str]


def sources(*folders: str) -> list[Path]:
    files = (path for folder in folders for path in (ROOT / folder).rglob("*"))
    return sorted(path for path in files if path.suffix in (".cpp", ".h"))


def read_catalogue(path: Path) -> dict[Entry, str]:
    return {
        (context.findtext("name", ""), message.findtext("source", "")): "".join(
            translation.itertext() if (translation := message.find("translation")) is not None else []
        ).strip("\n")
        for context in ElementTree.parse(path).iter("context")
        for message in context.iter("message")
    }


def write_catalogue(translations: dict[Entry, str]) -> None:
    root = ElementTree.Element("TS", version="2.1", language="zh_CN")
    contexts: dict[str, ElementTree.Element] = {}
    for (name, text), translation in sorted(translations.items()):
        if name not in contexts:
            contexts[name] = ElementTree.SubElement(root, "context")
            ElementTree.SubElement(contexts[name], "name").text = name
        message = ElementTree.SubElement(contexts[name], "message")
        ElementTree.SubElement(message, "source").text = text
        attributes = {} if translation else {"type": "unfinished"}
        ElementTree.SubElement(message, "translation", attributes).text = translation
    ElementTree.indent(root)
    CATALOGUE.write_text(HEADER + ElementTree.tostring(root, "unicode") + "\n", encoding="utf-8")


def interface_texts(lupdate: str) -> list[Entry]:
    with tempfile.TemporaryDirectory() as folder:
        found = Path(folder) / "found.ts"
        command: list[str | Path] = [lupdate, "-I", ROOT, *sources("views", "app/ide"), "-ts", found]
        subprocess.run(command, check=True, capture_output=True)
        # lupdate does not always find a class's namespace, so the IDE looks texts up without it.
        return [(context.rpartition("::")[2], text) for context, text in read_catalogue(found)]


def joined(literals: str) -> str:
    return "".join(ast.literal_eval(literal) for literal in re.findall(LITERAL, literals))


def compiler_texts() -> Iterator[Entry]:
    for path in sources("core", "views", "app/worker"):
        code = re.sub(r"^\s*//.*", "", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
        if SAY_WITHOUT_LITERAL.search(code):
            sys.exit(f"{path}: the pattern of each say() must be a string literal, or it cannot be translated")
        yield from (("core", joined(literals)) for literals in SAY.findall(code))
        if path.parent == ROOT / "core/eval/language":
            yield from (("core", joined(literals)) for literals in BUILTIN_SUMMARY.findall(code))


def example_texts() -> Iterator[Entry]:
    """As views/welcome/examples.cpp reads them."""
    for path in sorted((ROOT / "resources/examples").glob("*.py")):
        docstring = ast.get_docstring(ast.parse(path.read_bytes())) or ""
        title, _, rest = re.sub(r"^Target: \w+\.?$", "", docstring, flags=re.MULTILINE).partition("\n")
        yield "examples", title.removesuffix(".")
        yield "examples", " ".join(rest.strip().split("\n\n")[0].split())


def key_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:7]


def is_complete(text: str, translation: str) -> bool:
    return bool(translation) and set(PLACEHOLDER.findall(text)) == set(PLACEHOLDER.findall(translation))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing; fail if a text is untranslated")
    parser.add_argument("--add", type=Path, metavar="FILE", help="lines of KEY, a tab and a translation")
    parser.add_argument("--lupdate", default=shutil.which("lupdate", path="/usr/lib/qt6/bin") or "lupdate")
    options = parser.parse_args()

    known = read_catalogue(CATALOGUE)
    by_text = {text: translation for (_, text), translation in known.items() if translation}
    lines = options.add.read_text(encoding="utf-8").splitlines() if options.add else []
    added = {key: text.replace("\\n", "\n") for key, _, text in (line.partition("\t") for line in lines)}
    translations = {}
    for context, text in [*interface_texts(options.lupdate), *compiler_texts(), *example_texts()]:
        # A text that has moved to another context keeps its translation, once the file is rewritten.
        moved = "" if options.check else by_text.get(text, "")
        if text:
            translations[context, text] = added.get(key_of(text)) or known.get((context, text)) or moved
    if not options.check:
        write_catalogue(translations)

    lacking = dict.fromkeys(text for (_, text), value in translations.items() if not is_complete(text, value))
    for text in lacking:
        print(key_of(text), text.replace("\n", "\\n"), sep="\t")
    print(f"{len(lacking)} of {len(translations)} texts lack a translation with their placeholders.", file=sys.stderr)
    return 1 if lacking else 0


if __name__ == "__main__":
    sys.exit(main())
