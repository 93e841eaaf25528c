#include "views/lessons/prose_label.h"

#include <QRegularExpression>
#include <QResizeEvent>

#include "core/lessons/markdown.h"
#include "views/lessons/markdown_html.h"
#include "views/session/text.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

constexpr int longestUnbrokenCode = 24;

// Keeps `a[3, 0]` and 16 × 8 on one line.
QString unbroken(const QString& prose) {
    QStringList parts = prose.split('`');
    for (qsizetype code = 1; code < parts.size(); code += 2) {
        if (parts[code].size() <= longestUnbrokenCode) {
            parts[code].replace(' ', QChar::Nbsp);
        }
    }
    return parts.join('`').replace(" × ", "\u00a0×\u00a0");
}

// Code has a colour, or the buffer `a` would read as the article.
QString styleSheetFor(const QFont& font) {
    return QString(
               "<style>p, li { line-height: 112%; } p, ul, ol, pre, table { margin-top: 8px; margin-bottom: "
               "0; }"
               "ul, ol { -qt-list-indent: 0; margin-left: 20px; } strong { font-weight: 600; }"
               ".heading { font-size: %1px; font-weight: 600; margin-top: 12px; margin-bottom: "
               "0; }"
               "code, pre { font-family: '%2'; font-size: %3px; } code { color: %4; } a { color: %5; }"
               "pre { white-space: pre-wrap; background: %6; } td, th { padding: 2px 12px 2px 0; text-align: "
               "left; }"
               "</style>")
        .arg(font.pixelSize() + 2)
        .arg(Theme::codeFont().family())
        .arg(font.pixelSize() - 1)
        .arg(color(Token::Keyword).name(), color(Token::Accent).name(), color(Token::Raised).name());
}

}  // namespace

ProseLabel::ProseLabel(const QFont& font) {
    setFont(font);
    setTextFormat(Qt::RichText);
    setWordWrap(true);
    setOpenExternalLinks(true);
    setMinimumWidth(1);  // or one long word would widen the panel
    setTextColor(this, Token::Text);
    connect(&theme(), &Theme::changed, this, [this] { render(); });
}

void ProseLabel::setProse(const QString& prose) {
    setMarkdown(lessons::as_markdown(prose.toStdString()));
    setAccessibleName(prose);
}

void ProseLabel::setMarkdown(const std::string& markdown, lessons::ReadFile images) {
    markdown_ = toText(markdown);
    images_ = std::move(images);
    setAccessibleName(markdown_);
    render();
}

// Only a label with a link takes the mouse, so that a click on an option's text reaches its button.
void ProseLabel::render() {
    static const QRegularExpression headingStart("<h[1-6]>");
    static const QRegularExpression headingEnd("</h[1-6]>");
    QString html =
        toText(markdownHtml(unbroken(markdown_), images_, {width(), devicePixelRatioF()}).html.markup());
    // Rich text gives its headings fixed sizes, larger than the step's title.
    html.replace(headingStart, "<p class=\"heading\">").replace(headingEnd, "</p>");
    setText(styleSheetFor(font()) + html);
    setTextInteractionFlags(html.contains("<a ") ? Qt::LinksAccessibleByMouse | Qt::LinksAccessibleByKeyboard
                                                 : Qt::NoTextInteraction);
}

void ProseLabel::resizeEvent(QResizeEvent* event) {
    QLabel::resizeEvent(event);
    if (event->oldSize().width() != width() && markdown_.contains("![")) {
        render();
    }
}

}  // namespace warpglass::views
