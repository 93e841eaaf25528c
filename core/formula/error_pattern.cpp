#include "core/formula/error_pattern.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

namespace warpglass::formula {
namespace {

constexpr int64_t most_tried = 4096;  // of the wrong elements, for each explanation
constexpr int64_t longest_period = 256;
constexpr int64_t longest_shift = 8;

// Some wrong elements agree by chance, and some right ones are wrong by chance.
constexpr double nearly_all = 0.9;

class Errors {
public:
    Errors(const RunReport& run, const TensorJudgement& judged)
        : run_(run), judged_(judged), actual_(run.tensors[judged.tensor]), shape_(actual_.shape) {
        for (const int64_t extent : shape_) {
            counts_.emplace_back(extent);
        }
        const int64_t every = (judged.wrong / most_tried) | 1;
        for (int64_t element = 0, seen = 0; element < element_count(shape_); ++element) {
            if (judged.elements[element] != ElementVerdict::wrong) {
                continue;
            }
            for (int64_t axis = std::ssize(shape_), rest = element; axis-- > 0; rest /= shape_[axis]) {
                ++counts_[axis][rest % shape_[axis]];
            }
            if (seen++ % every == 0) {
                tried_.push_back(element);
            }
        }
    }

    Message place() const {
        if (judged_.wrong == 1) {
            return say("No other is wrong.");
        }
        if (const std::optional<Message> half = half_of_bytes()) {
            return *half;
        }
        std::optional<Message> where;
        for (size_t axis = 0; axis < shape_.size(); ++axis) {
            if (const std::optional<Message> part = along(axis)) {
                where = where ? say("{0}, and in {1}", *where, *part) : *part;
            }
        }
        where = where ? where : ragged_edges();
        const std::optional<int64_t> block = only_block();
        if (where) {
            return block ? say("They lie in {0}, and block {1} wrote them all.", *where, *block)
                         : say("They lie in {0}.", *where);
        }
        return 2 * judged_.wrong > judged_.judged ? say("They lie all over it.") : say("They are scattered.");
    }

    std::optional<Message> values() const {
        if (mostly([&](int64_t element) { return !std::isfinite(got(element)); })) {
            return say("They are NaN or infinite.");
        }
        if (mostly([&](int64_t element) { return got(element) == 0; })) {
            return say("They are zero, as if never written.");
        }
        if (judged_.wrong < 4) {
            return std::nullopt;
        }
        const std::optional<Message> moved = movement();
        return moved ? moved : arithmetic();
    }

private:
    double got(int64_t element) const { return value_of(actual_, element); }
    double wanted(int64_t element) const { return value_of(judged_.expected, element); }

    bool mostly(const std::function<bool(int64_t)>& holds) const {
        return static_cast<double>(std::ranges::count_if(tried_, holds)) >=
               nearly_all * static_cast<double>(tried_.size());
    }

    // It must explain an element far better than the expected value does.
    bool is_explained_by(const std::function<double(int64_t)>& guess, double closeness = 10) const {
        return mostly([&](int64_t element) {
            return std::fabs(got(element) - guess(element)) <=
                   std::fabs(got(element) - wanted(element)) / closeness;
        });
    }

    bool comes_from(const std::function<int64_t(int64_t)>& source) const {
        return is_explained_by([&](int64_t element) {
            const int64_t other = source(element);
            return other >= 0 && other < element_count(shape_) ? wanted(other) : NAN;
        });
    }

    std::optional<Message> movement() const {
        const int64_t columns = shape_.back();
        const int64_t rows = shape_.size() > 1 ? shape_[shape_.size() - 2] : 1;
        const auto transposed = [&](int64_t element) {
            const int64_t within = element % (rows * columns);
            return element - within + (within % rows * columns) + (within / rows);
        };
        if (rows > 1 && comes_from(transposed)) {
            return say("The last two axes are transposed.");
        }
        for (int64_t tile = 2; tile < std::min(rows, columns); tile *= 2) {
            if (comes_from([&](int64_t element) {
                    return element +
                           (((element % columns % tile) - (element / columns % rows % tile)) * (columns - 1));
                })) {
                return say("Each tile of {0} by {0} is transposed.", tile);
            }
        }
        if (comes_from([](int64_t element) { return element ^ 1; })) {
            return say("Neighbours have changed places.");
        }
        for (int64_t shift = -longest_shift; shift <= longest_shift; ++shift) {
            if (comes_from([&](int64_t element) { return element + shift; })) {
                return say("Each has the value that belongs {0} places along its row.", shift);
            }
            if (rows > 1 && comes_from([&](int64_t element) { return element + (shift * columns); })) {
                return say("Each has the value that belongs {0} rows further on.", shift);
            }
        }
        return std::nullopt;
    }

    double median(const std::function<double(int64_t)>& measure) const {
        std::vector<double> all;
        for (const int64_t element : tried_) {
            if (const double one = measure(element); std::isfinite(one)) {
                all.push_back(one);
            }
        }
        std::ranges::sort(all);
        return all.empty() ? NAN : all[all.size() / 2];
    }

    std::optional<Message> arithmetic() const {
        const double factor = median([&](int64_t element) { return got(element) / wanted(element); });
        if (is_explained_by([&](int64_t element) { return wanted(element) * factor; }, 4)) {
            return say("Each is {0} times what it should be.", factor);
        }
        const double offset = median([&](int64_t element) { return got(element) - wanted(element); });
        if (is_explained_by([&](int64_t element) { return wanted(element) + offset; })) {
            return say("Each is off by {0}.", offset);
        }
        const double share =
            median([&](int64_t element) { return std::fabs((got(element) / wanted(element)) - 1); });
        return std::isnan(share)
                   ? std::nullopt
                   : std::optional(say("Half are off by over {0}%.", fmt::format("{:.3g}", 100 * share)));
    }

