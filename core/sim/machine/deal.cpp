#include "core/sim/machine/deal.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "core/ir/thread_launch.h"

namespace warpglass::machine {
namespace {

constexpr size_t turns_per_batch = 1024;

// Three turns bring a pair of alternating buffers round to the first again, and five bring its parity round.
constexpr int64_t fewest_turns = 3;
constexpr int64_t most_turns = 5;

using Column = std::vector<Bits>;

// Evaluates expressions for many turns at once, and each shared term once.
class TurnBatch {
public:
    TurnBatch(const Program& program, const std::vector<int64_t>& turns) : program_(program), turns_(turns) {}

    const Column& values(const Expr& expr) {
        if (const auto found = columns_.find(expr.get()); found != columns_.end()) {
            return found->second;
        }
        Column column(turns_.size(), expr->bits);
        if (expr->kind == ExprKind::operation) {
            std::vector<const Bits*> arguments;
            for (const Expr& argument : expr->arguments) {
                arguments.push_back(values(argument).data());
            }
            apply_each(expr->op, expr->dtype, expr->arguments.back()->dtype, arguments, column.data(),
                       column.size());
        } else if (expr->kind == ExprKind::variable &&
                   expr->variable == program_.kernel->schedule.value().turn) {
            column.assign(turns_.begin(), turns_.end());
        } else if (expr->kind == ExprKind::variable) {
            column.assign(turns_.size(), program_.scalars.at(expr->variable->name));
        }
        return columns_[expr.get()] = std::move(column);
    }

private:
    const Program& program_;
    const std::vector<int64_t>& turns_;
    std::map<const ExprNode*, Column> columns_;
};

// The author's block of each turn.
std::vector<int64_t> numbers_of(const Program& program, const std::vector<int64_t>& turns) {
    if (!program.kernel->schedule) {
        return turns;
    }
    TurnBatch batch(program, turns);
    std::vector<int64_t> numbers(turns.size());
    for (size_t axis = program.grid.size(); axis-- > 0;) {
        const Column& indices = batch.values(program.kernel->schedule->indices.at(axis));
        for (size_t at = 0; at < numbers.size(); ++at) {
            ensure(indices[at] < static_cast<Bits>(program.grid.at(axis)),
                   "a schedule names a block outside the grid");
            numbers[at] = (numbers[at] * program.grid.at(axis)) + static_cast<int64_t>(indices[at]);
        }
    }
    return numbers;
}

// Calls `visit(turn, number)` for the turns in order, for as long as `wanted()` holds.
template <typename Wanted, typename Visit>
void for_each_turn(const Program& program, int64_t count, Wanted wanted, Visit visit) {
    std::vector<int64_t> turns;
    for (int64_t first = 0; first < count && wanted(); first += turns_per_batch) {
        turns.resize(std::min<size_t>(turns_per_batch, count - first));
        std::iota(turns.begin(), turns.end(), first);
        const std::vector<int64_t> numbers = numbers_of(program, turns);
        for (size_t at = 0; at < turns.size(); ++at) {
            visit(turns[at], numbers[at]);
        }
    }
}

std::vector<int64_t> all_numbers(const Program& program, int64_t count) {
    std::vector<int64_t> numbers;
    std::vector<bool> seen(count);
    for_each_turn(
        program, count, [] { return true; },
        [&](int64_t, int64_t number) {
            ensure(!seen[number], "a schedule names a block twice");
            seen[number] = true;
            numbers.push_back(number);
        });
    return numbers;
}

std::vector<int64_t> turns_of(const Program& program, int64_t count, const std::vector<int64_t>& chosen) {
    if (!program.kernel->schedule) {
        return chosen;
    }
    std::set<int64_t> missing(chosen.begin(), chosen.end());
    std::vector<int64_t> turns;
    for_each_turn(
        program, count, [&] { return !missing.empty(); },
        [&](int64_t turn, int64_t number) {
            if (missing.erase(number) != 0) {
                turns.push_back(turn);
            }
        });
    ensure(missing.empty(), "a schedule leaves a block out");
    return turns;
}

// An even number where there are several, so that two cores share them.
int64_t persistent_residents(int64_t clusters) {
    return clusters < 2 * fewest_turns ? std::min<int64_t>(clusters, 1)
                                       : round_up(ceil_div(clusters, most_turns), 2);
}

}  // namespace

Deal::Deal(const Program& program, const std::optional<std::vector<int64_t>>& chosen)
    : cluster_size_(program.kernel->cluster_size),
      count_(element_count({program.grid.begin(), program.grid.end()})) {
    const std::optional<thread::Schedule>& schedule = program.kernel->schedule;
    ensure(schedule ? thread::count_turns(*program.kernel, program.scalars) == count_
                    : program.grid[0] % cluster_size_ == 0,
           "the grid is not a turn for each block, in whole clusters");
    if (chosen) {
        const std::vector<int64_t> turns = turns_of(program, count_, *chosen);
        const std::set<int64_t> wanted(turns.begin(), turns.end());
        std::set<int64_t> clusters;
        for (const int64_t turn : turns) {
            const int64_t first = turn - (turn % cluster_size_);
            const int members = clusters.insert(first).second ? cluster_size_ : 0;
            for (int64_t member = first; member < first + members; ++member) {
                if (!wanted.contains(member)) {
                    companions_.push_back(std::ssize(turns_));
                }
                turns_.push_back(member);
            }
        }
        numbers_ = numbers_of(program, turns_);
        count_ = std::ssize(turns_);
    } else if (schedule) {
        numbers_ = all_numbers(program, count_);
    }
    const int64_t clusters = count_ / cluster_size_;
    residents_ = schedule && schedule->persistent ? persistent_residents(clusters) : clusters;
}

int64_t Deal::first_position(int64_t resident) const {
    const int64_t clusters = count_ / cluster_size_;
    return cluster_size_ * (residents_ == clusters ? resident : resident * clusters / residents_);
}

std::vector<int64_t> Deal::companions() const {
    std::vector<int64_t> numbers;
    for (const int64_t position : companions_) {
        numbers.push_back(numbers_[position]);
    }
    return numbers;
}

int64_t Deal::chosen_before(int64_t resident) const {
    const int64_t position = first_position(resident);
    return position -
           (std::lower_bound(companions_.begin(), companions_.end(), position) - companions_.begin());
}

}  // namespace warpglass::machine
