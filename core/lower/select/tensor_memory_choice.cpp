// Which tiles go to tensor memory. Afterwards such a buffer is only a tcgen05 multiply's accumulator or A, or
// one side of a copy or a fill by whole warpgroups.
//
// The author's own tiles stay there if all their uses allow it; else they all become fragments. A plain gemm
// gets a mirror of its accumulator there, which is copied in and out around the loops that only multiply into
// it.
#include <algorithm>
#include <iterator>
#include <tuple>

#include "core/ir/index.h"
#include "core/ir/tile_walk.h"
#include "core/isa/tensor_memory.h"
#include "core/lower/layouts/tensor_memory_layouts.h"
#include "core/lower/select/passes.h"
#include "core/lower/select/tcgen05_selection.h"
#include "core/lower/storage.h"

namespace warpglass {
namespace {

bool in_tensor_memory(const BufferRef& buffer) {
    return buffer->scope == Scope::tensor_memory;
}

// No room is kept for mirrors here, so such a gemm has all its tiles where tcgen05 takes them.
std::optional<Message> why_no_tcgen05_as_written(const tile::Kernel& kernel, const tile::Gemm& gemm,
                                                 ThreadRange threads) {
    if (!in_tensor_memory(gemm.c.buffer)) {
        return say("a gemm reads tensor memory only if it also accumulates there, and `{0}` is not",
                   gemm.c.buffer->name);
    }
    return why_no_tcgen05(kernel, gemm, threads);
}

std::optional<Message> obstacle_in(const tile::Kernel& kernel, const tile::Statement& statement,
                                   ThreadRange threads) {
    const auto* gemm = std::get_if<tile::Gemm>(&statement.node);
    const auto* copy = std::get_if<tile::Copy>(&statement.node);
    const auto* fill = std::get_if<tile::Fill>(&statement.node);
    std::vector<const tile::Region*> regions;
    if (gemm != nullptr) {
        regions = {&gemm->a, &gemm->b, &gemm->c};
    } else if (copy != nullptr && !copy->barrier) {
        regions = {&copy->source, &copy->target};
    } else if (fill != nullptr) {
        regions = {&fill->target};
    }
    std::erase_if(regions, [](const tile::Region* region) { return !in_tensor_memory(region->buffer); });
    const bool is_parallel = is_one_of<tile::Parallel>(statement);
    size_t explained = regions.size();
    for (const tile::Access& access :
         is_parallel ? tile::all_accesses({statement}) : tile::own_accesses(statement)) {
        if (in_tensor_memory(access.buffer) && explained-- == 0) {
            return say(
                "only T.copy, T.fill and a gemm reach tensor memory, and line {0} uses `{1}` otherwise",
                statement.span.line, access.buffer->name);
        }
    }
    if (gemm != nullptr && !regions.empty()) {
        return why_no_tcgen05_as_written(kernel, *gemm, threads);
    }
    for (const tile::Region* region : regions) {
        if (std::optional<Message> reason = why_no_move(*region, threads)) {
            return reason;
        }
    }
    return std::nullopt;
}

std::optional<Message> obstacle_to_authored(const tile::Kernel& kernel) {
    std::optional<Message> found;
    for (const BufferRef& buffer : kernel.buffers) {
        if (!found && in_tensor_memory(buffer)) {
            tile::Region matrix = tile::whole(buffer);
            std::fill_n(matrix.extents.begin(), std::max<ptrdiff_t>(std::ssize(matrix.extents) - 2, 0), 1);
            found = why_not_in_lanes(matrix);
        }
    }
    tile::for_each_block_statement(kernel.body, kernel.whole_block(),
                                   [&](const tile::Statement& statement, ThreadRange threads) {
                                       found = found ? found : obstacle_in(kernel, statement, threads);
                                   });
    if (!found && packed_columns(kernel) > tensor_memory_columns) {
        return too_many_columns(packed_columns(kernel));
    }
    return found;
}

void make_fragments(tile::Kernel& kernel, const Context& context, const Message& reason) {
    std::map<BufferRef, BufferRef> mirrors;
    for (const BufferRef& buffer : kernel.buffers) {
        if (in_tensor_memory(buffer)) {
            Buffer mirror = *buffer;
            mirror.scope = Scope::fragment;
            mirror.alias_of = buffer->alias_of ? mirrors.at(buffer->alias_of) : nullptr;
            mirrors[buffer] = std::make_shared<const Buffer>(std::move(mirror));
            context.remarks.report(
                {Severity::note, Code::slow_path, buffer->span,
                 say("`{0}` is kept as a fragment, not in tensor memory: {1}.", buffer->name, reason)});
        }
    }
    tile::replace_buffers(kernel, mirrors);
}

class Promotion {
public:
    explicit Promotion(tile::Kernel& kernel) : kernel_(kernel) {}

    void visit(tile::Block& block, ThreadRange threads) {
        tile::Block result;
        for (tile::Statement& statement : block) {
            tile::Block after;
            if (auto* gemm = std::get_if<tile::Gemm>(&statement.node)) {
                move_gemm(*gemm, statement.span, threads, result, after);
            } else if (auto* role = std::get_if<tile::Role>(&statement.node)) {
                visit(role->body, role->threads);
            } else if (!tile::is_collective(statement)) {
                if (auto* loop = std::get_if<tile::For>(&statement.node)) {
                    move_accumulators(loop->body, threads, result, after);
                }
                for (tile::Block* child : tile::child_blocks(statement)) {
                    visit(*child, threads);
                }
            }
            result.push_back(std::move(statement));
            std::move(after.begin(), after.end(), std::back_inserter(result));
        }
        block = std::move(result);
    }

private:
    // Each group of threads has one mirror for each shape that it takes of a fragment.
    using Key = std::tuple<BufferRef, int, Shape, bool>;

