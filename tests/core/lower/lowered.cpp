#include "tests/core/lower/lowered.h"

#include <fmt/core.h>

#include <sstream>

#include "core/ir/tile_text.h"
#include "core/lower/codegen/kernel_code.h"
#include "core/lower/layouts/passes.h"
#include "core/lower/select/passes.h"
#include "core/lower/sync/passes.h"

namespace warpglass {

Lowered::Lowered(const std::string& text, Arch arch, Rules rules)
    : arch_(arch), rules_(rules), program_(tile::parse_program("program test:" + text)) {
    tile::verify(program_);
}

Lowered& Lowered::after(const std::vector<Pass>& passes) {
    for (const Pass pass : passes) {
        program_.kernels.front() = pass(kernel(), context());
        tile::verify(program_);
    }
    return *this;
}

Lowered& Lowered::laid_out() {
    return after({choose_tensor_memory, choose_fragment_holders, select_multiplies, assign_layouts,
                  select_copies, decompose_operations, distribute_loops, choose_unrolling});
}

const Storage& Lowered::storage(const std::string& buffer) const {
    const auto found = std::ranges::find_if(kernel().storage,
                                            [&](const auto& entry) { return entry.first->name == buffer; });
    ensure(found != kernel().storage.end(), "the test names a buffer of its kernel");
    return found->second;
}

std::string Lowered::body() const {
    tile::Program empty = program_;
    empty.kernels.front().body.clear();
    std::istringstream lines(to_text(program_).substr(to_text(empty).size()));
    std::string text;
    for (std::string line; std::getline(lines, line);) {
        text += "\n" + line.substr(4);
    }
    return text;
}

std::string Lowered::outline() const {
    std::istringstream lines(body().substr(1));
    std::string text;
    for (std::string line; std::getline(lines, line);) {
        const bool is_heading = line.ends_with(':');
        size_t end =
            line.find("new ") != std::string::npos ? line.find(']') + 1 : line.size() - (is_heading ? 1 : 0);
        for (const char* plan : {" by ", " following ", " in runs of "}) {
            end = std::min(end, line.find(plan));
        }
        text += "\n" + line.substr(0, end) + (is_heading ? ":" : "");
    }
    return text;
}

std::vector<std::string> Lowered::said() const {
    Remarks all = remarks_;
    tile::for_each_statement(kernel().body,
                             [&](const tile::Statement& statement) { all.show(statement.step); });
    std::vector<std::string> sentences;
    for (const PathStep& step : all.path({}, true)) {
        std::ranges::transform(step.details, std::back_inserter(sentences),
                               [](const Message& detail) { return render(detail); });
    }
    std::ranges::transform(all.diagnostics(), std::back_inserter(sentences),
                           [](const Diagnostic& found) { return render(found.message); });
    return sentences;
}

thread::Kernel Lowered::generated() {
    after({allocate_shared_memory});
    return generate_code({.kernel = kernel(), .symbol = "test", .tensors = program_.tensors}, context())
        .kernel;
}

std::string gemm_program(const std::string& blocks, int stages, const std::string& loop_end) {
    return fmt::format(R"(
    A: global float16[8192, 256]
    B: global float16[8192, 256]
    C: global float16[8192, 8192]
    with kernel({}, threads=256) as (x, y, _):
        a: shared float16[128, 64]
        b: shared float16[128, 64]
        acc: fragment float32[128, 128]
        for k in range(0, 4) with stages={}:
            copy(A[y * 128 :+ 128, k * 64 :+ 64], a)
            copy(B[x * 128 :+ 128, k * 64 :+ 64], b)
            gemm(a, b.T, acc)
            {}
        copy(acc, C[y * 128 :+ 128, x * 128 :+ 128]))",
                       blocks, stages, loop_end);
}

}  // namespace warpglass
