#include "core/debug/watch.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <utility>
#include "core/syntax/literals.h"
#include "core/syntax/parser.h"

namespace warpglass::debug {
namespace {

using syntax::Node;
using syntax::NodeKind;
using Number = long double;

[[noreturn]] void refuse_watch(Message message) {
    refuse(Code::usage, {}, std::move(message));
}

bool is_whole(Number number) {
    return std::fabs(number) < 0x1p63L && number == std::floor(number);
}

int64_t whole(Number number) {
    if (!is_whole(number)) {
        refuse_watch(say("A whole number is needed here, and this is {0}.", static_cast<double>(number)));
    }
    return static_cast<int64_t>(number);
}

Number number_of(Bits bits, DType dtype) {
    if (is_float(dtype)) {
        return to_double(bits, dtype);
    }
    return dtype == DType::uint64 ? static_cast<Number>(bits)
                                  : static_cast<Number>(static_cast<int64_t>(bits));
}

Number shifted(Number value, Number count) {
    return std::floor(std::ldexp(static_cast<Number>(whole(value)),
                                 static_cast<int>(std::clamp<int64_t>(whole(count), -64, 64))));
}

const std::map<std::string, Number (*)(Number, Number)> binary_operations{
    {"+", [](Number a, Number b) { return a + b; }},
    {"-", [](Number a, Number b) { return a - b; }},
    {"*", [](Number a, Number b) { return a * b; }},
    {"/", [](Number a, Number b) { return a / b; }},
    {"//", [](Number a, Number b) { return std::floor(a / b); }},
    {"%", [](Number a, Number b) { return a - (std::floor(a / b) * b); }},
    {"**", [](Number a, Number b) { return std::pow(a, b); }},
    {"&", [](Number a, Number b) -> Number { return whole(a) & whole(b); }},
    {"|", [](Number a, Number b) -> Number { return whole(a) | whole(b); }},
    {"^", [](Number a, Number b) -> Number { return whole(a) ^ whole(b); }},
    {"<<", shifted},
    {">>", [](Number a, Number b) { return shifted(a, -b); }},
    {"==", [](Number a, Number b) -> Number { return a == b; }},
    {"!=", [](Number a, Number b) -> Number { return a != b; }},
    {"<", [](Number a, Number b) -> Number { return a < b; }},
    {"<=", [](Number a, Number b) -> Number { return a <= b; }},
    {">", [](Number a, Number b) -> Number { return a > b; }},
    {">=", [](Number a, Number b) -> Number { return a >= b; }},
};

const std::map<std::string, Number (*)(Number)> unary_operations{
    {"-", [](Number a) { return -a; }},
    {"+", [](Number a) { return a; }},
    {"~", [](Number a) -> Number { return ~whole(a); }},
    {"not", [](Number a) -> Number { return a == 0; }},
    {"abs", [](Number a) { return std::fabs(a); }},
    {"isnan", [](Number a) -> Number { return std::isnan(a); }},
    {"isinf", [](Number a) -> Number { return std::isinf(a); }},
};

[[noreturn]] void refuse_form() {
    refuse_watch(say(
        "A watch holds only variables, elements, numbers, Python's operators, `abs`, `isnan` and `isinf`."));
}

template <typename Table>
auto operation_in(const Table& table, const std::string& name) {
    const auto found = table.find(name);
    if (found == table.end()) {
        refuse_form();
    }
    return found->second;
}

std::vector<const Node*> indices_of(const Node& subscript) {
    return subscript[1].kind == NodeKind::tuple ? subscript[1].children : std::vector{&subscript[1]};
}

}  // namespace

struct Watch::Evaluation {
    const Watch& watch;
    const Snapshot& snapshot;
    int lane = 0;

    static Number present(const LiveValue& value, DType dtype, const std::string& name) {
        if (value.presence != Presence::written) {
            refuse_watch(say("`{0}` holds nothing here.", name));
        }
        return number_of(value.bits, dtype);
    }

