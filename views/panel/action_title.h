// An action's title, for where it is shown outside a menu.
#pragma once

#include <QAction>
#include <QRegularExpression>

namespace warpglass::views {

// Without its mnemonic, which Chinese puts in brackets after the words.
inline QString plainTitle(const QAction* action) {
    static const QRegularExpression mnemonic(R"(\(&\w\)|&(.))");
    return action->text().replace(mnemonic, R"(\1)");
}

}  // namespace warpglass::views
