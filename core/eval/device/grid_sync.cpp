#include <algorithm>
#include <set>

#include "core/analysis/ranges.h"
#include "core/analysis/uniformity.h"
#include "core/eval/device/control.h"
#include "core/ir/index.h"
#include "core/ir/tile_walk.h"

namespace warpglass::eval {
namespace {

bool is_grid_sync(const tile::Statement& statement) {
    return statement.operation == grid_sync_marker;
}

std::set<const Buffer*> storage_used(const tile::Block& block) {
    std::set<const Buffer*> used;
    for (const tile::Access& access : tile::all_accesses(block)) {
        used.insert(storage_of(access.buffer).get());
    }
    tile::for_each_statement(block, [&](const tile::Statement& statement) {
        if (const auto* wait = std::get_if<tile::BarrierWait>(&statement.node)) {
            used.insert(wait->barrier.barriers.get());
        } else if (const auto* arrive = std::get_if<tile::BarrierArrive>(&statement.node)) {
            used.insert(arrive->barrier.barriers.get());
        } else if (const auto* copy = std::get_if<tile::Copy>(&statement.node);
                   copy != nullptr && copy->barrier) {
            used.insert(copy->barrier->barriers.get());
        } else if (const auto* sent = std::get_if<tile::PeerCopy>(&statement.node);
                   sent != nullptr && sent->barrier) {
            used.insert(sent->barrier->barriers.get());
        } else if (const tile::Gemm* gemm = tile::gemm_of(statement); gemm != nullptr && gemm->barrier) {
            used.insert(gemm->barrier->barriers.get());
        }
    });
    return used;
}

bool uses_variable(const tile::Block& block, const Var& variable) {
    bool found = false;
    tile::for_each_statement(block, [&](const tile::Statement& statement) {
        tile::for_each_expr(statement,
                            [&](const Expr& expr) { found = found || depends_on(expr, variable); });
    });
    return found;
}

// A binding, or a thread's own store, that reads no memory gives the same when it is run again.
bool is_repeatable(const tile::Statement& statement) {
    const std::vector<tile::Access> accesses = tile::own_accesses(statement);
    return (std::holds_alternative<tile::Let>(statement.node) ||
            std::holds_alternative<tile::Store>(statement.node)) &&
           std::all_of(accesses.begin(), accesses.end(), [](const tile::Access& access) {
               return !access.reads && access.buffer->scope == Scope::local;
           });
}

// Whether the first statement that uses the buffer gives all of it new values.
bool starts_by_overwriting(const tile::Block& block, const BufferRef& buffer) {
    const auto first = std::ranges::find_if(block, [&](const tile::Statement& statement) {
        return tile::count_accesses({statement}, buffer) > 0;
    });
    if (first == block.end() || !is_one_of<tile::Copy, tile::Fill>(*first) || tile::reads({*first}, buffer)) {
        return false;
    }
    const auto* copy = std::get_if<tile::Copy>(&first->node);
    const tile::Region& target = copy != nullptr ? copy->target : std::get<tile::Fill>(first->node).target;
    return target.buffer == buffer && is_whole(target);
}

bool sends_to_peers(const tile::Block& block) {
    return tile::any_statement(
        block, [](const tile::Statement& statement) { return is_one_of<tile::PeerCopy>(statement); });
}

// Gives the launch after a sync what it needs of the one before: it runs again what reads no memory, and all
// else passes through a scratch tensor with a part for each block.
class Handover {
public:
    Handover(Interpreter& in, tile::Kernel& before, tile::Block& after, Span sync)
        : in_(in), before_(before), after_(after), sync_(sync), uniformity_(before) {}

