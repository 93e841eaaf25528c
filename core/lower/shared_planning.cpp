// Places the shared buffers and mbarriers. Buffers whose lives do not meet share memory; the barrier pass
// that follows sees the overlap and orders them.
#include <algorithm>

#include "core/ir/thread_walk.h"
#include "core/lower/lowering.h"
#include "core/lower/source_edits.h"

namespace warpglass {
namespace {

constexpr int64_t mbarrier_bytes = 8;

struct Life {
    int first = std::numeric_limits<int>::max();
    int last = -1;

    void include(int position) { *this = {std::min(first, position), std::max(last, position)}; }
    bool meets(const Life& other) const { return first <= other.last && other.first <= last; }
};

struct Tenant {
    thread::SharedAllocation allocation;
    int64_t alignment = mbarrier_bytes;
    bool is_scratch = false;
    Life life;
    bool is_landing = false;
    bool is_leaving = false;  // by a TMA store, which alone a wait for stores can end
};

class SharedPlanner {
public:
    explicit SharedPlanner(const Lowering& lowering) : lowering_(lowering) {
        for (const BufferRef& buffer : lowering.source.buffers) {
            add(buffer, false);
        }
        for (const BufferRef& buffer : lowering.scratch) {
            add(buffer, true);
        }
        trace_lives(lowering.kernel.body);
        extend_lives();
    }

    // Fills in the kernel's allocations and their total.
    void place(thread::Kernel& kernel) {
        std::vector<Tenant*> order;
        for (Tenant& tenant : tenants_) {
            if (!tenant.allocation.view_of) {
                order.push_back(&tenant);
            }
        }
        std::stable_sort(order.begin(), order.end(), [](const Tenant* left, const Tenant* right) {
            return left->alignment > right->alignment;
        });
        std::vector<const Tenant*> placed;
        for (Tenant* tenant : order) {
            tenant->allocation.byte_offset = first_gap(*tenant, placed);
            placed.push_back(tenant);
            kernel.shared_bytes =
                std::max(kernel.shared_bytes, tenant->allocation.byte_offset + tenant->allocation.bytes);
        }
        for (Tenant& tenant : tenants_) {
            tenant.allocation.byte_offset = owner_of(tenant.allocation.buffer).allocation.byte_offset;
            kernel.shared.push_back(tenant.allocation);
        }
    }

private:
    void add(const BufferRef& buffer, bool is_scratch) {
        const Storage& storage = lowering_.storage.at(buffer);
        if (!storage.memory) {
            return;
        }
        Tenant tenant{{.buffer = storage.lowered,
                       .bytes = size_bytes(*storage.memory) * storage.stages,
                       .shape = storage.memory->shape,
                       .stages = storage.stages},
                      alignment_bytes(*storage.memory),
                      is_scratch};
        tenant.allocation.view_of =
            buffer->alias_of ? lowering_.storage.at(buffer->alias_of).lowered : nullptr;
        std::vector<Expr> coordinates;
        for (const int64_t extent : storage.memory->shape) {
            coordinates.push_back(use(tenant.allocation.coordinates.emplace_back(
                make_index("axis" + std::to_string(coordinates.size()), extent))));
        }
        tenant.allocation.index = index_of(*storage.memory, coordinates);
        tenants_.push_back(std::move(tenant));
    }

    // The producer loads from the kernel's start, and in a persistent block for the next tile too.
    void extend_lives() {
        for (const Feed& feed : lowering_.feeds) {
            for (const tile::Statement* copy : feed.copies) {
                Life& life = owner_of(lowering_.storage.at(copy_of(copy).target.buffer).lowered).life;
                life = {0, lowering_.is_persistent() ? position_ : life.last};
            }
        }
        for (const BufferRef& buffer : lowering_.self_ordered) {
            owner_of(buffer).life = {0, position_};
        }
    }

