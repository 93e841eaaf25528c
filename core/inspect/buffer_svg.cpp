#include <fmt/core.h>

#include <algorithm>

#include "core/inspect/buffer_export.h"
#include "core/inspect/buffer_facts.h"

namespace warpglass {
namespace {

constexpr int margin = 16;
constexpr int character_width = 7;
constexpr int labelled_cells = 4096;  // a larger picture has small cells, with no labels
constexpr int legend_entry_width = 56;
constexpr int line_height = 18;

std::string escaped(std::string_view text) {
    std::string result;
    for (const char character : text) {
        if (character == '<' || character == '>' || character == '&' || character == '"') {
            result += fmt::format("&#{};", static_cast<int>(character));
        } else {
            result += static_cast<unsigned char>(character) < ' ' ? ' ' : character;
        }
    }
    return result;
}

std::string rectangle(int x, int y, int width, int height, Rgb fill) {
    return fmt::format(R"(<rect x="{}" y="{}" width="{}" height="{}" fill="#{:06x}"/>)"
                       "\n",
                       x, y, width, height, fill);
}

std::string label(int x, int y, std::string_view anchor, Rgb fill, std::string_view text) {
    return fmt::format(R"(<text x="{}" y="{}" text-anchor="{}" fill="#{:06x}">{}</text>)"
                       "\n",
                       x, y, anchor, fill, escaped(text));
}

struct Frame {
    int left = 0;
    int top = 0;
    int cell = 0;
    bool labelled = false;
};

std::string draw_axes(const Picture& picture, const Frame& frame) {
    const int every = frame.labelled ? 1 : 8;
    std::string svg;
    for (int row = 0; row < picture.rows; row += every) {
        svg += label(frame.left - 6, frame.top + row * frame.cell + frame.cell / 2 + 4, "end",
                     paper::faint_ink, picture.row_labels[row]);
    }
    for (int column = 0; column < picture.columns; column += std::max(every, picture.group_columns)) {
        svg += label(frame.left + column * frame.cell, frame.top - 6, "start", paper::faint_ink,
                     picture.column_labels[column]);
    }
    return svg;
}

std::string draw_cell(const Picture& picture, const Frame& frame, int row, int column) {
    const PictureCell& cell = picture.at(row, column);
    const int x = frame.left + column * frame.cell;
    const int y = frame.top + row * frame.cell;
    const bool ends_group = picture.group_columns > 1 && (column + 1) % picture.group_columns == 0;
    const int gap = frame.labelled ? 1 : 0;
    const int width = frame.cell - (ends_group ? 3 * gap : gap);
    const Rgb fill = paper_colour(picture, cell);
    std::string svg = rectangle(x, y, width, frame.cell - gap, fill);
    if (cell.contested) {
        svg += rectangle(x, y + frame.cell * 4 / 5, width, frame.cell / 5, paper::contested);
    }
    if (frame.labelled && cell.copies > 1) {
        svg += fmt::format(R"(<path d="M{} {}h-7l7 7z" fill="#{:06x}"/>)", x + width, y, ink_on(fill));
    }
    if (frame.labelled && cell.key != PictureCell::none) {
        svg += label(x + width / 2, y + frame.cell / 2 + 3, "middle", ink_on(fill), std::to_string(cell.key));
    }
    return svg;
}

}  // namespace

std::string to_svg(const BufferView& view, const PictureOptions& options) {
    const Picture picture = picture_of(view, options);
    std::vector<std::string> heading = {view.entry.name + ": " + render(describe(view))};
    if (options.access < view.accesses.size()) {
        const AccessView& access = view.accesses[options.access];
        heading.push_back(render(access_label(access)) + ", " + render(describe(view, access)));
    }
    Frame frame{.left = margin, .top = margin + (static_cast<int>(heading.size()) + 1) * line_height + 6};
    frame.labelled = picture.cells.size() <= labelled_cells;
    frame.cell = frame.labelled ? 28 : 6;
    for (const std::string& text : picture.row_labels) {
        frame.left = std::max(frame.left, margin + static_cast<int>(text.size() + 1) * character_width);
    }
    int width = frame.left + picture.columns * frame.cell + margin;
    std::string body;
    for (int line = 0; line < std::ssize(heading); ++line) {
        body += label(margin, margin + 10 + line * line_height, "start", paper::ink, heading[line]);
        width = std::max(width, 2 * margin + static_cast<int>(heading[line].size()) * character_width);
    }
    body += draw_axes(picture, frame);
    for (int row = 0; row < picture.rows; ++row) {
        for (int column = 0; column < picture.columns; ++column) {
            body += picture.at(row, column).element == PictureCell::none
                        ? ""
                        : draw_cell(picture, frame, row, column);
        }
    }
    int x = margin;
    int y = frame.top + picture.rows * frame.cell + margin;
    for (const LegendEntry& entry : legend_of(picture)) {
        if (x + legend_entry_width > width) {
            x = margin;
            y += line_height;
        }
        body +=
            rectangle(x, y, 11, 11, entry.colour) + label(x + 15, y + 10, "start", paper::ink, entry.label);
        x += legend_entry_width;
    }
    const int height = y + line_height + margin;
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
        R"(font-family="monospace" font-size="11" shape-rendering="crispEdges">)"
        "\n<title>{2}</title>\n{3}{4}</svg>\n",
        width, height, escaped(heading.front()), rectangle(0, 0, width, height, paper::background), body);
}

}  // namespace warpglass
