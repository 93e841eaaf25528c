#include "core/inspect/layouts/digits.h"

#include <algorithm>

#include "core/inspect/layouts/tables.h"

namespace warpglass::layouts {
namespace {

using Table = std::function<int64_t(int64_t)>;

// A digit lasts as long as its steps add the same. The last may count past the end.
std::vector<Mode> modes_of(int64_t count, const Table& value) {
    std::vector<Mode> modes;
    for (int64_t unit = 1; unit < count; unit *= modes.back().extent) {
        Mode mode{2, unit, value(unit)};
        while (mode.extent * unit < count && value(mode.extent * unit) == mode.extent * mode.stride) {
            ++mode.extent;
        }
        modes.push_back(mode);
    }
    return modes;
}

std::vector<std::vector<Mode>> modes_by_axis(const Shape& shape, const Table& value) {
    std::vector<std::vector<Mode>> axes;
    int64_t pitch = element_count(shape);
    for (const int64_t extent : shape) {
        pitch /= extent;
        axes.push_back(modes_of(extent, [&](int64_t index) { return value(index * pitch); }));
    }
    return axes;
}

std::optional<MemoryDigits> strides_under(const BufferView& view, Swizzle swizzle) {
    const Table offset = [&](int64_t element) {
        return swizzle((view.bit_offsets[element] - view.bit_offsets.front()) / view.element_bits);
    };
    const Shape& shape = view.window.extents;
    MemoryDigits digits{swizzle, modes_by_axis(shape, offset)};
    // From the end, where the most bits are set and a wrong swizzle shows soonest.
    for (int64_t element = view.size() - 1; element >= 0; --element) {
        const Shape coordinates = unflatten(element, shape);
        int64_t sum = 0;
        for (size_t axis = 0; axis < shape.size(); ++axis) {
            for (const Mode& mode : digits.axes[axis]) {
                sum += coordinates[axis] / mode.unit % mode.extent * mode.stride;
            }
        }
        if (sum != offset(element)) {
            return std::nullopt;
        }
    }
    return digits;
}

struct PlacedDigit {
    Digit digit;
    int64_t place = 0;  // what one step of it adds to the thread, or to the slot
};

// Where the next digit starts later than this one ends, the numbers between them are holes.
std::optional<std::vector<Digit>> in_order(std::vector<PlacedDigit> placed, Shape& reach) {
    std::ranges::sort(placed, {}, &PlacedDigit::place);
    std::vector<Digit> digits;
    int64_t counted = 1;
    for (const auto& [digit, place] : placed) {
        if (place > counted && !digits.empty() && digits.back().axis != Digit::replica) {
            Digit& last = digits.back();
            const int64_t start = counted / last.extent;
            if (int64_t{last.stride} * last.extent == reach[last.axis] && place % start == 0) {
                last.extent = static_cast<int>(place / start);
                reach[last.axis] = int64_t{last.stride} * last.extent;
                counted = place;
            }
        }
        if (place < counted || place % counted != 0) {
            return std::nullopt;
        }
        if (place > counted) {
            digits.push_back({static_cast<int>(place / counted), 0, static_cast<int>(reach[0])});
            reach[0] *= place / counted;
        }
        digits.push_back(digit);
        counted = place * digit.extent;
    }
    return digits;
}

// Numbers that add as the threads and the slots do.
std::vector<int64_t> codes_of(const std::vector<Owner>& owners, int first_thread) {
    std::vector<int64_t> codes;
    for (const Owner& owner : owners) {
        codes.push_back(((owner.thread - first_thread) * most_elements) + owner.slot);
    }
    std::ranges::sort(codes);
    return codes;
}

}  // namespace

std::optional<MemoryDigits> memory_digits(const BufferView& view) {
    constexpr int most_bits = 5;
    constexpr int most_places = 10;
    if (view.bit_offsets.empty()) {
        return std::nullopt;
    }
    std::optional<MemoryDigits> found = strides_under(view, {});
    for (int bits = 1; bits <= most_bits && !found; ++bits) {
        for (int base = 0; base < most_places && !found; ++base) {
            for (int shift = bits; shift < most_places && !found; ++shift) {
                found = strides_under(view, {bits, base, shift});
            }
        }
    }
    return found;
}

std::optional<RegisterLayout> register_digits(const BufferView& view) {
    RegisterLayout layout{.shape = view.window.extents, .first_thread = first_thread_of(view)};
    const auto codes = [&](int64_t element) { return codes_of(view.owners[element], layout.first_thread); };
    const std::vector<int64_t> copies = codes(0);
    std::vector<std::vector<Mode>> axes =
        modes_by_axis(layout.shape, [&](int64_t element) { return codes(element).front(); });
    axes.push_back(modes_of(std::ssize(copies), [&](int64_t copy) { return copies[copy]; }));

    std::vector<PlacedDigit> threads;
    std::vector<PlacedDigit> slots;
    Shape reach(axes.size(), 1);
    for (int axis = 0; axis < std::ssize(axes); ++axis) {
        for (const Mode& mode : axes[axis]) {
            const int extent = static_cast<int>(mode.extent);
            const Digit digit = axis + 1 == std::ssize(axes)
                                    ? Digit{extent}
                                    : Digit{extent, axis, static_cast<int>(mode.unit)};
            const bool is_thread = mode.stride >= most_elements;
            (is_thread ? threads : slots)
                .push_back({digit, is_thread ? mode.stride / most_elements : mode.stride});
            reach[axis] *= extent;
        }
    }
    const auto thread_digits = in_order(threads, reach);
    const auto slot_digits = in_order(slots, reach);
    if (!thread_digits || !slot_digits) {
        return std::nullopt;
    }
    layout.threads = *thread_digits;
    layout.slots = *slot_digits;
    const std::vector<std::vector<Owner>> owners = owners_of(layout);
    for (int64_t element = 0; element < view.size(); ++element) {
        if (codes_of(owners[element], layout.first_thread) != codes(element)) {
            return std::nullopt;
        }
    }
    return layout;
}

Shape padded_shape(const RegisterLayout& layout) {
    Shape shape = layout.shape;
    for (const std::vector<Digit>* digits : {&layout.threads, &layout.slots}) {
        for (const Digit& digit : *digits) {
            if (digit.axis != Digit::replica) {
                shape[digit.axis] = std::max(shape[digit.axis], int64_t{digit.stride} * digit.extent);
            }
        }
    }
    return shape;
}

int first_thread_of(const BufferView& view) {
    int first = max_block_threads;
    for (const std::vector<Owner>& owners : view.owners) {
        for (const Owner& owner : owners) {
            first = std::min(first, owner.thread);
        }
    }
    return first;
}

}  // namespace warpglass::layouts
