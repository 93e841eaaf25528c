#include "views/layout/legend_strip.h"

#include <QMouseEvent>
#include <QPainter>

#include <algorithm>
#include <cmath>

#include "views/layout/live_look.h"
#include "views/session/text.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

constexpr int labelGap = 14;

}  // namespace

LegendStrip::LegendStrip(LayoutModel& model, QWidget* parent) : QWidget(parent), model_(model) {
    setAccessibleName(tr("Legend"));
    setFixedHeight(22);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    setCursor(Qt::PointingHandCursor);
    connect(&model, &LayoutModel::sceneChanged, this, [this] {
        const Picture& picture = model_.scene().picture;
        const std::optional<LiveCells>& live = model_.scene().live;
        if (live && live->coloursByValue) {
            entries_.clear();
            setToolTip(tr("What has just changed is outlined, and the rest is faded."));
            update();
            return;
        }
        entries_ = legend_of(picture);
        const bool repeats =
            !entries_.empty() && picture.keys.back() >= entries_.back().first_key + entries_.back().key_count;
        QStringList hints = {tr("Click a colour to show it alone.")};
        if (picture.shades_warps) {
            hints += tr("The hue is the warp, and the shade is the lane.");
        }
        if (repeats) {
            hints += tr("The colours repeat.");
        }
        setToolTip(toHtml(hints.join('\n')));
        update();
    });
}

double LegendStrip::entryWidth() const {
    return std::min(34.0, width() / std::max(1.0, static_cast<double>(entries_.size())));
}

void LegendStrip::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setFont(Theme::codeFont(10));
    painter.setPen(color(Token::Muted));
    if (const std::optional<LiveCells>& live = model_.scene().live; live && live->coloursByValue) {
        const int length = std::min(width(), 220);
        for (int x = 0; x < length; ++x) {
            painter.fillRect(x, 2, 1, 7, QColor(valueColor((2.0 * x / length) - 1)));
        }
        const QRect labels(0, 10, length, 13);
        const QString largest = QString::number(live->largest, 'g', is_float(live->dtype) ? 3 : 10);
        painter.drawText(labels, Qt::AlignHCenter, "0");
        if (live->largest > 0) {
            painter.drawText(labels, Qt::AlignLeft, '-' + largest);
            painter.drawText(labels, Qt::AlignRight, largest);
        }
    }
    const double each = entryWidth();
    int stride = 1;
    while (!entries_.empty() &&
           stride * each <
               painter.fontMetrics().horizontalAdvance(toText(entries_.back().label)) + labelGap) {
        stride *= 2;
    }
    const std::optional<LegendEntry>& isolated = model_.isolatedKeys();
    for (int index = 0; index < std::ssize(entries_); ++index) {
        const LegendEntry& entry = entries_[index];
        const double left = std::round(index * each);
        painter.setOpacity(isolated && isolated->first_key != entry.first_key ? 0.25 : 1);
        painter.fillRect(QRectF(left, 2, std::round((index + 1) * each) - left - 1, 7), QColor(entry.colour));
        if (index % stride == 0) {
            painter.drawText(QPointF(left, 20), toText(entry.label));
        }
    }
}

void LegendStrip::mousePressEvent(QMouseEvent* event) {
    const auto index = static_cast<size_t>(event->position().x() / entryWidth());
    const std::optional<LegendEntry>& isolated = model_.isolatedKeys();
    const bool isolates =
        index < entries_.size() && (!isolated || isolated->first_key != entries_[index].first_key);
    model_.isolateKeys(isolates ? std::optional(entries_[index]) : std::nullopt);
}

}  // namespace warpglass::views
