#include "views/layout/scene_painter.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

#include "views/layout/live_look.h"
#include "views/session/text.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

constexpr int labelPixels = 10;
constexpr int smallLabelPixels = 8;
constexpr double characterWidth = 6;  // of the code font at these sizes
constexpr double smallCharacterWidth = 4.8;
constexpr double quietFade = 0.7;  // past it, a faded cell loses its marks
constexpr double smallestGridCell = 5;
constexpr double smallestLabelledCell = 11;

// The smallest power of two of cells that is at least `room` pixels long.
int strideFor(double room, double cell) {
    int stride = 1;
    while (stride * cell < room) {
        stride *= 2;
    }
    return stride;
}

}  // namespace

QRectF Viewport::cellRect(int row, int column, int columns) const {
    // Whole pixels keep every gap equally wide.
    return {
        QPointF(std::round(origin.x() + column * cell.width()), std::round(origin.y() + row * cell.height())),
        QPointF(std::round(origin.x() + (column + columns) * cell.width()),
                std::round(origin.y() + (row + 1) * cell.height()))};
}

QRect Viewport::visibleCells(const Picture& picture) const {
    const auto cellAt = [&](const QPointF& point) {
        return QPoint(static_cast<int>(std::floor((point.x() - origin.x()) / cell.width())),
                      static_cast<int>(std::floor((point.y() - origin.y()) / cell.height())));
    };
    return QRect(cellAt(clip.topLeft()), cellAt(clip.bottomRight())) &
           QRect(0, 0, picture.columns, picture.rows);
}

ScenePainter::ScenePainter(const Scene& scene)
    : scene_(scene),
      picture_(scene.picture),
      fills_(picture_.columns, picture_.rows, QImage::Format_RGB32),
      font_(Theme::codeFont(labelPixels)),
      smallFont_(Theme::codeFont(smallLabelPixels)) {
    const QRgb surface = color(Token::Surface).rgb();
    const QRgb untouched = mixed(surface, color(Token::Border).rgb(), 0.7);
    std::vector<QRgb> keyColors(max_block_threads);
    int largestKey = 0;
    for (int row = 0; row < picture_.rows; ++row) {
        auto* const pixels = reinterpret_cast<QRgb*>(fills_.scanLine(row));
        for (int column = 0; column < picture_.columns; ++column) {
            const PictureCell& cell = picture_.at(row, column);
            QRgb fill = cell.element == PictureCell::none ? surface : untouched;
            if (cell.key != PictureCell::none) {
                largestKey = std::max(largestKey, cell.key);
                QRgb& known = keyColors[cell.key % max_block_threads];
                known = known != 0 ? known : QColor(colour_of(picture_, cell.key)).rgb();
                fill = known;
            } else if (cell.by_async_unit) {
                fill = QColor(paper::async_unit).rgb();
            }
            if (scene.live && cell.element != PictureCell::none) {
                fill = liveFill(*scene.live, row * picture_.columns + column, fill);
            }
            pixels[column] =
                scene.isLit(row * picture_.columns + column) ? fill : mixed(fill, surface, scene.fade);
        }
        rulerWidth_ = std::max(rulerWidth_, static_cast<int>(picture_.row_labels[row].size()));
    }
    rulerWidth_ = qRound(rulerWidth_ * characterWidth) + 12;
    if (!picture_.cells.empty()) {
        const PictureCell last{.element = static_cast<int>(scene.view->size() - 1), .key = largestKey};
        longestLabel_ = scene.live ? liveLabelLength(*scene.live) : static_cast<int>(labelOf(last).size());
    }
}

double ScenePainter::labelWidth() const {
    return longestLabel_ * characterWidth + 4;
}

