#include "core/lower/schedule/sliced_store.h"

#include <algorithm>

#include "core/analysis/occupancy.h"
#include "core/ir/index.h"
#include "core/lower/layouts/gemm_layouts.h"
#include "core/lower/select/copy_selection.h"
#include "core/lower/storage.h"

namespace warpglass {
namespace {

// The warpgroups, if each holds a band of whole rows; else all threads as one group.
int bands_of(const tile::Kernel& kernel, const BufferRef& fragment) {
    int bands = 1;
    tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
        const tile::Gemm* gemm = tile::gemm_of(statement);
        if (gemm != nullptr && gemm->plan->uses_wgmma() && gemm->plan->units_n == 1 &&
            gemm->plan->threads == kernel.whole_block() &&
            kernel.storage.at(fragment).registers == accumulator_layout(*gemm->plan)) {
            bands = gemm->plan->units_m;
        }
    });
    return bands;
}

// The layout of a matrix's first columns, if every later slice of that width is in the same threads.
std::optional<RegisterLayout> first_columns(RegisterLayout layout, int64_t columns) {
    const auto passes = [&](const Digit& digit) {
        return digit.axis == 1 && int64_t{digit.stride} * digit.extent > columns;
    };
    if (std::ranges::any_of(layout.threads, passes)) {
        return std::nullopt;
    }
    for (Digit& digit : layout.slots) {
        if (passes(digit) && (digit.stride < columns ? columns % digit.stride != 0 ||
                                                           int64_t{digit.stride} * digit.extent % columns != 0
                                                     : digit.stride % columns != 0)) {
            return std::nullopt;
        }
        digit.extent =
            passes(digit) ? static_cast<int>(std::max<int64_t>(columns / digit.stride, 1)) : digit.extent;
    }
    layout.shape[1] = columns;
    return tidied(std::move(layout));
}

class Slicing {
public:
    Slicing(tile::Kernel& kernel, const Context& context, const tile::Statement& store, StoreKind kind)
        : kind_(kind),
          kernel_(kernel),
          context_(context),
          origin_(store),
          copy_(std::get<tile::Copy>(store.node)),
          dtype_(copy_.target.buffer->dtype),
          rows_(copy_.source.extents[0]),
          bands_(bands_of(kernel, copy_.source.buffer)) {}

    bool fits(const NewStaging& new_staging) {
        constexpr int64_t most_slots = 16;
        const int64_t width = copy_.source.extents[1];
        const int64_t widest = 128 * 8 / storage_bits(dtype_);
        // Where warps divide the columns among them, only the whole width has the same owners as the
        // fragment.
        for (const int64_t columns : {widest, widest / 2, widest / 4, width}) {
            const std::optional<RegisterLayout> layout =
                first_columns(kernel_.storage.at(copy_.source.buffer).registers.value(), columns);
            for (int64_t slots = std::min(width / columns, most_slots);
                 layout && width % columns == 0 && slots > 0 && !staging_; --slots) {
                staging_ = new_staging({slots, rows_, columns});
                std::tie(layout_, columns_, slices_, slots_) =
                    std::tuple(*layout, columns, width / columns, slots);
            }
        }
        if (!staging_) {
            return false;
        }
        const auto [from, to] = band_of(sending(0, nullptr, copy_.target), use(make_index("band", bands_)));
        const std::optional<CopyPlan> plan = plan_store(kernel_, context_, from, to);
        if (!plan) {
            kernel_.storage.erase(staging_);
        }
        plan_ = plan.value_or(CopyPlan{});
        return plan.has_value();
    }

    SlicedStore statements() && {
        const int64_t kept = kind_.may_overlap ? slices_to_keep() : 0;
        tile::Block code = kept > 0 ? keep_last(kept) : send_first(slices_);
        if (kind_.repeats) {
            kernel_.buffers.push_back(staging_);
            result_.closing.push_back(at(tile::WaitForStores{}));
        } else {
            code.insert(code.begin(), at(tile::Declare{staging_}));
            code.push_back(at(tile::WaitForStores{}));
        }
        context_.remarks.explain(
            origin_.step,
            slices_ == 1 ? say("It passes through shared memory, from which TMA stores it.")
                         : say("It passes through shared memory in {0} slices of {1} columns, which "
                               "TMA stores while the threads go on.",
                               slices_, columns_),
            &Rules::tensor_store);
        if (kind_.adds) {
            context_.remarks.explain(origin_.step,
                                     say("TMA adds the tile to `{0}` atomically.", copy_.target.buffer->name),
                                     &Rules::tensor_reduce);
        }
        result_.in_place = {std::move(code), true};
        return std::move(result_);
    }

private:
    tile::Statement at(tile::Node node) const { return part_of(origin_, std::move(node)); }

    BufferRef new_slice() const {
        return new_fragment(kernel_, copy_.source.buffer->name + "_slice", dtype_, layout_);
    }

