// What the window shows while no file is open: ways to start, recent files and the examples.
#pragma once

#include <QScrollArea>

#include "views/welcome/examples.h"

class QGridLayout;

namespace warpglass::views {

class WelcomePage : public QScrollArea {
    Q_OBJECT

public:
    explicit WelcomePage(QWidget* parent = nullptr);

    void setRecentFiles(const QStringList& paths);

    // Makes a card of each action that has the property "welcome": a line that says what it is for.
    void offer(const QList<QAction*>& actions);

Q_SIGNALS:
    void newRequested();
    void openRequested();
    void fileChosen(const QString& path);
    void exampleChosen(const warpglass::views::Example& example);

private:
    static QLayout* makeHeading();
    QLayout* makeStartRow();
    QLayout* makeExampleGrid();

    QWidget* recent_;
    QGridLayout* offers_;
};

}  // namespace warpglass::views
