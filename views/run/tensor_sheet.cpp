#include "views/run/tensor_sheet.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "views/run/run_summary.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

constexpr int64_t mostListed = 100'000;
constexpr int64_t narrowestWrap = 16;

QString elementText(const Tensor& tensor, int64_t element, int digits) {
    if (is_float(tensor.dtype)) {
        return numberText(value_of(tensor, element), digits);
    }
    const Bits bits = element_of(tensor, element);
    return tensor.dtype == DType::uint64 ? QString::number(bits)
                                         : QString::number(static_cast<int64_t>(bits));
}

}  // namespace

TensorSheet::TensorSheet(std::shared_ptr<const RunReport> run, size_t tensor)
    : run_(std::move(run)), index_(tensor), size_(element_count(run_->tensors.at(tensor).shape)) {
    const Shape& shape = this->tensor().shape;
    columns_ = shape.empty() ? 1 : std::max<int64_t>(1, shape.back());
    if (columns_ == size_ || columns_ == 1) {
        for (columns_ = narrowestWrap; 2 * columns_ * columns_ < 4 * size_;) {
            columns_ *= 2;
        }
        columns_ = std::clamp<int64_t>(size_, 1, columns_);
    }
    for (const TensorJudgement& judged : shownJudgement(*run_).tensors) {
        judgement_ = judged.tensor == tensor ? &judged : judgement_;
    }
    const int64_t listed = judgement_ == nullptr ? 0 : std::min(judgement_->wrong, mostListed);
    for (int64_t element = 0; element < size_ && std::ssize(wrong_) < listed; ++element) {
        if (verdict(element) == ElementVerdict::wrong) {
            wrong_.push_back(element);
        }
    }
    showsUnwritten_ = tensor < run_->writers.size() && !run_->writers[tensor].empty() &&
                      std::ranges::count(run_->diagnostics, Code::unwritten, &Diagnostic::code) > 0;
    findRange();
}

void TensorSheet::findRange() {
    lowest_ = std::numeric_limits<double>::infinity();
    highest_ = -lowest_;
    const int64_t step = (size_ / mostListed) | 1;  // odd, so that it does not keep to a few columns
    for (int64_t element = 0; element < size_; element += step) {
        if (wasRun(element) && std::isfinite(value(element))) {
            lowest_ = std::min(lowest_, value(element));
            highest_ = std::max(highest_, value(element));
        }
    }
    if (lowest_ > highest_) {
        lowest_ = highest_ = 0;
    } else if (lowest_ < 0) {
        highest_ = std::max(highest_, -lowest_);
        lowest_ = -highest_;
    }
}

const Judgement& TensorSheet::shownJudgement(const RunReport& run) {
    return run.expected && run.expected->verdict == Verdict::mismatch ? *run.expected : run.judgement;
}

size_t TensorSheet::mostTelling(const RunReport& run) {
    const std::vector<TensorJudgement>& judged = shownJudgement(run).tensors;
    return judged.empty() ? run.tensors.size() - 1
                          : std::ranges::max_element(judged, {}, &TensorJudgement::wrong)->tensor;
}

QString TensorSheet::name() const {
    return toText(run_->tensor_names.at(index_));
}

ElementVerdict TensorSheet::verdict(int64_t element) const {
    return judgement_ == nullptr ? ElementVerdict::not_judged : judgement_->elements[element];
}

bool TensorSheet::wasRun(int64_t element) const {
    return judgement_ == nullptr || run_->blocks_computed == run_->blocks ||
           verdict(element) != ElementVerdict::not_judged;
}

bool TensorSheet::isUnwritten(int64_t element) const {
    return showsUnwritten_ && run_->blocks_run == run_->blocks && !writer(element);
}

double TensorSheet::error(int64_t element) const {
    const double apart = std::fabs(value(element) - value_of(judgement_->expected, element));
    return std::isnan(apart) ? 0 : apart;
}

double TensorSheet::largestError() const {
    return judgement_ == nullptr ? 0 : judgement_->largest_error;
}

std::optional<Writer> TensorSheet::writer(int64_t element) const {
    if (index_ >= run_->writers.size() || run_->writers[index_].empty() ||
        run_->writers[index_][element].block < 0) {
        return std::nullopt;
    }
    return run_->writers[index_][element];
}

QString TensorSheet::valueText(int64_t element, int digits) const {
    return elementText(tensor(), element, digits);
}

QString TensorSheet::expectedText(int64_t element, int digits) const {
    return elementText(judgement_->expected, element, digits);
}

QString TensorSheet::describe(int64_t element) const {
    QStringList coordinates;
    for (const int64_t coordinate : unflatten(element, tensor().shape)) {
        coordinates << QString::number(coordinate);
    }
    const QString place = name() + "[" + coordinates.join(", ") + "]";
    if (!wasRun(element)) {
        return (run_->provisional ? tr("%1 is not computed yet") : tr("%1 is outside the sampled blocks"))
            .arg(place);
    }
    constexpr int digits = 7;
    QStringList parts{place + " = " + valueText(element, digits)};
    if (verdict(element) == ElementVerdict::wrong) {
        parts << tr("should be %1").arg(expectedText(element, digits));
    } else if (verdict(element) == ElementVerdict::agrees && error(element) > 0) {
        parts << tr("error %1").arg(numberText(error(element), 2));
    }
    if (const std::optional<Writer> last = writer(element)) {
        parts << tr("thread %1 of block %2").arg(last->thread).arg(last->block);
    } else if (index_ < run_->writers.size() && !run_->writers[index_].empty()) {
        parts << tr("never written");
    } else if (verdict(element) == ElementVerdict::wrong && run_->on != Place::sim) {
        parts << tr("simulate to see its thread");
    }
    return parts.join(" · ");
}

QString TensorSheet::overview() const {
    if (!wrong_.empty() && !judgement_->pattern.id.empty()) {
        return toText(judgement_->pattern);
    }
    if (!wrong_.empty() && storage_bits(tensor().dtype) == 4) {
        return tr("%1 of %2 nibbles were lost; click one for its thread")
            .arg(countText(judgement_->wrong), countText(size_));
    }
    if (!wrong_.empty()) {
        return tr("%1 of %2 values are wrong; click one for its thread")
            .arg(countText(judgement_->wrong), countText(size_));
    }
    QStringList extents;
    for (const int64_t extent : tensor().shape) {
        extents << QString::number(extent);
    }
    const QString type = extents.join(" × ") + " " + toText(name_of(tensor().dtype));
    if (judgement_ != nullptr && run_->provisional) {
        return tr("%1 · the first blocks").arg(type);
    }
    const bool sampled = judgement_ != nullptr && run_->judgement.blocks_judged < run_->blocks;
    return sampled ? tr("%1 · judged on sampled blocks").arg(type) : type;
}

}  // namespace warpglass::views
