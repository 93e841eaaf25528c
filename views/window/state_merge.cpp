#include "views/window/state_merge.h"

#include <QJsonArray>

namespace warpglass::views {
namespace {

// A window that writes an empty value where there was none has chosen nothing.
bool isUnchanged(const QJsonValue& base, const QJsonValue& value) {
    return value == base || (base.isUndefined() && value == QJsonValue(QString()));
}

QJsonObject mergeObjects(const QJsonObject& base, const QJsonObject& mine, QJsonObject theirs) {
    QStringList keys = base.keys() + mine.keys();
    keys.removeDuplicates();
    for (const QString& key : keys) {
        theirs.insert(key, mergeChanges(base[key], mine[key], theirs.value(key)));
    }
    return theirs;
}

QJsonArray mergeLists(const QJsonArray& base, const QJsonArray& mine, const QJsonArray& theirs) {
    QJsonArray merged;
    for (const QJsonValue element : mine) {
        if (theirs.contains(element) || !base.contains(element)) {
            merged << element;
        }
    }
    for (const QJsonValue element : theirs) {
        if (!mine.contains(element) && !base.contains(element)) {
            merged << element;
        }
    }
    return merged;
}

// One with no file is known by its name and its text.
QJsonValue findTab(const QJsonArray& tabs, const QJsonValue& wanted) {
    for (const QJsonValue tab : tabs) {
        const auto agrees = [&](const char* key) { return tab[key].toString() == wanted[key].toString(); };
        if (agrees("path") && agrees("name") && agrees("text") && agrees("digest")) {
            return tab;
        }
    }
    return QJsonValue::Undefined;
}

}  // namespace

QJsonValue mergeChanges(const QJsonValue& base, const QJsonValue& mine, const QJsonValue& theirs) {
    if (theirs == base) {
        return mine;
    }
    if (isUnchanged(base, mine)) {
        return theirs;
    }
    if (mine.isObject() || theirs.isObject()) {
        return mergeObjects(base.toObject(), mine.toObject(), theirs.toObject());
    }
    if (mine.isArray() || theirs.isArray()) {
        return mergeLists(base.toArray(), mine.toArray(), theirs.toArray());
    }
    return mine;
}

QJsonArray mergeTabs(const QJsonArray& base, const QJsonArray& mine, const QJsonArray& theirs) {
    QJsonArray merged;
    for (const QJsonValue tab : mine) {
        const QJsonValue other = findTab(theirs, tab);
        merged << (other.isUndefined() ? tab : mergeChanges(findTab(base, tab), tab, other));
    }
    // A tab that was closed here goes, unless its choices were changed there.
    for (const QJsonValue tab : theirs) {
        const QJsonValue before = findTab(base, tab);
        const auto agrees = [&](const char* key) { return tab[key] == before[key]; };
        const bool isAsBefore =
            !before.isUndefined() && agrees("kernel") && agrees("settings") && agrees("arch");
        if (!isAsBefore && findTab(mine, tab).isUndefined()) {
            merged << tab;
        }
    }
    return merged;
}

}  // namespace warpglass::views
