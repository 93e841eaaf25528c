#include "core/run/recipes.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <numeric>

#include "core/eval/kernels/comment_entries.h"
#include "core/run/given_values.h"
#include "core/sim/random.h"
#include "core/syntax/parser.h"

namespace warpglass {
namespace {

constexpr double largest_whole = 0x1p53;
constexpr double longest_permutation = 1 << 26;

struct Form {
    std::string_view opening;
    char closing;
    Recipe::Kind kind;
    size_t fewest;
    size_t most;
};

constexpr auto forms = std::to_array<Form>({
    {"[", ']', Recipe::Kind::list, 1, SIZE_MAX},
    {"range(", ')', Recipe::Kind::range, 1, 3},
    {"permutation(", ')', Recipe::Kind::permutation, 1, 1},
    {"randint(", ')', Recipe::Kind::randint, 2, 2},
    {"uniform(", ')', Recipe::Kind::uniform, 2, 2},
});

std::string_view skip(std::string_view text, std::string_view characters) {
    return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

// What follows `name=` in the comment.
std::optional<std::string_view> entry_of(std::string_view comment, const std::string& name) {
    for (const std::string_view entry :
         eval::comment_entries(comment).value_or(std::vector<std::string_view>())) {
        if (entry.starts_with(name + "=")) {
            return entry.substr(name.size() + 1);
        }
    }
    return std::nullopt;
}

class Reader {
public:
    Reader(const Report& report, const ScalarValues& scalars) : report_(report), scalars_(scalars) {}

    std::optional<Recipe> read(std::string_view text, const Form& form) const {
        const size_t end = text.find(form.closing);
        if (end == std::string_view::npos) {
            return std::nullopt;
        }
        Recipe recipe{.kind = form.kind};
        for (text = skip(text.substr(0, end).substr(form.opening.size()), " "); !text.empty();) {
            const std::string_view word = text.substr(0, text.find_first_of(", "));
            recipe.numbers.push_back(number(word));
            text = skip(text.substr(word.size()), ", ");
        }
        std::vector<double>& numbers = recipe.numbers;
        if (numbers.size() < form.fewest || numbers.size() > form.most) {
            return std::nullopt;
        }
        if (form.kind == Recipe::Kind::range) {
            numbers.insert(numbers.begin(), numbers.size() == 1 ? 1 : 0, 0);
            numbers.resize(3, 1);
        }
        return gives_values(recipe) ? std::optional(recipe) : std::nullopt;
    }

private:
    // NaN if it is none.
    double number(std::string_view word) const {
        for (const Var& scalar : report_.program.value().scalars) {
            if (scalar->name == word) {
                return to_double(scalars_.at(scalar->name), scalar->dtype);
            }
        }
        const auto parameter = std::ranges::find(report_.parameters, word, &Parameter::name);
        const std::string_view digits = parameter == report_.parameters.end() ? word : parameter->value;
        double value = 0;
        const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
        return error == std::errc() && end == digits.end() ? value : std::nan("");
    }

    static bool gives_values(const Recipe& recipe) {
        const std::vector<double>& numbers = recipe.numbers;
        const bool whole = std::ranges::all_of(numbers, [](double value) {
            return std::trunc(value) == value && std::fabs(value) < largest_whole;
        });
        switch (recipe.kind) {
        case Recipe::Kind::range:
            return whole && (numbers[1] - numbers[0]) * numbers[2] > 0;
        case Recipe::Kind::permutation:
            return whole && numbers[0] >= 1 && numbers[0] <= longest_permutation;
        case Recipe::Kind::randint:
            return whole && numbers[0] < numbers[1];
        default:
            return std::ranges::none_of(numbers, [](double value) { return std::isnan(value); });
        }
    }

    const Report& report_;
    const ScalarValues& scalars_;
};

}  // namespace

std::map<std::string, Recipe> read_recipes(const Report& report, const ScalarValues& scalars) {
    std::map<std::string, Recipe> recipes;
    const auto take = [&](const std::string& tensor, std::string_view text, Span comment) {
        const auto* form =
            std::ranges::find_if(forms, [&](const Form& known) { return text.starts_with(known.opening); });
        if (form == forms.end() && report.kernels.size() > 1 && comment.line != 0) {
            return;  // the value of another kernel's parameter, which has this tensor's name
        }
        const std::optional<Recipe> recipe =
            form == forms.end() ? std::nullopt : Reader(report, scalars).read(text, *form);
        if (!recipe) {
            refuse(comment.line != 0 ? Code::syntax : Code::usage, comment,
                   say("This gives the tensor `{0}` no values. Write a list such as `[0, 64]`, "
                       "`range(start, stop, step)`, `permutation(count)`, `randint(low, high)` or "
                       "`uniform(low, high)`, with numbers or the names of parameters.",
                       tensor));
        }
        recipes.emplace(tensor, *recipe);
    };
    const auto tree = syntax::shared_tree(report.text);
    for (const BufferRef& tensor : report.program.value().tensors) {
        if (const auto parameter = std::ranges::find(report.parameters, tensor->name, &Parameter::name);
            parameter != report.parameters.end()) {
            if (parameter->binds_at_launch && parameter->value.find_first_of("[(") != std::string::npos) {
                take(tensor->name, parameter->value, {});
            }
            continue;
        }
        for (const syntax::Comment& comment : tree->comments) {
            if (const std::optional<std::string_view> entry = entry_of(comment.text, tensor->name)) {
                take(tensor->name, *entry, comment.span);
            }
        }
    }
    return recipes;
}

Tensor follow(const Recipe& recipe, const Buffer& tensor, const Shape& shape, uint64_t seed) {
    Random random(seed, tensor.name);
    const std::vector<double>& numbers = recipe.numbers;
    std::vector<int64_t> deck(recipe.kind == Recipe::Kind::permutation ? static_cast<size_t>(numbers[0]) : 0);
    std::iota(deck.begin(), deck.end(), 0);
    const auto value_at = [&](int64_t index) {
        switch (recipe.kind) {
        case Recipe::Kind::range:
            return numbers[0] + (numbers[2] * std::fmod(static_cast<double>(index),
                                                        std::ceil((numbers[1] - numbers[0]) / numbers[2])));
        case Recipe::Kind::permutation: {
            const int64_t top = index % std::ssize(deck);
            std::swap(deck[top], deck[top + random.below(std::ssize(deck) - top)]);
            return static_cast<double>(deck[top]);
        }
        case Recipe::Kind::randint:
            return numbers[0] +
                   static_cast<double>(random.below(static_cast<int64_t>(numbers[1] - numbers[0])));
        case Recipe::Kind::uniform:
            return std::lerp(numbers[0], numbers[1], static_cast<double>(random.next()) * 0x1p-64);
        default:
            return numbers[index % numbers.size()];
        }
    };
    Tensor values = zeros(tensor.dtype, shape);
    const int64_t count = element_count(shape);
    for (int64_t index = 0; index < count; ++index) {
        const bool drops_fraction = recipe.kind == Recipe::Kind::uniform && !is_float(tensor.dtype);
        const double value = drops_fraction ? std::trunc(value_at(index)) : value_at(index);
        store_element(values.bytes.data(), tensor.dtype, index,
                      held_by(tensor, shape, index, std::bit_cast<Bits>(value), DType::float64));
    }
    return values;
}

}  // namespace warpglass
