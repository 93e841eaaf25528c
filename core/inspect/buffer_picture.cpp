#include "core/inspect/buffer_picture.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <tuple>

namespace warpglass {
namespace {

// Okabe and Ito's hues, which readers with any common colour blindness can tell apart.
constexpr std::array<Rgb, 8> hues = {0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7,
                                     0x56B4E9, 0xD55E00, 0xE3D435, 0x7F8794};
constexpr int hue_count = hues.size();
constexpr double warp_legend_shade = 0.2;

Rgb lighten(Rgb colour, double amount) {
    Rgb result = 0;
    for (const int shift : {16, 8, 0}) {
        const double channel = colour >> shift & 0xFFU;
        result |= static_cast<Rgb>(std::lround(channel + (255 - channel) * amount)) << shift;
    }
    return result;
}

void make_grid(Picture& picture, int64_t rows, int64_t columns) {
    picture.rows = static_cast<int>(rows);
    picture.columns = static_cast<int>(columns);
    picture.cells.resize(rows * columns);
    picture.row_labels.resize(rows);
    picture.column_labels.resize(columns);
}

// A power of two that makes a run of cells somewhat wider than it is tall.
int64_t wrap_width(int64_t count) {
    return static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(std::ceil(std::sqrt(count)))));
}

void arrange_line(Picture& picture, const BufferView& view) {
    const int64_t columns = std::min(view.size(), std::max<int64_t>(16, wrap_width(view.size())));
    make_grid(picture, ceil_div(view.size(), columns), columns);
    const int64_t first = view.window.first.empty() ? 0 : view.window.first.front();
    for (int element = 0; element < view.size(); ++element) {
        picture.cells[element].element = element;
    }
    for (int row = 0; row < picture.rows; ++row) {
        picture.row_labels[row] = std::to_string(first + row * columns);
    }
    for (int column = 0; column < columns; ++column) {
        picture.column_labels[column] = "+" + std::to_string(column);
    }
}

void arrange_tile(Picture& picture, const BufferView& view) {
    const Shape& extents = view.window.extents;
    const int64_t columns = extents.back();
    const int64_t slice_rows = extents[extents.size() - 2];
    const int64_t lines = view.size() / columns;
    const int64_t gap = slice_rows > 1 ? 1 : 0;
    make_grid(picture, lines + (lines / slice_rows - 1) * gap, columns);
    for (int64_t line = 0; line < lines; ++line) {
        const int64_t row = line + line / slice_rows * gap;
        const Shape coordinates = coordinates_of(view, line * columns);
        for (size_t axis = 0; axis + 1 < coordinates.size(); ++axis) {
            picture.row_labels[row] += (axis == 0 ? "" : ",") + std::to_string(coordinates[axis]);
        }
        for (int64_t column = 0; column < columns; ++column) {
            picture.cells[row * columns + column].element = static_cast<int>(line * columns + column);
        }
    }
    for (int64_t column = 0; column < columns; ++column) {
        picture.column_labels[column] = view.group_size > 0
                                            ? "k" + std::to_string(column * view.group_size) + ":" +
                                                  std::to_string((column + 1) * view.group_size)
                                            : std::to_string(view.window.first.back() + column);
    }
}

void arrange_registers(Picture& picture, const BufferView& view) {
    int first = max_block_threads;
    int last = 0;
    for (const std::vector<Owner>& owners : view.owners) {
        for (const Owner& owner : owners) {
            first = std::min(first, owner.thread);
            last = std::max(last, owner.thread);
        }
    }
    make_grid(picture, std::max(0, last - first + 1), view.slot_count);
    picture.group_columns = std::max(1, 32 / view.element_bits);
    for (int element = 0; element < view.size(); ++element) {
        for (const Owner& owner : view.owners[element]) {
            picture.cells[static_cast<size_t>(owner.thread - first) * view.slot_count + owner.slot] = {
                .element = element, .thread = owner.thread};
        }
    }
    for (int row = 0; row < picture.rows; ++row) {
        picture.row_labels[row] = key_label(picture, Colouring::thread, first + row);
    }
    for (int slot = 0; slot < view.slot_count; slot += picture.group_columns) {
        const int index = register_of(view, slot).index;
        picture.column_labels[slot] = view.register_names.empty()
                                          ? key_label(picture, Colouring::register_index, index)
                                          : view.register_names.at(index);
    }
}

