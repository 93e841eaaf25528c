// The lessons' place in the window: their list, their commands and their part of the saved state.
#pragma once

#include <QObject>
#include <QStringList>

#include <optional>
#include <vector>

#include "views/session/background_job.h"

namespace warpglass::views {

class LessonPage;
class LessonPlayer;
class LessonStage;
class MainWindow;
struct Shelf;

// A child of the window.
class LessonFeature : public QObject {
    Q_OBJECT

public:
    explicit LessonFeature(MainWindow& window);

    void showList();
    void addFolder(const QString& folder);

    // By its folder's name, at a step that counts from 0, or else the first that is unsolved. Throws a
    // `usage` UserError.
    void open(const QString& name, std::optional<int> step = {});
    void leave();

private:
    void addActions();
    void makePage();
    QStringList shelfFolders() const;
    std::vector<Shelf> shelves() const;
    void exportPage();
    void complain(const QString& reason);
    void restore();
    void store();

    MainWindow& window_;
    LessonPlayer* player_;
    LessonStage* stage_ = nullptr;
    LessonPage* page_ = nullptr;
    QStringList folders_;
    BackgroundJob export_;
};

}  // namespace warpglass::views
