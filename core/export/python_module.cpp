#include "core/export/python_module.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <functional>
#include <set>

#include "core/emit/page.h"
#include "core/export/embedded.h"
#include "core/export/host_expr.h"
#include "core/ir/listing.h"
#include "core/support/text_parts.h"
#include "core/syntax/lexer.h"

namespace warpglass::exporting {
namespace {

const std::string& python_runtime() {
    static const std::string text = "\n\n" + part_of(embedded::runtime_py, "runtime") + "\n";
    return text;
}

// Keywords, then the names that the exported function itself uses.
constexpr std::string_view reserved_words =
    " False None True __debug__ and as assert async await break class continue def del elif else except"
    " finally for from global if import in is lambda nonlocal not or pass raise return try while with yield"
    " _call abs bool float int math max min round torch ";

// The names that the rest of the module uses, then those that mean something to Python in a module.
constexpr std::string_view module_words =
    " OSError RuntimeError TypeError ValueError all annotations any bytes contextlib ctypes dict functools "
    "getattr glob"
    " hasattr hashlib isinstance len list next open operator os prepare range repr sorted str struct sum sys"
    " tempfile tuple type typing zip"
    " __all__ __builtins__ __cached__ __class__ __dict__ __dir__ __doc__ __file__ __getattr__ __loader__"
    " __name__ __package__ __path__ __spec__ ";

// The runtime's own names start with an underscore.
bool is_private_to_runtime(const std::string& name) {
    static const syntax::Tokens runtime = syntax::tokenize(python_runtime());
    return name.starts_with('_') &&
           std::ranges::find(runtime.tokens, name, &syntax::Token::text) != runtime.tokens.end();
}

// A size is named by a string, which may hold anything.
std::string spelled_for_python(std::string name) {
    const auto replace = [&name](bool beyond_ascii) {
        std::ranges::replace_if(
            name,
            [&](unsigned char letter) { return letter < 0x80 ? std::isalnum(letter) == 0 : beyond_ascii; },
            '_');
    };
    replace(false);
    if (name.empty() || (name.front() >= '0' && name.front() <= '9')) {
        name.insert(0, "v");
    }
    replace(syntax::tokenize(name).error.has_value());
    return name;
}

// PyTorch has no such dtypes, so it holds their bits.
std::string_view storage_name(DType dtype) {
    return dtype == DType::tfloat32 ? "float32" : name_of(dtype);
}

std::string escaped(std::string_view text, std::string_view quote) {
    std::string result;
    for (size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '\\' || text.substr(at).starts_with(quote)) {
            result += '\\';
        }
        result += text[at] == '\r' || text[at] == '\0' ? ' ' : text[at];
    }
    return result;
}

std::string one_line(std::string_view text) {
    return escaped(emit::comment_text(text), "\"");
}

std::string string_literal(std::string_view text) {
    return "\"" + one_line(text) + "\"";
}

std::string tuple(const std::vector<std::string>& items) {
    return "(" + join(items) + (items.size() == 1 ? ",)" : ")");
}

class ModulePrinter {
public:
    explicit ModulePrinter(const HostProgram& host) : host_(host), exprs_{ExportForm::python, host.span} {
        function_ = identifier(host.name, module_words);
        taken_.clear();
        for (const HostTensor& tensor : host.tensors) {
            tensor_names_.push_back(identifier(tensor.buffer->name));
        }
        for (const Var& scalar : host.scalars) {
            exprs_.names[scalar->name] = identifier(scalar->name);
        }
    }

    ExportedKernel print() {
        nest(fmt::format("def {}({})", function_, join(parameters())), [&] {
            print_description();
            print_scalars();
            print_tensors();
            for (const HostLaunch& launch : host_.launches) {
                print_launch(launch);
            }
            line("return " + (host_.results.empty() ? "None" : list_text(host_.results, [&](size_t tensor) {
                     return tensor_names_[tensor];
                 })));
        });
        return {heading() + page_.take().text + std::string(python_runtime()) + kernels(), function_};
    }

private:
    void line(const std::string& text) { page_.add(text, 0); }

    void nest(const std::string& heading, const std::function<void()>& body) {
        line(heading + ":");
        page_.indent();
        body();
        page_.outdent();
    }

