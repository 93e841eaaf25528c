// Joins what two windows have each changed in one saved state.
#pragma once

#include <QJsonObject>

namespace warpglass::views {

// `theirs`, with the changes that lead from `base` to `mine`. Objects are joined by key and lists by element.
// Where both changed one value, mine holds.
QJsonValue mergeChanges(const QJsonValue& base, const QJsonValue& mine, const QJsonValue& theirs);

// The same for lists of tabs, of which each is joined with the other's tab of the same file. A tab that is
// open here stays, whoever has closed it.
QJsonArray mergeTabs(const QJsonArray& base, const QJsonArray& mine, const QJsonArray& theirs);

}  // namespace warpglass::views
