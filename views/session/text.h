// The compiler's words and numbers as the IDE shows them.
#pragma once

#include <QString>

#include <cstdint>
#include <string_view>

#include "core/support/message.h"

namespace warpglass::views {

// In the user's language. The result is plain text that may hold anything the user wrote: show it with
// Qt::PlainText, or through toHtml.
QString toText(const Message& message);
QString toText(std::string_view utf8);

// Escapes plain text for a tooltip or a rich label, and sets what is in `backticks` in the code font.
QString toHtml(const QString& plain);

QString bytesText(int64_t bytes);     // "96 KiB"
QString secondsText(double seconds);  // "1.24 ms"

}  // namespace warpglass::views
