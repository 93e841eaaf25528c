// Lines of CUDA, each with the line of the user's file that it comes from.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/emit/cuda.h"

namespace warpglass::emit {

// Any text as the rest of a `//` comment: one short line that cannot swallow or reorder the next.
std::string comment_text(std::string_view text);

class Page {
public:
    explicit Page(int depth = 0) : depth_(depth) {}

    void add(std::string_view line, int source_line);
    void add_blank_line();  // unless it would follow another, or an opening brace
    void add_text(std::string_view lines);
    void add(const Page& other);

    void indent() { ++depth_; }
    void outdent() { --depth_; }

    CudaSource take() { return std::move(source_); }

private:
    CudaSource source_;
    int depth_;
};

// The lines of the user's file; the first is at position 0.
std::vector<std::string_view> split_lines(std::string_view text);

}  // namespace warpglass::emit
