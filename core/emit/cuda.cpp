#include "core/emit/cuda.h"

#include <fmt/core.h>

#include "core/emit/host_calls.h"
#include "core/emit/statements.h"
#include "core/ir/listing.h"
#include "core/ir/thread_launch.h"
#include "core/ir/thread_walk.h"

namespace warpglass {
namespace emit {
namespace {

class KernelPrinter {
public:
    KernelPrinter(Prelude& prelude, const thread::Kernel& kernel) : printer_(prelude), kernel_(kernel) {}

    // The body is printed first: it shows which tensors are written and which indices are used.
    void print(Page& page, const Target& target, const std::vector<std::string_view>& source) {
        bind_names();
        const Page body = print_body(printer_, kernel_, target, source);
        print_signature(page);
        page.indent();
        print_shared(page);
        print_index(page, kernel_.thread_index, "threadIdx.x");
        print_index(page, kernel_.cluster_rank, fmt::format("blockIdx.x % {}", kernel_.cluster_size));
        for (size_t axis = 0; axis < kernel_.block_indices.size() && !kernel_.tile_order; ++axis) {
            print_index(page, kernel_.block_indices.at(axis), fmt::format("blockIdx.{}", "xyz"[axis]));
        }
        page.add_blank_line();
        page.outdent();
        page.add(body);
        page.add("}", kernel_.span.line);
    }

private:
    void bind_names() {
        Names& names = printer_.names;
        thread::for_each_statement(kernel_.body, [&](const thread::Statement& statement) {
            if (const auto* foreign = std::get_if<ForeignCall>(&statement.node)) {
                names.reserve(foreign->callee);
            }
        });
        for (const BufferRef& tensor : kernel_.tensors) {
            names.bind(tensor.get(), tensor->name);
        }
        printer_.scalars = kernel_.scalars;
        for (const Var& scalar : kernel_.scalars) {
            names.bind(scalar.get(), scalar->name);
        }
        for (const thread::SharedAllocation& allocation : kernel_.shared) {
            names.bind(allocation.buffer.get(), allocation.buffer->name);
        }
        const auto [x, y, z] = kernel_.tile_order ? std::array<Var, 3>{} : kernel_.block_indices;
        for (const Var& index : {x, y, z, kernel_.thread_index, kernel_.cluster_rank}) {
            if (index) {
                names.bind(index.get(), index->name);
            }
        }
        for (const thread::TensorMap& map : kernel_.tensor_maps) {
            names.bind(&map.box, map.tensor->name + "_map");
        }
        if (!kernel_.watch_sites.empty()) {
            names.bind(&kernel_.watch_sites, "watch_record");
        }
    }

    const std::string& name_of(const void* owner) { return *printer_.names.find(owner); }

    // A written tensor is not `__restrict__`: the compiler could then move its accesses across barriers.
    // Nor is any in a kernel that starts early: a load could be moved before the wait for the earlier kernel.
    std::vector<std::string> parameters() {
        const std::string read_only = thread::awaits_earlier_kernel(kernel_) ? "* " : "* __restrict__ ";
        std::vector<std::string> list;
        for (const BufferRef& tensor : kernel_.tensors) {
            const std::string type =
                printer_.values.element_type(tensor->dtype) + (tensor->pointee_pitch ? "* const" : "");
            list.push_back((printer_.is_written(storage_of(tensor))
                                ? type + "* "
                                : "const " + type + (tensor->may_overlap ? "* " : read_only)) +
                           name_of(tensor.get()));
        }
        for (const Var& scalar : kernel_.scalars) {
            list.push_back(printer_.values.type(scalar->dtype) + " " + name_of(scalar.get()));
        }
        for (const thread::TensorMap& map : kernel_.tensor_maps) {
            list.push_back(fmt::format("const __grid_constant__ {} {}", printer_.prelude.use("TensorMap"),
                                       name_of(&map.box)));
        }
        if (!kernel_.watch_sites.empty()) {
            list.push_back("int* " + name_of(&kernel_.watch_sites));
        }
        return list;
    }

    std::string attributes() const {
        const int resident = kernel_.resident_blocks;
        return fmt::format(
            "__launch_bounds__({}{}){}", kernel_.threads, resident > 0 ? fmt::format(", {}", resident) : "",
            kernel_.cluster_size > 1 ? fmt::format(" __cluster_dims__({}, 1, 1)", kernel_.cluster_size) : "");
    }

