// The drawings in resources/icons, in the theme's colours.
#pragma once

#include <QIcon>

#include "views/theme/theme.h"

namespace warpglass::views {

// `name` is the file's, without ".svg"; its `currentColor` becomes the token's. The icon follows the theme.
QIcon icon(const QString& name, Token token = Token::Muted);

}  // namespace warpglass::views
