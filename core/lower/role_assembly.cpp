// Puts the producer warpgroup beside the author's threads, once their barriers are placed. It comes after
// them, so that they keep their numbers.
#include <algorithm>
#include <utility>

#include "core/ir/index.h"
#include "core/lower/occupancy.h"
#include "core/lower/site.h"

namespace warpglass {

namespace {

// Blocks that start early take whichever places are free, so a small grid would crowd onto a few
// multiprocessors.
bool gains_by_starting_early(const Lowering& lowering) {
    const thread::Kernel& kernel = lowering.kernel;
    const int64_t places = int64_t{kernel.resident_blocks} * lowering.target->multiprocessors;
    return kernel.resident_blocks == 1 || as_integer(kernel.schedule.value().turns).value_or(0) >= places;
}

}  // namespace

void add_producer(Lowering& lowering) {
    if (lowering.feeds.empty()) {
        return;
    }
    thread::Kernel& kernel = lowering.kernel;
    const auto at = [&](auto node) { return thread::Statement{std::move(node), kernel.span}; };
    const int authors = lowering.source.threads;
    const Expr thread = use(kernel.thread_index);
    const RegisterSplit registers = split_registers(lowering, kernel.resident_blocks);

    const Var warpgroup = make_index("block_warpgroup", kernel.threads / warpgroup_size);

    thread::Block producer;
    thread::Block consumer;
    if (registers.consumer > registers.at_launch) {
        producer.push_back(at(RegisterBudget{registers.producer, false}));
        consumer.push_back(at(RegisterBudget{registers.consumer, true}));
    }
    producer.push_back(
        at(thread::If{equal(thread, authors), {at(thread::ForEachTurn{std::move(lowering.producer_code)})}}));
    consumer.push_back(at(thread::Let{lowering.source.thread_index, thread}));
    consumer.push_back(at(thread::Let{lowering.warpgroup, use(warpgroup)}));
    const auto turns = std::ranges::find_if(kernel.body, [](const thread::Statement& statement) {
        return std::holds_alternative<thread::ForEachTurn>(statement.node);
    });
    consumer.insert(consumer.end(), std::make_move_iterator(turns),
                    std::make_move_iterator(kernel.body.end()));
    kernel.body.erase(turns, kernel.body.end());

    if (lowering.rules.early_launch && gains_by_starting_early(lowering)) {
        kernel.body.push_back(at(thread::AwaitEarlierKernel{}));
        lowering.explain(say("It may set itself up while the kernel before it ends, and waits for that one "
                             "before it touches a tensor."),
                         &Rules::early_launch);
    }
    // The shuffle shows ptxas that a warp agrees on its warpgroup, so descriptors stay in uniform registers.
    kernel.body.push_back(
        at(thread::Shuffle{ShuffleMode::index, warpgroup, thread / warpgroup_size, integer(0)}));
    const Expr is_producer = equal(use(warpgroup), authors / warpgroup_size);
    kernel.body.push_back(at(thread::If{is_producer, std::move(producer), std::move(consumer),
                                        ThreadRange{authors, warpgroup_size}}));
    // No block may end while its peer can still arrive on its barriers.
    if (kernel.cluster_size > 1) {
        kernel.body.push_back(at(thread::ClusterBarrier{}));
    }
}

}  // namespace warpglass
