// Kernels written by hand in thread IR, for the simulator's tests.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/ir/index.h"
#include "core/sim/simulator.h"

namespace warpglass::sketches {

using thread::Address;
using thread::Block;
using thread::Queue;
using thread::Statement;
using Faults = std::vector<std::string>;

template <typename Node>
Statement line(int number, Node node) {
    return {.node = std::move(node), .span = {.line = number}};
}

inline Address at(const BufferRef& buffer, const Expr& index) {
    return {buffer, index};
}
inline Address at(const BufferRef& buffer, int64_t index = 0) {
    return {buffer, integer(index)};
}
inline Expr get(const Address& address) {
    return load(address.buffer, {address.index});
}

Statement put(int number, const Address& target, const Expr& value);  // cast to the target's dtype
Statement when(const Expr& condition, Block then_body, Block else_body = {});
Statement loop(const Var& variable, const Expr& stop, Block body);
Statement nothing();
BufferRef registers(const std::string& name, DType dtype, int64_t count);

class Sketch {
public:
    explicit Sketch(int threads, int64_t blocks = 1);

    BufferRef tensor(const std::string& name, DType dtype, const Shape& shape);
    BufferRef counting(const std::string& name, DType dtype, const Shape& shape);  // holds 1, 2, 3...

    // At the next multiple of 1024 bytes, unless an offset is given.
    BufferRef shared(const std::string& name, DType dtype, int64_t count, int64_t byte_offset = -1);
    BufferRef barriers(const std::string& name, int64_t count = 1);
    int tensor_map(const BufferRef& tensor, const Shape& box, int swizzle_bytes = 0);

    Statement sync(int number = 0) const;

    // The code and line of each error, such as "race@7".
    Faults run(Block body);
    std::string message(size_t index = 0) const;

    Tensor& contents(const BufferRef& tensor);
    std::vector<double> values(const BufferRef& tensor);

    thread::Kernel kernel;
    Expr tid;
    Expr bid;
    SimulatorOptions options;
    Simulation result;

private:
    int64_t blocks_;
    std::vector<Tensor> tensors_;
};

// The values of a function at 0, 1, 2...
template <typename Function>
std::vector<double> tabulate(int count, Function function) {
    std::vector<double> values;
    for (int index = 0; index < count; ++index) {
        values.push_back(static_cast<double>(function(index)));
    }
    return values;
}

}  // namespace warpglass::sketches