// The widest part that no field of the access cuts.
int part_bits(const BufferView& view, const PictureOptions& options) {
    int bits = view.element_bits;
    if (options.arrangement == Arrangement::bytes && options.access < view.accesses.size()) {
        for (const std::vector<Field>& fields : view.accesses[options.access].fields) {
            for (const Field& field : fields) {
                bits = std::gcd(bits, std::gcd(field.lowest_bit, field.bits));
            }
        }
    }
    return bits;
}

// Only the lines of memory that hold an element get a row.
void arrange_memory(Picture& picture, const BufferView& view) {
    const bool by_banks = picture.options.arrangement == Arrangement::banks;
    const int64_t base_bit = by_banks ? view.base_byte % bank_line_bytes * 8 : 0;
    // Few enough to a row that the parts of a byte can be told apart.
    const int part = part_bits(view, picture.options);
    const int parts = view.element_bits / part;
    const int64_t most_columns = part < 8 || parts > 1 ? std::max(32, parts) : view.size();
    const int64_t columns =
        by_banks
            ? bank_line_bytes * 8 / view.element_bits
            : std::max<int64_t>(std::max(16, parts), std::min(most_columns, wrap_width(view.size() * parts)));
    const int64_t line_bits = columns * part;
    std::vector<int64_t> lines;
    for (const int64_t offset : view.bit_offsets) {
        if (lines.empty() || lines.back() != (base_bit + offset) / line_bits) {
            lines.push_back((base_bit + offset) / line_bits);
        }
    }
    std::sort(lines.begin(), lines.end());
    lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
    make_grid(picture, std::ssize(lines), columns);
    for (int element = 0; element < view.size(); ++element) {
        const int64_t bit = base_bit + view.bit_offsets[element];
        const int64_t row = std::lower_bound(lines.begin(), lines.end(), bit / line_bits) - lines.begin();
        for (int at = 0; at < parts; ++at) {
            picture.cells[(row * columns) + (bit % line_bits / part) + at] = {
                .element = element, .bit = static_cast<int8_t>(parts > 1 ? at * part : PictureCell::none)};
        }
    }
    for (int row = 0; row < picture.rows; ++row) {
        picture.row_labels[row] = std::to_string((lines[row] * line_bits - base_bit) / 8);
    }
    const bool counts_banks = by_banks && view.in_shared_memory();
    const int group_bytes = by_banks ? sector_bytes : 1;
    picture.group_columns =
        std::max(parts, (counts_banks ? bank_bytes : group_bytes) * 8 / view.element_bits);
    for (int column = 0; column < columns; column += picture.group_columns) {
        const int byte = column * part / 8;
        picture.column_labels[column] =
            counts_banks ? std::to_string(bank_of(byte)) : "+" + std::to_string(byte);
    }
}

int key_of_thread(Colouring colouring, int thread) {
    if (thread == PictureCell::none || colouring == Colouring::thread) {
        return thread;
    }
    return colouring == Colouring::warp ? thread / warp_size : thread % warp_size;
}

int key_of(const BufferView& view, Colouring colouring, const PictureCell& cell) {
    if (colouring == Colouring::bank) {
        return bank_of(view.base_byte + view.bit_offsets[cell.element] / 8);
    }
    if (colouring == Colouring::register_index && cell.thread != PictureCell::none) {
        return register_of(view, view.owners[cell.element].front().slot).index;
    }
    return key_of_thread(colouring, cell.thread);
}

std::vector<bool> engine_elements(const BufferView& view, const AccessView* access) {
    const bool by_async_unit = access != nullptr && access->trace.agent != Agent::threads;
    std::vector<bool> touched(view.size(),
                              by_async_unit && view.in_shared_memory() && access->trace.boxes.empty());
    for (size_t box = 0; by_async_unit && box < access->trace.boxes.size(); ++box) {
        for (const int64_t element : elements_in(view, access->trace.boxes[box])) {
            touched[element] = true;
        }
    }
    return touched;
}