    Number named(const std::string& name, int64_t slot) const {
        if (const std::optional<NamedValues> one = snapshot.ptx_register(name, lane)) {
            return present(one->values.front(), one->dtype, name);
        }
        for (const bool with_registers : {false, true}) {
            for (const NamedValues& one :
                 with_registers ? snapshot.values_of(lane) : snapshot.variables_of(lane)) {
                if (one.name == name && slot >= 0 && slot < std::ssize(one.values)) {
                    return present(one.values[slot], one.dtype, name);
                }
            }
        }
        const Setting& setting = snapshot.setting();
        for (const Var& scalar : setting.report->program.value().scalars) {
            if (scalar->name == name) {
                return number_of(setting.bound.scalars.at(name), scalar->dtype);
            }
        }
        for (const Parameter& parameter : setting.report->parameters) {
            if (const auto value =
                    parameter.name == name ? syntax::real_value(parameter.value) : std::nullopt) {
                return *value;
            }
        }
        if (setting.foreign != nullptr) {
            refuse_watch(say("The PTX has no register `%{0}`. Name one without its `%`, as in `r5`.", name));
        }
        refuse_watch(say(
            "No variable `{0}` is in scope here. Those of a `T.Parallel` are only within its instructions.",
            name));
    }

    Number element(const Node& node) const {
        const std::string& name = node[0].text;
        Shape coordinates;
        for (const Node* index : indices_of(node)) {
            coordinates.push_back(whole(value(*index)));
        }
        const int64_t block = snapshot.course().block;
        std::shared_ptr<const BufferView>& view = watch.views_[{name, block}];
        if (!view) {
            view = std::make_shared<BufferView>(
                view_buffer(*snapshot.setting().report, name, snapshot.setting().indices_of(block)));
        }
        if (view->entry.scope == Scope::local && coordinates.size() == 1) {
            return named(name, coordinates[0]);
        }
        const std::optional<int64_t> found =
            coordinates.size() == view->entry.shape.size() ? element_of(*view, coordinates) : std::nullopt;
        if (!found) {
            refuse_watch(say("This block has no such element of `{0}`.", name));
        }
        const LiveBuffer live = snapshot.buffer(view);
        return present(live.at(*found, snapshot.status(snapshot.warp).first_thread + lane), live.dtype, name);
    }

    Number chain(const Node& node) const {
        Number left = value(node[0]);
        for (size_t link = 1; link < node.children.size(); ++link) {
            const Number right = value(node[link][0]);
            if (operation_in(binary_operations, node[link].text)(std::exchange(left, right), right) == 0) {
                return 0;
            }
        }
        return 1;
    }

    Number value(const Node& node) const {
        const auto holds = [&](const Node* operand) { return value(*operand) != 0; };
        switch (node.kind) {
        case NodeKind::name:
            return named(node.text, 0);
        case NodeKind::integer:
            return syntax::unsigned_value(node.text).value_or(UINT64_MAX);
        case NodeKind::real:
            return syntax::real_value(node.text).value_or(INFINITY);
        case NodeKind::constant:
            return node.text == "True";
        case NodeKind::subscript:
            return element(node);
        case NodeKind::unary:
            return operation_in(unary_operations, node.text)(value(node[0]));
        case NodeKind::binary:
            return operation_in(binary_operations, node.text)(value(node[0]), value(node[1]));
        case NodeKind::logical:
            return node.text == "or" ? std::ranges::any_of(node.children, holds)
                                     : std::ranges::all_of(node.children, holds);
        case NodeKind::chain:
            return chain(node);
        default:
            if (node.kind != NodeKind::call || node.children.size() != 2) {
                refuse_form();
            }
            return operation_in(unary_operations, node[0].text)(value(node[1]));
        }
    }
};

Watch::Watch(const std::string& text) : tree_(syntax::parse_file("(" + text + "\n)\n")) {
    if (!tree_->errors.empty() || tree_->statements.size() != 1 ||
        tree_->statements.front()->kind != NodeKind::expression) {
        refuse_watch(say("`{0}` is not a Python expression.", text));
    }
    root_ = tree_->statements.front()->children.front();
}

long double Watch::value(const Snapshot& snapshot, int lane) const {
    return Evaluation{*this, snapshot, lane}.value(*root_);
}

std::string Watch::text(const Snapshot& snapshot, int lane) const {
    const Number number = value(snapshot, lane);
    return is_whole(number) ? std::to_string(whole(number))
                            : fmt::format("{:.7g}", static_cast<double>(number));
}

std::pair<std::string, Shape> Watch::element() const {
    Shape coordinates;
    for (const Node* index :
         root_->kind == NodeKind::subscript ? indices_of(*root_) : std::vector<const Node*>()) {
        coordinates.push_back(
            index->kind == NodeKind::integer ? syntax::integer_value(index->text).value_or(-1) : -1);
    }
    if (coordinates.empty() || (*root_)[0].kind != NodeKind::name ||
        std::ranges::count(coordinates, -1) > 0) {
        refuse_watch(say("Name an element by its buffer and whole numbers, as in `C[3, 5]`."));
    }
    return {(*root_)[0].text, coordinates};
}

}  // namespace warpglass::debug
