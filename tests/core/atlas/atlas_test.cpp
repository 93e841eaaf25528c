// Expected places are worked out from the figures of the PTX manual, not from the catalogue.
#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <random>
#include <set>

#include "core/atlas/questions.h"
#include "core/atlas/row_kernel.h"
#include "core/atlas/row_probes.h"
#include "core/atlas/search.h"
#include "core/atlas/shared_tile.h"
#include "core/atlas/verification.h"
#include "core/ir/thread_walk.h"
#include "core/isa/tensor_memory.h"
#include "core/run/run.h"

namespace warpglass::atlas {
namespace {

using testing::HasSubstr;

const Instruction& half = *find_instruction("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32");
const Instruction& wide = *find_instruction("wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16");
const Instruction& sparse =
    *find_instruction("mma.sp::ordered_metadata.sync.aligned.m16n8k32.row.col.f32.f16.f16.f32");
const Instruction& load = *find_instruction("ldmatrix.sync.aligned.m8n8.x2.shared.b16");

std::string ask(const Instruction& row, const char* question) {
    try {
        const Answer found = answer(row, read_question(row, question));
        std::string text = render(found.headline);
        for (const Message& line : found.lines) {
            text += '\n' + render(line);
        }
        return text;
    } catch (const UserError& error) {
        return std::string("refused: ") + error.what();
    }
}

TEST(Search, FiltersByTargetDtypeShapeAndWords) {
    EXPECT_THAT(rows_matching({.arch = Arch::sm_80,
                               .dtypes = {DType::float16, DType::float32},
                               .extents = parse_extents("m16n8k16")}),
                testing::ElementsAre(&half, testing::Field(&Instruction::group_size, 4)));
    EXPECT_THAT(rows_matching({.text = "SPARSE  m16n8k32 f32.f16"}), testing::ElementsAre(&sparse));
    EXPECT_THAT(rows_matching({.arch = Arch::sm_80, .family = Family::wgmma}), testing::IsEmpty());
    EXPECT_EQ(rows_matching({}).size(), catalogue().size());
}

TEST(Search, ReadsShapes) {
    EXPECT_EQ(parse_extents("16x8x32"), (Extents{16, 8, 32}));
    EXPECT_EQ(parse_extents("K32m64"), (Extents{64, 0, 32}));
    for (const char* wrong : {"", "m", "m16m8", "16x", "1x2x3x4", "m-1", "m99999999999", "16n8"}) {
        EXPECT_THROW(parse_extents(wrong), UserError) << wrong;
    }
}

TEST(Questions, SayWhoHoldsAnElementDownToItsBits) {
    EXPECT_EQ(ask(half, "who holds A[5, 9]?"), "A[5, 9] is held by lane 20, in register 2, bits 16–31.");
    EXPECT_EQ(ask(half, "b(9,5)"), "B[9, 5] is held by lane 20, in register 1, bits 16–31.");
    EXPECT_EQ(ask(half, "谁持有 D[15, 7]？"), "C[15, 7] is held by lane 31, in register 3, bits 0–31.");
    EXPECT_THAT(ask(wide, "C[21, 9]"), HasSubstr("thread 52 (warp 1, lane 20), in register 5,"));
    EXPECT_THAT(ask(wide, "B[0, 0]"), HasSubstr("from shared memory"));
    EXPECT_THAT(ask(sparse, "metadata[8, 5]"),
                HasSubstr("lane 1, in register 0, bits 20–23. It describes dense columns 20–23."));
    EXPECT_THAT(ask(*rows_matching({.text = "m16n8k32.row.col.kind::f8f6f4.f32.e2m1.e2m1"}).at(0), "A[0, 1]"),
                HasSubstr("register 0, bits 10–13"));
}

TEST(Questions, SayWhatALaneHolds) {
    EXPECT_THAT(ask(half, "what does lane 7 hold?"),
                testing::AllOf(
                    HasSubstr("8 of A; 4 of B; 4 of C"), HasSubstr("register 3 of A: A[9, 14], A[9, 15]"),
                    HasSubstr("register 0 of B: B[6, 1], B[7, 1]"), HasSubstr("register 2 of C: C[9, 6]")));
    EXPECT_THAT(ask(half, "what does lane 7 hold of B?"), testing::Not(HasSubstr("A[")));
    EXPECT_THAT(ask(wide, "warp 2, lane 7"), HasSubstr("thread 71"));
    EXPECT_THAT(ask(sparse, "7"), HasSubstr("no metadata that is read"));
}

TEST(Questions, PlaceTheAccumulatorOfTcgen05InTensorMemory) {
    const Instruction& row = *rows_matching({.text = "tcgen05 m64n32k16.f32.f16"}).at(0);
    EXPECT_THAT(ask(row, "C[21, 9]"), HasSubstr("lane 37 of tensor memory, in column 9"));
    EXPECT_THAT(ask(row, "lane 16"), HasSubstr("no C that is read"));
    EXPECT_EQ(operand_tile(row, {}).instruction_descriptor, 0x04080010U);
    EXPECT_EQ(*operand_tile(row, {}).descriptor >> 46 & 7U, 1U);
    EXPECT_THAT(kernel_for(*find_instruction("tcgen05.st.sync.aligned.16x256b.x2.b32")).text,
                HasSubstr("alloc_tmem"));
}

TEST(Questions, SayWhichLaneSuppliesARow) {
    EXPECT_THAT(ask(load, "who supplies row 9?"), HasSubstr("(row 1 of matrix 1) comes from lane 9"));
    EXPECT_THAT(ask(load, "lane 16"), HasSubstr("no address that is used"));
    EXPECT_THAT(ask(load, "[9, 3]"), HasSubstr("lane 5, in register 1, bits 16–31"));
}

TEST(Questions, ThatCannotBeAnsweredSayWhatCan) {
    EXPECT_THAT(ask(half, "A[16, 0]"), HasSubstr("last element is A[15, 15]"));
    EXPECT_THAT(ask(half, "A[-1, 99999999999]"), HasSubstr("last element"));
    EXPECT_THAT(ask(half, "Q[1, 1]"), HasSubstr("A, B, C"));
    EXPECT_THAT(ask(half, "lane 32"), HasSubstr("from 0 to 31"));
    EXPECT_THAT(ask(wide, "warp 4 lane 0"), HasSubstr("from 0 to 3"));
    EXPECT_THAT(ask(half, "\xff hello"), HasSubstr("what does lane 7 hold"));
}

TEST(Sheets, OfEveryRowHaveAHolderForEachCell) {
    for (const Instruction& row : catalogue()) {
        for (const Sheet& sheet :
             row.n <= 16 || row.n == 32 || !multiplies(row) ? sheets_of(row) : std::vector<Sheet>{}) {
            const std::vector<int> holders = first_holders(sheet);
            ASSERT_EQ(std::ranges::all_of(holders,
                                          [&](int thread) { return thread >= 0 && is_read(sheet, thread); }),
                      sheet.is_held())
                << row.opcode << ' ' << sheet.name;
        }
    }
}

// The probe has lane i supply row (5i + 3) % 32 of a tile whose values are their own positions.
TEST(Sheets, NameTheLaneWhoseAddressTheSimulatorUses) {
    const probes::Probe probe = probes::row_probe(load);
    probes::Batch batch = probes::batch_of({&probe, 1}, Arch::sm_80);
    simulate(batch.plan, bind_plan(batch.plan, {}), batch.tensors, {});
    const std::vector<Sheet> sheets = sheets_of(load);
    for (int row = 0; row < load.m; ++row) {
        const int supplier = holders_of(sheets[0], {row, 0}).at(0).thread;
        const Holding holder = holders_of(sheets[1], {row, 0}).at(0);
        EXPECT_EQ(load_element(batch.tensors.back().bytes.data(), DType::uint16,
                               (holder.thread * sheets[1].slots()) + holder.slot),
                  Bits((5 * supplier + 3) % 32 * 8));
    }
}

TEST(SharedTiles, HaveTheManualsAddressesAndDescriptor) {
    const SharedTile tile = operand_tile(wide, {});
    EXPECT_EQ(tile.address(3, 1), (3 * 128) + ((1 ^ 3) * 16));
    EXPECT_EQ(tile.chunks_read, 2);
    EXPECT_EQ(tile.descriptor, 0x4000004004000000U);
    EXPECT_EQ(*operand_tile(wide, {.swizzle_bytes = 32}).descriptor >> 62, 3U);
    EXPECT_THAT(render(describe(tile, 128)), HasSubstr("no bank conflict"));
    EXPECT_THAT(render(describe(tensor_copy_tile(DType::float16, 0), 0)), HasSubstr("8-way"));
    EXPECT_THROW(operand_tile(half, {}), UserError);
    EXPECT_THROW(tensor_copy_tile(DType::float16, 48), UserError);
}

TEST(SharedTiles, ExistInJustTheFormsThatTheProbesRun) {
    for (const Instruction* row : rows_matching({.family = Family::wgmma, .extents = {.n = 24}})) {
        const std::vector<probes::Form> forms = probes::forms_of(*row);
        for (const SwizzleMode& mode : swizzle_modes) {
            for (const bool mn_major : {false, true}) {
                const TileChoice choice{false, mn_major, mode.bytes};
                const bool is_probed = std::ranges::any_of(forms, [&](const probes::Form& form) {
                    return form.b_mn_major == mn_major && form.swizzle_bytes == mode.bytes;
                });
                ASSERT_EQ(!why_not(*row, choice), is_probed) << row->opcode;
                const std::vector<int64_t> all =
                    is_probed ? operand_tile(*row, choice).addresses : std::vector<int64_t>{};
                EXPECT_EQ(std::set(all.begin(), all.end()).size(), all.size()) << row->opcode;
            }
        }
    }
}

TEST(SharedTiles, AreWhatTheCompilerGivesItsKernel) {
    const Report report = compile(kernel_for(wide).text, {});
    const thread::Kernel& kernel = report.plan->launches.at(0).variants.at(0).kernel;
    std::vector<thread::Descriptor> found;
    thread::for_each_statement(kernel.body, [&](const thread::Statement& statement) {
        if (const auto* multiply = std::get_if<thread::Multiply>(&statement.node)) {
            found.push_back(std::get<thread::Descriptor>(multiply->b));
        }
    });
    const SharedTile tile = operand_tile(wide, {.swizzle_bytes = found.at(0).swizzle_bytes});
    EXPECT_EQ(tile.fields[1].value, std::to_string(found[0].leading_bytes / 16));
    EXPECT_EQ(tile.fields[2].value, std::to_string(found[0].stride_bytes / 16));
}

TEST(SharedTiles, OfTmaCountNarrowValuesInBytes) {
    const std::vector<DescriptorField> fields = tensor_copy_tile(DType::int4, 64).fields;
    EXPECT_EQ(fields[0].value, "UINT8");
    EXPECT_EQ(fields[4].value, "{64, 16}");
    EXPECT_EQ(fields[5].value, "2");
}

void expect_kernel_or_reason(const Instruction& row) {
    const RowKernel kernel = kernel_for(row);
    if (kernel.text.empty()) {
        // Of the rows that a gemm may use, only the eight-row shapes of later targets are never the best.
        const bool is_excused =
            row.matrices == 0 && (!row.selectable || (row.metadata && row.scale) || row.m == 8);
        EXPECT_TRUE(is_excused) << row.opcode << ": " << render(kernel.why_not);
        EXPECT_THAT(render(kernel.why_not), HasSubstr("No `T.gemm` selects this row: ")) << row.opcode;
        return;
    }
    const Report report = compile(kernel.text, {.arch = kernel.arch});
    EXPECT_THAT(report.cuda.text, HasSubstr(std::string(ptx_opcode(row))));
    for (const PathStep& step : report.path) {
        if (step.tiling && multiplies(row)) {
            EXPECT_THAT(step.instructions, testing::ElementsAre(row.opcode));
        }
    }
    const Verdict verdict = run_kernel(report, {.on = Place::sim}).judgement.verdict;
    EXPECT_TRUE(verdict == Verdict::exact || verdict == Verdict::within_tolerance) << row.opcode;
}

// WARPGLASS_ALL_ROWS=1 takes every row.
TEST(RowKernels, CompileToTheirRowAndRunRightOrSayWhyNot) {
    std::mt19937 generator(7);
    for (const Instruction& row : catalogue()) {
        if (std::getenv("WARPGLASS_ALL_ROWS") != nullptr || row.matrices > 0 || generator() % 24 == 0) {
            expect_kernel_or_reason(row);
        }
    }
}

TEST(RowKernels, TakeTheWantedTargetOrNameWhatAGemmUses) {
    EXPECT_EQ(kernel_for(half).arch, Arch::sm_80);
    EXPECT_EQ(kernel_for(half, Arch::sm_89).arch, Arch::sm_89);
    const RowKernel clamped =
        kernel_for(*rows_matching({.text = "m16n8k32.row.col.satfinite.s32.s8.s8"}).at(0));
    EXPECT_THAT(render(clamped.why_not), HasSubstr("clamps"));
    EXPECT_EQ(clamped.instead, find_instruction("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32"));
}

// A device on which the instruction behaves as `truth` says.
BatchRunner device_of(const Instruction& truth) {
    return [&truth](const probes::Batch& given) {
        std::vector<probes::Probe> all;
        for (const probes::Form& form : probes::forms_of(truth)) {
            all.push_back(probes::row_probe(truth, form));
        }
        probes::Batch batch = probes::batch_of(all, given.plan.arch);
        simulate(batch.plan, bind_plan(batch.plan, {}), batch.tensors, {});
        return batch.tensors;
    };
}

TEST(Verification, PassesOnADeviceThatAgreesAndFailsOnOneThatDoesNot) {
    const Machine machine{.gpu = Gpu{.name = "Card", .compute_capability = 86}};
    const Verification passed = verify_with(half, machine, device_of(half));
    EXPECT_THAT(render(passed.summary()), HasSubstr("Verified on Card as sm_86: all 128 values"));
    Instruction other = half;
    std::swap(other.b.fragment.threads.front(), other.b.fragment.threads.back());
    EXPECT_EQ(verify_with(half, machine, device_of(other)).failure.value().code, Code::mismatch);
}

TEST(Verification, SaysWhatIsMissing) {
    const Verification old = verify_with(wide, {.gpu = Gpu{.name = "Card", .compute_capability = 86}}, {});
    EXPECT_THAT(render(old.summary()), HasSubstr("runs sm_90a, and the Card has compute capability 8.6"));
    const Verification none = verify_with(half, {.driver = {.missing = verbatim("No driver.")}}, {});
    EXPECT_EQ(none.failure.value().code, Code::missing_tool);
    EXPECT_THAT(render(none.summary()), HasSubstr("No driver."));
}

}  // namespace
}  // namespace warpglass::atlas
