#include "core/analysis/uniformity.h"

#include <algorithm>

#include "core/ir/tile_walk.h"

namespace warpglass {

namespace {

struct LocalAccess {
    BufferRef buffer;
    bool writes = false;
    ThreadRange threads;
};

void collect_local_accesses(const tile::Block& block, ThreadRange threads, std::vector<LocalAccess>& found) {
    for (const tile::Statement& statement : block) {
        for (const tile::Access& access : tile::own_accesses(statement)) {
            if (access.buffer->scope == Scope::local) {
                found.push_back({storage_of(access.buffer), access.writes, threads});
            }
        }
        const auto* role = std::get_if<tile::Role>(&statement.node);
        for (const tile::Block* child : tile::child_blocks(statement)) {
            collect_local_accesses(*child, role != nullptr ? role->threads : threads, found);
        }
    }
}

// What a role writes differs between its threads and the others that read it along with them.
void add_written_by_some(const tile::Kernel& kernel, std::set<const void*>& varying) {
    std::vector<LocalAccess> accesses;
    collect_local_accesses(kernel.body, {0, kernel.threads}, accesses);
    for (const LocalAccess& write : accesses) {
        const auto sees_both_kinds = [&](const LocalAccess& read) {
            return !read.writes && read.buffer == write.buffer && read.threads.count > write.threads.count;
        };
        if (write.writes && write.threads.count < kernel.threads &&
            std::any_of(accesses.begin(), accesses.end(), sees_both_kinds)) {
            varying.insert(write.buffer.get());
        }
    }
}

}  // namespace

Uniformity::Uniformity(const tile::Kernel& kernel) : varying_{kernel.thread_index.get()} {
    add_written_by_some(kernel, varying_);
    for (size_t known = 0; known != varying_.size();) {
        known = varying_.size();
        scan(kernel.body, false);
    }
}

bool Uniformity::is_uniform(const Expr& expr) const {
    if (varying_.contains(expr->variable.get()) ||
        (expr->buffer && varying_.contains(storage_of(expr->buffer).get()))) {
        return false;
    }
    return std::all_of(expr->arguments.begin(), expr->arguments.end(),
                       [&](const Expr& argument) { return is_uniform(argument); });
}

bool Uniformity::breaks_apart(const tile::Block& loop_body, bool divergent) const {
    return std::any_of(loop_body.begin(), loop_body.end(), [&](const tile::Statement& statement) {
        if (const auto* branch = std::get_if<tile::If>(&statement.node)) {
            const bool inside = divergent || !is_uniform(branch->condition);
            return breaks_apart(branch->then_body, inside) || breaks_apart(branch->else_body, inside);
        }
        return divergent && std::holds_alternative<tile::Break>(statement.node);
    });
}

bool Uniformity::diverges(const tile::Statement& statement) const {
    if (const auto* branch = std::get_if<tile::If>(&statement.node)) {
        return !is_uniform(branch->condition);
    }
    if (const auto* loop = std::get_if<tile::For>(&statement.node)) {
        return !is_uniform(loop->start) || !is_uniform(loop->stop) || breaks_apart(loop->body, false);
    }
    const auto* loop = std::get_if<tile::While>(&statement.node);
    return loop != nullptr && (!is_uniform(loop->condition) || breaks_apart(loop->body, false));
}

void Uniformity::scan(const tile::Block& block, bool divergent) {
    for (const tile::Statement& statement : block) {
        const auto& node = statement.node;
        bool varies =
            divergent || diverges(statement) || is_one_of<tile::Parallel, tile::WarpMultiply>(statement);
        for (const tile::Block* child : tile::child_blocks(statement)) {
            scan(*child, varies);
        }
        tile::for_each_expr(statement, [&](const Expr& expr) { varies = varies || !is_uniform(expr); });
        if (const auto* let = std::get_if<tile::Let>(&node); let != nullptr && !is_uniform(let->value)) {
            varying_.insert(let->variable.get());
        } else if (const auto* loop = std::get_if<tile::For>(&node); loop != nullptr && diverges(statement)) {
            varying_.insert(loop->variable.get());
        } else if (const auto* parallel = std::get_if<tile::Parallel>(&node)) {
            for (const Var& variable : parallel->variables) {
                varying_.insert(variable.get());
            }
        } else if (const auto* atomic = std::get_if<tile::Atomic>(&node);
                   atomic != nullptr && atomic->previous) {
            varying_.insert(atomic->previous.get());
        } else if (const auto* shuffle = std::get_if<tile::Shuffle>(&node)) {
            varying_.insert(shuffle->result.get());
        } else if (const auto* call = std::get_if<ForeignCall>(&node)) {
            varies = true;
            if (call->result) {
                varying_.insert(call->result.get());
            }
        }
        for (const tile::Access& access : tile::own_accesses(statement)) {
            if (access.writes && access.buffer->scope == Scope::local && varies) {
                varying_.insert(storage_of(access.buffer).get());
            }
        }
    }
}

}  // namespace warpglass
