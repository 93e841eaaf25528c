// Copies as thread code: by TMA, by cp.async, or as a loop of the threads.
#pragma once

#include "core/lower/codegen/site.h"

namespace warpglass {

thread::Block lower_copy(const Site& site, const tile::Copy& copy);
thread::Block lower_async_copy(Site site, const tile::AsyncCopy& copy);
thread::Block lower_async_store(const Site& site, const tile::AsyncStore& store);
thread::Block lower_wait(const Site& site, const tile::WaitForStores& wait);
thread::Block lower_conversion(const Site& site, const tile::ConvertLayout& conversion);

}  // namespace warpglass