void ScenePainter::paint(QPainter& painter, const Viewport& viewport, int hovered) const {
    const QRect cells = viewport.visibleCells(picture_);
    if (cells.isEmpty()) {
        return;
    }
    painter.save();
    painter.setFont(font_);
    paintRulers(painter, viewport, cells);
    paintHistogram(painter, viewport);
    painter.setClipRect(viewport.clip);
    const QPointF corner =
        viewport.origin + QPointF(cells.left() * viewport.cell.width(), cells.top() * viewport.cell.height());
    const QSizeF size(cells.width() * viewport.cell.width(), cells.height() * viewport.cell.height());
    painter.drawImage(QRectF(corner, size), fills_, cells);
    paintGaps(painter, viewport, cells);
    painter.setRenderHint(QPainter::Antialiasing);
    if (scene_.live) {
        paintValues(painter, viewport, cells);
        paintChanges(painter, viewport, cells);
    } else {
        paintLabels(painter, viewport, cells);
        paintFolds(painter, viewport, cells);
        paintConflicts(painter, viewport, cells);
    }
    painter.setClipRect(viewport.clip.adjusted(-3, -3, 3, 3));
    paintCursor(painter, viewport, hovered, false);
    paintCursor(painter, viewport, scene_.cursor, true);
    painter.restore();
}

void ScenePainter::paintGaps(QPainter& painter, const Viewport& viewport, const QRect& cells) const {
    if (std::min(viewport.cell.width() * picture_.group_columns, viewport.cell.height()) < smallestGridCell) {
        return;
    }
    const QColor surface = color(Token::Surface);
    const QRectF& clip = viewport.clip;
    const int group = picture_.group_columns;
    const bool showsBytes = picture_.options.arrangement == Arrangement::bytes && group > 1;
    const double groupWidth = group * viewport.cell.width();
    const int groupGap =
        group > 1 && viewport.cell.width() >= 2 * smallestGridCell ? 3 + (showsBytes ? 2 : 0) : 1;
    for (int column = cells.left(); column <= cells.right() + 1; ++column) {
        const bool startsGroup = column % group == 0;
        if ((startsGroup ? groupWidth : viewport.cell.width() / (group > 1 ? 1.6 : 1)) >= smallestGridCell) {
            const int gap = startsGroup ? groupGap : 1;
            const double left = viewport.cellRect(0, column).left() - std::ceil(gap / 2.0);
            painter.fillRect(QRectF(left, clip.top(), gap, clip.height()), surface);
        }
    }
    const int rowGap = showsBytes && viewport.cell.height() >= 18 ? groupGap : 1;
    for (int row = cells.top(); row <= cells.bottom() + 1; ++row) {
        const double top = viewport.cellRect(row, 0).top() - std::ceil(rowGap / 2.0);
        painter.fillRect(QRectF(clip.left(), top, clip.width(), rowGap), surface);
    }
}

QString ScenePainter::labelOf(const PictureCell& cell) const {
    if (picture_.options.arrangement != Arrangement::registers) {
        return QString::number(cell.key);
    }
    QStringList coordinates;
    for (const int64_t coordinate : coordinates_of(*scene_.view, cell.element)) {
        coordinates += QString::number(coordinate);
    }
    return coordinates.join(',');
}

// What the colour does not tell: the register or bank, else the thread.
QString ScenePainter::subLabelOf(const PictureCell& cell) const {
    const BufferView& view = *scene_.view;
    const Colouring colouring = picture_.options.colouring;
    std::string text;
    if (colouring > Colouring::lane) {
        text = cell.thread == PictureCell::none ? "" : key_label(picture_, Colouring::thread, cell.thread);
    } else if (view.in_registers()) {
        const RegisterBits place = register_of(view, view.owners[cell.element].front().slot);
        text = key_label(picture_, Colouring::register_index, place.index);
        text += view.element_bits < 32 ? ":" + std::to_string(place.first_bit) : "";
    } else if (cell.bit != PictureCell::none) {
        text = ":" + std::to_string(cell.bit);
    } else if (view.in_shared_memory() && picture_.options.arrangement == Arrangement::tile) {
        text = key_label(Colouring::bank, bank_of(view.base_byte + view.bit_offsets[cell.element] / 8));
    }
    return toText(text);
}

QColor ScenePainter::inkOf(int cell) const {
    if (!scene_.isLit(cell)) {
        return color(scene_.fade > quietFade ? Token::Faint : Token::Text);
    }
    return {ink_on(fills_.pixel(cell % picture_.columns, cell / picture_.columns) & 0xFFFFFFU)};
}

