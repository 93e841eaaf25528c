// Copies and fills.
#include <algorithm>
#include <array>

#include "core/eval/device/arithmetic.h"
#include "core/eval/device/builder.h"
#include "core/eval/device/control.h"
#include "core/eval/device/elements.h"
#include "core/eval/device/regions.h"
#include "core/eval/device/vectors.h"
#include "core/eval/language/language.h"
#include "core/ir/index.h"

namespace warpglass::eval {
namespace {

Value copy_tile(Call& call) {
    emit_copy(call.in, operand_of(call, "src"), operand_of(call, "dst"), call.row.name);
    return {};
}

// A copy that is no whole tile is done at once. Its group is committed all the same, since waits count
// groups.
Value copy_without_waiting(Call& call) {
    Builder& builder = *call.in.builder;
    builder.require_kernel(call.row.name);
    tile::Block made = builder.capture(Construct::branch, [&] { copy_tile(call); });
    for (tile::Statement& statement : made) {
        if (auto* copy = std::get_if<tile::Copy>(&statement.node)) {
            copy->deferred = true;
        }
    }
    builder.append(std::move(made));
    builder.emit(tile::Directive{tile::Directive::Kind::commit_copies}, "ptx_commit_group");
    return {};
}

Value copy_with_barrier(Call& call) {
    const auto barrier =
        call.has("barrier") ? std::optional(barrier_slot(call.in, call["barrier"])) : std::nullopt;
    emit_copy(call.in, operand_of(call, "src"), operand_of(call, "dst"), call.row.name, barrier);
    return {};
}

Value fill_tile(Call& call) {
    const Value value = call.row.name == "fill" ? call["value"] : whole(0);
    emit_fill(call.in, operand_of(call, "buffer"), value, call.row.name);
    return {};
}

void store_guarded(Interpreter& in, const BufferRef& buffer, const std::vector<Expr>& indices,
                   const Expr& value) {
    guarded_access(in, buffer, indices, [&](const Expr& element) {
        in.builder->emit(tile::Store{element->buffer, element->arguments, cast(value, element->dtype)});
    });
}

std::vector<Expr> long_extents(const RegionValue& region) {
    std::vector<Expr> extents = region.extents;
    std::erase_if(extents, [](const Expr& extent) { return is_constant(extent, 1); });
    return extents;
}

// The last two axes change places. Between regions of other shapes, the two that are not 1 do.
Value transpose_tile(Call& call) {
    call.in.builder->require_kernel(call.row.name);
    const RegionValue source = region_value(call.in, operand_of(call, "src"));
    const RegionValue target = region_value(call.in, operand_of(call, "dst"));
    const auto swapped = [](std::vector<Expr> axes) {
        std::reverse(axes.end() - std::min<ptrdiff_t>(std::ssize(axes), 2), axes.end());
        return axes;
    };
    const bool is_by_axis = std::ranges::equal(swapped(source.extents), target.extents, provably_equal);
    const std::vector<Expr> from = long_extents(source);
    if (!is_by_axis &&
        (from.size() > 2 || !std::ranges::equal(swapped(from), long_extents(target), provably_equal))) {
        call.fail(Code::shape, say("A matrix of shape {0} does not transpose to one of shape {1}.",
                                   shape_text(source.extents), shape_text(target.extents)));
    }
    const RegionValue turned{source.buffer, swapped(source.offsets), swapped(source.extents)};
    const bool per_thread = source.buffer->scope == Scope::local || target.buffer->scope == Scope::local;
    for_each_position(call.in, target, per_thread, call.row.name, [&](const std::vector<Expr>& position) {
        const Expr value = guarded_load(
            call.in, source.buffer,
            is_by_axis ? swapped(indices_in(turned, position)) : indices_in(source, swapped(position)));
        store_guarded(call.in, target.buffer, indices_in(target, position), value);
    });
    return {};
}

bool is_in_shared(const Call& call) {
    return call.row.name.starts_with("lds") || call.row.name.starts_with("sts");
}

// The elements in the 32-bit words that start at the operand, lowest first.
std::vector<Expr> elements_of_words(Call& call, std::string_view argument, int words) {
    call.in.builder->require_kernel(call.row.name);
    const RegionValue region = region_value(call.in, operand_of(call, argument));
    const Buffer& buffer = *region.buffer;
    const int count = 32 / storage_bits(buffer.dtype) * words;
    if (is_in_shared(call) && buffer.scope != Scope::shared) {
        refuse_value(call.in, call[argument], say("an element in shared memory"));
    }
    const auto has_neighbours = [&] {
        return !buffer.shape.empty() && (buffer.strides.empty() || is_constant(buffer.strides.back(), 1)) &&
               (buffer.shape.size() == 1 || provably_multiple(buffer.shape.back(), count));
    };
    if (count == 0 || info(buffer.dtype).bits < 8 || (count > 1 && !has_neighbours())) {
        call.fail(Code::unsupported, say("`T.{0}` needs elements of 8 to 32 bits, in dense rows whose length "
                                         "is a multiple of what it moves. Index `{1}` element by element.",
                                         call.row.name, buffer.name));
    }
    std::vector<Expr> elements;
    for (std::vector<Expr> indices = region.offsets; std::ssize(elements) < count;) {
        elements.push_back(located(call.in, region.buffer, indices));
        if (count > 1) {
            indices.back() = indices.back() + 1;
        }
    }
    return elements;
}

DType bits_of(DType dtype) {
    return storage_bits(dtype) == 32   ? DType::uint32
           : storage_bits(dtype) == 16 ? DType::uint16
                                       : DType::uint8;
}

Expr predicate_of(Call& call) {
    return !is_in_shared(call) && call.has("pred") ? to_condition(call.in, call["pred"]) : boolean(true);
}

// Several words are a vector, read at once.
template <int Words>
Value load_words(Call& call) {
    const Expr zero = integer(0, DType::uint32);
    std::vector<Expr> words(Words, zero);
    int place = 0;
    for (const Expr& element : elements_of_words(call, "src", Words)) {
        const Expr bits = cast(reinterpret(element, bits_of(element->dtype)), DType::uint32);
        Expr& word = words[place / 32];
        word = operation(Op::bit_or,
                         {word, operation(Op::shift_left, {bits, integer(place % 32, DType::uint32)})});
        place += storage_bits(element->dtype);
    }
    Values loaded;
    for (const Expr& word : words) {
        const Expr value = select(predicate_of(call), word, zero);
        loaded.push_back(call.in.symbolic(Words == 1 ? value : call.in.builder->let("word", value)));
    }
    return vector_of(call.in, std::move(loaded));
}

Values words_in(Interpreter& in, const Value& value) {
    return is_vector(value) ? relaid(in, lanes_of(in, value), DType::uint32) : one_or_many(value);
}

template <int Words>
Value store_words(Call& call) {
    const std::vector<Expr> elements = elements_of_words(call, "dst", Words);
    std::vector<Expr> words;
    for (const Value& word : words_in(call.in, call["value"])) {
        words.push_back(call.in.builder->let("word", to_expr(call.in, word, DType::uint32)));
    }
    if (words.size() != Words) {
        call.in.fail(Code::shape, say("`T.{0}` stores {1} words of 32 bits, but is given {2}. Pass what a "
                                      "load of the same width gives.",
                                      call.row.name, Words, words.size()));
    }
    when(call.in, predicate_of(call), [&] {
        int place = 0;
        for (const Expr& element : elements) {
            const Expr bits =
                cast(operation(Op::shift_right, {words[place / 32], integer(place % 32, DType::uint32)}),
                     bits_of(element->dtype));
            call.in.builder->emit(
                tile::Store{element->buffer, element->arguments, reinterpret(bits, element->dtype)});
            place += storage_bits(element->dtype);
        }
    });
    return {};
}

// Row m of the matrix is an output pixel (n, y, x), and column k is a tap and a channel (ky, kx, c).
Value gather_patches(Call& call) {
    Interpreter& in = call.in;
    in.builder->require_kernel(call.row.name);
    const auto* source = call["img"].as<BufferValue>();
    const RegionValue target = region_value(in, operand_of(call, "col"));
    const int64_t taps = call.integer("kernel");
    const int64_t stride = call.integer("stride");
    const int64_t dilation = call.integer("dilation");
    const int64_t pad = call.integer("pad");
    const std::array sizes{taps, stride, dilation, pad + 1};
    const bool sane =
        std::all_of(sizes.begin(), sizes.end(), [](int64_t size) { return size > 0 && size < 1 << 15; });
    if (source == nullptr || source->buffer->shape.size() != 4 || long_extents(target).size() != 2 || !sane) {
        call.fail(Code::shape, say("`T.{0}` takes a whole (N, H, W, C) tensor, a matrix tile, and a positive "
                                   "kernel, stride and dilation.",
                                   call.row.name));
    }
    const std::vector<Expr>& image = source->buffer->shape;
    const int64_t shrink = (dilation * (taps - 1)) + 1 - (2 * pad);
    const Expr height = ((image[1] - shrink) / stride) + 1;
    const Expr width = ((image[2] - shrink) / stride) + 1;
    const auto over = [](const Expr& value, const Expr& size) {
        return binary(Op::floor_divide, value, size);
    };
    const auto within = [](const Expr& value, const Expr& size) {
        return binary(Op::floor_modulo, value, size);
    };
    const Expr first_pixel = call.index("nhw_step") * long_extents(target)[0];
    const Expr first_column = call.index("c_step") * long_extents(target)[1];
    in.span = call.span;
    for_each_position(in, target, false, call.row.name, [&](const std::vector<Expr>& position) {
        const Expr pixel = first_pixel + position[0];
        const Expr column = first_column + position[1];
        const Expr tap = over(column, image[3]);
        const Expr y = (within(over(pixel, width), height) * stride) + (tap / taps * dilation) - pad;
        const Expr x = (within(pixel, width) * stride) + (tap % taps * dilation) - pad;
        const Expr value = guarded_load(in, source->buffer,
                                        {simplify(over(pixel, width * height)), simplify(y), simplify(x),
                                         simplify(within(column, image[3]))});
        store_guarded(in, target.buffer, indices_in(target, position),
                      select(simplify(less(tap, taps * taps)), value, integer(0, value->dtype)));
    });
    return {};
}

// Where the predicate fails, the hardware fills with zeros.
Value copy_by_thread(Call& call) {
    Interpreter& in = call.in;
    in.builder->require_kernel(call.row.name);
    RegionValue target = region_value(in, operand_of(call, "dst_access_ptr"));
    RegionValue source = region_value(in, operand_of(call, "src_access_ptr"));
    const Expr wanted = call.has("predicate") ? to_condition(in, call["predicate"]) : boolean(true);
    const int64_t count = call.integer("num_elems");
    if (source.buffer->dtype != target.buffer->dtype || count < 1 || count > 128) {
        call.fail(Code::dtype, say("`T.ptx_cp_async` copies up to 16 bytes between buffers of one dtype. Use "
                                   "`T.copy` to convert."));
    }
    source.extents.back() = target.extents.back() = integer(count);
    in.span = call.span;
    in.remark(Severity::note, Code::slow_path,
              say("`T.ptx_cp_async` is carried out by plain loads and stores. `T.copy` in a `T.Pipelined` "
                  "loop is asynchronous."));
    for_each_position(in, target, true, call.row.name, [&](const std::vector<Expr>& position) {
        const Expr value = located(in, source.buffer, indices_in(source, position));
        store_to(in, in.symbolic(load(target.buffer, indices_in(target, position))),
                 in.symbolic(select(wanted, value, integer(0, value->dtype))));
    });
    return {};
}

constexpr std::string_view copy_signature =
    "src, dst, *, coalesced_width=None, disable_tma=False, eviction_policy=None, prefer_instruction=None, "
    "annotations=None, loop_layout=None";
constexpr std::string_view im2col_signature =
    "img, col, nhw_step, c_step, kernel, stride, dilation, pad, eviction_policy=None, annotations=None";

constexpr auto movement_rows = std::to_array<Builtin>({
    {"copy", copy_signature, copy_tile,
     "Copies a tile, converting its values; an element stands for the tile that starts there, and reads "
     "outside a buffer give zero."},
    {"async_copy", copy_signature, copy_without_waiting,
     "Starts a copy to shared memory by `cp.async` and commits its group; `ptx_wait_group` waits for it."},
    {"tma_copy",
     "src, dst, *, barrier=None, cluster_mask=None, leader_scope_threads=None, eviction_policy=None, "
     "annotations=None",
     copy_with_barrier, "Copies a tile whose landing the barrier's current phase waits for."},
    {"ptx_cp_async", "dst_access_ptr, src_access_ptr, num_elems, predicate=None", copy_by_thread,
     "Copies a few neighbouring elements in each thread, or zeros where the predicate fails."},
    {"__ldg", "value", [](Call& call) { return call["value"]; }, "Reads an element, as indexing does."},
    {"ldg32", "src, pred=None", load_words<1>,
     "The 32 bits that start at an element, as a uint32; 0 where `pred` fails."},
    {"stg32", "dst, value, pred=None", store_words<1>,
     "Stores a uint32 as the 32 bits that start at an element."},
    {"ldg64", "src, pred=None", load_words<2>, "As `ldg32`, giving a vector of 2 words."},
    {"ldg128", "src, pred=None", load_words<4>, "As `ldg32`, giving a vector of 4 words."},
    {"ldg256", "src, pred=None", load_words<8>, "As `ldg32`, giving a vector of 8 words."},
    {"stg64", "dst, value, pred=None", store_words<2>, "As `stg32`, for a tuple of 2 words."},
    {"stg128", "dst, value, pred=None", store_words<4>, "As `stg32`, for a tuple of 4 words."},
    {"stg256", "dst, value, pred=None", store_words<8>, "As `stg32`, for a tuple of 8 words."},
    {"lds32", "src", load_words<1>, "As `ldg32`, from shared memory."},
    {"lds64", "src", load_words<2>, "As `ldg64`, from shared memory."},
    {"lds128", "src", load_words<4>, "As `ldg128`, from shared memory."},
    {"sts32", "dst, value", store_words<1>, "As `stg32`, to shared memory."},
    {"sts64", "dst, value", store_words<2>, "As `stg64`, to shared memory."},
    {"sts128", "dst, value", store_words<4>, "As `stg128`, to shared memory."},
    {"clear", "buffer, annotations=None", fill_tile, "Sets every element to zero."},
    {"fill", "buffer, value, annotations=None", fill_tile, "Sets every element to the value."},
    {"transpose", "src, dst, annotations=None", transpose_tile,
     "Copies a tile with its last two axes swapped."},
    {"im2col", im2col_signature, gather_patches,
     "Gathers one tile of a convolution's patch matrix from an (N, H, W, C) image."},
    {"c2d_im2col", im2col_signature, gather_patches, "The older name of `im2col`."},
});

}  // namespace

Builtins movement_builtins() {
    return movement_rows;
}

}  // namespace warpglass::eval
