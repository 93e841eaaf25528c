// Small kernel files, made around the lines that a test is about.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "core/eval/front_end.h"
#include "core/ir/tile_text.h"
#include "core/ir/tile_walk.h"

namespace warpglass::testing_eval {

inline std::string indented(const std::string& lines, size_t spaces) {
    std::string text(spaces, ' ');
    for (const char letter : lines) {
        text += letter == '\n' ? "\n" + std::string(spaces, ' ') : std::string(1, letter);
    }
    return text + "\n";
}

// The body starts at line 5 of the file.
inline constexpr int first_body_line = 5;

inline std::string kernel_file(const std::string& body, int threads = 128, int blocks = 1) {
    return "import tilelang.language as T\n@T.prim_func\n"
           "def main(A: T.Tensor((256,), 'int32'), B: T.Tensor((256,), 'int32'), M: T.Tensor((16, 16), "
           "'float16')):\n"
           "    with T.Kernel(" +
           std::to_string(blocks) + ", threads=" + std::to_string(threads) + ") as block:\n" +
           indented(body, 8);
}

// Whatever is accepted must be valid IR.
inline FrontEndResult read(const std::string& file, const FrontEndOptions& options = {}) {
    FrontEndResult result = run_front_end(file, options);
    EXPECT_EQ(result.program.has_value(), !has_errors(result.diagnostics));
    if (result.program) {
        tile::verify(*result.program);
    }
    return result;
}

// "shape@5: ..." for each diagnostic of this severity.
inline std::string said(const FrontEndResult& result, Severity severity = Severity::error) {
    std::string text;
    for (const Diagnostic& each : result.diagnostics) {
        if (each.severity == severity) {
            text += std::string(name_of(each.code)) + "@" + std::to_string(each.span.line) + ": " +
                    render(each.message) + "\n";
        }
    }
    return text;
}

inline std::string ir_of(const FrontEndResult& result) {
    return result.program ? tile::to_text(*result.program) : said(result);
}

}  // namespace warpglass::testing_eval
