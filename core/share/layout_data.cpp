#include "core/share/layout_data.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "core/inspect/buffer_facts.h"
#include "core/share/packing.h"

namespace warpglass::share {
namespace {

using Json = nlohmann::json;
using Numbers = std::vector<int>;

constexpr int64_t most_elements = 1 << 18;  // of one buffer
constexpr size_t most_accesses = 8;
constexpr size_t most_buffers = 96;

// Gives each distinct key a number, and keeps the text made for it.
template <typename Key>
struct Dictionary {
    std::map<Key, int> numbers;
    std::vector<std::string> texts;

    template <typename Make>
    int number_of(const Key& key, const Make& make) {
        const auto [found, is_new] = numbers.try_emplace(key, static_cast<int>(texts.size()));
        if (is_new) {
            texts.push_back(make());
        }
        return found->second;
    }
};

// A sentence for each element, as a few patterns and the columns of numbers that fill their `#`s.
Json places_of(const BufferView& view, const Words& words) {
    constexpr size_t most_digits = 9;
    Dictionary<std::string> patterns;
    Numbers pattern_numbers;
    std::vector<Numbers> columns;
    for (int64_t element = 0; element < view.size(); ++element) {
        const std::string text = words.plain(place_of(view, element));
        std::string pattern;
        size_t column = 0;
        for (size_t at = 0; at < text.size();) {
            const size_t digits = std::min(text.find_first_not_of("0123456789", at), text.size()) - at;
            if (digits == 0 || digits > most_digits) {
                pattern += text.substr(at, std::max<size_t>(digits, 1));
            } else {
                if (column == columns.size()) {
                    columns.emplace_back(view.size());
                }
                columns[column++][element] = std::stoi(text.substr(at, digits));
                pattern += '#';
            }
            at += std::max<size_t>(digits, 1);
        }
        pattern_numbers.push_back(patterns.number_of(pattern, [&] { return pattern; }));
    }
    Json places{
        {"patterns", patterns.texts}, {"pattern", packed(pattern_numbers)}, {"columns", Json::array()}};
    for (const Numbers& column : columns) {
        places["columns"].push_back(packed(column));
    }
    return places;
}

// All that is said of an element but its place, which many elements share.
std::string holders_text(const BufferView& view, int64_t element, size_t access, const Words& words) {
    std::vector<std::string> lines;
    for (const Message& fact : element_facts(view, element, access)) {
        if (fact != place_of(view, element)) {
            lines.push_back(words.plain(fact));
        }
    }
    return join(lines, "\n");
}

std::string css_colour(Rgb colour) {
    return fmt::format("#{:06x}", colour);
}

// The script replaces the names with the theme's colours.
std::string colour_of(const Picture& picture, const PictureCell& cell) {
    if (cell.contested) {
        return css_colour(paper::contested);
    }
    if (cell.key != PictureCell::none) {
        return css_colour(warpglass::colour_of(picture, cell.key));
    }
    return cell.element == PictureCell::none ? "--surface" : cell.by_async_unit ? "--engine" : "--border";
}

Json picture_data(const BufferView& view, const PictureOptions& options, const Message& title,
                  const Words& words) {
    const Picture picture = picture_of(view, options);
    Dictionary<std::array<int, 4>> colours;
    Dictionary<std::pair<std::vector<int>, int64_t>> holders;
    Numbers elements;
    Numbers threads;
    Numbers colour_numbers;
    Numbers holder_numbers;
    for (const PictureCell& cell : picture.cells) {
        const bool is_padding = cell.element == PictureCell::none;
        elements.push_back(cell.element);
        threads.push_back(cell.thread);
        colour_numbers.push_back(colours.number_of({cell.key, is_padding, cell.by_async_unit, cell.contested},
                                                   [&] { return colour_of(picture, cell); }));
        const int64_t kind =
            view.group_size > 0 ? cell.element % view.window.extents.back() : int64_t{cell.contested};
        holder_numbers.push_back(
            is_padding ? 0 : holders.number_of({threads_of(view, cell.element, options.access), kind}, [&] {
                return holders_text(view, cell.element, options.access, words);
            }));
    }
    Json legend = Json::array();
    for (const LegendEntry& entry : legend_of(picture)) {
        legend.push_back({entry.label, css_colour(entry.colour)});
    }
    // A label for every row of a tall picture would outweigh the picture.
    const int row_step = static_cast<int>(ceil_div(std::max(picture.rows, 1), 256));
    const int column_step =
        static_cast<int>(round_up(ceil_div(std::max(picture.columns, 1), 256), picture.group_columns));
    const auto sampled = [](const std::vector<std::string>& labels, size_t step) {
        std::vector<std::string> kept;
        for (size_t index = 0; index < labels.size(); index += step) {
            kept.push_back(labels[index]);
        }
        return Json{{"step", step}, {"texts", join(kept, " ")}};
    };
    const bool has_access = options.access < view.accesses.size() && options.colouring != Colouring::bank;
    constexpr std::array arrangements{"tile", "registers", "bytes", "banks"};
    return {{"title", words.plain(title)},
            {"arrangement", arrangements.at(static_cast<size_t>(picture.options.arrangement))},
            {"note", has_access ? words.plain(describe(view, view.accesses[options.access])) : ""},
            {"line", has_access ? view.accesses[options.access].trace.span.line : 0},
            {"rows", picture.rows},
            {"columns", picture.columns},
            {"rowLabels", sampled(picture.row_labels, row_step)},
            {"columnLabels", sampled(picture.column_labels, column_step)},
            {"legend", legend},
            {"colours", colours.texts},
            {"holders", holders.texts},
            {"element", packed(elements)},
            {"thread", packed(threads)},
            {"colour", packed(colour_numbers)},
            {"holder", packed(holder_numbers)}};
}

using Titled = std::vector<std::pair<PictureOptions, Message>>;

void add_other_arrangements(Titled& wanted, Arrangement usual) {
    const std::array<std::pair<Arrangement, Message>, 3> arrangements{{{Arrangement::tile, say("Tile")},
                                                                       {Arrangement::bytes, say("Bytes")},
                                                                       {Arrangement::banks, say("Banks")}}};
    const Titled originals = wanted;
    for (const auto& [arrangement, name] : arrangements) {
        for (const auto& [options, title] : originals) {
            if (arrangement != usual && options.colouring != Colouring::bank) {
                wanted.emplace_back(PictureOptions{arrangement, options.colouring, options.access},
                                    say("{0}, {1}", title, name));
            }
        }
    }
}

// The panel's first picture comes first.
Json pictures_of(const BufferView& view, const PageOptions& page) {
    const PictureOptions usual = default_picture(view);
    Titled wanted;
    if (view.in_registers()) {
        wanted = {{usual, say("Tile")}, {{.arrangement = Arrangement::registers}, say("Registers")}};
    }
    for (size_t access = 0; access < view.accesses.size(); ++access) {
        if (access < most_accesses || access == usual.access) {
            wanted.emplace_back(PictureOptions{usual.arrangement, Colouring::thread, access},
                                access_label(view.accesses[access]));
        }
    }
    if (view.in_shared_memory()) {
        wanted.emplace_back(PictureOptions{usual.arrangement, Colouring::bank, usual.access}, say("Banks"));
    }
    std::ranges::stable_partition(wanted, [&](const auto& each) { return each.first == usual; });
    if (page.has_all_arrangements && !view.in_registers()) {
        add_other_arrangements(wanted, usual.arrangement);
    }
    Json pictures = Json::array();
    for (const auto& [options, title] : wanted) {
        page.progress.stop_if_cancelled();
        pictures.push_back(picture_data(view, options, title, {page.translate}));
    }
    return pictures;
}

Json buffer_data(const Report& report, const BufferEntry& entry, bool is_drawn, const PageOptions& page) {
    const Words words{page.translate};
    Json buffer{{"name", entry.name},
                {"scope", words.plain(scope_label(entry))},
                {"line", entry.span.line},
                {"pictures", Json::array()}};
    try {
        if (!is_drawn) {
            refuse(Code::limit, {}, say("A page draws only the first {0} buffers.", most_buffers));
        }
        const BufferView view = view_buffer(report, entry.name);
        Message summary = describe(view);
        if (view.size() > most_elements) {
            summary = say("{0}. A page draws at most {1} elements of a buffer.", summary, most_elements);
        } else if (view.size() > 0) {
            buffer.update({{"first", view.window.first},
                           {"extents", view.window.extents},
                           {"places", places_of(view, words)},
                           {"pictures", pictures_of(view, page)}});
        }
        buffer["summary"] = words.plain(view.accesses.size() > most_accesses
                                            ? say("{0}; the first {1} of its {2} accesses are drawn", summary,
                                                  most_accesses, view.accesses.size())
                                            : summary);
    } catch (const UserError& error) {
        buffer["summary"] = words.plain(error.diagnostic().message);
    }
    return buffer;
}

}  // namespace

std::string layout_data(const Report& report, const PageOptions& page) {
    const Progress& progress = page.progress;
    const std::vector<BufferEntry> entries = list_buffers(report);
    Json buffers = Json::array();
    for (const BufferEntry& entry : entries) {
        if (progress.advanced) {
            progress.advanced(say("Drawing `{0}`", entry.name),
                              static_cast<double>(buffers.size()) / static_cast<double>(entries.size()));
        }
        buffers.push_back(buffer_data(report, entry, buffers.size() < most_buffers, page));
    }
    std::string text;
    for (const char letter : buffers.dump(-1, ' ', true, Json::error_handler_t::replace)) {
        text += letter == '<' ? "\\u003c" : std::string(1, letter);
    }
    return text;
}

}  // namespace warpglass::share
