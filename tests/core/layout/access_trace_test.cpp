#include "core/layout/access_trace.h"

#include <gmock/gmock.h>

#include "core/ir/index.h"

namespace warpglass {
namespace {

using testing::ElementsAre;

Request strided(int bytes, int stride_bytes) {
    Request request{.bits = bytes * 8};
    for (int lane = 0; lane < warp_size; ++lane) {
        request.lanes.push_back({lane, int64_t{lane} * stride_bytes * 8});
    }
    return request;
}

TEST(Banks, WordsConflictAsOftenAsTheirStrideSharesFactorsWithTheBanks) {
    EXPECT_EQ(bank_ways(strided(4, 4), 0), 1);
    EXPECT_EQ(bank_ways(strided(4, 8), 0), 2);
    EXPECT_EQ(bank_ways(strided(4, 128), 0), 32);
    EXPECT_EQ(bank_ways(strided(4, 132), 0), 1);
}

TEST(Banks, OneWordIsBroadcastUnlessTheRequestIsAtomic) {
    EXPECT_EQ(bank_ways(strided(1, 1), 0), 1);
    Request same_word = strided(4, 0);
    EXPECT_EQ(bank_ways(same_word, 0), 1);
    same_word.atomic = true;
    EXPECT_EQ(bank_ways(same_word, 0), 32);
}

TEST(Banks, WideRequestsConflictOnlyWithinAPhase) {
    EXPECT_EQ(bank_phases(strided(16, 16), 0).size(), 4);
    EXPECT_EQ(bank_ways(strided(16, 16), 0), 1);
    EXPECT_EQ(bank_ways(strided(16, 128), 0), 8);
    EXPECT_EQ(bank_ways(strided(8, 8), 0), 1);
    EXPECT_EQ(bank_ways(strided(8, 128), 0), 16);
}

TEST(Sectors, EfficiencyIsTheShareOfFetchedBytesThatAreUsed) {
    EXPECT_EQ(sector_use(strided(4, 4)).sectors, 4);
    EXPECT_EQ(sector_use(strided(4, 4)).efficiency(), 1);
    EXPECT_EQ(sector_use(strided(4, 128)).sectors, 32);
    EXPECT_EQ(sector_use(strided(4, 128)).efficiency(), 0.125);
}

class AccessTraceTest : public testing::Test {
protected:
    static BufferRef buffer(Scope scope, DType dtype = DType::int32) {
        return std::make_shared<const Buffer>(Buffer{"x", dtype, scope, {integer(4096)}});
    }

    static thread::Statement step(int line, thread::Block body) {
        return {thread::Step{"step", std::move(body)}, {.line = line}};
    }

    static thread::Statement store(const BufferRef& target, const Expr& index) {
        return {thread::Store{{target, index}, integer(0)}};
    }

    static thread::Statement loop(const Var& variable, int64_t count, thread::Block body) {
        return {thread::For{
            .variable = variable, .start = integer(0), .stop = integer(count), .body = std::move(body)}};
    }

    std::vector<AccessTrace> trace(const BufferRef& traced, thread::Block body,
                                   const TraceOptions& options = {}) {
        kernel_.body = std::move(body);
        return trace_accesses(kernel_, traced, options);
    }

    // The element that the first lane of each request names.
    static std::vector<int64_t> first_elements(const AccessTrace& access) {
        std::vector<int64_t> elements;
        for (const Request& request : access.requests) {
            elements.push_back(request.lanes.front().bit_offset / 32);
        }
        return elements;
    }

