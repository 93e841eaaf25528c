#include <algorithm>
#include <list>
#include <mutex>
#include <string>

#include "core/syntax/parser.h"

namespace warpglass::syntax {

std::shared_ptr<const Tree> shared_tree(std::string_view text) {
    constexpr size_t most_text_bytes = size_t{2} << 20;  // a tree takes some thirty times its text
    constexpr size_t most_trees = 256;
    using Entry = std::pair<std::string, std::shared_ptr<const Tree>>;
    static std::mutex mutex;
    static std::list<Entry> latest_first;
    static size_t text_bytes = 0;

    std::unique_lock lock(mutex);
    if (const auto known = std::ranges::find(latest_first, text, &Entry::first);
        known != latest_first.end()) {
        latest_first.splice(latest_first.begin(), latest_first, known);
        return known->second;
    }
    lock.unlock();
    std::shared_ptr<const Tree> tree = parse_file(text);
    lock.lock();
    latest_first.emplace_front(text, tree);
    for (text_bytes += text.size(); text_bytes > most_text_bytes || latest_first.size() > most_trees;
         latest_first.pop_back()) {
        text_bytes -= latest_first.back().first.size();
    }
    return tree;
}

}  // namespace warpglass::syntax
