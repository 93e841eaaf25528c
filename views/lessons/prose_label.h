// A lesson's text on screen: paragraphs and lists, with `code` and **bold**.
#pragma once

#include <QLabel>

namespace warpglass::views {

class ProseLabel : public QLabel {
public:
    explicit ProseLabel(const QFont& font);

    void setProse(const QString& prose);
};

}  // namespace warpglass::views
