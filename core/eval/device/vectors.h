// Values and buffers of a vector dtype, such as bfloat16x2. The IR has scalars only, so they are taken apart
// here into their lanes.
#pragma once

#include "core/eval/conversions.h"

namespace warpglass::eval {

inline constexpr int most_lanes = 64;

struct VectorType {
    DType dtype = DType::float32;
    int lanes = 0;
};

std::optional<VectorType> vector_type_named(std::string_view name);
std::optional<VectorType> vector_type_in(const Value& value);

bool is_vector(const Value& value);
Value vector_of(Interpreter& in, Values lanes);

// Of a vector, or of a short slice along a buffer's last axis. Anything else is one lane.
Values lanes_of(Interpreter& in, const Value& value);

// A scalar operand serves every lane.
Value lane_by_lane(Interpreter& in, const Values& operands,
                   const std::function<Value(const Values&)>& operation);

// The same bits, lowest lane first, in lanes of another width.
Values relaid(Interpreter& in, const Values& lanes, DType dtype);

// `storage` is a buffer of scalars, whose last axis holds the lanes side by side.
Value vector_buffer(Interpreter& in, const Value& storage, int lanes);

// The storage of a buffer of vectors; any other value itself.
Value scalars_of(const Value& buffer);

// Nothing unless the buffer holds vectors, or an index is one.
std::optional<Value> vector_element(Interpreter& in, const Value& buffer, const Value& index);

void store_lanes(Interpreter& in, const Value& place, const Value& value);

}  // namespace warpglass::eval
