// What a worker finds on its machine: the GPU and NVIDIA's tools, or why each is missing.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/isa/target.h"
#include "core/support/message.h"
#include "core/types/dtype.h"

namespace warpglass {

struct Gpu {
    std::string name;
    int compute_capability = 0;  // 90 for 9.0
    int multiprocessors = 0;
    int block_shared_bytes = 0;
    int64_t memory_bytes = 0;
    int64_t cache_bytes = 0;
    double clock_hertz = 0;            // the highest
    double peak_bytes_per_second = 0;  // from the memory's clock and bus width
};

struct Tool {
    std::string version;  // "13.0", where the tool tells
    std::string path;
    std::optional<Message> missing;  // what is wrong, and how to get it
};

struct Machine {
    std::optional<Gpu> gpu;
    Tool driver;  // missing also where it finds no GPU
    Tool nvrtc;
    Tool cublas;
    Tool nvdisasm;
};

// Why this machine cannot run code for the target, and what to do; nothing if it can.
std::optional<Message> why_cannot_run(const Machine& machine, Arch arch);

// The newest target that the GPU runs.
std::optional<Arch> best_arch(const Gpu& gpu);

// The dense rate of its matrix units at its highest clock, for operands of this dtype; 0 if unknown.
double peak_flops(const Gpu& gpu, DType dtype);

}  // namespace warpglass
