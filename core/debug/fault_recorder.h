// Notes the faults of a block as it runs, then finds their other sides.
#pragma once

#include <map>

#include "core/debug/element_map.h"
#include "core/debug/fault.h"

namespace warpglass::debug {

class FaultRecorder {
public:
    explicit FaultRecorder(Execution& execution)
        : execution_(execution), elements_(execution), last_arrays_(execution.program().sites.size()) {}

    void touched(const Touch& touch);
    void advanced();  // after each tick

    // Once the block has finished. It runs the block again from `start` where it must look back, and asks the
    // reference about what only that can tell. The faults are in the order of time.
    std::vector<Fault> finish(const State& start, const Progress& progress) &&;

private:
    struct Event {
        Moment moment;
        int warp = 0;
        int line = 0;
    };

    struct UnwrittenRead {
        Touch touch;
        Moment moment;
    };

    void note_race(const machine::Race& race);
    void note_stop();
    void add_waits(Fault& fault) const;
    void add_declaration(Fault& fault) const;
    void find_earlier_accesses(const State& start, const Progress& progress);
    void ask_reference(const State& start, const Progress& progress);
    bool place_unwritten_read(Fault& fault);
    void place_statement(Fault& fault, const State& start, const Progress& progress);
    Witness access_of(const machine::Stamp& stamp, int64_t byte) const;
    Witness instruction_of(const Event& event) const;

    Execution& execution_;
    ElementMap elements_;
    std::vector<int> last_arrays_;  // by site
    std::vector<Fault> faults_;
    size_t races_seen_ = 0;
    std::map<size_t, machine::Conflict> unplaced_;  // by fault: its earlier access
    std::vector<Touch> unwritten_now_;
    std::map<int, UnwrittenRead> unwritten_;        // the first of each site
    std::map<std::pair<int, int>, Event> on_line_;  // by warp and line: its last instruction there
    std::map<int, Event> arrivals_;                 // by mbarrier: the last
    std::map<int, Event> ends_;                     // by warp
};

// The name by which `list_buffers` knows the element's buffer.
std::optional<Spot> spot_of(const Setting& setting, const std::optional<Element>& element);

}  // namespace warpglass::debug
