// An array is alive from its first use to its last, and all through a loop that reads it before writing it.
// Within one step, ptxas turns its sources' registers into its results'.
#include "core/estimate/register_pressure.h"

#include <map>

#include <numeric>
#include <span>
#include "core/analysis/occupancy.h"
#include "core/ir/thread_walk.h"

namespace warpglass::estimate {
namespace {

// For addresses, counters and values on their way.
constexpr int least_other_registers = 16;

struct Life {
    BufferRef array;
    int first = 0;
    int last = 0;
};

class Lives {
public:
    explicit Lives(const thread::Block& body) { add(body); }

    const std::vector<Life>& all() const { return lives_; }
    int moments() const { return now_ + 1; }

private:
    void add(const thread::Block& block) {
        for (const thread::Statement& statement : block) {
            const auto* loop = std::get_if<thread::For>(&statement.node);
            const bool is_rolled = (loop != nullptr && !loop->unrolled) ||
                                   is_one_of<thread::While, thread::ForEachTile>(statement);
            now_ += is_one_of<thread::Step>(statement) || is_rolled ? 1 : 0;
            const int start = now_;
            for (const thread::Access& access : thread::own_accesses(statement)) {
                note(access);
            }
            for (const thread::Block* inner : thread::child_blocks(statement)) {
                add(*inner);
            }
            now_ += is_rolled ? 1 : 0;
            for (Life& life : is_rolled ? std::span(lives_) : std::span<Life>()) {
                life.last = life.first < start && life.last >= start ? now_ : life.last;
            }
        }
    }

    void note(const thread::Access& access) {
        const BufferRef& array = storage_of(access.address.buffer);
        if (array->scope == Scope::local) {
            const auto [place, is_new] = places_.try_emplace(array.get(), lives_.size());
            if (is_new) {
                lives_.push_back({array, now_});
            }
            lives_[place->second].last = now_;
        }
    }

    std::vector<Life> lives_;
    std::map<const Buffer*, size_t> places_;
    int now_ = 0;
};

}  // namespace

RegisterPressure pressure_of(const thread::Kernel& kernel) {
    RegisterPressure found{.allowed = register_budget(kernel.threads * std::max(kernel.resident_blocks, 1))};
    thread::for_each_statement(kernel.body, [&](const thread::Statement& statement) {
        if (const auto* budget = std::get_if<RegisterBudget>(&statement.node);
            budget != nullptr && budget->grows) {
            found.allowed = std::max(found.allowed, budget->registers);
        }
    });
    const Lives lives(kernel.body);
    std::vector<int64_t> bits(lives.moments() + 1);
    for (const auto& [array, first, last] : lives.all()) {
        const int64_t size = element_count(static_shape(*array)) * storage_bits(array->dtype);
        bits[first] += size;
        bits[last] -= size;
    }
    std::partial_sum(bits.begin(), bits.end(), bits.begin());
    const auto peak = std::ranges::max_element(bits);
    found.needed =
        static_cast<int>(std::min<int64_t>(*peak / 32, multiprocessor_registers)) + least_other_registers;
    for (const auto& [array, first, last] : lives.all()) {
        if (element_count(static_shape(*array)) > 1 && first <= peak - bits.begin() &&
            peak - bits.begin() < last) {
            found.arrays.push_back(array);
        }
    }
    return found;
}

}  // namespace warpglass::estimate
