// Indented text, for the printers of both IRs.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/ir/enum_facts.h"
#include "core/support/message.h"

namespace warpglass {

template <typename Items, typename Print>
std::string list_text(const Items& items, const Print& print) {
    std::vector<std::string> parts;
    parts.reserve(items.size());
    for (const auto& item : items) {
        parts.push_back(print(item));
    }
    return join(parts);
}

// core/driver has a Listing and a shape_text too, and the linker must not take one for the other.
inline namespace indented {

class Listing {
public:
    void line(std::string_view text) { text_.append(4 * depth_, ' ').append(text).append("\n"); }

    template <typename Body>
    void nest(const std::string& heading, const Body& body) {
        line(heading + ":");
        ++depth_;
        const size_t before = text_.size();
        body();
        if (text_.size() == before) {
            line("pass");
        }
        --depth_;
    }

    const std::string& text() const { return text_; }

private:
    std::string text_;
    size_t depth_ = 0;
};

inline std::string shape_text(const Shape& shape) {
    return list_text(shape, [](int64_t extent) { return std::to_string(extent); });
}

}  // namespace indented

template <typename Exprs>
std::string exprs_text(const Exprs& exprs) {
    return list_text(exprs, [](const Expr& expr) { return to_text(expr); });
}

inline std::string declaration_text(const Var& variable) {
    return variable->name + ": " + std::string(name_of(variable->dtype));
}

inline std::string buffer_text(const BufferRef& buffer) {
    return buffer->name + ": " + std::string(name_of(buffer->scope)) + " " +
           std::string(name_of(buffer->dtype)) + "[" + exprs_text(buffer->shape) + "]" +
           (buffer->alias_of ? " view of " + buffer->alias_of->name : "");
}

inline std::string threads_text(ThreadRange threads) {
    return "threads " + std::to_string(threads.first) + " to " +
           std::to_string(threads.first + threads.count - 1);
}

// The statements that both IRs have.
template <typename For>
std::string loop_text(const For& loop) {
    return "for " + loop.variable->name + (loop.unrolled ? " in unroll(" : " in range(") +
           to_text(loop.start) + ", " + to_text(loop.stop) +
           (loop.step == 1 ? "" : ", " + std::to_string(loop.step)) + ")";
}

inline std::string sync_warp_text(const SyncWarp& sync) {
    return "sync_warp(" + (sync.mask ? to_text(sync.mask) : "") + ")";
}

inline std::string named_barrier_text(const std::string& number, int threads, bool waits) {
    return (waits ? "named_sync(" : "named_arrive(") + number + ", threads=" + std::to_string(threads) + ")";
}

template <typename Shuffle>
std::string shuffle_text(const Shuffle& shuffle) {
    constexpr std::array modes{"shuffle", "shuffle_up", "shuffle_down", "shuffle_xor", "ballot"};
    return declaration_text(shuffle.result) + " = " + modes.at(static_cast<size_t>(shuffle.mode)) + "(" +
           to_text(shuffle.value) + ", " + to_text(shuffle.lane) +
           (shuffle.mask ? ", mask=" + to_text(shuffle.mask) : "") + ")";
}

template <typename Atomic>
std::string atomic_text(const Atomic& atomic, const std::string& target) {
    return (atomic.previous ? declaration_text(atomic.previous) + " = " : "") + "atomic_" +
           std::string(name_of(atomic.op)) + "(" + target +
           (atomic.op == AtomicOp::load ? "" : ", " + to_text(atomic.value)) +
           (atomic.order == MemoryOrder::relaxed ? "" : ", " + std::string(name_of(atomic.order))) + ")";
}

inline std::string print_text(const Print& print) {
    std::string text = "print(f\"" + print.texts.at(0);
    for (size_t index = 0; index < print.values.size(); ++index) {
        text += "{" + to_text(print.values[index]) + "}" + print.texts.at(index + 1);
    }
    return text + "\")";
}

inline std::string assert_text(const Assert& assertion) {
    return "assert " + to_text(assertion.condition) + ", \"" + assertion.message + "\"";
}

inline std::string foreign_call_text(const ForeignCall& call) {
    const auto text = [](const ForeignArgument& argument) {
        return (argument.by_address ? (argument.writes ? "&" : "const &") : "") + to_text(argument.value);
    };
    return (call.result ? declaration_text(call.result) + " = " : "") + "extern " + call.callee + "(" +
           list_text(call.arguments, text) + ")";
}

inline std::string budget_text(const RegisterBudget& budget) {
    return (budget.grows ? "raise_registers(" : "lower_registers(") + std::to_string(budget.registers) + ")";
}

}  // namespace warpglass
