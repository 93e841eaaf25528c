// The history of the tensors that a launch writes, in bounded memory.
//
// A byte's full history takes up to 45 bytes, so the blocks share one only for as many pages as a budget
// allows: the watched ones. On any other page each block keeps its own, which finds the races within it, and
// leaves two bits a byte when it ends. Where those bits clash, the page is contested, and the launch runs
// another round that watches it.
#pragma once

#include <array>
#include <atomic>
#include <limits>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

#include "core/sim/machine/shadow.h"
#include "core/types/tensor.h"

namespace warpglass::machine {

// Pages are numbered through all the tensors.
inline constexpr int page_bytes = 256;

// A load sets a byte's `plain` bit, an atomic its `writes` bit, and a store both. Two accesses can race only
// if each sets one and together they set both.
struct Footprint {
    std::array<uint64_t, page_bytes / 64> plain{};
    std::array<uint64_t, page_bytes / 64> writes{};
};

// A Shadow of the pages that were opened, wherever they lie.
class PagedShadow {
public:
    explicit PagedShadow(const std::vector<Site>& sites) : shadow_(0, sites, Scope::global) {}

    int64_t size_bytes() const;
    int slots() const { return static_cast<int>(pages_.size()); }
    int find(int64_t page) const;  // its slot, or -1
    int64_t page_in(int slot) const { return pages_[slot].number; }
    const Footprint& footprint_in(int slot) const { return pages_[slot].footprint; }

    int open(int64_t page);
    void replace(int slot, int64_t page);
    void clear();

    // As Shadow::record, for a byte of a tensor whose page is in this slot.
    void record(int slot, const Accessor& accessor, int64_t byte, int count, uint32_t unchanged,
                std::vector<Conflict>& conflicts);

private:
    struct Page {
        int64_t number = 0;
        Footprint footprint;
    };

    Shadow shadow_;
    std::vector<Page> pages_;
    std::unordered_map<int64_t, int> slots_;
};

// What the blocks of a launch share. Unless it is given a budget, it watches every page.
class TensorHistory {
public:
    TensorHistory(const Program& program, const std::vector<Tensor>& tensors);

    // The watched pages take about this much, and so does each block's own history.
    void set_budgets(int64_t watched_bytes, int64_t block_bytes);
    int64_t block_budget() const { return block_budget_; }

    int64_t first_page(int tensor) const { return first_pages_[tensor]; }

    // The page's slot in `watched()`, or -1. Where it has one, `lock` is left holding the mutex.
    int watch(int64_t page, std::unique_lock<std::mutex>& lock);
    PagedShadow& watched() { return *watched_; }
    std::mutex& mutex() { return mutex_; }

    void add_footprint(int64_t page, const Footprint& footprint);

    // Whether a page is contested that no round has watched.
    bool is_unsettled() const;

    // Forgets the accesses. The next round watches the unsettled pages, and with `again` this round's too.
    void start_round(bool again);

private:
    enum class State : uint8_t { wanted, watched, settled, unwatched };

    const std::vector<Site>& sites_;
    std::vector<int64_t> first_pages_;
    int64_t budget_ = std::numeric_limits<int64_t>::max();
    int64_t block_budget_ = budget_;

    std::mutex mutex_;           // guards the next three
    std::vector<State> states_;  // once `full_` is set, they may be read without it
    std::optional<PagedShadow> watched_;
    std::atomic<bool> full_ = false;

    std::mutex footprints_mutex_;
    std::vector<Footprint> footprints_;  // empty until a block leaves one
    std::vector<bool> contested_;
};

// One block's history of the pages that are not watched. Past its budget, the oldest page is left early.
class OwnHistory {
public:
    OwnHistory(const Program& program, TensorHistory& launch) : launch_(&launch), pages_(program.sites) {}

    int slot_of(int64_t page);
    PagedShadow& pages() { return pages_; }

    void end_block();

private:
    TensorHistory* launch_;
    PagedShadow pages_;
    int most_slots_ = std::numeric_limits<int>::max();
    int peak_slots_ = 0;  // of earlier blocks, whose memory is used again
    int oldest_ = 0;
};

}  // namespace warpglass::machine
