// Draws how instructions tile a gemm: the accumulator over M and N, and a bar along K with what is left over.
#pragma once

#include <QCoreApplication>
#include <QRectF>
#include <QStringList>

#include "core/lower/decisions.h"

class QPainter;

namespace warpglass::views {

class TilingDiagram {
    Q_DECLARE_TR_FUNCTIONS(TilingDiagram)

public:
    static constexpr int height = 82;

    explicit TilingDiagram(const GemmTiling& tiling, int firstWarp = 0);

    // One for each of M, N and K, such as "K 24 = 16 + 8".
    QStringList equations() const;

    void paint(QPainter& painter, const QRectF& area) const;

private:
    QString planeEquation(char axis, int64_t size, int units, int repeats, int atom) const;
    QString depthEquation() const;
    void paintPlane(QPainter& painter, const QRectF& area) const;
    void paintDepth(QPainter& painter, const QRectF& area) const;

    const GemmTiling& tiling_;
    const Instruction* instruction_;  // null where none fits in K
    int firstWarp_;
};

}  // namespace warpglass::views
