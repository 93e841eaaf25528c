#include "views/run/run_summary.h"

#include <QLocale>

#include <algorithm>
#include <cmath>

#include "views/session/text.h"

namespace warpglass::views {
namespace {

bool matchesSource(const RunReport& run) {
    return run.judgement.verdict == Verdict::exact || run.judgement.verdict == Verdict::within_tolerance;
}

}  // namespace

QString numberText(double value, int digits) {
    // Whole numbers read better than exponents, while they are as short.
    const int whole =
        std::fabs(value) < 1e5 ? static_cast<int>(QString::number(std::fabs(value), 'f', 0).size()) : 0;
    return QString::number(value, 'g', std::max(digits, whole))
        .replace("e-0", "e-")
        .replace("e+0", "e")
        .replace("e+", "e");
}

QString countText(int64_t count) {
    return QLocale(QLocale::English).toString(static_cast<qlonglong>(count));
}

RunSummary::RunSummary(const RunReport& run, bool namesVariants, bool isForeign) {
    describeVerdict(run);
    if (isForeign && run.ok()) {
        const bool isChecked = run.on != Place::gpu;
        tone = isChecked || run.expected ? Tone::Good : Tone::Unsure;
        title = run.expected ? tr("Matches your formula")
                : isChecked  ? tr("No race, deadlock or overrun")
                             : tr("Not judged");
        detail = run.expected ? toText(run.expected->reason)
                              : tr("To check its values, choose a file or a function under Inputs.");
    }
    describePlace(run, namesVariants);
    hasTensors = !run.tensors.empty() && (tone != Tone::Bad || !run.judgement.tensors.empty());
    if (tone != Tone::Bad) {
        addAgreement(run);
    }
    if (run.timing) {
        addTiming(*run.timing);
    }
}

void RunSummary::describeVerdict(const RunReport& run) {
    const auto fault = std::ranges::find(run.diagnostics, Severity::error, &Diagnostic::severity);
    if (fault != run.diagnostics.end()) {
        tone = Tone::Bad;
        detail = toText(fault->message);
        line = fault->span.line;
        switch (fault->code) {
        case Code::mismatch:
            title = tr("Does not match the source");
            break;
        case Code::unexpected:
            title = tr("Matches the source, but not your formula");
            if (!matchesSource(run)) {
                title = tr("Does not match your formula");
            }
            break;
        case Code::race:
            title = run.judgement.verdict == Verdict::mismatch ? tr("A race has damaged the result")
                                                               : tr("Threads race");
            break;
        case Code::deadlock:
        case Code::timeout:
            title = tr("The kernel does not end");
            break;
        default:
            title = run.tensors.empty() && run.blocks_run == 0 ? tr("The run could not start")
                                                               : tr("The run met a fault");
        }
        if (matchesSource(run) && (fault->code == Code::usage || fault->code == Code::missing_tool)) {
            title = tr("Matches the source; your formula gave no result");
        }
        return;
    }
    const Verdict verdict = run.judgement.verdict;
    const bool agrees = matchesSource(run);
    detail = toText(run.judgement.reason);
    if (run.provisional) {
        tone = Tone::Pending;
        title = agrees ? tr("The first blocks match; checking the rest")
                       : tr("No fault so far; checking the rest");
    } else if (run.is_clean() && run.expected) {
        tone = Tone::Good;
        title = tr("Matches the source and your formula");
        detail = toText(run.expected->reason);
    } else if (run.is_clean()) {
        tone = Tone::Good;
        title = verdict == Verdict::exact ? tr("Matches the source exactly")
                                          : tr("Matches the source, within rounding");
    } else if (agrees) {
        title = tr("Matches as far as it was checked");
    } else {
        title = verdict == Verdict::order_dependent ? tr("Atomics decide the result") : tr("Not judged");
    }
    // What is wrong with the kernel matters more than what was left out.
    const auto rank = [](const Diagnostic& found) {
        return std::pair(found.severity, found.code == Code::partial);
    };
    const auto warning = std::ranges::min_element(run.diagnostics, {}, rank);
    if (warning != run.diagnostics.end() && warning->severity == Severity::warning) {
        describeWarning(*warning);
    }
}

void RunSummary::describeWarning(const Diagnostic& warning) {
    detail = toText(warning.message);
    line = warning.span.line;
    switch (warning.code) {
    case Code::unwritten:
        title = tr("Some results are never written");
        break;
    case Code::not_a_number:
        title = tr("The kernel makes NaNs");
        break;
    case Code::overflow:
        title = tr("Signed arithmetic wraps");
        break;
    case Code::race:
        title = tr("Repeated indices would race");
        break;
    default:
        line = 0;
    }
}

void RunSummary::describePlace(const RunReport& run, bool namesVariants) {
    QStringList parts;
    if (run.on == Place::gpu) {
        parts << (run.device.empty() ? tr("GPU") : toText(run.device));
    } else {
        parts << (run.on == Place::sim ? tr("Simulator") : tr("Reference"));
    }
    const int64_t judged = run.judgement.blocks_judged;
    if (judged > 0 && judged < run.blocks) {
        parts << tr("%1 of %2 blocks judged").arg(countText(judged), countText(run.blocks));
    } else if (!run.tensors.empty()) {
        parts << (run.blocks == 1 ? tr("1 block") : tr("%1 blocks").arg(countText(run.blocks)));
    }
    if (const int64_t warnings =
            std::ranges::count(run.diagnostics, Severity::warning, &Diagnostic::severity);
        warnings > 1) {
        parts << tr("%1 warnings").arg(warnings);
    }
    if (tone == Tone::Unsure && line > 0) {
        parts << tr("line %1").arg(line);
    }
    if (namesVariants && !run.variants.empty()) {
        parts << tr("%1 variant").arg(toText(join(run.variants)));
    }
    place = parts.join(" · ");
}

void RunSummary::addAgreement(const RunReport& run) {
    const std::vector<TensorJudgement>& tensors = run.judgement.tensors;
    if (tensors.empty()) {
        return;
    }
    const TensorJudgement& worst = *std::ranges::max_element(tensors, {}, &TensorJudgement::largest_error);
    figures.push_back(
        {tr("Largest error"), numberText(worst.largest_error, 2),
         worst.largest_error > 0 ? tr("bound %1").arg(numberText(worst.bound, 2)) : tr("every bit matches"),
         tr("The bound is what rounding can explain at that element, derived from the dtypes and the "
            "operations that made it.")});
    if (run.timing) {
        return;
    }
    int64_t judged = 0;
    int64_t wrong = 0;
    for (const TensorJudgement& tensor : tensors) {
        judged += tensor.judged;
        wrong += tensor.wrong;
    }
    figures.push_back({tr("Wrong values"), countText(wrong), tr("of %1 judged").arg(countText(judged)), {}});
    if (run.expected && !run.expected->tensors.empty()) {
        const TensorJudgement& furthest =
            *std::ranges::max_element(run.expected->tensors, {}, &TensorJudgement::largest_error);
        figures.push_back(
            {tr("From your formula"), numberText(furthest.largest_error, 2),
             tr("allowed %1").arg(numberText(furthest.bound, 2)),
             tr("What is allowed is measured from the kernel's own roundings, unless you set a tolerance.")});
    } else if (run.on == Place::sim) {
        figures.push_back({tr("Speed"), "–", tr("needs a GPU"),
                           run.why_not_gpu ? toText(*run.why_not_gpu) : tr("Only a run on a GPU is timed.")});
    }
}

void RunSummary::addTiming(const Timing& timing) {
    figures.push_back({tr("Time"), secondsText(timing.seconds),
                       tr("spread %1%").arg(100 * timing.spread, 0, 'f', 1),
                       tr("The median of repeated runs, and the distance between their quartiles.")});
    const bool multiplies = timing.flops > 0;
    const double amount = multiplies ? timing.flops * 1e-12 : timing.bytes * 1e-9;
    const double peak = multiplies ? timing.peak_flops * 1e-12 : timing.peak_bytes_per_second * 1e-9;
    const QString unit = multiplies ? "TFLOP/s" : "GB/s";
    const auto rateText = [&](double seconds) {
        const double rate = amount / seconds;
        return rate >= 100 ? QString::number(rate, 'f', 0) : numberText(rate);
    };
    figures.push_back(
        {unit, rateText(timing.seconds),
         peak > 0 ? tr("%1% of peak").arg(100 * amount / timing.seconds / peak, 0, 'f', 0) : QString(),
         timing.baseline.empty() ? toText(timing.baseline_note) : QString()});
    if (!timing.baseline.empty()) {
        figures.push_back({tr("Beside %1").arg(toText(timing.baseline)),
                           QString::number(timing.baseline_seconds / timing.seconds, 'f', 2) + "×",
                           tr("its %1 %2").arg(rateText(timing.baseline_seconds), unit),
                           toText(timing.baseline_note)});
    }
}

}  // namespace warpglass::views