    thread::Kernel kernel_{.threads = 64,
                           .thread_index = make_index("thread", 64),
                           .block_indices = {make_index("x", 8), make_index("y", 8), make_index("z", 8)},
                           .scalars = {make_index("n", 1 << 20)}};
    Expr thread_ = use(kernel_.thread_index);
    Var i_ = make_index("i", 1 << 20);
    BufferRef shared_ = buffer(Scope::shared);
    BufferRef global_ = buffer(Scope::global);
};

TEST_F(AccessTraceTest, FollowsALoopInsideAStepAndTheFirstIterationOfOneAroundIt) {
    const Expr index = use(i_) * 64 + thread_;
    const auto traces = trace(shared_, {step(3, {loop(i_, 2, {store(shared_, index)})}),
                                        loop(i_, 2, {step(4, {store(shared_, index)})})});
    ASSERT_EQ(traces.size(), 2);
    EXPECT_THAT(first_elements(traces[0]), ElementsAre(0, 64, 32, 96));
    EXPECT_THAT(first_elements(traces[1]), ElementsAre(0, 32));
    EXPECT_THAT(traces[0].instructions, ElementsAre("st.shared"));
}

TEST_F(AccessTraceTest, HonoursGuardsScalarsAndTheBlock) {
    const Expr index = use(kernel_.block_indices[0]) * 64 + thread_;
    const thread::Statement guarded{
        thread::If{less(index, use(kernel_.scalars[0])), {store(global_, index)}}};
    const auto traces = trace(global_, {step(3, {guarded})}, {.scalars = {{"n", 69}}, .block = {1, 0, 0}});
    ASSERT_THAT(first_elements(traces.at(0)), ElementsAre(64));
    EXPECT_EQ(traces[0].requests[0].lanes.size(), 5);
}

TEST_F(AccessTraceTest, ALetOutlivesAStepThatDoesNotTouchTheBuffer) {
    const auto traces =
        trace(shared_, {step(2, {{thread::Let{i_, thread_ + 7}}}), step(3, {store(shared_, use(i_))})});
    EXPECT_THAT(first_elements(traces.at(0)), ElementsAre(7, 39));
}

TEST_F(AccessTraceTest, TheStepsOfAPipelinedCopyAreOneAccess) {
    const auto copy = [&](int64_t stage) {
        const Expr index = thread_ * 4 + stage * 256;
        return step(5, {{thread::AsyncCopy{{shared_, index}, {global_, index}, 16, boolean(true)}}});
    };
    for (const auto& traces :
         {trace(shared_, {copy(0), copy(2)}, {.stage_bits = 8192}), trace(global_, {copy(0), copy(2)})}) {
        ASSERT_EQ(traces.size(), 1);
        EXPECT_THAT(first_elements(traces[0]), ElementsAre(0, 128));
    }
}

TEST_F(AccessTraceTest, ShowsAStepThatOnlyALaterIterationReaches) {
    const thread::Statement last{thread::If{equal(use(i_), 3), {step(6, {store(shared_, thread_)})}}};
    EXPECT_THAT(first_elements(trace(shared_, {loop(i_, 4, {last})}).at(0)), ElementsAre(0, 32));
}

TEST_F(AccessTraceTest, SaysWhereAnAddressDependsOnData) {
    const thread::Block body = {step(3, {store(shared_, load(global_, {thread_}))})};
    const AccessTrace scatter = trace(shared_, body).at(0);
    EXPECT_TRUE(scatter.depends_on_data);
    EXPECT_TRUE(scatter.requests.empty());
    const AccessTrace indices = trace(global_, body).at(0);
    EXPECT_EQ(indices.kind, AccessKind::read);
    EXPECT_THAT(first_elements(indices), ElementsAre(0, 32));
}

TEST_F(AccessTraceTest, StopsInALongLoopAndSaysSo) {
    EXPECT_TRUE(
        trace(shared_,
              {step(3, {loop(i_, 1 << 20, {{thread::If{less(thread_, 1), {store(shared_, thread_)}}}})})})
            .at(0)
            .truncated);
}

TEST_F(AccessTraceTest, AMatrixRowIsDealtToFourLanes) {
    const BufferRef halves = buffer(Scope::shared, DType::float16);
    const Instruction* const row = find_instruction("ldmatrix.sync.aligned.m8n8.x1.shared.b16");
    const thread::MatrixMove move{row, {buffer(Scope::local), integer(0)}, {halves, thread_ % 8 * 64}};
    const Request request = trace(halves, {step(3, {{move}})}).at(0).requests.at(1);
    EXPECT_EQ(request.lanes.size(), 8);
    EXPECT_EQ(bank_ways(request, 0), 8);
    const std::vector<Piece> pieces = pieces_of(request);
    ASSERT_EQ(pieces.size(), 64);
    for (const Piece& piece : pieces) {
        const int64_t element = piece.bit_offset / 16;
        EXPECT_EQ(piece.thread, 32 + element / 64 * 4 + element % 64 / 2);
    }
}

}  // namespace
}  // namespace warpglass
