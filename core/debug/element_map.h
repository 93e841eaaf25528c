// From the simulator's arrays and addresses to the author's buffers and elements.
#pragma once

#include <map>
#include <optional>

#include "core/debug/execution.h"

namespace warpglass::debug {

struct Element {
    BufferRef buffer;      // in tile IR
    int64_t position = 0;  // row-major
    int stage = -1;
};

// Whether the array is where an author's on-chip buffer lives.
bool holds(const machine::Array& array, const Placement& placement);

class ElementMap {
public:
    explicit ElementMap(const Execution& execution) : execution_(execution) {}

    // Null for an array of the compiler's own.
    const BufferRef& buffer_of(int array) { return table_of(array).buffer; }

    // `thread` and `bit` are as in a Touch. Nothing for padding, or for another block of the cluster.
    std::optional<Element> element_at(int array, int thread, int64_t bit);

private:
    struct Table {
        BufferRef buffer;
        const Placement* placement = nullptr;
        std::vector<int> positions;  // by place in one stage, or by thread and slot; -1 for none
    };

    const Table& table_of(int array);

    const Execution& execution_;
    std::map<int, Table> tables_;
};

}  // namespace warpglass::debug
