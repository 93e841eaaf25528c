// Functions that we provide: a row with a Python signature, and a handler that reads the call's arguments.
#pragma once

#include <list>
#include <span>
#include <string_view>

#include "core/eval/conversions.h"

namespace warpglass::eval {

class Call;

// The signature of a name that is not called: its handler gives its value.
inline constexpr std::string_view not_called = "=";

struct Builtin {
    std::string_view name;
    std::string_view signature;
    Value (*handler)(Call&);
    std::string_view summary;  // for the names of the language
};
using Builtins = std::span<const Builtin>;

// An argument that the handler never reads is refused, or noted if it is only a tuning hint.
class Call {
public:
    Call(Interpreter& interpreter, const Native& native, const Arguments& arguments);

    Interpreter& in;
    const Builtin& row;
    const Value self;
    const Span span;
    Values rest;        // *args
    Arguments options;  // **kwargs

    // Reading an argument makes it the place of the next error.
    Value operator[](std::string_view name);
    bool has(std::string_view name);  // it was passed, and is not None
    std::optional<Span> span_of(std::string_view name) const;
    int64_t integer(std::string_view name) { return to_integer(in, (*this)[name]); }
    bool flag(std::string_view name) { return to_truth(in, (*this)[name]); }
    std::string text(std::string_view name) { return to_string(in, (*this)[name]); }
    DType dtype(std::string_view name) { return to_dtype(in, (*this)[name]); }
    Expr index(std::string_view name) { return to_index(in, (*this)[name]); }

    Arguments passed_on() const;  // `*args` and `**kwargs`, for another call

    // At the call as a whole.
    [[noreturn]] void fail(Code code, Message message) const;

    void account_for_unread();

private:
    struct Slot {
        std::string_view name;
        std::optional<std::string_view> fallback;
        const Argument* given = nullptr;
        bool read = false;
    };

    void read_signature();
    void place(const Argument& argument, size_t& position);
    void place_annotations();
    Slot& slot(std::string_view name);
    Value fallback_of(const Slot& slot);

    std::vector<Slot> slots_;
    std::list<Argument> annotated_;
    size_t positional_ = 0;
    bool takes_rest_ = false;
    bool takes_options_ = false;
};

const Builtin* find_row(Builtins rows, std::string_view name);

// A function for a row that is called, else the row's value.
Value value_of_row(Interpreter& in, const Builtin& row, const Value& self = {});

Value call_native(Interpreter& in, const Native& native, const Arguments& arguments);

}  // namespace warpglass::eval
