// An accumulator leaves in panels of columns. While the copy engine stores one, the threads write the next,
// and each warpgroup sends its own rows, so that it can start its next tile without waiting for the others.
#include "core/lower/tensor_store.h"

#include <algorithm>
#include <utility>

#include "core/ir/index.h"
#include "core/ir/thread_walk.h"
#include "core/ir/tile_walk.h"
#include "core/lower/addressing.h"
#include "core/lower/load_code.h"
#include "core/lower/loop_code.h"
#include "core/lower/occupancy.h"
#include "core/lower/staged_store.h"

namespace warpglass {
namespace {

constexpr int widest_panel_bytes = 128;
constexpr int narrowest_panel_bytes = 32;
constexpr int64_t barrier_room_bytes = 512;

// Nothing orders such a store with the kernel's other accesses to the tensor, so there must be none.
bool is_only_access(const Lowering& lowering, const tile::Region& target) {
    return std::ranges::count_if(tile::all_accesses(lowering.source.body), [&](const tile::Access& access) {
               return storage_of(access.buffer) == target.buffer;
           }) == 1;
}

// A persistent block's stages are already being filled for its next tile.
int64_t room_for_panels(const Lowering& lowering) {
    if (!lowering.is_persistent()) {
        return bytes_left_by_pipelines(lowering);
    }
    int64_t room = shared_bytes_for(*lowering.target, lowering.kernel.resident_blocks) - barrier_room_bytes;
    for (const auto& [buffer, storage] : lowering.storage) {
        room -= storage.memory && !buffer->alias_of ? size_bytes(*storage.memory) * storage.stages : 0;
    }
    return room;
}

// The warpgroups, if each holds a band of whole rows; else all threads as one group.
int bands_of(const Site& site, const BufferRef& fragment) {
    for (const auto& [statement, plan] : site.lowering.gemms) {
        if (plan.uses_wgmma() && plan.tiling.units_n == 1 && plan.threads == site.threads &&
            site.lowering.storage.at(fragment).registers == accumulator_layout(plan)) {
            return plan.tiling.units_m;
        }
    }
    return 1;
}

// The layout of a matrix's first columns, if every later panel of that width is in the same threads.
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

class PanelStore {
public:
    PanelStore(const Site& site, const tile::Copy& copy)
        : site_(site),
          lowering_(site.lowering),
          copy_(copy),
          rows_(copy.source.extents[0]),
          bands_(bands_of(site, copy.source.buffer)) {}

    bool prepare() {
        const DType dtype = copy_.target.buffer->dtype;
        const int64_t width = copy_.source.extents[1];
        const int64_t room = room_for_panels(lowering_);
        for (int bytes = widest_panel_bytes; bytes >= narrowest_panel_bytes && slots_ == 0; bytes /= 2) {
            columns_ = bytes * 8 / storage_bits(dtype);
            panels_ = width / columns_;
            slots_ = width % columns_ == 0 ? std::clamp<int64_t>(room / (rows_ * bytes), 0, panels_) : 0;
        }
        const std::optional<RegisterLayout> layout =
            slots_ == 0
                ? std::nullopt
                : first_columns(lowering_.storage.at(copy_.source.buffer).registers.value(), columns_);
        if (!layout) {
            return false;
        }
        panel_layout_ = *layout;
        staging_ =
            new_scratch(lowering_, copy_.source.buffer->name + "_panels", dtype, {slots_, rows_, columns_});
        plan_ = plan_store(lowering_, sending(0, copy_.target));
        if (!plan_) {
            std::erase(lowering_.scratch, staging_);
            lowering_.storage.erase(staging_);
        }
        return plan_.has_value();
    }

    thread::Block generate() const {
        const int64_t kept = panels_to_keep();
        thread::Block code = kept > 0 ? keep_last(kept) : send_first(panels_);
        if (lowering_.is_persistent()) {
            lowering_.self_ordered.insert(lowering_.storage.at(staging_).lowered);
            site_.prologue.closing.push_back(site_.at(thread::Step{"wait for the last stores", {wait(0)}}));
        } else {
            code.push_back(wait(0));
        }
        site_.explain(say("It passes through shared memory in {0} panels of {1} columns, which the copy "
                          "engine stores while the threads go on.",
                          panels_, columns_),
                      &Rules::tensor_store);
        return {site_.as_step(std::move(code))};
    }

private:
    int band_threads() const { return site_.threads.count / bands_; }

