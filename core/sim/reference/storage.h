// The memory behind one buffer and its views: packed bits, and the doubt of each element written.
#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/ir/tile.h"
#include "core/sim/reference/column.h"
#include "core/sim/reference/rounding.h"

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

class Storage {
public:
    // Over a tensor's bytes, which it changes only if `usage` says that it is written.
    Storage(std::span<const uint8_t> tensor, Usage usage);
    // On chip, where a read of what was never written is marked `unwritten`.
    Storage(int64_t size_bytes, Usage usage);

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
    Doubt doubt_at(DType dtype, int64_t position) const;
    bool any_written(DType dtype, int64_t first, int64_t count) const;

    std::span<const uint8_t> bytes() const { return bytes_; }

private:
    static constexpr int64_t page_cells = 256;
    using Page = std::array<Doubt, page_cells>;
    using SumPage = std::vector<UnorderedSum>;

    Doubt cell(int64_t index) const;
    Doubt& cell_to_write(int64_t index);
    Doubt doubt_to_read(DType dtype, int64_t position) const;
    void set_doubt(DType dtype, int64_t position, Doubt doubt);
    UnorderedSum& sum_at(DType dtype, int64_t position);
    void restart_sum(DType dtype, int64_t position);

    Usage usage_;
    bool on_chip_;
    std::vector<uint8_t> own_;
    std::span<const uint8_t> bytes_;
    std::vector<std::unique_ptr<Page>> pages_;   // a cell is as wide as the narrowest view's element
    std::vector<DType> written_as_;              // for each cell, where views mix dtypes
    std::unordered_map<int64_t, SumPage> sums_;  // of elements that floats were added to atomically
    Mark lost_;
    mutable std::mutex mutex_;
};

}  // namespace warpglass::reference
