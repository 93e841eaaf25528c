// printf, failed assertions and traps.
#include <algorithm>
#include <cstdio>

#include "core/ir/thread_launch.h"
#include "core/sim/flat/operations.h"

namespace warpglass::flat {
namespace {

constexpr size_t longest_text = 4096;

template <typename Scalar>
Scalar scalar_at(Block& block, Warp& warp, Bits address, uint16_t site) {
    Scalar value{};
    warp.values[first_scratch_slot + 1].fill(address);
    peek(block, warp, {.base = first_scratch_slot + 1, .site = site}, sizeof value, &value);
    return value;
}

std::string text_at(Block& block, Warp& warp, Bits address, uint16_t site) {
    std::string text;
    while (text.size() < longest_text) {
        const char letter = scalar_at<char>(block, warp, address + text.size(), site);
        if (letter == 0) {
            break;
        }
        text += letter;
    }
    return text;
}

template <typename Value>
std::string converted(const std::string& conversion, Value value) {
    std::array<char, longest_text> text{};
    std::snprintf(text.data(), text.size(), conversion.c_str(), value);
    return text.data();
}

// The arguments lie one after another, each aligned to its size. Only the flags, a short width and precision,
// and a known letter reach the host's printf.
std::string formatted(Block& block, Warp& warp, const std::string& format, Bits arguments, uint16_t site) {
    constexpr size_t longest_flags = 6;
    const auto next = [&]<typename Scalar>(Scalar) {
        arguments =
            static_cast<Bits>(round_up(static_cast<int64_t>(arguments), sizeof(Scalar))) + sizeof(Scalar);
        return scalar_at<Scalar>(block, warp, arguments - sizeof(Scalar), site);
    };
    std::string text;
    for (size_t at = 0; at < format.size(); ++at) {
        const size_t sizes =
            format[at] == '%' ? format.find_first_not_of("-+ #0123456789.", at + 1) : std::string::npos;
        const size_t end = format.find_first_not_of("hlzjt", sizes);
        if (end == std::string::npos || sizes - at > longest_flags) {
            text += format[at];
            continue;
        }
        const std::string flags = format.substr(at, sizes - at);
        const char letter = format[end];
        const bool is_long = end > sizes && format[sizes] != 'h';
        if (std::string_view("diuxXoc").find(letter) != std::string_view::npos) {
            text += is_long && letter != 'c' ? converted(flags + "ll" + letter, next(0LL))
                                             : converted(flags + letter, next(0));
        } else if (std::string_view("fFeEgGaA").find(letter) != std::string_view::npos) {
            text += converted(flags + letter, next(0.0));
        } else if (letter == 's') {
            text += converted(flags + letter, text_at(block, warp, next(Bits{}), site).c_str());
        } else if (letter == 'p') {
            text += converted("%#llx", next(0LL));
        } else {
            text += letter;
        }
        at = end;
    }
    return text;
}

Message name_first(const Block& block, const Warp& warp) {
    return block.in_this_block(say("thread {0}", warp.own_thread(first_lane(warp.active))));
}

}  // namespace

void run(Block& block, Warp& warp, const Printf& print) {
    for_each_thread(warp, [&] {
        if (block.printed.size() > most_printed_lines) {
            return;
        }
        const int lane = first_lane(warp.active);
        const std::string format =
            text_at(block, warp, block.value(warp, print.format).lanes[lane], print.site);
        std::string text =
            formatted(block, warp, format, block.value(warp, print.arguments).lanes[lane], print.site);
        text.resize(text.size() - (text.ends_with('\n') ? 1 : 0));
        block.printed.push_back(std::move(text));
    });
}

void run(Block& block, Warp& warp, const FailAssertion& failure) {
    const Bits address = block.value(warp, failure.text).lanes[first_lane(warp.active)];
    refuse(Code::assertion, block.current(warp).span,
           thread::failed_assertion(name_first(block, warp), text_at(block, warp, address, failure.site)));
}

void run(Block& block, Warp& warp, const Trap& /*trap*/) {
    refuse(Code::assertion, block.current(warp).span,
           say("The kernel stops itself: {0} reaches a `trap`.", name_first(block, warp)));
}

}  // namespace warpglass::flat
