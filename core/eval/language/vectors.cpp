// Making vectors, taking them apart, and packed-pair arithmetic.
#include "core/eval/device/vectors.h"

#include <array>

#include "core/eval/device/arithmetic.h"
#include "core/eval/language/language.h"
#include "core/eval/python/evaluate.h"

namespace warpglass::eval {
namespace {

int64_t lane_count(Call& call) {
    const int64_t count = call.integer("lanes");
    if (count < 2 || count > most_lanes) {
        refuse_value(call.in, call["lanes"], say("a number from 2 to {0}", most_lanes));
    }
    return count;
}

Value ramp(Call& call) {
    Values lanes(lane_count(call));
    for (size_t lane = 0; lane < lanes.size(); ++lane) {
        const Value step = binary_operator(call.in, "*", call["stride"], whole(static_cast<int64_t>(lane)));
        lanes[lane] = binary_operator(call.in, "+", call["base"], step);
    }
    return vector_of(call.in, std::move(lanes));
}

Value broadcast(Call& call) {
    const Value scalar = call.in.symbolic(to_expr(call.in, call["value"]));
    return vector_of(call.in, Values(lane_count(call), scalar));
}

Values picked(Interpreter& in, const Values& vectors, const Values& places) {
    Values all;
    for (const Value& vector : vectors) {
        std::ranges::copy(lanes_of(in, vector), std::back_inserter(all));
    }
    Values lanes;
    for (const Value& place : places) {
        const int64_t lane = to_integer(in, place);
        if (lane < 0 || lane >= std::ssize(all)) {
            in.fail(Code::out_of_bounds, say("There is no lane {0} among {1}.", lane, all.size()));
        }
        lanes.push_back(all[lane]);
    }
    return lanes;
}

Value shuffled(Call& call) {
    Values lanes = picked(call.in, one_or_many(call["vectors"]), one_or_many(call["indices"]));
    if (lanes.empty()) {
        refuse_value(call.in, call["indices"], say("a list of lanes"));
    }
    return vector_of(call.in, std::move(lanes));
}

Value one_lane(Call& call) {
    return picked(call.in, {call["vector"]}, {call["lane"]})[0];
}

// A pair's function is the scalar one of its name, without the 2.
Value on_pairs(Call& call) {
    Interpreter& in = call.in;
    Values pairs;
    for (const char name : call.row.signature) {
        if (name != ',' && name != ' ') {
            pairs.push_back(call[std::string_view(&name, 1)]);
            const Values lanes = lanes_of(in, pairs.back());
            if (lanes.size() != 2 || !is_float(to_expr(in, lanes[0])->dtype) ||
                to_expr(in, lanes[0])->dtype != to_expr(in, lanes_of(in, pairs[0])[0])->dtype) {
                refuse_value(in, pairs.back(), say("a pair of floats, of the same dtype as the others"));
            }
        }
    }
    const std::string name(call.row.name.substr(0, call.row.name.size() - 1));
    return lane_by_lane(in, pairs, [&](const Values& lanes) {
        const std::string_view sign = name == "add" ? "+" : name == "sub" ? "-" : name == "mul" ? "*" : "";
        return sign.empty() ? call_with(in, language_member(in, name), lanes)
                            : device_binary(in, sign, lanes[0], lanes[1]);
    });
}

Value made_of_lanes(Call& call) {
    Values lanes;
    for (const Value& part : call.rest) {
        std::ranges::copy(lanes_of(call.in, part), std::back_inserter(lanes));
    }
    return vector_cast(call.in, std::move(lanes), call.self);
}

constexpr Builtin constructor{"vector", "*lanes", made_of_lanes};

constexpr auto vector_rows = std::to_array<Builtin>({
    {"Ramp", "base, stride, lanes", ramp, "The vector `base`, `base + stride` and so on, to index with."},
    {"Broadcast", "value, lanes", broadcast, "A vector with this value in every lane."},
    {"Shuffle", "vectors, indices", shuffled, "A vector of the chosen lanes of these vectors."},
    {"extract_lane", "vector, lane", one_lane, "One lane of a vector."},
    {"add2", "x, y", on_pairs, "Adds two pairs, lane by lane."},
    {"sub2", "x, y", on_pairs, "Subtracts two pairs, lane by lane."},
    {"mul2", "x, y", on_pairs, "Multiplies two pairs, lane by lane."},
    {"fma2", "x, y, z", on_pairs, "`fma` in each lane of three pairs."},
    {"max2", "x, y", on_pairs, "`max` in each lane of two pairs."},
    {"min2", "x, y", on_pairs, "`min` in each lane of two pairs."},
    {"abs2", "x", on_pairs, "`abs` in each lane of a pair."},
});

}  // namespace

Value vector_cast(Interpreter& in, Values lanes, const Value& dtype) {
    const VectorType type = vector_type_in(dtype).value_or(VectorType{});
    if (lanes.size() == 1) {
        lanes.resize(type.lanes, Value(lanes[0]));
    }
    if (std::ssize(lanes) != type.lanes) {
        in.fail(Code::shape,
                say("One side has {0} lanes, and the other {1}. Make them agree.", lanes.size(), type.lanes));
    }
    for (Value& lane : lanes) {
        lane = device_cast(in, lane, type.dtype);
    }
    return vector_of(in, std::move(lanes));
}

std::optional<Value> vector_dtype(Interpreter& in, const std::string& name) {
    return vector_type_named(name) ? std::optional(value_of_row(in, constructor, in.text(name)))
                                   : std::nullopt;
}

Builtins vector_builtins() {
    return vector_rows;
}

}  // namespace warpglass::eval
