#include "core/atlas/probe.h"

#include <algorithm>

#include "core/support/diagnostic.h"

namespace warpglass::probes {
namespace {

BufferRef make_buffer(std::string name, DType dtype, Scope scope, const Shape& shape) {
    Buffer buffer{.name = std::move(name), .dtype = dtype, .scope = scope};
    for (const int64_t extent : shape) {
        buffer.shape.push_back(integer(extent));
    }
    return std::make_shared<const Buffer>(std::move(buffer));
}

// Moves each thread's row of a tensor in the widest pieces that divide it.
thread::For row_moves(const BufferRef& registers, const BufferRef& tensor, const Expr& thread_index,
                      bool loads) {
    const int64_t elements = static_shape(*registers).front();
    const int64_t row_bytes = elements * storage_bits(registers->dtype) / 8;
    const int bytes = static_cast<int>(std::min<int64_t>(row_bytes & -row_bytes, 16));
    const Var piece = make_index("piece", row_bytes / bytes);
    const Expr first = use(piece) * (bytes * 8 / storage_bits(registers->dtype));
    const thread::Address near{registers, first};
    const thread::Address far{tensor, thread_index * elements + first};
    const thread::Move move{loads ? near : far, loads ? far : near, bytes};
    return {piece, integer(0), integer(row_bytes / bytes), 1, true, {{move, {}}}};
}

}  // namespace

Probe::Probe(std::string title, int threads, int blocks)
    : title(std::move(title)),
      blocks(blocks),
      kernel{.threads = threads,
             .thread_index = make_index("thread", threads),
             .block_indices = {make_index("block", blocks), make_index("by", 1), make_index("bz", 1)}},
      generator(std::hash<std::string>{}(this->title)) {}

BufferRef Probe::tensor(std::string name, DType dtype, const Shape& shape,
                        const std::function<Bits(int64_t)>& value) {
    Tensor& contents = values.emplace_back(zeros(dtype, shape));
    for (int64_t index = 0, count = value ? element_count(shape) : 0; index < count; ++index) {
        store_element(contents.bytes.data(), dtype, index, value(index));
    }
    return kernel.tensors.emplace_back(make_buffer(std::move(name), dtype, Scope::global, shape));
}

BufferRef Probe::shared(std::string name, DType dtype, int64_t elements, Scope scope) {
    const BufferRef buffer = make_buffer(std::move(name), dtype, scope, {elements});
    const Var coordinate = make_index("i", elements);
    kernel.shared.push_back({.buffer = buffer,
                             .byte_offset = kernel.shared_bytes,
                             .bytes = padded_bytes(dtype, elements),
                             .shape = {elements},
                             .coordinates = {coordinate},
                             .index = use(coordinate)});
    kernel.shared_bytes += round_up(kernel.shared.back().bytes, 1024);
    return kernel.shared.back().buffer;
}

BufferRef Probe::registers(std::string name, DType dtype, int64_t elements) {
    BufferRef buffer = make_buffer(std::move(name), dtype, Scope::local, {elements});
    add(thread::Declare{buffer});
    return buffer;
}

BufferRef Probe::load_registers(const BufferRef& tensor) {
    BufferRef held = registers(tensor->name + "_held", tensor->dtype, static_shape(*tensor).back());
    add(row_moves(held, tensor, thread(), true));
    return held;
}

void Probe::store_registers(const BufferRef& registers, const BufferRef& tensor) {
    add(row_moves(registers, tensor, thread(), false));
}

void Probe::copy(const BufferRef& from, const BufferRef& to) {
    const int per_move = 128 / storage_bits(from->dtype);
    const int64_t elements = element_count(static_shape(*from));
    const int64_t rounds = elements / per_move / kernel.threads;
    ensure(rounds * per_move * kernel.threads == elements, "a probe's copy has no ragged edge");
    const Var round = make_index("round", rounds);
    const Expr first = (use(round) * kernel.threads + thread()) * per_move;
    const thread::Address staging{registers("staging", from->dtype, per_move), integer(0)};
    add(thread::For{
        round,
        integer(0),
        integer(rounds),
        1,
        false,
        {{thread::Move{staging, {from, first}, 16}, {}}, {thread::Move{{to, first}, staging, 16}, {}}}});
}

void Probe::sync() {
    add(thread::Barrier{0, {0, kernel.threads}});
}

Batch batch_of(std::span<const Probe> probes, Arch arch) {
    Batch batch{.plan = {.arch = arch}};
    for (const Probe& probe : probes) {
        Variant variant{"general", boolean(true), probe.kernel};
        variant.kernel.name = "probe_" + std::to_string(batch.plan.launches.size());
        batch.plan.launches.push_back(
            {{integer(probe.blocks), integer(1), integer(1)}, {std::move(variant)}});
        batch.plan.tensors.insert(batch.plan.tensors.end(), probe.kernel.tensors.begin(),
                                  probe.kernel.tensors.end());
        batch.tensors.insert(batch.tensors.end(), probe.values.begin(), probe.values.end());
        batch.results.push_back(batch.tensors.size() - 1);
    }
    verify(batch.plan);
    return batch;
}

}  // namespace warpglass::probes
