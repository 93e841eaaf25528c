#include "core/lower/gemm_code.h"

#include "core/ir/index.h"
#include "core/lower/addressing.h"
#include "core/lower/gemm_operands.h"
#include "core/lower/loop_code.h"
#include "core/lower/scalar_code.h"

namespace warpglass {
namespace {

bool accumulates_in_place(const Lowering& lowering, const tile::Gemm& gemm, const GemmPlan& plan) {
    return is_whole(gemm.c) && lowering.storage.at(gemm.c.buffer).registers == accumulator_layout(plan);
}

// The multiplies of one row of the catalogue.
class SegmentCode {
public:
    SegmentCode(const Site& site, const tile::Gemm& gemm, const GemmPlan& plan, DepthRange range,
                BufferRef accumulator)
        : site_(site),
          gemm_(gemm),
          plan_(plan),
          range_(std::move(range)),
          accumulator_(std::move(accumulator)),
          step_(make_index("k_step", range_.steps)),
          down_(make_index("m_step", plan.tiling.repeats_m)),
          across_(make_index("n_step", plan.tiling.repeats_n)) {}

    // What is not read from shared memory step by step is gathered for the whole segment first.
    thread::Block gather_ahead() {
        thread::Block code;
        if (site_.lowering.in_registers(gemm_.a.buffer)) {
            a_ = gather_operand(site_, plan_, operand_a(gemm_), range_, true, code);
        }
        if (site_.lowering.in_registers(gemm_.b.buffer)) {
            b_ = gather_operand(site_, plan_, operand_b(gemm_), range_, true, code);
        }
        if (gemm_.metadata) {
            metadata_ = gather_metadata(site_, plan_, *gemm_.metadata, range_, code);
        }
        if (gemm_.scales) {
            scale_a_ = gather_scales(site_, plan_, *gemm_.scales, true, range_, code);
            scale_b_ = gather_scales(site_, plan_, *gemm_.scales, false, range_, code);
        }
        return code;
    }

    thread::Block mma_sync() const {
        Site inside = site_;
        inside.threads = plan_.threads;
        thread::Block body;
        const DepthRange one_step{range_.row, depth(), 1};
        thread::Multiply multiply = bare_multiply();
        multiply.a = a_ ? a_->at(use(step_), use(down_))
                        : gather_operand(inside, plan_, operand_a(gemm_), one_step, false, body)
                              .at(integer(0), use(down_));
        multiply.b = b_ ? b_->at(use(step_), use(across_))
                        : gather_operand(inside, plan_, operand_b(gemm_), one_step, false, body)
                              .at(integer(0), use(across_));
        append(body, over_the_tile(multiply));
        return site_.repeat(step_, std::move(body));
    }

    thread::Block wgmma(const Expr& thread, const Expr& clear, bool in_flight) const {
        const GemmTiling& tiling = plan_.tiling;
        const Instruction& row = *range_.row;
        const Expr warpgroup = uniform_warpgroup(thread);
        const Expr first_row = (warpgroup % tiling.units_m * tiling.repeats_m + use(down_)) * row.m;
        const Expr first_column = (warpgroup / tiling.units_m * tiling.repeats_n + use(across_)) * row.n;
        thread::Multiply multiply = bare_multiply();
        std::vector<BufferRef> registers{accumulator_};
        if (a_) {
            multiply.a = a_->at(use(step_), use(down_));
            registers.push_back(a_->buffer);
        } else {
            multiply.a = descriptor_of(site_, row, operand_a(gemm_), first_row, depth());
        }
        if (metadata_) {
            registers.push_back(metadata_->buffer);
        }
        multiply.b = descriptor_of(site_, row, operand_b(gemm_), first_column, depth());
        multiply.accumulate = simplify(
            operation(Op::logical_or, {operation(Op::logical_not, {clear}), less(integer(0), use(step_))}));

        thread::Block code{site_.at(thread::WgmmaFence{registers})};
        append(code, site_.repeat(step_, over_the_tile(multiply)));
        code.push_back(site_.at(thread::Commit{thread::Queue::wgmma}));
        if (!in_flight) {
            code.push_back(site_.at(thread::Wait{thread::Queue::wgmma, 0, registers}));
        }
        return code;
    }

private:
    Expr uniform_warpgroup(const Expr& thread) const {
        const Var& uniform = site_.lowering.warpgroup;
        return uniform && plan_.threads == site_.lowering.whole_block() ? use(uniform)
                                                                        : thread / warpgroup_size;
    }

    Expr depth() const { return range_.first + use(step_) * range_.row->k; }

