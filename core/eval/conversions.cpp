#include "core/eval/conversions.h"

#include <algorithm>
#include <limits>

#include "core/eval/builtin.h"
#include "core/eval/device/vectors.h"
#include "core/eval/kernels/parameters.h"
#include "core/eval/spelling.h"
#include "core/syntax/utf8.h"

namespace warpglass::eval {
namespace {

Values characters_of(Interpreter& in, std::string_view text) {
    Values characters;
    in.step(static_cast<int64_t>(text.size()));
    while (!text.empty()) {
        const size_t bytes = std::max<size_t>(1, syntax::character_at(text, 0).bytes);
        characters.push_back(in.text(std::string(text.substr(0, bytes))));
        text.remove_prefix(bytes);
    }
    return characters;
}

Expr constant_in(const Value& value) {
    const auto* symbolic = value.as<Symbolic>();
    return symbolic != nullptr && symbolic->expr->kind == ExprKind::constant ? symbolic->expr : nullptr;
}

}  // namespace

void require_known(const Interpreter& in, const Value& value) {
    const auto* opaque = value.as<Opaque>();
    if (opaque == nullptr) {
        return;
    }
    if (opaque->cause) {
        throw UserError(*opaque->cause);
    }
    if (opaque->name.starts_with("tilelang.") || opaque->name.starts_with("tvm.")) {
        in.fail(Code::unsupported,
                say("`{0}` is not supported. The manual's language page lists what is.", opaque->name));
    }
    in.fail(Code::unsupported,
            say("This needs `{0}`, which only running Python could give, and the file is never "
                "run. Write the value in the file, or make it a parameter.",
                opaque->name));
}

void require_given(const Interpreter& in, const Value& value) {
    require_known(in, value);
    if (value.is_none() && value.parameter != nullptr) {
        in.parameters->reject_default(*value.parameter);
        in.fail(Code::missing_parameter, say("`{0}` is None, but needs a value here. Set it with `--set`, or "
                                             "add the comment `# warpglass: {0}=...` to the file.",
                                             *value.parameter));
    }
}

void refuse_value(const Interpreter& in, const Value& value, const Message& wanted) {
    require_given(in, value);
    if (is_device_scalar(value)) {
        in.fail(Code::unsupported,
                say("This needs {0} at compile time, but {1} is known only when the kernel runs.", wanted,
                    describe(value)));
    }
    in.fail(say("This needs {0}, not {1}.", wanted, describe(value)));
}

bool is_device_scalar(const Value& value) {
    return value.kind == Kind::symbolic ||
           (value.kind == Kind::buffer && value.as<BufferValue>()->is_variable);
}

bool is_wide_literal(const Value& value) {
    return value.kind == Kind::opaque && value.as<Opaque>()->as_uint64;
}

std::optional<int64_t> static_integer(const Value& value) {
    if (value.is_whole()) {
        return value.integer;
    }
    const Expr folded = constant_in(value);
    return folded ? as_integer(folded) : std::nullopt;
}

int64_t to_integer(const Interpreter& in, const Value& value) {
    if (const auto known = static_integer(value)) {
        return *known;
    }
    refuse_value(in, value, say("an integer"));
}

double to_real(const Interpreter& in, const Value& value) {
    if (value.is_number()) {
        return value.number();
    }
    if (const Expr folded = constant_in(value)) {
        return to_double(folded->bits, folded->dtype);
    }
    refuse_value(in, value, say("a number"));
}

std::string to_string(const Interpreter& in, const Value& value) {
    if (const auto text = text_of(value)) {
        return std::string(*text);
    }
    refuse_value(in, value, say("a string"));
}

bool to_truth(const Interpreter& in, const Value& value) {
    require_known(in, value);
    if (value.is_number() || constant_in(value)) {
        return to_real(in, value) != 0;
    }
    if (is_device_scalar(value) || is_vector(value)) {
        refuse_value(in, value, say("True or False"));
    }
    switch (value.kind) {
    case Kind::text:
        return !value.as<Text>()->text.empty();
    case Kind::sequence:
        return !value.as<Sequence>()->items.empty();
    case Kind::dict:
        return !value.as<Dict>()->keys.empty();
    case Kind::range:
        return length_of(*value.as<Range>()) > 0;
    default:
        return !value.is_none();
    }
}

std::optional<DType> dtype_in(const Value& value) {
    if (value.kind == Kind::dtype) {
        return static_cast<DType>(value.integer);
    }
    if (const auto* native = value.as<Native>()) {
        return find_dtype(native->row->name);  // Python's bool, int and float
    }
    return value.kind == Kind::text ? find_dtype(value.as<Text>()->text) : std::nullopt;
}

DType to_dtype(const Interpreter& in, const Value& value) {
    if (const auto dtype = dtype_in(value)) {
        return *dtype;
    }
    require_known(in, value);
    if (const auto vector = vector_type_in(value)) {
        in.fail(Code::unsupported, say("A vector dtype is supported for values and on-chip buffers. Here, "
                                       "use {0} with a last axis that is {1} times as long.",
                                       name_of(vector->dtype), vector->lanes));
    }
    std::vector<std::string> names;
    for (const DTypeInfo& row : all_dtypes()) {
        names.emplace_back(row.name);
    }
    if (const auto* text = value.as<Text>()) {
        refuse_if_misspelt(in, Code::dtype, value.literal != nullptr ? value.literal->span : in.span,
                           text->text, names, say("{0} is not a dtype.", describe(value)));
    }
    in.fail(Code::dtype, say("{0} is not a dtype. Use one of {1}.", describe(value), join(names)));
}

Expr to_expr(const Interpreter& in, const Value& value) {
    switch (value.kind) {
    case Kind::symbolic:
        return value.as<Symbolic>()->expr;
    case Kind::boolean:
        return boolean(value.integer != 0);
    case Kind::integer:
        return integer(value.integer,
                       value.integer == static_cast<int32_t>(value.integer) ? DType::int32 : DType::int64);
    case Kind::real:
        return constant(from_double(value.real, DType::float32), DType::float32);
    default:
        break;
    }
    if (is_wide_literal(value)) {
        return value.as<Opaque>()->as_uint64;
    }
    if (is_device_scalar(value)) {
        return load(value.as<BufferValue>()->buffer, {integer(0)});
    }
    if (value.kind == Kind::buffer || value.kind == Kind::region) {
        in.fail(Code::shape,
                say("This needs one number, but is given {0}. Take an element, in a `T.Parallel` loop "
                    "to work on all of them.",
                    describe(value)));
    }
    refuse_value(in, value, say("a number"));
}

Expr to_unwrapped(Interpreter& in, const Value& value) {
    const auto* symbolic = value.as<Symbolic>();
    if (symbolic != nullptr && symbolic->wrapped_by_cast) {
        in.warn_of_tilelang(
            say("TileLang drops a cast to the {0} that a value already has, and goes on with bits that "
                "the cast cuts off here. Put the value in a `T.alloc_var` first.",
                name_of(symbolic->expr->dtype)));
    }
    return symbolic != nullptr && symbolic->unwrapped ? symbolic->unwrapped : to_expr(in, value);
}

Expr to_expr(Interpreter& in, const Value& value, DType dtype) {
    if (value.kind == Kind::real && dtype == DType::float64) {
        return constant(from_double(value.real, dtype), dtype);
    }
    const Expr own = to_expr(in, value);
    return cast(
        is_integer(dtype) && info(dtype).bits <= info(own->dtype).bits ? own : to_unwrapped(in, value),
        dtype);
}

Expr to_index(Interpreter& in, const Value& value) {
    const Expr index = to_unwrapped(in, value);
    if (is_float(index->dtype)) {
        in.fail(Code::dtype,
                say("An index or a size must be an integer, but {0} is {1}. Divide with `//`, or cast it.",
                    describe(value), name_of(index->dtype)));
    }
    if (index->dtype == DType::uint32 || index->dtype == DType::uint64) {
        return cast(index, index->bounds.low >= 0 && index->bounds.high <= std::numeric_limits<int32_t>::max()
                               ? DType::int32
                               : DType::int64);
    }
    return index->dtype == DType::int64 ? index : cast(index, DType::int32);
}

Expr to_condition(Interpreter& in, const Value& value) {
    if (!is_device_scalar(value)) {
        return boolean(to_truth(in, value));
    }
    const Expr expr = to_unwrapped(in, value);
    return expr->dtype == DType::boolean ? expr : operation(Op::not_equal, {expr, integer(0, expr->dtype)});
}

Value from_extent(Interpreter& in, const Expr& extent) {
    const auto known = as_integer(extent);
    return known ? whole(*known) : in.symbolic(extent);
}

int64_t length_of(const Range& range) {
    const int64_t distance = saturating_add(range.stop, saturating_multiply(range.start, -1));
    return std::max<int64_t>(0,
                             ceil_div(std::max(distance, -std::numeric_limits<int64_t>::max()), range.step));
}

Values items_of(Interpreter& in, const Value& value) {
    if (value.kind == Kind::sequence || value.kind == Kind::dict) {
        const Values& items = value.kind == Kind::dict ? value.as<Dict>()->keys : value.as<Sequence>()->items;
        in.step(static_cast<int64_t>(items.size() / 8));
        return items;
    }
    if (const auto* range = value.as<Range>()) {
        const int64_t length = length_of(*range);
        in.reserve_values(length);
        in.step(length / 8);
        Values items;
        for (int64_t index = 0; index < length; ++index) {
            items.push_back(whole(range->start + (index * range->step)));
        }
        return items;
    }
    if (const auto text = text_of(value)) {
        return characters_of(in, *text);
    }
    refuse_value(in, value, say("a list, a tuple or a range"));
}

Values one_or_many(const Value& value) {
    return value.kind == Kind::sequence ? value.as<Sequence>()->items : Values{value};
}

size_t position_of(Interpreter& in, const Values& values, const Value& wanted) {
    require_known(in, wanted);
    size_t position = 0;
    for (; position < values.size() && !equals(values[position], wanted, in.span); ++position) {
        require_known(in, values[position]);
    }
    in.step(static_cast<int64_t>(position / 4));
    return position;
}

void put(Interpreter& in, Dict& dict, const Value& key, const Value& value) {
    const size_t position = position_of(in, dict.keys, key);
    if (position < dict.keys.size()) {
        dict.values[position] = value;
        return;
    }
    in.reserve_values(2);
    dict.keys.push_back(key);
    dict.values.push_back(value);
}

Value set_of(Interpreter& in, const Values& items) {
    Values distinct;
    for (const Value& item : items) {
        if (position_of(in, distinct, item) == distinct.size()) {
            distinct.push_back(item);
        }
    }
    return in.sequence(Flavour::set, std::move(distinct));
}

}  // namespace warpglass::eval
