// Reads back, from one line, what to_text makes of expressions.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/ir/expr.h"

namespace warpglass {

struct Infix {
    Op op;
    std::string_view symbol;
    int precedence;
};

inline constexpr auto infixes = std::to_array<Infix>({
    {Op::logical_or, "or", 1},
    {Op::logical_and, "and", 2},
    {Op::equal, "==", 3},
    {Op::not_equal, "!=", 3},
    {Op::less, "<", 3},
    {Op::less_equal, "<=", 3},
    {Op::bit_or, "|", 4},
    {Op::bit_xor, "^", 5},
    {Op::bit_and, "&", 6},
    {Op::shift_left, "<<", 7},
    {Op::shift_right, ">>", 7},
    {Op::add, "+", 8},
    {Op::subtract, "-", 8},
    {Op::multiply, "*", 9},
    {Op::divide, "/", 9},
    {Op::floor_divide, "//", 9},
    {Op::floor_modulo, "%", 9},
});

// The line does not go on as the reader expected.
struct Mismatch : std::exception {
    Mismatch(size_t at, std::string_view wanted) : column(at), expected(wanted) {}

    size_t column;
    std::string expected;
};

// Later ones hide earlier ones of the same name.
struct KnownNames {
    std::vector<Var> variables;
    std::vector<BufferRef> buffers;
    bool makes_sizes = false;  // an unknown name is a size that binds at launch
};

// Each function skips spaces first, and may throw Mismatch.
class ExprReader {
public:
    ExprReader(std::string_view line, KnownNames& names) : line_(line), names_(&names) {}

    bool accept(std::string_view words);
    void require(bool holds, std::string_view expected) const;
    bool at_end();

    int64_t number();
    std::string name();
    std::string until(std::string_view stops);  // which skips nothing
    BufferRef buffer();

    // An integer literal takes the dtype of what stands beside it, or else this one.
    Expr expr(std::optional<DType> dtype = {});

private:
    void skip_spaces();
    bool comes_number();
    Expr above(int precedence);
    Expr primary();
    Expr call(const std::string& callee);
    std::vector<Expr> arguments(std::string_view closing);

    std::string_view line_;
    KnownNames* names_;
    size_t at_ = 0;
};

}  // namespace warpglass
