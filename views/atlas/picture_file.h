// Saves what widgets draw, as SVG or PNG, in the theme's colours.
#pragma once

#include <QSize>
#include <QString>

#include <functional>
#include <vector>

class QPainter;
class QToolButton;
class QWidget;

namespace warpglass::views {

struct Drawing {
    QString name;  // which a file's name is suggested from
    QSize size;
    std::function<void(QPainter&)> paint;
};

// The whole of each widget, also where it is scrolled out of view, one below the other under the name.
Drawing stackedDrawing(const QString& name, const std::vector<QWidget*>& widgets);

// The path's suffix says the format. Throws a UserError.
void saveDrawing(const Drawing& drawing, const QString& path);

// Asks for the path, and says why if it cannot be written. `suffix` is the one to suggest.
void askAndSaveDrawing(QWidget* parent, const Drawing& drawing, const QString& suffix);

// With a menu of the two formats.
QToolButton* makeSaveButton(std::function<Drawing()> draw);

}  // namespace warpglass::views