    thread::Statement wait(int pending) const {
        return site_.at(thread::Wait{thread::Queue::tensor_store, pending});
    }

    BufferRef new_panel() const {
        return new_fragment(lowering_, copy_.source.buffer->name + "_panel", staging_->dtype, panel_layout_);
    }

    // Into registers laid out as one panel, from which whole matrices can be stored.
    thread::Block convert(int64_t panel, const BufferRef& held) const {
        const Var slot = make_index("slot", panel_layout_.slot_count());
        const Storage& from = lowering_.storage.at(copy_.source.buffer);
        std::vector<Expr> element = coordinates_of(panel_layout_, integer(0), use(slot));
        element[1] = element[1] + panel * columns_;
        const Expr value =
            cast(load(from.lowered, {simplify(slot_of(from.registers.value(), element))}), held->dtype);
        return site_.repeat(
            slot,
            {site_.at(thread::Store{{lowering_.storage.at(held).lowered, simplify(use(slot))}, value})});
    }

    // Proving that whole matrices can be stored is slow, so their code is made once and then pointed
    // elsewhere.
    thread::Block fill(const BufferRef& held, int64_t slot) const {
        const auto lowered = [&](int64_t into) {
            const tile::Region target{
                staging_, {integer(into), integer(0), integer(0)}, {1, rows_, columns_}};
            return lower_fitting_loop(site_, loop_of(tile::Copy{tile::whole(held), target}));
        };
        if (!first_fill_) {
            first_fill_ = lowered(0);
        }
        thread::Block code = *first_fill_;
        bool moves_matrices = false;
        thread::change_each_statement(code, [&](thread::Statement& statement) {
            if (auto* move = std::get_if<thread::MatrixMove>(&statement.node)) {
                move->registers.buffer = lowering_.storage.at(held).lowered;
                move->row.index = move->row.index + slot * rows_ * columns_;
                moves_matrices = true;
            }
        });
        return moves_matrices ? code : lowered(slot);
    }

    thread::Block send(int64_t panel, const BufferRef& held, const tile::Region& target) const {
        thread::Block code;
        if (panel == 0 ? lowering_.is_persistent() : panel >= slots_) {
            code.push_back(wait(panel == 0 ? 0 : static_cast<int>(slots_) - 1));
            append(code, site_.sync_groups(bands_));
        }
        append(code, fill(held, panel % slots_));
        append(code, site_.sync_groups(bands_));
        append(code, site_.when(simplify(equal(site_.thread_index() % band_threads(), 0)),
                                issue_store(site_, sending(panel, target), plan_.value())));
        return code;
    }

    thread::Block send_first(int64_t panels) const {
        thread::Block code;
        for (int64_t panel = 0; panel < panels; ++panel) {
            const BufferRef held = new_panel();
            code.push_back(site_.declare(held));
            append(code, convert(panel, held));
            append(code, send(panel, held, copy_.target));
        }
        return code;
    }

    int64_t panels_to_keep() const {
        if (!lowering_.is_persistent() || !site_.prologue.has_spare_time) {
            return 0;
        }
        const int spare = split_registers(lowering_, lowering_.kernel.resident_blocks).consumer -
                          registers_needed(lowering_);
        return std::clamp<int64_t>(spare * 32 / (panel_layout_.slot_count() * storage_bits(staging_->dtype)),
                                   0, panels_);
    }

    thread::Address new_counter(const std::string& name) const {
        const thread::Address counter{make_buffer(name, DType::int32, Scope::local, {1}), integer(0)};
        site_.prologue.declarations.push_back(site_.at(thread::Declare{counter.buffer}));
        site_.prologue.declarations.push_back(site_.at(thread::Store{counter, integer(0)}));
        return counter;
    }

