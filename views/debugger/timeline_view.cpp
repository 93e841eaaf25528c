#include "views/debugger/timeline_view.h"

#include <QHelpEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

#include <algorithm>
#include <cmath>
#include <utility>

#include "views/debugger/debug_session.h"
#include "views/debugger/debug_text.h"
#include "views/session/text.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

using debug::Activity;

constexpr int rulerHeight = 16;
constexpr int legendHeight = 18;
constexpr int edge = 10;
constexpr double fewestRounds = 12;
constexpr int scrollSteps = 1 << 20;

QString titleOf(const debug::Row& row) {
    return row.note.id.empty() ? toText(row.title) : toText(row.title) + " · " + toText(row.note);
}

// 1, 2 or 5 times a power of ten.
int64_t roundStep(double atLeast) {
    for (int64_t power = 1;; power *= 10) {
        for (const int64_t factor : {1, 2, 5}) {
            if (static_cast<double>(power * factor) >= atLeast) {
                return power * factor;
            }
        }
    }
}

}  // namespace

TimelineView::TimelineView(DebugSession& debug, QWidget* parent)
    : QAbstractScrollArea(parent), debug_(debug) {
    setAccessibleName(tr("Timeline"));
    setFrameShape(QFrame::NoFrame);
    setMinimumSize(200, 80);
    connect(horizontalScrollBar(), &QScrollBar::valueChanged, this, [this](int value) {
        first_ = replay_ ? static_cast<double>(replay_->timeline().rounds) * value / scrollSteps : 0;
    });
}

void TimelineView::refresh() {
    if (replay_ != debug_.replay()) {
        painter_.reset();
        replay_ = debug_.replay();
        framed_.reset();
        arrange();
        fit();
    }
    if (replay_ && debug_.snapshot()) {
        revealMoment();
        setAccessibleDescription(statusText(*debug_.snapshot(), debug_.snapshot()->warp));
    }
    viewport()->update();
}

void TimelineView::arrange() {
    if (!replay_) {
        return;
    }
    const int room = viewport()->height() - rulerHeight - legendHeight;
    painter_.emplace(replay_->timeline(), toText(replay_->setting()->report->text).split('\n'), room);
    titleWidth_ = 0;
    for (const debug::Row& row : replay_->timeline().rows) {
        titleWidth_ =
            std::max(titleWidth_, QFontMetrics(Theme::uiFont(10, true)).horizontalAdvance(titleOf(row)));
    }
    titleWidth_ = std::min(titleWidth_ + 16, 150);
    verticalScrollBar()->setRange(0, std::max(0, painter_->height() - room));
    verticalScrollBar()->setPageStep(room);
    verticalScrollBar()->setSingleStep(12);
}

void TimelineView::showRounds(double first, double count) {
    const auto rounds = static_cast<double>(replay_ ? replay_->timeline().rounds : 1);
    count_ = std::clamp(count, std::min(fewestRounds, rounds), rounds);
    first = std::clamp(first, 0.0, rounds - count_);
    QScrollBar* bar = horizontalScrollBar();
    bar->setPageStep(qRound(count_ / rounds * scrollSteps));
    bar->setSingleStep(std::max(1, bar->pageStep() / 10));
    bar->setRange(0, scrollSteps - bar->pageStep());
    bar->setValue(qRound(first / rounds * scrollSteps));
    first_ = first;
    viewport()->update();
}

void TimelineView::fit() {
    showRounds(0, std::numeric_limits<double>::max());
}

void TimelineView::zoomAround(double round, double factor) {
    const double count = std::max(count_ / factor, fewestRounds);
    showRounds(round - ((round - first_) * count / count_), count);
}

void TimelineView::zoomBy(double factor) {
    zoomAround(debug_.snapshot() ? static_cast<double>(debug_.snapshot()->moment().round) : first_, factor);
}

// A fault whose sides would lie on top of each other is zoomed in on.
void TimelineView::revealMoment() {
    const debug::Snapshot& snapshot = debug_.snapshot().value();
    const auto now = static_cast<double>(snapshot.moment().round);
    const debug::Fault* fault = debug_.currentFault();
    if (fault != nullptr && debug_.isAtFault() && std::exchange(framed_, fault->moment) != fault->moment) {
        double earliest = now;
        for (const debug::Witness& witness : fault->witnesses) {
            earliest = std::min(earliest, static_cast<double>(witness.moment.value_or(fault->moment).round));
        }
        const double count = std::max(3 * (now - earliest), 120.0);
        showRounds(((earliest + now) / 2) - (count / 2), count);
    } else if (now < first_ || now > first_ + count_) {
        showRounds(now - (count_ / 3), count_);
    }
    QScrollBar* bar = verticalScrollBar();
    bar->setValue(std::min(std::max(bar->value(), painter_->topOf(snapshot.warp + 1) - bar->pageStep()),
                           painter_->topOf(snapshot.warp)));
}

