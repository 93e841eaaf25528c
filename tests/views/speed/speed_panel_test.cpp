#include "views/speed/speed_panel.h"

#include <gmock/gmock.h>

#include <QTest>
#include <QTreeWidget>
#include <algorithm>

#include "views/session/session.h"

namespace warpglass::views {
namespace {

constexpr const char* spacedRead = R"(import tilelang.language as T
@T.prim_func
def main(X: T.Tensor((1 << 24, 16), "float32"), Y: T.Tensor((1 << 24,), "float32")):
    with T.Kernel(1 << 16, threads=256) as block:
        at = block * 256 + T.get_thread_binding()
        Y[at] = X[at, 0]
)";

TEST(SpeedPanel, RanksTheLinesAndSharesTheSelection) {
    Session session(realToolchain());
    Selection selection;
    SpeedPanel panel(session, selection);
    panel.show();
    session.open("spaced.py", spacedRead);
    ASSERT_TRUE(QTest::qWaitFor([&] { return !session.isBusy() && !panel.isBusy(); }));
    auto* lines = panel.findChild<QTreeWidget*>();
    ASSERT_GT(lines->topLevelItemCount(), 0);
    EXPECT_THAT(lines->topLevelItem(0)->text(2).toStdString(), testing::HasSubstr("uses 6% of the bytes"));
    lines->setCurrentItem(lines->topLevelItem(0));
    EXPECT_EQ(selection.current().line, 6);
    EXPECT_EQ(std::ranges::count(session.diagnostics(), Code::bottleneck, &Diagnostic::code), 1);
}

}  // namespace
}  // namespace warpglass::views
