// How live values look, in the cells of a picture and in words.
#pragma once

#include <QColor>
#include <QString>

#include "views/layout/scene.h"

namespace warpglass::views {

QRgb mixed(QRgb from, QRgb to, double fraction);

// From -1 to 1: blue through the panel's own grey to orange.
QRgb valueColor(double fraction);

// `keyed` is the cell's colour outside a session.
QRgb liveFill(const LiveCells& live, int cell, QRgb keyed);

// The value in at most this many characters; empty where there is none, or it cannot be so short.
QString liveLabel(const LiveCells& live, int cell, int characters);

// How many characters its values are best shown in.
int liveLabelLength(const LiveCells& live);

// "= 1.5, just written on line 9"
QString liveFacts(const LiveCells& live, int cell);

}  // namespace warpglass::views
