#include "core/emit/transfers.h"

#include <fmt/core.h>

#include <array>

#include "core/emit/inline_ptx.h"
#include "core/ir/enum_facts.h"
#include "core/isa/copy_opcodes.h"
#include "core/support/message.h"

namespace warpglass::emit {
namespace {

std::string shared_operand(InlinePtx& ptx, std::string_view name) {
    return "[" + ptx.operand("r", fmt::format("shared_address({})", name)) + "]";
}

std::string async_copy_function(const std::string& name, int bytes, bool guarded) {
    InlinePtx ptx;
    ptx.parameter(guarded ? "void* to, const void* from, bool valid" : "void* to, const void* from");
    std::vector operands{shared_operand(ptx, "to"), "[" + ptx.operand("l", "from") + "]",
                         std::to_string(bytes)};
    if (guarded) {
        operands.push_back(ptx.operand("r", fmt::format("valid ? {} : 0", bytes)));
    }
    return ptx.function(name, async_copy_opcode(bytes), operands, true);
}

// Its coordinates are outermost first, as the user writes them; PTX takes the innermost first.
std::string tensor_copy_function(const std::string& name, size_t rank, bool loads, int receivers, Arch arch) {
    InlinePtx ptx;
    ptx.parameter(loads ? "void* tile, u64* barrier, const TensorMap& map"
                        : "const void* tile, const TensorMap& map");
    const std::string map = ptx.operand("l", "&map");
    std::vector<std::string> coordinates;
    for (size_t axis = 0; axis < rank; ++axis) {
        ptx.parameter(fmt::format("int at_{}", axis));
        coordinates.push_back(ptx.operand("r", fmt::format("at_{}", rank - 1 - axis)));
    }
    const std::string tensor = fmt::format("[{}, {{{}}}]", map, join(coordinates));
    const std::string tile = shared_operand(ptx, "tile");
    if (!loads) {
        return ptx.function(name, tensor_store_opcode(rank), {tensor, tile}, true);
    }
    const std::string barrier = shared_operand(ptx, "barrier");
    if (receivers > 1) {
        const std::string blocks = ptx.operand("h", fmt::format("(u16){:#x}", (1U << receivers) - 1));
        return ptx.function(name, multicast_load_opcode(rank), {tile, tensor, barrier, blocks}, true);
    }
    return ptx.function(name, tensor_load_opcode(rank, arch), {tile, tensor, barrier}, true);
}

struct ShuffleForm {
    std::string_view name;
    std::string_view mode;
    int last_lane;
};

constexpr std::array<ShuffleForm, 4> shuffle_forms{{{"shuffle_index", "idx", 31},
                                                    {"shuffle_up", "up", 0},
                                                    {"shuffle_down", "down", 31},
                                                    {"shuffle_xor", "bfly", 31}}};

std::string shuffle_function(const ShuffleForm& form) {
    return fmt::format(R"(
DEVICE unsigned {}(unsigned value, int lane, unsigned lanes = ~0u) {{
    asm volatile("shfl.sync.{}.b32 %0, %0, %1, {}, %2;" : "+r"(value) : "r"(lane), "r"(lanes));
    return value;
}})",
                       form.name, form.mode, form.last_lane);
}

std::string wide_shuffle_function(const ShuffleForm& form) {
    return fmt::format(R"(
DEVICE u64 {0}_wide(u64 value, int lane, unsigned lanes = ~0u) {{
    const u64 high = {0}(value >> 32, lane, lanes);
    return high << 32 | {0}(value, lane, lanes);
}})",
                       form.name);
}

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

}  // namespace

Code store_code(Expressions& printer, const thread::Store& store) {
    const auto& [buffer, index] = store.target;
    printer.note_write(buffer);
    const Code value = printer.print(store.value);
    if (!is_sub_byte(buffer->dtype)) {
        return {subscript(printer.array(buffer), printer.print(index)).text + " = " + value.text};
    }
    const bool atomically = store.atomic && buffer->scope != Scope::local;
    return printer.values.helper(
        fmt::format("set_packed{}<{}>", atomically ? "_atomically" : "", storage_bits(buffer->dtype)),
        {printer.array(buffer), printer.print(index),
         is_float(buffer->dtype) ? member(value, "bits") : value});
}

Code async_copy_call(Expressions& printer, const thread::AsyncCopy& copy) {
    const bool guarded = copy.valid && !is_constant(copy.valid, 1);
    const std::string name = fmt::format("cp_async_{}{}", copy.bytes, guarded ? "_or_zeros" : "");
    printer.prelude.use(name, [&] { return async_copy_function(name, copy.bytes, guarded); });
    const Code to = printer.pointer(copy.target);
    const Code from = printer.pointer(copy.source);
    return guarded ? call(name, {to, from, printer.print(copy.valid)}) : call(name, {to, from});
}

