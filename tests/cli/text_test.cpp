// The command line's parts that need no process: options, tables and diagnostics.
#include <gmock/gmock.h>

#include "app/cli/diagnostic_text.h"
#include "app/cli/option_values.h"
#include "app/cli/options.h"

namespace warpglass::cli {
namespace {

using testing::ElementsAre;

TEST(Options, ComeInAnyOrder) {
    const Options options =
        parse_options({"run",   "--set",        "M=1",       "--without", "swizzle", "k.py", "--set=tag=a=b",
                       "--set", "shape=[1, 2]", "--arch",    "sm_90",     "--set",   "M=-2", "--blocks",
                       "3",     "--on",         "reference", "--seed",    "9",       "--in", "A=a b.npy"});
    EXPECT_EQ(options.command, Command::run);
    EXPECT_THAT(options.files, ElementsAre("k.py"));
    EXPECT_EQ(options.compile.settings, (Settings{{"M", "-2"}, {"tag", "a=b"}, {"shape", "[1, 2]"}}));
    EXPECT_EQ(options.compile.rules, Rules{.swizzle = false});
    EXPECT_EQ(options.arch, Arch::sm_90a);
    EXPECT_EQ(options.run.blocks, 3);
    EXPECT_EQ(options.run.on, Place::reference);
    EXPECT_EQ(options.run.seed, 9);
    EXPECT_EQ(options.input_files.at("A"), "a b.npy");
}

TEST(Options, EachWordNamesItsOwnChoice) {
    const auto form = [](const char* word) { return parse_options({"emit", "k.py", "--to", word}).form; };
    EXPECT_EQ(form("cuda"), std::nullopt);
    EXPECT_EQ(form("ptx"), CodeForm::ptx);
    EXPECT_EQ(form("sass"), CodeForm::sass);
    EXPECT_EQ(form("cubin"), CodeForm::cubin);
    const Options layout = parse_options({"layout", "k.py", "--view", "bytes", "--colour", "register"});
    EXPECT_EQ(layout.view, Arrangement::bytes);
    EXPECT_EQ(layout.colouring, Colouring::register_index);
}

TEST(Options, ALauncherIsSplitButNotExpanded) {
    EXPECT_THAT(parse_launcher(R"( ssh  -o 'A b' "c \"d\" \e" f\ g $HOME;* '')"),
                ElementsAre("ssh", "-o", "A b", R"(c "d" \e)", "f g", "$HOME;*", ""));
    EXPECT_THROW(parse_launcher("ssh 'box"), UserError);
    EXPECT_THROW(parse_launcher(" "), UserError);
}

TEST(Table, AlignsByWhatIsSeen) {
    const Painter paint{.coloured = true};
    EXPECT_EQ(
        table({{"1", paint("a", Ink::red), "x"}, {"22", "列号", "y"}, {"", "a heading that spans"}}, 0b1),
        " 1  \x1b[1;31ma\x1b[0m     x\n"
        "22  列号  y\n"
        "    a heading that spans\n");
}

TEST(DiagnosticText, TheCaretFollowsTabsAndWideCharacters) {
    const Diagnostic found{.code = Code::shape, .span = {2, 7, 2, 10}, .message = verbatim("Wrong.")};
    EXPECT_EQ(diagnostic_text(found, "k.py", "first\n\t列号 = bad + 1\n", {}),
              "k.py:2:7: error: Wrong. [shape]\n"
              "    2 |     列号 = bad + 1\n"
              "      |            ^~~\n");
}

TEST(DiagnosticText, ShowsEachFixAsAnOptionOrAsTheChangedLines) {
    const Diagnostic found{
        .severity = Severity::warning,
        .code = Code::sub_atom,
        .span = {1, 1, 2, 3},
        .message = verbatim("Shallow."),
        .fixes = {{verbatim("Set it"), {{"K", "32"}, {"dtype", "'int8'"}, {"tile", "(1, 2)"}}},
                  {verbatim("Edit it"), {}, {{{1, 3, 1, 4}, "32)\ng(0"}}}}};
    EXPECT_EQ(diagnostic_text(found, "k.py", "f(8)\nnext", {}),
              "k.py:1:1: warning: Shallow. [sub-atom]\n"
              "    1 | f(8)\n"
              "      | ^~~~\n"
              "  fix: Set it  (--set K=32 --set dtype=int8 --set 'tile=(1, 2)')\n"
              "  fix: Edit it\n"
              "    1 | f(32)\n"
              "    + | g(0)\n");
}

TEST(DiagnosticText, EditsOfOneLineAreShownTogether) {
    const Fix fix{verbatim("Swap"), {}, {{{3, 1, 3, 2}, "z"}, {{1, 6, 1, 7}, "a"}, {{1, 3, 1, 4}, "b"}}};
    EXPECT_THAT(diagnostic_text({.fixes = {fix}}, "k.py", "f(a, b)\nx\ny = 1\n", {}),
                testing::EndsWith("  fix: Swap\n    1 | f(b, a)\n    3 | z = 1\n"));
}

TEST(DiagnosticText, ALongLineIsCutAndAFileCannotCommandTheTerminal) {
    const std::string line = std::string(5000, '(') + "\x1b[2J" + std::string(5000, ')');
    const std::string text = diagnostic_text({.span = {1, 5001, 1, 5002}}, "k.py", line, {});
    EXPECT_LT(text.size(), 400);
    EXPECT_THAT(text, testing::HasSubstr("...((((((((((((((((((((((((((((((((((((((("
                                         "(?[2J)"));
    EXPECT_THAT(text, testing::EndsWith("| " + std::string(43, ' ') + "^\n"));
}

TEST(DiagnosticText, ASpanPastTheEndIsHarmless) {
    EXPECT_THAT(diagnostic_text({.span = {9, 9, 9, 1}}, "k.py", "one line", {}), testing::EndsWith("| ^\n"));
}

}  // namespace
}  // namespace warpglass::cli
