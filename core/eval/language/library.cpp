// What the `tilelang` package offers beside the language, and the attributes of the language's values.
#include <array>
#include <bit>

#include "core/eval/device/arithmetic.h"
#include "core/eval/kernels/survey.h"
#include "core/eval/kernels/trace.h"
#include "core/eval/language/language.h"
#include "core/eval/python/evaluate.h"
#include "core/ir/index.h"

namespace warpglass::eval {
namespace {

// `@jit`, `@jit(...)` and `@autotune(...)`. An argument that is no function is the first option.
template <bool Jit>
Value decorator(Call& call) {
    Arguments options = call.options;
    Function* function = call.rest.empty() ? nullptr : call.rest.back().as<Function>();
    if (function == nullptr || (!Jit && call.rest.size() == 1 && function->node->kind == NodeKind::lambda)) {
        if (!call.rest.empty()) {
            options.push_back({Jit ? "out_idx" : "configs", call.rest[0], call.span});
        }
        return call.in.make(Native{&call.row, {}, std::move(options)});
    }
    function->is_jit = true;
    function->options.insert(function->options.end(), options.begin(), options.end());
    return refer(function);
}

Value compile_function(Call& call) {
    const Value target = call["func"];
    Arguments options = call.options;
    if (!call.rest.empty()) {
        options.push_back({"out_idx", call.rest[0], call.span});
    }
    auto* function = target.as<Function>();
    if (const auto* pending = target.as<Opaque>();
        pending != nullptr && pending->call != nullptr && pending->call->options.empty()) {
        pending->call->options = options;
    }
    if (function == nullptr) {
        return target;
    }
    function->options.insert(function->options.end(), options.begin(), options.end());
    if (!call.in.surveying) {
        reach_kernel(call.in, *function, {});
    }
    const Value pending = record_call(call.in, *function, {});
    if (Opaque& compiled = *pending.as<Opaque>(); compiled.call != nullptr) {
        compiled.call->stages.clear();
        compiled.stages = 0;
    }
    return pending;
}

// AutoTuner.from_kernel
Value tune_function(Call& call) {
    auto* function = call["kernel"].as<Function>();
    const Value configurations = call["configs"];
    if (const auto* pending = call["kernel"].as<Opaque>(); pending != nullptr && pending->call != nullptr) {
        pending->call->options.push_back({"configs", configurations, call.span});
    }
    if (function == nullptr) {
        return call.in.unknown("AutoTuner");
    }
    function->is_jit = true;
    function->options.push_back({"configs", configurations, call.span});
    return call_value(call.in, refer(function), {});
}

Value from_language(Call& call, const std::string& name, const Values& values) {
    return call_with(call.in, language_member(call.in, name), values);
}

Value next_power_of_two(Call& call) {
    const auto below = static_cast<uint64_t>(std::abs(saturating_add(call.integer("x"), -1)));
    return binary_operator(call.in, "<<", whole(1), whole(static_cast<int64_t>(std::bit_width(below))));
}

Value fp8_dtype(Call& call) {
    return from_language(call, "dtype", {call.in.text("float8_" + call.text("fp8_format"))});
}

Value compute_version(Call& call) {
    const int capability = target_of(call.in.options.arch).compute_capability;
    return call.in.text(std::to_string(capability / 10) + "." + std::to_string(capability % 10));
}

Value parsed_version(Call& call) {
    Values parts = one_or_many(
        call_with(call.in, attribute_of(call.in, call["compute_version"], "split"), {call.in.text(".")}));
    for (Value& part : parts) {
        part = call_with(call.in, value_of_row(call.in, *find_row(python_functions(), "int")), {part});
    }
    return call.in.tuple(std::move(parts));
}

Value typed_constant(Call& call) {
    return call.in.symbolic(call.has("dtype") ? to_expr(call.in, call["value"], call.dtype("dtype"))
                                              : to_expr(call.in, call["value"]));
}

const Buffer& own_buffer(const Call& call) {
    return *call.self.as<BufferValue>()->buffer;
}

// TVM's BufferRegion has a range for each axis.
Value region_ranges(Call& call) {
    const RegionValue& region = *call.self.as<RegionValue>();
    Values ranges;
    for (size_t axis = 0; axis < region.offsets.size(); ++axis) {
        ranges.push_back(call.in.make(Record{"Range",
                                             {{"min", {from_extent(call.in, region.offsets[axis])}},
                                              {"extent", {from_extent(call.in, region.extents[axis])}}}}));
    }
    return call.in.list(std::move(ranges));
}

Value region_buffer(Call& call) {
    return call.in.make(
        BufferValue{std::const_pointer_cast<Buffer>(call.self.as<RegionValue>()->buffer), true});
}

Value buffer_shape(Call& call) {
    const Buffer& buffer = own_buffer(call);
    Values sizes;
    for (const Expr& extent : buffer.shape) {
        sizes.push_back(from_extent(call.in, extent));
    }
    return call.in.list(std::move(sizes));
}

Value buffer_strides(Call& call) {
    const Buffer& buffer = own_buffer(call);
    Values strides(buffer.shape.size());
    Expr dense = integer(1);
    for (size_t axis = strides.size(); axis-- > 0; dense = dense * buffer.shape[axis]) {
        strides[axis] = from_extent(call.in, buffer.strides.empty() ? dense : buffer.strides[axis]);
    }
    return call.in.list(std::move(strides));
}

Value buffer_pointer(Call& call) {
    Arguments arguments{{"", call.self, call.span}, {"", call["access_type"], call.span}};
    arguments.insert(arguments.end(), call.options.begin(), call.options.end());
    return call_value(call.in, language_member(call.in, "access_ptr"), arguments);
}

Value buffer_scope(Call& call) {
    constexpr std::array names{"global", "shared.dyn",     "local.fragment",
                               "local",  "shared.barrier", "shared.tmem"};
    return call.in.text(names.at(static_cast<size_t>(own_buffer(call).scope)));
}

const DTypeInfo& own_dtype(Call& call) {
    return info(to_dtype(call.in, call.self));
}

Value itself(Call& call) {
    return call.self;
}

Value unused_attribute(Call& call) {
    call.in.note_unused(say("`{0}` is not used: it is an option of TileLang's own compiler.", "with_attr"));
    return call.self;
}

constexpr std::string_view any_arguments = "*values, **options";

constexpr auto tilelang_rows = std::to_array<Builtin>({
    {"tilelang.jit", any_arguments, decorator<true>},
    {"tilelang.lazy_jit", any_arguments, decorator<true>},
    {"tilelang.autotune", any_arguments, decorator<false>},
    {"tilelang.compile", "func, *values, **options", compile_function},
    {"tilelang.lower", "func, **options", compile_function},
    {"tilelang.cdiv", "a, b",
     [](Call& call) { return from_language(call, "ceildiv", {call["a"], call["b"]}); }},
    {"tilelang.next_power_of_2", "x", next_power_of_two},
    {"tilelang.DataType", "name", [](Call& call) { return from_language(call, "dtype", {call["name"]}); }},
    {"tilelang.determine_fp8_type", "fp8_format='e4m3'", fp8_dtype},
    {"tilelang.get_num_sms", any_arguments,
     [](Call& call) { return whole(target_of(call.in.options.arch).multiprocessors); }},
    {"tilelang.get_e_factor", "a_dtype, meta_dtype",
     [](Call& call) { return whole(values_per_metadata(call.dtype("a_dtype"), call.dtype("meta_dtype"))); }},
    {"tilelang.from_kernel", "kernel, configs", tune_function},
    {"tilelang.determine_target", any_arguments, [](Call& call) { return call.in.text("cuda"); }},
    {"tilelang.get_target_compute_version", any_arguments, compute_version},
    {"tilelang.parse_compute_version", "compute_version", parsed_version},
    {"tir.const", "value, dtype=None", typed_constant},
    {"tir.IntImm", "dtype, value", typed_constant},
    {"tir.FloatImm", "dtype, value", typed_constant},
});

constexpr auto attribute_rows = std::to_array<Builtin>({
    {"scalar.astype", "dtype",
     [](Call& call) { return device_cast(call.in, call.self, call.dtype("dtype")); }},
    {"scalar.dtype", not_called, [](Call& call) { return dtype_value(to_expr(call.in, call.self)->dtype); }},
    {"scalar.value", not_called, [](Call& call) { return whole(to_integer(call.in, call.self)); }},
    {"region.region", not_called, region_ranges},
    {"region.buffer", not_called, region_buffer},
    {"buffer.shape", not_called, buffer_shape},
    {"buffer.strides", not_called, buffer_strides},
    {"buffer.access_ptr", "access_type='r', **options", buffer_pointer},
    {"buffer.dtype", not_called, [](Call& call) { return dtype_value(own_buffer(call).dtype); }},
    {"buffer.name", not_called, [](Call& call) { return call.in.text(own_buffer(call).name); }},
    {"buffer.data", not_called, itself},
    {"buffer.scope", "", buffer_scope},
    {"dtype.bits", not_called,
     [](Call& call) { return whole(own_dtype(call).dtype == DType::boolean ? 8 : own_dtype(call).bits); }},
    {"dtype.bytes", not_called, [](Call& call) { return whole(ceil_div(own_dtype(call).storage_bits, 8)); }},
    {"dtype.itemsize", not_called,
     [](Call& call) { return whole(ceil_div(own_dtype(call).storage_bits, 8)); }},
    {"dtype.lanes", not_called, [](Call&) { return whole(1); }},
    {"dtype.as_torch", "", itself},
    {"function.compile", not_called, itself},
    {"function.get_tir", not_called, itself},
    {"function.with_attr", any_arguments, unused_attribute},
    {"function.__name__", not_called, [](Call& call) { return call.in.text(repr(call.self)); }},
});

}  // namespace

Builtins tilelang_library() {
    return tilelang_rows;
}

Builtins device_methods() {
    return attribute_rows;
}

}  // namespace warpglass::eval
