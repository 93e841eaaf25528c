// The catalogue's own consistency. tests/probes and tests/gpu check it from outside.
#include "core/isa/catalogue.h"

#include <gtest/gtest.h>

#include <array>
#include <map>
#include <set>
#include <tuple>

#include "core/isa/copy_opcodes.h"
#include "core/isa/tensor_memory.h"

namespace warpglass {
namespace {

using Cells = std::vector<std::pair<int, int>>;

const Instruction& row_named(std::string_view opcode) {
    const Instruction* row = find_instruction(opcode);
    if (row == nullptr) {
        throw std::invalid_argument(std::string(opcode) + " is not in the catalogue");
    }
    return *row;
}

Cells cells_of(const Fragment& fragment, int thread) {
    Cells cells;
    for (int slot = 0; slot < count_of(fragment.slots); ++slot) {
        const Cell cell = cell_of(fragment, thread, slot);
        cells.emplace_back(cell.row, cell.column);
    }
    return cells;
}

// Each element has one holder, leaving replicas aside: in order of stride, the digits of an axis tile it.
bool covers_once(const Fragment& fragment, int threads, int rows, int columns) {
    std::array<std::multimap<int, int>, 2> extents_by_stride;
    for (const auto* digits : {&fragment.threads, &fragment.slots}) {
        for (const Digit& digit : *digits) {
            if (digit.axis != Digit::replica) {
                extents_by_stride.at(digit.axis).emplace(digit.stride, digit.extent);
            }
        }
    }
    std::array covered{1, 1};
    for (size_t axis = 0; axis < 2; ++axis) {
        for (const auto& [stride, extent] : extents_by_stride.at(axis)) {
            covered.at(axis) = stride == covered.at(axis) ? stride * extent : 0;
        }
    }
    return count_of(fragment.threads) == threads && covered == std::array{rows, columns};
}

TEST(Targets, AreFoundByNameWithOrWithoutTheSuffix) {
    for (const Target& target : all_targets()) {
        EXPECT_EQ(&target_of(target.arch), &target);
        EXPECT_EQ(find_arch(target.name), target.arch);
        EXPECT_EQ(find_arch("sm_" + std::to_string(target.compute_capability)), target.arch);
    }
    for (const char* name : {"", "sm_8", "sm_80a", "sm_70", "sm_90aa"}) {
        EXPECT_EQ(find_arch(name), std::nullopt) << name;
    }
}

TEST(Catalogue, FindsEachRowByItsOpcodeAndNothingElse) {
    for (const Instruction& row : catalogue()) {
        EXPECT_EQ(find_instruction(row.opcode), &row) << row.opcode;
    }
    EXPECT_EQ(find_instruction("wgmma.mma_async.sync.aligned.m64n40k32.s32.s8.s8"), nullptr);
    EXPECT_EQ(find_instruction("mma"), nullptr);
}

TEST(Catalogue, EveryFragmentCoversItsMatrixOnce) {
    for (const Instruction& row : catalogue()) {
        SCOPED_TRACE(row.opcode);
        EXPECT_TRUE(covers_once(row.c.fragment, row.threads, row.m, row.n));
        if (row.k == 0) {
            continue;
        }
        EXPECT_TRUE(covers_once(row.a.fragment, row.threads, row.m, row.metadata ? row.k / 2 : row.k));
        EXPECT_EQ(covers_once(row.b.fragment, row.threads, row.k, row.n), row.family == Family::mma);
        EXPECT_EQ(register_bytes(row.a) % 4, 0);
        if (row.metadata) {
            EXPECT_TRUE(covers_once(*row.metadata, row.threads, row.m, row.k / row.group_size));
            EXPECT_EQ(count_of(row.metadata->slots), 8);
        }
        if (row.scale) {
            EXPECT_TRUE(covers_once(row.scale->a, row.threads, row.m, row.k / row.scale->block));
            EXPECT_TRUE(covers_once(row.scale->b, row.threads, row.k / row.scale->block, row.n));
        }
    }
}

// Lane 5 is lane 1 of quad 1.
TEST(Catalogue, DenseFragmentsAreThoseOfThePtxManual) {
    const Instruction& row = row_named("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32");
    EXPECT_EQ(cells_of(row.a.fragment, 5),
              (Cells{{1, 2}, {1, 3}, {9, 2}, {9, 3}, {1, 10}, {1, 11}, {9, 10}, {9, 11}}));
    EXPECT_EQ(cells_of(row.b.fragment, 5), (Cells{{2, 1}, {3, 1}, {10, 1}, {11, 1}}));
    EXPECT_EQ(cells_of(row.c.fragment, 5), (Cells{{1, 2}, {1, 3}, {9, 2}, {9, 3}}));
    EXPECT_EQ(cells_of(row_named("wgmma.mma_async.sync.aligned.m64n8k8.f32.tf32.tf32").a.fragment, 32 + 5),
              (Cells{{17, 1}, {25, 1}, {17, 5}, {25, 5}}));
    EXPECT_EQ(cells_of(row_named("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16").c.fragment, 5),
              (Cells{{2, 1}, {3, 1}, {10, 1}, {11, 1}}));
}

TEST(Catalogue, MetadataAndScalesAreThoseOfThePtxManual) {
    EXPECT_EQ(
        cells_of(
            *row_named("mma.sp::ordered_metadata.sync.aligned.m16n8k32.row.col.f32.f16.f16.f32").metadata, 5),
        (Cells{{1, 4}, {1, 5}, {1, 6}, {1, 7}, {9, 4}, {9, 5}, {9, 6}, {9, 7}}));
    EXPECT_EQ(cells_of(*row_named("wgmma.mma_async.sp.sync.aligned.m64n8k64.s32.u8.u8").metadata, 7),
              (Cells{{9, 8}, {9, 9}, {9, 10}, {9, 11}, {9, 12}, {9, 13}, {9, 14}, {9, 15}}));
    const Instruction& nvfp4 = row_named(
        "mma.sync.aligned.m16n8k64.row.col.kind::mxf4nvf4.block_scale.scale_vec::4X.f32.e2m1.e2m1.f32.ue4m3");
    EXPECT_EQ(nvfp4.scale->block, 16);
    EXPECT_EQ(cells_of(nvfp4.scale->a, 5), (Cells{{9, 0}, {9, 1}, {9, 2}, {9, 3}}));
    EXPECT_EQ(cells_of(nvfp4.scale->b, 4), (Cells{{0, 1}, {1, 1}, {2, 1}, {3, 1}}));
    const Instruction& mixed = row_named("mma.sync.aligned.m16n8k32.row.col.kind::f8f6f4.f32.e2m1.e3m2.f32");
    EXPECT_EQ(std::tuple(mixed.a.slot_bits, mixed.a.bit_shift, mixed.b.slot_bits, mixed.b.bit_shift),
              std::tuple(8, 2, 8, 0));
}

TEST(Catalogue, OffersOneSelectableSpellingOfEachProduct) {
    std::set<std::tuple<Family, int, int, int, DType, DType, DType, bool, int>> seen;
    for (const Instruction& row : catalogue()) {
        if (row.selectable) {
            EXPECT_FALSE(row.saturates || row.exclusive_or || row.matrices > 0) << row.opcode;
            EXPECT_TRUE(seen.emplace(row.family, row.m, row.n, row.k, row.a.dtype, row.b.dtype, row.c.dtype,
                                     row.metadata.has_value(), row.scale ? row.scale->block : 0)
                            .second)
                << row.opcode;
        }
    }
}

TEST(Catalogue, OnlyBlackwellsRowsAreNotRunOnHardware) {
    for (const Instruction& row : catalogue()) {
        EXPECT_EQ(is_run_on_hardware(row),
                  row.opcode.find(".kind::") == std::string::npos && !is_tcgen05(row))
            << row.opcode;
    }
}

// These values are those of CuTe's SM100 traits and its InstrDescriptor.
TEST(TensorMemory, MovesAndDescriptorsAreThoseOfCute) {
    const auto moved = [](const std::string& shape) {
        return cells_of(row_named("tcgen05.ld.sync.aligned." + shape + ".x2.b32").c.fragment, 7);
    };
    EXPECT_EQ(moved("32x32b"), (Cells{{7, 0}, {7, 1}}));
    EXPECT_EQ(moved("16x64b"), (Cells{{9, 1}, {9, 3}}));
    EXPECT_EQ(moved("16x128b"), (Cells{{1, 3}, {9, 3}, {1, 7}, {9, 7}}));
    EXPECT_EQ(moved("16x256b"), (Cells{{1, 6}, {1, 7}, {9, 6}, {9, 7}, {1, 14}, {1, 15}, {9, 14}, {9, 15}}));
    const Instruction& wide = row_named("tcgen05.mma.cta_group::1.kind::f16/m128n256k16.f32.bf16.bf16");
    const Instruction& half = row_named("tcgen05.mma.cta_group::1.kind::i8/m64n16k32.s32.u8.s8");
    EXPECT_EQ(ptx_opcode(wide), "tcgen05.mma.cta_group::1.kind::f16");
    EXPECT_EQ(instruction_descriptor(wide, false, true), 0x08410490U);
    EXPECT_EQ(instruction_descriptor(half, true, false), 0x04048420U);
    EXPECT_EQ(lane_of_row(64, 37), 69);
    EXPECT_EQ(cell_of(half.c.fragment, 69, 3).row, 37);
}

TEST(CopyOpcodes, DependOnSizeRankAndTarget) {
    EXPECT_EQ(async_copy_opcode(8), "cp.async.ca.shared.global");
    EXPECT_EQ(async_copy_opcode(16), "cp.async.cg.shared.global");
    EXPECT_EQ(tensor_load_opcode(3, Arch::sm_120a),
              "cp.async.bulk.tensor.3d.shared::cta.global.mbarrier::complete_tx::bytes");
}

}  // namespace
}  // namespace warpglass
