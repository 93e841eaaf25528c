// The controls for a buffer in memory: which access is shown, a step through it, and the switch that turns
// off the rule behind the picture.
#pragma once

#include <QWidget>

#include "views/layout/layout_model.h"

class QCheckBox;
class QComboBox;
class QSlider;

namespace warpglass::views {

class LineLabel;

class AccessBar : public QWidget {
    Q_OBJECT

public:
    AccessBar(LayoutModel& model, Session& session, QWidget* parent = nullptr);

    // Whether it is still compiling the kernel with the swizzle the other way, to compare.
    bool isComparing() const { return comparison_.isActive(); }

Q_SIGNALS:
    void lineChosen(int line);

private:
    QWidget* makeStepRow();
    QWidget* makeRuleRow();
    void refresh();
    void showAccesses(const BufferView& view);
    void showStep(const BufferView& view);
    void showByteRule(const BufferView& view);
    void showSwizzleRule();
    void compareSwizzle();

    LayoutModel& model_;
    Session& session_;
    QComboBox* accesses_;
    LineLabel* verdict_;
    QWidget* stepRow_ = nullptr;
    QSlider* slider_;
    LineLabel* stepText_;
    QWidget* ruleRow_ = nullptr;
    QCheckBox* withoutRule_;
    LineLabel* ruleText_;
    bool Rules::* rule_ = &Rules::byte_ownership;  // the one that the switch is for
    BufferViewPtr compared_;
    std::vector<AccessView> otherAccesses_;  // of `compared_`, with the swizzle the other way
    BackgroundJob comparison_;
};

}  // namespace warpglass::views
