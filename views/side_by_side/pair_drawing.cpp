#include "views/side_by_side/pair_drawing.h"

#include <QPainter>

#include <algorithm>

#include "views/layout/scene_painter.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

constexpr int pageMargin = 20;
constexpr int titlesHeight = 68;
constexpr int verdictHeight = 44;
constexpr double narrowestSide = 480;

// From the side's own corner. Cells have room for their labels, unless the picture would be huge.
Viewport wholeViewport(const Scene& scene) {
    constexpr double longestSide = 2048;
    const ScenePainter painter(scene);
    const Picture& picture = scene.picture;
    const double wanted =
        std::clamp(narrowestSide / picture.columns, std::min(painter.labelWidth() + 2, 32.0), 32.0);
    const QSizeF cell(std::min(wanted, longestSide / picture.columns),
                      std::min({wanted, 22.0, longestSide / picture.rows}));
    const QPointF origin(painter.rulerWidth(), titlesHeight + ScenePainter::rulerHeight);
    return {QRectF(origin, QSizeF(cell.width() * picture.columns, cell.height() * picture.rows)), origin,
            cell};
}

QSize sizeOfSide(const TitledScene& side) {
    if (side.scene.picture.cells.empty()) {
        return {0, 0};
    }
    const QRectF cells = wholeViewport(side.scene).clip;
    return QSizeF(std::max(cells.right(), narrowestSide) + (2 * pageMargin),
                  cells.bottom() + (side.scene.bankWords.empty() ? 0 : ScenePainter::histogramHeight))
        .toSize();
}

void writeText(QPainter& painter, const QRect& area, const QString& text, const QFont& font, Token token) {
    painter.setFont(font);
    painter.setPen(color(token));
    painter.drawText(area, Qt::TextWordWrap, text);
}

void paintSide(QPainter& painter, const TitledScene& side) {
    const int width = sizeOfSide(side).width() - pageMargin;
    writeText(painter, {0, 0, width, 34}, side.title, Theme::codeFont(12, true), Token::Text);
    writeText(painter, {0, 34, width, 34}, side.summary, Theme::uiFont(12), Token::Muted);
    painter.save();
    ScenePainter(side.scene).paint(painter, wholeViewport(side.scene), Scene::noCell);
    painter.restore();
}

}  // namespace

Drawing pairDrawing(const std::array<TitledScene, 2>& sides, const QString& verdict) {
    const QSize left = sizeOfSide(sides[0]);
    const QSize right = sizeOfSide(sides[1]);
    const QSize size(left.width() + right.width() + pageMargin,
                     std::max(left.height(), right.height()) + verdictHeight + (2 * pageMargin));
    return {"side_by_side", size, [sides, verdict, size](QPainter& painter) {
                writeText(painter,
                          {pageMargin, size.height() - verdictHeight, size.width() - (2 * pageMargin),
                           verdictHeight},
                          verdict, Theme::uiFont(13), Token::Text);
                painter.translate(pageMargin, pageMargin);
                for (const TitledScene& side : sides) {
                    if (!side.scene.picture.cells.empty()) {
                        paintSide(painter, side);
                        painter.translate(sizeOfSide(side).width(), 0);
                    }
                }
            }};
}

}  // namespace warpglass::views
