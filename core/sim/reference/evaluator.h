// Evaluates the expressions of one statement for many threads at once.
#pragma once

#include <unordered_map>
#include <vector>

#include "core/sim/reference/block_memory.h"

namespace warpglass::reference {

// Thread numbers, ascending.
using Lanes = std::vector<int>;

struct Binding {
    Column by_thread;
    bool in_parallel = false;  // where it was bound
    bool is_shared = false;    // by all the threads of the Parallel that was entered last
};
using Variables = std::unordered_map<const Variable*, Binding>;

// The circumstances in which a statement runs.
struct Mode {
    bool in_parallel = false;  // each thread stands for one iteration
    Mark uncertain;            // set if a target might not come this way
    bool phantom = false;      // the reference did not come this way, and only marks what would be changed
};

// The elements that a load or a store names. There is one if every lane names the same.
struct Place {
    const View* view = nullptr;
    Positions positions;
    std::vector<Mark> marks;  // of the indices; empty if there are none
};

// Results have one value for each lane, or one for all.
class Evaluator {
public:
    Evaluator(BlockMemory& memory, Variables& variables, Mode mode, Span span)
        : memory_(memory), variables_(variables), mode_(mode), span_(span) {}

    BlockMemory& memory() const { return memory_; }
    Mode mode() const { return mode_; }
    Span span() const { return span_; }

    Column value(const Expr& expr, const Lanes& lanes) const;
    Place place(const BufferRef& buffer, const std::vector<Expr>& indices, const Lanes& lanes) const;
    void bind(const Var& variable, Column values, const Lanes& lanes) const;

    // For an observer of transfers. A region has no lanes.
    bool is_watched() const { return memory_.transfers() != nullptr; }
    void note(const View& view, Positions positions, const Column& values, const Lanes& lanes,
              bool writes) const;

    // In every thread.
    bool is_sound(const Variable& variable) const;

    // A value that all of these threads hold is the same whichever of them runs an iteration.
    void find_shared_values(const Lanes& team) const;

    // The mark that this condition or index leaves on whatever it decides, in one lane or in any.
    Mark deciding(const Column& values, size_t lane) const;
    Mark deciding(const Column& values) const;

private:
    void note(const Variable& variable, const Column& values, const Lanes& lanes, bool writes) const;
    Column lookup(const Variable& variable, const Lanes& lanes) const;
    Column load(const ExprNode& node, const Lanes& lanes) const;
    Column choose(const Expr& condition, const Expr& then_value, const Expr& else_value,
                  const Lanes& lanes) const;
    void weigh_other_choice(const Column& chosen, const Expr& then_value, const Expr& else_value,
                            const Lanes& lanes, Column& results) const;

    BlockMemory& memory_;
    Variables& variables_;
    Mode mode_;
    Span span_;
};

}  // namespace warpglass::reference
