#include "views/session/text.h"

#include <QCoreApplication>
#include <QRegularExpression>

#include <array>

namespace warpglass::views {
namespace {

// Divides by `step` until three digits are enough.
QString scaledText(double value, double step, const std::array<const char*, 4>& units) {
    size_t unit = 0;
    while (value >= step && unit + 1 < units.size()) {
        value /= step;
        ++unit;
    }
    const QString number = value >= 100 ? QString::number(value, 'f', 0) : QString::number(value, 'g', 3);
    return number + ' ' + QString::fromUtf8(units.at(unit));
}

}  // namespace

QString toText(const Message& message) {
    return toText(render(message, [](const std::string& id) {
        return QCoreApplication::translate("core", id.c_str()).toStdString();
    }));
}

QString toText(std::string_view utf8) {
    return QString::fromUtf8(utf8.data(), static_cast<qsizetype>(utf8.size()));
}

QString toHtml(const QString& plain) {
    static const QRegularExpression quoted("`([^`\n]+)`");
    QString html = plain.toHtmlEscaped();
    html.replace(quoted, R"(<span style="font-family:'JetBrains Mono',monospace">\1</span>)");
    html.replace('\n', "<br>");
    // A leading tag makes Qt read the whole as rich text, whatever follows.
    return "<span>" + html + "</span>";
}

QString bytesText(int64_t bytes) {
    return scaledText(static_cast<double>(bytes), 1024, {"B", "KiB", "MiB", "GiB"});
}

QString secondsText(double seconds) {
    return scaledText(seconds * 1e9, 1000, {"ns", "µs", "ms", "s"});
}

}  // namespace warpglass::views
