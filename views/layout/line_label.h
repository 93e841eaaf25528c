// One line of plain text that is cut short instead of widening its panel. Its tooltip has all of it.
#pragma once

#include <QLabel>

#include "views/theme/theme.h"

namespace warpglass::views {

class LineLabel : public QLabel {
public:
    explicit LineLabel(QWidget* parent = nullptr);

    void setLine(const QString& text, Token ink = Token::Muted);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Token ink_ = Token::Muted;
};

}  // namespace warpglass::views
