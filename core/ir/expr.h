// Scalar expressions, shared by tile IR and thread IR. They are immutable and free of effects, and every
// conversion in them is an explicit cast.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/support/integers.h"
#include "core/support/span.h"
#include "core/types/arithmetic.h"

namespace warpglass {

// Inclusive at both ends.
struct Interval {
    int64_t low = 0;
    int64_t high = 0;
};

Interval range_of(DType dtype);

// A named value that never changes once bound. Its address is its identity; names need not be unique.
struct Variable {
    std::string name;
    DType dtype = DType::int32;
    Interval bounds;          // integers only
    int64_t multiple_of = 1;  // integers only
};
using Var = std::shared_ptr<const Variable>;

Var make_variable(std::string name, DType dtype);
Var make_index(std::string name, int64_t extent);  // an int32 in [0, extent)

struct Buffer;
using BufferRef = std::shared_ptr<const Buffer>;

struct ExprNode;
using Expr = std::shared_ptr<const ExprNode>;

enum class ExprKind : uint8_t { constant, variable, load, operation };

struct ExprNode {
    ExprKind kind = ExprKind::constant;
    DType dtype = DType::int32;
    Op op = Op::add;              // operation
    Bits bits = 0;                // constant
    Var variable;                 // variable
    BufferRef buffer;             // load
    std::vector<Expr> arguments;  // an operation's operands, or a load's indices

    // Derived when the node is made.
    Interval bounds;  // of an integer or boolean; the dtype's whole range if it may wrap
    uint64_t hash = 0;
    int size = 1;  // nodes in the tree, saturating
    bool reads_memory = false;
};

// `fragment` is one tile spread over the threads; `local` is private to each thread. Thread IR has no
// fragments. A `barrier` buffer is an array of mbarriers in shared memory. `tensor_memory` is tcgen05's.
enum class Scope : uint8_t { global, shared, fragment, local, barrier, tensor_memory };

inline constexpr std::array<std::string_view, 6> scope_names{"global", "shared",  "fragment",
                                                             "local",  "barrier", "tensor_memory"};

inline std::string_view name_of(Scope scope) {
    return scope_names.at(static_cast<size_t>(scope));
}

// Its address is its identity. In thread IR, on-chip buffers have one axis.
struct Buffer {
    std::string name;
    DType dtype = DType::float32;
    Scope scope = Scope::global;
    std::vector<Expr> shape;  // constants, except for global buffers
    Span span;
    std::vector<Origin> shape_origins;  // one for each axis, or empty
    Origin dtype_origin;
    BufferRef alias_of;              // a view: the same bits, row-major, as this buffer, itself no view
    std::vector<int> arrive_counts;  // barrier: one for each element
    std::vector<Expr> strides;  // global, in elements, one for each axis; empty if it is dense and row-major
    bool may_overlap = false;   // global: the author says that a caller may pass memory that it shares
    bool is_ours = false;       // the compiler made it, so no fault on it is the author's
    // Set for a tensor of pointers. In the IR their targets lie in one flat tensor, this many elements apart;
    // the kernel is given the pointers, and each access picks one.
    Expr pointee_pitch;
};

Shape static_shape(const Buffer& buffer);

// The buffer that owns the memory.
inline const BufferRef& storage_of(const BufferRef& buffer) {
    return buffer->alias_of ? buffer->alias_of : buffer;
}

Expr constant(Bits bits, DType dtype);
Expr integer(int64_t value, DType dtype = DType::int32);  // converted by value, so dtype may be a float
Expr boolean(bool value);
Expr use(Var variable);
Expr load(BufferRef buffer, std::vector<Expr> indices);

// These fold constants and drop neutral operands. Operands must already share a dtype.
Expr operation(Op op, std::vector<Expr> operands);
Expr cast(const Expr& value, DType dtype);
Expr reinterpret(const Expr& value, DType dtype);
Expr select(const Expr& condition, const Expr& then_value, const Expr& else_value);

std::optional<int64_t> as_integer(const Expr& expr);  // of an integer or boolean constant
bool is_constant(const Expr& expr, int64_t value);
inline bool is_operation(const Expr& expr, Op op) {
    return expr->kind == ExprKind::operation && expr->op == op;
}
bool same(const Expr& left, const Expr& right);  // structurally

// Visits every node, operands first.
void for_each_node(const Expr& expr, const std::function<void(const Expr&)>& visit);

// The same load or operation on other indices or operands.
Expr with_arguments(const Expr& expr, std::vector<Expr> arguments);

// Rebuilds from the leaves up. `change` sees each node with its operands already changed.
Expr rewrite(const Expr& expr, const std::function<Expr(const Expr&)>& change);

Expr substitute(const Expr& expr, const Var& variable, const Expr& value);
bool depends_on(const Expr& expr, const Var& variable);

// The value, or nothing if it needs memory or a variable for which `value_of` has none.
using VariableValues = std::function<std::optional<Bits>(const Variable&)>;
std::optional<Bits> evaluate(const Expr& expr, const VariableValues& value_of);

// In Python's notation.
std::string to_text(const Expr& expr);

}  // namespace warpglass
