// Follows the bits of one buffer through shifts, masks and ors, beside the walk that traces its accesses.
// That shows the fields that an author packs into integers by hand.
#pragma once

#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include <functional>
#include "core/layout/access_trace.h"
#include "core/layout/bit_origins.h"
#include "core/layout/warp_values.h"

namespace warpglass {

class FieldTracker {
public:
    using IsTraced = std::function<bool(const BufferRef&)>;

    FieldTracker(const thread::Kernel& kernel, IsTraced is_traced, const WarpValues& values);

    // Whether the statement itself may move bits that matter.
    bool concerns(const thread::Statement& statement) const;

    void begin_warp(int first_thread);
    // `site` is the access that its loads and stores belong to. `last_barrier` is null if its lanes may not
    // run it.
    void execute(const thread::Statement& statement, Span site, LaneMask lanes, const void* last_barrier);

    const std::vector<FieldUse>& uses() const { return uses_; }

private:
    using Values = std::vector<BitOrigins>;  // for each lane

    struct Source {
        Span site;
        int64_t bit_offset = -1;  // negative unless it was loaded from the traced buffer
        int bits = 0;
    };

    bool carries(const Expr& expr) const;
    bool is_carrier(const BufferRef& buffer) const;
    bool adopt(const thread::Statement& statement);
    BitOrigins fresh(const Expr& expr);
    Values evaluate(const Expr& expr, LaneMask lanes);
    Values compute(const Expr& expr, LaneMask lanes);
    Values read(const BufferRef& buffer, const LaneValues& index, int64_t skip, int width, LaneMask lanes);
    void write(const BufferRef& buffer, const LaneValues& index, int64_t skip, int width,
               const Values& values, LaneMask lanes);
    void note_write(const BitOrigins& value, int64_t bit_offset, int width, int lane);
    void consume(const BitOrigins& value, int lane);
    void consume(const Values& values, LaneMask lanes);
    void move(const thread::Move& move, LaneMask lanes);
    void consume_registers(const BufferRef& buffer, LaneMask lanes);

    IsTraced is_traced_;
    const WarpValues& values_;
    std::set<const void*> carriers_;  // variables, and the owners of registers
    std::vector<FieldUse> uses_;

    int first_thread_ = 0;
    std::vector<Source> sources_;
    std::unordered_map<const Variable*, Values> variables_;
    std::map<const Buffer*, std::array<std::vector<BitOrigin>, warp_size>> registers_;
    std::set<const Buffer*> picked_;  // registers that hold what a mask or a shift made

    Span site_;
    const void* last_barrier_ = nullptr;
    LaneMask merging_ = 0;  // the lanes that have ored something into the element's old value
    std::array<int64_t, warp_size> stored_at_{};  // where it stores to the traced buffer, or -1
};

}  // namespace warpglass
