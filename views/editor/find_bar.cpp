#include "views/editor/find_bar.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QToolButton>

#include <algorithm>

#include "views/editor/source_edit.h"
#include "views/panel/tool_button.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

using Sci = QsciScintillaBase;

constexpr int matchIndicator = 12;

QLineEdit* makeField(const QString& name) {
    auto* field = new QLineEdit;
    field->setPlaceholderText(name);
    field->setAccessibleName(name);
    return field;
}

// \1 to \9 stand for the expression's groups.
QString withGroups(const QString& replacement, const QRegularExpressionMatch& groups) {
    QString text;
    for (qsizetype at = 0; at < replacement.size(); ++at) {
        const bool isGroup =
            replacement[at] == '\\' && at + 1 < replacement.size() && replacement[at + 1].isDigit();
        text += isGroup ? groups.captured(replacement[++at].digitValue()) : QString(replacement[at]);
    }
    return text;
}

}  // namespace

FindBar::FindBar(QWidget* parent)
    : QWidget(parent),
      pattern_(makeField(tr("Find"))),
      replacement_(makeField(tr("Replace with"))),
      count_(new QLabel),
      replaceRow_(new QWidget),
      matchCase_(addOption("Aa", tr("Match case"))),
      wholeWords_(addOption("ab", tr("Whole words"))),
      isExpression_(addOption(".*", tr("Regular expression"))) {
    setFillColor(this, Token::Window);
    setTextColor(count_, Token::Muted);
    auto* findRow = new QHBoxLayout;
    findRow->setSpacing(2);
    findRow->addWidget(pattern_, 1);
    findRow->addSpacing(6);
    for (QWidget* widget : std::initializer_list<QWidget*>{
             count_, matchCase_, wholeWords_, isExpression_,
             makeToolButton("chevron-up", tr("Previous match"), [this] { findPrevious(); }),
             makeToolButton("chevron-down", tr("Next match"), [this] { findNext(); }),
             makeToolButton("close", tr("Close"), [this] { hide(); })}) {
        findRow->addWidget(widget);
    }

    auto* one = new QPushButton(tr("Replace"));
    auto* all = new QPushButton(tr("Replace All"));
    auto* replaceRow = new QHBoxLayout(replaceRow_);
    replaceRow->setContentsMargins(0, 0, 0, 0);
    replaceRow->addWidget(replacement_, 1);
    replaceRow->addWidget(one);
    replaceRow->addWidget(all);

    auto* rows = new QVBoxLayout(this);
    rows->setContentsMargins(6, 4, 6, 4);
    rows->setSpacing(4);
    rows->addLayout(findRow);
    rows->addWidget(replaceRow_);
    setTabOrder(pattern_, replacement_);

    connect(one, &QPushButton::clicked, this, &FindBar::replaceOne);
    connect(all, &QPushButton::clicked, this, &FindBar::replaceAll);
    connect(pattern_, &QLineEdit::textEdited, this,
            [this] { selectFrom(editor_ ? editor_->SendScintilla(Sci::SCI_GETSELECTIONSTART) : 0, false); });
    hide();
}

QToolButton* FindBar::addOption(const QString& sign, const QString& name) {
    QToolButton* button = makeToolButton({}, name, [this] { Q_EMIT pattern_->textEdited(pattern_->text()); });
    button->setText(sign);
    button->setFont(Theme::codeFont());
    button->setCheckable(true);
    return button;
}

void FindBar::setEditor(SourceEdit* editor) {
    hide();
    editor_ = editor;
}

void FindBar::open(bool withReplace) {
    if (!editor_) {
        return;
    }
    if (editor_->hasSelectedText() && !editor_->selectedText().contains('\n')) {
        pattern_->setText(editor_->selectedText());
    }
    replaceRow_->setVisible(withReplace);
    show();
    pattern_->setFocus();
    pattern_->selectAll();
    mark(matches());
}

QRegularExpression FindBar::expression() const {
    QString pattern =
        isExpression_->isChecked() ? pattern_->text() : QRegularExpression::escape(pattern_->text());
    if (wholeWords_->isChecked()) {
        pattern = R"((?<!\w)(?:)" + pattern + R"()(?!\w))";
    }
    auto options = QRegularExpression::MultilineOption | QRegularExpression::UseUnicodePropertiesOption;
    options.setFlag(QRegularExpression::CaseInsensitiveOption, !matchCase_->isChecked());
    return QRegularExpression(pattern, options);
}

