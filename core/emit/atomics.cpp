#include "core/emit/atomics.h"

#include <fmt/core.h>

#include "core/emit/embedded.h"
#include "core/ir/enum_facts.h"
#include "core/ir/index.h"
#include "core/support/text_parts.h"

namespace warpglass::emit {
namespace {

// What follows the operation in the opcode; empty if `atom` lacks the dtype.
std::string atomic_type(AtomicOp op, DType dtype, const Target& target) {
    const DTypeInfo& type = info(dtype);
    if (is_float(dtype)) {
        const bool has_half =
            dtype == DType::float16 || (dtype == DType::bfloat16 && target.compute_capability >= 90);
        if (op != AtomicOp::add || !(has_half || dtype == DType::float32 || dtype == DType::float64)) {
            return "";
        }
        return fmt::format("{}{}", has_half ? "noftz." : "", type.ptx_name);
    }
    if (type.bits < 32) {
        return "";
    }
    if (op == AtomicOp::minimum || op == AtomicOp::maximum) {
        return std::string(type.ptx_name);
    }
    return fmt::format("{}{}", op == AtomicOp::add ? 'u' : 'b', type.bits);
}

char constraint_of(DType dtype) {
    const int bits = info(dtype).bits;
    if (bits == 16) {
        return 'h';
    }
    if (is_float(dtype)) {
        return bits == 64 ? 'd' : 'f';
    }
    return bits == 64 ? 'l' : 'r';
}

bool is_shared(const thread::Atomic& atomic) {
    return atomic.target.buffer->scope == Scope::shared;
}

// PTX manual, "Memory Consistency Model". A bare `atom` is relaxed, but a bare `ld` or `st` is not atomic.
std::string order_and_scope(const thread::Atomic& atomic, bool is_atom) {
    return is_atom && atomic.order == MemoryOrder::relaxed
               ? ""
               : fmt::format(".{}.{}", name_of(atomic.order), is_shared(atomic) ? "cta" : "gpu");
}

std::string order_in_name(const thread::Atomic& atomic) {
    return atomic.order == MemoryOrder::relaxed
               ? ""
               : fmt::format("_{}{}", name_of(atomic.order), is_shared(atomic) ? "_cta" : "");
}

std::string_view space_of(const thread::Atomic& atomic) {
    return is_shared(atomic) ? "shared" : "global";
}

std::string_view address_operand(const thread::Atomic& atomic) {
    return is_shared(atomic) ? R"("r"(shared_address(target)))" : R"("l"(target))";
}

// `ld` and `st` may use a register that is wider than the access.
std::string transfer_function(Expressions& printer, const thread::Atomic& atomic, int bits) {
    const std::string name =
        fmt::format("atomic_{}_{}_b{}{}", name_of(atomic.op), space_of(atomic), bits, order_in_name(atomic));
    return printer.prelude.use(name, [&] {
        return part_of(embedded::atomics_cuh_in, atomic.op == AtomicOp::load ? "load" : "store",
                       {{"name", name},
                        {"type", bits == 64 ? "u64" : "unsigned"},
                        {"order", order_and_scope(atomic, false)},
                        {"space", space_of(atomic)},
                        {"bits", std::to_string(bits)},
                        {"constraint", bits == 64 ? "l" : "r"},
                        {"address", address_operand(atomic)}});
    });
}

// A value narrower than a byte is read with its byte.
Code load_call(Expressions& printer, const thread::Atomic& atomic) {
    const DType dtype = atomic.target.buffer->dtype;
    const int bits = storage_bits(dtype);
    Code word = call(transfer_function(printer, atomic, std::max(bits, 8)), {printer.pointer(atomic.target)});
    if (bits < 8) {
        const Expr shift = simplify(cast(atomic.target.index % (8 / bits), DType::int32) * bits);
        word = infix(infix(word, ">>", printer.print(shift)), "&", number((1 << bits) - 1));
    }
    return dtype == DType::boolean ? infix(word, "!=", number(0)) : printer.values.from_bits(word, dtype);
}

std::string update_function(Expressions& printer, const thread::Atomic& atomic, int bits) {
    const std::string name = (bits == 64 ? "atomic_update_wide" : "atomic_update") + order_in_name(atomic);
    printer.prelude.use(name, [&] {
        return part_of(embedded::atomics_cuh_in, bits == 64 ? "wide_update" : "narrow_update",
                       {{"name", name}, {"order", order_and_scope(atomic, true)}});
    });
    return bits == 64 ? name : fmt::format("{}<{}>", name, bits);
}

// Beside an operand of 2^-100 or more, a subnormal value is less than half a unit, and no sum is subnormal.
std::string exact_addition(Expressions& printer, const thread::Atomic& atomic, const std::string& flushing) {
    const std::string update = update_function(printer, atomic, 32);
    const std::string name =
        fmt::format("atomic_exact_add_f32{}{}", order_in_name(atomic), atomic.previous ? "" : "_unread");
    const bool may_skip = !atomic.previous && atomic.order == MemoryOrder::relaxed;
    return printer.prelude.use(name, [&] {
        return part_of(embedded::atomics_cuh_in, "exact_addition",
                       {{"name", name},
                        {"flushing", flushing},
                        {"shortcut", may_skip ? "value == 0 ? 0 : " : ""},
                        {"update", update}});
    });
}

}  // namespace

std::optional<Code> native_atomic_call(Expressions& printer, const thread::Atomic& atomic,
                                       const Target& target) {
    const DType dtype = atomic.value->dtype;
    if (atomic.op == AtomicOp::load) {
        return load_call(printer, atomic);
    }
    if (atomic.op == AtomicOp::store) {
        if (is_sub_byte(dtype)) {
            return std::nullopt;
        }
        return call(
            transfer_function(printer, atomic, storage_bits(dtype)),
            {printer.pointer(atomic.target), printer.values.to_bits(printer.print(atomic.value), dtype)});
    }
    const std::string type = atomic_type(atomic.op, dtype, target);
    if (type.empty()) {
        return std::nullopt;
    }
    const std::string name = fmt::format("atomic_{}_{}_{}{}", name_of(atomic.op), space_of(atomic),
                                         info(dtype).ptx_name, order_in_name(atomic));
    printer.prelude.use(name, [&] {
        return part_of(embedded::atomics_cuh_in, "native",
                       {{"name", name},
                        {"type", printer.values.type(dtype)},
                        {"space", space_of(atomic)},
                        {"op", name_of(atomic.op)},
                        {"ptx_type", type},
                        {"constraint", fmt::format("{}", constraint_of(dtype))},
                        {"member", info(dtype).bits == 16 ? ".bits" : ""},
                        {"address", address_operand(atomic)},
                        {"order", order_and_scope(atomic, true)}});
    });
    const bool would_flush = dtype == DType::float32 && !is_shared(atomic) && !atomic.may_flush;
    return call(would_flush ? exact_addition(printer, atomic, name) : name,
                {printer.pointer(atomic.target), printer.print(atomic.value)});
}

Code looping_atomic_call(Expressions& printer, const thread::Atomic& atomic, const Expr& operand) {
    const DType dtype = operand->dtype;
    Values& values = printer.values;
    const Var old = make_variable("old", dtype);
    const size_t mark = printer.names.mark();
    const std::string bits = printer.names.bind(nullptr, "bits");
    const std::string old_name = printer.names.bind(old.get(), old->name);
    const bool stores = atomic.op == AtomicOp::store;
    const Code updated =
        printer.print(stores ? operand : operation(operation_of(atomic.op), {use(old), operand}));
    printer.names.release_to(mark);
    const std::string reading = stores ? ""
                                       : fmt::format("const {} {} = {}; ", values.type(dtype), old_name,
                                                     values.from_bits({bits}, dtype).text);
    const Code change{fmt::format("[&]({} {}) {{ {}return {}; }}", values.unsigned_type(dtype), bits, reading,
                                  values.to_bits(updated, dtype).text)};
    const auto [elements, index] = printer.place(atomic.target);
    const Code previous =
        call(update_function(printer, atomic, storage_bits(dtype)), {elements, printer.print(index), change});
    return atomic.previous ? values.from_bits(previous, dtype) : previous;
}

}  // namespace warpglass::emit
