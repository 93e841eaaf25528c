// Probes: small kernels of hand-built thread IR, with their inputs. They check the catalogue and the emitter
// from outside, through NVIDIA's compiler and on a GPU, with no part of the lowering in between.
#pragma once

#include <functional>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "core/ir/index.h"
#include "core/ir/launch_plan.h"
#include "core/types/tensor.h"

namespace warpglass::probes {

// One kernel. Its last tensor holds its result.
class Probe {
public:
    Probe(std::string title, int threads, int blocks = 1);

    // A tensor whose flat element i is `value(i)`, or zero.
    BufferRef tensor(std::string name, DType dtype, const Shape& shape,
                     const std::function<Bits(int64_t)>& value = {});
    BufferRef shared(std::string name, DType dtype, int64_t elements, Scope scope = Scope::shared);
    BufferRef registers(std::string name, DType dtype, int64_t elements);

    // A thread's registers from, or to, its own row of a tensor.
    BufferRef load_registers(const BufferRef& tensor);
    void store_registers(const BufferRef& registers, const BufferRef& tensor);

    // The whole of one buffer to another by all threads, whose 16-byte moves must cover it exactly.
    void copy(const BufferRef& from, const BufferRef& to);
    void sync();

    void add(thread::Node node) { kernel.body.push_back({std::move(node), {}}); }
    Expr thread() const { return use(kernel.thread_index); }

    // Seeded by the title.
    int random(int low, int high) { return low + static_cast<int>(generator() % (high - low + 1)); }

    std::string title;
    int blocks;
    thread::Kernel kernel;
    std::vector<Tensor> values;  // of kernel.tensors
    std::mt19937_64 generator;
};

// Several probes as one plan, so that they share a compile.
struct Batch {
    LaunchPlan plan;
    std::vector<Tensor> tensors;
    std::vector<size_t> results;  // for each probe, the index of its last tensor
};

Batch batch_of(std::span<const Probe> probes, Arch arch);

}  // namespace warpglass::probes
