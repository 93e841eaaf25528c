#include "core/run/plain_gemm.h"

#include <algorithm>

#include "core/ir/tile_walk.h"

namespace warpglass {
namespace {

using Statements = std::vector<const tile::Statement*>;

Statements writers_of(const BufferRef& buffer, const Statements& statements) {
    Statements writers = statements;
    std::erase_if(writers, [&](const tile::Statement* statement) {
        return std::ranges::none_of(tile::own_accesses(*statement), [&](const tile::Access& access) {
            return access.writes && storage_of(access.buffer) == storage_of(buffer);
        });
    });
    return writers;
}

// The buffer whose element this is, if it is one and at most converted.
BufferRef loaded_from(const Expr& value) {
    if (value->kind == ExprKind::operation && value->op == Op::cast) {
        return loaded_from(value->arguments[0]);
    }
    return value->kind == ExprKind::load ? value->buffer : nullptr;
}

// The buffer whose values the statement moves unchanged, or null if it computes.
BufferRef moved_from(const tile::Statement& statement) {
    if (const auto* copy = std::get_if<tile::Copy>(&statement.node)) {
        return copy->source.buffer;
    }
    if (const auto* store = std::get_if<tile::Store>(&statement.node)) {
        return loaded_from(store->value);
    }
    const auto* atomic = std::get_if<tile::Atomic>(&statement.node);
    return atomic != nullptr && atomic->op == AtomicOp::add ? loaded_from(atomic->value) : nullptr;
}

// Follows plain moves back, as far as they all come from one place.
BufferRef origin_of(BufferRef buffer, const Statements& statements) {
    for (size_t hops = 0; hops < statements.size(); ++hops) {
        const Statements writers = writers_of(buffer, statements);
        const BufferRef source = writers.empty() ? nullptr : moved_from(*writers.front());
        if (!source || !std::ranges::all_of(
                           writers, [&](const auto* writer) { return moved_from(*writer) == source; })) {
            break;
        }
        buffer = source;
    }
    return buffer;
}

bool only_accumulates(const BufferRef& accumulator, const Statements& statements) {
    return std::ranges::all_of(writers_of(accumulator, statements), [](const tile::Statement* writer) {
        const auto* fill = std::get_if<tile::Fill>(&writer->node);
        return std::holds_alternative<tile::Gemm>(writer->node) ||
               (fill != nullptr && fill->value->kind == ExprKind::constant && fill->value->bits == 0);
    });
}

// Whether a loop both multiplies into the accumulator and reads it, as it does to move partial sums
// elsewhere.
bool promotes_partial_sums(const tile::Gemm& gemm, const Statements& statements) {
    const tile::For* innermost = nullptr;
    for (const tile::Statement* statement : statements) {
        if (const auto* loop = std::get_if<tile::For>(&statement->node)) {
            tile::for_each_statement(loop->body, [&](const tile::Statement& inner) {
                innermost = std::get_if<tile::Gemm>(&inner.node) == &gemm ? loop : innermost;
            });
        }
    }
    bool promotes = false;
    if (innermost != nullptr) {
        tile::for_each_statement(innermost->body, [&](const tile::Statement& inner) {
            for (const tile::Access& access : tile::own_accesses(inner)) {
                promotes = promotes || (access.reads && access.buffer == gemm.c.buffer &&
                                        !std::holds_alternative<tile::Gemm>(inner.node));
            }
        });
    }
    return promotes;
}

const tile::Gemm* only_gemm(const Statements& statements) {
    const tile::Gemm* only = nullptr;
    for (const tile::Statement* statement : statements) {
        const auto* gemm = std::get_if<tile::Gemm>(&statement->node);
        if (std::holds_alternative<tile::Reduce>(statement->node) ||
            std::holds_alternative<tile::Scan>(statement->node) ||
            (gemm != nullptr && (only != nullptr || gemm->scales))) {
            return nullptr;
        }
        only = gemm != nullptr ? gemm : only;
    }
    return only;
}

}  // namespace

std::optional<PlainGemm> find_plain_gemm(const tile::Program& program, const std::vector<Shape>& shapes,
                                         double flops) {
    Statements statements;
    for (const tile::Kernel& kernel : program.kernels) {
        tile::for_each_statement(kernel.body,
                                 [&](const tile::Statement& statement) { statements.push_back(&statement); });
    }
    const tile::Gemm* gemm = only_gemm(statements);
    std::vector<BufferRef> outputs = program.tensors;
    std::erase_if(outputs, [&](const BufferRef& tensor) { return writers_of(tensor, statements).empty(); });
    if (gemm == nullptr || outputs.size() != 1) {
        return std::nullopt;
    }
    const auto index_of = [&](const BufferRef& buffer) -> size_t {
        return std::ranges::find(program.tensors, buffer) - program.tensors.begin();
    };
    PlainGemm plain{.a = index_of(origin_of(gemm->a.buffer, statements)),
                    .b = index_of(origin_of(gemm->b.buffer, statements)),
                    .c = index_of(outputs.front()),
                    .transpose_a = gemm->transpose_a,
                    .transpose_b = gemm->transpose_b};
    for (const size_t tensor : {plain.a, plain.b, plain.c}) {
        if (tensor >= shapes.size() || shapes[tensor].size() != 2) {
            return std::nullopt;
        }
    }
    plain.m = shapes[plain.a][plain.transpose_a ? 1 : 0];
    plain.sparse_a = gemm->metadata.has_value();
    plain.k = shapes[plain.a][plain.transpose_a ? 0 : 1] * (plain.sparse_a ? 2 : 1);
    plain.n = shapes[plain.c][1];
    const DType operand = gemm->a.buffer->dtype;
    plain.fast_sums =
        is_float(operand) && storage_bits(operand) == 8 && !promotes_partial_sums(*gemm, statements);
    plain.same_result = !plain.sparse_a && origin_of(outputs.front(), statements) == gemm->c.buffer &&
                        only_accumulates(gemm->c.buffer, statements);
    const Shape b_shape = plain.transpose_b ? Shape{plain.n, plain.k} : Shape{plain.k, plain.n};
    const bool fits = shapes[plain.b] == b_shape && shapes[plain.c][0] == plain.m && plain.k > 0;
    return fits && flops >= flops_of(plain) ? std::optional(plain) : std::nullopt;
}

double flops_of(const PlainGemm& gemm) {
    return 2 * static_cast<double>(gemm.m) * static_cast<double>(gemm.n) * static_cast<double>(gemm.k);
}

}  // namespace warpglass
