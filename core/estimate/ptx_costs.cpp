#include "core/estimate/ptx_costs.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "core/analysis/occupancy.h"
#include "core/estimate/request_meter.h"
#include "core/ptx/flow.h"
#include "core/xray/watched_run.h"

namespace warpglass::estimate {
namespace {

bool is_any_of(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

bool has_word(const ptx::Statement& statement, const char* word) {
    return statement.opcode.find(word) != std::string::npos;
}

// ptxas keeps these in no register, and folds them into the instructions that use them.
bool is_folded(const ptx::Statement& statement) {
    return is_any_of(ptx::family_of(statement), {"mov", "cvta"}) ||
           (ptx::family_of(statement) == "ld" &&
            (has_word(statement, ".param") || has_word(statement, ".const")));
}

InstructionCost cost_of_statement(const ptx::Statement& statement) {
    static const std::map<std::string_view, Op> operations{
        {"neg", Op::negate},         {"abs", Op::absolute},       {"and", Op::bit_and},
        {"or", Op::bit_or},          {"xor", Op::bit_xor},        {"not", Op::bit_not},
        {"min", Op::minimum},        {"max", Op::maximum},        {"shl", Op::shift_left},
        {"shr", Op::shift_right},    {"shf", Op::shift_left},     {"bfe", Op::shift_right},
        {"bfi", Op::shift_left},     {"setp", Op::less},          {"set", Op::less},
        {"selp", Op::select},        {"copysign", Op::copy_sign}, {"lop3", Op::masked_xor},
        {"prmt", Op::permute_bytes}, {"popc", Op::popcount},      {"clz", Op::count_leading_zeros},
        {"rem", Op::trunc_modulo}};
    const std::string_view family = ptx::family_of(statement);
    const std::vector<ptx::Type> types = ptx::types_of(statement);
    if (is_folded(statement)) {
        return {};
    }
    if (family == "cvt" && types.size() >= 2) {
        const InstructionCost one = cost_of_cast(types[1].dtype, types[0].dtype);
        const double count = types[0].count;
        return {one.issued * count, one.special * count, one.integer * count};
    }
    if (family == "div" && !types.empty() && !is_float(types[0].dtype)) {
        return cost_of(Op::trunc_divide);
    }
    if (is_any_of(family, {"div", "rcp", "sqrt", "rsqrt", "ex2", "lg2", "sin", "cos", "tanh"})) {
        const bool is_exact = !has_word(statement, ".approx") && !has_word(statement, ".full");
        const bool is_bare = has_word(statement, ".ftz") || family == "tanh";
        return cost_of(is_exact ? Op::divide : is_bare ? Op::flushed_exp2 : Op::exp2);
    }
    const auto found = operations.find(family);
    return found != operations.end() ? cost_of(found->second) : InstructionCost{1};
}

double latency_of(const ptx::Statement& statement, const InstructionCost& cost, const Latencies& latencies) {
    const std::string_view family = ptx::family_of(statement);
    if (is_any_of(family, {"ld", "ldmatrix", "atom"})) {
        return is_folded(statement) ? 0 : latencies.shared;
    }
    if (is_any_of(family, {"shfl", "redux"})) {
        return latencies.shuffle;
    }
    if (is_any_of(family, {"mma", "wmma"})) {
        return latencies.mma_sync;
    }
    return family == "wgmma" ? 0 : dependent_cycles * cost.issued;
}

// The registers that something other than an address reads.
std::set<int> read_as_values(const std::vector<const ptx::Statement*>& statements) {
    std::set<int> found;
    for (const ptx::Statement* statement : statements) {
        for (size_t index = 1; statement != nullptr && index < statement->operands.size(); ++index) {
            if (statement->operands[index].kind != ptx::Operand::Kind::address) {
                ptx::for_each_symbol(statement->operands[index], [&](int symbol) { found.insert(symbol); });
            }
        }
    }
    return found;
}

StatementCost describe(const ptx::Module& module, const ptx::Statement& statement, const Gpu& gpu) {
    const std::string_view family = ptx::family_of(statement);
    StatementCost one{.cost = cost_of_statement(statement),
                      .ends_window = family == "bra",
                      .is_shuffle = family == "shfl",
                      .is_local = is_any_of(family, {"ld", "st"}) && has_word(statement, ".local")};
    if (has_word(statement, ".f64") &&
        !is_any_of(family, {"ld", "st", "atom", "red", "selp", "mma", "wmma"})) {
        one.cost = in_float64(one.cost, gpu.arch);
    }
    one.latency = latency_of(statement, one.cost, gpu.latencies);
    const auto add = [&](const ptx::Operand& operand, std::vector<int>& list) {
        ptx::for_each_symbol(operand, [&](int symbol) {
            if (module.symbols[symbol].kind == ptx::SymbolKind::reg) {
                list.push_back(symbol);
            }
        });
    };
    for (const ptx::Operand& operand : statement.operands) {
        const bool is_result =
            &operand == statement.operands.data() && operand.kind != ptx::Operand::Kind::address;
        add(operand, is_result ? one.targets : one.sources);
    }
    add(statement.guard.value_or(ptx::Operand()), one.sources);
    return one;
}

}  // namespace

std::vector<std::optional<StatementCost>> costs_of(const ForeignCode& code, const Gpu& gpu) {
    const std::vector<const ptx::Statement*>& statements = code.translation->statements;
    const std::set<int> values = read_as_values(statements);
    std::vector<std::optional<StatementCost>> costs(statements.size());
    for (size_t at = 0; at < statements.size(); ++at) {
        const ptx::Statement* const statement = statements[at];
        if (statement == nullptr || (at > 0 && statements[at - 1] == statement)) {
            continue;
        }
        StatementCost& one = costs[at].emplace(describe(code.module, *statement, gpu));
        // It becomes the offset of an access.
        if (ptx::family_of(*statement) == "add" && one.targets.size() == 1 &&
            !values.contains(one.targets[0]) &&
            statement->operands.back().kind == ptx::Operand::Kind::integer) {
            one.cost = {};
            one.latency = 0;
        }
    }
    return costs;
}

int registers_of(const ForeignCode& code, const std::vector<std::optional<StatementCost>>& costs) {
    constexpr int least_registers = 16;
    const machine::Program& program = code.translation->program;
    std::map<int, std::pair<int, int>> lives;
    std::map<int, int> loops;  // from the jump back to its target
    for (int at = 0; at < std::ssize(costs); ++at) {
        const flat::Instruction* const instruction = xray::flat_instruction(program, at);
        const auto* const jump =
            instruction != nullptr ? std::get_if<flat::Jump>(&instruction->action) : nullptr;
        if (jump != nullptr && jump->target < at && code.translation->statements[at] != nullptr) {
            loops[at] = jump->target;
        }
        if (const std::optional<StatementCost>& one = costs[at]) {
            for (const int symbol : one->sources) {
                if (const auto life = lives.find(symbol); life != lives.end()) {
                    life->second.second = at;
                }
            }
            for (const int symbol : one->targets) {
                if (one->cost.issued > 0 || lives.contains(symbol) ||
                    (!one->sources.empty() && lives.contains(one->sources[0]))) {
                    lives.try_emplace(symbol, at, at).first->second.second = at;
                }
            }
        }
    }
    std::vector<int> bits(costs.size() + 1);
    for (auto [symbol, life] : lives) {
        for (auto loop = loops.lower_bound(life.second); loop != loops.end(); ++loop) {
            life.second =
                life.first < loop->second && loop->second <= life.second ? loop->first : life.second;
        }
        const ptx::Type& type = code.module.symbols[symbol].type;
        const int width = type.dtype == DType::boolean ? 0 : type.bits();
        bits[life.first] += width;
        bits[life.second] -= width;
    }
    std::partial_sum(bits.begin(), bits.end(), bits.begin());
    const auto& directives = ptx::find_kernel(code.module, code.kernel.launch).directives;
    const auto limit = directives.find("maxnreg");
    return std::min({std::max(std::ranges::max(bits) / 32, least_registers),
                     register_budget(program.kernel->threads * std::max(program.kernel->resident_blocks, 1)),
                     limit != directives.end() ? static_cast<int>(limit->second[0]) : INT32_MAX});
}

}  // namespace warpglass::estimate
