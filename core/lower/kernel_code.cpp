// A whole kernel as thread code: its prologue, then its statements.
#include <algorithm>
#include <utility>

#include "core/ir/index.h"
#include "core/ir/tile_walk.h"
#include "core/lower/block_code.h"
#include "core/lower/block_order.h"
#include "core/lower/feed_code.h"
#include "core/lower/occupancy.h"
#include "core/lower/overlap_code.h"

namespace warpglass {
namespace {

void declare_buffers(const Site& site) {
    for (const BufferRef& buffer : site.lowering.source.buffers) {
        const BufferRef& lowered = site.lowering.storage.at(buffer).lowered;
        if (lowered->scope == Scope::local && !buffer->alias_of) {
            site.prologue.declarations.push_back({thread::Declare{lowered}, buffer->span});
        }
        for (size_t index = 0; index < buffer->arrive_counts.size(); ++index) {
            const thread::MbarrierInit init{{lowered, integer(static_cast<int64_t>(index))},
                                            buffer->arrive_counts[index]};
            site.prologue.barrier_setup.push_back({init, buffer->span});
        }
    }
}

void widen_for_producer(const Site& site) {
    Lowering& lowering = site.lowering;
    thread::Kernel& kernel = lowering.kernel;
    kernel.threads = lowering.source.threads + warpgroup_size;
    kernel.thread_index = make_index("block_thread", kernel.threads);
    lowering.warpgroup = make_index("warpgroup", lowering.source.threads / warpgroup_size);
    open_feeds(site);
    lowering.producer_code = producer_code(site);
}

thread::Block set_up(const Site& site) {
    Lowering& lowering = site.lowering;
    const thread::Kernel& kernel = lowering.kernel;
    const Expr thread = use(kernel.thread_index);
    thread::Block code = std::move(site.prologue.declarations);
    if (!lowering.feeds.empty()) {
        thread::Block prefetches;
        for (size_t map = 0; map < kernel.tensor_maps.size(); ++map) {
            prefetches.push_back(site.at(thread::PrefetchMap{static_cast<int>(map)}));
        }
        append(code, site.when(equal(thread, lowering.source.threads), std::move(prefetches)));
    }
    if (!site.prologue.barrier_setup.empty()) {
        append(code, site.when(simplify(equal(thread, 0)), std::move(site.prologue.barrier_setup)));
        append(code, kernel.cluster_size > 1 ? thread::Block{site.at(thread::ClusterBarrier{})}
                                             : barrier_for(lowering, {0, kernel.threads}, site.span));
    }
    return code;
}

void generate(Lowering& lowering) {
    Prologue prologue;
    const Site site{.lowering = lowering,
                    .prologue = prologue,
                    .threads = lowering.whole_block(),
                    .span = lowering.source.span};
    declare_buffers(site);
    if (!lowering.feeds.empty()) {
        widen_for_producer(site);
    }
    thread::Block statements = lower_block(site, lowering.source.body);
    fill_spare_time(statements, prologue.in_spare_time);
    thread::Block& code = lowering.kernel.body;
    code = set_up(site);
    append(code, lowering.kernel.schedule ? thread::Block{site.at(thread::ForEachTurn{std::move(statements)})}
                                          : std::move(statements));
    append(code, std::move(prologue.closing));
}

// Plans point into the source's statements, so those stay where they are.
Lowering snapshot(Lowering& lowering) {
    tile::Block body = std::move(lowering.source.body);
    lowering.source.body = {};
    Lowering copy = lowering;
    lowering.source.body = std::move(body);
    return copy;
}

void restore(Lowering& lowering, Lowering earlier) {
    earlier.source.body = std::move(lowering.source.body);
    lowering = std::move(earlier);
}

bool has_only_short_loops(const Lowering& lowering) {
    constexpr int64_t most_trips = 8;
    bool is_short = true;
    tile::for_each_statement(lowering.source.body, [&](const tile::Statement& statement) {
        const auto* loop = std::get_if<tile::For>(&statement.node);
        is_short = is_short && (loop == nullptr || !lowering.holds_feed(statement) ||
                                simplify(loop->stop - loop->start)->bounds.high <= most_trips * loop->step);
    });
    return is_short;
}

// How much shared memory a choice takes is known only from its code, so each is generated and then weighed.
class Choices {
public:
    explicit Choices(Lowering& lowering) : lowering_(lowering), planned_(snapshot(lowering)) {}

    void choose() {
        order_blocks(lowering_);
        generate(lowering_);
        const int resident = resident_blocks(lowering_, shared_bytes_needed(lowering_));
        if (resident == 0) {
            without_producer(say("its stages would not fit in shared memory beside the other buffers"));
            return;
        }
        lowering_.kernel.resident_blocks = resident;
        if (try_persistent(resident) || !try_more_blocks(resident)) {
            const RegisterSplit registers = split_registers(lowering_, resident);
            lowering_.explain(say("A producer warpgroup after the kernel's {0} threads issues the loads. It "
                                  "keeps {1} registers a thread, and the others get {2}.",
                                  lowering_.source.threads, registers.producer, registers.consumer),
                              &Rules::producer);
            std::ranges::rotate(lowering_.kernel_step.details, lowering_.kernel_step.details.end() - 1);
        }
    }

private:
    void without_producer(const Message& reason) {
        restore(lowering_, planned_);
        lowering_.feeds.clear();
        lowering_.explain(say("No producer warpgroup is added: {0}.", reason));
        order_blocks(lowering_);
        generate(lowering_);
    }

    bool try_persistent(int resident) {
        Lowering before = snapshot(lowering_);
        restore(lowering_, planned_);
        lowering_.kernel.resident_blocks = resident;
        if (!lowering_.rules.persistent || !order_blocks(lowering_, resident)) {
            restore(lowering_, std::move(before));
            return false;
        }
        generate(lowering_);
        const int64_t bytes = shared_bytes_needed(lowering_);
        if (resident_blocks(lowering_, bytes) >= resident) {
            return true;
        }
        restore(lowering_, std::move(before));
        lowering_.explain(
            say("Blocks are not persistent: the stages could then not share memory with other buffers, and "
                "{0} bytes are more than the {1} that a block has here.",
                bytes, shared_bytes_for(*lowering_.target, resident)));
        return false;
    }

    // A short block spends its time starting and ending, which only other blocks can hide.
    bool try_more_blocks(int resident) {
        const int64_t places = int64_t{resident} * lowering_.target->multiprocessors;
        if (!has_only_short_loops(lowering_) ||
            lowering_.kernel.schedule.value().turns->bounds.high <= places) {
            return false;
        }
        Lowering before = snapshot(lowering_);
        without_producer(say("the loops are short, and more blocks fit a multiprocessor without one"));
        if (resident_blocks_alone(lowering_, shared_bytes_needed(lowering_)) > resident) {
            return true;
        }
        restore(lowering_, std::move(before));
        return false;
    }

    Lowering& lowering_;
    const Lowering planned_;
};

}  // namespace

void generate_thread_code(Lowering& lowering) {
    if (lowering.feeds.empty()) {
        order_blocks(lowering);
        generate(lowering);
    } else {
        Choices(lowering).choose();
    }
}

}  // namespace warpglass
