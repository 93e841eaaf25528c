#include "tests/core/sim/machine/sketch.h"

#include <algorithm>

namespace warpglass::sketches {
namespace {

BufferRef buffer_of(const std::string& name, DType dtype, Scope scope, const Shape& shape) {
    Buffer buffer{.name = name, .dtype = dtype, .scope = scope};
    for (const int64_t extent : shape) {
        buffer.shape.push_back(integer(extent));
    }
    return std::make_shared<const Buffer>(std::move(buffer));
}

BufferRef allocate(thread::Kernel& kernel, const BufferRef& buffer, int64_t byte_offset) {
    const int64_t count = static_shape(*buffer).front();
    const Var coordinate = make_index("i", count);
    kernel.shared.push_back(
        {.buffer = buffer,
         .byte_offset = byte_offset < 0 ? round_up(kernel.shared_bytes, 1024) : byte_offset,
         .bytes = padded_bytes(buffer->dtype, count),
         .shape = {count},
         .coordinates = {coordinate},
         .index = use(coordinate)});
    kernel.shared_bytes =
        std::max(kernel.shared_bytes, kernel.shared.back().byte_offset + kernel.shared.back().bytes);
    return buffer;
}

}  // namespace

Statement put(int number, const Address& target, const Expr& value) {
    return line(number, thread::Store{.target = target, .value = cast(value, target.buffer->dtype)});
}

Statement when(const Expr& condition, Block then_body, Block else_body) {
    return line(0, thread::If{condition, std::move(then_body), std::move(else_body)});
}

Statement loop(const Var& variable, const Expr& stop, Block body) {
    return line(
        0, thread::For{.variable = variable, .start = integer(0), .stop = stop, .body = std::move(body)});
}

Statement nothing() {
    return line(0, thread::Step{});
}

BufferRef registers(const std::string& name, DType dtype, int64_t count) {
    return buffer_of(name, dtype, Scope::local, {count});
}

Sketch::Sketch(int threads, int64_t blocks)
    : kernel{.name = "sketch",
             .threads = threads,
             .thread_index = make_index("tid", threads),
             .block_indices = {make_index("x", blocks), make_index("y", 1), make_index("z", 1)}},
      tid(use(kernel.thread_index)),
      bid(use(kernel.block_indices[0])),
      blocks_(blocks) {}

BufferRef Sketch::tensor(const std::string& name, DType dtype, const Shape& shape) {
    tensors_.push_back(zeros(dtype, shape));
    return kernel.tensors.emplace_back(buffer_of(name, dtype, Scope::global, shape));
}

BufferRef Sketch::counting(const std::string& name, DType dtype, const Shape& shape) {
    BufferRef buffer = tensor(name, dtype, shape);
    for (int64_t index = 0; index < element_count(shape); ++index) {
        store_element(tensors_.back().bytes.data(), dtype, index, from_integer(index + 1, dtype));
    }
    return buffer;
}

BufferRef Sketch::shared(const std::string& name, DType dtype, int64_t count, int64_t byte_offset) {
    return allocate(kernel, buffer_of(name, dtype, Scope::shared, {count}), byte_offset);
}

BufferRef Sketch::barriers(const std::string& name, int64_t count) {
    return allocate(kernel, buffer_of(name, DType::uint64, Scope::barrier, {count}), -1);
}

int Sketch::tensor_map(const BufferRef& tensor, const Shape& box, int swizzle_bytes) {
    kernel.tensor_maps.push_back({.tensor = tensor, .box = box, .swizzle_bytes = swizzle_bytes});
    return static_cast<int>(kernel.tensor_maps.size()) - 1;
}

Statement Sketch::sync(int number) const {
    return line(number, thread::Barrier{.number = 0, .threads = {0, kernel.threads}});
}

Faults Sketch::run(Block body) {
    kernel.body = std::move(body);
    const LaunchPlan plan{.tensors = kernel.tensors,
                          .launches = {{.grid = {integer(blocks_), integer(1), integer(1)},
                                        .variants = {{.guard = boolean(true), .kernel = kernel}}}}};
    result = simulate(plan, bind_plan(plan, {}), tensors_, options);
    Faults faults;
    for (const Diagnostic& diagnostic : result.diagnostics) {
        if (diagnostic.severity == Severity::error) {
            faults.push_back(std::string(name_of(diagnostic.code)) + "@" +
                             std::to_string(diagnostic.span.line));
        }
    }
    return faults;
}

std::string Sketch::message(size_t index) const {
    return index < result.diagnostics.size() ? render(result.diagnostics[index].message) : "";
}

Tensor& Sketch::contents(const BufferRef& tensor) {
    return tensors_.at(std::find(kernel.tensors.begin(), kernel.tensors.end(), tensor) -
                       kernel.tensors.begin());
}

std::vector<double> Sketch::values(const BufferRef& tensor) {
    const Tensor& found = contents(tensor);
    return tabulate(static_cast<int>(element_count(found.shape)),
                    [&](int index) { return to_double(element_of(found, index), found.dtype); });
}

}  // namespace warpglass::sketches
