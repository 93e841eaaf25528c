#include "core/emit/transfers.h"

#include <fmt/core.h>

#include <array>

#include "core/emit/embedded.h"
#include "core/emit/inline_ptx.h"
#include "core/isa/copy_opcodes.h"
#include "core/support/message.h"
#include "core/support/text_parts.h"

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
std::string tensor_copy_function(const std::string& name, const thread::TensorCopy& copy, int receivers,
                                 Arch arch) {
    const size_t rank = copy.coordinates.size();
    const bool loads = copy.barrier.has_value();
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
        return ptx.function(name, tensor_store_opcode(rank, copy.adds), {tensor, tile}, true);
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
    return part_of(embedded::machine_cuh_in, "shuffle",
                   {{"name", form.name}, {"mode", form.mode}, {"last_lane", std::to_string(form.last_lane)}});
}

std::string wide_shuffle_function(const ShuffleForm& form) {
    return part_of(embedded::machine_cuh_in, "wide_shuffle", {{"name", form.name}});
}

// Those of the mask that the warp has. Empty where that is all 32.
std::string lanes_of(Expressions& printer, const Expr& mask, int block_threads) {
    const int last_lanes = block_threads % warp_size;
    if (last_lanes == 0) {
        return mask ? printer.print(mask).text : "";
    }
    Code lanes{fmt::format("{:#x}u", (1U << last_lanes) - 1)};
    if (block_threads > warp_size) {
        lanes = conditional(infix({"threadIdx.x"}, "<", number(block_threads - last_lanes)), {"~0u"}, lanes);
    }
    return (mask ? infix(lanes, "&", printer.print(mask)) : lanes).text;
}

}  // namespace

Code pointer_in(Expressions& printer, const Expr& peer, const thread::Address& address) {
    const Code own = printer.pointer(address);
    return peer ? printer.values.helper("in_peer", {own, printer.print(peer)}) : own;
}

Code store_code(Expressions& printer, const thread::Store& store) {
    const BufferRef& buffer = store.target.buffer;
    printer.note_write(buffer);
    const Code value = printer.print(store.value);
    if (store.peer) {
        return {"*" + pointer_in(printer, store.peer, store.target).text + " = " + value.text};
    }
    const auto [elements, index] = printer.place(store.target);
    if (!is_sub_byte(buffer->dtype)) {
        return {subscript(elements, printer.print(index)).text + " = " + value.text};
    }
    const bool atomically = store.atomic && buffer->scope != Scope::local;
    return printer.values.helper(
        fmt::format("set_packed{}<{}>", atomically ? "_atomically" : "", storage_bits(buffer->dtype)),
        {elements, printer.print(index), is_float(buffer->dtype) ? member(value, "bits") : value});
}

Code async_copy_call(Expressions& printer, const thread::AsyncCopy& copy) {
    const bool guarded = copy.valid && !is_constant(copy.valid, 1);
    const std::string name = fmt::format("cp_async_{}{}", copy.bytes, guarded ? "_or_zeros" : "");
    printer.prelude.use(name, [&] { return async_copy_function(name, copy.bytes, guarded); });
    const Code to = printer.pointer(copy.target);
    // The address is made even where nothing is read, and a table of pointers must not be overrun for it.
    const auto& [source, index] = copy.source;
    const bool is_masked_table = storage_of(source)->pointee_pitch && copy.valid;
    const Code from = printer.pointer(
        {source, is_masked_table ? select(copy.valid, index, integer(0, index->dtype)) : index});
    return guarded ? call(name, {to, from, printer.print(copy.valid)}) : call(name, {to, from});
}

Code tensor_copy_call(Expressions& printer, const thread::TensorCopy& copy, const thread::Kernel& kernel,
                      Arch arch) {
    const thread::TensorMap& map = kernel.tensor_maps.at(copy.map);
    const size_t rank = copy.coordinates.size();
    const int receivers = copy.multicast ? kernel.cluster_size : 1;
    const std::string name = fmt::format("tensor_{}_{}d{}", copy.barrier ? "load" : "store", rank,
                                         copy.multicast ? fmt::format("_to_{}_blocks", receivers)
                                         : copy.adds    ? "_adding"
                                                        : "");
    printer.prelude.use(name, [&] { return tensor_copy_function(name, copy, receivers, arch); });
    std::vector arguments{printer.pointer(copy.shared).text};
    if (copy.barrier) {
        arguments.push_back(printer.pointer(*copy.barrier).text);
    }
    arguments.push_back(*printer.names.find(&map.box));
    // TMA sees sub-byte elements as the bytes that hold them.
    const int per_byte = 8 / storage_bits(map.tensor->dtype);
    for (size_t axis = 0; axis < rank; ++axis) {
        arguments.push_back(
            printer.scaled_down(copy.coordinates[axis], axis + 1 == rank ? per_byte : 1).text);
    }
    return call(name, {{join(arguments)}});
}

Code sync_warp_call(Expressions& printer, const SyncWarp& sync, int block_threads) {
    return printer.values.helper("sync_warp", {{lanes_of(printer, sync.mask, block_threads)}});
}

Code shuffle_call(Expressions& printer, const thread::Shuffle& shuffle, int block_threads) {
    const DType dtype = shuffle.value->dtype;
    std::vector arguments{printer.values.to_bits(printer.print(shuffle.value), dtype).text};
    std::string name;
    if (shuffle.mode == ShuffleMode::ballot) {
        name = printer.prelude.use("ballot");
    } else {
        const ShuffleForm& form = shuffle_forms.at(static_cast<size_t>(shuffle.mode));
        name = printer.prelude.use(std::string(form.name), [&] { return shuffle_function(form); });
        if (info(dtype).bits == 64) {
            name = printer.prelude.use(name + "_wide", [&] { return wide_shuffle_function(form); });
        }
        arguments.push_back(printer.print(shuffle.lane).text);
    }
    if (std::string lanes = lanes_of(printer, shuffle.mask, block_threads); !lanes.empty()) {
        arguments.push_back(std::move(lanes));
    }
    return printer.values.from_bits(call(name, {{join(arguments)}}), dtype);
}

}  // namespace warpglass::emit
