#include "views/lessons/prose_label.h"

#include <QRegularExpression>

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
QString proseHtml(const QString& prose) {
    static const QRegularExpression bold(R"(\*\*([^*`]+)\*\*)");
    static const QRegularExpression item("^- ", QRegularExpression::MultilineOption);
    QString html;
    for (QString paragraph : unbroken(prose).split("\n\n")) {
        html += QString(R"(<p style="line-height:112%; margin-bottom:0; margin-top:%1px">)")
                    .arg(html.isEmpty() ? 0 : 8) +
                toHtml(paragraph.replace(item, "• "))
                    .replace("<span style=\"", "<span style=\"color:" + color(Token::Keyword).name() + ';')
                    .replace(bold, R"(<span style="font-weight:600">\1</span>)") +
                "</p>";
    }
    return html;
}

}  // namespace

ProseLabel::ProseLabel(const QFont& font) {
    setFont(font);
    setTextFormat(Qt::RichText);
    setWordWrap(true);
    setTextInteractionFlags(Qt::NoTextInteraction);
    setMinimumWidth(1);  // or one long word would widen the panel
    setTextColor(this, Token::Text);
    connect(&theme(), &Theme::changed, this, [this] { setProse(accessibleName()); });
}

void ProseLabel::setProse(const QString& prose) {
    setText(proseHtml(prose));
    setAccessibleName(prose);
}

}  // namespace warpglass::views
