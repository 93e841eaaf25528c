#include "views/lessons/prose_label.h"

#include <QRegularExpression>

#include "views/session/text.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

QString proseHtml(const QString& prose) {
    static const QRegularExpression bold(R"(\*\*([^*`]+)\*\*)");
    static const QRegularExpression item("^- ", QRegularExpression::MultilineOption);
    QString html;
    for (QString paragraph : prose.split("\n\n")) {
        html += QString(R"(<p style="line-height:112%; margin-bottom:0; margin-top:%1px">)").arg(html.isEmpty() ? 0 : 8) +
                toHtml(paragraph.replace(item, "• ")).replace(bold, R"(<span style="font-weight:600">\1</span>)") + "</p>";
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
}

void ProseLabel::setProse(const QString& prose) {
    setText(proseHtml(prose));
    setAccessibleName(prose);
}

}  // namespace warpglass::views
