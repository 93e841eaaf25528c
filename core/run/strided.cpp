#include "core/run/strided.h"

#include <utility>

#include "core/ir/tile_walk.h"
#include "core/sim/reference/block_memory.h"

namespace warpglass {
namespace {

Tensor gathered(const Tensor& stored, const Buffer& declared, const ScalarValues& scalars) {
    Tensor values = zeros(stored.dtype, bound_sizes(declared.shape, scalars));
    for_each_place(declared, scalars, [&](int64_t element, int64_t place) {
        store_element(values.bytes.data(), values.dtype, element, element_of(stored, place));
    });
    return values;
}

void gather(TensorJudgement& judged, const Buffer& declared, const ScalarValues& scalars) {
    judged.expected = gathered(judged.expected, declared, scalars);
    const ElementVerdicts stored =
        std::exchange(judged.elements, ElementVerdicts::none_judged(element_count(judged.expected.shape)));
    const int64_t worst = std::exchange(judged.largest_error_at, 0);
    judged.judged = 0;
    for_each_place(declared, scalars, [&](int64_t element, int64_t place) {
        judged.elements.set(element, stored[place]);
        judged.judged += stored[place] != ElementVerdict::not_judged ? 1 : 0;
        judged.largest_error_at = place == worst ? element : judged.largest_error_at;
    });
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
    for_each_place(declared, scalars, [&](int64_t element, int64_t place) {
        store_element(stored.bytes.data(), stored.dtype, place, element_of(values, element));
    });
    return stored;
}

void show_as_declared(const tile::Program& program, const ScalarValues& scalars, RunReport& run) {
    for (size_t index = 0; index < run.tensors.size(); ++index) {
        const BufferRef declared = declared_form(program, program.tensors[index]);
        if (declared->strides.empty()) {
            continue;
        }
        run.tensors[index] = gathered(run.tensors[index], *declared, scalars);
        if (index < run.writers.size() && !run.writers[index].empty()) {
            const std::vector<Writer> stored = std::exchange(run.writers[index], {});
            for_each_place(*declared, scalars,
                           [&](int64_t, int64_t place) { run.writers[index].push_back(stored[place]); });
        }
        for (TensorJudgement& judged : run.judgement.tensors) {
            if (judged.tensor == index) {
                gather(judged, *declared, scalars);
            }
        }
    }
}

}  // namespace warpglass
