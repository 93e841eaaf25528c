// Fixes that change a parameter or rewrite the user's text.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/support/diagnostic.h"

namespace warpglass {

std::string text_at(const std::string& text, Span span);

std::string with_edits(std::string text, std::vector<TextEdit> edits);

// Lines put before a statement, at its indentation. Nothing if it follows a semicolon.
std::optional<TextEdit> insert_before(const std::string& text, Span statement,
                                      const std::vector<std::string>& lines);

// One more keyword argument for the call that the statement ends with. It goes last, or after
// `earlier_argument` where a comment may be in the way.
TextEdit add_argument(const std::string& text, Span statement, Span earlier_argument,
                      const std::string& argument);

// `wanted`, with a number after it if the file already has that word.
std::string unused_name(const std::string& text, const std::string& wanted);

// Adds to the fix what gives a value another value. False if the value is computed, so that we cannot.
bool add_change(Fix& fix, const Origin& origin, const std::string& value);

// "Set block_K to 64", unless the value is computed.
std::vector<Fix> setting_fix(const Origin& origin, Message description, int64_t value);

// "`block_K`" where the value is a parameter's, else the description.
Message name_or(const Origin& origin, Message description);

Origin origin_at(const std::vector<Origin>& origins, size_t axis);

}  // namespace warpglass
