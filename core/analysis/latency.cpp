// CUDA C++ Programming Guide, "Throughput of Native Arithmetic Instructions".
#include "core/analysis/latency.h"

#include "core/ir/index.h"
#include "core/ir/tile_walk.h"

namespace warpglass {
namespace {

constexpr double arithmetic_a_cycle = 128;
constexpr double special_functions_a_cycle = 16;
constexpr double shared_bytes_a_cycle = 128;
constexpr double shuffle_rounds_cycles = 50;
constexpr double most_counted_trips = 64;

class ThreadTime {
public:
    ThreadTime(const tile::Kernel& kernel, const Target& target) : kernel_(kernel), target_(target) {}

    // `instances` is how many threads or iterations run a scalar statement.
    double of(const tile::Statement& statement, double instances) const {
        const auto& node = statement.node;
        if (const auto* gemm = std::get_if<tile::Gemm>(&node)) {
            return static_cast<double>(tensor_core_cycles(target_, *gemm->plan) + multiply_drain_cycles);
        }
        if (const auto* loop = std::get_if<tile::Parallel>(&node)) {
            return of(loop->body, static_cast<double>(element_count(loop->extents)));
        }
        if (const auto* loop = std::get_if<tile::For>(&node)) {
            const Interval length = simplify(loop->stop - loop->start)->bounds;
            const double trips = static_cast<double>(loop->step > 0 ? length.high : length.low) /
                                 static_cast<double>(loop->step);
            return std::clamp(trips, 0.0, most_counted_trips) * of(loop->body, instances);
        }
        if (is_one_of<tile::WaitForLoads>(statement)) {
            return load_cycles;
        }
        double cycles = 0;
        for (const tile::Block* child : tile::child_blocks(statement)) {
            cycles = std::max(cycles, of(*child, instances));
        }
        tile::for_each_expr(statement, [&](const Expr& expr) { cycles += of(expr) * instances; });
        if (const auto* store = std::get_if<tile::Store>(&node)) {
            cycles += (of_access(store->buffer) + 1 / arithmetic_a_cycle) * instances;
        } else if (const auto* atomic = std::get_if<tile::Atomic>(&node)) {
            cycles += of_access(atomic->buffer) * instances;
        } else if (is_one_of<tile::Copy, tile::Fill, tile::Reduce, tile::ConvertLayout, tile::Transpose>(
                       statement)) {
            tile::for_each_region(statement, [&](const tile::Region& region) {
                cycles += std::max(of_access(region.buffer), 0.5 / arithmetic_a_cycle) *
                          static_cast<double>(element_count(region.extents));
            });
        }
        return cycles + (is_one_of<tile::Reduce>(statement) ? shuffle_rounds_cycles : 0);
    }

private:
    double of(const tile::Block& block, double instances) const {
        double cycles = 0;
        for (const tile::Statement& statement : block) {
            cycles += of(statement, instances);
        }
        return cycles;
    }

    // Indices are left out: most of their arithmetic folds away once the loop is unrolled.
    double of(const Expr& expr) const {
        if (expr->kind != ExprKind::operation) {
            return expr->buffer ? of_access(expr->buffer) : 0;
        }
        double cycles = 1 / (info(expr->op).error_ulps > 0 ? special_functions_a_cycle : arithmetic_a_cycle);
        for (const Expr& argument : expr->arguments) {
            cycles += of(argument);
        }
        return cycles;
    }

    double of_access(const BufferRef& buffer) const {
        const double bytes = storage_bits(buffer->dtype) / 8.0;
        if (buffer->scope == Scope::global) {
            return bytes / global_bytes_a_cycle;
        }
        return kernel_.storage.at(buffer).memory ? bytes / shared_bytes_a_cycle : 0;
    }

    const tile::Kernel& kernel_;
    const Target& target_;
};

}  // namespace

int64_t tensor_core_cycles(const Target& target, const GemmPlan& plan) {
    const Instruction& row = plan.leading_row();
    return plan.m * plan.n * plan.k / (row.metadata ? 2 : 1) /
           target.tensor_products(storage_bits(row.a.dtype));
}

int64_t thread_cycles(const tile::Kernel& kernel, const Target& target, const tile::Statement& statement) {
    constexpr double longest = 1e15;
    return static_cast<int64_t>(std::min(ThreadTime(kernel, target).of(statement, kernel.threads), longest));
}

}  // namespace warpglass
