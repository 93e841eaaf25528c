#include "core/inspect/layouts/swizzle.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <map>

#include "core/inspect/layouts/digits.h"
#include "core/inspect/layouts/tables.h"

namespace warpglass::layouts {
namespace {

struct Mover {
    const std::function<int64_t(int64_t)>& move;
    int element_bits = 0;

    int64_t operator()(int64_t bit) const {
        return (move(bit / element_bits) * element_bits) + (bit % element_bits);
    }

    bool keeps(int64_t first, int bits) const {
        const int64_t target = (*this)(first);
        for (int bit = element_bits; bit < bits; bit += element_bits) {
            if ((*this)(first + bit) != target + bit) {
                return false;
            }
        }
        return bits <= element_bits || target % bits == first % bits;
    }

    bool keeps(const Request& request) const {
        return std::ranges::all_of(
            request.lanes, [&](const LaneAddress& lane) { return keeps(lane.bit_offset, request.bits); });
    }
};

// The two halves of a register that lie side by side are one piece.
std::vector<Piece> joined_pieces(const Request& request) {
    std::vector<Piece> pieces;
    for (const Piece& piece : pieces_of(request)) {
        if (!pieces.empty() && pieces.back().thread == piece.thread &&
            pieces.back().bit_offset + pieces.back().bits == piece.bit_offset) {
            pieces.back().bits += piece.bits;
        } else {
            pieces.push_back(piece);
        }
    }
    return pieces;
}

// Each thread's first part goes into the first request, and so on. A matrix instruction cannot take half a
// row, so plain loads fetch what it would have given each thread.
std::vector<Request> narrowed(const Request& request, int element_bits) {
    const std::vector<Piece> pieces = joined_pieces(request);
    const int bits =
        request.matrix != nullptr ? pieces.front().bits : std::max(request.bits / 2, element_bits);
    std::vector<Request> parts;
    std::map<int, size_t> taken;
    for (const Piece& piece : pieces) {
        for (int bit = 0; bit < piece.bits; bit += bits) {
            const size_t part = taken[piece.thread]++;
            parts.resize(std::max(parts.size(), part + 1), {.bits = bits, .atomic = request.atomic});
            parts[part].lanes.push_back({piece.thread, piece.bit_offset + bit});
        }
    }
    return parts;
}

void add_moved(std::vector<Request>& requests, Request request, const Mover& mover) {
    if (!mover.keeps(request)) {
        for (Request& part : narrowed(request, mover.element_bits)) {
            add_moved(requests, std::move(part), mover);
        }
        return;
    }
    for (LaneAddress& lane : request.lanes) {
        lane.bit_offset = mover(lane.bit_offset);
    }
    requests.push_back(std::move(request));
}

AccessView moved_access(const AccessView& old, const Mover& mover, int64_t base_byte) {
    AccessView access{.trace = old.trace, .threads = old.threads};
    access.fields = old.fields;
    access.trace.requests.clear();
    for (const Request& request : old.trace.requests) {
        add_moved(access.trace.requests, request, mover);
    }
    for (const Request& request : access.trace.requests) {
        access.widest_bits = std::max(access.widest_bits, request.bits);
        access.bank_ways = std::max(access.bank_ways, bank_ways(request, base_byte));
    }
    return access;
}

}  // namespace

Swizzle checked_swizzle(int64_t bits, int64_t base, int64_t shift) {
    constexpr int64_t most_bits = std::countr_zero(static_cast<uint64_t>(most_offset));
    const auto is_small = [](int64_t number) { return number >= -most_bits && number <= most_bits; };
    if (!is_small(bits) || !is_small(base) || !is_small(shift) || bits < 0 || base < 0 ||
        std::abs(shift) < bits || bits + base + std::abs(shift) > most_bits) {
        refuse(
            Code::usage, {},
            say("`Swizzle<{0},{1},{2}>` is not a swizzle that can be drawn. Its shift must be at least its "
                "number of bits, and the three may add up to {3}.",
                bits, base, shift, most_bits));
    }
    return {static_cast<int>(bits), static_cast<int>(base), static_cast<int>(shift)};
}

BufferView moved(const BufferView& view, const std::function<int64_t(int64_t)>& move) {
    const Mover mover{move, view.element_bits};
    BufferView result = view;
    std::ranges::transform(view.bit_offsets, result.bit_offsets.begin(), mover);
    for (AccessView& access : result.accesses) {
        access = moved_access(access, mover, view.base_byte);
    }
    const Swizzle swizzle = swizzle_of(result);
    result.swizzle_bytes =
        swizzle.bits == 0 ? 0 : std::max(1, (view.element_bits << (swizzle.base + swizzle.bits)) / 8);
    return result;
}

Swizzle swizzle_of(const BufferView& view) {
    const std::optional<MemoryDigits> digits = memory_digits(view);
    return digits ? digits->swizzle : Swizzle();
}

BufferView with_swizzle(const BufferView& view, Swizzle swizzle) {
    const Swizzle own = swizzle_of(view);
    return moved(view, [&](int64_t offset) { return swizzle(own(offset)); });
}

}  // namespace warpglass::layouts
