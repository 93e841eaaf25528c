// Which loads of one element are relaxed atomic loads. A sub-byte element is read with its whole byte, so a
// plain load would race with another thread's atomic Store to the element beside it.
#pragma once

#include <functional>
#include <unordered_set>

#include "core/ir/thread.h"

namespace warpglass::thread {

// Nothing orders blocks, so a Store to a tensor counts in the whole kernel. Barriers order steps, so a Store
// to shared memory counts in its own Step alone.
class AtomicLoads {
public:
    AtomicLoads() = default;
    explicit AtomicLoads(const Kernel& kernel);

    // Calls `visit` with the step as the current one.
    void within(const Step& step, const std::function<void()>& visit);

    bool covers(const BufferRef& buffer) const;

private:
    std::unordered_set<const Buffer*> tensors_;
    std::unordered_set<const Buffer*> shared_;  // of the current step
};

}  // namespace warpglass::thread
