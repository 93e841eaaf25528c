#include "core/formula/tolerance.h"

#include <algorithm>
#include <cmath>

#include "core/sim/reference/rounding.h"

namespace warpglass::formula {
namespace {

using reference::spacing_at;

constexpr int64_t window = 32;

// What no dither shows of float32: the rounding of constants, the error of maths functions, and a formula's
// long sums.
constexpr double float32_noise = 0x1p-19;

// Sums of squares over some elements.
struct Energy {
    float values = 0;
    float noise = 0;
    float count = 0;

    void add(double value, double error) {
        values += static_cast<float>(value * value);
        noise += static_cast<float>(error * error);
        ++count;
    }
    double spread() const { return count == 0 ? 0 : std::sqrt(values / count); }

    // Of a value like these, or as large as this one.
    double noise_at(double value) const {
        const double usual = count == 0 ? 0 : std::sqrt(noise / count);
        return values > 0 ? usual * std::max(1.0, std::fabs(value) / spread()) : usual;
    }
};

// Rows and columns have scales of their own, so an element's noise is that of its neighbours along each.
class Noise {
public:
    Noise(const Tensor& actual, const Circumstances& circumstances)
        : actual_(actual),
          dither_(circumstances.dither),
          wrote_(circumstances.dither_wrote),
          size_(dither_ == nullptr ? 0 : element_count(actual.shape)),
          columns_(actual.shape.empty() || actual.shape.back() < window / 4 ? std::max<int64_t>(size_, 1)
                                                                            : actual.shape.back()),
          along_rows_(size_ / columns_ * ceil_div(columns_, window)),
          along_columns_(size_ > columns_ ? ceil_div(size_ / columns_, window) * columns_ : 0) {
        for (int64_t element = 0; element < size_; ++element) {
            if (const double value = value_of(actual, element);
                is_measured(element) && std::isfinite(value)) {
                unit_ = std::max(unit_, std::fabs(value));
            }
        }
        for (int64_t element = 0; element < size_; ++element) {
            const double value = value_of(actual, element) / unit_;
            const double error = own(element) / unit_;
            if (is_measured(element) && std::isfinite(value)) {
                along_rows_[row_window(element)].add(value, error);
                if (!along_columns_.empty()) {
                    along_columns_[column_window(element)].add(value, error);
                }
                squares_ += value * value;
                noise_squares_ += error * error;
                ++measured_;
            }
        }
    }

    bool any() const { return noise_squares_ > 0; }
    bool is_measured(int64_t element) const {
        return dither_ != nullptr && (wrote_ == nullptr || (*wrote_)[element]);
    }

    double spread_at(int64_t element) const {
        return is_measured(element) ? unit_ * along_rows_[row_window(element)].spread() : 0;
    }

    double own(int64_t element) const {
        const double error =
            is_measured(element) ? value_of(*dither_, element) - value_of(actual_, element) : 0;
        return std::isfinite(error) ? std::fabs(error) : 0;
    }

    // A standard deviation, with `share` of its neighbours' size added for the formula's own roundings.
    double at(int64_t element, double share) const {
        if (!any()) {
            return 0;
        }
        const double value = value_of(actual_, element) / unit_;
        Energy row = along_rows_[row_window(element)];
        if (!is_measured(element)) {
            row = unmeasured(element);
        }
        const Energy column = along_columns_.empty() ? row : along_columns_[column_window(element)];
        return unit_ * std::hypot(std::max(row.noise_at(value), column.noise_at(value)),
                                  share * std::max(row.spread(), std::fabs(value)));
    }

private:
    int64_t row_window(int64_t element) const {
        return (element / columns_ * ceil_div(columns_, window)) + (element % columns_ / window);
    }
    int64_t column_window(int64_t element) const {
        return (element / columns_ / window * columns_) + (element % columns_);
    }

    // Outside a sample, noise is the same share of the values as inside.
    Energy unmeasured(int64_t element) const {
        if (const int64_t first = element - (element % columns_ % window); first != last_window_) {
            last_window_ = first;
            last_energy_ = {};
            for (int64_t other = first; other < std::min(size_, first + window); ++other) {
                const double value = value_of(actual_, other) / unit_;
                last_energy_.add(std::isfinite(value) ? value : 0, 0);
            }
            const double usual = squares_ / measured_ * last_energy_.count;
            last_energy_.noise = static_cast<float>(std::max<double>(last_energy_.values, usual) *
                                                    noise_squares_ / std::max(squares_, noise_squares_));
        }
        return last_energy_;
    }