    // The user's own name, unless the module needs it: then an underscore follows.
    std::string identifier(const std::string& wanted, std::string_view also_reserved = "") {
        std::string name = spelled_for_python(wanted);
        const auto is_in = [&](std::string_view words) {
            return words.find(" " + name + " ") != std::string_view::npos;
        };
        while (is_in(reserved_words) || is_in(also_reserved) || is_private_to_runtime(name) ||
               !taken_.insert(name).second) {
            name += '_';
        }
        return name;
    }

    const std::string& name_for(const HostTensor& tensor) const {
        return tensor_names_[static_cast<size_t>(&tensor - host_.tensors.data())];
    }

    std::string heading() const {
        std::string text = fmt::format("\"\"\"`{}` for PyTorch, compiled by warpglass for {}.\n\n",
                                       one_line(host_.name), name_of(host_.arch));
        for (const std::string& setting : host_.settings) {
            text += "    " + one_line(setting) + (&setting == &host_.settings.back() ? "\n\n" : "\n");
        }
        return text +
               R"(The kernel runs on the current stream, and can be captured in a CUDA graph. Its CUDA, at the end of this
file, is compiled at the first call, or by `prepare`, with the NVRTC that comes with PyTorch.
"""

)" + part_of(embedded::runtime_py, "imports") +
               "\n\n\n";
    }

    std::vector<std::string> parameters() const {
        std::vector<std::string> list;
        for (const std::string& argument : host_.arguments) {
            const HostTensor* tensor = host_.find_tensor(argument);
            list.push_back(tensor != nullptr ? name_for(*tensor) : exprs_.names.at(argument));
        }
        list.emplace_back("*");
        for (const HostSize& size : host_.sizes) {
            list.push_back(exprs_.names.at(size.variable->name) + (size.source ? "=None" : ""));
        }
        for (const HostTensor& tensor : host_.tensors) {
            if (tensor.role == TensorRole::result) {
                list.push_back(name_for(tensor) + "=None");
            }
        }
        std::erase(list, list.back() == "*" ? "*" : "");
        return list;
    }

    void print_description() {
        line(R"("""Checks the tensors, and launches the kernel.)");
        page_.add_blank_line();
        for (const HostTensor& tensor : host_.tensors) {
            if (tensor.role != TensorRole::scratch) {
                const char* use = tensor.written ? ", written" : "";
                line(fmt::format("{}: {}{}", name_for(tensor), one_line(tensor_text(*tensor.buffer)),
                                 tensor.role == TensorRole::result ? ", returned; made if not given" : use));
            }
        }
        for (const Var& scalar : host_.scalars) {
            line(fmt::format("{}: {}", exprs_.names.at(scalar->name), name_of(scalar->dtype)));
        }
        line(R"(""")");
    }

    void print_scalar_check(const Variable& scalar) {
        const std::string& name = exprs_.names.at(scalar.name);
        if (!is_float(scalar.dtype)) {
            const Interval bounds = scalar.dtype == DType::boolean ? Interval{0, 1} : scalar.bounds;
            line(fmt::format("{0} = _integer({0}, \"{0}\", {1}, {2})", name,
                             scalar.dtype == DType::uint64 ? 0 : bounds.low,
                             scalar.dtype == DType::uint64 ? "2**64 - 1" : std::to_string(bounds.high)));
        } else if (info(scalar.dtype).bits < 8 || scalar.dtype == DType::float8_e8m0) {
            refuse_scalar(scalar, host_.span);
        }
    }

    void print_scalars() {
        for (const std::string& argument : host_.arguments) {
            if (const Var scalar = host_.find_scalar(argument)) {
                print_scalar_check(*scalar);
            }
        }
        for (const HostSize& size : host_.sizes) {
            if (const auto& source = size.source) {
                const Buffer& tensor = *host_.tensors[source->tensor].buffer;
                exprs_.names[source->measured->name] =
                    fmt::format(R"(_{0}({1}, "{1}", "{2}", {3}, {4}))",
                                source->is_stride ? "stride" : "extent", tensor_names_[source->tensor],
                                storage_name(tensor.dtype), tensor.shape.size(), source->axis);
                const std::string& name = exprs_.names.at(size.variable->name);
                nest("if " + name + " is None", [&] { line(name + " = " + exprs_.text(source->value)); });
            }
            print_scalar_check(*size.variable);
        }
    }

