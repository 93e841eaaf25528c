#include "core/atlas/questions.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <climits>

#include "core/atlas/search.h"
#include "core/support/diagnostic.h"

namespace warpglass::atlas {
namespace {

// A word in lower case, and the numbers that follow it.
struct Phrase {
    std::string word;
    std::vector<int> numbers;
};

struct Synonym {
    std::string_view word;
    std::string_view meaning;
};

constexpr auto synonyms = std::to_array<Synonym>({{"t", "thread"},
                                                  {"线程", "thread"},
                                                  {"通道", "lane"},
                                                  {"d", "c"},
                                                  {"e", "metadata"},
                                                  {"meta", "metadata"},
                                                  {"sfa", "scale_a"},
                                                  {"sfb", "scale_b"},
                                                  {"row", "address"}});

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool is_letter(char letter) {
    return std::isalpha(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

bool same_word(std::string_view name, std::string_view lower) {
    return std::ranges::equal(name, lower, [](char left, char right) { return std::tolower(left) == right; });
}

std::vector<Phrase> phrases_of(std::string_view text) {
    std::vector<Phrase> phrases(1);
    while (!text.empty()) {
        size_t length = 1;
        if (is_digit(text[0]) || (text.size() > 1 && text[0] == '-' && is_digit(text[1]))) {
            int number = INT_MAX;  // stays so if it does not fit
            length = std::from_chars(text.data(), text.data() + text.size(), number).ptr - text.data();
            phrases.back().numbers.push_back(number);
        } else if (is_letter(text[0])) {
            length = std::ranges::find_if_not(text, is_letter) - text.begin();
            std::string word(text.substr(0, length));
            std::ranges::transform(word, word.begin(), [](char each) { return std::tolower(each); });
            phrases.push_back({std::move(word), {}});
        } else if (const auto* known = std::ranges::find_if(
                       synonyms, [&](const Synonym& each) { return text.starts_with(each.word); });
                   known != synonyms.end()) {
            phrases.push_back({std::string(known->word), {}});
        }
        text.remove_prefix(length);
    }
    for (Phrase& phrase : phrases) {
        const auto* known = std::ranges::find(synonyms, phrase.word, &Synonym::word);
        phrase.word = known != synonyms.end() ? std::string(known->meaning) : phrase.word;
    }
    return phrases;
}

std::optional<size_t> sheet_named(const std::vector<Sheet>& sheets, std::string_view word) {
    const auto found =
        std::ranges::find_if(sheets, [&](const Sheet& sheet) { return same_word(sheet.name, word); });
    return found == sheets.end() ? std::nullopt : std::optional<size_t>(found - sheets.begin());
}

std::optional<int> number_after(const std::vector<Phrase>& phrases, std::string_view word) {
    const auto found = std::ranges::find_if(
        phrases, [&](const Phrase& phrase) { return phrase.word == word && phrase.numbers.size() == 1; });
    return found == phrases.end() ? std::nullopt : std::optional(found->numbers.front());
}

Question about_cell(const std::vector<Sheet>& sheets, std::optional<size_t> index, const Phrase& phrase) {
    if (!index) {
        std::vector<std::string> names;
        for (const Sheet& sheet : sheets) {
            names.push_back(sheet.name);
        }
        refuse(Code::usage, {},
               say("Name an operand of this instruction before the brackets: {0}.", join(names)));
    }
    const Sheet& sheet = sheets[*index];
    const Cell cell{phrase.numbers[0], phrase.numbers.size() > 1 ? phrase.numbers[1] : 0};
    if (cell.row < 0 || cell.row >= sheet.rows || cell.column < 0 || cell.column >= sheet.columns) {
        refuse(Code::usage, {},
               sheet.storage == Storage::address
                   ? say("The rows are numbered from 0 to {0}.", sheet.rows - 1)
                   : say("{0} is {1} × {2} over ({3}, {4}), so its last element is {5}.", sheet.name,
                         sheet.rows, sheet.columns, sheet.row_axis, sheet.column_axis,
                         cell_text(sheet, {sheet.rows - 1, sheet.columns - 1})));
    }
    return {index, cell};
}

int thread_of(const Instruction& row, std::optional<int> warp, int number) {
    const int threads = std::max(row.threads, warp_size);
    if (warp && (*warp < 0 || *warp >= threads / warp_size || number < 0 || number >= warp_size)) {
        refuse(Code::usage, {},
               say("Lanes are numbered from 0 to 31, and the warps of this instruction from 0 to {0}.",
                   (threads / warp_size) - 1));
    }
    if (number < 0 || number >= threads) {
        refuse(Code::usage, {},
               say("The threads of this instruction are numbered from 0 to {0}.", threads - 1));
    }
    return (warp.value_or(0) * warp_size) + number;
}

Answer who_holds(const Instruction& row, const Sheet& sheet, size_t index, Cell cell) {
    const std::string name = cell_text(sheet, cell);
    if (!sheet.is_held()) {
        return {
            say("No thread holds {0}: the tensor core reads it from shared memory, through a "
                "descriptor.",
                name)};
    }
    const Holding holder = holders_of(sheet, cell).front();
    const Message thread = thread_text(row, holder.thread);
    Answer result{.found = {{index, holder}}};
    if (sheet.storage == Storage::address) {
        result.headline = say("The address of row {0} (row {1} of matrix {2}) comes from {3}.", cell.row,
                              cell.row % 8, cell.row / 8, thread);
        return result;
    }
    result.headline = say("{0} is held by {1}, in {2}.", name, thread, place_text(sheet, holder.slot));
    if (row.metadata && (sheet.name == "A" || sheet.name == "metadata")) {
        const int first =
            (sheet.name == "A" ? cell.column / (row.group_size / 2) : cell.column) * row.group_size;
        const int last = first + row.group_size - 1;
        result.headline =
            sheet.name == "A"
                ? say("{0} It is kept from dense columns {1}–{2}.", result.headline, first, last)
                : say("{0} It describes dense columns {1}–{2}.", result.headline, first, last);
    }
    return result;
}

// The slots of one register are neighbours, but for the metadata of 16-bit values, which spans two rows.
std::string cells_text(const Sheet& sheet, std::span<const Holding> held) {
    const Cell run = run_of(sheet);
    const size_t length = std::min<size_t>(static_cast<size_t>(run.row) * run.column, held.size());
    std::vector<std::string> parts;
    for (size_t at = 0; at < held.size(); at += length > 2 ? length : 1) {
        const Cell first = held[at].cell;
        parts.push_back(
            length <= 2 ? cell_text(sheet, first)
            : run.row > 1
                ? fmt::format("{}[{}:{}, {}]", sheet.name, first.row, first.row + length, first.column)
                : fmt::format("{}[{}, {}:{}]", sheet.name, first.row, first.column, first.column + length));
    }
    return join(parts);
}

// Adds the thread's registers to the answer, and returns a few words on them.
Message add_share(Answer& result, const Sheet& sheet, size_t index, int thread) {
    if (!sheet.is_held()) {
        return say("none of {0}, which is in shared memory", sheet.name);
    }
    if (!is_read(sheet, thread)) {
        return sheet.storage == Storage::address ? say("no address that is used")
                                                 : say("no {0} that is read", sheet.name);
    }
    const std::vector<Holding> held = held_by(sheet, thread);
    for (const Holding& each : held) {
        result.found.push_back({index, each});
    }
    if (sheet.storage == Storage::address) {
        return say("the address of row {0}", held.front().cell.row);
    }
    const size_t per_register = std::max(1, 32 / sheet.slot_bits);
    for (size_t at = 0; at < held.size(); at += per_register) {
        const std::span part = std::span(held).subspan(at, std::min(per_register, held.size() - at));
        const int word = place_of(sheet, part[0].slot).index;
        result.lines.push_back(
            sheet.storage == Storage::tensor_memory
                ? say("column {0} of {1}: {2}", word, sheet.name, cells_text(sheet, part))
                : say("register {0} of {1}: {2}", word, sheet.name, cells_text(sheet, part)));
    }
    return say("{0} of {1}", held.size(), sheet.name);
}

}  // namespace

Question read_question(const Instruction& row, std::string_view text) {
    const std::vector<Sheet> sheets = sheets_of(row);
    const std::vector<Phrase> phrases = phrases_of(text);
    for (const Phrase& phrase : phrases) {
        const std::optional<size_t> sheet = sheet_named(sheets, phrase.word);
        if (phrase.numbers.size() == 2) {
            return about_cell(sheets, multiplies(row) ? sheet : sheets.size() - 1, phrase);
        }
        if (phrase.numbers.size() == 1 && sheet && sheets[*sheet].storage == Storage::address) {
            return about_cell(sheets, sheet, phrase);
        }
    }
    for (const std::string_view word : {"lane", "thread", ""}) {
        if (const std::optional<int> number = number_after(phrases, word)) {
            Question question{.thread = thread_of(row, number_after(phrases, "warp"), *number)};
            for (const Phrase& phrase : phrases) {
                const std::optional<size_t> sheet = sheet_named(sheets, phrase.word);
                question.sheet = sheet ? sheet : question.sheet;
            }
            return question;
        }
    }
    refuse(Code::usage, {},
           say("Ask \"who holds {0}?\" or \"what does lane 7 hold?\".", cell_text(sheets.back(), {5, 1})));
}

Answer answer(const Instruction& row, const Question& question) {
    const std::vector<Sheet> sheets = sheets_of(row);
    if (question.cell) {
        return who_holds(row, sheets.at(*question.sheet), *question.sheet, *question.cell);
    }
    Answer result;
    std::optional<Message> shares;
    for (size_t index = 0; index < sheets.size(); ++index) {
        if (question.sheet.value_or(index) == index) {
            const Message share = add_share(result, sheets[index], index, question.thread);
            shares = shares ? say("{0}; {1}", *shares, share) : share;
        }
    }
    result.headline = say("What {0} holds: {1}.", thread_text(row, question.thread), *shares);
    return result;
}

}  // namespace warpglass::atlas
