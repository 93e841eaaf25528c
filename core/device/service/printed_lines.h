// Collects what kernels print. The driver writes it to this process's standard output.
#pragma once

#include <string>
#include <vector>

namespace warpglass {

// While it lives, the standard output goes to a file in memory.
class PrintedLines {
public:
    PrintedLines();
    PrintedLines(const PrintedLines&) = delete;
    PrintedLines& operator=(const PrintedLines&) = delete;
    ~PrintedLines();

    // All that has come since the last call.
    std::vector<std::string> take() const;

private:
    int file_;
    int earlier_output_;
};

}  // namespace warpglass
