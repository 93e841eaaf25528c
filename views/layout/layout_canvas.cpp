#include "views/layout/layout_canvas.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/inspect/buffer_facts.h"
#include "views/layout/live_look.h"
#include "views/session/text.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

constexpr double largestFittedCell = 48;
constexpr double largestCell = 96;
constexpr double mostStretch = 2.5;  // of a cell's sides, so that a tile still looks like its shape
constexpr double listedRowHeight = 13;
constexpr double edge = 10;

}  // namespace

LayoutCanvas::LayoutCanvas(const Scene& scene, QWidget* parent) : QWidget(parent), scene_(scene) {
    setAccessibleName(tr("Picture of the buffer"));
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumSize(120, 96);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void LayoutCanvas::showScene() {
    const Picture& picture = scene_.picture;
    painter_.reset();
    if (scene_.view && !picture.cells.empty()) {
        painter_.emplace(scene_);
        const QString grid = toText(scene_.view->entry.name + " " + shape_text(scene_.view->window.extents)) +
                             ' ' + QString::number(static_cast<int>(picture.options.arrangement));
        if (std::exchange(grid_, grid) != grid) {
            zoom_ = 1;
            scroll_ = {};
            hovered_ = revealed_ = Scene::noCell;
        }
        place();
        if (std::exchange(revealed_, scene_.focus) != scene_.focus) {
            reveal(scene_.focus);
        }
    }
    setAccessibleDescription(describeCell(scene_.cursor));
    update();
}

QSizeF LayoutCanvas::fittedCell() const {
    const Picture& picture = scene_.picture;
    const double width = std::min(viewport_.clip.width() / picture.columns, largestFittedCell);
    const double height = std::min(viewport_.clip.height() / picture.rows, largestFittedCell);
    if (picture.options.arrangement == Arrangement::tile) {
        // A stack of slices scrolls instead of shrinking out of sight.
        const double fitted = std::max(std::min(height, width * mostStretch), picture.rows > 512 ? 1.0 : 0.0);
        return {std::min(width, fitted * mostStretch), fitted};
    }
    // These are lists of rows, which stay tall enough for labels and scroll.
    if (picture.options.arrangement == Arrangement::registers) {
        return {std::max(width, painter_->labelWidth() + 8), std::clamp(height, 18.0, 24.0)};
    }
    return {width, std::max(listedRowHeight, std::min(height, std::max(width * 1.25, 22.0)))};
}

void LayoutCanvas::place() {
    if (!painter_) {
        return;
    }
    const double below = scene_.bankWords.empty() ? 3 : ScenePainter::histogramHeight;
    viewport_.clip =
        QRectF(rect()).adjusted(painter_->rulerWidth(), ScenePainter::rulerHeight, -edge, -below);
    viewport_.clip.setSize(viewport_.clip.size().expandedTo({1, 1}));
    const QSizeF fitted = fittedCell();
    const double height = fitted.height() * zoom_;
    // Zooming widens the cells of a list before it makes them taller.
    const bool isList = scene_.picture.options.arrangement != Arrangement::tile;
    const double width = fitted.width() * zoom_;
    viewport_.cell = {width, isList ? std::max(fitted.height(), std::min(height, width)) : height};
    const auto start = [](double& scroll, int cells, double cell, double room, double bias) {
        scroll = std::clamp(scroll, 0.0, std::max(0.0, cells - room / cell));
        return std::round(std::max(0.0, room - cells * cell) * bias - scroll * cell);
    };
    viewport_.origin =
        viewport_.clip.topLeft() +
        QPointF(
            start(scroll_.rx(), scene_.picture.columns, viewport_.cell.width(), viewport_.clip.width(), 0.5),
            start(scroll_.ry(), scene_.picture.rows, viewport_.cell.height(), viewport_.clip.height(), 0.4));
    update();
}

void LayoutCanvas::fit() {
    zoom_ = 1;
    place();
}

void LayoutCanvas::zoomBy(double factor) {
    const int columns = std::max(1, scene_.picture.columns);
    const QPointF cursor = viewport_.cellRect(scene_.cursor / columns, scene_.cursor % columns).center();
    const bool hasCursor = scene_.cursor != Scene::noCell && viewport_.clip.contains(cursor);
    zoomAround(hasCursor ? cursor : viewport_.clip.center(), factor);
}

bool LayoutCanvas::showsLabels() const {
    return painter_ && viewport_.cell.width() >= painter_->labelWidth() &&
           viewport_.cell.height() >= listedRowHeight;
}

void LayoutCanvas::zoomToLabels() {
    if (!painter_ || showsLabels()) {
        return;
    }
    zoomBy(std::max((painter_->labelWidth() + 1) / viewport_.cell.width(),
                    (listedRowHeight + 1) / viewport_.cell.height()));
    const int cell = std::max(scene_.cursor != Scene::noCell ? scene_.cursor : scene_.focus, 0);
    panBy(viewport_.clip.center() -
          viewport_.cellRect(cell / scene_.picture.columns, cell % scene_.picture.columns).center());
}

void LayoutCanvas::zoomAround(const QPointF& point, double factor) {
    if (!painter_) {
        return;
    }
    const auto inCells = [this](const QPointF& pixels) {
        return QPointF(pixels.x() / viewport_.cell.width(), pixels.y() / viewport_.cell.height());
    };
    const QPointF held = inCells(point - viewport_.origin);
    zoom_ = std::clamp(zoom_ * factor, 1.0, std::max(1.0, largestCell / fittedCell().width()));
    place();
    scroll_ = held - inCells(point - viewport_.clip.topLeft());
    place();
}

void LayoutCanvas::panBy(const QPointF& pixels) {
    if (painter_) {
        scroll_ -= QPointF(pixels.x() / viewport_.cell.width(), pixels.y() / viewport_.cell.height());
        place();
    }
}

// A step lights the rows below its first cell, so that cell is brought to the top.
void LayoutCanvas::reveal(int cell) {
    if (cell == Scene::noCell || !painter_) {
        return;
    }
    const QRectF area = viewport_.cellRect(cell / scene_.picture.columns, cell % scene_.picture.columns);
    const QRectF& clip = viewport_.clip;
    const double across =
        std::max(0.0, clip.left() - area.left()) + std::min(0.0, clip.right() - area.right());
    const double down = std::max(0.0, clip.top() - area.top()) + std::min(0.0, clip.bottom() - area.bottom());
    panBy({across, cell == scene_.cursor ? down : clip.top() - area.top()});
}

int LayoutCanvas::cellAt(const QPointF& point) const {
    if (!painter_ || !viewport_.clip.contains(point)) {
        return Scene::noCell;
    }
    const Viewport spot{QRectF(point, QSizeF(0, 0)), viewport_.origin, viewport_.cell};
    const QRect cells = spot.visibleCells(scene_.picture);
    if (cells.isEmpty() || scene_.picture.at(cells.y(), cells.x()).element == PictureCell::none) {
        return Scene::noCell;
    }
    return cells.y() * scene_.picture.columns + cells.x();
}

QString LayoutCanvas::describeCell(int cell) const {
    if (cell < 0 || cell >= std::ssize(scene_.picture.cells) ||
        scene_.picture.cells[cell].element == PictureCell::none) {
        return {};
    }
    const int element = scene_.picture.cells[cell].element;
    QStringList lines = {toText(element_text(*scene_.view, element))};
    if (scene_.live) {
        lines += liveFacts(*scene_.live, cell);
    }
    for (const Message& fact : element_facts(*scene_.view, element, scene_.picture.options.access)) {
        lines += toText(fact);
    }
    return lines.join('\n');
}

bool LayoutCanvas::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QWidget::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const QString text = describeCell(cellAt(help->pos()));
    QToolTip::showText(help->globalPos(), text.isEmpty() ? text : "<nobr>" + toHtml(text), this);
    return true;
}

