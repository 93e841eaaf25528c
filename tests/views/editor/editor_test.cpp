#include <gmock/gmock.h>

#include <QLineEdit>
#include <QSignalSpy>
#include <QTest>
#include <QToolButton>

#include <algorithm>

#include "views/editor/annotated_edit.h"
#include "views/editor/find_bar.h"
#include "views/editor/line_notes.h"
#include "views/editor/python_language.h"

namespace warpglass::views {
namespace {

std::string textOf(const SourceEdit& edit) {
    return edit.text().toStdString();
}

// What the keys leave in an empty editor. A newline is Return.
std::string typed(const QString& keys) {
    SourceEdit edit;
    edit.show();
    for (const QChar key : keys) {
        if (key == '\n' || key == '\b') {
            QTest::keyClick(&edit, key == '\n' ? Qt::Key_Return : Qt::Key_Backspace);
        } else {
            QTest::keyClick(&edit, key.toLatin1());
        }
    }
    return textOf(edit);
}

template <typename Widget>
Widget* named(const QWidget& parent, const QString& name) {
    for (Widget* widget : parent.findChildren<Widget*>()) {
        if (widget->accessibleName() == name) {
            return widget;
        }
    }
    throw std::invalid_argument(name.toStdString());
}

TEST(LineMap, FollowsLinesThroughEditsInSeveralPlaces) {
    const LineMap lines("a\nb\nc\nd\ne\n", "a\nnew\nb\nc!\nd\nnew\ne\n");
    EXPECT_THAT((std::array{lines.toEdited(1), lines.toEdited(2), lines.toEdited(3), lines.toEdited(4),
                            lines.toEdited(5)}),
                testing::ElementsAre(1, 3, 0, 5, 7));
    EXPECT_EQ(lines.toCompiled(5), 4);
    EXPECT_EQ(lines.toCompiled(2), 0);
    EXPECT_EQ(lines.toEdited(0), 0);
    EXPECT_EQ(lines.toEdited(99), 0);
}

TEST(PythonLanguage, IndentsAsPythonReads) {
    const auto columns = [](const char* line) { return indentationAfter(line, "    ").size(); };
    EXPECT_EQ(columns("    for i in x:  # note"), 8);
    EXPECT_EQ(columns("    x = 1  # so:"), 4);
    EXPECT_EQ(columns("    x = '(:'"), 4);
    EXPECT_EQ(columns("    f(a[0],"), 6);
    EXPECT_EQ(columns("    f("), 8);
    EXPECT_EQ(columns("        return x"), 4);
    EXPECT_EQ(columns("        returned = x"), 8);
}

TEST(PythonLanguage, CompletesBuiltinsUnderAnyAliasAndTheFilesOwnNames) {
    const QString source = "import tilelang.language as L\nblock_M = block_N = 1\nblo";
    EXPECT_TRUE(completionsFor({"L", "alloc_s"}, source).contains("alloc_shared"));
    EXPECT_TRUE(completionsFor({"torch", "alloc_s"}, source).isEmpty());
    EXPECT_EQ(completionsFor({"blo"}, source), QStringList({"block_M", "block_N"}));
    EXPECT_TRUE(completionsFor({"acc"}, "acc = acc_2\nx = acc").isEmpty());
}

TEST(PythonLanguage, GivesSignatures) {
    EXPECT_TRUE(signatureOf({"T", "copy"}, "").startsWith("copy(src, dst"));
    EXPECT_EQ(signatureOf({"f"}, "def f(a,\n      b=(1, 2)):\n"), "f(a, b=(1, 2))");
    EXPECT_EQ(signatureOf({"g"}, "def f(a):\n"), "");
}

TEST(LineNotes, ShortenOpcodesToWhatTellsThemApart) {
    EXPECT_EQ(shortOpcode("wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16"), "wgmma.m64n128k16");
    EXPECT_EQ(shortOpcode("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16"), "ldmatrix.x4.trans");
    EXPECT_EQ(shortOpcode("st.global.v4.b32"), "st.global.v4");
}

TEST(SourceEdit, TypingOpensCompletionAndSignatureHelp) {
    SourceEdit edit;
    edit.show();
    QTest::keyClicks(&edit, "T.alloc_sha");
    ASSERT_TRUE(edit.isListActive());
    QTest::keyClick(&edit, Qt::Key_Return);
    QTest::keyClicks(&edit, "(");
    EXPECT_EQ(textOf(edit), "T.alloc_shared(");
    EXPECT_TRUE(edit.isCallTipActive());
}

TEST(SourceEdit, ReturnCompletesOnlyAWordThatIsUnfinished) {
    EXPECT_EQ(typed("@T.prim_func\ndef"), "@T.prim_func\ndef");
    EXPECT_EQ(typed("x = T.float16\ny"), "x = T.float16\ny");
    EXPECT_EQ(typed("@T.prim_f\n\ndef"), "@T.prim_func\ndef");
    EXPECT_EQ(typed("x = T.ceild\t("), "x = T.ceildiv(");
}

TEST(SourceEdit, NamesAndKeywordsAreCompletedInsideACall) {
    EXPECT_EQ(typed("packed = 1\nT.copy(pac\t, T.ceild\t("), "packed = 1\nT.copy(packed, T.ceildiv(");
    EXPECT_EQ(typed("T.gemm(a, b, c, clear_\tTrue)"), "T.gemm(a, b, c, clear_accum=True)");
    EXPECT_EQ(keywordsFor("T.gemm(f(a), b,\n  transp", ""), QStringList({"transpose_A=", "transpose_B="}));
    EXPECT_TRUE(keywordsFor("T.gemm(a[0, transp", "").isEmpty());
    const QStringList lines = callTipAt("T.gemm(a, ", "").split('\n');
    EXPECT_GT(lines.size(), 1);
    EXPECT_TRUE(std::ranges::all_of(lines, [](const QString& line) { return line.size() <= 81; }));
}

TEST(SourceEdit, CommentsStringsAndNewNamesAreNotCompleted) {
    for (const char* keys :
         {"rows = 1  # a row\nx", "rows = 1\n\"\"\"A row\nx", "rows = 1\nimport a as row\nx"}) {
        EXPECT_EQ(typed(keys), keys);
    }
}

TEST(SourceEdit, TheIndentationComesBackAfterAStatementOfSeveralLines) {
    EXPECT_EQ(typed("def f(a,\nb):\ng(h(a,\nb),\na)\n\nb"),
              "def f(a,\n      b):\n    g(h(a,\n        b),\n      a)\n\n    b");
    EXPECT_EQ(typed("def f(\na,\n):\nb"), "def f(\n    a,\n):\n    b");
}

TEST(SourceEdit, ElseFindsItsPlaceOnce) {
    const char* wanted = "if a:\n    if b:\n        c\n    else:\n        d";
    EXPECT_EQ(typed("if a:\nif b:\nc\nelse:\nd"), wanted);
    EXPECT_EQ(typed("if a:\nif b:\nc\n\belse:\nd"), wanted);
}

TEST(SourceEdit, ReturnIndentsAndTheCommentTogglesBack) {
    SourceEdit edit;
    QTest::keyClicks(&edit, "if a:");
    QTest::keyClick(&edit, Qt::Key_Return);
    QTest::keyClicks(&edit, "b");
    EXPECT_EQ(textOf(edit), "if a:\n    b");
    edit.selectAll();
    edit.toggleComment();
    EXPECT_EQ(textOf(edit), "# if a:\n#     b");
    edit.toggleComment();
    EXPECT_EQ(textOf(edit), "if a:\n    b");
}

TEST(SourceEdit, FoldsTheBlockAroundTheCursor) {
    SourceEdit edit;
    edit.setText("def f():\n    a = 1\n    b = 2\nc = 3\n");
    edit.recolor();
    edit.goTo(3);
    edit.toggleFold();
    EXPECT_EQ(edit.contractedFolds(), QList<int>{0});
    edit.goTo(2);
    EXPECT_TRUE(edit.contractedFolds().isEmpty());
}

TEST(SourceEdit, EditsCountColumnsInCharactersAndUndoAsOne) {
    SourceEdit edit;
    edit.setText("块😀 = f(8, 8)\n");
    edit.applyEdits({{{1, 11, 1, 12}, "64"}, {{1, 8, 1, 9}, "32"}});
    EXPECT_EQ(textOf(edit), "块😀 = f(32, 64)\n");
    edit.undo();
    EXPECT_EQ(textOf(edit), "块😀 = f(8, 8)\n");
}

TEST(SourceEdit, ReplacingTheTextSplitsNoCharacter) {
    SourceEdit edit;
    for (const char* text : {"aé块b", "aè坐b", "aèè坐b", "", "ĩ", "é"}) {
        edit.replaceAllText(text);
        EXPECT_EQ(textOf(edit), text);
    }
}

TEST(SourceEdit, ReplacingTheTextKeepsTheCursorAndTheScrolling) {
    SourceEdit edit;
    edit.setWrapMode(QsciScintilla::WrapWhitespace);
    edit.show();
    const QString middle = QString("x = 1\n").repeated(200);
    edit.setText("a\n" + middle + "a\n");
    edit.goTo(150, 3);
    QCoreApplication::processEvents();
    const int topRow = edit.firstVisibleLine();
    ASSERT_GT(topRow, 0);
    edit.replaceAllText("b\n" + middle + "b\n");
    QCoreApplication::processEvents();
    EXPECT_EQ(edit.currentLine(), 150);
    EXPECT_EQ(edit.currentColumn(), 3);
    EXPECT_EQ(edit.firstVisibleLine(), topRow);
}

TEST(AnnotatedEdit, ADiagnosticStaysWithItsLineAndItsTextStaysText) {
    AnnotatedEdit edit;
    edit.setText("a = 1\nb = oops\n");
    const auto report = std::make_shared<Report>(Report{.text = textOf(edit)});
    edit.annotate(nullptr, report, {{.span = {2, 5, 2, 9}, .message = verbatim("<img src=x>")}});
    edit.insertAt("# new\n", 0, 0);
    EXPECT_EQ(edit.underlineAt(3, 5), Severity::error);
    EXPECT_EQ(edit.underlineAt(3, 4), std::nullopt);
    EXPECT_EQ(edit.diagnosticsOn(3).size(), 1);
    EXPECT_TRUE(edit.diagnosticsOn(2).empty());
    EXPECT_TRUE(edit.hoverText(3, 6).contains("&lt;img src=x&gt;"));
}

TEST(FindBar, WrapsAroundAndReplacesAllInOneUndo) {
    SourceEdit edit;
    edit.setText("é k1 K2\nk3");
    FindBar bar;
    bar.setEditor(&edit);
    bar.open(true);
    named<QToolButton>(bar, "Regular expression")->click();
    QTest::keyClicks(named<QLineEdit>(bar, "Find"), R"(k(\d))");
    EXPECT_EQ(edit.selectedText(), "k1");
    bar.findPrevious();
    EXPECT_EQ(edit.selectedText(), "k3");

    named<QToolButton>(bar, "Match case")->click();
    named<QLineEdit>(bar, "Replace with")->setText(R"(n_\1)");
    bar.replaceAll();
    EXPECT_EQ(textOf(edit), "é n_1 K2\nn_3");
    edit.undo();
    EXPECT_EQ(textOf(edit), "é k1 K2\nk3");
}

}  // namespace
}  // namespace warpglass::views
