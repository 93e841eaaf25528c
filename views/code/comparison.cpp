#include "views/code/comparison.h"

#include <QCoreApplication>

#include <algorithm>

#include "core/formula/error_pattern.h"
#include "core/formula/tolerance.h"
#include "core/run/tensor_roles.h"
#include "views/code/footprint.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

class Comparison {
    Q_DECLARE_TR_FUNCTIONS(Comparison)
};

using Values = std::vector<std::pair<QString, QString>>;

// Only a time that belongs to a right answer is worth comparing.
const Timing* timingOf(const Outcome& outcome) {
    const bool timed =
        outcome.run && outcome.run->ok() && outcome.run->timing && outcome.run->timing->seconds > 0;
    return timed ? &*outcome.run->timing : nullptr;
}

Values measuredValues(const Side& side) {
    const std::vector<Footprint> footprints = footprintsOf(*side.outcome.report, side.cubin.get());
    const Footprint first = footprints.empty() ? Footprint() : footprints.front();
    const std::optional<KernelResources>& used = first.assembled;
    const Timing* timing = timingOf(side.outcome);
    const bool hasRate = timing != nullptr && timing->flops > 0;
    return {
        {Comparison::tr("Time"), timing != nullptr ? secondsText(timing->seconds) : ""},
        {"TFLOP/s", hasRate ? QString::number(timing->flops / timing->seconds / 1e12, 'f', 1) : ""},
        {Comparison::tr("Verdict"),
         side.outcome.run ? toText(name_of(side.outcome.run->judgement.verdict)) : ""},
        {Comparison::tr("Threads"), footprints.empty() ? "" : QString::number(first.threads)},
        {Comparison::tr("Shared memory"), footprints.empty() ? "" : bytesText(first.sharedBytes)},
        {Comparison::tr("Registers"), used ? QString::number(used->registers) : ""},
        {Comparison::tr("Spills"), used ? bytesText(used->spill_bytes) : ""},
        {Comparison::tr("Occupancy"), used ? percentText(used->occupancy) : ""},
    };
}

std::vector<ComparedValue> changedParameters(const Report& pinned, const Report& current) {
    std::vector<ComparedValue> values;
    for (const Parameter& parameter : pinned.parameters) {
        values.push_back({toText(parameter.name), toText(parameter.value), {}});
    }
    for (const Parameter& parameter : current.parameters) {
        const QString name = toText(parameter.name);
        const auto known = std::find_if(values.begin(), values.end(),
                                        [&name](const ComparedValue& value) { return value.title == name; });
        (known != values.end() ? *known : values.emplace_back(ComparedValue{name})).current =
            toText(parameter.value);
    }
    std::erase_if(values, [](const ComparedValue& value) { return value.pinned == value.current; });
    return values;
}

}  // namespace

std::vector<ComparedValue> compareValues(const Side& pinned, const Side& current) {
    const Report& before = *pinned.outcome.report;
    const Report& after = *current.outcome.report;
    std::vector<ComparedValue> values;
    if (before.kernel != after.kernel) {
        values.push_back({Comparison::tr("Kernel"), toText(before.kernel), toText(after.kernel)});
    }
    values.push_back({Comparison::tr("Target"), toText(name_of(before.arch)), toText(name_of(after.arch))});
    const std::vector<ComparedValue> parameters = changedParameters(before, after);
    values.insert(values.end(), parameters.begin(), parameters.end());

    const Values left = measuredValues(pinned);
    const Values right = measuredValues(current);
    for (size_t index = 0; index < left.size(); ++index) {
        if (!left[index].second.isEmpty() || !right[index].second.isEmpty()) {
            values.push_back({left[index].first, left[index].second, right[index].second});
        }
    }
    return values;
}

QString compareTimes(const Outcome& pinned, const Outcome& current) {
    if (pinned.report == current.report) {
        return Comparison::tr("Now edit the kernel, or change the target or a parameter.");
    }
    const Timing* before = timingOf(pinned);
    const Timing* after = timingOf(current);
    if (before == nullptr) {
        return Comparison::tr("To compare times, run on a GPU before pinning.");
    }
    if (after == nullptr) {
        return Comparison::tr("Run the current compile on a GPU to compare times.");
    }
    const QString ratio = QString::number(after->seconds / before->seconds, 'f', 2);
    if (pinned.run->device != current.run->device) {
        return Comparison::tr("The current compile takes %1× the pinned time, but on another GPU.")
            .arg(ratio);
    }
    return Comparison::tr("The current compile takes %1× the pinned time.").arg(ratio);
}

QString compareResults(const Outcome& pinned, const Outcome& current) {
    const auto isWhole = [](const Outcome& outcome) {
        return outcome.run && !outcome.run->tensors.empty() &&
               outcome.run->blocks_computed == outcome.run->blocks;
    };
    if (!isWhole(pinned) || !isWhole(current)) {
        return Comparison::tr("To compare results, run every block of both.");
    }
    const RunReport& before = *pinned.run;
    const RunReport& after = *current.run;
    const std::vector<size_t> written = written_tensors(current.report->program.value());
    QStringList lines;
    for (size_t index = 0; index < after.tensors.size(); ++index) {
        const Tensor& tensor = after.tensors[index];
        const QString name = toText(after.tensor_names[index]);
        const size_t other =
            std::ranges::find(before.tensor_names, after.tensor_names[index]) - before.tensor_names.begin();
        if (other == before.tensors.size() || before.tensors[other].shape != tensor.shape) {
            lines << Comparison::tr("The pinned run has no %1 of this shape.").arg(name);
        } else if (std::ranges::count(written, index) == 0) {
            if (before.tensors[other].bytes != tensor.bytes) {
                lines << Comparison::tr("The input %1 is not the same.").arg(name);
            }
        } else {
            TensorJudgement judged = formula::compare(tensor, before.tensors[other], {.tolerance = 0});
            judged.tensor = index;
            lines << (judged.wrong == 0 ? Comparison::tr("%1 is the same.").arg(name)
                                        : Comparison::tr("%1 differs in %2 of %3 values, by up to %4. %5")
                                              .arg(name)
                                              .arg(judged.wrong)
                                              .arg(judged.judged)
                                              .arg(judged.largest_error, 0, 'g', 3)
                                              .arg(toText(formula::describe_pattern(after, judged))));
        }
    }
    return lines.join('\n');
}

Listing pathListing(const Report& report) {
    Listing listing;
    for (const PathStep& step : report.path) {
        const QString variant = step.variant.empty() ? "" : "  (" + toText(step.variant) + ')';
        listing.rows.push_back({toText(step.operation + ' ' + step.operands) + variant, step.span.line});
        for (const std::string& instruction : step.instructions) {
            listing.rows.push_back({"  " + toText(instruction), step.span.line});
        }
    }
    return listing;
}

}  // namespace warpglass::views
