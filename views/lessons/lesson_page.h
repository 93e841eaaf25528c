// The page that lists the lessons, with the learner's progress in each.
#pragma once

#include <QScrollArea>

#include <vector>

#include "views/lessons/lesson_library.h"

namespace warpglass::views {

// The lessons of one folder.
struct Shelf {
    QString folder;
    std::vector<LessonEntry> entries;
    bool isRemovable = false;
};

class LessonPage : public QScrollArea {
    Q_OBJECT

public:
    explicit LessonPage(QWidget* parent = nullptr);

    void showShelves(const std::vector<Shelf>& shelves, const LessonProgress& progress,
                     const std::string& language);

Q_SIGNALS:
    void lessonChosen(const warpglass::views::LessonEntry& entry);
    void folderWanted();
    void folderRemoved(const QString& folder);
    void progressForgotten();
    void closed();

private:
    QLayout* makeHeading();
    QLayout* makeShelfTitle(const Shelf& shelf);
    QLayout* makeGrid(const Shelf& shelf, const LessonProgress& progress, const std::string& language);
    QLayout* makeFooter(const LessonProgress& progress, const std::string& language);

    QWidget* upNext_ = nullptr;  // the card of the first lesson that is not finished
};

}  // namespace warpglass::views
