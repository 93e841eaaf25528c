#include "views/code/footprint_picture.h"

#include <QMouseEvent>
#include <QPainter>

#include <algorithm>

#include "views/session/text.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

constexpr int edge = 8;
constexpr int spacing = 6;
constexpr int figureHeight = 68;
constexpr int mapTop = figureHeight + 10;
constexpr int mapHeight = 30;
constexpr double thinnestRegion = 3;

void drawFitted(QPainter& painter, const QRectF& box, const QString& text, Qt::Alignment alignment) {
    const int width = static_cast<int>(box.width());
    painter.drawText(box, static_cast<int>(alignment | Qt::AlignVCenter),
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, width));
}

}  // namespace

struct FootprintPicture::Figure {
    QString title;
    QString value = "–";
    QString detail;
    double fraction = 0;
    bool alarming = false;
};

FootprintPicture::FootprintPicture(QWidget* parent) : QWidget(parent) {
    setAccessibleName(tr("Resources of the kernel"));
}

void FootprintPicture::setFootprint(Footprint footprint) {
    footprint_ = std::move(footprint);
    lanes_ = 0;
    for (const SharedRegion& region : footprint_.regions) {
        lanes_ = std::max(lanes_, region.lane + 1);
    }
    setFixedHeight(lanes_ == 0 ? mapTop : mapTop + mapHeight + edge);
    QStringList spoken;
    for (const Figure& figure : figures()) {
        spoken << QStringList{figure.title, figure.value, figure.detail}.join(' ');
    }
    setAccessibleDescription(spoken.join('\n'));
    update();
}

void FootprintPicture::setMarkedRegion(int region) {
    marked_ = region;
    update();
}

std::vector<FootprintPicture::Figure> FootprintPicture::figures() const {
    Figure registers{tr("Registers")};
    Figure spills{tr("Spills")};
    Figure occupancy{tr("Occupancy")};
    if (const auto& used = footprint_.assembled) {
        registers = {registers.title, QString::number(used->registers), tr("of %1").arg(max_thread_registers),
                     static_cast<double>(used->registers) / max_thread_registers};
        const bool spilled = used->spill_bytes > 0;
        spills = {spills.title, spilled ? bytesText(used->spill_bytes) : tr("None"),
                  spilled ? tr("per thread") : QString(), spilled ? 1.0 : 0.0, spilled};
        occupancy = {occupancy.title, percentText(used->occupancy),
                     tr("%1 × %2 threads").arg(used->blocks_per_multiprocessor).arg(footprint_.threads),
                     used->occupancy};
    }
    const double sharedFraction = static_cast<double>(footprint_.sharedBytes) /
                                  static_cast<double>(std::max<int64_t>(1, footprint_.sharedLimit));
    const Figure shared{tr("Shared"), bytesText(footprint_.sharedBytes),
                        tr("of %1").arg(bytesText(footprint_.sharedLimit)), sharedFraction};
    return {registers, spills, shared, occupancy};
}

void FootprintPicture::paintFigure(QPainter& painter, const Figure& figure, const QRectF& box) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(color(figure.alarming ? Token::WarningSoft : Token::Raised));
    painter.drawRoundedRect(box, 6, 6);
    const QRectF inner = box.adjusted(7, 5, -5, -6);
    QRectF gauge(inner.left(), inner.bottom() - 3, inner.width() - 2, 3);
    painter.setBrush(color(Token::Border));
    painter.drawRoundedRect(gauge, 1.5, 1.5);
    gauge.setWidth(gauge.width() * std::clamp(figure.fraction, 0.0, 1.0));
    painter.setBrush(color(figure.alarming ? Token::Warning : Token::Accent));
    painter.drawRoundedRect(gauge, 1.5, 1.5);

    painter.setPen(color(Token::Muted));
    painter.setFont(Theme::uiFont(11));
    drawFitted(painter, {inner.left(), inner.top(), inner.width(), 14}, figure.title, Qt::AlignLeft);
    painter.setFont(Theme::uiFont(10));
    drawFitted(painter, {inner.left(), inner.top() + 36, inner.width(), 14}, figure.detail, Qt::AlignLeft);
    painter.setPen(color(figure.alarming ? Token::Warning : Token::Text));
    painter.setFont(Theme::uiFont(16, true));
    drawFitted(painter, {inner.left(), inner.top() + 15, inner.width(), 21}, figure.value, Qt::AlignLeft);
}

QRectF FootprintPicture::boxOf(const SharedRegion& region) const {
    const double scale = (width() - 2 * edge - thinnestRegion) /
                         static_cast<double>(std::max<int64_t>(1, footprint_.sharedBytes));
    const double laneHeight = static_cast<double>(mapHeight) / std::max(1, lanes_);
    return {edge + static_cast<double>(region.byteOffset) * scale, mapTop + region.lane * laneHeight,
            std::max(thinnestRegion, static_cast<double>(region.bytes) * scale - 1), laneHeight - 1};
}

void FootprintPicture::paintRegion(QPainter& painter, int index) const {
    const SharedRegion& region = footprint_.regions[index];
    const QRectF box = boxOf(region);
    const QColor fill = Theme::category(index);
    painter.setPen(index == marked_ ? QPen(color(Token::Text), 1.5) : QPen(Qt::NoPen));
    painter.setBrush(fill);
    painter.drawRoundedRect(box, 2, 2);

    painter.setPen(Theme::inkOn(fill));
    painter.setFont(Theme::codeFont(11));
    const bool isLabelled = box.width() > 24 && box.height() >= 12;
    const double labelReach = isLabelled ? painter.fontMetrics().horizontalAdvance(region.name) / 2.0 + 2 : 0;
    for (int stage = 1; stage < region.stages && box.width() > 4 * region.stages; ++stage) {
        const double x = box.left() + box.width() * stage / region.stages;
        // Under the name, a tick would read as part of a letter: there it hangs from the top.
        const bool isUnderLabel = x > box.center().x() - labelReach && x < box.center().x() + labelReach;
        const double edge = isUnderLabel ? box.top() : box.bottom();
        painter.drawLine(QPointF(x, edge), QPointF(x, edge + box.height() / (isUnderLabel ? 8 : -6)));
    }
    if (isLabelled) {
        drawFitted(painter, box.adjusted(3, 0, -3, 0), region.name, Qt::AlignHCenter);
    }
}

void FootprintPicture::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const std::vector<Figure> all = figures();
    const double pitch = static_cast<double>(width() - 2 * edge + spacing) / static_cast<double>(all.size());
    for (int index = 0; index < std::ssize(all); ++index) {
        paintFigure(painter, all[index], {edge + index * pitch, 0, pitch - spacing, figureHeight});
    }
    for (int index = 0; index < std::ssize(footprint_.regions); ++index) {
        paintRegion(painter, index);
    }
}

void FootprintPicture::mousePressEvent(QMouseEvent* event) {
    for (int index = 0; index < std::ssize(footprint_.regions); ++index) {
        if (boxOf(footprint_.regions[index]).contains(event->position())) {
            Q_EMIT regionChosen(index);
            return;
        }
    }
}

}  // namespace warpglass::views
