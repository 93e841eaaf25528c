#include "views/run/charts.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>

#include <algorithm>
#include <cmath>

#include "views/run/run_summary.h"
#include "views/session/text.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

constexpr double axisWidth = 56;
constexpr double captionHeight = 20;
constexpr double narrowestSlot = 12;
constexpr double widestSlot = 44;

void drawLabel(QPainter& painter, const QRectF& box, int alignment, const QString& text, int pixels = 10) {
    painter.setFont(Theme::uiFont(pixels));
    painter.setPen(color(Token::Muted));
    painter.drawText(box, alignment | Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, static_cast<int>(box.width())));
}

void drawCaption(QPainter& painter, const QRectF& chart, const QString& text) {
    drawLabel(painter, {8, chart.bottom() - captionHeight, chart.width() - 16, captionHeight - 2},
              Qt::AlignLeft, text, 11);
}

void drawSentence(QPainter& painter, const QRectF& chart, const QString& text) {
    painter.setPen(color(Token::Muted));
    painter.drawText(chart.adjusted(24, 0, -24, 0), Qt::AlignCenter | Qt::TextWordWrap, text.trimmed());
}

void drawLevel(QPainter& painter, const QRectF& plot, double y, const QString& label) {
    painter.fillRect(QRectF(plot.left(), std::round(y), plot.width(), 1), color(Token::Border));
    drawLabel(painter, {0, y - 7, plot.left() - 6, 14}, Qt::AlignRight, label);
}

// The least of 1, 2 and 5 times a power of ten that is no smaller.
double roundStep(double least) {
    const double decade = std::pow(10.0, std::floor(std::log10(least)));
    for (const double multiple : {1.0, 2.0, 5.0}) {
        if (multiple * decade >= least) {
            return multiple * decade;
        }
    }
    return 10 * decade;
}

// Logarithmic axes, with their ends as powers of ten.
struct LogPlot {
    QRectF box;
    QPointF low;
    QPointF high;

    QPointF at(double x, double y) const {
        return {box.left() + (box.width() * (std::log10(x) - low.x()) / (high.x() - low.x())),
                box.bottom() - (box.height() * (std::log10(y) - low.y()) / (high.y() - low.y()))};
    }
    QPointF at(const Timing& timing, double seconds) const {
        return at(timing.flops / timing.bytes, timing.flops / seconds);
    }
};

void drawRoof(QPainter& painter, const LogPlot& plot, const Timing& timing) {
    for (auto power = static_cast<int>(plot.low.y()); power <= plot.high.y(); ++power) {
        drawLevel(painter, plot.box, plot.at(1, std::pow(10.0, power)).y(),
                  numberText(std::pow(10.0, power - 12), 5));
    }
    for (auto power = static_cast<int>(plot.low.x()); power < plot.high.x(); ++power) {
        const double x = plot.at(std::pow(10.0, power), 1).x();
        drawLabel(painter, {x - 24, plot.box.bottom() + 2, 48, 14}, Qt::AlignHCenter,
                  numberText(std::pow(10.0, power), 5));
    }
    const double first = std::pow(10.0, plot.low.x());
    const QPointF ridge = plot.at(timing.peak_flops / timing.peak_bytes_per_second, timing.peak_flops);
    QPolygonF roof{
        plot.at(first, first * timing.peak_bytes_per_second), ridge, {plot.box.right(), ridge.y()}};
    QColor under = color(Token::Accent);
    under.setAlpha(24);
    painter.setClipRect(plot.box);
    painter.setPen(Qt::NoPen);
    painter.setBrush(under);
    painter.drawPolygon(QPolygonF(roof) << plot.box.bottomRight() << plot.box.bottomLeft());
    painter.setPen(QPen(color(Token::Muted), 1.5));
    painter.drawPolyline(roof);
    painter.setClipping(false);
}

}  // namespace

HistoryChart::HistoryChart(const TimingHistory& history, QWidget* parent)
    : QWidget(parent), history_(history) {
    setAccessibleName(tr("Times of the latest runs"));
    setMouseTracking(true);
}

QRectF HistoryChart::plotRect() const {
    return QRectF(rect()).adjusted(axisWidth, 12, -10, -captionHeight - 8);
}

size_t HistoryChart::firstShown() const {
    const auto room = static_cast<size_t>(std::max(1.0, plotRect().width() / narrowestSlot));
    return history_.entries().size() - std::min(room, history_.entries().size());
}

QRectF HistoryChart::slotRect(size_t entry) const {
    const QRectF plot = plotRect();
    const double width =
        std::min(widestSlot, plot.width() / static_cast<double>(history_.entries().size() - firstShown()));
    return {plot.left() + (width * static_cast<double>(entry - firstShown())), plot.top(), width,
            plot.height()};
}

