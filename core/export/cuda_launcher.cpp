#include "core/export/cuda_launcher.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/emit/names.h"
#include "core/emit/page.h"
#include "core/export/embedded.h"
#include "core/export/host_expr.h"
#include "core/ir/listing.h"
#include "core/support/text_parts.h"

namespace warpglass::exporting {
namespace {

std::string cuda_runtime(bool with_tensor_maps) {
    const auto part = [](std::string_view name) {
        return "\n" + part_of(embedded::runtime_cuh, name) + "\n";
    };
    return part("includes") + part("launching") + (with_tensor_maps ? part("tensor_maps") : "") + part("end");
}

// A float argument's type for the caller, and its encoding for the kernel.
struct FloatArgument {
    DType dtype;
    std::string_view type;
    std::string_view header;
    std::string_view word;
};

constexpr auto float_arguments = std::to_array<FloatArgument>({
    {DType::float64, "double", "", "host::word({})"},
    {DType::float32, "float", "", "host::word({})"},
    {DType::tfloat32, "float", "", "host::word({})"},
    {DType::float16, "float", "cuda_fp16.h", "host::word(__half_raw(__float2half({})).x)"},
    {DType::bfloat16, "float", "cuda_bf16.h", "host::word(__nv_bfloat16_raw(__float2bfloat16({})).x)"},
    {DType::float8_e4m3, "float", "cuda_fp8.h", "host::word(__nv_fp8_e4m3({}).__x)"},
    {DType::float8_e5m2, "float", "cuda_fp8.h", "host::word(__nv_fp8_e5m2({}).__x)"},
});

std::string braces(const std::vector<std::string>& items) {
    return "{" + join(items) + "}";
}

class LauncherPrinter {
public:
    explicit LauncherPrinter(const HostProgram& host)
        : host_(host), exprs_{ExportForm::cu, host.span}, prelude_(target_of(host.arch)), names_(prelude_) {
        for (const char* own : {"host", "std", "stream", "call", "kernel"}) {
            names_.bind(nullptr, own);
        }
        for (const HostLaunch& launch : host.launches) {
            for (const HostVariant& variant : launch.variants) {
                names_.bind(nullptr, variant.kernel->name);
                has_maps_ = has_maps_ || !variant.maps.empty();
            }
        }
        function_ = names_.bind(nullptr, "launch_" + host.name);
        for (const HostTensor& tensor : host.tensors) {
            tensor_names_.push_back(names_.bind(nullptr, tensor.buffer->name));
        }
        for (const Var& scalar : host.scalars) {
            exprs_.names[scalar->name] = names_.bind(nullptr, scalar->name);
        }
    }

    ExportedKernel print() {
        print_signature();
        page_.indent();
        line("namespace host = warpglass_host;");
        line("host::Call call(stream);");
        std::ranges::for_each(host_.scalars, [&](const Var& scalar) { print_scalar_check(*scalar); });
        print_tensors();
        std::ranges::for_each(host_.launches, [&](const HostLaunch& launch) { print_launch(launch); });
        line("return call.finish();");
        page_.outdent();
        line("}");
        return {heading() + host_.cuda + cuda_runtime(has_maps_) + page_.take().text, function_};
    }

private:
    void line(const std::string& text) { page_.add(text, 0); }

    const FloatArgument& float_argument(const Variable& scalar) {
        const auto* found = std::ranges::find(float_arguments, scalar.dtype, &FloatArgument::dtype);
        if (found == float_arguments.end()) {
            refuse_scalar(scalar, host_.span);
        }
        if (!found->header.empty()) {
            headers_.emplace(found->header);
        }
        return *found;
    }

    std::string heading() const {
        const std::string_view arch = name_of(host_.arch);
        std::string text = fmt::format(
            "// {0}, with its host launcher `{1}` at the end of the file. It needs only the CUDA runtime:\n"
            "//     nvcc -std=c++17 -c -gencode arch=compute_{2},code={3} FILE.cu\n",
            emit::comment_text(host_.name), function_, arch.substr(3),
            arch.ends_with('a') ? std::string(arch) : fmt::format("[{},compute_{}]", arch, arch.substr(3)));
        for (const std::string& setting : host_.settings) {
            text += (&setting == host_.settings.data() ? "// Compiled with:\n//     " : "//     ") +
                    emit::comment_text(setting) + "\n";
        }
        text += "\n";
        if (const auto& need = host_.cuda_need) {
            const auto [major, minor] = need->version;
            text += fmt::format(
                "#if defined(__NVCC__) && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < {}\n"
                "#error \"{} needs CUDA {} or later.\"\n#endif\n\n",
                (major * 100) + minor, need->cause, version_text(need->version));
        }
        for (const std::string& header : headers_) {
            text += "#include <" + header + ">\n" + (&header == &*headers_.rbegin() ? "\n" : "");
        }
        return text;
    }

    void print_parameter(const HostTensor& tensor) {
        const char* note = tensor.zeroed ? ", cleared first" : "";
        line(fmt::format("        {}void* {},  // {}", tensor.written || tensor.zeroed ? "" : "const ",
                         tensor_names_[static_cast<size_t>(&tensor - host_.tensors.data())],
                         emit::comment_text(tensor_text(*tensor.buffer)) + note));
    }

    void print_parameter(const Variable& scalar) {
        const std::string_view type = is_float(scalar.dtype) ? float_argument(scalar).type : "long long";
        line(fmt::format("        {} {},  // {}", type, exprs_.names.at(scalar.name), name_of(scalar.dtype)));
    }

