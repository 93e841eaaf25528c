// A run in a few words and figures.
#pragma once

#include <QCoreApplication>
#include <QString>

#include <vector>

#include "core/run/run.h"

namespace warpglass::views {

struct Figure {
    QString label;
    QString value;
    QString note;
    QString explanation;
};

class RunSummary {
    Q_DECLARE_TR_FUNCTIONS(RunSummary)

public:
    enum class Tone : uint8_t { Good, Unsure, Bad, Pending };

    RunSummary() = default;
    RunSummary(const RunReport& run, bool namesVariants, bool isForeign = false);

    Tone tone = Tone::Unsure;
    QString title;
    QString place;   // where it ran, and how much of it was judged
    QString detail;  // the fault or the warning, or why there is no verdict; may be empty
    int line = 0;    // of the fault or the warning
    std::vector<Figure> figures;
    bool hasTensors = false;  // that are worth showing: the run came to its end

private:
    void describeVerdict(const RunReport& run);
    void describeWarning(const Diagnostic& warning);
    void describePlace(const RunReport& run, bool namesVariants);
    void addAgreement(const RunReport& run);
    void addTiming(const Timing& timing);
};

QString numberText(double value, int digits = 3);
QString countText(int64_t count);

}  // namespace warpglass::views
