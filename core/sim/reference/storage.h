// The memory behind one buffer and its views: packed bits, and the doubt of each element written.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/ir/tile.h"
#include "core/sim/reference/column.h"
#include "core/sim/reference/rounding.h"
#include "core/sim/reference/tensor_doubts.h"

namespace warpglass::reference {

// Row-major element numbers. `outside` is an access that is masked off.
using Positions = std::vector<int64_t>;
inline constexpr int64_t outside = -1;

// How a program uses one buffer's memory, through all its views.
struct Usage {
    int narrowest_bits = 64;
    bool mixes_dtypes = false;
    bool written = false;
};

// By the buffer that owns the memory.
std::map<const Buffer*, Usage> find_usages(const tile::Program& program);

class Storage {
public:
    // A tensor that is only read.
    explicit Storage(std::span<const uint8_t> tensor) : on_chip_(false), bytes_(tensor) {}
    // One that is written. What is read before it is written has the flaw `unset`. The sums of atomics take
    // their memory from `spare_bytes`.
    Storage(std::vector<uint8_t> tensor, DType dtype, Usage usage, Flaw unset,
            std::atomic<int64_t>& spare_bytes);
    // On chip, where a read of what was never written is marked `unwritten`.
    Storage(int64_t size_bytes, Usage usage);

    // On chip: each stretch of `stride_bits` holds elements only in its first `used_bits`.
    void ignore_padding(int64_t used_bits, int64_t stride_bits);

    // These two may be called from several threads at once. Positions outside read as 0.
    Column read(DType dtype, const Positions& positions) const;
    void write(DType dtype, const Positions& positions, const Column& values);

    Value get(DType dtype, int64_t position) const;
    void put(DType dtype, int64_t position, Value value);

    // Returns the old value.
    Value update(AtomicOp op, DType dtype, int64_t position, Value operand, int line);

    // From now on every element is in doubt, as a store could have gone to any of them.
    void lose(Mark mark);
    Mark lost() const { return lost_; }

    // Of an element as it was left; `unwritten` also in a tensor.
    Doubt doubt_at(DType dtype, int64_t position) const {
        return usage_.mixes_dtypes ? doubt_of_cells(dtype, position) : cell(position);
    }
    // Of a tensor: even in part.
    bool is_written(DType dtype, int64_t position) const {
        return usage_.mixes_dtypes ? is_any_cell_written(dtype, position)
                                   : tensor_doubts_.is_written(position);
    }
    bool any_written(DType dtype, int64_t first, int64_t count) const;

    // On chip: whether every element is sound.
    bool is_sound();

    std::span<const uint8_t> bytes() const { return bytes_; }
    const TensorDoubts& tensor_doubts() const { return tensor_doubts_; }
    std::vector<uint8_t> take_bytes() { return std::move(own_); }

    // About the most that a tensor's doubts take.
    static int64_t doubt_bytes(int64_t size_bytes, DType dtype, Usage usage);

private:
    static constexpr int64_t page_cells = 256;
    using SumPage = std::vector<UnorderedSum>;

    Doubt cell(int64_t index) const { return on_chip_ ? on_chip_doubts_[index] : tensor_doubts_.at(index); }
    Doubt doubt_of_cells(DType dtype, int64_t position) const;
    bool is_any_cell_written(DType dtype, int64_t position) const;
    void set_cell(int64_t index, Doubt doubt);
    Doubt doubt_to_read(DType dtype, int64_t position) const;
    void set_doubt(DType dtype, int64_t position, Doubt doubt);
    UnorderedSum& sum_at(DType dtype, int64_t position);
    void restart_sum(DType dtype, int64_t position);

    Usage usage_;
    bool on_chip_;
    std::vector<uint8_t> own_;
    std::span<const uint8_t> bytes_;
    // A cell is as wide as the narrowest view's element.
    std::vector<Doubt> on_chip_doubts_;
    TensorDoubts tensor_doubts_;
    size_t sound_cells_ = 0;  // at least so many at the start are
    Flaw unset_;
    std::atomic<int64_t>* spare_bytes_ = nullptr;
    std::vector<DType> written_as_;              // for each cell, where views mix dtypes
    std::unordered_map<int64_t, SumPage> sums_;  // of elements that floats were added to atomically
    Mark lost_;
    mutable std::mutex mutex_;
};

}  // namespace warpglass::reference
