"""Prints each global or built-in name that a module binds or reads.

global_names.py MODULE.py
"""

import symtable
import sys
from collections.abc import Iterator
from pathlib import Path


def global_names(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (symbol.get_name() for symbol in table.get_symbols() if symbol.is_global())
    for child in table.get_children():
        yield from global_names(child)


if __name__ == "__main__":
    source = Path(sys.argv[1]).read_text(encoding="utf-8")
    print(*sorted(set(global_names(symtable.symtable(source, sys.argv[1], "exec")))))