// Where one cell is too narrow for its label, a run of one colour shares it.
void ScenePainter::paintLabels(QPainter& painter, const Viewport& viewport, const QRect& cells) const {
    const double needed = longestLabel_ * smallCharacterWidth + 1;
    const bool joinsRuns =
        viewport.cell.width() < needed && picture_.options.arrangement != Arrangement::registers;
    for (int row = cells.top(); viewport.cell.height() >= smallestLabelledCell && row <= cells.bottom();
         ++row) {
        for (int column = cells.left(), end = 0; column <= cells.right(); column = end) {
            const int first = row * picture_.columns + column;
            const int key = picture_.cells[first].key;
            end = column + 1;
            while (joinsRuns && end <= cells.right() && picture_.at(row, end).key == key &&
                   scene_.isLit(first + end - column) == scene_.isLit(first)) {
                ++end;
            }
            const double width = (end - column) * viewport.cell.width();
            const bool isQuiet = joinsRuns && !scene_.isLit(first) && scene_.fade > quietFade;
            if (key != PictureCell::none && !isQuiet && width >= needed) {
                const QFont& font = width >= labelWidth() ? font_ : smallFont_;
                if (painter.font().pixelSize() != font.pixelSize()) {
                    painter.setFont(font);
                }
                paintLabel(painter, viewport.cellRect(row, column, end - column).adjusted(0, 0, -1, -1),
                           first, end > column + 1);
            }
        }
    }
}

void ScenePainter::paintLabel(QPainter& painter, const QRectF& area, int cell, bool isRun) const {
    const PictureCell& shown = picture_.cells[cell];
    const double advance = painter.font().pixelSize() == labelPixels ? characterWidth : smallCharacterWidth;
    const QString first = labelOf(shown);
    const QString second =
        !isRun && area.height() >= 27 && area.width() >= 27 ? subLabelOf(shown) : QString();
    const bool hasSecond = !second.isEmpty() && static_cast<double>(second.size()) * advance < area.width();
    const auto draw = [&](const QString& text, double rise) {
        const QPointF offset(static_cast<double>(text.size()) * advance / -2, advance * 0.6 - rise);
        painter.drawText(QPointF(area.center().x() + offset.x(), std::round(area.center().y() + offset.y())),
                         text);
    };
    if (isRun) {
        // Bytes stay split, except under the label.
        const double spare = picture_.options.arrangement == Arrangement::bytes
                                 ? std::max(0.0, area.width() - labelWidth()) / 2
                                 : 0;
        painter.fillRect(area.adjusted(spare, 0, -spare, 0),
                         fills_.pixelColor(cell % picture_.columns, cell / picture_.columns));
    }
    QColor ink = inkOf(cell);
    painter.setPen(ink);
    draw(first, hasSecond ? 6 : 0);
    if (hasSecond) {
        ink.setAlphaF(0.7F);
        painter.setPen(ink);
        draw(second, -6);
    }
}

void ScenePainter::paintFolds(QPainter& painter, const Viewport& viewport, const QRect& cells) const {
    const double corner = std::min({viewport.cell.width() / 3, viewport.cell.height() / 3, 7.0});
    if (corner < 2 || picture_.options.arrangement == Arrangement::registers) {
        return;
    }
    painter.setPen(Qt::NoPen);
    for (int row = cells.top(); row <= cells.bottom(); ++row) {
        for (int column = cells.left(); column <= cells.right(); ++column) {
            const int cell = row * picture_.columns + column;
            if (picture_.cells[cell].copies < 2 || (!scene_.isLit(cell) && scene_.fade > quietFade)) {
                continue;
            }
            const QPointF tip = viewport.cellRect(row, column).topRight() - QPointF(1, 0);
            const std::array<QPointF, 3> fold = {tip, tip - QPointF(corner, 0), tip + QPointF(0, corner)};
            QColor ink = inkOf(cell);
            ink.setAlphaF(scene_.isLit(cell) ? 0.5F : 0.25F);
            painter.setBrush(ink);
            painter.drawConvexPolygon(fold.data(), fold.size());
        }
    }
}

