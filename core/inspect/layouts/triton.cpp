// A linear layout gives, for each bit of a register, lane and warp number, or of an offset, the coordinates
// that it alone leads to: its basis. The coordinates of any other number are the XOR of its bits' bases.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>

#include "core/inspect/buffer_facts.h"
#include "core/inspect/layouts/digits.h"
#include "core/inspect/layouts/notations.h"
#include "core/inspect/layouts/tables.h"

namespace warpglass::layouts {
namespace {

using Bases = std::vector<Shape>;

// MLIR's and the C++ printer's names, and Gluon's.
const std::map<std::string, std::string> input_names{
    {"register", "register"}, {"lane", "lane"},          {"warp", "warp"},       {"block", "block"},
    {"offset", "offset"},     {"reg_bases", "register"}, {"lane_bases", "lane"}, {"warp_bases", "warp"},
    {"block_bases", "block"}, {"offset_bases", "offset"}};

// Extents are powers of two, so row-major positions XOR as coordinates do.
int64_t combined(const Shape& positions, int64_t number) {
    int64_t position = 0;
    for (size_t bit = 0; bit < positions.size(); ++bit) {
        position ^= ((number >> bit) & 1) != 0 ? positions[bit] : 0;
    }
    return position;
}

[[noreturn]] void refuse_linear() {
    refuse(Code::usage, {},
           say("This is not a linear layout: in Triton every extent is a power of two, with no padding, and "
               "each "
               "bit of an index moves an element by an XOR."));
}

// `table` has the element of each number, or -1.
Bases bases_of(const Shape& table, const Shape& shape) {
    if (!is_power_of_two(std::ssize(table)) || !is_power_of_two(element_count(shape))) {
        refuse_linear();
    }
    Shape positions;
    Bases bases;
    for (size_t number = 1; number < table.size(); number *= 2) {
        positions.push_back(std::max<int64_t>(table[number], 0));
        bases.push_back(unflatten(positions.back(), shape));
    }
    for (int64_t number = 0; number < std::ssize(table); ++number) {
        if (table[number] != combined(positions, number)) {
            refuse_linear();
        }
    }
    return bases;
}

std::string bases_text(const Bases& bases, size_t first, size_t end) {
    std::vector<std::string> texts;
    for (size_t bit = first; bit < std::min(end, bases.size()); ++bit) {
        texts.push_back("[" + numbers_text(bases[bit]) + "]");
    }
    return "[" + join(texts) + "]";
}

std::string distributed_text(const BufferView& view) {
    const int first = first_thread_of(view);
    Shape table;
    for (int64_t element = 0; element < view.size(); ++element) {
        for (const Owner& owner : view.owners[element]) {
            const size_t number = (static_cast<size_t>(owner.thread - first) * view.slot_count) + owner.slot;
            table.resize(std::max(table.size(), number + 1), -1);
            table[number] = element;
        }
    }
    const Bases bases = bases_of(table, view.window.extents);
    const size_t lane = std::countr_zero(static_cast<unsigned>(view.slot_count));
    const size_t warp = lane + std::countr_zero(unsigned{warp_size});
    return fmt::format("#ttg.linear<{{register = {}, lane = {}, warp = {}, block = []}}>",
                       bases_text(bases, 0, lane), bases_text(bases, lane, warp),
                       bases_text(bases, warp, bases.size()));
}

std::string shared_text(const BufferView& view) {
    Shape table(view.size(), -1);
    for (int64_t element = 0; element < view.size(); ++element) {
        const int64_t offset = view.bit_offsets[element] / view.element_bits;
        if (offset >= view.size()) {
            refuse_linear();
        }
        table[offset] = element;
    }
    const Bases bases = bases_of(table, view.window.extents);
    return fmt::format("#ttg.shared_linear<{{offset = {}, block = []}}, alignment = {}>",
                       bases_text(bases, 0, bases.size()),
                       std::max(chunk_bytes, view.swizzle_bytes * swizzle_rows));
}

[[noreturn]] void refuse_bases() {
    refuse(
        Code::usage, {},
        say("Write a Triton linear layout as lists of bases, each with a number for every axis: `register = "
            "[[0, 1], [8, 0]], lane = [[0, 2], ...], warp = []`."));
}

class LinearParser {
public:
    explicit LinearParser(std::string_view text) : tokens_(tokens_of(text)) {
        while (!peek().empty()) {
            read_part();
        }
    }

    std::map<std::string, Bases> inputs;
    Shape shape;  // if the text says it

private:
    const std::string& peek(size_t ahead = 0) const {
        return tokens_[std::min(next_ + ahead, tokens_.size() - 1)].text;
    }

