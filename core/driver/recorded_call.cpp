#include "core/driver/recorded_call.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <nlohmann/json.hpp>

#include "core/device/launcher.h"
#include "core/device/toolkit.h"
#include "core/driver/embedded.h"

namespace warpglass {
namespace {

constexpr auto python_scripts = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"sitecustomize.py", embedded::call_recorder_py},
    {"warpglass_launch.py", embedded::warpglass_launch_py},
    {"warpglass_tilelang.py", embedded::warpglass_tilelang_py},
    {"warpglass_triton.py", embedded::warpglass_triton_py},
    {"warpglass_compare.py", embedded::warpglass_compare_py},
});

Message note_of_call(const std::string& kind, const std::string& text) {
    if (kind == "overlap") {
        return say("{0} lie in the same memory, but are kept apart: a write to one is not seen in the other.",
                   text);
    }
    if (kind == "graph") {
        return say("Its tensors were not kept, since it was called while a CUDA graph was being captured.");
    }
    if (kind == "size") {
        return say("Its tensors were not kept, since they are larger than a run takes. Use smaller sizes.");
    }
    return say("Only the first {0} variants of this kernel are kept.", text);
}

// Another of our processes may be importing it.
bool put_script(const std::filesystem::path& path, std::string_view text) {
    const std::string draft = path.string() + "." + std::to_string(getpid());
    std::error_code error;
    if (!(std::ofstream(draft) << text << std::flush)) {
        std::filesystem::remove(draft, error);
        return false;
    }
    std::filesystem::rename(draft, path, error);
    return !error;
}

}  // namespace

std::optional<RecordedCall> read_recorded_call(const std::filesystem::path& folder) {
    using Names = std::vector<std::string>;
    try {
        const nlohmann::json record = nlohmann::json::parse(std::ifstream(folder / call_record_file));
        RecordedCall call{.folder = folder,
                          .compiler = record.at("compiler"),
                          .name = record.at("name"),
                          .file = record.at("file"),
                          .launches = record.at("launches").get<Names>(),
                          .tensors = record.at("tensors").get<Names>(),
                          .kept_inputs = record.value("before", Names()),
                          .kept_results = record.value("after", Names())};
        for (const nlohmann::json& note : record.at("notes")) {
            call.notes.push_back(note_of_call(note.at("kind"), note.at("text")));
        }
        if (record.contains("failure")) {
            call.failure = record.at("failure").get<std::string>();
        }
        return call;
    } catch (const nlohmann::json::exception&) {
        return std::nullopt;
    }
}

std::vector<std::string> run_commands(const RecordedCall& call) {
    const auto results_of = [&](size_t launch) { return call.folder / ("after" + std::to_string(launch)); };
    std::vector<std::string> commands;
    for (size_t index = 0; index < call.launches.size(); ++index) {
        std::vector<std::string> words{"warpglass-cli", "run", call.ptx(), "--launch",
                                       call.folder / call.launches[index]};
        for (const std::string& tensor : index == 0 ? call.kept_inputs : call.tensors) {
            const std::filesystem::path source = index == 0 ? call.folder / ("before.safetensors:" + tensor)
                                                            : results_of(index) / (tensor + ".npy");
            words.insert(words.end(), {"--in", tensor + "=" + source.string()});
        }
        if (index + 1 < call.launches.size()) {
            words.insert(words.end(), {"--out", results_of(index + 1)});
        }
        commands.push_back(launcher_text(words));
    }
    return commands;
}

Message why_not_kept(const RecordedCall& call) {
    return say("The PTX and launch of `{0}` were not kept: {1}", call.name, call.failure.value_or(""));
}

std::string cache_path(const char* name) {
    const std::string cache = user_folder("XDG_CACHE_HOME", ".cache");
    return cache.empty() ? "" : cache + "/warpglass/" + name;
}

std::filesystem::path install_python_scripts() {
    std::filesystem::path folder = cache_path("recorder");
    std::error_code ignored;
    std::filesystem::create_directories(folder, ignored);
    if (folder.empty() || !std::ranges::all_of(python_scripts, [&](const auto& script) {
            return put_script(folder / script.first, script.second);
        })) {
        refuse(Code::missing_tool, {},
               say("The recorder cannot be written to `{0}`. Set `XDG_CACHE_HOME` to a folder that you can "
                   "write.",
                   folder.string()));
    }
    return folder;
}

}  // namespace warpglass
