// T.PersistentTileScheduler: an object whose variables walk one block through its share of the tiles.
#include <array>

#include "core/eval/device/arithmetic.h"
#include "core/eval/device/builder.h"
#include "core/eval/device/elements.h"
#include "core/eval/language/language.h"
#include "core/eval/python/evaluate.h"
#include "core/ir/index.h"

namespace warpglass::eval {
namespace {

Expr field(Call& call, const std::string& name) {
    return to_index(call.in, attribute_of(call.in, call.self, name));
}

void set_field(Call& call, const std::string& name, const Expr& value) {
    store_to(call.in, attribute_of(call.in, call.self, name), call.in.symbolic(value));
}

// Tiles run down panels that are `swizzle_size` wide, the last of which may be narrower.
std::array<Expr, 2> tile_numbered(Call& call, const Expr& number) {
    const bool is_down = to_truth(call.in, attribute_of(call.in, call.self, "column_major"));
    const Expr length = field(call, is_down ? "rows" : "columns");
    const Expr panel = field(call, "swizzle_size");
    const Expr first = binary(Op::floor_divide, number, length * panel) * panel;
    const Expr width = binary(Op::maximum, integer(1),
                              binary(Op::minimum, panel, field(call, is_down ? "columns" : "rows") - first));
    const Expr within = binary(Op::floor_modulo, number, length * panel);
    const Expr along = simplify(binary(Op::floor_divide, within, width));
    const Expr across = simplify(first + binary(Op::floor_modulo, within, width));
    return {is_down ? along : across, is_down ? across : along};
}

Value move_to(Call& call, const Expr& iteration, const Expr& number) {
    set_field(call, "current_iter", iteration);
    set_field(call, "linear_idx", number);
    const auto [row, column] = tile_numbered(call, field(call, "linear_idx"));
    set_field(call, "m_idx", row);
    set_field(call, "n_idx", column);
    return {};
}

Value coordinates(Call& call) {
    const auto [row, column] = tile_numbered(call, call.index("tile_id"));
    return call.in.tuple({call.in.symbolic(row), call.in.symbolic(column)});
}

constexpr auto scheduler_rows = std::to_array<Builtin>({
    {"scheduler.init", "worker_id",
     [](Call& call) { return move_to(call, integer(0), call.index("worker_id")); }},
    {"scheduler.next_tile", "",
     [](Call& call) {
         return move_to(call, field(call, "current_iter") + 1,
                        field(call, "linear_idx") + field(call, "num_workers"));
     }},
    {"scheduler.valid", "",
     [](Call& call) {
         return call.in.symbolic(
             less(field(call, "linear_idx"), field(call, "rows") * field(call, "columns")));
     }},
    {"scheduler.coord", "tile_id", coordinates},
});

}  // namespace

Value make_scheduler(Call& call) {
    Interpreter& in = call.in;
    const int64_t cluster = call.integer("cluster_size");
    if (cluster < 1) {
        refuse_value(in, call["cluster_size"], say("a positive number of blocks"));
    }
    call.has("name");  // its variables are named after their fields
    const Value workers = call.has("num_workers")
                              ? call["num_workers"]
                              : whole(target_of(in.options.arch).multiprocessors / cluster);
    Record scheduler{"scheduler",
                     {{"rows", {in.symbolic(ceiling_quotient(call.index("num_m_tiles"), integer(cluster)))}},
                      {"columns", {call["num_n_tiles"]}},
                      {"num_workers", {workers}},
                      {"cluster_size", {whole(cluster)}},
                      {"swizzle_size", {call["swizzle_size"]}},
                      {"column_major", {call["column_major"]}}}};
    for (const char* name : {"m_idx", "n_idx", "linear_idx", "current_iter"}) {
        if (call.flag("stateful")) {
            in.builder->require_kernel(call.row.name);
            scheduler.fields[name] = {
                index_buffer(in, in.builder->scratch(name, DType::int32, Scope::local, {1}), whole(0))};
        }
    }
    return in.make(std::move(scheduler));
}

Builtins scheduler_methods() {
    return scheduler_rows;
}

}  // namespace warpglass::eval
