#include "views/editor/line_map.h"

#include <QHash>
#include <QList>

namespace warpglass::views {
namespace {

constexpr qsizetype repeated = -1;

// For each text among the lines from `first` up to `end`, its index, unless it is there twice.
QHash<QStringView, qsizetype> indexLines(const QList<QStringView>& lines, qsizetype first, qsizetype end) {
    QHash<QStringView, qsizetype> indices;
    for (qsizetype index = first; index < end; ++index) {
        indices.insert(lines[index], indices.contains(lines[index]) ? repeated : index);
    }
    return indices;
}

int lookUp(const std::vector<int>& counterparts, int line) {
    return line >= 1 && static_cast<size_t>(line) <= counterparts.size() ? counterparts[line - 1] : 0;
}

}  // namespace

// The common start and end pair up in order; between them, lines that occur once on each side do.
LineMap::LineMap(const QString& compiled, const QString& edited) {
    const QList<QStringView> before = QStringView(compiled).split(u'\n');
    const QList<QStringView> after = QStringView(edited).split(u'\n');
    edited_.resize(before.size());
    compiled_.resize(after.size());

    qsizetype first = 0;
    qsizetype beforeEnd = before.size();
    qsizetype afterEnd = after.size();
    for (; first < beforeEnd && first < afterEnd && before[first] == after[first]; ++first) {
        pair(first, first);
    }
    while (first < beforeEnd && first < afterEnd && before[beforeEnd - 1] == after[afterEnd - 1]) {
        pair(--beforeEnd, --afterEnd);
    }
    const QHash<QStringView, qsizetype> inAfter = indexLines(after, first, afterEnd);
    const QHash<QStringView, qsizetype> inBefore = indexLines(before, first, beforeEnd);
    for (auto line = inBefore.begin(); line != inBefore.end(); ++line) {
        const qsizetype counterpart = inAfter.value(line.key(), repeated);
        if (line.value() != repeated && counterpart != repeated) {
            pair(line.value(), counterpart);
        }
    }
}

void LineMap::pair(qsizetype compiledIndex, qsizetype editedIndex) {
    edited_[compiledIndex] = static_cast<int>(editedIndex) + 1;
    compiled_[editedIndex] = static_cast<int>(compiledIndex) + 1;
}

int LineMap::toEdited(int compiledLine) const {
    return lookUp(edited_, compiledLine);
}

int LineMap::toCompiled(int editedLine) const {
    return lookUp(compiled_, editedLine);
}

}  // namespace warpglass::views
