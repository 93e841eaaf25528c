#include "core/syntax/literals.h"
#include "core/syntax/parser.h"
#include "core/syntax/source.h"
#include "core/syntax/utf8.h"
#include "tests/fuzz/targets.h"

namespace warpglass::fuzz {
namespace {

using syntax::Node;
using syntax::NodeKind;

void check_node(const Node& node, int lines) {
    ensure(node.height <= syntax::max_tree_height, "no tree is too tall to walk");
    ensure(node.span.line >= 1 && node.span.line <= lines && node.span.column >= 1, "a node is in the file");
    if (node.kind == NodeKind::integer) {
        ensure(syntax::integer_value(node.text).value_or(0) >= 0, "a literal has no sign");
    } else if (node.kind == NodeKind::real) {
        ensure(syntax::real_value(node.text).has_value(), "a real literal has a value");
    }
}

bool read(std::string_view bytes) {
    SourceText source;
    try {
        source = decode_source(bytes);
    } catch (const UserError&) {
        return false;
    }
    const int lines = syntax::span_at(source.text, source.text.size()).line;
    const std::unique_ptr<syntax::Tree> tree = syntax::parse_file(source.text);
    for (const Node* statement : tree->statements) {
        syntax::walk(*statement, [lines](const Node& node) {
            check_node(node, lines);
            return true;
        });
    }
    for (const Diagnostic& error : tree->errors) {
        ensure(error.code == Code::syntax || error.code == Code::limit, "an error has one of two codes");
        ensure(error.span.line >= 1 && error.span.line <= lines, "an error is in the file");
        const std::string text = render(error.message);
        for (size_t at = 0; at < text.size(); at += syntax::character_at(text, at).bytes) {
            ensure(syntax::character_at(text, at).bytes > 0, "a message is UTF-8, as JSON requires");
        }
    }
    return tree->errors.empty();
}

std::vector<std::string> seeds() {
    return {
        R"(import tilelang.language as T
from .. import (a as b, c,)
@T.prim_func
def main(A: T.Tensor((M, 0x10), "int8"), /, n=1_0, *rest, k: int = 0o7, **more) -> None:
    with T.Kernel(n, threads=128) as (x, y), open(z):
        for i, *j in T.Parallel(4):
            A[i, 1:2:3, ...] += -a ** 2e-3 // 1j if not a is not b else [c for c in d if e]
        else:
            del a.b, c[0]
)",
        R"(x = f"{a!r:>{width}} {b=} {{\N{DASH}" rf'''{'q' if (y := 1) else {2: 3, **z}}\d''' "\x41\u00e9\777"
y = b'\0' Rb"\q"; z: int = lambda a, *, b=2: (yield from a)  # note
assert 1if x else .5, \
    {*a, 2}
)",
        R"(class Box[T: int, *U](Base, key=1):
    async def open(self):
        try:
            async with (a as b, c as d):
                return await e
        except* Error as error:
            raise error from None
        finally:
            global g
type Alias[T] = list[T]
match a, b:
    case [1, -2 + 3j, *rest] | {"k": None, **more} | Point(x=0, y=c.d) as whole if whole:
        while a: break
)",
        "# -*- coding: latin-1 -*-\r\nif \xE9:\r\n\tpass\r\nelif b:\r\n\tcontinue\r\n",
        "\xEF\xBB\xBF    \xE5\x9D\x97 = '\xF0\x9F\x99\x82'\n    \xCE\xB1 = 2\n",
    };
}

}  // namespace

const Target parser{read, seeds};

}  // namespace warpglass::fuzz
