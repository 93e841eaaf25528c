#include "core/run/findings.h"

#include <algorithm>

#include "core/ir/tile_walk.h"
#include "core/run/strided.h"

namespace warpglass {

using reference::FlawKind;

Findings::Findings(const Report& report, const Problem& problem)
    : program_(report.program.value()), problem_(problem), roles_(find_tensor_roles(report, problem.given)) {}

std::set<size_t> Findings::unset_tensors() const {
    std::set<size_t> unset;
    for (size_t index = 0; index < roles_.size(); ++index) {
        if (!roles_[index].is_partial_by_design && is_scratch(program_, program_.tensors[index])) {
            unset.insert(index);
        }
    }
    return unset;
}

Span Findings::span_of(int line) const {
    Span span;
    for (const tile::Kernel& kernel : program_.kernels) {
        tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
            span = span.line == 0 && statement.span.line == line ? statement.span : span;
        });
    }
    return span;
}

Findings::Gap Findings::gap_in(size_t tensor, const Reference& reference,
                               const std::optional<Survey>& survey) const {
    const BufferRef declared = declared_form(program_, program_.tensors[tensor]);
    Gap gap{.shape = bound_sizes(declared->shape, problem_.bound.scalars)};
    if (std::ranges::count(written_tensors(program_), tensor) == 0) {
        gap.count = element_count(gap.shape);
        return gap;
    }
    std::optional<std::vector<bool>> own;
    if (!survey && reference.ran_every_block()) {
        own = reference.written(tensor, element_count(problem_.bound.tensor_shapes[tensor]));
    }
    if (const std::optional<std::vector<bool>>& written = survey ? survey->written[tensor] : own) {
        for_each_place(*declared, problem_.bound.scalars, [&](int64_t element, int64_t place) {
            if (!(*written)[place] && gap.count++ == 0) {
                gap.first = element;
            }
        });
    }
    return gap;
}

Diagnostic Findings::describe(size_t tensor, const Gap& gap) const {
    const std::string& name = program_.tensors[tensor]->name;
    const int64_t all = element_count(gap.shape);
    Diagnostic warning{Severity::warning, Code::unwritten, last_write(program_, program_.tensors[tensor])};
    if (gap.count < all) {
        warning.message = say(
            "Nothing writes {0} of the {1} elements of `{2}`. The first is `{3}`. Check that the grid and "
            "the loops cover it. If the rest is meant to keep its values, give them: `# warpglass: {2}=[0]`.",
            gap.count, all, name, element_text(name, gap.shape, gap.first));
    } else if (std::ranges::count(written_tensors(program_), tensor) > 0) {
        warning.message =
            say("None of the {0} elements of `{1}` is written: each store to it is outside it, or is never "
                "reached. Check its indices and conditions.",
                all, name);
    } else {
        warning.message =
            say("None of the {0} elements of `{1}` is written, since the kernel never stores to it. Store "
                "the result there, or remove the argument.",
                all, name);
    }
    return warning;
}

Diagnostic Findings::describe(size_t tensor, const FlawCount& flaw) const {
    const std::string& name = program_.tensors[tensor]->name;
    if (flaw.kind == FlawKind::wrapped) {
        return {Severity::warning, Code::overflow, span_of(flaw.place),
                say("Signed arithmetic wraps here, which changes {0} of the values of `{1}`. Cast an operand "
                    "to a wider dtype first, or to an unsigned one if it is meant to wrap.",
                    flaw.count, name)};
    }
    Message message =
        say("This line makes a NaN out of numbers, as inf - inf, 0 * inf, 0 / 0 and a root or a logarithm of "
            "a negative number do. It reaches {0} of the values of `{1}`.",
            flaw.count, name);
    for (size_t input = 0; input < problem_.uses.size(); ++input) {
        if (problem_.uses[input].is_read && !problem_.given[input]) {
            message =
                say("{0} If the seeded inputs are not like yours, give their range in a `# warpglass:` "
                    "comment, or give your own.",
                    message);
            break;
        }
    }
    return {Severity::warning, Code::not_a_number, span_of(flaw.place), message};
}

std::vector<Diagnostic> Findings::warnings(const Reference& reference,
                                           const std::optional<Survey>& survey) const {
    std::vector<Diagnostic> found;
    const auto add = [&](Diagnostic warning) {
        if (warning.code == Code::unwritten || std::ranges::none_of(found, [&](const Diagnostic& other) {
                return other.code == warning.code && other.span == warning.span;
            })) {
            found.push_back(std::move(warning));
        }
    };
    std::set<size_t> gaps;
    for (size_t tensor = 0; tensor < roles_.size(); ++tensor) {
        if (!roles_[tensor].is_result) {
            continue;
        }
        if (!roles_[tensor].is_partial_by_design) {
            gaps.insert(tensor);
        }
        for (const FlawCount& flaw : reference.flaws(tensor)) {
            if (flaw.kind != FlawKind::never_stored) {
                add(describe(tensor, flaw));
            } else if (!reference.gave_up()) {
                gaps.insert(flaw.place);
            }
        }
    }
    for (const auto& [line, use] : survey ? survey->deciding_wraps : reference.deciding_wraps()) {
        add({Severity::warning, Code::overflow, span_of(line),
             say("Signed arithmetic wraps here, and the value reaches an index or a condition on line {0}. "
                 "Cast an operand to a wider dtype first.",
                 use)});
    }
    for (const size_t tensor : gaps) {
        if (const Gap gap = gap_in(tensor, reference, survey); gap.count > 0) {
            add(describe(tensor, gap));
        }
    }
    return found;
}

}  // namespace warpglass
