// Compile-time Python, the file around a kernel, and parameters.
#include <filesystem>
#include <fstream>

#include "tests/core/eval/kernel_text.h"

namespace warpglass::testing_eval {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

// A factory that runs these lines, which start at line 3, and then makes a kernel over `size` elements.
std::string factory(const std::string& parameters, const std::string& lines = "pass",
                    const std::string& name = "make") {
    return "import tilelang, math, itertools, functools, torch, tilelang.language as T\ndef " + name + "(" +
           parameters + "):\n" + indented(lines, 4) +
           "    @T.prim_func\n    def main(A: T.Tensor((size,), 'int32')):\n        with T.Kernel(1): "
           "T.clear(A)\n    return main\n";
}

std::string value_after(const std::string& lines, const std::string& expression,
                        const std::string& host = "") {
    const std::string text =
        said(read(factory("", lines + "\nassert False, repr(" + expression + ")") + host));
    const std::string mark = "This assertion fails: ";
    const size_t start = text.find(mark);
    return start == std::string::npos
               ? text
               : text.substr(start + mark.size(), text.size() - start - mark.size() - 1);
}

std::string size_in(const FrontEndResult& result) {
    return result.program ? to_text(result.program->tensors.at(0)->shape.at(0)) : said(result);
}

TEST(Python, ExpressionsGiveWhatCPythonGives) {
    for (
        const auto& [expression, expected] : std::initializer_list<std::pair<const char*, const char*>>{
            {R"py((7 // -2, -7 % 3, 7 / 2, 2 ** 10, 2 ** -1, -7.5 // 2, -7.5 % 2))py",
             R"py((-4, 2, 3.5, 1024, 0.5, -4.0, 0.5))py"},
            {R"py((1 << 40, -9 >> 1, ~5, 6 & 3 | 8 ^ 1, True + True, True & False))py",
             R"py((1099511627776, -5, -6, 11, 2, False))py"},
            {R"py((1 < 2 <= 2 != 3, 0 or '' or 'x', 1 and None, not [], None is None, 2 in (1, 2)))py",
             R"py((True, 'x', None, True, True, True))py"},
            {R"py((int('12'), int(-2.9), float('-inf'), round(2.5), round(3.14159, 2), abs(-3), divmod(-7, 2), 1e20, 3.0))py",
             R"py((12, -2, -inf, 2, 3.14, 3, (-4, 1), 1e+20, 3.0))py"},
            {R"py((min(3, 1, 2), max([1, 5], key=lambda v: -v), sum(range(5)), len('héllo'), (1000).bit_length()))py",
             R"py((1, 1, 10, 5, 10))py"},
            {R"py(([1, 2, 3][::-1], (1, 2, 3)[-2:], 'float16'[5:], [0] * 2 + [1], [*range(7, 0, -3)], list(reversed(range(3)))))py",
             R"py(([3, 2, 1], (2, 3), '16', [0, 0, 1], [7, 4, 1], [2, 1, 0]))py"},
            {R"py([(i, j) for i in range(3) if i for j in range(i)])py", R"py([(1, 0), (2, 0), (2, 1)])py"},
            {R"py(({k: v for k, v in zip('ab', (1, 2))}, dict(a=1) | {'b': 2}, {**{'a': 1}, 'a': 2}.get('a'), len({1, 1, 2})))py",
             R"py(({'a': 1, 'b': 2}, {'a': 1, 'b': 2}, 2, 2))py"},
            {R"py((sorted([3, 1, 2], reverse=True), list(enumerate('ab', 1)), list(map(abs, [-1])), list(filter(None, [0, 2]))))py",
             R"py(([3, 2, 1], [(1, 'a'), (2, 'b')], [1], [2]))py"},
            {R"py((any(v > 1 for v in (1, 2)), all([]), isinstance(True, int), isinstance('a', (int, float)), (1, 2) < (1, 3)))py",
             R"py((True, True, True, False, True))py"},
            {R"py(f'{3.14159:.2f} {42:>5}|{255:#x} {"a"!r} {1234567:,} {0.25:.0%} {2 + 3 = }')py",
             R"py("3.14    42|0xff 'a' 1,234,567 25% 2 + 3 = 5")py"},
            {R"py(('%d of %s, %.1f%%' % (3, 'x', 2.25), '{1} {b:03d}'.format(1, 2, b=2)))py",
             R"py(('3 of x, 2.2%', '2 002'))py"},
            {R"py(('a_b'.split('_'), '-'.join(['a', 'b']), ' x '.strip().upper(), 'int8'.replace('8', '4'), 'uint8'.startswith(('u', 'f'))))py",
             R"py((['a', 'b'], 'a-b', 'X', 'int4', True))py"},
            {R"py((lambda a, b=2, *c, d=4, **e: (a, b, c, d, e))(1, 3, 5, z=6))py",
             R"py((1, 3, (5,), 4, {'z': 6}))py"},
            {R"py(((n := 5) + n, [f() for f in [lambda: i for i in range(2)]]))py", R"py((10, [1, 1]))py"},
            {R"py((math.ceil(7 / 2), math.log2(8), math.prod((2, 3)), math.gcd(12, 18), math.lcm(4, 6), math.isqrt(17)))py",
             R"py((4, 3.0, 6, 6, 12, 4))py"},
            {R"py((list(itertools.product((1, 2), 'a')), list(itertools.accumulate([1, 2, 3])), functools.reduce(lambda a, b: a * b, [2, 3, 4])))py",
             R"py(([(1, 'a'), (2, 'a')], [1, 3, 6], 24))py"},
            {R"py(functools.partial(lambda a, b, c: (a, b, c), 1, c=3)(2, c=4))py", R"py((1, 2, 4))py"},
        }) {
        EXPECT_EQ(value_after("pass", expression), expected);
    }
}

TEST(Python, StatementsRunAtCompileTime) {
    EXPECT_EQ(value_after("a, (b, *c) = 1, (2, 3, 4)\na, b = b, a", "(a, b, c)"), "(2, 1, [3, 4])");
    EXPECT_EQ(
        value_after(
            "r = []\nfor i in range(9):\n  if i % 2: continue\n  if i > 5: break\n  r += [i]\nelse: r = None",
            "r"),
        "[0, 2, 4]");
    EXPECT_EQ(value_after("n = 0\ndef bump():\n  nonlocal n\n  n += 2\nwhile n < 5: bump()", "n"), "6");
    EXPECT_EQ(value_after("match (2, 'b'):\n  case (1, x): r = 0\n  case (2 | 3, x) if x: r = x", "r"),
              "'b'");
    EXPECT_EQ(value_after("d = {'a': [1]}\nd['a'][0] *= 7\nd.setdefault('b', 2)\ndel d['b']", "d"),
              "{'a': [7]}");
}

TEST(Python, ADtypeIsAlsoAString) {
    EXPECT_EQ(value_after(
                  "d = T.half",
                  "(d == 'float16', {'float16': 1}[d], d + 'x', 'float' in d, d.bits, torch.int8 == T.int8)"),
              "(True, 1, 'float16x', True, 16, True)");
}

TEST(Python, QuestionsAboutTheDeviceAreAnsweredFromTheTarget) {
    const std::string file =
        factory("", "major, minor = torch.cuda.get_device_capability()\nsize = major * 10 + minor");
    EXPECT_EQ(size_in(read(file, {.arch = Arch::sm_86})), "86");
}

TEST(Python, ErrorsNameTheLineAndTheValues) {
    EXPECT_EQ(said(read(factory("size=3", "assert size % 2 == 0, f'{size=} is odd'"))),
              "evaluation@3: This assertion fails: size=3 is odd\n");
    EXPECT_EQ(said(read(factory("size=3", "raise ValueError('no')"))),
              "evaluation@3: The file raises ValueError: no\n");
    EXPECT_THAT(said(read(factory("size=3, tile=0", "size // tile"))), HasSubstr("`tile`, which is 0"));
    EXPECT_THAT(said(read(factory("size=3", "x = szie"))), HasSubstr("Did you mean `size`?"));
    EXPECT_THAT(said(read(factory("size=None"))), StartsWith("missing-parameter@5: `size` is None"));
}

TEST(Python, RunawayCodeMeetsALimit) {
    for (const char* lines :
         {"while True: pass", "f = lambda n: f(n + 1)\nf(0)", "[0] * 10**10", "'ab' * 10**10",
          "list(range(10**12))", "2 ** 64", "s = 'a'\nwhile True: s += s", "a = [0]\nwhile True: a += a",
          "a = []\na.append(a)\nb = []\nb.append(b)\na == b",
          "list(itertools.product(range(99), repeat=9))"}) {
        EXPECT_THAT(said(read(factory("size=1", lines))), StartsWith("limit@")) << lines;
    }
}

TEST(Python, ACancelledCompileStops) {
    EXPECT_THROW(run_front_end(factory("size=1", "while True: pass"),
                               {.progress = {.cancelled = [] { return true; }}}),
                 Cancelled);
}

TEST(Python, ClassesGiveWhatCPythonGives) {
    const std::string host = R"py(
from dataclasses import dataclass, replace
from enum import Enum
def twice(x): return 2 * x
class Mode(Enum):
    ROWS = 3
@dataclass(frozen=True)
class Base:
    rows: int
    columns: int = 4
    @property
    def area(self): return self.rows * self.columns
@dataclass
class Tile(Base):
    deep: bool = False
    def twice(self): return twice(self.area)
    @classmethod
    def square(cls, side): return cls(side, side)
class Counter:
    def __init__(self, start): self.at = start
    def __call__(self): self.at += 1; return self.at
class Other(Counter):
    def __init__(self): super().__init__(1)
)py";
    EXPECT_EQ(value_after("t, c = Tile(2, deep=True), Counter(5)",
                          "(t.twice(), replace(t, rows=5).area, t.deep, Tile.square(3).area, isinstance(t, "
                          "Base), c(), c(), Mode.ROWS.value, Mode.ROWS == 3)",
                          host),
              "(16, 20, True, 9, True, 6, 7, 3, False)");
    EXPECT_THAT(value_after("", "Tile()", host), HasSubstr("`Tile` needs the argument `rows`"));
    EXPECT_EQ(value_after("", "Other()()", host), "2");
}

