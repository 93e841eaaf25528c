#include "core/sim/reference/storage.h"

#include <algorithm>

#include "core/ir/enum_facts.h"
#include "core/ir/tile_walk.h"
#include "core/sim/reference/flaws.h"
#include "core/support/diagnostic.h"
#include "core/types/tensor.h"

namespace warpglass::reference {
namespace {

int64_t cells_in(int64_t size_bytes, Usage usage) {
    return size_bytes * 8 / usage.narrowest_bits;
}

// Views of other dtypes may store errors of any size.
DType dtype_of_cells(DType dtype, Usage usage) {
    return usage.mixes_dtypes ? DType::float32 : dtype;
}

}  // namespace

std::map<const Buffer*, Usage> find_usages(const tile::Program& program) {
    std::map<const Buffer*, Usage> usages;
    const auto note = [&](const BufferRef& buffer, bool writes) {
        const BufferRef& owner = storage_of(buffer);
        Usage& usage = usages[owner.get()];
        usage.narrowest_bits =
            std::min({usage.narrowest_bits, storage_bits(buffer->dtype), storage_bits(owner->dtype)});
        usage.mixes_dtypes = usage.mixes_dtypes || buffer->dtype != owner->dtype;
        usage.written = usage.written || writes;
    };
    for (const BufferRef& tensor : program.tensors) {
        note(tensor, false);
    }
    for (const tile::Kernel& kernel : program.kernels) {
        for (const tile::Access& access : tile::all_accesses(kernel.body)) {
            note(access.buffer, access.writes);
        }
    }
    return usages;
}

Storage::Storage(std::vector<uint8_t> tensor, DType dtype, Usage usage, Flaw unset,
                 std::atomic<int64_t>& spare_bytes)
    : usage_(usage),
      on_chip_(false),
      own_(std::move(tensor)),
      bytes_(own_),
      tensor_doubts_(cells_in(std::ssize(own_), usage), dtype_of_cells(dtype, usage)),
      unset_(unset),
      spare_bytes_(&spare_bytes),
      written_as_(usage.mixes_dtypes ? cells_in(std::ssize(own_), usage) : 0) {}

Storage::Storage(int64_t size_bytes, Usage usage)
    : usage_(usage),
      on_chip_(true),
      own_(size_bytes),
      bytes_(own_),
      on_chip_doubts_(cells_in(size_bytes, usage), {.mark = Mark(Cause::unwritten, 0)}),
      written_as_(usage.mixes_dtypes ? on_chip_doubts_.size() : 0) {}

int64_t Storage::doubt_bytes(int64_t size_bytes, DType dtype, Usage usage) {
    const int64_t cells = saturating_multiply(size_bytes, 8) / usage.narrowest_bits;
    return saturating_add(TensorDoubts::size_bytes(cells, dtype_of_cells(dtype, usage)),
                          usage.mixes_dtypes ? cells : 0);
}

inline void Storage::set_cell(int64_t index, Doubt doubt) {
    if (!on_chip_) {
        tensor_doubts_.set(index, doubt);
        return;
    }
    on_chip_doubts_[index] = doubt;
    if (!doubt.is_sound()) {
        sound_cells_ = std::min<size_t>(sound_cells_, index);
    }
}

void Storage::ignore_padding(int64_t used_bits, int64_t stride_bits) {
    const int64_t used = used_bits / usage_.narrowest_bits;
    const int64_t stride = stride_bits / usage_.narrowest_bits;
    for (int64_t first = 0; first < std::ssize(on_chip_doubts_); first += stride) {
        std::fill_n(on_chip_doubts_.begin() + first + used, stride - used, Doubt{});
    }
}

bool Storage::is_sound() {
    while (sound_cells_ < on_chip_doubts_.size() && on_chip_doubts_[sound_cells_].is_sound()) {
        ++sound_cells_;
    }
    return sound_cells_ == on_chip_doubts_.size();
}

Doubt Storage::doubt_of_cells(DType dtype, int64_t position) const {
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

bool Storage::is_any_cell_written(DType dtype, int64_t position) const {
    const int64_t cells = storage_bits(dtype) / usage_.narrowest_bits;
    for (int64_t index = position * cells; index < (position + 1) * cells; ++index) {
        if (tensor_doubts_.is_written(index)) {
            return true;
        }
    }
    return false;
}

bool Storage::any_written(DType dtype, int64_t first, int64_t count) const {
    const int64_t cells = storage_bits(dtype) / usage_.narrowest_bits;
    return tensor_doubts_.may_be_written(first * cells, (first + count) * cells);
}

inline Doubt Storage::doubt_to_read(DType dtype, int64_t position) const {
    Doubt doubt = doubt_at(dtype, position);
    if (doubt.mark.cause() == Cause::unwritten && (!on_chip_ || lost_)) {
        doubt = {.mark = Mark(lost_ ? Flaw() : unset_)};
    }
    doubt.mark.add(lost_);
    return doubt;
}

void Storage::set_doubt(DType dtype, int64_t position, Doubt doubt) {
    if (!usage_.mixes_dtypes) {
        set_cell(position, doubt);
        return;
    }
    const int64_t cells = storage_bits(dtype) / usage_.narrowest_bits;
    for (int64_t index = position * cells; index < (position + 1) * cells; ++index) {
        set_cell(index, doubt);
        written_as_[index] = dtype;
    }
}

Column Storage::read(DType dtype, const Positions& positions) const {
    Column values = Column::sized(positions.size());
    if (!on_chip_ && !usage_.written) {
        load_elements(bytes_.data(), dtype, positions, values.bits.data());
        return values;
    }
    const std::scoped_lock lock(mutex_);
    load_elements(bytes_.data(), dtype, positions, values.bits.data());
    const bool is_plain = on_chip_ && !usage_.mixes_dtypes && !lost_;
    for (size_t index = 0; index < positions.size(); ++index) {
        if (positions[index] != outside) {
            values.set_doubt(
                index, is_plain ? on_chip_doubts_[positions[index]] : doubt_to_read(dtype, positions[index]));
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
            set_cell(positions[index], values.doubt(index));
        }
        if (!sums_.empty()) {
            restart_sum(dtype, positions[index]);
        }
    }
}

Value Storage::get(DType dtype, int64_t position) const {
    return {load_element(bytes_.data(), dtype, position),
            on_chip_ || usage_.written ? doubt_to_read(dtype, position) : Doubt{}};
}

void Storage::put(DType dtype, int64_t position, Value value) {
    store_element(own_.data(), dtype, position, value.bits);
    set_doubt(dtype, position, value.doubt);
}

UnorderedSum& Storage::sum_at(DType dtype, int64_t position) {
    SumPage& page = sums_[position / page_cells];
    if (page.empty()) {
        if (!on_chip_ && spare_bytes_->fetch_sub(page_cells * int64_t{sizeof(UnorderedSum)}) < 0) {
            refuse(Code::limit, {},
                   say("Judging a sum of atomics takes {0} bytes an element, and this machine's memory does "
                       "not hold so many. Use smaller sizes.",
                       sizeof(UnorderedSum)));
        }
        page.reserve(page_cells);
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
        if (op == AtomicOp::add && sum_wraps(old.bits, operand.bits, dtype)) {
            updated.doubt.mark.add(Mark(Flaw(FlawKind::wrapped, line)));
        }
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
