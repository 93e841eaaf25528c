// What the atlas's pictures share: the colours of threads, and labels that appear only where they fit.
#pragma once

#include <QPainter>

#include "core/inspect/buffer_picture.h"
#include "views/theme/theme.h"

namespace warpglass::views {

// As in the Layout panel: a hue for each lane of one warp, or for each warp of several.
inline QColor threadColor(int thread, int threads) {
    return {colour_of(Picture{.shades_warps = threads > warp_size}, thread)};
}

// Writes the first of the texts that fits, in the painter's font.
inline void writeFitting(QPainter& painter, const QRectF& area, std::initializer_list<QString> texts) {
    const QFontMetricsF metrics(painter.font());
    for (const QString& text : texts) {
        if (area.height() >= metrics.ascent() - 1 && metrics.horizontalAdvance(text) <= area.width()) {
            painter.drawText(area, Qt::AlignCenter | Qt::TextDontClip, text);
            return;
        }
    }
}

inline void outline(QPainter& painter, const QRectF& area, Token token, double width = 2) {
    painter.setPen(QPen(color(token), width, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(area);
}

}  // namespace warpglass::views
