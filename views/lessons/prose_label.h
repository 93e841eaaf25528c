// A lesson's text on screen.
#pragma once

#include <QLabel>

#include "core/lessons/lesson.h"

namespace warpglass::views {

class ProseLabel : public QLabel {
public:
    explicit ProseLabel(const QFont& font);

    void setProse(const QString& prose);  // text, with `code` and **bold**
    void setMarkdown(const std::string& markdown, lessons::ReadFile images = {});

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void render();

    QString markdown_;
    lessons::ReadFile images_;
};

}  // namespace warpglass::views
