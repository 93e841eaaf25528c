// Atomic updates, loads and stores.
#include <algorithm>
#include <array>

#include "core/eval/device/builder.h"
#include "core/eval/device/control.h"
#include "core/eval/device/elements.h"
#include "core/eval/device/regions.h"
#include "core/eval/language/language.h"
#include "core/ir/enum_facts.h"
#include "core/ir/index.h"

namespace warpglass::eval {
namespace {

void check_target(Call& call, const Buffer& buffer, AtomicOp op) {
    if (buffer.scope != Scope::global && buffer.scope != Scope::shared) {
        call.fail(Code::unsupported, say("`T.{0}` updates global or shared memory, and `{1}` is in "
                                         "registers. Assign to it, or use a reducer.",
                                         call.row.name, buffer.name));
    }
    if (is_float(buffer.dtype) && (op == AtomicOp::bit_and || op == AtomicOp::bit_or)) {
        call.fail(Code::dtype,
                  say("Bits can be combined only in integers, and this is {0}. Use `T.reinterpret` first.",
                      name_of(buffer.dtype)));
    }
}

// As in every C++ compiler, `consume` is `acquire`. An annotation gives the order as C++ numbers it.
MemoryOrder order_of(Call& call, AtomicOp op) {
    call.in.builder->require_kernel(call.row.name);
    const Value given = call["memory_order"];
    std::string name = given.is_none() ? "relaxed" : to_display(given);
    if (given.is_whole() && given.integer >= 0 && given.integer <= std::ssize(memory_order_names)) {
        name = memory_order_names.at(given.integer - (given.integer > 1 ? 1 : 0));
    }
    const auto* known = std::ranges::find(memory_order_names, name == "consume" ? "acquire" : name);
    if (known == memory_order_names.end()) {
        call.in.fail(
            Code::unsupported,
            say("There is no memory order `{0}`. Use relaxed, acquire, release, acq_rel or seq_cst.", name));
    }
    const auto order = static_cast<MemoryOrder>(known - memory_order_names.begin());
    if (order != MemoryOrder::seq_cst && op == AtomicOp::load && releases(order)) {
        call.in.fail(Code::unsupported, say("A load cannot release. Use relaxed, acquire or seq_cst."));
    }
    if (order != MemoryOrder::seq_cst && op == AtomicOp::store && acquires(order)) {
        call.in.fail(Code::unsupported, say("A store cannot acquire. Use relaxed, release or seq_cst."));
    }
    return order;
}

// Gives the previous value, if it is wanted.
Value emit_atomic(Call& call, AtomicOp op, MemoryOrder order, const Expr& element, const Expr& value,
                  bool gives_previous = false) {
    Builder& builder = *call.in.builder;
    const auto previous =
        gives_previous
            ? builder.declare(*make_variable(op == AtomicOp::load ? "loaded" : "previous", element->dtype))
            : nullptr;
    call.in.span = call.span;
    builder.emit(
        tile::Atomic{op, element->buffer, element->arguments, cast(value, element->dtype), previous, order},
        call.row.name);
    return previous ? call.in.make(Symbolic{.expr = use(previous), .unnamed = previous}) : Value{};
}

void update_region(Call& call, AtomicOp op, MemoryOrder order, const Operand& target, const Operand& source) {
    Interpreter& in = call.in;
    const bool is_tile =
        !source.value.is_number() && (!is_device_scalar(source.value) ||
                                      (source.value.kind == Kind::symbolic && element_of(source.value)));
    const RegionValue whole_target = region_value(in, target);
    const std::pair<RegionValue, RegionValue> regions =
        is_tile ? pair_regions(in, source, target) : std::pair(whole_target, whole_target);
    const RegionValue& from = regions.first;
    const RegionValue& to = regions.second;
    const bool is_from_own = from.buffer->scope == Scope::local;
    const auto update_all = [&](const std::vector<Expr>& /*once*/) {
        for_each_position(in, to, is_from_own, call.row.name, [&](const std::vector<Expr>& position) {
            guarded_access(in, to.buffer, indices_in(to, position), [&](const Expr& element) {
                emit_atomic(call, op, order, element,
                            is_tile ? guarded_load(in, from.buffer, indices_in(from, position))
                                    : to_expr(in, source.value, element->dtype));
            });
        });
    };
    if (is_from_own && !in.builder->in_parallel()) {
        // One statement, of which check_collectives decides who runs it.
        build_loop(in, {.operation = std::string(call.row.name), .stops = {integer(1)}, .start = integer(0)},
                   {}, update_all);
    } else {
        update_all({});
    }
}

template <AtomicOp Update>
Value update(Call& call) {
    const MemoryOrder order = order_of(call, Update);
    const Operand target = operand_of(call, "dst");
    const Operand source = operand_of(call, "value");
    check_target(call, *region_value(call.in, target).buffer, Update);
    if (const Expr named = element_of(target.value);
        named && (source.value.is_number() || is_device_scalar(source.value))) {
        const Expr element = located(call.in, named->buffer, named->arguments);
        return emit_atomic(call, Update, order, element, to_expr(call.in, source.value, element->dtype),
                           call.flag("return_prev"));
    }
    update_region(call, Update, order, target, source);
    return {};
}

template <AtomicOp Transfer>
Value transfer(Call& call) {
    constexpr bool loads = Transfer == AtomicOp::load;
    const MemoryOrder order = order_of(call, Transfer);
    const RegionValue region = region_value(call.in, operand_of(call, loads ? "src" : "dst"));
    check_target(call, *region.buffer, Transfer);
    if (!std::ranges::all_of(region.extents, [](const Expr& extent) { return is_constant(extent, 1); })) {
        call.in.remark(
            Severity::warning, Code::suspicious,
            say("`T.{0}` reaches only the first element of this region. Name one element.", call.row.name));
    }
    const Expr element = located(call.in, region.buffer, region.offsets);
    return emit_atomic(call, Transfer, order, element,
                       loads ? constant(0, element->dtype) : to_expr(call.in, call["src"], element->dtype),
                       loads);
}

// Each thread adds `Count` neighbours along the last axis. Their previous values come back as a local array.
template <int Count>
Value add_neighbours(Call& call) {
    Interpreter& in = call.in;
    in.builder->require_kernel(call.row.name);
    const RegionValue target = region_value(in, operand_of(call, "dst"));
    const RegionValue source = region_value(in, operand_of(call, "value"));
    check_target(call, *target.buffer, AtomicOp::add);
    const BufferRef kept = call.flag("return_prev")
                               ? in.builder->scratch("previous", target.buffer->dtype, Scope::local, {Count})
                               : nullptr;
    for (int lane = 0; lane < Count; ++lane) {
        const auto neighbour = [&](const RegionValue& region) {
            std::vector<Expr> indices = region.offsets;
            indices.back() = indices.back() + lane;
            return located(in, region.buffer, std::move(indices));
        };
        const Value previous = emit_atomic(call, AtomicOp::add, MemoryOrder::relaxed, neighbour(target),
                                           neighbour(source), kept != nullptr);
        if (kept) {
            in.builder->emit(tile::Store{kept, {integer(lane)}, to_expr(in, previous)}, call.row.name);
        }
    }
    return kept ? in.make(RegionValue{kept, {integer(0)}, kept->shape}) : Value{};
}

constexpr std::string_view atomic_signature =
    "dst, value, memory_order=None, return_prev=False, use_tma=False, annotations=None";

constexpr auto atomic_rows = std::to_array<Builtin>({
    {"atomic_add", atomic_signature, update<AtomicOp::add>,
     "Adds to an element or a tile atomically, and can give an element's previous value."},
    {"atomic_max", atomic_signature, update<AtomicOp::maximum>, "Raises an element or a tile atomically."},
    {"atomic_min", atomic_signature, update<AtomicOp::minimum>, "Lowers an element or a tile atomically."},
    {"atomic_or", atomic_signature, update<AtomicOp::bit_or>,
     "Sets bits of an element or a tile atomically."},
    {"atomic_and", atomic_signature, update<AtomicOp::bit_and>,
     "Clears bits of an element or a tile atomically."},
    {"atomic_load", "src, memory_order='seq_cst'", transfer<AtomicOp::load>,
     "Reads an element that other blocks change."},
    {"atomic_store", "dst, src, memory_order='seq_cst'", transfer<AtomicOp::store>,
     "Writes an element that other blocks wait for."},
    {"atomic_addx2", "dst, value, return_prev=False", add_neighbours<2>,
     "Adds two neighbouring elements, each atomically."},
    {"atomic_addx4", "dst, value, return_prev=False", add_neighbours<4>,
     "Adds four neighbouring elements, each atomically."},
});

}  // namespace

Builtins atomic_builtins() {
    return atomic_rows;
}

}  // namespace warpglass::eval
