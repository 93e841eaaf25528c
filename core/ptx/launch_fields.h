// Checked reading of a launch's JSON. Each throws a `usage` UserError, which names the field `what`.
#pragma once

#include <nlohmann/json.hpp>

#include "core/ptx/launch.h"
#include "core/support/diagnostic.h"

namespace warpglass::ptx {

using Json = nlohmann::ordered_json;

inline constexpr int64_t largest_extent = std::numeric_limits<int32_t>::max();

[[noreturn]] void refuse_launch(const Message& why);

// With no keys, it may have any.
void check_object(const Json& value, const std::string& what, const std::vector<std::string>& keys);
const Json& member(const Json& object, const std::string& what, const char* key);
int64_t whole(const Json& value, const std::string& what, int64_t least, int64_t most);
Shape numbers(const Json& list, const std::string& what, int64_t least, int64_t most = largest_extent);
size_t tensor_named(const Launch& launch, const Json& name);

// A `tensor_map`.
Argument map_of(const Launch& launch, const Json& map);

}  // namespace warpglass::ptx
