// A lesson's Markdown as plain HTML, for its panel and for its page. Qt reads the Markdown. HTML in it stays
// text, links lead only to the web or to mail, and images come only from the lesson's folder.
#pragma once

#include <QString>

#include <vector>

#include "core/lessons/lesson.h"
#include "core/share/html.h"

namespace warpglass::views {

struct MarkdownHtml {
    share::Html html;             // with its images inside it
    std::vector<Message> faults;  // an image that cannot be shown leaves its description
};

// Rich text scales images coarsely, so for a label they are scaled here, to its width and its screen's
// pixels.
struct ImageRoom {
    int width = 0;  // 0 leaves the files as they are
    double pixelRatio = 1;
};

MarkdownHtml markdownHtml(const QString& markdown, const lessons::ReadFile& files = {}, ImageRoom room = {});

}  // namespace warpglass::views
