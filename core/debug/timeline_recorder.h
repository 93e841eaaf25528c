// Builds the timeline as a block runs.
#pragma once

#include <map>
#include <string>

#include "core/debug/execution.h"
#include "core/debug/timeline.h"

namespace warpglass::debug {

class TimelineRecorder {
public:
    TimelineRecorder(const Execution& execution, size_t most_bars);

    void touched(const Touch& touch);
    void advanced();  // after each tick
    Timeline finish() &&;

private:
    // A copy in flight.
    struct CopyKey {
        int site = 0;
        int array = 0;
        int stage = 0;

        auto operator<=>(const CopyKey&) const = default;
    };

    struct Open {
        std::optional<Bar> statement;
        std::optional<Bar> wait;
        std::map<CopyKey, Bar> copies;
        std::map<machine::Time, Bar> multiplies;  // by group
    };

    void add(int row, Activity activity, const Bar& bar);
    int subject(const Message& message);
    void close_copy(int warp, const CopyKey& key);
    void follow_statement(const Tick& tick);
    void follow_instruction(const machine::Warp& warp, const machine::Operation& operation);
    void follow_multiplies(const machine::Warp& warp);
    void follow_waits();
    void follow_phases();

    const Execution& execution_;
    size_t most_bars_;
    size_t bars_ = 0;
    Timeline timeline_;
    int64_t round_ = 0;  // of the tick that is being made
    int stage_read_ = -1;
    std::vector<Open> open_;   // for each warp
    std::vector<Bar> phases_;  // for each mbarrier
    std::map<std::string, int> subjects_;
};

}  // namespace warpglass::debug
