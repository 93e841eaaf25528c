#include "views/tuning/tuning_panel.h"

#include <gmock/gmock.h>

#include <QAbstractItemModelTester>
#include <QTest>
#include <QThread>
#include <QToolButton>

#include "views/panel/notice_bar.h"
#include "views/tuning/knobs_model.h"
#include "views/tuning/ranking_model.h"
#include "views/tuning/search_chart.h"

namespace warpglass::views {
namespace {

using testing::HasSubstr;
using tune::Standing;

constexpr const char* clearing = R"(import tilelang.language as T
def clear(n=8192, tile=256, threads=128):
    @T.prim_func
    def main(B: T.Tensor((n,), "int32")):
        with T.Kernel(n // tile, threads=threads) as block:
            for i in T.Parallel(tile):
                B[block * tile + i] = 0
    return main
)";

class TuningPanelTest : public testing::Test {
protected:
    void SetUp() override {
        panel.tuner().setSearch([this](const std::string& source, const tune::TuneOptions& options) {
            return search(source, options);
        });
        panel.resize(1000, 260);
        panel.show();
        session.open("kernel.py", clearing);
        settle();
    }

    // The start, a wrong candidate, and one that is twice as fast.
    tune::Tuning search(const std::string& source, const tune::TuneOptions& options) {
        tune::Tuning tuning{.space = plan_space(source, options.compile, options.space),
                            .workers = {{.device = "Test GPU"}},
                            .start = 0,
                            .winner = 2};
        tuning.candidates = {{.values = {{"tile", "256"}, {"threads", "128"}},
                              .standing = Standing::timed,
                              .quick_seconds = 2e-4},
                             {.values = {{"tile", "64"}, {"threads", "64"}},
                              .standing = Standing::wrong,
                              .reason = Diagnostic{.message = verbatim("It differs.")}},
                             {.values = {{"tile", "1024"}, {"threads", "128"}},
                              .standing = Standing::timed,
                              .quick_seconds = 1e-4}};
        options.changed(tuning);
        while (holding && !options.progress.cancelled()) {
            QThread::msleep(1);
        }
        tuning.stopped = options.progress.cancelled();
        return tuning;
    }

    void settle() {
        ASSERT_TRUE(QTest::qWaitFor([&] { return !session.isBusy() && !panel.isBusy(); }, 60000));
    }

    void startAndHold() {
        holding = true;
        panel.start();
        ASSERT_TRUE(QTest::qWaitFor([&] { return panel.tuner().tuning() != nullptr; }, 60000));
    }

    NoticeBar& notice() const { return *static_cast<NoticeBar*>(panel.findChild<QWidget*>("tuningNotice")); }

    void choose(const QString& title) {
        for (QAbstractButton* button : notice().findChildren<QAbstractButton*>()) {
            if (button->text() == title) {
                button->click();
                return settle();
            }
        }
        ADD_FAILURE() << "no choice " << title.toStdString();
    }

    std::atomic<bool> holding = false;
    Session session{realToolchain()};
    Selection selection;
    TuningPanel panel{session, selection};
    const Settings winner{{"tile", "1024"}};
};

TEST_F(TuningPanelTest, ValuesCanBeGivenAndKept) {
    KnobsModel& model = *panel.findChild<KnobsModel*>();
    const QAbstractItemModelTester tester(&model);
    ASSERT_EQ(model.rowCount(), 2);
    EXPECT_EQ(panel.status(), "36 candidates");
    model.setData(model.index(0, 1), "512, 256", Qt::EditRole);
    model.setData(model.index(1, 0), Qt::Unchecked, Qt::CheckStateRole);
    settle();
    EXPECT_EQ(model.index(0, 1).data(), "256 512");
    EXPECT_EQ(panel.status(), "2 candidates");
    model.setData(model.index(0, 0), Qt::Unchecked, Qt::CheckStateRole);
    settle();
    EXPECT_THAT(panel.status().toStdString(), HasSubstr("is fixed"));
}

TEST_F(TuningPanelTest, TheWinnerGoesToTheParametersAndCanBeUndone) {
    RankingModel& ranking = *panel.findChild<RankingModel*>();
    const QAbstractItemModelTester tester(&ranking);
    panel.start();
    settle();
    EXPECT_EQ(session.options().settings, winner);
    EXPECT_THAT(notice().text().toStdString(), HasSubstr("2.00 times"));
    EXPECT_EQ(ranking.index(0, 1).data(), "1024");
    EXPECT_EQ(ranking.index(2, 3).data(), "It differs.");
    const SearchChart& chart = *panel.findChild<SearchChart*>();
    const auto height = [&](size_t candidate) {
        return chart.placeOf(1)->y() - chart.placeOf(candidate)->y();
    };
    EXPECT_NEAR(height(2) / height(0), 2, 1e-9);
    choose("Undo");
    EXPECT_TRUE(session.options().settings.empty());
}

TEST_F(TuningPanelTest, AStoppedSearchOffersItsBest) {
    startAndHold();
    panel.findChild<QToolButton*>("tuneButton")->click();
    settle();
    EXPECT_TRUE(session.options().settings.empty());
    choose("Use It");
    EXPECT_EQ(session.options().settings, winner);
}

TEST_F(TuningPanelTest, AnotherFileNeverGetsTheWinner) {
    startAndHold();
    session.open("other.py", clearing);
    holding = false;
    settle();
    EXPECT_TRUE(session.options().settings.empty());
    EXPECT_FALSE(panel.tuner().apply(2));
    EXPECT_THAT(notice().text().toStdString(), HasSubstr("tile=1024"));
}

}  // namespace
}  // namespace warpglass::views
