// Reads a T.Fragment or a T.Layout by itself, with no kernel around it. Its lambdas are whole-number
// arithmetic on their parameters, which is worked out here for a whole tile at once.
#include <algorithm>
#include <charconv>
#include <map>

#include "core/inspect/layouts/notations.h"
#include "core/inspect/layouts/tables.h"
#include "core/syntax/parser.h"
#include "core/syntax/source.h"

namespace warpglass::layouts {
namespace {

using syntax::Node;
using syntax::NodeKind;

using Column = std::vector<int64_t>;  // a value for each point of a shape, in row-major order

int64_t positive(int64_t divisor) {
    if (divisor <= 0) {
        refuse(Code::usage, {}, say("This formula divides by {0}.", divisor));
    }
    return divisor;
}

int64_t two_to(int64_t power) {
    return int64_t{1} << std::clamp<int64_t>(power, 0, 62);
}

using Operator = int64_t (*)(int64_t, int64_t);
const std::map<std::string, Operator> operators{
    {"+", saturating_add},
    {"-", [](int64_t left, int64_t right) { return saturating_add(left, saturating_multiply(right, -1)); }},
    {"*", saturating_multiply},
    {"//", [](int64_t left, int64_t right) { return floor_div(left, positive(right)); }},
    {"%", [](int64_t left, int64_t right) { return floor_mod(left, positive(right)); }},
    {"^", [](int64_t left, int64_t right) { return left ^ right; }},
    {"&", [](int64_t left, int64_t right) { return left & right; }},
    {"|", [](int64_t left, int64_t right) { return left | right; }},
    {"<<", [](int64_t left, int64_t right) { return saturating_multiply(left, two_to(right)); }},
    {">>", [](int64_t left, int64_t right) { return floor_div(left, two_to(right)); }},
};

[[noreturn]] void refuse_form() {
    refuse(
        Code::usage, {},
        say("Write this as `T.Fragment((16, 8), forward_fn=lambda i, j: (thread, index))` or `T.Layout((16, "
            "64), lambda i, j: offset)`, with whole numbers and `+ - * // % ^ & | << >>`."));
}

int64_t literal_of(const Node& node) {
    const bool is_hex = node.text.starts_with("0x");
    const char* const end = node.text.data() + node.text.size();
    int64_t number = 0;
    const auto read = std::from_chars(node.text.data() + (is_hex ? 2 : 0), end, number, is_hex ? 16 : 10);
    if (node.kind != NodeKind::integer || read.ec != std::errc() || read.ptr != end) {
        refuse_form();
    }
    return number;
}

std::vector<const Node*> items_of(const Node& node) {
    return node.kind == NodeKind::tuple || node.kind == NodeKind::list ? node.children : std::vector{&node};
}

struct Bindings {
    size_t points = 1;
    std::map<std::string, Column> names;

    Column value(const Node& node) const {
        if (node.kind == NodeKind::name) {
            if (!names.contains(node.text)) {
                refuse(Code::usage, {},
                       say("`{0}` has no value here. Write its number in its place.", node.text));
            }
            return names.at(node.text);
        }
        if (node.kind != NodeKind::binary || !operators.contains(node.text)) {
            Column same(points, literal_of(node));
            return same;
        }
        Column left = value(node[0]);
        std::ranges::transform(left, value(node[1]), left.begin(), operators.at(node.text));
        return left;
    }

