#include "tests/end_to_end/subject.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>

#include "core/driver/machine_code.h"
#include "core/support/source_edits.h"

namespace warpglass {
namespace {

RunReport run_at(Place place, const Report& report, const Inputs& inputs,
                 std::optional<int64_t> sample = {}) {
    if (!report.ok()) {
        return {.diagnostics = report.diagnostics};
    }
    const bool samples = sample && place == Place::sim;
    return run_kernel(
        report,
        {.on = place, .inputs = inputs, .blocks = samples ? sample : std::nullopt, .all_blocks = !samples});
}

Place place_for(Arch arch) {
    const char* place = std::getenv("WARPGLASS_TEST_ON");
    return place != nullptr && std::string(place) == "gpu" && target_of(arch).run_on_hardware ? Place::gpu
                                                                                              : Place::sim;
}

testing::AssertionResult is_right(const RunReport& run) {
    if (!run.ok()) {
        return testing::AssertionFailure() << all_messages(run.diagnostics);
    }
    const Verdict verdict = run.judgement.verdict;
    if (verdict != Verdict::exact && verdict != Verdict::within_tolerance) {
        return testing::AssertionFailure() << name_of(verdict) << ": " << render(run.judgement.reason);
    }
    return testing::AssertionSuccess();
}

}  // namespace

std::string project_path(const std::string& relative) {
    const char* root = std::getenv("WARPGLASS_TEST_ROOT");
    return std::string(root != nullptr ? root : WARPGLASS_SOURCE_DIR) + "/" + relative;
}

std::string read_project_file(const std::string& relative) {
    std::ostringstream text;
    text << std::ifstream(project_path(relative)).rdbuf();
    return text.str();
}

Subject Subject::from(const std::string& file, const std::string& kernel, Arch arch, Settings settings) {
    return {read_project_file("tests/end_to_end/kernels/" + file),
            {.kernel = kernel, .settings = std::move(settings), .arch = arch}};
}

Subject Subject::with(const Fix& fix) const {
    Subject fixed = *this;
    for (const auto& [name, value] : fix.set) {
        fixed.options.settings[name] = value;
    }
    fixed.text = with_edits(text, fix.edits);
    return fixed;
}

RunReport Subject::run(const Inputs& inputs) const {
    return run_at(place_for(options.arch), compiled(), inputs);
}

testing::AssertionResult Subject::agrees_on_some_blocks() const {
    constexpr int sample = 8;
    return is_right(run_at(place_for(options.arch), compiled(), {}, sample));
}

RunReport Subject::simulate(const Inputs& inputs) const {
    return run_at(Place::sim, compiled(), inputs);
}

testing::AssertionResult Subject::agrees(const Inputs& inputs) const {
    return is_right(run(inputs));
}

testing::AssertionResult Subject::gives(const Inputs& inputs, const std::string& output,
                                        const Values& expected) const {
    const RunReport result = run(inputs);
    // The reference leaves these to the expected values.
    const bool is_left_open = result.ok() && result.judgement.verdict == Verdict::order_dependent;
    if (testing::AssertionResult judged = is_right(result); !judged && !is_left_open) {
        return judged;
    }
    const auto name = std::find(result.tensor_names.begin(), result.tensor_names.end(), output);
    const Values found = values_of(result.tensors.at(name - result.tensor_names.begin()));
    if (found.size() != expected.size()) {
        return testing::AssertionFailure()
               << output << " has " << found.size() << " values, not " << expected.size();
    }
    const auto [got, wanted] = std::mismatch(found.begin(), found.end(), expected.begin());
    if (got != found.end()) {
        return testing::AssertionFailure()
               << output << "[" << got - found.begin() << "] is " << *got << ", not " << *wanted;
    }
    return testing::AssertionSuccess();
}

bool has_nvrtc() {
    static const bool found = [] {
        const Subject probe = Subject::from("copies.py", "round_trip", Arch::sm_80, {{"dtype", "'int32'"}});
        const std::optional<Diagnostic> failure =
            make_machine_code(probe.compiled(), CodeForm::cubin).failure;
        return !failure || failure->code != Code::missing_tool;
    }();
    return found;
}

testing::AssertionResult assembles(const Report& report) {
    if (!report.ok()) {
        return testing::AssertionFailure() << all_messages(report.diagnostics);
    }
    const MachineCode code = make_machine_code(report, CodeForm::cubin);
    if (code.failure || !code.content.starts_with("\177ELF")) {
        return testing::AssertionFailure() << (code.failure ? render(code.failure->message) : "no cubin");
    }
    return testing::AssertionSuccess();
}

const Diagnostic* find_diagnostic(const std::vector<Diagnostic>& diagnostics, Code code, Severity severity) {
    const auto found = std::find_if(diagnostics.begin(), diagnostics.end(), [&](const Diagnostic& each) {
        return each.code == code && each.severity == severity;
    });
    return found == diagnostics.end() ? nullptr : &*found;
}

std::string all_messages(const std::vector<Diagnostic>& diagnostics) {
    std::ostringstream text;
    for (const Diagnostic& each : diagnostics) {
        text << each.span.line << ": " << name_of(each.severity) << " " << name_of(each.code) << ": "
             << render(each.message) << "\n";
    }
    return text.str();
}

std::vector<std::string> instructions_of(const Report& report, const std::string& operation) {
    std::vector<std::string> found;
    for (const PathStep& step : report.path) {
        if (step.operation == operation) {
            found.insert(found.end(), step.instructions.begin(), step.instructions.end());
        }
    }
    return found;
}

Tensor tensor_of(const Shape& shape, const Values& values) {
    Tensor tensor = zeros(DType::float64, shape);
    for (size_t at = 0; at < values.size(); ++at) {
        store_element(tensor.bytes.data(), tensor.dtype, static_cast<int64_t>(at),
                      from_double(values[at], tensor.dtype));
    }
    return tensor;
}

Tensor integers(const Shape& shape, int seed, int low, int high) {
    std::mt19937 random(seed);
    Values values(element_count(shape));
    std::generate(values.begin(), values.end(),
                  [&] { return low + static_cast<int>(random() % (high - low + 1)); });
    return tensor_of(shape, values);
}

Values values_of(const Tensor& tensor) {
    Values values(element_count(tensor.shape));
    for (size_t at = 0; at < values.size(); ++at) {
        values[at] = value_of(tensor, static_cast<int64_t>(at));
    }
    return values;
}

Values product(const Tensor& a, const Tensor& b) {
    const Values left = values_of(a);
    const Values right = values_of(b);
    const int64_t columns = b.shape[0];
    const int64_t depth = a.shape[1];
    Values result(a.shape[0] * columns);
    for (int64_t at = 0; at < std::ssize(result); ++at) {
        for (int64_t k = 0; k < depth; ++k) {
            result[at] += left[at / columns * depth + k] * right[at % columns * depth + k];
        }
    }
    return result;
}

std::string in_quotes(DType dtype) {
    return "'" + std::string(name_of(dtype)) + "'";
}

}  // namespace warpglass
