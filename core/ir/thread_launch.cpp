#include "core/ir/thread_launch.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

#include "core/ir/thread_walk.h"
#include "core/isa/tensor_memory.h"
#include "core/support/diagnostic.h"

namespace warpglass::thread {
namespace {

template <typename Node>
bool contains(const Kernel& kernel) {
    bool found = false;
    for_each_statement(kernel.body, [&](const Statement& statement) {
        found = found || std::holds_alternative<Node>(statement.node);
    });
    return found;
}

}  // namespace

bool awaits_earlier_kernel(const Kernel& kernel) {
    return contains<WaitForPreviousKernel>(kernel);
}

bool prints(const Kernel& kernel) {
    return contains<Print>(kernel);
}

int tensor_columns_of(const Kernel& kernel) {
    int used = 0;
    for (const TensorMemoryAllocation& allocation : kernel.tensor_memory) {
        used = std::max(used, allocation.first_column + allocation.columns);
    }
    return used == 0 ? 0 : allocated_columns(used);
}

int launch_registers(const Kernel& kernel) {
    const int64_t threads = round_up(kernel.threads, warpgroup_size) * std::max(kernel.resident_blocks, 1);
    return static_cast<int>(std::min<int64_t>(multiprocessor_registers / threads, max_thread_registers + 1) /
                            8 * 8);
}

int64_t count_tiles(const Kernel& kernel, const ScalarValues& scalars) {
    const std::optional<Bits> tiles =
        evaluate(kernel.tile_order.value().tiles, [&](const Variable& scalar) -> std::optional<Bits> {
            const auto found = scalars.find(scalar.name);
            return found == scalars.end() ? std::nullopt : std::optional(found->second);
        });
    ensure(tiles.has_value(), "the count of tiles depends on the plan's scalars alone");
    const auto count = static_cast<int64_t>(tiles.value_or(0));
    if (count < 0 || count > max_dynamic_size) {
        refuse(Code::resources, kernel.span,
               say("The grid has more than {0} blocks, which is the most that can be put in one order. Use "
                   "larger tiles.",
                   max_dynamic_size));
    }
    ensure(count % kernel.cluster_size == 0, "the count of tiles is a multiple of the cluster's size");
    return count;
}

const char* print_conversion(DType dtype) {
    if (is_float(dtype)) {
        return dtype == DType::float64 ? "%.16g" : "%.7g";
    }
    if (dtype == DType::boolean) {
        return "%s";
    }
    return dtype == DType::uint64 ? "%llu" : "%lld";
}

std::string printed_text(Bits value, DType dtype) {
    if (dtype == DType::boolean) {
        return value != 0 ? "True" : "False";
    }
    if (!is_float(dtype)) {
        return dtype == DType::uint64 ? std::to_string(value) : std::to_string(static_cast<int64_t>(value));
    }
    const double real = to_double(value, dtype);
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), print_conversion(dtype), std::isnan(real) ? NAN : real);
    return text.data();
}

Message failed_assertion(const Message& who, const std::string& text) {
    return text.empty() ? say("This assertion fails in {0}.", who)
                        : say("This assertion fails in {0}: {1}", who, text);
}

}  // namespace warpglass::thread
