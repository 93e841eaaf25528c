#include "views/path/path_delegate.h"

#include <QAbstractItemView>
#include <QMouseEvent>
#include <QPainter>
#include <QRegularExpression>
#include <QTextLayout>
#include <QToolTip>

#include <array>
#include <cmath>
#include <utility>

#include "core/atlas/search.h"
#include "views/path/tiling_diagram.h"
#include "views/session/text.h"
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
    {"chevron-right", Token::Muted, Token::Text, true, 0},
    {"chip", Token::Warning, Token::Warning, false, 1},
    {"close", Token::Muted, Token::Muted, true, 2},
    {nullptr, Token::Muted, Token::Text, false, 0},
    {nullptr, Token::Muted, Token::Muted, false, 1},
    {"note", Token::Accent, Token::Text, false, 3},
    {"warning", Token::Warning, Token::Warning, false, 3},
    {"error", Token::Error, Token::Error, false, 3},
    {"fix", Token::Accent, Token::Accent, false, 3},
    {"compare", Token::Accent, Token::Text, false, 3},
});
static_assert(noteStyles.size() == PathNote::Worth + 1);

struct Mention {
    int start;
    int length;
    QString opcode;
};

std::vector<Mention> mentionsIn(const QString& text) {
    static const QRegularExpression dotted(R"(\b[a-z]\w*(\.\x{200B}?\w+(::\w+)*(/\w+)?)+)");
    std::vector<Mention> mentions;
    for (const QRegularExpressionMatch& match : dotted.globalMatch(text)) {
        const QString opcode = match.captured().remove(QChar(0x200B));
        if (atlas::has_entry(opcode.toStdString())) {
            mentions.push_back(
                {static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()), opcode});
        }
    }
    return mentions;
}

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
class StepCard {
public:
    StepCard(const PathRow& row, const QRect& area, QPainter* painter, PathTarget hovered = {})
        : painter_(painter),
          hovered_(std::move(hovered)),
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
        addSwitches(row.switches);
    }

    int bottom() const { return y_ + padding + 1; }

    PathTarget targetAt(const QPoint& point) const {
        for (const auto& [area, target] : targets_) {
            if (area.contains(point)) {
                return target;
            }
        }
        return {};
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
                           Qt::AlignRight | Qt::AlignVCenter,
                           row.span.line > 0 ? QString::number(row.span.line) : QString());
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

    void addSwitches(const std::vector<PathSwitch>& switches) {
        constexpr int height = 20;
        constexpr int trackWidth = 20;
        const QFont font = Theme::codeFont(11);
        int x = left_;
        for (const PathSwitch& each : switches) {
            const QString name = toText(each.rule->name);
            const int width = trackWidth + 6 + QFontMetrics(font).horizontalAdvance(name);
            if (&each == &switches.front() || x + width > left_ + width_) {
                y_ += height + (&each == &switches.front() ? 3 : 0);
                x = left_;
            }
            const QRect area(x, y_ - height, width, height);
            targets_.emplace_back(area, PathTarget{.rule = each.rule});
            x += width + 14;
            if (painter_ != nullptr) {
                const QRectF track(area.left(), area.top() + 4, trackWidth, 12);
                painter_->setPen(Qt::NoPen);
                painter_->setBrush(color(each.isOn ? Token::Accent : Token::Faint));
                painter_->drawRoundedRect(track, 6, 6);
                painter_->setBrush(color(Token::Surface));
                painter_->drawEllipse(
                    QPointF(each.isOn ? track.right() - 6 : track.left() + 6, track.center().y()), 4, 4);
                painter_->setFont(font);
                painter_->setPen(color(hovered_.rule == each.rule ? Token::Accent
                                       : each.isOn                ? Token::Text
                                                                  : Token::Warning));
                painter_->drawText(area, Qt::AlignRight | Qt::AlignVCenter, name);
            }
        }
        for (const PathSwitch& each : switches) {
            if (!each.worth.isEmpty()) {
                addNote({PathNote::Worth, each.worth});
            }
        }
    }

    // An opcode may run over several lines.
    void addLinks(const QTextLayout& layout, Token ink) {
        for (const auto& [start, length, opcode] : mentionsIn(layout.text())) {
            for (int index = 0; index < layout.lineCount(); ++index) {
                const QTextLine line = layout.lineAt(index);
                const int first = std::max(start, line.textStart());
                const int last = std::min(start + length, line.textStart() + line.textLength());
                if (first >= last) {
                    continue;
                }
                const QRect area(QPoint(left_ + qRound(line.cursorToX(first)), y_ + qRound(line.y())),
                                 QPoint(left_ + qRound(line.cursorToX(last)), y_ + qRound(line.y()) + 15));
                targets_.emplace_back(area, PathTarget{.opcode = opcode});
                if (painter_ != nullptr) {
                    QColor underline = color(ink);
                    underline.setAlphaF(hovered_.opcode == opcode ? 1.0F : 0.25F);
                    painter_->fillRect(QRect(area.left(), area.bottom() - 1, area.width(), 1), underline);
                }
            }
        }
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
            targets_.emplace_back(QRect(left_, y_, qRound(width), qRound(height)) | iconArea,
                                  PathTarget{note.fix});
        } else {
            addLinks(layout, style.ink);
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
    PathTarget hovered_;
    int left_;
    int width_;
    int y_;
    std::vector<std::pair<QRect, PathTarget>> targets_;
};

}  // namespace

