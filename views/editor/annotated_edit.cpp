#include "views/editor/annotated_edit.h"

#include <QHelpEvent>
#include <QPainter>
#include <QTextDocument>
#include <QTimer>
#include <QToolTip>

#include <algorithm>

#include "core/debug/fault.h"
#include "views/editor/line_notes.h"
#include "views/editor/python_language.h"
#include "views/panel/severity_look.h"
#include "views/session/text.h"
#include "views/theme/icons.h"

namespace warpglass::views {
namespace {

// Scintilla keeps the indicators below 8 for lexers.
constexpr int bufferIndicator = 8;
constexpr auto severities = {Severity::error, Severity::warning, Severity::note};

// Left to itself, Qt wraps rich text into a narrow column.
QString asTooltip(const QString& html) {
    constexpr double widest = 520;
    QTextDocument text;
    text.setDefaultFont(QToolTip::font());
    text.setHtml(html);
    const int width = qRound(std::min(text.idealWidth(), widest));
    return html.isEmpty() ? html
                          : QString("<table width=%1><tr><td>%2</td></tr></table>").arg(width).arg(html);
}

int indicatorOf(Severity severity) {
    return bufferIndicator + 1 + static_cast<int>(severity);
}

}  // namespace

AnnotatedEdit::AnnotatedEdit(QWidget* parent) : SourceEdit(parent) {
    // `paintMargins` draws the fold signs, sharp at any scale.
    for (long marker = SC_MARKNUM_FOLDEREND; marker <= SC_MARKNUM_FOLDEROPEN; ++marker) {
        send(SCI_MARKERDEFINE, marker, SC_MARK_EMPTY);
    }
    setMarginSensitivity(NumberMargin, true);
    styleIndicators();
    connect(&theme(), &Theme::changed, this, &AnnotatedEdit::styleIndicators);
    connect(this, &QsciScintilla::textChanged, this, [this] {
        lineMaps_.reset();
        viewport()->update();
    });
    connect(this, &QsciScintilla::marginClicked, this, [this](int margin, int index) {
        const std::vector<Diagnostic> found = diagnosticsOn(index + 1);
        const auto hasFixes = [](const Diagnostic& diagnostic) {
            return !diagnostic.fixes.empty() || debug::has_moment(diagnostic.code);
        };
        if (margin == SignMargin && std::any_of(found.begin(), found.end(), hasFixes)) {
            Q_EMIT signClicked(index + 1);
        } else if (margin != FoldMargin) {
            toggleBreakpoint(index + 1);
        }
    });
}

void AnnotatedEdit::styleIndicators() {
    for (const Severity severity : severities) {
        indicatorDefine(severity == Severity::note ? DotsIndicator : SquigglePixmapIndicator,
                        indicatorOf(severity));
        setIndicatorForegroundColor(views::color(tokenOf(severity)), indicatorOf(severity));
    }
    QColor tint = views::color(Token::Accent);
    tint.setAlpha(45);
    indicatorDefine(RoundBoxIndicator, bufferIndicator);
    setIndicatorForegroundColor(tint, bufferIndicator);
    setIndicatorOutlineColor(tint, bufferIndicator);
    setIndicatorDrawUnder(true, bufferIndicator);
}

void AnnotatedEdit::annotate(ReportPtr shown, const ReportPtr& latest, std::vector<Diagnostic> diagnostics) {
    shown_ = std::move(shown);
    notes_ = shown_ ? instructionNotes(*shown_) : std::map<int, QString>();
    diagnosedText_ = latest && !latest->text.empty() ? toText(latest->text) : text();
    diagnostics_ = std::move(diagnostics);
    lineMaps_.reset();
    for (const Severity severity : severities) {
        send(SCI_SETINDICATORCURRENT, indicatorOf(severity));
        send(SCI_INDICATORCLEARRANGE, 0, length());
    }
    for (const Diagnostic& diagnostic : diagnostics_) {
        underline(diagnostic);
    }
    viewport()->update();
}

void AnnotatedEdit::showShares(std::vector<estimate::LineShare> shares) {
    shares_ = std::move(shares);
    viewport()->update();
}

const estimate::LineShare* AnnotatedEdit::shareOn(int line) const {
    const int compiled = shares_.empty() ? 0 : shownLines().toCompiled(line);
    const auto found =
        std::ranges::find(shares_, compiled, [](const estimate::LineShare& each) { return each.span.line; });
    return compiled > 0 && found != shares_.end() ? &*found : nullptr;
}

// Of a span over several lines, such as a loop's, only the first line is underlined.
void AnnotatedEdit::underline(const Diagnostic& diagnostic) {
    const Span& span = diagnostic.span;
    const int line = diagnosedLines().toEdited(span.line);
    if (line == 0) {
        return;
    }
    int start = std::max(positionOf(line, span.column), send(SCI_GETLINEINDENTPOSITION, line - 1));
    const int lineEnd = send(SCI_GETLINEENDPOSITION, line - 1);
    int end = span.end_line == span.line ? positionOf(line, span.end_column) : lineEnd;
    if (end <= start) {
        start = start == lineEnd ? send(SCI_POSITIONBEFORE, start) : start;
        end = send(SCI_POSITIONAFTER, start);
    }
    send(SCI_SETINDICATORCURRENT, indicatorOf(diagnostic.severity));
    send(SCI_INDICATORFILLRANGE, start, end - start);
}

void AnnotatedEdit::markBuffer(const std::string& name) {
    send(SCI_SETINDICATORCURRENT, bufferIndicator);
    send(SCI_INDICATORCLEARRANGE, 0, length());
    // The selection's name may have a suffix that tells it from another buffer's.
    const std::string word = name.substr(0, name.find_first_of("#@"));
    send(SCI_SETSEARCHFLAGS, SCFIND_WHOLEWORD | SCFIND_MATCHCASE);
    for (int from = 0; !word.empty(); from = send(SCI_GETTARGETEND)) {
        send(SCI_SETTARGETRANGE, from, length());
        const long found = SendScintilla(SCI_SEARCHINTARGET, word.size(), word.c_str());
        if (found < 0) {
            break;
        }
        const auto size = static_cast<long>(word.size());
        if (const int styled = send(SCI_GETENDSTYLED); styled < found + size) {
            recolor(send(SCI_POSITIONFROMLINE, send(SCI_LINEFROMPOSITION, styled)));
        }
        // Not the same word in a comment or a string.
        const int style = send(SCI_GETSTYLEAT, found);
        if (style == PythonLexer::Identifier || style == PythonLexer::HighlightedIdentifier) {
            send(SCI_INDICATORFILLRANGE, found, size);
        }
    }
}

const AnnotatedEdit::LineMaps& AnnotatedEdit::lineMaps() const {
    if (!lineMaps_) {
        const QString edited = text();
        lineMaps_ = {{shown_ ? toText(shown_->text) : edited, edited}, {diagnosedText_, edited}};
    }
    return *lineMaps_;
}

const LineMap& AnnotatedEdit::shownLines() const {
    return lineMaps().shown;
}

const LineMap& AnnotatedEdit::diagnosedLines() const {
    return lineMaps().diagnosed;
}

std::vector<Diagnostic> AnnotatedEdit::diagnosticsOn(int line) const {
    std::vector<Diagnostic> found;
    if (const int compiled = diagnosedLines().toCompiled(line); compiled != 0) {
        std::copy_if(diagnostics_.begin(), diagnostics_.end(), std::back_inserter(found),
                     [compiled](const Diagnostic& diagnostic) { return diagnostic.span.line == compiled; });
    }
    return found;
}

QString AnnotatedEdit::noteOn(int line) const {
    const auto note = notes_.find(shownLines().toCompiled(line));
    return note == notes_.end() || note->first == 0 ? QString() : note->second;
}

std::optional<Severity> AnnotatedEdit::underlineAt(int line, int column) const {
    for (const Severity severity : severities) {
        if (send(SCI_INDICATORVALUEAT, indicatorOf(severity), positionOf(line, column)) != 0) {
            return severity;
        }
    }
    return std::nullopt;
}

std::string AnnotatedEdit::bufferAt(int position) const {
    const QStringList name = nameAt(position);
    if (!shown_ || name.size() != 1) {
        return {};
    }
    return bufferNamed(*shown_, name.front(),
                       shownLines().toCompiled(send(SCI_LINEFROMPOSITION, position) + 1));
}

std::string AnnotatedEdit::bufferAtCursor() const {
    return bufferAt(send(SCI_GETCURRENTPOS));
}

// Column 0 is the margin, and any column past the line's end is its note.
QString AnnotatedEdit::hoverText(int line, int column) const {
    const int position = positionOf(line, column);
    const bool onNote = column > 0 && position == send(SCI_GETLINEENDPOSITION, line - 1);
    QStringList parts;
    if (column == 0 || onNote || underlineAt(line, column)) {
        for (const Diagnostic& diagnostic : diagnosticsOn(line)) {
            parts << toHtml(toText(diagnostic.message));
        }
    }
    const QStringList name = column == 0 || onNote ? QStringList() : nameAt(position);
    if (name.size() == 2 && languageAliases(text()).contains(name.front())) {
        parts << describeBuiltin(name.back());
    } else if (shown_ && onNote) {
        parts << describeInstructions(*shown_, shownLines().toCompiled(line));
    } else if (shown_ && name.size() == 1) {
        parts << describeBuffer(*shown_, bufferAt(position));
    }
    if (const estimate::LineShare* share = column == 0 ? shareOn(line) : nullptr) {
        parts << toHtml(tr("%1% of the estimated time.").arg(qRound(100 * share->share)) + ' ' +
                        toText(share->reason));
    }
    if (column == 0 && hasBreakpoint(line) && canStopAt_ && !canStopAt_(line)) {
        parts << toHtml(tr("No instruction comes from this line, so its breakpoint is never reached."));
    }
    parts.removeAll(QString());
    return parts.join("<hr>");
}

bool AnnotatedEdit::viewportEvent(QEvent* event) {
    if (event->type() == QEvent::MouseMove) {
        const QPoint point = static_cast<QMouseEvent*>(event)->pos();
        const bool inMargin = point.x() < marginWidth(SignMargin) + marginWidth(NumberMargin);
        hoverMargin(
            inMargin ? send(SCI_LINEFROMPOSITION, send(SCI_POSITIONFROMPOINT, point.x(), point.y())) + 1 : 0);
    } else if (event->type() == QEvent::Leave) {
        hoverMargin(0);
    }
    if (event->type() != QEvent::ToolTip) {
        return SourceEdit::viewportEvent(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const int position = send(SCI_CHARPOSITIONFROMPOINT, help->x(), help->y());
    const int index = send(SCI_LINEFROMPOSITION, position);
    const int column = send(SCI_COUNTCHARACTERS, send(SCI_POSITIONFROMLINE, index), position) + 1;
    const bool inMargin = help->x() < marginWidth(SignMargin) + marginWidth(NumberMargin);
    QToolTip::showText(help->globalPos(), asTooltip(hoverText(index + 1, inMargin ? 0 : column)), viewport(),
                       QRect(help->pos() - QPoint(12, 8), QSize(24, 16)));
    return true;
}

void AnnotatedEdit::paintEvent(QPaintEvent* event) {
    SourceEdit::paintEvent(event);
    QPainter painter(viewport());
    const int firstRow = send(SCI_GETFIRSTVISIBLELINE);
    const int last =
        std::min(send(SCI_DOCLINEFROMVISIBLE, firstRow + send(SCI_LINESONSCREEN) + 1), lines() - 1);
    for (int index = send(SCI_DOCLINEFROMVISIBLE, firstRow); index <= last; ++index) {
        if (send(SCI_GETLINEVISIBLE, index) != 0) {
            const int top = (send(SCI_VISIBLEFROMDOCLINE, index) - firstRow) * textHeight(index);
            const QRect row(0, top, viewport()->width(), textHeight(index));
            paintMargins(painter, index + 1, row);
            paintBreakpoint(painter, index + 1, row);
            if (const auto mark = marks_.find(index + 1); mark != marks_.end()) {
                paintMark(painter, mark->second, index + 1, row);
            } else {
                paintNote(painter, index + 1);
            }
        }
    }
}

void AnnotatedEdit::paintMargins(QPainter& painter, int line, const QRect& row) {
    const auto square = [&row](int left, int side) {
        return QRect(left, row.center().y() - side / 2 + 1, side, side);
    };
    if (const estimate::LineShare* share = shareOn(line)) {
        QColor heat = views::color(Token::Number);
        heat.setAlpha(70);
        const int right = marginWidth(SignMargin) + marginWidth(NumberMargin);
        const int width = std::max(qRound(share->share * (right - 2)), 2);
        painter.fillRect(QRect(right - width, row.top() + 2, width, row.height() - 3), heat);
    }
    if (const std::vector<Diagnostic> found = diagnosticsOn(line); !found.empty()) {
        iconOf(found.front().severity).paint(&painter, square(5, 14));
    }
    const auto mark = marks_.find(line);
    const bool hasArrow = mark != marks_.end() && mark->second.isPresent;
    if (!hasArrow && (send(SCI_GETFOLDLEVEL, line - 1) & SC_FOLDLEVELHEADERFLAG) != 0) {
        const bool open = send(SCI_GETFOLDEXPANDED, line - 1) != 0;
        icon(open ? "chevron-down" : "chevron-right", open ? Token::Faint : Token::Accent)
            .paint(&painter, square(marginWidth(SignMargin) + marginWidth(NumberMargin) + 1, 11));
    }
}

// Rows cannot be added while Scintilla paints, so the change waits for the next turn of the event loop.
void AnnotatedEdit::keepRowUnder(int line, bool wanted) {
    if ((send(SCI_ANNOTATIONGETLINES, line - 1) > 0) == wanted) {
        return;
    }
    QTimer::singleShot(0, this, [this, line, wanted] {
        if (line <= lines()) {
            send(SCI_ANNOTATIONSETVISIBLE, ANNOTATION_STANDARD);
            SendScintilla(SCI_ANNOTATIONSETTEXT, static_cast<uintptr_t>(line - 1), wanted ? " " : nullptr);
        }
    });
}

// The note stands against the right edge, in what room the line leaves, or else on a row under it.
void AnnotatedEdit::paintNote(QPainter& painter, int line) {
    const std::vector<Diagnostic> found = diagnosticsOn(line);
    const bool grave = !found.empty() && found.front().severity != Severity::note;
    const bool refused = grave && found.front().severity == Severity::error;
    const QString note = refused ? labelOf(found.front()) : noteOn(line);
    if (note.isEmpty()) {
        keepRowUnder(line, false);
        return;
    }
    constexpr int padding = 5;
    constexpr int gap = 6;
    painter.setFont(Theme::codeFont(std::max(10 + send(SCI_GETZOOM), 6)));
    const int end = send(SCI_GETLINEENDPOSITION, line - 1);
    const int room = viewport()->width() - send(SCI_POINTXFROMPOSITION, 0, end) - 2 * (gap + padding);
    // Short of room, it gives the first instruction, or only that one's first word.
    const QString first = note.section(" + ", 0, 0);
    const QStringList forms{note, first == note ? first : first + " +…", first.section('.', 0, 0) + "…"};
    const auto form = std::find_if(forms.begin(), forms.end(), [&](const QString& text) {
        return painter.fontMetrics().horizontalAdvance(text) <= room;
    });
    const bool isUnder = form == forms.end();
    keepRowUnder(line, isUnder);
    const QString& fitted = isUnder ? note : *form;
    const int top = send(SCI_POINTYFROMPOSITION, 0, end) + (isUnder ? textHeight(line - 1) : 0);
    const int width = painter.fontMetrics().horizontalAdvance(fitted) + 2 * padding;
    const QRect chip(viewport()->width() - width - gap, top + 2, width, textHeight(line - 1) - 3);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(views::color(grave ? softTokenOf(found.front().severity) : Token::AccentSoft));
    painter.drawRoundedRect(chip, 4, 4);
    painter.setPen(views::color(grave ? tokenOf(found.front().severity) : Token::Accent));
    painter.drawText(chip, Qt::AlignCenter, fitted);
}

}  // namespace warpglass::views
