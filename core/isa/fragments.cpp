#include "core/isa/fragments.h"

#include <algorithm>
#include <initializer_list>

namespace warpglass {
namespace {

constexpr int row = 0;
constexpr int column = 1;

std::vector<Digit> digits(std::initializer_list<Digit> all) {
    std::vector<Digit> kept(all);
    std::erase_if(kept, [](const Digit& digit) { return digit.extent <= 1; });
    return kept;
}

Digit replicas(int count) {
    return {count, Digit::replica, 0};
}

Digit warps(int m) {
    return {m / 16, row, 16};
}

Digit lower_half(int m) {
    return {m >= 16 ? 2 : 1, row, 8};
}

int slots_per_register(int slot_bits) {
    return std::max(1, 32 / slot_bits);
}

}  // namespace

int count_of(const std::vector<Digit>& digits) {
    int count = 1;
    for (const Digit& digit : digits) {
        count *= digit.extent;
    }
    return count;
}

Cell cell_of(const Fragment& fragment, int thread, int slot) {
    Cell cell;
    const auto add = [&cell](const std::vector<Digit>& digits, int number) {
        for (const Digit& digit : digits) {
            if (digit.axis != Digit::replica) {
                (digit.axis == row ? cell.row : cell.column) += number % digit.extent * digit.stride;
            }
            number /= digit.extent;
        }
    };
    add(fragment.threads, thread);
    add(fragment.slots, slot);
    return cell;
}

Fragment a_fragment(int m, int k, int slot_bits) {
    const int run = slots_per_register(slot_bits);
    return {digits({{4, column, run}, {8, row, 1}, warps(m)}),
            digits({{run, column, 1}, lower_half(m), {k / (4 * run), column, 4 * run}})};
}

Fragment b_fragment(int k, int slot_bits) {
    const int run = slots_per_register(slot_bits);
    return {digits({{4, row, run}, {8, column, 1}}), digits({{run, row, 1}, {k / (4 * run), row, 4 * run}})};
}

Fragment c_fragment(int m, int n) {
    return {digits({{4, column, 2}, {8, row, 1}, warps(m)}),
            digits({{2, column, 1}, lower_half(m), {n / 8, column, 8}})};
}

// For 16 and 32-bit values a register describes four groups of both of the quad's rows; for narrower ones,
// eight groups of one row.
Fragment metadata_fragment(int m, int groups, int slot_bits) {
    const Digit unread = replicas(16 / groups);
    if (slot_bits >= 16) {
        return {digits({{groups / 4, column, 4}, unread, {8, row, 1}, warps(m)}),
                digits({{4, column, 1}, lower_half(m)})};
    }
    return {digits({lower_half(m), {groups / 8, column, 8}, unread, {8, row, 1}, warps(m)}),
            digits({{8, column, 1}})};
}

Fragment a_scale_fragment(int blocks) {
    return {digits({{2, row, 8}, replicas(2), {8, row, 1}}), digits({{blocks, column, 1}})};
}

Fragment b_scale_fragment(int blocks) {
    return {digits({replicas(4), {8, column, 1}}), digits({{blocks, row, 1}})};
}

Fragment matrix_move_fragment(int matrices, bool transposed) {
    const int along = transposed ? row : column;
    const int across = transposed ? column : row;
    return {digits({{4, along, 2}, {8, across, 1}}), digits({{2, along, 1}, {matrices, row, 8}})};
}

}  // namespace warpglass