// One outline for each contested byte, or for each lane's words in a bank conflict.
void ScenePainter::paintConflicts(QPainter& painter, const Viewport& viewport, const QRect& cells) const {
    const bool byLane = !scene_.bankWords.empty();
    const int group = picture_.group_columns;
    const double stroke = group * viewport.cell.width() >= 16 && viewport.cell.height() >= 16 ? 2 : 1;
    painter.setPen(QPen(color(Token::Error), stroke));
    painter.setBrush(Qt::NoBrush);
    for (int row = cells.top(); row <= cells.bottom(); ++row) {
        for (int column = cells.left() / group * group, end = 0; column <= cells.right(); column = end) {
            const PictureCell& first = picture_.at(row, column);
            end = column + 1;
            if (!first.contested) {
                continue;
            }
            while (end < picture_.columns && picture_.at(row, end).contested &&
                   (byLane ? picture_.at(row, end).thread == first.thread : end % group != 0)) {
                ++end;
            }
            const QMarginsF inset(stroke / 2, stroke / 2, 1 + stroke / 2, 1 + stroke / 2);
            painter.drawRoundedRect(viewport.cellRect(row, column, end - column) - inset, stroke, stroke);
        }
    }
}

void ScenePainter::paintValues(QPainter& painter, const Viewport& viewport, const QRect& cells) const {
    const LiveCells& live = scene_.live.value();
    const bool isRoomy = viewport.cell.width() >= labelWidth();
    const auto characters =
        static_cast<int>((viewport.cell.width() - 2) / (isRoomy ? characterWidth : smallCharacterWidth));
    if (viewport.cell.height() < smallestLabelledCell || characters < std::min(longestLabel_, 4)) {
        return;
    }
    painter.setFont(isRoomy ? font_ : smallFont_);
    for (int row = cells.top(); row <= cells.bottom(); ++row) {
        for (int column = cells.left(); column <= cells.right(); ++column) {
            const int cell = row * picture_.columns + column;
            painter.setPen(inkOf(cell));
            painter.drawText(viewport.cellRect(row, column).adjusted(0, 0, -1, -1),
                             Qt::AlignCenter | Qt::TextDontClip, liveLabel(live, cell, characters));
        }
    }
}

// An outline goes round each stretch of cells that have just changed, and a red one round a fault's element.
void ScenePainter::paintChanges(QPainter& painter, const Viewport& viewport, const QRect& cells) const {
    const LiveCells& live = scene_.live.value();
    const QRect all(0, 0, picture_.columns, picture_.rows);
    const auto isChanged = [&](int row, int column) {
        return all.contains(column, row) && live.values[row * picture_.columns + column].changed;
    };
    const double stroke = std::min(viewport.cell.width(), viewport.cell.height()) >= 10 ? 2 : 1;
    const QColor ink = color(Token::Success);
    std::vector<QRectF> culprits;
    for (int row = cells.top(); row <= cells.bottom(); ++row) {
        for (int column = cells.left(); column <= cells.right(); ++column) {
            const QRectF area = viewport.cellRect(row, column);
            if (picture_.at(row, column).element == live.culprit) {
                culprits.push_back(area);
            }
            for (const int side : {-1, 1}) {
                if (isChanged(row, column) && !isChanged(row + side, column)) {
                    painter.fillRect(QRectF(area.left(), side < 0 ? area.top() : area.bottom() - stroke,
                                            area.width(), stroke),
                                     ink);
                }
                if (isChanged(row, column) && !isChanged(row, column + side)) {
                    painter.fillRect(QRectF(side < 0 ? area.left() : area.right() - stroke, area.top(),
                                            stroke, area.height()),
                                     ink);
                }
            }
        }
    }
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(color(Token::Error), 3));
    painter.setClipRect(viewport.clip.adjusted(-5, -5, 5, 5));
    for (const QRectF& area : culprits) {
        const double growth = std::max(1.0, (10 - std::min(area.width(), area.height())) / 2);
        painter.drawRoundedRect(area.adjusted(-growth, -growth, growth - 1, growth - 1), 3, 3);
    }
}

