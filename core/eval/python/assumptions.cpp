#include "core/eval/python/assumptions.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <limits>

namespace warpglass::eval {
namespace {

constexpr size_t max_assumptions = std::numeric_limits<Assumptions>::digits;

// A probe's name is a verb and its subjects, padded with words that say nothing.
constexpr auto probe_verbs = std::to_array<std::string_view>({"is", "on", "has", "supports"});
constexpr auto probe_padding =
    std::to_array<std::string_view>({"alike", "arch", "available", "backend", "device", "gpu", "installed",
                                     "platform", "support", "supported", "target"});
constexpr auto other_platforms = std::to_array<std::string_view>(
    {"amd", "ascend", "cpu", "hip", "hpu", "intel", "metal", "mps", "musa", "npu", "rocm", "tpu", "xpu"});

struct ProbeSubject {
    std::string_view word;
    int least_capability = 0;
    int most_capability = std::numeric_limits<int>::max();
};
constexpr auto probe_subjects = std::to_array<ProbeSubject>({{"cuda"},
                                                             {"nvidia"},
                                                             {"tilelang"},
                                                             {"ampere", 80, 87},
                                                             {"ada", 89, 89},
                                                             {"hopper", 90, 90},
                                                             {"blackwell", 100},
                                                             {"pdl", 90},
                                                             {"tma", 90}});

std::vector<std::string> words_of(std::string_view name) {
    std::vector<std::string> words(1);
    for (const char letter : name) {
        if (letter == '_') {
            words.emplace_back();
        } else {
            words.back() += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
        }
    }
    std::erase_if(words, [](const std::string& word) {
        return word.empty() || std::ranges::count(probe_padding, word) > 0;
    });
    return words;
}

std::optional<bool> subject_holds(const std::string& word, int capability) {
    if (std::ranges::count(other_platforms, word) > 0 || word.starts_with("gfx")) {
        return false;
    }
    const auto* subject = std::ranges::find(probe_subjects, word, &ProbeSubject::word);
    if (subject == probe_subjects.end()) {
        return std::nullopt;
    }
    return capability >= subject->least_capability && capability <= subject->most_capability;
}

// `has_device_capability(90)` asks for at least that one, and `is_device_capability((9, 0))` for exactly it.
std::optional<bool> capability_holds(const std::vector<std::string>& words, const Value& asked,
                                     int capability) {
    const Values parts = one_or_many(asked);
    const bool by_family = words.size() == 3 && words[2] == "family";
    if (words[1] != "capability" || (words.size() > 2 && !by_family) || parts.empty() || parts.size() > 2 ||
        !std::ranges::all_of(parts, &Value::is_whole)) {
        return std::nullopt;
    }
    const int64_t wanted = parts.size() == 1
                               ? parts[0].integer
                               : saturating_add(saturating_multiply(parts[0].integer, 10), parts[1].integer);
    if (by_family) {
        return capability / 10 == wanted / 10;
    }
    return words[0] == "is" ? capability == wanted : capability >= wanted;
}

}  // namespace

void assume(Interpreter& in, Message message) {
    const auto known = std::ranges::find(in.assumptions, message, &Diagnostic::message);
    const auto index = static_cast<size_t>(known - in.assumptions.begin());
    if (index == max_assumptions) {
        const Temporarily<bool> speaks(in.surveying, false);
        in.note_unused(std::move(message));
        return;
    }
    if (index == in.assumptions.size()) {
        in.assumptions.push_back({Severity::note, Code::unsupported, in.span, std::move(message)});
    }
    rely_on(in, Assumptions{1} << index);
}

void rely_on(Interpreter& in, Assumptions assumptions) {
    if (in.surveying) {
        in.relied_on |= assumptions;
        return;
    }
    for (size_t index = 0; index < in.assumptions.size(); ++index) {
        if ((assumptions >> index & 1U) != 0) {
            const Temporarily<Span> span(in.span, in.assumptions[index].span);
            in.note_unused(in.assumptions[index].message);
        }
    }
}

void pass_assumptions_to_containers(Interpreter& in, const Node& statement) {
    Names& globals = in.frame->module->globals.names;
    syntax::walk(statement, [&](const Node& node) {
        const auto named = node.kind == NodeKind::name ? globals.find(node.text) : globals.end();
        const Kind kind = named != globals.end() ? named->second.value.kind : Kind::none;
        if (kind == Kind::sequence || kind == Kind::dict || kind == Kind::record) {
            named->second.assumptions |= in.relied_on;
        }
        return in.relied_on != 0 && node.kind != NodeKind::function;
    });
}

std::optional<bool> probe_answer(const Interpreter& in, std::string_view name, const Arguments& arguments) {
    const std::vector<std::string> words = words_of(name);
    if (words.size() < 2 || std::ranges::count(probe_verbs, words[0]) == 0) {
        return std::nullopt;
    }
    const int capability = target_of(in.options.arch).compute_capability;
    if (!arguments.empty()) {
        return capability_holds(words, arguments[0].value, capability);
    }
    for (size_t index = 1; index < words.size(); ++index) {
        if (!subject_holds(words[index], capability).has_value()) {
            return std::nullopt;
        }
    }
    return std::all_of(words.begin() + 1, words.end(),
                       [&](const std::string& word) { return subject_holds(word, capability) == true; });
}

Value assume_answer(Interpreter& in, const std::string& name, bool answer) {
    assume(in, say("`{0}` is assumed to give {1}, as on an NVIDIA GPU of the target {2}. If it does not, "
                   "write its value in the file.",
                   name, repr(truth_value(answer)), target_of(in.options.arch).name));
    return truth_value(answer);
}

Value known_or_assumed(Interpreter& in, const std::string& name, const Value& value) {
    const auto is_small = [](char letter) { return letter >= 'a' && letter <= 'z'; };
    if (value.kind != Kind::opaque || std::ranges::any_of(name, is_small)) {
        return value;
    }
    const auto answer = probe_answer(in, name, {});
    return answer ? assume_answer(in, name, *answer) : value;
}

}  // namespace warpglass::eval