    void carry() {
        const std::set<const Buffer*> needed = storage_used(after_);
        std::set<const Buffer*> changed;
        for (const tile::Statement& earlier : before_.body) {
            changed.merge(is_repeatable(earlier) ? std::set<const Buffer*>{} : storage_used({earlier}));
        }
        tile::Block zeroing;
        std::vector<BufferRef> kept;
        std::ranges::copy_if(before_.buffers, std::back_inserter(kept), [&](const BufferRef& buffer) {
            return needed.contains(buffer.get()) && changed.contains(buffer.get()) &&
                   !starts_by_overwriting(after_, buffer);
        });
        const bool keeps_shared = std::ranges::count(kept, Scope::shared, &Buffer::scope) > 0;
        if (keeps_shared) {
            order_with_other_writers();
        }
        for (const BufferRef& buffer : kept) {
            keep(buffer, zeroing);
        }
        if (keeps_shared && !zeroing.empty() && sends_to_peers(before_.body)) {
            zeroing.push_back({tile::SyncCluster{}, sync_});
        }
        for (auto earlier = before_.body.rbegin(); earlier != before_.body.rend(); ++earlier) {
            const Var bound = tile::variable_bound_by(*earlier);
            const auto* store = std::get_if<tile::Store>(&earlier->node);
            const Buffer* stored = store != nullptr ? storage_of(store->buffer).get() : nullptr;
            const bool is_used = bound && !is_one_of<tile::For>(*earlier) && uses_variable(after_, bound);
            if (is_repeatable(*earlier) &&
                (is_used || (needed.contains(stored) && !changed.contains(stored)))) {
                after_.insert(after_.begin(), *earlier);
            } else if (is_used) {
                keep(bound);
            }
        }
        before_.body.insert(before_.body.begin(), zeroing.begin(), zeroing.end());
        append(before_.body, std::move(saving_));
        if (!names_.empty()) {
            const Temporarily<Span> span(in_.span, sync_);
            in_.remark(Severity::note, Code::slow_path,
                       say("These pass through global memory to the next launch, and such a buffer starts as "
                           "zeros: {0}.",
                           join(names_)));
        }
    }

private:
    // What is on its way to shared memory lands before that is saved, and nothing is sent before it is
    // restored.
    void order_with_other_writers() {
        const auto is_in_flight = [](const tile::Statement& statement) {
            const auto* copy = std::get_if<tile::Copy>(&statement.node);
            return copy != nullptr && copy->deferred;
        };
        if (tile::any_statement(before_.body, is_in_flight)) {
            saving_.push_back({tile::Directive{tile::Directive::Kind::commit_copies}, sync_});
            saving_.push_back({tile::Directive{tile::Directive::Kind::wait_for_copies}, sync_});
            saving_.push_back({tile::SyncThreads{}, sync_});
        }
        if (sends_to_peers(before_.body)) {
            saving_.push_back({tile::SyncCluster{}, sync_});
        }
        if (sends_to_peers(after_)) {
            after_.insert(after_.begin(), {tile::SyncCluster{}, sync_});
        }
    }

    // With the leading indices of this block's, or this thread's, part.
    std::pair<BufferRef, std::vector<Expr>> scratch_for(const std::string& name, DType dtype,
                                                        const Shape& shape, bool per_thread) {
        Buffer tensor{.name = in_.builder->unique_name(name + "_kept"),
                      .dtype = dtype,
                      .scope = Scope::global,
                      .span = sync_};
        std::vector<Expr> indices;
        for (size_t axis = before_.grid.size(); axis-- > 0;) {
            if (axis == 0 || !is_constant(before_.grid.at(axis), 1)) {
                tensor.shape.push_back(before_.grid.at(axis));
                indices.push_back(use(before_.block_indices.at(axis)));
            }
        }
        if (per_thread) {
            tensor.shape.push_back(integer(before_.threads));
            indices.push_back(use(before_.thread_index));
        }
        std::ranges::transform(shape, std::back_inserter(tensor.shape),
                               [](int64_t extent) { return integer(extent); });
        names_.push_back("`" + name + "`");
        return {in_.builder->program.tensors.emplace_back(std::make_shared<Buffer>(std::move(tensor))),
                indices};
    }

    void keep(const Var& variable) {
        const auto [tensor, indices] =
            scratch_for(variable->name, variable->dtype, {}, !uniformity_.is_uniform(use(variable)));
        saving_.push_back({tile::Store{tensor, indices, use(variable)}, sync_});
        after_.insert(after_.begin(), {tile::Let{variable, load(tensor, indices)}, sync_});
    }

