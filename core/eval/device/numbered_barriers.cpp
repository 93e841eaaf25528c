// `T.sync_threads(number, count)` and `T.named_barrier_arrive`. One that spans several roles becomes an
// mbarrier. All its threads take part in every phase, so each can keep the parity for itself.
#include <algorithm>

#include "core/eval/device/control.h"
#include "core/ir/index.h"

namespace warpglass::eval {
namespace {

// No buffer of the user's has a space in its name.
constexpr const char* stand_in_name = "numbered barrier";

BufferRef barrier_for(std::string name, int threads, Span span) {
    Buffer barrier{.name = std::move(name), .dtype = DType::uint64, .scope = Scope::barrier, .span = span};
    barrier.shape = {integer(1)};
    barrier.arrive_counts = {threads};
    return std::make_shared<const Buffer>(std::move(barrier));
}

struct NumberedBarrier {
    BufferRef barrier;
    BufferRef parity;
    std::vector<ThreadRange> roles;
};

class Resolver {
public:
    void resolve(tile::Block& block, ThreadRange threads) {
        tile::Block result;
        for (size_t at = 0; at < block.size(); ++at) {
            const auto* arrival = std::get_if<tile::BarrierArrive>(&block[at].node);
            if (arrival == nullptr || arrival->barrier.barriers->name != stand_in_name) {
                result.push_back(std::move(block[at]));
                continue;
            }
            const tile::Statement& statement = block[at];
            const bool waits = statement.operation == "sync_threads";
            if (waits && arrival->barrier.barriers->arrive_counts[0] == threads.count) {
                continue;  // the role's own sync follows
            }
            const NumberedBarrier& shared = join(arrival->barrier, threads, statement.span);
            const tile::BarrierSlot slot{shared.barrier, integer(0)};
            const Expr parity = load(shared.parity, {integer(0)});
            result.push_back({tile::BarrierArrive{slot}, statement.span, statement.operation});
            if (waits) {
                result.push_back({tile::BarrierWait{slot, parity}, statement.span, statement.operation});
                ++at;
            }
            result.push_back({tile::Store{shared.parity, {integer(0)}, integer(1) - parity}, statement.span});
        }
        block = std::move(result);
    }

    void declare_in(tile::Kernel& kernel) const {
        for (const auto& [number, shared] : barriers_) {
            int arriving = 0;
            for (const ThreadRange role : shared.roles) {
                arriving += role.count;
            }
            if (arriving != shared.barrier->arrive_counts[0]) {
                refuse(Code::unsupported, shared.barrier->span,
                       say("Barrier {0} waits for {1} threads, but the roles that use it have {2}. Give each "
                           "set of roles a number of its own, and count all its threads.",
                           number, shared.barrier->arrive_counts[0], arriving));
            }
            kernel.buffers.insert(kernel.buffers.end(), {shared.barrier, shared.parity});
            kernel.body.insert(kernel.body.begin(),
                               {tile::Store{shared.parity, {integer(0)}, integer(0)}, shared.barrier->span});
        }
    }

private:
    const NumberedBarrier& join(const tile::BarrierSlot& stand_in, ThreadRange threads, Span span) {
        const std::optional<int64_t> number = as_integer(simplify(stand_in.index));
        const int count = stand_in.barriers->arrive_counts[0];
        if (!number) {
            refuse(Code::unsupported, span,
                   say("A barrier between roles needs a number that is known at compile time. To choose one "
                       "as the kernel runs, use `T.alloc_barrier`."));
        }
        NumberedBarrier& shared = barriers_[*number];
        if (!shared.barrier) {
            const std::string name = "named_barrier_" + std::to_string(*number);
            Buffer parity{
                .name = name + "_parity", .dtype = DType::int32, .scope = Scope::local, .span = span};
            parity.shape = {integer(1)};
            shared = {barrier_for(name, count, span), std::make_shared<const Buffer>(std::move(parity))};
        }
        if (shared.barrier->arrive_counts[0] != count) {
            refuse(Code::unsupported, span,
                   say("Barrier {0} waits for {1} threads here, and for {2} on line {3}. Give each count a "
                       "number of its own.",
                       *number, count, shared.barrier->arrive_counts[0], shared.barrier->span.line));
        }
        if (std::ranges::count(shared.roles, threads) == 0) {
            shared.roles.push_back(threads);
        }
        return shared;
    }

    std::map<int64_t, NumberedBarrier> barriers_;
};

}  // namespace

tile::BarrierArrive numbered_arrival(const Expr& number, int threads) {
    return {{barrier_for(stand_in_name, threads, {}), number}};
}

void resolve_numbered_barriers(tile::Kernel& kernel) {
    Resolver resolver;
    change_each_block(kernel.body, {0, kernel.threads},
                      [&](tile::Block& block, ThreadRange threads) { resolver.resolve(block, threads); });
    resolver.declare_in(kernel);
}

}  // namespace warpglass::eval
