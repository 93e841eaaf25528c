// The three numbers of a swizzle, which always make one that CuTe takes.
#pragma once

#include <QWidget>

#include "core/inspect/layouts/swizzle.h"

class QSpinBox;

namespace warpglass::views {

class SwizzleBar : public QWidget {
    Q_OBJECT

public:
    explicit SwizzleBar(QWidget* parent = nullptr);

    // With no swizzle, the other two numbers are set to those that would suit the tile.
    void showSwizzle(layouts::Swizzle swizzle, const BufferView& view);
    layouts::Swizzle swizzle() const;

Q_SIGNALS:
    void edited();

private:
    QSpinBox* bits_;
    QSpinBox* base_;
    QSpinBox* shift_;
};

}  // namespace warpglass::views