void HistoryChart::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const std::vector<TimingHistory::Entry>& entries = history_.entries();
    if (entries.empty()) {
        return drawSentence(
            painter, rect(),
            tr("Each run on a GPU adds its time here, beside the library's.") + "\n\n" + history_.whyNoGpu());
    }
    double slowest = 1e-9;
    for (size_t index = firstShown(); index < entries.size(); ++index) {
        slowest = std::max({slowest, entries[index].timing.seconds, entries[index].timing.baseline_seconds});
    }
    const QRectF plot = plotRect();
    const double step = roundStep(slowest / std::clamp(plot.height() / 28, 1.0, 5.0));
    const auto levels = static_cast<int>(std::ceil(slowest / step));
    const auto heightOf = [&](double seconds) {
        return plot.bottom() - (plot.height() * seconds / (levels * step));
    };
    for (int level = 0; level <= levels; ++level) {
        drawLevel(painter, plot, heightOf(level * step), level == 0 ? "0" : secondsText(level * step));
    }
    const size_t described = std::min(pointedAt_.value_or(entries.size()), entries.size() - 1);
    for (size_t index = firstShown(); index < entries.size(); ++index) {
        const Timing& timing = entries[index].timing;
        QRectF bar = slotRect(index);
        bar.adjust(bar.width() * 0.2, heightOf(timing.seconds) - bar.top(), -bar.width() * 0.2, 0);
        QColor fill = color(Token::Accent);
        fill.setAlpha(index == described ? 255 : 110);
        painter.setPen(Qt::NoPen);
        painter.setBrush(fill);
        painter.drawRoundedRect(bar, 2, 2);
        if (!timing.baseline.empty()) {
            painter.fillRect(
                QRectF(bar.left() - 2, heightOf(timing.baseline_seconds) - 1, bar.width() + 4, 2),
                color(Token::Text));
        }
    }
    const Timing& timing = entries[described].timing;
    QStringList caption{secondsText(timing.seconds)};
    if (!timing.baseline.empty()) {
        caption << tr("%1 (the tick) %2").arg(toText(timing.baseline), secondsText(timing.baseline_seconds));
    }
    drawCaption(painter, rect(), (caption << entries[described].change).join(" · "));
}

void HistoryChart::mouseMoveEvent(QMouseEvent* event) {
    pointedAt_.reset();
    for (size_t index = firstShown(); index < history_.entries().size(); ++index) {
        pointedAt_ = slotRect(index).contains(event->position()) ? index : pointedAt_;
    }
    update();
}

void HistoryChart::leaveEvent(QEvent* /*event*/) {
    pointedAt_.reset();
    update();
}

RooflineChart::RooflineChart(const TimingHistory& history, QWidget* parent)
    : QWidget(parent), history_(history) {
    setAccessibleName(tr("Position on the roofline"));
}

void RooflineChart::setEstimate(const estimate::Estimate* found) {
    estimated_.reset();
    if (found != nullptr && found->bytes > 0) {
        estimated_ = {.seconds = found->seconds,
                      .flops = found->float16_flops,
                      .bytes = found->bytes,
                      .peak_flops = found->gpu->float16_flops,
                      .peak_bytes_per_second = found->gpu->read_bytes_a_second};
    }
    update();
}

void RooflineChart::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    if (history_.entries().empty() && !estimated_) {
        return drawSentence(
            painter, rect(),
            tr("A run on a GPU is placed here, under what its memory and its matrix units allow.") + "\n\n" +
                history_.whyNoGpu());
    }
    const bool isEstimate = history_.entries().empty();
    const Timing timing = isEstimate ? estimated_.value_or(Timing{}) : history_.entries().back().timing;
    if (timing.flops <= 0 || timing.peak_flops <= 0 || timing.peak_bytes_per_second <= 0) {
        return drawSentence(
            painter, rect(),
            tr("The roofline needs a kernel with a gemm, and a GPU whose peak rates are known."));
    }
    const double intensity = timing.flops / timing.bytes;
    const double ridge = timing.peak_flops / timing.peak_bytes_per_second;
    const double rate = timing.flops / timing.seconds;
    const LogPlot plot{QRectF(rect()).adjusted(axisWidth, 20, -10, -captionHeight - 18),
                       {std::floor(std::log10(std::min(intensity, ridge / 10))),
                        std::floor(std::log10(std::min(rate, timing.peak_flops / 20)))},
                       {std::log10(std::max(intensity, ridge)) + 0.8, std::log10(timing.peak_flops) + 0.2}};
    drawRoof(painter, plot, timing);
    drawLabel(painter, {0, 2, axisWidth - 6, 14}, Qt::AlignRight, "TFLOP/s");
    drawLabel(painter, {plot.box.left(), plot.box.bottom() - 16, plot.box.width() - 4, 14}, Qt::AlignRight,
              tr("FLOP per byte"));
    drawLabel(painter, {plot.box.left(), 2, plot.box.width(), 14}, Qt::AlignRight,
              tr("peak %1 TFLOP/s, %2 TB/s")
                  .arg(QString::number(timing.peak_flops * 1e-12, 'f', 0),
                       numberText(timing.peak_bytes_per_second * 1e-12, 2)));

    painter.setPen(Qt::NoPen);
    painter.setBrush(color(Token::Faint));
    for (const TimingHistory::Entry& entry : history_.entries()) {
        if (entry.timing.flops > 0 && plot.box.contains(plot.at(entry.timing, entry.timing.seconds))) {
            painter.drawEllipse(plot.at(entry.timing, entry.timing.seconds), 2, 2);
        }
    }
    if (!timing.baseline.empty()) {
        const QPointF library = plot.at(timing, timing.baseline_seconds);
        painter.fillRect(QRectF(library - QPointF(9, 1), QSizeF(18, 2)), color(Token::Text));
        drawLabel(painter, {library + QPointF(12, 0), QSizeF(60, 14)}, Qt::AlignLeft,
                  toText(timing.baseline));
    }
    painter.setPen(QPen(color(Token::Surface), 1.5));
    painter.setBrush(color(Token::Accent));
    painter.drawEllipse(plot.at(timing, timing.seconds), 5, 5);

    const double share = 100 * rate / std::min(timing.peak_flops, intensity * timing.peak_bytes_per_second);
    const QString caption = isEstimate ? tr("The estimate reaches %1% of the roof, counted as float16")
                            : intensity < ridge
                                ? tr("Memory sets the limit; this run reaches %1% of it")
                                : tr("The matrix units set the limit; this run reaches %1% of it");
    drawCaption(painter, rect(), caption.arg(share, 0, 'f', 0));
}

}  // namespace warpglass::views
