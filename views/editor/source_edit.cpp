#include "views/editor/source_edit.h"

#include <QKeyEvent>
#include <QRegularExpression>

#include <algorithm>
#include <climits>

#include "views/editor/cuda_lexer.h"
#include "views/editor/python_language.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

constexpr int indentationColumns = 4;
constexpr int fontPixels = 12;
constexpr int lettersBeforeList = 3;

bool continuesCharacter(const QByteArray& utf8, qsizetype at) {
    return at < utf8.size() && (static_cast<unsigned char>(utf8[at]) & 0xc0U) == 0x80U;
}

}  // namespace

SourceEdit::SourceEdit(QWidget* parent) : QsciScintilla(parent), lexer_(new PythonLexer(this)) {
    setUtf8(true);
    setLexer(lexer_);
    configure();
    applyTheme();
    // The window's own commands have these keys.
    for (const QKeyCombination keys : {Qt::CTRL | Qt::Key_Slash, Qt::CTRL | Qt::Key_L, Qt::CTRL | Qt::Key_T,
                                       Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Minus}) {
        if (QsciCommand* command = standardCommands()->boundTo(keys.toCombined())) {
            command->setKey(0);
        }
    }
    standardCommands()->find(QsciCommand::MoveSelectedLinesUp)->setKey((Qt::ALT | Qt::Key_Up).toCombined());
    standardCommands()
        ->find(QsciCommand::MoveSelectedLinesDown)
        ->setKey((Qt::ALT | Qt::Key_Down).toCombined());
    connect(this, &QsciScintillaBase::SCN_CHARADDED, this, &SourceEdit::followTyping);
    connect(&theme(), &Theme::changed, this, &SourceEdit::applyTheme);
    connect(this, &QsciScintilla::linesChanged, this, &SourceEdit::fitNumberMargin);
    connect(this, &QsciScintillaBase::SCN_ZOOM, this, &SourceEdit::fitNumberMargin);
}

void SourceEdit::setPython(bool isPython) {
    if (isPython != (cudaLexer_ == nullptr)) {
        const CudaLexer* before = std::exchange(cudaLexer_, isPython ? nullptr : new CudaLexer(this));
        setLexer(isPython ? static_cast<QsciLexer*>(lexer_) : cudaLexer_);
        delete before;
        setAutoIndent(!isPython);
        applyTheme();
    }
}

void SourceEdit::configure() {
    setFrameShape(QFrame::NoFrame);
    setEolMode(EolUnix);
    setIndentationsUseTabs(false);
    setTabWidth(indentationColumns);
    setBackspaceUnindents(true);
    setBraceMatching(SloppyBraceMatch);
    setCaretLineVisible(true);
    setCaretWidth(2);
    setExtraAscent(2);
    setExtraDescent(1);
    setWrapIndentMode(WrapIndentIndented);
    setScrollWidth(1);
    setScrollWidthTracking(true);
    send(SCI_SETCARETLINEVISIBLEALWAYS, 1);
    send(SCI_SETYCARETPOLICY, CARET_SLOP | CARET_EVEN, 3);

    setMarginType(SignMargin, SymbolMargin);
    setMarginWidth(SignMargin, 20);
    setMarginSensitivity(SignMargin, true);
    setMarginType(NumberMargin, QsciScintilla::NumberMargin);
    setFolding(PlainFoldStyle, FoldMargin);
    send(SCI_SETFOLDFLAGS, 0);

    setAutoCompletionSource(AcsAPIs);
    setAutoCompletionThreshold(lettersBeforeList);
    setCallTipsStyle(CallTipsNoContext);
    setCallTipsVisible(0);
    send(SCI_AUTOCSETMAXHEIGHT, 9);
}

