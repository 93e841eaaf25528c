// Loads and atomics on elements that share their byte with another thread's.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>

#include "tests/end_to_end/subject.h"

namespace warpglass {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr std::array packed_dtypes{DType::int4, DType::uint4, DType::float4_e2m1,
                                   DType::int2, DType::uint2, DType::uint1};
constexpr int combined_length = 37;

Subject kernel(const std::string& name, DType dtype = DType::uint4) {
    return Subject::from("bytes.py", name, Arch::sm_89, {{"dtype", in_quotes(dtype)}});
}

Subject combine(DType dtype, const std::string& op, bool in_shared) {
    Subject subject = kernel("combine", dtype);
    subject.options.settings["op"] = "'" + op + "'";
    subject.options.settings["in_shared"] = in_shared ? "True" : "False";
    return subject;
}

Values flipped(const Tensor& tensor) {
    Values values = values_of(tensor);
    std::transform(values.begin(), values.end(), values.begin(), [](double value) { return 1 - value; });
    return values;
}

// Each of `start`, combined with its column of `rows`. Integer sums wrap.
Values combined(DType dtype, const std::string& op, const Tensor& start, const Tensor& rows) {
    Values result = values_of(start);
    const Values operands = values_of(rows);
    for (size_t at = 0; at < operands.size(); ++at) {
        double& value = result[at % result.size()];
        if (op == "add") {
            value += operands[at];
            if (is_integer(dtype) && value > static_cast<double>(range_of(dtype).high)) {
                value -= 1 << storage_bits(dtype);
            }
        } else {
            value = op == "max" ? std::max(value, operands[at]) : std::min(value, operands[at]);
        }
    }
    return result;
}

TEST(AtomicLoads, ATensorIsUpdatedInPlaceWhereBlocksShareAByte) {
    const Tensor data = integers({100}, 1, 0, 1);
    for (const DType dtype : packed_dtypes) {
        EXPECT_TRUE(kernel("flip_in_place", dtype).gives({{"B", data}}, "B", flipped(data)))
            << name_of(dtype);
    }
    EXPECT_THAT(kernel("flip_in_place").compiled().cuda.text, HasSubstr("get_packed_atomically<4>(B"));
}

TEST(AtomicLoads, SharedMemoryIsUpdatedInPlaceWhereThreadsShareAByte) {
    const Tensor data = integers({64}, 2, 0, 1);
    for (const DType dtype : packed_dtypes) {
        EXPECT_TRUE(kernel("flip_in_shared", dtype).gives({{"A", data}}, "B", flipped(data)))
            << name_of(dtype);
    }
    EXPECT_THAT(kernel("flip_in_shared").compiled().cuda.text,
                AllOf(HasSubstr("get_packed_atomically<4>(staged"), HasSubstr("get_packed<4>(A")));
}

TEST(AtomicLoads, AMissingBarrierBetweenStepsIsStillARace) {
    Subject subject = kernel("mirror");
    EXPECT_TRUE(subject.agrees());
    EXPECT_THAT(subject.compiled().cuda.text, Not(HasSubstr("get_packed_atomically")));
    subject.options.rules.barriers = false;
    EXPECT_THAT(all_messages(subject.simulate().diagnostics),
                AllOf(HasSubstr("error race"), HasSubstr("`staged`"), HasSubstr("reads it")));
}

TEST(AtomicLoads, WithoutByteOwnershipLoadsArePlainAndRace) {
    Subject subject = kernel("flip_in_place");
    subject.options.rules.byte_ownership = false;
    EXPECT_THAT(subject.compiled().cuda.text, Not(HasSubstr("_atomically")));
    EXPECT_THAT(all_messages(subject.simulate().diagnostics), HasSubstr("error race"));
}

TEST(PackedAtomics, EachUpdatesItsOwnElementAlone) {
    const Tensor start = integers({combined_length}, 3, 0, 1);
    const Tensor rows = integers({2, combined_length}, 4, 0, 1);
    for (const DType dtype : packed_dtypes) {
        for (const std::string op : {"add", "max", "min"}) {
            for (const bool in_shared : {false, true}) {
                EXPECT_TRUE(combine(dtype, op, in_shared)
                                .gives({{"A", rows}, {"B", start}}, "B", combined(dtype, op, start, rows)))
                    << name_of(dtype) << " " << op << " " << in_shared;
            }
        }
    }
}

TEST(PackedAtomics, UpdatesAndLoadsAssemble) {
    if (!has_nvrtc()) {
        GTEST_SKIP() << "NVRTC is not installed";
    }
    for (const DType dtype : {DType::int2, DType::uint4, DType::uint1, DType::float4_e2m1}) {
        EXPECT_TRUE(assembles(combine(dtype, "add", false).compiled())) << name_of(dtype);
        EXPECT_TRUE(assembles(combine(dtype, "max", true).compiled())) << name_of(dtype);
    }
    EXPECT_TRUE(assembles(kernel("flip_in_place").compiled()));
    EXPECT_TRUE(assembles(kernel("flip_in_shared").compiled()));
}

TEST(UnjudgedValues, TheReasonReadsRightForOneValue) {
    const RunReport run = Subject::from("bytes.py", "tickets", Arch::sm_89).simulate();
    EXPECT_EQ(run.judgement.verdict, Verdict::order_dependent);
    EXPECT_THAT(render(run.judgement.reason), HasSubstr("decides 1 of the values of `B`."));
}

}  // namespace
}  // namespace warpglass