    static tile::Statement copy(const tile::Region& source, const tile::Region& target, Span span) {
        return {tile::Copy{source, target}, span, "copy"};
    }

    // Puts the mirrors into `moved`, if there is room for those that are new.
    bool claim_mirrors(const tile::Gemm& gemm, ThreadRange threads, tile::Gemm& moved) {
        std::map<Key, BufferRef> added;
        int64_t columns = used_columns(kernel_);
        for (const auto& [own, mirror] : {std::pair(&gemm.c, &moved.c), std::pair(&gemm.a, &moved.a)}) {
            const Key key{own->buffer, threads.first, mirror->extents, own == &gemm.a};
            if (mirrors_.contains(key)) {
                mirror->buffer = mirrors_.at(key);
            } else if (own->buffer != mirror->buffer) {
                added[key] = mirror->buffer;
                columns += columns_of(*mirror->buffer);
            }
        }
        if (columns > tensor_memory_columns) {
            return false;
        }
        for (const BufferRef& buffer : {moved.c.buffer, moved.a.buffer}) {
            if (std::ranges::any_of(added, [&](const auto& entry) { return entry.second == buffer; })) {
                kernel_.buffers.push_back(buffer);
            }
        }
        mirrors_.merge(added);
        return true;
    }

    void move_gemm(tile::Gemm& gemm, Span span, ThreadRange threads, tile::Block& before,
                   tile::Block& after) {
        tile::Gemm moved = moved_to_tensor_memory(gemm);
        if (why_not_moved(kernel_, gemm, threads) || !claim_mirrors(gemm, threads, moved)) {
            arrive_by_thread(gemm, span, threads, after);
            return;
        }
        if (moved.a.buffer != gemm.a.buffer) {
            before.push_back(copy(gemm.a, moved.a, span));
            moved.deferred = false;
        }
        if (moved.c.buffer != gemm.c.buffer) {
            if (!is_constant(gemm.clear, 1)) {
                before.push_back(copy(gemm.c, moved.c, span));
            }
            after.push_back(copy(moved.c, gemm.c, span));
            moved.deferred = false;
        }
        gemm = std::move(moved);
    }

    // Other instructions have no commit, so one thread arrives when all have multiplied.
    void arrive_by_thread(tile::Gemm& gemm, Span span, ThreadRange threads, tile::Block& after) const {
        if (gemm.barrier) {
            after.push_back({tile::SyncThreads{}, span});
            after.push_back({tile::If{equal(use(kernel_.thread_index), threads.first),
                                      {{tile::BarrierArrive{*gemm.barrier}, span}}},
                             span});
            gemm.barrier.reset();
            gemm.deferred = false;
        }
    }

    bool only_accumulates(const tile::Block& body, const BufferRef& fragment, ThreadRange threads) const {
        const std::vector<tile::Access> accesses = tile::all_accesses(body);
        auto uses = std::ranges::count_if(accesses, [&](const tile::Access& access) {
            return storage_of(access.buffer) == storage_of(fragment);
        });
        tile::for_each_block_statement(body, threads, [&](const tile::Statement& statement, ThreadRange own) {
            const auto* gemm = std::get_if<tile::Gemm>(&statement.node);
            const bool accumulates = gemm != nullptr && gemm->c.buffer == fragment && is_whole(gemm->c) &&
                                     own == threads && !why_not_moved(kernel_, *gemm, threads);
            uses -= accumulates ? 1 : 0;
        });
        return uses == 0;
    }

    void move_accumulators(tile::Block& body, ThreadRange threads, tile::Block& before, tile::Block& after) {
        tile::for_each_statement(body, [&](const tile::Statement& first) {
            const auto* gemm = std::get_if<tile::Gemm>(&first.node);
            if (gemm == nullptr || gemm->c.buffer->scope != Scope::fragment ||
                !only_accumulates(body, gemm->c.buffer, threads)) {
                return;
            }
            const tile::Region own = gemm->c;
            tile::Gemm moved = moved_to_tensor_memory(*gemm);
            bool fits = true;
            tile::for_each_statement(body, [&](const tile::Statement& statement) {
                const auto* other = std::get_if<tile::Gemm>(&statement.node);
                if (other != nullptr && other->c.buffer == own.buffer) {
                    moved = moved_to_tensor_memory(*other);
                    fits = fits && claim_mirrors(*other, threads, moved);
                }
            });
            if (!fits) {
                return;
            }
            before.push_back(copy(own, moved.c, first.span));
            after.push_back(copy(moved.c, own, first.span));
            tile::change_each_statement(body, [&](tile::Statement& statement) {
                if (auto* other = std::get_if<tile::Gemm>(&statement.node);
                    other != nullptr && other->c.buffer == own.buffer) {
                    other->c = moved.c;
                    other->deferred = false;
                }
            });
        });
    }

    tile::Kernel& kernel_;
    std::map<Key, BufferRef> mirrors_;
};

}  // namespace

tile::Kernel choose_tensor_memory(tile::Kernel kernel, const Context& context) {
    if (!context.target.has_tcgen05) {
        return kernel;
    }
    if (const std::optional<Message> reason = obstacle_to_authored(kernel)) {
        make_fragments(kernel, context, *reason);
    }
    Promotion(kernel).visit(kernel.body, kernel.whole_block());
    return kernel;
}

}  // namespace warpglass
