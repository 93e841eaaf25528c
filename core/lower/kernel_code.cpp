// A whole kernel as thread code: its prologue, then its statements.
#include <algorithm>
#include <utility>

#include "core/ir/index.h"
#include "core/lower/block_code.h"
#include "core/lower/block_order.h"
#include "core/lower/feed_code.h"
#include "core/lower/occupancy.h"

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

// How much shared memory a choice takes is known only from its code. Returns false if no producer fits.
bool generate_with_producer(Lowering& lowering) {
    const Lowering planned = snapshot(lowering);
    order_blocks(lowering);
    generate(lowering);
    const int resident = resident_blocks(lowering, shared_bytes_needed(lowering));
    if (resident == 0) {
        restore(lowering, planned);
        return false;
    }
    lowering.kernel.resident_blocks = resident;
    Lowering one_tile_each = snapshot(lowering);
    restore(lowering, planned);
    lowering.kernel.resident_blocks = resident;
    if (!lowering.rules.persistent || !order_blocks(lowering, resident)) {
        restore(lowering, std::move(one_tile_each));
        return true;
    }
    generate(lowering);
    if (const int64_t bytes = shared_bytes_needed(lowering); resident_blocks(lowering, bytes) < resident) {
        restore(lowering, std::move(one_tile_each));
        lowering.explain(
            say("Blocks are not persistent: the stages could then not share memory with other buffers, and "
                "{0} bytes are more than the {1} that a block has here.",
                bytes, shared_bytes_for(*lowering.target, resident)));
    }
    return true;
}

}  // namespace

void generate_thread_code(Lowering& lowering) {
    if (!lowering.feeds.empty()) {
        if (generate_with_producer(lowering)) {
            const RegisterSplit registers = split_registers(lowering, lowering.kernel.resident_blocks);
            lowering.explain(say("A producer warpgroup after the kernel's {0} threads issues the loads. It "
                                 "keeps {1} registers a thread, and the others get {2}.",
                                 lowering.source.threads, registers.producer, registers.consumer),
                             &Rules::producer);
            return;
        }
        lowering.feeds.clear();
        lowering.explain(say("No producer warpgroup is added: {0}.",
                             say("its stages would not fit in shared memory beside the other buffers")));
    }
    order_blocks(lowering);
    generate(lowering);
}

}  // namespace warpglass
