// The printers and verifiers of both IRs.
#include <gmock/gmock.h>

#include "core/ir/index.h"
#include "core/ir/launch_plan.h"
#include "core/ir/tile_text.h"
#include "core/ir/tile_walk.h"
#include "core/support/diagnostic.h"

namespace warpglass {
namespace {

using testing::HasSubstr;

BufferRef buffer_of(std::string name, DType dtype, Scope scope, const Shape& shape) {
    Buffer buffer{std::move(name), dtype, scope};
    for (const int64_t extent : shape) {
        buffer.shape.push_back(integer(extent));
    }
    return std::make_shared<const Buffer>(std::move(buffer));
}

template <typename Ir>
std::string complaint(const Ir& ir) {
    try {
        verify(ir);
    } catch (const InternalError& error) {
        return error.what();
    }
    return "";
}

class TileIr : public testing::Test {
protected:
    template <typename... Nodes>
    tile::Program program(const Nodes&... nodes) const {
        const tile::Kernel kernel{.grid = {integer(2), integer(1), integer(1)},
                                  .block_indices = {block},
                                  .threads = 64,
                                  .buffers = {a, acc},
                                  .body = {tile::Statement{nodes, {9, 1, 9, 2}}...}};
        return {"demo", {tensor}, {}, {kernel}};
    }

    Var block = make_index("bx", 2);
    Var i = make_index("i", 16);
    BufferRef tensor = buffer_of("A", DType::float16, Scope::global, {32, 8});
    BufferRef a = buffer_of("a", DType::float16, Scope::shared, {16, 8});
    BufferRef acc = buffer_of("acc", DType::float32, Scope::fragment, {16, 16});
    tile::Copy copy{{tensor, {use(block) * 16, integer(0)}, {16, 8}}, tile::whole(a)};
    tile::Gemm gemm{tile::whole(a), tile::whole(a), tile::whole(acc), false, true, boolean(true)};
    tile::Store store{acc, {use(i), integer(0)}, integer(1, DType::float32)};
};

TEST_F(TileIr, IsPrintedLikePython) {
    const tile::Program valid = program(copy, gemm, tile::Parallel{{i}, {16}, {{store}}});
    EXPECT_EQ(complaint(valid), "");
    EXPECT_EQ(tile::to_text(valid), R"(program demo:
    A: global float16[32, 8]
    with kernel(2, 1, 1, threads=64) as (bx, _, _):
        a: shared float16[16, 8]
        acc: fragment float32[16, 16]
        copy(A[bx * 16 :+ 16, 0 :+ 8], a)
        gemm(a, a.T, acc, clear=True)
        for i in parallel(16):
            acc[i, 0] = float32(1)
)");
}

TEST(TileIrText, EveryKindOfStatementThatAnAuthorWritesIsReadBack) {
    const std::string text = R"(program all:
    A: global float16[rows, 8], may overlap
    Counts: global int64[4]
    rows: int32
    with kernel((rows + 15) // 16, 1, 1, threads=64, panel_size=2, fast_math=True) as (bx, _, _):
        a: shared float16[16, 8]
        flat: shared uint16[128] view of a
        sums: fragment float32[16]
        full: barrier uint64[2] after 1, 64 arrivals
        layout of a[i, j]: index i * 8 + (j ^ i % 8)
        outside A: float16(-inf)
        old: int64 = atomic_add(Counts[0], select(thread < 2, 1, -1), acquire)
        peer: int64 = shuffle_xor(old << 2, 1, mask=65535)
        async_copy(A[bx * 16 :+ 16, 0 :+ 8], a, barrier=full[0])
        wait_for_copies(pending=1)
        while not(peer == 0) and flat[0] != 3:
            for k in unroll(8, 0, -2):
                flat[k] = reinterpret(a[k, 0] * float16(0.5), uint16)
            break
        with threads 32 to 63:
            named_arrive(1, threads=64)
            arrive(full[1])
        if thread % 2 == 0:
            pass
        else:
            print(f"peer {peer} of {rows}")
        wait(full[1], parity=0)
        reduce_absmax(a, sums, axis=1, clear=False)
        cumsum(sums, sums, axis=0, reverse=True)
        assert 0 <= old, "counts rise"
        got: float32 = extern ours::norm(const &a[0, 0], &flat[0], 3)
        sync_warp()
)";
    const tile::Program program = tile::parse_program(text);
    EXPECT_EQ(complaint(program), "");
    EXPECT_EQ(tile::to_text(program), text);
}

TEST(TileIrText, AMistakeIsToldAtItsPlace) {
    const auto mistake = [](const std::string& statement) -> std::string {
        try {
            tile::parse_program(
                "program p:\n    with kernel(1, 1, 1, threads=32) as (_, _, _):\n        a: shared "
                "int32[4]\n        " +
                statement);
        } catch (const UserError& error) {
            const Diagnostic& found = error.diagnostic();
            return std::to_string(found.span.line) + ":" + std::to_string(found.span.column) + " " +
                   render(found.message);
        }
        return "";
    };
    EXPECT_EQ(mistake("copy(a, b)"), "4:17 Expected a buffer here.");
    EXPECT_EQ(mistake("a[0] = 1 + missing"), "4:20 Expected a name that is bound here.");
    EXPECT_EQ(mistake("if True:\n            fill(a, 1) twice"), "5:24 Expected the end of the line here.");
}

TEST_F(TileIr, EachBrokenRuleIsNamed) {
    EXPECT_EQ(complaint(program(tile::Parallel{{i}, {16}, {}}, store)),
              "tile IR, line 9: a variable is in scope; not so for i");
    EXPECT_THAT(complaint(program(tile::Fill{tile::whole(a), integer(0)})),
                HasSubstr("this value is a float16"));
    EXPECT_THAT(complaint(program(tile::Copy{tile::whole(tensor), tile::whole(a)})),
                HasSubstr("the same extents"));
    EXPECT_THAT(complaint(program(tile::Parallel{{i}, {16}, {{copy}}})), HasSubstr("nothing collective"));
    EXPECT_THAT(complaint(program(tile::Break{})), HasSubstr("inside a serial loop"));
    EXPECT_THAT(complaint(program(tile::Role{{16, 32}, {}})), HasSubstr("whole warps"));
    gemm.transpose_b = false;
    EXPECT_THAT(complaint(program(gemm)), HasSubstr("the shapes of a gemm agree"));
}

class ThreadIr : public testing::Test {
protected:
    template <typename... Nodes>
    LaunchPlan plan(const Nodes&... nodes) const {
        const thread::Kernel kernel{.name = "demo_kernel",
                                    .threads = 32,
                                    .thread_index = lane,
                                    .tensors = {tensor},
                                    .shared = {{tile, 0, 512}},
                                    .shared_bytes = shared_bytes,
                                    .body = {thread::Statement{nodes, {}}...}};
        return {arch,
                {tensor},
                {},
                {{{integer(1), integer(1), integer(1)}, {{"general", boolean(true), kernel}}}}};
    }

