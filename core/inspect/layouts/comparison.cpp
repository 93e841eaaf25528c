#include "core/inspect/layouts/comparison.h"

#include <algorithm>

namespace warpglass::layouts {
namespace {

Move move_to(Owner target, const std::vector<Owner>& sources) {
    Move cheapest = Move::other_warp;
    for (const Owner& source : sources) {
        if (source.thread == target.thread) {
            cheapest = std::min(cheapest, source.slot == target.slot ? Move::none : Move::other_register);
        } else if (source.thread / warp_size == target.thread / warp_size) {
            cheapest = std::min(cheapest, Move::other_lane);
        }
    }
    return cheapest;
}

bool in_threads(const BufferView& view) {
    return view.in_registers() && !view.in_tensor_memory();
}

Move move_of(const BufferView& from, int64_t source, const BufferView& to, int64_t target) {
    Move dearest = Move::none;
    if (in_threads(from) && in_threads(to)) {
        for (const Owner& owner : to.owners[target]) {
            dearest = std::max(dearest, move_to(owner, from.owners[source]));
        }
    } else if (!from.in_registers() && !to.in_registers() &&
               from.bit_offsets[source] / from.element_bits != to.bit_offsets[target] / to.element_bits) {
        dearest = Move::other_offset;
    }
    return dearest;
}

Message thread_verdict(const std::vector<Move>& moves, int64_t matched) {
    const int64_t lanes = std::ranges::count(moves, Move::other_lane);
    const int64_t warps = std::ranges::count(moves, Move::other_warp);
    const int64_t registers = std::ranges::count(moves, Move::other_register);
    if (warps > 0) {
        return say(
            "{0} of {1} elements must change thread, and are marked. {2} of them change warp, which takes "
            "shared memory.",
            lanes + warps, matched, warps);
    }
    if (lanes > 0) {
        return say(
            "{0} of {1} elements must change thread, and are marked. All stay in their warp, so shuffles "
            "can move them.",
            lanes, matched);
    }
    return registers > 0
               ? say("No element changes thread. {0} of {1} take another place in its registers.", registers,
                     matched)
               : say("No element moves: each has the same thread, and the same place among its values.");
}

}  // namespace

std::optional<int64_t> counterpart(const BufferView& view, int64_t element, const BufferView& other) {
    Shape coordinates = coordinates_of(view, element);
    const size_t axes = other.window.extents.size();
    while (coordinates.size() > axes && coordinates.front() == 0) {
        coordinates.erase(coordinates.begin());
    }
    if (coordinates.size() < axes) {
        coordinates.insert(coordinates.begin(), axes - coordinates.size(), 0);
    }
    return element_of(other, coordinates);
}

std::vector<Move> moves_between(const BufferView& from, const BufferView& to) {
    std::vector<Move> moves(to.size(), Move::unmatched);
    for (int64_t target = 0; target < to.size(); ++target) {
        if (const std::optional<int64_t> source = counterpart(to, target, from)) {
            moves[target] = move_of(from, *source, to, target);
        }
    }
    return moves;
}

std::vector<Message> describe_moves(const BufferView& from, const BufferView& to) {
    const std::vector<Move> moves = moves_between(from, to);
    const int64_t matched = to.size() - std::ranges::count(moves, Move::unmatched);
    if (matched == 0) {
        return {say("The two have no coordinates in common.")};
    }
    std::vector<Message> sentences;
    if (in_threads(from) && in_threads(to)) {
        sentences.push_back(thread_verdict(moves, matched));
    } else if (!from.in_registers() && !to.in_registers()) {
        sentences.push_back(say("{0} of {1} elements lie at another offset.",
                                std::ranges::count(moves, Move::other_offset), matched));
    }
    if (matched != from.size() || matched != to.size()) {
        sentences.push_back(
            say("The shapes differ, so only the {0} elements that both have are linked.", matched));
    }
    return sentences;
}

}  // namespace warpglass::layouts