    thread::Multiply bare_multiply() const {
        const Expr tile_number = use(down_) * plan_.tiling.repeats_n + use(across_);
        thread::Multiply multiply{
            .instruction = range_.row,
            .c = {accumulator_, simplify(tile_number * count_of(range_.row->c.fragment.slots))}};
        if (metadata_) {
            multiply.metadata = metadata_->at(use(step_), use(down_));
        }
        if (scale_a_ && scale_b_) {
            multiply.scale_a = scale_a_->at(use(step_), use(down_));
            multiply.scale_b = scale_b_->at(use(step_), use(across_));
        }
        return multiply;
    }

    thread::Block over_the_tile(const thread::Multiply& multiply) const {
        return site_.repeat(down_, site_.repeat(across_, {site_.at(multiply)}));
    }

    const Site& site_;
    const tile::Gemm& gemm_;
    const GemmPlan& plan_;
    DepthRange range_;
    BufferRef accumulator_;
    Var step_;
    Var down_;
    Var across_;
    std::optional<OperandRegisters> a_;
    std::optional<OperandRegisters> b_;
    std::optional<OperandRegisters> metadata_;
    std::optional<OperandRegisters> scale_a_;
    std::optional<OperandRegisters> scale_b_;
};

thread::Block zero_fill(const Site& site, const BufferRef& registers) {
    const Var slot = make_index("slot", element_count(static_shape(*registers)));
    return site.repeat(
        slot, {site.at(thread::Store{{registers, simplify(use(slot))}, constant(0, registers->dtype)})});
}

thread::Block multiplies(const Site& site, const tile::Gemm& gemm, const GemmPlan& plan,
                         const BufferRef& accumulator, bool in_flight) {
    const BufferRef registers = site.lowering.storage.at(accumulator).lowered;
    const Expr clear = ScalarCode(site).value(gemm.clear);
    thread::Block code;
    thread::Block body = plan.uses_wgmma() ? thread::Block{} : site.when(clear, zero_fill(site, registers));
    int64_t done = 0;
    for (const DepthSegment& segment : plan.tiling.depth) {
        SegmentCode segment_code(site, gemm, plan, {segment.instruction, integer(done), segment.count},
                                 registers);
        append(code, segment_code.gather_ahead());
        append(body, site.on_threads(plan.threads, [&](const Expr& thread) {
            return plan.uses_wgmma() ? segment_code.wgmma(thread, clear, in_flight) : segment_code.mma_sync();
        }));
        done += int64_t{segment.count} * segment.instruction->k;
    }
    code.push_back(site.as_step(std::move(body)));
    return code;
}

}  // namespace

bool can_start_early(const Lowering& lowering, const tile::Statement& statement) {
    const auto* gemm = std::get_if<tile::Gemm>(&statement.node);
    if (gemm == nullptr) {
        return false;
    }
    const GemmPlan& plan = lowering.gemms.at(&statement);
    return plan.uses_wgmma() && !gemm->metadata && gemm->a.buffer != gemm->c.buffer &&
           accumulates_in_place(lowering, *gemm, plan);
}

bool can_stay_in_flight(const Lowering& lowering, const tile::Statement& statement) {
    return can_start_early(lowering, statement) &&
           !lowering.in_registers(std::get<tile::Gemm>(statement.node).a.buffer);
}

thread::Block lower_gemm(const Site& site, const tile::Statement& statement, bool in_flight) {
    const auto& gemm = std::get<tile::Gemm>(statement.node);
    const GemmPlan& plan = site.lowering.gemms.at(&statement);
    const bool is_also_operand = gemm.c.buffer == gemm.a.buffer || gemm.c.buffer == gemm.b.buffer;
    if (accumulates_in_place(site.lowering, gemm, plan) && !is_also_operand) {
        return multiplies(site, gemm, plan, gemm.c.buffer, in_flight);
    }
    const BufferRef& name = gemm.c.buffer;
    const BufferRef accumulator =
        new_fragment(site.lowering, name->name + "_sum", name->dtype, accumulator_layout(plan));
    site.step->details.push_back(say(
        "`{0}` is not held as this instruction's accumulator is, so it is copied in and out.", name->name));
    thread::Block code{site.declare(accumulator)};
    if (!is_constant(gemm.clear, 1)) {
        append(code, lower_plain_copy(site, gemm.c, tile::whole(accumulator)));
    }
    append(code, multiplies(site, gemm, plan, accumulator, false));
    append(code, lower_plain_copy(site, tile::whole(accumulator), gemm.c));
    return code;
}

}  // namespace warpglass
