#include "views/speed/speed_panel.h"

#include <gmock/gmock.h>

#include <QTest>
#include <QTreeWidget>
#include <algorithm>

#include <QToolButton>
#include "views/session/session.h"
#include "views/speed/timeline_chart.h"

namespace warpglass::views {
namespace {

constexpr const char* spacedRead = R"(import tilelang.language as T
@T.prim_func
def main(X: T.Tensor((1 << 24, 16), "float32"), Y: T.Tensor((1 << 24,), "float32")):
    with T.Kernel(1 << 16, threads=256) as block:
        at = block * 256 + T.get_thread_binding()
        Y[at] = X[at, 0]
)";

constexpr const char* conflicting = R"(import tilelang.language as T
@T.prim_func
def main(X: T.Tensor((33, 64), "float32"), Y: T.Tensor((2112, 256), "float32")):
    with T.Kernel(2112, threads=256) as block:
        table = T.alloc_shared((33, 64), "float32")
        thread, total = T.get_thread_binding(), T.alloc_var("float32", 0)
        T.copy(X, table)
        for step in T.serial(256):
            total += table[thread % 32, step * 3 % 64]
        Y[block, thread] = total
)";

struct Shown {
    explicit Shown(const char* source, Toolchain toolchain = realToolchain())
        : session(std::move(toolchain)) {
        panel.show();
        session.open("kernel.py", source);
        settle();
    }

    void settle() {
        EXPECT_TRUE(QTest::qWaitFor([&] { return !session.isBusy() && !panel.isBusy(); }));
    }

    Session session;
    Selection selection;
    SpeedPanel panel{session, selection};
};

TEST(SpeedPanel, RanksTheFindingsAndSharesTheSelection) {
    Shown shown(spacedRead);
    auto* lines = shown.panel.findChild<QTreeWidget*>();
    ASSERT_GT(lines->topLevelItemCount(), 1);
    EXPECT_THAT(lines->topLevelItem(1)->text(2).toStdString(),
                testing::HasSubstr("uses 13% of the 32 sectors"));
    lines->setCurrentItem(lines->topLevelItem(1));
    EXPECT_EQ(shown.selection.current().line, 6);
    EXPECT_EQ(std::ranges::count(shown.session.diagnostics(), Code::bottleneck, &Diagnostic::code), 1);
}

TEST(SpeedPanel, AFixGoesToTheEditor) {
    Shown shown(conflicting);
    std::string edit;
    QObject::connect(&shown.session, &Session::fixRequested,
                     [&](const Fix& fix) { edit = fix.edits.at(0).text; });
    const auto buttons = shown.panel.findChild<QTreeWidget*>()->findChildren<QToolButton*>();
    ASSERT_FALSE(buttons.empty());
    buttons.front()->click();
    EXPECT_TRUE(QTest::qWaitFor([&] { return edit.find("annotate_layout") != std::string::npos; }));
}

TEST(SpeedPanel, TheMeasuredTimelineStaysWithItsVersion) {
    Toolchain toolchain = realToolchain();
    toolchain.profile = [](const Report&, const RunOptions&) {
        return profile::Profile{.timeline = {{{verbatim("warp 0"), {{0, 100, 6}}}}, 1e9}};
    };
    Shown shown(spacedRead, toolchain);
    const auto* chart = shown.panel.findChild<TimelineChart*>();
    shown.panel.measure();
    shown.settle();
    EXPECT_EQ(chart->parts().size(), 2);
    shown.session.compile(conflicting);
    shown.settle();
    EXPECT_EQ(chart->parts().size(), 1);
}

}  // namespace
}  // namespace warpglass::views
