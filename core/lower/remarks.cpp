#include "core/lower/remarks.h"

#include <algorithm>

#include "core/ir/tile_walk.h"
#include "core/lower/rule_names.h"

namespace warpglass {
namespace {

void add_detail(PathStep& step, Message detail, Rule rule) {
    add_once(step.details, std::move(detail));
    for (const RuleName& named : rule_names) {
        if (named.is_on == rule) {
            add_once(step.rules, std::string(named.name));
        }
    }
}

std::string operands_of(const tile::Statement& statement) {
    std::vector<std::string> sources;
    std::vector<std::string> targets;
    for (const tile::Access& access : tile::all_accesses({statement})) {
        add_once(access.writes ? targets : sources, access.buffer->name);
    }
    std::erase_if(sources, [&](const std::string& name) { return std::ranges::count(targets, name) > 0; });
    return sources.empty() ? join(targets) : join(sources) + " -> " + join(targets);
}

}  // namespace

void Remarks::open_steps(tile::Block& body) {
    tile::change_each_block_statement(body, {}, [&](tile::Statement& statement, ThreadRange) {
        if (!statement.operation.empty()) {
            statement.step = static_cast<int>(entries_.size());
            entries_.push_back({{statement.span, statement.operation, operands_of(statement)},
                                tile::is_collective(statement)});
        }
    });
}

Remarks::Entry& Remarks::entry(int number) {
    return entries_[number < std::ssize(entries_) ? number : 0];
}

PathStep& Remarks::step(int number) {
    return entry(number).step;
}

std::string Remarks::title(int number) const {
    if (number == 0 || number >= std::ssize(entries_)) {
        return "";
    }
    return "T." + entries_[number].step.operation + ": " + entries_[number].step.operands;
}

void Remarks::explain(int step, Message detail, Rule rule) {
    add_detail(entry(step).step, std::move(detail), rule);
}

void Remarks::explain(Span span, Message detail, Rule rule) {
    early_.push_back({span, std::move(detail), rule});
}

void Remarks::explain_kernel(Message detail, Rule rule) {
    add_detail(kernel_, std::move(detail), rule);
}

void Remarks::note(int step, Span span, Message message, std::vector<Fix> fixes) {
    explain(step, message);
    report({Severity::note, Code::slow_path, span, std::move(message), std::move(fixes)});
}

std::vector<PathStep> Remarks::path(Span kernel, bool has_code) const {
    std::vector<PathStep> steps;
    if (!kernel_.details.empty()) {
        steps.push_back(
            {.span = kernel, .operation = "Kernel", .details = kernel_.details, .rules = kernel_.rules});
    }
    for (auto known = entries_.begin() + 1; known != entries_.end(); ++known) {
        PathStep step = known->step;
        const bool is_repeat = !steps.empty() && steps.back().span == step.span &&
                               steps.back().instructions == step.instructions;
        const bool is_of_interest = known->is_collective || (!step.instructions.empty() && !is_repeat);
        if ((known->is_shown && is_of_interest) || (!has_code && step.tiling)) {
            for (const EarlyRemark& remark : early_) {
                if (remark.span == step.span) {
                    add_detail(step, remark.detail, remark.rule);
                }
            }
            steps.push_back(std::move(step));
        }
    }
    return steps;
}

}  // namespace warpglass
