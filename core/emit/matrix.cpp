#include "core/emit/matrix.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/emit/inline_ptx.h"
#include "core/emit/tensor_memory.h"
#include "core/isa/tensor_memory.h"
#include "core/support/message.h"

namespace warpglass::emit {
namespace {

using thread::Address;
using thread::Descriptor;
using thread::Multiply;

// The opcode without the words that every row of its family has.
std::string function_name(const Instruction& row) {
    constexpr std::string_view dropped[] = {".mma_async", "::ordered_metadata", ".sync.aligned", ".row.col",
                                            "kind::",     "scale_vec::",        ".shared.b16"};
    std::string name = row.opcode;
    for (const std::string_view word : dropped) {
        if (const size_t at = name.find(word); at != std::string::npos) {
            name.erase(at, word.size());
        }
    }
    std::replace(name.begin(), name.end(), '.', '_');
    return name;
}

// PTX takes an operand's registers as floats, doubles or plain words.
struct Registers {
    std::string_view type;
    std::string_view constraint;
    int count;
};

Registers registers_of(const Operand& operand) {
    const int bytes = register_bytes(operand);
    if (operand.dtype == DType::float64) {
        return {"double", "d", bytes / 8};
    }
    return operand.dtype == DType::float32 ? Registers{"float", "f", bytes / 4}
                                           : Registers{"unsigned", "r", bytes / 4};
}

Code register_pointer(Expressions& printer, const Address& address, std::string_view type) {
    Code pointer = printer.pointer(address);
    if (printer.values.element_type(address.buffer->dtype) == type) {
        return pointer;
    }
    return type == "unsigned" ? printer.values.helper("as_words", {pointer})
                              : c_cast(std::string(type) + "*", pointer);
}

Code word_at(Expressions& printer, const Address& address) {
    if (address.buffer->dtype == DType::uint32) {
        return printer.print(load(address.buffer, {address.index}));
    }
    return prefix("*", register_pointer(printer, address, "unsigned"));
}

Code source_argument(Expressions& printer, const Instruction& row, const Operand& operand,
                     const std::variant<Address, Descriptor>& source) {
    const auto* tile = std::get_if<Descriptor>(&source);
    if (tile == nullptr) {
        return register_pointer(printer, std::get<Address>(source), registers_of(operand).type);
    }
    return descriptor_call(printer, row, *tile);
}

bool is_transposed(const std::variant<Address, Descriptor>& source) {
    const auto* tile = std::get_if<Descriptor>(&source);
    return tile != nullptr && tile->mn_major;
}

std::string source_operand(InlinePtx& ptx, std::string_view name, const Operand& operand, bool in_registers) {
    if (!in_registers) {
        ptx.parameter(fmt::format("u64 {}", name));
        return ptx.operand("l", name);
    }
    const Registers registers = registers_of(operand);
    ptx.parameter(fmt::format("const {}* {}", registers.type, name));
    return ptx.vector(registers.constraint, name, registers.count);
}

std::string word_operand(InlinePtx& ptx, std::string_view name) {
    ptx.parameter(fmt::format("unsigned {}", name));
    return ptx.operand("r", name);
}

// ptxas 13.0 folds `c = test ? 0 : c` into a float64 m16 multiply, and gets its lower eight rows wrong.
// Adding -0 changes no value, and hides the choice from it.
std::string accumulator_guard(const Instruction& row) {
    constexpr int broken_rows = 16;
    std::string text;
    for (int at = 0; row.c.dtype == DType::float64 && row.m == broken_rows && at < registers_of(row.c).count;
         ++at) {
        text += fmt::format("add.rn.f64 %{0}, %{0}, 0d8000000000000000; ", at);
    }
    return text;
}

// Operands are in the order of the PTX manual's "mma", "mma.sp" and "wgmma.mma_async".
std::string multiply_function(const std::string& name, const Multiply& multiply) {
    const Instruction& row = *multiply.instruction;
    const bool is_wgmma = row.family == Family::wgmma;
    const bool a_in_registers = std::holds_alternative<Address>(multiply.a);
    const Registers accumulator = registers_of(row.c);
    InlinePtx ptx;
    ptx.parameter(fmt::format("{}* c", accumulator.type));
    std::vector operands{ptx.vector(fmt::format("+{}", accumulator.constraint), "c", accumulator.count)};
    operands.push_back(source_operand(ptx, "a", row.a, a_in_registers));
    operands.push_back(source_operand(ptx, "b", row.b, !is_wgmma));
    if (!is_wgmma) {
        operands.push_back(operands.front());
    }
    if (row.metadata) {
        operands.push_back(word_operand(ptx, "metadata") + ", 0");
    }
    if (row.scale) {
        operands.push_back(word_operand(ptx, "scale_a") + ", {0, 0}");
        operands.push_back(word_operand(ptx, "scale_b") + ", {0, 0}");
    }
    if (!is_wgmma) {
        return ptx.function(name, row.opcode, operands, false, accumulator_guard(row));
    }
    const std::string predicate =
        fmt::format(".reg .pred p; setp.ne.b32 p, {}, 0;", word_operand(ptx, "accumulate"));
    operands.emplace_back(is_float(row.c.dtype) ? "p, 1, 1" : "p");
    if (!row.needs_k_major && !a_in_registers) {
        operands.emplace_back(is_transposed(multiply.a) ? "1" : "0");
    }
    if (!row.needs_k_major) {
        operands.emplace_back(is_transposed(multiply.b) ? "1" : "0");
    }
    return ptx.function(name, row.opcode, operands, true, predicate);
}

std::string matrix_move_function(const std::string& name, const Instruction& row) {
    const bool loads = row.family == Family::ldmatrix;
    InlinePtx ptx;
    ptx.parameter(loads ? "unsigned* registers, const void* row" : "const unsigned* registers, void* row");
    const std::string registers = ptx.vector(loads ? "=r" : "r", "registers", row.matrices);
    const std::string address = "[" + ptx.operand("r", "shared_address(row)") + "]";
    return ptx.function(name, row.opcode, {loads ? registers : address, loads ? address : registers}, true);
}

}  // namespace

Code descriptor_call(Expressions& printer, const Instruction& row, const Descriptor& tile) {
    const auto& [buffer, index] = tile.start;
    return printer.values.helper(
        fmt::format("descriptor<{}, {}, {}{}>", tile.leading_bytes, tile.stride_bytes, tile.swizzle_bytes,
                    is_tcgen05(row) ? ", 1" : ""),
        {printer.array(buffer),
         printer.scaled_down(index, descriptor_field::unit_bytes * 8 / storage_bits(buffer->dtype))});
}

Code multiply_call(Expressions& printer, const Multiply& multiply) {
    const Instruction& row = *multiply.instruction;
    if (is_tcgen05(row)) {
        return tensor_multiply_call(printer, multiply);
    }
    std::string name = function_name(row);
    if (row.family == Family::wgmma) {
        name += std::holds_alternative<Address>(multiply.a) ? "_register_a" : "";
        name += is_transposed(multiply.a) ? "_trans_a" : "";
        name += is_transposed(multiply.b) ? "_trans_b" : "";
    }
    printer.prelude.use(name, [&] { return multiply_function(name, multiply); });
    std::vector arguments{register_pointer(printer, multiply.c, registers_of(row.c).type).text,
                          source_argument(printer, row, row.a, multiply.a).text,
                          source_argument(printer, row, row.b, multiply.b).text};
    for (const auto* word : {&multiply.metadata, &multiply.scale_a, &multiply.scale_b}) {
        if (*word) {
            arguments.push_back(word_at(printer, **word).text);
        }
    }
    if (multiply.accumulate) {
        arguments.push_back(printer.print(multiply.accumulate).text);
    }
    return call(name, {{join(arguments)}});
}

Code matrix_move_call(Expressions& printer, const thread::MatrixMove& move) {
    if (is_tcgen05(*move.instruction)) {
        return tensor_move_call(printer, move);
    }
    const std::string name = function_name(*move.instruction);
    printer.prelude.use(name, [&] { return matrix_move_function(name, *move.instruction); });
    return call(name, {register_pointer(printer, move.registers, "unsigned"), printer.pointer(move.row)});
}

}  // namespace warpglass::emit
