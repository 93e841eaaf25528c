#include "views/run/summary_card.h"

#include <QHelpEvent>
#include <QPainter>
#include <QTextLayout>
#include <QToolTip>

#include <array>

#include "views/session/text.h"
#include "views/theme/icons.h"

namespace warpglass::views {
namespace {

constexpr int margin = 8;
constexpr int headHeight = 44;
constexpr int lineHeight = 16;
constexpr int textLeft = 38;
constexpr int textInsets = textLeft + 8;
constexpr int figuresHeight = 56;

struct Look {
    const char* icon;
    Token ink;
    Token fill;
};

constexpr std::array<Look, 4> looks{{{"success", Token::Success, Token::SuccessSoft},
                                     {"warning", Token::Warning, Token::WarningSoft},
                                     {"error", Token::Error, Token::ErrorSoft},
                                     {"more", Token::Text, Token::Raised}}};

void drawLine(QPainter& painter, const QRect& box, const QString& text, const QFont& font, Token ink) {
    painter.setFont(font);
    painter.setPen(color(ink));
    painter.drawText(box, Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, box.width()));
}

// The last line takes all that is left.
QStringList wrapped(const QString& text, const QFont& font, int width, int mostLines) {
    QStringList lines;
    QTextLayout layout(text, font);
    layout.beginLayout();
    while (!text.isEmpty() && lines.size() < mostLines) {
        QTextLine line = layout.createLine();
        if (!line.isValid()) {
            break;
        }
        line.setLineWidth(width);
        lines << text.mid(line.textStart(), lines.size() + 1 == mostLines ? -1 : line.textLength()).trimmed();
    }
    layout.endLayout();
    return lines;
}

}  // namespace

SummaryCard::SummaryCard(QWidget* parent) : QWidget(parent) {
    setAccessibleName(tr("Result of the run"));
}

void SummaryCard::setSummary(RunSummary summary, bool outdated) {
    summary_ = std::move(summary);
    outdated_ = outdated;
    QStringList spoken{summary_.title, summary_.place, summary_.detail};
    for (const Figure& figure : summary_.figures) {
        spoken << figure.label + " " + figure.value;
    }
    setAccessibleDescription(spoken.join(". "));
    setCursor(summary_.line > 0 ? Qt::PointingHandCursor : Qt::ArrowCursor);
    fitText();
}

void SummaryCard::resizeEvent(QResizeEvent* /*event*/) {
    fitText();
}

void SummaryCard::fitText() {
    detail_ = wrapped(QString(summary_.detail).remove('`'), Theme::uiFont(12),
                      verdictRect().width() - textInsets, summary_.hasTensors ? 3 : 8);
    setFixedHeight(verdictRect().height() + (summary_.figures.empty() ? margin : figuresHeight));
    update();
}

QRect SummaryCard::verdictRect() const {
    return {margin, 0, width() - (2 * margin), headHeight + (static_cast<int>(detail_.size()) * lineHeight)};
}

QRect SummaryCard::figureRect(size_t index) const {
    const QRect above = verdictRect();
    const int each = above.width() / std::max(3, static_cast<int>(summary_.figures.size()));
    return {above.left() + (static_cast<int>(index) * each), above.bottom() + 6, each, figuresHeight - 8};
}

void SummaryCard::paintVerdict(QPainter& painter) const {
    const Look& tone = looks.at(static_cast<size_t>(summary_.tone));
    const Look look = outdated_ ? Look{tone.icon, Token::Muted, Token::Raised} : tone;
    const QRect card = verdictRect();
    painter.setPen(Qt::NoPen);
    painter.setBrush(color(look.fill));
    painter.drawRoundedRect(card, 6, 6);
    icon(look.icon, look.ink).paint(&painter, QRect(card.left() + 10, card.top() + 12, 20, 20));

    QRect line(card.left() + textLeft, card.top() + 5, card.width() - textInsets, 18);
    drawLine(painter, line, summary_.title, Theme::uiFont(13, true), look.ink);
    line.setRect(line.left(), line.bottom(), line.width(), lineHeight);
    const QString place = outdated_ ? tr("An earlier version · %1").arg(summary_.place) : summary_.place;
    drawLine(painter, line, place, Theme::uiFont(11), Token::Muted);
    for (const QString& text : detail_) {
        line.translate(0, lineHeight);
        drawLine(painter, line, text, Theme::uiFont(12), Token::Text);
    }
}

void SummaryCard::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    paintVerdict(painter);
    for (size_t index = 0; index < summary_.figures.size(); ++index) {
        const Figure& figure = summary_.figures[index];
        const QRect box = figureRect(index);
        if (index > 0) {
            painter.fillRect(QRect(box.left(), box.top() + 4, 1, box.height() - 8), color(Token::Border));
        }
        const int left = box.left() + (index > 0 ? 9 : 2);
        const int width = box.right() - left - 1;
        drawLine(painter, {left, box.top(), width, 14}, figure.label, Theme::uiFont(11), Token::Muted);
        drawLine(painter, {left, box.top() + 14, width, 20}, figure.value, Theme::uiFont(16, true),
                 outdated_ ? Token::Muted : Token::Text);
        drawLine(painter, {left, box.top() + 34, width, 14}, figure.note, Theme::uiFont(10), Token::Muted);
    }
}

bool SummaryCard::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QWidget::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    QString tip = verdictRect().contains(help->pos()) ? summary_.detail : QString();
    for (size_t index = 0; index < summary_.figures.size(); ++index) {
        tip = figureRect(index).contains(help->pos()) ? summary_.figures[index].explanation : tip;
    }
    QToolTip::showText(help->globalPos(), tip.isEmpty() ? tip : "<p>" + toHtml(tip) + "</p>", this);
    return true;
}

void SummaryCard::mousePressEvent(QMouseEvent* event) {
    if (summary_.line > 0 && !outdated_ && verdictRect().contains(event->pos())) {
        Q_EMIT lineChosen(summary_.line);
    }
}

}  // namespace warpglass::views
