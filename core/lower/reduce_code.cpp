#include "core/lower/reduce_code.h"

#include <algorithm>

#include "core/ir/enum_facts.h"
#include "core/ir/index.h"
#include "core/layout/inference.h"
#include "core/lower/addressing.h"
#include "core/lower/loop_code.h"

namespace warpglass {
namespace {

void refuse_private(const Site& site, const tile::Region& source, const tile::Region& target) {
    for (const tile::Region* region : {&source, &target}) {
        if (region->buffer->scope == Scope::local) {
            refuse(Code::unsupported, site.span,
                   say("`{0}` is private to each thread, and this operation works on a whole tile. Use a "
                       "fragment, or a serial loop.",
                       region->buffer->name));
        }
    }
}

// The threads that hold parts of one result differ in these digits of their number.
struct Peers {
    std::vector<int> lane_masks;                  // reached by shuffles
    std::vector<std::pair<int, int>> far_digits;  // (place, extent), reached through shared memory
    int far_count = 1;
};

Peers peers_along(const RegisterLayout& layout, int axis) {
    const bool has_whole_warps =
        layout.first_thread % warp_size == 0 && layout.thread_count() % warp_size == 0;
    Peers peers;
    int next_place = 1;
    for (const Digit& digit : layout.threads) {
        int place = std::exchange(next_place, next_place * digit.extent);
        int extent = digit.axis == axis ? digit.extent : 1;
        for (; has_whole_warps && is_power_of_two(place) && place < warp_size && extent % 2 == 0;
             place *= 2, extent /= 2) {
            peers.lane_masks.push_back(place);
        }
        if (extent > 1) {
            peers.far_digits.emplace_back(place, extent);
            peers.far_count *= extent;
        }
    }
    return peers;
}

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
    ReduceCode(const Site& site, const tile::Reduce& reduce, const BufferRef& source)
        : site_(site),
          reduce_(reduce),
          op_(reduce.op),
          keeps_nan_(reduce.keeps_nan),
          dtype_(reduce.target.buffer->dtype),
          source_(site.lowering.storage.at(source)),
          layout_(reduced_layout(*source_.registers, reduce.axis)),
          partial_(new_fragment(site.lowering, reduce.target.buffer->name + "_partial", dtype_, layout_)),
          registers_(site.lowering.storage.at(partial_).lowered),
          slot_(make_index("slot", layout_.slot_count())),
          peers_(peers_along(*source_.registers, reduce.axis)) {}

    thread::Block generate() const {
        thread::Block code{site_.declare(partial_),
                           step([&](const Expr& thread) { return within_warps(thread); })};
        if (peers_.far_count > 1) {
            const BufferRef exchange = new_scratch(site_.lowering, partial_->name + "_exchange", dtype_,
                                                   {peers_.far_count * element_count(layout_.shape)});
            site_.step->details.push_back(say(
                "{0} partial results of each value are combined through shared memory.", peers_.far_count));
            code.push_back(step([&](const Expr& thread) { return publish(thread, exchange); }));
            code.push_back(step([&](const Expr& thread) { return collect(thread, exchange); }));
        }
        tile::Parallel loop = loop_over(reduce_.target);
        const std::vector<Expr> indices = indices_in(reduce_.target, loop);
        const Expr result = load(partial_, indices_in(tile::whole(partial_), loop));
        loop.body.push_back(
            {tile::Store{reduce_.target.buffer, indices,
                         reduce_.clear ? result : combine(load(reduce_.target.buffer, indices), result)}});
        append(code, lower_loop(site_, loop));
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

    thread::Statement step(const std::function<thread::Block(const Expr&)>& body) const {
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
        const RegisterLayout& from = *source_.registers;
        const int results = layout_.slot_count();
        const int chains = std::clamp(from.slot_count() / results / shortest_chain, 1,
                                      std::max(chains_in_flight / results, 1));
        const Var slot = make_index("slot", from.slot_count());
        const Expr held = is_held(from, coordinates_of(from, thread, use(slot)));
        const Expr result = slot_of(layout_, coordinates_of(from, integer(0), use(slot)));
        Expr value = cast(load(source_.lowered, {simplify(use(slot))}), dtype_);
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
        const Expr position = position_along(from, reduce_.axis, use(slot));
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
        return address_of(site_.lowering, exchange, {index});
    }

    thread::Block publish(const Expr& thread, const BufferRef& exchange) const {
        Expr speaks = is_canonical(*source_.registers, thread);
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
    Storage source_;
    RegisterLayout layout_;
    BufferRef partial_;
    BufferRef registers_;
    Var slot_;
    Peers peers_;
};

}  // namespace

thread::Block lower_reduce(const Site& site, const tile::Reduce& reduce) {
    refuse_private(site, reduce.source, reduce.target);
    const tile::Region& source = reduce.source;
    if (site.lowering.in_registers(source.buffer) && is_whole(source)) {
        return ReduceCode(site, reduce, source.buffer).generate();
    }
    const int run =
        preferred_run(source.extents, site.threads.count, storage_bits(source.buffer->dtype), true);
    const BufferRef values =
        new_fragment(site.lowering, source.buffer->name + "_values", source.buffer->dtype,
                     dealt_layout(source.extents, site.threads, run));
    thread::Block code{site.declare(values)};
    append(code, lower_plain_copy(site, source, tile::whole(values)));
    append(code, ReduceCode(site, reduce, values).generate());
    return code;
}

thread::Block lower_scan(const Site& site, const tile::Scan& scan) {
    refuse_private(site, scan.source, scan.target);
    const Shape& shape = scan.source.extents;
    const DType dtype = scan.target.buffer->dtype;
    BufferRef from = new_scratch(site.lowering, scan.target.buffer->name + "_sums", dtype, shape);
    BufferRef to = new_scratch(site.lowering, scan.target.buffer->name + "_next_sums", dtype, shape);
    thread::Block code = lower_plain_copy(site, scan.source, tile::whole(from));
    for (int64_t distance = 1; distance < shape[scan.axis]; distance *= 2) {
        tile::Parallel loop = loop_over(tile::whole(from));
        const std::vector<Expr> here = indices_in(tile::whole(from), loop);
        std::vector<Expr> earlier = here;
        earlier[scan.axis] = here[scan.axis] + (scan.reverse ? distance : -distance);
        // A load beyond the end is masked, and gives zero.
        loop.body.push_back(
            {tile::Store{to, here, operation(Op::add, {load(from, earlier), load(from, here)})}});
        append(code, lower_loop(site, loop));
        std::swap(from, to);
    }
    append(code, lower_plain_copy(site, tile::whole(from), scan.target));
    return code;
}

}  // namespace warpglass
