#include "core/eval/builtin_table.h"

#include <array>
#include <deque>
#include <unordered_map>

#include "core/eval/language/inverse_functions.h"
#include "core/eval/language/language.h"
#include "core/eval/spelling.h"

namespace warpglass {
namespace {

struct Topic {
    std::string_view title;
    eval::Builtins (*rows)();
};

constexpr auto topics = std::to_array<Topic>({
    {"Kernels", eval::structure_builtins},
    {"Memory", eval::memory_builtins},
    {"Loops", eval::loop_builtins},
    {"Branches", eval::branch_builtins},
    {"Moving data", eval::movement_builtins},
    {"Atomics", eval::atomic_builtins},
    {"Matrix multiplies", eval::multiply_builtins},
    {"Reductions", eval::reduction_builtins},
    {"Scalar maths", eval::maths_builtins},
    {"Finding bits", eval::bit_search_builtins},
    {"Directed rounding", eval::ieee_builtins},
    {"Inverse functions", eval::inverse_function_builtins},
    {"Vectors", eval::vector_builtins},
    {"Threads and barriers", eval::thread_builtins},
    {"Clusters", eval::cluster_builtins},
    {"Warps", eval::warp_builtins},
    {"Multiplies by hand", eval::warp_multiply_builtins},
    {"Random numbers", eval::random_builtins},
    {"Layouts", eval::layout_builtins},
    {"Printing and asserting", eval::inspection_builtins},
    {"Embedded C", eval::foreign_builtins},
    {"Fences, budgets and hints", eval::hint_builtins},
});

// TileLang has these, so "did you mean" would mislead.
constexpr auto absent_features = std::to_array<std::string_view>(
    {"tcgen05_", "cluster_", "clc_", "call_", "ptx_", "tma_", "atomic_", "WS", "ws_", "annotate_ws", "ldg",
     "stg", "lds", "sts", "float8_e4m3fnuz", "float8_e5m2fnuz"});

class Table {
public:
    Table() {
        for (const Topic& topic : topics) {
            for (const eval::Builtin& row : topic.rows()) {
                const bool is_called = row.signature != eval::not_called;
                entries.push_back(
                    {row.name, is_called ? row.signature : "", row.summary, topic.title, is_called});
                rows.emplace(row.name, &row);
            }
        }
        for (const DTypeInfo& dtype : all_dtypes()) {
            const std::string& summary = summaries_.emplace_back(
                "The " + std::to_string(dtype.bits) + "-bit dtype. Called with a value, it casts the value.");
            entries.push_back({dtype.name, "", summary, "Dtypes", false});
        }
    }

    std::vector<BuiltinEntry> entries;
    std::unordered_map<std::string_view, const eval::Builtin*> rows;

private:
    std::deque<std::string> summaries_;
};

const Table& table() {
    static const Table built;
    return built;
}

Diagnostic unknown_member(const eval::Interpreter& in, const std::string& name) {
    Diagnostic error{Severity::error, Code::unsupported, in.span,
                     say("`{0}` is not supported. The manual's language page lists what is.", "T." + name)};
    std::vector<std::string> names;
    for (const BuiltinEntry& entry : all_builtins()) {
        names.emplace_back(entry.name);
    }
    for (const std::string_view feature : absent_features) {
        if (name.starts_with(feature)) {
            return error;
        }
    }
    if (const std::string nearest = eval::nearest_name(name, names); !nearest.empty()) {
        error.message = say("`T.{0}` is not a name that we know. Did you mean `T.{1}`?", name, nearest);
        error.fixes = eval::respelling(in, in.span, name, nearest);
    }
    return error;
}

}  // namespace

std::span<const BuiltinEntry> all_builtins() {
    return table().entries;
}

const BuiltinEntry* find_builtin(std::string_view name) {
    const auto dtype = table().rows.contains(name) ? std::nullopt : find_dtype(name);
    for (const BuiltinEntry& entry : all_builtins()) {
        if (entry.name == (dtype ? name_of(*dtype) : name)) {
            return &entry;
        }
    }
    return nullptr;
}

std::optional<eval::Value> eval::find_language_member(Interpreter& in, const std::string& name) {
    if (const auto row = table().rows.find(name); row != table().rows.end()) {
        return value_of_row(in, *row->second);
    }
    const auto dtype = find_dtype(name);
    return dtype ? std::optional(dtype_value(*dtype)) : vector_dtype(in, name);
}

eval::Value eval::language_member(Interpreter& in, const std::string& name) {
    constexpr int cost_of_a_search = 500;
    constexpr size_t nodes_in_a_step = 64;
    if (const auto member = find_language_member(in, name)) {
        return *member;
    }
    in.step(cost_of_a_search + static_cast<int64_t>(in.frame->module->tree->nodes.size() / nodes_in_a_step));
    return in.unknown(UserError(unknown_member(in, name)));
}

}  // namespace warpglass
