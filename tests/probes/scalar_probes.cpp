#include "tests/probes/scalar_probes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/support/diagnostic.h"

namespace warpglass::probes {
namespace {

DType unsigned_of_width(int bits) {
    for (const DTypeInfo& type : all_dtypes()) {
        if (type.kind == NumberKind::unsigned_integer && type.bits == bits) {
            return type.dtype;
        }
    }
    throw InternalError("there is no unsigned dtype of this width");
}

constexpr int block_threads = 256;
constexpr int64_t pair_count = 4096;

constexpr Op on_all[] = {
    Op::add,          Op::subtract, Op::multiply,   Op::floor_divide, Op::floor_modulo, Op::trunc_divide,
    Op::trunc_modulo, Op::minimum,  Op::maximum,    Op::negate,       Op::absolute,     Op::equal,
    Op::not_equal,    Op::less,     Op::less_equal, Op::pow,          Op::floor,        Op::ceil,
    Op::round,        Op::trunc,    Op::is_nan,     Op::is_infinite};
constexpr Op on_integers[] = {Op::bit_and,    Op::bit_or,      Op::bit_xor,  Op::bit_not,
                              Op::shift_left, Op::shift_right, Op::popcount, Op::count_leading_zeros};
constexpr Op on_floats[] = {
    Op::divide, Op::copy_sign, Op::sqrt,  Op::rsqrt,          Op::exp,           Op::exp2,
    Op::log,    Op::log2,      Op::log10, Op::log1p,          Op::sin,           Op::cos,
    Op::tan,    Op::tanh,      Op::erf,   Op::minimum_or_nan, Op::maximum_or_nan};
constexpr Op on_wide_floats[] = {
    Op::multiply_add, Op::multiply_add_rz, Op::multiply_add_ru, Op::multiply_add_rd, Op::divide_rz,
    Op::divide_ru,    Op::divide_rd,       Op::sqrt_rz,         Op::sqrt_ru,         Op::sqrt_rd};
constexpr Op on_booleans[] = {Op::logical_and, Op::logical_or, Op::logical_not};

// The ends of ranges, ties, and values that a second rounding would get wrong.
std::vector<Bits> edge_values(DType dtype) {
    std::vector values{lowest_of(dtype), highest_of(dtype)};
    constexpr int64_t past_tie = (int64_t{1} << 30) + (1 << 22) + 1;
    for (const int64_t value :
         {int64_t{0}, int64_t{1}, int64_t{2}, int64_t{3}, int64_t{7}, int64_t{8}, int64_t{31}, int64_t{32},
          int64_t{64}, int64_t{464}, int64_t{65520}, past_tie, (past_tie << 31) + 1}) {
        values.push_back(from_integer(value, dtype));
        values.push_back(from_integer(-value, dtype));
    }
    if (is_float(dtype)) {
        for (const double value :
             {0.0, 0.25, 0.5, 0.75, 2.5, 0x1p-10, 0x1p-127, 0x1.8p-127, 0x1p31, 0x1p63, 1 + 0x1p-11 + 0x1p-40,
              1 + 0x1p-4 + 0x1p-40, largest_finite(dtype), std::numeric_limits<double>::quiet_NaN()}) {
            values.push_back(from_double(value, dtype));
            values.push_back(from_double(-value, dtype));
        }
    }
    return values;
}

// First all pairs of edge values, then random encodings mixed with moderate values.
std::function<Bits(int64_t)> operands(Probe& probe, DType dtype, bool second) {
    return [&probe, dtype, second, edges = edge_values(dtype)](int64_t index) {
        const auto count = static_cast<int64_t>(edges.size());
        if (index < count * count) {
            return edges[second ? index % count : index / count];
        }
        if (index % 2 == 0 && dtype != DType::boolean) {
            return from_storage(probe.generator(), dtype);
        }
        return from_double(probe.random(-4000, 4000) / 97.0, dtype);
    };
}

// These take the emitter's short forms, which rest on constants and bounds.
void add_bounded_cases(std::vector<Expr>& cases, const Expr& a, const Expr& b) {
    const auto with = [](Op op, const Expr& left, int64_t right) {
        return operation(op, {left, integer(right, left->dtype)});
    };
    const Expr small = with(Op::bit_and, b, 7);
    for (const Op op : {Op::floor_divide, Op::floor_modulo, Op::trunc_divide, Op::trunc_modulo,
                        Op::shift_left, Op::shift_right, Op::add, Op::multiply}) {
        cases.push_back(with(op, a, 4));
        cases.push_back(with(op, a, -3));
        cases.push_back(with(op, with(Op::bit_and, a, 63), 3));
        cases.push_back(operation(op, {a, with(Op::add, small, 1)}));
    }
    cases.push_back(operation(Op::subtract, {operation(Op::multiply, {a, b}), operation(Op::add, {a, b})}));
    cases.push_back(operation(Op::less, {a, with(Op::add, a, 1)}));
    // A compiler may turn each of these into a narrow negation.
    cases.push_back(with(Op::multiply, a, -1));
    cases.push_back(with(Op::floor_divide, a, -1));
    cases.push_back(cast(operation(Op::negate, {a}), DType::int16));
    cases.push_back(cast(operation(Op::negate, {a}), DType::float32));
}

std::vector<Expr> cases_for(const Expr& a, const Expr& b) {
    const DType dtype = a->dtype;
    std::vector<Expr> cases;
    const auto add_all = [&](std::span<const Op> operations) {
        for (const Op op : operations) {
            std::vector arguments{a, b, a};
            arguments.resize(info(op).arity);
            cases.push_back(operation(op, arguments));
        }
    };
    add_all(on_all);
    if (is_float(dtype)) {
        add_all(on_floats);
        if (dtype == DType::float32 || dtype == DType::float64) {
            add_all(on_wide_floats);
        }
        cases.push_back(operation(Op::add, {operation(Op::multiply, {a, b}), a}));
        cases.push_back(operation(Op::subtract, {a, constant(from_double(-0.1, dtype), dtype)}));
    } else if (dtype == DType::boolean) {
        add_all(on_integers);
        add_all(on_booleans);
    } else {
        add_all(on_integers);
        add_bounded_cases(cases, a, b);
    }
    if (dtype == DType::uint32) {
        // Of halves that are no NaN, since its payload is not defined.
        const auto kept = [](const Expr& word, Bits mask) {
            return operation(Op::bit_and, {word, constant(mask, DType::uint32)});
        };
        cases.push_back(operation(Op::masked_xor, {a, b, operation(Op::add, {a, b})}));
        cases.push_back(operation(Op::permute_bytes, {a, b, kept(b, 0x7777)}));
        cases.push_back(operation(Op::multiply_add_f16x2,
                                  {kept(a, 0xbfffbfff), kept(b, 0xfbfffbff), kept(a, 0xf7fff7ff)}));
    }
    cases.push_back(select(operation(Op::less, {a, b}), constant(lowest_of(dtype), dtype), a));
    for (const DTypeInfo& other : all_dtypes()) {
        cases.push_back(cast(a, other.dtype));
        if (other.storage_bits == storage_bits(dtype)) {
            cases.push_back(reinterpret(a, other.dtype));
        }
    }
    return cases;
}

// An integer is widened by value, which shows a result that was not wrapped.
Expr as_bits(const Expr& value) {
    const bool by_value = !is_float(value->dtype);
    return cast(by_value ? value : reinterpret(value, unsigned_of_width(storage_bits(value->dtype))),
                DType::uint64);
}

// Floats in order are consecutive here.
long double rank_of(Bits bits, DType dtype) {
    const Bits sign = dtype == DType::float8_e8m0 ? Bits{1} << 8 : Bits{1} << (info(dtype).bits - 1);
    const long double magnitude =
        static_cast<long double>(bits & (sign - 1)) / (dtype == DType::tfloat32 ? 1 << 13 : 1);
    return (bits & sign) != 0 ? -magnitude : magnitude;
}

// A NaN's sign and payload are not defined, and library functions may be a little off.
bool agrees(const Expr& expr, Bits got, Bits wanted, Bits second_operand) {
    const DType dtype = expr->dtype;
    if (got == wanted || !is_float(dtype)) {
        return got == wanted;
    }
    const auto is_nan = [dtype](Bits bits) { return std::isnan(to_double(bits, dtype)); };
    if (is_nan(got) || is_nan(wanted)) {
        return is_nan(got) && is_nan(wanted);
    }
    if (expr->op == Op::copy_sign && is_nan(second_operand)) {
        return std::fabs(to_double(got, dtype)) == std::fabs(to_double(wanted, dtype));
    }
    const int ulps = info(expr->op).error_ulps;
    // The host's own float64 functions are not correctly rounded either.
    const int allowed = dtype == DType::float32 ? ulps : dtype == DType::float64 ? ulps + 2 : 1;
    return ulps > 0 && std::fabs(rank_of(got, dtype) - rank_of(wanted, dtype)) <= allowed;
}

}  // namespace

ScalarProbe scalar_probe(DType dtype) {
    ScalarProbe scalar{
        make_variable("a", dtype),
        make_variable("b", dtype),
        {},
        Probe(fmt::format("arithmetic on {}", name_of(dtype)), block_threads, pair_count / block_threads)};
    Probe& probe = scalar.probe;
    scalar.cases = cases_for(use(scalar.a), use(scalar.b));
    const Expr pair = use(probe.kernel.block_indices[0]) * block_threads + probe.thread();
    probe.add(thread::Let{
        scalar.a, load(probe.tensor("A", dtype, {pair_count}, operands(probe, dtype, false)), {pair})});
    probe.add(thread::Let{
        scalar.b, load(probe.tensor("B", dtype, {pair_count}, operands(probe, dtype, true)), {pair})});
    const auto count = static_cast<int64_t>(scalar.cases.size());
    const BufferRef result = probe.tensor("result", DType::uint64, {count, pair_count});
    for (int64_t index = 0; index < count; ++index) {
        probe.add(thread::Store{{result, pair + index * pair_count}, as_bits(scalar.cases[index])});
    }
    return scalar;
}

std::vector<std::string> wrong_cases(const ScalarProbe& scalar, const Tensor& result) {
    const DType dtype = scalar.a->dtype;
    std::vector<std::string> lines;
    int64_t position = 0;
    for (const Expr& expr : scalar.cases) {
        int wrong = 0;
        std::string examples;
        for (int64_t pair = 0; pair < pair_count; ++pair) {
            const Bits a = load_element(scalar.probe.values[0].bytes.data(), dtype, pair);
            const Bits b = load_element(scalar.probe.values[1].bytes.data(), dtype, pair);
            const Bits wanted =
                evaluate(expr, [&](const Variable& used) { return &used == scalar.a.get() ? a : b; }).value();
            const Bits got = load_element(result.bytes.data(), DType::uint64, position++);
            if (!agrees(expr, got, wanted, b) && ++wrong <= 2) {
                examples += fmt::format("; a = {} ({:#x}), b = {} ({:#x}) gave {:#x}, not {:#x}",
                                        to_double(a, dtype), a, to_double(b, dtype), b, got, wanted);
            }
        }
        if (wrong > 0) {
            lines.push_back(
                fmt::format("{}: {} is wrong {} times{}", name_of(dtype), to_text(expr), wrong, examples));
        }
    }
    return lines;
}

}  // namespace warpglass::probes
