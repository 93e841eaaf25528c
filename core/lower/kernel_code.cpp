#include "core/lower/kernel_code.h"

#include <utility>

#include "core/ir/index.h"
#include "core/ir/tile_walk.h"
#include "core/lower/block_code.h"
#include "core/lower/feed_code.h"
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

}  // namespace

void generate_kernel(Lowering& lowering) {
    Prologue prologue;
    const Site site{.lowering = lowering,
                    .prologue = prologue,
                    .threads = lowering.whole_block(),
                    .span = lowering.source.span};
    declare_buffers(site);
    tile::for_each_statement(lowering.source.body, [&](const tile::Statement& statement) {
        if (const auto* named = std::get_if<tile::NamedBarrier>(&statement.node)) {
            for (int64_t number = named->number->bounds.low; number <= named->number->bounds.high; ++number) {
                lowering.authors_barriers.insert(static_cast<int>(number));
            }
        }
    });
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

}  // namespace warpglass
