#include "core/lower/schedule/passes.h"
#include "core/lower/sync/passes.h"
#include "tests/core/lower/lowered.h"

namespace warpglass {
namespace {

using testing::ElementsAre;

std::string program(const std::string& body) {
    return R"(
    A: global float16[64, 64]
    with kernel(1, 1, 1, threads=256) as (_, _, _):
        a: shared float16[64, 64]
        b: shared float16[64, 64]
        f: fragment float32[64, 64]
        )" +
           body;
}

// The source's line of each such statement.
template <typename Kind>
std::vector<int> lines_of(const thread::Kernel& kernel) {
    std::vector<int> lines;
    thread::for_each_statement(kernel.body, [&](const thread::Statement& statement) {
        if (is_one_of<Kind>(statement)) {
            lines.push_back(statement.span.line);
        }
    });
    return lines;
}

TEST(SharedAllocation, BuffersShareMemoryUnlessALoopKeepsBothAlive) {
    const auto offset_of_b = [](const std::string& body) {
        return Lowered(program(body)).laid_out().after({allocate_shared_memory}).storage("b").offset;
    };
    EXPECT_EQ(offset_of_b("fill(a, float16(0))\n        fill(b, float16(0))"), 0);
    EXPECT_EQ(offset_of_b(
                  "for k in range(0, 2):\n            fill(a, float16(0))\n            fill(b, float16(0))"),
              8192);
    EXPECT_EQ(offset_of_b("with threads 0 to 127:\n            fill(a, float16(0))\n        with threads 128 "
                          "to 255:\n            fill(b, float16(0))"),
              8192);
}

TEST(SharedAllocation, TooManyStagesAreRefusedWithTheirBytes) {
    Lowered lowered = Lowered(gemm_program("1, 1, 1", 8))
                          .laid_out()
                          .after({assign_stages, open_rings, allocate_shared_memory});
    try {
        check_shared_size(lowered.kernel(), lowered.context());
        ADD_FAILURE() << "it was not refused";
    } catch (const UserError& error) {
        EXPECT_THAT(render(error.diagnostic().message),
                    testing::HasSubstr("needs 262208 bytes of shared memory (`a` 8 x 16384, `b` 8 x 16384)"));
    }
}

TEST(Codegen, AddsNoBarrierAndThePassAddsOneForEachConflict) {
    Lowered lowered(program(R"(fill(a, float16(1))
        copy(a, f)
        copy(a, A)
        fill(a, float16(2)))"));
    const thread::Kernel kernel = lowered.laid_out().generated();
    EXPECT_THAT(lines_of<thread::Barrier>(kernel), ElementsAre());
    EXPECT_THAT(lines_of<thread::Barrier>(place_barriers(kernel, lowered.context())), ElementsAre(8, 10));
}

TEST(Sync, AThreadFencesItsWritesBeforeAWgmmaReadsThem) {
    const std::string text = program("fill(a, float16(1))\n        gemm(a, a.T, f)");
    for (const auto& [arch, fences] : {std::pair{Arch::sm_90a, 1U}, {Arch::sm_80, 0U}}) {
        Lowered lowered(text, arch);
        const thread::Kernel kernel = place_barriers(lowered.laid_out().generated(), lowered.context());
        EXPECT_EQ(lines_of<thread::ProxyFence>(place_proxy_fences(kernel, lowered.context())).size(), fences);
    }
}

TEST(Sync, ARoleTakesABarrierNumberThatTheAuthorDoesNotUse) {
    Lowered lowered(program(R"(named_sync(1, threads=256)
        with threads 0 to 127:
            sync_threads()
        sync_threads())"));
    std::vector<int> numbers;
    thread::for_each_statement(number_barriers(lowered.laid_out().generated(), lowered.context()).body,
                               [&](const thread::Statement& statement) {
                                   if (const auto* barrier = std::get_if<thread::Barrier>(&statement.node)) {
                                       numbers.push_back(barrier->number);
                                   }
                               });
    EXPECT_THAT(numbers, ElementsAre(2, 0));
}

TEST(Sync, TensorMemoryIsAllocatedFirstAndReleasedLast) {
    Lowered lowered(program("gemm(a, a.T, f)"), Arch::sm_100a);
    const thread::Kernel kernel = allocate_tensor_memory(lowered.laid_out().generated(), lowered.context());
    const auto control_in = [](const thread::Statement& branch) {
        return std::get<thread::TensorMemoryControl>(std::get<thread::If>(branch.node).then_body.at(0).node)
            .kind;
    };
    EXPECT_EQ(control_in(kernel.body.front()), thread::TensorMemoryControl::Kind::allocate);
    EXPECT_EQ(control_in(kernel.body.back()), thread::TensorMemoryControl::Kind::release);
    EXPECT_EQ(kernel.shared_bytes, shared_bytes_used(lowered.kernel()));
}

TEST(Sync, APlainStoreOfHalfAByteIsCaught) {
    const std::string text = R"(
    Nibbles: global uint4[64]
    with kernel(1, 1, 1, threads=64) as (_, _, _):
        Nibbles[thread] = 1)";
    Lowered careful(text);
    EXPECT_NO_THROW(verify_byte_ownership(careful.generated(), careful.context()));
    EXPECT_THROW(verify_byte_ownership(Lowered(text, Arch::sm_90a, {.byte_ownership = false}).generated(),
                                       careful.context()),
                 InternalError);
}

}  // namespace
}  // namespace warpglass
