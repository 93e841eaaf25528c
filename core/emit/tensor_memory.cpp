#include "core/emit/tensor_memory.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/emit/embedded.h"
#include "core/emit/inline_ptx.h"
#include "core/emit/matrix.h"
#include "core/ir/index.h"
#include "core/ir/thread_launch.h"
#include "core/isa/tensor_memory.h"
#include "core/support/text_parts.h"

namespace warpglass::emit {
namespace {

using thread::Address;
using thread::Descriptor;

// The lane is in the upper half of an address, and the column in the lower.
Code tmem_address(Expressions& printer, const Address& place) {
    const int64_t columns = static_shape(*place.buffer).front() / tensor_memory_lanes;
    const Expr offset = simplify((place.index / columns * (1 << 16)) + (place.index % columns));
    const Code base = printer.array(place.buffer);
    return is_constant(offset, 0) ? base : infix(base, "+", printer.print(offset));
}

std::string tcgen05_function_name(const Instruction& row) {
    std::string name = row.opcode;
    for (const std::string_view word : {".cta_group::1", "kind::", ".sync.aligned", ".b32"}) {
        if (const size_t at = name.find(word); at != std::string::npos) {
            name.erase(at, word.size());
        }
    }
    std::replace_if(
        name.begin(), name.end(), [](char letter) { return letter == '.' || letter == '/'; }, '_');
    return name;
}

std::string multiply_function(const std::string& name, const Instruction& row, const Descriptor* a,
                              const Descriptor& b) {
    InlinePtx ptx;
    ptx.parameter(a != nullptr ? "unsigned c, u64 a" : "unsigned c, unsigned a");
    ptx.parameter("u64 b, unsigned accumulate");
    std::vector operands{"[" + ptx.operand("r", "c") + "]"};
    operands.push_back(a != nullptr ? ptx.operand("l", "a") : "[" + ptx.operand("r", "a") + "]");
    operands.push_back(ptx.operand("l", "b"));
    operands.push_back(
        ptx.operand("r", fmt::format("{:#x} /* the shape and types */",
                                     instruction_descriptor(row, a != nullptr && a->mn_major, b.mn_major))));
    operands.emplace_back("p");
    return ptx.function(name, ptx_opcode(row), operands, true,
                        fmt::format(".reg .pred p; setp.ne.b32 p, {}, 0;", ptx.operand("r", "accumulate")));
}

std::string move_function(const std::string& name, const Instruction& row) {
    const bool loads = row.family == Family::tcgen05_load;
    InlinePtx ptx;
    ptx.parameter(loads ? "unsigned* registers, unsigned cell" : "const unsigned* registers, unsigned cell");
    const std::string registers = ptx.vector(loads ? "=r" : "r", "registers", count_of(row.c.fragment.slots));
    const std::string cell = "[" + ptx.operand("r", "cell") + "]";
    return ptx.function(name, row.opcode, {loads ? registers : cell, loads ? cell : registers}, true);
}

// In the order of TensorMemoryControl::Kind.
constexpr std::array control_functions{"tcgen05_allocate",         "tcgen05_release",
                                       "tcgen05_commit",           "tcgen05_fence_before_sync",
                                       "tcgen05_fence_after_sync", "tcgen05_wait_for_loads",
                                       "tcgen05_wait_for_stores"};

}  // namespace

Code tensor_multiply_call(Expressions& printer, const thread::Multiply& multiply) {
    const Instruction& row = *multiply.instruction;
    const auto* a = std::get_if<Descriptor>(&multiply.a);
    const auto& b = std::get<Descriptor>(multiply.b);
    const std::string name = tcgen05_function_name(row) + (a == nullptr ? "_tensor_a" : "") +
                             (a != nullptr && a->mn_major ? "_trans_a" : "") + (b.mn_major ? "_trans_b" : "");
    printer.prelude.use(name, [&] { return multiply_function(name, row, a, b); });
    return call(name, {tmem_address(printer, multiply.c),
                       a != nullptr ? descriptor_call(printer, row, *a)
                                    : tmem_address(printer, std::get<Address>(multiply.a)),
                       descriptor_call(printer, row, b), printer.print(multiply.accumulate)});
}

Code tensor_move_call(Expressions& printer, const thread::MatrixMove& move) {
    const std::string name = tcgen05_function_name(*move.instruction);
    printer.prelude.use(name, [&] { return move_function(name, *move.instruction); });
    return call(name, {printer.values.helper("as_words", {printer.pointer(move.registers)}),
                       tmem_address(printer, move.row)});
}

Code tensor_control_call(Expressions& printer, const thread::TensorMemoryControl& control,
                         const thread::Kernel& kernel) {
    const std::string name = control_functions.at(static_cast<size_t>(control.kind));
    printer.prelude.use(name, [&] { return part_of(embedded::tensor_memory_cuh, name); });
    using Kind = thread::TensorMemoryControl::Kind;
    if (control.kind != Kind::allocate && control.kind != Kind::release && control.kind != Kind::commit) {
        return call(name, {});
    }
    const Code address = printer.pointer(control.address.value());
    return control.kind == Kind::commit ? call(name, {address})
                                        : call(name, {address, number(thread::tensor_columns_of(kernel))});
}

}  // namespace warpglass::emit