    Arch arch = Arch::sm_80;
    int64_t shared_bytes = 512;
    Var lane = make_index("lane", 32);
    BufferRef tensor = buffer_of("A", DType::float16, Scope::global, {512});
    BufferRef tile = buffer_of("a", DType::float16, Scope::shared, {256});
    BufferRef held = buffer_of("held", DType::float16, Scope::local, {4});
    thread::Declare declare{held};
    thread::AsyncCopy copy{{tile, use(lane) * 8}, {tensor, use(lane) * 16}, 16, less(use(lane), 20)};
    thread::MatrixMove move{
        find_instruction("ldmatrix.sync.aligned.m8n8.x2.shared.b16"), {held, integer(0)}, copy.target};
};

TEST_F(ThreadIr, IsPrintedLikePython) {
    const LaunchPlan valid =
        plan(thread::Step{"load", {{declare}, {copy}}}, thread::Barrier{0, {0, 32}}, move);
    EXPECT_EQ(complaint(valid), "");
    EXPECT_EQ(to_text(valid), R"(plan for sm_80:
    A: global float16[512]
    launch(1, 1, 1):
        general kernel demo_kernel(threads=32, shared_bytes=512):
            a: shared float16[256] at byte 0, 512 bytes
            step "load":
                held: local float16[4]
                async_copy(a[lane * 8], A[lane * 16], bytes=16, valid=lane < 20)
            barrier(0, threads 0 to 31)
            ldmatrix.sync.aligned.m8n8.x2.shared.b16(held[0], a[lane * 8])
)");
}

TEST_F(ThreadIr, EachBrokenRuleIsNamed) {
    EXPECT_THAT(complaint(plan(thread::If{less(use(lane), 4), {{declare}}, {}}, move)),
                HasSubstr("a buffer is in scope; not so for held"));
    EXPECT_THAT(complaint(plan(thread::AsyncCopy{copy.target, {tensor, use(lane) * 8 + 4}, 16, nullptr})),
                HasSubstr("aligned to its size; not so for A"));
    EXPECT_THAT(complaint(plan(thread::Store{copy.target, use(lane)})), HasSubstr("this value is a float16"));
    EXPECT_THAT(complaint(plan(thread::Barrier{1, {0, 64}})), HasSubstr("whole warps of the block"));
    move.instruction = find_instruction("ldmatrix.sync.aligned.m8n8.x4.shared.b16");
    EXPECT_THAT(complaint(plan(declare, move)), HasSubstr("fits in its registers"));
    move.instruction = find_instruction("stmatrix.sync.aligned.m8n8.x2.shared.b16");
    EXPECT_THAT(complaint(plan(declare, move)), HasSubstr("exists on the target"));
    arch = Arch::sm_75;
    EXPECT_THAT(complaint(plan(copy)), HasSubstr("the target has cp.async"));
    shared_bytes = 256;
    EXPECT_THAT(complaint(plan()), HasSubstr("within the block's shared memory"));
}

}  // namespace
}  // namespace warpglass
