#include "core/device/service/build_cache.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <sstream>

#include "core/device/protocol.h"
#include "core/device/toolkit.h"

namespace warpglass {
namespace {

namespace fs = std::filesystem;

constexpr size_t most_entries = 2000;
constexpr size_t most_in_memory = 512;

// Stands in where there is no folder to write to, so that a search still compiles each candidate once.
struct Remembered {
    std::mutex mutex;
    std::map<std::string, Build> builds;
};

Remembered& remembered() {
    static Remembered one;
    return one;
}

std::string digest_of(const std::string& bytes) {
    return std::to_string(std::hash<std::string>{}(bytes));
}

std::optional<fs::path> entry_for(const std::string& key) {
    const std::string folder = user_folder("XDG_CACHE_HOME", ".cache");
    if (folder.empty() || !environment("WARPGLASS_NO_CACHE").empty()) {
        return std::nullopt;
    }
    return fs::path(folder) / "warpglass" / "nvrtc" / (digest_of(key) + "." + std::to_string(wire::version));
}

// Removes the half that was used longest ago.
void prune(const fs::path& folder) {
    std::error_code ignored;
    std::vector<std::pair<fs::file_time_type, fs::path>> entries;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        entries.emplace_back(entry.last_write_time(ignored), entry.path());
    }
    if (entries.size() > most_entries) {
        std::sort(entries.begin(), entries.end());
        for (size_t index = 0; index < entries.size() / 2; ++index) {
            fs::remove(entries[index].second, ignored);
        }
    }
}

bool save(const fs::path& path, const std::string& key, const Build& build) {
    wire::Bytes entry;
    wire::put(entry, key);
    wire::put(entry, build);
    std::error_code ignored;
    fs::create_directories(path.parent_path(), ignored);
    const fs::path draft = path.string() + ".part" + std::to_string(getpid());
    std::ofstream(draft, std::ios::binary) << digest_of(entry.text) << '\n' << entry.text;
    std::error_code failure;
    fs::rename(draft, path, failure);
    prune(path.parent_path());
    return !failure;
}

}  // namespace

// An entry is a line with the digest of the rest, then the whole key, then the build.
std::optional<Build> find_cached_build(const std::string& key) {
    const std::scoped_lock lock(remembered().mutex);
    if (const auto found = remembered().builds.find(key); found != remembered().builds.end()) {
        return found->second;
    }
    const std::optional<fs::path> path = entry_for(key);
    if (!path) {
        return std::nullopt;
    }
    std::ifstream file(*path, std::ios::binary);
    std::string digest;
    std::ostringstream rest;
    std::getline(file, digest);
    rest << file.rdbuf();
    wire::Bytes entry(rest.str());
    if (digest != digest_of(entry.text) || wire::take<std::string>(entry) != key) {
        return std::nullopt;
    }
    std::error_code ignored;
    fs::last_write_time(*path, fs::file_time_type::clock::now(), ignored);
    auto build = wire::take<Build>(entry);
    build.cached = true;
    return build;
}

void cache_build(const std::string& key, const Build& build) {
    const std::scoped_lock lock(remembered().mutex);
    if (const std::optional<fs::path> path = entry_for(key); path && save(*path, key, build)) {
        return;
    }
    if (remembered().builds.size() == most_in_memory) {
        remembered().builds.clear();
    }
    remembered().builds.insert_or_assign(key, build).first->second.cached = true;
}

}  // namespace warpglass
