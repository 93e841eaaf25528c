// Capture and the comparison with TileLang, on the stand-ins of tests/cli.
#include <QAction>
#include <QCheckBox>
#include <QDialog>
#include <QLabel>
#include <QPushButton>
#include <QTreeWidget>

#include "tests/views/window/window_fixture.h"
#include "views/run/summary_card.h"
#include "views/tilelang/tilelang_page.h"

namespace warpglass::views {
namespace {

constexpr const char* stagedCopy = R"(import tilelang.language as T
def staged(fault=""):
    @T.prim_func
    def main(A: T.Tensor((64,), "int32"), B: T.Tensor((64,), "int32")):
        with T.Kernel(1, threads=64):
            tile = T.alloc_shared((64,), "int32")
            T.copy(A, tile)
            T.copy(tile, B)
    return main
)";

class OtherCompilers : public WindowTest {
protected:
    OtherCompilers() { qputenv("XDG_CACHE_HOME", (folder + "/cache").toUtf8()); }
    ~OtherCompilers() override { qputenv("XDG_CACHE_HOME", cache_); }

    TileLangPage& page() const { return *named<TileLangPage>("Compare with TileLang"); }

    void compareWith(const QString& python) const {
        named<QLineEdit>("The Python that has your TileLang")->setText(python);
        click(page(), "Run Python and Compare");
    }

    void inDialog(const std::function<void()>& ask, const std::function<void(QDialog&)>& answer) const {
        QTimer::singleShot(0, window.get(), [&] {
            auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
            answer(*dialog);
            dialog->accept();
        });
        ask();
        settle();
    }

    const QString standIns = WARPGLASS_SOURCE_DIR "/tests/cli/stand_ins";

private:
    QByteArray cache_ = qgetenv("XDG_CACHE_HOME");
};

TEST_F(OtherCompilers, TileLangsRaceIsShownAtItsLineOnlyAfterTheButton) {
    open(stagedCopy);
    CompileOptions options = session().options();
    options.settings["fault"] = "'race'";
    session().setOptions(options);
    settle();
    window->action("tilelang")->trigger();
    settle();
    EXPECT_FALSE(QFile::exists(folder + "/cache/warpglass/comparisons"));

    compareWith(folder + "/absent");
    EXPECT_TRUE(std::ranges::any_of(page().findChildren<QLabel*>(), [](const QLabel* label) {
        return label->isVisible() && label->text().contains("absent");
    }));
    EXPECT_TRUE(page().findChildren<SummaryCard*>().isEmpty());

    compareWith(standIns + "/stand_in_python.py");
    const QList<SummaryCard*> cards = page().findChildren<SummaryCard*>();
    ASSERT_EQ(cards.size(), 2);
    EXPECT_EQ(cards[0]->summary().tone, RunSummary::Tone::Good);
    EXPECT_EQ(cards[1]->summary().title, "Threads race");
    EXPECT_THAT(cards[1]->summary().line, testing::AnyOf(7, 8));
    click(page(), "Open Its PTX");
    EXPECT_TRUE(window->document()->path().endsWith("/copy.ptx"));
}

TEST_F(OtherCompilers, ACapturedKernelIsListedAndOpened) {
    open();
    ASSERT_TRUE(QFile::copy(standIns + "/stand_in_triton.py", folder + "/triton.py"));
    write(folder + "/program.py",
          "from triton import *\nx = Tensor(range(32))\nCompiledKernel()(4096, x, 1)\nCompiledKernel('b')(x, "
          "x, 1)\n");
    inDialog([this] { window->action("capture")->trigger(); },
             [](QDialog& dialog) {
                 dialog.findChild<QLineEdit*>()->setText("python3 program.py");
                 dialog.findChild<QCheckBox*>()->setChecked(true);
             });
    EXPECT_THAT(window->notice().text().toStdString(),
                testing::AllOf(testing::HasSubstr("kept for `shift`"), testing::HasSubstr("bare address")));
    inDialog([this] { window->action("capture.open")->trigger(); },
             [](QDialog& dialog) {
                 auto* list = dialog.findChild<QTreeWidget*>();
                 EXPECT_EQ(list->topLevelItemCount(), 2);
                 list->setCurrentItem(list->findItems("contents", Qt::MatchExactly, 3).value(0));
             });
    const QString path = window->document()->path();
    EXPECT_TRUE(path.endsWith("/shift.ptx"));
    EXPECT_TRUE(read(path.chopped(3) + "json").contains("before/x.npy"));
}

}  // namespace
}  // namespace warpglass::views
