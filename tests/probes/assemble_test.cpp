// Gives each row of the catalogue to ptxas on each target, as bare PTX, through NVRTC. ptxas names the line
// of every instruction that it rejects, so one module for each verdict and target is enough.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <set>
#include <sstream>

#include "core/device/service/library.h"
#include "core/device/service/nvrtc.h"
#include "core/isa/tensor_memory.h"
#include "core/support/diagnostic.h"

namespace warpglass {
namespace {

std::string registers_of(const Operand& operand) {
    const bool is_double = operand.dtype == DType::float64;
    const char kind = is_double ? 'd' : operand.dtype == DType::float32 ? 'f' : 'r';
    std::vector<std::string> names;
    for (int index = 0; index < register_bytes(operand) / (is_double ? 8 : 4); ++index) {
        names.push_back(fmt::format("{}{}", kind, index));
    }
    return "{" + join(names) + "}";
}

std::string operands_of(const Instruction& row) {
    const std::string c = registers_of(row.c);
    const std::string metadata = row.metadata ? ", r0, 0" : "";
    switch (row.family) {
    case Family::tcgen05_mma:
        return "[r8], tile, tile, r9, 1";
    case Family::ldmatrix:
    case Family::tcgen05_load:
        return c + ", [r9]";
    case Family::stmatrix:
    case Family::tcgen05_store:
        return "[r9], " + c;
    case Family::mma:
        return join({c, registers_of(row.a), registers_of(row.b), c}) + metadata +
               (row.scale ? ", r0, {0, 0}, r1, {0, 0}" : "");
    default:
        return fmt::format("{}, {}, tile{}, 1{}{}", c, registers_of(row.a), metadata,
                           is_float(row.c.dtype) ? ", 1, 1" : "", row.needs_k_major ? "" : ", 0");
    }
}

// The rows are never reached: ptxas checks each against the target, and spends no time on their code.
std::string module_of(const std::vector<const Instruction*>& rows) {
    std::string text = R"(__global__ void rows() { asm volatile("{ exit;")"
                       R"(".reg .b32 r<128>; .reg .f32 f<128>; .reg .f64 d<8>; .reg .b64 tile;\n")";
    for (const Instruction* row : rows) {
        text += fmt::format("\n\"{} {};\\n\"", ptx_opcode(*row), operands_of(*row));
    }
    return text + "\"}\"); }\n";
}

// The worker's report of a failure is cut short, so this calls NVRTC itself.
std::string log_of(const std::string& cuda, Arch arch) {
    const Library library = Library::open({describe_nvrtc().path}).value();
    int (*create)(void**, const char*, const char*, int, const void*, const void*) =
        library["nvrtcCreateProgram"];
    int (*compile)(void*, int, const char* const*) = library["nvrtcCompileProgram"];
    int (*log_size)(void*, size_t*) = library["nvrtcGetProgramLogSize"];
    int (*get_log)(void*, char*) = library["nvrtcGetProgramLog"];
    int (*destroy)(void**) = library["nvrtcDestroyProgram"];

    const std::string option = fmt::format("-arch={}", name_of(arch));
    const char* const options[] = {option.c_str()};
    void* program = nullptr;
    create(&program, cuda.c_str(), "rows.cu", 0, nullptr, nullptr);
    const bool accepted = compile(program, 1, options) == 0;
    size_t size = 0;
    log_size(program, &size);
    std::string log(size, '\0');
    get_log(program, log.data());
    destroy(&program);
    return accepted ? "" : "rejected:\n" + log;
}

size_t rejected_lines(const std::string& log) {
    std::set<int> lines;
    std::istringstream stream(log);
    for (std::string line; std::getline(stream, line);) {
        if (const size_t at = line.find(", line ");
            at != std::string::npos && line.find("; error") != std::string::npos) {
            lines.insert(std::stoi(line.substr(at + 7)));
        }
    }
    return lines.size();
}

class Ptxas : public testing::TestWithParam<Arch> {
protected:
    void SetUp() override {
        try {
            build_with_nvrtc({.cuda = "", .arch = GetParam(), .use_cache = false});
        } catch (const UserError& error) {
            GTEST_SKIP() << error.what();
        }
    }

    static std::vector<const Instruction*> rows_where(bool listed) {
        std::vector<const Instruction*> rows;
        for (const Instruction& row : catalogue()) {
            if (row.runs_on(GetParam()) == listed) {
                rows.push_back(&row);
            }
        }
        return rows;
    }
};

TEST_P(Ptxas, AcceptsEveryRowThatListsTheTarget) {
    EXPECT_EQ(log_of(module_of(rows_where(true)), GetParam()).substr(0, 4000), "");
}

TEST_P(Ptxas, RejectsEveryOtherRow) {
    const std::vector<const Instruction*> rows = rows_where(false);
    const std::string log = log_of(module_of(rows), GetParam());
    EXPECT_EQ(rejected_lines(log), rows.size()) << log.substr(0, 2000);
}

INSTANTIATE_TEST_SUITE_P(Targets, Ptxas,
                         testing::Values(Arch::sm_75, Arch::sm_80, Arch::sm_86, Arch::sm_89, Arch::sm_90a,
                                         Arch::sm_100a, Arch::sm_120a),
                         [](const auto& test) { return std::string(name_of(test.param)); });

}  // namespace
}  // namespace warpglass
