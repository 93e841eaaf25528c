// A folder as a project: its tree, its launchers and the ways between its files.
#include <QAction>
#include <QDir>
#include <QListView>
#include <QTreeView>

#include "tests/views/window/window_fixture.h"
#include "views/project/project_model.h"
#include "views/project/project_panel.h"

namespace warpglass::views {
namespace {

constexpr const char* twoKernels = R"(import tilelang.language as T
from .parts import value

def fill(size):
    @T.prim_func
    def main(B: T.Tensor((size,), "int32")):
        with T.Kernel(1, threads=32):
            B[0] = value()
    return main

def wide():
    @T.prim_func
    def main(B: T.Tensor((8,), "int32")):
        with T.Kernel(1, threads=128):
            T.alloc_tmem((128, 32), "float32")
    return main
)";

class Project : public WindowTest {
protected:
    void SetUp() override {
        QDir().mkpath(folder + "/lib");
        write(folder + "/pyproject.toml", "");
        write(kernels(), twoKernels);
        write(parts(), "\ndef value():\n    return 1\n");
        start();
    }

    QString kernels() const { return folder + "/lib/kernels.py"; }
    QString parts() const { return folder + "/lib/parts.py"; }
    ProjectModel& model() const { return window->findChild<ProjectPanel*>()->model(); }
    QVariant healthOf(const char* kernel) const {
        return model().indexOf(kernels(), kernel).data(ProjectModel::HealthRole);
    }

    void openAndSettle(const QString& path) const {
        ASSERT_TRUE(window->openFile(path));
        settle();
    }

    void clickRow(const QAbstractItemView& view, const QModelIndex& row) const {
        QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.visualRect(row).center());
        settle();
    }
};

TEST_F(Project, AFolderShowsItsFirstKernelAndTheStateOfEach) {
    openAndSettle(folder);
    EXPECT_EQ(session().latest()->kernel, "fill");
    EXPECT_TRUE(session().canRun());
    EXPECT_EQ(healthOf("fill"), static_cast<int>(projects::Health::assumed));
    EXPECT_EQ(model().summary(), "2 of 2 kernels compile.");

    const auto& tree = *named<QTreeView>("Files and kernels");
    clickRow(tree, tree.currentIndex().siblingAtRow(1));
    EXPECT_EQ(session().latest()->kernel, "wide");
    EXPECT_EQ(session().arch(), Arch::sm_100a);
    session().setArch(Arch::sm_90a);
    settle();
    EXPECT_EQ(healthOf("wide"), static_cast<int>(projects::Health::refused));

    window->writeState();
    start();
    EXPECT_EQ(model().folder(), folder);
}

TEST_F(Project, OneClickWritesTheAssumedValuesIntoTheFile) {
    openAndSettle(kernels());
    const auto& problems = *named<QListView>("Problems");
    clickRow(problems, problems.model()->index(1, 0));
    EXPECT_TRUE(editor().text().contains("# warpglass: size="));
    EXPECT_TRUE(session().diagnostics().empty());
}

TEST_F(Project, ALauncherLeadsToItsKernelWithItsValues) {
    write(folder + "/a.py", "from lib.kernels import fill\nfill(11)\n");
    write(folder + "/go.py", "from lib.kernels import fill\nfill(22)\n");
    openAndSettle(folder + "/go.py");
    EXPECT_EQ(window->document()->path(), kernels());
    EXPECT_EQ(parameter("size"), "22");
}

TEST_F(Project, ADefinitionAndAnErrorLeadIntoTheModule) {
    openAndSettle(kernels());
    editor().goTo(8, 22);
    press(Qt::Key_F12);
    EXPECT_EQ(window->document()->path(), parts());
    EXPECT_EQ(editor().currentLine(), 2);
    type(3, 12, "x");
    press(Qt::Key_F12, Qt::ShiftModifier);
    EXPECT_EQ(editor().currentLine(), 8);

    const auto& problems = *named<QListView>("Problems");
    EXPECT_TRUE(
        problems.model()->index(0, 0).data(Qt::AccessibleTextRole).toString().startsWith("parts.py:3"));
    EXPECT_EQ(problems.model()->index(1, 0).data(), "Reached from line 8 of this file");
    clickRow(problems, problems.model()->index(0, 0));
    EXPECT_EQ(window->document()->path(), parts());
    EXPECT_EQ(editor().currentLine(), 3);
}

}  // namespace
}  // namespace warpglass::views
