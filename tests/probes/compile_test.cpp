// The emitted probes pass NVRTC cleanly, and the simulator runs them. No GPU is needed.
#include <gmock/gmock.h>

#include <set>
#include <tuple>

#include "core/atlas/row_probes.h"
#include "core/device/service/nvrtc.h"
#include "core/emit/cuda.h"
#include "core/isa/tensor_memory.h"
#include "core/sim/simulator.h"
#include "tests/probes/scalar_probes.h"
#include "tests/probes/statement_probes.h"

namespace warpglass::probes {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// One row for each way in which the emitter prints one, on the first target that has it.
std::vector<Probe> sample_of_rows(Arch arch) {
    std::vector<Probe> probes;
    std::set<std::tuple<Family, int, int, int, int, DType, bool, int, bool>> seen;
    for (const Instruction& row : catalogue()) {
        const bool is_wgmma = row.family == Family::wgmma;
        if (!is_tcgen05(row) && row.archs.front() == arch && (!is_wgmma || row.n == 24 || row.n == 256) &&
            seen.emplace(row.family, row.m, row.n, row.k, row.a.slot_bits, row.c.dtype,
                         row.metadata.has_value(), row.scale ? row.scale->block : 0, row.transposed)
                .second) {
            const std::vector<Form> forms = forms_of(row);
            probes.push_back(row_probe(row, forms[probes.size() % forms.size()]));
        }
    }
    return probes;
}

std::vector<Tensor> simulated(std::span<const Probe> probes, Arch arch) {
    Batch batch = batch_of(probes, arch);
    const Simulation simulation = simulate(batch.plan, bind_plan(batch.plan, {}), batch.tensors, {});
    for (const Diagnostic& diagnostic : simulation.diagnostics) {
        ADD_FAILURE() << probes.front().title << ": " << render(diagnostic.message);
    }
    return batch.tensors;
}

class Probes : public testing::TestWithParam<Arch> {
protected:
    void SetUp() override {
        try {
            build_with_nvrtc({.cuda = "", .arch = GetParam()});
        } catch (const UserError& error) {
            GTEST_SKIP() << error.what();
        }
    }

    static std::string log_of(std::span<const Probe> probes) {
        const std::string cuda = emit_cuda(batch_of(probes, GetParam()).plan, "").text;
        return build_with_nvrtc({.cuda = cuda, .arch = GetParam(), .cubin = true}).log;
    }

