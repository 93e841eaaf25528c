// The protocol's messages on the standard streams: a header with Content-Length, a blank line, the body.
#pragma once

#include <optional>
#include <string>

namespace warpglass::cli::lsp {

class Channel {
public:
    // The next body, or nothing at the end of the input. Bytes before a usable header are passed over.
    std::optional<std::string> receive();
    static void send(const std::string& body);

    // Whether input waits, or comes within this time. Any thread may ask while nobody receives.
    bool has_input(int milliseconds) const;

private:
    bool read_more();

    std::string unread_;
};

}  // namespace warpglass::cli::lsp
