// The languages that the IDE speaks.
#pragma once

#include <QString>

#include <vector>

namespace warpglass::views {

// views/code has a Language too, and the linker must not take one for the other.
inline namespace spoken {

struct Language {
    QString code;  // "zh_CN"
    QString name;  // in that language
};

}  // namespace spoken

std::vector<Language> allLanguages();

// An empty code is the system's language. Widgets that exist already keep their texts.
void installLanguage(const QString& code);
QString installedLanguage();  // its code

}  // namespace warpglass::views
