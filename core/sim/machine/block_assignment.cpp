#include "core/sim/machine/block_assignment.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "core/ir/thread_launch.h"

namespace warpglass::machine {
namespace {

constexpr size_t work_items_per_batch = 1024;

// Three work items bring a pair of alternating buffers round to the first again, and five bring its parity
// round.
constexpr int64_t fewest_work_items = 3;
constexpr int64_t most_work_items = 5;

using Column = std::vector<Bits>;

// Evaluates expressions for many work items at once, and each shared term once.
class WorkItemBatch {
public:
    WorkItemBatch(const Program& program, const std::vector<int64_t>& work_items)
        : program_(program), work_items_(work_items) {}

    const Column& values(const Expr& expr) {
        if (const auto found = columns_.find(expr.get()); found != columns_.end()) {
            return found->second;
        }
        Column column(work_items_.size(), expr->bits);
        if (expr->kind == ExprKind::operation) {
            std::vector<const Bits*> arguments;
            for (const Expr& argument : expr->arguments) {
                arguments.push_back(values(argument).data());
            }
            apply_each(expr->op, expr->dtype, expr->arguments.back()->dtype, arguments, column.data(),
                       column.size());
        } else if (expr->kind == ExprKind::variable &&
                   expr->variable == program_.kernel->tile_order.value().tile) {
            column.assign(work_items_.begin(), work_items_.end());
        } else if (expr->kind == ExprKind::variable) {
            column.assign(work_items_.size(), program_.scalars.at(expr->variable->name));
        }
        return columns_[expr.get()] = std::move(column);
    }

private:
    const Program& program_;
    const std::vector<int64_t>& work_items_;
    std::map<const ExprNode*, Column> columns_;
};

// The author's block of each work item.
std::vector<int64_t> numbers_of(const Program& program, const std::vector<int64_t>& work_items) {
    if (!program.kernel->tile_order) {
        return work_items;
    }
    WorkItemBatch batch(program, work_items);
    std::vector<int64_t> numbers(work_items.size());
    for (size_t axis = program.grid.size(); axis-- > 0;) {
        const Column& indices = batch.values(program.kernel->tile_order->indices.at(axis));
        for (size_t at = 0; at < numbers.size(); ++at) {
            ensure(indices[at] < static_cast<Bits>(program.grid.at(axis)),
                   "a tile order names a block outside the grid");
            numbers[at] = (numbers[at] * program.grid.at(axis)) + static_cast<int64_t>(indices[at]);
        }
    }
    return numbers;
}

// Calls `visit(work_item, number)` for the work items in order, for as long as `wanted()` holds.
template <typename Wanted, typename Visit>
void for_each_work_item(const Program& program, int64_t count, Wanted wanted, Visit visit) {
    std::vector<int64_t> work_items;
    for (int64_t first = 0; first < count && wanted(); first += work_items_per_batch) {
        work_items.resize(std::min<size_t>(work_items_per_batch, count - first));
        std::iota(work_items.begin(), work_items.end(), first);
        const std::vector<int64_t> numbers = numbers_of(program, work_items);
        for (size_t at = 0; at < work_items.size(); ++at) {
            visit(work_items[at], numbers[at]);
        }
    }
}

std::vector<int64_t> all_numbers(const Program& program, int64_t count) {
    std::vector<int64_t> numbers;
    std::vector<bool> seen(count);
    for_each_work_item(
        program, count, [] { return true; },
        [&](int64_t, int64_t number) {
            ensure(!seen[number], "a tile order names a block twice");
            seen[number] = true;
            numbers.push_back(number);
        });
    return numbers;
}

std::vector<int64_t> work_items_of(const Program& program, int64_t count,
                                   const std::vector<int64_t>& chosen) {
    if (!program.kernel->tile_order) {
        return chosen;
    }
    std::set<int64_t> missing(chosen.begin(), chosen.end());
    std::vector<int64_t> work_items;
    for_each_work_item(
        program, count, [&] { return !missing.empty(); },
        [&](int64_t work_item, int64_t number) {
            if (missing.erase(number) != 0) {
                work_items.push_back(work_item);
            }
        });
    ensure(missing.empty(), "a tile order leaves a block out");
    return work_items;
}

// An even number where there are several, so that two cores share them.
int64_t persistent_residents(int64_t clusters) {
    return clusters < 2 * fewest_work_items ? std::min<int64_t>(clusters, 1)
                                            : round_up(ceil_div(clusters, most_work_items), 2);
}

}  // namespace

BlockAssignment::BlockAssignment(const Program& program, const std::optional<std::vector<int64_t>>& chosen)
    : cluster_size_(program.kernel->cluster_size),
      count_(element_count({program.grid.begin(), program.grid.end()})) {
    const std::optional<TileOrder>& order = program.kernel->tile_order;
    ensure(order ? thread::count_tiles(*program.kernel, program.scalars) == count_
                 : program.grid[0] % cluster_size_ == 0,
           "the grid is not a work item for each block, in whole clusters");
    if (chosen) {
        const std::vector<int64_t> work_items = work_items_of(program, count_, *chosen);
        const std::set<int64_t> wanted(work_items.begin(), work_items.end());
        std::set<int64_t> clusters;
        for (const int64_t work_item : work_items) {
            const int64_t first = work_item - (work_item % cluster_size_);
            const int members = clusters.insert(first).second ? cluster_size_ : 0;
            for (int64_t member = first; member < first + members; ++member) {
                if (!wanted.contains(member)) {
                    companions_.push_back(std::ssize(work_items_));
                }
                work_items_.push_back(member);
            }
        }
        numbers_ = numbers_of(program, work_items_);
        count_ = std::ssize(work_items_);
    } else if (order) {
        numbers_ = all_numbers(program, count_);
    }
    const int64_t clusters = count_ / cluster_size_;
    residents_ = order && order->persistent ? persistent_residents(clusters) : clusters;
}

int64_t BlockAssignment::first_position(int64_t resident) const {
    const int64_t clusters = count_ / cluster_size_;
    return cluster_size_ * (residents_ == clusters ? resident : resident * clusters / residents_);
}

std::vector<int64_t> BlockAssignment::companions() const {
    std::vector<int64_t> numbers;
    for (const int64_t position : companions_) {
        numbers.push_back(numbers_[position]);
    }
    return numbers;
}

int64_t BlockAssignment::chosen_before(int64_t resident) const {
    const int64_t position = first_position(resident);
    return position -
           (std::lower_bound(companions_.begin(), companions_.end(), position) - companions_.begin());
}

}  // namespace warpglass::machine