// Gives the cell its field's threads, and returns the field's place in the order of use.
int take_field(PictureCell& cell, const std::vector<Field>& fields) {
    std::vector<int> met;
    int order = PictureCell::none;
    cell.copies = 0;
    cell.thread = PictureCell::none;
    for (const Field& field : fields) {
        if (field.holds(cell.bit) && cell.copies++ == 0) {
            cell.thread = field.thread;
            order = static_cast<int>(met.size());
        }
        if (std::ranges::count(met, field.lowest_bit) == 0) {
            met.push_back(field.lowest_bit);
        }
    }
    return order;
}

bool has_fields(const AccessView& access) {
    return !access.fields.empty();
}

void colour_cells(Picture& picture, const BufferView& view) {
    const PictureOptions& options = picture.options;
    const AccessView* const access =
        options.access < view.accesses.size() ? &view.accesses[options.access] : nullptr;
    const std::vector<bool> by_async_unit = engine_elements(view, access);
    std::vector<bool> used;
    for (PictureCell& cell : picture.cells) {
        if (cell.element == PictureCell::none) {
            continue;
        }
        if (view.in_registers()) {
            const std::vector<Owner>& owners = view.owners[cell.element];
            cell.copies = static_cast<int>(owners.size());
            cell.thread =
                cell.thread == PictureCell::none && !owners.empty() ? owners.front().thread : cell.thread;
        } else if (access != nullptr) {
            const std::vector<int>& threads = access->threads[cell.element];
            cell.copies = static_cast<int>(threads.size());
            cell.thread = threads.empty() ? PictureCell::none : threads.front();
            cell.contested =
                std::binary_search(access->contested_bytes.begin(), access->contested_bytes.end(),
                                   view.bit_offsets[cell.element] / 8);
            cell.by_async_unit = by_async_unit[cell.element];
        }
        const int order = cell.bit != PictureCell::none && access != nullptr
                              ? take_field(cell, access->fields[cell.element])
                              : PictureCell::none;
        cell.key = options.colouring == Colouring::order ? order : key_of(view, options.colouring, cell);
        if (cell.key != PictureCell::none) {
            used.resize(std::max<size_t>(used.size(), cell.key + 1));
            used[cell.key] = true;
        }
    }
    for (int key = 0; key < std::ssize(used); ++key) {
        if (used[key]) {
            picture.keys.push_back(key);
        }
    }
    // In the order of memory it matters most that neighbouring threads differ.
    const bool by_coordinates =
        options.arrangement == Arrangement::tile || options.arrangement == Arrangement::registers;
    picture.shades_warps = options.colouring == Colouring::thread && by_coordinates &&
                           !picture.keys.empty() &&
                           picture.keys.front() / warp_size != picture.keys.back() / warp_size;
}

}  // namespace

std::vector<Arrangement> arrangements_of(const BufferView& view) {
    if (view.in_registers()) {
        return {Arrangement::tile, Arrangement::registers};
    }
    return {Arrangement::tile, Arrangement::bytes, Arrangement::banks};
}

std::vector<Colouring> colourings_of(const BufferView& view) {
    if (view.in_tensor_memory()) {
        return {Colouring::thread, Colouring::warp, Colouring::register_index};
    }
    std::vector<Colouring> colourings = {Colouring::thread, Colouring::warp, Colouring::lane};
    if (view.in_registers()) {
        colourings.push_back(Colouring::register_index);
    } else if (view.in_shared_memory()) {
        colourings.push_back(Colouring::bank);
    }
    if (std::ranges::any_of(view.accesses, has_fields)) {
        colourings.push_back(Colouring::order);
    }
    return colourings;
}

PictureOptions default_picture(const BufferView& view) {
    PictureOptions options;
    if (view.in_registers()) {
        return options;
    }
    const auto interest = [](const AccessView& access) {
        return std::tuple(!access.contested_bytes.empty(), has_fields(access), !access.trace.requests.empty(),
                          access.bank_ways > 1, access.trace.kind == AccessKind::write);
    };
    const auto best = std::max_element(
        view.accesses.begin(), view.accesses.end(),
        [&](const auto& left, const auto& right) { return interest(left) < interest(right); });
    const bool has_threads = best != view.accesses.end() && !best->trace.requests.empty();
    options.access = has_threads ? best - view.accesses.begin() : 0;
    const bool is_split = has_threads && has_fields(*best);
    options.arrangement = view.element_bits < 8 || is_split ? Arrangement::bytes : Arrangement::tile;
    // The bytes of another compiler's variable have no shape.
    if (view.is_traced && view.in_shared_memory() && view.entry.buffer && !is_split) {
        options.arrangement = Arrangement::banks;
    }
    options.colouring = has_threads || !view.in_shared_memory() ? Colouring::thread : Colouring::bank;
    return options;
}

