#include "core/export/export.h"

#include <array>

#include "core/driver/open_values.h"
#include "core/export/cuda_launcher.h"
#include "core/export/python_module.h"

namespace warpglass {
namespace {

struct FormRow {
    ExportForm form;
    std::string_view name;
    std::string_view suffix;
    ExportedKernel (*print)(const exporting::HostProgram&);
};

constexpr std::array forms{
    FormRow{ExportForm::cu, "cu", ".cu", exporting::cuda_launcher},
    FormRow{ExportForm::python, "python", ".py", exporting::python_module},
};

const FormRow& row_of(ExportForm form) {
    return forms.at(static_cast<size_t>(form));
}

}  // namespace

std::string_view name_of(ExportForm form) {
    return row_of(form).name;
}

std::string_view suffix_of(ExportForm form) {
    return row_of(form).suffix;
}

std::optional<ExportForm> find_export_form(std::string_view name) {
    for (const FormRow& row : forms) {
        if (row.name == name) {
            return row.form;
        }
    }
    return std::nullopt;
}

std::optional<ExportForm> export_form_for_file(std::string_view path) {
    for (const FormRow& row : forms) {
        if (path.ends_with(row.suffix)) {
            return row.form;
        }
    }
    return std::nullopt;
}

ExportedKernel export_kernel(const Report& report, ExportForm form) {
    ensure(report.ok(), "only a kernel that compiles is exported");
    refuse_assumed_values(report);
    for (const BufferRef& tensor : report.program ? report.program->tensors : std::vector<BufferRef>{}) {
        if (tensor->pointee_pitch) {
            refuse(Code::unsupported, tensor->span,
                   say("An exported launcher cannot take `{0}`, a tensor of pointers. Launch the emitted "
                       "CUDA yourself.",
                       tensor->name));
        }
    }
    return row_of(form).print(exporting::host_program(report));
}

}  // namespace warpglass
