#include "views/lessons/markdown_html.h"

#include <QBuffer>
#include <QImageReader>
#include <QTextBlock>
#include <QTextDocument>
#include <QTextList>
#include <QTextTable>
#include <QUrl>

#include "core/lessons/markdown.h"
#include "core/syntax/source.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

using share::Html;
using share::tag;

Html textHtml(QString text) {
    Html html;
    for (const QString& line : text.remove(toText(lessons::word_joiner)).split(QChar::LineSeparator)) {
        html += Html::trusted(html.empty() ? "" : "<br>") + Html::text(line.toStdString());
    }
    return html;
}

bool isCode(const QTextBlock& block) {
    return block.isValid() && block.blockFormat().hasProperty(QTextFormat::BlockCodeLanguage);
}

QByteArray dataUrl(const QByteArray& kind, const QByteArray& bytes) {
    return "data:image/" + (kind == "svg" ? "svg+xml" : kind) + ";base64," + bytes.toBase64();
}

QByteArray scaledPng(QImageReader& reader, int width) {
    constexpr int tallest = 8192;
    reader.setScaledSize(reader.size().scaled(width, tallest, Qt::KeepAspectRatio));
    QBuffer png;
    reader.read().save(&png, "PNG");
    return png.data();
}

class HtmlWriter {
public:
    HtmlWriter(const lessons::ReadFile& files, ImageRoom room) : files_(files), room_(room) {}

    MarkdownHtml write(const QTextDocument& document) {
        for (auto part = document.rootFrame()->begin(); !part.atEnd(); ++part) {
            if (const auto* table = qobject_cast<QTextTable*>(part.currentFrame())) {
                closeLists(0);
                result_.html += tableHtml(*table);
            } else {
                addBlock(part.currentBlock());
            }
        }
        closeLists(0);
        return result_;
    }

private:
    void mark(const std::string& markup) { result_.html += Html::trusted(markup); }

    static bool isNumbered(const QTextList* list) {
        return list->format().style() <= QTextListFormat::ListDecimal;
    }

    void closeLists(size_t depth) {
        for (; lists_.size() > depth; lists_.pop_back()) {
            mark(isNumbered(lists_.back()) ? "</li></ol>" : "</li></ul>");
        }
    }

    void addItem(const QTextBlock& block) {
        const QTextList* const list = block.textList();
        const auto depth = static_cast<size_t>(std::max(1, list->format().indent()));
        closeLists(depth);
        if (lists_.size() == depth && lists_.back() != list) {
            closeLists(depth - 1);
        }
        if (lists_.size() == depth) {
            mark("</li><li>");
        } else {
            mark(isNumbered(list) ? "<ol><li>" : "<ul><li>");
            lists_.push_back(list);
        }
        result_.html += spansHtml(block);
    }

    void addBlock(const QTextBlock& block) {
        constexpr std::array headings{"p", "h1", "h2", "h3", "h4", "h5", "h6"};
        const QTextBlockFormat format = block.blockFormat();
        if (block.textList() != nullptr && !isCode(block)) {
            addItem(block);
            return;
        }
        closeLists(static_cast<size_t>(format.indent()));
        if (isCode(block)) {
            mark(isCode(block.previous()) ? "\n" : "<pre>");
            result_.html += Html::text(block.text().toStdString());
            mark(isCode(block.next()) ? "" : "</pre>");
        } else if (format.hasProperty(QTextFormat::BlockTrailingHorizontalRulerWidth)) {
            mark("<hr>");
        } else if (!block.text().isEmpty()) {
            const Html html = tag(headings.at(static_cast<size_t>(format.headingLevel())), spansHtml(block));
            result_.html +=
                format.intProperty(QTextFormat::BlockQuoteLevel) > 0 ? tag("blockquote", html) : html;
        }
    }

    Html tableHtml(const QTextTable& table) {
        Html rows;
        for (int row = 0; row < table.rows(); ++row) {
            Html cells;
            for (int column = 0; column < table.columns(); ++column) {
                Html cell;
                for (auto part = table.cellAt(row, column).begin(); !part.atEnd(); ++part) {
                    cell += spansHtml(part.currentBlock(), row == 0);
                }
                cells += tag(row == 0 ? "th" : "td", cell);
            }
            rows += tag("tr", cells);
        }
        return tag("table", rows);
    }

    Html spansHtml(const QTextBlock& block, bool isHeading = false) {
        Html html;
        for (auto span = block.begin(); !span.atEnd(); ++span) {
            html += spanHtml(span.fragment(), isHeading || block.blockFormat().headingLevel() > 0);
        }
        return html;
    }

    Html spanHtml(const QTextFragment& span, bool isHeading) {
        const QTextCharFormat format = span.charFormat();
        Html html = format.isImageFormat() ? imageHtml(format.toImageFormat()) : textHtml(span.text());
        const QUrl link(format.anchorHref());
        for (const auto& [applies, name] :
             {std::pair{format.fontFixedPitch(), "code"},
              {format.fontWeight() > QFont::Normal && !isHeading, "strong"},
              {format.fontItalic() || (format.fontUnderline() && link.isEmpty()), "em"},
              {format.fontStrikeOut(), "s"}}) {
            html = applies ? tag(name, html) : html;
        }
        if (!QStringList{"http", "https", "mailto"}.contains(link.scheme())) {
            return html;
        }
        return Html::element("a", {{"href", link.toEncoded().toStdString()}, {"target", "_blank"}}, html);
    }

    Html imageHtml(const QTextImageFormat& format) {
        const std::string name = QUrl::fromPercentEncoding(format.name().toUtf8()).toStdString();
        const QString description = format.stringProperty(QTextFormat::ImageAltText);
        const std::optional<std::string> file =
            files_ && name.find('/') == std::string::npos ? files_(name) : std::nullopt;
        QByteArray bytes = QByteArray::fromStdString(file.value_or(""));
        QBuffer buffer(&bytes);
        QImageReader reader(&buffer);
        const QByteArray kind = reader.format();
        if (!file) {
            result_.faults.push_back(
                say("The lesson's own folder has no file `{0}` that can be read.", name));
        } else if (file->size() > max_source_bytes ||
                   !QByteArrayList{"png", "jpeg", "gif", "svg"}.contains(kind)) {
            result_.faults.push_back(say("`{0}` is not a PNG, JPEG, GIF or SVG image of at most {1} MiB.",
                                         name, max_source_bytes >> 20));
        } else {
            const int width =
                room_.width > 0 ? std::min(reader.size().width(), room_.width) : reader.size().width();
            const QByteArray source =
                room_.width > 0 ? dataUrl("png", scaledPng(reader, qRound(width * room_.pixelRatio)))
                                : dataUrl(kind, bytes);
            return Html::element("img", {{"src", source.toStdString()},
                                         {"alt", description.toStdString()},
                                         {"width", std::to_string(width)}});
        }
        return tag("em", textHtml(description));
    }

    const lessons::ReadFile& files_;
    ImageRoom room_;
    MarkdownHtml result_;
    std::vector<const QTextList*> lists_;  // that are open, from the outermost
};

}  // namespace

MarkdownHtml markdownHtml(const QString& markdown, const lessons::ReadFile& files, ImageRoom room) {
    QTextDocument document;
    // Qt leaves out an image that has no description.
    document.setMarkdown(QString(markdown).replace("![](", "![" + toText(lessons::word_joiner) + "]("),
                         {QTextDocument::MarkdownDialectGitHub, QTextDocument::MarkdownNoHTML});
    return HtmlWriter(files, room).write(document);
}

}  // namespace warpglass::views