    void print_signature(Page& page) {
        const std::vector<std::string> list = parameters();
        page.add(fmt::format("extern \"C\" __global__ void {} {}({}", attributes(), kernel_.name,
                             list.empty() ? ") {" : ""),
                 kernel_.span.line);
        for (const std::string& parameter : list) {
            page.add(fmt::format("        {}{}", parameter, &parameter == &list.back() ? ") {" : ","),
                     kernel_.span.line);
        }
    }

    void print_shared(Page& page) {
        if (!kernel_.shared.empty()) {
            page.add(fmt::format("extern __shared__ __align__(1024) {} shared_memory[];",
                                 printer_.prelude.use("u8")),
                     kernel_.span.line);
        }
        for (const thread::SharedAllocation& allocation : kernel_.shared) {
            const Buffer& buffer = *allocation.buffer;
            if (printer_.names.was_used(&buffer)) {
                const DType dtype = buffer.scope == Scope::barrier ? DType::uint64 : buffer.dtype;
                page.add(fmt::format("{0}* const {1} = ({0}*)&shared_memory[{2}];  // {3} bytes",
                                     printer_.values.element_type(dtype), name_of(&buffer),
                                     allocation.byte_offset, allocation.bytes),
                         buffer.span.line > 0 ? buffer.span.line : kernel_.span.line);
            }
        }
    }

    void print_index(Page& page, const Var& index, std::string_view builtin) {
        if (index && printer_.names.was_used(index.get())) {
            page.add(fmt::format("const {} {} = {};", printer_.values.type(index->dtype),
                                 name_of(index.get()), builtin),
                     kernel_.span.line);
        }
    }

    Expressions printer_;
    const thread::Kernel& kernel_;
};

// How to launch it, for a reader who takes the file elsewhere.
void describe(Page& page, const Launch& launch, const Variant& variant) {
    const thread::Kernel& kernel = variant.kernel;
    const auto note = [&](const std::string& text) {
        page.add("// " + comment_text(text), kernel.span.line);
    };
    if (launch.variants.size() > 1) {
        const bool is_last = &variant == &launch.variants.back();
        note(fmt::format("The {} variant, which runs {}", variant.name, is_last ? "otherwise." : "where:"));
        if (!is_last) {
            note(to_text(variant.guard));
        }
    }
    if (!kernel.tile_order) {
        note(fmt::format("Grid: ({})", exprs_text(launch.grid)));
    } else if (kernel.tile_order->persistent) {
        note(fmt::format("Grid: as many {} as fit the GPU at once, up to ({}) blocks",
                         kernel.cluster_size > 1 ? "clusters" : "blocks", to_text(kernel.tile_order->tiles)));
    } else {
        note(fmt::format("Grid: ({})", to_text(kernel.tile_order->tiles)));
    }
    if (thread::awaits_earlier_kernel(kernel)) {
        note("It may be launched with programmatic stream serialization.");
    }
    note(fmt::format("Block: {} threads, {} bytes of dynamic shared memory", kernel.threads,
                     kernel.shared_bytes));
    for (const thread::TensorMap& map : kernel.tensor_maps) {
        note(fmt::format("Tensor map: {}, in boxes of [{}], swizzled by {} bytes", map.tensor->name,
                         shape_text(map.box), map.swizzle_bytes));
    }
}

}  // namespace
}  // namespace emit

CudaSource emit_cuda(const LaunchPlan& plan, const std::string& source) {
    const Target& target = target_of(plan.arch);
    const std::vector<std::string_view> lines = emit::split_lines(source);
    emit::Prelude prelude(target);
    emit::Page kernels;
    for (const Launch& launch : plan.launches) {
        for (const Variant& variant : launch.variants) {
            kernels.add_blank_line();
            emit::describe(kernels, launch, variant);
            emit::KernelPrinter(prelude, variant.kernel).print(kernels, target, lines);
        }
    }
    emit::Page file;
    file.add_text(
        fmt::format("// Compiled by warpglass for {0}. This file needs no header:\n"
                    "//     nvcc -cubin -gencode arch=compute_{1},code={0} FILE.cu\n\n",
                    target.name, target.name.substr(3)));
    for (const ForeignSource& foreign : plan.foreign_sources) {
        file.add(fmt::format("{}{}", emit::embedded_c_heading, foreign.span.line), foreign.span.line);
        for (const std::string_view line : emit::split_lines(foreign.text)) {
            file.add(line, foreign.span.line);
        }
        file.add_blank_line();
    }
    file.add_text(prelude.text());
    file.add(kernels);
    return file.take();
}

}  // namespace warpglass
