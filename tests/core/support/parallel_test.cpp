#include "core/support/parallel.h"

#include <gmock/gmock.h>
#include <sched.h>

#include <latch>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace warpglass {
namespace {

TEST(InParallel, DoesEachPieceOnce) {
    std::vector<int> calls(1000);
    in_parallel(calls.size(), 4, [&](size_t index) { ++calls[index]; });
    EXPECT_THAT(calls, testing::Each(1));
}

TEST(InParallel, ThrowsTheFaultOfTheLowestPieceAndStartsNoMore) {
    std::latch started(3);
    const auto fail = [&](size_t index) {
        ASSERT_LT(index, 3U);
        started.arrive_and_wait();
        throw std::runtime_error(std::to_string(index));
    };
    EXPECT_THAT([&] { in_parallel(100, 3, fail); }, testing::ThrowsMessage<std::runtime_error>("0"));
}

TEST(UsableCores, FollowTheAffinity) {
    std::jthread([] {
        cpu_set_t one{};
        CPU_SET(sched_getcpu(), &one);
        ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
        EXPECT_EQ(usable_cores(), 1);
    }).join();
}

}  // namespace
}  // namespace warpglass
