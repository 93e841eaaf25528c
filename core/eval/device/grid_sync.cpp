#include <algorithm>
#include <set>

#include "core/eval/device/control.h"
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

// Puts before `after` what it needs of `before`, or refuses.
void carry_over(const tile::Block& before, tile::Block& after, Span sync) {
    const std::set<const Buffer*> needed = storage_used(after);
    for (auto earlier = before.rbegin(); earlier != before.rend(); ++earlier) {
        const Var bound = tile::variable_bound_by(*earlier);
        std::string name = bound && uses_variable(after, bound) ? bound->name : "";
        for (const Buffer* buffer : storage_used({*earlier})) {
            name = buffer->scope != Scope::global && needed.contains(buffer) ? buffer->name : name;
        }
        if (!name.empty() && !is_repeatable(*earlier)) {
            refuse(Code::unsupported, sync,
                   say("`T.sync_grid` ends one launch and starts another, which `{0}` does not survive. Pass "
                       "it through `T.alloc_global`, or use another buffer after the sync.",
                       name));
        }
        if (!name.empty()) {
            after.insert(after.begin(), *earlier);
        }
    }
}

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

std::vector<tile::Kernel> split_at_grid_syncs(tile::Kernel kernel) {
    std::vector<tile::Kernel> parts;
    while (true) {
        tile::Block rest = std::exchange(kernel.body, {});
        const auto sync = std::find_if(rest.begin(), rest.end(), is_grid_sync);
        tile::Kernel& part = parts.emplace_back(kernel);
        part.body.assign(std::make_move_iterator(rest.begin()), std::make_move_iterator(sync));
        if (sync != rest.end() || parts.size() > 1) {
            const std::set<const Buffer*> used = storage_used(part.body);
            std::erase_if(part.buffers,
                          [&](const BufferRef& buffer) { return !used.contains(storage_of(buffer).get()); });
        }
        if (sync == rest.end()) {
            return parts;
        }
        kernel.body.assign(std::make_move_iterator(sync + 1), std::make_move_iterator(rest.end()));
        carry_over(part.body, kernel.body, sync->span);
    }
}

}  // namespace warpglass::eval
