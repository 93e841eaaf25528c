// The user's names as C identifiers: safe, and unique among those in scope.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "core/emit/prelude.h"

namespace warpglass::emit {

class Names {
public:
    explicit Names(const Prelude& prelude) : prelude_(prelude) {}

    // `owner` is a variable or a buffer, or null for a temporary. Binding it again hides its earlier name.
    std::string bind(const void* owner, std::string_view wanted);

    // Keeps the name for something outside the kernel.
    void reserve(const std::string& name) { taken_.insert(name); }

    // Null if the owner is not in scope.
    const std::string* find(const void* owner);
    bool was_used(const void* owner) const { return used_.contains(owner); }

    size_t mark() const { return bindings_.size(); }
    void release_to(size_t mark);

private:
    struct Binding {
        const void* owner;
        std::string stem;
        std::string name;
        int earlier_number;
    };

    const Prelude& prelude_;
    std::vector<Binding> bindings_;
    std::unordered_map<const void*, std::vector<size_t>> by_owner_;
    std::unordered_map<std::string, int> last_numbers_;  // by stem
    std::unordered_set<std::string> taken_;
    std::unordered_set<const void*> used_;
};

}  // namespace warpglass::emit
