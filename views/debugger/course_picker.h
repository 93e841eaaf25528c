// Chooses what is stepped through: the launch, the block, and the order of its warps.
#pragma once

#include <QWidget>

#include <array>

class QComboBox;
class QLabel;
class QSpinBox;

namespace warpglass::views {

class DebugSession;

class CoursePicker : public QWidget {
    Q_OBJECT

public:
    explicit CoursePicker(DebugSession& debug, QWidget* parent = nullptr);

    void refresh();

private:
    QSpinBox* addNumber();
    void choose();

    DebugSession& debug_;
    QComboBox* launch_;
    QLabel* blockLabel_;
    std::array<QSpinBox*, 3> block_{};
    QComboBox* order_;
    QSpinBox* seed_ = nullptr;
};

}  // namespace warpglass::views
