// The doubts of a tensor's cells, in little more memory than the tensor itself.
//
// An error is rounded up to a value of the tensor's own dtype, which holds the distance between two of its
// values closely. Marks are few, so each is kept as the set of cells that have it.
#pragma once

#include <bitset>
#include <cstring>
#include <functional>
#include <memory>
#include <vector>

#include "core/sim/reference/column.h"

namespace warpglass::reference {

class TensorDoubts {
public:
    TensorDoubts() = default;
    TensorDoubts(int64_t cells, DType dtype);

    // The most that it takes where a page has one mark.
    static int64_t size_bytes(int64_t cells, DType dtype);

    // Marked `unwritten` until it is set.
    Doubt at(int64_t cell) const {
        if (!is_written(cell)) {
            return {.mark = Mark(Cause::unwritten, 0)};
        }
        const Page& page = *pages_[static_cast<size_t>(cell) / page_cells];
        const size_t within = static_cast<size_t>(cell) % page_cells;
        float error = 0;
        if (!page.errors.empty() && error_dtype_ == DType::float32) {
            std::memcpy(&error, &page.errors[within * sizeof error], sizeof error);
        } else if (!page.errors.empty()) {
            error = narrow_error(page, within);
        }
        Mark found;
        for (const auto& [mark, cells] : page.marks) {
            found = cells[within] ? mark : found;
        }
        return {error, found};
    }
    void set(int64_t cell, Doubt doubt);

    bool is_written(int64_t cell) const {
        const Page* page = pages_[static_cast<size_t>(cell) / page_cells].get();
        return page != nullptr && page->written[static_cast<size_t>(cell) % page_cells];
    }
    bool may_be_written(int64_t first, int64_t end) const;
    void for_each_flaw(const std::function<void(int64_t cell, Flaw flaw)>& visit) const;

private:
    static constexpr size_t page_cells = 1024;
    using Cells = std::bitset<page_cells>;

    struct Page {
        Cells written;
        std::vector<std::pair<Mark, Cells>> marks;
        std::vector<uint8_t> errors;  // empty while all are 0
    };

    float narrow_error(const Page& page, size_t cell) const;
    void set_error(Page& page, size_t cell, Doubt& doubt) const;

    DType error_dtype_ = DType::float32;
    std::vector<std::unique_ptr<Page>> pages_;
};

}  // namespace warpglass::reference
