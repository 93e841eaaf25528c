// A call of a kernel as Triton or TileLang compiled it: the folder that the scripts of core/driver/python
// write, with its PTX, its launches and perhaps its tensors (docs/capture.md).
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/support/diagnostic.h"

namespace warpglass {

struct RecordedCall {
    std::filesystem::path folder;
    std::filesystem::file_time_type time;
    std::string compiler;  // with its version
    std::string name;
    std::string file;
    std::vector<std::string> launches;  // in their order: NAME for NAME.ptx and NAME.json
    std::vector<std::string> tensors;
    std::vector<std::string> kept_inputs;   // NAME for before/NAME.npy
    std::vector<std::string> kept_results;  // and for after/NAME.npy
    std::vector<Message> notes;
    std::optional<Message> failure;  // why there is no launch

    std::string ptx_file(size_t launch) const { return folder / (launches.at(launch) + ".ptx"); }
    std::string launch_file(size_t launch) const { return folder / (launches.at(launch) + ".json"); }
};

// Nothing if the folder has no readable record.
std::optional<RecordedCall> read_recorded_call(const std::filesystem::path& folder);

// Those in the folders of `folder`, the oldest first.
std::vector<RecordedCall> recorded_calls_in(const std::filesystem::path& folder);

// One for each launch, as a shell takes them. A later one starts from what the one before it leaves.
std::vector<std::string> run_commands(const RecordedCall& call);

Message why_not_kept(const RecordedCall& call);

// A folder in the user's cache. Empty if there is no cache.
std::string cache_path(const char* name);

// Puts the scripts where Python can import them, and gives that folder. Throws UserError.
std::filesystem::path install_python_scripts();

}  // namespace warpglass
