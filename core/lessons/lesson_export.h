// A whole lesson as one HTML page that needs nothing else. Each kernel that it shows is compiled now, and so
// are the replies.
#pragma once

#include "core/lessons/lesson.h"
#include "core/share/html.h"

namespace warpglass::lessons {

struct ExportOptions {
    std::string language = "en";  // as in a lesson's keys: zh_CN
    Translator translate;
    Progress progress;
    std::function<share::Html(const std::string& markdown)> render;  // with its images inside it
};

// A fault of the lesson is a UserError at its line.
std::string export_lesson(const Lesson& lesson, const ExportOptions& options);

}  // namespace warpglass::lessons
