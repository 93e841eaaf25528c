// The barrier pass that follows sees which buffers overlap, and orders them.
#include <algorithm>
#include <utility>

#include "core/analysis/uniformity.h"
#include "core/isa/tensor_memory.h"
#include "core/lower/storage.h"
#include "core/lower/sync/passes.h"

namespace warpglass {
namespace {

constexpr int64_t mbarrier_bytes = 8;

// In positions of statements.
struct Life {
    int first = std::numeric_limits<int>::max();
    int last = -1;
    std::optional<ThreadRange> role;  // of a temporary: the only threads that use it

    void include(int position) { *this = {std::min(first, position), std::max(last, position), role}; }
    bool meets(const Life& other) const { return first <= other.last && other.first <= last; }
};

constexpr Life throughout{0, std::numeric_limits<int>::max()};

// What it starts, only a later wait of the author's ends.
bool is_left_in_flight(const tile::Statement& statement) {
    const auto* copy = std::get_if<tile::Copy>(&statement.node);
    const auto* gemm = std::get_if<tile::Gemm>(&statement.node);
    return (copy != nullptr && copy->plan.method != CopyMethod::threads &&
            (copy->barrier || copy->deferred)) ||
           (gemm != nullptr && gemm->deferred && gemm->c.buffer->scope == Scope::tensor_memory);
}

class Lives {
public:
    explicit Lives(const tile::Kernel& kernel) : kernel_(kernel), uniformity_(kernel) {
        for (const BufferRef& buffer : kernel.buffers) {
            if (kernel.storage.at(buffer).memory && !buffer->alias_of) {
                lives_[buffer].emplace_back();
            }
        }
        trace(tile::consumer_of(kernel));
        // The producer loads from the kernel's start, and in a persistent block for the next tile too.
        for (const tile::Ring& ring : kernel.rings) {
            for (const BufferRef& buffer : ring.has_producer() ? ring.buffers : std::vector<BufferRef>{}) {
                lives_.at(buffer).back().include(0);
                lives_.at(buffer).back().include(kernel.is_persistent() ? position_ : 0);
            }
        }
        for (const BufferRef& buffer : shared_buffers(kernel)) {
            if (buffer->scope == Scope::barrier || orders_itself(kernel, buffer)) {
                lives_[buffer] = {throughout};
            }
        }
        // Another block may be anywhere in its own code when it stores here.
        tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
            if (const auto* copy = std::get_if<tile::PeerCopy>(&statement.node)) {
                lives_[storage_of(copy->target.buffer)] = {throughout};
            }
        });
    }

    // Roles run at the same time, so the order in the text tells only of one role's own temporaries.
    bool meet(const BufferRef& left, const BufferRef& right) const {
        return std::ranges::any_of(lives_.at(left), [&](const Life& one) {
            return std::ranges::any_of(lives_.at(right), [&](const Life& other) {
                return one.meets(other) ||
                       (one.meets(roles_) && other.meets(roles_) && (!one.role || one.role != other.role));
            });
        });
    }

private:
    void touch(const BufferRef& buffer) {
        if (const auto found = lives_.find(storage_of(buffer)); found != lives_.end()) {
            found->second.back().include(position_);
        }
    }

    // An asynchronous access may go on until a wait. Which wait is its own is not known here, so its buffer
    // stays alive through each one until it is used again.
    void trace_own(const tile::Statement& statement) {
        if (const auto* made = std::get_if<tile::Declare>(&statement.node);
            made != nullptr && kernel_.storage.at(made->buffer).memory) {
            lives_[made->buffer].push_back({.role = role_});
        }
        for (const tile::Access& access : tile::own_accesses(statement)) {
            touch(access.buffer);
            if (is_left_in_flight(statement)) {
                in_flight_.insert(storage_of(access.buffer));
            } else {
                in_flight_.erase(storage_of(access.buffer));
            }
        }
        if (const std::optional<int> ring = tile::ring_of(statement)) {
            for (const int each : {*ring, kernel_.rings[*ring].transposes.value_or(*ring)}) {
                std::ranges::for_each(kernel_.rings[each].buffers,
                                      [&](const BufferRef& buffer) { touch(buffer); });
            }
        }
        if (is_one_of<tile::BarrierWait, tile::Directive, tile::WaitForLoads>(statement)) {
            std::ranges::for_each(in_flight_, [&](const BufferRef& buffer) { touch(buffer); });
        }
    }

    // No barrier can go inside it.
    bool is_one_moment(const tile::Statement& statement) const {
        const auto* sequence = std::get_if<tile::Sequence>(&statement.node);
        return is_one_of<tile::Parallel>(statement) || uniformity_.diverges(statement) ||
               (sequence != nullptr && sequence->orders_itself);
    }