TEST(Python, SuperReachesTheNextClassOfTheReceiver) {
    const std::string host = R"py(
from dataclasses import dataclass
class Root:
    def __init__(self): super().__init__(); self.at = 1
    def name(self): return 'root' + self.tail
    @classmethod
    def kind(cls): return cls.__name__
class Middle(Root):
    def name(self): return 'middle ' + super().name()
class Leaf(Middle):
    tail = '!'
    def name(self): return 'leaf ' + super(Leaf, self).name()
    @classmethod
    def kind(cls): return super().kind() + '?'
@dataclass
class Point:
    x: int
class Far(Point):
    def __init__(self): super().__init__(x=99)
)py";
    EXPECT_EQ(value_after("", "(Leaf().name(), Leaf().at, Leaf.kind(), Far().x)", host),
              "('leaf middle root!', 1, 'Leaf?', 99)");
    EXPECT_THAT(value_after("", "super()", host), HasSubstr("must stand in a method"));
}

TEST(Python, ObjectsAreFilledByNameAndAfterADataclassesOwnFields) {
    const std::string host = R"py(
from dataclasses import dataclass
class Options:
    rows = 1
    def __init__(self, **given):
        for name, value in given.items(): setattr(self, name, value)
@dataclass
class Square(Options):
    side: int = 3
    def __post_init__(self): super().__init__(rows=self.side)
changed = Options()
setattr(changed, torch.foo(), 2)
)py";
    EXPECT_EQ(value_after("", "(Options(rows=2).rows, Square().rows, Square(5).rows)", host), "(2, 3, 5)");
    EXPECT_THAT(size_in(read(factory("", "size = changed.rows") + host)), HasSubstr("needs `torch.foo`"));
}

