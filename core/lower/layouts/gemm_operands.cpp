#include "core/lower/layouts/gemm_operands.h"

#include "core/ir/index.h"
#include "core/lower/storage.h"

namespace warpglass {
namespace {

// Keeps positions 0 and 1, which is valid for every sparse row.
constexpr int harmless_nibble = 4;

using ElementValue = std::function<Expr(const Expr& outer, const Expr& depth)>;

tile::Parallel filling(const BufferRef& fragment, bool is_a, const ElementValue& value) {
    const Shape shape = static_shape(*fragment);
    tile::Parallel loop{
        {make_index("i", shape[0]), make_index("j", shape[1])}, shape, {}, {.follows = fragment}};
    const Expr first = use(loop.variables[0]);
    const Expr second = use(loop.variables[1]);
    loop.body.push_back(
        {tile::Store{fragment, {first, second}, is_a ? value(first, second) : value(second, first)}});
    return loop;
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
bool needs_container(const Operand& wanted, DType dtype) {
    return wanted.slot_bits != storage_bits(dtype) || wanted.bit_shift != 0;
}

Expr in_container(const Expr& value, const Operand& operand) {
    const DType raw = is_sub_byte(value->dtype) ? DType::uint4 : DType::uint8;
    return operation(Op::shift_left,
                     {cast(reinterpret(value, raw), DType::uint8), integer(operand.bit_shift, DType::uint8)});
}

// For the instructions of one depth segment, which starts at `first` along the dense K.
class Gathering {
public:
    Gathering(tile::Kernel& kernel, const tile::Statement& origin, const GemmPlan& plan,
              const DepthSegment& segment, int64_t first, tile::Block& before)
        : kernel_(kernel),
          origin_(origin),
          plan_(plan),
          row_(*segment.instruction),
          steps_(segment.count),
          first_(integer(first)),
          before_(before) {}

    BufferRef operand(const GemmOperand& operand) {
        const BufferRef& source = operand.region->buffer;
        const bool is_held = kernel_.in_registers(source);
        if (!is_held && plan_.uses_wgmma()) {
            return nullptr;
        }
        const Operand& wanted = operand.is_a ? row_.a : row_.b;
        const RegisterLayout layout = (operand.is_a ? a_side_layout : b_side_layout)(
            plan_, wanted.fragment, wanted.slot_bits, is_held ? steps_ : 1);
        const bool is_contained = needs_container(wanted, source->dtype);
        if (!is_contained && operand.k_major == operand.is_a && is_whole(*operand.region) &&
            kernel_.storage.at(source).registers == layout) {
            return source;
        }
        BufferRef fragment = new_fragment(kernel_, source->name + "_operand",
                                          is_contained ? DType::uint8 : source->dtype, layout);
        if (is_held) {
            add(fragment, operand_loop(row_, operand, first_, fragment));
        } else {
            before_.push_back(part_of(origin_, tile::Declare{fragment}));
        }
        return fragment;
    }

    BufferRef metadata(const tile::Region& region) {
        RegisterLayout layout = a_side_layout(plan_, *row_.metadata, storage_bits(DType::uint4), steps_);
        // The hardware also reads the metadata of rows that overhang the tile, so they get no holes.
        layout.shape[0] = int64_t{plan_.units_m} * plan_.repeats_m * row_.m;
        BufferRef fragment = new_fragment(kernel_, region.buffer->name + "_operand", DType::uint4, layout);
        add(fragment, filling(fragment, true, [&](const Expr& outer, const Expr& group) {
                const Expr nibble =
                    packed_field(region, outer, simplify(first_ / row_.group_size) + group, DType::uint4);
                return select(simplify(less(outer, plan_.m)), nibble, integer(harmless_nibble, DType::uint4));
            }));
        return fragment;
    }

    BufferRef scales(const tile::GemmScales& scales, bool is_a) {
        const BlockScale& wanted = *row_.scale;
        const tile::Region& region = is_a ? scales.a : scales.b;
        BufferRef fragment = new_fragment(
            kernel_, region.buffer->name + "_operand", DType::uint8,
            is_a ? a_side_layout(plan_, wanted.a, 8, steps_) : b_side_layout(plan_, wanted.b, 8, steps_));
        add(fragment, filling(fragment, is_a, [&](const Expr& outer, const Expr& block) {
                return packed_field(region, outer,
                                    simplify(scales.first_block + first_ / wanted.block) + block,
                                    DType::uint8);
            }));
        return fragment;
    }

private:
    void add(const BufferRef& fragment, tile::Parallel loop) {
        before_.push_back(part_of(origin_, tile::Declare{fragment}));
        before_.push_back(part_of(origin_, std::move(loop)));
    }

    tile::Kernel& kernel_;
    const tile::Statement& origin_;
    const GemmPlan& plan_;
    const Instruction& row_;
    int steps_;
    Expr first_;
    tile::Block& before_;
};

}  // namespace

Expr stored_depth(const Instruction& row, const GemmOperand& operand, const Expr& depth) {
    return operand.is_a && row.metadata ? depth / 2 : depth;
}

tile::Parallel operand_loop(const Instruction& row, const GemmOperand& operand, const Expr& first,
                            const BufferRef& fragment) {
    const Operand& wanted = operand.is_a ? row.a : row.b;
    const BufferRef& source = operand.region->buffer;
    return filling(fragment, operand.is_a, [&](const Expr& outer, const Expr& depth) {
        const Expr element =
            load(source, element_of(operand, outer, simplify(stored_depth(row, operand, first)) + depth));
        return needs_container(wanted, source->dtype) ? in_container(element, wanted) : element;
    });
}

tile::Block gather_operands(tile::Kernel& kernel, const tile::Statement& origin, tile::Gemm& gemm) {
    tile::Block before;
    gemm.registers.clear();
    int64_t done = 0;
    for (const DepthSegment& segment : gemm.plan->depth) {
        Gathering gathering(kernel, origin, *gemm.plan, segment, done, before);
        gemm.registers.push_back({gathering.operand(operand_a(gemm)), gathering.operand(operand_b(gemm)),
                                  gemm.metadata ? gathering.metadata(*gemm.metadata) : nullptr,
                                  gemm.scales ? gathering.scales(*gemm.scales, true) : nullptr,
                                  gemm.scales ? gathering.scales(*gemm.scales, false) : nullptr});
        done += int64_t{segment.count} * segment.instruction->k;
    }
    return before;
}

}  // namespace warpglass