    // An mbarrier array becomes a tenant when it is first seen.
    Tenant& owner_of(const BufferRef& lowered) {
        const auto found = std::find_if(tenants_.begin(), tenants_.end(), [&](const Tenant& tenant) {
            return tenant.allocation.buffer == lowered;
        });
        if (found != tenants_.end()) {
            return found->allocation.view_of ? owner_of(found->allocation.view_of) : *found;
        }
        const Shape shape = static_shape(*lowered);
        const Var index = make_index("axis0", shape[0]);
        return tenants_.emplace_back(Tenant{{.buffer = lowered,
                                             .bytes = shape[0] * mbarrier_bytes,
                                             .shape = shape,
                                             .coordinates = {index},
                                             .index = use(index)},
                                            mbarrier_bytes,
                                            false,
                                            {0, std::numeric_limits<int>::max()}});
    }

    // An asynchronous write may land at any time before a wait, whether or not anything reads it. Which wait
    // is its own is not known here, so a buffer stays alive through each one until it is read.
    void trace_async_writes(const thread::Statement& statement) {
        const auto& node = statement.node;
        const auto* multiply = std::get_if<thread::Multiply>(&node);
        const bool is_async = (multiply != nullptr && multiply->instruction->family == Family::tcgen05_mma) ||
                              std::holds_alternative<thread::AsyncCopy>(node) ||
                              std::holds_alternative<thread::TensorCopy>(node);
        const bool waits =
            std::holds_alternative<thread::Wait>(node) || std::holds_alternative<thread::MbarrierWait>(node);
        for (const thread::Access& access : thread::own_accesses(statement)) {
            if (access.address.buffer->scope == Scope::shared) {
                Tenant& tenant = owner_of(access.address.buffer);
                tenant.is_landing = is_async;
                tenant.is_leaving = std::holds_alternative<thread::TensorCopy>(node) && !access.writes;
            }
        }
        const auto* wait = std::get_if<thread::Wait>(&node);
        const bool ends_only_stores = wait != nullptr && wait->queue == thread::Queue::tensor_store;
        for (Tenant& tenant : tenants_) {
            if (waits && tenant.is_landing && (tenant.is_leaving || !ends_only_stores)) {
                tenant.life.include(position_);
            }
        }
    }

    // A stage lands whether or not anything is left that reads it.
    void trace_feeds(const thread::Statement& statement) {
        const auto* wait = std::get_if<thread::MbarrierWait>(&statement.node);
        for (const Feed& feed : lowering_.feeds) {
            for (const tile::Statement* copy : feed.copies) {
                if (wait != nullptr && wait->barrier.buffer == feed.full) {
                    owner_of(lowering_.storage.at(copy_of(copy).target.buffer).lowered)
                        .life.include(position_);
                }
            }
        }
    }

    void trace_lives(const thread::Block& block) {
        for (const thread::Statement& statement : block) {
            const int start = ++position_;
            for (const thread::Access& access : thread::own_accesses(statement)) {
                if (const Scope scope = access.address.buffer->scope;
                    scope == Scope::shared || scope == Scope::barrier) {
                    owner_of(access.address.buffer).life.include(start);
                }
            }
            trace_async_writes(statement);
            trace_feeds(statement);
            for (const thread::Block* child : thread::child_blocks(statement)) {
                trace_lives(*child);
            }
            const auto* branch = std::get_if<thread::If>(&statement.node);
            const bool holds_role = (branch != nullptr && branch->role) || roles_.last >= start;
            const bool is_only_turn = std::holds_alternative<thread::ForEachTurn>(statement.node) &&
                                      !lowering_.kernel.schedule.value().persistent;
            if (holds_role && !is_only_turn) {
                roles_.include(start);
                roles_.include(position_);
            }
            // A step is one moment, and a loop may carry a user's buffer from its end round to its start.
            const bool is_step = std::holds_alternative<thread::Step>(statement.node);
            const bool is_loop = std::holds_alternative<thread::For>(statement.node) ||
                                 std::holds_alternative<thread::While>(statement.node);
            for (Tenant& tenant : tenants_) {
                if (tenant.life.last >= start && (is_step || (is_loop && !tenant.is_scratch))) {
                    tenant.life.include(start);
                    tenant.life.include(position_);
                }
            }
        }
    }

