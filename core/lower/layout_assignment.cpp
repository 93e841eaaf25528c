// Gives every on-chip buffer its storage: fragments by inference from the gemms, shared buffers by what
// reads them.
#include <algorithm>

#include "core/layout/authored.h"
#include "core/layout/inference.h"
#include "core/lower/addressing.h"
#include "core/lower/tensor_memory_layouts.h"
#include "core/lower/wgmma_selection.h"

namespace warpglass {
namespace {

struct GemmUse {
    const tile::Gemm* gemm = nullptr;
    const GemmPlan* plan = nullptr;
};

std::vector<GemmUse> gemms_in_order(const Lowering& lowering) {
    std::vector<GemmUse> uses;
    for_each_block_statement(lowering.source.body, lowering.whole_block(),
                             [&](const tile::Statement& statement, ThreadRange) {
                                 if (const auto* gemm = std::get_if<tile::Gemm>(&statement.node)) {
                                     uses.push_back({gemm, &lowering.gemms.at(&statement)});
                                 }
                             });
    return uses;
}

// A matrix's layout, as the layout of a buffer that holds it in its last two axes.
RegisterLayout as_buffer_layout(const RegisterLayout& matrix, const BufferRef& buffer, bool transposed) {
    const int last = static_cast<int>(buffer->shape.size()) - 1;
    return project(matrix, transposed ? std::vector{last, last - 1} : std::vector{last - 1, last},
                   static_shape(*buffer));
}

void pass_over(Lowering& lowering, const tile::LayoutWish& wish, const Message& reason) {
    lowering.diagnostics.push_back(
        {Severity::note, Code::unsupported, wish.span,
         say("The layout given for `{0}` is not used: {1}. The Layout panel shows the one that is.",
             wish.buffer->name, reason)});
}

void fix_authored_layout(Lowering& lowering, const tile::LayoutWish& wish, FragmentLayouts& fixed) {
    if (!lowering.in_registers(wish.buffer)) {
        pass_over(lowering, wish, say("the fragment is kept in shared memory"));
        return;
    }
    const std::optional<RegisterLayout> layout =
        authored_register_layout(wish, lowering.fragment_homes.at(wish.buffer));
    if (!layout) {
        pass_over(lowering, wish,
                  say("its threads must count from 0 without gaps, as a sum of digits of the indices such as "
                      "`i % 8 * 4 + j // 2`"));
    } else if (fixed.try_emplace(wish.buffer, *layout).first->second != *layout) {
        pass_over(lowering, wish,
                  say("single elements are used outside T.Parallel, so every thread holds them all"));
    }
}

FragmentLayouts fragment_layouts(Lowering& lowering, const std::vector<GemmUse>& gemms) {
    LayoutProblem problem{.whole_bytes = lowering.rules.byte_ownership};
    for (const BufferRef& buffer : lowering.source.buffers) {
        if (lowering.in_registers(buffer)) {
            problem.fragments.emplace_back(buffer, lowering.fragment_homes.at(buffer));
        }
    }
    for (const BufferRef& buffer : lowering.replicated_fragments) {
        problem.fixed[buffer] = replicated_layout(static_shape(*buffer), lowering.fragment_homes.at(buffer));
    }
    for (const BufferRef& buffer : lowering.source.buffers) {
        if (const tile::LayoutWish* wish = layout_wish(lowering, buffer); wish != nullptr && wish->thread) {
            fix_authored_layout(lowering, *wish, problem.fixed);
        }
    }
    for (const auto& [fragment, layout] : layouts_for_cell_moves(lowering)) {
        problem.fixed.try_emplace(fragment, layout);
    }
    for (const auto& [gemm, plan] : gemms) {
        const BufferRef& accumulator = gemm->c.buffer;
        if (lowering.in_registers(accumulator) && is_whole(gemm->c) &&
            lowering.fragment_homes.at(accumulator).first == plan->threads.first &&
            lowering.fragment_homes.at(accumulator).count >= plan->threads.count) {
            problem.fixed.try_emplace(accumulator,
                                      as_buffer_layout(accumulator_layout(*plan), accumulator, false));
        }
        if (plan->tiling.a_layout) {
            problem.wishes.emplace_back(
                gemm->a.buffer, as_buffer_layout(*plan->tiling.a_layout, gemm->a.buffer, gemm->transpose_a));
        }
        if (plan->tiling.b_layout) {
            problem.wishes.emplace_back(
                gemm->b.buffer, as_buffer_layout(*plan->tiling.b_layout, gemm->b.buffer, gemm->transpose_b));
        }
    }
    return infer_layouts(lowering.source.body, problem);
}

MemoryLayout shared_layout(Lowering& lowering, const BufferRef& buffer, const std::vector<GemmUse>& gemms) {
    const Shape shape = static_shape(*buffer);
    const int bits = storage_bits(buffer->dtype);
    const tile::LayoutWish* wish =
        buffer->scope == Scope::shared && lowering.rules.swizzle ? layout_wish(lowering, buffer) : nullptr;
    if (is_viewed(lowering, buffer)) {
        if (wish != nullptr && wish->swizzle_bytes != 0) {
            pass_over(lowering, *wish, say("a view or a pointer needs it row-major"));
        }
        return {shape, bits};
    }
    std::vector<std::pair<const GemmPlan*, GemmOperand>> descriptors;
    for (const auto& [gemm, plan] : gemms) {
        for (const GemmOperand& operand : {operand_a(*gemm), operand_b(*gemm)}) {
            if (plan->leading_row().family != Family::mma && operand.region->buffer == buffer) {
                descriptors.emplace_back(plan, operand);
            }
        }
    }
    const auto suits_all = [&](const MemoryLayout& layout) {
        return std::all_of(descriptors.begin(), descriptors.end(), [&](const auto& use) {
            return layout.panel_bytes != 0 && suits_wgmma(*use.first, use.second, layout.panel_bytes);
        });
    };
    if (wish != nullptr) {
        if (MemoryLayout authored = authored_memory_layout(*wish); suits_all(authored)) {
            return authored;
        }
        pass_over(lowering, *wish, say("a multiply's instructions would straddle its panels"));
    }
    if (descriptors.empty()) {
        return usual_memory_layout(lowering, shape, buffer->dtype);
    }
    MemoryLayout layout =
        lowering.rules.swizzle ? panelled_layout(shape, bits) : panelled_layout(shape, bits, chunk_bytes);
    while (layout.panel_bytes > chunk_bytes && !suits_all(layout)) {
        layout.panel_bytes /= 2;
    }
    return layout;
}

void note_spills(Lowering& lowering, const BufferRef& fragment, const RegisterLayout& layout) {
    const int registers = registers_taken(layout, fragment->dtype);
    const int budget = register_budget(lowering.source.threads);
    if (registers > budget) {
        lowering.diagnostics.push_back(
            {Severity::note, Code::slow_path, fragment->span,
             say("`{0}` takes {1} registers in each thread, and a thread of this block has at most {2}, so "
                 "it spills to memory. Use a smaller tile, or more threads.",
                 fragment->name, registers, budget)});
    }
}

void keep_private(Lowering& lowering, const BufferRef& buffer) {
    const BufferRef& owner = storage_of(buffer);
    if (buffer->scope == Scope::barrier && !lowering.target->has_mbarrier) {
        refuse(Code::unsupported, buffer->span,
               say("{0} has no mbarriers, which `{1}` needs. They start with sm_80.", lowering.target->name,
                   buffer->name));
    }
    if (!lowering.storage.contains(owner)) {
        lowering.storage[owner] = {
            make_buffer(owner->name, owner->dtype, owner->scope, {element_count(static_shape(*owner))})};
    }
    lowering.storage[buffer] = lowering.storage.at(owner);
}

}  // namespace

void assign_layouts(Lowering& lowering) {
    const std::vector<GemmUse> gemms = gemms_in_order(lowering);
    const FragmentLayouts layouts = fragment_layouts(lowering, gemms);
    for (const BufferRef& buffer : lowering.source.buffers) {
        if (lowering.in_registers(buffer)) {
            keep_in_registers(lowering, buffer, layouts.at(buffer));
            note_spills(lowering, buffer, layouts.at(buffer));
        } else if (buffer->scope == Scope::shared || buffer->scope == Scope::fragment) {
            keep_in_shared(lowering, buffer, shared_layout(lowering, buffer, gemms));
        } else if (buffer->scope == Scope::tensor_memory) {
            keep_in_tensor_memory(lowering, buffer);
        } else {
            keep_private(lowering, buffer);
        }
    }
}

}  // namespace warpglass
