// A comparison as three columns: the source's lines, our instructions and TileLang's, under each one's
// verdict.
#pragma once

#include <QWidget>

#include "core/run/tilelang_comparison.h"

class QGridLayout;

namespace warpglass::views {

class ComparisonSheet : public QWidget {
    Q_OBJECT

public:
    ComparisonSheet(const Report& report, const TileLangComparison& compared);

Q_SIGNALS:
    void lineChosen(int line);
    void fileChosen(const QString& path);

private:
    void addHeadings(const Report& report, const RecordedCall& call);
    void addVerdict(int column, const RunReport& run, const QString& otherFile);
    void addLine(const LineInstructions& line, const QString& source, const TileLangComparison& compared);

    QGridLayout* grid_;
};

}  // namespace warpglass::views
