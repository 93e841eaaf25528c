// Where a kernel's values come from when its own file leaves them open.
#include "core/driver/open_values.h"

#include <gmock/gmock.h>

#include "core/eval/callers.h"
#include "tests/core/device/scratch_folder.h"

namespace warpglass {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;

// `head` comes first in the factory, on line 3.
std::string factory(const std::string& parameters, const std::string& head = "pass",
                    const std::string& value = "1") {
    return "import tilelang.language as T\ndef fill(" + parameters + "):\n    " + head +
           "\n    @T.prim_func\n    def main(B: T.Tensor((size,), 'int32')):\n        with T.Kernel(1, "
           "threads=32):\n"
           "            for i in T.Parallel(size):\n                B[i] = " +
           value + "\n    return main\n";
}

Report opened(const std::string& text, Settings settings = {}) {
    return compile(text, {.settings = std::move(settings), .assumes_values = true});
}

Parameter parameter_of(const Report& report, const std::string& name) {
    const auto found = std::ranges::find(report.parameters, name, &Parameter::name);
    return found != report.parameters.end() ? *found : Parameter{};
}

TEST(Assuming, AValueMeetsWhatTheKernelAsksOfIt) {
    const std::vector<std::pair<std::string, std::string>> demands{
        {"assert size == 96", "96"},
        {"assert size in (48, 80)", "48"},
        {"assert size % 224 == 0", "448"},
        {"if size != 72 or False: raise ValueError('no')", "72"},
        {"if not size <= 20: raise ValueError('no')", "20"},
        {"assert size * size < 300", "16"}};
    for (const auto& [demand, value] : demands) {
        const Report report = opened(factory("size", demand));
        EXPECT_TRUE(report.ok()) << demand;
        EXPECT_EQ(parameter_of(report, "size").value, value) << demand;
    }
}

TEST(Assuming, ItIsMarkedAndItsFixWritesItDown) {
    const Report report = opened(factory("size, op, scale=3", "pass", "op(scale)"));
    ASSERT_TRUE(report.ok());
    EXPECT_THAT(assumed_names(report), ElementsAre("size", "op"));
    ASSERT_EQ(report.diagnostics.size(), 1);
    EXPECT_EQ(report.diagnostics[0].code, Code::assumed);
    EXPECT_THROW(refuse_assumed_values(report), UserError);
    const Report written = opened(report.diagnostics[0].fixes.at(0).edits.at(0).text + report.text);
    EXPECT_TRUE(written.ok());
    EXPECT_THAT(written.diagnostics, IsEmpty());
    EXPECT_EQ(compile(report.text, {.strict = true, .assumes_values = true}).diagnostics.at(0).code,
              Code::missing_parameter);
    EXPECT_THAT(assumed_names(opened(factory("size=None"))), ElementsAre("size"));
}

TEST(Assuming, TheFilesOwnErrorShowsButOursIsNotBlamedOnIt) {
    const Report misspelt = opened(factory("size", "pass", "T.sigmiod(1)"));
    EXPECT_THAT(render(misspelt.diagnostics.at(0).message), HasSubstr("`T.sigmoid`"));
    const Report impossible = opened(factory("size", "assert size * size == 1234321"));
    EXPECT_EQ(impossible.diagnostics.at(0).code, Code::missing_parameter);
    EXPECT_EQ(impossible.diagnostics.back().span.line, 3);
    EXPECT_THAT(assumed_names(impossible), IsEmpty());
}

TEST(Settings, ReachConstantsAndFields) {
    const std::string text =
        "from dataclasses import dataclass\nBASE, OTHER = 7, 1\nTWICE = 2 * BASE\n@dataclass\nclass "
        "Config:\n    gain: int = 100\n" +
        factory("size=32, cfg=Config()", "pass", "TWICE * cfg.gain");
    EXPECT_THAT(opened(text).cuda.text, HasSubstr("1400"));
    EXPECT_EQ(parameter_of(opened(text), "cfg.gain").value, "100");
    EXPECT_THAT(opened(text, {{"BASE", "9"}, {"cfg.gain", "1000"}}).cuda.text, HasSubstr("18000"));
    EXPECT_THAT(opened("# warpglass: BASE=11\n" + text).cuda.text, HasSubstr("2200"));
    EXPECT_EQ(opened(text, {{"cfg.gian", "1"}}).diagnostics.at(0).code, Code::usage);
    // The file's call passes the constant as it is written.
    EXPECT_THAT(opened("size = 64\n" + factory("size, gain", "pass", "gain") + "fill(size, size * 100)\n",
                       {{"size", "32"}})
                    .cuda.text,
                HasSubstr("6400"));
}

// Whether the kernel stores 7001, which `condition` chooses over 7002.
bool holds(const std::string& head, const std::string& parameter, const std::string& condition,
           Settings settings = {}) {
    const Report report =
        opened("from dataclasses import dataclass, field\nfrom enum import Enum\n" + head +
                   factory("size=32, " + parameter, "pass", "7001 if " + condition + " else 7002"),
               std::move(settings));
    EXPECT_TRUE(report.ok()) << condition;
    return report.cuda.text.find("= 7001;") != std::string::npos;
}

TEST(Settings, LeaveAnObjectItself) {
    for (const std::string bases : {"Enum", "str, Enum"}) {
        const std::string kinds = "class Act(" + bases + "):\n    RELU = 'r'\n    NONE = 'n'\n";
        EXPECT_TRUE(holds(kinds, "act=Act.RELU", "act == Act.RELU and {Act.RELU: 1}[act]"));
        EXPECT_TRUE(
            holds(kinds, "act=Act.RELU", "act is Act.NONE and act.value == 'n'", {{"act", "Act.NONE"}}));
    }
    const std::string config =
        "@dataclass\nclass Config:\n    rows: int = 1\n    seen: list = field(default_factory=list)\nUSUAL = "
        "Config()\n";
    EXPECT_TRUE(
        holds(config, "cfg=USUAL", "cfg is USUAL and cfg == Config(1) and cfg.seen is not Config().seen"));
    EXPECT_FALSE(holds(config, "cfg=USUAL", "cfg == Config(2)"));
}

TEST(Settings, AFieldGoesThroughTheConstructor) {
    const std::string derived =
        "@dataclass\nclass Config:\n    rows: int = 32\n    def __post_init__(self):\n        self.half = "
        "self.rows // 2\n";
    EXPECT_TRUE(holds(derived, "cfg=Config()", "cfg.half == 32", {{"cfg.rows", "64"}}));
    const std::string plain =
        "class Config:\n    def __init__(self, rows):\n        self.rows, self.scale, self.tag = rows, rows "
        "* 2.0, 0\n"
        "        self.get = lambda: self.tag\nUSUAL = Config(8)\nUSUAL.tag = 5\n";
    EXPECT_TRUE(holds(plain, "cfg=USUAL", "cfg.scale == 128 and cfg.tag == 5", {{"cfg.rows", "64"}}));
    EXPECT_TRUE(holds(plain, "cfg=USUAL", "cfg.get() == 9", {{"cfg.tag", "9"}}));
}

TEST(Settings, AConstantKeepsItsValueWhereverTheFileBindsIt) {
    for (const std::string later : {"if True:\n    N = 16\n", "N *= 2\n", "def other(N): return N\n",
                                    "def init():\n    global N\n    N = 8\ninit()\n"}) {
        EXPECT_TRUE(holds("N = 32\n" + later + "H = N // 2\n", "", "(N, H) == (64, 32)", {{"N", "64"}}))
            << later;
    }
}

class Project : public testing::Test {
protected:
    Project() {
        folder_.write("pyproject.toml", "");
        folder_.write("lib/other.py", factory("size"));
        folder_.write("lib/common.py",
                      "def halved(x):\n    return x // 2\n\ndef broken(x):\n    return x + missing\n");
        folder_.write("tests/test_other.py", "from lib.other import fill\nfill(11)\n");
    }

