// The values that a run of the user's own program gave its kernels. They are kept in the user's cache folder.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/driver/compile.h"

namespace warpglass {

struct RecordedKernel {
    std::string file;
    std::string kernel;
    Settings values;  // with a tensor's shape under `NAME.shape`
};

class Recording {
public:
    // Puts the recorder where Python will find it. Throws UserError.
    Recording();

    // The command, in an environment in which its Python processes record their kernels.
    static std::vector<std::string> around(const std::vector<std::string>& command);

    // Since this was made.
    std::vector<RecordedKernel> kernels() const;

private:
    std::filesystem::file_time_type start_;
};

Message nothing_recorded(int exit_status);

// For the report's kernel; empty if none was recorded. The record is noted in `seen`.
Settings recorded_values(const std::string& file, const Report& report, ModuleFiles& seen);

}  // namespace warpglass
