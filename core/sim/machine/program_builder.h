// The part of translation that deals with values and memory: slots, arrays, sites and expressions.
#pragma once

#include <map>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "core/ir/atomic_loads.h"
#include "core/sim/machine/program.h"

namespace warpglass::machine {

class ProgramBuilder {
public:
    ProgramBuilder(const LaunchPlan& plan, const BoundPlan& bound, const BoundLaunch& launch);

    const thread::Kernel& kernel() const { return *program_.kernel; }
    thread::AtomicLoads& atomic_loads() { return atomic_loads_; }
    const Program& program() const { return program_; }
    Program finish() { return std::move(program_); }

    // Starts the operations of a block of the cluster.
    void begin_rank(int rank);
    int rank() const { return rank_; }

    // What is emitted from here on belongs to this place in the source.
    void locate(Span span) { span_ = span; }
    Provenance& provenance() { return provenance_; }
    void count_open_whiles(int change) { open_whiles_ += change; }

    // Returns the operation's position. Its cost is in units of one arithmetic operation.
    int emit(Action action, int cost = 1);
    int position() const { return static_cast<int>(program_.operations.size()); }

    // Makes the control operation at `from` skip to the operation that is emitted next.
    void skip_to_here(int from);

    int open_frame();
    void close_frame() { --depth_; }
    int depth() const { return depth_; }

    // Slots and registers are taken like a stack, and given back by returning to a mark.
    struct Mark {
        Slot slots = 0;
        int64_t register_words = 0;
    };
    Mark mark() const { return top_; }
    void release(Mark mark);
    Slot new_slot();

    // Variables and registers are live from here until their scope is closed. A null variable is ignored.
    void bind(const Var& variable, Slot slot);
    size_t open_scope() const { return live_.size(); }
    void close_scope(size_t scope);

    Slot constant_slot(Bits bits);
    Slot value_of(const Expr& expr);
    Slot compute(Op op, DType result, DType operand, std::initializer_list<Slot> inputs, Slot target);

    int declare(const BufferRef& registers);
    int array_of(const BufferRef& buffer);

    // The same place in the shared memory of another block of the cluster.
    Place place_in(int rank, const Place& place);
    Place place_of(const BufferRef& buffer, Slot index, AccessKind kind, Engine engine);
    Place place_of(const thread::Address& address, AccessKind kind, Engine engine = Engine::thread);

private:
    Slot operation_value(const Expr& expr);
    Slot lazy_choice(const Expr& condition, const Expr& then_value, const Expr& else_value);
    Slot masked_value(const Expr& expr);
    Array global_array(const BufferRef& buffer) const;
    Array shared_array(const BufferRef& buffer);
    Array tensor_memory_array(const BufferRef& buffer) const;
    int add_array(Array array);

    const LaunchPlan& plan_;
    const BoundPlan& bound_;
    Program program_;
    thread::AtomicLoads atomic_loads_;
    Span span_;
    Provenance provenance_;
    int rank_ = 0;
    int open_whiles_ = 0;
    int depth_ = 0;
    Mark top_{.slots = first_free_slot};
    std::unordered_map<const Variable*, Slot> variables_;
    std::unordered_map<Bits, Slot> constants_;
    std::map<std::pair<const Buffer*, int>, int> arrays_;  // by buffer and rank
    std::map<std::tuple<int, const Buffer*, int, AccessKind, Engine>, uint16_t> sites_;

    struct Live {
        bool is_array = false;
        size_t index = 0;  // among the program's arrays or variables
    };
    std::vector<Live> live_;

    // Expressions are graphs: a node that one statement uses twice is computed once.
    std::unordered_map<Expr, Slot> computed_;
};

}  // namespace warpglass::machine
