#include "core/debug/wording.h"

#include <algorithm>

#include "core/ir/enum_facts.h"
#include "core/ir/thread_walk.h"
#include "core/sim/machine/multiply_tables.h"
#include "core/sim/machine/naming.h"
#include "core/support/overloaded.h"

namespace warpglass::debug {
namespace {

namespace op = machine::op;

std::string quoted(const std::string& name) {
    return "`" + name + "`";
}

std::string queue_name(thread::Queue queue) {
    return std::array{"cp.async", "wgmma", "cp.async.bulk"}.at(static_cast<size_t>(queue));
}

std::string barrier_opcode(const machine::Program& program, const op::Barrier& barrier) {
    return barrier.number == program.cluster_barrier()
               ? "barrier.cluster"
               : (barrier.waits ? "bar.sync " : "bar.arrive ") +
                     std::to_string(barrier.number % named_barrier_count);
}

std::string transfer_opcode(const machine::Array& memory, bool loads, int64_t bits) {
    const Scope scope = memory.buffer->scope;
    const std::string width = ".b" + std::to_string(bits);
    return scope == Scope::local ? "mov" + width
                                 : (loads ? "ld." : "st.") + std::string(name_of(scope)) + width;
}

std::string opcode_of(const machine::Program& program, const machine::Action& action) {
    const auto array = [&](const machine::Place& place) -> const machine::Array& {
        return program.arrays[place.array];
    };
    return std::visit(
        Overloaded{
            [&](const op::Load& load) {
                return transfer_opcode(array(load.source), true, array(load.source).element_bits);
            },
            [&](const op::Store& store) {
                return transfer_opcode(array(store.target), false, array(store.target).element_bits);
            },
            [&](const op::Move& move) {
                const bool loads = array(move.target).buffer->scope == Scope::local;
                return transfer_opcode(array(loads ? move.source : move.target), loads,
                                       int64_t{move.bytes} * 8);
            },
            [](const op::MatrixMove& move) { return move.instruction->opcode; },
            [](const op::Multiply& multiply) { return multiply.tables->row->opcode; },
            [](const op::Commit& commit) { return queue_name(commit.queue) + ".commit_group"; },
            [](const op::Wait& wait) {
                return queue_name(wait.queue) + ".wait_group " + std::to_string(wait.pending);
            },
            [&](const op::Barrier& barrier) { return barrier_opcode(program, barrier); },
            [](const op::TensorMemoryControl& control) {
                constexpr std::array names{
                    "alloc",    "dealloc", "commit", "fence::before_thread_sync", "fence::after_thread_sync",
                    "wait::ld", "wait::st"};
                return std::string("tcgen05.") + names.at(static_cast<size_t>(control.kind));
            },
            [](const op::MbarrierArrive& arrive) {
                if (arrive.after_multiplies) {
                    return std::string("tcgen05.commit");
                }
                return std::string(arrive.arrives ? "mbarrier.arrive" : "mbarrier") +
                       (arrive.expected_bytes > 0 ? ".expect_tx" : "");
            },
            [](const op::Atomic& atomic) {
                return std::string(warpglass::opcode_of(atomic.op)) + "." +
                       std::string(name_of(atomic.order));
            },
            [](const op::Shuffle& shuffle) {
                return std::string(shuffle.mode == ShuffleMode::ballot ? "vote.sync" : "shfl.sync");
            },
            [](const op::SyncWarp&) { return std::string("bar.warp.sync"); },
            [](const op::AsyncCopy&) { return std::string("cp.async"); },
            [](const op::TensorCopy&) { return std::string("cp.async.bulk.tensor"); },
            [](const op::WgmmaFence&) { return std::string("wgmma.fence"); },
            [](const op::ProxyFence&) { return std::string("fence.proxy.async"); },
            [](const op::MbarrierInit&) { return std::string("mbarrier.init"); },
            [](const op::MbarrierWait&) { return std::string("mbarrier.try_wait"); },
            [](const op::RegisterBudget&) { return std::string("setmaxnreg"); },
            [](const op::Print&) { return std::string("printf"); },
            [](const op::Assert&) { return std::string("assert"); },
            [](const auto&) { return std::string(); },
        },
        action);
}

// "a, b → acc"
std::string operands_of(const machine::Program& program, const machine::Operation& operation) {
    const auto name = [&](const machine::Place& place) { return program.arrays[place.array].buffer->name; };
    if (const auto* load = std::get_if<op::Load>(&operation.action)) {
        return name(load->source);
    }
    if (const auto* copy = std::get_if<op::TensorCopy>(&operation.action)) {
        return copy->barrier ? name(copy->tensor) + " → " + name(copy->shared)
                             : name(copy->shared) + " → " + name(copy->tensor);
    }
    std::array<std::vector<std::string>, 2> sides;
    for (const thread::Access& access : thread::own_accesses(*operation.statement)) {
        std::vector<std::string>& side = sides.at(access.writes ? 1 : 0);
        if (std::ranges::count(side, access.address.buffer->name) == 0) {
            side.push_back(access.address.buffer->name);
        }
    }
    return join(sides[0]) + (sides[0].empty() || sides[1].empty() ? "" : " → ") + join(sides[1]);
}

// The flat instruction of this kind that the operation is, or null.
template <typename Kind>
const Kind* as_flat(const machine::Operation& operation) {
    const auto* other = std::get_if<op::Flat>(&operation.action);
    return other != nullptr ? std::get_if<Kind>(&other->instruction->action) : nullptr;
}

// Null for an operation that starts the kernel.
const ptx::Statement* statement_of(const Setting& setting, const machine::Operation& operation) {
    return setting.foreign->translation->statements[&operation - setting.program->operations.data()];
}

std::optional<thread::Queue> queue_awaited_by(const machine::Operation& operation) {
    if (const auto* wait = std::get_if<op::Wait>(&operation.action)) {
        return wait->queue;
    }
    return as_flat<flat::WgmmaWait>(operation) != nullptr ? std::optional(thread::Queue::wgmma)
                                                          : std::nullopt;
}

Message name_awaited(const Setting& setting, const machine::Operation& operation) {
    const std::optional<thread::Queue> queue = queue_awaited_by(operation);
    if (!queue) {
        return verbatim(quoted(setting.foreign != nullptr ? statement_of(setting, operation)->opcode
                                                          : opcode_of(*setting.program, operation.action)));
    }
    return std::array{say("its copies"), say("its multiplies"), say("its stores")}.at(
        static_cast<size_t>(*queue));
}

int mbarrier_rank(const machine::Block& block, int mbarrier) {
    if (block.program.flat != nullptr) {
        return machine::array_on_chip(block.program, block.flat.mbarrier_bytes.at(mbarrier)).rank;
    }
    return std::ranges::find_if(block.program.arrays,
                                [&](const machine::Array& one) {
                                    return one.buffer->scope == Scope::barrier &&
                                           mbarrier >= one.first_mbarrier &&
                                           mbarrier < one.first_mbarrier + one.elements;
                                })
        ->rank;
}

}  // namespace

Message name_warp(const Execution& execution, int warp) {
    return name_warps(execution, {warp});
}

Message name_warps(const Execution& execution, const std::vector<int>& warps) {
    const ChosenBlock& chosen = execution.chosen_block();
    std::vector<int> own;
    for (const int warp : warps) {
        own.push_back(warp % chosen.warps);
    }
    const Message numbers = machine::name_threads(own).arguments.front();
    const Message named = warps.size() == 1 ? say("warp {0}", numbers) : say("warps {0}", numbers);
    return chosen.has_warp(warps.front()) ? named
                                          : say("{0} of rank {1}", named, warps.front() / chosen.warps);
}

Message note_on_warp(const Execution& execution, int warp) {
    const bool is_added =
        warp % execution.chosen_block().warps * warp_size >= execution.setting().source().threads;
    return is_added ? say("producer") : Message{};
}

std::string name_barrier(const Execution& execution, const machine::Block& block, int mbarrier) {
    const int rank = mbarrier_rank(block, mbarrier);
    return machine::name_mbarrier(block, mbarrier) +
           (rank == execution.chosen_block().rank ? "" : "@" + std::to_string(rank));
}

std::string name_element(const Setting& setting, const Element& element) {
    Shape shape;
    for (const Expr& extent : element.buffer->shape) {
        shape.push_back(static_cast<int64_t>(evaluate(extent, [&](const Variable& scalar) {
                                                 return std::optional(setting.bound.scalars.at(scalar.name));
                                             }).value_or(1)));
    }
    std::vector<std::string> coordinates;
    for (const int64_t coordinate : unflatten(element.position, shape)) {
        coordinates.push_back(std::to_string(coordinate));
    }
    return element.buffer->name + "[" + join(coordinates) + "]";
}

Message name_copy(const machine::Program& program, int site, int array) {
    const Message name = verbatim(quoted(program.arrays[array].buffer->name));
    return machine::is_load(program.sites[site].kind) ? say("the store of {0}", name) : name;
}

Message describe_instruction(const Execution& execution, const machine::Operation& operation) {
    if (const Setting& setting = execution.setting(); setting.foreign != nullptr) {
        const ptx::Statement* const statement = statement_of(setting, operation);
        return statement != nullptr
                   ? say("{0}, on line {1} of the PTX", statement->opcode, statement->span.line)
                   : Message();
    }
    const std::string operands = operands_of(execution.program(), operation);
    return verbatim(opcode_of(execution.program(), operation.action) +
                    (operands.empty() ? "" : "  " + operands));
}

bool is_arrival(const machine::Operation& operation) {
    using Kind = flat::MbarrierUpdate::Kind;
    const auto* own = std::get_if<op::MbarrierArrive>(&operation.action);
    const auto* other = as_flat<flat::MbarrierUpdate>(operation);
    return (own != nullptr && own->arrives) ||
           (other != nullptr && other->kind != Kind::init && other->kind != Kind::invalidate &&
            other->kind != Kind::complete_bytes);
}

bool is_wgmma(const machine::Operation& operation) {
    const auto* other = as_flat<flat::Multiply>(operation);
    const auto* multiply = other != nullptr ? &other->multiply : std::get_if<op::Multiply>(&operation.action);
    return multiply != nullptr && multiply->tables->row->family == Family::wgmma;
}

bool is_waiting(const machine::Warp& warp) {
    return warp.state != machine::WarpState::ready && warp.state != machine::WarpState::ended;
}

std::optional<Awaited> awaited_by(const Execution& execution, const machine::Warp& warp,
                                  const machine::Operation& operation) {
    const machine::Action& action = operation.action;
    if ((std::holds_alternative<op::MbarrierWait>(action) ||
         as_flat<flat::MbarrierTest>(operation) != nullptr) &&
        !execution.state().finished) {
        const int number = is_waiting(warp) ? warp.awaited : execution.last_barrier();
        return Awaited{verbatim(quoted(name_barrier(execution, execution.state().block, number))),
                       execution.state().block.mbarriers[number].phase - (is_waiting(warp) ? 0 : 1)};
    }
    const auto* barrier = std::get_if<op::Barrier>(&action);
    const auto* other = as_flat<flat::BlockBarrier>(operation);
    if (is_waiting(warp) || (barrier != nullptr && barrier->waits) || (other != nullptr && other->waits) ||
        queue_awaited_by(operation)) {
        return Awaited{name_awaited(execution.setting(), operation)};
    }
    return std::nullopt;
}

Message describe_wait(const Execution& execution, const machine::Block& block, const machine::Warp& warp) {
    if (warp.state != machine::WarpState::at_mbarrier) {
        return say("waiting for {0}", name_awaited(execution.setting(), block.current(warp)));
    }
    const machine::Mbarrier& barrier = block.mbarriers[warp.awaited];
    return say("waiting for phase {0} of `{1}` ({2} of {3} arrivals)", barrier.phase,
               name_barrier(execution, block, warp.awaited), barrier.count - barrier.missing_arrivals,
               barrier.count);
}

std::vector<std::string> arguments_of(const Message& message, std::string_view id, size_t argument) {
    std::vector<std::string> found;
    if (message.id == id) {
        found.push_back(message.arguments.at(argument).verbatim);
    }
    for (const Message& part : message.arguments) {
        const std::vector<std::string> inner = arguments_of(part, id, argument);
        found.insert(found.end(), inner.begin(), inner.end());
    }
    return found;
}

}  // namespace warpglass::debug
