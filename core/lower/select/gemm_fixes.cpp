#include "core/lower/select/gemm_fixes.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/ir/tile_walk.h"
#include "core/support/source_edits.h"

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

// Python that is true where the operand is K-major; empty if the call spells the flag out or leaves it out.
std::string k_major_test(const std::string& text, const tile::Gemm& gemm, const GemmOperand& operand) {
    const std::optional<Span>& flag = operand.is_a ? gemm.call.transpose_a : gemm.call.transpose_b;
    const std::string value = flag ? text_at(text, *flag) : "False";
    if (value == "True" || value == "False") {
        return "";
    }
    const std::string enclosed = value.find(' ') == std::string::npos ? value : "(" + value + ")";
    return operand.is_a ? "not " + enclosed : enclosed;
}

// Adds the lines that fill a K-major copy of the operand, and returns the copy's name. Where a variable picks
// the transpose, the lines are right for both of its values.
std::string add_k_major_copy(const std::string& text, const tile::Gemm& gemm, const GemmOperand& operand,
                             std::vector<std::string>& lines) {
    const std::string& language = gemm.call.language_alias;
    const OperandText source = operand_text(text, operand);
    const std::string taken = text + join(lines);
    std::string name = unused_name(taken, source.stem + "_k_major");
    const std::string test = source.is_named_matrix ? k_major_test(text, gemm, operand) : "";
    if (test.empty()) {
        lines.push_back(allocation(gemm, name, source, source.depth, true));
    } else {
        lines.push_back(fmt::format("{0} = {1}.alloc_shared({2}.shape if {3} else {2}.shape[::-1], {4})",
                                    name, language, source.argument, test, source.dtype));
    }
    if (operand.k_major && test.empty()) {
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
    const std::string as_it_is =
        test.empty() ? "" : fmt::format("{}[{}, {}] if {} else ", matrix, outer, depth, test);
    lines.push_back(fmt::format("for {}, {} in {}.Parallel(*{}.shape):", outer, depth, language, name));
    lines.push_back(
        fmt::format("    {0}[{1}, {2}] = {4}{3}[{2}, {1}]", name, outer, depth, matrix, as_it_is));
    return name;
}

// Whether the same text, in a macro or a helper, also makes a gemm of another form. Lines written for this
// one might then change that one's result.
bool has_other_forms(const tile::Kernel& kernel, const tile::Gemm& gemm) {
    bool found = false;
    tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
        const auto* other = std::get_if<tile::Gemm>(&statement.node);
        found = found || (other != nullptr && other->call.statement == gemm.call.statement &&
                          (other->transpose_a != gemm.transpose_a || other->transpose_b != gemm.transpose_b ||
                           other->a.extents != gemm.a.extents || other->b.extents != gemm.b.extents ||
                           other->a.buffer->dtype != gemm.a.buffer->dtype));
    });
    return found;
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

std::vector<Fix> dtype_fix(const std::vector<const Buffer*>& buffers, DType dtype) {
    Fix fix{.title = say("Use {0}", name_of(dtype))};
    for (const Buffer* buffer : buffers) {
        if (!add_change(fix, buffer->dtype_origin, "\"" + std::string(name_of(dtype)) + "\"")) {
            return {};
        }
    }
    return {fix};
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

std::vector<Fix> depth_fixes(const tile::Kernel& kernel, const std::string& text, const tile::Gemm& gemm,
                             int64_t depth, int atom) {
    std::vector<Fix> fixes =
        setting_fix(depth_origin(gemm), say("the tile's {0}", "K"), nearest_multiple(depth, atom));
    if (auto padding = padding_fix(text, gemm, round_up(depth, atom));
        padding && !has_other_forms(kernel, gemm)) {
        fixes.push_back(std::move(*padding));
    }
    return fixes;
}

std::optional<Fix> restage_fix(const tile::Kernel& kernel, const std::string& text, const tile::Gemm& gemm,
                               const std::vector<GemmOperand>& operands) {
    Fix fix{.title = say("Copy {0} into a K-major shared buffer first", names_of(operands))};
    std::vector<std::string> lines;
    for (const GemmOperand& operand : operands) {
        const bool is_named = operand_text(text, operand).is_named_matrix;
        const std::optional<Span>& flag = operand.is_a ? gemm.call.transpose_a : gemm.call.transpose_b;
        if (!is_named && has_other_forms(kernel, gemm)) {
            return std::nullopt;
        }
        fix.edits.push_back({operand.region->span, add_k_major_copy(text, gemm, operand, lines)});
        if (flag) {
            fix.edits.push_back({*flag, operand.is_a ? "False" : "True"});
        } else if (!operand.is_a) {
            fix.edits.push_back(add_argument(text, gemm.call.statement, gemm.c.span, "transpose_B=True"));
        }
    }
    return with_lines_before(text, gemm, std::move(fix), lines);
}

}  // namespace warpglass
