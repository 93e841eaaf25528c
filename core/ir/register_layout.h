// Which thread holds which element of a tile.
//
// A layout maps (thread, slot) to an element. It runs from the hardware to the element because that
// direction is always a function: one element may be held by several threads, or a slot may hold nothing.
//
// Both numbers are split into mixed-radix digits, and each digit moves along one axis by its stride. Here
// is a 4 x 4 tile on 8 threads with 2 slots each, written thread.slot:
//
//     threads: {extent 2, axis 1, stride 2}, {extent 4, axis 0, stride 1}        0.0  0.1  1.0  1.1
//     slots:   {extent 2, axis 1, stride 1}                                      2.0  2.1  3.0  3.1
//                                                                                4.0  4.1  5.0  5.1
//     thread 5 has digits (1, 2); with slot 1 it holds (2, 1 * 2 + 1) = (2, 3)   6.0  6.1  7.0  7.1
//
// The digits of an axis, sorted by stride, count through it exactly once. They may count past its end: those
// (thread, slot) pairs are holes, which is how any size fits any number of threads. Threads past the last
// digit are idle. Threads that differ only in a replica digit hold the same elements; the one whose replica
// digits are 0 is the canonical owner, and performs the element's effects.
#pragma once

#include <optional>
#include <vector>

#include "core/ir/statements.h"
#include "core/isa/catalogue.h"

namespace warpglass {

struct RegisterLayout {
    Shape shape;
    std::vector<Digit> threads;  // least significant first, of the thread's number less `first_thread`
    std::vector<Digit> slots;
    int first_thread = 0;

    int thread_count() const { return count_of(threads); }
    int slot_count() const { return count_of(slots); }
    bool operator==(const RegisterLayout&) const = default;
};

struct Owner {
    int thread = 0;
    int slot = 0;

    bool operator==(const Owner&) const = default;
};

// The row-major position of the element held, or nothing for a hole or an idle thread.
std::optional<int64_t> element_at(const RegisterLayout& layout, Owner owner);

// For each element in row-major order, its owners, the canonical one first.
std::vector<std::vector<Owner>> owners_of(const RegisterLayout& layout);

// The same maps in closed form. `thread` is already less `first_thread`, and below the thread count.
std::vector<Expr> coordinates_of(const RegisterLayout& layout, const Expr& thread, const Expr& slot);
Expr slot_of(const RegisterLayout& layout, const std::vector<Expr>& coordinates);
Expr is_canonical(const RegisterLayout& layout, const Expr& thread);

int registers_taken(const RegisterLayout& layout, DType dtype);

bool is_replicated(const RegisterLayout& layout);

// Whether every element has exactly one canonical owner.
bool covers_exactly(const RegisterLayout& layout);

// The same map with the fewest digits.
RegisterLayout tidied(RegisterLayout layout);

// Neighbouring threads take neighbouring runs of `run` elements along the last axis.
RegisterLayout blocked_layout(const Shape& shape, ThreadRange threads, int run);

// Every thread holds every element.
RegisterLayout replicated_layout(const Shape& shape, ThreadRange threads);

// Carries a layout to another shape. `axes[a]` is where axis a goes, or Digit::replica to drop it: threads
// that differed along a dropped axis become replicas. New axes are held whole by each thread.
RegisterLayout project(const RegisterLayout& layout, const std::vector<int>& axes, const Shape& shape);

}  // namespace warpglass
