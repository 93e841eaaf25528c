#!/usr/bin/env python3
"""Keeps warpglass_zh_CN.ts in step with the sources.

With no option it rewrites the file, and prints each text that lacks a translation as KEY, a tab and the text.
Replace the texts by their translations, and give those lines to --add.

All texts share one context, and are found here and not by lupdate: it cannot see the compiler's messages, and
it files some of the IDE's under the wrong class, which leaves them in English without a word.
"""

import argparse
import ast
import hashlib
import re
import sys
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
CALL = re.compile(
    rf"\b(?:(?:say|tr|QT_TR_NOOP)\(|(?:translate|QT_TRANSLATE_NOOP)\(\s*{LITERAL},)\s*({LITERALS})[,)]"
)
CALL_WITHOUT_LITERAL = re.compile(rf"(?<!Message )\b(?:say|tr)\((?!\s*{LITERALS}[,)])")
SENTENCE = re.compile(rf'({LITERALS})(?<=\.")[,;}}]')
PLACEHOLDER = re.compile(r"%L?\d+|%n|\{\d\}")


def read_catalogue() -> dict[str, str]:
    messages = ElementTree.parse(CATALOGUE).iter("message")
    return {message.findtext("source", ""): message.findtext("translation", "") for message in messages}


def write_catalogue(translations: dict[str, str]) -> None:
    root = ElementTree.Element("TS", version="2.1", language="zh_CN")
    context = ElementTree.SubElement(root, "context")
    ElementTree.SubElement(context, "name").text = "warpglass"
    for text, translation in sorted(translations.items()):
        message = ElementTree.SubElement(context, "message")
        ElementTree.SubElement(message, "source").text = text
        attributes = {} if translation else {"type": "unfinished"}
        ElementTree.SubElement(message, "translation", attributes).text = translation
    ElementTree.indent(root)
    CATALOGUE.write_text(HEADER + ElementTree.tostring(root, "unicode") + "\n", encoding="utf-8")


def source_texts() -> Iterator[str]:
    folders = ("views", "app/ide", "app/worker", "core")
    files = (path for folder in folders for path in (ROOT / folder).rglob("*"))
    for path in sorted(path for path in files if path.suffix in (".cpp", ".h")):
        code = re.sub(r"^\s*//.*", "", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
        if CALL_WITHOUT_LITERAL.search(code):
            sys.exit(f"{path}: say() and tr() must be given a string literal, or it cannot be translated")
        found = CALL.findall(code)
        # In the table of builtins, every sentence is for the user.
        if path.parent == ROOT / "core/eval/language":
            found += SENTENCE.findall(code)
        for literals in found:
            yield "".join(ast.literal_eval(literal) for literal in re.findall(LITERAL, literals))


def example_texts() -> Iterator[str]:
    """As views/welcome/examples.cpp reads them."""
    for path in sorted((ROOT / "resources/examples").glob("*.py")):
        docstring = ast.get_docstring(ast.parse(path.read_bytes())) or ""
        title, _, rest = re.sub(r"^Target: \w+\.?$", "", docstring, flags=re.MULTILINE).partition("\n")
        yield title.removesuffix(".")
        yield " ".join(rest.strip().split("\n\n")[0].split())


def key_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:7]


def is_complete(text: str, translation: str) -> bool:
    return bool(translation) and set(PLACEHOLDER.findall(text)) == set(PLACEHOLDER.findall(translation))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing; fail if a text is untranslated")
    parser.add_argument("--add", type=Path, metavar="FILE", help="lines of KEY, a tab and a translation")
    options = parser.parse_args()

    known = read_catalogue()
    lines = options.add.read_text(encoding="utf-8").splitlines() if options.add else []
    added = {key: text.replace("\\n", "\n") for key, _, text in (line.partition("\t") for line in lines)}
    texts = filter(None, [*source_texts(), *example_texts()])
    translations = {text: added.get(key_of(text)) or known.get(text, "") for text in texts}
    if not options.check:
        write_catalogue(translations)

    lacking = [text for text, translation in translations.items() if not is_complete(text, translation)]
    for text in lacking:
        print(key_of(text), text.replace("\n", "\\n"), sep="\t")
    print(f"{len(lacking)} of {len(translations)} texts lack a translation.", file=sys.stderr)
    return 1 if lacking else 0


if __name__ == "__main__":
    sys.exit(main())
