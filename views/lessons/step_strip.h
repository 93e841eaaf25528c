// A bar with a segment for each step of a lesson, which shows those that are solved.
#pragma once

#include <QWidget>

#include <set>

namespace warpglass::views {

class StepStrip : public QWidget {
    Q_OBJECT

public:
    StepStrip();

    void setSteps(int count, std::set<int> solved, int current = -1);

Q_SIGNALS:
    void chosen(int step);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    int count_ = 0;
    std::set<int> solved_;
    int current_ = -1;
};

}  // namespace warpglass::views
