// A large button with a title and a few lines under it, for pages that offer a choice.
#pragma once

#include <QAbstractButton>

#include "views/theme/theme.h"

class QLabel;

namespace warpglass::views {

// Wrapped text that keeps its colour through changes of theme. `text` is plain, with `backticks`.
QLabel* makeLabel(const QString& text, const QFont& font, Token token);

class Card : public QAbstractButton {
public:
    Card(const QString& title, const QString& summary, const QIcon& picture = {});

    void addFooter(const QString& text, const QFont& font, Token token);

protected:
    void paintEvent(QPaintEvent* event) override;
};

}  // namespace warpglass::views
