#include "core/lessons/facts.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>

#include <cmath>
#include "core/ir/thread_walk.h"
#include "core/lessons/observation.h"
#include "core/lower/rule_names.h"

namespace warpglass::lessons {
namespace {

using Arguments = const std::vector<Value>&;

Value parameter(Observation& seen, Arguments arguments) {
    for (const Parameter& each : seen.report().parameters) {
        if (each.name == text_in(arguments[0])) {
            const std::string& text = each.value;
            int64_t number = 0;
            if (std::from_chars(text.data(), text.data() + text.size(), number).ptr ==
                text.data() + text.size()) {
                return number;
            }
            const bool is_quoted = text.size() >= 2 && (text.front() == '\'' || text.front() == '"');
            return is_quoted ? text.substr(1, text.size() - 2) : text;
        }
    }
    refuse_line(0, say("The kernel has no parameter `{0}`.", text_in(arguments[0])));
}

Value rule(Observation& seen, Arguments arguments) {
    for (const RuleName& each : rule_names) {
        if (each.name == text_in(arguments[0])) {
            return seen.report().rules.*each.is_on;
        }
    }
    refuse_line(0, say("There is no rule `{0}`.", text_in(arguments[0])));
}

Value message_among(const Observation& seen, const std::vector<Diagnostic>& diagnostics, const Value& code) {
    for (const Diagnostic& diagnostic : diagnostics) {
        if (name_of(diagnostic.code) == text_in(code) || name_of(diagnostic.severity) == text_in(code)) {
            return seen.in_words(diagnostic.message);
        }
    }
    return "";
}

// The compiler may prove a fault itself, and then nothing runs.
Value finding(Observation& seen, Arguments arguments) {
    return message_among(seen, seen.report().ok() ? seen.run().diagnostics : seen.report().diagnostics,
                         arguments[0]);
}

Value runs_right(Observation& seen, Arguments /*arguments*/) {
    if (!seen.report().ok() || !seen.run().ok()) {
        return 0;
    }
    const Verdict verdict = seen.run().judgement.verdict;
    return verdict == Verdict::exact || verdict == Verdict::within_tolerance;
}

Value runs_right_with(Observation& seen, Arguments arguments) {
    Observation other = seen.with_parameter(text_in(arguments[0]), std::to_string(number_in(arguments[1])));
    return runs_right(other, {});
}

Value line(Observation& seen, Arguments arguments) {
    const int found = line_holding(seen.report().text, text_in(arguments[0]));
    if (found == 0) {
        refuse_line(0, say("No line of the kernel holds `{0}`.", text_in(arguments[0])));
    }
    return found;
}

Value instructions(Observation& seen, Arguments arguments) {
    const int64_t wanted = number_in(line(seen, arguments));
    for (const PathStep& step : seen.report().path) {
        if (step.span.line == wanted) {
            return join(step.instructions);
        }
    }
    return "";
}

Value multiplies(Observation& seen, Arguments /*arguments*/) {
    const GemmTiling& gemm = seen.gemm();
    int64_t along_k = 0;
    for (const DepthSegment& segment : gemm.depth) {
        along_k += segment.count;
    }
    return along_k * gemm.repeats_m * gemm.repeats_n;
}

Value depths(Observation& seen, Arguments /*arguments*/) {
    std::vector<std::string> each;
    for (const DepthSegment& segment : seen.gemm().depth) {
        each.insert(each.end(), static_cast<size_t>(segment.count), std::to_string(segment.instruction->k));
    }
    return join(each, " + ");
}

Value shape(Observation& seen, Arguments /*arguments*/) {
    const Instruction& atom = seen.atom();
    return "m" + std::to_string(atom.m) + "n" + std::to_string(atom.n) + "k" + std::to_string(atom.k);
}

template <typename Node>
Value statements(Observation& seen, Arguments /*arguments*/) {
    int64_t count = 0;
    thread::for_each_statement(seen.kernel().body, [&count](const thread::Statement& statement) {
        count += std::holds_alternative<Node>(statement.node) ? 1 : 0;
    });
    return count;
}

Value pending(Observation& seen, Arguments /*arguments*/) {
    int64_t most = 0;
    thread::for_each_statement(seen.kernel().body, [&most](const thread::Statement& statement) {
        if (const auto* wait = std::get_if<thread::Wait>(&statement.node)) {
            most = std::max<int64_t>(most, wait->pending);
        }
    });
    return most;
}

constexpr auto table = std::to_array<Fact>({
    {"ok", [](Observation& seen, Arguments) -> Value { return seen.report().ok(); }},
    {"arch", [](Observation& seen, Arguments) -> Value { return std::string(name_of(seen.report().arch)); }},
    {"parameter(name)", parameter},
    {"rule(name)", rule},
    {"message(code)",
     [](Observation& seen, Arguments given) {
         return message_among(seen, seen.report().diagnostics, given[0]);
     }},
    {"finding(code)", finding},
    {"runs_right", runs_right},
    {"runs_right_with(name, number)", runs_right_with},
    {"line(text)", line},
    {"instructions(text)", instructions},
    {"microseconds",
     [](Observation& seen, Arguments) -> Value { return std::llround(seen.estimate().seconds * 1e6); }},
    {"floor_microseconds",
     [](Observation& seen, Arguments) -> Value { return std::llround(seen.estimate().floor_seconds * 1e6); }},
    {"limit",
     [](Observation& seen, Arguments) -> Value { return std::string(name_of(seen.estimate().limit)); }},
    {"causes",
     [](Observation& seen, Arguments) -> Value {
         std::vector<std::string> names;
         for (const estimate::Finding& finding : seen.estimate().findings) {
             names.emplace_back(name_of(finding.cause));
         }
         return join(names);
     }},
    {"multiprocessors",
     [](Observation& seen, Arguments) -> Value { return seen.estimate().gpu->multiprocessors; }},
    {"threads", [](Observation& seen, Arguments) -> Value { return seen.kernel().threads; }},
    {"shared_bytes", [](Observation& seen, Arguments) -> Value { return seen.kernel().shared_bytes; }},
    {"shared_limit",
     [](Observation& seen, Arguments) -> Value { return target_of(seen.report().arch).block_shared_bytes; }},
    {"barriers", statements<thread::Barrier>},
    {"proxy_fences", statements<thread::ProxyFence>},
    {"pending", pending},
    {"opcode", [](Observation& seen, Arguments) -> Value { return seen.atom().opcode; }},
    {"atom", shape},
    {"atom_m", [](Observation& seen, Arguments) -> Value { return seen.atom().m; }},
    {"atom_n", [](Observation& seen, Arguments) -> Value { return seen.atom().n; }},
    {"atom_k", [](Observation& seen, Arguments) -> Value { return seen.atom().k; }},
    {"atom_threads", [](Observation& seen, Arguments) -> Value { return seen.atom().threads; }},
    {"tile_m", [](Observation& seen, Arguments) -> Value { return seen.gemm().m; }},
    {"tile_n", [](Observation& seen, Arguments) -> Value { return seen.gemm().n; }},
    {"tile_k", [](Observation& seen, Arguments) -> Value { return seen.gemm().k; }},
    {"multiplies", multiplies},
    {"depths", depths},
    {"left_over", [](Observation& seen, Arguments) -> Value { return seen.gemm().left_over_k; }},
});

}  // namespace

size_t Fact::least_arguments() const {
    const auto commas = static_cast<size_t>(std::count(usage.begin(), usage.end(), ','));
    return usage == name() ? 0 : commas + (usage.ends_with("...)") ? 0 : 1);
}

size_t Fact::most_arguments() const {
    return usage.ends_with("...)") ? std::numeric_limits<size_t>::max() : least_arguments();
}

std::span<const Fact> kernel_facts() {
    return table;
}

const Fact* find_fact(std::string_view name) {
    for (const std::span<const Fact> facts : {kernel_facts(), buffer_facts()}) {
        for (const Fact& fact : facts) {
            if (fact.name() == name) {
                return &fact;
            }
        }
    }
    return nullptr;
}

std::vector<std::string> fact_names() {
    std::vector<std::string> names;
    for (const std::span<const Fact> facts : {kernel_facts(), buffer_facts()}) {
        for (const Fact& fact : facts) {
            names.emplace_back(fact.name());
        }
    }
    return names;
}

}  // namespace warpglass::lessons
