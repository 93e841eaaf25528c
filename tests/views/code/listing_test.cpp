#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "core/atlas/row_kernel.h"
#include "views/code/catalogue_link.h"
#include "views/code/comparison.h"
#include "views/code/footprint.h"
#include "views/code/listing_diff.h"

namespace warpglass::views {
namespace {

using testing::ElementsAre;

Listing lettered(const QString& letters) {
    Listing listing;
    for (const QChar letter : letters) {
        listing.rows.push_back({letter});
    }
    return listing;
}

QString without(const Listing& diff, Change change) {
    QString letters;
    for (const ListingRow& row : diff.rows) {
        letters += row.change == change ? "" : row.text;
    }
    return letters;
}

int longestCommonSubsequence(const QString& left, const QString& right) {
    std::vector table(left.size() + 1, std::vector<int>(right.size() + 1));
    for (int i = 0; i < left.size(); ++i) {
        for (int j = 0; j < right.size(); ++j) {
            table[i + 1][j + 1] =
                left[i] == right[j] ? table[i][j] + 1 : std::max(table[i][j + 1], table[i + 1][j]);
        }
    }
    return table.back().back();
}

QStringList linksOf(const Listing& listing) {
    QStringList links;
    for (const ListingRow& row : listing.rows) {
        if (row.link.length > 0) {
            links << row.text.mid(row.link.column, row.link.length) + " " + row.link.opcode;
        }
    }
    return links;
}

TEST(Listing, LinksInstructionsInCudaPtxAndSass) {
    const Instruction& row = *find_instruction("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32");
    const QString opcode = QString::fromStdString(row.opcode);
    const Report report = compile(atlas::kernel_for(row).text, {.arch = Arch::sm_80});
    const Listing cuda = cudaListing(report);
    const auto call = std::ranges::find_if(
        cuda.rows, [&](const ListingRow& each) { return each.sourceLine > 0 && each.link.opcode == opcode; });
    ASSERT_NE(call, cuda.rows.end());
    EXPECT_EQ(call->text.mid(call->link.column, call->link.length), "mma_m16n8k16_f32_f16_f16_f32");

    const MachineCode sass{.content = "IADD3 R1;\nHMMA.16816.F32 R4, R8;\n",
                           .cuda_lines = {call->cudaLine, call->cudaLine}};
    EXPECT_THAT(linksOf(machineListing(report, sass, Language::Sass)),
                ElementsAre("HMMA.16816.F32 " + opcode));
    const MachineCode ptx{.content = "wgmma.fence.sync.aligned;\n" + row.opcode +
                                     " {%f1};\ncp.async.bulk.tensor.2d [a];\n"};
    EXPECT_THAT(linksOf(machineListing(report, ptx, Language::Ptx)),
                ElementsAre(opcode + ' ' + opcode, "cp.async.bulk.tensor.2d cp.async.bulk.tensor.2d"));
}

TEST(Listing, MachineCodeIsMappedToTheSourceThroughTheCuda) {
    const Report report{.cuda = {"a\nb\nc\n", {0, 7, 9}}};
    const MachineCode code{.content = "{\n\tadd.s32 \t%r1;\n\n\tmul; mad;\n\tret;\n",
                           .cuda_lines = {0, 2, 2, 3, 99}};
    EXPECT_THAT(
        machineListing(report, code, Language::Ptx).rows,
        ElementsAre(ListingRow{"{", 0, 0}, ListingRow{"  add.s32 %r1;", 7, 2}, ListingRow{"  mul;", 9, 3},
                    ListingRow{"  mad;", 9, 3}, ListingRow{"  ret;", 0, 99}));
}

TEST(Listing, ShowsALinesWorkBeforeItsSetUp) {
    const Listing listing = cudaListing({.cuda = {"a\nb\nc\nd\ne\nf\ng\n", {5, 4, 5, 5, 5, 5, 5}}});
    EXPECT_THAT(listing.passagesOf(5), ElementsAre(Passage{0, 1}, Passage{2, 5}));
    EXPECT_EQ(listing.heartOf(5), (Passage{2, 5}));
    EXPECT_TRUE(listing.passagesOf(0).empty());
}

TEST(Listing, ShowsTheFirstMultiplyOfMachineCode) {
    const Listing ptx{Language::Ptx, {{"wgmma.fence.sync", 5}, {"add", 5}, {"wgmma.mma_async.sync", 5}}};
    EXPECT_EQ(ptx.heartOf(5), (Passage{2, 1}));
    const Listing sass{Language::Sass, {{"LDSM.16", 5}, {"HMMA.16816", 5}, {"NOP", 5}}};
    EXPECT_EQ(sass.heartOf(5), (Passage{1, 2}));
    EXPECT_EQ(sass.heartOf(6), std::nullopt);
}

TEST(Listing, OnlyANewlineEndsARow) {
    EXPECT_EQ(plainListing(QString("a\r\nb\rc") + QChar(0x2029) + "d\n", Language::Plain).text(), "a\nb c d");
}

TEST(ListingDiff, IsAShortestWayFromOneTextToTheOther) {
    std::mt19937 random(1);
    const auto word = [&random] {
        QString letters;
        for (auto length = random() % 12; length > 0; --length) {
            letters += "abc"[random() % 3];
        }
        return letters;
    };
    for (int trial = 0; trial < 1000; ++trial) {
        const QString before = word();
        const QString after = word();
        const Listing diff = diffListings(lettered(before), lettered(after));
        ASSERT_EQ(without(diff, Change::Added), before);
        ASSERT_EQ(without(diff, Change::Removed), after);
        ASSERT_EQ(countRows(diff, Change::None), longestCommonSubsequence(before, after));
    }
}

TEST(ListingDiff, TextsWithTooManyEditsAreShownWhole) {
    const Listing diff = diffListings(lettered(QString(1500, 'a')), lettered(QString(1500, 'b')));
    EXPECT_EQ(changeSummary(diff), "1500 added, 1500 removed");
}

TEST(ListingDiff, FoldsWhatIsFarFromAChange) {
    const Listing diff = diffListings(lettered("abcdXefghijYk"), lettered("abcdefghijk"));
    EXPECT_EQ(foldUnchanged(diff, 1).text(), "3 unchanged lines\nd\nX\ne\n4 unchanged lines\nj\nY\nk");
}

TEST(ListingDiff, AShiftedAddressIsNoChange) {
    const Listing diff = diffListings(plainListing("/*0000*/ EXIT ;", Language::Sass),
                                      plainListing("/*0000*/ NOP ;\n/*0010*/ EXIT ;", Language::Sass));
    EXPECT_EQ(changeSummary(diff), "1 added, 0 removed");
}

TEST(CatalogueLink, FindsARowHoweverItIsSpelt) {
    EXPECT_EQ(catalogueRowFor("ldmatrix.sync.aligned.x4.trans.m8n8.shared::cta.b16")->opcode,
              "ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16");
    EXPECT_EQ(catalogueRowFor("mma.sync.aligned.row.col.m16n8k32.s32.u8.s8.s32")->opcode,
              "mma.sync.aligned.m16n8k32.row.col.s32.u8.s8.s32");
    EXPECT_EQ(catalogueRowFor("mma.sync.aligned.m16n8k16.col.row.f32.f16.f16.f32"), nullptr);
    EXPECT_EQ(catalogueRowFor("wmma::mma_sync m16n16k16"), nullptr);
}

TEST(Footprint, BuffersThatShareBytesAreInDifferentLanes) {
    const auto buffer = [](const char* name) {
        return std::make_shared<Buffer>(Buffer{name, DType::float16});
    };
    const BufferRef out = buffer("out");
    const thread::Kernel kernel{
        .name = "k",
        .shared = {{.buffer = buffer("b"), .byte_offset = 96, .bytes = 32},
                   {.buffer = buffer("a"), .byte_offset = 0, .bytes = 96, .shape = {4, 4}, .stages = 3},
                   {.buffer = out, .byte_offset = 0, .bytes = 100},
                   {.buffer = buffer("view"), .byte_offset = 0, .bytes = 100, .view_of = out}}};
    const Report report{.plan = LaunchPlan{.launches = {{.variants = {{.kernel = kernel}}}}}};
    const MachineCode cubin{.resources = {{"other", 10}, {"k", 42}}};

    const Footprint footprint = footprintsOf(report, &cubin).at(0);
    EXPECT_EQ(footprint.assembled->registers, 42);
    QStringList lanes;
    for (const SharedRegion& region : footprint.regions) {
        lanes << region.name + QString::number(region.lane);
    }
    EXPECT_EQ(lanes.join(' '), "a0 out1 b0");
    EXPECT_EQ(footprint.regions[0].contents, "3 × float16[4, 4]");
}

Outcome timed(const char* blockK, double seconds, std::vector<Diagnostic> faults = {}) {
    return {std::make_shared<Report>(Report{.parameters = {{"M", "64"}, {"block_K", blockK}}}),
            std::make_shared<RunReport>(RunReport{.diagnostics = std::move(faults),
                                                  .timing = Timing{.seconds = seconds, .flops = 1e12}})};
}

TEST(Comparison, NamesTheParametersThatDifferAndTheRatioOfTimes) {
    QStringList rows;
    for (const ComparedValue& value : compareValues({timed("32", 0.004)}, {timed("64", 0.002)})) {
        rows << QStringList{value.title, value.pinned, value.current}.join(' ');
    }
    EXPECT_TRUE(rows.contains("block_K 32 64"));
    EXPECT_TRUE(rows.contains("TFLOP/s 250.0 500.0"));
    EXPECT_FALSE(rows.contains("M 64 64"));
    EXPECT_TRUE(compareTimes(timed("32", 0.004), timed("64", 0.002)).contains("0.50×"));
}

TEST(Comparison, TheTimeOfAWrongAnswerIsNotCompared) {
    EXPECT_FALSE(
        compareTimes(timed("32", 0.004), timed("64", 0.002, {{.code = Code::mismatch}})).contains("×"));
}

}  // namespace
}  // namespace warpglass::views