void LayoutCanvas::paintEvent(QPaintEvent* /*event*/) {
    if (painter_) {
        QPainter painter(this);
        painter_->paint(painter, viewport_, hovered_);
        paintScrollMarks(painter);
    }
}

void LayoutCanvas::paintScrollMarks(QPainter& painter) const {
    const QRectF& clip = viewport_.clip;
    const double across = clip.width() / viewport_.cell.width() / scene_.picture.columns;
    const double down = clip.height() / viewport_.cell.height() / scene_.picture.rows;
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color(hasFocus() ? Token::Accent : Token::Faint));
    if (down < 0.999) {
        const double top = clip.top() + clip.height() * scroll_.y() / scene_.picture.rows;
        painter.drawRoundedRect(QRectF(clip.right() + 3, top, 3, std::max(6.0, clip.height() * down)), 1.5,
                                1.5);
    }
    if (across < 0.999) {
        const double left = clip.left() + clip.width() * scroll_.x() / scene_.picture.columns;
        painter.drawRoundedRect(QRectF(left, height() - 2.5, std::max(6.0, clip.width() * across), 2.5), 1,
                                1);
    }
}

void LayoutCanvas::resizeEvent(QResizeEvent* /*event*/) {
    place();
    reveal(scene_.focus);
}

void LayoutCanvas::wheelEvent(QWheelEvent* event) {
    const bool isTile = scene_.picture.options.arrangement == Arrangement::tile;
    if (event->modifiers().testFlag(Qt::ControlModifier) || (isTile && event->pixelDelta().isNull())) {
        zoomAround(event->position(), std::pow(1.25, event->angleDelta().y() / 120.0));
    } else {
        panBy(event->pixelDelta().isNull() ? event->angleDelta() / 3 : event->pixelDelta());
    }
    hover(cellAt(event->position()));
}

