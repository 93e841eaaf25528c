#include "core/lessons/likely_edits.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/support/integers.h"

namespace warpglass::lessons {
namespace {

constexpr int most_edits = 350;

// A text as its whole numbers, and the texts before, between and after them.
struct Numbered {
    std::vector<std::string> texts;
    std::vector<int64_t> numbers;

    explicit Numbered(std::string_view text) {
        for (size_t at = text.find_first_of("0123456789"); at != std::string_view::npos;
             at = text.find_first_of("0123456789")) {
            texts.emplace_back(text.substr(0, at));
            const char* const end =
                std::from_chars(text.data() + at, text.data() + text.size(), numbers.emplace_back()).ptr;
            text.remove_prefix(end - text.data());
        }
        texts.emplace_back(text);
    }
};

// The likeliest first.
std::vector<int64_t> likely_values(int64_t old_value, int64_t new_value, size_t count) {
    std::vector<int64_t> values{old_value, new_value};
    for (const int64_t factor : {2, 3, 4, 6, 12, 8, 16}) {
        values.push_back(saturating_multiply(old_value, factor));
    }
    values.insert(values.end(),
                  {old_value / 2, old_value / 4, new_value / 2, saturating_multiply(new_value, 2),
                   saturating_add(new_value, 1), new_value - 1});
    std::vector<int64_t> distinct;
    for (const int64_t value : values) {
        if (distinct.size() < count && std::ranges::count(distinct, value) == 0) {
            distinct.push_back(value);
        }
    }
    return distinct;
}

std::vector<std::string> other_numbers(const Numbered& start, const Numbered& solution) {
    int changed = 0;
    for (size_t index = 0; index < start.numbers.size(); ++index) {
        changed += start.numbers[index] != solution.numbers[index] ? 1 : 0;
    }
    const auto each = static_cast<size_t>(std::pow(most_edits, 1.0 / std::max(changed, 1)));
    std::vector<std::string> edits{start.texts.front()};
    for (size_t index = 0; index < start.numbers.size(); ++index) {
        const int64_t old_value = start.numbers[index];
        const int64_t new_value = solution.numbers[index];
        std::vector<std::string> longer;
        for (const int64_t value : likely_values(old_value, new_value, old_value == new_value ? 1 : each)) {
            for (const std::string& edit : edits) {
                longer.push_back(edit + std::to_string(value) + start.texts[index + 1]);
            }
        }
        edits = std::move(longer);
    }
    return edits;
}

// Before each line that is indented as it is.
std::vector<std::string> other_places(const std::string& start, const std::string& solution) {
    const size_t same = std::ranges::mismatch(start, solution).in1 - start.begin();
    if (same == start.size() || start[same] != '#') {
        return {};
    }
    const size_t first = start.rfind('\n', same) + 1;
    const std::string indentation = start.substr(first, same - first);
    const std::string line = solution.substr(first, solution.find('\n', same) - first) + '\n';
    std::vector<std::string> edits;
    for (size_t at = start.find('\n' + indentation);
         at != std::string::npos && std::ssize(edits) < most_edits;
         at = start.find('\n' + indentation, at + 1)) {
        if (start[at + 1 + indentation.size()] != ' ') {
            edits.push_back(std::string(start).insert(at + 1, line));
        }
    }
    return edits;
}

}  // namespace

std::vector<std::string> likely_edits(const std::string& start, const std::string& solution) {
    const Numbered old_text(start);
    const Numbered new_text(solution);
    return old_text.texts == new_text.texts ? other_numbers(old_text, new_text)
                                            : other_places(start, solution);
}

}  // namespace warpglass::lessons
