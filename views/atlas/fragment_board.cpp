#include "views/atlas/fragment_board.h"

#include <QKeyEvent>

#include <algorithm>
#include <bit>
#include <cmath>

#include "views/atlas/drawing.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

constexpr double gutter = 36;   // left of a sheet, for its row numbers
constexpr double heading = 56;  // above it
constexpr double margin = 14;
constexpr double tallestRow = 26;
constexpr double headingWidth = 84;  // that a narrow sheet takes, so that its name fits

double wantedWidth(const atlas::Sheet& sheet) {
    if (!sheet.is_held()) {
        return 170;
    }
    if (sheet.storage == atlas::Storage::tensor_memory) {
        return std::clamp(sheet.columns * 12.0, 170.0, 600.0);
    }
    const int run = atlas::run_of(sheet).column;
    const int runs = sheet.columns / run;
    return runs * (run > 1 || runs == 1 ? 50.0 : 29.0);
}

// Narrow sheets get all that they want, and the others share the rest.
std::vector<double> shareOut(const std::vector<double>& wanted, double room) {
    double cap = *std::ranges::max_element(wanted);
    const auto total = [&] {
        double sum = 0;
        for (const double each : wanted) {
            sum += std::max(std::min(each, cap), headingWidth - gutter);
        }
        return sum;
    };
    while (total() > room && cap > 48) {
        cap *= 0.98;
    }
    std::vector<double> widths;
    for (const double each : wanted) {
        widths.push_back(std::min(each, cap));
    }
    return widths;
}

// The least power of two of cells that is at least this long.
int stepFor(double pixels, double cellPixels) {
    return static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::ceil(pixels / cellPixels))));
}

}  // namespace

QRectF FragmentBoard::Placed::areaOf(Cell first, Cell extent) const {
    const auto corner = [this](int row, int column) {
        return QPointF(std::round(area.left() + (area.width() * column / sheet.columns)),
                       std::round(area.top() + (area.height() * row / sheet.rows)));
    };
    return {corner(first.row, first.column), corner(first.row + extent.row, first.column + extent.column)};
}

FragmentBoard::FragmentBoard(QWidget* parent) : QWidget(parent) {
    setAccessibleName(tr("The thread that holds each element"));
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setFillColor(this, Token::Surface);
}

void FragmentBoard::setRow(const Instruction& row) {
    row_ = &row;
    placed_.clear();
    for (const atlas::Sheet& sheet : atlas::sheets_of(row)) {
        placed_.push_back({sheet, atlas::first_holders(sheet), {}});
    }
    mark({}, {});
}

void FragmentBoard::fitTo(QSize room, double zoom) {
    if (placed_.empty()) {
        return;
    }
    std::vector<double> wanted;
    for (const Placed& placed : placed_) {
        wanted.push_back(wantedWidth(placed.sheet));
    }
    const std::vector<double> widths =
        shareOut(wanted, room.width() - (gutter * static_cast<double>(wanted.size())) - (2 * margin));
    QPointF corner(0, 0);
    for (size_t index = 0; index < placed_.size(); ++index) {
        const double fullHeight = placed_[index].sheet.rows * tallestRow;
        const double height = std::min(fullHeight, std::max(room.height() - heading - margin, 64.0));
        // Zooming is for what had to shrink.
        const QSizeF size(std::min(widths[index] * zoom, wanted[index]), std::min(height * zoom, fullHeight));
        placed_[index].area = {QPointF(corner.x() + gutter + (index == 0 ? margin / 2 : 0), heading), size};
        corner = {placed_[index].area.left() + std::max(size.width(), headingWidth - gutter),
                  std::max(corner.y(), placed_[index].area.bottom())};
    }
    setMinimumSize(static_cast<int>(corner.x() + margin), static_cast<int>(corner.y() + margin));
    update();
}

void FragmentBoard::mark(std::optional<int> thread, const atlas::Question& question) {
    thread_ = thread;
    question_ = question;
    update();
}