void SourceEdit::applyTheme() {
    // Scintilla takes sizes in points only.
    QFont font = Theme::codeFont();
    font.setPointSizeF(fontPixels * 72.0 / logicalDpiY());
    cudaLexer_ != nullptr ? cudaLexer_->applyTheme(font) : lexer_->applyTheme(font);
    const QColor surface = views::color(Token::Surface);
    SendScintilla(SCI_STYLESETBACK, STYLE_DEFAULT, surface);
    setMarginsFont(font);
    setMarginsBackgroundColor(surface);
    setMarginsForegroundColor(views::color(Token::Faint));
    setFoldMarginColors(surface, surface);
    setCaretForegroundColor(views::color(Token::Accent));
    setCaretLineBackgroundColor(views::color(Token::Raised));
    QColor selected = views::color(Token::Accent);
    selected.setAlpha(60);
    setSelectionBackgroundColor(selected);
    resetSelectionForegroundColor();
    setMatchedBraceBackgroundColor(views::color(Token::Border));
    setMatchedBraceForegroundColor(views::color(Token::Text));
    setUnmatchedBraceBackgroundColor(views::color(Token::ErrorSoft));
    setUnmatchedBraceForegroundColor(views::color(Token::Error));
    setCallTipsBackgroundColor(views::color(Token::Raised));
    setCallTipsForegroundColor(views::color(Token::Muted));
    setCallTipsHighlightColor(views::color(Token::Accent));
    for (const int style : {STYLE_DEFAULT, STYLE_BRACELIGHT, STYLE_BRACEBAD}) {
        SendScintilla(SCI_STYLESETFONT, static_cast<uintptr_t>(style), font.family().toUtf8().constData());
        send(SCI_STYLESETSIZEFRACTIONAL, style, qRound(font.pointSizeF() * int{SC_FONT_SIZE_MULTIPLIER}));
    }
    fitNumberMargin();
}

void SourceEdit::fitNumberMargin() {
    setMarginWidth(NumberMargin, QString(std::max<qsizetype>(QString::number(lines()).size(), 2), '9'));
    setMarginWidth(NumberMargin, marginWidth(NumberMargin) + 5);
}

int SourceEdit::send(unsigned int message, long first, long second) const {
    return static_cast<int>(SendScintilla(message, static_cast<unsigned long>(first), second));
}

int SourceEdit::currentLine() const {
    return send(SCI_LINEFROMPOSITION, send(SCI_GETCURRENTPOS)) + 1;
}

int SourceEdit::currentColumn() const {
    return send(SCI_COUNTCHARACTERS, send(SCI_POSITIONFROMLINE, currentLine() - 1), send(SCI_GETCURRENTPOS)) +
           1;
}

int SourceEdit::positionOf(int line, int column) const {
    if (line > lines()) {
        return length();
    }
    const int index = std::max(line, 1) - 1;
    const int start = send(SCI_POSITIONFROMLINE, index);
    const int end = send(SCI_GETLINEENDPOSITION, index);
    return column > send(SCI_COUNTCHARACTERS, start, end)
               ? end
               : send(SCI_POSITIONRELATIVE, start, std::max(column, 1) - 1);
}

void SourceEdit::goTo(int line, int column) {
    line = std::clamp(line, 1, lines());
    send(SCI_ENSUREVISIBLE, line - 1);
    send(SCI_GOTOPOS, column > 0 ? positionOf(line, column) : send(SCI_GETLINEINDENTPOSITION, line - 1));
}

QPoint SourceEdit::pointBelow(int line) const {
    const int start = send(SCI_GETLINEINDENTPOSITION, line - 1);
    return {send(SCI_POINTXFROMPOSITION, 0, start),
            send(SCI_POINTYFROMPOSITION, 0, start) + textHeight(line - 1)};
}

void SourceEdit::replaceRange(int start, int end, const QByteArray& utf8) {
    send(SCI_SETTARGETRANGE, start, end);
    SendScintilla(SCI_REPLACETARGET, static_cast<uintptr_t>(utf8.size()), utf8.constData());
}

