// Matrix multiplies: dense, sparse and block-scaled. What depends on the target is checked with it, later.
#include <algorithm>
#include <array>

#include "core/eval/device/builder.h"
#include "core/eval/device/control.h"
#include "core/eval/device/elements.h"
#include "core/eval/device/regions.h"
#include "core/eval/language/language.h"
#include "core/eval/python/evaluate.h"
#include "core/ir/index.h"

namespace warpglass::eval {
namespace {

struct Matrix {
    int64_t rows = 0;
    int64_t columns = 0;
};

tile::Region matrix_operand(Call& call, std::string_view name) {
    tile::Region region = fixed_region(call.in, operand_of(call, name));
    const Shape& extents = region.extents;
    if (extents.size() < 2 || element_count(Shape(extents.begin(), extents.end() - 2)) != 1) {
        refuse(Code::shape, region.span,
               say("`T.{0}` multiplies matrices, but this part of `{1}` has shape {2}. Take one index on "
                   "each axis before the last two.",
                   call.row.name, region.buffer->name, shape_text(extents)));
    }
    return region;
}

Matrix matrix_of(const tile::Region& region, bool transposed = false) {
    const int64_t outer = region.extents[region.extents.size() - 2];
    return transposed ? Matrix{region.extents.back(), outer} : Matrix{outer, region.extents.back()};
}

bool shapes_agree(const tile::Gemm& gemm, bool transpose_a, bool transpose_b) {
    const Matrix a = matrix_of(gemm.a, transpose_a);
    const Matrix b = matrix_of(gemm.b, transpose_b);
    const Matrix c = matrix_of(gemm.c);
    return a.columns * (gemm.metadata ? 2 : 1) == b.rows && a.rows == c.rows && b.columns == c.columns;
}

void check_shapes(Call& call, const tile::Gemm& gemm) {
    if (shapes_agree(gemm, gemm.transpose_a, gemm.transpose_b)) {
        return;
    }
    const Matrix a = matrix_of(gemm.a, gemm.transpose_a);
    const Matrix b = matrix_of(gemm.b, gemm.transpose_b);
    const Matrix c = matrix_of(gemm.c);
    const int64_t depth = a.columns * (gemm.metadata ? 2 : 1);
    Message advice = say("Make the tiles agree.");
    if (shapes_agree(gemm, gemm.transpose_a, !gemm.transpose_b)) {
        advice = say("They would agree with `{0}={1}`.", "transpose_B", gemm.transpose_b ? "False" : "True");
    } else if (shapes_agree(gemm, !gemm.transpose_a, gemm.transpose_b)) {
        advice = say("They would agree with `{0}={1}`.", "transpose_A", gemm.transpose_a ? "False" : "True");
    }
    call.fail(Code::shape, depth != b.rows
                               ? say("`{0}` has {1} values along K, but `{2}` has {3}. {4}",
                                     gemm.a.buffer->name, depth, gemm.b.buffer->name, b.rows, advice)
                               : say("The product is {0} by {1}, but `{2}` is {3} by {4}. {5}", a.rows,
                                     b.columns, gemm.c.buffer->name, c.rows, c.columns, advice));
}

tile::WarpPolicy policy_of(Call& call) {
    const int64_t policy = call.has("policy") ? call.integer("policy") : 0;
    if (policy < 0 || policy > static_cast<int>(tile::WarpPolicy::full_column)) {
        refuse_value(call.in, call["policy"], say("a member of `T.GemmWarpPolicy`"));
    }
    return static_cast<tile::WarpPolicy>(policy);
}

tile::Gemm dense_part(Call& call, std::string_view first_operand) {
    Interpreter& in = call.in;
    in.builder->require_kernel(call.row.name);
    tile::GemmCall written{.statement = call.span,
                           .transpose_a = call.span_of("transpose_A"),
                           .transpose_b = call.span_of("transpose_B"),
                           .transpose_a_origin = origin_of(call["transpose_A"]),
                           .transpose_b_origin = origin_of(call["transpose_B"])};
    if (in.callee != nullptr && in.callee->kind == NodeKind::attribute &&
        (*in.callee)[0].kind == NodeKind::name) {
        written.language_alias = (*in.callee)[0].text;
    }
    if (!in.frame->module->is_main) {
        written = {};  // it is in another file, which a fix cannot edit
    }
    return {.a = matrix_operand(call, first_operand),
            .b = matrix_operand(call, "B"),
            .c = matrix_operand(call, "C"),
            .transpose_a = call.flag("transpose_A"),
            .transpose_b = call.flag("transpose_B"),
            .clear = to_condition(in, call["clear_accum"]),
            .policy = policy_of(call),
            .call = std::move(written)};
}

Value emit_gemm(Call& call, tile::Gemm gemm, std::string_view operation) {
    check_shapes(call, gemm);
    call.in.span = call.span;
    call.in.builder->emit(std::move(gemm), operation);
    return {};
}

// `mbar` means something only to a multiply into tensor memory.
Value dense_gemm(Call& call) {
    tile::Gemm gemm = dense_part(call, "A");
    if (gemm.c.buffer->scope == Scope::tensor_memory && call.has("mbar")) {
        gemm.barrier = barrier_slot(call.in, call["mbar"]);
    }
    gemm.deferred = call.row.name == "wgmma_gemm" || call.integer("wg_wait") < 0;
    return emit_gemm(call, std::move(gemm), call.row.name.starts_with("gemm") ? "gemm" : call.row.name);
}

void require_tensor_memory(Call& call) {
    if (!target_of(call.in.options.arch).has_tcgen05) {
        call.in.lacks_tensor_memory = true;
        call.fail(Code::unsupported, say("`T.{0}` needs tensor memory, which {1} lacks. Choose sm_100a, or "
                                         "use `T.gemm` on a fragment.",
                                         call.row.name, name_of(call.in.options.arch)));
    }
}

void require_one_block(Call& call, std::string_view flag) {
    if (call.flag(flag)) {
        call.fail(Code::unsupported,
                  say("`{0}` asks for one multiply across two blocks (`cta_group::2`), which is not "
                      "supported. Give each block its own multiply.",
                      flag));
    }
}

Value allocate_tensor_memory(Call& call) {
    require_tensor_memory(call);
    const Values arguments{call["shape"], call["dtype"], call.in.text("shared.tmem")};
    call.in.span = call.span;
    return call_with(call.in, language_member(call.in, "alloc_fragment"), arguments);
}

Value arrive_after_multiplies(Call& call) {
    require_tensor_memory(call);
    require_one_block(call, "arrive_2cta");
    call.in.builder->emit(tile::BarrierArrive{barrier_slot(call.in, call["mbar"])}, call.row.name);
    return {};
}

Value tensor_memory_gemm(Call& call) {
    require_tensor_memory(call);
    require_one_block(call, "use_2cta");
    tile::Gemm gemm = dense_part(call, "A");
    if (call.has("mbar")) {
        gemm.barrier = barrier_slot(call.in, call["mbar"]);
    }
    gemm.deferred = true;
    return emit_gemm(call, std::move(gemm), call.row.name);
}

Value sparse_gemm(Call& call) {
    tile::Gemm gemm = dense_part(call, "A_sparse");
    const tile::Region metadata = matrix_operand(call, "E");
    gemm.metadata = metadata;
    check_shapes(call, gemm);
    const DType dtype = metadata.buffer->dtype;
    if (!is_integer(dtype) || storage_bits(dtype) < 8 || storage_bits(dtype) > 32) {
        refuse(Code::dtype, metadata.span,
               say("Sparse metadata is held in integers of 8, 16 or 32 bits, but `{0}` is {1}.",
                   metadata.buffer->name, name_of(dtype)));
    }
    const int64_t covered = values_per_metadata(gemm.a.buffer->dtype, dtype);
    const Matrix kept = matrix_of(gemm.a, gemm.transpose_a);
    if (matrix_of(metadata).rows != kept.rows || matrix_of(metadata).columns * covered != 2 * kept.columns) {
        refuse(Code::shape, metadata.span,
               say("One {0} of metadata describes {1} values along K, so a tile of {2} by {3} needs {2} by "
                   "{4} of them, but `{5}` has shape {6}.",
                   name_of(dtype), covered, kept.rows, 2 * kept.columns, ceil_div(2 * kept.columns, covered),
                   metadata.buffer->name, shape_text(metadata.extents)));
    }
    return emit_gemm(call, std::move(gemm), call.row.name);
}

// In the chunked layout, word w of row r of a tile lies at w * rows + r % 32 * (rows / 32) + r / 32.
tile::Region scales_in_rows(Call& call, const tile::Region& chunked) {
    Interpreter& in = call.in;
    const Matrix size = matrix_of(chunked);
    if (size.rows % warp_size != 0 || storage_bits(chunked.buffer->dtype) != 32) {
        refuse(Code::shape, chunked.span,
               say("Chunked scales are 32-bit words in a multiple of 32 rows, but `{0}` is {1} of shape {2}.",
                   chunked.buffer->name, name_of(chunked.buffer->dtype), shape_text(chunked.extents)));
    }
    const BufferRef rows = in.builder->scratch(chunked.buffer->name + "_rows", chunked.buffer->dtype,
                                               Scope::shared, {size.rows, size.columns});
    const Loop loop{.loop_kind = LoopKind::parallel, .operation = "Parallel", .stops = rows->shape};
    build_loop(in, loop, {"row", "word"}, [&](const std::vector<Expr>& at) {
        const Expr place =
            (at[1] * size.rows) + (at[0] % warp_size * (size.rows / warp_size)) + (at[0] / warp_size);
        std::vector<Expr> indices = chunked.offsets;
        indices[indices.size() - 2] = indices[indices.size() - 2] + (place / size.columns);
        indices.back() = indices.back() + (place % size.columns);
        in.builder->emit(tile::Store{rows, at, load(chunked.buffer, indices)});
    });
    in.span = call.span;
    in.remark(Severity::note, Code::slow_path,
              say("Chunked scales are first put in rows, through shared memory. Row-major scales need no "
                  "such pass."));
    tile::Region region = tile::whole(rows);
    region.span = chunked.span;
    return region;
}

void check_scales(const tile::GemmScales& scales, const tile::Region& region, int64_t rows, int64_t depth) {
    const DType dtype = region.buffer->dtype;
    if (dtype != scales.dtype && (!is_integer(dtype) || is_sub_byte(dtype))) {
        refuse(Code::dtype, region.span,
               say("Scales for blocks of {0} are {1}, or integers that pack them, but `{2}` is {3}.",
                   scales.block, name_of(scales.dtype), region.buffer->name, name_of(dtype)));
    }
    const int64_t held = matrix_of(region).columns * (storage_bits(dtype) / 8);
    const int64_t needed =
        saturating_add(std::max<int64_t>(scales.first_block->bounds.low, 0), ceil_div(depth, scales.block));
    if (matrix_of(region).rows != rows || held < needed) {
        refuse(Code::shape, region.span,
               say("This multiply needs {0} rows of {1} scales, counting from `k_start`, but `{2}` has {3} "
                   "rows of {4}.",
                   rows, needed, region.buffer->name, matrix_of(region).rows, held));
    }
}

Value block_scaled_gemm(Call& call) {
    tile::Gemm gemm = dense_part(call, "A");
    check_shapes(call, gemm);
    const int64_t block = call.integer("sf_a_granularity_k");
    if ((block != 16 && block != 32) || call.integer("sf_b_granularity_k") != block) {
        call.in.fail(Code::unsupported, say("Both operands take one scale for each 16 values along K "
                                            "(NVFP4), or for each 32 (MX formats)."));
    }
    const Expr start = call.index("k_start");
    if (as_integer(start).value_or(0) % block != 0 || start->bounds.high < 0) {
        call.in.fail(Code::shape,
                     say("`k_start` is {0}, but must be a multiple of the {1} values that share a scale.",
                         to_text(start), block));
    }
    tile::GemmScales scales{matrix_operand(call, "SFA"), matrix_operand(call, "SFB"),
                            block == 16 ? DType::float8_e4m3 : DType::float8_e8m0, static_cast<int>(block),
                            simplify(start / block)};
    const std::string layout = call.has("sf_layout") ? call.text("sf_layout") : "rowmajor";
    if (layout == "blockscaled_chunk_kmajor") {
        scales.a = scales_in_rows(call, scales.a);
        scales.b = scales_in_rows(call, scales.b);
        scales.first_block = integer(0);  // a chunked tile holds this step's scales alone
    } else if (layout != "rowmajor") {
        call.in.fail(
            Code::unsupported,
            say("The layout of scales is `rowmajor` or `blockscaled_chunk_kmajor`, not `{0}`.", layout));
    }
    const int64_t depth = matrix_of(gemm.a, gemm.transpose_a).columns;
    check_scales(scales, scales.a, matrix_of(gemm.c).rows, depth);
    check_scales(scales, scales.b, matrix_of(gemm.c).columns, depth);
    gemm.scales = std::move(scales);
    return emit_gemm(call, std::move(gemm), call.row.name);
}

Value dot_of_four(Call& call) {
    Interpreter& in = call.in;
    const RegionValue total = region_value(in, operand_of(call, "C"));
    const auto byte_of = [&](std::string_view name, int lane) {
        RegionValue region = region_value(in, operand_of(call, name));
        region.offsets.back() = region.offsets.back() + lane;
        return cast(located(in, region.buffer, region.offsets), DType::int32);
    };
    const Expr element = located(in, total.buffer, total.offsets);
    Expr sum = cast(element, DType::int32);
    for (int lane = 0; lane < 4; ++lane) {
        sum = sum + (byte_of("A", lane) * byte_of("B", lane));
    }
    in.builder->emit(tile::Store{element->buffer, element->arguments, cast(sum, element->dtype)},
                     call.row.name);
    return {};
}

Value warp_policies(Call& call) {
    return call.in.make(
        Record{"policies", {{"Square", {whole(0)}}, {"FullRow", {whole(1)}}, {"FullCol", {whole(2)}}}});
}

constexpr std::string_view gemm_signature =
    "A, B, C, transpose_A=False, transpose_B=False, policy=GemmWarpPolicy.Square, clear_accum=False, "
    "k_pack=1, mbar=None, annotations=None, wg_wait=0";

constexpr auto multiply_rows = std::to_array<Builtin>({
    {"gemm", gemm_signature, dense_gemm,
     "Adds the product of the tiles A and B to the fragment C, on the tensor cores."},
    {"gemm_v1", gemm_signature, dense_gemm, "An older name of `gemm`."},
    {"gemm_v2", gemm_signature, dense_gemm, "An older name of `gemm`."},
    {"wgmma_gemm", gemm_signature, dense_gemm, "Multiplies as `gemm` does; the compiler places the waits."},
    {"gemm_sp",
     "A_sparse, E, B, C, transpose_A=False, transpose_E=False, transpose_B=False, "
     "policy=GemmWarpPolicy.Square, clear_accum=False, k_pack=1, wg_wait=0, annotations=None",
     sparse_gemm, "Multiplies a 2:4 sparse A, given as its kept values and their positions E, by B."},
    {"mma_gemm_blockscaled",
     "A, B, C, SFA, SFB, transpose_A=False, transpose_B=False, policy=GemmWarpPolicy.Square, "
     "clear_accum=False, *, k_start, sf_a_granularity_k, sf_b_granularity_k, sf_layout=None",
     block_scaled_gemm,
     "Multiplies tiles whose values share a scale in blocks along K: e4m3 scales for blocks of 16, e8m0 for "
     "blocks of 32."},
    {"alloc_tmem", "shape, dtype", allocate_tensor_memory,
     "Makes a tile in tensor memory, on sm_100a: a gemm's accumulator or its A, reached by `copy` and "
     "`fill`."},
    {"tcgen05_gemm",
     "A, B, C, transpose_A=False, transpose_B=False, policy=GemmWarpPolicy.Square, clear_accum=False, *, "
     "mbar=None, use_2cta=False, annotations=None",
     tensor_memory_gemm,
     "Starts a multiply into tensor memory, which arrives once at `mbar` when it has ended."},
    {"tcgen05_mma_arrive", "mbar, arrive_2cta=False", arrive_after_multiplies,
     "Arrives once at the barrier, when the multiplies that these threads started have ended."},
    {"GemmWarpPolicy", not_called, warp_policies,
     "How a multiply is divided among warps: `Square`, `FullRow` or `FullCol`."},
    {"dp4a", "A, B, C", dot_of_four,
     "Adds the dot product of four neighbouring bytes of A and of B to the element C."},
});

}  // namespace

// A nibble describes four values of the dense matrix, or two of float32.
int64_t values_per_metadata(DType values, DType metadata) {
    return storage_bits(metadata) / 4 * (is_float(values) && storage_bits(values) == 32 ? 2 : 4);
}

Builtins multiply_builtins() {
    return multiply_rows;
}

}  // namespace warpglass::eval
