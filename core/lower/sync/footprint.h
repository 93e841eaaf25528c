// The memory that each Step touches, as far as ordering between threads is concerned.
#pragma once

#include <set>
#include <vector>

#include "core/ir/thread.h"

namespace warpglass {

struct Touch {
    BufferRef buffer;
    bool writes = false;
    bool atomic = false;
    ThreadRange threads;

    bool operator==(const Touch&) const = default;
};
using Touches = std::vector<Touch>;

void add_all(Touches& touches, const Touches& more);

// An asynchronous access begins in one Step and ends in the Step that waits for it.
struct Footprint {
    Touches begun;  // must come after earlier conflicting accesses
    Touches ended;  // must come before later ones
};

// Whether two buffers of the kernel share memory.
bool overlap(const thread::Kernel& kernel, const BufferRef& left, const BufferRef& right);

class Footprints {
public:
    explicit Footprints(const thread::Kernel& kernel);

    Footprint of(const thread::Block& step, ThreadRange threads) const;
    bool uses_user_barriers(const thread::Step& step) const;

private:
    void add(const thread::Statement& statement, ThreadRange threads, Footprint& footprint) const;

    std::set<BufferRef> written_tensors_;
    std::set<BufferRef> self_ordered_;
    std::set<BufferRef> user_barriers_;

    Touches cp_async_touches_;
    Touches wgmma_touches_;
};

}  // namespace warpglass
