#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "core/syntax/parser.h"
#include "core/syntax/source.h"

namespace warpglass::syntax {
namespace {

using ::testing::HasSubstr;

// Operators and leaves in prefix form: "(+ a (* b c))".
std::string shape_of(const Node* node) {
    if (node == nullptr) {
        return "_";
    }
    std::vector<std::string> parts;
    if (!node->text.empty()) {
        parts.push_back(node->text);
    }
    for (const Node* child : node->children) {
        parts.push_back(shape_of(child));
    }
    return node->children.empty() ? node->text : "(" + join(parts, " ") + ")";
}

std::string expression_shape(const std::string& text) {
    const auto tree = parse_file(text);
    return tree->errors.empty() ? shape_of(tree->statements.at(0)->children.at(0))
                                : render(tree->errors[0].message);
}

std::string times(int count, const std::string& part) {
    std::string text;
    for (int done = 0; done < count; ++done) {
        text += part;
    }
    return text;
}

Diagnostic refusal_of(const std::function<void()>& work) {
    try {
        work();
    } catch (const UserError& error) {
        return error.diagnostic();
    }
    return {};
}

TEST(Parser, FollowsPythonsPrecedence) {
    EXPECT_EQ(expression_shape("a + b * c - d"), "(- (+ a (* b c)) d)");
    EXPECT_EQ(expression_shape("-a ** -b ** c"), "(- (** a (- (** b c))))");
    EXPECT_EQ(expression_shape("a | b ^ c & d << 1 + e"), "(| a (^ b (& c (<< d (+ 1 e)))))");
    EXPECT_EQ(expression_shape("not a == b and c or d"), "(or (and (not (a (== b))) c) d)");
    EXPECT_EQ(expression_shape("a < b is not c not in d"), "(a (< b) (is not c) (not in d))");
    EXPECT_EQ(expression_shape("a if b else c if d else e"), "(b a (d c e))");
    EXPECT_EQ(expression_shape("a.b[1:, ::2](c, d=3)"), "(((b a) ((1 _ _) (_ _ 2))) c (d 3))");
}

TEST(Parser, ReadsStrings) {
    EXPECT_EQ(expression_shape(R"('a\tb\x41\101\u00e9\q' r"\n" '''c'd''')"), "a\tbAAé\\q\\nc'd");
    EXPECT_EQ(expression_shape(R"(f"{{{a!r:>{w}}}}")"), "({ (r a (> (w _))) })");
    EXPECT_EQ(expression_shape(R"(f"{a + 1 = }")"), "(a + 1 =  (r (+ a 1) _))");
    EXPECT_EQ(expression_shape(R"(f"{f"{d["k"]}"}")"), "(((((d k) _)) _))");
}

TEST(Parser, AcceptsAllOfPython312) {
    for (const char* text : {
             "match x:\n  case [1, *r] | (2,) as y if y: pass\n",
             "match x:\n  case {'k': v, **o}: pass\n  case P(a, b=-1+2j): pass\n",
             "match = 1; match(x); match[x]: int = 2; type = 3; print(match, case)\n",
             "type Pair[T: int, *S, **P] = tuple[T, *S]\nclass A[T](B, metaclass=M): x: T\n",
             "async def f[T](a, /, b=1, *c: *T, d, **e) -> T: pass\n",
             "async def f():\n  async with a as b, c: await d\n  return [x async for x in y]\n",
             "with (a as b, c as d,): pass\nwith (a, b) as c: pass\nwith (yield): pass\n",
             "try: pass\nexcept* E as e: raise X from e\nelse: pass\nfinally: del a, b[0]\n",
             "@a.b[0]\n@(c := d)\ndef f(*, k): yield from g; x = yield\n",
             "for a, *b in *c, d: continue\nelse: global x, y\n",
             "from .. import (a as b, c,)\nfrom a.b import *\nimport a.b as c, d\n",
             "x = 0x_ff + 0b1 + 1_0.e-1_0 + .5j + 00 + \\\n  (1if y else 2)\n",
             "f(a for a in b if c if d)\nf(*a, k=1, *b, **c)\nlambda *a, k=1, **o: 0\n",
             "f'''{a  # note\n  + b:{w}.{p}f}\\N{DASH}'''\n",
             "if a:\n\tb\n\n  # loose comment\n\tc\n\f\nd",
             "",
         }) {
        const auto tree = parse_file(text);
        EXPECT_TRUE(tree->errors.empty()) << text << render(tree->errors.at(0).message);
    }
}

TEST(Parser, SaysWhereAndWhatAnErrorIs) {
    struct Case {
        const char* text;
        int line;
        int column;
        const char* words;
    };
    for (const Case& bad : std::initializer_list<Case>{
             {"x = (1,\ny = 2\n", 1, 5, "never closed"},
             {"x = [1, 2)\n", 1, 10, "does not match"},
             {"é = 'abc\n", 1, 5, "never closed"},
             {"if a\n  b\n", 1, 5, "`:`"},
             {"if a:\nb\n", 2, 1, "indented block"},
             {"a\n  b\n", 2, 3, "no block starts"},
             {"if a:\n    b\n  c\n", 3, 3, "indentation"},
             {"if a:\n\tb\n        c\n", 3, 9, "tabs"},
             {"f(a，b)\n", 1, 4, "U+FF0C"},
             {"f(a) = 1\n", 1, 1, "assigned"},
             {"f(a=1, b)\n", 1, 8, "without a name"},
             {"def f(a=1, b): pass\n", 1, 12, "cannot follow"},
             {"match *x:\n  case 1: pass\n", 1, 1, "assigned"},
             {"del a, [*b]\n", 1, 9, "starred"},
             {"x = (yield, 1)\n", 1, 11, "`)`"},
             {"f'{a! r}'\n", 1, 7, "conversion"},
             {"match x:\n  case P(*a): pass\n", 2, 10, "a value"},
             {"x = 012\n", 1, 5, "not a number"},
             {"f'{a'\n", 1, 5, "never closed"},
             {"'\\x4'\n", 1, 1, "hexadecimal"},
         }) {
        const auto tree = parse_file(bad.text);
        ASSERT_EQ(tree->errors.size(), 1U) << bad.text;
        const Diagnostic& error = tree->errors[0];
        EXPECT_EQ(error.code, Code::syntax);
        EXPECT_EQ(std::pair(error.span.line, error.span.column), std::pair(bad.line, bad.column)) << bad.text;
        EXPECT_THAT(render(error.message), HasSubstr(bad.words));
    }
}

TEST(Parser, KeepsTheStatementsAroundABrokenOne) {
    const auto tree = parse_file("def a(): pass\n@jit\ndef b():\n    x = (1,\n\n@jit\ndef c():\n    pass\n");
    ASSERT_EQ(tree->statements.size(), 2U);
    EXPECT_EQ(tree->statements[1]->text, "c");
    EXPECT_EQ(tree->statements[1]->span.line, 7);
    EXPECT_EQ(tree->errors.at(0).span.line, 4);
}

TEST(Parser, AnIndentedPasteKeepsItsColumns) {
    const auto tree = parse_file("    列 = 1\n    if 列:\n        b = 列 + 2\n");
    ASSERT_TRUE(tree->errors.empty());
    EXPECT_EQ((*tree->statements[1])[1][0][1].span, (Span{3, 13, 3, 18}));
}

TEST(Parser, DepthIsALimitAndNeverACrash) {
    EXPECT_TRUE(parse_file(times(200, "(") + "1" + times(200, ")"))->errors.empty());
    EXPECT_TRUE(parse_file("if a: pass\n" + times(3000, "elif a: pass\n"))->errors.empty());
    for (const std::string& text :
         {times(201, "(") + "1" + times(201, ")"), times(9000, "-") + "1", times(9000, "not ") + "1",
          times(9000, "1+") + "1", times(9000, "2**") + "1", "a" + times(9000, ".b()"),
          times(9000, "lambda: ") + "1", times(9000, "1 if a else ") + "1", times(9000, "f'{"),
          "[0 " + times(9000, "for a in b ") + "]"}) {
        const auto tree = parse_file(text);
        ASSERT_EQ(tree->errors.size(), 1U) << text.substr(0, 20);
        EXPECT_EQ(tree->errors[0].code, Code::limit) << text.substr(0, 20);
    }
}

TEST(Parser, AnyRunOfTokensGivesATreeOrAPlacedError) {
    const std::vector<std::string> pieces{"def ",  "f",       "(",  ")",   "[",    "]",    "{",      "}",
                                          ":",     "\n",      "  ", ",",   "=",    "*",    "f'",     "'",
                                          "\\",    "1",       ".",  "if ", "for ", " in ", "match ", "case ",
                                          "with ", "lambda ", "!",  "#",   "é",    "@"};
    std::mt19937 random(1);
    for (int round = 0; round < 2000; ++round) {
        std::string text;
        for (auto count = random() % 14; count > 0; --count) {
            text += pieces[random() % pieces.size()];
        }
        const auto tree = parse_file(text);
        for (const Diagnostic& error : tree->errors) {
            ASSERT_GE(error.span.line, 1) << text;
            ASSERT_GE(error.span.column, 1) << text;
        }
    }
}

TEST(Source, DecodesAndEncodesBack) {
    struct Case {
        std::string bytes;
        std::string text;
    };
    for (const Case& file : std::initializer_list<Case>{
             {"a\r\nb\r\n", "a\nb\n"},
             {"a\rb", "a\nb"},
             {"\xEF\xBB\xBF# é\n", "# é\n"},
             {"# -*- coding: latin-1 -*-\n# Gr\xF6\xDF\n", "# -*- coding: latin-1 -*-\n# Größ\n"},
             {"#!/bin/python\r\n# coding=cp1252\r\n# \x80", "#!/bin/python\n# coding=cp1252\n# €"},
             {"# coding: gbk\n# \xC1\xD0", "# coding: gbk\n# 列"},
         }) {
        const SourceText decoded = decode_source(file.bytes);
        EXPECT_EQ(decoded.text, file.text);
        EXPECT_EQ(encode_source(decoded.text, decoded.format), file.bytes);
    }
}

TEST(Source, RefusesWhatItCannotReadOrWrite) {
    EXPECT_EQ(refusal_of([] { decode_source("a\né\xF6"); }).span, (Span{2, 2, 2, 3}));
    EXPECT_EQ(refusal_of([] { decode_source("# coding: martian\n"); }).code, Code::syntax);
    EXPECT_EQ(refusal_of([] { decode_source("\xEF\xBB\xBF# coding: latin-1\n"); }).code, Code::syntax);
    EXPECT_EQ(refusal_of([] { decode_source(std::string(max_source_bytes + 1, '#')); }).code, Code::limit);
    EXPECT_EQ(refusal_of([] { encode_source("# coding: latin-1\n# 列\n", {}); }).span, (Span{2, 3, 2, 4}));
}

}  // namespace
}  // namespace warpglass::syntax