    void trace(const tile::Block& block) {
        for (const tile::Statement& statement : block) {
            const int start = ++position_;
            trace_own(statement);
            const auto* role = std::get_if<tile::Role>(&statement.node);
            const std::optional<ThreadRange> outer =
                std::exchange(role_, role != nullptr ? role->threads : role_);
            for (const tile::Block* child : tile::child_blocks(statement)) {
                trace(*child);
            }
            role_ = outer;
            if (is_one_of<tile::Role>(statement) ||
                (roles_.last >= start && !is_one_of<tile::ForEachTile>(statement))) {
                roles_.include(start);
                roles_.include(position_);
            }
            // A loop may carry any buffer but a temporary from its end round to its start.
            const bool is_moment = position_ > start && is_one_moment(statement);
            for (auto& [buffer, lives] : lives_) {
                if (lives.back().last >= start &&
                    (is_moment || (is_one_of<tile::For, tile::While>(statement) &&
                                   std::ranges::count(kernel_.buffers, buffer) > 0))) {
                    lives.back().include(start);
                    lives.back().include(position_);
                }
            }
        }
    }

    const tile::Kernel& kernel_;
    Uniformity uniformity_;
    std::map<BufferRef, std::vector<Life>> lives_;  // a temporary has one for each Declare
    std::set<BufferRef> in_flight_;
    int position_ = 0;
    std::optional<ThreadRange> role_;
    Life roles_;  // from the first outermost statement that holds a role to the end of the last
};

int64_t alignment_of(const Storage& storage) {
    return storage.memory ? alignment_bytes(*storage.memory) : mbarrier_bytes;
}

}  // namespace

std::vector<BufferRef> shared_buffers(const tile::Kernel& kernel) {
    std::vector<BufferRef> buffers;
    const auto add = [&](const BufferRef& buffer) {
        if ((kernel.storage.at(buffer).memory || buffer->scope == Scope::barrier) &&
            std::ranges::count(buffers, buffer) == 0) {
            buffers.push_back(buffer);
        }
    };
    std::ranges::for_each(kernel.buffers, add);
    tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
        if (const auto* made = std::get_if<tile::Declare>(&statement.node)) {
            add(made->buffer);
        }
    });
    std::ranges::stable_partition(buffers,
                                  [](const BufferRef& buffer) { return buffer->scope != Scope::barrier; });
    return buffers;
}

int64_t allocated_bytes(const tile::Kernel& kernel, const BufferRef& buffer) {
    return buffer->scope == Scope::barrier ? element_count(static_shape(*buffer)) * mbarrier_bytes
                                           : shared_bytes_of(kernel.storage.at(buffer));
}

int64_t shared_bytes_used(const tile::Kernel& kernel) {
    int64_t bytes = 0;
    for (const BufferRef& buffer : shared_buffers(kernel)) {
        bytes = std::max(bytes, kernel.storage.at(buffer).offset.value() + allocated_bytes(kernel, buffer));
    }
    const bool has_tensor_memory = std::ranges::any_of(
        kernel.storage, [](const auto& entry) { return entry.second.tensor_memory.has_value(); });
    return has_tensor_memory ? round_up(bytes, tensor_memory_base_bytes) + tensor_memory_base_bytes : bytes;
}

bool orders_itself(const tile::Kernel& kernel, const BufferRef& buffer) {
    const auto is_of_producer = [&](const tile::Ring& ring) {
        return ring.has_producer() && (ring.full == buffer || ring.empty == buffer);
    };
    const auto stages_a_store = [&](const tile::Statement& statement) {
        const auto* store = std::get_if<tile::AsyncStore>(&statement.node);
        return store != nullptr && store->staging == buffer;
    };
    return buffer->is_ours && (std::ranges::any_of(kernel.rings, is_of_producer) ||
                               (std::ranges::count(kernel.buffers, buffer) > 0 &&
                                tile::any_statement(kernel.body, stages_a_store)));
}

// First fit, the most aligned first.
tile::Kernel allocate_shared_memory(tile::Kernel kernel, const Context& /*context*/) {
    const Lives lives(kernel);
    std::vector<BufferRef> buffers = shared_buffers(kernel);
    std::ranges::stable_sort(buffers, {}, [&](const BufferRef& buffer) {
        return std::pair(buffer->alias_of != nullptr, -alignment_of(kernel.storage.at(buffer)));
    });
    std::multimap<int64_t, BufferRef> placed;
    for (const BufferRef& buffer : buffers) {
        Storage& storage = kernel.storage.at(buffer);
        if (buffer->alias_of) {
            storage.offset = kernel.storage.at(buffer->alias_of).offset;
            continue;
        }
        int64_t offset = 0;
        for (const auto& [start, other] : placed) {
            if (offset + allocated_bytes(kernel, buffer) > start && lives.meet(buffer, other)) {
                offset =
                    std::max(offset, round_up(start + allocated_bytes(kernel, other), alignment_of(storage)));
            }
        }
        storage.offset = offset;
        placed.emplace(offset, buffer);
    }
    return kernel;
}

}  // namespace warpglass
