// Where a buffer lives, in the user's language.
#pragma once

#include <array>

#include "core/inspect/buffer_facts.h"
#include "views/session/text.h"

namespace warpglass::views {

// An operand that the compiler made is named by its role.
inline QString scopeText(const BufferEntry& entry) {
    const std::array words{say("global"), say("shared"),  say("fragment"),
                           say("local"),  say("barrier"), say("tensor memory")};
    static_assert(std::tuple_size_v<decltype(words)> == static_cast<size_t>(Scope::tensor_memory) + 1);
    return toText(entry.role == BufferRole::declared ? words.at(static_cast<size_t>(entry.scope))
                                                     : scope_label(entry));
}

}  // namespace warpglass::views
