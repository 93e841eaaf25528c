#include "core/ir/index.h"

#include "core/ir/bounds.h"

namespace warpglass {
namespace {

Expr literal(int64_t value) {
    return integer(value, fits({value, value}, DType::int32) ? DType::int32 : DType::int64);
}

}  // namespace

Expr binary(Op op, const Expr& left, const Expr& right) {
    const DType dtype = promote(left->dtype, right->dtype);
    return operation(op, {cast(left, dtype), cast(right, dtype)});
}

Expr operator+(const Expr& left, const Expr& right) {
    return binary(Op::add, left, right);
}
Expr operator-(const Expr& left, const Expr& right) {
    return binary(Op::subtract, left, right);
}
Expr operator*(const Expr& left, const Expr& right) {
    return binary(Op::multiply, left, right);
}
Expr operator+(const Expr& left, int64_t right) {
    return left + literal(right);
}
Expr operator-(const Expr& left, int64_t right) {
    return left - literal(right);
}
Expr operator*(const Expr& left, int64_t right) {
    return left * literal(right);
}
Expr operator/(const Expr& left, int64_t right) {
    return binary(Op::floor_divide, left, literal(right));
}
Expr operator%(const Expr& left, int64_t right) {
    return binary(Op::floor_modulo, left, literal(right));
}
Expr less(const Expr& left, const Expr& right) {
    return binary(Op::less, left, right);
}
Expr less(const Expr& left, int64_t right) {
    return less(left, literal(right));
}
Expr equal(const Expr& left, int64_t right) {
    return binary(Op::equal, left, literal(right));
}
Expr both(const Expr& left, const Expr& right) {
    return operation(Op::logical_and, {left, right});
}

}  // namespace warpglass
