#include "views/debugger/course_picker.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QSpinBox>

#include "views/debugger/debug_session.h"
#include "views/session/text.h"
#include "views/theme/theme.h"

namespace warpglass::views {

CoursePicker::CoursePicker(DebugSession& debug, QWidget* parent)
    : QWidget(parent),
      debug_(debug),
      launch_(new QComboBox),
      blockLabel_(new QLabel(tr("Block"))),
      order_(new QComboBox) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(4, 0, 4, 0);
    row->setSpacing(4);
    setFont(Theme::uiFont(12));
    launch_->setAccessibleName(tr("Launch"));
    launch_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    setTextColor(blockLabel_, Token::Muted);
    row->addWidget(launch_);
    row->addWidget(blockLabel_);
    for (size_t axis = 0; axis < block_.size(); ++axis) {
        block_.at(axis) = addNumber();
        block_.at(axis)->setAccessibleName(tr("Block, along %1").arg(QChar("xyz"[axis])));
    }
    order_->setAccessibleName(tr("Order of the warps"));
    order_->addItems({tr("Warps in step"), tr("Warps one by one"), tr("Warps shuffled")});
    order_->setToolTip(
        tr("The order in which the warps run. A GPU could take any of them.\n"
           "Races are found in every order; the wrong values that they cause depend on it."));
    row->addWidget(order_);
    seed_ = addNumber();
    seed_->setAccessibleName(tr("Seed of the shuffle"));
    seed_->setPrefix(tr("seed") + ' ');
    seed_->setMaximum(9999);
    connect(launch_, &QComboBox::activated, this, &CoursePicker::choose);
    connect(order_, &QComboBox::activated, this, &CoursePicker::choose);
}

QSpinBox* CoursePicker::addNumber() {
    auto* number = new QSpinBox;
    number->setKeyboardTracking(false);
    layout()->addWidget(number);
    connect(number, &QSpinBox::valueChanged, this, &CoursePicker::choose);
    return number;
}

void CoursePicker::refresh() {
    setEnabled(debug_.replay() != nullptr);
    if (!debug_.replay() || debug_.isBusy()) {
        return;
    }
    const debug::Setting& setting = *debug_.replay()->setting();
    const debug::Course& course = debug_.replay()->course();
    launch_->clear();
    for (const BoundLaunch& launch : setting.bound.launches) {
        launch_->addItem(
            tr("Kernel of line %1").arg(setting.report->program.value().kernels[launch.launch].span.line));
    }
    launch_->setCurrentIndex(static_cast<int>(setting.launch));
    launch_->setVisible(launch_->count() > 1);
    blockLabel_->setVisible(setting.block_count() > 1);
    for (size_t axis = 0; axis < block_.size(); ++axis) {
        QSpinBox* number = block_.at(axis);
        const QSignalBlocker quiet(number);
        number->setMaximum(static_cast<int>(setting.grid().at(axis) - 1));
        number->setValue(static_cast<int>(setting.indices_of(course.block).at(axis)));
        number->setPrefix(toText(setting.source().block_indices.at(axis)->name) + ' ');
        number->setToolTip(tr("From 0 to %1").arg(number->maximum()));
        number->setVisible(number->maximum() > 0);
    }
    order_->setCurrentIndex(static_cast<int>(course.order));
    const QSignalBlocker quiet(seed_);
    seed_->setValue(static_cast<int>(course.seed));
    seed_->setVisible(course.order == debug::Order::shuffled);
}

void CoursePicker::choose() {
    if (!debug_.replay()) {
        return;
    }
    const debug::Setting& setting = *debug_.replay()->setting();
    const auto launch = static_cast<size_t>(launch_->currentIndex());
    debug::Course course{.order = static_cast<debug::Order>(order_->currentIndex()),
                         .seed = static_cast<uint64_t>(seed_->value())};
    if (launch == setting.launch) {
        course.block = setting.block_at({block_[0]->value(), block_[1]->value(), block_[2]->value()});
        course.blocks_before = debug_.replay()->course().blocks_before;
    }
    debug_.start(course, launch);
}

}  // namespace warpglass::views
