// Gives every on-chip buffer its storage: fragments by inference from the gemms, shared buffers by what
// reads them.
#include <algorithm>

#include "core/analysis/occupancy.h"
#include "core/layout/authored.h"
#include "core/layout/inference.h"
#include "core/lower/layouts/passes.h"
#include "core/lower/layouts/tensor_memory_layouts.h"
#include "core/lower/select/wgmma_selection.h"
#include "core/lower/storage.h"

namespace warpglass {
namespace {

std::vector<const tile::Gemm*> gemms_in_order(const tile::Kernel& kernel) {
    std::vector<const tile::Gemm*> gemms;
    tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
        if (const tile::Gemm* gemm = tile::gemm_of(statement)) {
            gemms.push_back(gemm);
        }
    });
    return gemms;
}

// A matrix's layout, as the layout of a buffer that holds it in its last two axes.
RegisterLayout as_buffer_layout(const RegisterLayout& matrix, const BufferRef& buffer, bool transposed) {
    const int last = static_cast<int>(buffer->shape.size()) - 1;
    return project(matrix, transposed ? std::vector{last, last - 1} : std::vector{last - 1, last},
                   static_shape(*buffer));
}

void pass_over(const Context& context, const tile::AuthoredLayout& given, const Message& reason) {
    context.remarks.report(
        {Severity::note, Code::unsupported, given.span,
         say("The layout given for `{0}` is not used: {1}. The Layout panel shows the one that is.",
             given.buffer->name, reason)});
}

void fix_authored_layout(const tile::Kernel& kernel, const Context& context,
                         const tile::AuthoredLayout& given, FragmentLayouts& fixed) {
    if (!kernel.in_registers(given.buffer)) {
        pass_over(context, given, say("the fragment is kept in shared memory"));
        return;
    }
    const std::optional<RegisterLayout> layout =
        authored_register_layout(given, *kernel.storage.at(given.buffer).holders);
    if (!layout) {
        pass_over(context, given,
                  say("its threads must count from 0 without gaps, as a sum of digits of the indices such as "
                      "`i % 8 * 4 + j // 2`"));
    } else if (fixed.try_emplace(given.buffer, *layout).first->second != *layout) {
        pass_over(context, given,
                  say("single elements are used outside T.Parallel, so every thread holds them all"));
    }
}

FragmentLayouts fragment_layouts(const tile::Kernel& kernel, const Context& context,
                                 const std::vector<const tile::Gemm*>& gemms) {
    LayoutProblem problem{.whole_bytes = context.rules.byte_ownership};
    for (const BufferRef& buffer : kernel.buffers) {
        if (kernel.in_registers(buffer)) {
            const Storage& storage = kernel.storage.at(buffer);
            problem.fragments.emplace_back(buffer, *storage.holders);
            if (storage.registers) {
                problem.fixed[buffer] = *storage.registers;
            }
        }
    }
    for (const BufferRef& buffer : kernel.buffers) {
        if (const tile::AuthoredLayout* given = authored_layout(kernel, buffer);
            given != nullptr && given->thread) {
            fix_authored_layout(kernel, context, *given, problem.fixed);
        }
    }
    for (const auto& [fragment, layout] : layouts_for_column_moves(kernel)) {
        problem.fixed.try_emplace(fragment, layout);
    }
    for (const tile::Gemm* gemm : gemms) {
        const GemmPlan* plan = gemm->plan.get();
        const BufferRef& accumulator = gemm->c.buffer;
        if (kernel.in_registers(accumulator) && is_whole(gemm->c) &&
            kernel.storage.at(accumulator).holders->first == plan->threads.first &&
            kernel.storage.at(accumulator).holders->count >= plan->threads.count) {
            problem.fixed.try_emplace(accumulator,
                                      as_buffer_layout(accumulator_layout(*plan), accumulator, false));
        }
        for (const GemmOperand& operand : {operand_a(*gemm), operand_b(*gemm)}) {
            if (const std::optional<RegisterLayout> layout = operand_layout(kernel, *plan, operand)) {
                const BufferRef& buffer = operand.region->buffer;
                problem.preferred.emplace_back(
                    buffer, as_buffer_layout(*layout, buffer, operand.k_major != operand.is_a));
                // It has an accumulator's owners, so nothing is lost by filling its slots in this order at
                // once.
                if (plan->interleaved && operand.is_a && is_whole(*operand.region)) {
                    problem.fixed.insert(problem.preferred.back());
                }
            }
        }
    }
    return infer_layouts(kernel.body, problem);
}

