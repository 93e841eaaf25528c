// The state of one evaluation: its objects, its frame, its limits and what it has to say.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/eval/front_end.h"
#include "core/eval/value.h"

namespace warpglass::eval {

inline constexpr int64_t max_steps = 1'000'000;
inline constexpr int max_call_depth = 200;
inline constexpr size_t max_heap_bytes = size_t{256} << 20U;
inline constexpr size_t stack_bytes = size_t{64} << 20U;

class Builder;
class Parameters;

// How a statement ended. `raised` occurs only while surveying.
enum class Flow : uint8_t { next, broke, continued, returned, raised };

struct Frame {
    Environment* environment = nullptr;
    Module* module = nullptr;
    bool traced = false;
    int depth = 0;
    int block = 0;        // the device block in which it began
    int loop_block = -1;  // in which its innermost compile-time loop began; -1 inside a device loop
    bool in_loop = false;
    bool result_unknown = false;  // it may have returned under a condition that we cannot decide
    Value result;
    std::map<std::string, Environment*> outer_names;  // declared global or nonlocal
    const Function* function = nullptr;
};

// What the `yield` of a context manager runs.
struct Resumption {
    const Function* generator = nullptr;
    std::function<void(const Value&)> body;
};

// Gives a variable another value until the end of the scope.
template <typename Type>
class Temporarily {
public:
    Temporarily(Type& variable, Type value) : variable_(variable), saved_(variable) { variable = value; }
    Temporarily(const Temporarily&) = delete;
    Temporarily& operator=(const Temporarily&) = delete;
    ~Temporarily() { variable_ = saved_; }

private:
    Type& variable_;
    Type saved_;
};

// Evaluation recurses as the user's code does, so it gets a stack of a known size, whichever thread asks.
void on_own_stack(const std::function<void()>& work);

class Interpreter {
public:
    // Must be made at the top of `on_own_stack`.
    explicit Interpreter(const FrontEndOptions& options);
    Interpreter(const Interpreter&) = delete;
    Interpreter& operator=(const Interpreter&) = delete;
    ~Interpreter();

    const FrontEndOptions& options;
    std::unique_ptr<Builder> builder;
    std::unique_ptr<Parameters> parameters;
    Frame* frame = nullptr;
    Span span;       // of what is being evaluated
    Span statement;  // likewise
    const Node* callee = nullptr;
    const Resumption* resumption = nullptr;
    int64_t steps_left = max_steps;

    // A survey runs a file's host code to learn its globals and its calls of kernels. It runs no kernel, and
    // a statement that fails only leaves its names unknown.
    bool surveying = false;
    int64_t survey_steps_left = max_steps;
    int64_t unknown_calls = 0;
    std::deque<KernelCall> kernel_calls;
    std::vector<Function*> kernels;
    Function* last_prim_func = nullptr;
    bool lacks_tensor_memory = false;      // the kernel was refused for that
    std::map<std::string, Value> modules;  // by path
    ModuleFiles module_files;
    std::function<bool(const std::string& bytes)> may_import = [](const std::string&) { return true; };
    std::vector<Diagnostic> diagnostics;
    std::vector<Diagnostic> assumptions;
    Assumptions relied_on = 0;  // by the top-level statement that is being surveyed

    template <typename Object>
    Object* create(Object object) {
        reserve(sizeof(Object) + 64);
        if constexpr (requires { object.control; }) {
            object.control = control();
        }
        auto* made = new Object(std::move(object));
        objects_.emplace_back(made, [](void* owned) { delete static_cast<Object*>(owned); });
        return made;
    }
    template <typename Object>
    Value make(Object object) {
        return refer(create(std::move(object)));
    }
    Value text(std::string text);
    Value sequence(Flavour flavour, Values items);
    Value tuple(Values items) { return sequence(Flavour::tuple, std::move(items)); }
    Value list(Values items) { return sequence(Flavour::list, std::move(items)); }
    Value symbolic(Expr expr);
    Value unknown(std::string name);
    Value unknown(const UserError& cause);

    // These count against the limits. Ask before making something large.
    void step(int64_t count = 1);
    void reserve(size_t bytes);
    void reserve_values(int64_t count);

    void at(const Node& node);
    Span span_of(const Node& node) const;

    [[noreturn]] void fail(Message message) const;
    [[noreturn]] void fail(Code code, Message message, std::vector<Fix> fixes = {}) const;

    // Each is said once for a place.
    void remark(Severity severity, Code code, Message message);
    void note_unused(Message message) { remark(Severity::note, Code::unsupported, std::move(message)); }
    void warn_of_tilelang(Message message) {
        remark(Severity::warning, Code::portability, std::move(message));
    }
    void warn(Message message) { remark(Severity::warning, Code::suspicious, std::move(message)); }

    // The value, or an opaque one that holds the error. Running into a limit is still thrown.
    Value tolerate(const std::function<Value()>& compute);

private:
    int control() const;

    std::vector<std::unique_ptr<void, void (*)(void*)>> objects_;
    size_t heap_bytes_ = 0;
    uintptr_t stack_top_;
    uint32_t ticks_ = 0;
};

// "Did you mean": the candidate that is a slip of the hand away from the name, or nothing.
std::string nearest_name(std::string_view name, const std::vector<std::string>& candidates);

}  // namespace warpglass::eval
