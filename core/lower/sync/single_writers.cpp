#include "core/lower/sync/single_writers.h"

#include <algorithm>
#include <unordered_map>

#include "core/ir/thread_walk.h"

namespace warpglass {
namespace {

constexpr int64_t most_statements_tried = 1 << 17;

// Conditions are taken to hold both ways.
class Writers {
public:
    explicit Writers(const thread::Kernel& kernel) : kernel_(kernel) {}

    bool add_thread(const thread::Statement& loop, int thread) {
        thread_ = thread;
        values_ = {{kernel_.thread_index.get(), static_cast<Bits>(thread)}};
        return add(loop);
    }

private:
    std::optional<Bits> value_of(const Expr& expr) const {
        return evaluate(expr, [&](const Variable& variable) {
            const auto found = values_.find(&variable);
            return found != values_.end() ? found->second : std::nullopt;
        });
    }

    bool add(const thread::Block& block) {
        return std::ranges::all_of(block, [&](const thread::Statement& statement) { return add(statement); });
    }

    bool add(const thread::For& loop) {
        const std::optional<int64_t> start = as_integer(loop.start);
        const std::optional<int64_t> stop = as_integer(loop.stop);
        bool holds = start && stop && loop.step > 0;
        for (int64_t value = start.value_or(0); holds && value < stop.value_or(0); value += loop.step) {
            values_[loop.variable.get()] = integer(value, loop.variable->dtype)->bits;
            holds = ++tried_ <= most_statements_tried && add(loop.body);
        }
        return holds;
    }

    bool add_store(const thread::Address& address, int64_t elements) {
        const std::optional<Bits> first = value_of(address.index);
        for (int64_t element = 0; first && element < elements; ++element) {
            if (owners_.emplace(*first + element, thread_).first->second != thread_) {
                return false;
            }
        }
        return first.has_value();
    }

    bool add(const thread::Statement& statement) {
        if (const auto* loop = std::get_if<thread::For>(&statement.node)) {
            return !stores_shared(loop->body) || add(*loop);
        }
        if (const auto* let = std::get_if<thread::Let>(&statement.node)) {
            values_[let->variable.get()] = value_of(let->value);
        } else if (const auto* store = std::get_if<thread::Store>(&statement.node)) {
            return store->target.buffer->scope != Scope::shared ||
                   (!store->peer && add_store(store->target, 1));
        } else if (const auto* move = std::get_if<thread::Move>(&statement.node)) {
            return move->target.buffer->scope != Scope::shared ||
                   (!move->peer &&
                    add_store(move->target, move->bytes * 8 / storage_bits(move->target.buffer->dtype)));
        } else if (!is_one_of<thread::Declare, thread::Step, thread::If>(statement)) {
            return false;
        }
        return std::ranges::all_of(thread::child_blocks(statement),
                                   [&](const thread::Block* child) { return add(*child); });
    }

    bool stores_shared(const thread::Block& block) {
        const auto [known, is_new] = stores_.try_emplace(&block, false);
        if (is_new) {
            thread::for_each_statement(block, [&](const thread::Statement& statement) {
                for (const thread::Access& access : thread::own_accesses(statement)) {
                    known->second = known->second || access.address.buffer->scope == Scope::shared;
                }
            });
        }
        return known->second;
    }

    const thread::Kernel& kernel_;
    int thread_ = 0;
    int64_t tried_ = 0;
    std::unordered_map<const Variable*, std::optional<Bits>> values_;
    std::unordered_map<Bits, int> owners_;
    std::unordered_map<const thread::Block*, bool> stores_;
};

}  // namespace

bool has_single_writers(const thread::Kernel& kernel, const thread::Statement& loop, ThreadRange threads) {
    Writers writers(kernel);
    for (int thread = threads.first; thread < threads.first + threads.count; ++thread) {
        if (!writers.add_thread(loop, thread)) {
            return false;
        }
    }
    return true;
}

}  // namespace warpglass
