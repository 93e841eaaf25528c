#include "core/ptx/launch_fields.h"

#include <algorithm>

namespace warpglass::ptx {

void refuse_launch(const Message& why) {
    refuse(Code::usage, {}, say("The launch is wrong: {0}.", why));
}

void check_object(const Json& value, const std::string& what, const std::vector<std::string>& keys) {
    if (!value.is_object()) {
        refuse_launch(say("`{0}` must be an object", what));
    }
    for (const auto& [key, member] : value.items()) {
        if (!keys.empty() && std::ranges::count(keys, key) == 0) {
            refuse_launch(say("`{0}` has no field `{1}`, but only {2}", what, key, join(keys)));
        }
    }
}

const Json& member(const Json& object, const std::string& what, const char* key) {
    if (!object.contains(key)) {
        refuse_launch(say("`{0}` lacks `{1}`", what, key));
    }
    return object[key];
}

int64_t whole(const Json& value, const std::string& what, int64_t least, int64_t most) {
    const bool is_huge = value.is_number_unsigned() && value.get<uint64_t>() > static_cast<uint64_t>(most);
    if (!value.is_number_integer() || is_huge || value.get<int64_t>() < least ||
        value.get<int64_t>() > most) {
        refuse_launch(
            say("`{0}` takes whole numbers from {1} to {2}, and has {3}", what, least, most, value.dump()));
    }
    return value.get<int64_t>();
}

Shape numbers(const Json& list, const std::string& what, int64_t least, int64_t most) {
    if (!list.is_array()) {
        refuse_launch(say("`{0}` must be a list", what));
    }
    Shape shape;
    for (const Json& value : list) {
        shape.push_back(whole(value, what, least, most));
    }
    return shape;
}

size_t tensor_named(const Launch& launch, const Json& name) {
    const auto found =
        std::ranges::find_if(launch.tensors, [&](const TensorSpec& tensor) { return name == tensor.name; });
    if (found == launch.tensors.end()) {
        refuse_launch(say("{0} is not among `tensors`", name.dump()));
    }
    return found - launch.tensors.begin();
}

}  // namespace warpglass::ptx