void SourceEdit::replaceAllText(const QString& text) {
    const QByteArray before = this->text().toUtf8();
    const QByteArray after = text.toUtf8();
    qsizetype head =
        std::mismatch(before.begin(), before.end(), after.begin(), after.end()).first - before.begin();
    while (head > 0 && continuesCharacter(before, head)) {
        --head;
    }
    qsizetype tail =
        std::mismatch(before.rbegin(), before.rend() - head, after.rbegin(), after.rend() - head).first -
        before.rbegin();
    while (tail > 0 && continuesCharacter(before, before.size() - tail)) {
        --tail;
    }
    const int line = currentLine();
    const int column = currentColumn();
    const int topRow = firstVisibleLine();
    const int cursor = send(SCI_GETCURRENTPOS);
    beginUndoAction();
    replaceRange(static_cast<int>(head), static_cast<int>(before.size() - tail),
                 after.mid(head, after.size() - head - tail));
    endUndoAction();
    if (cursor > head && cursor <= before.size() - tail) {
        send(SCI_SETEMPTYSELECTION, positionOf(line, column));
    }
    // Scintilla wraps the new lines only as it paints, and counts rows wrongly until then.
    setFirstVisibleLine(topRow);
    viewport()->repaint();
    setFirstVisibleLine(topRow);
}

void SourceEdit::applyEdits(std::vector<TextEdit> edits) {
    // From the last to the first, so that no edit moves another's place.
    std::stable_sort(edits.begin(), edits.end(), [](const TextEdit& left, const TextEdit& right) {
        return std::pair(left.span.line, left.span.column) < std::pair(right.span.line, right.span.column);
    });
    beginUndoAction();
    for (auto edit = edits.rbegin(); edit != edits.rend(); ++edit) {
        replaceRange(positionOf(edit->span.line, edit->span.column),
                     positionOf(edit->span.end_line, edit->span.end_column),
                     QByteArray::fromStdString(edit->text));
    }
    endUndoAction();
}

void SourceEdit::toggleComment() {
    const int start = send(SCI_GETSELECTIONSTART);
    const int first = send(SCI_LINEFROMPOSITION, start);
    const int last = send(SCI_LINEFROMPOSITION, std::max(start, send(SCI_GETSELECTIONEND) - 1));
    const QByteArray sign = cudaLexer_ != nullptr ? "//" : "#";
    std::vector<int> filled;
    int margin = INT_MAX;
    bool commented = true;
    for (int index = first; index <= last; ++index) {
        if (const QString code = text(index).trimmed(); !code.isEmpty()) {
            filled.push_back(index);
            margin =
                std::min(margin, send(SCI_GETLINEINDENTPOSITION, index) - send(SCI_POSITIONFROMLINE, index));
            commented = commented && code.startsWith(sign);
        }
    }
    beginUndoAction();
    for (const int index : filled) {
        if (commented) {
            const int hash = send(SCI_GETLINEINDENTPOSITION, index);
            const int end = hash + static_cast<int>(sign.size());
            replaceRange(hash, end + (send(SCI_GETCHARAT, end) == ' ' ? 1 : 0), "");
        } else {
            const int place = send(SCI_POSITIONFROMLINE, index) + margin;
            replaceRange(place, place, sign + ' ');
        }
    }
    endUndoAction();
}

void SourceEdit::toggleFold() {
    const int index = currentLine() - 1;
    const bool isHeader = (send(SCI_GETFOLDLEVEL, index) & SC_FOLDLEVELHEADERFLAG) != 0;
    if (const int header = isHeader ? index : send(SCI_GETFOLDPARENT, index); header >= 0) {
        goTo(header + 1);
        foldLine(header);
    }
}

void SourceEdit::centreOnCursor() {
    const int row = send(SCI_VISIBLEFROMDOCLINE, currentLine() - 1);
    send(SCI_SETFIRSTVISIBLELINE, std::max(row - send(SCI_LINESONSCREEN) / 2, 0));
}

QStringList SourceEdit::nameAt(int position) const {
    QStringList name;
    int end = send(SCI_WORDENDPOSITION, position, 1);
    for (int start = send(SCI_WORDSTARTPOSITION, end, 1); start < end;) {
        name.prepend(text(start, end));
        if (start == 0 || send(SCI_GETCHARAT, start - 1) != '.') {
            break;
        }
        end = start - 1;
        start = send(SCI_WORDSTARTPOSITION, end, 1);
    }
    return name;
}

