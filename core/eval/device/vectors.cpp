#include "core/eval/device/vectors.h"

#include <algorithm>
#include <bit>
#include <charconv>

#include "core/eval/builtin.h"
#include "core/eval/device/builder.h"
#include "core/eval/device/elements.h"
#include "core/ir/index.h"

namespace warpglass::eval {
namespace {

constexpr std::string_view vector_record = "vector";
constexpr std::string_view buffer_record = "buffer of vectors";

// The space keeps a field from the user's code.
constexpr const char* lanes_key = " lanes";
constexpr const char* storage_key = " storage";

const Record* record_of(const Value& value, std::string_view type) {
    const auto* record = value.as<Record>();
    return record != nullptr && record->type == type && record->fields.contains(lanes_key) ? record : nullptr;
}

Values elements_in(Interpreter& in, const RegionValue& region) {
    const int64_t count = as_integer(region.extents.back()).value_or(0);
    if (count < 1 || count > most_lanes ||
        !std::all_of(region.extents.begin(), region.extents.end() - 1,
                     [](const Expr& extent) { return is_constant(extent, 1); })) {
        in.fail(Code::shape, say("As a vector, a slice has up to {0} elements along the last axis of `{1}`.",
                                 most_lanes, region.buffer->name));
    }
    Values lanes;
    for (std::vector<Expr> indices = region.offsets; std::ssize(lanes) < count;) {
        lanes.push_back(in.symbolic(located(in, region.buffer, indices)));
        lanes.back().as<Symbolic>()->element = load(region.buffer, indices);
        indices.back() = indices.back() + 1;
    }
    return lanes;
}

DType unsigned_as_wide_as(const Interpreter& in, DType dtype) {
    for (const DType word : {DType::uint4, DType::uint8, DType::uint16, DType::uint32, DType::uint64}) {
        if (info(word).bits == info(dtype).bits) {
            return word;
        }
    }
    in.fail(Code::dtype, say("Lanes of {0} cannot be read as another dtype.", name_of(dtype)));
}

[[noreturn]] void refuse_lane_counts(const Interpreter& in, size_t first, size_t second) {
    in.fail(Code::shape, say("One side has {0} lanes, and the other {1}. Make them agree.", first, second));
}

}  // namespace

std::optional<VectorType> vector_type_named(std::string_view name) {
    const size_t cross = name.rfind('x');
    int lanes = 0;
    if (cross == std::string_view::npos ||
        std::from_chars(name.data() + cross + 1, name.data() + name.size(), lanes).ptr !=
            name.data() + name.size() ||
        lanes < 2 || lanes > most_lanes || !std::has_single_bit(static_cast<unsigned>(lanes))) {
        return std::nullopt;
    }
    const std::optional<DType> dtype = find_dtype(name.substr(0, cross));
    return dtype ? std::optional(VectorType{*dtype, lanes}) : std::nullopt;
}

std::optional<VectorType> vector_type_in(const Value& value) {
    const auto* native = value.as<Native>();
    const auto* name =
        (native != nullptr && native->row->name == vector_record ? native->self : value).as<Text>();
    return name != nullptr ? vector_type_named(name->text) : std::nullopt;
}

bool is_vector(const Value& value) {
    return record_of(value, vector_record) != nullptr;
}

Value vector_of(Interpreter& in, Values lanes) {
    return lanes.size() == 1
               ? lanes[0]
               : in.make(Record{std::string(vector_record), {{lanes_key, {in.tuple(std::move(lanes))}}}});
}

Values lanes_of(Interpreter& in, const Value& value) {
    if (const Record* vector = record_of(value, vector_record)) {
        return one_or_many(vector->fields.at(lanes_key).value);
    }
    return value.kind == Kind::region ? elements_in(in, *value.as<RegionValue>()) : Values{value};
}

Value lane_by_lane(Interpreter& in, const Values& operands,
                   const std::function<Value(const Values&)>& operation) {
    std::vector<Values> sides;
    size_t count = 1;
    for (const Value& operand : operands) {
        const size_t own = sides.emplace_back(lanes_of(in, operand)).size();
        if (own != 1 && count != 1 && own != count) {
            refuse_lane_counts(in, count, own);
        }
        count = std::max(count, own);
    }
    Values results;
    for (size_t lane = 0; lane < count; ++lane) {
        Values scalars;
        for (const Values& side : sides) {
            scalars.push_back(side[lane % side.size()]);
        }
        results.push_back(operation(scalars));
    }
    return vector_of(in, std::move(results));
}

Values relaid(Interpreter& in, const Values& lanes, DType dtype) {
    const DType source = to_expr(in, lanes[0])->dtype;
    const int from = info(source).bits;
    const int to = info(dtype).bits;
    const DType word = std::max(from, to) > 32 ? DType::uint64 : DType::uint32;
    const DType source_bits = unsigned_as_wide_as(in, source);
    const auto bits_of = [&](int lane) {
        return cast(reinterpret(to_expr(in, lanes.at(lane), source), source_bits), word);
    };
    Values results;
    for (int first = 0; first + to <= from * std::ssize(lanes); first += to) {
        Expr bits = operation(Op::shift_right, {bits_of(first / from), integer(first % from, word)});
        for (int place = from; place < to; place += from) {
            const Expr higher =
                operation(Op::shift_left, {bits_of((first + place) / from), integer(place, word)});
            bits = operation(Op::bit_or, {bits, higher});
        }
        results.push_back(in.symbolic(reinterpret(cast(bits, unsigned_as_wide_as(in, dtype)), dtype)));
    }
    return results;
}

Value vector_buffer(Interpreter& in, const Value& storage, int lanes) {
    return in.make(
        Record{std::string(buffer_record), {{storage_key, {storage}}, {lanes_key, {whole(lanes)}}}});
}

Value scalars_of(const Value& buffer) {
    const Record* record = record_of(buffer, buffer_record);
    return record != nullptr ? record->fields.at(storage_key).value : buffer;
}

std::optional<Value> vector_element(Interpreter& in, const Value& buffer, const Value& index) {
    const Record* record = record_of(buffer, buffer_record);
    if (record == nullptr && buffer.kind != Kind::buffer) {
        return std::nullopt;
    }
    Values indices = one_or_many(index);
    if (indices.empty() || (record == nullptr && std::ranges::none_of(indices, is_vector))) {
        return std::nullopt;
    }
    for (const Value& part : indices) {
        if (record != nullptr || !is_vector(part)) {
            to_index(in, part);
        }
    }
    if (record != nullptr) {
        const int64_t count = record->fields.at(lanes_key).value.integer;
        Values places;
        for (int64_t lane = 0; lane < count; ++lane) {
            places.push_back(in.symbolic(simplify((to_index(in, indices.back()) * count) + lane)));
        }
        indices.back() = vector_of(in, std::move(places));
    }
    return lane_by_lane(in, indices, [&](const Values& scalars) {
        return index_buffer(in, scalars_of(buffer).as<BufferValue>()->buffer, in.tuple(scalars));
    });
}

void store_lanes(Interpreter& in, const Value& place, const Value& value) {
    const Values places = lanes_of(in, place);
    Values lanes = lanes_of(in, value);
    if (lanes.size() != 1 && lanes.size() != places.size()) {
        refuse_lane_counts(in, places.size(), lanes.size());
    }
    // Every lane is read before the first is written.
    for (Value& lane : lanes) {
        lane = snapshot(in, "lane", lane);
    }
    for (size_t lane = 0; lane < places.size(); ++lane) {
        store_to(in, places[lane], lanes[lane % lanes.size()]);
    }
}

}  // namespace warpglass::eval