TEST(Python, WithEntersAndLeavesPlainObjects) {
    const std::string host = R"py(
import contextlib
log = []
class Mark:
    def __enter__(self): log.append('in'); return 7
    def __exit__(self, kind, error, trace): log.append(kind)
def early():
    with Mark() as seven, contextlib.nullcontext(1) as one: return seven + one
)py";
    EXPECT_EQ(value_after("", "(early(), log)", host), "(8, ['in', None])");
}

TEST(Python, AContextManagerRunsTheBodyAtItsYield) {
    const std::string host = R"py(
from contextlib import contextmanager
log = []
@contextmanager
def mark(name):
    log.append(name)
    try: yield len(log)
    finally: log.append('/' + name)
@contextmanager
def both():
    with mark('a'), mark(name='b') as depth: yield depth
@contextmanager
def twice(): yield; yield
)py";
    EXPECT_EQ(value_after("with both() as depth: log.append(depth)", "log", host),
              "['a', 'b', 2, '/b', '/a']");
    EXPECT_THAT(value_after("with twice(): pass", "log", host), HasSubstr("`twice` yields 2 times"));
}

TEST(Python, AProxyImportsOnFirstUse) {
    const std::string host = R"py(
import importlib
class Lazy:
    def __init__(self, path): self.path = path
    def __getattr__(self, name): return getattr(importlib.import_module(self.path), name)
)py";
    EXPECT_EQ(value_after("", "(Lazy('tilelang.language').ceildiv(9, 2), Lazy('math').path)", host),
              "(5, 'math')");
}

