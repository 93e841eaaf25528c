#include "core/lower/select/gemm_rows.h"

#include <algorithm>
#include <set>

#include "core/ir/index.h"
#include "core/layout/authored.h"
#include "core/lower/select/gemm_fixes.h"
#include "core/lower/storage.h"
#include "core/support/source_edits.h"

namespace warpglass {
namespace {

DType as_operand(const tile::Region& region) {
    return region.buffer->dtype == DType::float32 ? DType::tfloat32 : region.buffer->dtype;
}

bool is_of_kind(const Instruction& row, const tile::Gemm& gemm) {
    const bool multiplies = row.k > 0;
    if (!multiplies || !row.selectable || row.metadata.has_value() != gemm.metadata.has_value()) {
        return false;
    }
    // Sparse 4-bit rows keep pairs of values, which T.gemm_sp's metadata cannot describe.
    constexpr int widest_group = 4;
    return row.group_size <= widest_group && row.scale.has_value() == gemm.scales.has_value();
}

bool takes_operands(const Instruction& row, const tile::Gemm& gemm) {
    const bool takes_scales =
        !gemm.scales || (row.scale->dtype == gemm.scales->dtype && row.scale->block == gemm.scales->block);
    return row.a.dtype == as_operand(gemm.a) && row.b.dtype == as_operand(gemm.b) && takes_scales;
}

std::string names_of(const std::set<DType>& dtypes) {
    std::vector<std::string> names;
    for (const DType dtype : dtypes) {
        names.emplace_back(name_of(dtype));
        if (dtype == DType::tfloat32) {
            names.emplace_back(name_of(DType::float32));
        }
    }
    return join(names);
}

Message kind_of(const tile::Gemm& gemm) {
    if (gemm.scales) {
        return say("block-scaled multiply with one {0} scale for {1} values", name_of(gemm.scales->dtype),
                   gemm.scales->block);
    }
    return gemm.metadata ? say("sparse multiply") : say("tensor-core multiply");
}

// What the catalogue has that comes close.
struct Alternatives {
    std::optional<Arch> first_target;  // with these very dtypes
    std::set<DType> accumulators;      // on this target, for these operands
    std::set<DType> partners;          // on this target, for this A
    std::set<DType> operands;          // on this target
    std::optional<Arch> first_of_kind;
};

Alternatives alternatives_to(const tile::Gemm& gemm, Arch arch) {
    Alternatives found;
    for (const Instruction& row : catalogue()) {
        if (!is_of_kind(row, gemm)) {
            continue;
        }
        const Arch first = *std::min_element(row.archs.begin(), row.archs.end());
        found.first_of_kind = std::min(found.first_of_kind.value_or(first), first);
        if (takes_operands(row, gemm) && row.c.dtype == gemm.c.buffer->dtype) {
            found.first_target = std::min(found.first_target.value_or(first), first);
        }
        if (!row.runs_on(arch)) {
            continue;
        }
        found.operands.insert(row.a.dtype);
        if (row.a.dtype == as_operand(gemm.a)) {
            found.partners.insert(row.b.dtype);
        }
        if (takes_operands(row, gemm)) {
            found.accumulators.insert(row.c.dtype);
        }
    }
    return found;
}

[[noreturn]] void refuse_dtypes(const tile::Gemm& gemm, Arch arch, Span span) {
    const Alternatives found = alternatives_to(gemm, arch);
    const Buffer& a = *gemm.a.buffer;
    const Buffer& b = *gemm.b.buffer;
    const Buffer& c = *gemm.c.buffer;
    Message message = say("{0} has no {1} of {2} by {3} into {4}.", name_of(arch), kind_of(gemm),
                          name_of(a.dtype), name_of(b.dtype), name_of(c.dtype));
    if (found.first_target) {
        message = say("{0} The first target that has one is {1}.", message, name_of(*found.first_target));
    }
    std::vector<Fix> fixes;
    if (!found.accumulators.empty()) {
        message = say("{0} Accumulate `{1}` in one of: {2}.", message, c.name, names_of(found.accumulators));
        const bool is_own_choice =
            c.dtype_origin.parameter.empty() || c.dtype_origin.parameter != a.dtype_origin.parameter;
        fixes = is_own_choice ? dtype_fix({&c}, *found.accumulators.rbegin()) : fixes;
    } else if (!found.partners.empty() && !gemm.scales) {
        message = say("{0} With {1} in `{2}`, `{3}` can be: {4}.", message, name_of(a.dtype), a.name, b.name,
                      names_of(found.partners));
    } else if (!found.operands.empty()) {
        message = say("{0} Operands that work here: {1}.", message, names_of(found.operands));
        const DType usual = c.dtype == DType::int32 ? DType::int8 : DType::float16;
        const bool accumulates =
            c.dtype == DType::int32 || c.dtype == DType::float32 || c.dtype == DType::float16;
        fixes = accumulates && !gemm.scales ? dtype_fix({&a, &b}, usual) : fixes;
    } else if (!found.first_target && found.first_of_kind) {
        message = say("{0} Multiplies of this kind start with {1}.", message, name_of(*found.first_of_kind));
    }
    if (gemm.scales && !found.operands.empty() && found.accumulators.empty()) {
        message =
            say("{0} Scales are float8_e8m0 for 32 values, or, with float4 operands, float8_e4m3 for 16.",
                message);
    }
    refuse(Code::dtype, span, std::move(message), std::move(fixes));
}

}  // namespace

Rows rows_of_types(const tile::Gemm& gemm, Arch arch) {
    Rows rows;
    for (const Instruction& row : catalogue()) {
        if (row.c.dtype == gemm.c.buffer->dtype && is_of_kind(row, gemm) && takes_operands(row, gemm) &&
            row.runs_on(arch)) {
            rows.push_back(&row);
        }
    }
    return rows;
}

Rows rows_for(const tile::Gemm& gemm, Arch arch, Span span) {
    Rows rows = rows_of_types(gemm, arch);
    if (rows.empty()) {
        refuse_dtypes(gemm, arch, span);
    }
    return rows;
}

Rows of_family(Rows rows, Family family) {
    std::erase_if(rows, [&](const Instruction* row) { return row->family != family; });
    return rows;
}

std::optional<Message> why_not_a_multiple(std::string_view axis, int64_t extent, int unit,
                                          const Origin& origin) {
    if (extent % unit == 0 && extent > 0) {
        return std::nullopt;
    }
    return say("{0} must be a multiple of {1}, and {2} is {3}", axis, unit,
               name_or(origin, say("the tile's {0}", axis)), extent);
}

std::optional<Message> why_no_descriptor(const tile::Kernel& kernel, const tile::Region& region,
                                         bool checks_start) {
    const BufferRef& buffer = region.buffer;
    const tile::AuthoredLayout* given = authored_layout(kernel, buffer);
    if (given != nullptr && buffer->scope == Scope::shared &&
        authored_memory_layout(*given).atom_bytes == 0) {
        return say("it reads only its own swizzle atoms, and line {0} gives `{1}` another layout",
                   given->span.line, buffer->name);
    }
    if (is_viewed(kernel, buffer)) {
        return say("`{0}` is also viewed in another shape, so it cannot be laid out in swizzle atoms",
                   buffer->name);
    }
    const int64_t chunk = chunk_bytes * 8 / storage_bits(buffer->dtype);
    const Expr& row = region.offsets.end()[-2];
    const Expr& column = region.offsets.back();
    if (checks_start &&
        !(provably_multiple(column, chunk) && provably_multiple(buffer->shape.back(), chunk) &&
          provably_multiple(row, swizzle_rows))) {
        return say(
            "operands must start on a multiple of {0} rows and {1} bytes in rows of whole 16-byte chunks, "
            "and the part of `{2}` starts at [{3}, {4}] in rows of {5}",
            swizzle_rows, chunk_bytes, buffer->name, to_text(row), to_text(column),
            to_text(buffer->shape.back()));
    }
    return std::nullopt;
}

}  // namespace warpglass
