#include "views/code/code_panel.h"

#include <gtest/gtest.h>

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QScrollBar>
#include <QTemporaryFile>
#include <QTest>
#include <QTextBlock>
#include <QTreeView>

#include "views/code/compare_page.h"
#include "views/code/footprint_picture.h"
#include "views/code/foreign_cuda_view.h"
#include "views/code/instruction_card.h"
#include "views/code/listing_edit.h"
#include "views/code/listing_pane.h"
#include "views/code/passes_page.h"
#include "views/code/resources_page.h"
#include "views/panel/notice_bar.h"

namespace warpglass::views {
namespace {

constexpr int statements = 100;
constexpr int firstStatementRow = 2;

// Source line N becomes one statement, on CUDA row N + 1. The source's text ends the last of them.
Report scriptedCompile(const std::string& source, const CompileOptions& options) {
    if (source == "bad") {
        return {.diagnostics = {{.code = Code::syntax}}};
    }
    CudaSource cuda{"__device__ void put(int) {}\n__global__ void k() {\n", {0, 0}};
    for (int line = 1; line <= statements; ++line) {
        cuda.text += "put(" + std::to_string(line) + ");" + (line == statements ? "// " + source : "") + "\n";
        cuda.source_lines.push_back(line);
    }
    cuda.text += "}\n";
    const auto tile = std::make_shared<Buffer>(Buffer{.name = "tile", .span = {.line = 4}});
    const thread::Kernel kernel{.name = "k", .shared = {{.buffer = tile, .bytes = 64}}, .shared_bytes = 64};
    Report report{.arch = options.arch,
                  .plan = LaunchPlan{.launches = {{.variants = {{.kernel = kernel}}}}},
                  .cuda = cuda,
                  .passes = {{"first", 0, options.keep_passes ? "a\nb\n" : ""},
                             {"second", 0, options.keep_passes ? "a\nc\n" : ""}}};
    for (int line = 1; line <= statements; ++line) {
        report.path.push_back({.span = {.line = line},
                               .operation = "copy",
                               .operands = line == statements ? source : std::to_string(line)});
    }
    return report;
}

// PTX holds the statements backwards, and there is no SASS.
MachineCode scriptedCode(const Report&, CodeForm form, const Progress&) {
    MachineCode code{.resources = {{"k", 77}}};
    if (form == CodeForm::sass) {
        code.failure = {.message = verbatim("no nvdisasm")};
    }
    for (int line = statements; line > 0; --line) {
        code.content += "call put;\n";
        code.cuda_lines.push_back(line + firstStatementRow);
    }
    return code;
}

class CodePanelTest : public testing::Test {
protected:
    explicit CodePanelTest(const HelperPrograms& programs = installedHelperPrograms())
        : panel_(session_, selection_, nullptr, programs) {
        panel_.resize(430, 400);
        panel_.show();
        session_.open("a.py", "one");
        settle();
    }

    void settle() {
        ASSERT_TRUE(QTest::qWaitFor([this] { return !session_.isBusy() && !panel_.isBusy(); }, 120000));
    }

    void turnTo(const QString& view) {
        ASSERT_TRUE(panel_.showView(view));
        settle();
    }

    ListingEdit& edit() const { return panel_.currentPane()->edit(); }

    void clickRow(int row, Qt::KeyboardModifiers modifiers = {}) const {
        QTextCursor cursor(edit().document()->findBlockByNumber(row));
        cursor.movePosition(QTextCursor::Right);
        QTest::mouseClick(edit().viewport(), Qt::LeftButton, modifiers, edit().cursorRect(cursor).center());
    }