TEST(Python, PassOptionsAreStringsThatCanBeStoredAndProbedFor) {
    EXPECT_EQ(value_after("K, d = tilelang.PassConfigKey, {}\nd[K.TL_DISABLE_VECTORIZE_256] = 1",
                          "(d, K.TL_DISABLE_WGMMA in d, K.TL_DISABLE_WGMMA.value, hasattr(K, 'TL_SIMPLIFY'), "
                          "getattr(K, 'TL_NOPE', None))"),
              "({'tl.disable_vectorize_256': 1}, False, 'tl.disable_wgmma', True, None)");
}

TEST(Probes, AreAnsweredForTheTargetWithANoteWhereTheKernelDependsOnThem) {
    const std::string file = factory("size=WIDE").insert(0, R"py(from machine import here, IS_AMD
def on_rocm(): return here.vendor() == 'amd'
UNUSED = here.is_xpu()
WIDE = 64 if on_rocm() or IS_AMD else 32
if here.has_device_capability(90): WIDE += 1
)py");
    const FrontEndResult result = read(file, {.arch = Arch::sm_90a});
    EXPECT_EQ(size_in(result), "33");
    EXPECT_THAT(
        said(result, Severity::note),
        AllOf(HasSubstr("@4: `on_rocm()` is assumed to give False"), HasSubstr("`IS_AMD`"),
              HasSubstr("@5: `has_device_capability()` is assumed to give True"), Not(HasSubstr("is_xpu"))));
    EXPECT_EQ(size_in(read(file, {.arch = Arch::sm_86})), "32");
}

TEST(Probes, TheFilesOwnAnswerStandsAndOtherQuestionsAreNotGuessed) {
    EXPECT_EQ(value_after("", "is_rocm()", "def is_rocm(): return True\n"), "True");
    EXPECT_THAT(size_in(read(factory("", "size = 1 + torch.is_cuda_busy()"))),
                HasSubstr("only running Python"));
}

TEST(Probes, AnUndecidableImportOfTileLangIsAssumedToHappen) {
    const FrontEndResult result = read(factory("", "size = L.ceildiv(9, 2)") +
                                       "L = None\nif torch.foo(): import tilelang.language as L\n");
    EXPECT_EQ(size_in(result), "5");
    EXPECT_THAT(said(result, Severity::note), HasSubstr("`L` is imported from TileLang under a condition"));
}

TEST(HostCode, MattersOnlyWhereAKernelNeedsIt) {
    const std::string host =
        "import nowhere\nx = nowhere.go(1)[2] + undefined\nclass C: pass\nopen('f', 'w')\nfor _ in "
        "range(10**9): nowhere.time()\n";
    EXPECT_EQ(size_in(read(factory("") + host + "size = 7\n")), "7");
    EXPECT_THAT(size_in(read(factory("") + host + "size = nowhere.count()\n")),
                HasSubstr("needs `nowhere.count`"));
    EXPECT_THAT(size_in(read(factory("") + "size = 1 // 0\n")),
                StartsWith("evaluation@8: This divides by zero"));
}

TEST(HostCode, WhatAnUndecidableBranchChangesIsNotGuessed) {
    EXPECT_THAT(size_in(read(factory("") + "size = 1\nif torch.foo(): size = 2\n")),
                HasSubstr("needs `torch.foo`"));
    EXPECT_THAT(
        size_in(read(factory("") + "def pick():\n  if torch.foo(): return 1\n  return 2\nsize = pick()\n")),
        HasSubstr("needs `pick`"));
    EXPECT_EQ(size_in(read(factory("") + "size = 1\nif torch.foo(): raise Exception()\n")), "1");
}

TEST(HostCode, GlobalsAreAsTheFirstCallSawThem) {
    EXPECT_EQ(size_in(read(factory("") + "size = 1\nmake()\nsize = 2\n")), "1");
}

