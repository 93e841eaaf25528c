#include <gmock/gmock.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/inspect/buffer_export.h"
#include "core/inspect/buffer_facts.h"
#include "core/inspect/element_flow.h"
#include "tests/kernels/layouts.h"

namespace warpglass {
namespace {

using layout_kernels::options;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

Report compiled(CompileOptions compile_options, Rules rules = {}) {
    compile_options.rules = rules;
    Report report = compile(layout_kernels::source(), compile_options);
    EXPECT_TRUE(report.ok()) << (report.diagnostics.empty() ? "" : render(report.diagnostics[0].message));
    return report;
}

Report one_instruction() {
    return compiled(options("multiply", {{"M", "16"}, {"N", "8"}, {"K", "16"}, {"threads", "32"}}));
}

std::vector<std::string> journey(const Report& report, const std::string& buffer, const Shape& coordinates) {
    std::vector<std::string> stops;
    for (const FlowStop& stop : follow_element(report, buffer, coordinates)) {
        stops.push_back(box_text(stop.buffer, stop.box));
    }
    return stops;
}

TEST(BufferView, AccumulatorOwnersAreThoseOfThePtxManual) {
    const auto json = to_json(view_buffer(one_instruction(), "acc"));
    EXPECT_EQ(json["scope"], "fragment");
    ASSERT_EQ(json["owners"].size(), 128);
    for (int element = 0; element < 128; ++element) {
        const int row = element / 8;
        const int column = element % 8;
        const std::vector<std::vector<int>> owners = json["owners"][element];
        EXPECT_THAT(owners, ElementsAre(ElementsAre(row % 8 * 4 + column / 2, row / 8 * 2 + column % 2)));
    }
}

TEST(BufferView, AnOperandNamesItsRegisterAndBits) {
    const BufferView view = view_buffer(one_instruction(), "a@17");
    const int64_t element = element_of(view, {9, 11}).value();
    EXPECT_EQ(render(holders_of(view, element, 0)), "thread 5 (warp 0, lane 5)");
    EXPECT_EQ(render(place_of(view, element)), "register 3, bits 16–31");
}

// The trace reads addresses from thread IR, and the operand's layout comes from instruction selection.
TEST(BufferView, TheThreadsThatReadAnOperandAreThoseThatMultiplyIt) {
    const Report report = compiled(options("multiply"));
    const BufferView tile = view_buffer(report, "a");
    const BufferView operand = view_buffer(report, "a@17");
    ASSERT_THAT(tile.accesses, SizeIs(2));
    EXPECT_THAT(tile.accesses[0].threads, Each(SizeIs(1)));
    for (int64_t element = 0; element < tile.size(); ++element) {
        ASSERT_THAT(threads_of(operand, element, 0),
                    testing::UnorderedElementsAreArray(threads_of(tile, element, 1)));
    }
}

TEST(BufferView, TheSwizzleRemovesAnEightWayConflict) {
    EXPECT_EQ(view_buffer(compiled(options("multiply")), "a").accesses.at(1).bank_ways, 1);
    EXPECT_EQ(view_buffer(compiled(options("multiply"), {.swizzle = false}), "a").accesses.at(1).bank_ways,
              8);
}

TEST(BufferView, TmaAndWgmmaHaveNoThreads) {
    const Report report = compiled(options("multiply", {}, Arch::sm_90a));
    const BufferView view = view_buffer(report, "a");
    ASSERT_THAT(view.accesses, SizeIs(2));
    EXPECT_EQ(view.accesses[0].trace.agent, Agent::copy_engine);
    EXPECT_EQ(view.accesses[1].trace.agent, Agent::tensor_core);
    EXPECT_THAT(view.accesses[0].threads, Each(IsEmpty()));
    EXPECT_EQ(view_buffer(report, "A").window, (Box{{0, 0}, {64, 64}}));
}

TEST(BufferView, BytesAreContestedOnlyWithoutTheRule) {
    for (const auto& [dtype, bytes] : {std::pair("'int4'", 64), {"'uint2'", 32}, {"'uint1'", 16}}) {
        const CompileOptions copy = options("nibbles", {{"dtype", dtype}});
        const AccessView kept = view_buffer(compiled(copy), "staged").accesses.at(0);
        EXPECT_THAT(kept.contested_bytes, IsEmpty());
        EXPECT_THAT(kept.threads, Each(SizeIs(1)));
        const BufferView naive = view_buffer(compiled(copy, {.byte_ownership = false}), "staged");
        EXPECT_THAT(naive.accesses.at(0).contested_bytes, SizeIs(bytes));
        EXPECT_THAT(to_text(naive, default_picture(naive), false), HasSubstr("127!"));
    }
}

TEST(BufferView, ALargeTensorIsSeenThroughTheBlocksWindow) {
    const Report report = compiled(options("multiply"));
    const auto block = block_storing(report, "C", {130, 70});
    ASSERT_THAT(block, testing::Optional(ElementsAre(2, 1, 0)));
    const BufferView view = view_buffer(report, "C", *block);
    EXPECT_EQ(view.window, (Box{{128, 64}, {64, 64}}));
    EXPECT_EQ(view.bit_offsets.front(), (128 * 256 + 64) * 32);
    EXPECT_THAT(view.accesses.at(0).threads, Each(SizeIs(1)));
    EXPECT_EQ(view_buffer(report, "A").accesses.at(0).sectors.efficiency(), 1);
}

TEST(BufferView, ABlockIsTheAuthorsAlsoWhereBlocksRunInTileGroups) {
    std::string source = layout_kernels::source();
    source.insert(source.find("T.clear(acc)"), "T.use_swizzle(panel_size=2); ");
    const Report report = compile(source, options("multiply"));
    EXPECT_EQ(view_buffer(report, "C", {2, 1, 0}).window, (Box{{128, 64}, {64, 64}}));
}

TEST(BufferView, SparseMetadataNamesItsDenseColumns) {
    const Report report = compiled(options("sparse"));
    const BufferView view = view_buffer(report, "positions@72");
    EXPECT_THAT(view.entry.shape, ElementsAre(16, 8));
    const std::vector<Message> facts = element_facts(view, element_of(view, {8, 2}).value(), 0);
    EXPECT_EQ(render(facts.at(2)), "register 0, bits 24–27");
    EXPECT_EQ(render(facts.at(0)), "selects 2 of dense columns 8–11");
    EXPECT_THAT(journey(report, "positions@72", {8, 2}),
                ElementsAre("E[8, 1]", "positions[8, 1]", "positions@72[8, 2]", "acc[8, 0:8]", "C[8, 0:8]"));
}

TEST(BufferView, AnUnknownNameListsTheBuffers) {
    try {
        view_buffer(one_instruction(), "nothing");
        FAIL();
    } catch (const UserError& error) {
        EXPECT_EQ(error.diagnostic().code, Code::usage);
        EXPECT_THAT(error.what(), HasSubstr("a, b, acc, a@17, b@17, A, B, C"));
    }
}

TEST(ElementFlow, AnAccumulatorElementIsFedByARowAndAColumn) {
    EXPECT_THAT(journey(compiled(options("multiply")), "acc", {5, 9}),
                ElementsAre("A[5, 0:64]", "a[5, 0:64]", "a@17[5, 0:64]", "B[9, 0:64]", "b[9, 0:64]",
                            "b@17[0:64, 9]", "acc[5, 9]", "C[5, 9]"));
}

TEST(ElementFlow, FollowsAnElementInAndOut) {
    EXPECT_THAT(journey(compiled(options("multiply")), "B", {9, 3}),
                ElementsAre("B[9, 3]", "b[9, 3]", "b@17[3, 9]", "acc[0:64, 9]", "C[0:64, 9]"));
    EXPECT_THAT(journey(compiled(options("transpose")), "A", {1, 2, 3}),
                ElementsAre("A[1, 2, 3]", "staged[1, 2, 3]", "B[1, 3, 2]"));
    EXPECT_THAT(journey(compiled(options("row_sums")), "Y", {3}),
                ElementsAre("X[3, 0:64]", "x[3, 0:64]", "total[3]", "Y[3]"));
}

TEST(BufferPicture, EveryArrangementShowsEveryElement) {
    for (const char* kernel : {"multiply", "nibbles", "transpose", "row_sums", "sparse"}) {
        const Report report = compiled(options(kernel));
        for (const BufferEntry& entry : list_buffers(report)) {
            const BufferView view = view_buffer(report, entry.name);
            for (const Arrangement arrangement : arrangements_of(view)) {
                std::vector<size_t> cells(view.size());
                for (const PictureCell& cell : picture_of(view, {arrangement}).cells) {
                    if (cell.element != PictureCell::none) {
                        ++cells[cell.element];
                    }
                }
                const size_t copies = arrangement == Arrangement::registers ? view.owners[0].size() : 1;
                EXPECT_THAT(cells, Each(copies)) << kernel << " " << entry.name;
            }
        }
    }
}

TEST(BufferExport, ANameStaysText) {
    BufferView view = view_buffer(one_instruction(), "acc");
    view.entry.name = "=<script>&";
    EXPECT_THAT(to_svg(view, {}), HasSubstr("=&#60;script&#62;&#38;"));
    EXPECT_THAT(to_svg(view, {}), Not(HasSubstr("<script")));
    EXPECT_THAT(to_csv(view), Not(HasSubstr("=")));
}

TEST(BufferExport, CsvHasARowForEachOwner) {
    const std::string csv = to_csv(view_buffer(one_instruction(), "a@17"));
    EXPECT_THAT(
        csv, testing::StartsWith("axis0,axis1,thread,warp,lane,slot,register,first_bit\n0,0,0,0,0,0,0,0\n"));
    EXPECT_THAT(csv, HasSubstr("\n9,11,5,0,5,7,3,16\n"));
    EXPECT_EQ(std::count(csv.begin(), csv.end(), '\n'), 1 + 16 * 16);
}

}  // namespace
}  // namespace warpglass
