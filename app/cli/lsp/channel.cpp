#include "app/cli/lsp/channel.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <charconv>

#include "app/cli/terminal.h"

namespace warpglass::cli::lsp {
namespace {

constexpr size_t longest_body_bytes = size_t{256} << 20;
constexpr size_t longest_line_bytes = size_t{64} << 10;

// It need not begin its line: the rest of a body whose length was wrong may stand before it.
std::optional<size_t> length_in(std::string line) {
    constexpr std::string_view field = "content-length:";
    std::ranges::transform(line, line.begin(), [](unsigned char letter) { return std::tolower(letter); });
    const size_t at = line.rfind(field);
    const size_t digits = at == std::string::npos ? at : line.find_first_not_of(" \t", at + field.size());
    size_t length = 0;
    if (digits == std::string::npos ||
        std::from_chars(&line[digits], line.data() + line.size(), length).ec != std::errc() ||
        length > longest_body_bytes) {
        return std::nullopt;
    }
    return length;
}

bool is_readable(int milliseconds) {
    pollfd input{STDIN_FILENO, POLLIN, 0};
    return poll(&input, 1, milliseconds) > 0;
}

}  // namespace

bool Channel::read_more() {
    std::array<char, size_t{64} << 10> chunk;
    ssize_t count = read(STDIN_FILENO, chunk.data(), chunk.size());
    while (count < 0 && (errno == EINTR || errno == EAGAIN)) {
        is_readable(-1);
        count = read(STDIN_FILENO, chunk.data(), chunk.size());
    }
    unread_.append(chunk.data(), static_cast<size_t>(std::max<ssize_t>(count, 0)));
    return count > 0;
}

std::optional<std::string> Channel::receive() {
    std::optional<size_t> length;
    for (bool in_header = true; in_header;) {
        const size_t end = unread_.find('\n');
        if (end == std::string::npos) {
            unread_.erase(0, unread_.size() - std::min(unread_.size(), longest_line_bytes));
            if (!read_more()) {
                return std::nullopt;
            }
            continue;
        }
        const std::string line = unread_.substr(0, end);
        unread_.erase(0, end + 1);
        in_header = !length || (!line.empty() && line != "\r");
        if (const std::optional<size_t> found = length_in(line)) {
            length = found;
        }
    }
    const size_t bytes = length.value_or(0);
    while (unread_.size() < bytes) {
        if (!read_more()) {
            return std::nullopt;
        }
    }
    std::string body = unread_.substr(0, bytes);
    unread_.erase(0, bytes);
    return body;
}

void Channel::send(const std::string& body) {
    print_output("Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body);
}

bool Channel::has_input(int milliseconds) const {
    return unread_.find_first_not_of("\r\n") != std::string::npos || is_readable(milliseconds);
}

}  // namespace warpglass::cli::lsp
