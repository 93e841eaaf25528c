#include "views/session/text.h"

#include <QCoreApplication>
#include <QRegularExpression>

#include <algorithm>
#include <array>

namespace warpglass::views {
namespace {

// The compiler's messages name options of the command line. Here each is known by those words, and has the
// pattern that names the IDE's own control. A test lists any message that lacks a row.
struct Rewording {
    std::string_view words;
    const char* pattern;
};

constexpr auto rewordings = std::to_array<Rewording>({
    {"Set your own with `--set`",
     QT_TRANSLATE_NOOP("core",
                       "Nothing gives `{0}` all its values, so these are assumed: {1}. Set your own in the "
                       "Parameters panel, or in a `# warpglass:` comment.")},
    {"Set each with `--set`",
     QT_TRANSLATE_NOOP("core",
                       "`{0}` needs a value for {1}. Set each in the Parameters panel, or add the "
                       "comment `# warpglass: {2}=...` to the file.")},
    {"Set it with `--set`",
     QT_TRANSLATE_NOOP("core",
                       "`{0}` is None, but needs a value here. Set it in the Parameters panel, or add "
                       "the comment `# warpglass: {0}=...` to the file.")},
    {"Give each with --set",
     QT_TRANSLATE_NOOP("core", "A run needs a value for {0}. Give each in the Parameters panel.")},
    {"Choose one with `--kernel`",
     QT_TRANSLATE_NOOP("core",
                       "The file has several kernels and calls none. Choose one on the toolbar: {0}.")},
    {"Leave out `--blocks`",
     QT_TRANSLATE_NOOP("core",
                       "A GPU runs all {1} blocks, and {0} of them cannot be judged without the "
                       "others, since {2}. Choose Simulator in the Run panel.")},
    {"(`--blocks all`)",
     QT_TRANSLATE_NOOP("core",
                       "The values of only {0} of the {1} blocks are judged, since the arithmetic of "
                       "all would take long. Every block's control and addresses were checked. To be "
                       "sure, press Judge every block in the Run panel.")},
    {"{1} --copy-worker`",
     QT_TRANSLATE_NOOP("core",
                       "{0} To copy this build's worker there, choose Copy the Worker There in the "
                       "hosts' menu, on the status bar.")},
    {"copies one with `--copy-worker`",
     QT_TRANSLATE_NOOP("core",
                       "`{0}` ended with status {1} before a worker answered. Check that the login can "
                       "run commands. If the host has no worker, choose Copy the Worker There in the "
                       "hosts' menu, on the status bar. {2}")},
});

const char* patternFor(const std::string& id) {
    const auto* found = std::ranges::find_if(
        rewordings, [&id](const Rewording& each) { return id.find(each.words) != std::string::npos; });
    return found != rewordings.end() ? found->pattern : id.c_str();
}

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
        return QCoreApplication::translate("core", patternFor(id)).toStdString();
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
