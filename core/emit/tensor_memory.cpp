#include "core/emit/tensor_memory.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/emit/inline_ptx.h"
#include "core/emit/matrix.h"
#include "core/ir/index.h"
#include "core/ir/thread_launch.h"
#include "core/isa/tensor_memory.h"

namespace warpglass::emit {
namespace {

using thread::Address;
using thread::Descriptor;

// The lane is in the upper half of an address, and the column in the lower.
Code cell_address(Expressions& printer, const Address& cell) {
    const int64_t columns = static_shape(*cell.buffer).front() / tensor_memory_lanes;
    const Expr offset = simplify((cell.index / columns * (1 << 16)) + (cell.index % columns));
    const Code base = printer.array(cell.buffer);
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

struct Control {
    std::string_view name;
    std::string_view parameters;
    std::string_view body;
};

// In the order of TensorMemoryControl::Kind.
constexpr auto controls = std::to_array<Control>({
    {"tcgen05_allocate", "unsigned* base, int columns",
     R"(asm volatile("tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [%0], %1;"
                 ::"r"(shared_address(base)), "r"(columns) : "memory");
    asm volatile("tcgen05.relinquish_alloc_permit.cta_group::1.sync.aligned;");)"},
    {"tcgen05_release", "const unsigned* base, int columns",
     R"(asm volatile("tcgen05.dealloc.cta_group::1.sync.aligned.b32 %0, %1;" ::"r"(*base), "r"(columns) : "memory");)"},
    {"tcgen05_commit", "u64* barrier",
     R"(asm volatile("tcgen05.commit.cta_group::1.mbarrier::arrive::one.shared::cluster.b64 [%0];"
                 ::"r"(shared_address(barrier)) : "memory");)"},
    {"tcgen05_fence_before_sync", "", R"(asm volatile("tcgen05.fence::before_thread_sync;" ::: "memory");)"},
    {"tcgen05_fence_after_sync", "", R"(asm volatile("tcgen05.fence::after_thread_sync;" ::: "memory");)"},
    {"tcgen05_wait_for_loads", "", R"(asm volatile("tcgen05.wait::ld.sync.aligned;" ::: "memory");)"},
    {"tcgen05_wait_for_stores", "", R"(asm volatile("tcgen05.wait::st.sync.aligned;" ::: "memory");)"},
});

}  // namespace

Code tensor_multiply_call(Expressions& printer, const thread::Multiply& multiply) {
    const Instruction& row = *multiply.instruction;
    const auto* a = std::get_if<Descriptor>(&multiply.a);
    const auto& b = std::get<Descriptor>(multiply.b);
    const std::string name = tcgen05_function_name(row) + (a == nullptr ? "_tensor_a" : "") +
                             (a != nullptr && a->mn_major ? "_trans_a" : "") + (b.mn_major ? "_trans_b" : "");
    printer.prelude.use(name, [&] { return multiply_function(name, row, a, b); });
    return call(name, {cell_address(printer, multiply.c),
                       a != nullptr ? descriptor_call(printer, row, *a)
                                    : cell_address(printer, std::get<Address>(multiply.a)),
                       descriptor_call(printer, row, b), printer.print(multiply.accumulate)});
}

Code tensor_move_call(Expressions& printer, const thread::MatrixMove& move) {
    const std::string name = tcgen05_function_name(*move.instruction);
    printer.prelude.use(name, [&] { return move_function(name, *move.instruction); });
    return call(name, {printer.values.helper("as_words", {printer.pointer(move.registers)}),
                       cell_address(printer, move.row)});
}

Code tensor_control_call(Expressions& printer, const thread::TensorMemoryControl& control,
                         const thread::Kernel& kernel) {
    const Control& form = controls.at(static_cast<size_t>(control.kind));
    const std::string name = printer.prelude.use(std::string(form.name), [&] {
        return fmt::format("DEVICE void {}({}) {{\n    {}\n}}", form.name, form.parameters, form.body);
    });
    if (form.parameters.empty()) {
        return call(name, {});
    }
    const Code address = printer.pointer(control.address.value());
    return control.kind == thread::TensorMemoryControl::Kind::commit
               ? call(name, {address})
               : call(name, {address, number(thread::tensor_columns_of(kernel))});
}

}  // namespace warpglass::emit