    const Tensor& actual_;
    const Tensor* dither_;
    const std::vector<bool>* wrote_;
    int64_t size_;
    int64_t columns_;
    std::vector<Energy> along_rows_;
    std::vector<Energy> along_columns_;
    double unit_ = 0x1p-1000;  // the largest value, so that the squares fit floats
    double squares_ = 0;
    double noise_squares_ = 0;
    double measured_ = 0;
    mutable int64_t last_window_ = -1;
    mutable Energy last_energy_;
};

// NumPy has no bfloat16, so a file's dtype may be wider than that of the formula which filled it.
DType dtype_in_use(const Tensor& expected, DType own) {
    bool holds = is_float(own) && is_float(expected.dtype) && storage_bits(own) == 16;
    for (int64_t element = 0, count = element_count(expected.shape); holds && element < count; ++element) {
        const double value = value_of(expected, element);
        holds = std::isnan(value) || to_double(from_double(value, own), own) == value;
    }
    return holds && storage_bits(expected.dtype) > 16 ? own : expected.dtype;
}

double step_at(double value, DType dtype) {
    return is_float(dtype) ? spacing_at(value, dtype) : 1;
}

double distance(const Tensor& actual, const Tensor& expected, int64_t element) {
    if (!is_float(actual.dtype) && !is_float(expected.dtype)) {
        const Bits left = element_of(actual, element);
        const Bits right = element_of(expected, element);
        return std::max(left != right ? 1.0 : 0.0,
                        std::fabs(value_of(actual, element) - value_of(expected, element)));
    }
    const double left = value_of(actual, element);
    double right = value_of(expected, element);
    // It overflows or saturates as the kernel's dtype does.
    if (is_float(actual.dtype) && std::fabs(right) > largest_finite(actual.dtype)) {
        right = to_double(from_double(right, actual.dtype), actual.dtype);
    }
    if (left == right || (std::isnan(left) && std::isnan(right))) {
        return 0;
    }
    return std::isfinite(left - right) ? std::fabs(left - right) : INFINITY;
}

class Allowance {
public:
    Allowance(const Tensor& actual, const Tensor& expected, const Circumstances& circumstances)
        : dtype_(actual.dtype),
          formula_dtype_(dtype_in_use(expected, actual.dtype)),
          actual_(actual),
          other_dither_(circumstances.other_dither),
          tolerance_(circumstances.tolerance),
          noise_(actual, circumstances),
          // The largest of so many normal values, and a margin for a spread that few values have measured.
          deviations_(
              1 + std::sqrt(2 * std::log(std::max(64.0, static_cast<double>(element_count(actual.shape)))))) {
        if (is_float(formula_dtype_) && storage_bits(formula_dtype_) > 8) {
            share_ = reference::unit_roundoff(formula_dtype_);
            share_ = dtype_ == DType::float64 ? 8 * share_ : std::max(share_, float32_noise);
        }
    }

    double at(int64_t element, double wanted) const {
        if (!std::isfinite(wanted)) {
            return 0;
        }
        if (tolerance_) {
            return *tolerance_ * (1 + std::fabs(wanted));
        }
        if (!is_float(dtype_)) {
            return tie_at(element, wanted) + (is_float(formula_dtype_) ? 0.5 : 0);
        }
        if (storage_bits(dtype_) <= 8) {
            return tie_at(element, wanted) + (step_at(wanted, dtype_) / 2) +
                   (float32_noise * deviations_ * noise_.spread_at(element));
        }
        // The dither leaves float64 alone, where maths functions and the order of sums still differ.
        const double wide = dtype_ == DType::float64 ? 0x1p-42 * std::max(1.0, std::fabs(wanted)) : 0;
        const double last_rounding =
            std::max(step_at(wanted, dtype_), share_ > 0 ? step_at(wanted, formula_dtype_) : 0) / 2;
        return wide + last_rounding + noise_.own(element) + (deviations_ * noise_.at(element, share_));
    }

private:
    // How far a value moves if a near tie goes the other way. Outside a sample, any may be one.
    double tie_at(int64_t element, double wanted) const {
        if (other_dither_ == nullptr) {
            return 0;
        }
        return noise_.is_measured(element)
                   ? std::max(noise_.own(element), distance(actual_, *other_dither_, element))
                   : step_at(wanted, dtype_);
    }

    DType dtype_;
    DType formula_dtype_;
    const Tensor& actual_;
    const Tensor* other_dither_;
    std::optional<double> tolerance_;
    Noise noise_;
    double deviations_;
    double share_ = 0;
};

}  // namespace

TensorJudgement compare(const Tensor& actual, Tensor expected, const Circumstances& circumstances) {
    const int64_t count = element_count(actual.shape);
    const Allowance allowance(actual, expected, circumstances);
    TensorJudgement judged{.elements = ElementVerdicts::none_judged(count)};
    for (int64_t element = 0; element < count; ++element) {
        if (circumstances.computed != nullptr &&
            (*circumstances.computed)[element] == ElementVerdict::not_judged) {
            continue;
        }
        const double error = distance(actual, expected, element);
        const double wanted = value_of(expected, element);
        const double allowed = error == 0 ? 0 : allowance.at(element, wanted);
        ++judged.judged;
        judged.elements.set(element, error > allowed ? ElementVerdict::wrong : ElementVerdict::agrees);
        judged.wrong += error > allowed ? 1 : 0;
        if (error > judged.largest_error && std::isfinite(error)) {
            judged.largest_error = error;
            judged.bound = allowed;
            judged.largest_error_at = element;
        }
    }
    judged.expected = std::move(expected);
    judged.expected.shape = actual.shape;
    return judged;
}

}  // namespace warpglass::formula
