#include "core/lower/select/copy_selection.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/ir/bounds.h"
#include "core/ir/index.h"
#include "core/ir/tile_walk.h"
#include "core/isa/copy_opcodes.h"
#include "core/lower/select/gemm_fixes.h"
#include "core/lower/select/passes.h"
#include "core/lower/storage.h"
#include "core/support/source_edits.h"

namespace warpglass {
namespace {

// PTX manual, "Tensor-map".
constexpr int64_t most_box_extent = 256;
constexpr size_t most_map_axes = 5;
constexpr int64_t most_map_stride = (int64_t{1} << 37) - 1;  // 2^40 bytes of the widest dtype
constexpr int box_alignment_bytes = 128;

// Up to here a few lanes fetch the tile in one request, and a tensor map and an mbarrier would gain nothing.
constexpr int64_t line_bytes = 128;

// One fix for all the sizes that are off, since mending one of them restores nothing.
std::vector<Fix> rounding_fix(const tile::Region& region, const tile::Region& other, int64_t unit) {
    Fix fix{.title = say("Round the row lengths up to multiples of {0}", unit)};
    const auto round = [&](const Origin& origin, int64_t value) {
        return value % unit == 0 ||
               (!origin.parameter.empty() && add_change(fix, origin, std::to_string(round_up(value, unit))));
    };
    const size_t last = region.extents.size() - 1;
    const Origin own = origin_at(region.extent_origins, last);
    const Origin width =
        own.parameter.empty() ? origin_at(other.extent_origins, other.extents.size() - 1) : own;
    const std::optional<int64_t> pitch = as_integer(region.buffer->shape[last]);
    const bool can = round(width, region.extents[last]) &&
                     (!pitch || round(origin_at(region.buffer->shape_origins, last), *pitch));
    return can && !fix.set.empty() ? std::vector{fix} : std::vector<Fix>{};
}

// The rows of metadata and scales are computed from a gemm's depth, so a deeper tile widens them.
std::vector<Fix> width_fixes(const tile::Kernel& kernel, const tile::Region& region,
                             const tile::Region& other, int64_t unit) {
    std::vector<Fix> fixes = rounding_fix(region, other, unit);
    tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
        const tile::Gemm* gemm = tile::gemm_of(statement);
        if (gemm != nullptr && fixes.empty() && tile::reads({statement}, other.buffer)) {
            const int64_t depth = gemm->plan->k * (unit / std::gcd(unit, region.extents.back()));
            fixes = setting_fix(depth_origin(*gemm), say("the tile's {0}", "K"), depth);
        }
    });
    return fixes;
}

std::vector<Fix> conversion_fix(const Context& context, const tile::Statement& statement,
                                const tile::Copy& copy) {
    const std::string call = text_at(context.text, statement.span);
    const size_t dot = call.find(".copy");
    if (dot == std::string::npos || copy.source.span.line == 0 || !is_whole(copy.target)) {
        return {};
    }
    const std::string language = call.substr(0, dot);
    const std::string name = unused_name(context.text, copy.source.buffer->name + "_raw");
    const std::string target = text_at(context.text, copy.target.span);
    const std::optional<TextEdit> lines = insert_before(
        context.text, statement.span,
        {fmt::format("{} = {}.alloc_shared({}.shape, \"{}\")", name, language, target,
                     name_of(copy.source.buffer->dtype)),
         fmt::format("{}.copy({}, {})", language, text_at(context.text, copy.source.span), name)});
    if (!lines || target.find('[') != std::string::npos) {
        return {};
    }
    return {{say("Load `{0}` as it is, then convert it on chip", copy.source.buffer->name),
             {},
             {*lines, {copy.source.span, name}}}};
}

// What no asynchronous copy can do.
std::optional<Obstacle> obstacle_to_any(const tile::Kernel& kernel, const Context& context,
                                        const tile::Statement& statement) {
    const auto& copy = std::get<tile::Copy>(statement.node);
    const Buffer& source = *copy.source.buffer;
    const Buffer& target = *copy.target.buffer;
    if (source.dtype != target.dtype) {
        return Obstacle{say("it cannot convert, and `{0}` is {1} while `{2}` is {3}", source.name,
                            name_of(source.dtype), target.name, name_of(target.dtype)),
                        conversion_fix(context, statement, copy)};
    }
    const Expr safe = safe_value(kernel, copy.source.buffer);
    if ((safe->kind != ExprKind::constant || safe->bits != 0) && !is_provably_inside(kernel, copy.source)) {
        return Obstacle{
            say("it pads with zeros, and the safe value of `{0}` is {1}", source.name, to_text(safe))};
    }
    if (!is_provably_inside(kernel, copy.target)) {
        return Obstacle{
            say("it cannot be masked, and the part of `{0}` is not proven to lie inside it", target.name)};
    }
    if (is_sub_byte(source.dtype) && !context.rules.byte_ownership) {
        return Obstacle{say("byte ownership is switched off, so elements are distributed one by one")};
    }
    return std::nullopt;
}

