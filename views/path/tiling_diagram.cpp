#include "views/path/tiling_diagram.h"

#include <QPainter>

#include <algorithm>

#include "core/inspect/buffer_picture.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

constexpr double lineHeight = 17;
constexpr double smallestCell = 3;  // below this, neighbouring instructions are drawn as one

void paintSegment(QPainter& painter, const QRectF& box, Token fill, Token ink, const QString& label) {
    painter.setPen(QPen(color(ink), 1));
    painter.setBrush(color(fill));
    painter.drawRoundedRect(box, 3, 3);
    if (painter.fontMetrics().horizontalAdvance(label) + 2 < box.width()) {
        painter.drawText(box, Qt::AlignCenter, label);
    }
}

// Each warp of an instruction holds a band of its rows, in the colour that the layout panel gives it.
void paintInstruction(QPainter& painter, QRectF box, int firstWarp, int warps) {
    const double gap = warps > 1 ? 2 : 0.8;
    box.adjust(0, 0, -gap, -gap);
    const Picture byWarp{.options = {.colouring = Colouring::warp}};
    for (int warp = 0; warp < warps; ++warp) {
        painter.fillRect(box.adjusted(0, box.height() * warp / warps, 0, 0),
                         QColor(colour_of(byWarp, firstWarp + warp)));
    }
}

}  // namespace

TilingDiagram::TilingDiagram(const GemmTiling& tiling, int firstWarp)
    : tiling_(tiling),
      instruction_(tiling.depth.empty() ? nullptr : tiling.depth.front().instruction),
      firstWarp_(firstWarp) {}

QString TilingDiagram::planeEquation(char axis, int64_t size, int units, int repeats, int atom) const {
    QString text = QString("%1 %2").arg(axis).arg(size);
    if (instruction_ == nullptr) {
        return text;
    }
    QStringList factors;
    if (units > 1) {
        factors += (instruction_->threads > warp_size ? tr("%1 warpgroups") : tr("%1 warps")).arg(units);
    }
    factors += QString("%1 × %2%3").arg(repeats).arg(QChar(axis).toLower()).arg(atom);
    text += " = " + factors.join(" × ");
    const int64_t overhang = int64_t{units} * repeats * atom - size;
    return overhang > 0 ? text + " − " + tr("%1 unused").arg(overhang) : text;
}

QString TilingDiagram::depthEquation() const {
    QStringList terms;
    for (const DepthSegment& segment : tiling_.depth) {
        terms += QString("%1 × k%2").arg(segment.count).arg(segment.instruction->k);
    }
    if (tiling_.left_over_k > 0) {
        terms += tr("%1 left over").arg(tiling_.left_over_k);
    }
    return QString("K %1 = %2").arg(tiling_.k).arg(terms.join(" + "));
}

QStringList TilingDiagram::equations() const {
    const bool known = instruction_ != nullptr;
    return {planeEquation('M', tiling_.m, tiling_.units_m, tiling_.repeats_m, known ? instruction_->m : 0),
            planeEquation('N', tiling_.n, tiling_.units_n, tiling_.repeats_n, known ? instruction_->n : 0),
            depthEquation()};
}

void TilingDiagram::paint(QPainter& painter, const QRectF& area) const {
    painter.save();
    const double side = area.height() - 6;
    paintPlane(painter, {area.left(), area.top() + 3, side, side});
    const QRectF right = area.adjusted(side + 12, 1, 0, -3);
    const QStringList lines = equations();
    painter.setFont(Theme::codeFont(11));
    for (int line = 0; line < lines.size(); ++line) {
        painter.setPen(color(line == 2 && tiling_.left_over_k > 0 ? Token::Error : Token::Muted));
        painter.drawText(
            QRectF(right.left(), right.top() + line * lineHeight, right.width(), lineHeight),
            Qt::AlignVCenter,
            painter.fontMetrics().elidedText(lines[line], Qt::ElideRight, qRound(right.width())));
    }
    paintDepth(painter, {right.left(), right.bottom() - 21, std::min(right.width(), 360.0), 21});
    painter.restore();
}

