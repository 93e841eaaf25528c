// The values that a run of the user's own program gave its kernels, which are kept in the user's cache
// folder, and the code that their own compilers made of them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/driver/compile.h"
#include "core/driver/recorded_call.h"

namespace warpglass {

struct RecordedKernel {
    std::string file;
    std::string kernel;
    Settings values;  // with a tensor's shape under `NAME.shape`
};

class Recording {
public:
    // Puts the recorder where Python will find it. The calls go in `folder`, or if that is empty in the
    // cache. Throws UserError.
    Recording(const std::string& folder, bool keeps_tensors);

    // The command, in an environment in which its Python processes record their kernels.
    std::vector<std::string> around(const std::vector<std::string>& command) const;

    // Since this was made.
    std::vector<RecordedKernel> kernels() const;
    std::vector<RecordedCall> calls() const;

private:
    std::filesystem::path folder_;
    bool keeps_tensors_;
    std::filesystem::file_time_type start_;
    std::string mark_;  // the file by which this run claims a call's folder
};

// Where calls are kept unless the user names a folder.
std::string usual_calls_folder();

Message nothing_recorded(int exit_status);

// For the report's kernel; empty if none was recorded. The record is noted in `seen`.
Settings recorded_values(const std::string& file, const Report& report, ModuleFiles& seen);

}  // namespace warpglass
