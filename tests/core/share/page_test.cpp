#include "core/share/page.h"

#include <gmock/gmock.h>

#include <fstream>

#include "core/inspect/buffer_facts.h"
#include "core/share/html.h"
#include "tests/core/device/scratch_folder.h"
#include "tests/core/share/browser.h"

namespace warpglass::share {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const std::string attack = "</script></title><img src=x onerror='window.broken=1'><!--";
const std::string source = R"(import tilelang.language as T
def tile(M=16, N=8, K=64, threads=32, label=""):
    @T.prim_func
    def main(A: T.Tensor((M, K), "float16"), B: T.Tensor((N, K), "float16"), C: T.Tensor((M, N), "float32")):
        with T.Kernel(1, threads=threads):
            a, b = T.alloc_shared((M, K), "float16"), T.alloc_shared((N, K), "float16")
            acc = T.alloc_fragment((M, N), "float32")
            T.copy(A, a)
            T.copy(B, b)
            T.gemm(a, b, acc, transpose_B=True, clear_accum=True)  # )" +
                           attack + R"(
            T.copy(acc, C)
    return main
)";

Report compiled(Settings settings = {}, Arch arch = Arch::sm_80) {
    return compile(source, {.settings = std::move(settings), .arch = arch});
}

TEST(Html, LetsNoTextBecomeMarkupOrHide) {
    EXPECT_EQ(Html::text("<a b=\"c\">&é").markup(), "&lt;a b=&quot;c&quot;&gt;&amp;é");
    EXPECT_EQ(Html::text("\xff\x1b["
                         "\xe2\x80" +
                         std::string("\xae\t"))
                  .markup(),
              "��[�\t");
    EXPECT_EQ(Html::prose("`<b>` and `").markup(), "<code>&lt;b&gt;</code> and `");
}

TEST(Page, HoldsEveryPartAndNoFolder) {
    const Report report = compiled({{"K", "32"}, {"label", "\"it's; bad\""}});
    const RunReport run = run_kernel(report, {.on = Place::sim});
    const std::string page = page_of(report, &run, {.file_name = "/home/someone/tile.py"});
    for (const char* part :
         {"T.alloc_fragment", "✓ mma.sync.aligned.m16n8k16", "__global__", "Matches the source", "0 of 128",
          "warpglass-cli run tile.py --arch sm_80 --kernel tile --set K=32 --set 'label="}) {
        EXPECT_THAT(page, HasSubstr(part));
    }
    EXPECT_THAT(page, Not(HasSubstr("someone")));
    EXPECT_THAT(page, Not(HasSubstr("<img")));
}

TEST(Page, OfAFailedCompileHasItsErrorAndFix) {
    const std::string page = page_of(compiled({{"K", "20"}}), nullptr, {});
    EXPECT_THAT(page, testing::AllOf(HasSubstr("gemm-k"), HasSubstr("Fix: "), HasSubstr("was not run")));
    EXPECT_THAT(page_of(compile("def (\xff", {}), nullptr, {}), HasSubstr("syntax"));
}

TEST(Page, OfAWrongRunShowsTheWrongValues) {
    const Report report = compiled();
    RunReport run = run_kernel(report, {.on = Place::sim});
    run.judgement.tensors.at(0).elements.set((3 * 8) + 5, ElementVerdict::wrong);
    run.judgement.tensors.at(0).wrong = 1;
    EXPECT_THAT(page_of(report, &run, {}),
                testing::AllOf(HasSubstr("C[3, 5]"), HasSubstr("d=\"M5 3h1v1h-1z\"")));
}

TEST(Page, StaysSmallForLargeTiles) {
    const Report report =
        compiled({{"M", "256"}, {"N", "128"}, {"K", "128"}, {"threads", "256"}}, Arch::sm_90a);
    ASSERT_TRUE(report.ok());
    EXPECT_LT(page_of(report, nullptr, {}).size(), 250000U);
}

class InChromium : public testing::Test {
protected:
    void SetUp() override {
        if (!browser.is_installed()) {
            GTEST_SKIP() << "chromium is not installed";
        }
    }

    void open(const Report& report, const std::string& name) {
        std::ofstream(folder / "page.html") << page_of(report, nullptr, {.file_name = name});
        browser.open(folder / "page.html");
    }

    void await_picture() {
        browser.evaluate(
            "canvas.scrollIntoView({block: 'center'});"
            "new Promise(function wait(done) { setTimeout(() => shown ? requestAnimationFrame(done) : "
            "wait(done), 20); })");
    }

    std::string tip_at(int row, int column) {
        await_picture();
        const Browser::Json point = browser.evaluate(
            "((origin, [x, y, across, down]) => [origin.left + x + across / 2, origin.top + y + down / 2])"
            "(canvas.getBoundingClientRect(), shown.box(cellAt(" +
            std::to_string(row) + ", " + std::to_string(column) + ")))");
        browser.call("Input.dispatchMouseEvent", {{"type", "mouseMoved"}, {"x", point[0]}, {"y", point[1]}});
        return browser.evaluate("tip.hidden ? '' : tip.innerText");
    }

    std::string background() { return browser.evaluate("getComputedStyle(document.body).backgroundColor"); }

    ScratchFolder folder;
    Browser browser{folder / "profile"};
};

// One test, because a browser is slow to start.
TEST_F(InChromium, APageHoversFollowsLinesChangesThemeAndRunsNothingOfAStrangers) {
    const Report report = compiled({{"label", '"' + attack + '"'}});
    open(report, "\"><img src=x onerror='window.broken=1'>.py");
    EXPECT_EQ(tip_at(9, 3), "acc[9, 3]\nthread 5 (warp 0, lane 5)\nregister 3");

    browser.evaluate("document.querySelector('.python > [data-line=\"8\"]').click()");
    const BufferView tile = view_buffer(report, "a");
    EXPECT_EQ(tip_at(3, 9), "a[3, 9]\n" + render(holders_of(tile, (3 * 64) + 9, 0)) + "\nbyte 418, bank 8");
    EXPECT_THAT(
        browser.evaluate("all('.cuda > .chosen').map((line) => line.innerText).join()").get<std::string>(),
        HasSubstr("T.copy(A, a)"));
    EXPECT_EQ(browser.evaluate("all('.python > div').map((line) => line.textContent + '\\n').join('')"),
              source);

    for (const auto& [scheme, colour] :
         {std::pair{"light", "rgb(244, 245, 248)"}, {"dark", "rgb(21, 23, 28)"}}) {
        browser.call("Emulation.setEmulatedMedia",
                     {{"features", {{{"name", "prefers-color-scheme"}, {"value", scheme}}}}});
        EXPECT_EQ(background(), colour);
    }
    browser.evaluate("byId('theme').click()");
    EXPECT_EQ(background(), "rgb(244, 245, 248)");

    EXPECT_EQ(
        browser.evaluate("[window.broken ?? 0, document.images.length, document.scripts.length].join()"),
        "0,0,2");
    EXPECT_THAT(browser.events("Network.requestWillBeSent"), testing::ElementsAre(HasSubstr("page.html")));
    EXPECT_THAT(browser.events("Runtime.exceptionThrown"), IsEmpty());
    EXPECT_THAT(browser.events("Log.entryAdded"), IsEmpty());

    open(compile("def (", {}), "broken.py");
    EXPECT_EQ(browser.evaluate("all('.has-error').length"), 1);
    EXPECT_THAT(browser.events("Runtime.exceptionThrown"), IsEmpty());
}

}  // namespace
}  // namespace warpglass::share
