// For compare_with_cpython.py. Reads one path a line, and prints for each its first error or an empty line.
#include <algorithm>
#include <fstream>
#include <iostream>
#include <sstream>

#include "core/syntax/parser.h"
#include "core/syntax/source.h"

namespace warpglass {
namespace {

std::string first_error(const std::string& path) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    std::vector<Diagnostic> errors;
    try {
        errors = syntax::parse_file(decode_source(bytes.str()).text)->errors;
    } catch (const UserError& error) {
        errors = {error.diagnostic()};
    }
    std::string text =
        errors.empty() ? "" : render(say("line {0}: {1}", errors[0].span.line, errors[0].message));
    std::ranges::replace(text, '\n', ' ');
    return text;
}

}  // namespace
}  // namespace warpglass

int main() {
    for (std::string path; std::getline(std::cin, path);) {
        std::cout << warpglass::first_error(path) << '\n';
    }
}