    static void expect_clean(const std::string& log) {
        EXPECT_THAT(log, HasSubstr(" 0 bytes stack frame"));
        EXPECT_THAT(log, Not(ContainsRegex("[1-9][0-9]* bytes stack frame")));
        EXPECT_THAT(log, Not(HasSubstr("warning")));
        EXPECT_THAT(log, Not(HasSubstr("(C75"))) << "ptxas serialised the wgmmas, or added fences";
    }
};

TEST_P(Probes, OfRowsStayInRegisters) {
    expect_clean(log_of(sample_of_rows(GetParam())));
}

TEST_P(Probes, OfStatementsStayInRegisters) {
    std::vector<Probe> probes = statement_probes(target_of(GetParam()));
    // The atomics and shuffles differ little from one target to the next.
    if (GetParam() != Arch::sm_75 && GetParam() != Arch::sm_90a) {
        std::erase_if(probes, [](const Probe& probe) {
            return probe.title.starts_with("atomics") || probe.title.starts_with("shuffles");
        });
    }
    probes.push_back(hanging_probe(target_of(GetParam()).has_mbarrier));
    expect_clean(log_of(probes));
}

TEST_P(Probes, OfArithmeticCompile) {
    std::vector<Probe> probes;
    for (const DTypeInfo& type : all_dtypes()) {
        // Each probe casts to every dtype. Only the small floats are read differently on later targets.
        const bool has_cvt = type.dtype == DType::float8_e4m3 || type.dtype == DType::float6_e3m2 ||
                             type.dtype == DType::float4_e2m1;
        if (GetParam() == Arch::sm_75 || has_cvt) {
            probes.push_back(scalar_probe(type.dtype).probe);
        }
    }
    EXPECT_THAT(log_of(probes), Not(HasSubstr("warning")));
}

INSTANTIATE_TEST_SUITE_P(Targets, Probes,
                         testing::Values(Arch::sm_75, Arch::sm_80, Arch::sm_89, Arch::sm_90a, Arch::sm_120a),
                         [](const auto& test) { return std::string(name_of(test.param)); });

TEST(SimulatedProbes, OfRowsAndStatementsRunAndChangeTheirResult) {
    for (const Target& target : all_targets()) {
        std::vector<Probe> probes = sample_of_rows(target.arch);
        if (target.arch == Arch::sm_90a) {
            const std::vector<Probe> others = statement_probes(target);
            probes.insert(probes.end(), others.begin(), others.end());
        }
        for (const Probe& probe : probes) {
            EXPECT_FALSE(simulated({&probe, 1}, target.arch).back().bytes == probe.values.back().bytes)
                << probe.title;
        }
    }
}

TEST(SimulatedProbes, OfWgmmaRunInEveryForm) {
    for (const Instruction& row : catalogue()) {
        if (row.family == Family::wgmma && row.n == 24) {
            for (const Form& form : forms_of(row)) {
                const Probe probe = row_probe(row, form);
                EXPECT_FALSE(simulated({&probe, 1}, Arch::sm_90a).back().bytes == probe.values.back().bytes)
                    << probe.title;
            }
        }
    }
}

// Otherwise the GPU's agreement with the simulator would say nothing about a layout.
TEST(SimulatedProbes, ExposeTwoExchangedDigitsOfAnyLayout) {
    const auto exposes = [](const char* opcode, const std::function<Fragment&(Instruction&)>& layout_of) {
        const Instruction& row = *find_instruction(opcode);
        Instruction wrong = row;
        std::vector<Digit>& digits = layout_of(wrong).threads;
        std::swap(digits.front(), digits.back());
        const Probe probes[] = {row_probe(row), row_probe(wrong)};
        return simulated({&probes[0], 1}, row.archs.back()).back().bytes !=
               simulated({&probes[1], 1}, row.archs.back()).back().bytes;
    };
    const char* const opcode =
        "mma.sp::ordered_metadata.sync.aligned.m16n8k64.row.col.kind::mxf8f6f4.block_scale.f32.e2m1.e3m2.f32."
        "ue8m0";
    EXPECT_TRUE(exposes(opcode, [](Instruction& row) -> Fragment& { return row.a.fragment; }));
    EXPECT_TRUE(exposes(opcode, [](Instruction& row) -> Fragment& { return row.b.fragment; }));
    EXPECT_TRUE(exposes(opcode, [](Instruction& row) -> Fragment& { return row.c.fragment; }));
    EXPECT_TRUE(exposes(opcode, [](Instruction& row) -> Fragment& { return *row.metadata; }));
    EXPECT_TRUE(exposes(opcode, [](Instruction& row) -> Fragment& { return row.scale->a; }));
    EXPECT_TRUE(exposes(opcode, [](Instruction& row) -> Fragment& { return row.scale->b; }));
}

TEST(SimulatedProbes, OfArithmeticPassAndOneWrongBitFails) {
    for (const DType dtype : {DType::int4, DType::bfloat16}) {
        const ScalarProbe scalar = scalar_probe(dtype);
        Tensor result = simulated({&scalar.probe, 1}, Arch::sm_90a).back();
        EXPECT_THAT(wrong_cases(scalar, result), IsEmpty());
        result.bytes[8 * 4095] ^= 1;
        EXPECT_EQ(wrong_cases(scalar, result).size(), 1U);
    }
}

}  // namespace
}  // namespace warpglass::probes