    tile::Statement convert(int64_t slice, const BufferRef& held) const {
        return at(tile::ConvertLayout{slice_of(copy_.source, 0, integer(slice * columns_), columns_),
                                      tile::whole(held)});
    }

    tile::AsyncStore sending(int64_t slice, const BufferRef& held, const tile::Region& target) const {
        return {held ? tile::whole(held) : tile::Region{},
                slice_of(target, 0, integer(slice * columns_), columns_),
                staging_,
                static_cast<int>(slice % slots_),
                bands_,
                plan_,
                kind_.adds};
    }

    // The first slot may still be in use from the last time.
    tile::Block send(int64_t slice, const BufferRef& held, const tile::Region& target) const {
        tile::Block code;
        if (slice == 0 ? kind_.repeats : slice >= slots_) {
            code.push_back(at(tile::WaitForStores{slice == 0 ? 0 : static_cast<int>(slots_) - 1, bands_}));
        }
        code.push_back(at(sending(slice, held, target)));
        return code;
    }

    tile::Block send_first(int64_t slices) const {
        tile::Block code;
        for (int64_t slice = 0; slice < slices; ++slice) {
            const BufferRef held = new_slice();
            code.push_back(at(tile::Declare{held}));
            code.push_back(convert(slice, held));
            append(code, send(slice, held, copy_.target));
        }
        return code;
    }

    int64_t slices_to_keep() const {
        const int spare = tile::roles_of(kernel_)->consumer_registers - registers_needed(kernel_);
        return std::clamp<int64_t>(spare * 32 / (layout_.slot_count() * storage_bits(dtype_)), 0, slices_);
    }

    tile::Statement assign(const BufferRef& counter, Expr value) const {
        return at(tile::Store{counter, {integer(0)}, std::move(value)});
    }

    BufferRef new_counter(const std::string& name) {
        BufferRef counter = make_buffer(name, DType::int32, Scope::local, {1});
        kernel_.storage[counter] = {};
        append(result_.opening, {at(tile::Declare{counter}), assign(counter, integer(0))});
        return counter;
    }

    // The last slices wait in spare registers, and leave one by one while the next tile's multiplies run.
    // Any that a short loop leaves over go before the next tile's, or at the kernel's end.
    tile::Block keep_last(int64_t kept) {
        const BufferRef counter = new_counter("slices_left");
        const Expr left = load(counter, {integer(0)});
        tile::Block keeping{assign(counter, integer(kept))};
        tile::Block send_next;
        tile::Region place = copy_.target;
        for (Expr& offset : place.offsets) {
            const BufferRef saved = new_counter(place.buffer->name + "_kept_at");
            keeping.push_back(assign(saved, as_coordinate(offset)));
            const Var known = make_index(place.buffer->name + "_at", max_dynamic_size + 1);
            send_next.push_back(at(tile::Let{known, load(saved, {integer(0)})}));
            offset = use(known);
        }
        for (int64_t slice = slices_ - kept; slice < slices_; ++slice) {
            const BufferRef held = new_slice();
            result_.opening.push_back(at(tile::Declare{held}));
            keeping.push_back(convert(slice, held));
            send_next.push_back(at(tile::If{equal(left, slices_ - slice), send(slice, held, place)}));
        }
        send_next.push_back(assign(counter, left - 1));
        const tile::Statement send_any = at(tile::If{less(integer(0), left), std::move(send_next)});
        const tile::Statement send_all = kept == 1 ? send_any
                                                   : at(tile::For{.variable = make_index("slice", kept),
                                                                  .start = integer(0),
                                                                  .stop = integer(kept),
                                                                  .body = {send_any}});
        result_.overlapped = {at(tile::Sequence{{send_any}, true})};
        result_.closing.push_back(at(tile::Sequence{{send_all}, true}));
        context_.remarks.explain(
            origin_.step,
            say("{0} of its slices wait in spare registers, and leave while the next tile is multiplied.",
                kept),
            &Rules::overlap);

        tile::Block code{at(tile::If{less(integer(0), left), {send_all}})};
        append(code, send_first(slices_ - kept));
        append(code, std::move(keeping));
        return code;
    }

    StoreKind kind_;
    tile::Kernel& kernel_;
    const Context& context_;
    const tile::Statement& origin_;
    tile::Copy copy_;
    DType dtype_;
    int64_t rows_;
    int bands_;
    int64_t columns_ = 0;  // of a slice
    int64_t slices_ = 0;
    int64_t slots_ = 0;  // the slices that shared memory holds at once
    RegisterLayout layout_;

    BufferRef staging_;
    CopyPlan plan_;
    SlicedStore result_;
};

}  // namespace

std::optional<SlicedStore> store_in_slices(tile::Kernel& kernel, const Context& context,
                                           const tile::Statement& store, StoreKind kind,
                                           const NewStaging& new_staging) {
    Slicing slicing(kernel, context, store, kind);
    return slicing.fits(new_staging) ? std::optional(std::move(slicing).statements()) : std::nullopt;
}

}  // namespace warpglass
