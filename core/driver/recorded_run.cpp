#include "core/driver/recorded_run.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <sstream>

#include "core/eval/kernels/outline.h"
#include "core/syntax/parser.h"

namespace warpglass {
namespace {

namespace fs = std::filesystem;

Settings values_in(const std::string& record, ModuleFiles& seen) {
    Settings values;
    std::istringstream lines(read_module(record, {}, seen).value_or(""));
    for (std::string name, value; std::getline(lines, name, '=') && std::getline(lines, value);) {
        values[name] = value;
    }
    return values;
}

// A `T.const` name takes the extent of the axis that it stands on.
void add_sizes_from_shapes(const Report& report, Settings& values) {
    const auto tree = syntax::shared_tree(report.text);
    for (const syntax::Node* statement : tree->statements) {
        if (statement->kind != syntax::NodeKind::function || statement->text != report.kernel) {
            continue;
        }
        for (const auto& [tensor, symbols] : eval::symbols_on_axes(*statement)) {
            const std::string shape =
                values.contains(tensor + ".shape") ? values.at(tensor + ".shape") : "()";
            const std::vector<std::string> extents = eval::split_names(shape.substr(1, shape.size() - 2));
            for (size_t axis = 0; axis < symbols.size() && extents.size() == symbols.size(); ++axis) {
                values.emplace(symbols[axis], extents[axis]);
            }
        }
    }
}

}  // namespace

Recording::Recording(const std::string& folder, bool keeps_tensors)
    : folder_(folder.empty() ? usual_calls_folder() : folder), keeps_tensors_(keeps_tensors) {
    std::error_code error;
    start_ = fs::last_write_time(install_python_scripts() / "sitecustomize.py", error);
    mark_ = ".run-" + std::to_string(getpid()) + "-" +
            std::to_string(std::chrono::system_clock::now().time_since_epoch().count());
    if (fs::create_directories(folder_, error); error) {
        refuse(Code::usage, {}, say("Cannot write `{0}`: {1}.", folder_.string(), error.message()));
    }
}

std::vector<std::string> Recording::around(const std::vector<std::string>& command) const {
    const char* path = std::getenv("PYTHONPATH");
    std::vector<std::string> words{"env",
                                   "PYTHONPATH=" + cache_path("recorder") +
                                       (path != nullptr && *path != 0 ? ":" + std::string(path) : ""),
                                   "WARPGLASS_RECORDS=" + cache_path("records"),
                                   "WARPGLASS_LAUNCHES=" + fs::absolute(folder_).string(),
                                   "WARPGLASS_RUN=" + mark_,
                                   keeps_tensors_ ? "WARPGLASS_TENSORS=1" : "WARPGLASS_TENSORS=0"};
    words.insert(words.end(), command.begin(), command.end());
    return words;
}

std::vector<RecordedCall> Recording::calls() const {
    std::vector<RecordedCall> found = recorded_calls_in(folder_);
    std::erase_if(found, [&](const RecordedCall& call) {
        std::error_code ignored;
        return !fs::exists(call.folder / mark_, ignored);
    });
    return found;
}

std::vector<RecordedKernel> Recording::kernels() const {
    const std::string records = cache_path("records");
    std::vector<RecordedKernel> found;
    std::error_code error;
    std::error_code ignored;
    for (fs::recursive_directory_iterator entry(records, error); !error && entry != fs::end(entry);
         entry.increment(error)) {
        if (ModuleFiles unwatched;
            entry->is_regular_file(ignored) && entry->last_write_time(ignored) >= start_) {
            found.push_back({entry->path().parent_path().string().substr(records.size()),
                             entry->path().filename(), values_in(entry->path(), unwatched)});
        }
    }
    std::ranges::sort(found, {}, [](const RecordedKernel& each) { return std::tie(each.file, each.kernel); });
    return found;
}

std::string usual_calls_folder() {
    return cache_path("launches");
}

Message nothing_recorded(int exit_status) {
    return say(
        "The program ended with status {0}, and no call of a TileLang or Triton kernel was seen. It must "
        "call one, in a Python that is not started with `-I`, `-E` or `-S`.",
        exit_status);
}

Settings recorded_values(const std::string& file, const Report& report, ModuleFiles& seen) {
    std::error_code error;
    const std::string own = fs::canonical(file, error);
    const std::string record = cache_path("records") + own + "/" + report.kernel;
    if (error || cache_path("records").empty() || !fs::is_regular_file(record, error)) {
        return {};
    }
    Settings values = values_in(record, seen);
    add_sizes_from_shapes(report, values);
    return values;
}

}  // namespace warpglass
