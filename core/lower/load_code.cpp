#include "core/lower/load_code.h"

#include <algorithm>
#include <numeric>

#include "core/ir/bounds.h"
#include "core/ir/index.h"
#include "core/lower/addressing.h"
#include "core/lower/path_record.h"

namespace warpglass {
namespace {

constexpr int most_unrolled_copies = 32;

int index_of_map(Lowering& lowering, const thread::TensorMap& wanted) {
    auto& maps = lowering.kernel.tensor_maps;
    auto found = std::find_if(maps.begin(), maps.end(), [&](const thread::TensorMap& map) {
        return map.tensor == wanted.tensor && map.box == wanted.box &&
               map.swizzle_bytes == wanted.swizzle_bytes;
    });
    found = found == maps.end() ? maps.insert(found, wanted) : found;
    return static_cast<int>(found - maps.begin());
}

// Without a barrier it is a store, given as the load that would undo it.
thread::Block box_copies(const Site& site, const Iteration& bindings, const tile::Copy& copy,
                         const LoadPlan& plan, const std::optional<thread::Address>& barrier,
                         bool multicast = false) {
    const ScalarCode code(site, bindings);
    thread::TensorMap map{copy.source.buffer, Shape(copy.source.extents.size(), 1),
                          site.lowering.storage.at(copy.target.buffer).memory->swizzle_bytes()};
    std::vector<Expr> from = copy.source.offsets;
    std::vector<Expr> to = copy.target.offsets;
    std::vector<Var> boxes;
    for (size_t axis = 0, paired = 0; axis < to.size(); ++axis) {
        if (copy.target.extents[axis] == 1) {
            continue;
        }
        while (copy.source.extents[paired] == 1) {
            ++paired;
        }
        const int64_t box = axis + 1 == to.size()   ? plan.box_columns
                            : axis + 2 == to.size() ? plan.box_rows
                                                    : 1;
        boxes.push_back(make_index("box", copy.target.extents[axis] / box));
        to[axis] = to[axis] + use(boxes.back()) * box;
        from[paired] = from[paired] + use(boxes.back()) * box;
        map.box[paired++] = box;
    }
    for (Expr& coordinate : from) {
        coordinate = code.value(as_coordinate(coordinate));
    }
    const thread::Address start = unswizzled_address_of(site.lowering, copy.target.buffer, to);
    thread::Block body{site.at(thread::TensorCopy{index_of_map(site.lowering, map),
                                                  from,
                                                  {start.buffer, code.value(start.index)},
                                                  barrier,
                                                  multicast})};
    for (auto box = boxes.rbegin(); box != boxes.rend(); ++box) {
        body = site.repeat(*box, std::move(body), (*box)->bounds.high < most_unrolled_copies);
    }
    return body;
}

thread::Statement expect_bytes(const Site& site, const tile::Region& target, const thread::Address& barrier,
                               bool arrives) {
    const int64_t bytes = element_count(target.extents) * storage_bits(target.buffer->dtype) / 8;
    return site.at(thread::MbarrierArrive{barrier, static_cast<int>(bytes), arrives});
}

}  // namespace

// An offset beyond 32 bits is outside any tensor that has a map, and must stay outside.
Expr as_coordinate(const Expr& offset) {
    if (offset->dtype == DType::int32 || fits(offset->bounds, DType::int32)) {
        return cast(offset, DType::int32);
    }
    const Expr far = integer(max_dynamic_size, DType::int64);
    const Expr capped = binary(Op::minimum, cast(offset, DType::int64), far);
    return cast(binary(Op::maximum, capped, operation(Op::negate, {far})), DType::int32);
}

thread::Block issue_cp_async(const Site& site, const Iteration& bindings, const tile::Copy& copy,
                             const LoadPlan& plan) {
    const tile::Parallel loop = loop_over(copy.target);
    std::vector<int> order(loop.variables.size());
    std::iota(order.begin(), order.end(), 0);
    const int run = plan.bytes * 8 / storage_bits(copy.target.buffer->dtype);
    const Partition partition = flat_partition(loop, order, site.threads, run);
    return site.on_threads({site.threads.first, partition.layout.thread_count()}, [&](const Expr& thread) {
        const Var piece = make_index("piece", partition.layout.slot_count() / run);
        Iteration iteration = iteration_of(partition, loop, thread, use(piece) * run);
        iteration.values.insert(iteration.values.end(), bindings.values.begin(), bindings.values.end());
        const ScalarCode code(site, iteration);
        const tile::Access source{copy.source.buffer, indices_in(copy.source, loop)};
        const tile::Access target{copy.target.buffer, indices_in(copy.target, loop)};
        const thread::AsyncCopy one{code.address(target), code.address(source), plan.bytes,
                                    code.is_inside(source)};
        return site.repeat(piece, site.when(iteration.valid, {site.at(one)}),
                           piece->bounds.high < most_unrolled_copies);
    });
}

thread::Block issue_tma(const Site& site, const Iteration& bindings, const tile::Copy& copy,
                        const LoadPlan& plan, const thread::Address& barrier, bool arrives) {
    thread::Block code{expect_bytes(site, copy.target, barrier, arrives)};
    append(code, box_copies(site, bindings, copy, plan, barrier));
    return site.on_first_thread(std::move(code));
}

// Each block's barrier expects the whole tile, whoever loads it.
thread::Block issue_multicast(const Site& site, const tile::Copy& copy, const thread::Address& barrier) {
    const Share share = plan_share(site.lowering, copy, site.lowering.kernel.cluster_rank).value();
    thread::Block code{expect_bytes(site, copy.target, barrier, true)};
    append(code, box_copies(site, {}, share.copy, share.plan, barrier, true));
    return site.on_first_thread(std::move(code));
}

thread::Block issue_store(const Site& site, const tile::Copy& copy, const LoadPlan& plan) {
    thread::Block code = box_copies(site, {}, {copy.target, copy.source}, plan, std::nullopt);
    code.push_back(site.at(thread::Commit{thread::Queue::tensor_store}));
    return code;
}

LoadGroup::LoadGroup(const Site& site, const std::vector<const tile::Statement*>& copies, int stages)
    : site_(site), stages_(stages) {
    int arrivals = 0;
    for (const tile::Statement* statement : copies) {
        members_.push_back({statement, plan_load(site.lowering, *statement)});
        arrivals += members_.back().plan.engine == LoadEngine::tma ? 1 : 0;
    }
    if (arrivals == 0) {
        return;
    }
    const std::string& name = std::get<tile::Copy>(copies.front()->node).target.buffer->name;
    barriers_ = site.new_barriers(name + "_loaded", std::vector<int>(stages, arrivals));
    if (site.in_loop || site.lowering.is_persistent()) {
        phases_ = make_buffer(name + "_phases", DType::int32, Scope::local, {1});
        site.prologue.declarations.push_back(site.at(thread::Declare{phases_}));
        site.prologue.declarations.push_back(site.at(thread::Store{{phases_, integer(0)}, integer(0)}));
    }
}

bool LoadGroup::uses(LoadEngine engine) const {
    return std::any_of(members_.begin(), members_.end(),
                       [&](const Member& member) { return member.plan.engine == engine; });
}

bool LoadGroup::uses_only_tma() const {
    return !uses(LoadEngine::cp_async);
}

thread::Block LoadGroup::issue(const Iteration& bindings, const Expr& stage) const {
    thread::Block code;
    for (const auto& [statement, plan] : members_) {
        const auto& copy = std::get<tile::Copy>(statement->node);
        Site site = site_.at_statement(*statement);
        site.title = title_of(*statement);
        Expr& current = site.lowering.storage.at(copy.target.buffer).stage;
        const Expr before = std::exchange(current, stages_ > 1 ? stage : current);
        code.push_back(
            site.as_step(plan.engine == LoadEngine::tma
                             ? issue_tma(site, bindings, copy, plan, {barriers_, simplify(stage)}, true)
                             : issue_cp_async(site, bindings, copy, plan)));
        current = before;
    }
    return code;
}

thread::Block LoadGroup::commit() const {
    return uses(LoadEngine::cp_async) ? thread::Block{site_.at(thread::Commit{thread::Queue::cp_async})}
                                      : thread::Block{};
}

thread::Block LoadGroup::wait(const Expr& stage, const Expr& uses) const {
    thread::Block body;
    if (!uses_only_tma()) {
        body.push_back(site_.at(thread::Wait{thread::Queue::cp_async, std::max(stages_ - 2, 0)}));
    }
    if (phases_) {
        const Expr phases = load(phases_, {integer(0)});
        body.push_back(site_.at(
            thread::MbarrierWait{{barriers_, stage}, simplify(binary(Op::shift_right, phases, stage) % 2)}));
        body.push_back(site_.at(thread::Store{
            {phases_, integer(0)}, binary(Op::bit_xor, phases, binary(Op::shift_left, integer(1), stage))}));
    } else if (barriers_) {
        body.push_back(site_.at(thread::MbarrierWait{{barriers_, stage}, simplify(uses % 2)}));
    }
    return {site_.at(thread::Step{"wait for the loads", std::move(body)})};
}

void LoadGroup::record_path() const {
    const thread::Block steps = issue({}, integer(0));
    for (size_t at = 0; at < members_.size(); ++at) {
        const auto& [statement, plan] = members_[at];
        record_operation(site_, *statement, [&, &plan = plan, &statement = statement](const Site& site) {
            record_load(site, *statement, plan, stages_);
            return thread::Block{steps[at]};
        });
    }
}

}  // namespace warpglass
