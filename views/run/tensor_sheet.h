// One tensor of a run, laid out in rows and columns, with what the judgement says of each element.
#pragma once

#include <QCoreApplication>
#include <QString>

#include <memory>
#include <optional>
#include <vector>

#include "core/run/run.h"

namespace warpglass::views {

// The last axis gives the columns and all others the rows; a vector is wrapped.
class TensorSheet {
    Q_DECLARE_TR_FUNCTIONS(TensorSheet)

public:
    TensorSheet(std::shared_ptr<const RunReport> run, size_t tensor);

    // That against the user's formula, where it finds fault.
    static const Judgement& shownJudgement(const RunReport& run);

    // The tensor with the most wrong values, else the first that is judged, else the last.
    static size_t mostTelling(const RunReport& run);

    const Tensor& tensor() const { return run_->tensors[index_]; }
    QString name() const;
    int64_t size() const { return size_; }
    int64_t columns() const { return columns_; }
    int64_t rows() const { return ceil_div(size_, columns_); }

    bool isJudged() const { return judgement_ != nullptr; }
    ElementVerdict verdict(int64_t element) const;
    bool wasRun(int64_t element) const;       // false outside the blocks of a sample
    bool isUnwritten(int64_t element) const;  // in a simulated run that warns of such elements
    double value(int64_t element) const { return value_of(tensor(), element); }
    double error(int64_t element) const;
    std::optional<Writer> writer(int64_t element) const;

    // Of the finite values; in a large tensor, of a spread of them. Even about 0 if any is negative.
    double lowest() const { return lowest_; }
    double highest() const { return highest_; }
    double largestError() const;

    // Ascending; of very many, the first hundred thousand.
    const std::vector<int64_t>& wrongElements() const { return wrong_; }

    QString valueText(int64_t element, int digits) const;
    QString expectedText(int64_t element, int digits) const;
    QString describe(int64_t element) const;
    QString overview() const;

private:
    void findRange();

    std::shared_ptr<const RunReport> run_;
    size_t index_;
    const TensorJudgement* judgement_ = nullptr;
    bool showsUnwritten_ = false;
    int64_t size_;
    int64_t columns_ = 1;
    double lowest_ = 0;
    double highest_ = 0;
    std::vector<int64_t> wrong_;
};

}  // namespace warpglass::views
