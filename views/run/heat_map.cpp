#include "views/run/heat_map.h"

#include <QKeyEvent>
#include <QPainter>

#include <algorithm>
#include <cmath>

#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

constexpr QSizeF largestCell(64, 30);
constexpr double smallestDrawnCell = 7;  // below this, the picture is sampled pixel by pixel
constexpr double smallestWrongMark = 3;
constexpr double clickSlack = 4;

QColor blend(const QColor& from, const QColor& to, double fraction) {
    const auto channel = [&](int start, int end) { return qRound(start + ((end - start) * fraction)); };
    return {channel(from.red(), to.red()), channel(from.green(), to.green()),
            channel(from.blue(), to.blue())};
}

}  // namespace

HeatMap::HeatMap(QWidget* parent) : QWidget(parent) {
    setAccessibleName(tr("Heat map of the tensor"));
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumHeight(24);
}

void HeatMap::setSheet(TensorSheet sheet, Shows shows) {
    const bool sameShape = sheet_ && sheet_->rows() == sheet.rows() && sheet_->size() == sheet.size();
    sheet_ = std::move(sheet);
    shows_ = sheet_->isJudged() ? shows : Shows::Values;
    if (!sameShape) {
        current_.reset();
        fit();
    }
    update();
}

QSizeF HeatMap::cellSize() const {
    const auto columns = static_cast<double>(sheet_->columns());
    const auto rows = static_cast<double>(std::max<int64_t>(1, sheet_->rows()));
    return QSizeF(zoom_ * width() / columns, zoom_ * height() / rows).boundedTo(largestCell);
}

QRectF HeatMap::cellRect(int64_t element) const {
    const QSizeF cell = cellSize();
    const auto [row, column] = std::div(element, sheet_->columns());
    return {origin_ +
                QPointF(static_cast<double>(column) * cell.width(), static_cast<double>(row) * cell.height()),
            cell};
}

std::optional<int64_t> HeatMap::elementAt(QPointF point) const {
    if (!sheet_ || !QRectF(rect()).contains(point)) {
        return std::nullopt;
    }
    const QSizeF cell = cellSize();
    const auto column = static_cast<int64_t>((point.x() - origin_.x()) / cell.width());
    const int64_t element =
        (static_cast<int64_t>((point.y() - origin_.y()) / cell.height()) * sheet_->columns()) + column;
    return column < sheet_->columns() && element < sheet_->size() ? std::optional(element) : std::nullopt;
}

void HeatMap::moveTo(QPointF origin) {
    if (sheet_) {
        const QSizeF cell = cellSize();
        const double spareX = width() - (cell.width() * static_cast<double>(sheet_->columns()));
        const double spareY = height() - (cell.height() * static_cast<double>(sheet_->rows()));
        origin_ = {std::clamp(origin.x(), std::min(spareX, 0.0), 0.0),
                   std::clamp(origin.y(), std::min(spareY, 0.0), 0.0)};
    }
    update();
}

void HeatMap::zoomBy(double factor, QPointF fixed) {
    if (!sheet_ || (factor > 1 && cellSize() == largestCell)) {
        return;
    }
    const QSizeF before = cellSize();
    zoom_ = std::max(1.0, zoom_ * factor);
    const QSizeF after = cellSize();
    const QPointF offset = fixed - origin_;
    moveTo(fixed - QPointF(offset.x() * after.width() / before.width(),
                           offset.y() * after.height() / before.height()));
}

void HeatMap::fit() {
    zoom_ = 1;
    moveTo({});
}

void HeatMap::choose(int64_t element) {
    current_ = element;
    const QRectF cell = cellRect(element);
    const bool inView = QRectF(rect()).adjusted(-1, -1, 1, 1).contains(cell);
    moveTo(inView ? origin_ : origin_ + QRectF(rect()).center() - cell.center());
    setAccessibleDescription(sheet_->describe(element));
    Q_EMIT chosen(element);
}