    Session session_{Toolchain{.compile = scriptedCompile, .makeMachineCode = scriptedCode}};
    Selection selection_;
    CodePanel panel_;
};

TEST_F(CodePanelTest, FollowsTheSelectedLineInCudaAndPtx) {
    EXPECT_FALSE(edit().isRowOnView(81));
    selection_.selectLine(80, nullptr);
    EXPECT_TRUE(edit().isRowOnView(81));
    EXPECT_EQ(edit().markedLine(), 80);

    selection_.selectLine(10, nullptr);
    turnTo("ptx");
    EXPECT_EQ(edit().cursorPlace().row, 90);
    EXPECT_TRUE(edit().isRowOnView(90));
    EXPECT_EQ(selection_.current().line, 10);
}

TEST_F(CodePanelTest, StaysWhereTheReaderWentUntilTheCodeChanges) {
    selection_.selectLine(80, nullptr);
    edit().reveal({0, 0});
    session_.pin();
    EXPECT_TRUE(edit().isRowOnView(0));
    session_.compile("two");
    settle();
    EXPECT_TRUE(edit().isRowOnView(81));
}

TEST_F(CodePanelTest, AClickSelectsTheSourceLine) {
    clickRow(6);
    EXPECT_EQ(selection_.current().line, 5);
    turnTo("ptx");
    edit().verticalScrollBar()->setValue(0);
    clickRow(3);
    EXPECT_EQ(selection_.current().line, 97);
    turnTo("cuda");
    EXPECT_EQ(edit().cursorPlace().row, 98);
}

TEST_F(CodePanelTest, SaysWhatIsMissingAndKeepsTheLastGoodCode) {
    turnTo("sass");
    EXPECT_EQ(panel_.currentPane()->sentence(), "no nvdisasm");
    turnTo("cuda");
    session_.compile("bad");
    settle();
    EXPECT_TRUE(panel_.showsStaleBanner());
    EXPECT_TRUE(edit().toPlainText().contains("// one"));
    session_.close();
    EXPECT_FALSE(panel_.emptySentence().isEmpty());
}

TEST_F(CodePanelTest, SearchesAndWrapsAround) {
    QTest::keyClick(&edit(), Qt::Key_F, Qt::ControlModifier);
    auto* needle = panel_.currentPane()->findChild<QLineEdit*>();
    ASSERT_TRUE(needle->isVisible());
    QTest::keyClicks(needle, "PUT(10");
    EXPECT_EQ(edit().cursorPlace(), (TextPlace{11, 0}));
    QTest::keyClick(needle, Qt::Key_Return);
    EXPECT_EQ(edit().cursorPlace(), (TextPlace{101, 0}));
    EXPECT_TRUE(edit().isRowOnView(101));
    QTest::keyClick(needle, Qt::Key_Return);
    EXPECT_EQ(edit().cursorPlace(), (TextPlace{11, 0}));
    QTest::keyClick(needle, Qt::Key_Escape);
    EXPECT_FALSE(needle->isVisible());
}

TEST_F(CodePanelTest, GoesToADefinitionAndBack) {
    if (installedHelperPrograms().clang.path.empty()) {
        GTEST_SKIP() << "warpglass-clang was not built";
    }
    clickRow(5, Qt::ControlModifier);
    EXPECT_EQ(edit().cursorPlace(), (TextPlace{0, 16}));
    panel_.currentPane()->goBack();
    EXPECT_EQ(edit().cursorPlace().row, 5);
}

TEST_F(CodePanelTest, ShowsResourcesAndSelectsABufferFromTheMap) {
    turnTo("resources");
    auto* picture = panel_.findChild<FootprintPicture*>();
    EXPECT_TRUE(picture->accessibleDescription().contains("Registers 77"));
    QTest::mouseClick(picture, Qt::LeftButton, {}, picture->boxOf({.bytes = 64}).center().toPoint());
    EXPECT_EQ(selection_.current().buffer, "tile");
    EXPECT_EQ(selection_.current().line, 4);
}

TEST_F(CodePanelTest, AsksForPassesAndShowsWhatOneChanged) {
    turnTo("passes");
    EXPECT_EQ(edit().toPlainText(), "a\nb");
    auto* page = panel_.findChild<PassesPage*>();
    page->findChild<QComboBox*>()->setCurrentIndex(1);
    EXPECT_EQ(edit().toPlainText(), "a\nb\nc");
    EXPECT_EQ(edit().listing().rows[1].change, Change::Removed);
    page->findChild<QCheckBox*>()->setChecked(false);
    EXPECT_EQ(edit().toPlainText(), "a\nc");
}

TEST_F(CodePanelTest, ComparesThePinnedCodeWithTheNextEdit) {
    turnTo("compare");
    EXPECT_FALSE(panel_.currentPane()->sentence().isEmpty());
    session_.pin();
    session_.compile("two");
    settle();
    auto* aspects = panel_.findChild<ComparePage*>()->findChild<QComboBox*>();
    aspects->setCurrentText("CUDA");
    EXPECT_TRUE(edit().toPlainText().endsWith("put(100);// one\nput(100);// two\n}"));
    EXPECT_EQ(edit().listing().rows.front().change, Change::Gap);
}

TEST_F(CodePanelTest, OpensAComparisonOfPathsAtItsFirstDifference) {
    turnTo("compare");
    session_.pin();
    session_.compile("two");
    settle();
    panel_.findChild<ComparePage*>()->findChild<QComboBox*>()->setCurrentText("Path");
    const int changed = edit().listing().find("one").at(0).row;
    EXPECT_TRUE(QTest::qWaitFor([&] { return edit().isRowOnView(changed); }));
    EXPECT_FALSE(edit().isRowOnView(0));
}

class CodePanelWithoutHelpers : public CodePanelTest {
protected:
    CodePanelWithoutHelpers() : CodePanelTest({{"highlighter", "/bin/false"}, {"clang", "/bin/false"}}) {}
};

TEST_F(CodePanelWithoutHelpers, SaysSoAndStillShowsTheCode) {
    auto* notice = dynamic_cast<NoticeBar*>(panel_.currentPane()->layout()->itemAt(0)->widget());
    EXPECT_TRUE(notice->isVisible());
    EXPECT_TRUE(notice->text().contains("failed"));
    selection_.selectLine(80, nullptr);
    EXPECT_TRUE(edit().isRowOnView(81));
}

TEST(ForeignCudaView, LinksEachInstructionToItsRowAndItsLine) {
    if (installedHelperPrograms().clang.path.empty()) {
        GTEST_SKIP() << "warpglass-clang was not built";
    }
    QTemporaryFile file;
    ASSERT_TRUE(file.open());
    file.write(
        "__global__ void k() {\r\n"
        "  asm(\"ldmatrix.sync.aligned.x4.m8n8.shared.b16;\");\r\n"
        "  asm(\"mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32;\");\r\n}");
    file.flush();
    ForeignCudaView view;
    view.show();
    view.open(file.fileName());
    ASSERT_TRUE(QTest::qWaitFor([&view] { return !view.isBusy(); }, 120000));

    auto* table = view.findChild<QTreeView*>();
    ASSERT_EQ(table->model()->rowCount(), 2);
    EXPECT_EQ(view.findChild<InstructionCard*>()->row()->matrices, 4);
    table->setCurrentIndex(table->model()->index(1, 0));
    EXPECT_EQ(view.findChild<InstructionCard*>()->row()->a.dtype, DType::tfloat32);
    EXPECT_EQ(view.findChild<ListingEdit*>()->cursorPlace().row, 2);

    view.open(file.fileName() + ".absent");
    EXPECT_TRUE(view.findChild<ListingPane*>()->sentence().contains("cannot be read"));
    EXPECT_EQ(table->model()->rowCount(), 0);
}

}  // namespace
}  // namespace warpglass::views
