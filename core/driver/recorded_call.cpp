#include "core/driver/recorded_call.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "core/device/launcher.h"
#include "core/device/toolkit.h"
#include "core/driver/embedded.h"

namespace warpglass {
namespace {

constexpr auto python_scripts = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"sitecustomize.py", embedded::call_recorder_py},
    {"warpglass_launch.py", embedded::warpglass_launch_py},
    {"warpglass_lines.py", embedded::warpglass_lines_py},
    {"warpglass_tilelang.py", embedded::warpglass_tilelang_py},
    {"warpglass_triton.py", embedded::warpglass_triton_py},
    {"warpglass_compare.py", embedded::warpglass_compare_py},
});

Message note_of_call(const std::string& kind, const std::vector<std::string>& words) {
    if (kind == "overlap") {
        return say(
            "`{0}` and `{1}` overlap in memory, but are kept apart: a write to one is not seen in the other.",
            words.at(0), words.at(1));
    }
    if (kind == "graph") {
        return say("Its tensors were not kept, since it was called while a CUDA graph was being captured.");
    }
    if (kind == "size") {
        return say("Its tensors were not kept, since they are larger than a run takes. Use smaller sizes.");
    }
    return say("Only the first {0} variants of this kernel are kept.", words.at(0));
}

Message failure_of_call(const std::string& kind, const std::vector<std::string>& words) {
    const auto word = [&](size_t index) { return index < words.size() ? words[index] : ""; };
    const std::map<std::string, Message> sentences{
        {"address", say("`{0}` is a bare address, and not a tensor.", word(0))},
        {"host", say("Its launch needs `{0}`, which is not one of its sizes, scalars or tensors.", word(0))},
        {"launcher", say("This release of Triton passes its arguments in a way that we do not know.")},
        {"map", say("A launch cannot describe the kind of tensor map that `{0}` has.", word(0))},
        {"no-kernel", say("The function returns no kernel.")},
        {"no-ptx", say("It is not compiled for an NVIDIA GPU.")},
        {"one-buffer",
         say("It takes `{0}` and `{1}` for one tensor, since one `T.Tensor(...)` declares both. "
             "Give each its own.",
             word(0), word(1))},
        {"tensors", say("It has {0} tensors there, and {1} here.", word(0), word(1))},
        {"type", say("A launch cannot describe `{0}`, whose type is {1}.", word(0), word(1))}};
    return sentences.contains(kind) ? sentences.at(kind) : verbatim(word(0));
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
        const std::filesystem::path file = folder / ".record.json";
        const nlohmann::json record = nlohmann::json::parse(std::ifstream(file));
        RecordedCall call{.folder = folder,
                          .time = std::filesystem::last_write_time(file),
                          .compiler = record.at("compiler"),
                          .name = record.at("name"),
                          .file = record.at("file"),
                          .launches = record.at("launches").get<Names>(),
                          .tensors = record.at("tensors").get<Names>(),
                          .kept_inputs = record.value("before", Names()),
                          .kept_results = record.value("after", Names())};
        for (const nlohmann::json& note : record.at("notes")) {
            call.notes.push_back(note_of_call(note.at("kind"), note.at("words")));
        }
        if (record.contains("failure")) {
            call.failure = failure_of_call(record["failure"].at("kind"), record["failure"].at("words"));
        }
        return call;
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

std::vector<RecordedCall> recorded_calls_in(const std::filesystem::path& folder) {
    std::vector<RecordedCall> found;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error); !error && entry != end(entry);
         entry.increment(error)) {
        if (std::optional<RecordedCall> call = read_recorded_call(entry->path())) {
            found.push_back(std::move(*call));
        }
    }
    std::ranges::sort(found, {}, [](const RecordedCall& call) { return std::tie(call.time, call.folder); });
    return found;
}

std::vector<std::string> run_commands(const RecordedCall& call) {
    const auto stage = [&](size_t launch) { return call.folder / ("before-" + std::to_string(launch + 1)); };
    std::vector<std::string> commands;
    for (size_t index = 0; index < call.launches.size(); ++index) {
        std::vector<std::string> words{"warpglass-cli", "run", call.ptx_file(index), "--launch",
                                       call.launch_file(index)};
        for (const std::string& tensor : index == 0 ? std::vector<std::string>() : call.tensors) {
            words.insert(words.end(), {"--in", tensor + "=" + (stage(index) / (tensor + ".npy")).string()});
        }
        if (index + 1 < call.launches.size()) {
            words.insert(words.end(), {"--out", stage(index + 1)});
        }
        commands.push_back(launcher_text(words));
    }
    return commands;
}

Message why_not_kept(const RecordedCall& call) {
    return say("The PTX and launch of `{0}` were not kept: {1}", call.name, call.failure.value_or(Message()));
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
