// What every page carries. Neither holds anything of the user's.
#pragma once

namespace warpglass::share {

extern const char* const page_style;
extern const char* const page_script;

}  // namespace warpglass::share
