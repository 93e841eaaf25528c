// File > Export Kernel.
#include <QAction>
#include <QApplication>
#include <QFileDialog>
#include <QLineEdit>
#include <QTimer>

#include "tests/views/window/window_fixture.h"

namespace warpglass::views {
namespace {

class ExportMenu : public WindowTest {
protected:
    QAction& action(const char* name) const { return *window->findChild<QAction*>(name); }

    void exportTo(const char* name, const QString& target) const {
        QTimer::singleShot(0, [target] {
            auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
            ASSERT_NE(dialog, nullptr);
            dialog->setOption(QFileDialog::DontConfirmOverwrite);
            dialog->findChild<QLineEdit*>("fileNameEdit")->setText(target);
            static_cast<QDialog*>(dialog)->accept();
        });
        action(name).trigger();
    }
};

TEST_F(ExportMenu, WritesBothFormsAndNeverOverAnOpenFile) {
    open();
    exportTo("export.cu", folder + "/out");
    EXPECT_TRUE(read(folder + "/out.cu").contains("cudaError_t launch_tile("));
    exportTo("export.python", folder + "/out");
    EXPECT_TRUE(read(folder + "/out.py").contains("def tile(A, B, C):"));
    EXPECT_TRUE(window->notice().text().contains("out.py"));
    exportTo("export.python", path());
    EXPECT_EQ(read(path()), tileKernel);
    EXPECT_TRUE(window->notice().text().contains("is open"));
}

TEST_F(ExportMenu, IsOffWhileTheKernelDoesNotCompile) {
    open(QByteArray(tileKernel).replace("K=32", "K=8"));
    EXPECT_FALSE(action("export.cu").isEnabled());
    EXPECT_FALSE(action("export.python").isEnabled());
}

}  // namespace
}  // namespace warpglass::views