void TilingDiagram::paintPlane(QPainter& painter, const QRectF& area) const {
    const int rows = tiling_.units_m * tiling_.repeats_m;
    const int columns = tiling_.units_n * tiling_.repeats_n;
    const auto m = static_cast<double>(instruction_ != nullptr ? int64_t{rows} * instruction_->m : tiling_.m);
    const auto n =
        static_cast<double>(instruction_ != nullptr ? int64_t{columns} * instruction_->n : tiling_.n);
    QRectF plane(0, 0, area.width() * std::clamp(n / m, 0.5, 1.0),
                 area.height() * std::clamp(m / n, 0.5, 1.0));
    plane.moveCenter(area.center());
    if (instruction_ == nullptr) {
        paintSegment(painter, plane, Token::Raised, Token::Faint, {});
        return;
    }
    const QSizeF unit(plane.width() / tiling_.units_n, plane.height() / tiling_.units_m);
    const int across = unit.width() / tiling_.repeats_n < smallestCell ? 1 : tiling_.repeats_n;
    const int down = unit.height() / tiling_.repeats_m < smallestCell ? 1 : tiling_.repeats_m;
    const QSizeF cell((unit.width() - 1) / across, (unit.height() - 1) / down);
    const int warps = instruction_->threads / warp_size;
    for (int number = 0; number < tiling_.units_m * tiling_.units_n; ++number) {
        const int unitRow = number % tiling_.units_m;
        const int unitColumn = number / tiling_.units_m;
        const QPointF corner = plane.topLeft() + QPointF(unitColumn * unit.width(), unitRow * unit.height());

        for (int row = 0; row < down; ++row) {
            for (int column = 0; column < across; ++column) {
                const QRectF box(corner + QPointF(column * cell.width(), row * cell.height()), cell);
                paintInstruction(painter, box, firstWarp_ + number * warps, warps);
            }
        }
    }
    const double usedWidth = plane.width() * static_cast<double>(tiling_.n) / n;
    const double usedHeight = plane.height() * static_cast<double>(tiling_.m) / m;
    QColor veil = color(Token::Surface);
    veil.setAlphaF(0.75F);
    for (const QRectF& unused : {plane.adjusted(usedWidth, 0, 0, 0), plane.adjusted(0, usedHeight, 0, 0)}) {
        painter.fillRect(unused, veil);
        painter.fillRect(unused, QBrush(color(Token::Faint), Qt::BDiagPattern));
    }
}

// The bar is whole atoms long, so that a depth that falls short of one shows by how much.
void TilingDiagram::paintDepth(QPainter& painter, const QRectF& area) const {
    const int64_t length = std::max<int64_t>(1, round_up(tiling_.k, std::max(1, tiling_.full_atom_k)));
    const double scale = area.width() / static_cast<double>(length);
    double left = area.left();
    const auto take = [&](int64_t depth) {
        const QRectF box(left, area.top(), static_cast<double>(depth) * scale, area.height());
        left = box.right();
        return box.adjusted(0.5, 0.5, -2, -0.5);
    };
    painter.setFont(Theme::codeFont(10));
    for (const DepthSegment& segment : tiling_.depth) {
        const int depth = segment.instruction->k;
        const bool full = depth >= tiling_.full_atom_k;
        const bool merged = depth * scale < 2 * smallestCell;
        const QString label =
            merged ? QString("%1 × k%2").arg(segment.count).arg(depth) : QString("k%1").arg(depth);
        for (int index = 0; index < (merged ? 1 : segment.count); ++index) {
            paintSegment(painter, take(int64_t{depth} * (merged ? segment.count : 1)),
                         full ? Token::AccentSoft : Token::WarningSoft, full ? Token::Accent : Token::Warning,
                         label);
        }
    }
    if (tiling_.left_over_k > 0) {
        paintSegment(painter, take(tiling_.left_over_k), Token::ErrorSoft, Token::Error,
                     QString::number(tiling_.left_over_k));
    }
    if (length > tiling_.k) {
        const QRectF missing = take(length - tiling_.k);
        painter.setPen(QPen(color(Token::Faint), 1, Qt::DashLine));
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(missing, 3, 3);
        const QString label = tr("%1 short of k%2").arg(length - tiling_.k).arg(tiling_.full_atom_k);
        painter.setPen(color(Token::Muted));
        if (painter.fontMetrics().horizontalAdvance(label) + 4 < missing.width()) {
            painter.drawText(missing, Qt::AlignCenter, label);
        }
    }
}

}  // namespace warpglass::views