    void print_tensors() {
        line("_call = _Call()");
        for (const HostTensor& tensor : host_.tensors) {
            const Buffer& buffer = *tensor.buffer;
            const std::string& name = name_for(tensor);
            const std::string facts = fmt::format(
                R"("{}", "{}", {}, {})", name, storage_name(buffer.dtype), tuple(exprs_.texts(buffer.shape)),
                buffer.strides.empty() ? "None" : tuple(exprs_.texts(buffer.strides)));
            if (tensor.role == TensorRole::argument) {
                line(
                    fmt::format("_call.take({}, {}{})", name, facts, tensor.written ? ", written=True" : ""));
            } else {
                made_.push_back(fmt::format("{} = _call.make({}, {}{})", name,
                                            tensor.role == TensorRole::result ? name : "None", facts,
                                            tensor.zeroed ? ", zeroed=True" : ""));
            }
        }
        // The arguments say which device these are made on.
        std::ranges::for_each(made_, [&](const std::string& text) { line(text); });
    }

    std::string scalar_word(const Var& scalar) const {
        const std::string& name = exprs_.names.at(scalar->name);
        return is_float(scalar->dtype) ? fmt::format("_bits({}, \"{}\")", name, storage_name(scalar->dtype))
                                       : name;
    }

    void print_variant(const HostLaunch& launch, const HostVariant& variant) {
        std::vector<std::string> words;
        for (const size_t tensor : variant.tensors) {
            words.push_back(tensor_names_[tensor] + ".data_ptr()");
        }
        for (const Var& scalar : variant.kernel->scalars) {
            words.push_back(scalar_word(scalar));
        }
        line(fmt::format("_KERNELS[\"{}\"].launch(", variant.kernel->name));
        line("    _call,");
        line("    " + tuple(exprs_.texts(launch.blocks)) + ",");
        line("    " + tuple(words) + ",");
        if (variant.kernel->tile_order) {
            line("    tiles=" + exprs_.text(variant.grid[0]) + ",");
        }
        if (!variant.maps.empty()) {
            line("    maps=lambda: [");
            for (const HostTensorMap& map : variant.maps) {
                line(fmt::format("        _tensor_map({}, {}, [{}], [{}], [{}], {}),",
                                 tensor_names_[map.tensor], map.element_bytes,
                                 join(exprs_.texts(map.extents)), join(exprs_.texts(map.stride_bytes)),
                                 join(exprs_.texts(map.box)), map.swizzle_bytes));
            }
            line("    ],");
        }
        line(")");
    }

    void print_launch(const HostLaunch& launch) {
        for (const HostVariant& variant : launch.variants) {
            const auto body = [&] { print_variant(launch, variant); };
            if (launch.variants.size() == 1) {
                body();
            } else if (&variant == &launch.variants.back()) {
                nest("else", body);
            } else {
                nest((&variant == launch.variants.data() ? "if " : "elif ") + exprs_.text(variant.guard),
                     body);
            }
        }
    }

    std::string kernels() const {
        std::vector<std::string> targets;
        for (const Target& target : all_targets()) {
            targets.push_back(fmt::format("\"{}\": {}", target.name, target.compute_capability));
        }
        const auto& need = host_.cuda_need;
        std::string text = fmt::format(
            "\n\n_TARGETS = {{{}}}\n_ARCH = \"{}\"\n_NEEDS = {}  # the oldest NVRTC that will do, and "
            "why\n_KERNELS = {{\n",
            join(targets), name_of(host_.arch),
            need ? fmt::format("(({}, {}), \"{}\")", need->version.first, need->version.second, need->cause)
                 : "None");
        for (const HostLaunch& launch : host_.launches) {
            for (const HostVariant& variant : launch.variants) {
                const thread::Kernel& kernel = *variant.kernel;
                text += fmt::format(
                    "    {0}: _Kernel({0}, threads={1}, shared_bytes={2}{3}{4}{5}),\n",
                    string_literal(kernel.name), kernel.threads, kernel.shared_bytes,
                    kernel.cluster_size > 1 ? fmt::format(", cluster={}", kernel.cluster_size) : "",
                    variant.persistent ? ", persistent=True" : "",
                    variant.uses_pdl ? ", starts_early=True" : "");
            }
        }
        return text + "}\n\n_CUDA = \"\"\"\\\n" + escaped(host_.cuda, R"(""")") + "\"\"\"\n";
    }

    const HostProgram& host_;
    HostExprs exprs_;
    std::set<std::string> taken_;
    std::string function_;
    std::vector<std::string> tensor_names_;
    std::vector<std::string> made_;
    emit::Page page_;
};

}  // namespace

ExportedKernel python_module(const HostProgram& host) {
    return ModulePrinter(host).print();
}

}  // namespace warpglass::exporting
