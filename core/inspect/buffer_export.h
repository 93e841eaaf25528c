// A buffer's view as JSON, text, CSV and images.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "core/inspect/buffer_picture.h"

namespace warpglass {

// The value of "layout".
nlohmann::ordered_json to_json(const BufferView& view);

// For a terminal: a summary, a table of the accesses, and the top left corner of the picture.
std::string to_text(const BufferView& view, const PictureOptions& options, bool coloured);

// A row for each owner of each element, or for each thread that touches it in each access.
std::string to_csv(const BufferView& view);

std::string to_svg(const BufferView& view, const PictureOptions& options);
std::string to_png(const BufferView& view, const PictureOptions& options);  // the file's bytes

}  // namespace warpglass
