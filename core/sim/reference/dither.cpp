#include "core/sim/reference/dither.h"

#include <bit>
#include <cmath>

#include "core/sim/random.h"
#include "core/sim/reference/rounding.h"

namespace warpglass::reference {

bool is_dithered(const Device& device, DType dtype) {
    return device.undithered && is_float(dtype) && dtype != DType::float64 && dtype != DType::float8_e8m0 &&
           !device.undithered->contains(dtype);
}

Bits dithered(double exact, DType dtype, uint64_t seed) {
    const Bits nearest = from_double(exact, dtype);
    const double rounded = to_double(nearest, dtype);
    if (rounded == exact || !(std::fabs(exact) < largest_finite(dtype))) {
        return nearest;
    }
    const double chance =
        static_cast<double>(Random(std::bit_cast<uint64_t>(exact) ^ seed, "").next()) * 0x1p-64;
    return from_double(exact + ((chance - 0.5) * spacing_at(exact, dtype)), dtype);
}

Column compute_on(const Device& device, Op op, DType result, DType operand, std::span<Column> operands,
                  int line) {
    const bool quantises = op == Op::cast
                               ? is_integer(result) || storage_bits(result) <= 8
                               : op == Op::round || op == Op::floor || op == Op::ceil || op == Op::trunc;
    if (device.nudge != 0 && quantises && is_float(operand) && result != DType::boolean) {
        Column exact = cast_column({.bits = std::move(operands[0].bits)}, operand, DType::float64, line);
        for (Bits& bits : exact.bits) {
            const auto value = std::bit_cast<double>(bits);
            const bool is_settled = !is_float(result) && value == std::floor(value);
            bits = std::bit_cast<Bits>(is_settled ? value : value * (1 + device.nudge));
        }
        return cast_column(op == Op::cast
                               ? std::move(exact)
                               : compute(op, DType::float64, DType::float64, std::span(&exact, 1), line),
                           DType::float64, result, line);
    }
    if (!is_dithered(device, result) || !is_float(operand) || op == Op::reinterpret ||
        op == Op::flushed_exp2 || info(op).rounding != Rounding::nearest) {
        return compute(op, result, operand, operands, line);
    }
    for (Column& values : operands) {
        values = cast_column({.bits = std::move(values.bits)}, operand, DType::float64, line);
    }
    Column exact =
        op == Op::cast ? std::move(operands[0]) : compute(op, DType::float64, DType::float64, operands, line);
    for (Bits& bits : exact.bits) {
        bits = dithered(std::bit_cast<double>(bits), result);
    }
    return {.bits = std::move(exact.bits)};
}

Column cast_on(const Device& device, Column values, DType from, DType to, int line) {
    return from != to && device.undithered
               ? compute_on(device, Op::cast, to, from, std::span(&values, 1), line)
               : cast_column(std::move(values), from, to, line);
}

}  // namespace warpglass::reference
