#include "core/device/service/library.h"

#include <dlfcn.h>
#include <link.h>

#include "core/support/diagnostic.h"

namespace warpglass {

std::optional<Library> Library::open(const std::vector<std::string>& candidates) {
    for (const std::string& candidate : candidates) {
        Library library;
        library.handle_ = dlopen(candidate.c_str(), RTLD_LAZY | RTLD_LOCAL);
        if (library.handle_ != nullptr) {
            link_map* map = nullptr;
            const bool located = dlinfo(library.handle_, RTLD_DI_LINKMAP, static_cast<void*>(&map)) == 0;
            library.path_ = located ? map->l_name : candidate;
            return library;
        }
    }
    return std::nullopt;
}

void* Library::find(const char* symbol) const {
    return dlsym(handle_, symbol);
}

Library::Symbol Library::operator[](const char* symbol) const {
    void* address = find(symbol);
    if (address == nullptr) {
        refuse(Code::missing_tool, {},
               say("{0} lacks `{1}`. Update it to CUDA 12 or later.", path_, std::string_view(symbol)));
    }
    return {address};
}

}  // namespace warpglass
