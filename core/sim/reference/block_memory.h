// What one block sees of memory: the program's tensors, and its own on-chip buffers. It applies the rules for
// accesses out of range, and for values that were never written.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "core/ir/launch_plan.h"
#include "core/sim/reference/observer.h"
#include "core/sim/reference/storage.h"
#include "core/support/progress.h"

namespace warpglass::reference {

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
    bool surveying = false;  // stores to tensors are noted and not made, and gemms only counted
};

// Of an expression of the scalars alone.
Bits launch_value(const Expr& expr, const ScalarValues& scalars);

// Consecutive bits of a tensor that a surveyed block touches.
struct Touch {
    const Buffer* tensor = nullptr;
    int64_t first_bit = 0;
    int64_t bit_count = 0;
};

// What running a block took.
struct Tally {
    int64_t work = 0;  // in steps of about a nanosecond
    double flops = 0;
    std::vector<Touch> touches;
};

struct View {
    const Buffer* buffer = nullptr;
    Storage* storage = nullptr;
    Shape shape;
    Shape strides;              // in elements
    int64_t thread_stride = 0;  // local: the elements from one thread's copy to the next
    Bits safe_value = 0;
    bool is_surveyed = false;
};

// Throws UserError for the kernel's faults. `span` is the statement that makes the access.
class BlockMemory {
public:
    BlockMemory(const Device& device, const tile::Kernel& kernel) : device_(device), kernel_(kernel) {}

    const Device& device() const { return device_; }
    int block_threads() const { return kernel_.threads; }
    Tally& tally() { return tally_; }
    const View& view(const BufferRef& buffer);

    Column read(const View& view, const Positions& positions, Span span);
    void write(const View& view, const Positions& positions, const Column& values);
    Value update(AtomicOp op, const View& view, int64_t position, Value operand, Span span);
    ObservedValue peek(const BufferRef& buffer, int64_t element, int thread);

    // Of a box at `origin`, in row-major order, with `outside` for what the buffer does not hold.
    static Positions box(const View& view, const Shape& origin, const Shape& extents, int thread);

    // The mark that a condition or an index with this doubt leaves on what it decides.
    Mark deciding(Doubt doubt, Span span) const;

    [[noreturn]] static void overrun(const View& view, const Shape& index, Span span);

private:
    struct UndefinedRead {
        const Buffer* buffer = nullptr;
        Span span;
        int64_t position = 0;
    };

    Mark note_undefined_read(const View& view, int64_t position, Span span);
    [[noreturn]] void undefined_reaches(Mark mark, const Message& where) const;
    void touch(const View& view, const Positions& positions);

    const Device& device_;
    const tile::Kernel& kernel_;
    std::unordered_map<const Buffer*, View> views_;
    std::unordered_map<const Buffer*, std::unique_ptr<Storage>> on_chip_;
    std::vector<UndefinedRead> undefined_reads_;
    Tally tally_;
};

}  // namespace warpglass::reference