QColor HeatMap::shade(double fraction) const {
    fraction = std::clamp(fraction, 0.0, 1.0);
    if (shows_ == Shows::Error || sheet_->lowest() == sheet_->highest()) {
        return blend(color(Token::AccentSoft), color(Token::Accent), fraction);
    }
    if (sheet_->lowest() >= 0) {
        return Theme::ramp(fraction);
    }
    const QColor blue = Theme::category(theme().isDark() ? 0 : 4);
    const QColor orange = Theme::category(1);
    const QColor zero = blend(color(Token::Raised), color(Token::Border), 0.4);
    return blend(zero, fraction < 0.5 ? blue : orange, std::fabs((2 * fraction) - 1));
}

QColor HeatMap::fillOf(int64_t element) const {
    const ElementVerdict verdict = sheet_->verdict(element);
    if (verdict == ElementVerdict::wrong) {
        return color(Token::Error);
    }
    if (sheet_->isUnwritten(element)) {
        return color(Token::Faint);
    }
    if (shows_ == Shows::Error && verdict == ElementVerdict::agrees) {
        const double largest = sheet_->largestError();
        return shade(largest > 0 ? sheet_->error(element) / largest : 0);
    }
    if (shows_ == Shows::Error || !sheet_->wasRun(element)) {
        return color(Token::Raised);
    }
    const double value = sheet_->value(element);
    const double span = sheet_->highest() - sheet_->lowest();
    return std::isnan(value) ? color(Token::Faint) : shade(span > 0 ? (value - sheet_->lowest()) / span : 0);
}

void HeatMap::paintPixels(QPainter& painter) const {
    QImage image(size(), QImage::Format_RGB32);
    const QRgb background = color(Token::Surface).rgb();
    for (int y = 0; y < image.height(); ++y) {
        auto* pixels = reinterpret_cast<QRgb*>(image.scanLine(y));
        std::optional<int64_t> previous;
        QRgb fill = background;
        for (int x = 0; x < image.width(); ++x) {
            const std::optional<int64_t> element = elementAt({x + 0.5, y + 0.5});
            if (element != previous) {
                fill = element ? fillOf(*element).rgb() : background;
                previous = element;
            }
            pixels[x] = fill;
        }
    }
    painter.drawImage(0, 0, image);
    // A wrong value must show even where it falls between two pixels.
    for (const int64_t element : sheet_->wrongElements()) {
        const QRectF cell = cellRect(element);
        if (cell.intersects(rect())) {
            painter.fillRect(
                QRectF(cell.topLeft(), cell.size().expandedTo({smallestWrongMark, smallestWrongMark})),
                color(Token::Error));
        }
    }
}

void HeatMap::paintLabel(QPainter& painter, const QRectF& cell, int64_t element) const {
    const auto fits = [&](const QString& text) {
        return painter.fontMetrics().horizontalAdvance(text) + 2 <= cell.width();
    };
    const int digits = cell.width() > 56 ? 4 : 2;
    const QString value = sheet_->valueText(element, digits);
    if (cell.height() < 11 || !sheet_->wasRun(element) ||
        (is_float(sheet_->tensor().dtype) && !is_sub_byte(sheet_->tensor().dtype) && cell.width() < 36)) {
        return;
    }
    const bool wrong = sheet_->verdict(element) == ElementVerdict::wrong;
    const QString both = wrong ? value + "≠" + sheet_->expectedText(element, digits) : value;
    painter.setFont(Theme::codeFont(10));
    if (wrong && !fits(both)) {
        painter.setFont(Theme::codeFont(8));
    }
    if (fits(value)) {
        painter.setPen(Theme::inkOn(fillOf(element)));
        painter.drawText(cell, Qt::AlignCenter, fits(both) ? both : value);
    }
}

