// Each thread folds its own slots, lanes combine by shuffles, and what is left goes through shared memory.
#include <algorithm>

#include "core/ir/enum_facts.h"
#include "core/ir/index.h"
#include "core/layout/reduction_peers.h"
#include "core/lower/codegen/statement_code.h"

namespace warpglass {
namespace {

// Numbers the slots of one thread that differ only along the axis.
Expr position_along(const RegisterLayout& layout, int axis, const Expr& slot) {
    Expr position = integer(0);
    int place = 1;
    int count = 1;
    for (const Digit& digit : layout.slots) {
        if (digit.axis == axis) {
            position = position + slot / place % digit.extent * count;
            count *= digit.extent;
        }
        place *= digit.extent;
    }
    return simplify(position);
}

class ReduceCode {
public:
    ReduceCode(const Site& site, const tile::Reduce& reduce)
        : site_(site),
          reduce_(reduce),
          op_(reduce.op),
          keeps_nan_(reduce.keeps_nan),
          dtype_(reduce.target.buffer->dtype),
          from_(*site.storage(reduce.source.buffer).registers),
          layout_(*site.storage(reduce.target.buffer).registers),
          registers_(site.lowered(reduce.target.buffer)),
          slot_(make_index("slot", layout_.slot_count())),
          peers_(peers_along(from_, reduce.axis)) {}

    thread::Block generate() const {
        thread::Block code = step([&](const Expr& thread) { return within_warps(thread); });
        if (const BufferRef& exchange = reduce_.exchange) {
            append(code, step([&](const Expr& thread) { return publish(thread, exchange); }));
            append(code, step([&](const Expr& thread) { return collect(thread, exchange); }));
        }
        return code;
    }

private:
    Expr combine(const Expr& left, const Expr& right) const {
        return operation(operation_of(op_, keeps_nan_), {left, right});
    }
    thread::Address own() const { return {registers_, simplify(use(slot_))}; }

    thread::Statement start_of(const thread::Address& place) const {
        return site_.at(thread::Store{place, constant(identity_of(op_, dtype_), dtype_)});
    }

    thread::Statement fold_into(const thread::Address& place, const Expr& value) const {
        return site_.at(thread::Store{place, combine(load(place.buffer, {place.index}), value)});
    }

    thread::Block step(const std::function<thread::Block(const Expr&)>& body) const {
        return site_.as_step(site_.on_threads({layout_.first_thread, layout_.thread_count()}, body));
    }

    static Expr is_held(const RegisterLayout& layout, const std::vector<Expr>& coordinates) {
        Expr held = boolean(true);
        for (size_t axis = 0; axis < coordinates.size(); ++axis) {
            held = both(held, less(coordinates[axis], layout.shape[axis]));
        }
        return simplify(held);
    }

    // Each result is folded in a few chains where there are few results, so that no step waits for the last.
    thread::Block within_thread(const Expr& thread) const {
        constexpr int chains_in_flight = 4;
        constexpr int shortest_chain = 4;
        const int results = layout_.slot_count();
        const int chains = std::clamp(from_.slot_count() / results / shortest_chain, 1,
                                      std::max(chains_in_flight / results, 1));
        const Var slot = make_index("slot", from_.slot_count());
        const Expr held = is_held(from_, coordinates_of(from_, thread, use(slot)));
        const Expr result = slot_of(layout_, coordinates_of(from_, integer(0), use(slot)));
        Expr value = cast(load(site_.lowered(reduce_.source.buffer), {simplify(use(slot))}), dtype_);
        value = takes_magnitudes(op_) ? operation(Op::absolute, {value}) : value;
        if (chains == 1) {
            thread::Block code = site_.repeat(slot_, {start_of(own())});
            append(code, site_.repeat(slot, site_.when(held, {fold_into({registers_, result}, value)})));
            return code;
        }
        const BufferRef links = make_buffer(reduce_.target.buffer->name + "_chains", dtype_, Scope::local,
                                            {int64_t{chains} * results});
        const auto link = [&](const Expr& chain, const Expr& of) {
            return thread::Address{links, simplify(chain * results + of)};
        };
        const Expr position = position_along(from_, reduce_.axis, use(slot));
        const thread::Address place = link(position % chains, result);
        // With no holes, every chain but the first can start from its first value.
        const bool is_full = is_constant(held, 1);
        const Expr opens = both(less(integer(0), position), less(position, chains));
        const Expr folded = combine(load(links, {place.index}), value);
        const Var started = make_index("slot", int64_t{is_full ? 1 : chains} * results);
        thread::Block code{site_.at(thread::Declare{links})};
        append(code, site_.repeat(started, {start_of({links, simplify(use(started))})}));
        append(code,
               site_.repeat(slot,
                            site_.when(held, {site_.at(thread::Store{
                                                 place, is_full ? select(opens, value, folded) : folded})})));
        Expr total;
        for (int chain = 0; chain < chains; ++chain) {
            const Expr end = load(links, {link(integer(chain), use(slot_)).index});
            total = total ? combine(total, end) : end;
        }
        append(code, site_.repeat(slot_, {site_.at(thread::Store{own(), total})}));
        return code;
    }

