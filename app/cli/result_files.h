// Writes what a command made, and never over a file that it read. A failure is a `usage` UserError.
#pragma once

#include <string>
#include <string_view>

#include "app/cli/options.h"

namespace warpglass::cli {

// Refuses the kernel's file, a module that it imports and an `--in` file, by any name or link.
void check_result_path(const std::string& path, const Options& options, const Report& report);

void write_result(const std::string& path, std::string_view content, const Options& options,
                  const Report& report);

// For `--out`. The first comes before the run, so that a refusal costs none; the second after it.
void prepare_output_folder(const Options& options, const Report& report);
void write_output_folder(const Options& options, const Report& report, const RunReport& run);

}  // namespace warpglass::cli
