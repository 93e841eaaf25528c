// A JSON array of converted items. It is apart from json.h, which only declares the JSON types.
#pragma once

#include <nlohmann/json.hpp>

#include "core/driver/json.h"

namespace warpglass {

template <typename Items, typename Convert>
Json list_of(const Items& items, const Convert& convert) {
    Json list = Json::array();
    for (const auto& item : items) {
        list.push_back(convert(item));
    }
    return list;
}

}  // namespace warpglass
