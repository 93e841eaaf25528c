#include "views/atlas/tile_picture.h"

#include <QMouseEvent>

#include <algorithm>
#include <set>

#include "views/atlas/drawing.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

constexpr int mostRows = 16;
constexpr int lineChunks = bank_line_bytes / chunk_bytes;
constexpr int rowHeight = 17;
constexpr int headingHeight = 42;
constexpr int gutterWidth = 42;
constexpr int descriptorHeight = 76;

}  // namespace

TilePicture::TilePicture(QWidget* parent) : QWidget(parent) {
    setAccessibleName(tr("Where each chunk of the tile lies"));
    setMouseTracking(true);
}

void TilePicture::setTile(atlas::SharedTile tile) {
    tile_ = std::move(tile);
    shown_.clear();
    std::set<int64_t> lines;
    for (int row = 0; row < std::min(tile_.rows, mostRows); ++row) {
        for (int chunk = 0; chunk < std::min(tile_.chunks, lineChunks); ++chunk) {
            shown_.push_back({row, chunk});
            lines.insert(tile_.address(row, chunk) / bank_line_bytes);
        }
    }
    lines_.assign(lines.begin(), lines.end());
    setFixedHeight(headingHeight + (std::min(tile_.rows, mostRows) * rowHeight) +
                   (tile_.descriptor ? descriptorHeight : 8));
    hover({});
}

QRectF TilePicture::gridCell(bool inMemory, int row, int column) const {
    const int cellWidth = std::clamp((width() - (2 * gutterWidth) - 24) / (2 * lineChunks), 24, 60);
    const int left = gutterWidth + (inMemory ? (lineChunks * cellWidth) + gutterWidth + 24 : 0);
    return QRect(left + (column * cellWidth), headingHeight + (row * rowHeight), cellWidth - 1,
                 rowHeight - 1);
}

QRectF TilePicture::areaOf(Cell cell, bool inMemory) const {
    if (!inMemory) {
        return gridCell(false, cell.row, cell.column);
    }
    const int64_t address = tile_.address(cell.row, cell.column);
    return gridCell(true,
                    static_cast<int>(std::ranges::find(lines_, address / bank_line_bytes) - lines_.begin()),
                    static_cast<int>(address % bank_line_bytes / chunk_bytes));
}

void TilePicture::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintHeadings(painter);
    painter.setFont(Theme::codeFont(10));
    for (const Cell cell : shown_) {
        const bool isRead = cell.column < tile_.chunks_read;
        QColor fill = threadColor(cell.column, warp_size);
        fill.setAlphaF(isRead ? 1.0F : 0.28F);
        painter.setPen(isRead ? QColor(ink_on(fill.rgb())) : color(Token::Muted));
        for (const bool inMemory : {false, true}) {
            painter.fillRect(areaOf(cell, inMemory), fill);
            writeFitting(painter, areaOf(cell, inMemory),
                         {inMemory ? QString("%1,%2").arg(cell.row).arg(cell.column * tile_.chunk_elements)
                                   : QString::number(tile_.address(cell.row, cell.column))});
        }
    }
    if (hovered_) {
        outline(painter, areaOf(*hovered_, false), Token::Text);
        outline(painter, areaOf(*hovered_, true), Token::Text);
    }
    if (tile_.descriptor) {
        paintDescriptor(painter);
    }
}