    void keep(const BufferRef& buffer, tile::Block& zeroing) {
        if (buffer->scope == Scope::barrier || buffer->scope == Scope::tensor_memory) {
            refuse(Code::unsupported, sync_,
                   say("`T.sync_grid` ends one launch and starts another, which `{0}` does not survive. Use "
                       "another one after the sync.",
                       buffer->name));
        }
        const Shape shape = static_shape(*buffer);
        const Expr zero = constant(0, buffer->dtype);
        const bool is_own = buffer->scope == Scope::local;
        const auto is_a_role_that_writes = [&](const tile::Statement& statement) {
            return is_one_of<tile::Role>(statement) && tile::writes({statement}, buffer);
        };
        const bool varies = is_own && (!uniformity_.is_uniform(load(buffer, tile::whole(buffer).offsets)) ||
                                       tile::any_statement(before_.body, is_a_role_that_writes));
        auto [tensor, indices] = scratch_for(buffer->name, buffer->dtype, shape, varies);
        if (is_own) {
            const auto kept = [&tensor = tensor, &indices = indices](const std::vector<Expr>& element) {
                std::vector<Expr> all = indices;
                append(all, element);
                return load(tensor, all);
            };
            zeroing.push_back(for_each_element(
                shape, [&](const auto& element) { return tile::Store{buffer, element, zero}; }));
            saving_.push_back(for_each_element(shape, [&](const auto& element) {
                return tile::Store{kept(element)->buffer, kept(element)->arguments, load(buffer, element)};
            }));
            after_.insert(after_.begin(), for_each_element(shape, [&](const auto& element) {
                              return tile::Store{buffer, element, kept(element)};
                          }));
            return;
        }
        tile::Region part{tensor, indices, Shape(indices.size(), 1)};
        append(part.offsets, tile::whole(buffer).offsets);
        append(part.extents, shape);
        if (!starts_by_overwriting(before_.body, buffer)) {
            zeroing.push_back({tile::Fill{tile::whole(buffer), zero}, sync_, "clear"});
        }
        saving_.push_back({tile::Copy{tile::whole(buffer), part}, sync_, "copy"});
        after_.insert(after_.begin(), {tile::Copy{part, tile::whole(buffer)}, sync_, "copy"});
    }

    tile::Statement for_each_element(
        const Shape& shape, const std::function<tile::Store(const std::vector<Expr>&)>& store) const {
        const int64_t count = element_count(shape);
        const Var position = make_index("element", count);
        std::vector<Expr> element;
        int64_t stride = count;
        for (const int64_t extent : shape) {
            stride /= extent;
            element.push_back(simplify(use(position) / stride % extent));
        }
        return {tile::For{.variable = position,
                          .start = integer(0),
                          .stop = integer(count),
                          .unrolled = true,
                          .body = {{store(element), sync_}}},
                sync_};
    }

    Interpreter& in_;
    tile::Kernel& before_;
    tile::Block& after_;
    Span sync_;
    Uniformity uniformity_;
    tile::Block saving_;
    std::vector<std::string> names_;
};

}  // namespace

void warn_of_grid_syncs(Interpreter& in) {
    const tile::Block& body = in.builder->kernel.body;
    const auto is_load = [](const tile::Statement& statement) {
        const auto* copy = std::get_if<tile::Copy>(&statement.node);
        return copy != nullptr && copy->source.buffer->scope == Scope::global &&
               copy->target.buffer->scope == Scope::shared;
    };
    const auto pipelines_loads = [&](const tile::Statement& statement) {
        const auto* loop = std::get_if<tile::For>(&statement.node);
        return loop != nullptr && loop->stages > 0 && tile::any_statement(loop->body, is_load);
    };
    const auto sync = std::ranges::find_if(body, is_grid_sync);
    if (sync != body.end() && in.builder->tilelang_specialises && target_of(in.options.arch).has_tma &&
        tile::any_statement(body, pipelines_loads)) {
        const Temporarily<Span> span(in.span, sync->span);
        in.warn_of_tilelang(
            say("TileLang gives the pipelined loads to a producer that misses this sync, which then "
                "does not wait for the grid. Set `TL_DISABLE_WARP_SPECIALIZED` in `pass_configs`."));
    }
}

std::vector<tile::Kernel> split_at_grid_syncs(Interpreter& in, tile::Kernel kernel) {
    std::vector<tile::Kernel> parts;
    for (tile::Block rest = std::exchange(kernel.body, {});;) {
        const auto sync = std::ranges::find_if(rest, is_grid_sync);
        tile::Kernel& part = parts.emplace_back(kernel);
        part.body.assign(std::make_move_iterator(rest.begin()), std::make_move_iterator(sync));
        if (sync == rest.end()) {
            break;
        }
        const Span place = sync->span;
        rest.erase(rest.begin(), sync + 1);
        Handover(in, part, rest, place).carry();
    }
    for (tile::Kernel& part : parts.size() > 1 ? std::span(parts) : std::span<tile::Kernel>()) {
        const std::set<const Buffer*> used = storage_used(part.body);
        std::erase_if(part.buffers,
                      [&](const BufferRef& buffer) { return !used.contains(storage_of(buffer).get()); });
    }
    return parts;
}

}  // namespace warpglass::eval
