#include <algorithm>

#include "core/analysis/occupancy.h"
#include "core/ir/tile_walk.h"
#include "core/lower/normalize/passes.h"
#include "core/lower/select/wgmma_selection.h"

namespace warpglass {
namespace {

struct Request {
    RegisterBudget budget;
    ThreadRange threads;
    Span span;
    bool is_sure = false;  // to run, and once
};

void collect(const tile::Block& block, ThreadRange threads, bool is_sure, std::vector<Request>& requests) {
    for (const tile::Statement& statement : block) {
        if (const auto* budget = std::get_if<RegisterBudget>(&statement.node)) {
            requests.push_back({*budget, threads, statement.span, is_sure});
        }
        const auto* role = std::get_if<tile::Role>(&statement.node);
        for (const tile::Block* child : tile::child_blocks(statement)) {
            collect(*child, role != nullptr ? role->threads : threads, is_sure && role != nullptr, requests);
        }
    }
}

int64_t accumulator_registers(const tile::Kernel& kernel, ThreadRange group) {
    int64_t most = 0;
    tile::for_each_block_statement(
        kernel.body, kernel.whole_block(), [&](const tile::Statement& statement, ThreadRange threads) {
            const auto* gemm = std::get_if<tile::Gemm>(&statement.node);
            if (gemm != nullptr && gemm->c.buffer->scope != Scope::tensor_memory &&
                threads.first < group.first + group.count && group.first < threads.first + threads.count) {
                most = std::max(most,
                                ceil_div(element_count(gemm->c.extents) * storage_bits(gemm->c.buffer->dtype),
                                         int64_t{32} * threads.count));
            }
        });
    return most;
}

std::optional<Message> obstacle(const tile::Kernel& kernel, const Target& target,
                                const std::vector<Request>& requests) {
    if (!target.has_register_budgets()) {
        return say("{0} has no `setmaxnreg`", target.name);
    }
    const int threads = kernel.threads;
    const int at_launch = register_budget(threads);
    std::vector<int> asked(ceil_div(threads, warpgroup_size));
    int64_t surplus = 0;
    for (const auto& [budget, group, span, is_sure] : requests) {
        if (!is_sure || group.first % warpgroup_size != 0 || group.count % warpgroup_size != 0 ||
            threads % warpgroup_size != 0) {
            return say(
                "whole warpgroups must make each request, outside any loop or condition, and those on line "
                "{0} do not",
                span.line);
        }
        for (int first = group.first; first < group.first + group.count; first += warpgroup_size) {
            if (++asked[first / warpgroup_size] > 1) {
                return say("a warpgroup makes a second request on line {0}", span.line);
            }
        }
        if (at_launch == max_thread_registers) {
            return say("each of the {0} threads can have all {1} registers without them", threads, at_launch);
        }
        if (budget.grows ? budget.registers < at_launch : budget.registers > at_launch) {
            return say("a thread starts with {0} registers, so the request on line {1} goes the wrong way",
                       at_launch, span.line);
        }
        if (const int64_t held = accumulator_registers(kernel, group);
            held > 0 && held + wgmma_spare_registers > budget.registers) {
            return say("the {0} registers on line {1} are too few for those threads' accumulator",
                       budget.registers, span.line);
        }
        surplus += int64_t{budget.registers - at_launch} * group.count;
    }
    if (surplus > 0) {
        return say("together they ask for {0} registers more than the block has, and would wait forever",
                   surplus);
    }
    return std::nullopt;
}

}  // namespace

tile::Kernel review_register_budgets(tile::Kernel kernel, const Context& context) {
    std::vector<Request> requests;
    collect(kernel.body, kernel.whole_block(), true, requests);
    if (requests.empty()) {
        return kernel;
    }
    if (const std::optional<Message> reason = obstacle(kernel, context.target, requests)) {
        context.remarks.report({Severity::note, Code::unsupported, requests.front().span,
                                say("The register budgets are not used: {0}.", *reason)});
        rewrite_statements(kernel.body, [](tile::Statement statement, tile::Block& result) {
            if (!is_one_of<RegisterBudget>(statement)) {
                result.push_back(std::move(statement));
            }
        });
    } else {
        kernel.resident_blocks = 1;  // ptxas honours a request only where it knows the count at launch
    }
    return kernel;
}

}  // namespace warpglass
