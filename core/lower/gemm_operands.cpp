#include "core/lower/gemm_operands.h"

#include "core/ir/index.h"
#include "core/isa/descriptors.h"
#include "core/lower/addressing.h"
#include "core/lower/loop_code.h"
#include "core/lower/scalar_code.h"

namespace warpglass {
namespace {

// Keeps positions 0 and 1, which is valid for every sparse row.
constexpr int harmless_nibble = 4;

using ElementValue = std::function<Expr(const Expr& outer, const Expr& depth)>;

struct Gathering {
    std::string name;
    DType dtype = DType::uint8;
    bool is_a = true;
    RegisterLayout layout;
    ElementValue value;
};

OperandRegisters registers_of(const Site& site, const GemmPlan& plan, const BufferRef& fragment, bool is_a,
                              int steps) {
    const Storage& storage = site.lowering.storage.at(fragment);
    const int repeats = is_a ? plan.tiling.repeats_m : plan.tiling.repeats_n;
    return {storage.lowered, steps, storage.registers->slot_count() / (steps * repeats)};
}

BufferRef gather(const Site& site, const Gathering& what, bool as_steps, thread::Block& code) {
    BufferRef fragment = new_fragment(site.lowering, what.name, what.dtype, what.layout);
    const Shape& shape = what.layout.shape;
    tile::Parallel loop{{make_index("i", shape[0]), make_index("j", shape[1])}, shape};
    const Expr first = use(loop.variables[0]);
    const Expr second = use(loop.variables[1]);
    loop.body.push_back({tile::Store{
        fragment, {first, second}, what.is_a ? what.value(first, second) : what.value(second, first)}});
    code.push_back(site.declare(fragment));
    append(code, as_steps ? lower_loop(site, loop) : lower_fitting_loop(site, loop));
    return fragment;
}

// Field `position` of a row whose elements each pack several fields, lowest bits first.
Expr packed_field(const tile::Region& region, const Expr& row, const Expr& position, DType field) {
    const int bits = storage_bits(region.buffer->dtype);
    const int fields = bits / storage_bits(field);
    const Expr element = load(region.buffer, element_of({&region, true, true}, row, position / fields));
    const DType word = bits > 32 ? DType::uint64 : DType::uint32;
    const Expr raw = cast(is_float(element->dtype) ? reinterpret(element, DType::uint8) : element, word);
    return cast(operation(Op::shift_right, {raw, cast(position % fields * storage_bits(field), word)}),
                field);
}

// Some rows take a narrow float in a byte of its own.
Expr in_container(const Expr& value, const Operand& operand) {
    const DType raw = is_sub_byte(value->dtype) ? DType::uint4 : DType::uint8;
    return operation(Op::shift_left,
                     {cast(reinterpret(value, raw), DType::uint8), integer(operand.bit_shift, DType::uint8)});
}

Expr stored_depth(const Instruction& row, const GemmOperand& operand, const Expr& depth) {
    return operand.is_a && row.metadata ? depth / 2 : depth;
}

}  // namespace

thread::Address OperandRegisters::at(const Expr& step, const Expr& repeat) const {
    return {buffer, simplify((repeat * steps + step) * slots_per_use)};
}

OperandRegisters gather_operand(const Site& site, const GemmPlan& plan, const GemmOperand& operand,
                                const DepthRange& range, bool as_steps, thread::Block& code) {
    const Operand& wanted = operand.is_a ? range.row->a : range.row->b;
    const BufferRef& source = operand.region->buffer;
    const auto side_layout = operand.is_a ? a_side_layout : b_side_layout;
    const RegisterLayout layout = side_layout(plan, wanted.fragment, wanted.slot_bits, range.steps);
    const bool needs_container = wanted.slot_bits != storage_bits(source->dtype) || wanted.bit_shift != 0;
    const bool is_oriented = operand.k_major == operand.is_a;
    if (!needs_container && is_oriented && is_whole(*operand.region) &&
        site.lowering.storage.at(source).registers == layout) {
        return registers_of(site, plan, source, operand.is_a, range.steps);
    }
    const auto value = [&](const Expr& outer, const Expr& depth) {
        const Expr element = load(
            source,
            element_of(operand, outer, simplify(stored_depth(*range.row, operand, range.first)) + depth));
        return needs_container ? in_container(element, wanted) : element;
    };
    const Gathering what{source->name + "_operand", needs_container ? DType::uint8 : source->dtype,
                         operand.is_a, layout, value};
    return registers_of(site, plan, gather(site, what, as_steps, code), operand.is_a, range.steps);
}

OperandRegisters gather_metadata(const Site& site, const GemmPlan& plan, const tile::Region& metadata,
                                 const DepthRange& range, thread::Block& code) {
    const Instruction& row = *range.row;
    RegisterLayout layout = a_side_layout(plan, *row.metadata, storage_bits(DType::uint4), range.steps);
    // The hardware also reads the metadata of rows that overhang the tile, so they get no holes.
    layout.shape[0] = int64_t{plan.tiling.units_m} * plan.tiling.repeats_m * row.m;
    const auto value = [&](const Expr& outer, const Expr& group) {
        const Expr nibble =
            packed_field(metadata, outer, simplify(range.first / row.group_size) + group, DType::uint4);
        return select(simplify(less(outer, plan.tiling.m)), nibble, integer(harmless_nibble, DType::uint4));
    };
    const BufferRef fragment =
        gather(site, {metadata.buffer->name + "_operand", DType::uint4, true, layout, value}, true, code);
    return registers_of(site, plan, fragment, true, range.steps);
}

OperandRegisters gather_scales(const Site& site, const GemmPlan& plan, const tile::GemmScales& scales,
                               bool is_a, const DepthRange& range, thread::Block& code) {
    const BlockScale& wanted = *range.row->scale;
    const tile::Region& region = is_a ? scales.a : scales.b;
    const RegisterLayout layout =
        is_a ? a_side_layout(plan, wanted.a, 8, range.steps) : b_side_layout(plan, wanted.b, 8, range.steps);
    const auto value = [&](const Expr& outer, const Expr& block) {
        return packed_field(region, outer, simplify(scales.first_block + range.first / wanted.block) + block,
                            DType::uint8);
    };
    const BufferRef fragment =
        gather(site, {region.buffer->name + "_operand", DType::uint8, is_a, layout, value}, true, code);
    return registers_of(site, plan, fragment, is_a, range.steps);
}

thread::Descriptor descriptor_of(const Site& site, const Instruction& row, const GemmOperand& operand,
                                 const Expr& outer, const Expr& depth) {
    const BufferRef& buffer = operand.region->buffer;
    const MemoryLayout& layout = *site.lowering.storage.at(buffer).memory;
    const thread::Address start = unswizzled_address_of(
        site.lowering, buffer, element_of(operand, outer, stored_depth(row, operand, depth)));
    const DescriptorOffsets offsets =
        descriptor_offsets(static_cast<int>(layout.panel_rows()), layout.panel_bytes, !operand.k_major);
    return {{start.buffer, ScalarCode(site).value(start.index)},
            offsets.leading_bytes,
            offsets.stride_bytes,
            layout.swizzle_bytes(),
            !operand.k_major};
}

}  // namespace warpglass
