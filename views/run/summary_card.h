// Draws a RunSummary: the verdict, and a row of figures under it.
#pragma once

#include <QWidget>

#include "views/run/run_summary.h"

namespace warpglass::views {

class SummaryCard : public QWidget {
    Q_OBJECT

public:
    explicit SummaryCard(QWidget* parent = nullptr);

    // `outdated`: the kernel has been compiled again since.
    void setSummary(RunSummary summary, bool outdated);
    const RunSummary& summary() const { return summary_; }

Q_SIGNALS:
    void lineChosen(int line);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    void fitText();
    QRect verdictRect() const;
    QRect figureRect(size_t index) const;
    void paintVerdict(QPainter& painter) const;

    RunSummary summary_;
    QStringList detail_;  // wrapped
    bool outdated_ = false;
};

}  // namespace warpglass::views
