#include "core/report/strided.h"

#include <algorithm>

#include "core/ir/tile_walk.h"
#include "core/sim/reference/block_memory.h"

namespace warpglass {
namespace {

// Where each element is stored, in row-major order.
std::vector<int64_t> places_of(const Buffer& declared, const ScalarValues& scalars) {
    const Shape shape = bound_sizes(declared.shape, scalars);
    const reference::View view{.shape = shape, .strides = bound_sizes(declared.strides, scalars)};
    return reference::BlockMemory::box(view, Shape(shape.size()), shape, 0);
}

Tensor gathered(const Tensor& stored, const Shape& shape, const std::vector<int64_t>& places) {
    Tensor values = zeros(stored.dtype, shape);
    for (int64_t index = 0; index < std::ssize(places); ++index) {
        store_element(values.bytes.data(), values.dtype, index, element_of(stored, places[index]));
    }
    return values;
}

template <typename Entry>
void gather(std::vector<Entry>& entries, const std::vector<int64_t>& places) {
    std::vector<Entry> picked(entries.empty() ? 0 : places.size());
    for (size_t index = 0; index < picked.size(); ++index) {
        picked[index] = entries[places[index]];
    }
    entries = std::move(picked);
}

}  // namespace

BufferRef declared_form(const tile::Program& program, const BufferRef& tensor) {
    for (size_t kernel = 0; tensor->shape.size() == 1 && kernel < program.kernels.size(); ++kernel) {
        for (const tile::Access& access : tile::all_accesses(program.kernels[kernel].body)) {
            if (access.buffer->alias_of == tensor && !access.buffer->strides.empty()) {
                return access.buffer;
            }
        }
    }
    return tensor;
}

Shape bound_sizes(const std::vector<Expr>& sizes, const ScalarValues& scalars) {
    Shape values;
    for (const Expr& size : sizes) {
        values.push_back(static_cast<int64_t>(reference::launch_value(size, scalars)));
    }
    return values;
}

Tensor as_stored(Tensor values, const Buffer& declared, const ScalarValues& scalars) {
    if (declared.strides.empty()) {
        return values;
    }
    Tensor stored = zeros(values.dtype, bound_sizes(declared.alias_of->shape, scalars));
    const std::vector<int64_t> places = places_of(declared, scalars);
    for (int64_t index = 0; index < std::ssize(places); ++index) {
        store_element(stored.bytes.data(), stored.dtype, places[index], element_of(values, index));
    }
    return stored;
}

void show_as_declared(const tile::Program& program, const ScalarValues& scalars, RunReport& run) {
    for (size_t index = 0; index < run.tensors.size(); ++index) {
        const BufferRef declared = declared_form(program, program.tensors[index]);
        if (declared->strides.empty()) {
            continue;
        }
        const Shape shape = bound_sizes(declared->shape, scalars);
        const std::vector<int64_t> places = places_of(*declared, scalars);
        run.tensors[index] = gathered(run.tensors[index], shape, places);
        if (index < run.writers.size()) {
            gather(run.writers[index], places);
        }
        for (TensorJudgement& judged : run.judgement.tensors) {
            if (judged.tensor == index) {
                judged.expected = gathered(judged.expected, shape, places);
                gather(judged.elements, places);
                judged.judged =
                    std::ssize(places) - std::ranges::count(judged.elements, ElementVerdict::not_judged);
                const auto worst = std::ranges::find(places, judged.largest_error_at);
                judged.largest_error_at = worst == places.end() ? 0 : worst - places.begin();
            }
        }
    }
}

}  // namespace warpglass
