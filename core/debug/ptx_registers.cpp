#include "core/debug/ptx_registers.h"

#include "core/ptx/flow.h"

namespace warpglass::debug {

std::vector<PtxRegister> registers_in(const ForeignCode& code) {
    const ptx::Translation& translation = *code.translation;
    std::map<int, std::set<int>> lines;
    std::map<int, DType> dtypes;
    for (size_t at = 0; at < translation.statements.size(); ++at) {
        const ptx::Statement* const statement = translation.statements[at];
        if (statement == nullptr || (at > 0 && statement == translation.statements[at - 1])) {
            continue;
        }
        const std::vector<ptx::Type> types = ptx::types_of(*statement);
        for (const ptx::Operand& operand : statement->operands) {
            ptx::for_each_symbol(operand, [&](int symbol) {
                lines[symbol].insert(translation.program.operations[at].span.line);
                if (&operand == statement->operands.data() && operand.kind != ptx::Operand::Kind::address &&
                    !types.empty() && types[0].count == 1 &&
                    types[0].bits() == code.module.symbols[symbol].type.bits() &&
                    (is_float(types[0].dtype) || types[0].is_signed())) {
                    dtypes.try_emplace(symbol, types[0].dtype);
                }
            });
        }
    }
    std::vector<PtxRegister> all;
    for (const ptx::RegisterSlot& held : translation.registers) {
        const ptx::Symbol& symbol = code.module.symbols[held.symbol];
        const DType declared = symbol.type.count == 1 ? symbol.type.dtype : DType::uint32;
        all.push_back(
            {symbol.name, dtypes.try_emplace(held.symbol, declared).first->second, held, lines[held.symbol]});
    }
    return all;
}

}  // namespace warpglass::debug
