// Reads a zip file as numpy.savez and numpy.savez_compressed write one: stored or deflated, and of any size.
#pragma once

#include <cstdint>
#include <fstream>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace warpglass {

// A damaged file throws a `usage` UserError.
class ZipArchive {
public:
    ZipArchive(std::ifstream file, std::string path);

    std::vector<std::string> names() const;

    // The stream lasts for the call. The member's checksum is tested afterwards.
    void read(const std::string& name, const std::function<void(std::istream&)>& take);

private:
    struct Member {
        uint64_t method = 0;
        uint64_t checksum = 0;
        uint64_t stored_bytes = 0;
        uint64_t offset = 0;
    };

    std::string bytes_at(uint64_t offset, uint64_t count);
    uint64_t field(const std::string& bytes, size_t offset, size_t width) const;
    size_t add_member(const std::string& directory, size_t at);
    [[noreturn]] void damaged() const;

    std::ifstream file_;
    std::string path_;
    uint64_t size_ = 0;
    std::map<std::string, Member> members_;
};

}  // namespace warpglass
