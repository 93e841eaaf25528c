#include "core/xray/watched_run.h"

#include <algorithm>

#include "core/sim/flat/operations.h"
#include "core/sim/machine/interpreter.h"
#include "core/sim/machine/naming.h"
#include "core/support/overloaded.h"

namespace warpglass::xray {
namespace {

struct Cut {};

}  // namespace

WatchedRun::WatchedRun(const ForeignCode& code, const RunOptions& options)
    : program_(code.translation->program),
      tensors_(code.all_tensors(options.inputs)),
      progress_(options.progress) {}

WatchedBlock WatchedRun::run(const std::array<int64_t, 3>& block, machine::Observer& observer,
                             int64_t most_work, int64_t computed_work) {
    const std::array<int64_t, 3>& grid = program_.grid;
    const SimulatorOptions options{.blocks = {{block[0] + (grid[0] * (block[1] + (grid[1] * block[2])))}}};
    machine::LaunchState launch(program_, options, tensors_);
    launch.observer = &observer;
    machine::Block running(launch);
    running.reset(0);
    Shortcut shortcut;
    WatchedBlock outcome;
    try {
        const std::vector<Diagnostic> faults = machine::run_block(running, [&] {
            progress_.stop_if_cancelled();
            if (running.while_work > most_work) {
                throw Cut();  // NOLINT(hicpp-exception-baseclass): it goes no further than this function
            }
            if (running.while_work > computed_work && launch.shortcut == nullptr) {
                for (const machine::Operation& operation : program_.operations) {
                    shortcut.multiply_lines.insert(operation.span.line);
                }
                launch.shortcut = &shortcut;
                std::ranges::for_each(running.warps, [](machine::Warp& warp) { warp.computes = false; });
            }
        });
        outcome.fault = faults.empty() ? std::nullopt : std::optional(faults.front());
    } catch (const Cut&) {
        outcome.is_cut = true;
    }
    for (const machine::Race& race : running.races.races()) {
        outcome.races.push_back(describe(race, program_, launch.blocks));
    }
    outcome.work = running.while_work;
    return outcome;
}

const flat::Instruction* flat_instruction(const machine::Program& program, int operation) {
    if (operation == std::ssize(program.operations)) {
        return nullptr;
    }
    const auto* flat = std::get_if<machine::op::Flat>(&program.operations[operation].action);
    return flat != nullptr ? flat->instruction : nullptr;
}

std::vector<Access> accesses_of(const machine::Block& block, const machine::Warp& warp,
                                const flat::Instruction& instruction) {
    const machine::Program& program = block.program;
    std::vector<Access> all;
    const auto add = [&](const flat::Address& address, AccessKind kind, const Request& form,
                         machine::LaneMask lanes) {
        const auto first = std::ssize(all);
        machine::for_each_lane(address.space == flat::Space::constant ? 0 : lanes, [&](int lane) {
            const auto [number, byte] = flat::find_spot(block, warp, address, lane);
            const machine::Array& array = program.arrays[number];
            if (array.buffer->scope == Scope::local ||
                std::cmp_equal(array.tensor, program.flat->constant_tensor) || byte < 0 ||
                byte * 8 >= array.bits) {
                return;
            }
            auto access = std::ranges::find(all.begin() + first, all.end(), number, &Access::array);
            access = access != all.end() ? access : all.insert(access, {number, kind, form});
            access->request.lanes.push_back({warp.own_thread(lane), byte * 8});
        });
    };
    std::visit(
        Overloaded{
            [&](const flat::Transfer& transfer) {
                add(transfer.address, transfer.stores ? AccessKind::write : AccessKind::read,
                    {.bits = transfer.element_bytes * 8 * static_cast<int>(transfer.values.size())},
                    warp.active);
            },
            [&](const flat::Atomic& atomic) {
                const bool updates = atomic.kind != AtomicOp::load && atomic.kind != AtomicOp::store;
                const AccessKind plain = atomic.kind == AtomicOp::load ? AccessKind::read : AccessKind::write;
                add(atomic.address, updates ? AccessKind::atomic : plain,
                    {.bits = atomic.bytes * 8, .atomic = updates}, warp.active);
            },
            [&](const flat::AsyncCopy& copy) {
                add(copy.source, AccessKind::read, {.bits = copy.bytes * 8},
                    warp.active & block.value(warp, copy.source_bytes).true_lanes());
                add(copy.target, AccessKind::write, {.bits = copy.bytes * 8}, warp.active);
            },
            [&](const flat::MatrixMove& move) {
                if (const Instruction* row = move.move.instruction; row->matrices > 0) {
                    add(move.address, row->family == Family::ldmatrix ? AccessKind::read : AccessKind::write,
                        {.bits = machine::chunk_bytes * 8, .matrix = row},
                        machine::all_lanes >> (warp_size - (row->matrices * 8)));
                }
            },
            [](const auto&) {},
        },
        instruction.action);
    return all;
}

int shared_array_at(const machine::Program& program, int64_t byte) {
    return static_cast<int>(&machine::array_on_chip(program, byte) - program.arrays.data());
}

}  // namespace warpglass::xray