    // The last panels wait in spare registers, and leave one by one while the next tile's multiplies run.
    // Any that a short loop leaves over go before the next tile's, or at the kernel's end.
    thread::Block keep_last(int64_t kept) const {
        const thread::Address counter = new_counter("panels_left");
        const Expr left = load(counter.buffer, {counter.index});
        thread::Block keeping{site_.at(thread::Store{counter, integer(kept)})};
        thread::Block send_next;
        tile::Region place = copy_.target;
        for (Expr& offset : place.offsets) {
            const thread::Address saved = new_counter(place.buffer->name + "_kept_at");
            keeping.push_back(site_.at(thread::Store{saved, ScalarCode(site_).value(as_coordinate(offset))}));
            const Var known = make_index(place.buffer->name + "_at", max_dynamic_size + 1);
            send_next.push_back(site_.at(thread::Let{known, load(saved.buffer, {saved.index})}));
            offset = use(known);
        }
        for (int64_t panel = panels_ - kept; panel < panels_; ++panel) {
            const BufferRef held = new_panel();
            site_.prologue.declarations.push_back(site_.declare(held));
            append(keeping, convert(panel, held));
            append(send_next, site_.when(equal(left, panels_ - panel), send(panel, held, place)));
        }
        send_next.push_back(site_.at(thread::Store{counter, left - 1}));
        const thread::Block send_any = site_.when(less(integer(0), left), std::move(send_next));
        const thread::Block send_all = site_.repeat(make_index("panel", kept), send_any, false);
        site_.prologue.in_spare_time = {site_.as_step(send_any)};
        site_.prologue.has_spare_time = false;
        site_.prologue.closing.push_back(site_.as_step(send_all));
        site_.explain(
            say("{0} of its panels wait in spare registers, and leave while the next tile is multiplied.",
                kept),
            &Rules::overlap);

        thread::Block code = site_.when(less(integer(0), left), send_all);
        append(code, send_first(panels_ - kept));
        append(code, std::move(keeping));
        return code;
    }

    tile::Copy sending(int64_t panel, const tile::Region& target) const {
        const Expr first_row = site_.thread_index() / band_threads() * (rows_ / bands_);
        return {
            {staging_, {integer(panel % slots_), first_row, integer(0)}, {1, rows_ / bands_, columns_}},
            part_of(part_of(target, 1, first_row, rows_ / bands_), 0, integer(panel * columns_), columns_)};
    }

    const Site& site_;
    Lowering& lowering_;
    const tile::Copy& copy_;
    int64_t rows_;
    int bands_;
    int64_t columns_ = 0;  // of a panel
    int64_t panels_ = 0;
    int64_t slots_ = 0;  // the panels that shared memory holds at once
    RegisterLayout panel_layout_;
    BufferRef staging_;
    std::optional<LoadPlan> plan_;
    mutable std::optional<thread::Block> first_fill_;
};

std::optional<thread::Block> from_shared(const Site& site, const tile::Copy& copy) {
    const std::optional<LoadPlan> plan = plan_store(site.lowering, copy);
    if (!plan) {
        return std::nullopt;
    }
    site.explain(say("One thread has the copy engine store it, in boxes of {0} x {1}.", plan->box_rows,
                     plan->box_columns),
                 &Rules::tensor_store);
    thread::Block code = issue_store(site, copy, *plan);
    code.push_back(site.at(thread::Wait{thread::Queue::tensor_store, 0}));
    return thread::Block{site.as_step(site.on_first_thread(std::move(code)))};
}

}  // namespace

std::optional<thread::Block> try_tensor_store(const Site& site, const tile::Copy& copy) {
    const Lowering& lowering = site.lowering;
    const BufferRef& source = copy.source.buffer;
    if (lowering.feeds.empty() || !lowering.rules.tensor_store || site.in_loop ||
        copy.target.buffer->scope != Scope::global || source->scope == Scope::global ||
        is_sub_byte(copy.target.buffer->dtype) || !is_only_access(lowering, copy.target)) {
        return std::nullopt;
    }
    if (is_in_memory(lowering, source)) {
        return from_shared(site, copy);
    }
    const Shape& extents = copy.source.extents;
    if (!lowering.in_registers(source) || !is_whole(copy.source) || extents.size() != 2 ||
        extents[0] % swizzle_rows != 0 || extents[1] == 1) {
        return std::nullopt;
    }
    PanelStore store(site, copy);
    return store.prepare() ? std::optional(store.generate()) : std::nullopt;
}

}  // namespace warpglass
