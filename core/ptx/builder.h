// Adds operations to a flat program, and hands out its slots, sites and labels.
#pragma once

#include <map>
#include <tuple>
#include <unordered_map>

#include "core/ptx/placement.h"

namespace warpglass::ptx {

using flat::Slots;
using machine::AccessKind;
using machine::Engine;
using machine::Slot;

// Slots that every kernel has.
inline constexpr Slot rank_slot = flat::first_scratch_slot + flat::scratch_slots;
inline constexpr Slot shared_base_slot = rank_slot + 1;  // what the rank adds to a shared address
inline constexpr Slot carry_slot = rank_slot + 2;
// A barrier's operands, which are in the same slots for lanes that meet at different statements.
inline constexpr std::array<Slot, 2> barrier_slots{rank_slot + 3, rank_slot + 4};
inline constexpr Slot first_register_slot = rank_slot + 5;

enum class Label : int {};

class Builder {
public:
    Builder(const Module& module, const Function& kernel, const Launch& launch, Translation& out);

    const Module& module() const { return module_; }
    const Launch& launch() const { return launch_; }
    const Extents& cluster() const { return cluster_; }
    Translation& translation() { return out_; }
    const flat::Dither* dither() const { return flat::dither_of(out_.program); }
    Placement& placement() { return placement_; }

    // What is emitted from here on belongs to this place in the source.
    void locate(Span span, const Statement* statement) {
        span_ = span;
        statement_ = statement;
    }
    Span span() const { return span_; }

    // The cost is in units of one arithmetic operation.
    void emit(flat::Instruction instruction, int cost = 32);
    void emit_own(machine::Action action);

    Slot constant(Bits bits);
    Slot constant(const std::function<Bits(int lane)>& of_lane);
    Slot slot_of(int symbol, bool is_passing);  // a passing register may get a slot that another has had
    void free_register(int symbol);
    Slot temporary();
    void free_temporaries();
    uint16_t site(AccessKind kind, Engine engine = Engine::thread);

    // The results are temporaries.
    Slot calculate_columns(flat::Calculate::Function function, const Slots& inputs);
    Slot exchange(flat::Exchange::Function function, const Slots& inputs, Slot mask);

    // `function` takes one Bits for each input.
    template <typename Function, std::same_as<Slot>... Inputs>
    Slot calculate(Function function, Inputs... inputs) {
        return calculate_columns(over_columns(function, std::index_sequence_for<Inputs...>()), {inputs...});
    }

    void copy(Slot target, Slot source);

    // The same, for a source that is not used again.
    void move(Slot target, Slot source);

    Label new_label();
    void place(Label label);
    void jump(Label label, Slot condition, bool when);
    void jump(Label label) { jump(label, constant(1), true); }
    void jump_by_index(Slot index, const std::vector<Label>& labels);

    // Places the variables, and sets the targets of the jumps.
    void finish();

private:
    template <typename Function, size_t... Input>
    static flat::Calculate::Function over_columns(Function function,
                                                  std::index_sequence<Input...> /*inputs*/) {
        return [function](const flat::Columns& inputs, Bits* results, size_t count) {
            const Function own = function;  // copies, which the results cannot alias
            const flat::Columns columns = inputs;
            for (size_t index = 0; index < count; ++index) {
                results[index] = static_cast<Bits>(own(columns[Input][index]...));
            }
        };
    }

    Slot new_slot();
    Slot spare_slot();
    void add(machine::Action action, int cost);

    const Module& module_;
    const Launch& launch_;
    Extents cluster_;
    Translation& out_;
    Placement placement_;
    Span span_;
    const Statement* statement_ = nullptr;
    std::unordered_map<Bits, Slot> constants_;
    std::map<machine::PerLane<Bits>, Slot> lane_constants_;
    std::unordered_map<int, size_t> registers_;  // those in use, among the translation's
    Slots temporaries_;
    Slots free_slots_;
    std::map<std::tuple<int, AccessKind, Engine>, uint16_t> sites_;
    std::vector<int> labels_;
};

}  // namespace warpglass::ptx
