// What is made of a whole lesson, with no window: the list of its faults, and its web page.
#pragma once

#include "views/lessons/lesson_library.h"

namespace warpglass::views {

// Plays it, and looks for its images. Each fault has its file and line.
QStringList lessonFaults(const LessonEntry& entry);

// Throws a UserError, and writes nothing, if the lesson has a fault.
void saveLessonPage(const LessonEntry& entry, const std::string& language, const QString& path,
                    const Progress& progress = {});

}  // namespace warpglass::views
