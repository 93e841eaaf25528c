#include "core/ir/register_layout.h"

#include <algorithm>
#include <bit>

#include "core/ir/index.h"

namespace warpglass {
namespace {

void add_digits(const std::vector<Digit>& digits, int number, Shape& coordinates) {
    for (const Digit& digit : digits) {
        if (digit.axis != Digit::replica) {
            coordinates[digit.axis] += int64_t{number % digit.extent} * digit.stride;
        }
        number /= digit.extent;
    }
}

void add_digits(const std::vector<Digit>& digits, const Expr& number, std::vector<Expr>& coordinates) {
    int64_t place = 1;
    for (const Digit& digit : digits) {
        if (digit.axis != Digit::replica) {
            // The number is below the count, so its last digit needs no modulo.
            const Expr value = &digit == &digits.back() ? number / place : number / place % digit.extent;
            coordinates[digit.axis] = coordinates[digit.axis] + value * digit.stride;
        }
        place *= digit.extent;
    }
}

// Drops digits of extent 1 and joins neighbours that count as one, so that equal maps look equal.
std::vector<Digit> tidied(const std::vector<Digit>& digits) {
    std::vector<Digit> kept;
    for (const Digit& digit : digits) {
        if (digit.extent == 1) {
            continue;
        }
        if (!kept.empty() && kept.back().axis == digit.axis &&
            kept.back().stride * kept.back().extent == digit.stride) {
            kept.back().extent *= digit.extent;
        } else {
            kept.push_back(digit);
        }
    }
    return kept;
}

// How many of `available` threads to put side by side on an axis of `pieces` runs.
int threads_along(int64_t pieces, int available, bool is_outermost) {
    if (pieces >= available || is_outermost) {
        return static_cast<int>(std::clamp<int64_t>(pieces, 1, available));
    }
    // Whole groups of lanes keep a row's sum within shuffles, and leave no thread idle.
    const int lanes = available & -available;
    const int covering = static_cast<int>(std::bit_ceil(static_cast<uint64_t>(std::max<int64_t>(pieces, 1))));
    const int dividing = static_cast<int>(pieces & -pieces);
    constexpr int fewest_neighbours = 4;
    const int chosen = dividing >= fewest_neighbours ? dividing : covering;
    return lanes >= fewest_neighbours ? std::min(chosen, lanes)
                                      : static_cast<int>(std::max<int64_t>(pieces, 1));
}

}  // namespace

std::optional<int64_t> element_at(const RegisterLayout& layout, Owner owner) {
    const int thread = owner.thread - layout.first_thread;
    if (thread < 0 || thread >= layout.thread_count() || owner.slot < 0 ||
        owner.slot >= layout.slot_count()) {
        return std::nullopt;
    }
    Shape coordinates(layout.shape.size());
    add_digits(layout.threads, thread, coordinates);
    add_digits(layout.slots, owner.slot, coordinates);
    int64_t position = 0;
    for (size_t axis = 0; axis < coordinates.size(); ++axis) {
        if (coordinates[axis] >= layout.shape[axis]) {
            return std::nullopt;
        }
        position = position * layout.shape[axis] + coordinates[axis];
    }
    return position;
}

std::vector<std::vector<Owner>> owners_of(const RegisterLayout& layout) {
    std::vector<std::vector<Owner>> owners(element_count(layout.shape));
    const int slots = layout.slot_count();
    for (int thread = 0; thread < layout.thread_count(); ++thread) {
        for (int slot = 0; slot < slots; ++slot) {
            const Owner owner{layout.first_thread + thread, slot};
            if (const std::optional<int64_t> element = element_at(layout, owner)) {
                owners[*element].push_back(owner);
            }
        }
    }
    return owners;
}

std::vector<Expr> coordinates_of(const RegisterLayout& layout, const Expr& thread, const Expr& slot) {
    std::vector<Expr> coordinates(layout.shape.size(), integer(0));
    add_digits(layout.threads, thread, coordinates);
    add_digits(layout.slots, slot, coordinates);
    std::transform(coordinates.begin(), coordinates.end(), coordinates.begin(), simplify);
    return coordinates;
}

Expr slot_of(const RegisterLayout& layout, const std::vector<Expr>& coordinates) {
    Expr slot = integer(0);
    int64_t place = 1;
    for (const Digit& digit : layout.slots) {
        if (digit.axis != Digit::replica) {
            slot = slot + coordinates[digit.axis] / digit.stride % digit.extent * place;
        }
        place *= digit.extent;
    }
    return simplify(slot);
}

Expr is_canonical(const RegisterLayout& layout, const Expr& thread) {
    Expr condition = boolean(true);
    int64_t place = 1;
    for (const Digit& digit : layout.threads) {
        if (digit.axis == Digit::replica) {
            condition = both(condition, equal(thread / place % digit.extent, 0));
        }
        place *= digit.extent;
    }
    return simplify(condition);
}

int registers_taken(const RegisterLayout& layout, DType dtype) {
    return static_cast<int>(ceil_div(int64_t{layout.slot_count()} * storage_bits(dtype), 32));
}

bool is_replicated(const RegisterLayout& layout) {
    return std::any_of(layout.threads.begin(), layout.threads.end(),
                       [](const Digit& digit) { return digit.axis == Digit::replica && digit.extent > 1; });
}

bool covers_exactly(const RegisterLayout& layout) {
    std::vector<Digit> digits = layout.threads;
    digits.insert(digits.end(), layout.slots.begin(), layout.slots.end());
    std::sort(digits.begin(), digits.end(),
              [](const Digit& left, const Digit& right) { return left.stride < right.stride; });
    Shape covered(layout.shape.size(), 1);
    for (const Digit& digit : digits) {
        if (digit.axis == Digit::replica || digit.extent == 1) {
            continue;
        }
        if (digit.stride != covered[digit.axis]) {
            return false;
        }
        covered[digit.axis] *= digit.extent;
    }
    return std::equal(covered.begin(), covered.end(), layout.shape.begin(), std::greater_equal<>());
}

RegisterLayout tidied(RegisterLayout layout) {
    layout.threads = tidied(layout.threads);
    layout.slots = tidied(layout.slots);
    return layout;
}

RegisterLayout blocked_layout(const Shape& shape, ThreadRange threads, int run) {
    RegisterLayout layout{.shape = shape, .first_thread = threads.first};
    int available = threads.count;
    for (int axis = static_cast<int>(shape.size()) - 1; axis >= 0; --axis) {
        const int unit = axis + 1 == static_cast<int>(shape.size()) ? run : 1;
        const int64_t pieces = ceil_div(shape[axis], unit);
        const bool is_outermost = element_count({shape.begin(), shape.begin() + axis}) == 1;
        const int side_by_side = threads_along(pieces, available, is_outermost);
        layout.threads.push_back({side_by_side, axis, unit});
        layout.slots.push_back({unit, axis, 1});
        layout.slots.push_back({static_cast<int>(ceil_div(pieces, side_by_side)), axis, unit * side_by_side});
        available /= side_by_side;
    }
    return tidied(std::move(layout));
}

RegisterLayout replicated_layout(const Shape& shape, ThreadRange threads) {
    return project({.threads = {{threads.count, Digit::replica, 0}}, .first_thread = threads.first}, {},
                   shape);
}

RegisterLayout project(const RegisterLayout& layout, const std::vector<int>& axes, const Shape& shape) {
    RegisterLayout result{.shape = shape, .first_thread = layout.first_thread};
    for (int axis = static_cast<int>(shape.size()) - 1; axis >= 0; --axis) {
        if (std::find(axes.begin(), axes.end(), axis) == axes.end()) {
            result.slots.push_back({static_cast<int>(shape[axis]), axis, 1});
        }
    }
    const auto moved = [&](const Digit& digit) {
        const int axis = digit.axis == Digit::replica ? Digit::replica : axes[digit.axis];
        return Digit{digit.extent, axis, axis == Digit::replica ? 0 : digit.stride};
    };
    std::transform(layout.threads.begin(), layout.threads.end(), std::back_inserter(result.threads), moved);
    for (const Digit& digit : layout.slots) {
        if (moved(digit).axis != Digit::replica) {
            result.slots.push_back(moved(digit));
        }
    }
    return tidied(std::move(result));
}

}  // namespace warpglass
