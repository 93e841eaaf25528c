// What the window shows while no file is open: ways to start, recent files and the examples.
#pragma once

#include <QScrollArea>

#include "views/welcome/examples.h"

namespace warpglass::views {

class WelcomePage : public QScrollArea {
    Q_OBJECT

public:
    explicit WelcomePage(QWidget* parent = nullptr);

    void setRecentFiles(const QStringList& paths);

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
};

}  // namespace warpglass::views
