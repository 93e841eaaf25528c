#include "app/cli/result_files.h"

#include <filesystem>

#include "app/cli/files.h"
#include "core/report/results.h"
#include "core/types/npy.h"

namespace warpglass::cli {
namespace {

std::string output_path(const Options& options, const std::string& tensor_name) {
    return std::filesystem::path(options.output_folder) / (tensor_name + ".npy");
}

}  // namespace

void check_result_path(const std::string& path, const Options& options, const Report& report) {
    check_distinct(path, options.files[0]);
    if (holds_file(report.modules, path)) {
        refuse(Code::usage, {},
               say("`{0}` is a module that the kernel imports. Choose another name for the result.", path));
    }
    for (const auto& [tensor, file] : options.input_files) {
        if (is_same_file(path, file)) {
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
    for (const BufferRef& tensor : report.program.value().tensors) {
        if (!is_only_read(report, tensor->name)) {
            check_result_path(output_path(options, tensor->name), options, report);
        }
    }
}

void write_output_folder(const Options& options, const Report& report, const RunReport& run) {
    for (size_t index = 0; index < run.tensors.size(); ++index) {
        if (const std::string& name = report.program.value().tensors.at(index)->name;
            !is_only_read(report, name)) {
            write_result(output_path(options, name), format_npy(run.tensors[index]), options, report);
        }
    }
}

}  // namespace warpglass::cli