TEST(HostCode, SiblingModulesAreReadAndBlamedAtTheCall) {
    const std::filesystem::path folder =
        std::filesystem::path(::testing::TempDir()) / "warpglass_sibling_test";
    std::filesystem::create_directories(folder);
    std::ofstream(folder / "sizes.py")
        << "import sizes\n"
        << std::string(20, '\n') << "BASE = 6\ndef twice(n): return n * 2\ndef broken(): return 1 // 0\n";
    EXPECT_EQ(size_in(read(factory("", "import sizes\nfrom sizes import *\nsize = sizes.twice(BASE)"),
                           {.folder = folder})),
              "12");
    EXPECT_THAT(size_in(read(factory("", "from sizes import broken\nsize = broken()"), {.folder = folder})),
                StartsWith("evaluation@4"));
    std::ofstream(folder / "lazy.py") << "def __getattr__(name): return len(name)\n";
    EXPECT_EQ(size_in(read(factory("", "from lazy import size"), {.folder = folder})), "4");
    std::filesystem::create_directories(folder / "inner");
    std::ofstream(folder / "inner/ping.py") << "from . import pong\nfrom ..inner import pong\nN = 3\n";
    std::ofstream(folder / "inner/pong.py") << "from . import ping\nfrom ..inner import ping\n";
    EXPECT_EQ(
        size_in(read(
            factory(
                "",
                "from warpglass_sibling_test.sizes import BASE\nfrom . import ping\nsize = BASE + ping.N"),
            {.folder = folder / "inner"})),
        "9");
    std::filesystem::remove_all(folder);
}

TEST(HostCode, ATestFindsThePackagesOfItsProject) {
    const std::filesystem::path root =
        std::filesystem::path(::testing::TempDir()) / "warpglass_project_root_test";
    std::filesystem::create_directories(root / "src/shop");
    std::filesystem::create_directories(root / "tests/unit");
    std::ofstream(root / "pyproject.toml") << "\n";
    std::ofstream(root / "settings.py") << "ROWS = 4\n";
    std::ofstream(root / "src/shop/sizes.py") << "COLUMNS = 5\n";
    const std::string lines =
        "import settings\nfrom shop.sizes import COLUMNS\nsize = settings.ROWS * COLUMNS";
    EXPECT_EQ(size_in(read(factory("", lines), {.folder = root / "tests/unit"})), "20");
    std::filesystem::remove_all(root);
}

TEST(Parameters, TakeTheFirstOfSettingCommentCallAndDefault) {
    const std::string file = factory("size=1");
    EXPECT_EQ(size_in(read(file)), "1");
    EXPECT_EQ(size_in(read(file + "make(2)\n")), "2");
    EXPECT_EQ(size_in(read(file + "make(2)\n# warpglass: size=3\n")), "3");
    const FrontEndResult result =
        read(file + "make(2)\n# warpglass: size=3\n", {.settings = {{"size", "4"}}});
    EXPECT_EQ(size_in(result), "4");
    EXPECT_EQ(result.parameters.at(0).source, ParameterSource::set);
    EXPECT_EQ(result.program->tensors[0]->shape_origins.at(0).parameter, "size");
}

TEST(Parameters, AreLiteralsOrBareWords) {
    const FrontEndResult result = read(factory("a, b, c, d, size=1") + "# warpglass: a=(1, 2), b='x y'\n",
                                       {.settings = {{"c", "int8"}, {"d", "T.half"}}});
    std::vector<std::string> values;
    for (const Parameter& parameter : result.parameters) {
        values.push_back(parameter.value);
    }
    EXPECT_THAT(values, ElementsAre("(1, 2)", "'x y'", "'int8'", "'float16'", "1"));
    EXPECT_THAT(said(read(factory("size"), {.settings = {{"size", "1 +"}}})), StartsWith("usage@0"));
}

TEST(Parameters, MayCallTheFilesOwnClassesAndFunctions) {
    const std::string file =
        factory("config, grow", "size = grow(config.rows)") +
        "from dataclasses import dataclass\n@dataclass\nclass Config:\n    rows: int\nSTEP = 5\n";
    const FrontEndResult result =
        read(file, {.settings = {{"config", "Config(rows=3)"}, {"grow", "lambda rows: rows * STEP"}}});
    EXPECT_EQ(size_in(result), "15");
    EXPECT_EQ(result.parameters.at(0).value, "Config(rows=3)");
    EXPECT_THAT(said(read(file, {.settings = {{"config", "Confg(3)"}, {"grow", "lambda rows: rows"}}})),
                AllOf(StartsWith("usage@0"), HasSubstr("`Confg`")));
}

TEST(Python, TheEnvironmentHoldsOnlyWhatTheFileStores) {
    const FrontEndResult result = read(factory("",
                                               "import os\nos.environ['ROWS'] = '4'\nsize = "
                                               "int(os.getenv('ROWS')) + len(os.environ.get('PATH', 'ab'))"));
    EXPECT_EQ(size_in(result), "6");
    EXPECT_THAT(said(result, Severity::note), HasSubstr("counts as unset"));
}

