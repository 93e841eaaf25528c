#include "core/ptx/launch.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "core/ptx/launch_fields.h"
#include "core/sim/flat/layout.h"

namespace warpglass::ptx {
namespace {

constexpr size_t most_launch_bytes = size_t{1} << 20;
constexpr int deepest_json = 12;
constexpr int64_t most_struct_bytes = 32768;

Extents extents_of(const Json& launch, const char* key, const Extents& most) {
    const Shape given = numbers(member(launch, "launch", key), key, 1);
    if (given.empty() || given.size() > most.size()) {
        refuse_launch(say("`{0}` has one to three numbers", key));
    }
    Extents extents{1, 1, 1};
    for (size_t axis = 0; axis < given.size(); ++axis) {
        extents.at(axis) = whole(given[axis], key, 1, most.at(axis));
    }
    return extents;
}

DType dtype_named(const Json& name) {
    const std::optional<DType> dtype = name.is_string() ? find_dtype(name.get<std::string>()) : std::nullopt;
    if (!dtype) {
        refuse_launch(say("{0} is no dtype", name.dump()));
    }
    return *dtype;
}

// A name becomes that of a file.
std::vector<TensorSpec> tensors_of(const Json& all) {
    check_object(all, "tensors", {});
    std::vector<TensorSpec> tensors;
    int64_t bits = 0;
    for (const auto& [name, tensor] : all.items()) {
        if (name.empty() || !std::ranges::all_of(name, [](unsigned char letter) {
                return std::isalnum(letter) != 0 || letter == '_' || letter > '~';
            })) {
            refuse_launch(say("a tensor's name has only letters, digits and `_`, unlike `{0}`", name));
        }
        check_object(tensor, name, {"dtype", "shape", "values"});
        const Json values = tensor.value("values", Json(""));
        if (!values.is_string()) {
            refuse_launch(say("`values` is the name of a file, such as \"{0}.npy\"", name));
        }
        tensors.push_back({name, dtype_named(member(tensor, name, "dtype")),
                           numbers(member(tensor, name, "shape"), "shape", 0), values.get<std::string>()});
        bits = saturating_add(bits, saturating_multiply(element_count(tensors.back().shape),
                                                        storage_bits(tensors.back().dtype)));
    }
    if (bits / 8 > most_tensor_bytes) {
        refuse(
            Code::limit, {},
            say("The launch's tensors have more than {0} GiB. Use smaller sizes.", most_tensor_bytes >> 30));
    }
    return tensors;
}

Bits scalar_of(const std::string& key, DType dtype, const Json& value) {
    if (dtype == DType::boolean && value.is_boolean()) {
        return value.get<bool>() ? 1 : 0;
    }
    if (dtype == DType::uint64 && value.is_number_unsigned()) {
        return value.get<uint64_t>();
    }
    if (!is_float(dtype)) {
        const auto most = static_cast<int64_t>(highest_of(dtype == DType::uint64 ? DType::int64 : dtype));
        return from_integer(whole(value, key, static_cast<int64_t>(lowest_of(dtype)), most), dtype);
    }
    if (value == "inf" || value == "-inf" || value == "nan") {
        return from_double(std::stod(value.get<std::string>()), dtype);
    }
    if (!value.is_number() || std::fabs(value.get<double>()) > largest_finite(dtype)) {
        refuse_launch(say("`{0}` cannot hold {1}", key, value.dump()));
    }
    return from_double(value.get<double>(), dtype);
}

Argument argument_of(const Launch& launch, const Json& argument) {
    if (!argument.is_object() || argument.size() != 1) {
        refuse_launch(
            say("each argument is an object with one field, `tensor`, `tensor_map` or a dtype, unlike {0}",
                argument.dump()));
    }
    const std::string& key = argument.begin().key();
    const Json& value = argument.begin().value();
    if (key == "tensor") {
        return value.is_null() ? Argument() : Argument{.tensor = tensor_named(launch, value)};
    }
    if (key == "tensor_map") {
        return map_of(launch, value);
    }
    const DType dtype = dtype_named(key);
    return {.dtype = dtype, .bits = scalar_of(key, dtype, value)};
}

// A field is an argument that says where it is.
Argument struct_of(const Launch& launch, const Json& described) {
    check_object(described, "struct", {"bytes", "fields"});
    Argument argument{.struct_bytes =
                          whole(member(described, "struct", "bytes"), "bytes", 1, most_struct_bytes)};
    const Json& fields = member(described, "struct", "fields");
    if (!fields.is_array()) {
        refuse_launch(say("`{0}` must be a list", "fields"));
    }
    for (Json field : fields) {
        check_object(field, "fields", {});
        const Json at = member(field, "fields", "at");
        field.erase("at");
        Argument& added = argument.fields.emplace_back(argument_of(launch, field));
        added.at = whole(at, "at", 0, argument.struct_bytes);
        if (added.at + added.bytes() > argument.struct_bytes) {
            refuse_launch(say("the field at byte {0} ends after its struct of {1} bytes", added.at,
                              argument.struct_bytes));
        }
    }
    return argument;
}

std::string text_of(const Extents& extents) {
    return fmt::format("[{}, {}, {}]", extents[0], extents[1], extents[2]);
}

void check_shape(const Function& kernel, const Launch& launch) {
    const Extents cluster = cluster_of(kernel, launch);
    for (const auto& [name, wanted] : kernel.directives) {
        const bool differs = (name == "reqntid" && wanted != launch.block) ||
                             (name == "maxntid" && volume_of(wanted) < volume_of(launch.block));
        if (differs || (name == "reqnctapercluster" && wanted != cluster)) {
            refuse_launch(say("the kernel has `.{0}` {1}, and `{2}` is {3}", name, text_of(wanted),
                              differs ? "block" : "cluster", text_of(differs ? launch.block : cluster)));
        }
    }
    for (size_t axis = 0; axis < cluster.size(); ++axis) {
        if (cluster.at(axis) == 0 || launch.grid.at(axis) % cluster.at(axis) != 0 ||
            volume_of(cluster) > most_cluster_blocks) {
            refuse_launch(
                say("the grid {0} must be whole clusters of up to {1} blocks, and the cluster is {2}",
                    text_of(launch.grid), most_cluster_blocks, text_of(cluster)));
        }
    }
}

void check_arguments(const Module& module, const Function& kernel, const Launch& launch) {
    if (kernel.parameters.size() != launch.arguments.size()) {
        refuse_launch(say("`{0}` has {1} parameters, and `arguments` has {2}", source_name(kernel.name),
                          kernel.parameters.size(), launch.arguments.size()));
    }
    for (size_t index = 0; index < launch.arguments.size(); ++index) {
        const Symbol& parameter = module.symbols[kernel.parameters[index]];
        if (parameter.kind != SymbolKind::parameter || parameter.bytes != launch.arguments[index].bytes()) {
            refuse_launch(say("argument {0}, counted from 0, has {1} bytes, and its parameter has {2}", index,
                              launch.arguments[index].bytes(), parameter.bytes));
        }
        // Untyped bits may hold a float, so only this way round is certain.
        if (const DType given = launch.arguments[index].dtype;
            is_float(parameter.type.dtype) && !is_float(given)) {
            refuse_launch(say("argument {0}, counted from 0, is {1}, and its parameter is {2}", index,
                              name_of(given), name_of(parameter.type.dtype)));
        }
    }
}

}  // namespace

int64_t Argument::bytes() const {
    if (is_struct()) {
        return struct_bytes;
    }
    return is_map() ? flat::tensor_map_bytes : ceil_div(storage_bits(dtype), 8);
}

Launch parse_launch(std::string_view json) {
    if (json.size() > most_launch_bytes) {
        refuse_launch(say("it has more than 1 MiB"));
    }
    Json all;
    try {
        all = Json::parse(json, [](int depth, Json::parse_event_t, Json&) {
            if (depth > deepest_json) {
                refuse_launch(say("it is nested too deeply"));
            }
            return true;
        });
    } catch (const Json::exception& error) {
        const std::string_view what = error.what();
        refuse_launch(say("it is not JSON ({0})", what.substr(what.find(' ') + 1, 200)));
    }
    check_object(all, "launch",
                 {"kernel", "grid", "block", "cluster", "shared_bytes", "tensors", "arguments"});
    const Json kernel = all.value("kernel", Json(""));
    const Json arguments = all.value("arguments", Json::array());
    if (!kernel.is_string() || !arguments.is_array()) {
        refuse_launch(say("`kernel` is a string, and `arguments` a list"));
    }
    Launch launch{
        .kernel = kernel.get<std::string>(),
        .grid = extents_of(all, "grid", {max_grid_x, max_grid_yz, max_grid_yz}),
        .block = extents_of(all, "block", {max_block_threads, max_block_threads, 64}),
        .shared_bytes = whole(all.value("shared_bytes", Json(0)), "shared_bytes", 0, largest_extent),
        .tensors = tensors_of(all.value("tensors", Json::object()))};
    if (volume_of(launch.block) > max_block_threads) {
        refuse_launch(say("a block has at most {0} threads", max_block_threads));
    }
    if (all.contains("cluster")) {
        launch.cluster =
            extents_of(all, "cluster", {most_cluster_blocks, most_cluster_blocks, most_cluster_blocks});
    }
    for (const Json& argument : arguments) {
        const bool is_struct = argument.size() == 1 && argument.contains("struct");
        launch.arguments.push_back(is_struct ? struct_of(launch, argument["struct"])
                                             : argument_of(launch, argument));
    }
    return launch;
}

const Function& find_kernel(const Module& module, const Launch& launch) {
    std::vector<std::string> names;
    std::vector<const Function*> matches;
    for (const Function& function : module.functions) {
        if (function.is_kernel) {
            const std::string full = full_name(function.name);
            names.push_back(std::ranges::count(names, full) == 0 ? full : function.name);
            if (launch.kernel.empty() || launch.kernel == function.name || launch.kernel == full ||
                launch.kernel == source_name(function.name)) {
                matches.push_back(&function);
            }
        }
    }
    if (names.empty()) {
        refuse(Code::usage, {}, say("The file has no kernel. A template must be instantiated."));
    }
    if (matches.size() != 1) {
        refuse_launch(say("`kernel` must name one of {0}", join(names)));
    }
    check_shape(*matches.front(), launch);
    check_arguments(module, *matches.front(), launch);
    return *matches.front();
}

Extents cluster_of(const Function& kernel, const Launch& launch) {
    const auto own = kernel.directives.find("reqnctapercluster");
    return launch.cluster.value_or(own != kernel.directives.end() ? own->second : Extents{1, 1, 1});
}

}  // namespace warpglass::ptx