int64_t largest_divisor(int64_t value, int64_t unit, int64_t most) {
    for (int64_t divisor = std::min(value, most); divisor > 0; --divisor) {
        if (value % divisor == 0 && (divisor % unit == 0 || divisor == value)) {
            return divisor;
        }
    }
    return 0;
}

// A box lands as dense rows, so it is a whole swizzle atom wide, or a whole row of a plain layout, or one row
// high.
bool choose_box(const tile::Kernel& kernel, const tile::Region& target, CopyPlan& plan) {
    const MemoryLayout& layout = *kernel.storage.at(target.buffer).memory;
    const size_t rank = target.extents.size();
    const int64_t aligned = box_alignment_bytes * 8 / layout.element_bits;
    const int64_t columns = target.extents.back();
    const int64_t rows = rank >= 2 ? target.extents[rank - 2] : 1;
    const bool is_in_atoms = layout.atom_bytes != 0;
    plan.box_columns =
        is_in_atoms ? layout.atom_columns()
                    : largest_divisor(columns, aligned, most_box_extent * ceil_div(8, layout.element_bits));
    const bool is_dense = is_in_atoms || plan.box_columns == layout.shape.back();
    plan.box_rows = is_dense ? largest_divisor(rows, swizzle_rows, most_box_extent) : 1;
    if (layout.authored || plan.box_columns == 0 || plan.box_rows == 0 || columns % plan.box_columns != 0) {
        return false;
    }
    std::vector<Expr> start = target.offsets;
    for (size_t axis = 0; axis < rank; ++axis) {
        const int64_t box = axis + 1 == rank ? plan.box_columns : axis + 2 == rank ? plan.box_rows : 1;
        start[axis] =
            cast(start[axis], DType::int32) + use(make_index("box", target.extents[axis] / box)) * box;
    }
    return provably_multiple(unswizzled_index_of(layout, start),
                             alignment_bytes(layout) * 8 / layout.element_bits);
}

// `misses_writes`: it is a load of a tensor that the kernel writes.
std::optional<Obstacle> obstacle_to_tma(const tile::Kernel& kernel, const tile::Region& global,
                                        const tile::Region& shared, bool misses_writes, CopyPlan& plan) {
    const Buffer& source = *global.buffer;
    if (source.shape.size() > most_map_axes || storage_of(global.buffer)->pointee_pitch) {
        return Obstacle{say("it takes a kernel's own tensors of up to {0} axes, and `{1}` is not one",
                            most_map_axes, source.name)};
    }
    if (misses_writes) {
        return Obstacle{say("it would not see this kernel's own writes to `{0}`", source.name)};
    }
    if (auto obstacle = misalignment(kernel, global, shared, chunk_bytes)) {
        return obstacle;
    }
    for (size_t axis = 0; axis < source.shape.size(); ++axis) {
        const Interval extent = extent_of(kernel, global.buffer, axis)->bounds;
        if (extent.low > max_dynamic_size) {
            return Obstacle{say("its coordinates have 32 bits, and an axis of `{0}` has {1} elements",
                                source.name, extent.low)};
        }
        if (extent.low <= 0) {
            return Obstacle{
                say("a tensor map cannot describe an empty tensor, and `{0}` may be one", source.name)};
        }
    }
    for (const Expr& stride : source.strides) {
        if (const Interval range = as_assumed(kernel, stride)->bounds;
            range.low <= 0 || range.high > most_map_stride) {
            return Obstacle{say("a tensor map's strides are from 1 to 2^37, and `{0}` has the stride {1}",
                                source.name, to_text(stride))};
        }
    }
    if (!choose_box(kernel, shared, plan)) {
        return Obstacle{say(
            "its boxes land as dense rows on {0}-byte boundaries, and this part of `{1}` cannot be cut so",
            box_alignment_bytes, shared.buffer->name)};
    }
    return misalignment(kernel, shared, global, chunk_bytes);
}

struct LoadChoice {
    CopyPlan plan;
    CopyMethod best = CopyMethod::threads;  // that this copy could have had
    std::vector<PassedOver> passed_over;
    std::vector<Fix> fixes;  // that restore the best instruction
};