void ScenePainter::paintCursor(QPainter& painter, const Viewport& viewport, int cell, bool strong) const {
    if (cell < 0 || cell >= std::ssize(picture_.cells)) {
        return;
    }
    QRectF area =
        viewport.cellRect(cell / picture_.columns, cell % picture_.columns).adjusted(-0.5, -0.5, -0.5, -0.5);
    const double growth = std::max(0.0, (8 - std::min(area.width(), area.height())) / 2);
    area.adjust(-growth, -growth, growth, growth);
    painter.setBrush(Qt::NoBrush);
    if (strong) {
        painter.setPen(QPen(color(Token::Surface), 4));
        painter.drawRoundedRect(area, 2, 2);
    }
    painter.setPen(QPen(color(Token::Text), strong ? 2 : 1));
    painter.drawRoundedRect(area, 2, 2);
}

void ScenePainter::paintRulers(QPainter& painter, const Viewport& viewport, const QRect& cells) const {
    const QRectF& clip = viewport.clip;
    const QPointF corner(std::max(clip.left(), viewport.origin.x()),
                         std::max(clip.top(), viewport.origin.y()));
    painter.setPen(color(Token::Faint));
    const int rowStride = strideFor(12, viewport.cell.height()) * (viewport.cell.height() < 12 ? 2 : 1);
    for (int row = cells.top() / rowStride * rowStride; row <= cells.bottom(); row += rowStride) {
        const double middle = viewport.cellRect(row, 0).center().y();
        if (middle >= clip.top() && middle <= clip.bottom() - 3) {
            painter.drawText(QRectF(corner.x() - rulerWidth_, middle - 8, rulerWidth_ - 5, 16),
                             Qt::AlignRight | Qt::AlignVCenter, toText(picture_.row_labels[row]));
        }
    }
    const int group = picture_.group_columns;
    const size_t characters =
        picture_.column_labels[static_cast<size_t>((picture_.columns - 1) / group) * group].size();
    const int stride = group * strideFor(static_cast<double>(characters) * characterWidth + 8,
                                         group * viewport.cell.width());
    for (int column = cells.left() / stride * stride; column <= cells.right(); column += stride) {
        const QRectF area = viewport.cellRect(0, column, group);
        const QString text = toText(picture_.column_labels[column]);
        const double width = static_cast<double>(text.size()) * characterWidth;
        const double left = std::max(area.left(), area.center().x() - width / 2);
        if (left >= clip.left() - 1 && left + width <= clip.right() + 6) {
            painter.drawText(QPointF(left, corner.y() - 5), text);
        }
    }
}

// Under each bank, how many words it serves in turn.
void ScenePainter::paintHistogram(QPainter& painter, const Viewport& viewport) const {
    const std::vector<int>& words = scene_.bankWords;
    if (words.empty()) {
        return;
    }
    const double top = std::min(viewport.clip.bottom(), viewport.cellRect(picture_.rows, 0).top()) + 4;
    const double full = histogramHeight - 6;
    const int most = std::max(4, *std::max_element(words.begin(), words.end()));
    const double bankWidth = picture_.columns * viewport.cell.width() / bank_count;
    painter.setClipRect(QRectF(viewport.clip.left(), top, viewport.clip.width(), histogramHeight));
    for (int bank = 0; bank < bank_count; ++bank) {
        const double left = std::round(viewport.origin.x() + bank * bankWidth);
        const QRectF room(left, top, std::round(viewport.origin.x() + (bank + 1) * bankWidth) - left - 1,
                          full);
        painter.fillRect(room, color(Token::Raised));
        const double height = words[bank] == 0 ? 0 : std::max(2.0, std::round(full * words[bank] / most));
        painter.fillRect(room.adjusted(0, full - height, 0, 0),
                         color(words[bank] > 1 ? Token::Error : Token::Success));
        const QString count = QString::number(words[bank]);
        if (words[bank] > 1 && height >= 10 &&
            room.width() >= static_cast<double>(count.size()) * characterWidth) {
            painter.setPen(color(Token::Surface));
            painter.drawText(room.adjusted(0, full - height, 0, 0), Qt::AlignCenter, count);
        }
    }
    painter.setClipping(false);
}

}  // namespace warpglass::views
