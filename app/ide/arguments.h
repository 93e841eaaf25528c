// The IDE's command line.
#pragma once

#include <QSize>
#include <QStringList>

#include <optional>
#include <utility>
#include <vector>

#include "core/run/run.h"
#include "views/document/choices.h"
#include "views/session/selection.h"
#include "views/theme/theme.h"

namespace warpglass::ide {

struct Arguments {
    bool asksForHelp = false;
    bool asksForVersion = false;
    QStringList files;
    views::Choices choices;  // for the last of the files
    std::optional<Place> on;
    std::vector<std::string> via;
    QStringList lastingWords;  // those two as they were given, for a restart
    std::optional<views::ThemeMode> theme;
    std::optional<QString> language;
    std::optional<QSize> size;
    bool presents = false;
    QStringList lessonFolders;
    QString lesson;
    std::optional<int> lessonStep;  // from 0
    QString checkedLessons;
    QString lessonPage;  // that `lesson` is exported to

    QString screenshot;
    bool runs = true;
    views::Selected selected;
    std::vector<std::pair<QString, QString>> views;  // a panel, and the view that it is to show
    QString only;
    QStringList actions;  // by their object names
};

// Throws a `usage` UserError.
Arguments parseArguments(const QStringList& words);

QString helpText();

}  // namespace warpglass::ide
