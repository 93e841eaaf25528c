#include "core/project/index.h"

#include <algorithm>
#include <filesystem>

#include "core/eval/kernels/outline.h"
#include "core/eval/project_files.h"
#include "core/syntax/parser.h"
#include "core/syntax/source.h"

namespace warpglass::projects {
namespace {

std::string bytes_of(const std::string& path) {
    ModuleFiles unwatched;
    return read_module(path, {}, unwatched).value_or("");
}

bool is_macro(const syntax::Node& definition) {
    return std::ranges::any_of(definition[2].children, [](const syntax::Node* decorator) {
        return (decorator->kind == syntax::NodeKind::call ? (*decorator)[0] : *decorator).text == "macro";
    });
}

}  // namespace

File index_file(const std::string& path) {
    File file{path};
    try {
        const std::string text = decode_source(bytes_of(path)).text;
        if (text.find("Kernel(") == std::string::npos && text.find("prim_func") == std::string::npos) {
            return file;
        }
        const auto tree = syntax::parse_file(text);
        for (const syntax::Node* statement : tree->statements) {
            if (statement->kind == syntax::NodeKind::function && eval::builds_a_kernel(*statement) &&
                !is_macro(*statement)) {
                file.kernels.push_back({statement->text, statement->span.line});
            }
        }
    } catch (const UserError&) {
        file.kernels.clear();  // opening it says why
    }
    return file;
}

Index index_folder(const std::string& root, const Progress& progress) {
    Index index;
    index.is_complete = for_each_python_file(root, true, progress, [&](const std::string& path) {
        index.files.push_back(index_file(path));
        return true;
    });
    std::ranges::sort(index.files, {}, &File::path);
    return index;
}

KernelState state_of(const Report& report) {
    KernelState state;
    for (const Diagnostic& found : report.diagnostics) {
        const Health warned = found.code == Code::assumed ? Health::assumed : Health::warns;
        const Health health = found.severity == Severity::error ? Health::refused : warned;
        if (found.severity != Severity::note && health > state.health) {
            state = {health, found.message};
        }
    }
    return state;
}

KernelState check_kernel(const std::string& path, const std::string& kernel, Arch arch,
                         const Progress& progress) {
    return state_of(compile(bytes_of(path), {.folder = std::filesystem::path(path).parent_path(),
                                             .kernel = kernel,
                                             .arch = arch,
                                             .progress = {.cancelled = progress.cancelled},
                                             .assumes_values = true,
                                             .arch_follows_file = true,
                                             .file = path}));
}

}  // namespace warpglass::projects