Code tensor_copy_call(Expressions& printer, const thread::TensorCopy& copy, const thread::Kernel& kernel,
                      Arch arch) {
    const thread::TensorMap& map = kernel.tensor_maps.at(copy.map);
    const size_t rank = copy.coordinates.size();
    const int receivers = copy.multicast ? kernel.cluster_size : 1;
    const std::string name = fmt::format("tensor_{}_{}d{}", copy.barrier ? "load" : "store", rank,
                                         copy.multicast ? fmt::format("_to_{}_blocks", receivers) : "");
    printer.prelude.use(
        name, [&] { return tensor_copy_function(name, rank, copy.barrier.has_value(), receivers, arch); });
    std::vector arguments{printer.pointer(copy.shared).text};
    if (copy.barrier) {
        arguments.push_back(printer.pointer(*copy.barrier).text);
    }
    arguments.push_back(*printer.names.find(&map.box));
    // The copy engine sees sub-byte elements as the bytes that hold them.
    const int per_byte = 8 / storage_bits(map.tensor->dtype);
    for (size_t axis = 0; axis < rank; ++axis) {
        arguments.push_back(
            printer.scaled_down(copy.coordinates[axis], axis + 1 == rank ? per_byte : 1).text);
    }
    return call(name, {{join(arguments)}});
}

Code shuffle_call(Expressions& printer, const thread::Shuffle& shuffle, int block_threads) {
    const ShuffleForm& form = shuffle_forms.at(static_cast<size_t>(shuffle.mode));
    const DType dtype = shuffle.value->dtype;
    std::string name = printer.prelude.use(std::string(form.name), [&] { return shuffle_function(form); });
    if (info(dtype).bits == 64) {
        name = printer.prelude.use(name + "_wide", [&] { return wide_shuffle_function(form); });
    }
    const Code bits = printer.values.to_bits(printer.print(shuffle.value), dtype);
    const Code lane = printer.print(shuffle.lane);
    const int last_lanes = block_threads % warp_size;
    if (last_lanes == 0) {
        return printer.values.from_bits(call(name, {bits, lane}), dtype);
    }
    std::string lanes = fmt::format("{:#x}u", (1U << last_lanes) - 1);
    if (block_threads > warp_size) {
        lanes = fmt::format("threadIdx.x < {} ? ~0u : {}", block_threads - last_lanes, lanes);
    }
    return printer.values.from_bits(call(name, {bits, lane, {lanes}}), dtype);
}

std::optional<Code> native_atomic_call(Expressions& printer, const thread::Atomic& atomic,
                                       const Target& target) {
    constexpr std::array operations{"add", "min", "max", "and", "or"};
    const DType dtype = atomic.value->dtype;
    const std::string type = atomic_type(atomic.op, dtype, target);
    if (type.empty()) {
        return std::nullopt;
    }
    const bool shared = atomic.target.buffer->scope == Scope::shared;
    const std::string_view space = shared ? "shared" : "global";
    const std::string_view operation = operations.at(static_cast<size_t>(atomic.op));
    const std::string name = fmt::format("atomic_{}_{}_{}", operation, space, info(dtype).ptx_name);
    printer.prelude.use(name, [&] {
        return fmt::format(R"(
DEVICE {1} {0}({1}* target, {1} value) {{
    {1} old;
    asm volatile("atom.{2}.{3}.{4} %0, [%1], %2;" : "={5}"(old{6}) : {7}, "{5}"(value{6}) : "memory");
    return old;
}})",
                           name, printer.values.type(dtype), space, operation, type, constraint_of(dtype),
                           info(dtype).bits == 16 ? ".bits" : "",
                           shared ? R"("r"(shared_address(target)))" : R"("l"(target))");
    });
    return call(name, {printer.pointer(atomic.target), printer.print(atomic.value)});
}

Code looping_atomic_call(Expressions& printer, const thread::Atomic& atomic, const Expr& operand) {
    const DType dtype = operand->dtype;
    Values& values = printer.values;
    const Var old = make_variable("old", dtype);
    const size_t mark = printer.names.mark();
    const std::string bits = printer.names.bind(nullptr, "bits");
    const std::string old_name = printer.names.bind(old.get(), old->name);
    const Code updated = printer.print(operation(operation_of(atomic.op), {use(old), operand}));
    printer.names.release_to(mark);
    const Code change{fmt::format("[&]({} {}) {{ const {} {} = {}; return {}; }}",
                                  values.unsigned_type(dtype), bits, values.type(dtype), old_name,
                                  values.from_bits({bits}, dtype).text, values.to_bits(updated, dtype).text)};
    const int width = storage_bits(dtype);
    const std::string name =
        width == 64 ? "update_wide_atomically" : fmt::format("update_atomically<{}>", width);
    const Code previous = values.helper(
        name, {printer.array(atomic.target.buffer), printer.print(atomic.target.index), change});
    return atomic.previous ? values.from_bits(previous, dtype) : previous;
}

}  // namespace warpglass::emit
