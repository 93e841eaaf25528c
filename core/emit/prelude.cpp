#include "core/emit/prelude.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "core/support/diagnostic.h"
#include "core/support/text_parts.h"

namespace warpglass::emit {
namespace {

constexpr std::array<std::string_view, 10> reserved_prefixes{
    "tcgen05_", "mma_",      "wgmma_",       "ldmatrix_",     "stmatrix_",
    "atomic_",  "cp_async_", "tensor_load_", "tensor_store_", "shuffle_"};

bool is_word_letter(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

// The identifiers outside strings and comments.
std::vector<std::string> words_of(std::string_view text) {
    std::vector<std::string> words;
    for (size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '"' || text.substr(at, 2) == "//") {
            at = std::min(text.find(text[at] == '"' ? '"' : '\n', at + 1), text.size());
        } else if (is_word_letter(text[at])) {
            if (at == 0 || !is_word_letter(text[at - 1])) {
                words.emplace_back();
            }
            words.back() += text[at];
        }
    }
    return words;
}

std::string with_qualifiers(std::string text) {
    constexpr std::string_view placeholder = "DEVICE";
    for (size_t at = text.find(placeholder); at != std::string::npos; at = text.find(placeholder, at)) {
        text.replace(at, placeholder.size(), "__device__ __forceinline__");
    }
    return text;
}

}  // namespace

void add_parts(Definitions& definitions, std::string_view file) {
    for (const auto& [name, text] : parts_of(file)) {
        definitions.push_back({std::string(name), std::string(text)});
    }
}

Prelude::Prelude(const Target& target) {
    Definitions listed;
    add_integer_definitions(listed);
    add_float_definitions(listed, target);
    add_memory_definitions(listed);
    add_synchronisation_definitions(listed, target);
    for (Definition& definition : listed) {
        add(std::move(definition));
    }
}

void Prelude::add(Definition definition) {
    positions_.emplace(definition.name, definitions_.size());
    definitions_.push_back(std::move(definition));
    used_.push_back(false);
}

std::string Prelude::use(std::string_view name) {
    std::string key(name);
    const auto found = positions_.find(key);
    ensure(found != positions_.end(), "the prelude defines each name that emitted code uses");
    mark(found->second);
    return key;
}

void Prelude::mark(size_t position) {
    if (used_[position]) {
        return;
    }
    used_[position] = true;
    for (const std::string& word : words_of(definitions_[position].text)) {
        const auto found = positions_.find(word);
        if (found != positions_.end() && found->second < position) {
            mark(found->second);
        }
    }
}

bool Prelude::reserves(const std::string& name) const {
    return positions_.contains(name) ||
           std::any_of(reserved_prefixes.begin(), reserved_prefixes.end(),
                       [&](std::string_view prefix) { return name.starts_with(prefix); });
}

std::string Prelude::text() const {
    std::string types;
    std::string functions;
    for (size_t position = 0; position < definitions_.size(); ++position) {
        if (!used_[position]) {
            continue;
        }
        const std::string& text = definitions_[position].text;
        if (text.find('\n') == std::string::npos) {
            types += text + "\n";
        } else {
            functions += with_qualifiers(text.substr(text.starts_with('\n') ? 1 : 0)) + "\n\n";
        }
    }
    return types + (types.empty() ? "" : "\n") + functions;
}

}  // namespace warpglass::emit
