// The part of AnnotatedEdit that the debugger uses: breakpoints, and where the warps are.
#include <QPainter>

#include <algorithm>
#include <array>
#include <utility>

#include "views/editor/annotated_edit.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

// Scintilla only carries it through edits; `paintBreakpoint` draws it.
constexpr int breakpointMarker = 1;
constexpr int breakpointMask = 1 << breakpointMarker;

QColor faint(QColor fill, int alpha) {
    fill.setAlpha(alpha);
    return fill;
}

}  // namespace

bool AnnotatedEdit::hasBreakpoint(int line) const {
    return (send(SCI_MARKERGET, line - 1) & breakpointMask) != 0;
}

std::set<int> AnnotatedEdit::breakpoints() const {
    std::set<int> found;
    for (int index = send(SCI_MARKERNEXT, 0, breakpointMask); index >= 0;
         index = send(SCI_MARKERNEXT, index + 1, breakpointMask)) {
        found.insert(index + 1);
    }
    return found;
}

void AnnotatedEdit::setBreakpoints(const std::set<int>& wanted) {
    send(SCI_MARKERDEFINE, breakpointMarker, SC_MARK_EMPTY);
    send(SCI_MARKERDELETEALL, breakpointMarker);
    for (const int line : wanted) {
        if (line >= 1 && line <= lines()) {
            send(SCI_MARKERADD, line - 1, breakpointMarker);
        }
    }
    viewport()->update();
    Q_EMIT breakpointsChanged();
}

void AnnotatedEdit::toggleBreakpoint(int line) {
    std::set<int> wanted = breakpoints();
    if (wanted.erase(line) == 0) {
        wanted.insert(line);
    }
    setBreakpoints(wanted);
}

void AnnotatedEdit::showMarks(std::map<int, LineMark> marks, std::function<bool(int)> canStopAt) {
    marks_ = std::move(marks);
    canStopAt_ = std::move(canStopAt);
    viewport()->update();
}

// With it come the sides of a fault, if all fit.
void AnnotatedEdit::revealLine(int line) {
    send(SCI_ENSUREVISIBLE, line - 1);
    const int rows = send(SCI_LINESONSCREEN);
    int top = send(SCI_VISIBLEFROMDOCLINE, line - 1);
    int bottom = top;
    for (const auto& [marked, mark] : marks_) {
        const int row = send(SCI_VISIBLEFROMDOCLINE, marked - 1);
        if (!mark.sides.empty() && std::max(bottom, row) - std::min(top, row) < rows) {
            top = std::min(top, row);
            bottom = std::max(bottom, row);
        }
    }
    if (const int first = send(SCI_GETFIRSTVISIBLELINE); top <= first || bottom >= first + rows - 1) {
        send(SCI_SETFIRSTVISIBLELINE, std::max((top + bottom + 1 - rows) / 2, 0));
    }
}

void AnnotatedEdit::hoverMargin(int line) {
    if (std::exchange(hoveredMargin_, line) != line) {
        viewport()->update();
    }
}

// Beside a problem's sign there is room only for a small one.
void AnnotatedEdit::paintBreakpoint(QPainter& painter, int line, const QRect& row) const {
    const bool isSet = hasBreakpoint(line);
    const bool sharesRoom = (isSet || line == hoveredMargin_) && !diagnosticsOn(line).empty();
    if (!isSet && (line != hoveredMargin_ || sharesRoom)) {
        return;
    }
    const QColor ink = faint(views::color(Token::Error), isSet ? 255 : 80);
    const bool isHollow = isSet && canStopAt_ && !canStopAt_(line);
    const double radius = sharesRoom ? 2.5 : 4.5;
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(isSet ? QPen(ink, 1.2) : QPen(Qt::NoPen));
    painter.setBrush(isHollow ? QBrush() : QBrush(ink));
    painter.drawEllipse(QPointF(sharesRoom ? 3.5 : 12, row.center().y() + 1), radius, radius);
}

void AnnotatedEdit::paintMark(QPainter& painter, const LineMark& mark, int line, const QRect& row) const {
    const int left = marginWidth(SignMargin) + marginWidth(NumberMargin);
    const Token tone = mark.sides.empty() ? Token::Warning : Token::Error;
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    if (mark.isPresent || !mark.sides.empty()) {
        painter.fillRect(row.adjusted(left, 0, 0, 0),
                         mark.sides.empty() ? faint(Theme::category(1), 52)
                                            : faint(views::color(tone), mark.isPresent ? 44 : 22));
    }
    if (mark.isPresent) {
        const QPointF tip(left + 11, row.center().y() + 1);
        const std::array<QPointF, 3> arrow{tip, tip + QPointF(-8, -5), tip + QPointF(-8, 5)};
        painter.setBrush(views::color(tone));
        painter.drawConvexPolygon(arrow.data(), arrow.size());
    }
    painter.setFont(Theme::uiFont(std::max(10 + send(SCI_GETZOOM), 6), true));
    const int textEnd = send(SCI_POINTXFROMPOSITION, 0, send(SCI_GETLINEENDPOSITION, line - 1));
    int right = row.right() - 5;
    const auto chip = [&](const QString& text, const QColor& fill, Token ink) {
        const int height = row.height() - 3;
        const int width = std::max(painter.fontMetrics().horizontalAdvance(text) + 8, height);
        const QRect area(right - width, row.top() + 2, width, height);
        painter.setPen(Qt::NoPen);
        painter.setBrush(fill);
        painter.drawRoundedRect(area, 4, 4);
        painter.setPen(views::color(ink));
        painter.drawText(area, Qt::AlignCenter, text);
        right -= width + 3;
    };
    for (auto side = mark.sides.rbegin(); side != mark.sides.rend(); ++side) {
        chip(QString::number(*side), views::color(Token::Error), Token::Surface);
    }
    if (!mark.label.isEmpty() && painter.fontMetrics().horizontalAdvance(mark.label) + 12 < right - textEnd) {
        chip(mark.label, views::color(Token::WarningSoft), Token::Warning);
    }
}

}  // namespace warpglass::views