MemoryLayout shared_layout(const tile::Kernel& kernel, const Context& context, const BufferRef& buffer,
                           const std::vector<const tile::Gemm*>& gemms) {
    const Shape shape = static_shape(*buffer);
    const int bits = storage_bits(buffer->dtype);
    const tile::AuthoredLayout* given =
        buffer->scope == Scope::shared && context.rules.swizzle ? authored_layout(kernel, buffer) : nullptr;
    if (is_viewed(kernel, buffer)) {
        if (given != nullptr && given->swizzle_bytes != 0) {
            pass_over(context, *given, say("a view or a pointer needs it row-major"));
        }
        return {shape, bits};
    }
    std::vector<std::pair<const GemmPlan*, GemmOperand>> descriptors;
    for (const tile::Gemm* gemm : gemms) {
        const GemmPlan* plan = gemm->plan.get();
        for (const GemmOperand& operand : {operand_a(*gemm), operand_b(*gemm)}) {
            if (plan->leading_row().family != Family::mma && operand.region->buffer == buffer) {
                descriptors.emplace_back(plan, operand);
            }
        }
    }
    const auto suits_all = [&](const MemoryLayout& layout) {
        return std::ranges::all_of(descriptors, [&](const auto& use) {
            return layout.atom_bytes != 0 && suits_wgmma(*use.first, use.second, layout.atom_bytes);
        });
    };
    if (given != nullptr) {
        if (MemoryLayout authored = authored_memory_layout(*given); suits_all(authored)) {
            return authored;
        }
        pass_over(context, *given, say("a multiply's instructions would straddle its swizzle atoms"));
    }
    if (descriptors.empty()) {
        return usual_memory_layout(context.rules, shape, buffer->dtype);
    }
    MemoryLayout layout =
        context.rules.swizzle ? swizzled_layout(shape, bits) : swizzled_layout(shape, bits, chunk_bytes);
    while (layout.atom_bytes > chunk_bytes && !suits_all(layout)) {
        layout.atom_bytes /= 2;
    }
    return layout;
}

void note_spills(const tile::Kernel& kernel, const Context& context, const BufferRef& fragment,
                 const RegisterLayout& layout) {
    const int registers = registers_taken(layout, fragment->dtype);
    const int budget = register_budget(kernel.threads);
    if (registers > budget) {
        context.remarks.report(
            {Severity::note, Code::slow_path, fragment->span,
             say("`{0}` takes {1} registers in each thread, and a thread of this block has at most {2}, so "
                 "it spills to memory. Use a smaller tile, or more threads.",
                 fragment->name, registers, budget)});
    }
}

void keep_private(tile::Kernel& kernel, const Context& context, const BufferRef& buffer) {
    if (buffer->scope == Scope::barrier && !context.target.has_mbarrier) {
        refuse(Code::unsupported, buffer->span,
               say("{0} has no mbarriers, which `{1}` needs. They start with sm_80.", context.target.name,
                   buffer->name));
    }
    kernel.storage[buffer] = {};
}

}  // namespace

tile::Kernel assign_layouts(tile::Kernel kernel, const Context& context) {
    const std::vector<const tile::Gemm*> gemms = gemms_in_order(kernel);
    const FragmentLayouts layouts = fragment_layouts(kernel, context, gemms);
    for (const BufferRef& buffer : kernel.buffers) {
        if (kernel.in_registers(buffer)) {
            keep_in_registers(kernel, buffer, layouts.at(buffer));
            note_spills(kernel, context, buffer, layouts.at(buffer));
        } else if (buffer->scope == Scope::shared || buffer->scope == Scope::fragment) {
            kernel.storage[buffer].memory = shared_layout(kernel, context, buffer, gemms);
        } else if (buffer->scope == Scope::tensor_memory) {
            keep_in_tensor_memory(kernel, buffer);
        } else {
            keep_private(kernel, context, buffer);
        }
    }
    return kernel;
}

}  // namespace warpglass
