#include "views/window/status_line.h"

#include <QLabel>
#include <QPainter>
#include <QToolButton>

#include <algorithm>
#include <array>

#include "core/lower/rule_names.h"
#include "views/document/document.h"
#include "views/editor/annotated_edit.h"
#include "views/session/text.h"
#include "views/theme/icons.h"

namespace warpglass::views {

StatusLine::StatusLine(Session& session, QWidget* parent)
    : QStatusBar(parent),
      session_(session),
      sign_(makeField(false)),
      compile_(makeField(false)),
      edited_(makeField(false)),
      rules_(makeField(false)),
      cursor_(makeField(true)),
      format_(makeField(true)) {
    setSizeGripEnabled(false);
    sign_->setContentsMargins(6, 0, 0, 0);
    compile_->setContentsMargins(0, 0, 8, 0);
    edited_->setAccessibleName(tr("Edits since the compile"));
    setTextColor(edited_, Token::Accent);
    setTextColor(rules_, Token::Warning);
    connect(&session, &Session::compiled, this, &StatusLine::showCompile);
    connect(&theme(), &Theme::changed, this, &StatusLine::showCompile);
}

QLabel* StatusLine::makeField(bool onTheRight) {
    auto* field = new QLabel;
    field->setTextFormat(Qt::PlainText);
    field->setFont(Theme::uiFont(12));
    field->setContentsMargins(8, 2, 8, 2);
    setTextColor(field, Token::Muted);
    if (onTheRight) {
        addPermanentWidget(field);
    } else {
        addWidget(field);
    }
    return field;
}

void StatusLine::showCompile() {
    for (QLabel* field : {sign_, compile_, rules_}) {
        field->clear();
    }
    const ReportPtr& report = session_.latest();
    if (!report) {
        return;
    }
    const bool warns =
        std::any_of(report->diagnostics.begin(), report->diagnostics.end(),
                    [](const Diagnostic& found) { return found.severity == Severity::warning; });
    const QIcon compiledSign = warns ? icon("warning", Token::Warning) : icon("success", Token::Success);
    sign_->setPixmap(
        (report->ok() ? compiledSign : icon("error", Token::Error)).pixmap({14, 14}, devicePixelRatio()));
    const QString kernel = fontMetrics().elidedText(toText(report->kernel), Qt::ElideMiddle, 260);
    compile_->setText(
        report->ok() ? (report->foreign ? tr("Traced %1 for %2 in %3") : tr("Compiled %1 for %2 in %3"))
                           .arg(kernel, toText(name_of(report->arch)), secondsText(session_.compileSeconds()))
                     : tr("Not compiled: see Problems"));
    QStringList off;
    for (const RuleName& rule : rule_names) {
        if (!(report->rules.*rule.is_on)) {
            off << toText(rule.name);
        }
    }
    if (!off.isEmpty()) {
        rules_->setText(tr("Switched off: %1").arg(off.join(", ")));
    }
}

void StatusLine::showDocument(const Document* document) {
    if (document == nullptr) {
        cursor_->clear();
        format_->clear();
        return;
    }
    const SourceFormat& format = document->format();
    cursor_->setText(tr("Line %1, column %2")
                         .arg(document->editor()->currentLine())
                         .arg(document->editor()->currentColumn()));
    format_->setText(toText(format.encoding).toUpper() + (format.byte_order_mark ? " BOM · " : " · ") +
                     std::array{"LF", "CRLF", "CR"}.at(static_cast<size_t>(format.line_end)));
}

void StatusLine::showEdited(bool isEdited) {
    edited_->setText(isEdited ? tr("Edited since: Ctrl+S or Ctrl+B compiles") : QString());
}

void StatusLine::addButton(QToolButton* button) {
    button->setAutoRaise(true);
    button->setFont(Theme::uiFont(12));
    button->setIconSize({14, 14});
    button->setFixedHeight(cursor_->sizeHint().height() + 1);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setPopupMode(QToolButton::InstantPopup);
    addPermanentWidget(button);
}

void StatusLine::paintEvent(QPaintEvent* event) {
    QStatusBar::paintEvent(event);
    QPainter(this).fillRect(0, 0, width(), 1, color(Token::Border));
}

}  // namespace warpglass::views
