#include "views/path/path_delegate.h"

#include <QAbstractItemView>
#include <QMouseEvent>
#include <QPainter>
#include <QTextLayout>

#include <array>
#include <cmath>

#include "views/path/tiling_diagram.h"
#include "views/theme/icons.h"

namespace warpglass::views {
namespace {

constexpr int gutter = 38;  // for the line number and the icons
constexpr int rightMargin = 10;
constexpr int padding = 5;
constexpr int headerHeight = 19;
constexpr int iconSize = 13;

struct NoteStyle {
    const char* icon;
    Token iconColor;
    Token ink;
    bool isCode;
    int spaceAbove;
};

// In the order of PathNote::Kind.
constexpr auto noteStyles = std::to_array<NoteStyle>({
    {"check", Token::Success, Token::Success, true, 0},
    {"chip", Token::Warning, Token::Warning, false, 1},
    {"close", Token::Muted, Token::Muted, true, 2},
    {nullptr, Token::Muted, Token::Text, false, 0},
    {nullptr, Token::Muted, Token::Muted, false, 1},
    {"note", Token::Accent, Token::Text, false, 3},
    {"warning", Token::Warning, Token::Warning, false, 3},
    {"error", Token::Error, Token::Error, false, 3},
    {"fix", Token::Accent, Token::Accent, false, 3},
});
static_assert(noteStyles.size() == PathNote::FixOffer + 1);

// Sets what is in backticks in the code font, and lets an opcode break after its dots.
void setParagraph(QTextLayout& layout, const QString& text, bool isCode) {
    layout.setFont(isCode ? Theme::codeFont(11) : Theme::uiFont(12));
    QTextOption wrapping;
    wrapping.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    layout.setTextOption(wrapping);
    if (isCode) {
        layout.setText(QString(text).replace('.', QString('.') + QChar(0x200B)));
        return;
    }
    QTextCharFormat code;
    code.setFont(Theme::codeFont(11));
    QString plain;
    QList<QTextLayout::FormatRange> formats;
    const QStringList parts = text.split('`');
    for (int index = 0; index < parts.size(); ++index) {
        if (index % 2 == 1) {
            formats.append({static_cast<int>(plain.size()), static_cast<int>(parts[index].size()), code});
        }
        plain += parts[index];
    }
    layout.setText(plain);
    layout.setFormats(formats);
}

// Lays a card out from the top, and paints it where there is a painter.
class Card {
public:
    Card(const PathRow& row, const QRect& area, QPainter* painter)
        : painter_(painter),
          left_(area.left() + gutter),
          width_(std::max(40, area.width() - gutter - rightMargin)),
          y_(area.top() + padding) {
        addHeader(row);
        for (size_t position = 0; position <= row.notes.size(); ++position) {
            if (row.tiling != nullptr && position == row.tilingPosition) {
                addTiling(*row.tiling, row.firstWarp);
            }
            if (position < row.notes.size()) {
                addNote(row.notes[position]);
            }
        }
    }

    int bottom() const { return y_ + padding + 1; }

    const Fix* fixAt(const QPoint& point) const {
        for (const auto& [area, fix] : fixes_) {
            if (area.contains(point)) {
                return fix;
            }
        }
        return nullptr;
    }

private:
    void addHeader(const PathRow& row) {
        const QRect line(left_, y_, width_, headerHeight);
        y_ += headerHeight;
        if (painter_ == nullptr) {
            return;
        }
        painter_->setFont(Theme::codeFont(11));
        painter_->setPen(color(Token::Faint));
        painter_->drawText(QRect(left_ - gutter, line.top(), gutter - 8, headerHeight),
                           Qt::AlignRight | Qt::AlignVCenter, QString::number(row.span.line));
        painter_->setFont(Theme::codeFont(12, true));
        painter_->setPen(color(Token::Text));
        painter_->drawText(line, Qt::AlignVCenter, row.operation);
        const QRect rest =
            line.adjusted(painter_->fontMetrics().horizontalAdvance(row.operation) + 9, 0, 0, 0);
        painter_->setFont(Theme::codeFont(12));
        painter_->setPen(color(Token::Muted));
        painter_->drawText(rest, Qt::AlignVCenter,
                           painter_->fontMetrics().elidedText(row.operands, Qt::ElideRight, rest.width()));
    }

