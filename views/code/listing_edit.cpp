#include "views/code/listing_edit.h"

#include <QHash>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QTextBlock>

#include <algorithm>

namespace warpglass::views {
namespace {

constexpr int bandWidth = 3;
constexpr int marginPadding = 6;
constexpr int tickWidth = 4;
constexpr int rowsAbove = 2;

QTextLayout::FormatRange coloredRange(int column, int length, Token token, bool strong = false) {
    QTextCharFormat format;
    format.setForeground(color(token));
    format.setFontWeight(strong ? QFont::Bold : QFont::Normal);
    return {column, length, format};
}

}  // namespace

ListingEdit::ListingEdit(QWidget* parent)
    : QPlainTextEdit(parent), margin_(new QWidget(this)), ticks_(new QWidget(this)) {
    setReadOnly(true);
    setUndoRedoEnabled(false);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setLineWrapMode(NoWrap);
    setFrameShape(NoFrame);
    setFont(Theme::codeFont());
    setTabStopDistance(4 * fontMetrics().horizontalAdvance(' '));
    setMinimumSize(120, 40);
    margin_->installEventFilter(this);
    ticks_->installEventFilter(this);

    connect(this, &QPlainTextEdit::updateRequest, margin_, qOverload<>(&QWidget::update));
    connect(&theme(), &Theme::changed, this, &ListingEdit::restyle);
    connect(this, &QPlainTextEdit::cursorPositionChanged, this, [this] {
        viewport()->update();
        if (!movingCursor_ && !listing_.rows.empty()) {
            Q_EMIT rowChosen(cursorPlace().row);
        }
    });
}

void ListingEdit::setListing(Listing listing) {
    QHash<QString, RowStyles> known;
    for (size_t row = 0; row < styles_.size(); ++row) {
        known.insert(listing_.rows[row].text, styles_[row]);
    }
    listing_ = std::move(listing);
    styles_.clear();
    for (const ListingRow& row : listing_.rows) {
        styles_.push_back(known.value(row.text));
    }
    matches_.clear();

    const QScopedValueRollback quiet(movingCursor_, true);
    const int top = verticalScrollBar()->value();
    setPlainText(listing_.text());
    verticalScrollBar()->setValue(top);
    layOutMargins();
    restyle();
}

void ListingEdit::setStyles(std::vector<RowStyles> styles) {
    styles_ = std::move(styles);
    styles_.resize(listing_.rows.size());
    restyle();
}

void ListingEdit::setMarkedLine(int sourceLine) {
    markedLine_ = sourceLine;
    restyle();
}

void ListingEdit::setMatches(std::vector<TextPlace> matches, int length) {
    matches_ = std::move(matches);
    matchLength_ = length;
    restyle();
}

void ListingEdit::restyle() {
    ++styleVersion_;
    viewport()->update();
    margin_->update();
    ticks_->update();
}

TextPlace ListingEdit::cursorPlace() const {
    return {textCursor().blockNumber(), textCursor().positionInBlock()};
}

TextPlace ListingEdit::placeAt(QPoint viewportPoint) const {
    const QTextCursor cursor = cursorForPosition(viewportPoint);
    return {cursor.blockNumber(), cursor.positionInBlock()};
}

int ListingEdit::rowsOnView() const {
    const double rowHeight = std::max(1.0, blockBoundingRect(firstVisibleBlock()).height());
    return std::max(1, static_cast<int>(viewport()->height() / rowHeight));
}

bool ListingEdit::isRowOnView(int row) const {
    const int top = firstVisibleBlock().blockNumber();
    return top <= row && row < top + rowsOnView();
}

void ListingEdit::reveal(TextPlace place, int rows) {
    const QTextBlock block = document()->findBlockByNumber(place.row);
    if (!block.isValid()) {
        return;
    }
    const QScopedValueRollback quiet(movingCursor_, true);
    const bool onView = isRowOnView(place.row) && isRowOnView(place.row + rows - 1);
    const int top = verticalScrollBar()->value();
    QTextCursor cursor(block);
    cursor.setPosition(block.position() + std::min(place.column, block.length() - 1));
    setTextCursor(cursor);
    const int above = std::max(std::min(rowsAbove, rowsOnView() / 4), (rowsOnView() - rows) / 3);
    verticalScrollBar()->setValue(onView ? top : place.row - above);
}

void ListingEdit::forEachVisibleRow(const std::function<void(QTextBlock, const ListingRow&, QRectF)>& visit) {
    QTextBlock block = firstVisibleBlock();
    double top = blockBoundingGeometry(block).translated(contentOffset()).top();
    for (; block.isValid() && block.blockNumber() < std::ssize(listing_.rows) && top < height();
         block = block.next()) {
        const double blockHeight = blockBoundingRect(block).height();
        const double rowHeight = block.layout()->lineCount() > 0 ? block.layout()->lineAt(0).height() : 0;
        visit(block, listing_.rows[block.blockNumber()],
              QRectF(0, top, width(), block.next().isValid() ? blockHeight : rowHeight));
        top += blockHeight;
    }
}

// Formats are given to a block only when it comes on view: SASS runs to tens of thousands of rows.
void ListingEdit::applyFormats(QTextBlock block) const {
    const int row = block.blockNumber();
    QList<QTextLayout::FormatRange> formats;
    if (listing_.rows[row].change == Change::Gap) {
        formats << coloredRange(0, block.length(), Token::Muted);
    } else {
        for (const StyleRun& run : styles_[row]) {
            formats << coloredRange(run.column, run.length, run.token, run.strong);
        }
    }
    if (const InstructionLink& link = listing_.rows[row].link; link.length > 0) {
        formats << QTextLayout::FormatRange{link.column, link.length, {}};
        formats.back().format.setUnderlineStyle(QTextCharFormat::SingleUnderline);
        formats.back().format.setUnderlineColor(color(Token::Faint));
    }
    auto match = std::lower_bound(matches_.begin(), matches_.end(), TextPlace{row, 0});
    for (; match != matches_.end() && match->row == row; ++match) {
        const bool current = *match == cursorPlace();
        formats << coloredRange(match->column, matchLength_, current ? Token::OnAccent : Token::Warning,
                                true);
        formats.back().format.setBackground(color(current ? Token::Accent : Token::WarningSoft));
    }
    block.layout()->setFormats(formats);
    block.setUserState(styleVersion_);
}

std::optional<Token> ListingEdit::fillOf(const ListingRow& row) const {
    switch (row.change) {
    case Change::Added:
        return Token::SuccessSoft;
    case Change::Removed:
        return Token::ErrorSoft;
    case Change::Gap:
        return Token::Raised;
    case Change::None:
        break;
    }
    return markedLine_ > 0 && row.sourceLine == markedLine_ ? std::optional(Token::AccentSoft) : std::nullopt;
}

void ListingEdit::paintEvent(QPaintEvent* event) {
    QPainter painter(viewport());
    forEachVisibleRow([&](QTextBlock block, const ListingRow& row, QRectF box) {
        if (block.userState() != styleVersion_) {
            applyFormats(block);
        }
        if (const auto fill = fillOf(row)) {
            // A marked passage may fill the view, so it is paler than its margin.
            painter.setOpacity(fill == Token::AccentSoft ? 0.55 : 1);
            painter.fillRect(box, color(*fill));
        } else if (hasFocus() && block == textCursor().block()) {
            painter.setOpacity(1);
            painter.fillRect(box, color(Token::Raised));
        }
    });
    painter.end();
    QPlainTextEdit::paintEvent(event);
}

void ListingEdit::paintMargin() {
    QPainter painter(margin_);
    painter.fillRect(margin_->rect(), color(Token::Surface));
    int previousLine = 0;
    forEachVisibleRow([&](QTextBlock, const ListingRow& row, QRectF box) {
        box.setWidth(margin_->width());
        const auto fill = fillOf(row);
        if (fill) {
            painter.fillRect(box, color(*fill));
        }
        const bool marked = fill == Token::AccentSoft;
        const QRectF label = box.adjusted(0, 0, -bandWidth - marginPadding, 0);
        painter.setFont(Theme::codeFont(11, marked));
        if (row.change == Change::Added || row.change == Change::Removed) {
            painter.setPen(color(row.change == Change::Added ? Token::Success : Token::Error));
            painter.drawText(label, Qt::AlignRight | Qt::AlignVCenter,
                             row.change == Change::Added ? "+" : "-");
        } else if (row.sourceLine > 0) {
            const bool starts = row.sourceLine != previousLine;
            if (marked || row.cudaLine > 0) {
                painter.fillRect(box.adjusted(box.width() - bandWidth, starts ? 2 : 0, 0, 0),
                                 color(marked ? Token::Accent : Token::Border));
            }
            painter.setPen(color(marked ? Token::Accent : Token::Faint));
            painter.drawText(label, Qt::AlignRight | Qt::AlignVCenter,
                             starts ? QString::number(row.sourceLine) : QString());
        }
        previousLine = row.change == Change::None ? row.sourceLine : 0;
    });
}

// Where in the whole listing the marked line's passages and the matches are.
void ListingEdit::paintTicks() {
    QPainter painter(ticks_);
    painter.fillRect(ticks_->rect(), color(Token::Surface));
    const double scale = ticks_->height() / static_cast<double>(std::max(blockCount(), rowsOnView()));
    const auto tick = [&](int row, int rows, Token token) {
        painter.fillRect(QRectF(1, row * scale, tickWidth - 1, std::max(2.0, rows * scale)), color(token));
    };
    for (const Passage& passage : listing_.passagesOf(markedLine_)) {
        tick(passage.firstRow, passage.rows, Token::Accent);
    }
    for (const TextPlace& match : matches_) {
        tick(match.row, 1, Token::Warning);
    }
}

void ListingEdit::layOutMargins() {
    int widest = 0;
    for (const ListingRow& row : listing_.rows) {
        widest = std::max({widest, row.sourceLine, row.change == Change::None ? 0 : 1});
    }
    const int digits = QFontMetrics(Theme::codeFont(11)).horizontalAdvance(QString::number(widest));
    const int marginWidth = widest == 0 ? marginPadding : digits + 2 * marginPadding + bandWidth;
    setViewportMargins(marginWidth, 0, tickWidth, 0);
    const QRect view = viewport()->geometry();
    margin_->setGeometry(view.left() - marginWidth, view.top(), marginWidth, view.height());
    ticks_->setGeometry(view.right() + 1, view.top(), tickWidth, view.height());
}

void ListingEdit::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    layOutMargins();
}

bool ListingEdit::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::Paint && (watched == margin_ || watched == ticks_)) {
        watched == margin_ ? paintMargin() : paintTicks();
        return true;
    }
    if (event->type() == QEvent::MouseButtonPress && watched == margin_) {
        setTextCursor(cursorForPosition({0, static_cast<QMouseEvent*>(event)->pos().y()}));
        return true;
    }
    return QPlainTextEdit::eventFilter(watched, event);
}

}  // namespace warpglass::views