void SourceEdit::keyPressEvent(QKeyEvent* event) {
    if (cudaLexer_ != nullptr || isReadOnly()) {
        QsciScintilla::keyPressEvent(event);
        return;
    }
    const bool isReturn = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (isReturn && !listAddsToWord() &&
        !event->modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier)) {
        cancelList();
        breakLine();
        return;
    }
    QsciScintilla::keyPressEvent(event);
    if (event->text().size() == 1 && QStringView(u")]}: ").contains(event->text().front())) {
        alignClosingLine();
    }
}

// Left to itself, QScintilla keeps every name that an open list started with, and opens none under a call
// tip.
void SourceEdit::followTyping(int character) {
    const int cursor = send(SCI_GETCURRENTPOS);
    const int letters = cursor - send(SCI_WORDSTARTPOSITION, cursor, 1);
    if (isListActive() || (isCallTipActive() && (letters >= lettersBeforeList || character == '.'))) {
        cancelList();
        autoCompleteFromAPIs();
    }
    if (character == '=') {
        showKeywordInCallTip();
    }
}

// QScintilla counts commas, which says nothing of a keyword argument.
void SourceEdit::showKeywordInCallTip() {
    const int cursor = send(SCI_GETCURRENTPOS);
    const QStringList keyword = nameAt(cursor - 1);
    const QString tip = keyword.size() == 1 ? callTipAt(text(0, cursor), text()) : QString();
    const QRegularExpressionMatch place =
        QRegularExpression(R"(\b)" + QRegularExpression::escape(keyword.value(0)) + "=[^,)]*").match(tip);
    if (place.hasMatch()) {
        const auto bytes = [&tip](qsizetype characters) { return tip.left(characters).toUtf8().size(); };
        SendScintilla(SCI_CALLTIPSHOW,
                      static_cast<uintptr_t>(send(SCI_GETLINEINDENTPOSITION, currentLine() - 1)),
                      tip.toUtf8().constData());
        send(SCI_CALLTIPSETHLT, bytes(place.capturedStart()), bytes(place.capturedEnd()));
    }
}

// A word that is typed out needs no completing, so Return after it means a new line.
bool SourceEdit::listAddsToWord() const {
    if (send(SCI_AUTOCACTIVE) == 0) {
        return false;
    }
    QByteArray chosen(send(SCI_AUTOCGETCURRENTTEXT) + 1, '\0');
    SendScintilla(SCI_AUTOCGETCURRENTTEXT, 0UL, static_cast<void*>(chosen.data()));
    return !nameAt(send(SCI_GETCURRENTPOS)).endsWith(QString::fromUtf8(chosen.constData()));
}

QString SourceEdit::indentationStep() const {
    return indentationsUseTabs() ? QString('\t') : QString(indentationColumns, ' ');
}

void SourceEdit::breakLine() {
    send(SCI_CALLTIPCANCEL);
    const int start = send(SCI_GETSELECTIONSTART);
    const int lineStart = send(SCI_POSITIONFROMLINE, send(SCI_LINEFROMPOSITION, start));
    const QString indentation = indentationAfter(text(0, start), indentationStep());
    // Blanks stay neither on a line that is left empty, nor before the code that moves down.
    const int from = text(lineStart, start).trimmed().isEmpty() ? lineStart : start;
    int to = send(SCI_GETSELECTIONEND);
    while (from != lineStart && send(SCI_GETCHARAT, to) == ' ') {
        ++to;
    }
    const QByteArray inserted = ('\n' + indentation).toUtf8();
    beginUndoAction();
    replaceRange(from, to, inserted);
    endUndoAction();
    send(SCI_GOTOPOS, from + inserted.size());
    send(SCI_CHOOSECARETX);
}

void SourceEdit::alignClosingLine() {
    const int index = currentLine() - 1;
    if (const auto indentation = closingIndentation(text(0, send(SCI_GETCURRENTPOS)), indentationStep())) {
        replaceRange(send(SCI_POSITIONFROMLINE, index), send(SCI_GETLINEINDENTPOSITION, index),
                     indentation->toUtf8());
    }
}

}  // namespace warpglass::views