    // Several indices are the axes of a row-major array, each as long as it reaches.
    Column flat(const Node& node) const {
        Column sum(points);
        for (const Node* item : items_of(node)) {
            const Column indices = value(*item);
            const int64_t reach = saturating_add(std::ranges::max(indices), 1);
            std::ranges::transform(sum, indices, sum.begin(), [reach](int64_t outer, int64_t index) {
                return saturating_add(saturating_multiply(outer, reach), index);
            });
        }
        return sum;
    }
};

// The last axis of `points` is the replica, which a lambda may leave out.
Bindings bindings_of(const Node& lambda, const Shape& points) {
    if (lambda.kind != NodeKind::lambda) {
        refuse_form();
    }
    const std::vector<const Node*>& parameters = lambda[0].children;
    if (parameters.size() != points.size() && parameters.size() != points.size() - 1) {
        refuse(Code::usage, {},
               say("The shape has {0} axes, and the lambda takes {1} indices.", points.size() - 1,
                   parameters.size()));
    }
    Bindings bindings{.points = static_cast<size_t>(element_count(points))};
    for (size_t axis = 0; axis < parameters.size(); ++axis) {
        const int64_t pitch =
            element_count({points.begin() + static_cast<ptrdiff_t>(axis) + 1, points.end()});
        Column column;
        for (int64_t point = 0; point < element_count(points); ++point) {
            column.push_back(point / pitch % points[axis]);
        }
        bindings.names[parameters[axis]->text] = std::move(column);
    }
    return bindings;
}

using Arguments = std::map<std::string, const Node*>;

Arguments arguments_of(const Node& call) {
    const std::vector<std::string> names{"shape", "forward_fn", "forward_thread_fn", "replicate",
                                         "forward_index_fn"};
    Arguments arguments;
    for (size_t index = 1; index < call.children.size(); ++index) {
        const Node& given = call[index];
        const bool is_keyword = given.kind == NodeKind::keyword;
        if (is_keyword ? std::ranges::count(names, given.text) == 0 : index > names.size()) {
            refuse_form();
        }
        if (const Node& value = is_keyword ? given[0] : given; value.kind != NodeKind::constant) {
            arguments[is_keyword ? given.text : names[index - 1]] = &value;
        }
    }
    return arguments;
}

const Node& needed(const Arguments& arguments, const std::string& name) {
    if (!arguments.contains(name)) {
        refuse_form();
    }
    return *arguments.at(name);
}

Column flat_result(const Node& lambda, const Shape& points) {
    const Bindings bindings = bindings_of(lambda, points);
    return bindings.flat(lambda[1]);
}

// With no index given, a thread's elements are in row-major order.
std::pair<Column, Column> threads_and_slots(const Arguments& arguments, const Shape& points) {
    if (arguments.contains("forward_fn")) {
        const Node& lambda = needed(arguments, "forward_fn");
        const Bindings bindings = bindings_of(lambda, points);
        if (items_of(lambda[1]).size() != 2) {
            refuse_form();
        }
        return {bindings.value(lambda[1][0]), bindings.flat(lambda[1][1])};
    }
    const Column threads = flat_result(needed(arguments, "forward_thread_fn"), points);
    if (arguments.contains("forward_index_fn")) {
        return {threads, flat_result(needed(arguments, "forward_index_fn"), points)};
    }
    Column slots;
    std::map<int64_t, int64_t> taken;
    for (const int64_t thread : threads) {
        slots.push_back(taken[thread]++);
    }
    return {threads, slots};
}

BufferView fragment_view(const Arguments& arguments, const Shape& points, BufferEntry entry) {
    const auto [threads, slots] = threads_and_slots(arguments, points);
    const auto narrow = [](int64_t number) {
        return static_cast<int>(std::clamp<int64_t>(number, INT32_MIN, INT32_MAX));
    };
    std::vector<std::vector<Owner>> owners(element_count(entry.shape));
    for (size_t point = 0; point < threads.size(); ++point) {
        owners[point / points.back()].push_back({narrow(threads[point]), narrow(slots[point])});
    }
    return register_view(std::move(entry), std::move(owners));
}

const Node* layout_call(const syntax::Tree& tree) {
    const Node* found = nullptr;
    for (const Node* statement : tree.statements) {
        syntax::walk(*statement, [&](const Node& node) {
            if (found == nullptr && node.kind == NodeKind::call &&
                (node[0].text == "Fragment" || node[0].text == "Layout")) {
                found = &node;
            }
            return found == nullptr;
        });
    }
    return found;
}

}  // namespace

BufferView parse_tilelang(std::string_view text, const Reading& reading) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    const std::unique_ptr<syntax::Tree> tree = syntax::parse_file(decode_source(text).text + "\n");
    if (!tree->errors.empty()) {
        refuse(Code::usage, {}, tree->errors.front().message);
    }
    const Node* const call = layout_call(*tree);
    if (call == nullptr) {
        refuse_form();
    }
    const Arguments arguments = arguments_of(*call);
    Shape shape;
    for (const Node* extent : items_of(needed(arguments, "shape"))) {
        const bool is_of_buffer = extent->kind == NodeKind::attribute && !reading.tile.empty();  // a.shape
        std::ranges::copy(is_of_buffer ? reading.tile : Bindings().value(*extent), std::back_inserter(shape));
    }
    check_shape(shape);
    Shape points = shape;
    points.push_back(arguments.contains("replicate") ? literal_of(needed(arguments, "replicate")) : 1);
    check_shape({element_count(points)});
    BufferEntry entry = pasted_entry(shape, reading.dtype);
    return (*call)[0].text == "Fragment"
               ? fragment_view(arguments, points, std::move(entry))
               : memory_view(std::move(entry), flat_result(needed(arguments, "forward_fn"), points));
}

}  // namespace warpglass::layouts
