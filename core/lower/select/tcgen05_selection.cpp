#include "core/lower/select/tcgen05_selection.h"

#include "core/isa/tensor_memory.h"
#include "core/lower/layouts/tensor_memory_layouts.h"
#include "core/lower/select/gemm_fixes.h"
#include "core/lower/select/gemm_rows.h"
#include "core/lower/storage.h"
#include "core/support/source_edits.h"

namespace warpglass {
namespace {

// In order of width.
Rows rows_of_height(const tile::Gemm& gemm, int m) {
    Rows rows = rows_of_types(gemm, Arch::sm_100a);
    // A transposed B is read in whole chunks along N.
    const int64_t unit = gemm.transpose_b ? 1 : chunk_bytes * 8 / storage_bits(gemm.b.buffer->dtype);
    std::erase_if(rows, [&](const Instruction* row) {
        return row->family != Family::tcgen05_mma || row->m != m || row->n % unit != 0;
    });
    return rows;
}

std::optional<Message> why_not_read(const tile::Kernel& kernel, const GemmOperand& operand,
                                    const Instruction& row) {
    const tile::Region& region = *operand.region;
    const std::string& name = region.buffer->name;
    if (operand.is_a && region.buffer->scope == Scope::tensor_memory) {
        if (!operand.k_major) {
            return say("it cannot transpose `{0}`, which is not in shared memory", name);
        }
        if (std::optional<Message> reason = why_not_in_lanes(region)) {
            return reason;
        }
        return lane_rows(*region.buffer) == row.m
                   ? std::nullopt
                   : std::optional(
                         say("`{0}` and the accumulator do not have their rows in the same lanes", name));
    }
    if (region.buffer->scope != Scope::shared) {
        return say("it reads {0} from shared memory, and `{1}` is not there", operand.is_a ? "A" : "B", name);
    }
    if (row.needs_k_major && !operand.k_major) {
        return say("warpglass gives it {0} operands only K-major, and `{1}` is not",
                   name_of(region.buffer->dtype), name);
    }
    return why_no_descriptor(kernel, region, true);
}

tile::Region new_columns(const tile::Region& region) {
    const Buffer& buffer = *region.buffer;
    const Shape shape(region.extents.end() - 2, region.extents.end());
    Buffer columns = *make_buffer(buffer.name + "_tmem", buffer.dtype, Scope::tensor_memory, shape);
    columns.span = buffer.span;
    tile::Region moved = tile::whole(std::make_shared<const Buffer>(std::move(columns)));
    if (!region.extent_origins.empty()) {
        moved.extent_origins.assign(region.extent_origins.end() - 2, region.extent_origins.end());
    }
    moved.span = region.span;
    return moved;
}

}  // namespace

std::optional<Message> why_no_tcgen05(const tile::Kernel& kernel, const tile::Gemm& gemm,
                                      ThreadRange threads) {
    if (gemm.metadata || gemm.scales) {
        return say("warpglass has no rows for its sparse and block-scaled forms");
    }
    const Rows rows = rows_of_height(gemm, lane_rows(*gemm.c.buffer));
    if (rows.empty()) {
        return say("warpglass has no row of it for {0} by {1} into {2}", name_of(gemm.a.buffer->dtype),
                   name_of(gemm.b.buffer->dtype), name_of(gemm.c.buffer->dtype));
    }
    if (threads.count < warp_size) {
        return say("warpglass issues it from a whole warp, and {0} threads run this gemm", threads.count);
    }
    const Instruction& row = *rows.front();
    const GemmOperand a = operand_a(gemm);
    for (const std::optional<Message>& reason :
         {why_not_a_multiple("M", gemm.a.extents[a.outer_axis()], row.m, rows_origin(gemm)),
          why_not_a_multiple("N", gemm.c.extents.back(), row.n, columns_origin(gemm)),
          why_not_a_multiple("K", gemm.a.extents[a.k_axis()], row.k, depth_origin(gemm)),
          why_not_in_lanes(gemm.c), why_not_read(kernel, a, row),
          why_not_read(kernel, operand_b(gemm), row)}) {
        if (reason) {
            return reason;
        }
    }
    if (gemm.a.buffer == gemm.c.buffer) {
        return say("`{0}` is both its operand and its accumulator", gemm.c.buffer->name);
    }
    return std::nullopt;
}

tile::Gemm moved_to_tensor_memory(tile::Gemm gemm) {
    for (tile::Region* region : {&gemm.a, &gemm.c}) {
        if (region->buffer->scope == Scope::fragment) {
            *region = new_columns(*region);
        }
    }
    return gemm;
}

std::optional<Message> why_not_moved(const tile::Kernel& kernel, const tile::Gemm& gemm,
                                     ThreadRange threads) {
    const tile::Gemm moved = moved_to_tensor_memory(gemm);
    if (moved.c.buffer->scope != Scope::tensor_memory) {
        return say("its accumulator `{0}` is not a fragment", gemm.c.buffer->name);
    }
    if (std::optional<Message> reason = why_no_tcgen05(kernel, moved, threads)) {
        return reason;
    }
    if (gemm.c.buffer == moved.c.buffer && gemm.a.buffer == moved.a.buffer) {
        return std::nullopt;
    }
    return why_no_move(gemm.c.buffer == moved.c.buffer ? moved.a : moved.c, threads);
}

Message too_many_columns(int64_t columns) {
    return say("the kernel's tiles would take {0} columns of tensor memory, which has {1}", columns,
               tensor_memory_columns);
}

int64_t used_columns(const tile::Kernel& kernel) {
    int64_t columns = 0;
    for (const BufferRef& buffer : kernel.buffers) {
        columns += buffer->scope == Scope::tensor_memory ? columns_of(*buffer) : 0;
    }
    return columns;
}

void tile_by_tcgen05(const tile::Gemm& gemm, GemmTiling& tiling) {
    const Instruction* widest = nullptr;
    for (const Instruction* row : rows_of_height(gemm, lane_rows(*gemm.c.buffer))) {
        widest = tiling.n % row->n == 0 ? row : widest;
    }
    ensure(widest != nullptr, "a gemm on tensor memory has a row");
    tiling.repeats_m = static_cast<int>(tiling.m / widest->m);
    tiling.repeats_n = static_cast<int>(tiling.n / widest->n);
    tiling.depth = {{widest, static_cast<int>(tiling.k / widest->k)}};
    tiling.full_atom_k = widest->k;
}

}  // namespace warpglass
