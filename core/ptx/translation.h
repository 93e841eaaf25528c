// A kernel and its launch, as a flat program for the simulator (core/sim/flat).
#pragma once

#include <deque>
#include <memory>

#include "core/ptx/launch.h"
#include "core/sim/flat/instructions.h"
#include "core/sim/simulator.h"

namespace warpglass::ptx {

inline constexpr size_t most_operations = 2'000'000;   // once every call is inlined
inline constexpr int64_t most_local_bytes = 64 << 10;  // of one thread
inline constexpr int64_t most_constant_bytes = 128 << 10;
inline constexpr int64_t most_register_bytes = int64_t{1} << 30;  // that simulating one cluster takes
inline constexpr int most_block_mbarriers = 128;

// Its slot holds a register for the operations [first, end).
struct RegisterSlot {
    int symbol = 0;
    machine::Slot slot = 0;
    int first = 0;
    int end = most_operations;
};

// The program points into the rest, so it stays where it is made. `statements` points into the module.
struct Translation {
    machine::Program program;
    thread::Kernel kernel;
    flat::Layout layout;
    std::deque<flat::Instruction> instructions;
    std::deque<Instruction> rows;  // that the catalogue lacks
    std::vector<Tensor>
        variables;  // the tensors after the launch's: the parameters and constants, then each global
    std::vector<const Statement*> statements;  // of each operation; null for those that start the kernel
    std::vector<RegisterSlot> registers;
};

// The file that `.loc` puts the kernel in, which all spans of its translation and its run are then in.
// Without one, they are in the PTX.
std::optional<std::string> source_file(const Module& module, const Function& kernel);

// Throws UserError: `unsupported` for an instruction that the simulator lacks, `syntax`, `resources` or
// `limit`.
std::unique_ptr<const Translation> translate(const Module& module, const Function& kernel,
                                             const Launch& launch, std::optional<flat::Dither> dither = {});

// `tensors` are the launch's, and are updated in place.
Simulation simulate(const Translation& translation, std::vector<Tensor>& tensors,
                    const SimulatorOptions& options);

}  // namespace warpglass::ptx