void TilePicture::paintHeadings(QPainter& painter) const {
    const auto title = [&](bool inMemory, const QString& name, const QString& caption) {
        const QPointF start(gridCell(inMemory, 0, 0).left(), 18);
        painter.setFont(Theme::uiFont(14, true));
        painter.setPen(color(Token::Text));
        painter.drawText(start, name);
        const int taken = painter.fontMetrics().horizontalAdvance(name) + 10;
        painter.setFont(Theme::uiFont(11));
        painter.setPen(color(Token::Muted));
        painter.drawText(start + QPointF(taken, 0), caption);
    };
    const QString axes = toText(tile_.row_axis) + ", " + toText(tile_.column_axis);
    const bool isCut = std::ssize(shown_) < std::ssize(tile_.addresses);
    title(false, isCut ? tr("The tile's corner") : tr("The tile"),
          tr("over (%1), with each chunk's address").arg(axes));
    title(true, tr("Shared memory"), tr("128 bytes a line, over the banks"));
    painter.setFont(Theme::codeFont(9));
    painter.setPen(color(Token::Faint));
    const auto above = [&](const QRectF& cell, const QString& text) {
        painter.drawText(cell.translated(0, -rowHeight + 2), Qt::AlignCenter, text);
    };
    const auto beside = [&](const QRectF& cell, int64_t number) {
        painter.drawText(QRectF(cell.left() - gutterWidth, cell.top(), gutterWidth - 5, cell.height()),
                         Qt::AlignRight | Qt::AlignVCenter, QString::number(number));
    };
    for (int chunk = 0; chunk < lineChunks; ++chunk) {
        const int bank = bank_of(int64_t{chunk} * chunk_bytes);
        above(gridCell(false, 0, chunk),
              chunk < tile_.chunks ? QString::number(chunk * tile_.chunk_elements) : "");
        above(gridCell(true, 0, chunk), QString("%1–%2").arg(bank).arg(bank + 3));
    }
    for (int row = 0; row < std::min(tile_.rows, mostRows); ++row) {
        beside(gridCell(false, row, 0), row);
    }
    for (int line = 0; line < std::ssize(lines_); ++line) {
        beside(gridCell(true, line, 0), lines_[line] * bank_line_bytes);
    }
}

void TilePicture::paintDescriptor(QPainter& painter) const {
    const double right = gridCell(true, 0, lineChunks - 1).right();
    const double bitWidth = (right - gutterWidth) / 64;
    const double top = height() - descriptorHeight + 34;
    const auto areaOfBits = [&](int first, int count) {
        return QRectF(right - ((first + count) * bitWidth), top, (count * bitWidth) - 1, 20);
    };
    for (int bit = 0; bit < 64; ++bit) {
        const bool isUsed = std::ranges::any_of(tile_.fields, [bit](const atlas::DescriptorField& field) {
            return (field.bits->holding(~uint64_t{0}) >> bit & 1U) != 0;
        });
        const bool isSet = (*tile_.descriptor >> bit & 1U) != 0;
        painter.fillRect(areaOfBits(bit, 1), color(isSet    ? Token::Accent
                                                   : isUsed ? Token::AccentSoft
                                                            : Token::Raised));
        painter.setFont(Theme::codeFont(10));
        painter.setPen(color(isSet ? Token::OnAccent : isUsed ? Token::Text : Token::Faint));
        writeFitting(painter, areaOfBits(bit, 1), {isSet ? "1" : "0"});
    }
    for (const atlas::DescriptorField& field : tile_.fields) {
        const QRectF area = areaOfBits(field.bits->first_bit, field.bits->bits);
        painter.setFont(Theme::codeFont(10));
        painter.setPen(color(Token::Text));
        painter.drawText(area.translated(0, -18), Qt::AlignCenter | Qt::TextDontClip, toText(field.name));
        painter.setFont(Theme::codeFont(9));
        painter.setPen(color(Token::Faint));
        for (const int bit : {field.bits->first_bit, field.bits->first_bit + field.bits->bits - 1}) {
            painter.drawText(areaOfBits(bit, 1).translated(0, 17), Qt::AlignCenter | Qt::TextDontClip,
                             QString::number(bit));
        }
    }
}

void TilePicture::hover(std::optional<Cell> cell) {
    hovered_ = cell;
    Q_EMIT hovered(cell ? toText(atlas::describe_chunk(tile_, cell->row, cell->column)) : QString());
    update();
}

void TilePicture::mouseMoveEvent(QMouseEvent* event) {
    const auto found = std::ranges::find_if(shown_, [&](Cell cell) {
        return areaOf(cell, false).contains(event->position()) ||
               areaOf(cell, true).contains(event->position());
    });
    hover(found != shown_.end() ? std::optional(*found) : std::nullopt);
}

void TilePicture::leaveEvent(QEvent* /*event*/) {
    hover({});
}

}  // namespace warpglass::views
