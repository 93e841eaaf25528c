// A shared library, opened at run time so that the build needs nothing of CUDA's. It is never closed.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace warpglass {

class Library {
public:
    // The first candidate that loads.
    static std::optional<Library> open(const std::vector<std::string>& candidates);

    const std::string& path() const { return path_; }

    // Null if the library lacks it.
    void* find(const char* symbol) const;

    // Converts to the function pointer that it initialises.
    struct Symbol {
        void* address = nullptr;

        template <typename Function>
        operator Function*() const {  // NOLINT(google-explicit-constructor)
            return reinterpret_cast<Function*>(address);
        }
    };

    // Throws UserError if the library lacks it.
    Symbol operator[](const char* symbol) const;

private:
    void* handle_ = nullptr;
    std::string path_;
};

}  // namespace warpglass
