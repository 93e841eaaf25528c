// The reference's values. Each carries, beside its bits, how far a correct target's value may be from it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/types/arithmetic.h"

namespace warpglass::reference {

// Why nothing can be said of a value, from the mildest reason to the gravest.
enum class Cause : uint8_t {
    none,
    rounding,   // it hangs on a decision that rounding could turn
    invalid,    // the hardware does not define it for these inputs
    layout,     // it hangs on which thread runs which iteration of a Parallel
    order,      // it hangs on the order of atomics
    foreign,    // embedded C made it
    undefined,  // it was computed from memory that was never written
    unwritten,  // memory that was never written, and has not been read either
};

// What is wrong with a value that the target is still expected to match, from the mildest to the gravest.
enum class FlawKind : uint8_t {
    none,
    not_a_number,  // made from operands that were numbers
    never_stored,  // it comes from an element of a tensor that nothing wrote. The place is the tensor's
                   // number
    wrapped,       // signed arithmetic wrapped, and the low bits are still right
    after_wrap,    // it was computed from the high bits of such a value
};

// A kind and a place, such as a line.
template <typename Kind>
class Placed {
public:
    Placed() = default;
    Placed(Kind kind, int place)
        : code_((static_cast<uint32_t>(kind) << place_bits) | (~static_cast<uint32_t>(place) & place_mask)) {}

    Kind kind() const { return static_cast<Kind>(code_ >> place_bits); }
    int place() const { return static_cast<int>(~code_ & place_mask); }
    explicit operator bool() const { return code_ != 0; }
    bool operator==(const Placed&) const = default;

    // Keeps the graver kind, and of two alike the earlier place.
    void add(Placed other) { code_ = std::max(code_, other.code_); }

private:
    static constexpr int place_bits = 24;
    static constexpr uint32_t place_mask = (uint32_t{1} << place_bits) - 1;

    uint32_t code_ = 0;
};

using Flaw = Placed<FlawKind>;

// A cause and its place: a line, or for `undefined` the number of the read. A flaw travels with it.
class Mark {
public:
    Mark() = default;
    Mark(Cause cause, int place) : cause_(cause, place) {}
    explicit Mark(Flaw flaw) : flaw_(flaw) {}

    Cause cause() const { return cause_.kind(); }
    int place() const { return cause_.place(); }
    explicit operator bool() const { return static_cast<bool>(cause_); }
    bool operator==(const Mark&) const = default;

    Flaw flaw() const { return flaw_; }
    void set_flaw(Flaw flaw) { flaw_ = flaw; }

    void add(Mark other) {
        cause_.add(other.cause_);
        flaw_.add(other.flaw_);
    }

private:
    Placed<Cause> cause_;
    Flaw flaw_;
};

struct Doubt {
    float error = 0;  // absolute; a boolean that could go either way has 1
    Mark mark;

    bool any() const { return error != 0 || mark; }
    bool operator==(const Doubt&) const = default;

    // Using the value cannot show a fault: it was written, from nothing that was not, and has not wrapped.
    bool is_sound() const {
        return mark.cause() < Cause::undefined && mark.flaw().kind() < FlawKind::wrapped;
    }
};

// An error, rounded up to a float; one too large for that becomes a mark.
inline Doubt doubt_of(double error, int line) {
    if (error == 0) {
        return {};
    }
    if (error < 0x1p126) {
        return {.error = static_cast<float>(std::max(error * (1 + 0x1p-22), 0x1p-120))};
    }
    return {.mark = Mark(Cause::rounding, line)};
}

struct Value {
    Bits bits = 0;
    Doubt doubt;
};

// One value for each of some threads or elements, or a single one that stands for them all.
struct Column {
    std::vector<Bits> bits;
    std::vector<Doubt> doubts;  // empty if there are none

    static Column of(Bits value) { return {.bits = {value}}; }
    static Column sized(size_t count) { return {.bits = std::vector<Bits>(count)}; }

    size_t size() const { return bits.size(); }
    bool uniform() const { return bits.size() == 1; }
    Bits at(size_t index) const { return bits[uniform() ? 0 : index]; }
    int64_t integer(size_t index) const { return static_cast<int64_t>(at(index)); }
    Doubt doubt(size_t index) const { return doubts.empty() ? Doubt{} : doubts[uniform() ? 0 : index]; }
    Value value(size_t index) const { return {at(index), doubt(index)}; }

    void set_doubt(size_t index, Doubt doubt) {
        if (doubts.empty() && (doubt.any() || doubt.mark.flaw())) {
            doubts.resize(bits.size());
        }
        if (!doubts.empty()) {
            doubts[index] = doubt;
        }
    }

    void set(size_t index, Value value) {
        bits[index] = value.bits;
        set_doubt(index, value.doubt);
    }

    void add_mark(size_t index, Mark mark) {
        Doubt marked = doubt(index);
        marked.mark.add(mark);
        set_doubt(index, marked);
    }

    void widen_to(size_t count) {
        if (uniform() && count > 1) {
            bits.resize(count, Bits{bits[0]});
            doubts.resize(doubts.empty() ? 0 : count, doubt(0));
        }
    }
};

}  // namespace warpglass::reference
