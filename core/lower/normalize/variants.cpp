#include "core/lower/normalize/variants.h"

#include <algorithm>
#include <cctype>

#include "core/ir/index.h"
#include "core/ir/launch_plan.h"
#include "core/ir/tile_walk.h"

namespace warpglass {
namespace {

constexpr int64_t aligned_bits = 128;

std::vector<BufferRef> tensors_of(const tile::Program& program, const tile::Kernel& kernel) {
    const std::vector<tile::Access> accesses = tile::all_accesses(kernel.body);
    std::vector<BufferRef> used;
    std::copy_if(program.tensors.begin(), program.tensors.end(), std::back_inserter(used),
                 [&](const BufferRef& tensor) {
                     return std::ranges::any_of(accesses, [&](const tile::Access& access) {
                         return storage_of(access.buffer) == tensor;
                     });
                 });
    return used;
}

std::vector<BufferRef> loaded_tensors(const tile::Kernel& kernel) {
    std::vector<BufferRef> loaded;
    tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
        const auto* copy = std::get_if<tile::Copy>(&statement.node);
        if (copy != nullptr && copy->source.buffer->scope == Scope::global &&
            copy->target.buffer->scope == Scope::shared) {
            loaded.push_back(copy->source.buffer);
        }
    });
    return loaded;
}

// The least power of two that the scalar must be a multiple of, for the tensors' rows to be aligned.
int64_t multiple_for(const Var& scalar, const std::vector<BufferRef>& tensors) {
    constexpr int64_t largest_tried = 1024;
    int64_t needed = 1;
    for (const BufferRef& tensor : tensors) {
        // The last stride is left out: no multiple makes it 1.
        std::vector<Expr> pitches = tensor->strides.empty() ? std::vector<Expr>(1) : tensor->strides;
        pitches.back() = tensor->shape.back();
        for (const Expr& pitch : pitches) {
            for (int64_t multiple = 1; depends_on(pitch, scalar) && multiple <= largest_tried;
                 multiple *= 2) {
                const Var known = std::make_shared<const Variable>(
                    Variable{scalar->name, scalar->dtype, scalar->bounds, multiple});
                if (provably_multiple(substitute(pitch, scalar, use(known)),
                                      aligned_bits / storage_bits(tensor->dtype))) {
                    needed = std::max(needed, multiple);
                    break;
                }
            }
        }
    }
    return needed;
}

bool empties_the_grid(const tile::Kernel& kernel, const Var& scalar) {
    return std::ranges::any_of(kernel.grid, [&](const Expr& extent) {
        return is_constant(substitute(extent, scalar, integer(0)), 0);
    });
}

void assume_alignment(const tile::Program& program, const Target& target, LaunchVariant& variant) {
    tile::Kernel& kernel = variant.kernel;
    const std::vector<BufferRef> loaded = loaded_tensors(kernel);
    const std::vector<BufferRef> mapped = target.has_tma ? loaded : std::vector<BufferRef>{};
    // A tensor of one axis has no later rows to misalign, but an asynchronous copy cannot end within a piece.
    std::vector<BufferRef> with_rows = variant.tensors;
    std::erase_if(with_rows, [&](const BufferRef& tensor) {
        return tensor->shape.size() < 2 && std::ranges::find(loaded, tensor) == loaded.end();
    });
    for (const tile::Access& access : tile::all_accesses(kernel.body)) {
        if (!access.buffer->strides.empty()) {
            std::erase(with_rows, access.buffer->alias_of);
            with_rows.push_back(access.buffer);
        }
    }
    for (const Var& scalar : program.scalars) {
        const bool sizes_a_map = std::ranges::any_of(mapped, [&](const BufferRef& tensor) {
            const auto uses_it = [&](const Expr& size) { return depends_on(size, scalar); };
            return std::ranges::any_of(tensor->shape, uses_it) ||
                   std::ranges::any_of(tensor->strides, uses_it);
        });
        Variable known = *scalar;
        known.multiple_of = is_integer(scalar->dtype) ? multiple_for(scalar, with_rows) : 1;
        if (known.multiple_of == 1 && !sizes_a_map) {
            continue;
        }
        variant.guard = both(variant.guard, simplify(equal(use(scalar) % known.multiple_of, 0)));
        if (sizes_a_map) {
            known.bounds.low = std::max(known.bounds.low, known.multiple_of);
            const bool needs_no_test = scalar->bounds.low >= 0 && empties_the_grid(kernel, scalar);
            variant.guard =
                both(variant.guard, needs_no_test ? boolean(true) : less(integer(0), use(scalar)));
        }
        kernel.assumptions.emplace_back(scalar, std::make_shared<const Variable>(std::move(known)));
    }
    for (const auto& [scalar, known] : kernel.assumptions) {
        std::ranges::replace(variant.scalars, scalar, known);
        const auto assume = [&, &scalar = scalar, &known = known](Expr& expr) {
            expr = substitute(expr, scalar, use(known));
        };
        tile::change_each_statement(
            kernel.body, [&](tile::Statement& statement) { tile::for_each_expr(statement, assume); });
        std::ranges::for_each(kernel.grid, assume);
        for (auto& [buffer, value] : kernel.safe_values) {
            assume(value);
        }
    }
}

std::string kernel_name(const tile::Program& program, size_t launch) {
    std::string name;
    std::copy_if(
        program.name.begin(), program.name.end(), std::back_inserter(name),
        [](unsigned char letter) { return letter < 0x80 && (std::isalnum(letter) != 0 || letter == '_'); });
    name = name.empty() || std::isalpha(static_cast<unsigned char>(name.front())) == 0 ? "tile" + name : name;
    return name + (program.kernels.size() > 1 ? "_" + std::to_string(launch + 1) : "");
}

}  // namespace

std::vector<LaunchVariant> make_variants(const tile::Program& program, const Target& target) {
    std::vector<LaunchVariant> variants;
    for (size_t launch = 0; launch < program.kernels.size(); ++launch) {
        const tile::Kernel& kernel = program.kernels[launch];
        for (size_t axis = 0; axis < kernel.grid.size(); ++axis) {
            check_grid_extent(axis, as_integer(kernel.grid[axis]).value_or(1), kernel.span);
        }
        const std::string name = kernel_name(program, launch);
        const std::vector<BufferRef> tensors = tensors_of(program, kernel);
        LaunchVariant& first = variants.emplace_back(
            LaunchVariant{launch, "only", boolean(true), kernel, name + "_kernel", tensors, program.scalars});
        assume_alignment(program, target, first);
        if (!is_constant(first.guard, 1)) {
            first.name = "aligned";
            variants.push_back({launch, "general", boolean(true), kernel, name + "_general_kernel", tensors,
                                program.scalars});
        }
    }
    return variants;
}

}  // namespace warpglass