Picture picture_of(const BufferView& view, const PictureOptions& options) {
    Picture picture{.options = options, .of_tensor_memory = view.in_tensor_memory()};
    const auto keep_if_valid = [](auto& choice, const auto& valid) {
        choice = std::find(valid.begin(), valid.end(), choice) == valid.end() ? valid.front() : choice;
    };
    keep_if_valid(picture.options.arrangement, arrangements_of(view));
    keep_if_valid(picture.options.colouring, colourings_of(view));
    if (picture.options.colouring == Colouring::order) {
        picture.options.arrangement = Arrangement::bytes;
    }
    if (view.size() == 0) {
        return picture;
    }
    if (picture.options.arrangement == Arrangement::registers) {
        arrange_registers(picture, view);
    } else if (picture.options.arrangement != Arrangement::tile) {
        arrange_memory(picture, view);
    } else if (view.window.extents.size() < 2) {
        arrange_line(picture, view);
    } else {
        arrange_tile(picture, view);
    }
    colour_cells(picture, view);
    return picture;
}

void assign_thread(const Picture& picture, PictureCell& cell, int thread) {
    const Colouring colouring = picture.options.colouring;
    cell.thread = thread;
    cell.copies = 1;
    if (colouring <= Colouring::lane) {
        cell.key = key_of_thread(colouring, thread);
    }
}

Rgb colour_of(const Picture& picture, int key) {
    constexpr int shades = 4;
    constexpr double shade_step = 0.19;
    if (picture.shades_warps) {
        // The lanes of a matrix fragment form 8 rows of 4, so the shade climbs in both directions.
        const int quad = key % warp_size / 4;
        return lighten(hues[key / warp_size % hue_count], key % 4 * 0.11 + quad * 0.042);
    }
    if (picture.options.colouring == Colouring::bank) {
        // A hue for each 16-byte chunk, which is what a swizzle moves.
        return lighten(hues[key / shades % hue_count], key % shades * shade_step * 0.7);
    }
    return lighten(hues[key % hue_count], key / hue_count % shades * shade_step);
}

Rgb ink_on(Rgb colour) {
    const double brightness =
        0.299 * (colour >> 16 & 0xFFU) + 0.587 * (colour >> 8 & 0xFFU) + 0.114 * (colour & 0xFFU);
    return brightness > 140 ? 0x14171C : 0xFFFFFF;
}

std::string key_label(Colouring colouring, int key) {
    constexpr std::array prefixes = {"t", "w", "l", "r", "b", "#"};
    return prefixes[static_cast<size_t>(colouring)] + std::to_string(key);
}

std::string key_label(const Picture& picture, Colouring colouring, int key) {
    if (!picture.of_tensor_memory || colouring == Colouring::warp) {
        return key_label(colouring, key);
    }
    return colouring == Colouring::register_index ? "c" + std::to_string(key)
                                                  : key_label(Colouring::lane, key);
}

std::vector<LegendEntry> legend_of(const Picture& picture) {
    std::vector<LegendEntry> legend;
    for (const int key : picture.keys) {
        const int warp = key / warp_size;
        const LegendEntry entry =
            picture.shades_warps
                ? LegendEntry{key_label(Colouring::warp, warp),
                              lighten(hues[warp % hue_count], warp_legend_shade), warp * warp_size, warp_size}
                : LegendEntry{key_label(picture, picture.options.colouring, key), colour_of(picture, key),
                              key};
        if (std::none_of(legend.begin(), legend.end(),
                         [&](const auto& other) { return other.colour == entry.colour; })) {
            legend.push_back(entry);
        }
    }
    return legend;
}

Rgb paper_colour(const Picture& picture, const PictureCell& cell) {
    if (cell.key != PictureCell::none) {
        return colour_of(picture, cell.key);
    }
    if (cell.element == PictureCell::none) {
        return paper::background;
    }
    return cell.by_async_unit ? paper::async_unit : paper::untouched;
}

}  // namespace warpglass
