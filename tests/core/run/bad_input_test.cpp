// A file gives the same kernel however it was saved or pasted, and each stated limit has its error.
#include <gmock/gmock.h>

#include "core/run/run.h"
#include "core/syntax/source.h"
#include "tests/core/types/parse_npy.h"

namespace warpglass {
namespace {

using testing::HasSubstr;

const std::string clean = R"(import tilelang.language as T
# warpglass: size=96

def scale(size):
    """Triples
    each value."""
    @T.prim_func
    def main(A: T.Tensor((size,), "int32"),
             B: T.Tensor((size,), "int32")):
        with T.Kernel(1, threads=32):
            staged = T.alloc_shared((size,), "int32")
            T.copy(A, staged)
            for index in T.Parallel(size):
                B[index] = staged[index] * \
                    3
    return main
)";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

std::string times(int count, const std::string& part) {
    std::string text;
    for (int done = 0; done < count; ++done) {
        text += part;
    }
    return text;
}

std::vector<uint8_t> result_of(const std::string& bytes) {
    const Report report = compile(bytes, {});
    if (!report.ok()) {
        ADD_FAILURE() << render(report.diagnostics.at(0).message);
        return {};
    }
    const RunReport run = run_kernel(report, {.on = Place::sim});
    EXPECT_EQ(run.judgement.verdict, Verdict::exact);
    return run.tensors.at(1).bytes;
}

TEST(BadInput, EachWayOfSavingGivesTheCleanFilesResult) {
    const std::string pasted = "  " + replaced(clean, "\n", "\n  ");
    const std::vector<uint8_t> wanted = result_of(clean);
    ASSERT_EQ(wanted.size(), 96 * 4);
    for (const std::string& bytes : {
             replaced(clean, "\n", "\r\n"),
             replaced(clean, "\n", "\r"),
             "\xEF\xBB\xBF" + clean,
             replaced(clean, "    ", "\t"),
             "# -*- coding: latin-1 -*-\n" + replaced(clean, "size", "gr\xF6\xDF"),
             "# coding: iso-latin-1-unix\n" + replaced(clean, "index", "\xE9"),
             "# coding=gbk\n" + replaced(clean, "index", "\xC1\xD0"),
             "# coding: euc_kr\n" + replaced(clean, "index", "\xBF\xAD"),
             "# coding: shift_jis\n" + replaced(clean, "index", "\x97\xF1"),
             "# vim: fileencoding=iso8859_15\n" + replaced(clean, "Triples", "\xA4"),
             replaced(replaced(replaced(clean, "staged", "暂存"), "main", "ядро"), "size", "μέγεθος"),
             pasted,
             "\xEF\xBB\xBF" + replaced(replaced(pasted, "  ", "\t"), "\n", "\r\n"),
             clean.substr(0, clean.size() - 1),
         }) {
        SCOPED_TRACE(bytes);
        EXPECT_EQ(result_of(bytes), wanted);
    }
}

TEST(BadInput, EachStatedLimitHasItsError) {
    const auto with_factor = [](const std::string& factor) {
        return replaced(clean, "  3\n", factor + "\n");
    };
    const std::vector<std::pair<std::string, std::string>> cases{
        {clean + std::string(max_source_bytes, '#'), "4 MiB"},
        {with_factor(times(201, "(") + "3" + times(201, ")")), "200"},
        {"def deep(n): return deep(n + 1)\n" + with_factor("deep(0)"), "200"},
        {with_factor(times(1001, "1 + ") + "3"), "1000"},
        {"def spin():\n    while True: pass\n" + with_factor("spin()"), "steps"},
        {with_factor("len([0] * 10**10)"), "256 MiB"},
        {with_factor("2**64"), "64"},
        {"def grow(x):\n    for n in range(30): x = x * x + x\n    return x\n" + with_factor("grow(A[0])"),
         "4000"},
    };
    for (const auto& [bytes, words] : cases) {
        const Report report = compile(bytes, {});
        ASSERT_FALSE(report.diagnostics.empty()) << words;
        EXPECT_EQ(report.diagnostics[0].code, Code::limit) << words;
        EXPECT_THAT(render(report.diagnostics[0].message), HasSubstr(words));
    }
}

TEST(BadInput, ADamagedNpyHeaderIsNeverGuessedAtOrQuoted) {
    const std::string file = format_npy(zeros(DType::float32, {2, 2}));
    for (const std::string& damaged : {replaced(file, "False", "Fa se"), replaced(file, "<f4", "<\xE0\x01"),
                                       format_npy(zeros(DType::int8, Shape(65, 1)))}) {
        EXPECT_THAT([&] { parse_npy(damaged, "x.npy"); },
                    testing::ThrowsMessage<UserError>(HasSubstr("damaged")));
    }
}

}  // namespace
}  // namespace warpglass
