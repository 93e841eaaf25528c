// Runs clang on CUDA text as device code, with prelude.cuh in place of the toolkit's headers.
#pragma once

#include <memory>
#include <string>
#include <vector>

namespace clang {
class FrontendAction;
}

namespace warpglass::clang_reader {

struct Source {
    std::string text;
    std::string path;  // need not exist; its folder is where quoted includes are looked for
    std::string arch;
};

// False if clang reported an error.
bool run_clang(std::unique_ptr<clang::FrontendAction> action, const Source& source,
               const std::vector<std::string>& extra_arguments);

// Each prints its answer on standard output, and returns the program's exit status.
int print_index(const Source& source);
int print_ptx(const Source& source);

}  // namespace warpglass::clang_reader
