// What one block sees of memory: the program's tensors, and its own on-chip buffers. It applies the rules for
// accesses out of range, and for values that were never written.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include <set>
#include "core/ir/launch_plan.h"
#include "core/sim/reference/observer.h"
#include "core/sim/reference/storage.h"
#include "core/support/progress.h"

namespace warpglass::reference {

class Outline;

// What all blocks share.
struct Device {
    Arch arch = Arch::sm_90a;
    ScalarValues scalars;
    std::map<const Buffer*, Usage> usages;  // by the buffer that owns the memory
    std::map<const Buffer*, std::unique_ptr<Storage>> tensors;
    Progress progress;
    // Set in a trial: each float that is stored moves to one end of its range, and is taken to be exact
    // there.
    std::optional<uint64_t> trial_seed;
    // Set in a dither: the dtypes that still round to nearest, since a formula would quantise to them too.
    std::optional<std::set<DType>> undithered;
    double nudge = 0;
    const Outline* outline = nullptr;  // set in a survey, whose stores to tensors are noted and not made
};

// Of an expression of the scalars alone.
Bits launch_value(const Expr& expr, const ScalarValues& scalars);

// What a surveyed block does to a tensor that is written: a bit for each of 64 cells, by the word's number.
struct TouchedWord {
    uint64_t touched = 0;
    uint64_t written = 0;
};
using Touches = std::unordered_map<int64_t, TouchedWord>;

// What running a block took.
struct Tally {
    int64_t work = 0;         // in steps of a nanosecond or two
    int64_t spared_work = 0;  // by the outline
    double flops = 0;
    std::map<const Buffer*, Touches> touches;
    std::map<int, int>
        deciding_wraps;  // from the line that wraps to the first on which that decides something
};

void add_wraps(const Tally& tally, std::map<int, int>& wraps);

struct View {
    const Buffer* buffer = nullptr;
    Storage* storage = nullptr;
    Shape shape;
    Shape strides;              // in elements
    int64_t thread_stride = 0;  // local: the elements from one thread's copy to the next
    Bits safe_value = 0;
    bool is_surveyed = false;
};

// A mark of an undefined value numbers one of these. Such a value may travel within a cluster.
struct UndefinedRead {
    const Buffer* buffer = nullptr;
    Span span;
    Shape index;
};
using UndefinedReads = std::vector<UndefinedRead>;

// Throws UserError for the kernel's faults. `span` is the statement that makes the access.
class BlockMemory {
public:
    BlockMemory(const Device& device, const tile::Kernel& kernel, UndefinedReads& undefined_reads)
        : device_(device), kernel_(kernel), undefined_reads_(undefined_reads) {}

    const Device& device() const { return device_; }
    int block_threads() const { return kernel_.threads; }
    bool has_fast_maths() const { return kernel_.fast_math; }
    Tally& tally() { return tally_; }

    // What the present statement has read and written. It is null unless an observer asks for it.
    std::vector<Transfer>* transfers() { return transfers_ ? &*transfers_ : nullptr; }
    void keep_transfers() { transfers_.emplace(); }

    const View& view(const BufferRef& buffer);

    Column read(const View& view, const Positions& positions, Span span);
    void write(const View& view, const Positions& positions, const Column& values);
    Value update(AtomicOp op, const View& view, int64_t position, Value operand, Span span);
    ObservedValue peek(const BufferRef& buffer, int64_t element, int thread);

    // Of a box at `origin`, in row-major order, with `outside` for what the buffer does not hold.
    static Positions box(const View& view, const Shape& origin, const Shape& extents, int thread);

    // The mark that a condition or an index with this doubt leaves on what it decides.
    Mark deciding(Doubt doubt, Span span);

    [[noreturn]] static void overrun(const View& view, const Shape& index, Span span);

private:
    Mark note_undefined_read(const View& view, int64_t position, Span span);
    [[noreturn]] void undefined_reaches(Mark mark, const Message& where) const;
    void touch(const View& view, const Positions& positions, bool writes);

    const Device& device_;
    const tile::Kernel& kernel_;
    std::unordered_map<const Buffer*, View> views_;
    std::unordered_map<const Buffer*, std::unique_ptr<Storage>> on_chip_;
    UndefinedReads& undefined_reads_;
    Tally tally_;
    std::optional<std::vector<Transfer>> transfers_;
};

}  // namespace warpglass::reference