TimeScale TimelineView::scale() const {
    const int right = std::max(viewport()->width() - edge, titleWidth_ + 1);
    return {first_, (right - titleWidth_) / count_, titleWidth_, right};
}

int TimelineView::rowsTop() const {
    return rulerHeight - verticalScrollBar()->value();
}

QPoint TimelineView::pointOf(int row, int64_t round) const {
    return {qRound(scale().xOf(static_cast<double>(round) + 0.5)),
            rowsTop() + qRound(painter_.value().statementBand(row).center().y())};
}

void TimelineView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), color(Token::Surface));
    if (!painter_ || !debug_.snapshot() || replay_ != debug_.replay()) {
        return;
    }
    paintRuler(painter);
    paintLegend(painter);
    const QRect rows = viewport()->rect().adjusted(0, rulerHeight, 0, -legendHeight);
    const QRect bars(QPoint(titleWidth_, rows.top()), QPoint(scale().right, rows.bottom()));
    for (int row = 0; row < std::ssize(replay_->timeline().rows); ++row) {
        if (rowsTop() + painter_->topOf(row + 1) < rows.top() ||
            rowsTop() + painter_->topOf(row) > rows.bottom()) {
            continue;
        }
        painter.save();
        painter.translate(0, rowsTop());
        painter.setClipRect(rows.translated(0, -rowsTop()));
        paintTitles(painter, row);
        painter.setClipRect(bars.translated(0, -rowsTop()));
        painter.setFont(Theme::codeFont(9));
        painter_->paintRow(painter, row, scale());
        painter.restore();
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setClipRect(bars.adjusted(-7, -rulerHeight, edge, 0));
    paintPresent(painter);
    painter.setClipRect(bars.adjusted(-7, -2, edge, 0));
    paintFaults(painter);
}

void TimelineView::paintTitles(QPainter& painter, int row) const {
    const debug::Row& shown = replay_->timeline().rows[row];
    const bool isFollowed = shown.warp == debug_.snapshot().value().warp;
    const QRectF band = painter_.value().statementBand(row);
    if (isFollowed) {
        painter.fillRect(QRectF(0, band.top(), titleWidth_ - 3, painter_->topOf(row + 1) - band.top() - 1),
                         color(Token::AccentSoft));
    }
    painter.setFont(shown.warp < 0 ? Theme::codeFont(9) : Theme::uiFont(10, isFollowed));
    painter.setPen(color(isFollowed ? Token::Accent : Token::Muted));
    painter.drawText(QRectF(8, band.top(), titleWidth_ - 12, band.height()),
                     Qt::AlignVCenter | Qt::TextDontClip,
                     painter.fontMetrics().elidedText(titleOf(shown), Qt::ElideMiddle, titleWidth_ - 12));
}

void TimelineView::paintRuler(QPainter& painter) const {
    const TimeScale times = scale();
    const int64_t step = roundStep(70 / times.pixelsPerRound);
    painter.setFont(Theme::codeFont(9));
    painter.setPen(color(Token::Faint));
    for (int64_t round = round_up(static_cast<int64_t>(std::ceil(first_)), step);
         static_cast<double>(round) < first_ + count_; round += step) {
        const int x = qRound(times.xOf(static_cast<double>(round)));
        painter.fillRect(x, 4, 1, rulerHeight - 5, color(Token::Border));
        painter.drawText(x + 4, rulerHeight - 4, QString::number(round));
    }
}

void TimelineView::paintLegend(QPainter& painter) const {
    const std::array<std::pair<Activity, QString>, 5> entries{
        {{Activity::statement, tr("statement")},
         {Activity::wait, tr("wait")},
         {Activity::copy, tr("copy in flight, a colour a stage")},
         {Activity::multiply, tr("wgmma in flight")},
         {Activity::arrival, tr("arrival")}}};
    painter.setFont(Theme::uiFont(10));
    painter.setPen(color(Token::Muted));
    const int top = viewport()->height() - legendHeight;
    int x = titleWidth_;
    for (const auto& entry : entries) {
        const Activity activity = entry.first;
        if (std::ranges::any_of(replay_->timeline().rows,
                                [activity](const debug::Row& row) { return !row.track(activity).empty(); })) {
            TimelinePainter::paintSample(painter, QRectF(x, top + 6, 12, 8), activity);
            painter.drawText(x + 16, top + 14, entry.second);
            x += 28 + painter.fontMetrics().horizontalAdvance(entry.second);
        }
    }
}

void TimelineView::paintPresent(QPainter& painter) const {
    const double x = std::round(scale().xOf(static_cast<double>(debug_.snapshot().value().rounds_begun())));
    const std::array<QPointF, 3> head{QPointF(x - 5, 3), QPointF(x + 5, 3), QPointF(x, 11)};
    QColor veil = color(Token::Surface);
    veil.setAlpha(110);
    painter.fillRect(QRectF(QPointF(std::max<double>(x, titleWidth_), rulerHeight),
                            QPointF(viewport()->width(), viewport()->height())),
                     veil);
    painter.fillRect(QRectF(x - 1, 8, 2, viewport()->height()), color(Token::Accent));
    painter.setPen(Qt::NoPen);
    painter.setBrush(color(Token::Accent));
    painter.drawConvexPolygon(head.data(), head.size());
}

