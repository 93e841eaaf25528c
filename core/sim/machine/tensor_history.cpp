#include "core/sim/machine/tensor_history.h"

#include <algorithm>
#include <utility>

namespace warpglass::machine {

int64_t PagedShadow::size_bytes() const {
    constexpr int64_t map_entry_bytes = 40;
    return shadow_.size_bytes() + (slots() * (int64_t{sizeof(Page)} + map_entry_bytes));
}

int PagedShadow::find(int64_t page) const {
    const auto found = slots_.find(page);
    return found == slots_.end() ? -1 : found->second;
}

int PagedShadow::open(int64_t page) {
    pages_.push_back({.number = page});
    shadow_.grow_to(int64_t{slots()} * page_bytes);
    return slots_[page] = slots() - 1;
}

void PagedShadow::replace(int slot, int64_t page) {
    shadow_.forget(int64_t{slot} * page_bytes, page_bytes);
    slots_.erase(pages_[slot].number);
    slots_[page] = slot;
    pages_[slot] = {.number = page};
}

void PagedShadow::clear() {
    shadow_.forget(0, int64_t{slots()} * page_bytes);
    pages_.clear();
    slots_.clear();
}

void PagedShadow::record(int slot, const Accessor& accessor, int64_t byte, int count, uint32_t unchanged,
                         std::vector<Conflict>& conflicts) {
    const int64_t offset = byte & (page_bytes - 1);
    const uint64_t bits = ((uint64_t{1} << count) - 1) << (offset % 64);
    Footprint& footprint = pages_[slot].footprint;
    footprint.plain[offset / 64] |= accessor.is_plain() ? bits : 0;
    footprint.writes[offset / 64] |= accessor.kind == AccessKind::load ? 0 : bits;

    const int64_t address = (int64_t{slot} * page_bytes) + offset;
    const size_t known = conflicts.size();
    shadow_.record(accessor, address, count, unchanged, conflicts);
    for (size_t index = known; index < conflicts.size(); ++index) {
        conflicts[index].byte += byte - address;
    }
}

TensorHistory::TensorHistory(const Program& program, const std::vector<Tensor>& tensors)
    : sites_(program.sites), watched_(sites_) {
    int64_t pages = 0;
    for (int tensor = 0; tensor < std::ssize(tensors); ++tensor) {
        first_pages_.push_back(pages);
        pages += program.writes_tensor(tensor) ? ceil_div(std::ssize(tensors[tensor].bytes), page_bytes) : 0;
    }
    states_.resize(pages, State::wanted);
    contested_.resize(pages);
}

void TensorHistory::set_budgets(int64_t watched_bytes, int64_t block_bytes) {
    budget_ = watched_bytes;
    block_budget_ = block_bytes;
}

int TensorHistory::watch(int64_t page, std::unique_lock<std::mutex>& lock) {
    if (full_ && states_[page] != State::watched) {
        return -1;
    }
    if (!lock) {
        lock = std::unique_lock(mutex_);
    }
    if (states_[page] != State::wanted || full_) {
        return states_[page] == State::watched ? watched_->find(page) : -1;
    }
    states_[page] = State::watched;
    const int slot = watched_->open(page);
    full_ = watched_->size_bytes() >= budget_;
    return slot;
}

void TensorHistory::add_footprint(int64_t page, const Footprint& footprint) {
    const std::scoped_lock lock(footprints_mutex_);
    footprints_.resize(states_.size());
    Footprint& all = footprints_[page];
    for (size_t word = 0; word < all.plain.size(); ++word) {
        const uint64_t both =
            (all.plain[word] | all.writes[word]) & (footprint.plain[word] | footprint.writes[word]);
        all.plain[word] |= footprint.plain[word];
        all.writes[word] |= footprint.writes[word];
        if ((both & all.plain[word] & all.writes[word]) != 0) {
            contested_[page] = true;
        }
    }
}

bool TensorHistory::is_unsettled() const {
    for (size_t page = 0; page < states_.size(); ++page) {
        if (contested_[page] && states_[page] != State::settled) {
            return true;
        }
    }
    return false;
}

void TensorHistory::start_round(bool again) {
    for (size_t page = 0; page < states_.size(); ++page) {
        State& state = states_[page];
        if (state == State::watched) {
            state = again ? State::wanted : State::settled;
        } else if (state != State::settled && (contested_[page] || !again)) {
            state = contested_[page] ? State::wanted : State::unwatched;
        }
    }
    watched_.emplace(sites_);
    full_ = false;
    footprints_.clear();
    contested_.assign(contested_.size(), false);
}

int OwnHistory::slot_of(int64_t page) {
    if (const int slot = pages_.find(page); slot >= 0) {
        return slot;
    }
    if (pages_.slots() < most_slots_) {
        const int slot = pages_.open(page);
        if (slot >= peak_slots_ && pages_.size_bytes() >= launch_->block_budget()) {
            most_slots_ = pages_.slots();
        }
        return slot;
    }
    const int slot = std::exchange(oldest_, (oldest_ + 1) % most_slots_);
    launch_->add_footprint(pages_.page_in(slot), pages_.footprint_in(slot));
    pages_.replace(slot, page);
    return slot;
}

void OwnHistory::end_block() {
    for (int slot = 0; slot < pages_.slots(); ++slot) {
        launch_->add_footprint(pages_.page_in(slot), pages_.footprint_in(slot));
    }
    peak_slots_ = std::max(peak_slots_, pages_.slots());
    pages_.clear();
    oldest_ = 0;
}

}  // namespace warpglass::machine
