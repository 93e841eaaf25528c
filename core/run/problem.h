// What a run starts from: the values that bind at launch, and the tensors.
#pragma once

#include <vector>

#include "core/run/run_memory.h"
#include "core/sim/input_uses.h"

namespace warpglass {

struct Problem {
    BoundPlan bound;
    std::vector<Tensor> tensors;
    std::vector<InputUse> uses;
    std::vector<bool> given;  // for each tensor: the user chose its values, by an input or a recipe
    RunMemory memory;
    int threads = 1;  // of the host, that may work on it

    // A list like `tensors`, with only those that the program writes filled in.
    std::vector<Tensor> copy_of_written(const tile::Program& program) const;
    void swap_written(const tile::Program& program, std::vector<Tensor>& others);
};

// The shapes of the inputs give the sizes that `--set` does not. Seeded floats have the standard
// deviation `spread`. Throws UserError.
Problem pose_problem(const Report& report, RunOptions options, double spread = 1);

// As much of a problem as says which way the kernel goes: its sizes, and the small tensors of integers that
// it only reads. Throws UserError.
struct Steering {
    BoundPlan bound;
    std::map<BufferRef, Tensor> tensors;
};

Steering pose_steering(const Report& report, const RunOptions& options);

std::string tuple_text(const Shape& shape);  // "(3, 5)"

SimulatorOptions simulator_options(const Problem& problem, const Progress& progress);

}  // namespace warpglass
