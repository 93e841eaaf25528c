// The parts of Python's standard library that compute sizes and lists of configurations.
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "core/eval/python/evaluate.h"

namespace warpglass::eval {
namespace {

Value finite_result(Call& call, double result) {
    if (!std::isfinite(result) && std::isfinite(to_real(call.in, call["x"]))) {
        call.fail(Code::evaluation, say("`{0}` is not defined for {1}.", call.row.name, describe(call["x"])));
    }
    return real(result);
}

template <double (*Function)(double)>
Value math_function(Call& call) {
    return finite_result(call, Function(to_real(call.in, call["x"])));
}

template <double (*Function)(double)>
Value math_rounding(Call& call) {
    const Value value = call["x"].is_whole() ? call["x"] : math_function<Function>(call);
    return call_with(call.in, value_of_row(call.in, *find_row(python_functions(), "int")), {value});
}

Value math_log(Call& call) {
    const double logarithm = std::log(to_real(call.in, call["x"]));
    return finite_result(call,
                         call.has("base") ? logarithm / std::log(to_real(call.in, call["base"])) : logarithm);
}

Value math_product(Call& call) {
    Value product = call["start"];
    for (const Value& item : items_of(call.in, call["iterable"])) {
        product = binary_operator(call.in, "*", product, item);
    }
    return product;
}

template <bool Multiple>
Value math_common(Call& call) {
    int64_t result = Multiple ? 1 : 0;
    for (const Value& value : call.rest) {
        const int64_t next = std::abs(to_integer(call.in, value));
        const int64_t divisor = std::gcd(result, next);
        result = Multiple && divisor != 0
                     ? binary_operator(call.in, "*", whole(result / divisor), whole(next)).integer
                     : divisor;
    }
    return whole(result);
}

Value math_isqrt(Call& call) {
    const int64_t value = call.integer("x");
    const auto root = static_cast<int64_t>(math_function<std::sqrt>(call).real);
    return whole(saturating_multiply(root, root) > value ? root - 1 : root);
}

Value cartesian_product(Call& call) {
    std::vector<Values> axes;
    Shape shape;
    for (int64_t round = call.integer("repeat"); round > 0; --round) {
        call.in.step();
        for (const Value& source : call.rest) {
            axes.push_back(items_of(call.in, source));
            shape.push_back(static_cast<int64_t>(axes.back().size()));
            call.in.reserve_values(shape.back());
        }
    }
    Values rows;
    call.in.step(element_count(shape));
    for (int64_t position = 0; position < element_count(shape); ++position) {
        const Shape coordinates = unflatten(position, shape);
        Values row;
        for (size_t axis = 0; axis < axes.size(); ++axis) {
            row.push_back(axes[axis][static_cast<size_t>(coordinates[axis])]);
        }
        rows.push_back(call.in.tuple(std::move(row)));
    }
    return call.in.list(std::move(rows));
}

Value chain_of(Call& call) {
    Value chained = call.in.list({});
    for (const Value& source : call.rest) {
        call_with(call.in, attribute_of(call.in, chained, "extend"), {source});
    }
    return chained;
}

Value running_totals(Call& call) {
    Values totals = call.has("initial") ? Values{call["initial"]} : Values{};
    for (const Value& item : items_of(call.in, call["iterable"])) {
        totals.push_back(totals.empty() ? item : binary_operator(call.in, "+", totals.back(), item));
    }
    return call.in.list(std::move(totals));
}

Value fold_items(Call& call) {
    const Value function = call["function"];
    std::optional<Value> result = call.has("initial") ? std::optional(call["initial"]) : std::nullopt;
    for (const Value& item : items_of(call.in, call["iterable"])) {
        result = result ? call_with(call.in, function, {*result, item}) : item;
    }
    if (!result) {
        call.fail(Code::evaluation, say("`{0}` is given nothing to choose from.", call.row.name));
    }
    return *result;
}

// `self` is the function. A later keyword replaces an earlier one.
Value call_partial(Call& call) {
    Arguments arguments;
    for (const Value& value : call.rest) {
        arguments.push_back({"", value, call.span});
    }
    for (const Argument& option : call.options) {
        std::erase_if(arguments, [&](const Argument& earlier) { return earlier.name == option.name; });
        arguments.push_back(option);
    }
    return call_value(call.in, call.self, arguments);
}

Value make_partial(Call& call) {
    static constexpr Builtin partial{"partial", "*values, **named", call_partial};
    return call.in.make(Native{&partial, call["function"], call.passed_on()});
}

Value make_namespace(Call& call) {
    Record record{"namespace"};
    for (const Argument& option : call.options) {
        record.fields[option.name] = {option.value};
    }
    return call.in.make(std::move(record));
}

Value imported_by_name(Call& call) {
    const Value name = call["name"];
    const std::string package(text_of(call["package"]).value_or(""));
    if (name.kind == Kind::opaque) {
        return name;
    }
    const std::string path = call.text("name");
    if (!path.starts_with('.')) {
        return import_module(call.in, path);
    }
    return package.empty() || package.starts_with('.') || path.starts_with("..")
               ? call.in.unknown("importlib.import_module")
               : import_module(call.in, package + path);
}

constexpr auto library_rows = std::to_array<Builtin>({
    {"math.e", not_called, [](Call&) { return real(std::numbers::e); }},
    {"math.pi", not_called, [](Call&) { return real(std::numbers::pi); }},
    {"math.inf", not_called, [](Call&) { return real(std::numeric_limits<double>::infinity()); }},
    {"math.nan", not_called, [](Call&) { return real(std::numeric_limits<double>::quiet_NaN()); }},
    {"math.sqrt", "x", math_function<std::sqrt>},
    {"math.exp", "x", math_function<std::exp>},
    {"math.exp2", "x", math_function<std::exp2>},
    {"math.log2", "x", math_function<std::log2>},
    {"math.log10", "x", math_function<std::log10>},
    {"math.sin", "x", math_function<std::sin>},
    {"math.cos", "x", math_function<std::cos>},
    {"math.tan", "x", math_function<std::tan>},
    {"math.tanh", "x", math_function<std::tanh>},
    {"math.erf", "x", math_function<std::erf>},
    {"math.fabs", "x", math_function<std::fabs>},
    {"math.ceil", "x", math_rounding<std::ceil>},
    {"math.floor", "x", math_rounding<std::floor>},
    {"math.trunc", "x", math_rounding<std::trunc>},
    {"math.log", "x, base=None", math_log},
    {"math.pow", "x, y",
     [](Call& call) {
         return finite_result(call, std::pow(to_real(call.in, call["x"]), to_real(call.in, call["y"])));
     }},
    {"math.isqrt", "x", math_isqrt},
    {"math.isinf", "x", [](Call& call) { return truth_value(std::isinf(to_real(call.in, call["x"]))); }},
    {"math.isnan", "x", [](Call& call) { return truth_value(std::isnan(to_real(call.in, call["x"]))); }},
    {"math.prod", "iterable, *, start=1", math_product},
    {"math.gcd", "*integers", math_common<false>},
    {"math.lcm", "*integers", math_common<true>},
    {"itertools.product", "*iterables, repeat=1", cartesian_product},
    {"itertools.chain", "*iterables", chain_of},
    {"itertools.accumulate", "iterable, *, initial=None", running_totals},
    {"functools.reduce", "function, iterable, initial=None", fold_items},
    {"functools.partial", "function, *values, **named", make_partial},
    {"importlib.import_module", "name, package=None", imported_by_name},
    {"operator.add", "a, b", [](Call& call) { return binary_operator(call.in, "+", call["a"], call["b"]); }},
    {"operator.mul", "a, b", [](Call& call) { return binary_operator(call.in, "*", call["a"], call["b"]); }},
    {"types.SimpleNamespace", "**fields", make_namespace},
    {"argparse.Namespace", "**fields", make_namespace},
    {"typing.TYPE_CHECKING", not_called, [](Call&) { return truth_value(false); }},
});

}  // namespace

Builtins standard_library() {
    return library_rows;
}

}  // namespace warpglass::eval
