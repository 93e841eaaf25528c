// One function for each command. Each prints its own result, as text or as JSON.
#pragma once

#include "app/cli/outcome.h"

namespace warpglass::cli {

Status check_command(const Options& options);
Status list_command(const Options& options);
Status layout_command(const Options& options);
Status emit_command(const Options& options);
Status estimate_command(const Options& options);
Status profile_command(const Options& options);
Status run_command(const Options& options);  // also `bench`
Status debug_command(const Options& options);
Status tune_command(const Options& options);
Status export_command(const Options& options);
Status share_command(const Options& options);
Status capture_command(const Options& options);
Status compare_command(const Options& options);
Status lsp_command(const Options& options);
Status describe_command();
Status atlas_command(const Options& options);
Status doctor_command(const Options& options);

}  // namespace warpglass::cli
