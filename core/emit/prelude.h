// The types and small device functions that head an emitted file. Only those that it uses are printed.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/isa/target.h"

namespace warpglass::emit {

// In `text`, DEVICE stands for the qualifiers of an inlined device function. A definition may use those
// listed before it, and brings them with it.
struct Definition {
    std::string name;
    std::string text;
};

using Definitions = std::vector<Definition>;

// Each part of a file in cuda/ is the definition of that name.
void add_parts(Definitions& definitions, std::string_view file);

void add_integer_definitions(Definitions& definitions);
void add_float_definitions(Definitions& definitions, const Target& target);
void add_memory_definitions(Definitions& definitions);
void add_synchronisation_definitions(Definitions& definitions, const Target& target);

class Prelude {
public:
    explicit Prelude(const Target& target);

    // Marks a listed definition as used, and returns its name.
    std::string use(std::string_view name);

    // The same for one made to order, whose name must start with one of the reserved prefixes.
    template <typename MakeText>
    std::string use(const std::string& name, const MakeText& make_text) {
        if (!positions_.contains(name)) {
            add({name, make_text()});
        }
        return use(name);
    }

    bool reserves(const std::string& name) const;

    // Each definition is followed by an empty line, except among the one-line types.
    std::string text() const;

private:
    void add(Definition definition);
    void mark(size_t position);

    Definitions definitions_;
    std::vector<bool> used_;
    std::unordered_map<std::string, size_t> positions_;
};

}  // namespace warpglass::emit
