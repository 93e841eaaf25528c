#include "core/run/tensor_roles.h"

#include <algorithm>

#include "core/ir/tile_walk.h"
#include "core/sim/reference/relevance.h"
#include "core/syntax/parser.h"

namespace warpglass {
namespace {

using Use = bool (*)(const tile::Block&, const BufferRef&);

// The number of kernels if there is none.
size_t first_kernel_that(Use uses, const tile::Program& program, const BufferRef& tensor) {
    const auto found = std::ranges::find_if(
        program.kernels, [&](const tile::Kernel& kernel) { return uses(kernel.body, tensor); });
    return static_cast<size_t>(found - program.kernels.begin());
}

bool ever(Use uses, const tile::Program& program, const BufferRef& tensor) {
    return first_kernel_that(uses, program, tensor) < program.kernels.size();
}

// The first statement that touches it reads it.
bool starts_from_its_values(const tile::Program& program, const BufferRef& tensor) {
    std::optional<bool> reads_first;
    for (const tile::Kernel& kernel : program.kernels) {
        tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
            const bool is_first = !reads_first;
            for (const tile::Access& access : tile::own_accesses(statement)) {
                if (is_first && storage_of(access.buffer) == tensor) {
                    reads_first = reads_first.value_or(false) || access.reads;
                }
            }
        });
    }
    return reads_first.value_or(false);
}

// The last kernel that uses it only reads it.
bool is_consumed(const tile::Program& program, const BufferRef& tensor) {
    for (auto kernel = program.kernels.rbegin(); kernel != program.kernels.rend(); ++kernel) {
        if (tile::writes(kernel->body, tensor) || tile::reads(kernel->body, tensor)) {
            return !tile::writes(kernel->body, tensor);
        }
    }
    return false;
}

// An operand that a flag switches off is still named in the branch that was not taken.
bool is_named_in_its_function(const Report& report, const Buffer& tensor) {
    using syntax::NodeKind;
    const auto tree = syntax::shared_tree(report.text);
    const syntax::Node* function = nullptr;
    for (const syntax::Node& node : tree->nodes) {
        if (node.kind == NodeKind::function && node.span.line <= tensor.span.line &&
            node.span.end_line >= tensor.span.line &&
            (function == nullptr || node.span.line > function->span.line)) {
            function = &node;
        }
    }
    bool is_named = function == nullptr;
    if (function != nullptr) {
        syntax::walk(*function, [&](const syntax::Node& node) {
            is_named = is_named || (node.kind == NodeKind::name && node.text == tensor.name &&
                                    node.span.line != tensor.span.line);
            return !is_named;
        });
    }
    return is_named;
}

// Where a program names no results, an argument that it never touches is taken for one if nothing at all is
// written, or if it follows the inputs and the author has forgotten it altogether.
bool is_forgotten_result(const Report& report, size_t index) {
    const tile::Program& program = report.program.value();
    const auto is_input = [&](const BufferRef& tensor) {
        return ever(tile::reads, program, tensor) && !ever(tile::writes, program, tensor);
    };
    const auto prints = [](const tile::Kernel& kernel) {
        return tile::any_statement(kernel.body, [](const tile::Statement& statement) {
            return std::holds_alternative<Print>(statement.node);
        });
    };
    if (!program.results.empty() || ever(tile::reads, program, program.tensors[index])) {
        return false;
    }
    if (written_tensors(program).empty() && std::ranges::none_of(program.kernels, prints)) {
        return true;
    }
    return std::none_of(program.tensors.begin() + static_cast<ptrdiff_t>(index), program.tensors.end(),
                        is_input) &&
           !is_named_in_its_function(report, *program.tensors[index]);
}

}  // namespace

bool is_scratch(const tile::Program& program, const BufferRef& tensor) {
    const size_t reader = first_kernel_that(tile::reads, program, tensor);
    return first_kernel_that(tile::writes, program, tensor) < reader && reader < program.kernels.size();
}

bool is_updated_in_place(const tile::Program& program, const BufferRef& tensor) {
    return ever(tile::writes, program, tensor) && ever(tile::reads, program, tensor) &&
           !is_scratch(program, tensor);
}

bool is_repeatable(const tile::Program& program) {
    return std::ranges::none_of(
        program.tensors, [&](const BufferRef& tensor) { return is_updated_in_place(program, tensor); });
}

std::vector<size_t> written_tensors(const tile::Program& program) {
    std::vector<size_t> written;
    for (size_t index = 0; index < program.tensors.size(); ++index) {
        if (ever(tile::writes, program, program.tensors[index])) {
            written.push_back(index);
        }
    }
    return written;
}

std::vector<TensorRole> find_tensor_roles(const Report& report, const std::vector<bool>& given) {
    const tile::Program& program = report.program.value();
    const reference::Holders placed_by_data = reference::find_buffers_placed_by_data(program, false);
    const reference::Holders placed_by_caller = reference::find_buffers_placed_by_data(program, true);
    std::vector<TensorRole> roles;
    for (size_t index = 0; index < program.tensors.size(); ++index) {
        const BufferRef& tensor = program.tensors[index];
        const auto is_among = [&](const std::vector<std::string>& names) {
            return std::ranges::count(names, tensor->name) > 0;
        };
        const bool is_written = ever(tile::writes, program, tensor);
        const bool is_left_to_the_caller = is_written
                                               ? !is_scratch(program, tensor) || !is_consumed(program, tensor)
                                               : !given[index] && is_forgotten_result(report, index);
        roles.push_back(
            {.is_result = is_among(program.results) || (is_among(program.arguments) && is_left_to_the_caller),
             .is_partial_by_design =
                 (is_written && starts_from_its_values(program, tensor)) ||
                 placed_by_data.contains(tensor.get()) ||
                 (is_among(program.arguments) && (given[index] || placed_by_caller.contains(tensor.get())))});
    }
    return roles;
}

}  // namespace warpglass
