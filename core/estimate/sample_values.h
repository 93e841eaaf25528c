// The integers of thread IR at one moment of one block, for any of its threads.
#pragma once

#include <map>
#include <unordered_map>

#include "core/ir/expr.h"
#include "core/types/tensor.h"

namespace warpglass::estimate {

using KnownTensors = std::map<BufferRef, Tensor>;

// What a value derives from.
struct Sources {
    bool unknown = false;  // memory whose values are not known
    bool thread = false;   // the thread's number
    int batch = 0;         // the latest batch of loads from a tensor; 0 for none
    bool memory = false;   // any load, also of a thread's scalar
};

class SampleValues {
public:
    // The tensors must outlive it.
    SampleValues(Var thread_index, const KnownTensors& tensors)
        : thread_index_(std::move(thread_index)), tensors_(&tensors) {}

    void set(const Var& variable, int64_t value);

    // A name, or a thread's scalar, stands for the value from now on.
    void define(const Var& variable, const Expr& value);
    void assign(const BufferRef& scalar, const Expr& value);

    // Where memory is not known, a load gives a value that is scattered as far as its index varies.
    Expr without_loads(const Expr& expr);
    Sources sources_of(const Expr& expr) const;

    // Loads that follow one another are a batch, and are waited for together.
    int batch() const { return batch_; }
    void end_batch() { ++batch_; }

    // What is unknown counts as 0.
    int64_t at(const Expr& expr, int thread);

private:
    struct Entry {
        Expr given;
        Expr definition;
        const Tensor* table = nullptr;  // the definition is an index into it
        Bits value = 0;
        uint64_t moment = 0;  // at which the definition had that value
        Sources sources;
        int depth = 0;  // of the chain of definitions behind it
    };

    Bits value_of(const Expr& expr);

    Var thread_index_;
    const KnownTensors* tensors_;
    int thread_ = 0;
    uint64_t moment_ = 1;
    int batch_ = 1;
    std::unordered_map<const Variable*, Entry> entries_;
    std::unordered_map<const Buffer*, Var> scalars_;
    std::vector<Var> made_;
};

// One integer in a thread's registers.
bool is_integer_scalar(const Buffer& buffer);

}  // namespace warpglass::estimate