    // Shuffles keep their order, so each round takes all the results before the next waits for any.
    thread::Block within_warps(const Expr& thread) const {
        thread::Block code = within_thread(thread);
        for (const int mask : peers_.lane_masks) {
            const Var other = make_variable("other", dtype_);
            const thread::Shuffle shuffle{ShuffleMode::butterfly, other, load(registers_, {own().index}),
                                          integer(mask)};
            append(code, site_.repeat(slot_, {site_.at(shuffle), fold_into(own(), use(other))}));
        }
        return code;
    }

    thread::Address exchanged(const BufferRef& exchange, const Expr& peer,
                              const std::vector<Expr>& coordinates) const {
        Expr index = peer;
        for (size_t axis = 0; axis < coordinates.size(); ++axis) {
            index = index * layout_.shape[axis] + coordinates[axis];
        }
        return site_.address(exchange, position_of(site_.kernel(), exchange, {index}));
    }

    thread::Block publish(const Expr& thread, const BufferRef& exchange) const {
        Expr speaks = is_canonical(from_, thread);
        for (const int mask : peers_.lane_masks) {
            speaks = both(speaks, equal(thread / mask % 2, 0));
        }
        Expr peer = integer(0);
        for (const auto& [place, extent] : peers_.far_digits) {
            peer = peer * extent + thread / place % extent;
        }
        const std::vector<Expr> coordinates = coordinates_of(layout_, thread, use(slot_));
        const thread::Store store{exchanged(exchange, peer, coordinates), load(registers_, {own().index}),
                                  is_sub_byte(dtype_)};
        return site_.when(simplify(speaks),
                          site_.repeat(slot_, site_.when(is_held(layout_, coordinates), {site_.at(store)})));
    }

    // Every replica adds the parts in the same order, so they all get the same bits.
    thread::Block collect(const Expr& thread, const BufferRef& exchange) const {
        constexpr int most_unrolled_peers = 32;
        const Var peer = make_index("peer", peers_.far_count);
        const std::vector<Expr> coordinates = coordinates_of(layout_, thread, use(slot_));
        const thread::Address part = exchanged(exchange, use(peer), coordinates);
        thread::Block body{start_of(own())};
        append(body, site_.repeat(peer, {fold_into(own(), load(part.buffer, {part.index}))},
                                  peers_.far_count <= most_unrolled_peers));
        return site_.repeat(slot_, site_.when(is_held(layout_, coordinates), std::move(body)));
    }

    const Site& site_;
    const tile::Reduce& reduce_;
    tile::ReduceOp op_;
    bool keeps_nan_;
    DType dtype_;
    const RegisterLayout& from_;
    const RegisterLayout& layout_;
    BufferRef registers_;
    Var slot_;
    Peers peers_;
};

}  // namespace

thread::Block lower_reduce(const Site& site, const tile::Reduce& reduce) {
    return ReduceCode(site, reduce).generate();
}

}  // namespace warpglass
