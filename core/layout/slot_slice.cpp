#include "core/layout/slot_slice.h"

#include "core/ir/index.h"

namespace warpglass {
namespace {

// A register that is chosen at run time would move the fragment to memory.
bool is_constant_once_unrolled(const Expr& offset, const std::set<Var>& unrolled) {
    bool is_known = true;
    for_each_node(offset, [&](const Expr& node) {
        is_known = is_known && (!node->variable || unrolled.contains(node->variable));
    });
    return is_known;
}

}  // namespace

SlotSlice::SlotSlice(const Partition& partition, const std::set<Var>& unrolled) : layout_(partition.layout) {
    for (const Digit& digit : layout_.slots) {
        Expr& value = pinned_.emplace_back();
        if (!partition.anchor || digit.axis == Digit::replica) {
            continue;
        }
        const auto& [variable, offset] = partition.anchor_axes[digit.axis];
        if (variable < 0 && is_constant_once_unrolled(offset, unrolled)) {
            value = simplify(offset / digit.stride % digit.extent);
        }
    }
}

int SlotSlice::count() const {
    int count = 1;
    for (size_t at = 0; at < pinned_.size(); ++at) {
        count *= pinned_[at] ? 1 : layout_.slots[at].extent;
    }
    return count;
}

int SlotSlice::run() const {
    return !pinned_.empty() && pinned_.front() ? 1 : run_of(layout_);
}

Expr SlotSlice::slot(const Expr& position) const {
    if (count() == layout_.slot_count()) {
        return position;
    }
    Expr slot = integer(0);
    Expr rest = position;
    int64_t place = 1;
    for (size_t at = 0; at < pinned_.size(); place *= layout_.slots[at++].extent) {
        const int extent = layout_.slots[at].extent;
        slot = slot + (pinned_[at] ? pinned_[at] : rest % extent) * place;
        rest = pinned_[at] ? rest : rest / extent;
    }
    return simplify(slot);
}

}  // namespace warpglass
