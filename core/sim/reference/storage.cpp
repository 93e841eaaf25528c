#include "core/sim/reference/storage.h"

#include <algorithm>

#include "core/ir/enum_facts.h"
#include "core/types/tensor.h"

namespace warpglass::reference {
namespace {

Doubt unwritten() {
    return {.mark = Mark(Cause::unwritten, 0)};
}

}  // namespace

Storage::Storage(std::span<const uint8_t> tensor, Usage usage)
    : usage_(usage), on_chip_(false), bytes_(tensor) {
    if (usage.written) {
        own_.assign(tensor.begin(), tensor.end());
        bytes_ = own_;
        const int64_t cells = static_cast<int64_t>(own_.size()) * 8 / usage.narrowest_bits;
        pages_.resize(ceil_div(cells, page_cells));
        written_as_.resize(usage.mixes_dtypes ? cells : 0);
    }
}

Storage::Storage(int64_t size_bytes, Usage usage)
    : usage_(usage), on_chip_(true), own_(size_bytes), bytes_(own_) {
    const int64_t cells = size_bytes * 8 / usage.narrowest_bits;
    pages_.resize(ceil_div(cells, page_cells));
    written_as_.resize(usage.mixes_dtypes ? cells : 0);
}

inline Doubt Storage::cell(int64_t index) const {
    const Page* page = pages_[static_cast<size_t>(index) / page_cells].get();
    return page == nullptr ? unwritten() : (*page)[static_cast<size_t>(index) % page_cells];
}

inline Doubt& Storage::cell_to_write(int64_t index) {
    std::unique_ptr<Page>& page = pages_[static_cast<size_t>(index) / page_cells];
    if (!page) {
        page = std::make_unique<Page>();
        page->fill(unwritten());
    }
    return (*page)[static_cast<size_t>(index) % page_cells];
}

Doubt Storage::doubt_at(DType dtype, int64_t position) const {
    if (!usage_.mixes_dtypes) {
        return cell(position);
    }
    const int64_t cells = storage_bits(dtype) / usage_.narrowest_bits;
    Doubt doubt;
    for (int64_t index = position * cells; index < (position + 1) * cells; ++index) {
        const Doubt part = cell(index);
        if (part.error != 0 && written_as_[index] != dtype) {
            doubt.mark.add(Mark(Cause::rounding, 0));
        }
        // A tensor's element that is written in part keeps its first value in the rest.
        if (on_chip_ || part.mark.cause() != Cause::unwritten || index == position * cells) {
            doubt.mark.add(part.mark);
        }
        doubt.error = std::max(doubt.error, part.error);
    }
    return doubt;
}

bool Storage::any_written(DType dtype, int64_t first, int64_t count) const {
    const int64_t cells = storage_bits(dtype) / usage_.narrowest_bits;
    return std::any_of(pages_.begin() + (first * cells / page_cells),
                       pages_.begin() + ceil_div((first + count) * cells, page_cells),
                       [](const std::unique_ptr<Page>& page) { return page != nullptr; });
}

inline Doubt Storage::doubt_to_read(DType dtype, int64_t position) const {
    Doubt doubt = usage_.mixes_dtypes ? doubt_at(dtype, position) : cell(position);
    if (doubt.mark.cause() == Cause::unwritten && (!on_chip_ || lost_)) {
        doubt = {};
    }
    doubt.mark.add(lost_);
    return doubt;
}

void Storage::set_doubt(DType dtype, int64_t position, Doubt doubt) {
    if (!usage_.mixes_dtypes) {
        cell_to_write(position) = doubt;
        return;
    }
    const int64_t cells = storage_bits(dtype) / usage_.narrowest_bits;
    for (int64_t index = position * cells; index < (position + 1) * cells; ++index) {
        cell_to_write(index) = doubt;
        written_as_[index] = dtype;
    }
}

Column Storage::read(DType dtype, const Positions& positions) const {
    Column values = Column::sized(positions.size());
    if (pages_.empty()) {
        load_elements(bytes_.data(), dtype, positions, values.bits.data());
        return values;
    }
    const std::scoped_lock lock(mutex_);
    load_elements(bytes_.data(), dtype, positions, values.bits.data());
    for (size_t index = 0; index < positions.size(); ++index) {
        if (positions[index] != outside) {
            values.set_doubt(index, doubt_to_read(dtype, positions[index]));
        }
    }
    return values;
}

void Storage::write(DType dtype, const Positions& positions, const Column& values) {
    const std::scoped_lock lock(mutex_);
    if (values.uniform()) {
        store_elements(own_.data(), dtype, positions, std::vector(positions.size(), values.at(0)).data());
    } else {
        store_elements(own_.data(), dtype, positions, values.bits.data());
    }
    for (size_t index = 0; index < positions.size(); ++index) {
        if (positions[index] == outside) {
            continue;
        }
        if (usage_.mixes_dtypes) {
            set_doubt(dtype, positions[index], values.doubt(index));
        } else {
            cell_to_write(positions[index]) = values.doubt(index);
        }
        if (!sums_.empty()) {
            restart_sum(dtype, positions[index]);
        }
    }
}

Value Storage::get(DType dtype, int64_t position) const {
    return {load_element(bytes_.data(), dtype, position), doubt_to_read(dtype, position)};
}

void Storage::put(DType dtype, int64_t position, Value value) {
    store_element(own_.data(), dtype, position, value.bits);
    set_doubt(dtype, position, value.doubt);
}

UnorderedSum& Storage::sum_at(DType dtype, int64_t position) {
    SumPage& page = sums_[position / page_cells];
    if (page.empty()) {
        const int64_t first = position / page_cells * page_cells;
        const int64_t end = static_cast<int64_t>(own_.size()) * 8 / storage_bits(dtype);
        for (int64_t element = first; element < std::min(first + page_cells, end); ++element) {
            page.emplace_back(dtype).add(get(dtype, element));
        }
    }
    return page[position % page_cells];
}

void Storage::restart_sum(DType dtype, int64_t position) {
    if (sums_.contains(position / page_cells)) {
        (sum_at(dtype, position) = UnorderedSum(dtype)).add(get(dtype, position));
    }
}

Value Storage::update(AtomicOp op, DType dtype, int64_t position, Value operand, int line) {
    const Value old = get(dtype, position);
    Value updated;
    if (op == AtomicOp::store) {
        put(dtype, position, operand);
        restart_sum(dtype, position);
        return old;
    }
    if (op == AtomicOp::add && is_float(dtype)) {
        UnorderedSum& sum = sum_at(dtype, position);
        sum.add(operand);
        updated = sum.total(line);
    } else {
        updated.bits = apply(operation_of(op), dtype, dtype, std::array{old.bits, operand.bits});
        updated.doubt.error = op == AtomicOp::add ? old.doubt.error + operand.doubt.error
                                                  : std::max(old.doubt.error, operand.doubt.error);
        updated.doubt.mark = operand.doubt.mark;
        if (updated.doubt.error != 0 && (op == AtomicOp::bit_and || op == AtomicOp::bit_or)) {
            updated.doubt.mark.add(Mark(Cause::rounding, line));
        }
    }
    updated.doubt.mark.add(old.doubt.mark);
    put(dtype, position, updated);
    if (op != AtomicOp::add) {
        restart_sum(dtype, position);
    }
    return old;
}

void Storage::lose(Mark mark) {
    const std::scoped_lock lock(mutex_);
    lost_.add(mark);
}

}  // namespace warpglass::reference
