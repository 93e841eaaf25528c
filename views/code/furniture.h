// The labels, buttons and tables that the Code panel's pages share, so that they look alike.
#pragma once

#include <QString>

#include <functional>

class QAbstractItemModel;
class QHBoxLayout;
class QLabel;
class QToolButton;
class QTreeView;
class QVBoxLayout;
class QWidget;

namespace warpglass::views {

QVBoxLayout* makeColumn(QWidget* page);     // with no margins or spacing
QHBoxLayout* addControlRow(QWidget* page);  // at the end of the page's column
QLabel* makeMutedLabel();                   // plain text
QLabel* makeSentenceLabel();                // rich text, centred, for a page with nothing to show
QToolButton* makeIconButton(const QString& iconName, const QString& title, std::function<void()> act);
QTreeView* makeTable(QAbstractItemModel* model, int stretchedColumn, const QString& accessibleName);
void addTable(QWidget* page, QTreeView* table);  // takes the rest of the column

}  // namespace warpglass::views
