#include "core/eval/builtin.h"

#include <algorithm>
#include <array>

#include "core/eval/spelling.h"
#include "core/syntax/literals.h"

namespace warpglass::eval {
namespace {

// These change how TileLang does the work, never its result.
constexpr auto tuning_hints = std::to_array<std::string_view>(
    {"annotations", "batch", "coalesced_width", "disable_tma", "eviction_policy", "explicit", "group",
     "k_pack", "leader_scope_threads", "loop_layout", "order", "prefer_async", "prefer_instruction", "stage",
     "sync", "unroll_factor", "use_tma", "wg_wait"});

// TileLang acts on these keys of `annotations`, and they change what an operation does.
constexpr auto meaningful_annotations = std::to_array<std::string_view>(
    {"barrier", "cluster_mask", "dst_block", "emit_arrive", "gather4_col", "gather4_rows", "is_gather4",
     "is_scatter4", "memory_order", "nan_propagate", "seed", "sf_a_granularity_k", "sf_b_granularity_k",
     "sf_layout", "use_2cta"});

}  // namespace

Call::Call(Interpreter& interpreter, const Native& native, const Arguments& arguments)
    : in(interpreter), row(*native.row), self(native.self), span(interpreter.span) {
    read_signature();
    size_t position = 0;
    for (const Arguments* group : {&native.given, &arguments}) {
        for (const Argument& argument : *group) {
            place(argument, position);
        }
    }
    place_annotations();
    for (const Slot& wanted : slots_) {
        if (wanted.given == nullptr && !wanted.fallback) {
            fail(Code::evaluation, say("`{0}` needs the argument `{1}`. It takes ({2}).", row.name,
                                       wanted.name, row.signature));
        }
    }
}

void Call::read_signature() {
    std::string_view unread = row.signature == not_called ? "" : row.signature;
    bool after_star = false;
    while (!unread.empty()) {
        const std::string_view part = unread.substr(0, unread.find(", "));
        unread.remove_prefix(std::min(unread.size(), part.size() + 2));
        if (part.starts_with("**")) {
            takes_options_ = true;
        } else if (part.starts_with('*')) {
            takes_rest_ = part.size() > 1;
            after_star = true;
        } else {
            const size_t sign = part.find('=');
            slots_.push_back({part.substr(0, sign), sign == std::string_view::npos
                                                        ? std::nullopt
                                                        : std::optional(part.substr(sign + 1))});
            positional_ += after_star ? 0 : 1;
        }
    }
}

void Call::place(const Argument& argument, size_t& position) {
    if (argument.name.empty()) {
        if (position < positional_) {
            slots_[position++].given = &argument;
        } else if (takes_rest_) {
            rest.push_back(argument.value);
        } else {
            refuse(Code::evaluation, argument.span,
                   say("`{0}` is given too many arguments. It takes ({1}).", row.name, row.signature));
        }
        return;
    }
    const auto named = std::find_if(slots_.begin(), slots_.end(),
                                    [&](const Slot& each) { return each.name == argument.name; });
    if (named == slots_.end() && takes_options_) {
        options.push_back(argument);
    } else if (named == slots_.end()) {
        std::vector<std::string> names;
        for (const Slot& each : slots_) {
            names.emplace_back(each.name);
        }
        refuse_if_misspelt(in, Code::evaluation, argument.span, argument.name, names,
                           say("`{0}` has no argument `{1}`.", row.name, argument.name));
        refuse(Code::unsupported, argument.span,
               say("`{0}` has no argument `{1}`. It takes ({2}).", row.name, argument.name, row.signature));
    } else if (named->given != nullptr) {
        refuse(Code::evaluation, argument.span,
               say("`{0}` is given the argument `{1}` twice. Remove one.", row.name, argument.name));
    } else {
        named->given = &argument;
    }
}

// An annotation that means something stands for the argument of its name. The others are hints.
void Call::place_annotations() {
    const auto annotations = std::ranges::find(slots_, "annotations", &Slot::name);
    if (annotations == slots_.end() || annotations->given == nullptr || annotations->given->value.is_none()) {
        return;
    }
    const Argument& given = *annotations->given;
    const auto* entries = given.value.as<Dict>();
    if (entries == nullptr) {
        in.span = given.span;
        refuse_value(in, given.value, say("a dict"));
    }
    for (size_t index = 0; index < entries->keys.size(); ++index) {
        const std::string key = to_display(entries->keys[index]);
        if (std::ranges::count(meaningful_annotations, key) == 0) {
            continue;
        }
        const auto named = std::ranges::find(slots_, key, &Slot::name);
        if (named == slots_.end()) {
            refuse(Code::unsupported, given.span,
                   say("The annotation `{0}` of `{1}` is not supported. Leave it out.", key, row.name));
        }
        if (named->given == nullptr || equals(named->given->value, fallback_of(*named), span)) {
            named->given = &annotated_.emplace_back(Argument{key, entries->values[index], given.span});
        }
    }
    annotations->read = annotated_.size() == entries->keys.size();
}

Call::Slot& Call::slot(std::string_view name) {
    for (Slot& each : slots_) {
        if (each.name == name) {
            each.read = true;
            return each;
        }
    }
    throw InternalError("a builtin reads an argument that its signature lacks");
}

Value Call::fallback_of(const Slot& wanted) {
    const std::string_view spelling = wanted.fallback.value_or("None");
    if (spelling == "True" || spelling == "False") {
        return truth_value(spelling == "True");
    }
    if (spelling.starts_with('\'')) {
        return in.text(std::string(spelling.substr(1, spelling.size() - 2)));
    }
    const auto number = spelling == "None" ? std::nullopt : syntax::integer_value(spelling);
    return number ? whole(*number) : Value{};
}

Value Call::operator[](std::string_view name) {
    const Slot& found = slot(name);
    in.span = found.given != nullptr ? found.given->span : span;
    return found.given != nullptr ? found.given->value : fallback_of(found);
}

bool Call::has(std::string_view name) {
    const Slot& found = slot(name);
    return found.given != nullptr && !found.given->value.is_none();
}

std::optional<Span> Call::span_of(std::string_view name) const {
    for (const Slot& each : slots_) {
        if (each.name == name && each.given != nullptr) {
            return each.given->span;
        }
    }
    return std::nullopt;
}

Arguments Call::passed_on() const {
    Arguments arguments;
    for (const Value& value : rest) {
        arguments.push_back({"", value, span});
    }
    arguments.insert(arguments.end(), options.begin(), options.end());
    return arguments;
}

void Call::fail(Code code, Message message) const {
    refuse(code, span, std::move(message));
}

void Call::account_for_unread() {
    for (const Slot& each : slots_) {
        if (each.read || each.given == nullptr || equals(each.given->value, fallback_of(each), span)) {
            continue;
        }
        in.span = each.given->span;
        if (std::find(tuning_hints.begin(), tuning_hints.end(), each.name) == tuning_hints.end()) {
            in.fail(Code::unsupported,
                    say("The argument `{0}` of `{1}` is not supported. Leave it out.", each.name, row.name));
        }
        in.note_unused(say("The hint `{0}` is not used: the compiler makes this choice itself.", each.name));
    }
    in.span = span;
}

const Builtin* find_row(Builtins rows, std::string_view name) {
    for (const Builtin& row : rows) {
        if (row.name.size() == name.size() && row.name == name) {
            return &row;
        }
    }
    return nullptr;
}

Value value_of_row(Interpreter& in, const Builtin& row, const Value& self) {
    const Native native{&row, self};
    return row.signature == not_called ? call_native(in, native, {}) : in.make(native);
}

Value call_native(Interpreter& in, const Native& native, const Arguments& arguments) {
    constexpr int cost_of_a_call = 4;
    in.step(cost_of_a_call);
    Call call(in, native, arguments);
    const Value result = native.row->handler(call);
    call.account_for_unread();
    return result;
}

}  // namespace warpglass::eval