void LayoutCanvas::mousePressEvent(QMouseEvent* event) {
    pressed_ = event->position();
    dragging_ = false;
}

void LayoutCanvas::mouseMoveEvent(QMouseEvent* event) {
    const QPointF moved = event->position() - pressed_;
    if (event->buttons() != Qt::NoButton &&
        (dragging_ || moved.manhattanLength() >= QApplication::startDragDistance())) {
        dragging_ = true;
        pressed_ = event->position();
        setCursor(Qt::ClosedHandCursor);
        panBy(moved);
    }
    hover(cellAt(event->position()));
}

void LayoutCanvas::mouseReleaseEvent(QMouseEvent* event) {
    unsetCursor();
    if (!std::exchange(dragging_, false) && event->button() == Qt::LeftButton) {
        Q_EMIT chosen(cellAt(event->position()));
    }
}

void LayoutCanvas::leaveEvent(QEvent* /*event*/) {
    hover(Scene::noCell);
}

void LayoutCanvas::hover(int cell) {
    if (std::exchange(hovered_, cell) != cell) {
        update();
        Q_EMIT hovered(cell);
    }
}

void LayoutCanvas::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const QPoint step(static_cast<int>(key == Qt::Key_Right) - static_cast<int>(key == Qt::Key_Left),
                      static_cast<int>(key == Qt::Key_Down) - static_cast<int>(key == Qt::Key_Up));
    if (step.isNull() || !painter_) {
        QWidget::keyPressEvent(event);
    } else {
        moveCursor(step);
    }
}

// It passes over padding. With no cursor yet, it starts from the first visible cell.
void LayoutCanvas::moveCursor(const QPoint& step) {
    const Picture& picture = scene_.picture;
    QPoint place = scene_.cursor == Scene::noCell
                       ? viewport_.visibleCells(picture).topLeft()
                       : QPoint(scene_.cursor % picture.columns, scene_.cursor / picture.columns) + step;
    for (; QRect(0, 0, picture.columns, picture.rows).contains(place); place += step) {
        if (picture.at(place.y(), place.x()).element != PictureCell::none) {
            Q_EMIT chosen(place.y() * picture.columns + place.x());
            return;
        }
    }
}

}  // namespace warpglass::views
