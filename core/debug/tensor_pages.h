// The tensors as a block changes them. Only the pages that it writes are saved, and saved states share them.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "core/types/tensor.h"

namespace warpglass::debug {

// The tick of a write. 0 is never.
using Stamp = uint32_t;

struct Page {
    static constexpr int64_t size = 1024;
    static constexpr int64_t stamped_bytes = 2;

    std::array<uint8_t, size> bytes{};
    std::array<Stamp, size / stamped_bytes> stamps{};
};

using PageKey = std::pair<int, int64_t>;  // a tensor, and a page of it
using Pages = std::map<PageKey, std::shared_ptr<const Page>>;

class TensorPages {
public:
    // `tensors` must outlive this, and are never changed.
    explicit TensorPages(const std::vector<Tensor>& tensors) : first_(tensors) {}

    // Makes a copy for blocks to write to.
    Tensor* open(int tensor) { return &(working_[tensor] = first_[tensor]); }

    // Takes what the tensors now hold as what the block starts from.
    void begin_here();
    const Tensor& at_start(int tensor) const;
    const Tensor& now(int tensor) const;

    // To be called before the bytes change. They lie within one page.
    void note_write(int tensor, int64_t byte, int count, Stamp stamp);

    const Pages& save();
    void restore(const Pages& pages);

private:
    void put_back(const PageKey& key, const Pages& pages);

    const std::vector<Tensor>& first_;
    std::map<int, Tensor> started_;  // where earlier blocks have changed them
    std::map<int, Tensor> working_;
    Pages saved_;
    std::map<PageKey, std::shared_ptr<Page>> open_;  // written since the last save; their bytes are stale
};

}  // namespace warpglass::debug