    void addTiling(const GemmTiling& tiling, int firstWarp) {
        if (painter_ != nullptr) {
            TilingDiagram(tiling, firstWarp)
                .paint(*painter_, QRect(left_, y_ + 3, width_, TilingDiagram::height));
        }
        y_ += TilingDiagram::height + 4;
    }

    void addNote(const PathNote& note) {
        const NoteStyle& style = noteStyles.at(note.kind);
        y_ += style.spaceAbove;
        QTextLayout layout;
        setParagraph(layout, note.text, style.isCode);
        double height = 0;
        double width = 0;
        layout.beginLayout();
        for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
            line.setLineWidth(width_);
            line.setPosition({0, height});
            height += std::max(16.0, std::ceil(line.height()));
            width = std::max(width, line.naturalTextWidth());
        }
        layout.endLayout();
        const QRect iconArea(left_ - iconSize - 8, y_ + 1, iconSize, iconSize);
        if (note.fix != nullptr) {
            fixes_.emplace_back(QRect(left_, y_, qRound(width), qRound(height)) | iconArea, note.fix);
        }
        if (painter_ != nullptr) {
            if (style.icon != nullptr) {
                icon(style.icon, style.iconColor).paint(painter_, iconArea);
            }
            painter_->setPen(color(style.ink));
            layout.draw(painter_, QPointF(left_, y_));
        }
        y_ += qRound(height);
    }

    QPainter* painter_;
    int left_;
    int width_;
    int y_;
    std::vector<std::pair<QRect, const Fix*>> fixes_;
};

}  // namespace

PathDelegate::PathDelegate(const PathModel& model, QAbstractItemView* view)
    : QStyledItemDelegate(view), model_(model), view_(view) {
    view->viewport()->setMouseTracking(true);
    view->viewport()->installEventFilter(this);
}

const Fix* PathDelegate::fixAt(const QPoint& point) const {
    const QModelIndex index = view_->indexAt(point);
    return index.isValid() ? Card(model_.row(index.row()), view_->visualRect(index), nullptr).fixAt(point)
                           : nullptr;
}

void PathDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                         const QModelIndex& index) const {
    const QRect& area = option.rect;
    painter->save();
    if (option.state.testFlag(QStyle::State_Selected)) {
        painter->fillRect(area, color(Token::Raised));
        painter->fillRect(QRect(area.topLeft(), QSize(3, area.height())),
                          color(view_->hasFocus() ? Token::Accent : Token::Faint));
    }
    painter->fillRect(QRect(area.bottomLeft(), area.bottomRight()), color(Token::Border));
    painter->setRenderHint(QPainter::Antialiasing);
    const Card card(model_.row(index.row()), area, painter);
    painter->restore();
}

QSize PathDelegate::sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const {
    const int width = view_->viewport()->width();
    return {width, Card(model_.row(index.row()), QRect(0, 0, width, 0), nullptr).bottom()};
}

bool PathDelegate::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() != QEvent::MouseMove && event->type() != QEvent::MouseButtonRelease) {
        return false;
    }
    const auto* mouse = static_cast<QMouseEvent*>(event);
    const Fix* const fix = fixAt(mouse->pos());
    view_->viewport()->setCursor(fix != nullptr ? Qt::PointingHandCursor : Qt::ArrowCursor);
    if (fix != nullptr && mouse->button() == Qt::LeftButton) {
        Q_EMIT fixClicked(Fix(*fix));  // a copy, since applying it replaces the report
    }
    return false;
}

}  // namespace warpglass::views
