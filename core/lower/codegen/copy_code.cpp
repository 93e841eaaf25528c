#include <algorithm>
#include <numeric>

#include "core/analysis/ranges.h"
#include "core/ir/index.h"
#include "core/lower/codegen/path_record.h"
#include "core/lower/codegen/scalar_code.h"
#include "core/lower/codegen/statement_code.h"
#include "core/lower/select/copy_selection.h"

namespace warpglass {
namespace {

constexpr int most_unrolled_copies = 32;

int index_of_map(std::vector<thread::TensorMap>& maps, const thread::TensorMap& wanted) {
    auto found = std::ranges::find_if(maps, [&](const thread::TensorMap& map) {
        return map.tensor == wanted.tensor && map.box == wanted.box &&
               map.swizzle_bytes == wanted.swizzle_bytes;
    });
    found = found == maps.end() ? maps.insert(found, wanted) : found;
    return static_cast<int>(found - maps.begin());
}

// `copy` says which way it goes, and gets each box's place.
thread::Block box_copies(const Site& site, const tile::Region& global, const tile::Region& shared,
                         const CopyPlan& plan, thread::TensorCopy copy) {
    const ScalarCode code(site);
    thread::TensorMap map{global.buffer, Shape(global.extents.size(), 1),
                          site.storage(shared.buffer).memory->swizzle_bytes()};
    std::vector<Expr> from = global.offsets;
    std::vector<Expr> to = shared.offsets;
    std::vector<Var> boxes;
    for (size_t axis = 0, paired = 0; axis < to.size(); ++axis) {
        if (shared.extents[axis] == 1) {
            continue;
        }
        while (global.extents[paired] == 1) {
            ++paired;
        }
        const int64_t box = axis + 1 == to.size()   ? plan.box_columns
                            : axis + 2 == to.size() ? plan.box_rows
                                                    : 1;
        boxes.push_back(make_index("box", shared.extents[axis] / box));
        to[axis] = to[axis] + use(boxes.back()) * box;
        from[paired] = from[paired] + use(boxes.back()) * box;
        map.box[paired++] = box;
    }
    for (const Expr& coordinate : from) {
        copy.coordinates.push_back(code.value(as_coordinate(coordinate)));
    }
    copy.map = index_of_map(site.code.kernel.tensor_maps, map);
    copy.shared = site.address(shared.buffer, unswizzled_position_of(site.kernel(), shared.buffer, to));
    copy.shared.index = code.value(copy.shared.index);
    thread::Block body{site.at(std::move(copy))};
    for (auto box = boxes.rbegin(); box != boxes.rend(); ++box) {
        body = site.repeat(*box, std::move(body), (*box)->bounds.high < most_unrolled_copies);
    }
    return body;
}

// Each block's barrier expects the whole tile, whoever loads it.
thread::Block load_by_tma(const Site& site, const tile::AsyncCopy& copy, const thread::Address& barrier,
                          bool arrives) {
    const int64_t bytes = element_count(copy.target.extents) * storage_bits(copy.target.buffer->dtype) / 8 *
                          (copy.multicast ? site.kernel().cluster_size : 1);
    thread::Block code{site.at(thread::MbarrierArrive{barrier, static_cast<int>(bytes), arrives})};
    append(code, box_copies(site, copy.source, copy.target, copy.plan,
                            {.barrier = barrier, .multicast = copy.multicast}));
    return site.as_step(site.on_first_thread(std::move(code)));
}

// For one thread, which commits it as a group.
thread::Block store_by_tma(const Site& site, const tile::Region& source, const tile::Region& target,
                           const CopyPlan& plan, bool adds = false) {
    thread::Block code = box_copies(site, target, source, plan, {.adds = adds});
    code.push_back(site.at(thread::Commit{thread::Queue::tensor_store}));
    return code;
}

thread::Block load_by_cp_async(const Site& site, const tile::AsyncCopy& copy) {
    const tile::Parallel loop = loop_over(copy.target);
    std::vector<int> order(loop.variables.size());
    std::iota(order.begin(), order.end(), 0);
    const int run = copy.plan.bytes * 8 / storage_bits(copy.target.buffer->dtype);
    const Partition partition = flat_partition(loop, order, site.threads, run);
    return site.as_step(
        site.on_threads({site.threads.first, partition.layout.thread_count()}, [&](const Expr& thread) {
            const Var piece = make_index("piece", partition.layout.slot_count() / run);
            const Iteration iteration = iteration_of(partition, loop, thread, use(piece) * run);
            const ScalarCode code(site, iteration);
            const tile::Access source{copy.source.buffer, indices_in(copy.source, loop)};
            const tile::Access target{copy.target.buffer, indices_in(copy.target, loop)};
            const thread::AsyncCopy one{code.address(target), code.address(source), copy.plan.bytes,
                                        code.is_inside(source)};
            return site.repeat(piece, site.when(iteration.valid, {site.at(one)}),
                               piece->bounds.high < most_unrolled_copies);
        }));
}

// A barrier under a branch on the thread's number would make ptxas give up its uniform registers.
thread::Block sync_bands(const Site& site, int bands) {
    thread::Block code;
    for (int band = bands - 1; band >= 0; --band) {
        const int size = site.threads.count / bands;
        code = site.when(band == bands - 1
                             ? boolean(true)
                             : simplify(less(site.warpgroup(), (band + 1) * size / warpgroup_size)),
                         thread::barrier_for({band * size, size}, site.span), std::move(code));
    }
    return code;
}

}  // namespace

thread::Block lower_copy(const Site& site, const tile::Copy& copy) {
    const tile::AsyncCopy load{copy.source, copy.target, copy.plan};
    thread::Block code;
    if (copy.plan.method == CopyMethod::tma && copy.barrier) {
        return load_by_tma(site, load, ScalarCode(site).barrier(*copy.barrier), false);
    }
    if (copy.plan.method == CopyMethod::tma) {
        code = store_by_tma(site, copy.source, copy.target, copy.plan);
        code.push_back(site.at(thread::Wait{thread::Queue::tensor_store, 0}));
        return site.as_step(site.on_first_thread(std::move(code)));
    }
    if (copy.plan.method == CopyMethod::threads) {
        code = site.as_step(lower_loop(site, loop_of(copy)));
        record_width(site, copy, code);
    } else {
        code = load_by_cp_async(site, load);
        if (copy.deferred) {
            return code;
        }
        code.push_back(site.at(thread::Commit{thread::Queue::cp_async}));
        append(code, site.as_step({site.at(thread::Wait{thread::Queue::cp_async, 0})}));
    }
    // Without TMA the data has landed before any thread goes on, so the author's arrival cannot come too
    // early.
    append(code, copy.barrier ? thread::barrier_for(site.threads, site.span) : thread::Block{});
    return code;
}

thread::Block lower_peer_copy(const Site& site, const tile::PeerCopy& copy) {
    const ScalarCode scalars(site);
    const Var peer = std::make_shared<const Variable>(Variable{"peer", DType::int32, range_of(DType::int32)});
    thread::Block code{site.at(thread::Let{peer, scalars.value(cast(copy.peer, DType::int32))})};
    append(code, lower_loop(site, loop_of(tile::Copy{.source = copy.source,
                                                     .target = copy.target,
                                                     .distribution = copy.distribution})));
    const auto redirect = [&](auto* store) {
        if (store != nullptr && store->target.buffer == site.lowered(copy.target.buffer)) {
            store->peer = use(peer);
        }
    };
    walk_statements(code, [&](thread::Statement& statement) {
        redirect(std::get_if<thread::Store>(&statement.node));
        redirect(std::get_if<thread::Move>(&statement.node));
    });
    site.code.context.remarks.explain(site.step,
                                      say("The threads store into the other block's shared memory."));
    code = site.as_step(std::move(code));
    if (copy.barrier) {
        append(code, thread::barrier_for(site.threads, site.span));
        append(code, site.as_step(site.on_first_thread({site.at(thread::MbarrierArrive{
                         .barrier = scalars.barrier(*copy.barrier), .peer = use(peer)})})));
    }
    return code;
}

thread::Block lower_async_copy(Site site, const tile::AsyncCopy& copy) {
    const tile::Ring& ring = site.kernel().rings[copy.ring];
    if (copy.stage) {
        site.stages[copy.target.buffer] = copy.stage;
    }
    if (copy.plan.method == CopyMethod::cp_async) {
        return load_by_cp_async(site, copy);
    }
    return load_by_tma(site, copy,
                       {site.lowered(ring.full),
                        ring.stages > 1 ? simplify(site.stages.at(copy.target.buffer)) : integer(0)},
                       true);
}

thread::Block lower_async_store(const Site& site, const tile::AsyncStore& store) {
    const Shape& extents = store.source.extents;
    const tile::Region slot{
        store.staging, {integer(store.slot), integer(0), integer(0)}, {1, extents[0], extents[1]}};
    thread::Block code = lower_loop(
        site,
        loop_of(tile::Copy{.source = store.source, .target = slot, .distribution = {store.source.buffer}}));
    append(code, sync_bands(site, store.bands));
    const int band_threads = site.threads.count / store.bands;
    const auto [source, target] = band_of(store, site.thread_index() / band_threads);
    append(code, site.when(simplify(equal(site.thread_index() % band_threads, 0)),
                           store_by_tma(site, source, target, store.plan, store.adds)));
    return site.as_step(std::move(code));
}

thread::Block lower_wait(const Site& site, const tile::WaitForStores& wait) {
    thread::Block code{site.at(thread::Wait{thread::Queue::tensor_store, wait.pending})};
    append(code, sync_bands(site, wait.bands));
    return site.as_step(std::move(code), "wait for the stores");
}

thread::Block lower_conversion(const Site& site, const tile::ConvertLayout& conversion) {
    const auto& [source, target, distribution] = conversion;
    const std::optional<RegisterLayout>& from = site.storage(source.buffer).registers;
    const std::optional<RegisterLayout>& to = site.storage(target.buffer).registers;
    const std::string title = "layout conversion: " + (from ? source : target).buffer->name;
    if (!from || !to) {
        return site.as_step(
            lower_loop(site,
                       loop_of(tile::Copy{.source = source, .target = target, .distribution = distribution})),
            title);
    }
    // One side is a whole fragment, and the other a part with the same owners.
    const RegisterLayout& smaller = is_whole(target) ? *to : *from;
    const Var slot = make_index("slot", smaller.slot_count());
    const auto slot_in = [&](const tile::Region& region, const RegisterLayout& layout) {
        std::vector<Expr> element = coordinates_of(smaller, integer(0), use(slot));
        std::ranges::transform(element, region.offsets, element.begin(),
                               [](const Expr& index, const Expr& offset) { return index + offset; });
        return simplify(&layout == &smaller ? use(slot) : slot_of(layout, element));
    };
    const Expr value =
        cast(load(site.lowered(source.buffer), {slot_in(source, *from)}), target.buffer->dtype);
    return site.as_step(
        site.repeat(slot,
                    {site.at(thread::Store{{site.lowered(target.buffer), slot_in(target, *to)}, value})}),
        title);
}

}  // namespace warpglass
