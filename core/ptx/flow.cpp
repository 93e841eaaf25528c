#include "core/ptx/flow.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <span>
#include <utility>

namespace warpglass::ptx {
namespace {

std::vector<int> targets_of(const Module& module, const Statement& statement) {
    std::vector<int> targets;
    const auto add = [&](int symbol) {
        if (module.symbols[symbol].kind == SymbolKind::label) {
            targets.push_back(module.symbols[symbol].position);
        }
    };
    if ((family_of(statement) == "bra" || family_of(statement) == "brx") && !statement.operands.empty()) {
        for_each_symbol(statement.operands.back(), [&](int symbol) {
            add(symbol);
            for (const Operand& listed : module.symbols[symbol].values) {
                for_each_symbol(listed, add);
            }
        });
    }
    return targets;
}

bool leaves(const Statement& statement) {
    const std::string_view family = family_of(statement);
    return family == "bra" || family == "brx" || family == "ret" || family == "exit" || family == "trap";
}

// By their first statements. The last is empty, and stands for the function's end.
std::map<int, BasicBlock> blocks_of(const Module& module, const std::vector<Statement>& body) {
    const auto size = static_cast<int>(body.size());
    std::set<int> starts{0, size};
    for (int index = 0; index < size; ++index) {
        if (leaves(body[index])) {
            starts.insert(index + 1);
            std::ranges::copy(targets_of(module, body[index]), std::inserter(starts, starts.end()));
        }
    }
    std::map<int, BasicBlock> blocks{{size, {size, size, false}}};
    for (auto start = starts.begin(); *start != size; ++start) {
        const int end = *std::next(start);
        blocks[*start] = {*start, end, !leaves(body[end - 1]) || body[end - 1].guard.has_value()};
    }
    return blocks;
}

using Edges = std::unordered_multimap<int, int>;  // from each block to those that lead to it

std::vector<int> reverse_postorder(const Module& module, const std::vector<Statement>& body,
                                   const std::map<int, BasicBlock>& blocks, Edges& sources) {
    std::vector<int> order;
    std::set<int> seen;
    std::vector<std::pair<int, bool>> stack{{0, false}};
    while (!stack.empty()) {
        const auto [start, is_done] = stack.back();
        const BasicBlock& block = blocks.at(start);
        stack.pop_back();
        if (is_done) {
            order.push_back(start);
        } else if (seen.insert(start).second) {
            stack.emplace_back(start, true);
            std::vector<int> next =
                block.first < block.end ? targets_of(module, body[block.end - 1]) : std::vector<int>();
            next.insert(next.end(), block.falls_through ? 1 : 0, block.end);
            std::ranges::sort(next);
            for (const int successor : next) {
                stack.emplace_back(successor, false);
                sources.emplace(successor, start);
            }
        }
    }
    std::ranges::reverse(order);
    return order;
}

// Moves each loop's blocks before those that it leaves to. No result depends on that, so it may give up.
void close_up_loops(std::vector<int>& order, const Edges& sources) {
    int64_t work_left = 4'000'000;
    std::unordered_map<int, size_t> places;
    for (size_t place = 0; place < order.size(); ++place) {
        places[order[place]] = place;
    }
    for (size_t head = 0; head < order.size() && work_left > 0; ++head) {
        std::set<int> loop{order[head]};
        size_t last = head;
        for (std::vector<int> pending{order[head]}; !pending.empty();) {
            const auto [first, end] = sources.equal_range(pending.back());
            pending.pop_back();
            for (auto edge = first; edge != end; ++edge, --work_left) {
                if (places[edge->second] > head && loop.insert(edge->second).second) {
                    pending.push_back(edge->second);
                    last = std::max(last, places[edge->second]);
                }
            }
        }
        std::ranges::stable_partition(std::span(order).subspan(head, last + 1 - head),
                                      [&](int block) { return loop.contains(block); });
        for (size_t place = head; place <= last; ++place, --work_left) {
            places[order[place]] = place;
        }
    }
}

std::vector<BasicBlock> in_order(const Module& module, const std::vector<Statement>& body) {
    const std::map<int, BasicBlock> blocks = blocks_of(module, body);
    Edges sources;
    std::vector<int> order = reverse_postorder(module, body, blocks, sources);
    close_up_loops(order, sources);
    std::vector<BasicBlock> ordered;
    for (const int start : order) {
        ordered.push_back(blocks.at(start));
    }
    return ordered;
}

void note_uses(const Statement& statement, int block, int index, Flow& flow) {
    const auto mention = [&](int symbol, bool defines) {
        RegisterUse& use = flow.registers[symbol];
        use.is_passing = use.mentions++ == 0 ? defines : use.is_passing && use.block == block;
        use.block = block;
        use.last = index;
    };
    if (statement.guard) {
        for_each_symbol(*statement.guard, [&](int symbol) { mention(symbol, false); });
    }
    // The sources are read before the first operand is written.
    for (size_t number = statement.operands.size(); number-- > 0;) {
        const Operand& operand = statement.operands[number];
        const bool defines = number == 0 && !statement.guard && operand.kind != Operand::Kind::address;
        for_each_symbol(operand, [&](int symbol) { mention(symbol, defines); });
    }
}

void follow_products(const Function& function, Flow& flow) {
    std::unordered_multimap<int, int> copies;
    std::vector<int> pending;
    for (const Statement& statement : function.body) {
        if (statement.operands.size() < 2) {
            continue;
        }
        for_each_symbol(statement.operands[0], [&](int target) {
            if (family_of(statement) == "wgmma") {
                pending.push_back(target);
            } else if (family_of(statement) == "mov" && statement.operands[0].parts.size() <= 4) {
                for_each_symbol(statement.operands[1], [&](int source) { copies.emplace(source, target); });
            }
        });
    }
    while (!pending.empty()) {
        RegisterUse& use = flow.registers[pending.back()];
        const auto [first, last] = copies.equal_range(pending.back());
        pending.pop_back();
        use.is_passing = false;
        if (!std::exchange(use.holds_products, true)) {
            std::transform(first, last, std::back_inserter(pending),
                           [](const auto& copy) { return copy.second; });
        }
    }
}

}  // namespace

std::vector<std::string_view> words_of(std::string_view opcode) {
    std::vector<std::string_view> words;
    for (const auto word : std::views::split(opcode, '.')) {
        words.emplace_back(word.begin(), word.end());
    }
    return words;
}

std::string_view family_of(const Statement& statement) {
    return std::string_view(statement.opcode).substr(0, statement.opcode.find('.'));
}

std::vector<Type> types_of(const Statement& statement) {
    std::vector<Type> types;
    for (const std::string_view word : words_of(statement.opcode)) {
        if (const std::optional<Type> type = find_type(word)) {
            types.push_back(*type);
        }
    }
    return types;
}

void for_each_symbol(const Operand& operand, const std::function<void(int)>& visit) {
    if (operand.symbol >= 0) {
        visit(operand.symbol);
    }
    for (const Operand& part : operand.parts) {
        for_each_symbol(part, visit);
    }
}

Flow flow_of(const Module& module, const Function& function) {
    Flow flow{.blocks = in_order(module, function.body)};
    // Its caller uses these too.
    for (const std::vector<int>* symbols : {&function.parameters, &function.results}) {
        for (const int symbol : *symbols) {
            flow.registers[symbol].mentions = 1;
        }
    }
    for (const BasicBlock& block : flow.blocks) {
        for (int index = block.first; index < block.end; ++index) {
            note_uses(function.body[index], block.first, index, flow);
        }
    }
    follow_products(function, flow);
    return flow;
}

}  // namespace warpglass::ptx
