#include "core/export/host_program.h"

#include <algorithm>

#include "core/export/size_sources.h"
#include "core/ir/listing.h"
#include "core/ir/thread_launch.h"
#include "core/ir/tile_walk.h"

namespace warpglass::exporting {
namespace {

Expr wide(int64_t value) {
    return integer(value, DType::int64);
}

Expr in_64_bits(Op op, const Expr& left, const Expr& right) {
    return operation(op, {cast(left, DType::int64), cast(right, DType::int64)});
}

std::vector<Expr> strides_of(const Buffer& tensor) {
    if (!tensor.strides.empty()) {
        return tensor.strides;
    }
    std::vector<Expr> strides(tensor.shape.size(), wide(1));
    for (size_t axis = strides.size(); axis-- > 1;) {
        strides[axis - 1] = in_64_bits(Op::multiply, strides[axis], tensor.shape[axis]);
    }
    return strides;
}

// Rounded up.
Expr bytes_of(const Expr& elements, DType dtype) {
    const int bits = storage_bits(dtype);
    return bits >= 8 ? in_64_bits(Op::multiply, elements, wide(bits / 8))
                     : in_64_bits(Op::floor_divide, in_64_bits(Op::add, elements, wide((8 / bits) - 1)),
                                  wide(8 / bits));
}

Expr reach_of(const Buffer& tensor) {
    Expr count = wide(1);
    Expr reach = wide(1);
    for (size_t axis = 0; axis < tensor.shape.size(); ++axis) {
        count = in_64_bits(Op::multiply, count, tensor.shape[axis]);
        if (!tensor.strides.empty()) {
            const Expr last = in_64_bits(Op::subtract, tensor.shape[axis], wide(1));
            reach = in_64_bits(Op::add, reach, in_64_bits(Op::multiply, last, tensor.strides[axis]));
        }
    }
    return tensor.strides.empty() ? count : select(in_64_bits(Op::equal, count, wide(0)), wide(0), reach);
}

// A strided tensor is a view, under the same name, of the flat memory that it spans.
BufferRef as_declared(const tile::Program& program, const BufferRef& tensor) {
    for (const tile::Kernel& kernel : program.kernels) {
        for (const tile::Access& access : tile::all_accesses(kernel.body)) {
            const Buffer& view = *access.buffer;
            if (view.alias_of == tensor && view.name == tensor->name && !view.strides.empty()) {
                return access.buffer;
            }
        }
    }
    return tensor;
}

HostTensor describe_tensor(const tile::Program& program, const BufferRef& buffer) {
    const auto is_among = [&](const std::vector<std::string>& names) {
        return std::ranges::find(names, buffer->name) != names.end();
    };
    HostTensor tensor{.buffer = as_declared(program, buffer)};
    tensor.bytes = bytes_of(reach_of(*tensor.buffer), buffer->dtype);
    tensor.written = std::ranges::count(program.tensors, buffer) == 0;  // a workspace
    if (!is_among(program.arguments)) {
        tensor.role = is_among(program.results) ? TensorRole::result : TensorRole::scratch;
    }
    for (const tile::Kernel& kernel : program.kernels) {
        tensor.zeroed = tensor.zeroed || (tensor.role != TensorRole::argument && !tensor.written &&
                                          tile::reads(kernel.body, buffer));
        tensor.written = tensor.written || tile::writes(kernel.body, buffer);
    }
    return tensor;
}

size_t index_of(const LaunchPlan& plan, const BufferRef& tensor) {
    const auto found = std::ranges::find(plan.tensors, storage_of(tensor));
    ensure(found != plan.tensors.end(), "a kernel's tensor is among the plan's");
    return static_cast<size_t>(found - plan.tensors.begin());
}

HostTensorMap describe_map(const LaunchPlan& plan, const thread::TensorMap& map) {
    const Buffer& tensor = *map.tensor;
    const int bits = storage_bits(tensor.dtype);
    HostTensorMap described{.tensor = index_of(plan, map.tensor),
                            .element_bytes = static_cast<int>(ceil_div(bits, 8)),
                            .extents = {tensor.shape.rbegin(), tensor.shape.rend()},
                            .swizzle_bytes = map.swizzle_bytes};
    const std::vector<Expr> strides = strides_of(tensor);
    for (size_t axis = strides.size() - 1; axis-- > 0;) {
        described.stride_bytes.push_back(bytes_of(strides[axis], tensor.dtype));
    }
    if (bits < 8) {
        described.extents.front() = bytes_of(described.extents.front(), tensor.dtype);
    }
    for (auto side = map.box.rbegin(); side != map.box.rend(); ++side) {
        described.box.push_back(wide(described.box.empty() && bits < 8 ? *side * bits / 8 : *side));
    }
    return described;
}

HostVariant describe_variant(const LaunchPlan& plan, const Launch& launch, const Variant& variant) {
    const thread::Kernel& kernel = variant.kernel;
    ensure(kernel.watch_sites.empty(), "a checked build is not exported");
    HostVariant described{.guard = variant.guard, .kernel = &kernel, .grid = launch.grid};
    if (kernel.tile_order) {
        described.grid = {kernel.tile_order->tiles, integer(1), integer(1)};
        described.persistent = kernel.tile_order->persistent;
    }
    described.uses_pdl = thread::awaits_earlier_kernel(kernel);
    for (const BufferRef& tensor : kernel.tensors) {
        described.tensors.push_back(index_of(plan, tensor));
    }
    for (const thread::TensorMap& map : kernel.tensor_maps) {
        described.maps.push_back(describe_map(plan, map));
    }
    return described;
}

}  // namespace

const HostTensor* HostProgram::find_tensor(const std::string& wanted) const {
    const auto found = std::ranges::find_if(
        tensors, [&](const HostTensor& tensor) { return tensor.buffer->name == wanted; });
    return found == tensors.end() ? nullptr : &*found;
}

Var HostProgram::find_scalar(const std::string& wanted) const {
    const auto found =
        std::ranges::find_if(scalars, [&](const Var& scalar) { return scalar->name == wanted; });
    return found == scalars.end() ? nullptr : *found;
}

HostProgram host_program(const Report& report) {
    const tile::Program& program = report.program.value();
    const LaunchPlan& plan = report.plan.value();
    HostProgram host{.name = program.name,
                     .span = program.kernels.front().span,
                     .arch = plan.arch,
                     .cuda = report.cuda.text,
                     .cuda_need = cuda_needed_for(report.cuda.text, plan.arch),
                     .scalars = plan.scalars,
                     .arguments = program.arguments};
    for (const Parameter& parameter : report.parameters) {
        if (!parameter.binds_at_launch) {
            host.settings.push_back(parameter.name + "=" + parameter.value);
        }
    }
    for (const BufferRef& tensor : plan.tensors) {
        host.tensors.push_back(describe_tensor(program, tensor));
    }
    for (const std::string& name : program.results) {
        if (const HostTensor* tensor = host.find_tensor(name)) {
            host.results.push_back(static_cast<size_t>(tensor - host.tensors.data()));
        }
    }
    host.sizes = find_size_sources(host);
    for (const Launch& launch : plan.launches) {
        host.launches.push_back({.blocks = launch.grid});
        for (const Variant& variant : launch.variants) {
            host.launches.back().variants.push_back(describe_variant(plan, launch, variant));
        }
    }
    return host;
}

void refuse_scalar(const Variable& scalar, Span span) {
    refuse(
        Code::unsupported, span,
        say("An exported launcher cannot take the {0} argument `{1}`. Declare it as float32, and cast it in "
            "the kernel.",
            name_of(scalar.dtype), scalar.name));
}

std::string tensor_text(const Buffer& tensor) {
    return std::string(name_of(tensor.dtype)) + "[" + exprs_text(tensor.shape) + "]" +
           (tensor.strides.empty() ? "" : " with strides (" + exprs_text(tensor.strides) + ")");
}

}  // namespace warpglass::exporting