    Report opened_in_project(const std::string& text, const std::string& caller = "") const {
        return compile(text, {.folder = folder_.path() + "/lib",
                              .assumes_values = true,
                              .file = folder_.write("lib/kernels.py", text),
                              .caller = caller});
    }

    ScratchFolder folder_;
};

TEST_F(Project, ATestsFirstRowServesAndAnotherFilesKernelOfTheSameNameDoesNot) {
    EXPECT_THAT(assumed_names(opened_in_project(factory("size"))), ElementsAre("size"));
    const std::string test = folder_.write(
        "tests/test_fill.py",
        "import pytest\nfrom lib.kernels import fill\n@pytest.mark.parametrize('rows, columns', [(3, 8), (5, "
        "5)])\ndef test_fill(rows, columns, device):\n    fill(rows * columns)\n");
    const Report report = opened_in_project(factory("size"));
    EXPECT_EQ(parameter_of(report, "size").value, "24");
    EXPECT_EQ(parameter_of(report, "size").source, ParameterSource::project);
    EXPECT_TRUE(holds_file(report.modules, test));
}

TEST_F(Project, ACallThatATestExpectsToFailIsPassedOver) {
    folder_.write("tests/test_fill.py",
                  "import pytest\nfrom lib.kernels import fill as f\ndef test_bad():\n"
                  "    with pytest.raises(ValueError):\n        f(-1)\ndef test_good():\n    f(24)\n");
    EXPECT_EQ(parameter_of(opened_in_project(factory("size")), "size").value, "24");
}

TEST_F(Project, ALaunchersValuesComeBeforeTheFilesOwnCall) {
    const std::string source =
        "from lib import kernels\nfrom lib.other import fill as unused\ndef go(x):\n    kernels.fill(40)\n   "
        " return unused\n";
    const std::string launcher = folder_.write("go.py", source);
    EXPECT_EQ(parameter_of(opened_in_project(factory("size") + "fill(8)\n", launcher), "size").value, "40");
    const std::vector<LaunchedKernel> launched = launched_kernels(source, {.folder = folder_.path()});
    ASSERT_EQ(launched.size(), 2);
    EXPECT_THAT(launched[0].path, EndsWith("lib/kernels.py"));
    EXPECT_THAT(launched[1].path, EndsWith("lib/other.py"));
    EXPECT_THAT(launched_kernels(factory("size"), {.folder = folder_.path()}), IsEmpty());
}

TEST_F(Project, ALaunchersCallIsTakenWholeAndWhatItCannotComputeIsAssumed) {
    const std::string text = factory("size=16, gain=2", "pass", "gain") + "fill(8, gain=9)\n";
    const auto launched_by = [&](const std::string& call) {
        return opened_in_project(
            text, folder_.write("go.py", "from lib.kernels import fill as f\nimport model\n" + call));
    };
    EXPECT_EQ(parameter_of(launched_by("f(40)"), "gain").value, "2");
    EXPECT_EQ(parameter_of(launched_by("f()"), "size").value, "16");
    EXPECT_THAT(assumed_names(launched_by("f(40, model.gain())")), ElementsAre("gain"));
    EXPECT_THAT(render(launched_by("f(40)").diagnostics.at(0).message), EndsWith("go.py."));
}

TEST_F(Project, AnErrorInAModuleHasItsOwnPlaceAndTheCall) {
    const Span span =
        opened_in_project("from .common import broken\n" + factory("size=8", "pass", "broken(i)"))
            .diagnostics.at(0)
            .span;
    EXPECT_EQ(span.line, 9);
    const FileSpan place = imported_place(span).value_or(FileSpan{});
    EXPECT_THAT(place.path, EndsWith("lib/common.py"));
    EXPECT_EQ(place.span, (Span{5, 16, 5, 23}));
    EXPECT_FALSE(imported_place(
        opened_in_project("from .common import halved\n" + factory("size=8", "pass", "halved(i) + nothing"))
            .diagnostics.at(0)
            .span));
}

TEST(Target, FollowsAFileThatNeedsTensorMemoryUnlessItWasChosen) {
    const std::string text = factory("size=32", "pass", "1\n            T.alloc_tmem((128, 32), 'float32')");
    const Report followed = compile(text, {.arch_follows_file = true});
    EXPECT_TRUE(followed.ok());
    EXPECT_EQ(followed.arch, Arch::sm_100a);
    EXPECT_FALSE(compile(text, {}).ok());
}

}  // namespace
}  // namespace warpglass
