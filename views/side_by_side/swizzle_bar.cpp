#include "views/side_by_side/swizzle_bar.h"

#include <QBoxLayout>
#include <QLabel>
#include <QSpinBox>

#include <bit>

namespace warpglass::views {
namespace {

QSpinBox* makeNumber(const QString& letter, int most, const QString& meaning) {
    auto* box = new QSpinBox;
    box->setPrefix(letter + ' ');
    box->setRange(0, most);
    box->setAccessibleName(meaning);
    box->setToolTip(meaning);
    return box;
}

int log2Of(int64_t number) {
    return static_cast<int>(std::bit_width(static_cast<uint64_t>(std::max<int64_t>(number, 1)))) - 1;
}

}  // namespace

SwizzleBar::SwizzleBar(QWidget* parent)
    : QWidget(parent),
      bits_(makeNumber("B", 5, tr("The bits that are XORed: 0 for no swizzle"))),
      base_(makeNumber("M", 9, tr("The low bits of an element's offset that stay"))),
      shift_(makeNumber("S", 9, tr("How far above them the other bits lie"))) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->addWidget(new QLabel(tr("Swizzle")));
    connect(bits_, &QSpinBox::valueChanged, shift_, &QSpinBox::setMinimum);
    for (QSpinBox* box : {bits_, base_, shift_}) {
        row->addWidget(box);
        connect(box, &QSpinBox::valueChanged, this, &SwizzleBar::edited);
    }
}

// Chunks of 16 bytes stay whole, and the row's number is what moves them.
void SwizzleBar::showSwizzle(layouts::Swizzle swizzle, const BufferView& view) {
    if (swizzle.bits == 0) {
        swizzle.base = log2Of(chunk_bytes * 8 / view.element_bits);
        swizzle.shift = std::max(log2Of(swizzle_rows), log2Of(view.window.extents.back()) - swizzle.base);
    }
    const QSignalBlocker quiet(this);
    bits_->setValue(swizzle.bits);
    base_->setValue(swizzle.base);
    shift_->setValue(swizzle.shift);
}

layouts::Swizzle SwizzleBar::swizzle() const {
    return {bits_->value(), base_->value(), shift_->value()};
}

}  // namespace warpglass::views
