#include <fmt/core.h>

#include <algorithm>

#include "core/ir/index.h"
#include "core/lower/codegen/scalar_code.h"
#include "core/lower/codegen/statement_code.h"

namespace warpglass {
namespace {

constexpr int matrix_rows = 8;
constexpr int lanes_in_row = 4;
constexpr int most_matrices = 4;

struct MatrixCopy {
    tile::Access shared;
    tile::Access fragment;
    bool loads = true;
    bool transposed = false;
    int per_register = 0;
    int row_variable = -1;     // the loop's variable that picks a row of the matrix in memory
    int column_variable = -1;  // and the one that runs along it
};

const Instruction* row_for(const MatrixCopy& copy, int matrices) {
    return find_instruction(fmt::format("{}.sync.aligned.m8n8.x{}{}.shared.b16",
                                        copy.loads ? "ldmatrix" : "stmatrix", matrices,
                                        copy.transposed ? ".trans" : ""));
}

// The loop's variable that the index counts with, or -1.
int variable_of(const tile::Parallel& loop, const Expr& index) {
    int found = -1;
    for (size_t at = 0; at < loop.variables.size(); ++at) {
        if (depends_on(index, loop.variables[at])) {
            if (found >= 0 || depends_on(simplify(index - use(loop.variables[at])), loop.variables[at])) {
                return -1;
            }
            found = static_cast<int>(at);
        }
    }
    return found;
}

std::optional<MatrixCopy> as_matrix_copy(const tile::Kernel& kernel, const tile::Parallel& loop,
                                         const Partition& partition) {
    const auto* store = loop.body.size() == 1 ? std::get_if<tile::Store>(&loop.body.front().node) : nullptr;
    if (store == nullptr || !partition.anchor || partition.canonical_only || loop.variables.size() != 2) {
        return std::nullopt;
    }
    const bool loads = store->buffer == partition.anchor->buffer;
    const bool converts = !loads && store->value->kind == ExprKind::operation && store->value->op == Op::cast;
    const Expr source = converts ? store->value->arguments[0] : store->value;
    if (source->kind != ExprKind::load || tile::all_accesses(loop.body).size() != 2) {
        return std::nullopt;
    }
    MatrixCopy copy{{store->buffer, store->indices}, {source->buffer, source->arguments}, loads};
    if (loads) {
        std::swap(copy.shared, copy.fragment);
    }
    const int bits = storage_bits(copy.shared.buffer->dtype);
    const size_t rank = copy.shared.indices.size();
    if (copy.shared.buffer->scope == Scope::global || !is_in_memory(kernel, copy.shared.buffer) ||
        bits > 32 || rank < 2 || why_not_in_pieces(kernel, copy.shared.buffer, chunk_bytes) ||
        !is_constant(in_range(kernel, copy.shared.buffer, copy.shared.indices), 1)) {
        return std::nullopt;
    }
    const auto is_fixed = [&](const Expr& index) {
        return !index->reads_memory && !depends_on(index, loop.variables[0]) &&
               !depends_on(index, loop.variables[1]);
    };
    if (!std::all_of(copy.shared.indices.begin(), copy.shared.indices.end() - 2, is_fixed)) {
        return std::nullopt;
    }
    copy.per_register = 32 / bits;
    copy.row_variable = variable_of(loop, copy.shared.indices[rank - 2]);
    copy.column_variable = variable_of(loop, copy.shared.indices[rank - 1]);
    return copy.row_variable + copy.column_variable == 1 && copy.row_variable >= 0 &&
                   copy.column_variable >= 0
               ? std::optional(copy)
               : std::nullopt;
}

// Whether each register of a warp is one matrix, spread over the lanes as the instruction spreads it, and
// starts on a whole chunk of shared memory.
bool is_held_in_matrices(const tile::Kernel& kernel, const MatrixCopy& copy, const tile::Parallel& loop,
                         const Partition& partition) {
    const RegisterLayout& layout = partition.layout;
    const Expr first_lane = use(make_index("warp", layout.thread_count() / warp_size)) * warp_size;
    const Expr first_slot =
        use(make_index("register", layout.slot_count() / copy.per_register)) * copy.per_register;
    const Expr group = use(make_index("group", matrix_rows));
    const Expr member = use(make_index("member", lanes_in_row));
    const Expr part = use(make_index("part", copy.per_register));
    const Iteration origin = iteration_of(partition, loop, first_lane, first_slot);
    const Iteration held =
        iteration_of(partition, loop, first_lane + group * lanes_in_row + member, first_slot + part);
    const auto moves_by = [&](int variable, const Expr& distance) {
        return provably_equal(held.values[variable].second, origin.values[variable].second + distance);
    };
    const Expr along = member * copy.per_register + part;
    if (!moves_by(copy.row_variable, copy.transposed ? along : group) ||
        !moves_by(copy.column_variable, copy.transposed ? group : along)) {
        return false;
    }
    const int chunk = lanes_in_row * copy.per_register;
    // A hole can be loaded with any value, but must not be stored.
    const bool has_holes = !is_constant(held.valid, 1);
    return (copy.loads || !has_holes) && loop.extents[copy.column_variable] % chunk == 0 &&
           provably_multiple(origin.bind(copy.shared.indices.back()), chunk) &&
           kernel.storage.at(copy.shared.buffer).memory->shape.back() % chunk == 0;
}

thread::Block move_registers(const Site& site, const MatrixCopy& copy, const tile::Parallel& loop,
                             const Partition& partition, const Expr& thread, const Expr& first_register,
                             int matrices) {
    const Expr own_matrix = first_register + thread / matrix_rows % matrices;
    Iteration row =
        iteration_of(partition, loop, thread / warp_size * warp_size, own_matrix * copy.per_register);
    const auto stay_inside = [&](int variable, const Expr& value, int64_t margin) {
        row.values[variable].second =
            simplify(binary(Op::minimum, value, integer(loop.extents[variable] - margin)));
    };
    stay_inside(copy.row_variable, row.values[copy.row_variable].second + thread % matrix_rows, 1);
    stay_inside(copy.column_variable, row.values[copy.column_variable].second,
                int64_t{lanes_in_row} * copy.per_register);

    thread::Address registers{site.lowered(copy.fragment.buffer),
                              simplify(first_register * copy.per_register)};
    thread::Block code;
    if (const DType dtype = copy.shared.buffer->dtype; registers.buffer->dtype != dtype) {
        const Var element = make_index("e", int64_t{matrices} * copy.per_register);
        const BufferRef packed = make_buffer(copy.fragment.buffer->name + "_packed", dtype, Scope::local,
                                             {element->bounds.high + 1});
        const Expr value = cast(load(registers.buffer, {simplify(registers.index + use(element))}), dtype);
        code.push_back(site.at(thread::Declare{packed}));
        append(code, site.repeat(element, {site.at(thread::Store{{packed, simplify(use(element))}, value})}));
        registers = {packed, integer(0)};
    }
    code.push_back(site.at(
        thread::MatrixMove{row_for(copy, matrices), registers, ScalarCode(site, row).address(copy.shared)}));
    return code;
}

}  // namespace

std::optional<thread::Block> try_matrix_move(const Site& site, const tile::Parallel& loop,
                                             const Partition& partition, const Expr& thread) {
    const RegisterLayout& layout = partition.layout;
    std::optional<MatrixCopy> copy = as_matrix_copy(site.kernel(), loop, partition);
    // Whole registers are moved, so the loop must cover the whole fragment.
    if (!copy || element_count(loop.extents) != element_count(layout.shape) ||
        layout.first_thread % warp_size != 0 || layout.thread_count() % warp_size != 0 ||
        layout.slot_count() % copy->per_register != 0 || !row_for(*copy, 1)->runs_on(site.target().arch)) {
        return std::nullopt;
    }
    if (!is_held_in_matrices(site.kernel(), *copy, loop, partition)) {
        copy->transposed = true;
        if (copy->per_register != 2 || !is_held_in_matrices(site.kernel(), *copy, loop, partition)) {
            return std::nullopt;
        }
    }
    const int registers = layout.slot_count() / copy->per_register;
    thread::Block code;
    for (int done = 0, matrices = most_matrices; done < registers; matrices /= 2) {
        const int count = (registers - done) / matrices;
        if (count > 0) {
            const Var group = make_index("matrices", count);
            append(code, site.repeat(group, move_registers(site, *copy, loop, partition, thread,
                                                           use(group) * matrices + done, matrices)));
            done += count * matrices;
        }
    }
    return code;
}

}  // namespace warpglass