QStringList linkedOpcodes(const PathRow& row) {
    QStringList opcodes;
    for (const PathNote& note : row.notes) {
        for (const Mention& mention : mentionsIn(note.text)) {
            opcodes << mention.opcode;
        }
    }
    return opcodes;
}

PathDelegate::PathDelegate(const PathModel& model, QAbstractItemView* view)
    : QStyledItemDelegate(view), model_(model), view_(view) {
    view->viewport()->setMouseTracking(true);
    view->viewport()->installEventFilter(this);
}

PathTarget PathDelegate::targetAt(const QPoint& point) const {
    const QModelIndex index = view_->indexAt(point);
    return index.isValid()
               ? StepCard(model_.row(index.row()), view_->visualRect(index), nullptr).targetAt(point)
               : PathTarget();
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
    const StepCard card(model_.row(index.row()), area, painter, hovered_);
    painter->restore();
}

QSize PathDelegate::sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const {
    const int width = view_->viewport()->width();
    return {width, StepCard(model_.row(index.row()), QRect(0, 0, width, 0), nullptr).bottom()};
}

void PathDelegate::showTip(const QHelpEvent& event) const {
    const PathTarget target = targetAt(event.pos());
    QString tip;
    if (target.rule != nullptr) {
        tip = toText(target.rule->summary()) + ' ' +
              (target.rule->changes_only_speed ? tr("Switch it off to see its worth.")
                                               : tr("Switch it off to see the fault that it prevents."));
    } else if (!target.opcode.isEmpty()) {
        tip = tr("Show in the Atlas");
    }
    QToolTip::showText(event.globalPos(), tip.isEmpty() ? tip : toHtml(tip), view_->viewport());
}

bool PathDelegate::eventFilter(QObject* /*watched*/, QEvent* event) {
    const QEvent::Type type = event->type();
    if (type == QEvent::ToolTip) {
        showTip(*static_cast<QHelpEvent*>(event));
        return true;
    }
    const bool isPress = type == QEvent::MouseButtonPress || type == QEvent::MouseButtonDblClick;
    if (type != QEvent::MouseMove && type != QEvent::MouseButtonRelease && type != QEvent::Leave &&
        !isPress) {
        return false;
    }
    const auto* mouse = type == QEvent::Leave ? nullptr : static_cast<QMouseEvent*>(event);
    const PathTarget target = mouse != nullptr ? targetAt(mouse->pos()) : PathTarget();
    if (std::exchange(hovered_, target) != target) {
        view_->viewport()->setCursor(target != PathTarget() ? Qt::PointingHandCursor : Qt::ArrowCursor);
        view_->viewport()->update();
    }
    if (mouse == nullptr || mouse->button() != Qt::LeftButton || target == PathTarget()) {
        return false;
    }
    // The list does not see the press, since it might scroll the target away from under the mouse.
    if (std::exchange(pressed_, isPress ? target : PathTarget()) != target || isPress) {
        return true;
    }
    if (target.fix != nullptr) {
        Q_EMIT fixClicked(Fix(*target.fix));  // a copy, since applying it replaces the report
    } else if (target.rule != nullptr) {
        Q_EMIT ruleClicked(*target.rule, model_.row(view_->indexAt(mouse->pos()).row()).span.line);
    } else {
        Q_EMIT opcodeClicked(target.opcode);
    }
    return true;
}

}  // namespace warpglass::views