QRectF FragmentBoard::areaOf(size_t sheet, Cell cell) const {
    return placed_.at(sheet).areaOf(cell, {1, 1});
}

void FragmentBoard::paintEvent(QPaintEvent* event) {
    QPainter painter(this);
    for (size_t index = 0; index < placed_.size(); ++index) {
        const Placed& placed = placed_[index];
        const double next = index + 1 < placed_.size() ? placed_[index + 1].area.left() : width();
        paintHeadings(painter, placed, next - placed.area.left() - 10);
        painter.setFont(Theme::codeFont(placed.area.height() / placed.sheet.rows < 13 ? 9 : 11));
        placed.sheet.is_held() ? paintHeld(painter, placed, event->rect()) : paintUnheld(painter, placed);
    }
    paintMark(painter);
}

void FragmentBoard::paintHeadings(QPainter& painter, const Placed& placed, double room) {
    const atlas::Sheet& sheet = placed.sheet;
    painter.setFont(Theme::uiFont(14, true));
    painter.setPen(color(Token::Text));
    painter.drawText(QPointF(placed.area.left(), 19), toText(sheet.name));
    painter.setFont(Theme::uiFont(11));
    painter.setPen(color(Token::Muted));
    QString caption = toText(atlas::caption_of(sheet));
    while (painter.fontMetrics().horizontalAdvance(caption) > room && caption.count(' ') > 2) {
        caption = caption.left(caption.contains('(') ? caption.indexOf(" (") : caption.lastIndexOf(' '));
    }
    painter.drawText(QPointF(placed.area.left(), 35), caption);
    painter.setFont(Theme::codeFont(9));
    painter.setPen(color(Token::Faint));
    for (int row = 0; row < sheet.rows; row += stepFor(11, placed.area.height() / sheet.rows)) {
        const QRectF cell = placed.areaOf({row, 0}, {1, 1});
        painter.drawText(QRectF(cell.left() - gutter, cell.top(), gutter - 5, std::max(cell.height(), 8.0)),
                         Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip, QString::number(row));
    }
    const int step = stepFor(sheet.columns > 100 ? 22 : 15, placed.area.width() / sheet.columns);
    for (int column = 0; sheet.columns > 1 && column < sheet.columns; column += step) {
        const QRectF cell = placed.areaOf({0, column}, {1, 1});
        painter.drawText(QRectF(cell.left(), cell.top() - 14, cell.width(), 12),
                         Qt::AlignCenter | Qt::TextDontClip, QString::number(column));
    }
}

void FragmentBoard::paintHeld(QPainter& painter, const Placed& placed, const QRect& exposed) const {
    const atlas::Sheet& sheet = placed.sheet;
    const Cell run = atlas::run_of(sheet);
    const QSizeF size(placed.area.width() * run.column / sheet.columns,
                      placed.area.height() * run.row / sheet.rows);
    const QMarginsF gap(0, 0, size.width() >= 8 ? 1 : 0, size.height() >= 8 ? 1 : 0);
    for (int row = 0; row < sheet.rows; row += run.row) {
        for (int column = 0; column < sheet.columns; column += run.column) {
            const QRectF block = placed.areaOf({row, column}, run) - gap;
            if (!block.intersects(exposed)) {
                continue;
            }
            const int thread = placed.holders[(row * sheet.columns) + column];
            const bool isVeiled = thread_ && *thread_ != thread;
            QColor fill = threadColor(thread, row_->threads);
            fill.setAlphaF(isVeiled ? 0.28F : 1.0F);
            painter.fillRect(block, fill);
            if (size.width() >= 12 && size.height() >= 9) {
                painter.setPen(isVeiled ? color(Token::Muted) : QColor(ink_on(fill.rgb())));
                const QString number = QString::number(thread);
                writeFitting(painter, block,
                             {sheet.storage != atlas::Storage::registers ? tr("lane %1").arg(number) : number,
                              number});
            }
        }
    }
    // The matrices of ldmatrix and stmatrix are stacked.
    for (int matrix = 1; matrix < row_->matrices; ++matrix) {
        const QRectF first = placed.areaOf({8 * matrix, 0}, {1, sheet.columns});
        painter.fillRect(QRectF(first.left(), first.top() - 1, first.width() - 1, 1), color(Token::Text));
    }
}

