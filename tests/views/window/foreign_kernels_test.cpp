// PTX and CUDA in the window.
#include <QPlainTextEdit>

#include "core/debug/replay.h"
#include "core/debug/watch.h"
#include "core/device/child_process.h"
#include "core/device/worker.h"
#include "tests/views/window/window_fixture.h"
#include "views/code/foreign_cuda_view.h"
#include "views/code/listing.h"

namespace warpglass::views {
namespace {

constexpr const char* addingSource = "def adding(x):\n    value = x[tid] + tid\n    x[tid] = value\n";
constexpr const char* addingPtx = R"(.version 8.0 .target sm_80 .address_size 64
.entry adding(.param .u64 x) .reqntid 32 {
    .reg .b32 %r<3>; .reg .b64 %d<2>;
    .loc 1 2 4
    ld.param.u64 %d0, [x]; mov.u32 %r1, %tid.x; mad.wide.u32 %d1, %r1, 4, %d0;
    ld.global.u32 %r2, [%d1]; add.u32 %r2, %r2, %r1;
    .loc 1 3 4
    st.global.u32 [%d1], %r2;
}
.file 1 "adding.py"
)";

class ForeignKernels : public WindowTest {
protected:
    QString ptxPath() const { return folder + "/adding.ptx"; }

    void openPtx() {
        write(folder + "/adding.py", addingSource);
        write(ptxPath(), addingPtx);
        start();
        ASSERT_TRUE(window->openFile(ptxPath()));
        settle();
    }

    // Saves the draft in the dialog that `act` brings up, with a piece of it replaced.
    void savingLaunch(const std::function<void()>& act, const QString& piece, const QString& replacement) {
        QTimer user;
        QObject::connect(&user, &QTimer::timeout, [&] {
            if (auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget())) {
                auto* text = dialog->findChild<QPlainTextEdit*>();
                text->setPlainText(text->toPlainText().replace(piece, replacement));
                dialog->accept();
            }
        });
        user.start(1);
        act();
        settle();
        settle();
    }

    void writeLaunch() {
        savingLaunch([this] { choose("Write a Launch…"); }, "float32", "int32");
    }
};

TEST_F(ForeignKernels, PtxShowsItsSourceAndRunsOnceItHasALaunch) {
    openPtx();
    EXPECT_EQ(editor().text(), addingSource);
    EXPECT_FALSE(session().canRun());
    writeLaunch();
    ASSERT_TRUE(session().canRun());
    const Listing listing = ptxListing(*session().report()->foreign);
    EXPECT_THAT(listing.rows.at(listing.heartOf(3).value().firstRow + 1).text.toStdString(),
                testing::HasSubstr("st.global"));
    EXPECT_TRUE(session().estimate().has_value());
    EXPECT_FALSE(window->action("export.cu")->isEnabled());
    session().run();
    settle();
    EXPECT_EQ(value_of(session().lastRun().run->tensors.at(0), 7), 7);
}

TEST_F(ForeignKernels, NeitherThePtxNorItsSourceIsWrittenOver) {
    openPtx();
    type(1, 1, "typed");
    EXPECT_TRUE(window->document()->saveTo(ptxPath()));
    EXPECT_EQ(read(ptxPath()), addingPtx);
    EXPECT_EQ(read(folder + "/adding.py"), addingSource);
    QFile::remove(ptxPath());
    window->document()->checkDisk();
    EXPECT_FALSE(window->document()->isModified());
}

TEST_F(ForeignKernels, StepsByLinesOfTheSourceAndWatchesRegisters) {
    openPtx();
    writeLaunch();
    debug::Replay replay(debug::prepare(session().report(), {}), {}, {});
    const debug::Snapshot second =
        replay.step(replay.start(), debug::Stride::statement, debug::Direction::forwards, {}, {});
    EXPECT_EQ(second.status(0).line, 3);
    EXPECT_EQ(debug::Watch("r2 + 1").text(second, 9), "10");
    EXPECT_THAT(second.values_of(9), testing::Contains(testing::Field(&debug::NamedValues::name, "%r2")));
}

TEST_F(ForeignKernels, CudaOffersItsKernelsAndThenOpensInTheEditor) {
    if (find_machine().nvrtc.missing || !sibling_program("warpglass-clang")) {
        GTEST_SKIP() << "NVRTC or clang's libraries are not installed";
    }
    write(folder + "/k.cu", "__global__ void fill(short* out, int step) { out[threadIdx.x] = step; }\n");
    start();
    ASSERT_TRUE(window->openFile(folder + "/k.cu"));
    settle();
    savingLaunch([this] { click(*window->findChild<ForeignCudaView*>(), "Write a Launch…"); },
                 R"("int32": 1)", R"("int32": 5)");
    ASSERT_NE(window->document(), nullptr);
    EXPECT_EQ(window->tabs().count(), 1);
    session().run();
    settle();
    const Tensor& out = session().lastRun().run->tensors.at(0);
    EXPECT_EQ(out.dtype, DType::int16);
    EXPECT_EQ(value_of(out, 127), 5);
}

}  // namespace
}  // namespace warpglass::views