std::vector<FindBar::Match> FindBar::matches() const {
    std::vector<Match> found;
    const QRegularExpression wanted = expression();
    if (!editor_ || pattern_->text().isEmpty() || !wanted.isValid()) {
        return found;
    }
    const QString text = editor_->text();
    qsizetype characters = 0;
    long bytes = 0;
    const auto advanceTo = [&](qsizetype index) {
        bytes += QStringView(text).mid(characters, index - characters).toUtf8().size();
        characters = index;
        return bytes;
    };
    for (const QRegularExpressionMatch& match : wanted.globalMatch(text)) {
        if (match.capturedLength() > 0) {
            found.push_back({advanceTo(match.capturedStart()), advanceTo(match.capturedEnd()), match});
        }
    }
    return found;
}

void FindBar::mark(const std::vector<Match>& found) {
    QColor tint = color(Token::Warning);
    tint.setAlpha(60);
    editor_->indicatorDefine(QsciScintilla::RoundBoxIndicator, matchIndicator);
    editor_->setIndicatorForegroundColor(tint, matchIndicator);
    editor_->SendScintilla(Sci::SCI_SETINDICATORCURRENT, matchIndicator);
    editor_->SendScintilla(Sci::SCI_INDICATORCLEARRANGE, 0, editor_->length());
    for (const Match& match : found) {
        editor_->SendScintilla(Sci::SCI_INDICATORFILLRANGE, match.start, match.end - match.start);
    }
    const QString none = expression().isValid() ? tr("No match") : tr("Invalid expression");
    count_->setText(found.empty() && !pattern_->text().isEmpty() ? none : QString());
}

// Wraps around at the ends of the text.
void FindBar::selectFrom(long position, bool backwards) {
    if (!editor_) {
        return;
    }
    const std::vector<Match> found = matches();
    mark(isVisible() ? found : std::vector<Match>());
    if (found.empty()) {
        return;
    }
    const auto before = static_cast<size_t>(std::count_if(
        found.begin(), found.end(), [position](const Match& match) { return match.start < position; }));
    const size_t index = (backwards ? before + found.size() - 1 : before) % found.size();
    const Match& match = found[index];
    editor_->SendScintilla(Sci::SCI_ENSUREVISIBLE,
                           editor_->SendScintilla(Sci::SCI_LINEFROMPOSITION, match.start));
    editor_->SendScintilla(Sci::SCI_SETSEL, match.start, match.end);
    count_->setText(tr("%1 of %2").arg(index + 1).arg(found.size()));
}

void FindBar::findNext() {
    selectFrom(editor_ ? editor_->SendScintilla(Sci::SCI_GETSELECTIONEND) : 0, false);
}

void FindBar::findPrevious() {
    selectFrom(editor_ ? editor_->SendScintilla(Sci::SCI_GETSELECTIONSTART) : 0, true);
}

void FindBar::replace(const Match& match) {
    const QString text = replacement_->text();
    const QByteArray bytes = (isExpression_->isChecked() ? withGroups(text, match.groups) : text).toUtf8();
    editor_->SendScintilla(Sci::SCI_SETTARGETRANGE, match.start, match.end);
    editor_->SendScintilla(Sci::SCI_REPLACETARGET, static_cast<uintptr_t>(bytes.size()), bytes.constData());
}

void FindBar::replaceOne() {
    for (const Match& match : matches()) {
        if (match.start == editor_->SendScintilla(Sci::SCI_GETSELECTIONSTART) &&
            match.end == editor_->SendScintilla(Sci::SCI_GETSELECTIONEND)) {
            replace(match);
            editor_->SendScintilla(Sci::SCI_GOTOPOS, editor_->SendScintilla(Sci::SCI_GETTARGETEND));
            break;
        }
    }
    findNext();
}

void FindBar::replaceAll() {
    const std::vector<Match> found = matches();
    if (found.empty()) {
        return;
    }
    editor_->beginUndoAction();
    std::for_each(found.rbegin(), found.rend(), [this](const Match& match) { replace(match); });
    editor_->endUndoAction();
    mark(matches());
    count_->setText(tr("%1 replaced").arg(found.size()));
}

void FindBar::keyPressEvent(QKeyEvent* event) {
    const bool isReturn = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (event->key() == Qt::Key_Escape) {
        hide();
    } else if (!isReturn) {
        QWidget::keyPressEvent(event);
    } else if (replacement_->hasFocus()) {
        replaceOne();
    } else if (event->modifiers().testFlag(Qt::ShiftModifier)) {
        findPrevious();
    } else {
        findNext();
    }
}

void FindBar::hideEvent(QHideEvent* /*event*/) {
    if (editor_) {
        mark({});
        editor_->setFocus();
    }
}

}  // namespace warpglass::views
