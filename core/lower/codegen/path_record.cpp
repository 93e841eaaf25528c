#include "core/lower/codegen/path_record.h"

#include <algorithm>

#include "core/ir/enum_facts.h"
#include "core/ir/thread_walk.h"
#include "core/ir/tile_walk.h"
#include "core/isa/copy_opcodes.h"
#include "core/layout/inference.h"
#include "core/layout/partition.h"
#include "core/lower/select/copy_selection.h"
#include "core/support/overloaded.h"

namespace warpglass {
namespace {

std::string_view space_of(const thread::Address& address) {
    return address.buffer->scope == Scope::global ? "global" : "shared";
}

std::optional<std::string> named_opcode(const Target& target, const thread::Statement& statement) {
    using Opcode = std::optional<std::string>;
    return std::visit(
        Overloaded{
            [](const thread::Multiply& multiply) -> Opcode { return multiply.instruction->opcode; },
            [](const thread::MatrixMove& move) -> Opcode { return move.instruction->opcode; },
            [](const thread::AsyncCopy& copy) -> Opcode { return async_copy_opcode(copy.bytes); },
            [&](const thread::TensorCopy& copy) -> Opcode {
                if (copy.multicast) {
                    return multicast_load_opcode(copy.coordinates.size());
                }
                return copy.barrier ? tensor_load_opcode(copy.coordinates.size(), target.arch)
                                    : tensor_store_opcode(copy.coordinates.size(), copy.adds);
            },
            [](const thread::Shuffle& shuffle) -> Opcode {
                return shuffle.mode == ShuffleMode::ballot ? "vote.sync" : "shfl.sync";
            },
            [](const thread::Atomic& atomic) -> Opcode { return std::string(opcode_of(atomic.op)); },
            [](const thread::Store& store) -> Opcode { return store.atomic ? Opcode("atom") : std::nullopt; },
            [](const auto&) -> Opcode { return std::nullopt; },
        },
        statement.node);
}

void add_opcodes(const Target& target, const thread::Block& code, std::vector<std::string>& opcodes) {
    thread::for_each_statement(code, [&](const thread::Statement& statement) {
        if (std::optional<std::string> opcode = named_opcode(target, statement)) {
            add_once(opcodes, std::move(*opcode));
            return;
        }
        for (const thread::Access& access : thread::own_accesses(statement)) {
            const Scope scope = access.address.buffer->scope;
            if (scope == Scope::global || scope == Scope::shared) {
                add_once(opcodes, (access.writes ? "st." : "ld.") + std::string(space_of(access.address)));
            }
        }
    });
}

// The widest Move to or from the buffer, or one element where there is none.
int access_bits(const thread::Block& code, const BufferRef& buffer) {
    int bits = storage_bits(buffer->dtype);
    thread::for_each_statement(code, [&](const thread::Statement& statement) {
        const auto* move = std::get_if<thread::Move>(&statement.node);
        if (move != nullptr && (move->source.buffer == buffer || move->target.buffer == buffer)) {
            bits = std::max(bits, move->bytes * 8);
        }
    });
    return bits;
}

Message width_of(const std::string& name, int bits) {
    return bits >= 8 ? say("Each thread moves `{1}` in {0}-byte pieces.", bits / 8, name)
                     : say("Each thread moves `{1}` in {0}-bit pieces.", bits, name);
}

void record_split_bytes(const Site& site, const thread::Block& code) {
    std::vector<BufferRef> seen;
    thread::for_each_statement(code, [&](const thread::Statement& statement) {
        const auto* store = std::get_if<thread::Store>(&statement.node);
        if (store == nullptr || !store->atomic ||
            std::ranges::find(seen, store->target.buffer) != seen.end()) {
            return;
        }
        const BufferRef& buffer = seen.emplace_back(store->target.buffer);
        site.note(access_bits(code, buffer) >= 8
                      ? say("At the ragged end, a thread may own only part of a byte of `{0}`, so those {1} "
                            "values are stored by atomic updates.",
                            buffer->name, name_of(buffer->dtype))
                      : say("Threads cannot be proven to own whole bytes of `{0}` here, so each {1} value is "
                            "stored by an atomic update of its word. Runs that start on a byte boundary are "
                            "stored directly.",
                            buffer->name, name_of(buffer->dtype)));
    });
}

}  // namespace

void record_code(const Site& site, const thread::Block& code) {
    record_split_bytes(site, code);
    add_opcodes(site.target(), code, site.code.opcodes[site.step]);
}

void record_memory(const Site& site, const tile::Statement& statement, const thread::Block& code) {
    Remarks& remarks = site.code.context.remarks;
    tile::holds(statement, [&](const tile::Statement& inner) {
        for (const tile::Access& access : tile::own_accesses(inner)) {
            const BufferRef& buffer = storage_of(access.buffer);
            const auto storage = site.kernel().storage.find(buffer);
            const MemoryLayout* layout = storage != site.kernel().storage.end() && storage->second.memory
                                             ? &*storage->second.memory
                                             : nullptr;
            if (is_one_of<tile::Parallel>(statement) &&
                (layout != nullptr || buffer->scope == Scope::global)) {
                remarks.explain(site.step, width_of(access.buffer->name,
                                                    access_bits(code, layout != nullptr ? site.lowered(buffer)
                                                                                        : buffer)));
            }
            if (access.writes && layout != nullptr && layout->swizzle_bytes() > 0 && !buffer->is_ours &&
                std::ranges::count(remarks.step(site.step).rules, "swizzle") == 0 &&
                std::ranges::count(site.kernel().layouts, buffer, &tile::AuthoredLayout::buffer) == 0) {
                remarks.explain(site.step, say("`{0}` is swizzled in rows of {1} bytes, so that its columns "
                                               "fall in different banks.",
                                               buffer->name, layout->swizzle_bytes()));
            }
        }
        return false;
    });
}

void record_instructions(const KernelCode& code) {
    Remarks& remarks = code.context.remarks;
    for (auto [number, opcodes] : code.opcodes) {
        remarks.show(number);
        PathStep& step = remarks.step(number);
        if (!step.tiling) {
            step.instructions = std::move(opcodes);
            continue;
        }
        std::erase_if(opcodes, [&](const std::string& opcode) {
            return std::ranges::count(step.instructions, opcode) > 0;
        });
        step.details.insert(step.details.begin(),
                            opcodes.empty()
                                ? say("Its operands are read where they are, with no loads of their own.")
                                : say("Its operands are brought in by {0}.", join(opcodes)));
    }
}

void record_width(const Site& site, const tile::Copy& copy, const thread::Block& code) {
    const bool loads = copy.source.buffer->scope == Scope::global;
    const tile::Region& global = loads ? copy.source : copy.target;
    const tile::Region& other = loads ? copy.target : copy.source;
    if (global.buffer->scope != Scope::global || copy.barrier || element_count(global.extents) <= 1 ||
        is_empty(*global.buffer)) {
        return;
    }
    const int bits = access_bits(code, storage_of(global.buffer));
    Remarks& remarks = site.code.context.remarks;
    remarks.explain(site.step, width_of(global.buffer->name, bits));
    if (bits == widest_access_bytes * 8 || !remarks.step(site.step).passed_over.empty()) {
        return;
    }
    const auto storage = site.kernel().storage.find(other.buffer);
    const bool is_fragment = storage != site.kernel().storage.end() && storage->second.registers;
    const int element_bits = storage_bits(global.buffer->dtype);
    const int run = is_fragment ? run_of(*storage->second.registers)
                                : preferred_run({element_count(global.extents)}, site.threads.count,
                                                element_bits, site.rules().byte_ownership);
    const int possible_bits = std::min(run * element_bits, widest_access_bytes * 8);
    std::optional<Obstacle> obstacle;
    if (bits < possible_bits) {
        obstacle = misalignment(site.kernel(), global, other, std::max(possible_bits / 8, 1))
                       .value_or(Obstacle{
                           say("neighbouring values of `{0}` are not proven to be neighbours in `{1}`",
                               other.buffer->name, global.buffer->name)});
    }
    const Message reason = obstacle ? obstacle->reason
                           : is_fragment
                               ? say("a thread holds `{1}` in runs of only {0}", run, other.buffer->name)
                               : say("narrower accesses spread this small tile over more threads");
    remarks.step(site.step).passed_over.push_back({loads ? "ld.global.v4" : "st.global.v4", reason});
    if (obstacle) {
        remarks.report({Severity::note, Code::slow_path, site.span,
                        say("This copy does not use the widest access: {0}.", reason), obstacle->fixes});
    }
}

}  // namespace warpglass
