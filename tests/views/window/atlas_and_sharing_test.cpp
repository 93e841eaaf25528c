#include <QAction>
#include <QPushButton>

#include "tests/views/window/window_fixture.h"
#include "views/atlas/atlas_page.h"

namespace warpglass::views {
namespace {

using testing::HasSubstr;

TEST_F(WindowTest, TheAtlasOpensWithNoFileAndItsKernelLinksBackToItsRow) {
    start();
    const QWidget* welcome = window->page();
    press(Qt::Key_A, Qt::ControlModifier | Qt::ShiftModifier);
    auto* page = named<AtlasPage>("Atlas");
    press(Qt::Key_Escape);
    EXPECT_EQ(window->page(), welcome);

    const char* const opcode = "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64";
    session().requestAtlas(opcode);
    named<QPushButton>("Open as Kernel")->click();
    settle();
    EXPECT_EQ(window->page(), &window->workbench());
    EXPECT_THAT(session().latest()->cuda.text, HasSubstr(opcode));

    page->showEntry("ldmatrix");
    window->workbench().panel("path")->setFocus();
    press(Qt::Key_F12);
    ASSERT_EQ(window->page(), page);
    EXPECT_EQ(page->row()->opcode, opcode);
}

TEST_F(WindowTest, SharingWritesTheUnsavedTextWithResultsAndNeverOverTheSource) {
    open();
    type(1, 1, "#unsaved ");
    press(Qt::Key_Return);
    const auto shareTo = [this](const QString& target) {
        saveThrough("share", target);
        return window->notice().text().toStdString();
    };
    EXPECT_THAT(shareTo(folder + "/tile.html"), HasSubstr("Wrote"));
    EXPECT_THAT(read(folder + "/tile.html").toStdString(),
                testing::AllOf(HasSubstr("#unsaved"), HasSubstr("Matches the source exactly")));
    EXPECT_THAT(shareTo("/proc/tile.html"), HasSubstr("not written"));
    EXPECT_THAT(shareTo(path()), HasSubstr("own file"));
    EXPECT_EQ(read(path()), tileKernel);
}

}  // namespace
}  // namespace warpglass::views
