#include "core/ptx/launch_draft.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/ptx/launch.h"
#include "core/sim/flat/layout.h"
#include "core/support/diagnostic.h"

namespace warpglass::ptx {
namespace {

std::string json_string(const std::string& text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

std::string draft_launch(const std::string& kernel, const std::vector<DraftParameter>& parameters,
                         const Extents& block, const Extents& grid) {
    using Kind = DraftParameter::Kind;
    std::vector<std::string> tensors;
    std::vector<std::string> arguments;
    for (const auto& [plain_name, kind, dtype] : parameters) {
        const std::string name = json_string(plain_name);
        if (kind == Kind::scalar) {
            arguments.push_back(
                fmt::format(R"({{"{}": {}}})", name_of(dtype), dtype == DType::boolean ? "true" : "1"));
            continue;
        }
        tensors.push_back(fmt::format(R"({}: {{"dtype": "{}", "shape": [128, 128]}})", name, name_of(dtype)));
        arguments.push_back(
            kind == Kind::pointer
                ? fmt::format(R"({{"tensor": {}}})", name)
                : fmt::format(R"({{"tensor_map": {{"tensor": {}, "box": [64, 32], "swizzle_bytes": 0}}}})",
                              name));
    }
    return fmt::format(
        "{{\n  \"kernel\": {},\n  \"grid\": [{}],\n  \"block\": [{}],\n  \"shared_bytes\": 0,\n"
        "  \"tensors\": {{\n    {}\n  }},\n  \"arguments\": [\n    {}\n  ]\n}}\n",
        json_string(kernel), fmt::join(grid, ", "), fmt::join(block, ", "), join(tensors, ",\n    "),
        join(arguments, ",\n    "));
}

std::string draft_launch(const Module& module, const Function& kernel) {
    using Kind = DraftParameter::Kind;
    std::vector<DraftParameter> parameters;
    for (const int number : kernel.parameters) {
        const Symbol& symbol = module.symbols[number];
        DraftParameter& made =
            parameters.emplace_back(DraftParameter{"argument" + std::to_string(parameters.size())});
        if (symbol.bytes == flat::tensor_map_bytes) {
            made.kind = Kind::tensor_map;
        } else if (symbol.bytes == sizeof(Bits) && symbol.type.dtype != DType::float64) {
            made.kind = Kind::pointer;
        } else {
            made.dtype = symbol.type.dtype;
        }
    }
    Extents block{128, 1, 1};
    for (const char* directive : {"maxntid", "reqntid"}) {
        block = kernel.directives.contains(directive) ? kernel.directives.at(directive) : block;
    }
    return draft_launch(kernel.name, parameters, block, cluster_of(kernel, {}));
}

}  // namespace warpglass::ptx
