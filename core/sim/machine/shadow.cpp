#include "core/sim/machine/shadow.h"

#include <algorithm>
#include <utility>

namespace warpglass::machine {
namespace {

constexpr int agents_per_entry = 32;

bool is_store(AccessKind kind) {
    return !is_load(kind) && kind != AccessKind::atomic;
}

}  // namespace

bool Shadow::never_races(const Entry& entry, const Visit& visit) {
    const Accessor& accessor = visit.accessor;
    if (is_load(entry.kind) && is_load(accessor.kind)) {
        return true;
    }
    const bool stores_again = entry.kind == accessor.kind && entry.part == accessor.part && visit.same_value;
    return is_atomic(entry.kind) && is_atomic(accessor.kind) &&
           ((!entry.part.is_plain && !accessor.part.is_plain) ||
            (entry.part.bits & accessor.part.bits) == 0 || stores_again);
}

inline bool Shadow::precedes(const Stamp& earlier, Agent agent, const Accessor& accessor) const {
    if (earlier.block == accessor.stamp.block || !parts_blocks_ ||
        accessor.cluster_of(earlier.block) == accessor.cluster_of(accessor.stamp.block)) {
        return accessor.ordering->precedes(agent, earlier.time, accessor.thread, *accessor.known);
    }
    return accessor.releases != nullptr &&
           accessor.releases->precedes({accessor.cluster_of(earlier.block), agent, earlier.time},
                                       accessor.cluster_of(accessor.stamp.block), accessor.thread,
                                       *accessor.known, *accessor.ordering);
}

Shadow::Shadow(int64_t bytes, const std::vector<Site>& sites, Scope scope)
    : sites_(sites), parts_blocks_(scope == Scope::global), entries_(1) {
    grow_to(bytes);
}

void Shadow::grow_to(int64_t bytes) {
    pages_.resize(std::max<size_t>(pages_.size(), ceil_div(bytes, int64_t{chunk_bytes} * page_chunks)));
}

int64_t Shadow::size_bytes() const {
    return cell_bytes_ + static_cast<int64_t>(entries_.capacity() * sizeof(Entry));
}

void Shadow::forget(int64_t address, int64_t bytes) {
    const auto forget_cell = [&](Cell& cell) {
        free_list(cell.list);
        free_list(cell.displaced);
        cell = {};
    };
    for (const int64_t end = address + bytes; address < end; address += chunk_bytes) {
        Chunk& chunk = chunk_at(address);
        std::ranges::for_each(chunk.parts, forget_cell);
        chunk.parts.clear();
        forget_cell(chunk.whole);
    }
}

void Shadow::clear() {
    for (Page& page : pages_) {
        for (Chunk& chunk : page) {
            chunk.whole = {};
            chunk.parts.clear();
        }
    }
    entries_.resize(1);
    free_entries_ = 0;
}

Shadow::Chunk& Shadow::chunk_at(int64_t address) {
    const size_t chunk = static_cast<size_t>(address) / chunk_bytes;
    Page& page = pages_[chunk / page_chunks];
    if (page.empty()) {
        page.resize(page_chunks);
        cell_bytes_ += page_chunks * sizeof(Chunk);
    }
    return page[chunk % page_chunks];
}

void Shadow::record(const Accessor& accessor, int64_t address, int bytes, uint32_t unchanged,
                    std::vector<Conflict>& conflicts) {
    Chunk& chunk = chunk_at(address);
    if (bytes == chunk_bytes && chunk.parts.empty()) {
        update(chunk.whole, {accessor, address, std::countr_one(unchanged) >= bytes, conflicts});
        return;
    }
    if (chunk.parts.size() * bytes < chunk_bytes) {
        split(chunk, chunk_bytes / bytes);
    }
    const int shift = std::countr_zero(unsigned{chunk_bytes}) - std::countr_zero(chunk.parts.size());
    const int part_bytes = 1 << shift;
    bool alike = true;
    for (int offset = 0; offset < bytes; offset += part_bytes) {
        Cell& cell = chunk.parts[((address + offset) % chunk_bytes) >> shift];
        const bool same_value = std::countr_one(unchanged >> offset) >= part_bytes;
        update(cell, {accessor, address + offset, same_value, conflicts});
        alike = alike && cell.list == 0 && cell.displaced == 0;
    }
    if (bytes == chunk_bytes && is_store(accessor.kind) && alike) {
        chunk.whole = chunk.parts.front();
        chunk.parts.clear();
    }
}

void Shadow::split(Chunk& chunk, size_t count) {
    if (const size_t held = chunk.parts.capacity(); held < count) {
        cell_bytes_ += static_cast<int64_t>((count - held) * sizeof(Cell));
        chunk.parts.reserve(count);
    }
    if (chunk.parts.empty()) {
        chunk.parts.push_back(std::exchange(chunk.whole, {}));
    }
    const size_t ratio = count / chunk.parts.size();
    chunk.parts.resize(count);
    for (size_t part = count - 1; part > 0; --part) {
        Cell cell = chunk.parts[part / ratio];
        if (part % ratio != 0) {
            cell.list = copy_of(cell.list);
            cell.displaced = copy_of(cell.displaced);
        }
        chunk.parts[part] = cell;
    }
}

void Shadow::update(Cell& cell, const Visit& visit) {
    const Accessor& accessor = visit.accessor;
    bool joins_stores = cell.store.time != 0 && check(cell.store, visit);
    if (cell.list != 0 && (!is_load(accessor.kind) || cell.lists_writes != 0) &&
        (accessor.is_plain() || cell.lists_plain != 0)) {
        joins_stores = check_list(cell.list, visit, joins_stores);
    }
    if (joins_stores) {
        check_list(cell.displaced, {accessor, visit.byte, false, visit.conflicts}, false);
    }
    if (is_store(accessor.kind) && !joins_stores) {
        overwrite(cell, visit);
    } else {
        add_to_list(cell, accessor);
    }
}

void Shadow::overwrite(Cell& cell, const Visit& visit) {
    const Accessor& accessor = visit.accessor;
    uint32_t displaced = cell.list;
    uint32_t forgotten = cell.displaced;
    if (accessor.kind != AccessKind::store) {
        free_list(std::exchange(displaced, 0));
    } else if (!visit.same_value && cell.store.time != 0) {
        displaced = new_entry(entry_of(cell.store, sites_[cell.store.site].kind, displaced));
    } else if (visit.same_value && cell.store.time != 0 && (cell.list == 0 || cell.lists_writes != 0)) {
        std::swap(displaced, forgotten);  // the value stands, and so does what it displaced
    }
    free_list(forgotten);
    cell = {.store = accessor.stamp, .displaced = displaced};
}

// One of the two writes. Our own code fences whatever comes before TMA and wgmma. Other compilers fence only
// what threads wrote, and the clocks do not follow a fence from one block to another.
bool Shadow::needs_proxy_fence(const Stamp& earlier, const Accessor& accessor) const {
    if (accessor.flat_cluster == 0) {
        return true;
    }
    const Site& site = sites_[earlier.site];
    return !is_load(site.kind) && site.engine != Engine::mbarrier &&
           accessor.cluster_of(earlier.block) == accessor.cluster_of(accessor.stamp.block);
}

// Reports the pair if it is a race. Returns whether it is two unordered stores of one value, which is not.
bool Shadow::check(const Stamp& earlier, const Visit& visit) const {
    const Accessor& accessor = visit.accessor;
    const Agent agent = accessor.async_proxy && needs_proxy_fence(earlier, accessor)
                            ? accessor.ordering->agents().fenced(earlier.agent)
                            : earlier.agent;
    if (precedes(earlier, agent, accessor)) {
        return false;
    }
    const bool are_plain =
        accessor.kind == AccessKind::store && sites_[earlier.site].kind == AccessKind::store;
    if (visit.same_value &&
        (are_plain || (accessor.kind == AccessKind::delayed_store && earlier.site == accessor.stamp.site))) {
        if (accessor.tells_of_same_values) {
            visit.conflicts.push_back({.earlier = earlier, .byte = visit.byte, .same_value = true});
        }
        return true;
    }
    visit.conflicts.push_back(
        {.earlier = earlier, .byte = visit.byte, .lacks_fence = precedes(earlier, earlier.agent, accessor)});
    return false;
}

bool Shadow::check_list(uint32_t list, const Visit& visit, bool joins_stores) const {
    for (uint32_t at = list; at != 0; at = entries_[at].next) {
        const Entry& entry = entries_[at];
        if (never_races(entry, visit) || (joins_stores && entry.kind == visit.accessor.kind)) {
            continue;
        }
        for_each_lane(entry.agents, [&](int offset) {
            Stamp earlier = entry.stamp;
            earlier.agent += offset;
            joins_stores = check(earlier, visit) || joins_stores;
        });
    }
    return joins_stores;
}

Shadow::Entry Shadow::entry_of(const Stamp& stamp, AccessKind kind, uint32_t next) {
    Entry entry{
        .stamp = stamp, .agents = lane_bit(stamp.agent % agents_per_entry), .next = next, .kind = kind};
    entry.stamp.agent -= stamp.agent % agents_per_entry;
    return entry;
}

void Shadow::add_to_list(Cell& cell, const Accessor& accessor) {
    Entry entry = entry_of(accessor.stamp, accessor.kind, 0);
    entry.part = accessor.part;
    for (uint32_t at = cell.list; at != 0 && !stays_for_good(entries_[at], accessor);
         at = entries_[at].next) {
        if (entries_[at].stamp == entry.stamp && entries_[at].part == entry.part) {
            entries_[at].agents |= entry.agents;
            return;
        }
    }
    prune_list(cell, accessor);
    entry.next = cell.list;
    cell.list = new_entry(entry);
    cell.lists_writes |= !is_load(accessor.kind) ? 1 : 0;
    cell.lists_plain |= accessor.is_plain() ? 1 : 0;
}

// A later block may acquire some blocks' accesses and not others', so each counts. They end the list.
bool Shadow::stays_for_good(const Entry& entry, const Accessor& accessor) const {
    return parts_blocks_ && accessor.releases != nullptr && entry.stamp.block != accessor.stamp.block;
}

// An entry can go when whatever races with it also races with the new access of the same kind: if it is
// ordered before that one, or is by the same agent. Of other blocks' entries, one is as good as all.
void Shadow::prune_list(Cell& cell, const Accessor& accessor) {
    bool has_other_block = false;
    const auto is_needed = [&](Entry& entry) {
        if (entry.kind != accessor.kind || entry.part != accessor.part ||
            sites_[entry.stamp.site].engine != sites_[accessor.stamp.site].engine) {
            return true;
        }
        if (parts_blocks_ &&
            accessor.cluster_of(entry.stamp.block) != accessor.cluster_of(accessor.stamp.block)) {
            return !std::exchange(has_other_block, true);
        }
        if (accessor.stamp.agent / agents_per_entry == entry.stamp.agent / agents_per_entry) {
            entry.agents &= ~lane_bit(accessor.stamp.agent % agents_per_entry);
        }
        while (entry.agents != 0 &&
               precedes(entry.stamp, entry.stamp.agent + first_lane(entry.agents), accessor)) {
            entry.agents &= entry.agents - 1;
        }
        return entry.agents != 0;
    };
    uint32_t previous = 0;
    for (uint32_t at = cell.list; at != 0 && !stays_for_good(entries_[at], accessor);) {
        const uint32_t next = entries_[at].next;
        if (is_needed(entries_[at])) {
            previous = at;
        } else {
            if (previous == 0) {
                cell.list = next;
            } else {
                entries_[previous].next = next;
            }
            entries_[at].next = std::exchange(free_entries_, at);
        }
        at = next;
    }
}

void Shadow::free_list(uint32_t list) {
    while (list != 0) {
        list = std::exchange(entries_[list].next, std::exchange(free_entries_, list));
    }
}

uint32_t Shadow::copy_of(uint32_t list) {
    uint32_t copy = 0;
    for (uint32_t at = list; at != 0; at = entries_[at].next) {
        Entry entry = entries_[at];
        entry.next = copy;
        copy = new_entry(entry);
    }
    return copy;
}

uint32_t Shadow::new_entry(const Entry& entry) {
    if (free_entries_ == 0) {
        entries_.push_back(entry);
        return static_cast<uint32_t>(entries_.size() - 1);
    }
    const uint32_t at = std::exchange(free_entries_, entries_[free_entries_].next);
    entries_[at] = entry;
    return at;
}

}  // namespace warpglass::machine