TEST(Parameters, MissingAndUnknownOnesAreAllNamed) {
    EXPECT_THAT(said(read(factory("size, rows, tile=1"))),
                StartsWith("missing-parameter@2: `make` needs a value for size, rows."));
    EXPECT_EQ(said(read(factory("size"), {.settings = {{"Size", "1"}}})),
              "usage@0: `make` has no parameter `Size`. Did you mean `size`?\n");
    EXPECT_THAT(said(read(factory("size=1") + "# warpglass: rows=2\n"), Severity::warning),
                HasSubstr("no parameter `rows`"));
}

TEST(Calls, AreFoundThroughHelpersLoopsAndArgparse) {
    const FrontEndResult result = read(factory("size, dtype='int8'") + R"(
import argparse
def attempt(size, **more):
    try: make(size, **more)(torch.zeros(size))
    except Exception: pass
def main(rows):
    for size in (rows, rows * 2, rows): attempt(size)
    attempt(1, dtype=T.float16)
if __name__ == '__main__':
    parser = argparse.ArgumentParser()
    parser.add_argument('-r', '--row-count', type=int, default='50')
    main(parser.parse_args().row_count)
)");
    EXPECT_THAT(result.kernels.at(0).variants,
                ElementsAre(Settings{{"size", "50"}}, Settings{{"size", "100"}},
                            Settings{{"size", "1"}, {"dtype", "'float16'"}}));
    EXPECT_EQ(size_in(result), "50");
}

TEST(Calls, GiveAnEagerKernelItsSizesFromTheTensors) {
    const FrontEndResult result = read(R"(
import torch, tilelang, tilelang.language as T
@tilelang.autotune(configs=[dict(tile=t) for t in (16, 32)])
@tilelang.jit
def scale(X, factor: T.float32, tile: int = 8):
    rows = T.const('M')
    columns = T.dynamic('N')
    X: T.Tensor[[rows, columns], T.float16]
    Y = T.empty(rows, columns, dtype=X.dtype)
    with T.Kernel(T.ceildiv(rows, tile)): Y[0, 0] = X[0, 0] * factor
    return Y
scale(torch.randn(48, 5).cuda().half(), 0.5)
)");
    EXPECT_THAT(ir_of(result), HasSubstr("Y: global float16[48, N]"));
    EXPECT_THAT(ir_of(result), HasSubstr("kernel(3, 1, 1"));
    EXPECT_EQ(result.scalar_values, (ScalarValues{{"N", 5}, {"factor", from_double(0.5, DType::float32)}}));
    EXPECT_EQ(result.kernels.at(0).variants.size(), 2U);
}

TEST(Calls, ChooseTheDefaultKernel) {
    const std::string two = factory("size=1", "pass", "first") + factory("size=2", "pass", "second");
    EXPECT_EQ(read(two + "second()\nfirst()\n").kernel, "second");
    EXPECT_EQ(size_in(read(two + "def test_it(): second(9)\n")), "9");
    EXPECT_THAT(said(read(two)), StartsWith("usage@0"));
    EXPECT_THAT(said(read(two, {.kernel = "third"})), HasSubstr("It has first, second"));
}

TEST(Calls, ASyntaxErrorLeavesTheOtherKernelsListed) {
    const FrontEndResult result =
        read(factory("size=1", "x = (", "first") + factory("size=2", "pass", "second"));
    EXPECT_THAT(said(result), StartsWith("syntax@3"));
    ASSERT_EQ(result.kernels.size(), 1U);
    EXPECT_EQ(result.kernels[0].name, "second");
}

TEST(Calls, OptionsOfTileLangsCompilerAreNeverIgnoredInSilence) {
    const FrontEndResult result =
        read(factory("size=1") +
             "tilelang.compile(make(), pass_configs={tilelang.PassConfigKey.TL_ENABLE_FAST_MATH: 1, "
             "'tl.nope': 1, 'tl.disable_wgmma': 1})\n");
    EXPECT_THAT(said(result, Severity::warning), StartsWith("unsupported@8: `tl.nope`"));
    EXPECT_THAT(said(result, Severity::note), HasSubstr("tl.disable_wgmma"));
    EXPECT_TRUE(result.program.value().kernels.at(0).fast_math);
}

}  // namespace
}  // namespace warpglass::testing_eval