    void print_signature() {
        page_.add_text(R"(
// Launches on `stream`, without waiting. Tensors are in device memory and start on a multiple of 16 bytes; one
// that is written overlaps no other. Values narrower than a byte are packed, lowest bits first.
// Gives cudaErrorInvalidValue for a tensor or a size that the kernel cannot take.
)");
        line(fmt::format("extern \"C\" cudaError_t {}(", function_));
        for (const std::string& argument : host_.arguments) {
            if (const HostTensor* tensor = host_.find_tensor(argument)) {
                print_parameter(*tensor);
            } else {
                print_parameter(*host_.find_scalar(argument));
            }
        }
        for (const HostTensor& tensor : host_.tensors) {
            if (tensor.role == TensorRole::result) {
                print_parameter(tensor);
            }
        }
        for (const Var& scalar : host_.scalars) {
            if (std::ranges::find(host_.arguments, scalar->name) == host_.arguments.end()) {
                print_parameter(*scalar);
            }
        }
        line("        cudaStream_t stream) {");
    }

    void print_scalar_check(const Variable& scalar) {
        const std::string& name = exprs_.names.at(scalar.name);
        if (is_float(scalar.dtype)) {
            return;
        }
        const Interval bounds = scalar.dtype == DType::boolean ? Interval{0, 1} : scalar.bounds;
        if (storage_bits(scalar.dtype) < 64 || bounds.high < range_of(scalar.dtype).high) {
            line(fmt::format("call.require({0} >= {1} && {0} <= {2});", name, bounds.low, bounds.high));
        }
    }

    // All is checked before anything is cleared.
    void print_tensors() {
        for (size_t index = 0; index < host_.tensors.size(); ++index) {
            const HostTensor& tensor = host_.tensors[index];
            for (const Expr& extent : tensor.buffer->shape) {
                if (extent->bounds.low < 0) {
                    line(fmt::format("call.require(({}) >= 0);", exprs_.text(extent)));
                }
            }
            line(fmt::format(
                fmt::runtime(tensor.role == TensorRole::scratch ? "void* const {} = call.scratch({});"
                                                                : "call.take({}, {});"),
                tensor_names_[index], exprs_.text(tensor.bytes)));
        }
        for (size_t index = 0; index < host_.tensors.size(); ++index) {
            if (host_.tensors[index].zeroed) {
                if (!host_.tensors[index].buffer->strides.empty()) {
                    refuse(Code::unsupported, host_.tensors[index].buffer->span,
                           say("A launcher cannot clear the strided output `{0}`. Make it an argument, and "
                               "clear "
                               "it before the call.",
                               host_.tensors[index].buffer->name));
                }
                line(fmt::format("call.clear({}, {});", tensor_names_[index],
                                 exprs_.text(host_.tensors[index].bytes)));
            }
        }
    }

    void print_variant(const HostLaunch& launch, const HostVariant& variant) {
        const thread::Kernel& kernel = *variant.kernel;
        std::vector<std::string> arguments;
        for (const size_t tensor : variant.tensors) {
            arguments.push_back("host::word(" + tensor_names_[tensor] + ")");
        }
        for (const Var& scalar : kernel.scalars) {
            const std::string_view word =
                is_float(scalar->dtype) ? float_argument(*scalar).word : "host::word({})";
            arguments.push_back(fmt::format(fmt::runtime(word), exprs_.names.at(scalar->name)));
        }
        for (const HostTensorMap& map : variant.maps) {
            arguments.push_back(fmt::format(
                "host::tensor_map(call, {}, {}, {}, {}, {{{}}}, {})", tensor_names_[map.tensor],
                map.element_bytes, braces(exprs_.texts(map.extents)), braces(exprs_.texts(map.stride_bytes)),
                join(exprs_.texts(map.box)), map.swizzle_bytes));
        }
        line(fmt::format("static host::Kernel kernel{{(const void*){}, /*threads*/ {}, /*shared_bytes*/ {},",
                         kernel.name, kernel.threads, kernel.shared_bytes));
        line(fmt::format(
            "                           /*cluster*/ {}, /*persistent*/ {}, /*starts_early*/ {}}};",
            kernel.cluster_size, variant.persistent, variant.uses_pdl));
        line(fmt::format("if (call.has_blocks({})) {{", join(exprs_.texts(launch.blocks))));
        line(fmt::format("    call.launch(kernel, {}{}", join(exprs_.texts(variant.grid)),
                         arguments.empty() ? ");" : ","));
        for (const std::string& argument : arguments) {
            line("                " + argument + (&argument == &arguments.back() ? ");" : ","));
        }
        line("}");
    }

    void print_launch(const HostLaunch& launch) {
        for (const HostVariant& variant : launch.variants) {
            const bool is_last = &variant == &launch.variants.back();
            line(std::string(&variant == launch.variants.data() ? "" : "} else ") +
                 (is_last ? "{" : "if (" + exprs_.text(variant.guard) + ") {"));
            page_.indent();
            print_variant(launch, variant);
            page_.outdent();
        }
        line("}");
    }

    const HostProgram& host_;
    HostExprs exprs_;
    emit::Prelude prelude_;
    emit::Names names_;
    std::string function_;
    std::vector<std::string> tensor_names_;
    std::set<std::string> headers_;
    bool has_maps_ = false;
    emit::Page page_;
};

}  // namespace

ExportedKernel cuda_launcher(const HostProgram& host) {
    return LauncherPrinter(host).print();
}

}  // namespace warpglass::exporting
