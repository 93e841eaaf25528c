// A layout as the T.Fragment or T.Layout that T.annotate_layout takes.
#include <fmt/core.h>

#include <algorithm>

#include "core/inspect/layouts/digits.h"
#include "core/inspect/layouts/notations.h"

namespace warpglass::layouts {
namespace {

std::string index_name(size_t axis) {
    return {static_cast<char>('i' + axis)};
}

std::string index_names(const Shape& shape) {
    std::vector<std::string> names;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        names.push_back(index_name(axis));
    }
    return join(names);
}

std::string python_tuple(const Shape& shape) {
    return "(" + numbers_text(shape) + (shape.size() == 1 ? ",)" : ")");
}

class Sum {
public:
    // The index is below `count`.
    void add(std::string index, int64_t count, const Mode& mode) {
        if (mode.unit >= count) {
            return;
        }
        index += mode.unit > 1 ? fmt::format(" // {}", mode.unit) : "";
        index += mode.unit * mode.extent < count ? fmt::format(" % {}", mode.extent) : "";
        index += mode.stride != 1 ? fmt::format(" * {}", mode.stride) : "";
        terms_.emplace_back(mode.stride, std::move(index));
    }

    std::string text() {
        std::ranges::sort(terms_, std::greater());
        std::vector<std::string> texts;
        for (const auto& [stride, text] : terms_) {
            texts.push_back(text);
        }
        return texts.empty() ? "0" : join(texts, " + ");
    }

private:
    std::vector<std::pair<int64_t, std::string>> terms_;
};

int64_t replicas_in(const std::vector<Digit>& digits) {
    int64_t count = 1;
    for (const Digit& digit : digits) {
        count *= digit.axis == Digit::replica ? digit.extent : 1;
    }
    return count;
}

std::string number_text(const std::vector<Digit>& digits, const Shape& shape) {
    Sum sum;
    int64_t place = 1;
    int64_t replicas = 1;
    for (const Digit& digit : digits) {
        if (digit.axis == Digit::replica) {
            sum.add("rep", replicas_in(digits), {digit.extent, replicas, place});
            replicas *= digit.extent;
        } else {
            sum.add(index_name(digit.axis), shape[digit.axis], {digit.extent, digit.stride, place});
        }
        place *= digit.extent;
    }
    return sum.text();
}

std::string fragment_text(const RegisterLayout& layout) {
    if (replicas_in(layout.slots) > 1) {
        refuse(Code::usage, {}, say("In a `T.Fragment`, a thread cannot hold one element twice."));
    }
    const int64_t replicas = replicas_in(layout.threads);
    return fmt::format("T.Fragment({}, forward_fn=lambda {}{}: ({}, {}){})", python_tuple(layout.shape),
                       index_names(layout.shape), replicas > 1 ? ", rep" : "",
                       number_text(layout.threads, layout.shape), number_text(layout.slots, layout.shape),
                       replicas > 1 ? fmt::format(", replicate={}", replicas) : "");
}

std::string offset_text(const MemoryDigits& digits, const Shape& shape) {
    Sum sum;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        for (const Mode& mode : digits.axes[axis]) {
            sum.add(index_name(axis), shape[axis], mode);
        }
    }
    const auto [bits, base, shift] = digits.swizzle;
    return bits == 0 ? sum.text()
                     : fmt::format("({0}) ^ (({0}) // {1} % {2} * {3})", sum.text(), 1 << (base + shift),
                                   1 << bits, 1 << base);
}

}  // namespace

std::string tilelang_text(const BufferView& view) {
    const Shape& shape = view.window.extents;
    if (view.in_registers()) {
        if (const std::optional<RegisterLayout> layout = register_digits(view)) {
            return fragment_text(*layout);
        }
    } else if (const std::optional<MemoryDigits> digits = memory_digits(view)) {
        return fmt::format("T.Layout({}, lambda {}: {})", python_tuple(shape), index_names(shape),
                           offset_text(*digits, shape));
    }
    refuse_strides("TileLang");
}

}  // namespace warpglass::layouts
