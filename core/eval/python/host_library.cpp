// What a kernel's file learns from its host: argparse's defaults, an empty environment, the shapes of torch's
// tensors, and the device, which is answered from the chosen target.
#include <algorithm>
#include <array>

#include "core/eval/python/evaluate.h"

namespace warpglass::eval {
namespace {

std::optional<Value> option_named(const Call& call, std::string_view name) {
    for (const Argument& option : call.options) {
        if (option.name == name) {
            return option.value;
        }
    }
    return std::nullopt;
}

Names& own_fields(const Call& call) {
    return call.self.as<Record>()->fields;
}

std::string destination_of(Call& call) {
    if (const auto given = option_named(call, "dest")) {
        return to_string(call.in, *given);
    }
    std::string name;
    for (const Value& flag : call.rest) {
        const std::string text = to_string(call.in, flag);
        name = name.empty() || (text.starts_with("--") && !name.starts_with("--")) ? text : name;
    }
    name.erase(0, name.find_first_not_of('-'));
    std::replace(name.begin(), name.end(), '-', '_');
    return name;
}

Value add_argument_default(Call& call) {
    const std::string name = destination_of(call);
    const std::string action = to_display(option_named(call, "action").value_or(Value{}));
    const auto type = option_named(call, "type");
    const bool required = option_named(call, "required").value_or(Value{}).integer != 0 ||
                          (!call.rest.empty() && !to_display(call.rest[0]).starts_with('-'));
    const Value absent = action.starts_with("store_") ? truth_value(action == "store_false") : Value{};
    Value value = option_named(call, "default").value_or(required ? call.in.unknown(name) : absent);
    if (value.kind == Kind::text && type) {
        value = call_with(call.in, *type, {value});
    }
    own_fields(call).emplace(name, Binding{value});
    return {};
}

Value set_argument_defaults(Call& call) {
    for (const Argument& option : call.options) {
        own_fields(call)[option.name] = {option.value};
    }
    return {};
}

Value parsed_arguments(Call& call) {
    call.in.reserve_values(3 * static_cast<int64_t>(own_fields(call).size()));
    return call.in.make(Record{"namespace", own_fields(call)});
}

Value fields_as_dict(Call& call) {
    const Value object = call["object"];
    if (object.kind != Kind::record) {
        return call.in.unknown("vars");
    }
    Dict dict;
    for (const auto& [name, binding] : object.as<Record>()->fields) {
        put(call.in, dict, call.in.text(name), binding.value);
    }
    return call.in.make(std::move(dict));
}

Value host_tensor(Call& call, const Values& sizes, std::optional<DType> dtype) {
    Opaque tensor{.name = std::string(call.row.name), .shape = Shape{}, .dtype = dtype};
    if (const auto given = option_named(call, "dtype")) {
        tensor.dtype = dtype_in(*given);
    }
    for (const Value& size : sizes.size() == 1 ? one_or_many(sizes[0]) : sizes) {
        if (!size.is_whole() || size.integer < 0) {
            return call.in.unknown(tensor.name);
        }
        tensor.shape->push_back(size.integer);
    }
    return call.in.make(std::move(tensor));
}

Value sized_tensor(Call& call) {
    const auto size = option_named(call, "size");
    return host_tensor(call, size ? Values{*size} : call.rest, DType::float32);
}

// torch.full(size, value) and torch.randint(low, high, size): the size is the one sequence among them.
Value tensor_with_listed_size(Call& call) {
    const auto listed = std::find_if(call.rest.begin(), call.rest.end(),
                                     [](const Value& value) { return value.kind == Kind::sequence; });
    return host_tensor(call,
                       {listed != call.rest.end() ? *listed : option_named(call, "size").value_or(Value{})},
                       std::nullopt);
}

Value same_shape_as(Call& call, const Value& source, std::optional<DType> dtype) {
    Opaque tensor =
        source.kind == Kind::opaque ? *source.as<Opaque>() : Opaque{.name = std::string(call.row.name)};
    for (const Value& value : call.rest) {
        tensor.dtype = value.kind == Kind::text ? tensor.dtype : dtype_in(value);
    }
    if (const auto given = option_named(call, "dtype")) {
        tensor.dtype = dtype_in(*given);
    }
    tensor.dtype = dtype ? dtype : tensor.dtype;
    return call.in.make(std::move(tensor));
}

Value tensor_like(Call& call) {
    return same_shape_as(call, call["input"], std::nullopt);
}

Value moved_tensor(Call& call) {
    return same_shape_as(call, call.self, std::nullopt);
}

template <DType Target>
Value converted_tensor(Call& call) {
    return same_shape_as(call, call.self, Target);
}

Value transposed_tensor(Call& call) {
    Opaque tensor = *call.self.as<Opaque>();
    std::reverse(tensor.shape->begin(), tensor.shape->end());
    return call.in.make(std::move(tensor));
}

Value tensor_shape(Call& call) {
    Values sizes;
    for (const int64_t size : *call.self.as<Opaque>()->shape) {
        sizes.push_back(whole(size));
    }
    return call.in.tuple(std::move(sizes));
}

Value tensor_dtype(Call& call) {
    const auto dtype = call.self.as<Opaque>()->dtype;
    return dtype ? dtype_value(*dtype) : call.in.unknown("dtype");
}

Value device_capability(Call& call) {
    const int capability = target_of(call.in.options.arch).compute_capability;
    return call.in.tuple({whole(capability / 10), whole(capability % 10)});
}

Value device_properties(Call& call) {
    const Target& target = target_of(call.in.options.arch);
    return call.in.make(
        Record{"properties",
               {{"major", {whole(target.compute_capability / 10)}},
                {"minor", {whole(target.compute_capability % 10)}},
                {"multi_processor_count", {whole(target.multiprocessors)}},
                {"shared_memory_per_block_optin", {whole(target.block_shared_bytes)}},
                {"shared_memory_per_multiprocessor", {whole(target.multiprocessor_shared_bytes)}},
                {"warp_size", {whole(warp_size)}}}});
}

// It holds only what the file itself stores, so that a kernel is the same on every machine.
Value environment(Call& call) {
    Interpreter& in = call.in;
    const Temporarily<bool> speaks(in.surveying, in.surveying && !in.frame->module->is_main);
    in.note_unused(say("Environment variables are not read: each one counts as unset."));
    const auto [kept, is_new] = in.modules.try_emplace("os.environ");
    return is_new ? kept->second = in.make(Dict{}) : kept->second;
}

Value environment_variable(Call& call) {
    return call_with(call.in, attribute_of(call.in, environment(call), "get"),
                     {call["key"], call["default"]});
}

constexpr std::string_view anything = "*values, **options";

constexpr auto host_rows = std::to_array<Builtin>({
    {"argparse.ArgumentParser", anything, [](Call& call) { return call.in.make(Record{"parser"}); }},
    {"parser.add_argument", anything, add_argument_default},
    {"parser.add_argument_group", anything, [](Call& call) { return call.self; }},
    {"parser.add_mutually_exclusive_group", anything, [](Call& call) { return call.self; }},
    {"parser.set_defaults", anything, set_argument_defaults},
    {"parser.parse_args", anything, parsed_arguments},
    {"parser.parse_known_args", anything,
     [](Call& call) { return call.in.tuple({parsed_arguments(call), call.in.list({})}); }},
    {"vars", "object", fields_as_dict},
    {"os.environ", not_called, environment},
    {"os.getenv", "key, default=None", environment_variable},
    {"torch.randn", anything, sized_tensor},
    {"torch.rand", anything, sized_tensor},
    {"torch.empty", anything, sized_tensor},
    {"torch.zeros", anything, sized_tensor},
    {"torch.ones", anything, sized_tensor},
    {"torch.full", anything, tensor_with_listed_size},
    {"torch.randint", anything, tensor_with_listed_size},
    {"torch.empty_like", "input, **options", tensor_like},
    {"torch.zeros_like", "input, **options", tensor_like},
    {"torch.ones_like", "input, **options", tensor_like},
    {"torch.randn_like", "input, **options", tensor_like},
    {"torch.rand_like", "input, **options", tensor_like},
    {"torch.cuda.is_available", "", [](Call&) { return truth_value(true); }},
    {"torch.cuda.get_device_capability", anything, device_capability},
    {"torch.cuda.get_device_properties", anything, device_properties},
    {"torch.version.hip", not_called, [](Call&) { return Value{}; }},
    {"tensor.to", anything, moved_tensor},
    {"tensor.cuda", "**options", moved_tensor},
    {"tensor.contiguous", "", moved_tensor},
    {"tensor.clone", "", moved_tensor},
    {"tensor.detach", "", moved_tensor},
    {"tensor.normal_", anything, [](Call& call) { return call.self; }},
    {"tensor.uniform_", anything, [](Call& call) { return call.self; }},
    {"tensor.requires_grad_", anything, [](Call& call) { return call.self; }},
    {"tensor.half", "", converted_tensor<DType::float16>},
    {"tensor.bfloat16", "", converted_tensor<DType::bfloat16>},
    {"tensor.float", "", converted_tensor<DType::float32>},
    {"tensor.int", "", converted_tensor<DType::int32>},
    {"tensor.t", "", transposed_tensor},
    {"tensor.T", not_called, transposed_tensor},
    {"tensor.shape", not_called, tensor_shape},
    {"tensor.size", "dim=None",
     [](Call& call) {
         return call.has("dim") ? item_of(call.in, tensor_shape(call), call["dim"]) : tensor_shape(call);
     }},
    {"tensor.numel", "", [](Call& call) { return whole(element_count(*call.self.as<Opaque>()->shape)); }},
    {"tensor.dtype", not_called, tensor_dtype},
});

}  // namespace

Builtins host_library() {
    return host_rows;
}

}  // namespace warpglass::eval
