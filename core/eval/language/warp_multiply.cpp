// One mma.sync on registers that the author fills.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/eval/device/builder.h"
#include "core/eval/language/language.h"
#include "core/ir/index.h"
#include "core/isa/catalogue.h"

namespace warpglass::eval {
namespace {

// TileLang's short names, where they differ from a dtype's own.
constexpr auto short_names = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"fp16", "float16"},
    {"bf16", "bfloat16"},
    {"fp32", "float32"},
    {"fp64", "float64"},
    {"tf32", "float32"},
    {"e4m3", "float8_e4m3fn"},
    {"e5m2", "float8_e5m2"},
});

DType held_as(DType dtype) {
    return dtype == DType::tfloat32 ? DType::float32 : dtype;
}

BufferRef registers_of(Call& call, std::string_view argument, std::string_view dtype_argument) {
    const auto* given = call[argument].as<BufferValue>();
    if (given == nullptr || given->buffer->scope != Scope::local || given->buffer->shape.size() != 1) {
        refuse_value(call.in, call[argument], say("a `T.alloc_local` buffer of one axis"));
    }
    const std::string name = call.text(dtype_argument);
    const auto* known =
        std::ranges::find(short_names, name, &std::pair<std::string_view, std::string_view>::first);
    const std::optional<DType> dtype = find_dtype(known != short_names.end() ? known->second : name);
    if (!dtype || held_as(*dtype) != held_as(given->buffer->dtype)) {
        call.in.fail(Code::dtype, say("`{0}` holds {1}, but the multiply is told `{2}`. Make them agree.",
                                      given->buffer->name, name_of(given->buffer->dtype), name));
    }
    return given->buffer;
}

tile::Region slots_of(Call& call, const BufferRef& buffer, std::string_view index,
                      const warpglass::Operand& operand) {
    const Expr first = simplify(cast(call.index(index), DType::int32));
    const int count = count_of(operand.fragment.slots);
    const int per_register = std::max(32 / storage_bits(buffer->dtype), 1);
    if (first->bounds.low < 0 || first->bounds.high + count > static_shape(*buffer)[0] ||
        !provably_multiple(first, per_register)) {
        call.in.fail(Code::out_of_bounds, say("The multiply takes {0} values of `{1}` from index {2}. They "
                                              "must lie within it, from a multiple of {3}.",
                                              count, buffer->name, to_text(first), per_register));
    }
    return {buffer, {first}, {count}};
}

Value multiply_in_warps(Call& call) {
    Builder& builder = *call.in.builder;
    builder.require_kernel(call.row.name);
    const BufferRef a = registers_of(call, "multiplicand_a", "A_dtype");
    const BufferRef b = registers_of(call, "multiplicand_b", "B_dtype");
    const BufferRef c = registers_of(call, "accumulator", "C_dtype");
    registers_of(call, "accumulator", "dtype");
    const std::string shape = call.text("shape");
    const bool saturates = call.flag("saturate");
    const Arch arch = call.in.options.arch;
    const auto holds = [](const warpglass::Operand& operand, const BufferRef& buffer) {
        return held_as(operand.dtype) == held_as(buffer->dtype) &&
               register_bytes(operand) * 8 == count_of(operand.fragment.slots) * storage_bits(buffer->dtype);
    };
    const auto row = std::ranges::find_if(catalogue(), [&](const Instruction& each) {
        return each.family == Family::mma && each.selectable && !each.metadata && !each.scale &&
               each.runs_on(arch) && shape == fmt::format("m{}n{}k{}", each.m, each.n, each.k) &&
               holds(each.a, a) && holds(each.b, b) && holds(each.c, c);
    });
    if (row == catalogue().end() || call.text("A_layout") != "row" || call.text("B_layout") != "col" ||
        saturates || builder.kernel.threads % warp_size != 0) {
        call.fail(Code::unsupported,
                  say("{0} has no `mma.sync` of shape {1} for {2} by {3} into {4} that whole warps run as "
                      "`row`, `col` and without saturation. The atlas lists those that it has.",
                      name_of(arch), shape, name_of(a->dtype), name_of(b->dtype), name_of(c->dtype)));
    }
    tile::WarpMultiply multiply{&*row, slots_of(call, a, "a_index", row->a),
                                slots_of(call, b, "b_index", row->b), slots_of(call, c, "c_index", row->c)};
    call.in.span = call.span;
    return emit_for_threads(call, std::move(multiply));
}

constexpr auto warp_multiply_rows = std::to_array<Builtin>({
    {"ptx_mma",
     "dtype, shape, A_layout, B_layout, A_dtype, B_dtype, C_dtype, multiplicand_a, a_index, multiplicand_b, "
     "b_index, accumulator, c_index, saturate",
     multiply_in_warps, "One `mma.sync` by each warp, on local buffers that hold its fragments."},
});

}  // namespace

Builtins warp_multiply_builtins() {
    return warp_multiply_rows;
}

}  // namespace warpglass::eval