LoadChoice choose_load(const tile::Kernel& kernel, const Context& context, const tile::Statement& statement,
                       bool is_written) {
    const auto& copy = std::get<tile::Copy>(statement.node);
    const std::optional<Obstacle> to_any = obstacle_to_any(kernel, context, statement);
    LoadChoice choice;
    CopyPlan& plan = choice.plan;
    const auto passes_over = [&](std::string instruction, const std::optional<Obstacle>& obstacle) {
        if (obstacle) {
            choice.fixes = choice.passed_over.empty() ? obstacle->fixes : choice.fixes;
            choice.passed_over.push_back({std::move(instruction), obstacle->reason});
        }
        return obstacle.has_value();
    };
    const bool is_one_line =
        !copy.barrier && !copy.target.buffer->is_ours &&
        element_count(copy.source.extents) * storage_bits(copy.source.buffer->dtype) <= line_bytes * 8;
    choice.best =
        context.target.has_tma && !is_one_line && !copy.deferred ? CopyMethod::tma : CopyMethod::cp_async;
    if (choice.best == CopyMethod::tma &&
        !passes_over(
            tensor_load_opcode(std::min(copy.source.extents.size(), most_map_axes), context.target.arch),
            to_any ? to_any : obstacle_to_tma(kernel, copy.source, copy.target, is_written, plan))) {
        plan.method = CopyMethod::tma;
        return choice;
    }
    constexpr int narrowest_bytes = 4;
    const int element_bytes = storage_bits(copy.source.buffer->dtype) / 8;
    for (int bytes = chunk_bytes;
         context.target.has_cp_async && bytes >= std::max(narrowest_bytes, element_bytes); bytes /= 2) {
        std::optional<Obstacle> obstacle =
            to_any ? to_any : misalignment(kernel, copy.source, copy.target, bytes);
        obstacle = obstacle ? obstacle : misalignment(kernel, copy.target, copy.source, bytes);
        if (!obstacle) {
            plan.method = CopyMethod::cp_async;
            plan.bytes = bytes;
            break;
        }
        if (bytes == chunk_bytes || (bytes == narrowest_bytes && !to_any)) {
            passes_over(async_copy_opcode(bytes), obstacle);
        }
    }
    return choice;
}

void record(const tile::Kernel& kernel, const Context& context, const tile::Statement& statement,
            const LoadChoice& choice) {
    const auto& copy = std::get<tile::Copy>(statement.node);
    Remarks& remarks = context.remarks;
    remarks.step(statement.step).passed_over = choice.passed_over;
    if (copy.plan.method == CopyMethod::tma) {
        remarks.explain(statement.step,
                        say("One thread asks TMA for boxes of {0} x {1}, and an mbarrier counts their bytes.",
                            copy.plan.box_rows, copy.plan.box_columns));
    } else if (copy.plan.method == CopyMethod::cp_async) {
        remarks.explain(statement.step,
                        say("Each thread copies {0} bytes at a time, without passing through registers.",
                            copy.plan.bytes));
    }
    if (choice.best != CopyMethod::tma && context.target.has_tma && !copy.deferred) {
        remarks.explain(statement.step,
                        say("The tile is at most one cache line, too small for TMA to gain anything."));
    }
    if (const int bytes = kernel.storage.at(copy.target.buffer).memory->swizzle_bytes(); bytes != 0) {
        remarks.explain(
            statement.step,
            say("It lands swizzled in rows of {0} bytes, so that a column lies in different banks.", bytes),
            &Rules::swizzle);
    }
    if (!choice.passed_over.empty()) {
        remarks.report(
            {Severity::note, Code::slow_path, statement.span,
             say("This copy does not use {0}: {1}.", choice.best == CopyMethod::tma ? "TMA" : "cp.async.cg",
                 choice.passed_over.front().reason),
             choice.fixes});
    }
}

}  // namespace

bool is_load(const tile::Kernel& kernel, const tile::Statement& statement) {
    const auto* copy = std::get_if<tile::Copy>(&statement.node);
    return copy != nullptr && copy->source.buffer->scope == Scope::global &&
           std::ranges::count(kernel.buffers, copy->target.buffer) > 0 &&
           is_in_memory(kernel, copy->target.buffer) && !copy->source.extents.empty() &&
           !copy->target.extents.empty() && element_count(copy->target.extents) > 1 &&
           !is_empty(*copy->source.buffer);
}

