#include "core/ir/index.h"
#include "core/isa/descriptors.h"
#include "core/lower/codegen/scalar_code.h"
#include "core/lower/codegen/statement_code.h"
#include "core/lower/layouts/gemm_operands.h"

namespace warpglass {
namespace {

// The multiplies of one row of the catalogue, which start at `first` along K.
class SegmentCode {
public:
    SegmentCode(const Site& site, const tile::Gemm& gemm, size_t segment, int64_t first)
        : site_(site),
          gemm_(gemm),
          plan_(*gemm.plan),
          row_(*plan_.depth[segment].instruction),
          held_(gemm.registers[segment]),
          step_(make_index("k_step", plan_.depth[segment].count)),
          down_(make_index("m_step", plan_.repeats_m)),
          across_(make_index("n_step", plan_.repeats_n)),
          depth_(integer(first) + use(step_) * row_.k) {}

    thread::Block mma_sync() const {
        thread::Block body;
        thread::Multiply multiply = bare_multiply();
        multiply.a = operand(operand_a(gemm_), held_.a, body);
        multiply.b = operand(operand_b(gemm_), held_.b, body);
        append(body, over_the_tile(multiply));
        return site_.repeat(step_, std::move(body));
    }

    thread::Block wgmma(const Expr& thread, const Expr& clear, bool waits) const {
        const Var& uniform = site_.code.warpgroup;
        const Expr warpgroup =
            uniform && plan_.threads == site_.kernel().whole_block() ? use(uniform) : thread / warpgroup_size;
        const Expr first_row = (warpgroup % plan_.units_m * plan_.repeats_m + use(down_)) * row_.m;
        const Expr first_column = (warpgroup / plan_.units_m * plan_.repeats_n + use(across_)) * row_.n;
        thread::Multiply multiply = bare_multiply();
        std::vector<BufferRef> registers{multiply.c.buffer};
        if (held_.a) {
            multiply.a = in_every_step(held_.a, down_);
            registers.push_back(site_.lowered(held_.a));
        } else {
            multiply.a = descriptor_of(site_, row_, operand_a(gemm_), first_row, depth_);
        }
        if (held_.metadata) {
            registers.push_back(site_.lowered(held_.metadata));
        }
        multiply.b = descriptor_of(site_, row_, operand_b(gemm_), first_column, depth_);
        multiply.accumulate = simplify(
            operation(Op::logical_or, {operation(Op::logical_not, {clear}), less(integer(0), use(step_))}));

        thread::Block code{site_.at(thread::WgmmaFence{registers})};
        append(code, site_.repeat(step_, over_the_tile(multiply)));
        code.push_back(site_.at(thread::Commit{thread::Queue::wgmma}));
        if (waits) {
            code.push_back(site_.at(thread::Wait{thread::Queue::wgmma, 0, registers}));
        }
        return code;
    }

private:
    // The fragment holds `steps` along K for each value of `repeat`.
    thread::Address registers_of(const BufferRef& fragment, const Var& repeat, const Expr& step,
                                 int64_t steps) const {
        const int64_t slots =
            site_.storage(fragment).registers->slot_count() / (steps * (repeat->bounds.high + 1));
        return {site_.lowered(fragment), simplify((use(repeat) * steps + step) * slots)};
    }

    thread::Address in_every_step(const BufferRef& fragment, const Var& repeat) const {
        return registers_of(fragment, repeat, use(step_), step_->bounds.high + 1);
    }

    // From shared memory, it is loaded one step at a time.
    thread::Address operand(const GemmOperand& operand, const BufferRef& fragment,
                            thread::Block& code) const {
        const Var& repeat = operand.is_a ? down_ : across_;
        if (site_.kernel().in_registers(operand.region->buffer)) {
            return in_every_step(fragment, repeat);
        }
        Site inside = site_;
        inside.threads = plan_.threads;
        append(code, lower_loop(inside, operand_loop(row_, operand, depth_, fragment)));
        return registers_of(fragment, repeat, integer(0), 1);
    }

    thread::Multiply bare_multiply() const {
        const Expr tile_number = use(down_) * plan_.repeats_n + use(across_);
        thread::Multiply multiply{
            .instruction = &row_,
            .c = {site_.lowered(gemm_.c.buffer), simplify(tile_number * count_of(row_.c.fragment.slots))}};
        if (held_.metadata) {
            multiply.metadata = in_every_step(held_.metadata, down_);
        }
        if (held_.scale_a) {
            multiply.scale_a = in_every_step(held_.scale_a, down_);
            multiply.scale_b = in_every_step(held_.scale_b, across_);
        }
        return multiply;
    }

    thread::Block over_the_tile(const thread::Multiply& multiply) const {
        return site_.repeat(down_, site_.repeat(across_, {site_.at(multiply)}));
    }

    const Site& site_;
    const tile::Gemm& gemm_;
    const GemmPlan& plan_;
    const Instruction& row_;
    const GemmRegisters& held_;
    Var step_;
    Var down_;
    Var across_;
    Expr depth_;
};

thread::Block zero_fill(const Site& site, const BufferRef& registers) {
    const Var slot = make_index("slot", element_count(static_shape(*registers)));
    return site.repeat(
        slot, {site.at(thread::Store{{registers, simplify(use(slot))}, constant(0, registers->dtype)})});
}

}  // namespace

thread::Block lower_gemm(const Site& site, const tile::Gemm& gemm, bool waits) {
    const GemmPlan& plan = *gemm.plan;
    const Expr clear = ScalarCode(site).value(gemm.clear);
    thread::Block body =
        plan.uses_wgmma() ? thread::Block{} : site.when(clear, zero_fill(site, site.lowered(gemm.c.buffer)));
    int64_t done = 0;
    for (size_t segment = 0; segment < plan.depth.size(); ++segment) {
        const SegmentCode code(site, gemm, segment, done);
        append(body, site.on_threads(plan.threads, [&](const Expr& thread) {
            return plan.uses_wgmma() ? code.wgmma(thread, clear, waits) : code.mma_sync();
        }));
        done += int64_t{plan.depth[segment].count} * plan.depth[segment].instruction->k;
    }
    return site.as_step(std::move(body));
}

thread::Block lower_wait(const Site& site, const tile::WaitForMultiplies& wait) {
    thread::Wait lowered{thread::Queue::wgmma, wait.pending};
    for (const BufferRef& fragment : wait.fragments) {
        lowered.registers.push_back(site.lowered(fragment));
    }
    return site.as_step({site.at(std::move(lowered))}, "wait for the multiplies");
}

thread::Descriptor descriptor_of(const Site& site, const Instruction& row, const GemmOperand& operand,
                                 const Expr& outer, const Expr& depth) {
    const BufferRef& buffer = operand.region->buffer;
    const MemoryLayout& layout = *site.storage(buffer).memory;
    const thread::Address start = site.address(
        buffer, unswizzled_position_of(site.kernel(), buffer,
                                       element_of(operand, outer, stored_depth(row, operand, depth))));
    const DescriptorOffsets offsets =
        descriptor_offsets(static_cast<int>(layout.atom_rows()), layout.atom_bytes, !operand.k_major);
    return {{start.buffer, ScalarCode(site).value(start.index)},
            offsets.leading_bytes,
            offsets.stride_bytes,
            layout.swizzle_bytes(),
            !operand.k_major};
}

}  // namespace warpglass