    std::optional<Message> half_of_bytes() const {
        const auto changed = [&](int64_t element) {
            return (element_of(actual_, element) ^ element_of(judged_.expected, element)) & 0xff;
        };
        const bool packs = is_integer(actual_.dtype) && is_integer(judged_.expected.dtype) &&
                           storage_bits(actual_.dtype) == 8 && judged_.wrong >= 8;
        const auto only = [&](Bits mask, int64_t parity) {
            return std::ranges::all_of(tried_, [&](int64_t element) {
                return packs
                           ? (changed(element) & ~mask) == 0
                           : storage_bits(actual_.dtype) == 4 && judged_.wrong >= 8 && element % 2 == parity;
            });
        };
        if (only(0x0f, 0)) {
            return say("Only every second nibble is wrong: the low one of a byte.");
        }
        return only(0xf0, 1)
                   ? std::optional(say("Only every second nibble is wrong: the high one of a byte."))
                   : std::nullopt;
    }

    Message named(size_t axis, const Message& indices) const {
        if (axis + 1 == shape_.size()) {
            return axis == 0 ? say("elements {0}", indices) : say("columns {0}", indices);
        }
        return axis + 2 == shape_.size() ? say("rows {0}", indices)
                                         : say("{0} along axis {1}", indices, axis);
    }

    // Nothing where they lie all along it, or in no order.
    std::optional<Message> along(size_t axis) const {
        std::vector<int64_t> hit;
        for (int64_t index = 0; index < shape_[axis]; ++index) {
            if (counts_[axis][index] > 0) {
                hit.push_back(index);
            }
        }
        for (int64_t period = 2; period <= longest_period && 2 * period <= hit.back() - hit.front() + 1;
             ++period) {
            std::set<int64_t> residues;
            for (size_t at = 0; at < hit.size() && 2 * std::ssize(residues) <= period; ++at) {
                residues.insert(hit[at] % period);
            }
            const int64_t first = *residues.begin();
            const int64_t last = *residues.rbegin();
            if (2 * std::ssize(residues) <= period && last - first + 1 == std::ssize(residues) &&
                2 * std::ssize(hit) * period > std::ssize(residues) * shape_[axis]) {
                return named(axis, say("{0} of every {1}", range_of(first, last), period));
            }
        }
        const int64_t spanned = hit.back() - hit.front() + 1;
        const bool is_dense = 2 * std::ssize(hit) > spanned;
        const bool leaves_out = shape_[axis] - spanned > 0 && judged_.wrong / spanned >= 4;
        if (!is_dense || !(leaves_out || 2 * spanned <= shape_[axis])) {
            return std::nullopt;
        }
        const Message range = range_of(hit.front(), hit.back());
        return named(axis, hit.back() + 1 == shape_[axis] ? say("{0}, the last {1}", range, spanned) : range);
    }

    static Message range_of(int64_t first, int64_t last) {
        return first == last ? to_argument(first) : say("{0} to {1}", first, last);
    }

    // The index from which most elements are wrong.
    int64_t edge_of(size_t axis) const {
        int64_t edge = shape_[axis];
        while (edge > 0 && 2 * counts_[axis][edge - 1] > element_count(shape_) / shape_[axis]) {
            --edge;
        }
        return edge;
    }

    std::optional<Message> ragged_edges() const {
        if (shape_.size() < 2) {
            return std::nullopt;
        }
        const int64_t columns = shape_.back();
        const int64_t rows = shape_[shape_.size() - 2];
        const int64_t row = edge_of(shape_.size() - 2);
        const int64_t column = edge_of(shape_.size() - 1);
        const auto is_at_an_edge = [&](int64_t element) {
            return element / columns % rows >= row || element % columns >= column;
        };
        if (row == 0 || column == 0 || !std::ranges::all_of(tried_, is_at_an_edge)) {
            return std::nullopt;
        }
        return say("the last {0} rows and the last {1} columns", rows - row, columns - column);
    }

    std::optional<int64_t> only_block() const {
        if (run_.blocks < 2 || judged_.tensor >= run_.writers.size() ||
            run_.writers[judged_.tensor].empty()) {
            return std::nullopt;
        }
        const std::vector<Writer>& writers = run_.writers[judged_.tensor];
        const int64_t block = writers[tried_.front()].block;
        return block >= 0 && std::ranges::all_of(
                                 tried_, [&](int64_t element) { return writers[element].block == block; })
                   ? std::optional(block)
                   : std::nullopt;
    }

    const RunReport& run_;
    const TensorJudgement& judged_;
    const Tensor& actual_;
    const Shape& shape_;
    std::vector<std::vector<int64_t>> counts_;  // of wrong elements, at each index of each axis
    std::vector<int64_t> tried_;
};

}  // namespace

Message describe_pattern(const RunReport& run, const TensorJudgement& judged) {
    const Errors errors(run, judged);
    const std::optional<Message> values = judged.wrong > 1 ? errors.values() : std::nullopt;
    return values ? say("{0} {1}", errors.place(), *values) : errors.place();
}

}  // namespace warpglass::formula