    // Roles run at the same time, so their order in the text says nothing about lives.
    int64_t first_gap(const Tenant& tenant, std::vector<const Tenant*> placed) const {
        std::sort(placed.begin(), placed.end(), [](const Tenant* left, const Tenant* right) {
            return left->allocation.byte_offset < right->allocation.byte_offset;
        });
        int64_t offset = 0;
        for (const Tenant* other : placed) {
            const bool during_roles = tenant.life.meets(roles_) && other->life.meets(roles_);
            if ((during_roles || tenant.life.meets(other->life)) &&
                offset + tenant.allocation.bytes > other->allocation.byte_offset) {
                offset = std::max(offset, round_up(other->allocation.byte_offset + other->allocation.bytes,
                                                   tenant.alignment));
            }
        }
        return offset;
    }

    const Lowering& lowering_;
    std::vector<Tenant> tenants_;
    int position_ = 0;
    Life roles_;  // from the first outermost statement that holds a role to the end of the last
};

std::vector<Fix> fewer_stages(const Lowering& lowering, int64_t excess) {
    std::vector<Fix> fixes;
    for_each_block_statement(
        lowering.source.body, lowering.whole_block(), [&](const tile::Statement& statement, ThreadRange) {
            const auto pipeline = lowering.pipelines.find(&statement);
            if (pipeline == lowering.pipelines.end()) {
                return;
            }
            int64_t stage_bytes = 0;
            for (const tile::Statement* copy : pipeline->second.copies) {
                stage_bytes +=
                    size_bytes(*lowering.storage.at(std::get<tile::Copy>(copy->node).target.buffer).memory);
            }
            const int64_t stages = pipeline->second.stages - ceil_div(excess, stage_bytes);
            const Origin& origin = std::get<tile::For>(statement.node).stages_origin;
            Fix fix{.title = say("Set {0} to {1}", name_or(origin, verbatim("num_stages")), stages)};
            if (stages >= 1 && add_change(fix, origin, std::to_string(stages))) {
                fixes.push_back(std::move(fix));
            }
        });
    return fixes;
}

[[noreturn]] void refuse_size(const Lowering& lowering) {
    constexpr size_t most_named = 4;
    auto largest = lowering.kernel.shared;
    std::erase_if(largest, [](const auto& allocation) {
        return allocation.view_of || allocation.buffer->scope == Scope::barrier;
    });
    std::stable_sort(largest.begin(), largest.end(),
                     [](const auto& left, const auto& right) { return left.bytes > right.bytes; });
    largest.resize(std::min(largest.size(), most_named));
    std::vector<std::string> parts;
    for (const thread::SharedAllocation& allocation : largest) {
        const std::string stages = allocation.stages > 1 ? std::to_string(allocation.stages) + " x " : "";
        parts.push_back("`" + allocation.buffer->name + "` " + stages +
                        std::to_string(allocation.bytes / allocation.stages));
    }
    const int64_t bytes = lowering.kernel.shared_bytes;
    Message message = say("This kernel needs {0} bytes of shared memory ({1}), and a block on {2} has {3}.",
                          bytes, join(parts), lowering.target->name, lowering.target->block_shared_bytes);
    for (const BufferRef& scratch : lowering.scratch) {
        if (lowering.storage.at(scratch).lowered == largest.front().buffer) {
            message = say("{0} `{1}` is ours, for passing values between threads.", message, scratch->name);
        }
    }
    refuse(Code::resources, lowering.source.span,
           lowering.pipelines.empty() ? say("{0} Use smaller tiles.", message)
                                      : say("{0} Use fewer stages or smaller tiles.", message),
           fewer_stages(lowering, bytes - lowering.target->block_shared_bytes));
}

}  // namespace

int64_t shared_bytes_needed(const Lowering& lowering) {
    thread::Kernel trial;
    SharedPlanner(lowering).place(trial);
    return trial.shared_bytes;
}

void plan_shared_memory(Lowering& lowering) {
    SharedPlanner(lowering).place(lowering.kernel);
    if (lowering.kernel.shared_bytes > lowering.target->block_shared_bytes) {
        refuse_size(lowering);
    }
}

}  // namespace warpglass
