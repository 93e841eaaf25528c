#include "app/cli/result_files.h"

#include <filesystem>

#include "app/cli/files.h"
#include "core/run/tensor_files.h"
#include "core/run/tensor_roles.h"
#include "core/types/npy.h"

namespace warpglass::cli {
namespace {

std::string output_path(const Options& options, const Report& report, size_t tensor) {
    return std::filesystem::path(options.output_folder) /
           (report.program.value().tensors[tensor]->name + ".npy");
}

}  // namespace

void check_result_path(const std::string& path, const Options& options, const Report& report) {
    if (is_same_file(path, options.files[0])) {
        refuse(Code::usage, {},
               say("`{0}` is the kernel's own file. Choose another name for the result.", path));
    }
    if (holds_file(report.modules, path)) {
        refuse(Code::usage, {},
               say("`{0}` is a module that the kernel imports. Choose another name for the result.", path));
    }
    for (const auto& [tensor, file] : options.expected_files) {
        if (is_same_file(path, file_of_tensor(file))) {
            refuse(Code::usage, {},
                   say("`{0}` holds the expected values of `{1}`, and the result would replace it. Write the "
                       "result elsewhere.",
                       path, tensor));
        }
    }
    for (const auto& [tensor, file] : options.input_files) {
        if (is_same_file(path, file_of_tensor(file))) {
            refuse(Code::usage, {},
                   say("`{0}` is the input of `{1}`, and the result would replace it. Write the result "
                       "elsewhere, or give `--in` a copy.",
                       path, tensor));
        }
    }
}

void write_result(const std::string& path, std::string_view content, const Options& options,
                  const Report& report) {
    check_result_path(path, options, report);
    write_file(path, content);
}

void prepare_output_folder(const Options& options, const Report& report) {
    make_folder(options.output_folder);
    for (const size_t tensor : written_tensors(report.program.value())) {
        const std::string path = output_path(options, report, tensor);
        check_result_path(path, options, report);
        if (std::error_code ignored; std::filesystem::exists(path, ignored)) {
            check_rewritable(path);
        }
    }
}

void write_output_folder(const Options& options, const Report& report, const RunReport& run) {
    if (!run.tensors.empty()) {
        for (const size_t tensor : written_tensors(report.program.value())) {
            write_npy(output_path(options, report, tensor), run.tensors.at(tensor));
        }
    }
}

}  // namespace warpglass::cli
