#include "core/device/job.h"

#include "core/ir/thread_launch.h"
#include "core/types/tensor.h"

namespace warpglass {
namespace {

size_t index_of(const LaunchPlan& plan, const BufferRef& tensor) {
    for (size_t index = 0; index < plan.tensors.size(); ++index) {
        if (plan.tensors[index] == storage_of(tensor)) {
            return index;
        }
    }
    throw InternalError("a kernel's tensor is not among the plan's");
}

Bits value_of(const BoundPlan& bound, const Variable& scalar) {
    const auto found = bound.scalars.find(scalar.name);
    ensure(found != bound.scalars.end(), "a kernel's scalar is not bound");
    return found->second;
}

// A view has a shape of its own, so the bound plan's shapes do not serve.
Shape shape_of(const Buffer& tensor, const BoundPlan& bound) {
    Shape shape;
    for (const Expr& extent : tensor.shape) {
        const std::optional<Bits> value =
            evaluate(extent, [&](const Variable& scalar) { return std::optional(value_of(bound, scalar)); });
        ensure(value.has_value(), "a tensor's shape is not known at launch");
        shape.push_back(static_cast<int64_t>(value.value_or(0)));
    }
    return shape;
}

TensorMapArgument argument_of(const thread::TensorMap& map, const LaunchPlan& plan, const BoundPlan& bound) {
    const int bits = storage_bits(map.tensor->dtype);
    TensorMapArgument argument{.tensor = index_of(plan, map.tensor),
                               .element_bytes = static_cast<int>(ceil_div(bits, 8)),
                               .shape = shape_of(*map.tensor, bound),
                               .box = map.box,
                               .swizzle_bytes = map.swizzle_bytes};
    ensure(!argument.box.empty() && argument.box.size() == argument.shape.size(),
           "a tensor map's box has another rank than its tensor");
    for (size_t axis = 0; axis + 1 < map.tensor->strides.size(); ++axis) {
        argument.stride_bytes.push_back(shape_of({.shape = {map.tensor->strides[axis]}}, bound)[0] * bits /
                                        8);
    }
    // TMA moves sub-byte elements as the bytes that hold them.
    if (bits < 8) {
        argument.shape.back() /= 8 / bits;
        argument.box.back() /= 8 / bits;
    }
    return argument;
}

}  // namespace

Job make_job(const LaunchPlan& plan, const BoundPlan& bound, const CudaSource& cuda) {
    Job job{.cuda = cuda.text, .arch = plan.arch};
    for (const BufferRef& tensor : plan.tensors) {
        job.tensor_names.push_back(tensor->name);
    }
    for (const BufferRef& tensor : std::span(plan.tensors).last(plan.workspaces)) {
        job.workspace_bytes.push_back(padded_bytes(tensor->dtype, element_count(static_shape(*tensor))));
    }
    for (const BoundLaunch& launch : bound.launches) {
        const thread::Kernel& kernel = plan.launches.at(launch.launch).variants.at(launch.variant).kernel;
        KernelCall call{.name = kernel.name,
                        .span = kernel.span,
                        .grid = launch.grid,
                        .threads = kernel.threads,
                        .shared_bytes = kernel.shared_bytes,
                        .watch_sites = kernel.watch_sites,
                        .cluster_size = kernel.cluster_size,
                        .overlaps_earlier = thread::awaits_earlier_kernel(kernel),
                        .prints = thread::prints(kernel)};
        if (kernel.tile_order) {
            call.grid = {thread::count_tiles(kernel, bound.scalars), 1, 1};
            call.persistent = kernel.tile_order->persistent;
        }
        for (const BufferRef& tensor : kernel.tensors) {
            call.tensors.push_back(index_of(plan, tensor));
            const int64_t pitch =
                tensor->pointee_pitch ? shape_of({.shape = {tensor->pointee_pitch}}, bound)[0] : 0;
            call.pointee_bytes.push_back(pitch * storage_bits(tensor->dtype) / 8);
        }
        for (const Var& scalar : kernel.scalars) {
            call.scalars.push_back(value_of(bound, *scalar));
        }
        for (const thread::TensorMap& map : kernel.tensor_maps) {
            call.tensor_maps.push_back(argument_of(map, plan, bound));
        }
        job.calls.push_back(std::move(call));
    }
    return job;
}

}  // namespace warpglass