void FragmentBoard::paintUnheld(QPainter& painter, const Placed& placed) const {
    const QRectF area = placed.areaOf({0, 0}, {placed.sheet.rows, placed.sheet.columns});
    painter.fillRect(area, color(Token::Raised));
    outline(painter, area.adjusted(0, 0, -1, -1), Token::Border, 1);
    painter.setFont(Theme::uiFont(12));
    painter.setPen(color(Token::Muted));
    painter.drawText(area.adjusted(8, 0, -8, 0), Qt::AlignCenter | Qt::TextWordWrap,
                     tr("In shared memory.\nNo thread holds it."));
}

// An element of C comes from a row of A and a column of B.
void FragmentBoard::paintMark(QPainter& painter) const {
    if (!question_.cell) {
        return;
    }
    const Cell cell = *question_.cell;
    const bool isResult = question_.sheet == placed_.size() - 1;
    for (const Placed& placed : placed_) {
        const atlas::Sheet& sheet = placed.sheet;
        if (isResult && sheet.name != "C") {
            const bool isRow = sheet.column_axis != "n";
            outline(painter,
                    isRow ? placed.areaOf({cell.row, 0}, {1, sheet.columns})
                          : placed.areaOf({0, cell.column}, {sheet.rows, 1}),
                    Token::Accent, 1);
        }
    }
    const QRectF area = areaOf(*question_.sheet, cell);
    const Cell run = atlas::run_of(placed_[*question_.sheet].sheet);
    outline(painter, area, Token::Text,
            run.row * run.column > 1 && area.width() >= 4 ? 1 : 2);  // spares the number
}

std::optional<atlas::Question> FragmentBoard::questionAt(QPointF point) const {
    for (size_t index = 0; index < placed_.size(); ++index) {
        const auto& [sheet, holders, area] = placed_[index];
        const Cell cell{
            static_cast<int>(std::floor((point.y() - area.top()) / area.height() * sheet.rows)),
            static_cast<int>(std::floor((point.x() - area.left()) / area.width() * sheet.columns))};
        if (cell.row >= 0 && cell.row < sheet.rows && cell.column >= 0 && cell.column < sheet.columns) {
            return atlas::Question{index, cell};
        }
    }
    return std::nullopt;
}

void FragmentBoard::mouseMoveEvent(QMouseEvent* event) {
    Q_EMIT hovered(questionAt(event->position()));
}

void FragmentBoard::mousePressEvent(QMouseEvent* event) {
    Q_EMIT chosen(questionAt(event->position()));
}

void FragmentBoard::leaveEvent(QEvent* /*event*/) {
    Q_EMIT hovered(std::nullopt);
}

// Past the side of a sheet, the arrows go on in the next.
void FragmentBoard::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const Cell move{int{key == Qt::Key_Down} - int{key == Qt::Key_Up},
                    int{key == Qt::Key_Right} - int{key == Qt::Key_Left}};
    if (placed_.empty() || (move.row == 0 && move.column == 0)) {
        QWidget::keyPressEvent(event);
        return;
    }
    size_t index = question_.cell ? *question_.sheet : 0;
    Cell cell =
        question_.cell ? Cell{question_.cell->row + move.row, question_.cell->column + move.column} : Cell{};
    if (cell.column < 0 && index > 0) {
        cell.column = placed_[--index].sheet.columns - 1;
    } else if (cell.column >= placed_[index].sheet.columns && index + 1 < placed_.size()) {
        cell.column = 0;
        ++index;
    }
    const atlas::Sheet& sheet = placed_[index].sheet;
    Q_EMIT chosen(atlas::Question{
        index, Cell{std::clamp(cell.row, 0, sheet.rows - 1), std::clamp(cell.column, 0, sheet.columns - 1)}});
}

}  // namespace warpglass::views