std::optional<Obstacle> misalignment(const tile::Kernel& kernel, const tile::Region& region,
                                     const tile::Region& other, int bytes) {
    if (std::optional<Message> why = why_not_in_pieces(kernel, region.buffer, bytes)) {
        return Obstacle{std::move(*why)};
    }
    const std::string& name = region.buffer->name;
    const int64_t unit = std::max(bytes * 8 / storage_bits(region.buffer->dtype), 1);
    const size_t last = region.extents.size() - 1;
    const Expr pitch = extent_of(kernel, region.buffer, last);
    const Message need = say("that needs aligned pieces of {0} bytes, which is {1} values of {2}", bytes,
                             unit, name_of(region.buffer->dtype));
    if (region.extents[last] == 1 && element_count(region.extents) > 1) {
        return Obstacle{say("{0}, and the copy takes one value from each row of `{1}`", need, name)};
    }
    if (region.extents[last] % unit != 0) {
        return Obstacle{say("{0}, and the copied rows have {1}; make them a multiple of {2}", need,
                            region.extents[last], unit),
                        width_fixes(kernel, region, other, unit)};
    }
    if (!provably_multiple(pitch, unit) && (last > 0 || !is_provably_inside(kernel, region))) {
        return Obstacle{say("{0}, and a row of `{1}` has {2}; pad it to a multiple of {3}", need, name,
                            to_text(pitch), unit),
                        rounding_fix(region, other, unit)};
    }
    if (!provably_multiple(region.offsets[last], unit)) {
        return Obstacle{
            say("{0}, and the start `{1}` in `{2}` is not proven to be a multiple of that; load a wider, "
                "aligned tile and slice it on chip",
                need, to_text(simplify(region.offsets[last])), name)};
    }
    return std::nullopt;
}

tile::Region slice_of(tile::Region region, int axis_from_last, const Expr& start, int64_t extent) {
    for (size_t axis = region.extents.size(); axis-- > 0;) {
        if (region.extents[axis] != 1 && axis_from_last-- == 0) {
            region.offsets[axis] = region.offsets[axis] + start;
            region.extents[axis] = extent;
        }
    }
    return region;
}

// An offset beyond 32 bits is outside any tensor that has a map, and must stay outside.
Expr as_coordinate(const Expr& offset) {
    if (offset->dtype == DType::int32 || fits(offset->bounds, DType::int32)) {
        return cast(offset, DType::int32);
    }
    const Expr far = integer(max_dynamic_size, DType::int64);
    const Expr capped = binary(Op::minimum, cast(offset, DType::int64), far);
    return cast(binary(Op::maximum, capped, operation(Op::negate, {far})), DType::int32);
}

std::pair<tile::Region, tile::Region> band_of(const tile::AsyncStore& store, const Expr& band) {
    const Shape slots = static_shape(*store.staging);
    const int64_t rows = slots[1] / store.bands;
    return {{store.staging, {integer(store.slot), band * rows, integer(0)}, {1, rows, slots[2]}},
            slice_of(store.target, 1, band * rows, rows)};
}

// A box that is stored may not start before the tensor.
std::optional<CopyPlan> plan_store(const tile::Kernel& kernel, const Context& context,
                                   const tile::Region& source, const tile::Region& target) {
    CopyPlan plan{.method = CopyMethod::tma};
    const bool can =
        context.target.has_tma && source.buffer->dtype == target.buffer->dtype &&
        element_count(source.extents) * storage_bits(source.buffer->dtype) > line_bytes * 8 &&
        is_provably_inside(kernel, source) &&
        std::ranges::all_of(target.offsets,
                            [](const Expr& offset) { return simplify(offset)->bounds.low >= 0; }) &&
        !obstacle_to_tma(kernel, target, source, false, plan);
    return can ? std::optional(plan) : std::nullopt;
}

std::optional<tile::AsyncCopy> multicast_share(const tile::Kernel& kernel, tile::AsyncCopy copy,
                                               const Var& rank) {
    const Shape extents = copy.target.extents;
    const int64_t blocks = rank->bounds.high + 1;
    if (extents.size() < 2 || extents[extents.size() - 2] % (blocks * swizzle_rows) != 0) {
        return std::nullopt;
    }
    const int64_t rows = extents[extents.size() - 2] / blocks;
    copy.source = slice_of(copy.source, 1, use(rank) * rows, rows);
    copy.target = slice_of(copy.target, 1, use(rank) * rows, rows);
    copy.multicast = true;
    return choose_box(kernel, copy.target, copy.plan) ? std::optional(copy) : std::nullopt;
}

tile::Kernel select_copies(tile::Kernel kernel, const Context& context) {
    const std::set<BufferRef> written = tile::written_tensors(kernel);
    tile::change_each_statement(kernel.body, [&](tile::Statement& statement) {
        if (is_load(kernel, statement)) {
            auto& copy = std::get<tile::Copy>(statement.node);
            const LoadChoice choice =
                choose_load(kernel, context, statement, written.contains(storage_of(copy.source.buffer)));
            copy.plan = choice.plan;
            record(kernel, context, statement, choice);
        }
    });
    return kernel;
}

}  // namespace warpglass
