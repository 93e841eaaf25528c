// No command works on an imported module that has changed since it was compiled.
#include <QAction>
#include <QDir>
#include <QSaveFile>

#include "tests/views/window/window_fixture.h"
#include "views/debugger/debug_session.h"
#include "views/document/editor_link.h"
#include "views/tuning/tuning_panel.h"

namespace warpglass::views {
namespace {

constexpr const char* fillKernel = R"(import tilelang.language as T
from helpers.values import VALUE


def fill(threads=32):
    @T.prim_func
    def main(B: T.Tensor((64,), "int32")):
        with T.Kernel(1, threads=threads):
            for i in T.Parallel(64):
                B[i] = VALUE
    return main
)";

class Modules : public WindowTest {
protected:
    void SetUp() override {
        QDir().mkpath(folder + "/helpers");
        write(module(), "VALUE = 1111\n");
        open(fillKernel);
    }

    QString module() const { return folder + "/helpers/values.py"; }
    bool compiledWith(const char* value) const {
        return session().canRun() && session().latest()->cuda.text.find(value) != std::string::npos;
    }
    double result() const { return value_of(session().lastRun().run->tensors.at(0), 5); }
};

TEST_F(Modules, AChangeCompilesAgainHoweverItIsSaved) {
    write(module(), "VALUE = 2222\n");
    EXPECT_TRUE(eventually([&] { return compiledWith("2222"); }));
    for (const char* value : {"3333", "4444"}) {
        QSaveFile file(module());
        ASSERT_TRUE(file.open(QIODevice::WriteOnly));
        file.write(QByteArray("VALUE = ") + value);
        ASSERT_TRUE(file.commit());
        EXPECT_TRUE(eventually([&] { return compiledWith(value); }));
    }
    QDir(folder + "/helpers").removeRecursively();
    EXPECT_TRUE(eventually([&] { return !session().canRun(); }));
    QDir().mkpath(folder + "/helpers");
    write(module(), "VALUE = 5555\n");
    EXPECT_TRUE(eventually([&] { return compiledWith("5555"); }));
}

// In the tests below no event is handled between the change and the command, so no watcher can have told.
TEST_F(Modules, ARunTakesTheModuleAsItIsNow) {
    write(module(), "VALUE = 2222\n");
    window->link().run();
    settle();
    EXPECT_EQ(result(), 2222);
    write(module(), "VALUE = 3333\n");
    session().run();
    settle();
    EXPECT_EQ(result(), 3333);
    write(path(), QByteArray(fillKernel).replace("= VALUE", "= -VALUE"));
    window->link().run();
    settle();
    EXPECT_EQ(result(), -3333);
}

TEST_F(Modules, ARunTakesTheUnsavedTextOfAModulesTab) {
    ASSERT_TRUE(window->openFile(module()));
    type(1, 9, "2");
    window->tabs().showFile(path());
    press(Qt::Key_F5);
    EXPECT_EQ(result(), 21111);
    EXPECT_EQ(read(module()), "VALUE = 1111\n");
}

TEST_F(Modules, TheDebuggerStartsAgainFromTheNewModule) {
    auto& debug = *window->findChild<DebugSession*>();
    press(Qt::Key_F6);
    write(module(), "VALUE = 2222\n");
    debug.start();
    settle();
    EXPECT_THAT(debug.snapshot().value().setting().report->cuda.text, testing::HasSubstr("2222"));
}

TEST_F(Modules, ExportingAndSharingTakeTheModuleAsItIsNow) {
    write(module(), "VALUE = 2222\n");
    saveThrough("export.cu", folder + "/out.cu");
    EXPECT_TRUE(read(folder + "/out.cu").contains("= 2222"));
    write(module(), "VALUE = 3333\n");
    saveThrough("share", folder + "/out.html");
    EXPECT_TRUE(read(folder + "/out.html").contains("3333"));
    saveThrough("export.python", module());
    EXPECT_TRUE(window->notice().text().contains("a module that the kernel imports"));
    EXPECT_EQ(read(module()), "VALUE = 3333\n");
}

TEST_F(Modules, ASearchIsOutOfDateOnceAModuleChanges) {
    Tuner& tuner = window->findChild<TuningPanel*>()->tuner();
    tuner.setSearch([](const std::string&, const tune::TuneOptions&) { return tune::Tuning(); });
    write(module(), "VALUE = 2222\n");
    window->action("tune.start")->trigger();
    settle();
    EXPECT_TRUE(compiledWith("2222"));
    EXPECT_TRUE(tuner.isForThisVersion());
    write(module(), "VALUE = 3333\n");
    ASSERT_TRUE(eventually([&] { return compiledWith("3333"); }));
    EXPECT_FALSE(tuner.isForThisVersion());
}

}  // namespace
}  // namespace warpglass::views
