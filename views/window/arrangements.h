// The ways in which the panels stand around the editor, one for each kind of work.
#pragma once

#include <QStringList>

#include <vector>

namespace warpglass::views {

// Panels that share a place, as tabs. The first is in front.
struct PanelGroup {
    QStringList panels;
    int percent = 100;  // of its column's height or its row's width
};

struct PanelArrangement {
    QString name;
    const char* title;  // untranslated
    int editorPercent;  // of the width
    std::vector<PanelGroup> beside;
    int belowPercent;  // of the height
    std::vector<PanelGroup> below;
    bool isBelowAll = false;  // the row runs under the column too, and not only under the editor

    bool has(const QString& panel) const;
};

// The first is the default.
const std::vector<PanelArrangement>& allArrangements();

}  // namespace warpglass::views
