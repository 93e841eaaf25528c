#include "core/eval/kernels/guesses.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "core/eval/kernels/outline.h"
#include "core/eval/kernels/parameter_uses.h"

namespace warpglass::eval {
namespace {

using syntax::Node;
using syntax::NodeKind;
using Words = std::vector<std::string>;

struct Habit {
    std::string_view words;  // any of which may be a part of the name
    std::string_view values;
};

constexpr std::string_view thread_counts = "128 256 64 32";
constexpr std::string_view stage_counts = "2 1 3";
constexpr std::string_view tile_sizes = "64 128 32 16 4 1";
constexpr std::string_view problem_sizes = "256 1024 128 64 16 4 1";
constexpr std::string_view truths = "False True";
constexpr std::string_view truth_prefixes =
    "is use has with enable store save need do allow should trans transpose causal";

// How this field names its sizes. The first row that fits counts.
constexpr auto habits = std::to_array<Habit>({
    {"eps epsilon", "1e-06"},
    {"softcap dropout", "0.0"},
    {"scale scalar alpha beta theta", "1.0"},
    {"per", "8 4 1 64 128"},
    {"threads", thread_counts},
    {"warps", "4 8 2 1"},
    {"stages", stage_counts},
    {"sms", "132 1"},
    {"stride dilation", "1 256 1024"},
    {"pad padding offset mod", "0 1"},
    {"kernel ksize", "3 1"},
    {"block tile chunk page blk bm bn bk bt bv bs bc bd", tile_sizes},
    {"dim dk dv", "64 128 32"},
    {"batch b bsz", "2 1"},
    {"group groups", "1 4 8 64 128"},
    {"head heads h hq hk hv", "8 16 64 4 1"},
    {"mult expand top topk split splits layers repeat", "4 2 8 1"},
    {"experts", "64 128 8"},
    {"hidden", "1024 4096 256 128 16 4"},
});

Words parts_of(const std::string& name) {
    std::string spaced;
    for (const unsigned char letter : name) {
        spaced += std::isalpha(letter) != 0 ? static_cast<char>(std::tolower(letter)) : ' ';
    }
    return split_names(spaced);
}

bool has_any(const Words& parts, std::string_view words) {
    return std::ranges::find_first_of(parts, split_names(words)) != parts.end();
}

// In a dict, a default, a field, or a call of the kernel.
Words given_elsewhere(const std::string& name, const Node& kernel, const syntax::Tree& file) {
    Words values;
    const auto add = [&](const Node* key, const Node* value) {
        if (key->text == name && value != nullptr) {
            std::ranges::copy(literals_in(*value), std::back_inserter(values));
        }
    };
    for (const Node& node : file.nodes) {
        if (node.kind == NodeKind::pair && node[0].kind == NodeKind::string) {
            add(node.children[0], node.children[1]);
        } else if (node.kind == NodeKind::parameter || node.kind == NodeKind::keyword_parameter) {
            add(&node, node.children[1]);
        } else if (node.kind == NodeKind::annotated ||
                   (node.kind == NodeKind::assign &&
                    (node[0].kind == NodeKind::attribute || node.children.back()->kind == NodeKind::list))) {
            add(node.children[0], node.children.back());
        } else if (node.kind == NodeKind::call && (node[0].text == "dict" || node[0].text == kernel.text)) {
            for (const Node* argument : node.children) {
                add(argument, argument->kind == NodeKind::keyword ? argument->children[0] : nullptr);
            }
        }
    }
    return values;
}

// `Optional[int]` gives both words.
Words words_of(const Node* annotation) {
    Words words;
    if (annotation != nullptr) {
        syntax::walk(*annotation, [&](const Node& node) {
            words.push_back(node.text);
            return true;
        });
    }
    return words;
}

Words dtypes_for(const Words& parts, bool is_text) {
    Words names{"float16", "bfloat16", "float32", "int32"};
    const bool counts = has_any(parts, "index idx indices id ids len seqlen seqlens offset offsets");
    if (counts || has_any(parts, "acc accum accumulator state")) {
        names.insert(names.begin(), counts ? "int32" : "float32");
    }
    std::ranges::transform(names, names.begin(),
                           [&](const std::string& name) { return is_text ? "'" + name + "'" : "T." + name; });
    return names;
}

Words functions_of(size_t arity) {
    Words arguments;
    for (size_t at = 0; at < arity; ++at) {
        arguments.push_back("x" + std::to_string(at));
    }
    return {"lambda " + join(arguments) + ": " + (arguments.empty() ? "0" : join(arguments, " + "))};
}

Words sequences_of(size_t items, const Words& parts) {
    const std::string item = has_any(parts, "stride strides") ? "1" : "128";
    return {"(" + join(Words(items, item)) + (items == 1 ? ",)" : ")"), "(" + item + ", " + item + ")"};
}

Words usual_values(const std::string& name, const ParameterUses& uses) {
    const Words parts = parts_of(name);
    const Words type = words_of(uses.annotation);
    const bool is_counted = has_any(type, "int float");
    if (uses.use == Use::function || has_any(type, "Callable")) {
        return functions_of(uses.arity);
    }
    if (uses.use == Use::dtype || has_any(parts, "dtype") || has_any(type, "dtype")) {
        return dtypes_for(parts, !has_any(type, "dtype"));
    }
    if (uses.use == Use::object) {
        return type.empty() ? Words{} : Words{type.back() + "()"};
    }
    if (uses.use == Use::sequence || has_any(type, "tuple Tuple list List Sequence") ||
        (uses.use == Use::none && !is_counted && has_any(parts, "shape strides dims sizes"))) {
        return sequences_of(uses.arity, parts);
    }
    if (has_any(type, "bool") || (!is_counted && (uses.use == Use::condition ||
                                                  (!parts.empty() && has_any({parts[0]}, truth_prefixes))))) {
        return split_names(truths);
    }
    if (uses.use == Use::threads || uses.use == Use::stages) {
        return split_names(uses.use == Use::threads ? thread_counts : stage_counts);
    }
    const auto* habit =
        std::ranges::find_if(habits, [&](const Habit& row) { return has_any(parts, row.words); });
    if (has_any(type, "float") &&
        (habit == habits.end() || habit->values.find_first_of(".e") == std::string_view::npos)) {
        return {"1.0"};
    }
    return has_any(type, "str") ? Words{}
                                : split_names(habit != habits.end()        ? habit->values
                                              : uses.use == Use::tile_size ? tile_sizes
                                                                           : problem_sizes);
}

std::string within_assertions(const std::string& value, const ParameterUses& uses) {
    int64_t number = 0;
    if (std::from_chars(value.data(), value.data() + value.size(), number).ptr !=
        value.data() + value.size()) {
        return value;
    }
    number = round_up(std::max(number, uses.bounds.low), uses.multiple_of);
    return std::to_string(std::min(number, uses.bounds.high / uses.multiple_of * uses.multiple_of));
}

}  // namespace

Guess guess_for(const std::string& name, const Node& kernel, const syntax::Tree& file) {
    constexpr size_t most_values = 10;
    ParameterUses uses = uses_of(name, kernel);
    Guess guess{.sizes_a_tile = uses.use == Use::tile_size || uses.use == Use::stages,
                .lines = std::move(uses.lines)};
    Words elsewhere = uses.use == Use::sequence ? Words{} : given_elsewhere(name, kernel, file);
    elsewhere.resize(std::min<size_t>(elsewhere.size(), 2));
    for (const Words& values : {uses.required, elsewhere, usual_values(name, uses), uses.compared,
                                uses.may_be_none || uses.use == Use::none ? Words{"None"} : Words{}}) {
        for (const std::string& value : values) {
            if (std::string fitted = within_assertions(value, uses);
                guess.values.size() < most_values && std::ranges::count(guess.values, fitted) == 0) {
                guess.values.push_back(std::move(fitted));
            }
        }
    }
    return guess;
}

}  // namespace warpglass::eval