void HeatMap::paintCells(QPainter& painter) const {
    const QSizeF size = cellSize();
    const auto firstColumn = static_cast<int64_t>(-origin_.x() / size.width());
    const int64_t endColumn =
        std::min(sheet_->columns(), firstColumn + 2 + static_cast<int64_t>(width() / size.width()));
    const int64_t perByte = std::max(1, 8 / storage_bits(sheet_->tensor().dtype));
    for (auto row = static_cast<int64_t>(-origin_.y() / size.height()); row < sheet_->rows(); ++row) {
        const int64_t start = row * sheet_->columns();
        if (cellRect(start).top() > height()) {
            break;
        }
        for (int64_t element = start + firstColumn; element < std::min(start + endColumn, sheet_->size());
             ++element) {
            // The values that share a byte sit together.
            const bool endsByte = perByte > 1 && element % perByte == perByte - 1;
            const QRectF exact = cellRect(element);
            const QRect cell(exact.topLeft().toPoint(),
                             exact.bottomRight().toPoint() - QPoint(endsByte ? 5 : 2, perByte > 1 ? 3 : 2));
            painter.fillRect(cell, fillOf(element));
            paintLabel(painter, cell, element);
        }
    }
}

void HeatMap::paintEvent(QPaintEvent* /*event*/) {
    if (!sheet_ || sheet_->size() == 0) {
        return;
    }
    QPainter painter(this);
    const QSizeF cell = cellSize();
    if (std::min(cell.width(), cell.height()) < smallestDrawnCell) {
        paintPixels(painter);
    } else {
        paintCells(painter);
    }
    if (current_) {
        QRectF mark(QPointF(), cell.expandedTo({smallestDrawnCell, smallestDrawnCell}));
        mark.moveCenter(cellRect(*current_).center() - QPointF(0.5, 0.5));
        painter.setPen(QPen(color(Token::Surface), 4));
        painter.drawRect(mark);
        painter.setPen(QPen(color(Token::Text), 2));
        painter.drawRect(mark);
    }
}

void HeatMap::resizeEvent(QResizeEvent* /*event*/) {
    moveTo(origin_);
}

void HeatMap::wheelEvent(QWheelEvent* event) {
    zoomBy(std::exp2(event->angleDelta().y() / 240.0), event->position());
}

void HeatMap::mousePressEvent(QMouseEvent* event) {
    pressedAt_ = event->position();
    originWhenPressed_ = origin_;
}

void HeatMap::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons().testFlag(Qt::LeftButton)) {
        moveTo(originWhenPressed_ + event->position() - pressedAt_);
    }
    Q_EMIT pointedAt(elementAt(event->position()));
}

int64_t HeatMap::nearestWrong(QPointF point, int64_t otherwise) const {
    double nearest = cellSize().width() < smallestDrawnCell || cellSize().height() < smallestDrawnCell
                         ? 2 * clickSlack
                         : 0;
    for (const int64_t element : sheet_->wrongElements()) {
        if (const double distance = (cellRect(element).center() - point).manhattanLength();
            distance < nearest) {
            nearest = distance;
            otherwise = element;
        }
    }
    return otherwise;
}

void HeatMap::mouseReleaseEvent(QMouseEvent* event) {
    const std::optional<int64_t> element = elementAt(event->position());
    if (element && (event->position() - pressedAt_).manhattanLength() < clickSlack) {
        choose(nearestWrong(event->position(), *element));
    }
}

void HeatMap::mouseDoubleClickEvent(QMouseEvent* event) {
    zoomBy(4, event->position());
    mousePressEvent(event);
}

void HeatMap::leaveEvent(QEvent* /*event*/) {
    Q_EMIT pointedAt(std::nullopt);
}

void HeatMap::keyPressEvent(QKeyEvent* event) {
    if (!sheet_ || sheet_->size() == 0) {
        return QWidget::keyPressEvent(event);
    }
    const auto step = [&](int64_t by) {
        choose(current_ ? std::clamp<int64_t>(*current_ + by, 0, sheet_->size() - 1) : 0);
    };
    const QPointF centre = current_ ? cellRect(*current_).center() : QRectF(rect()).center();
    switch (event->key()) {
    case Qt::Key_Left:
        return step(-1);
    case Qt::Key_Right:
        return step(1);
    case Qt::Key_Up:
        return step(-sheet_->columns());
    case Qt::Key_Down:
        return step(sheet_->columns());
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        return zoomBy(2, centre);
    case Qt::Key_Minus:
        return zoomBy(0.5, centre);
    case Qt::Key_0:
        return fit();
    default:
        QWidget::keyPressEvent(event);
    }
}

}  // namespace warpglass::views
