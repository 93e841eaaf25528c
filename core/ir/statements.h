// What tile IR and thread IR have in common.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/ir/expr.h"

namespace warpglass {

// A `load` leaves the element as it is and ignores its value. A `store` binds no previous one.
enum class AtomicOp : uint8_t { add, minimum, maximum, bit_and, bit_or, load, store };

// As in C++, at the scope of the device.
enum class MemoryOrder : uint8_t { relaxed, acquire, release, acq_rel, seq_cst };

// A `ballot` gives one bit for each lane that takes part, set where its uint32 value is not 0.
enum class ShuffleMode : uint8_t { index, up, down, butterfly, ballot };

// Sizes bound at launch stop a little short of int32's end, so that rounding one up to a tile cannot wrap.
inline constexpr int64_t max_dynamic_size = (int64_t{1} << 31) - (int64_t{1} << 24);

// T.print: one line, in which each value stands between two of the texts.
struct Print {
    std::vector<std::string> texts;  // one more than there are values
    std::vector<Expr> values;
};

// Stops the kernel where the condition is false.
struct Assert {
    Expr condition;
    std::string message;
    std::optional<int> watch;  // in a checked build of thread IR, the index of its WatchSite
};

struct ForeignArgument {
    Expr value;
    bool by_address = false;  // `value` is a load, and the callee gets a pointer to its element
    bool writes = false;      // through that pointer
};

// A call of embedded C. Only a GPU can run it.
struct ForeignCall {
    std::string callee;
    std::vector<ForeignArgument> arguments;
    Var result;  // bound like a Let; may be null
};

// Embedded C, put before the kernels.
struct ForeignSource {
    std::string text;
    Span span;
};

// setmaxnreg: each thread of the warpgroup goes on with this many registers.
struct RegisterBudget {
    int registers = 0;
    bool grows = false;  // it waits until other warpgroups have given enough up
};

// bar.warp.sync: waits for the lanes of the mask, and orders their accesses. Here and in a Shuffle, a mask is
// a uint32, or null for all lanes. Those of its lanes that the warp has must all take part.
struct SyncWarp {
    Expr mask;
};

struct ThreadRange {
    int first = 0;
    int count = 0;

    bool operator==(const ThreadRange&) const = default;
};

}  // namespace warpglass
