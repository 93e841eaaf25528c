#include "core/sim/machine/naming.h"

#include <algorithm>
#include <optional>

namespace warpglass::machine {
namespace {

std::string listed(const Shape& numbers) {
    std::vector<std::string> parts;
    for (const int64_t number : numbers) {
        parts.push_back(std::to_string(number));
    }
    return join(parts);
}

// Layouts run from coordinates to index, so the way back is a search.
std::optional<Shape> coordinates_at(const thread::SharedAllocation& allocation, int64_t index) {
    Shape coordinates;
    const VariableValues value_of = [&](const Variable& variable) -> std::optional<Bits> {
        for (size_t axis = 0; axis < allocation.coordinates.size(); ++axis) {
            if (allocation.coordinates[axis].get() == &variable) {
                return static_cast<Bits>(coordinates[axis]);
            }
        }
        return std::nullopt;
    };
    const int64_t count = element_count(allocation.shape);
    for (int64_t position = 0; position < count; ++position) {
        coordinates = unflatten(position, allocation.shape);
        if (evaluate(allocation.index, value_of) == static_cast<Bits>(index)) {
            return coordinates;
        }
    }
    return std::nullopt;
}

int stages_of(const Array& array) {
    return array.allocation != nullptr && array.allocation->buffer == array.buffer ? array.allocation->stages
                                                                                   : 1;
}

// Nothing for padding.
std::optional<Shape> coordinates_of(const Array& array, int64_t index) {
    if (index >= array.elements) {
        return std::nullopt;
    }
    if (array.tensor >= 0) {
        return unflatten(index, array.shape);
    }
    if (array.allocation == nullptr || array.allocation->buffer != array.buffer || !array.allocation->index) {
        return Shape{index};
    }
    return coordinates_at(*array.allocation, index % (array.elements / stages_of(array)));
}

}  // namespace

Message name_threads(const std::vector<int>& threads) {
    if (threads.size() == 1) {
        return say("thread {0}", threads.front());
    }
    std::vector<std::string> runs;
    for (size_t first = 0, last = 0; first < threads.size(); first = ++last) {
        while (last + 1 < threads.size() && threads[last + 1] == threads[last] + 1) {
            ++last;
        }
        runs.push_back(std::to_string(threads[first]) +
                       (last > first ? "-" + std::to_string(threads[last]) : ""));
    }
    constexpr size_t most_runs = 6;
    if (runs.size() > most_runs) {
        runs.erase(runs.begin() + most_runs - 2, runs.end() - 2);
        runs[most_runs - 2] = "...";
    }
    return say("threads {0}", join(runs));
}

std::array<int64_t, 3> block_indices(const Program& program, int64_t number) {
    const auto& grid = program.grid;
    return {number % grid[0], number / grid[0] % grid[1], number / grid[0] / grid[1]};
}

std::string name_block(const Program& program, int64_t number) {
    const auto [x, y, z] = block_indices(program, number);
    if (program.grid[2] > 1) {
        return "(" + listed({x, y, z}) + ")";
    }
    return program.grid[1] > 1 ? "(" + listed({x, y}) + ")" : std::to_string(x);
}

Message name_elements(const Array& array, int64_t byte) {
    if (array.is_raw) {
        return say("byte {0} of `{1}`", byte, array.buffer->name);
    }
    const int64_t first = byte * 8 / array.element_bits;
    const int64_t last = ((byte * 8) + 7) / array.element_bits;
    if (array.buffer->scope == Scope::tensor_memory) {
        return say("lane {0}, column {1} of `{2}`", first / array.shape.back(), first % array.shape.back(),
                   array.buffer->name);
    }
    std::vector<std::string> names;
    for (int64_t index = first; index <= last; ++index) {
        if (const std::optional<Shape> coordinates = coordinates_of(array, index)) {
            names.push_back("`" + array.buffer->name + "[" + listed(*coordinates) + "]`");
        }
    }
    Message name = names.empty() ? say("the padding of `{0}`", array.buffer->name) : verbatim(join(names));
    const int stages = stages_of(array);
    return stages > 1 ? say("{0} in stage {1}", name, first / (array.elements / stages)) : name;
}

Message name_barrier(const Program& program, int number) {
    return number == program.cluster_barrier() ? say("The cluster's barrier")
                                               : say("Barrier {0}", number % named_barrier_count);
}

namespace {

std::string name_declared_mbarrier(const Program& program, int mbarrier) {
    const auto array = std::find_if(program.arrays.begin(), program.arrays.end(), [&](const Array& one) {
        return one.buffer->scope == Scope::barrier && mbarrier >= one.first_mbarrier &&
               mbarrier < one.first_mbarrier + one.elements;
    });
    const std::string& name = array->buffer->name;
    return array->elements == 1 ? name : name + "[" + std::to_string(mbarrier - array->first_mbarrier) + "]";
}

}  // namespace

std::string name_mbarrier(const Block& block, int mbarrier) {
    if (block.program.flat == nullptr) {
        return name_declared_mbarrier(block.program, mbarrier);
    }
    constexpr int64_t most_bytes_of_barriers = 256;  // a larger variable holds other things too
    const int64_t byte = block.flat.mbarrier_bytes.at(mbarrier);
    const Array& array = array_on_chip(block.program, byte);
    const int64_t offset = byte - array.base_byte;
    const std::string& name = array.buffer->name;
    if (array.bits / 8 > most_bytes_of_barriers) {
        return name + "+" + std::to_string(offset);
    }
    return array.bits / 8 == mbarrier_bytes ? name
                                            : name + "[" + std::to_string(offset / mbarrier_bytes) + "]";
}

const Array& array_on_chip(const Program& program, int64_t byte) {
    const auto found = std::ranges::find_if(program.arrays, [&](const Array& array) {
        return array.tensor < 0 && array.buffer->scope != Scope::local && byte >= array.base_byte &&
               (byte - array.base_byte) * 8 < array.bits;
    });
    ensure(found != program.arrays.end(), "a byte of the block's memory is in no array");
    return *found;
}

}  // namespace warpglass::machine
