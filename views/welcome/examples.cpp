#include "views/welcome/examples.h"

#include <QCoreApplication>
#include <QDir>
#include <QRegularExpression>

#include <algorithm>

namespace warpglass::views {
namespace {

QString translated(const QString& text) {
    return QCoreApplication::translate("examples", text.toUtf8().constData());
}

}  // namespace

Example readExample(const QString& fileName, const QString& text) {
    static const QRegularExpression targetLine(R"(^Target: (\w+)\.?$)", QRegularExpression::MultilineOption);
    QString docstring = text.section(R"(""")", 1, 1).trimmed();
    const std::optional<Arch> arch = find_arch(targetLine.match(docstring).captured(1).toStdString());
    docstring.remove(targetLine);
    QString title = docstring.section('\n', 0, 0);
    if (title.endsWith('.')) {
        title.chop(1);
    }
    const QString summary = docstring.section('\n', 1).trimmed().section("\n\n", 0, 0).simplified();
    return {fileName, title.isEmpty() ? fileName : translated(title), translated(summary), arch, text};
}

std::vector<Example> allExamples() {
    std::vector<Example> examples;
    for (const QFileInfo& entry : QDir(":/examples").entryInfoList(QDir::Files, QDir::Name)) {
        if (QFile file(entry.filePath()); file.open(QIODevice::ReadOnly)) {
            examples.push_back(readExample(entry.fileName(), QString::fromUtf8(file.readAll())));
        }
    }
    // Those that suit any target are the plain ones, to start with.
    std::stable_partition(examples.begin(), examples.end(),
                          [](const Example& example) { return !example.arch; });
    return examples;
}

}  // namespace warpglass::views
