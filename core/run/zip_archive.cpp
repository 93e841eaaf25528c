// The offsets of the fields are from PKWARE's APPNOTE, sections 4.3 and 4.5.3.
#include "core/run/zip_archive.h"

#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

#include "core/support/diagnostic.h"

namespace warpglass {
namespace {

constexpr uint64_t longest_end_record = 20 + 22 + 0xffff;  // with the locator before it and its comment
constexpr uint64_t is_in_zip64_field = 0xffffffff;
constexpr size_t chunk_bytes = size_t{1} << 16;

class MemberBuffer : public std::streambuf {
public:
    MemberBuffer(std::istream& file, uint64_t stored_bytes, bool is_deflated)
        : file_(file), left_(stored_bytes), is_deflated_(is_deflated) {
        ensure(inflateInit2(&stream_, -MAX_WBITS) == Z_OK, "zlib starts");
    }
    ~MemberBuffer() override { inflateEnd(&stream_); }
    MemberBuffer(const MemberBuffer&) = delete;
    MemberBuffer& operator=(const MemberBuffer&) = delete;

    uint64_t checksum() const { return checksum_; }

private:
    size_t read_into(std::string& chunk) {
        file_.read(chunk.data(), static_cast<std::streamsize>(std::min<uint64_t>(left_, chunk.size())));
        left_ -= file_.gcount();
        return file_.gcount();
    }

    size_t inflate_some() {
        stream_.next_out = reinterpret_cast<Bytef*>(plain_.data());
        stream_.avail_out = chunk_bytes;
        do {
            if (stream_.avail_in == 0) {
                stream_.avail_in = read_into(stored_);
                stream_.next_in = reinterpret_cast<Bytef*>(stored_.data());
            }
        } while (inflate(&stream_, Z_NO_FLUSH) == Z_OK && stream_.avail_out > 0);
        return chunk_bytes - stream_.avail_out;
    }

    int_type underflow() override {
        const size_t count = is_deflated_ ? inflate_some() : read_into(plain_);
        checksum_ = crc32(checksum_, reinterpret_cast<const Bytef*>(plain_.data()), count);
        setg(plain_.data(), plain_.data(), plain_.data() + count);
        return count == 0 ? traits_type::eof() : traits_type::to_int_type(plain_.front());
    }

    std::istream& file_;
    uint64_t left_;
    bool is_deflated_;
    z_stream stream_{};
    std::string stored_ = std::string(chunk_bytes, '\0');
    std::string plain_ = std::string(chunk_bytes, '\0');
    uLong checksum_ = 0;
};

}  // namespace

ZipArchive::ZipArchive(std::ifstream file, std::string path)
    : file_(std::move(file)), path_(std::move(path)) {
    size_ = std::max<std::streamoff>(file_.seekg(0, std::ios::end).tellg(), 0);
    const uint64_t tail_bytes = std::min(size_, longest_end_record);
    const std::string tail = bytes_at(size_ - tail_bytes, tail_bytes);
    const size_t end = tail.rfind("PK\5\6");
    if (end == std::string::npos) {
        damaged();
    }
    uint64_t directory_bytes = field(tail, end + 12, 4);
    uint64_t directory_offset = field(tail, end + 16, 4);
    if (end >= 20 && tail.compare(end - 20, 4, "PK\6\7") == 0) {
        const std::string record = bytes_at(field(tail, end - 12, 8), 56);
        directory_bytes = field(record, 40, 8);
        directory_offset = field(record, 48, 8);
    }
    const std::string directory = bytes_at(directory_offset, directory_bytes);
    for (size_t at = 0; at < directory.size();) {
        at = add_member(directory, at);
    }
}

// Returns where the next entry starts.
size_t ZipArchive::add_member(const std::string& directory, size_t at) {
    Member member{.method = field(directory, at + 10, 2),
                  .checksum = field(directory, at + 16, 4),
                  .stored_bytes = field(directory, at + 20, 4),
                  .offset = field(directory, at + 42, 4)};
    uint64_t plain_bytes = field(directory, at + 24, 4);
    const size_t name_end = at + 46 + field(directory, at + 28, 2);
    const size_t extras_end = name_end + field(directory, at + 30, 2);
    if (directory.compare(at, 4, "PK\1\2") != 0 || extras_end > directory.size()) {
        damaged();
    }
    for (size_t extra = name_end; extra < extras_end; extra += 4 + field(directory, extra + 2, 2)) {
        size_t next = extra + 4;
        for (uint64_t* number : {&plain_bytes, &member.stored_bytes, &member.offset}) {
            if (field(directory, extra, 2) == 1 && *number == is_in_zip64_field) {
                *number = field(directory, std::exchange(next, next + 8), 8);
            }
        }
    }
    members_[directory.substr(at + 46, name_end - at - 46)] = member;
    return extras_end + field(directory, at + 32, 2);
}

std::vector<std::string> ZipArchive::names() const {
    std::vector<std::string> names;
    for (const auto& [name, member] : members_) {
        names.push_back(name);
    }
    return names;
}

void ZipArchive::read(const std::string& name, const std::function<void(std::istream&)>& take) {
    const Member& member = members_.at(name);
    const std::string header = bytes_at(member.offset, 30);
    if (!header.starts_with("PK\3\4") || (member.method != 0 && member.method != Z_DEFLATED)) {
        damaged();
    }
    file_.seekg(static_cast<std::streamoff>(field(header, 26, 2) + field(header, 28, 2)), std::ios::cur);
    MemberBuffer buffer(file_, member.stored_bytes, member.method == Z_DEFLATED);
    std::istream stream(&buffer);
    take(stream);
    stream.ignore(std::numeric_limits<std::streamsize>::max());
    if (buffer.checksum() != member.checksum) {
        damaged();
    }
}

std::string ZipArchive::bytes_at(uint64_t offset, uint64_t count) {
    if (offset > size_ || count > size_ - offset) {
        damaged();
    }
    std::string bytes(count, '\0');
    if (!file_.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), std::ssize(bytes))) {
        damaged();
    }
    return bytes;
}

uint64_t ZipArchive::field(const std::string& bytes, size_t offset, size_t width) const {
    if (offset + width > bytes.size()) {
        damaged();
    }
    uint64_t number = 0;
    std::memcpy(&number, &bytes[offset], width);
    return number;
}

void ZipArchive::damaged() const {
    refuse(Code::usage, {},
           say("`{0}` is damaged, or is not a .npz file. Save it again with numpy.savez.", path_));
}

}  // namespace warpglass
