#include "core/inspect/buffer_export.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/inspect/buffer_facts.h"
#include "core/inspect/traced_operands.h"

namespace warpglass {
namespace {

using Json = nlohmann::ordered_json;

constexpr int text_rows = 32;
constexpr int text_width = 100;

Json access_json(const BufferView& view, const AccessView& access) {
    const AccessTrace& trace = access.trace;
    Json json = {{"line", trace.span.line},
                 {"kind", name_of(trace.kind)},
                 {"threads", access.threads},
                 {"bank_ways", access.bank_ways},
                 {"instructions", trace.instructions},
                 {"bits", access.widest_bits},
                 {"requests", trace.requests.size()},
                 {"contested_bytes", access.contested_bytes},
                 {"depends_on_data", trace.depends_on_data},
                 {"truncated", trace.truncated}};
    for (const std::vector<Field>& fields : access.fields) {
        Json& all = json["fields"].emplace_back(Json::array());
        for (const Field& field : fields) {
            all.push_back(Json::array({field.lowest_bit, field.bits, field.thread}));
        }
    }
    if (!view.in_shared_memory() && !trace.requests.empty()) {
        json["sector_efficiency"] = access.sectors.efficiency();
    }
    return json;
}

std::string cell_text(const PictureCell& cell) {
    if (cell.element == PictureCell::none) {
        return "";
    }
    const std::string key = cell.key == PictureCell::none ? "." : std::to_string(cell.key);
    if (cell.contested) {
        return key + "!";
    }
    return cell.copies > 1 ? key + "+" : key;
}

std::string painted(const std::string& text, Rgb colour) {
    const auto channels = [](Rgb rgb) {
        return fmt::format("{};{};{}", rgb >> 16, rgb >> 8 & 0xFFU, rgb & 0xFFU);
    };
    return fmt::format("\x1b[48;2;{};38;2;{}m{}\x1b[0m", channels(colour), channels(ink_on(colour)), text);
}

std::string grid_text(const Picture& picture, bool coloured) {
    const int rows = std::min(picture.rows, text_rows);
    size_t margin = 0;
    size_t width = 0;
    for (int row = 0; row < rows; ++row) {
        margin = std::max(margin, picture.row_labels[row].size());
        for (int column = 0; column < std::min(picture.columns, text_width / 3); ++column) {
            width = std::max(
                {width, cell_text(picture.at(row, column)).size(), picture.column_labels[column].size()});
        }
    }
    const int columns =
        std::min(picture.columns, text_width / static_cast<int>(std::max<size_t>(++width, 3)));
    std::string text(margin + 1, ' ');
    for (int column = 0; column < columns; ++column) {
        text += fmt::format("{:>{}}", picture.column_labels[column], width);
    }
    for (int row = 0; row < rows; ++row) {
        text += fmt::format("\n{:>{}} ", picture.row_labels[row], margin);
        for (int column = 0; column < columns; ++column) {
            const PictureCell& cell = picture.at(row, column);
            const std::string label = fmt::format("{:>{}}", cell_text(cell), width);
            text += coloured && cell.key != PictureCell::none ? painted(label, colour_of(picture, cell.key))
                                                              : label;
        }
    }
    if (rows < picture.rows || columns < picture.columns) {
        text += "\n" + render(say("The first {0} of {1} cells are shown. Use --svg, --csv or --json for all.",
                                  shape_text({rows, columns}), shape_text({picture.rows, picture.columns})));
    }
    return text + "\n";
}

std::string key_text(const BufferView& view, const Picture& picture) {
    const Message key = colouring_label(view, picture.options.colouring);
    const size_t access = picture.options.access;
    std::string text = render(access < view.accesses.size() && picture.options.colouring != Colouring::bank
                                  ? say("Each element's {0} ({1}).", key, access_label(view.accesses[access]))
                                  : say("Each element's {0}.", key));
    const auto any = [&](auto test) { return std::any_of(picture.cells.begin(), picture.cells.end(), test); };
    if (any([](const PictureCell& cell) { return cell.copies > 1; })) {
        text += " " + render(say("+ marks one that has more threads."));
    }
    if (any([](const PictureCell& cell) { return cell.contested; })) {
        text += " " + render(say("! marks a byte with two writers."));
    }
    return text + "\n";
}

}  // namespace

nlohmann::ordered_json to_json(const BufferView& view) {
    Json json = {{"buffer", view.entry.name},
                 {"scope", name_of(view.entry.scope)},
                 {"dtype", name_of(view.entry.dtype)},
                 {"shape", view.window.extents},
                 {"element_bits", view.element_bits}};
    for (const ValueSource& source : view.sources) {
        json["sources"].push_back(source.tensor
                                      ? Json{{"tensor", source.tensor->name},
                                             {"element", element_of(source).first},
                                             {"lowest_bit", source.bit % storage_bits(source.tensor->dtype)},
                                             {"bits", source.bits},
                                             {"computed", source.is_computed}}
                                      : Json());
    }
    if (!view.register_names.empty()) {
        json["registers"] = view.register_names;
    }
    if (view.is_traced && view.entry.role != BufferRole::declared) {
        json["origin"] = view.window.first;
    }
    if (view.in_tensor_memory()) {
        Json& cells = json["cells"] = Json::array();
        for (const std::vector<Owner>& owners : view.owners) {
            const RegisterBits place = register_of(view, owners.front().slot);
            cells.push_back(Json::array({owners.front().thread, place.index, place.first_bit}));
        }
        return json;
    }
    if (view.in_registers()) {
        Json& all = json["owners"] = Json::array();
        for (const std::vector<Owner>& owners : view.owners) {
            Json& pairs = all.emplace_back(Json::array());
            for (const Owner& owner : owners) {
                pairs.push_back(Json::array({owner.thread, owner.slot}));
            }
        }
        if (view.group_size > 0) {
            json["group_size"] = view.group_size;
        }
        return json;
    }
    if (view.in_shared_memory()) {
        json["stages"] = view.stages;
        json["swizzle_bytes"] = view.swizzle_bytes;
    } else {
        json["origin"] = view.window.first;
        json["tensor_shape"] = view.entry.shape;
    }
    json["bit_offsets"] = view.bit_offsets;
    Json& accesses = json["accesses"] = Json::array();
    for (const AccessView& access : view.accesses) {
        accesses.push_back(access_json(view, access));
    }
    return json;
}

std::string to_text(const BufferView& view, const PictureOptions& options, bool coloured) {
    std::string text = fmt::format("{} ({}): {}\n", view.entry.name, render(scope_label(view.entry)),
                                   render(describe(view)));
    for (size_t index = 0; index < view.accesses.size(); ++index) {
        const AccessView& access = view.accesses[index];
        text += fmt::format("  [{}] {:<15} {}: {}\n", index, render(access_label(access)),
                            join(access.trace.instructions), render(describe(view, access)));
    }
    if (view.sources.size() == 1) {
        for (const Message& fact : element_facts(view, 0, options.access)) {
            text += "  " + render(fact) + '\n';
        }
    }
    const Picture picture = picture_of(view, options);
    return picture.cells.empty() ? text
                                 : text + "\n" + key_text(view, picture) + grid_text(picture, coloured);
}

// It holds only numbers and our own words, so a spreadsheet finds no formula in it.
std::string to_csv(const BufferView& view) {
    std::string text;
    for (size_t axis = 0; axis < view.window.extents.size(); ++axis) {
        text += fmt::format("axis{},", axis);
    }
    text += view.in_tensor_memory() ? "lane,column,first_bit\n"
            : view.in_registers()   ? "thread,warp,lane,slot,register,first_bit\n"
                                    : fmt::format("bit_offset,{},line,kind,thread\n",
                                                view.in_shared_memory() ? "bank" : "sector");
    for (int64_t element = 0; element < view.size(); ++element) {
        std::string row;
        for (const int64_t coordinate : coordinates_of(view, element)) {
            row += fmt::format("{},", coordinate);
        }
        if (view.in_registers()) {
            for (const auto& [thread, slot] : view.owners[element]) {
                const RegisterBits place = register_of(view, slot);
                text += view.in_tensor_memory()
                            ? fmt::format("{}{},{},{}\n", row, thread, place.index, place.first_bit)
                            : fmt::format("{}{},{},{},{},{},{}\n", row, thread, thread / warp_size,
                                          thread % warp_size, slot, place.index, place.first_bit);
            }
            continue;
        }
        const int64_t bit = view.bit_offsets[element];
        row +=
            fmt::format("{},{},", bit,
                        view.in_shared_memory() ? bank_of(view.base_byte + bit / 8) : bit / 8 / sector_bytes);
        const size_t size_before = text.size();
        for (const AccessView& access : view.accesses) {
            for (const int thread : access.threads[element]) {
                text += fmt::format("{}{},{},{}\n", row, access.trace.span.line, name_of(access.trace.kind),
                                    thread);
            }
        }
        text += text.size() == size_before ? row + ",,\n" : "";
    }
    return text;
}

}  // namespace warpglass
