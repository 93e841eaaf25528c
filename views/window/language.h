// The languages that the IDE speaks.
#pragma once

#include <QString>

#include <vector>

namespace warpglass::views {

struct SpokenLanguage {
    QString code;  // "zh_CN"
    QString name;  // in that language
};

std::vector<SpokenLanguage> allLanguages();

// An empty code is the system's language. Widgets that exist already keep their texts.
void installLanguage(const QString& code);
QString installedLanguage();  // its code

}  // namespace warpglass::views