    void read_part() {
        const auto input = input_names.find(peek());
        if (input != input_names.end() && peek(1) == "=" && peek(3) == "->") {  // lane=4 -> (1, 0)
            next_ += 4;
            inputs[input->second].push_back(numbers());
        } else if (input != input_names.end() && peek(1) == "=") {
            next_ += 2;
            Bases& bases = inputs[input->second];
            read_list([&] { bases.push_back(numbers()); });
        } else if (peek() == "shape" && peek(1) == "=") {
            next_ += 2;
            shape = numbers();
        } else if (peek() == "(" && peek(1) == "size") {  // dim0 (size 16)
            next_ += 2;
            shape.push_back(number());
        } else {
            ++next_;
        }
    }

    void read_list(const std::function<void()>& read_item) {
        if (peek() != "[" && peek() != "(") {
            refuse_bases();
        }
        for (++next_; peek() != "]" && peek() != ")"; next_ += size_t{peek() == ","}) {
            read_item();
        }
        ++next_;
    }

    int64_t number() {
        const std::optional<int64_t> value = tokens_[std::min(next_++, tokens_.size() - 1)].number;
        if (!value || *value < 0 || *value > most_elements) {
            refuse_bases();
        }
        return *value;
    }

    Shape numbers() {
        Shape all;
        read_list([&] { all.push_back(number()); });
        return all;
    }

    std::vector<Token> tokens_;
    size_t next_ = 0;
};

// The smallest that holds the bases.
Shape shape_around(const std::map<std::string, Bases>& inputs) {
    Shape shape;
    for (const auto& [name, bases] : inputs) {
        for (const Shape& basis : bases) {
            shape.resize(std::max(shape.size(), basis.size()), 1);
            for (size_t axis = 0; axis < basis.size(); ++axis) {
                const auto extent = std::bit_ceil(static_cast<uint64_t>(basis[axis]) + 1);
                shape[axis] = std::max(shape[axis], static_cast<int64_t>(extent));
            }
        }
    }
    return shape;
}

Shape positions_of(const Bases& bases, const Shape& shape) {
    Shape positions;
    for (const Shape& basis : bases) {
        if (basis.size() != shape.size()) {
            refuse_bases();
        }
        if (!std::ranges::equal(basis, shape, std::less())) {
            refuse(
                Code::usage, {},
                say("The basis [{0}] lies outside the tile of {1}.", numbers_text(basis), shape_text(shape)));
        }
        positions.push_back(position_of(basis, shape));
    }
    return positions;
}

int64_t numbers_of(const Shape& positions) {
    return element_count(Shape(positions.size(), 2));
}

}  // namespace

std::string triton_text(const BufferView& view) {
    return view.in_registers() ? distributed_text(view) : shared_text(view);
}

bool is_triton(std::string_view text) {
    const std::vector<Token> tokens = tokens_of(text);
    return std::ranges::adjacent_find(tokens, [](const Token& word, const Token& next) {
               return word.text == "ttg" || (input_names.contains(word.text) && next.text == "=");
           }) != tokens.end();
}

BufferView parse_triton(std::string_view text, const Reading& reading) {
    LinearParser parsed(text);
    const Shape shape = parsed.shape.empty() ? shape_around(parsed.inputs) : parsed.shape;
    if (shape.empty()) {
        refuse_bases();
    }
    check_shape(shape);
    if (!is_power_of_two(element_count(shape))) {
        refuse_linear();
    }
    const auto positions = [&](const char* input) { return positions_of(parsed.inputs[input], shape); };
    if (std::ranges::any_of(positions("block"), std::identity())) {
        refuse(Code::usage, {}, say("This layout spans several blocks. Only one block's layout is drawn."));
    }
    if (const Shape bits = positions("offset"); !bits.empty()) {
        check_shape({numbers_of(bits)});
        Shape offsets(element_count(shape), -1);
        for (int64_t offset = numbers_of(bits) - 1; offset >= 0; --offset) {
            offsets[combined(bits, offset)] = offset;
        }
        return memory_view(pasted_entry(shape, reading.dtype), offsets);
    }
    const Shape slots = positions("register");
    Shape threads = positions("lane");
    std::ranges::copy(positions("warp"), std::back_inserter(threads));
    return register_view(pasted_entry(shape, reading.dtype),
                         tabulate_owners(shape, numbers_of(threads), numbers_of(slots), [&](Owner owner) {
                             return combined(threads, owner.thread) ^ combined(slots, owner.slot);
                         }));
}

}  // namespace warpglass::layouts
