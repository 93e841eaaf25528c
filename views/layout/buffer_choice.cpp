#include "views/layout/buffer_choice.h"

#include <algorithm>
#include <map>

#include "core/driver/foreign.h"
#include "core/ir/tile_walk.h"

namespace warpglass::views {
namespace {

int interestOf(const Report& report, const BufferEntry& entry) {
    if (entry.role == BufferRole::metadata) {
        return 5;
    }
    if (report.foreign && entry.role != BufferRole::declared) {
        return 4;
    }
    if (report.foreign &&
        std::ranges::any_of(report.foreign->first_block.buffers, [&](const TracedBuffer& one) {
            return one.buffer == entry.buffer && one.accesses.empty();
        })) {
        return -1;
    }
    const bool accumulates = std::any_of(report.path.begin(), report.path.end(), [&](const PathStep& step) {
        return step.tiling && step.tiling->c == entry.name;
    });
    if (accumulates) {
        return 4;
    }
    if (is_sub_byte(entry.dtype)) {
        return entry.scope == Scope::global ? 2 : 3;
    }
    return entry.scope == Scope::shared || entry.scope == Scope::fragment ? 1 : 0;
}

std::vector<tile::Access> accessesOnLine(const tile::Program& program, int line) {
    std::vector<tile::Access> accesses;
    for (const tile::Kernel& kernel : program.kernels) {
        tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
            if (statement.span.line != line) {
                return;
            }
            const auto* loop = std::get_if<tile::Parallel>(&statement.node);
            for (tile::Access& access :
                 loop != nullptr ? tile::all_accesses(loop->body) : tile::own_accesses(statement)) {
                accesses.push_back(std::move(access));
            }
        });
    }
    return accesses;
}

std::vector<tile::Access> tracedOnLine(const TracedBlock& block, int line) {
    std::vector<tile::Access> accesses;
    for (const TracedBuffer& traced : block.buffers) {
        for (const AccessTrace& access : traced.accesses) {
            if (access.span.line == line) {
                accesses.push_back({.buffer = traced.buffer, .writes = access.kind != AccessKind::read});
            }
        }
    }
    return accesses;
}

}  // namespace

std::string firstBuffer(const Report& report, const std::vector<BufferEntry>& entries) {
    const auto best =
        std::max_element(entries.begin(), entries.end(), [&](const auto& left, const auto& right) {
            return interestOf(report, left) < interestOf(report, right);
        });
    return best == entries.end() ? "" : best->name;
}

std::vector<std::string> buffersOnLine(const Report& report, const std::vector<BufferEntry>& entries,
                                       int line) {
    if (!report.program || line == 0) {
        return {};
    }
    const std::vector<tile::Access> accesses = report.foreign
                                                   ? tracedOnLine(report.foreign->first_block, line)
                                                   : accessesOnLine(*report.program, line);
    std::multimap<int, std::string> ranked;
    for (const BufferEntry& entry : entries) {
        const int scopeRank =
            entry.scope == Scope::global || (entry.role != BufferRole::declared && !report.foreign) ? 2 : 0;
        // PTX does not say where a variable is declared.
        if (entry.span.line == line && !(report.foreign && entry.role == BufferRole::declared)) {
            ranked.emplace(scopeRank, entry.name);
        }
        for (const tile::Access& access : accesses) {
            if (access.buffer == entry.buffer) {
                ranked.emplace(scopeRank + (access.writes ? 0 : 1), entry.name);
            }
        }
    }
    std::vector<std::string> names;
    for (const auto& [rank, name] : ranked) {
        names.push_back(name);
    }
    return names;
}

}  // namespace warpglass::views
