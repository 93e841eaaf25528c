// The values of a kernel file. One interpreter handles both those known at compile time (numbers, strings,
// containers, functions) and those that stand for something on the device (expressions, buffers).
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/ir/expr.h"
#include "core/support/diagnostic.h"
#include "core/syntax/tree.h"

namespace warpglass::eval {

using syntax::Node;
using syntax::NodeKind;

enum class Kind : uint8_t {
    none,
    boolean,
    integer,
    real,
    dtype,
    text,
    sequence,
    dict,
    range,
    slice,
    record,
    function,
    native,
    module,
    opaque,
    symbolic,
    buffer,
    region,
    tensor_type,
    loop,
    context,
    layout,
};

// Objects belong to the interpreter and all die with it, so cycles and deep nests cost nothing to free.
struct Value {
    Kind kind = Kind::none;
    int64_t integer = 0;  // also a boolean or a dtype
    double real = 0;
    void* object = nullptr;
    const std::string* parameter = nullptr;  // that holds exactly this value
    const Node* literal = nullptr;           // that spells it in the main file

    template <typename Object>
    Object* as() const {
        return kind == Object::kind ? static_cast<Object*>(object) : nullptr;
    }
    bool is_none() const { return kind == Kind::none; }
    bool is_whole() const { return kind == Kind::integer || kind == Kind::boolean; }
    bool is_number() const { return is_whole() || kind == Kind::real; }
    double number() const { return kind == Kind::real ? real : static_cast<double>(integer); }
};
using Values = std::vector<Value>;

inline Value truth_value(bool value) {
    return {.kind = Kind::boolean, .integer = value ? 1 : 0};
}
inline Value whole(int64_t value) {
    return {.kind = Kind::integer, .integer = value};
}
inline Value real(double value) {
    return {.kind = Kind::real, .real = value};
}
inline Value dtype_value(DType dtype) {
    return {.kind = Kind::dtype, .integer = static_cast<int64_t>(dtype)};
}
template <typename Object>
Value refer(Object* object) {
    return {.kind = Object::kind, .object = object};
}

Origin origin_of(const Value& value);

struct Argument {
    std::string name;  // empty if passed by position
    Value value;
    Span span;
};
using Arguments = std::vector<Argument>;

struct Text {
    static constexpr Kind kind = Kind::text;
    std::string text;
    std::string member;  // its name, if it is a member of an enumeration of strings
};

enum class Flavour : uint8_t { tuple, list, set };

struct Sequence {
    static constexpr Kind kind = Kind::sequence;
    Flavour flavour = Flavour::tuple;
    Values items;
    int control = 0;  // here and below: the device's innermost branch or loop when it was made
};

struct Dict {
    static constexpr Kind kind = Kind::dict;
    Values keys;
    Values values;
    int control = 0;
};

struct Range {
    static constexpr Kind kind = Kind::range;
    int64_t start = 0;
    int64_t stop = 0;
    int64_t step = 1;
};

struct Slice {
    static constexpr Kind kind = Kind::slice;
    Value start;
    Value stop;
    Value step;
};

// A bit for each of the interpreter's assumptions.
using Assumptions = uint64_t;

struct Binding {
    Value value;
    int block = 0;  // the device block that was open when the name was bound
    int control = 0;
    int replaced_on_line = 0;  // set if the name has another value where `control` does not run
    int last_use = 0;          // the latest block that read it
    int exits = 0;             // how many device `break`s and `continue`s came before it
    bool is_restated = false;  // the name has this value too where `control` does not run
    Assumptions assumptions = 0;
};
using Names = std::unordered_map<std::string, Binding>;

// An object with attributes, such as argparse's results.
struct Record {
    static constexpr Kind kind = Kind::record;
    std::string type;
    Names fields;
    int control = 0;
};

// Of a dataclass's instance: the names of the fields that `==` compares. No Python name has a space.
inline constexpr const char* compared_key = "its compared fields";

struct Environment {
    Names names;
    Environment* parent = nullptr;
};

struct Module {
    static constexpr Kind kind = Kind::module;
    std::shared_ptr<const syntax::Tree> tree;
    std::string folder;
    uint32_t file = 0;  // of an imported one: see `number_of_file`
    bool is_main = false;
    Environment globals;
    std::vector<std::string> star_imports;
};

enum class FunctionRole : uint8_t { plain, prim_func, macro };

struct Function {
    static constexpr Kind kind = Kind::function;
    const Node* node = nullptr;  // a definition or a lambda
    Module* module = nullptr;
    Environment* closure = nullptr;
    std::vector<std::optional<Value>> defaults;  // one for each parameter
    FunctionRole role = FunctionRole::plain;
    bool traced = false;     // its loops and names are the device's
    bool is_kernel = false;  // a top-level kernel, or a factory of one
    bool is_jit = false;
    Arguments options;            // of tilelang.jit and the autotuner
    Assumptions assumptions = 0;  // under which it was defined, or the file called it
};

struct Builtin;

struct Native {
    static constexpr Kind kind = Kind::native;
    const Builtin* row = nullptr;
    Value self;       // of a method
    Arguments given;  // passed before the call's own
};

// A call of a kernel by the file itself. `make(8)(64)(a, b)` has three stages.
struct KernelCall {
    Function* function = nullptr;
    std::vector<Arguments> stages;
    Arguments options;      // of tilelang.compile
    bool is_guess = false;  // it is made by a function that nothing calls
    Names globals;          // as they were then; kept for a kernel's first call only
};

// What we cannot know without running Python. It is an error only where its value is needed.
struct Opaque {
    static constexpr Kind kind = Kind::opaque;
    std::string name;
    bool is_import = false;                   // then the name is its dotted path
    std::shared_ptr<const Diagnostic> cause;  // the error that left it unknown
    std::optional<Shape> shape;               // of a tensor on the host
    std::optional<DType> dtype;
    KernelCall* call = nullptr;  // that gave it
    size_t stages = 0;           // of that call, so far
    Expr as_uint64;              // of a literal that only the device can hold
};

enum class Pointer : uint8_t { none, reads, writes };

struct Symbolic {
    static constexpr Kind kind = Kind::symbolic;
    Expr expr;
    Expr element;                       // the load that it is, or is a snapshot of
    bool is_reference = false;          // assigning to its name stores to the element
    std::shared_ptr<Variable> unnamed;  // takes the first name that it is given
    bool is_thread_loop = false;        // `for` over it runs once in each thread
    Pointer pointer = Pointer::none;    // it stands for the address of the load
    Expr unwrapped;                // of a narrow integer's operation that has no name yet: its value in int32
    bool wrapped_by_cast = false;  // it is such a value, cast to its own dtype
    uint32_t axes_from_end = 0;    // of an element: a bit for each index that was written negative
};

struct BufferValue {
    static constexpr Kind kind = Kind::buffer;
    std::shared_ptr<Buffer> buffer;
    bool named = false;
    bool is_variable = false;  // made by T.alloc_var
};

struct RegionValue {
    static constexpr Kind kind = Kind::region;
    BufferRef buffer;
    std::vector<Expr> offsets;
    std::vector<Expr> extents;
    std::vector<Origin> origins;
    bool is_pointee = false;  // it is a tensor of its own to the author, without the first axis
};

struct TensorType {
    static constexpr Kind kind = Kind::tensor_type;
    Buffer buffer;
};

enum class LoopKind : uint8_t { serial, unrolled, parallel, grid, persistent };

// What `for` iterates over on the device.
struct Loop {
    static constexpr Kind kind = Kind::loop;
    LoopKind loop_kind = LoopKind::serial;
    std::string operation;
    std::vector<Expr> stops;  // one for each axis
    Expr start;
    int64_t step = 1;
    Expr run_time_step;  // if set, it stands for `step`
    int stages = 0;
    Origin stages_origin;
    Expr wave_size;  // persistent, with `start` as this block's place in a wave
    Expr group_size;
};

// What `with` enters. It runs the body that it is given, with the value for `as`.
struct Context {
    static constexpr Kind kind = Kind::context;
    std::function<void(const std::function<void(const Value&)>& body)> run;
};

struct Layout {
    static constexpr Kind kind = Kind::layout;
    Value forward;  // from logical indices to physical ones, or to a fragment's thread and index
    Values sizes;
    int swizzle_bytes = -1;  // of a named layout, which has no function
    bool is_fragment = false;
    Value forward_thread;  // these two stand in for a fragment's `forward`
    Value forward_index;
    int64_t replicas = 1;
};

// A string's characters, or a dtype's name.
std::optional<std::string_view> text_of(const Value& value);

// Python's `==` on values known at compile time. Throws UserError, at `span`, if they nest without end.
bool equals(const Value& left, const Value& right, Span span);

// Python's repr and str, cut short where a container is huge. A dtype is its quoted name.
std::string repr(const Value& value);
std::string to_display(const Value& value);

// Whether repr gives a Python literal.
bool is_literal(const Value& value);

// For a message: "`[1, 2]`", or "a buffer".
Message describe(const Value& value);

}  // namespace warpglass::eval
