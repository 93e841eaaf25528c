// The integers of thread IR at one moment of one block, for any of its threads.
#pragma once

#include <unordered_map>

#include "core/ir/expr.h"

namespace warpglass::estimate {

class SampleValues {
public:
    explicit SampleValues(Var thread_index) : thread_index_(std::move(thread_index)) {}

    void set(const Var& variable, int64_t value);

    // A name, or a thread's scalar, stands for the value from now on.
    void define(const Var& variable, const Expr& value);
    void assign(const BufferRef& scalar, const Expr& value);

    // Memory is not known, so a load gives a value that is scattered as far as its index varies.
    Expr without_loads(const Expr& expr) const;
    bool is_from_data(const Expr& expr) const;
    bool varies_by_thread(const Expr& expr) const;

    // Of an expression without loads. What is unknown counts as 0.
    int64_t at(const Expr& expr, int thread);

private:
    struct Entry {
        Expr definition;
        Bits value = 0;
        uint64_t moment = 0;  // at which the definition had that value
        bool is_from_data = false;
        bool varies_by_thread = false;
        int depth = 0;  // of the chain of definitions behind it
    };

    bool any_source(const Expr& expr, bool Entry::* property) const;
    Bits value_of(const Expr& expr);

    Var thread_index_;
    int thread_ = 0;
    uint64_t moment_ = 1;
    std::unordered_map<const Variable*, Entry> entries_;
    std::unordered_map<const Buffer*, Var> scalars_;
    std::vector<Var> made_;
};

}  // namespace warpglass::estimate
