#include "core/debug/tensor_pages.h"

#include <algorithm>

namespace warpglass::debug {
namespace {

int64_t bytes_in(const Tensor& tensor, int64_t page) {
    return std::min(Page::size, std::ssize(tensor.bytes) - (page * Page::size));
}

}  // namespace

void TensorPages::begin_here() {
    started_ = working_;
}

const Tensor& TensorPages::at_start(int tensor) const {
    const auto found = started_.find(tensor);
    return found == started_.end() ? first_[tensor] : found->second;
}

const Tensor& TensorPages::now(int tensor) const {
    const auto found = working_.find(tensor);
    return found == working_.end() ? first_[tensor] : found->second;
}

void TensorPages::note_write(int tensor, int64_t byte, int count, Stamp stamp) {
    const PageKey key{tensor, byte / Page::size};
    std::shared_ptr<Page>& page = open_[key];
    if (!page) {
        const auto saved = saved_.find(key);
        page = saved == saved_.end() ? std::make_shared<Page>() : std::make_shared<Page>(*saved->second);
    }
    std::fill_n(&page->stamps[byte % Page::size / Page::stamped_bytes], ceil_div(count, Page::stamped_bytes),
                stamp);
}

const Pages& TensorPages::save() {
    for (const auto& [key, page] : std::exchange(open_, {})) {
        const Tensor& tensor = working_.at(key.first);
        std::copy_n(&tensor.bytes[key.second * Page::size], bytes_in(tensor, key.second),
                    page->bytes.begin());
        saved_[key] = page;
    }
    return saved_;
}

void TensorPages::restore(const Pages& pages) {
    for (const auto& [key, page] : std::exchange(open_, {})) {
        put_back(key, pages);
    }
    for (const auto& [key, page] : saved_) {
        if (!pages.contains(key)) {
            put_back(key, pages);
        }
    }
    for (const auto& [key, page] : pages) {
        if (const auto saved = saved_.find(key); saved == saved_.end() || saved->second != page) {
            put_back(key, pages);
        }
    }
    saved_ = pages;
}

void TensorPages::put_back(const PageKey& key, const Pages& pages) {
    const auto found = pages.find(key);
    const int64_t first = key.second * Page::size;
    Tensor& tensor = working_.at(key.first);
    std::copy_n(found == pages.end() ? &at_start(key.first).bytes[first] : found->second->bytes.data(),
                bytes_in(tensor, key.second), &tensor.bytes[first]);
}

}  // namespace warpglass::debug
