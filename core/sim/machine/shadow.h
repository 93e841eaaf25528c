// Shadow memory: for each byte, the accesses that a later one could still race with.
//
// Bytes with the same history share a cell. A 16-byte chunk starts as one cell, is split when something
// narrower touches it, and becomes one again when it is overwritten whole.
#pragma once

#include <vector>

#include "core/sim/machine/releases.h"

namespace warpglass::machine {

inline constexpr int chunk_bytes = 16;

struct Stamp {
    Time time = 0;       // 0 where there was no access
    uint32_t block = 0;  // its place among the blocks that are run
    uint16_t agent = 0;
    uint16_t site = 0;

    bool operator==(const Stamp&) const = default;
};

// What an access to a sub-byte element means, though it moves the whole byte.
struct PartOfByte {
    uint8_t bits = 0xff;
    bool is_plain = false;  // as the author wrote it: only its neighbours in the byte make it an atomic

    bool operator==(const PartOfByte&) const = default;
};

struct Accessor {
    Stamp stamp;
    AccessKind kind = AccessKind::load;
    bool async_proxy = false;
    int thread = 0;  // whose knowledge counts
    const Clock* known = nullptr;
    const Ordering* ordering = nullptr;
    const Releases* releases = nullptr;  // null where no atomic of the program has an order
    bool tells_of_same_values = false;
    PartOfByte part;
    int flat_cluster = 0;  // the blocks in a cluster of a flat program, which share their clocks; else 0
    int array = 0;

    // Releases name a cluster by its first block.
    uint32_t cluster_of(uint32_t block) const {
        return flat_cluster > 1 ? block - (block % flat_cluster) : block;
    }

    bool is_plain() const { return !is_atomic(kind) || part.is_plain; }
};

struct Conflict {
    Stamp earlier;
    int64_t byte = 0;
    bool lacks_fence = false;  // ordered, but not across the proxies
    bool same_value = false;   // two such stores are no race, and are listed only if the accessor asks
};

class Shadow {
public:
    // In global memory, only release and acquire order two of the author's blocks. In shared memory, barriers
    // do.
    Shadow(int64_t bytes, const std::vector<Site>& sites, Scope scope);

    void grow_to(int64_t bytes);
    int64_t size_bytes() const;  // the most that it has needed

    void clear();
    void forget(int64_t address, int64_t bytes);  // whole chunks

    // Adds an access of 1, 2, 4, 8 or 16 bytes, aligned to its size, and appends what it races with. For a
    // whole-element store, bit i of `unchanged` says that its byte i is in memory already.
    void record(const Accessor& accessor, int64_t address, int bytes, uint32_t unchanged,
                std::vector<Conflict>& conflicts);

private:
    // Accesses that differ only in the agent, for up to 32 neighbouring agents.
    struct Entry {
        Stamp stamp;  // with the first of the 32
        uint32_t agents = 0;
        uint32_t next = 0;
        AccessKind kind = AccessKind::load;
        PartOfByte part;
    };

    // The last store, and a list of what has come since: loads, atomics and stores of the same value.
    struct Cell {
        Stamp store;
        uint32_t list : 30 = 0;
        uint32_t lists_writes : 1 = 0;
        uint32_t lists_plain : 1 = 0;  // accesses that are not atomic
        // What the store overwrote. Another store of the same value must come after that too.
        uint32_t displaced = 0;
    };

    struct Chunk {
        Cell whole;
        std::vector<Cell> parts;  // empty, or 2, 4, 8 or 16 equal parts
    };

    static Entry entry_of(const Stamp& stamp, AccessKind kind, uint32_t next);

    static constexpr int page_chunks = 256;
    using Page = std::vector<Chunk>;  // empty until it is touched

    // One access, as far as one cell is concerned.
    struct Visit {
        const Accessor& accessor;
        int64_t byte = 0;
        bool same_value = false;
        std::vector<Conflict>& conflicts;
    };

    static bool never_races(const Entry& entry, const Visit& visit);
    bool precedes(const Stamp& earlier, Agent agent, const Accessor& accessor) const;
    bool needs_proxy_fence(const Stamp& earlier, const Accessor& accessor) const;
    Chunk& chunk_at(int64_t address);
    void split(Chunk& chunk, size_t count);
    void update(Cell& cell, const Visit& visit);
    bool check(const Stamp& earlier, const Visit& visit) const;
    bool check_list(uint32_t list, const Visit& visit, bool joins_stores) const;
    void overwrite(Cell& cell, const Visit& visit);
    void add_to_list(Cell& cell, const Accessor& accessor);
    bool stays_for_good(const Entry& entry, const Accessor& accessor) const;
    void prune_list(Cell& cell, const Accessor& accessor);
    void free_list(uint32_t list);
    uint32_t copy_of(uint32_t list);
    uint32_t new_entry(const Entry& entry);

    const std::vector<Site>& sites_;
    bool parts_blocks_;
    std::vector<Page> pages_;
    std::vector<Entry> entries_;  // number 0 ends a list
    uint32_t free_entries_ = 0;
    int64_t cell_bytes_ = 0;  // of the pages and the parts
};

}  // namespace warpglass::machine