// The sides of the fault in hand are numbered as in the list. Of the others, only the moment is marked.
void TimelineView::paintFaults(QPainter& painter) const {
    painter.setFont(Theme::uiFont(10, true));
    painter.setBrush(color(Token::Error));
    const auto badge = [&](const QPointF& middle, const QString& text) {
        painter.setPen(QPen(color(Token::Surface), 1.5));
        painter.drawEllipse(middle, 7.5, 7.5);
        painter.drawText(QRectF(middle - QPointF(8, 8), QSizeF(16, 16)), Qt::AlignCenter, text);
    };
    const bool countsTicks = replay_->course().order != debug::Order::in_step;
    const auto place = [&](int warp, const debug::Moment& moment) {
        return pointOf(std::max(warp, 0), moment.round - (countsTicks ? 1 : 0));
    };
    for (const debug::Fault& fault : debug_.faults()) {
        if (&fault != debug_.currentFault()) {
            badge(place(fault.warp, fault.moment), "!");
        }
    }
    std::vector<std::pair<QPoint, size_t>> sides;
    const debug::Fault* fault = debug_.currentFault();
    for (size_t side = 0; fault != nullptr && side < fault->witnesses.size(); ++side) {
        if (const debug::Witness& witness = fault->witnesses[side]; witness.moment) {
            sides.emplace_back(place(witness.warp, *witness.moment), side + 1);
        }
    }
    if (sides.size() == 2) {
        painter.setPen(QPen(color(Token::Error), 1.5, Qt::DashLine));
        painter.drawLine(sides[0].first, sides[1].first);
    }
    for (const auto& [point, number] : sides) {
        badge(point, QString::number(number));
    }
}

QString TimelineView::describe(const QPoint& point) const {
    const int row = painter_ && debug_.snapshot() ? painter_->rowAt(point.y() - rowsTop()) : -1;
    if (row < 0) {
        return tr(
            "Time is counted in instructions, not in cycles.\nClick or drag to go to a moment. Ctrl and the "
            "wheel zoom.");
    }
    const debug::Row& shown = replay_->timeline().rows[row];
    if (point.x() < titleWidth_) {
        return shown.warp < 0 ? tr("The phases of the mbarrier `%1`").arg(titleOf(shown))
                              : statusText(*debug_.snapshot(), shown.warp);
    }
    return (QStringList{titleOf(shown)} + painter_->describe(row, point, scale())).join('\n');
}

bool TimelineView::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QAbstractScrollArea::viewportEvent(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), "<nobr>" + toHtml(describe(help->pos())), viewport());
    return true;
}

void TimelineView::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

void TimelineView::wheelEvent(QWheelEvent* event) {
    const double turns = event->angleDelta().y() / 120.0;
    if (event->modifiers().testFlag(Qt::ShiftModifier)) {
        showRounds(first_ - (turns * count_ / 8), count_);
    } else if (turns != 0 &&
               (event->modifiers().testFlag(Qt::ControlModifier) || verticalScrollBar()->maximum() == 0)) {
        zoomAround(scale().roundAt(event->position().x()), std::pow(1.3, turns));
    } else {
        QAbstractScrollArea::wheelEvent(event);
    }
}

void TimelineView::seek(const QPoint& point, bool choosesWarp) {
    if (!painter_ || !debug_.snapshot()) {
        return;
    }
    const int row = choosesWarp && point.y() >= rulerHeight ? painter_->rowAt(point.y() - rowsTop()) : -1;
    const int chosen = row < 0 ? -1 : replay_->timeline().rows[row].warp;
    debug_.followThread(chosen, debug_.lane());
    if (point.x() >= titleWidth_ || !choosesWarp) {
        debug_.seekRound(static_cast<int64_t>(std::floor(scale().roundAt(point.x()))),
                         debug_.snapshot().value().warp);
    }
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton) {
        seek(event->pos(), true);
    }
}

// While one replay is on its way, the drag does not start another: it would cancel the first.
void TimelineView::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons().testFlag(Qt::LeftButton) && event->pos().x() >= titleWidth_ && !debug_.isBusy()) {
        seek(event->pos(), false);
    }
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Left || key == Qt::Key_Right) {
        debug_.step(debug::Stride::instruction,
                    key == Qt::Key_Left ? debug::Direction::backwards : debug::Direction::forwards);
    } else if ((key == Qt::Key_Up || key == Qt::Key_Down) && debug_.snapshot()) {
        debug_.followThread(debug_.snapshot()->warp + (key == Qt::Key_Up ? -1 : 1), debug_.lane());
    } else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        zoomBy(key == Qt::Key_Minus ? 0.5 : 2);
    } else if (key == Qt::Key_0) {
        fit();
    } else {
        QAbstractScrollArea::keyPressEvent(event);
    }
}

}  // namespace warpglass::views
