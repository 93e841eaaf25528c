// A launch's tensor maps (CUDA driver API, cuTensorMapEncodeTiled and cuTensorMapEncodeIm2col).
#include <algorithm>

#include "core/isa/descriptors.h"
#include "core/ptx/launch_fields.h"
#include "core/sim/flat/layout.h"
#include "core/sim/machine/tensor_box.h"

namespace warpglass::ptx {
namespace {

constexpr int64_t longest_step = 8;
constexpr int64_t longest_stride = int64_t{1} << 36;
constexpr int64_t farthest_corner = std::numeric_limits<int16_t>::max();

Shape list_of(const Json& map, const char* key, size_t size, int64_t least, int64_t most) {
    const Shape list = map.contains(key) ? numbers(map[key], key, least, most) : Shape();
    if (map.contains(key) && list.size() != size) {
        refuse_launch(say("`{0}` must have {1} numbers here", key, size));
    }
    return list;
}

// Its place among the names, or none if the map lacks the key.
std::optional<size_t> choice_of(const Json& map, const char* key, const std::vector<std::string>& names) {
    if (!map.contains(key)) {
        return std::nullopt;
    }
    const auto found = std::ranges::find_if(names, [&](const std::string& name) { return map[key] == name; });
    if (found == names.end()) {
        refuse_launch(say("`{0}` is one of {1}", key, join(names)));
    }
    return found - names.begin();
}

// Its lists are over the spatial axes, which lie between the images and the channels.
void add_window(const Json& window, MapOptions& options) {
    const size_t axes = std::max<size_t>(options.shape.size(), 3) - 2;
    check_object(window, "im2col", {"lower", "upper", "steps"});
    for (const auto& [key, corner] : {std::pair("lower", &options.lower), {"upper", &options.upper}}) {
        member(window, "im2col", key);
        *corner = list_of(window, key, axes, -farthest_corner, farthest_corner);
    }
    if (const Shape steps = list_of(window, "steps", axes, 1, longest_step); !steps.empty()) {
        options.steps.resize(axes + 2, 1);
        std::ranges::copy(steps, options.steps.begin() + 1);
    }
}

MapOptions options_of(const TensorSpec& tensor, const Json& map) {
    constexpr std::array formats{flat::tfloat32_map_code, flat::fp4_map_code, flat::padded_fp4_map_code,
                                 flat::padded_fp6_map_code};
    MapOptions options{.shape = map.contains("shape") ? numbers(map["shape"], "shape", 0) : tensor.shape};
    const size_t axes = options.shape.size();
    options.strides = list_of(map, "strides", axes, 0, longest_stride);
    options.steps = list_of(map, "steps", axes, 1, longest_step);
    if (!options.strides.empty() && options.strides.back() != 1) {
        refuse_launch(say("the last of `strides` is 1"));
    }
    if (const auto format = choice_of(map, "format", {"tfloat32", "fp4", "padded_fp4", "padded_fp6"})) {
        options.format = formats.at(*format);
    }
    options.fills_with_nan = choice_of(map, "fill", {"zero", "nan"}) == 1;
    options.has_wide_atoms = choice_of(map, "swizzle_atom", {"16B", "32B"}) == 1;
    if (map.contains("im2col")) {
        add_window(map["im2col"], options);
    }
    return options;
}

// The box of an im2col map is pixels by channels, and only the channels are a side of the tensor.
std::optional<Message> fault_of(const TensorSpec& tensor, const Argument& map) {
    const MapOptions& options = map.options;
    const int bits = storage_bits(tensor.dtype);
    Shape box = map.box;
    if (options.is_im2col()) {
        if (box.size() != 2 || options.shape.size() < 3) {
            return say("im2col needs three axes or more, and a box of pixels by channels");
        }
        box.front() = 1;
        box.insert(box.begin(), options.shape.size() - 2, 1);
    }
    if (options.format >= flat::padded_fp4_map_code && !box.empty()) {
        box.back() = box.back() * 8 / info(flat::map_element_types.at(*options.format)).bits;
    }
    if (options.has_wide_atoms && map.swizzle_bytes != swizzle_modes.back().bytes) {
        return say("only a swizzle of 128 bytes has atoms of 32");
    }
    const machine::Array view{.element_bits = bits,
                              .elements = element_count(options.shape),
                              .shape = options.shape,
                              .strides = options.strides};
    int64_t reach = options.strides.empty() ? view.elements : 1;
    for (size_t axis = 0; axis < options.strides.size(); ++axis) {
        reach = saturating_add(reach, saturating_multiply(options.strides[axis], options.shape[axis] - 1));
    }
    if (reach > element_count(tensor.shape)) {
        return say("the map spans {0} elements, and the tensor has {1}", reach, element_count(tensor.shape));
    }
    return machine::fault_of_map({nullptr, box, map.swizzle_bytes}, view);
}

uint8_t element_type_of(DType dtype) {
    const auto& types = flat::map_element_types;
    const auto* type =
        is_sub_byte(dtype) || storage_bits(dtype) == 8 ? types.begin() : std::ranges::find(types, dtype);
    type = type != types.end() ? type : std::ranges::find(types, storage_bits(dtype), storage_bits);
    return static_cast<uint8_t>(type - types.begin());
}

}  // namespace

Argument map_of(const Launch& launch, const Json& map) {
    check_object(map, "tensor_map",
                 {"tensor", "box", "swizzle_bytes", "shape", "strides", "steps", "format", "fill",
                  "swizzle_atom", "im2col"});
    const size_t tensor = tensor_named(launch, member(map, "tensor_map", "tensor"));
    const TensorSpec& spec = launch.tensors[tensor];
    const Argument argument{.tensor = tensor,
                            .box = numbers(member(map, "tensor_map", "box"), "box", 1),
                            .swizzle_bytes = static_cast<int>(
                                whole(map.value("swizzle_bytes", Json(0)), "swizzle_bytes", 0, 128)),
                            .options = options_of(spec, map)};
    if (swizzle_mode(argument.swizzle_bytes).bytes != argument.swizzle_bytes) {
        refuse_launch(say("`swizzle_bytes` is 0, 32, 64 or 128"));
    }
    if (const std::optional<Message> fault = fault_of(spec, argument)) {
        refuse(Code::usage, {}, say("No tensor map can describe `{0}`: {1}.", spec.name, *fault));
    }
    return argument;
}

MapShapes shapes_of(const Launch& launch, const Argument& map) {
    const TensorSpec& tensor = launch.tensors.at(map.tensor.value());
    const MapOptions& options = map.options;
    const int bits = storage_bits(tensor.dtype);
    MapShapes shapes{.element_bytes = std::max(bits / 8, 1),
                     .shape = options.shape.empty() ? tensor.shape : options.shape,
                     .box = map.box,
                     .element_type = options.format.value_or(element_type_of(tensor.dtype))};
    int64_t stride = ceil_div(shapes.shape.back() * bits, 8);
    for (size_t axis = shapes.shape.size() - 1; axis-- > 0; stride *= shapes.shape[axis]) {
        shapes.stride_bytes.insert(shapes.stride_bytes.begin(),
                                   options.strides.empty() ? stride : options.strides[axis] * bits / 8);
    }
    const DType coded = flat::map_element_types.at(shapes.element_type);
    const int coded_bits = info(coded).bits;
    shapes.shape.back() = ceil_div(shapes.shape.back() * bits, coded_bits);
    shapes.box.back() = shapes.box.back() * bits / coded_bits;
    return shapes;
}

}  // namespace warpglass::ptx
