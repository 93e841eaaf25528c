#include "core/sim/reference/tensor_doubts.h"

#include <algorithm>
#include <bit>

#include "core/types/tensor.h"

namespace warpglass::reference {
namespace {

// An error that spans whole steps of its dtype has been rounded up by less than this, and would take another.
constexpr double slack = 0x1p-21;

DType error_dtype_of(DType dtype) {
    if (storage_bits(dtype) >= 32) {
        return DType::float32;
    }
    if (is_float(dtype)) {
        return dtype == DType::float8_e8m0 ? DType::bfloat16 : dtype;
    }
    return storage_bits(dtype) == 16 ? DType::uint16 : (is_sub_byte(dtype) ? DType::uint4 : DType::uint8);
}

}  // namespace

TensorDoubts::TensorDoubts(int64_t cells, DType dtype)
    : error_dtype_(error_dtype_of(dtype)), pages_(ceil_div(cells, page_cells)) {}

int64_t TensorDoubts::size_bytes(int64_t cells, DType dtype) {
    constexpr int64_t allocation_bytes = 16;
    constexpr int64_t page_bytes = sizeof(Page) + sizeof(Cells) + (4 * allocation_bytes);
    return saturating_add(padded_bytes(error_dtype_of(dtype), cells),
                          cells / int64_t{page_cells} * page_bytes);
}

float TensorDoubts::narrow_error(const Page& page, size_t cell) const {
    const Bits bits = load_element(page.errors.data(), error_dtype_, static_cast<int64_t>(cell));
    return bits == 0 ? 0 : static_cast<float>(to_double(bits, error_dtype_) * (1 + (2 * slack)));
}

// An error past the dtype's range becomes a mark.
void TensorDoubts::set_error(Page& page, size_t cell, Doubt& doubt) const {
    Bits bits = std::bit_cast<uint32_t>(doubt.error);
    if (doubt.error != 0 && error_dtype_ != DType::float32) {
        const double error = doubt.error * (1 - slack);
        if (error > largest_finite(error_dtype_)) {
            doubt.mark.add(Mark(Cause::rounding, 0));
            bits = 0;
        } else {
            bits = from_double(error, error_dtype_);
            bits += to_double(bits, error_dtype_) < error ? 1 : 0;
        }
    }
    page.errors.resize(padded_bytes(error_dtype_, page_cells));
    store_element(page.errors.data(), error_dtype_, static_cast<int64_t>(cell), bits);
}

void TensorDoubts::set(int64_t cell, Doubt doubt) {
    std::unique_ptr<Page>& page = pages_[static_cast<size_t>(cell) / page_cells];
    const size_t within = static_cast<size_t>(cell) % page_cells;
    if (!page) {
        page = std::make_unique<Page>();
    }
    page->written[within] = true;
    if (doubt.error != 0 || !page->errors.empty()) {
        set_error(*page, within, doubt);
    }
    bool is_kept = doubt.mark == Mark();
    for (auto& [mark, cells] : page->marks) {
        cells[within] = mark == doubt.mark;
        is_kept = is_kept || mark == doubt.mark;
    }
    if (!is_kept) {
        page->marks.emplace_back(doubt.mark, Cells()).second[within] = true;
    }
}

bool TensorDoubts::may_be_written(int64_t first, int64_t end) const {
    return std::any_of(pages_.begin() + (first / int64_t{page_cells}),
                       pages_.begin() + ceil_div(end, page_cells),
                       [](const std::unique_ptr<Page>& page) { return page != nullptr; });
}

void TensorDoubts::for_each_flaw(const std::function<void(int64_t cell, Flaw flaw)>& visit) const {
    for (size_t number = 0; number < pages_.size(); ++number) {
        if (!pages_[number]) {
            continue;
        }
        for (const auto& [mark, cells] : pages_[number]->marks) {
            for (size_t within = 0; mark.flaw() && within < page_cells; ++within) {
                if (cells[within]) {
                    visit(static_cast<int64_t>((number * page_cells) + within), mark.flaw());
                }
            }
        }
    }
}

}  // namespace warpglass::reference
