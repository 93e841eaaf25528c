// Exported kernels and saved tensors: what they replace, and what they never do.
#include <QAction>
#include <QDir>

#include <filesystem>

#include "core/types/npy.h"
#include "tests/views/window/window_fixture.h"
#include "views/run/inputs_menu.h"

namespace warpglass::views {
namespace {

using ExportMenu = WindowTest;

TEST_F(ExportMenu, WritesBothFormsAndNeverOverAnOpenFile) {
    write(folder + "/other.py", "x = 1\n");
    open();
    saveThrough("export.cu", folder + "/out");
    EXPECT_TRUE(read(folder + "/out.cu").contains("cudaError_t launch_tile("));
    saveThrough("export.python", folder + "/out");
    EXPECT_TRUE(read(folder + "/out.py").contains("def tile(A, B, C):"));
    EXPECT_TRUE(window->notice().text().contains("out.py"));

    std::filesystem::create_hard_link(path().toStdString(), (folder + "/hard.py").toStdString());
    for (const QString& own : {path(), folder + "/tile", folder + "/hard.py"}) {
        window->notice().post(NoticeBar::Tone::Information, {});
        saveThrough("export.python", own);
        EXPECT_EQ(read(own.endsWith(".py") ? own : path()), tileKernel);
        EXPECT_TRUE(window->notice().text().contains("own file"));
    }
    ASSERT_TRUE(window->openFile(folder + "/other.py"));
    window->tabs().showFile(path());
    settle();
    saveThrough("export.python", folder + "/other.py");
    EXPECT_TRUE(window->notice().text().contains("is open"));
    EXPECT_EQ(read(folder + "/other.py"), "x = 1\n");
}

TEST_F(ExportMenu, AsksAboutTheNameWithItsSuffix) {
    open();
    write(folder + "/out.cu", "mine");
    saveThrough("export.cu", folder + "/out", QMessageBox::Cancel);
    EXPECT_TRUE(asked.contains("out.cu"));
    EXPECT_EQ(read(folder + "/out.cu"), "mine");
    saveThrough("export.cu", folder + "/out", QMessageBox::Yes);
    EXPECT_TRUE(read(folder + "/out.cu").contains("launch_tile("));
}

TEST_F(ExportMenu, TakesTheTextInTheEditor) {
    open();
    type(4, 14, "0");
    saveThrough("export.python", folder + "/out.py");
    EXPECT_TRUE(read(folder + "/out.py").contains("K=320"));
    EXPECT_TRUE(window->notice().text().contains("unsaved changes"));
}

TEST_F(ExportMenu, IsOffWhileTheKernelDoesNotCompile) {
    open(QByteArray(tileKernel).replace("K=32", "K=8"));
    EXPECT_FALSE(window->action("export.cu")->isEnabled());
    EXPECT_FALSE(window->action("export.python")->isEnabled());
}

class SavedTensors : public WindowTest {
protected:
    void runFrom(const QString& name) {
        write(folder + name, input);
        open();
        window->findChild<InputsMenu*>()->load("A", folder + name);
        settle();
    }

    void save(QMessageBox::StandardButton answer) {
        answeringDialogs([this] { window->findChild<InputsMenu*>()->saveTensors(folder); }, {}, answer);
    }

    const QByteArray input = QByteArray::fromStdString(format_npy(zeros(DType::float64, {64, 32})));
};

TEST_F(SavedTensors, AreTheResultsAloneAndReplaceAFileOnlyIfTheUserAgrees) {
    runFrom("/A.npy");
    write(folder + "/C.npy", "mine");
    save(QMessageBox::Cancel);
    EXPECT_TRUE(asked.contains("C.npy"));
    EXPECT_EQ(read(folder + "/C.npy"), "mine");
    save(QMessageBox::Yes);
    EXPECT_EQ(read(folder + "/C.npy").toStdString(), format_npy(zeros(DType::int32, {64, 64})));
    EXPECT_EQ(read(folder + "/A.npy"), input);
    EXPECT_EQ(QDir(folder).entryList({"*.npy"}), (QStringList{"A.npy", "C.npy"}));
}

TEST_F(SavedTensors, NeverReplaceALoadedInput) {
    runFrom("/C.npy");
    QString failure;
    QObject::connect(window->findChild<InputsMenu*>(), &InputsMenu::failed,
                     [&](const QString& why) { failure = why; });
    save(QMessageBox::Yes);
    EXPECT_TRUE(failure.contains("is the input of `A`"));
    EXPECT_EQ(read(folder + "/C.npy"), input);
}

}  // namespace
}  // namespace warpglass::views
