// A compiled kernel as one file that runs without warpglass. Both forms follow the launch plan.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/driver/compile.h"

namespace warpglass {

enum class ExportForm : uint8_t { cu, python };

// "cu" or "python".
std::string_view name_of(ExportForm form);
std::optional<ExportForm> find_export_form(std::string_view name);

// ".cu" or ".py".
std::string_view suffix_of(ExportForm form);
std::optional<ExportForm> export_form_for_file(std::string_view path);

struct ExportedKernel {
    std::string text;
    std::string function;  // what the user calls
};

// The report must be `ok()`. Throws UserError where the host would need what the form cannot express.
ExportedKernel export_kernel(const Report& report, ExportForm form);

}  // namespace warpglass
