#include "core/lower/gemm_fixes.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/lower/source_edits.h"

namespace warpglass {
namespace {

Origin shared_origin(const Origin& first, const Origin& second) {
    if (!first.parameter.empty() || !second.parameter.empty()) {
        return first.parameter == second.parameter ? first : Origin{};
    }
    return first.literal == second.literal ? first : Origin{};
}

// Python for an operand, and for its extents: by name where it is a whole matrix, so that the new lines
// follow later changes of the parameters.
struct OperandText {
    std::string argument;
    std::string stem;
    std::string outer;
    std::string depth;
    std::string dtype;
    bool is_named_matrix = false;
};

OperandText operand_text(const std::string& text, const GemmOperand& operand) {
    const tile::Region& region = *operand.region;
    OperandText result{.argument = text_at(text, region.span)};
    result.is_named_matrix =
        region.extents.size() == 2 && result.argument.find_first_of("[(.") == std::string::npos;
    const auto extent = [&](size_t axis) {
        return result.is_named_matrix ? fmt::format("{}.shape[{}]", result.argument, axis)
                                      : std::to_string(region.extents[axis]);
    };
    result.stem = result.is_named_matrix ? result.argument : (operand.is_a ? "A" : "B");
    result.outer = extent(operand.outer_axis());
    result.depth = extent(operand.k_axis());
    result.dtype = result.is_named_matrix ? result.argument + ".dtype"
                                          : fmt::format("\"{}\"", name_of(region.buffer->dtype));
    return result;
}

std::string allocation(const tile::Gemm& gemm, const std::string& name, const OperandText& operand,
                       const std::string& depth, bool k_major) {
    return fmt::format("{} = {}.alloc_shared(({}, {}), {})", name, gemm.call.language_alias,
                       k_major ? operand.outer : depth, k_major ? depth : operand.outer, operand.dtype);
}

std::optional<Fix> with_lines_before(const std::string& text, const tile::Gemm& gemm, Fix fix,
                                     const std::vector<std::string>& lines) {
    const std::optional<TextEdit> edit = insert_before(text, gemm.call.statement, lines);
    if (!edit || gemm.a.span.line == 0 || gemm.b.span.line == 0 || gemm.a.span == gemm.b.span) {
        return std::nullopt;
    }
    fix.edits.insert(fix.edits.begin(), *edit);
    return fix;
}

std::optional<Fix> padding_fix(const std::string& text, const tile::Gemm& gemm, int64_t padded) {
    if (gemm.metadata || gemm.scales) {
        return std::nullopt;
    }
    Fix fix{.title = say("Pad both operands with zeros to K = {0}", padded)};
    std::vector<std::string> lines;
    std::string taken = text;
    const std::string& language = gemm.call.language_alias;
    for (const GemmOperand& operand : {operand_a(gemm), operand_b(gemm)}) {
        const OperandText source = operand_text(text, operand);
        const std::string name = unused_name(taken, source.stem + "_padded");
        taken += " " + name;
        lines.push_back(allocation(gemm, name, source, std::to_string(padded), operand.k_major));
        lines.push_back(fmt::format("{}.clear({})", language, name));
        lines.push_back(fmt::format("{}.copy({}, {}[0:{}, 0:{}])", language, source.argument, name,
                                    operand.k_major ? source.outer : source.depth,
                                    operand.k_major ? source.depth : source.outer));
        fix.edits.push_back({operand.region->span, name});
    }
    return with_lines_before(text, gemm, std::move(fix), lines);
}

// Adds the lines that fill a K-major copy of the operand, and returns the copy's name.
std::string add_k_major_copy(const std::string& text, const tile::Gemm& gemm, const GemmOperand& operand,
                             std::vector<std::string>& lines) {
    const std::string& language = gemm.call.language_alias;
    const OperandText source = operand_text(text, operand);
    const std::string taken = text + join(lines);
    std::string name = unused_name(taken, source.stem + "_k_major");
    lines.push_back(allocation(gemm, name, source, source.depth, true));
    if (operand.k_major) {
        lines.push_back(fmt::format("{}.copy({}, {})", language, source.argument, name));
        return name;
    }
    std::string matrix = source.argument;
    if (!source.is_named_matrix) {
        matrix = unused_name(taken, source.stem + "_slice");
        lines.push_back(allocation(gemm, matrix, source, source.depth, false));
        lines.push_back(fmt::format("{}.copy({}, {})", language, source.argument, matrix));
    }
    const std::string outer = unused_name(taken, operand.is_a ? "at_m" : "at_n");
    const std::string depth = unused_name(taken, "at_k");
    lines.push_back(fmt::format("for {}, {} in {}.Parallel({}, {}):", outer, depth, language, source.outer,
                                source.depth));
    lines.push_back(fmt::format("    {0}[{1}, {2}] = {3}[{2}, {1}]", name, outer, depth, matrix));
    return name;
}

std::string names_of(const std::vector<GemmOperand>& operands) {
    std::vector<std::string> names;
    names.reserve(operands.size());
    for (const GemmOperand& operand : operands) {
        names.push_back("`" + operand.region->buffer->name + "`");
    }
    return join(names);
}

}  // namespace

int64_t nearest_multiple(int64_t value, int64_t unit) {
    return std::max<int64_t>((value + unit / 2) / unit, 1) * unit;
}

Origin depth_origin(const tile::Gemm& gemm) {
    Origin of_b = origin_at(gemm.b.extent_origins, operand_b(gemm).k_axis());
    if (gemm.metadata) {  // A's depth is computed from it
        return {of_b.parameter};
    }
    return shared_origin(of_b, origin_at(gemm.a.extent_origins, operand_a(gemm).k_axis()));
}

Origin rows_origin(const tile::Gemm& gemm) {
    return shared_origin(origin_at(gemm.a.extent_origins, operand_a(gemm).outer_axis()),
                         origin_at(gemm.c.extent_origins, gemm.c.extents.size() - 2));
}

Origin columns_origin(const tile::Gemm& gemm) {
    return shared_origin(origin_at(gemm.b.extent_origins, operand_b(gemm).outer_axis()),
                         origin_at(gemm.c.extent_origins, gemm.c.extents.size() - 1));
}

std::vector<Fix> depth_fixes(const std::string& text, const tile::Gemm& gemm, int64_t depth, int atom) {
    std::vector<Fix> fixes;
    const Origin origin = depth_origin(gemm);
    const int64_t nearest = nearest_multiple(depth, atom);
    Fix change{.title = say("Set {0} to {1}", name_or(origin, verbatim("K")), nearest)};
    if (add_change(change, origin, std::to_string(nearest))) {
        fixes.push_back(std::move(change));
    }
    if (std::optional<Fix> padding = padding_fix(text, gemm, round_up(depth, atom))) {
        fixes.push_back(std::move(*padding));
    }
    return fixes;
}

std::optional<Fix> restage_fix(const std::string& text, const tile::Gemm& gemm,
                               const std::vector<GemmOperand>& operands) {
    Fix fix{.title = say("Copy {0} into a K-major shared buffer first", names_of(operands))};
    std::vector<std::string> lines;
    for (const GemmOperand& operand : operands) {
        fix.edits.push_back({operand.region->span, add_k_major_copy(text, gemm, operand, lines)});
        if (operand.k_major) {
            continue;
        }
        const std::optional<Span>& flag = operand.is_a ? gemm.call.transpose_a : gemm.call.transpose_b;
        const std::optional<TextEdit> edit =
            flag ? TextEdit{*flag, operand.is_a ? "False" : "True"}
                 : append_argument(text, gemm.call.statement, "transpose_B=True");
        if (!edit || (operand.is_a && !flag)) {
            return std::nullopt;
        }
        fix.edits.push_back(*edit);
    }
    return with_lines_before(text, gemm, std::move(fix), lines);
}

std::optional<Fix> transpose_fix(const tile::Gemm& gemm, const std::vector<GemmOperand>& operands) {
    Fix fix{.title = say("Store {0} K-major in global memory too", names_of(operands))};
    for (const GemmOperand& operand : operands) {
        const Origin& origin = operand.is_a ? gemm.call.transpose_a_origin : gemm.call.transpose_b_origin;
        if (operand.k_major || origin.parameter.empty() ||
            !add_change(fix, origin, operand.is_a ? "False" : "True")) {
            return std::nullopt;
        }
    }
    return fix;
}

}  // namespace warpglass
