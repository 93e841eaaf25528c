#include "tests/core/ptx/kernel.h"

#include <gtest/gtest.h>

#include <cstring>

namespace warpglass::ptx {

std::string Kernel::text() const {
    return ".version 8.7 .target sm_100a .address_size 64 " + declarations +
           " .entry k(.param .u64 in, .param .u64 out, .param .align 64 .b8 map[128]) {"
           " .reg .pred %p<8>; .reg .b16 %h<8>; .reg .b32 %r<40>, %t, %b, %own; .reg .b64 %d<8>, %in, %out, "
           "%mine, %map;"
           " .shared .align 1024 .b32 tile[256]; .shared .b64 bar[2];"
           " ld.param.u64 %in, [in]; ld.param.u64 %out, [out]; mov.b64 %map, map; cvta.param.u64 %map, %map;"
           " mov.u32 %t, %tid.x; mov.u32 %b, %ctaid.x; mov.u32 %own, %ntid.x; mad.lo.u32 %own, %b, %own, %t;"
           " mad.wide.u32 %mine, %own, 4, %out; mov.u32 %own, tile; mad.lo.u32 %own, %t, 4, %own; " +
           body + " }";
}

Launch Kernel::launch() const {
    const Launch described = parse_launch(
        R"({"grid": [1], "block": [1], "tensors": {"In": {"dtype": "uint32", "shape": [8, 32]}},
            "arguments": [{"tensor_map": {"tensor": "In", )" +
        map + "}}]}");
    return {.grid = grid,
            .block = {threads, 1, 1},
            .cluster = cluster,
            .tensors = {{"In", DType::uint32, {words / 32, 32}}, {"Out", DType::uint32, {words}}},
            .arguments = {{.tensor = 0}, {.tensor = 1}, described.arguments.front()}};
}

Outcome Kernel::run(int64_t budget) const {
    try {
        return run_text(text(), launch(), budget);
    } catch (const UserError& error) {
        return {.message = render(error.diagnostic().message)};
    }
}

Kernel Kernel::with(const std::string& piece, const std::string& replacement) const {
    Kernel changed = *this;
    changed.body.replace(body.find(piece), piece.size(), replacement);  // throws if there is none
    return changed;
}

Outcome run_text(const std::string& text, const Launch& launch, int64_t budget) {
    std::vector<Tensor> tensors;
    for (const TensorSpec& tensor : launch.tensors) {
        tensors.push_back(zeros(tensor.dtype, tensor.shape));
    }
    for (int word = 0; word < Kernel::words; ++word) {
        store_element(tensors[0].bytes.data(), DType::uint32, word, word);
    }
    Simulation simulation;
    try {
        const Module module = parse(text);
        simulation = simulate(*translate(module, find_kernel(module, launch), launch), tensors,
                              {.while_budget = budget});
    } catch (const UserError& error) {
        simulation.diagnostics = {error.diagnostic()};
    }
    Outcome outcome{.out = Numbers(Kernel::words), .printed = simulation.printed};
    std::memcpy(outcome.out.data(), tensors[1].bytes.data(), tensors[1].bytes.size());
    for (const Diagnostic& found : simulation.diagnostics) {
        if (found.severity == Severity::error) {
            outcome.message = outcome.faults.empty() ? render(found.message) : outcome.message;
            outcome.faults.push_back(std::string(name_of(found.code)) + "@" +
                                     std::to_string(found.span.line));
        }
    }
    return outcome;
}

void expect_gives(const Kernel& kernel, const Numbers& wanted) {
    const Outcome outcome = kernel.run();
    EXPECT_EQ(outcome.message, "");
    EXPECT_EQ(outcome.out, wanted);
}

Numbers each_thread(int threads, const std::function<uint32_t(uint32_t)>& value) {
    Numbers numbers(Kernel::words);
    for (int thread = 0; thread < threads; ++thread) {
        numbers[thread] = value(thread);
    }
    return numbers;
}

}  // namespace warpglass::ptx
